"""The shapes that a field's value can have: its schema, and how the ways to spell it become one."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from hardwon.lessons.dates import iso_date
from hardwon.lessons.syntax import Bare, Value
from hardwon.text.terminal import CONTROL, ESCAPE, one_line

# Colour codes and control characters, which JSON and YAML escapes can carry in from a terminal.
_CONTROLS = re.compile(f"{ESCAPE}|{CONTROL}")


class Invalid(Exception):
    """The message continues a sentence that starts with the field's name."""

    def __init__(self, message: str, code: str = "bad-value") -> None:
        super().__init__(message)
        self.code = code


class Foreign(Exception):
    """Another tool uses this key for something else. The value is kept like an unknown key's."""


@dataclass(frozen=True)
class Shape:
    #: Gives the canonical spelling of a value, losing nothing, or raises Invalid.
    clean: Callable[[Value], Value]
    schema: Mapping[str, object]


def is_blank(value: Value) -> bool:
    if isinstance(value, str):
        return not value.strip() or (isinstance(value, Bare) and value in ("~", "null", "Null", "NULL"))
    return not value


def folded(name: str) -> str:
    """One spelling for a keyword, domain or tag, whatever its case, width or closing full stop."""
    return unicodedata.normalize("NFKC", name).lower().rstrip(".。") or name


def _shown(text: str) -> str:
    # A cut could leave half a secret, which redaction would then miss.
    return f'"{text}"' if len(text) <= 60 else "its value"


def _text(value: Value) -> str:
    if not isinstance(value, str):
        raise Invalid("must be text; put the value in quotes")
    return _CONTROLS.sub("", value).strip()


def line_value(value: Value) -> str:
    return one_line(_text(value))


def _phrase(value: Value) -> str:
    return ", ".join(map(line_value, value)) if isinstance(value, list) else line_value(value)


def _people(value: Value) -> str:
    if isinstance(value, list):
        return ", ".join(map(_people, value))
    if isinstance(value, dict) and {"name"} <= value.keys() <= {"name", "email"}:
        address = line_value(value.get("email", ""))
        return line_value(value["name"]) + (address and f" <{address}>")
    return line_value(value)


def _one(value: Value) -> str:
    if isinstance(value, list) and len(value) > 1:
        raise Invalid("takes one value; keep one and make the others tags")
    return line_value(value[0] if isinstance(value, list) else value)


def _item(value: Value) -> str:
    # YAML takes the item in `[error: no such file]` for a mapping, and drops any quotes in it.
    if isinstance(value, dict) and len(value) == 1:
        [(key, rest)] = value.items()
        if isinstance(rest, Bare):
            return _text(f"{key}: {rest}")
    if not isinstance(value, str):
        raise Invalid("must be a list of texts; put each item in quotes")
    return _text(value)


def _list_of(separators: str, within_items: str) -> Shape:
    separator, inner = re.compile(separators), re.compile(within_items)

    def clean(value: Value) -> Value:
        items = map(_item, value) if isinstance(value, list) else separator.split(_item(value))
        lines = (line.strip() for item in items for line in inner.split(item))
        return list(dict.fromkeys(filter(None, lines)))

    return Shape(clean, {"type": "array", "items": {"type": ["string", "number"]}})


def _errors(value: Value) -> Value:
    """An empty item is kept, so that the rules refuse it."""
    items = value if isinstance(value, list) else [value]
    lines = (_item(item).split("\n") for item in items)
    return list(dict.fromkeys(line.strip() for own in lines for line in own if line.strip() or own == [""]))


def _patterns(value: Value) -> Value:
    """Space at either end of a regular expression is part of it."""
    items = value if isinstance(value, list) else [value]
    return [item.rstrip("\n") if isinstance(item, str) else _item(item) for item in items]


def one_of(choices: tuple[str, ...], code: str = "bad-value", **other_names: str) -> Shape:
    spellings = {choice.lower(): choice for choice in choices} | other_names

    def clean(value: Value) -> Value:
        word = _phrase(value)
        if (choice := spellings.get(folded(word))) is None:
            raise Invalid(f"cannot be {_shown(word)}; use one of {', '.join(choices)}", code)
        return choice

    return Shape(clean, {"enum": list(choices)})


def _date(value: Value) -> Value:
    try:
        return iso_date(_text(value))
    except ValueError as error:
        message = f"is unclear: {_shown(line_value(value))} {error}; write YYYY-MM-DD"
        raise Invalid(message, "bad-date") from None


def _date_or_foreign(value: Value) -> Value:
    try:
        return _date(value)
    except Invalid:
        raise Foreign from None


def texts_by_name(example: str) -> Shape:
    def clean(value: Value) -> Value:
        if not isinstance(value, dict) or any(map(is_blank, value.values())):
            raise Invalid(f"needs a text for each name, as in {example}")
        return {name: line_value(text) for name, text in value.items()}

    return Shape(clean, {"type": "object", "additionalProperties": {"type": ["string", "number"]}})


def record_of(**shapes: Shape) -> Shape:
    def clean(value: Value) -> Value:
        if not isinstance(value, dict):
            raise Invalid(f"must be a mapping with the keys {', '.join(shapes)}")
        record: dict[str, Value] = {}
        for key, item in value.items():
            if (name := key.lower()) not in shapes:
                record[key] = item
            elif name in record:
                raise Invalid(f"has `{name}` twice; keep one", "duplicate-key")
            elif is_blank(item):
                record[name] = item
            else:
                try:
                    record[name] = shapes[name].clean(item)
                except Invalid as error:
                    raise Invalid(f"has a `{name}` that {error}", error.code) from None
        return record

    properties = {name: shape.schema for name, shape in shapes.items()}
    return Shape(clean, {"type": "object", "properties": properties})


def ours_if(test: Callable[[Value], object], schema: Mapping[str, object]) -> Shape:
    """For a key that lessons also use for ends of their own: one spelling, and any other is theirs."""

    def clean(value: Value) -> Value:
        if not test(value):
            raise Foreign
        return value

    return Shape(clean, {"anyOf": [schema, {"description": "Any other value is kept and ignored."}]})


def lines_with(mark: Callable[[str], object]) -> Shape:
    def test(value: Value) -> bool:
        texts = [item for item in value if isinstance(item, str)] if isinstance(value, list) else []
        return len(texts) == len(value) and any(map(mark, texts))

    return ours_if(test, LINES.schema)


TEXT = Shape(line_value, {"type": ["string", "number"]})
PHRASE = Shape(_phrase, TEXT.schema)
SINGLE = Shape(_one, TEXT.schema)
PEOPLE = Shape(_people, TEXT.schema)
NAMES = _list_of(r"[,;，、；]|(?<!\S)#", r"[\n，、；]|(?<![^\s，、；])#+(?=\w)")
LINES = _list_of("\n", "\n")
ERROR_LINES = Shape(_errors, LINES.schema)
PATTERNS = Shape(_patterns, LINES.schema)
DATE = Shape(_date, {"type": "string", "pattern": r"^\d{4}-\d{2}-\d{2}"})
DATE_OR_FOREIGN = Shape(_date_or_foreign, DATE.schema)
