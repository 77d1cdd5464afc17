"""Change a lesson's file without losing anything that its author wrote."""

import hashlib
import os
import re
import shutil
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from hardwon import places
from hardwon.errors import HardwonError
from hardwon.lessons.files import lesson_bytes
from hardwon.lessons.frontmatter import read_document
from hardwon.lessons.model import Lesson, Report, first_error
from hardwon.lessons.reader import lesson_text, read_lesson
from hardwon.lessons.rewriting import Rewriter
from hardwon.lessons.writer import join_file

_LOCK_WAIT_SECONDS = 60
_LOCK_POLL_SECONDS = 0.02
_DRAFT = re.compile(r"\.hardwon-[0-9a-f]+\.tmp")
#: No write takes this long, so an older draft has lost its writer.
_ABANDONED_SECONDS = 600


@contextmanager
def editing(root: Path) -> Iterator[None]:
    """Keeps other writers out of the folder. Hold it from reading a lesson to writing it. It nests."""
    lock, until = _lock(_lock_file(root.resolve())), time.monotonic() + _LOCK_WAIT_SECONDS
    try:
        lock.acquire(_LOCK_WAIT_SECONDS)
    except Timeout as error:
        raise _busy(root) from error
    except OSError as error:
        advice = "Make its folder writable, or move HARDWON_HOME."
        raise HardwonError(f"{lock.lock_file} cannot be made: {error.strerror}. {advice}") from error
    try:
        with _folder_locked(root, until) if lock.lock_counter == 1 else nullcontext():
            yield
    finally:
        lock.release()


def _busy(root: Path) -> HardwonError:
    return HardwonError(f"Another command is still writing to {root}. Try again when it ends.")


def _lock_file(root: Path) -> Path:
    """Only Windows can remove a lock file safely, so only there may it lie among the lessons."""
    if sys.platform == "win32" and root.is_dir():
        return root / ".hardwon.lock"
    name = hashlib.sha256(os.fsencode(os.path.normcase(root))).hexdigest()[:32]
    return places.home() / "locks" / f"{name}.lock"


@contextmanager
def _folder_locked(root: Path, until: float) -> Iterator[None]:
    """Writers with another HARDWON_HOME, as in a container, have another lock file but the same folder."""
    with ExitStack() as stack:
        # Some network file systems cannot lock a folder.
        with suppress(OSError):
            if sys.platform != "win32":
                descriptor = os.open(root, os.O_RDONLY)
                stack.callback(os.close, descriptor)
                while not _took_lock(descriptor):
                    if time.monotonic() > until:
                        raise _busy(root)
                    time.sleep(_LOCK_POLL_SECONDS)
        # Nobody else writes here now, so any draft is that of a writer that was killed.
        for folder, subfolders, names in os.walk(root):
            subfolders[:] = [name for name in subfolders if not name.startswith(".")]
            for name in filter(_DRAFT.fullmatch, names):
                with suppress(OSError):
                    Path(folder, name).unlink()
        yield


def _took_lock(descriptor: int) -> bool:
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


@cache
def _lock(path: Path) -> BaseFileLock:
    return FileLock(path)


def edit_file(
    root: Path, file: str, fields: Mapping[str, object] | None = None, body: str | None = None
) -> bool:
    """Sets `fields` (None removes one) and the body, in canonical form. Tells whether the file changed.

    With neither, this is `check --fix`. If the result would have an error, it raises and changes nothing.
    """
    with editing(root):
        before = lesson_bytes(root / file)
        after = edited_text(file, before, fields or {}, body).encode()
        if after == before:
            return False
        lesson, problems = read_lesson(file, after)
        if lesson is None:
            cause = first_error(problems)
            raise HardwonError(f"{file} was left as it is, because it would have an error: {cause.message}")
        if not fields and body is None and not _same(lesson, read_lesson(file, before)[0]):
            raise HardwonError(
                f"{file} was left as it is, because rewriting would change its meaning. Edit it by hand."
            )
        write_atomically(root / file, after)
        return True


def _same(lesson: Lesson, other: Lesson | None) -> bool:
    # A warning about a hidden character comes and goes with how that character is spelled.
    return other is not None and lesson == replace(other, warnings=lesson.warnings)


def write_atomically(path: Path, data: bytes) -> None:
    """A reader, or a crash, sees the old content or the new. Permissions stay, and a link stays a link."""
    target = path.resolve()
    _remove_abandoned_drafts(target.parent)
    # The leading dot keeps a leftover from being read as a lesson.
    draft = target.with_name(f".hardwon-{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            if target.exists():
                _copy_access(target, draft)
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        advice = "It was left as it is. Check its permissions and the free space."
        raise HardwonError(f"{path} cannot be written: {error.strerror}. {advice}") from error
    finally:
        if draft.exists():
            draft.unlink()


@cache
def _remove_abandoned_drafts(folder: Path) -> None:
    """For folders that have no lock, such as an assistant's settings. Once in a run is enough."""
    with suppress(OSError):
        for draft in folder.glob(".hardwon-*.tmp"):
            if draft.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                draft.unlink()


def _copy_access(source: Path, draft: Path) -> None:
    shutil.copymode(source, draft)
    # Root, as in a container, must not take the file from its owner.
    if sys.platform != "win32" and os.geteuid() == 0:
        os.chown(draft, source.stat().st_uid, source.stat().st_gid)


def edited_text(file: str, data: bytes, fields: Mapping[str, object], body: str | None = None) -> str:
    """What `edit_file` would write. Values are text, dates, lists, mappings, Proofs or Triggers."""
    report = Report(file)
    document = read_document(lesson_text(data, report) or "", report)
    if report.failed:
        raise HardwonError(f"{file} cannot be edited while it has an error. `hardwon check` shows it.")
    body = document.body if body is None else re.sub(r"\r\n?", "\n", body)
    front_matter = Rewriter(document, fields).front_matter()
    # A blank file stays blank, so that it is still refused as one.
    return join_file(front_matter, body) if front_matter or (body and document.body_line > 1) else body
