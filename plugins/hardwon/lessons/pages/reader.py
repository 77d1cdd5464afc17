"""A file as its lessons: one for each problem of a page that lists many, and otherwise the one that it is."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from hardwon.lessons.fields import marks_a_draft
from hardwon.lessons.files import lesson_id
from hardwon.lessons.frontmatter import read_document
from hardwon.lessons.headings import SECTIONS
from hardwon.lessons.model import Lesson, Report
from hardwon.lessons.pages.blocks import blocks_of
from hardwon.lessons.pages.markup import plain_markdown
from hardwon.lessons.pages.outline import Section, problems_of
from hardwon.lessons.pages.parts import as_markdown, parts_of
from hardwon.lessons.pages.signatures import block_signatures, samples_in
from hardwon.lessons.pages.wording import names_group, names_many, without_number
from hardwon.lessons.reader import PAGE_FIELDS, lesson_text
from hardwon.lessons.rules import check_secrets
from hardwon.lessons.secrets import without_secrets
from hardwon.lessons.shapes import line_value
from hardwon.safety.markdown import scan_lesson
from hardwon.search.signatures import comparable

#: A message that more problems than this quote is the tool's usual frame, and tells none of them apart.
MAX_SHARING = 2
_BRACKETED = re.compile(r"\[([^\[\]]{1,200})\](?!\()")


def read_page(file: str, data: bytes, is_listed: bool = False) -> list[Lesson]:
    """A lesson for each problem, with secrets redacted. Nothing if the file is no page of problems.

    `is_listed` says that someone has called it such a page, as its name or title may also do.
    """
    report = Report(file)
    text = lesson_text(data, report)
    if not text:
        return []
    document = read_document(text, report)
    if not PAGE_FIELDS.issuperset(document.values):
        return []
    blocks, references = blocks_of(plain_markdown(document.body))
    names = [lesson_id(file).rpartition("/")[2], str(document.values.get("title", ""))]
    problems = problems_of(blocks, is_listed or any(map(names_many, names)))
    lessons = [_lesson(file, problem, references) for problem in problems]
    sharing = Counter(entry for lesson in lessons for entry in set(map(comparable, lesson.errors)))
    is_draft = document.values.get("status") == "draft" or marks_a_draft(document.extra)
    return [
        replace(
            lesson,
            errors=tuple(entry for entry in lesson.errors if sharing[comparable(entry)] <= MAX_SHARING),
            status="draft" if is_draft else "published",
        )
        for lesson in lessons
    ]


def _lesson(file: str, problem: Section, references: Mapping[str, str]) -> Lesson:
    parts = parts_of(problem.content())
    sections = {name: as_markdown(blocks) for name, blocks in parts.items() if blocks}
    sections = {name: text + _definitions(text, references) for name, text in sections.items()}
    title = line_value(without_number(problem.title)).rstrip(":")
    body = "\n".join(f"## {SECTIONS[name]}\n\n{text}\n" for name, text in sections.items())
    # Advice may come first, as in "If you see this, restart the daemon".
    shown = parts["problem"] + parts["root_cause"] or parts["fix"][:2]
    page, whole = lesson_id(file), f"# {title}\n\n{body}"
    lesson = Lesson(
        id=f"{page}#{problem.anchor}",
        title=title,
        domain=page.rpartition("/")[2].lower(),
        file=file,
        anchor=problem.anchor,
        body=body,
        sections=sections,
        tags=tuple(without_number(group).lower() for group in problem.groups if not names_group(group)),
        errors=tuple(dict.fromkeys(problem.signatures + block_signatures(shown))),
        samples=tuple(samples_in(shown)),
        warnings=tuple(dict.fromkeys(finding.message for finding in scan_lesson(whole))),
    )
    check_secrets(whole, report := Report(file))
    return without_secrets(lesson, report.problems, whole.encode())


def _definitions(markdown: str, references: Mapping[str, str]) -> str:
    """Those of the reference links that it uses, which a page often keeps at its end."""
    labels = dict.fromkeys(label for label in _BRACKETED.findall(markdown) if label.upper() in references)
    return "\n" * bool(labels) + "".join(f"\n[{label}]: {references[label.upper()]}" for label in labels)
