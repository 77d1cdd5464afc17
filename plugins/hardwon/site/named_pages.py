"""The site's own troubleshooting pages. MkDocs renders them as ever, and their problems join the index."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import unescape
from pathlib import PurePosixPath
from unicodedata import normalize

from hardwon.errors import HardwonError
from hardwon.lessons.model import Lesson
from hardwon.lessons.pages.shown import shown_lessons
from hardwon.lessons.pages.wording import without_number
from hardwon.lessons.shapes import line_value

_HEADING = re.compile(r'<h([1-6])\b[^<>]*?\sid="([^"]+)"[^<>]*>(.*?)</h\1>', re.DOTALL)
_MARKUP = re.compile(r'<a class="headerlink".*?</a>|<[^<>]*>')


def lessons_on(file: str, title: str, markdown: str, path: str, html: str) -> list[Lesson]:
    """The lessons of the page that `file` became. Each has the page's `path` in the site as its file."""
    name = PurePosixPath(file)
    if name.stem in ("index", "README") and name.parent.name:
        file = f"{name.parent}.md"
    lessons, problems = shown_lessons(file, markdown.encode(errors="replace"), is_listed=True)
    if not lessons:
        cause = next(problem.message for problem in problems if problem.severity == "error")
        raise HardwonError(f"pages: {name}: {cause}.")
    if not lessons[0].anchor:
        # The page is one lesson, and browsers know #top.
        return [replace(lessons[0], title=line_value(title), file=path, anchor="top")]
    return [replace(one, file=path) for one in at_headings(lessons, html)]


def at_headings(lessons: Sequence[Lesson], html: str) -> Iterator[Lesson]:
    """With the anchors that the rendered page has, which depend on the site's Markdown extensions."""
    headings = [(_letters(unescape(_MARKUP.sub("", text))), id) for _, id, text in _HEADING.findall(html)]
    titles, at = [title for title, _ in headings], 0
    for lesson in lessons:
        if lesson.anchor and (title := _letters(lesson.title)) in titles[at:]:
            at = titles.index(title, at) + 1
            lesson = replace(lesson, anchor=unescape(headings[at - 1][1]))
        yield lesson


def _letters(title: str) -> str:
    return "".join(filter(str.isalnum, without_number(normalize("NFC", title.strip()))))
