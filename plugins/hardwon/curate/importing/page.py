"""A Markdown page as lesson files, one for each of its problems."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from hardwon.curate.importing.model import Item, NewFile
from hardwon.errors import HardwonError
from hardwon.lessons.files import lesson_bytes, lesson_id
from hardwon.lessons.model import Lesson, first_error
from hardwon.lessons.pages.shown import shown_lessons
from hardwon.lessons.text import cleaned, cleaned_line, distinct, literal_entry, numbered, slug
from hardwon.lessons.writer import to_markdown
from hardwon.search.signatures import literal_problem
from hardwon.text.fences import fences

_RELATIVE_LINK = re.compile(r"(`+).*?\1|(?<=\]\()(?![a-z][a-z0-9+.-]*:|/)([^\s()<>]+)", re.IGNORECASE)


def read_markdown(path: Path, root: Path) -> Iterator[NewFile | Item]:
    """`root` is the lessons folder that they are for."""
    path, root = path.resolve(), root.resolve()
    if path.is_relative_to(root):
        raise HardwonError(f"{path} is in {root}, which reads it as it is. Move it out, then import it.")
    name = path.parent.name if path.stem.lower() in ("index", "_index", "readme") else path.stem
    folder = slug(name, "page")
    lessons, problems = shown_lessons(f"{folder}.md", lesson_bytes(path))
    if not lessons:
        cause = first_error(problems)
        raise HardwonError(f"{path}:{cause.line}: {cause.message}.")
    page = _address(path, root / folder)
    taken: set[str] = set()
    for lesson in lessons:
        origin = f"{path.name}#{lesson.anchor}".removesuffix("#")
        if lesson.anchor and "fix" not in lesson.sections:
            yield Item("lesson", origin, "skipped", notes=("it has no text",))
            continue
        title = cleaned_line(lesson.title)
        id = next(id for id in numbered(f"{folder}/{slug(title, 'lesson')}") if id not in taken)
        taken.add(id)
        file = f"{id}.md"
        text = to_markdown(_for_folder(replace(lesson, title=title), page))
        yield NewFile("lesson", origin, f"page:{lesson_id(file)}", file, text.encode())


def _address(page: Path, folder: Path) -> str:
    """From the new files to the page. Empty if the page is in another project, whose place may change."""
    is_near = page.is_relative_to(folder.parent.parent)
    return quote(Path(os.path.relpath(page, folder)).as_posix()) if is_near else ""


def _for_folder(lesson: Lesson, page: str) -> Lesson:
    errors = (literal_entry(cleaned(entry)) for entry in lesson.errors)
    return replace(
        lesson,
        body=cleaned(_relinked(lesson.body, page) if page else lesson.body),
        errors=tuple(entry for entry in distinct(errors) if not literal_problem(entry)),
        extra={**lesson.extra, **({"imported_from": page + lesson.fragment} if page else {})},
    )


def _relinked(markdown: str, page: str) -> str:
    """Relative links and images lead where they did from the page."""

    def moved(link: re.Match[str]) -> str:
        if not link[2]:
            return link[0]
        if link[2].startswith("#"):
            return page + link[2]
        return page[: page.rfind("/") + 1] + link[2].removeprefix("./")

    lines = markdown.split("\n")
    code = {at for fence in fences(lines) for at in range(fence.start, fence.end + 1)}
    return "\n".join(line if at in code else _RELATIVE_LINK.sub(moved, line) for at, line in enumerate(lines))
