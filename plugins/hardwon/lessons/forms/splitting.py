"""Find front matter of any form: JSON, TOML, several blocks, or --- lines that are missing or mangled."""

import re

from hardwon.lessons.fields import field_named
from hardwon.lessons.forms.json_form import parse_json
from hardwon.lessons.forms.retyping import retype
from hardwon.lessons.model import Report
from hardwon.lessons.syntax import Part, Unreadable, parse_yaml, past_blanks

MAX_PARTS = 20
_MERGED = "a second block of front matter was merged into the first"
_RULE = re.compile(r"-{3,}+[^\S\n]*+(?:ya?ml|json)?\n")
# Word processors and phones turn --- into a dash, and text copied from a page may start with U+200B.
_MANGLED_RULE = re.compile(r"\u200b?[-–—]++[^\S\n]*+\n")
_CLOSING = re.compile(r"^(?:-{2,}+|\.\.\.|-*+[–—][-–—]*+)[^\S\n]*+\n", re.MULTILINE)
_TOML_RULE = re.compile(r"^\+{3}[^\S\n]*+\n", re.MULTILINE)
_UNFENCED = re.compile(r"(?:[\w-]{1,40}:.*+\n(?:[ \t-].*+\n)*+)++(?=\n|#|\Z)")
_TITLE_KEY = re.compile(r"^title:", re.MULTILINE | re.IGNORECASE)
#: Front matter that no tool would see, and whose `status: draft` would so be lost.
_HIDDEN = (
    (
        re.compile(r"\\---\s++"),
        "the editor has put a \\ before the Markdown; remove each, and save as plain text",
    ),
    (re.compile(r"<!--(?>(?s:.*?)-->)\s*+---\n"), "front matter must come first; move this comment below it"),
)
_JSON_START = re.compile(r'(?:-{3,}+[ \t]*+)?(?=\{\s*+")')
_JSON_END = re.compile(r"[ \t]*+(?:-{3,}+)?")
_JSON_LINE = re.compile(r"(?:^|\A\s++)(?=\{)", re.MULTILINE)
_KEY = re.compile(r"""^[{ \t]*+["']?([\w -]{1,40})["']?:""", re.MULTILINE)
_TOP_KEY = re.compile(r"^(?=[\w-]{1,40}:)", re.MULTILINE)
_ONLY_KEYS = re.compile(r"(?:[a-z_][\w-]{0,40}:(?: .*)?\n(?:[ -].*\n)*+)++")
_YAML_START = re.compile(r"""(?:#.*\n)*+(?:["']?[\w-]{1,40}["']?:|\s*+\{)""")


def read_any_form(text: str, report: Report) -> tuple[list[Part], int]:
    """The parts, and where the body starts. What cannot be read is reported, and the rest is still read."""
    splitter = _Splitter(text, report)
    try:
        while splitter.take_block():
            splitter.blocks += 1
    except Unreadable as error:
        report.error(error.line, error.code, str(error))
    return splitter.parts, splitter.position


class _Splitter:
    def __init__(self, text: str, report: Report) -> None:
        self.text, self.report = text, report
        self.parts: list[Part] = []
        self.position = self.blocks = 0

    def line(self, position: int) -> int:
        return self.text.count("\n", 0, position) + 1

    def take_block(self) -> bool:
        text, start = self.text, past_blanks(self.text, self.position)
        if rule := _RULE.match(text, start):
            form = self.take_fenced(start, rule.end())
        elif opening := _JSON_START.match(text, start):
            form = self.take_json(opening.end())
        else:
            form = self.take_unopened(start) if self.blocks else self.take_first(start)
        if form is None:
            return False
        self.check_count(self.blocks, start)
        if form:
            self.report.unusual(self.line(start), form)
        return True

    def check_count(self, count: int, position: int) -> None:
        if count >= MAX_PARTS:
            message = f"front matter may come in at most {MAX_PARTS} blocks; join them"
            raise Unreadable(self.line(position), message, "too-large")

    def take_fenced(self, start: int, inside: int) -> str | None:
        """Each `take` gives None if no block is here, else what is unusual about it, if anything."""
        closing = _CLOSING.search(self.text, inside)
        if self.blocks and not (closing and self.is_front_matter(inside, closing.start())):
            self.position = inside
            return "a stray --- follows the front matter"
        if not closing:
            raise Unreadable(self.line(start), "the front matter never ends; close it with a line of ---")
        self.position = closing.end()
        has_json = self.read_mixed(inside, closing.start())
        if self.blocks:
            return _MERGED
        if has_json:
            return "the front matter holds JSON"
        return "the front matter does not start on the first line" if start else ""

    def take_json(self, start: int) -> str | None:
        try:
            part, end = parse_json(self.text, start, self.line(start))
        except Unreadable:
            if self.blocks and not self.starts_with_field(start):
                return None
            raise
        if self.blocks and not any(field_named(entry.key) for entry in part.entries):
            return None
        self.parts.append(part)
        dashes = _JSON_END.match(self.text, end)
        self.position = dashes.end() if dashes else end
        return _MERGED if self.blocks else "the front matter is JSON"

    def take_first(self, start: int) -> str | None:
        """The forms that count only at the top of a file, because a body may hold the like."""
        text = self.text
        if rule := _TOML_RULE.match(text, start):
            return self.take_toml(start, rule.end())
        if (rule := _MANGLED_RULE.match(text, start)) and self.starts_with_field(rule.end()):
            self.take_fenced(start, rule.end())
            return "the front matter does not start with a plain ---"
        for pattern, message in _HIDDEN:
            if (before := pattern.match(text, start)) and self.starts_with_field(before.end()):
                raise Unreadable(self.line(start), message)
        if form := self.take_unopened(start):
            return form
        if (keys := _UNFENCED.match(text, start)) and _TITLE_KEY.search(keys[0]):
            self.position = keys.end()
            self.read_mixed(start, keys.end())
            return "the front matter has no --- lines"
        return None

    def take_toml(self, start: int, inside: int) -> str:
        from hardwon.lessons.forms.toml import parse_toml

        if not (closing := _TOML_RULE.search(self.text, inside)):
            raise Unreadable(self.line(start), "the front matter never ends; close it with a line of +++")
        self.position = closing.end()
        self.parts.append(parse_toml(self.text[inside : closing.start()], self.line(inside)))
        return "the front matter is TOML"

    def take_unopened(self, start: int) -> str | None:
        """Keys that a --- closes but none opens. Prose such as `Error: x` is never taken for them."""
        closing = self.starts_with_field(start) and _CLOSING.search(self.text, start)
        if not closing or "\n\n" in self.text[start : closing.start()]:
            return None
        self.position = closing.end()
        self.read_mixed(start, closing.start())
        return "the front matter has no opening ---"

    def starts_with_field(self, start: int) -> bool:
        key = _KEY.match(self.text[start : start + 200].lstrip("{ \t\n"))
        return bool(key and field_named(key[1]))

    def is_front_matter(self, start: int, end: int) -> bool:
        """Tells a second block from prose between two horizontal rules."""
        inside = self.text[start:end]
        if _ONLY_KEYS.fullmatch(inside):
            return True
        return bool(_YAML_START.match(inside)) and any(map(field_named, _KEY.findall(inside)))

    def read_mixed(self, start: int, end: int) -> bool:
        """Reads YAML with any JSON objects between its lines, and tells whether there were any."""
        text, line = self.text[start:end], self.line(start)
        done = 0
        while "{" in text and (brace := _JSON_LINE.search(text, done)):
            self.check_count(len(self.parts), start)
            try:
                part, after = parse_json(text, brace.end(), line + text.count("\n", 0, brace.end()))
            except Unreadable as json_error:
                # YAML reads the near-JSON that people type, with a trailing comma or single quotes.
                try:
                    self.read_yaml(text, done, len(text), line)
                except Unreadable:
                    raise json_error from None
                return True
            self.read_yaml(text, done, brace.end(), line)
            self.parts.append(part)
            done = after
        self.read_yaml(text, done, len(text), line)
        return done > 0

    def read_yaml(self, text: str, start: int, end: int, line: int) -> None:
        text, line = text[start:end], line + text.count("\n", 0, start)
        if not text.strip():
            return
        typed, text = text, retype(text)
        if text != typed:
            pairs = enumerate(zip(typed.split("\n"), text.split("\n"), strict=True), line)
            changed = next(at for at, (before, after) in pairs if before != after)
            self.report.unusual(changed, "this line needs plain quotes, spaces or dashes to be YAML")
        try:
            self.parts.append(parse_yaml(text, line))
        except Unreadable as error:
            if error.code != "front-matter" or "&" in text or _JSON_LINE.search(text):
                raise
            self.read_key_by_key(text, line, error)

    def read_key_by_key(self, text: str, line: int, first_error: Unreadable) -> None:
        """YAML stops at its first error; this finds the others in the same run. It breaks aliases."""
        part = Part([])
        self.parts.append(part)
        reported = len(self.report.problems)
        for piece in _TOP_KEY.split(text):
            try:
                part.entries += parse_yaml(piece, line).entries
            except Unreadable as error:
                self.report.error(error.line, error.code, str(error))
            line += piece.count("\n")
        if len(self.report.problems) == reported:
            raise first_error
