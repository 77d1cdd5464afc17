"""A new lesson, cleaned and checked but not yet in a folder."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

from hardwon.curate.notebook.records import today
from hardwon.curate.notebook.sections import with_section
from hardwon.errors import HardwonError
from hardwon.lessons import text
from hardwon.lessons.model import Lesson, first_error
from hardwon.lessons.reader import read_lesson
from hardwon.lessons.writer import entry_yaml, join_file
from hardwon.text.fences import fenced

_USUAL = {"kind": "lesson", "status": "published", "models": ["all"]}


class Details(TypedDict, total=False):
    """What a lesson may have beside its title and fix."""

    #: Errors as they were printed, of any length. The signature of each becomes an `errors` entry.
    errors: Sequence[str]
    patterns: Sequence[str]
    problem: str
    root_cause: str
    verification: str
    domain: str
    tags: Sequence[str]
    models: Sequence[str]
    kind: str
    status: str
    author: str
    #: More front matter.
    extra: Mapping[str, Any]


@dataclass(frozen=True)
class Draft:
    lesson: Lesson
    data: bytes


def draft(title: str, fix: str, details: Details) -> Draft:
    title = text.required(text.cleaned_line(title), "title")
    errors = text.distinct(map(text.cleaned, details.get("errors", ())))
    patterns = text.distinct(map(text.pattern_entry, details.get("patterns", ())))
    domain = text.cleaned_line(details.get("domain", "")) or "general"
    fields = {
        "title": title,
        "domain": domain,
        "kind": details.get("kind"),
        "tags": text.distinct(map(text.cleaned_line, details.get("tags", ()))),
        "status": details.get("status"),
        "errors": text.distinct(map(text.error_entry, errors)),
        "patterns": patterns,
        "models": text.distinct(map(text.cleaned_line, details.get("models", ()))),
        "author": text.cleaned_line(details.get("author", "")),
        "created": today(),
    }
    fields = {key: value for key, value in fields.items() if value and value != _USUAL.get(key)}
    fields |= text.cleaned_value(details.get("extra", {}))
    problem = text.cleaned(details.get("problem", ""))
    quoted = [fenced(error) for error in errors if not all(part in problem for part in error.split("*"))]
    sections = {
        "problem": "\n\n".join(filter(None, [problem, *quoted])),
        "root_cause": text.cleaned(details.get("root_cause", "")),
        "fix": text.required(text.cleaned(fix), "fix"),
        "verification": text.cleaned(details.get("verification", "")),
    }
    body = "\n\n".join(with_section("", name, content) for name, content in sections.items() if content)
    data = join_file("".join(entry_yaml(key, value) for key, value in fields.items()), body).encode()
    return Draft(readable(f"{text.slug(domain, 'general')}/{text.slug(title, 'lesson')}.md", data), data)


def readable(file: str, data: bytes) -> Lesson:
    lesson, problems = read_lesson(file, data)
    if lesson is None:
        cause = first_error(problems)
        raise HardwonError(
            f"Nothing was written, because {file} would have an error: {cause.message}. "
            "Change the text and try again."
        )
    return lesson
