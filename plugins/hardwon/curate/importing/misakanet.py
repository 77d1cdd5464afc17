"""A MisakaNet folder: its lessons under their own ids, and the images that they show."""

import os
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt

from hardwon.curate.importing.model import Item, NewFile
from hardwon.errors import HardwonError
from hardwon.lessons.edit import edited_text
from hardwon.lessons.files import lesson_bytes, lesson_files, lesson_id
from hardwon.lessons.frontmatter import read_document
from hardwon.lessons.model import Report, first_error
from hardwon.lessons.reader import lesson_text
from hardwon.lessons.syntax import Value
from hardwon.text.redact import redact

_IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg", ".bmp")
_NOT_TAKEN = "not a lesson, or an image that one shows"
_NOT_LOCAL = re.compile(r"[a-z][a-z0-9+.-]*:|//", re.IGNORECASE)
_HTML_SOURCE = re.compile(r"""<img\b[^<>]*?\bsrc=["']([^"'<>]+)""", re.IGNORECASE)


class _Markdown(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        """Addresses stay as written, so that they can be found in the text again."""
        return url


_MARKDOWN = _Markdown()


def lessons_folder(path: Path) -> Path:
    return path / "lessons" if (path / "lessons").is_dir() else path


def read_misakanet(path: Path) -> list[NewFile | Item]:
    return _Reader(path.resolve()).read()


class _Reader:
    def __init__(self, root: Path) -> None:
        self.root, self.folder = root, lessons_folder(root).resolve()
        self.found: list[NewFile | Item] = []
        self.images: dict[str, NewFile] = {}

    def read(self) -> list[NewFile | Item]:
        found, problems = lesson_files(self.folder)
        files = [file for file in found if not file.lower().startswith("templates/")]
        if not files and not problems:
            raise HardwonError(f"{self.root} holds no lessons. Name a MisakaNet folder, or odab_note.db.")
        self.found += [Item("lesson", one.path, "failed", notes=(one.message,)) for one in problems]
        for file in files:
            try:
                self.found.append(self.lesson(file))
            except (HardwonError, OSError) as error:
                self.found.append(Item("lesson", file, "failed", notes=(str(error),)))
        handled = {*files, *self.images, *(one.path for one in problems)}
        for file in sorted(set(self.all_files()) - handled):
            self.found.append(Item("other", file, "skipped", notes=(_NOT_TAKEN,)))
        return [*self.found, *self.images.values()]

    def all_files(self) -> Iterator[str]:
        for folder, folders, names in os.walk(self.folder):
            folders[:] = [name for name in folders if not name.startswith(".")]
            prefix = Path(folder).relative_to(self.folder)
            yield from ((prefix / name).as_posix() for name in names if not name.startswith("."))

    def lesson(self, file: str) -> NewFile:
        data, report = lesson_bytes(self.folder / file), Report(file)
        text = lesson_text(data, report) or ""
        document = read_document(text, report)
        if report.failed:
            cause = first_error(report.problems)
            raise HardwonError(f"line {cause.line}: {cause.message}")
        # Value by value, because a placeholder put into raw YAML would be read as a list.
        given = document.extra | document.values
        fields: dict[str, object] = {
            name: clean for name, value in given.items() if (clean := _redacted(value)) != value
        }
        for claim in ("evidence_level", "evidence"):
            if claim in document.values:
                fields |= {claim: None, f"misakanet_{claim}": _redacted(document.values[claim])}
        converted = redact(edited_text(file, data, fields, self.with_images(file, document.body)))
        notes = ("private values were redacted",) if redact(text) != text else ()
        return NewFile("lesson", file, f"misakanet:{lesson_id(file)}", file, converted.encode(), notes)

    def with_images(self, file: str, body: str) -> str:
        """Takes the images along. The address changes only for one from outside the lessons folder."""
        here = posixpath.dirname(file)
        for address in dict.fromkeys(_image_addresses(body)):
            name = unquote(re.split("[?#]", address)[0]).replace("\\", "/")
            base = self.root if name.startswith("/") else self.folder / here
            path = Path(os.path.normpath(base / name.lstrip("/")))
            try:
                data = self.image_bytes(path)
            except (HardwonError, OSError, ValueError) as error:
                cause = getattr(error, "strerror", error)
                self.found.append(Item("image", address, "skipped", notes=(f"in {file}: {cause}",)))
                continue
            inside = path.is_relative_to(self.folder)
            target = path.relative_to(self.folder if inside else self.root).as_posix()
            target = target if inside else f"assets/{target}"
            self.images[target] = NewFile("image", address, f"misakanet:{target}", target, data)
            if not inside or name.startswith("/"):
                moved = quote(posixpath.relpath(f"/{target}", f"/{here}"))
                body = re.sub(rf"""(?<=[(<"'\s]){re.escape(address)}(?![^)>"'\s])""", moved, body)
        return body

    def image_bytes(self, path: Path) -> bytes:
        real = Path(os.path.realpath(path))
        if not (path.is_relative_to(self.root) and real.is_relative_to(self.root)):
            raise HardwonError("it is outside the folder; name the repository's root to take it along")
        if real.suffix.lower() not in _IMAGES or not real.is_file():
            raise HardwonError("there is no such image")
        return real.read_bytes()


def _image_addresses(body: str) -> Iterator[str]:
    if not any(suffix in body.lower() for suffix in _IMAGES):
        return
    for block in _MARKDOWN.parse(body):
        for token in block.children or [block]:
            addresses = [str(token.attrs[name]) for name in ("src", "href") if name in token.attrs]
            addresses += _HTML_SOURCE.findall(token.content) if token.type.startswith("html") else []
            for address in addresses:
                if re.split("[?#]", address)[0].lower().endswith(_IMAGES) and not _NOT_LOCAL.match(address):
                    yield address


def _redacted(value: Value) -> Value:
    if isinstance(value, list):
        return [_redacted(item) for item in value]
    if isinstance(value, dict):
        return {key: _redacted(item) for key, item in value.items()}
    # The same object when nothing changes, so that an unquoted value stays unquoted.
    return value if (clean := redact(value)) == value else clean
