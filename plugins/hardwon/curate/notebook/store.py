"""The lesson files of one folder, as a writer sees them. A write parses only those that it concerns."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from hardwon.curate.notebook.drafts import readable
from hardwon.curate.notebook.records import Records, inside, write_file
from hardwon.errors import HardwonError
from hardwon.lessons.edit import edited_text, editing
from hardwon.lessons.files import MAX_LESSON_BYTES, lesson_bytes, lesson_files, lesson_id, unreadable
from hardwon.lessons.folder import join_lessons, read_file
from hardwon.lessons.ids import resolve_id
from hardwon.lessons.model import Lesson, Problem

_WORD = re.compile(r"[^\W_]+")
#: With these, quoted text in front matter can have a word that the file does not spell out.
_ESCAPE = re.compile(rb"\\(?:u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2})")


class LessonStore:
    def __init__(self, root: Path, warn: Callable[[str], None]) -> None:
        self.root, self.warn = root, warn
        self.records = Records(root, warn)
        self._read: dict[str, tuple[object, tuple[Lesson | None, list[Problem]]]] = {}

    @contextmanager
    def locked(self, *, create: bool = False) -> Iterator[None]:
        """Without `create`, a folder that is not there holds nothing to change, and is not made."""
        try:
            if create:
                self.root.mkdir(parents=True, exist_ok=True)
            elif not self.root.is_dir():
                raise HardwonError(f"There are no lessons in {self.root}. Name their folder with --source.")
            with editing(self.root):
                yield
        except OSError as error:
            raise HardwonError(
                f"{self.root} cannot be written: {error.strerror or error}. "
                "Check its permissions and the free space, or name another folder with --source."
            ) from error

    def lessons(self) -> dict[str, Lesson]:
        """By id. Only the files that changed since the last call are read again."""
        files = self._files()
        return self._joined(files, files)

    def lessons_with(self, *texts: str) -> list[Lesson]:
        """At least those whose file has all the words of one of the texts. The others are not parsed."""
        files, wanted = self._files(), [_WORD.findall(text.lower()) for text in texts]
        chosen = [file for file in files if _may_hold(f"{self.root}/{file}", wanted)]
        return list(self._with_linked(chosen, files).values())

    def ids(self) -> list[str]:
        """Those of files with an error too."""
        return list(map(lesson_id, self._files()))

    def get(self, full_id: str) -> Lesson | None:
        return self._get(full_id, self._files())

    def find(self, id: str) -> Lesson:
        files = self._files()
        full_id = resolve_id(id, map(lesson_id, files))
        if not (lesson := self._get(full_id, files)):
            raise HardwonError(
                f"{full_id} cannot be changed while it has an error. `hardwon check` shows it."
            )
        return lesson

    def _files(self) -> list[str]:
        return list(lesson_files(self.root)[0]) if self.root.is_dir() else []

    def _get(self, full_id: str, files: list[str]) -> Lesson | None:
        # Of two ids that differ only in case, one is an error.
        chosen = [file for file in files if lesson_id(file).casefold() == full_id.casefold()]
        return self._with_linked(chosen, files).get(full_id)

    def _with_linked(self, chosen: list[str], files: list[str]) -> dict[str, Lesson]:
        """The lessons in `chosen`. Their links are resolved by reading the files that they may mean."""
        read = (self._read_file(file)[0] for file in chosen)
        links = (link for lesson in read if lesson for links in lesson.links.values() for link in links)
        named = unicodedata.normalize("NFC", "\n".join(links)).casefold()
        linked = [file for file in files if named and lesson_id(file).rpartition("/")[2].casefold() in named]
        return self._joined(sorted({*chosen, *linked}), chosen)

    def _joined(self, files: list[str], shown: list[str]) -> dict[str, Lesson]:
        wanted = set(shown)
        lessons = join_lessons(map(self._read_file, files)).lessons
        return {lesson.id: lesson for lesson in lessons if lesson.file in wanted}

    def _read_file(self, file: str) -> tuple[Lesson | None, list[Problem]]:
        try:
            stat = (self.root / file).stat()
        except OSError as error:
            return None, [unreadable(file, error)]
        state = stat.st_ino, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size
        if self._read.get(file, (None,))[0] != state:
            self._read[file] = state, read_file(self.root, file)
        return self._read[file][1]

    def as_written(self, lesson: Lesson) -> Lesson:
        """With the links that lead nowhere at present, which `lessons()` leaves out and an edit must keep."""
        return readable(lesson.file, self.content(lesson.file) or b"")

    def content(self, file: str) -> bytes | None:
        path = inside(self.root, file)
        return lesson_bytes(path) if path.exists() else None

    def edited(self, lesson: Lesson, fields: Mapping[str, object], body: str | None = None) -> bytes:
        """The file as it would be, checked but not written. None removes a field."""
        data = edited_text(lesson.file, self.content(lesson.file) or b"", fields, body).encode()
        readable(lesson.file, data)
        return data

    def edit(self, lesson: Lesson, **fields: object) -> None:
        self.write(lesson.file, self.edited(lesson, fields))

    def write(self, file: str, data: bytes | None) -> None:
        """None removes the file."""
        self._read.pop(file, None)
        if data is None:
            inside(self.root, file).unlink()
        else:
            write_file(inside(self.root, file), data)


def _may_hold(path: str, wanted: list[list[str]]) -> bool:
    """Runs for every lesson, so it tries the bytes before it decodes them, and makes no Path."""
    try:
        with open(path, "rb", buffering=0) as stream:  # noqa: PTH123
            data = stream.read(MAX_LESSON_BYTES)
        if b"\0" in data:
            return True
        if _ESCAPE.search(data):
            data += _ESCAPE.sub(lambda code: chr(int(code[0][2:], 16)).encode(errors="replace"), data)
        # The file's name stands in for a missing title.
        lowered = (os.fsencode(path) + data).lower()
        return any(
            all(word.encode() in lowered for word in words if word.isascii())
            and all(word in (path + data.decode()).lower() for word in words if not word.isascii())
            for words in wanted
        )
    except (OSError, UnicodeError):
        return True
