"""YAML as entries whose scalars stay as typed, within the limits on depth and size."""

import re
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import yaml

from hardwon.lessons.files import MAX_LESSON_BYTES

MAX_DEPTH = 20
LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
Value: TypeAlias = "str | list[Value] | dict[str, Value]"

_TIDY = re.compile(
    r"(?: *+- level: E\d\n|(?: *+\w++:| *+-)(?: (?:\w[^:\n]*+(?::[^:\s]++)?"
    r"""|"[^"\\\n]*+"|'[^'\n]*+'|\[["\w][^]\n]*+]|\{.*}))?\n)*+"""
)
_NOT_BLANK = re.compile(r"[^\s\ufeff]")
_QUOTE_IT = "put the value in quotes if it holds `: ` or ` #`, or starts with a symbol"


class Bare(str):
    """A scalar that had no quotes. Written back so, `3.10` or `true` means the same to other tools."""

    __slots__ = ()


class Unreadable(Exception):
    def __init__(self, line: int, message: str, code: str = "front-matter") -> None:
        super().__init__(message)
        self.line, self.code = line, code


@dataclass
class Entry:
    """One top-level key."""

    key: str
    value: Value
    line: int
    #: The line of each item, if the value is a YAML list.
    item_lines: list[int] = field(default_factory=list)
    #: Where its line starts in the part's text; None unless it is block YAML at the left margin.
    offset: int | None = None


@dataclass
class Part:
    """A run of YAML, one JSON object or one TOML table."""

    entries: list[Entry]
    #: What `--fix` copies keys and comments from.
    yaml: str = ""
    #: Lines on which ` #word` cut an unquoted value short.
    cut_lines: list[int] = field(default_factory=list)


def mapping_of(pairs: list[tuple[str, Value]], line: int) -> dict[str, Value]:
    mapping: dict[str, Value] = {}
    for key, value in pairs:
        if mapping.setdefault(key, value) != value:
            raise Unreadable(
                line, f"`{key[:60]}` is given twice with different values; keep one", "duplicate-key"
            )
    return mapping


def too_deep(line: int) -> Unreadable:
    return Unreadable(line, f"front matter may be at most {MAX_DEPTH} levels deep; flatten it", "too-deep")


def past_blanks(text: str, start: int) -> int:
    found = _NOT_BLANK.search(text, start)
    return found.start() if found else len(text)


def is_tidy(text: str) -> bool:
    """Whether YAML will read this as its author meant it, as it does most front matter."""
    return text.isascii() and "\x1b" not in text and bool(_TIDY.fullmatch(text))


def parse_yaml(text: str, line: int) -> Part:
    """`text` starts on `line` of its file."""
    try:
        return _YamlReader(text, line).part()
    except yaml.MarkedYAMLError as error:
        if "nesting" in str(error.problem):
            raise too_deep(line + (error.problem_mark.line if error.problem_mark else 0)) from None
        # An open quote or bracket is noticed far below the line that needs mending.
        opened = any(word in (error.context or "") for word in ("quoted", "flow", "simple key"))
        mark = error.context_mark if opened else error.problem_mark
        advice = _QUOTE_IT
        if "escape" in str(error.problem) or "hexdecimal" in str(error.problem):
            advice = "use single quotes around text with backslashes"
        elif opened:
            advice = "write `key: value`, and close each quote and bracket"
        elif "expected" in str(error.problem):
            advice = "line up the indentation, and quote a value as a whole"
        message = f"the front matter is not valid YAML ({error.problem}); {advice}"
        raise Unreadable(line + (mark.line if mark else 0), message) from None
    except yaml.YAMLError:
        control = re.search("[\x00-\x08\x0b-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]", text)
        line += text.count("\n", 0, control.start() if control else 0)
        raise Unreadable(line, "the front matter holds a control character; remove it") from None


class _YamlReader:
    """Builds values from the parser's events, so that a limit stops the work as soon as it is passed."""

    def __init__(self, text: str, line: int) -> None:
        self.text, self.first_line = text, line
        self.next_event: Any = LOADER(text).get_event
        #: Each anchor's value, size and height.
        self.anchors: dict[str, tuple[Value, int, int]] = {}
        self.size = self.deepest = 0
        self.item_lines: list[int] = []
        self.cut_lines: list[int] = []

    def part(self) -> Part:
        part = Part([], self.text, self.cut_lines)
        self.next_event()
        if isinstance(self.next_event(), yaml.StreamEndEvent):
            return part
        top = self.next_event()
        if not isinstance(top, yaml.MappingStartEvent):
            message = "front matter must be `key: value` lines, with a space after each colon"
            raise Unreadable(self.line(top), message)
        while not isinstance(event := self.next_event(), yaml.MappingEndEvent):
            key = self.key(event, 1)
            self.item_lines = []
            value = self.value(self.next_event(), 1)
            start = event.start_mark.index - event.start_mark.column
            at_margin = not top.flow_style and self.text[start : event.start_mark.index] in ("", "? ")
            offset = start if at_margin else None
            part.entries.append(Entry(key, value, self.line(event), self.item_lines, offset))
        self.next_event()
        if not isinstance(event := self.next_event(), yaml.StreamEndEvent):
            raise Unreadable(self.line(event), "put the --- that ends the front matter on a line of its own")
        return part

    def line(self, event: Any) -> int:
        return self.first_line + int(event.start_mark.line)

    def key(self, event: Any, depth: int) -> str:
        key = self.value(event, depth)
        if not isinstance(key, str):
            raise Unreadable(self.line(event), f"a key here is not text; {_QUOTE_IT}")
        if key == "<<" and isinstance(key, Bare):
            raise Unreadable(self.line(event), "YAML's << is not supported; write the keys out")
        return key

    def value(self, event: Any, depth: int) -> Value:
        if isinstance(event, yaml.AliasEvent):
            return self.alias(event, depth)
        if event.tag and not event.tag.startswith("tag:yaml.org"):
            raise Unreadable(self.line(event), f"YAML takes a leading ! for a type; {_QUOTE_IT}")
        if not event.anchor:
            return self.content(event, depth)
        size, deepest, self.deepest = self.size, self.deepest, depth
        value = self.content(event, depth)
        self.anchors[event.anchor] = (value, self.size - size, self.deepest - depth)
        self.deepest = max(deepest, self.deepest)
        return value

    def alias(self, event: Any, depth: int) -> Value:
        if event.anchor not in self.anchors:
            raise Unreadable(self.line(event), f"YAML takes a leading * for an alias; {_QUOTE_IT}")
        value, size, height = self.anchors[event.anchor]
        self.descend(event, depth + height)
        self.size += size
        if self.size > MAX_LESSON_BYTES:
            message = "aliases expand the front matter past 1 MiB; write the values out"
            raise Unreadable(self.line(event), message, "too-large")
        return value

    def descend(self, event: Any, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise too_deep(self.line(event))
        self.deepest = max(self.deepest, depth)

    def content(self, event: Any, depth: int) -> Value:
        self.size += 1
        if isinstance(event, yaml.ScalarEvent):
            text: str = event.value
            self.size += len(text)
            if event.style:
                return text
            end = event.end_mark.index if event.end_mark else 0
            after = self.text[end : end + 3]
            if after[:2] == " #" and after[2:].strip():
                self.cut_lines.append(self.line(event))
            return Bare(text)
        self.descend(event, depth + 1)
        if isinstance(event, yaml.SequenceStartEvent):
            items = []
            while not isinstance(item := self.next_event(), yaml.SequenceEndEvent):
                if depth == 1:
                    self.item_lines.append(self.line(item))
                items.append(self.value(item, depth + 1))
            return items
        pairs = []
        while not isinstance(item := self.next_event(), yaml.MappingEndEvent):
            pairs.append((self.key(item, depth + 1), self.value(self.next_event(), depth + 1)))
        return mapping_of(pairs, self.line(event))
