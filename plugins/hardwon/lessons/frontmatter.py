"""A lesson's text as front matter and body. The plain form is found here, and any other in forms/."""

import re
from contextlib import suppress
from dataclasses import dataclass, field

from hardwon.lessons.body import trim_lines
from hardwon.lessons.fields import CHOOSING_FIELDS, FIELDS, FORM_FIELDS, field_named, field_resembling
from hardwon.lessons.model import Report
from hardwon.lessons.shapes import Foreign, Invalid, is_blank
from hardwon.lessons.syntax import Entry, Part, Unreadable, Value, is_tidy, parse_yaml, past_blanks

#: One block between --- lines, and then a heading, so that no second block can follow.
_PLAIN = re.compile(r"---\n((?:(?!--|\.\.\.).+\n)++)---\n(?=\n*+#)")
_CATCH_ALL_DOMAINS = ("contrib", "general", "misc", "other", "uncategorized", "unknown")


@dataclass
class Document:
    #: The front matter as it is written.
    parts: list[Part]
    body: str
    body_line: int
    #: Known fields that have a value, in their canonical spelling, and everything else.
    values: dict[str, Value] = field(default_factory=dict)
    extra: dict[str, Value] = field(default_factory=dict)
    #: The entry that each of those came from, and the ones whose value lost to it.
    entries: dict[str, Entry] = field(default_factory=dict)
    overruled: list[Entry] = field(default_factory=list)


def read_document(text: str, report: Report) -> Document:
    text = text.removesuffix("\n") + "\n"
    if not (found := _read_plain(text)):
        from hardwon.lessons.forms.splitting import read_any_form

        found = read_any_form(text, report)
    parts, end = found
    body = trim_lines(text[end:])
    document = Document(parts, body and body + "\n", text.count("\n", 0, past_blanks(text, end)) + 1)
    for part in parts:
        _merge(document, part, report)
    _adopt_form_fields(document)
    return document


def _read_plain(text: str) -> tuple[list[Part], int] | None:
    plain = _PLAIN.match(text)
    if not plain or not is_tidy(plain[1]):
        return None
    try:
        return [parse_yaml(plain[1], line=2)], plain.end()
    except Unreadable:
        return None


def _merge(document: Document, part: Part, report: Report) -> None:
    """Between parts, lists are joined and otherwise the first value wins. Within one, a clash is an error."""
    cut_lines = set(part.cut_lines)
    seen: dict[str, Entry] = {}
    for entry in part.entries:
        name = field_named(entry.key)
        if not name:
            if meant := field_resembling(entry.key):
                message = f"`{entry.key}` is not a field; did you mean `{meant}`?"
                report.warn(entry.line, "unknown-key", message)
            _add(document, document.extra, entry.key, entry.value, entry, report)
        elif (first := seen.setdefault(name, entry)).value != entry.value:
            message = f"`{name}` is also given on line {first.line}, with another value; keep one"
            report.error(entry.line, "duplicate-key", message)
        else:
            for line in cut_lines.intersection([entry.line, *entry.item_lines]):
                message = f"YAML drops what follows # in `{name}`; quote the value, or put a space after #"
                report.warn(line, "cut-value", message)
            _add_field(document, name, entry, report)


def _adopt_form_fields(document: Document) -> None:
    """Without a signature there are no causes to choose among, so `when` is then the lesson's own key."""
    signed = "errors" in document.values or "patterns" in document.values
    for name in FORM_FIELDS:
        if name in document.extra and (signed or name not in (*CHOOSING_FIELDS, "likelihood")):
            with suppress(Foreign):
                document.values[name] = FIELDS[name].shape.clean(document.extra[name])
                del document.extra[name]


def _add_field(document: Document, name: str, entry: Entry, report: Report) -> None:
    if entry.key != name:
        report.unusual(entry.line, f"`{entry.key}` was read as `{name}`")
    if is_blank(entry.value):
        document.entries.setdefault(name, entry)
        return
    try:
        value = FIELDS[name].shape.clean(entry.value)
    except Invalid as error:
        report.error(entry.line, error.code, f"`{name}` {error}")
    except Foreign:
        if name == "evidence":
            message = (
                "`evidence` holds no proofs and counts for nothing; give each a `level`, or rename the key"
            )
            report.warn(entry.line, "void-proof", message)
        _add(document, document.extra, name, entry.value, entry, report)
    else:
        if value != entry.value:
            report.unusual(entry.line, f"`{name}` is not in its usual form")
        _add(document, document.values, name, value, entry, report)


def _add(
    document: Document, into: dict[str, Value], name: str, value: Value, entry: Entry, report: Report
) -> None:
    held = into.get(name, "")
    other = document.extra if into is document.values else document.values
    if name not in other and is_blank(held):
        into[name], document.entries[name] = value, entry
    elif isinstance(held, list) and isinstance(value, list) and into is document.values:
        known = set(map(repr, held))
        into[name] = held + [item for item in value if repr(item) not in known]
    elif value != held and not is_blank(value):
        if name == "domain" and _specificity(value, report.path) > _specificity(held, report.path):
            into[name], document.entries[name], entry = value, entry, document.entries[name]
        else:
            message = f"`{name[:60]}` differs from line {document.entries[name].line}, which wins; keep one"
            report.warn(entry.line, "conflicting-value", message)
        document.overruled.append(entry)


def _specificity(domain: Value, file: str) -> int:
    """Tools that add front matter fill in the folder's name or a catch-all, which a real domain beats."""
    name = str(domain).lower()
    return 0 if name in _CATCH_ALL_DOMAINS else 1 if name in file.lower().split("/")[:-1] else 2
