"""The one lesson reader."""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from typing import Any

from hardwon.lessons.body import outline
from hardwon.lessons.evidence import shown_level
from hardwon.lessons.fields import FORM_FIELDS, marks_a_draft
from hardwon.lessons.files import MAX_LESSON_BYTES, lesson_id
from hardwon.lessons.frontmatter import Document, read_document
from hardwon.lessons.model import Lesson, Problem, Proof, Report, Triggers
from hardwon.lessons.rules import check_lesson, check_secrets
from hardwon.lessons.shapes import folded, is_blank, line_value
from hardwon.text.encoding import encoding_of

#: The fields that any page of a site may have. A file with any other is written as a lesson.
PAGE_FIELDS = frozenset(("title", "tags", "author", "created", "updated", "status", "kind"))
_DOCUMENTS = (b"{\\rtf", b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_lesson(file: str, data: bytes) -> tuple[Lesson | None, list[Problem]]:
    """The lesson, unless it has an error, and all its problems. `file` is its path in the folder."""
    report = Report(file)
    text = lesson_text(data, report)
    if text is None:
        return None, report.problems
    if not text.strip():
        report.error(1, "empty", "the file is empty; write the lesson or delete the file")
        return None, sorted(report.problems)
    document = read_document(text, report)
    lesson = check_lesson(_lesson(file, document, report), text, document, report)
    check_secrets(text, report)
    return None if report.failed else lesson, sorted(set(report.problems))


def lesson_text(data: bytes, report: Report) -> str | None:
    """With plain line feeds."""
    if len(data) > MAX_LESSON_BYTES:
        report.error(1, "too-large", "a lesson may be at most 1 MiB; shorten its logs or split it")
        return None
    if data.startswith(_DOCUMENTS):
        report.error(1, "encoding", "this is a word processor's document; save it as plain text in UTF-8")
        return None
    try:
        text = data.decode(encoding := encoding_of(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        report.error(line, "encoding", f"this is not valid {error.encoding.upper()}; save the file as UTF-8")
        return None
    if not data.endswith(text.encode()):
        report.unusual(1, f"the file is not UTF-8, and was read as {encoding}, which may be wrong")
    # Ctrl-Z is the end mark that Windows' `copy` appends.
    text = re.sub("\r\r?\n|\r", "\n", text.lstrip("\ufeff").removesuffix("\x1a"))
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        report.error(line, "encoding", "the file holds a NUL byte, so it is not text; save it as UTF-8")
        return None
    return text


def _lesson(file: str, document: Document, report: Report) -> Lesson:
    fields = {name: _in_model(name, value) for name, value in document.values.items()}
    declares = not fields.keys().isdisjoint(FORM_FIELDS)
    found = outline(document.body, document.body_line, report, declares=declares)
    *folders, name = lesson_id(file).split("/")
    fields["title"] = fields.get("title") or line_value(found.title)
    if not fields["title"]:
        fields["title"] = name.replace("-", " ").replace("_", " ")
        if not report.failed:
            report.warn(1, "missing-title", "there is no title, so the file's name stands in; add `title:`")
    fields["domain"] = folded(fields.get("domain") or (folders[0] if folders else "general"))
    fields["claimed_level"] = fields.pop("evidence_level", "E0")
    if marks_a_draft(document.extra):
        fields.setdefault("status", "draft")
    lesson = Lesson(
        id=lesson_id(file),
        file=file,
        body=document.body,
        body_line=document.body_line,
        sections=found.sections,
        blocks=found.blocks,
        extra={str(key): value for key, value in document.extra.items()},
        lines={name: document.entries[name].line for name in document.values},
        **fields,
    )
    return replace(lesson, evidence_level=shown_level(lesson)) if lesson.evidence else lesson


def _in_model(name: str, value: Any) -> Any:
    """A field's canonical value as `Lesson` holds it."""
    match name:
        case "tags":
            return tuple(dict.fromkeys(map(folded, value)))
        case "models":
            return tuple(dict.fromkeys(map(folded, value or ["all"])))
        case "created" | "updated" | "stale" | "date":
            return date.fromisoformat(value[:10])
        case "accepts":
            return {code.lower(): reason for code, reason in value.items()}
        case "tools":
            return {str(tool): version for tool, version in value.items()}
        case "triggers":
            return _record(Triggers, value)
        case "evidence":
            return tuple(_record(Proof, proof) for proof in value)
    return tuple(value) if isinstance(value, list) else value


def _record(model: type, written: Mapping[str, Any]) -> Any:
    """Keys that are blank or unknown stay in the file alone."""
    names = written.keys() & model.__annotations__.keys()
    return model(**{name: _in_model(name, written[name]) for name in names if not is_blank(written[name])})
