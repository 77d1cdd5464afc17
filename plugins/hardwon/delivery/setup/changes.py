"""Work out what set-up or its removal would do to each file, and then do it."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from pathlib import Path

from hardwon.client_configs.entries import Server, lists_all_tools, server_of, with_all_tools
from hardwon.delivery.setup import contents, machine, texts
from hardwon.delivery.setup.machine import Target
from hardwon.delivery.setup.parts import NotOursError, Part, ServerEntry
from hardwon.delivery.setup.record import Note, Record
from hardwon.errors import HardwonError
from hardwon.lessons.edit import write_atomically

_WORD = re.compile(r"""[^\s"'{}\[\],:=]+""")
_HIDDEN_RUN = re.compile(r"""…(?:[\s"'{}\[\],:=]*…)+""")


@dataclass
class Change:
    """One file. None stands for its absence."""

    path: Path
    parts: list[Part]
    note: Note
    before: bytes | None = None
    after: bytes | None = None
    #: Why the file was left alone, and what of the user's was left in it.
    problem: str = ""
    remarks: list[str] = field(default_factory=list)

    @property
    def changed(self) -> bool:
        return not self.problem and self.after != self.before


def plan_setup(
    targets: Sequence[Target],
    server: Server,
    kinds: Sequence[str],
    tools: str | None,
    force: bool,
    record: Record,
) -> list[Change]:
    """`tools` is "lean" or "all". Without it, an entry that lists all tools goes on doing so."""
    parts: list[Part] = []
    for target in targets:
        wants_all = tools == "all" if tools else _lists_all_tools(target, server)
        parts += contents.parts(target, with_all_tools(server) if wants_all else server)
    changes = _by_file(parts, [kind for kind in contents.KINDS if kind in kinds], record)
    for change in changes:
        try:
            _add(change, force)
        except HardwonError as error:
            change.problem = str(error)
    return changes


def plan_removal(
    targets: Sequence[Target], kinds: Sequence[str], force: bool, record: Record
) -> list[Change]:
    parts = [part for target in targets for part in known_parts(target, record)]
    changes = _by_file(parts, [kind for kind in reversed(contents.KINDS) if kind in kinds], record)
    for change in changes:
        try:
            _remove(change, force)
        except HardwonError as error:
            # A file that cannot be read is our concern only if we may be in it.
            content = (change.before or b"").replace(b"\0", b"")
            ours = str(change.path) in record.files or b"hardwon" in content
            change.problem, change.after = str(error) if ours else "", change.before
    return changes


def known_parts(target: Target, record: Record) -> Iterator[Part]:
    """Our parts where the client looks now, and where they were put, which a variable may have moved."""
    owned = record.owned(target.client.name, target.root)
    for part in contents.parts(target, machine.local_server(target.root)):
        others = {"server": target.scope.config, "rules": target.scope.rules}.get(part.name, ())
        paths = [part.path, *target.paths(others), *(path for name, path in owned if name == part.name)]
        yield from (replace(part, path=path) for path in {real(path): path for path in paths[::-1]}.values())


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def apply(changes: Iterable[Change], record: Record) -> None:
    if record.damaged:
        record.save()
    for change in changes:
        if change.problem:
            continue
        try:
            if change.changed:
                _write(change, record)
        except (HardwonError, OSError) as error:
            cause = error if isinstance(error, OSError) else error.__cause__
            reason = f"It cannot be written: {cause.strerror}." if isinstance(cause, OSError) else str(error)
            change.problem = f"{reason} Fix that and run this again."
            continue
        if change.note.owners:
            record.files[str(change.path)] = change.note
        elif not record.files.pop(str(change.path), None):
            continue
        record.save()


def _lists_all_tools(target: Target, server: Server) -> bool:
    for part in contents.parts(target, server):
        if isinstance(part, ServerEntry):
            with suppress(HardwonError):
                old = server_of(target.dialect, part.found(texts.decode(texts.read(part.path)))[1])
                return bool(old and lists_all_tools(old))
    return False


def _by_file(parts: Sequence[Part], kinds: Sequence[str], record: Record) -> list[Change]:
    """The parts of these kinds, in their order."""
    changes: dict[Path, Change] = {}
    for part in [part for kind in kinds for part in parts if part.kind == kind]:
        path = real(part.path)
        note = deepcopy(record.files.get(str(path), Note()))
        changes.setdefault(path, Change(path, [], note)).parts.append(part)
    return list(changes.values())


def _read(change: Change) -> None:
    for part in change.parts:
        if part.target.root and not change.path.is_relative_to(real(part.target.root)):
            raise HardwonError(f"{part.path} links to it from the project. Replace that link with a file.")
    change.before = change.after = texts.read(change.path)


def _add(change: Change, force: bool) -> None:
    _read(change)
    note, before = change.note, change.before
    text = old = texts.decode(before)
    note.created = before is None or (note.created if note.owners else _only_ours(change, old))
    for part in change.parts:
        if isinstance(part, ServerEntry) and (clash := part.target.clash(part.value)):
            raise HardwonError(clash)
        text = part.add(text, note, force)
        if part.owner not in note.owners:
            note.owners.append(part.owner)
    if text != old:
        change.after = texts.encode(text, before)
        note.remember(note.original(before), change.after)


def _only_ours(change: Change, text: str) -> bool:
    """Whether an earlier set-up, whose record is lost, made this file."""
    part = change.parts[0]
    with suppress(NotOursError):
        return part.present(text) and part.is_blank(part.remove(text, Note(), False))
    return False


def _remove(change: Change, force: bool) -> None:
    _read(change)
    note, before = change.note, change.before
    recorded = bool(note.owners)
    note.owners = [owner for owner in note.owners if owner not in [part.owner for part in change.parts]]
    if before is None:
        return
    start = before if note.owners else note.original(before)
    text = texts.decode(start)
    # The original goes through this too: it can hold what an earlier set-up added.
    for part in change.parts:
        if all(owner[2] != part.name for owner in note.owners):
            try:
                text = part.remove(text, note, force)
            except NotOursError as error:
                if part.present(text) and str(error) not in change.remarks:
                    change.remarks.append(str(error))
    change.after = start if text == texts.decode(start) else texts.encode(text, start)
    linked = any(part.path.is_symlink() for part in change.parts)
    disposable = note.created if recorded else change.after != before and not linked
    if note.owners:
        note.remember(note.original(before), change.after or b"")
    elif disposable and any(part.is_blank(text) for part in change.parts):
        change.after = None
    change.parts = [part for part in change.parts if part.present(texts.decode(before))] or change.parts


def _write(change: Change, record: Record) -> None:
    path = change.path
    if texts.read(path) != change.before:
        raise HardwonError("Another program is changing it.")
    if change.before is not None and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise HardwonError("It is read-only.")
    if change.after is None:
        path.unlink()
        for folder in path.parents:
            ours = str(folder) in record.folders or folder.parts[-2:] == ("skills", "hardwon")
            if not ours or any(folder.iterdir()):
                break
            folder.rmdir()
            record.folders = [other for other in record.folders if other != str(folder)]
        return
    record.folders += [str(folder) for folder in path.parents if not folder.exists()]
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, change.after)
    part = change.parts[0]
    if change.after.startswith(b"#!"):
        path.chmod(path.stat().st_mode | 0o111)
    elif change.before is None and part.kind in ("server", "hooks") and not part.target.root:
        # The client will go on to keep secrets in it.
        path.chmod(0o600)


def diff(change: Change) -> Iterator[str]:
    """Safe to paste: every word that set-up does not itself write is hidden."""
    ours = {"mcpServers", *_WORD.findall(" ".join(part.add("", Note(), False) for part in change.parts))}
    ours.update(_WORD.findall(str(change.note.entries)))

    def safe(line: str) -> str:
        return _HIDDEN_RUN.sub("…", _WORD.sub(lambda word: word[0] if word[0] in ours else "…", line))

    old, new = texts.decode(change.before).splitlines(), texts.decode(change.after).splitlines()
    yield "--- " + ("/dev/null" if change.before is None else machine.shown(change.path))
    yield "+++ " + ("/dev/null" if change.after is None else machine.shown(change.path))
    for a, b, c, d in texts.hunks(old, new):
        yield f"@@ -{a + (b > a)},{b - a} +{c + (d > c)},{d - c} @@"
        yield from ("-" + safe(line) for line in old[a:b])
        yield from ("+" + safe(line) for line in new[c:d])
