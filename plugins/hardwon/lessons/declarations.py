"""The rules for a lesson's `values`, and for the lines that choose among causes."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from hardwon.lessons.fields import CHOOSING_FIELDS, FIELDS, FORM_FIELDS, VALUE_KINDS
from hardwon.lessons.frontmatter import Document
from hardwon.lessons.model import Lesson, Report
from hardwon.lessons.shapes import is_blank
from hardwon.search.placeholders import NAME, PLACEHOLDER, as_wildcards, names_in
from hardwon.search.signatures import literal_problem
from hardwon.search.values import rules

_KEYS = ("kind", "example", "from", "table", "required")


def check_declarations(lesson: Lesson, document: Document, report: Report) -> None:
    for name, declared in lesson.values.items():
        for fault in _faults(name, declared, lesson):
            report.error(lesson.lines["values"], "bad-values", f"`values`: `{name[:40]}` {fault}")
    if not lesson.values:
        _check_undeclared(lesson, document, report)
        return
    for name in FORM_FIELDS:
        if not is_blank(document.extra.get(name, "")):
            message = f"`{name}` has another form and is ignored. {FIELDS[name].description}"
            report.warn(document.entries[name].line, "ignored-key", message)
    for field in ("errors", "captures", *CHOOSING_FIELDS):
        for entry in getattr(lesson, field):
            literal = as_wildcards(entry, lesson.values)
            if unknown := PLACEHOLDER.search(literal):
                message = f"`{field}` has {unknown[0]}, which is matched as written; declare it in `values`"
                report.warn(lesson.lines[field], "undeclared-value", message)
            if field in CHOOSING_FIELDS and (reason := literal_problem(literal)):
                report.error(lesson.lines[field], "bad-error-line", f"`{field}`: {reason}")


def _check_undeclared(lesson: Lesson, document: Document, report: Report) -> None:
    """A `values` of another shape is another tool's, unless the lesson's signatures rely on it."""
    foreign: Any = document.extra.get("values")
    if lesson.has_reproduction and foreign and any(names_in(line, foreign) for line in lesson.errors):
        message = f"`values` must be as in {{port: {{kind: number}}}}; the kinds are {', '.join(VALUE_KINDS)}"
        report.error(document.entries["values"].line, "bad-values", message)


def _faults(name: str, declared: Any, lesson: Lesson) -> Iterator[str]:
    if not re.fullmatch(NAME, name):
        yield "is no name for a value; use up to 40 letters, digits and _, starting with a letter"
    if not isinstance(declared, Mapping):
        yield "must be a mapping, as in {kind: number, example: 3000}"
        return
    if unknown := [key for key in declared if key not in _KEYS]:
        yield f"has the key `{unknown[0][:40]}`; use {', '.join(_KEYS)}"
    if wrong := [key for key in declared if key != "table" and not isinstance(declared[key], str)]:
        yield f"needs one text for `{wrong[0][:40]}`"
    elif declared.keys() & {"from", "table", "required"}:
        yield from _lookup_faults(name, declared, lesson)
    elif declared.get("kind") not in VALUE_KINDS:
        yield f"needs a `kind`: one of {', '.join(VALUE_KINDS)}"


def _lookup_faults(name: str, declared: Mapping[str, Any], lesson: Lesson) -> Iterator[str]:
    source, table = lesson.values.get(declared.get("from", "")), declared.get("table")
    if not isinstance(source, Mapping) or "table" in source:
        yield "needs `from`: the name of a value that has a kind and no table"
    if isinstance(table, Mapping):
        if not all(isinstance(text, str) and text.strip() and text.isprintable() for text in table.values()):
            yield "needs one line of text for each name in its `table`"
    elif table not in rules()["tables"]:
        yield f"needs a `table`: a mapping of its own, or one of {', '.join(rules()['tables'])}"
    if declared.get("required", "false").lower() not in ("true", "false"):
        yield "needs true or false for `required`"
    if any(names_in(line, [name]) for line in (*lesson.errors, *lesson.captures)):
        yield "comes from a table, so no line can capture it"
