"""Where each of a lesson's values lands, so that it can be quoted for that place.

The places are those of search/values.json. They are worked out here, once, and travel in the index.
"""

import re
from collections.abc import Container, Iterator
from typing import Any

from hardwon.lessons.body import fenced_blocks
from hardwon.lessons.model import Lesson
from hardwon.search.placeholders import PLACEHOLDER, names_in

Parts = list[str | list[str]]
#: A place, and for a here-document the word that would end it.
Place = tuple[str, ...]

SHELLS = ("", "sh", "bash", "shell", "zsh", "console")
_SHOWN = ("diff", "text")
_JAVASCRIPT = ("json", "jsonc", "js", "javascript", "ts", "typescript")
_ESCAPING = (*_JAVASCRIPT, "python", "py", "go", "java", "rust", "c")
_SINGLE_VERBATIM = ("yaml", "yml", "toml")
_VERBATIM = ("sql", "powershell", "pwsh", "ps1", "cmd", "bat")
_SHELL_MARK = re.compile(
    r"""\\[\s\S]|\$\(|\$'|<<<|<<-?[ \t]*['"\\]?(?P<delimiter>[\w.-]+)['"]?|(?<![^\s;])#|['"`()\n]"""
)
_CLOSED_BY = {"'": "'", "$'": "'", '"': '"', "`": "`", "(": ")", "#": "\n"}
_STRING = re.compile(r"""(?<!\w)(?:"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')""")
INLINE_CODE = re.compile(r"(?<![`\\])(`{1,3})(?!`)((?:[^\n]|\n(?!\n)){1,1000}?)(?<!`)\1(?!`)")
#: Quoting is worked out from so many characters on either side.
_NEAR = 500


def declarations(lesson: Lesson) -> dict[str, Any]:
    """The keys of a card from which its values are found."""
    if not lesson.values:
        return {}
    captures = [line for line in (*lesson.errors, *lesson.captures) if names_in(line, lesson.values)]
    return {
        "values": {str(name): _declared(one) for name, one in lesson.values.items()},
        "captures": captures,
    }


def markdown_template(markdown: str, declared: Container[str]) -> Parts:
    if not names_in(markdown, declared):
        return [markdown]
    lines, done = re.findall(".*\n?", markdown), 0
    parts: Parts = []
    for block, end in fenced_blocks(markdown):
        parts += _prose_template("".join(lines[done : block.line]), declared)
        code = "".join(lines[block.line + 1 : end - 1])
        parts += [lines[block.line], *code_template(code, block.language, declared), lines[end - 1]]
        done = end
    return _joined([*parts, *_prose_template("".join(lines[done:]), declared)])


def code_template(code: str, language: str, declared: Container[str]) -> Parts:
    found = [one for one in PLACEHOLDER.finditer(code) if one[1] in declared]
    if language in _SHOWN:
        places: list[Place] = [("shown",)] * len(found)
    elif language in SHELLS:
        places = list(_shell_places(code, [one.start() for one in found]))
    else:
        places = [(_string_place(_quote_around(code, one.start()), language),) for one in found]
    return _parts(code, found, places)


def _declared(one: Any) -> dict[str, Any]:
    if "table" not in one:
        return {"kind": str(one["kind"])}
    table = one["table"]
    table = str(table) if isinstance(table, str) else {str(key): str(text) for key, text in table.items()}
    return {"from": str(one["from"]), "table": table, "required": str(one.get("required")).lower() == "true"}


def _prose_template(text: str, declared: Container[str]) -> Parts:
    parts: Parts = []
    pieces = INLINE_CODE.split(text)
    for at in range(0, len(pieces), 3):
        prose = pieces[at]
        found = [one for one in PLACEHOLDER.finditer(prose) if one[1] in declared]
        parts += _parts(prose, found, [(_prose_place(_line_before(prose, one.start())),) for one in found])
        if at + 1 < len(pieces):
            ticks, code = pieces[at + 1 : at + 3]
            # Inline code may be a command, unless it is only a value.
            language = "text" if PLACEHOLDER.fullmatch(code) else "sh"
            parts += [ticks, *code_template(code, language, declared), ticks]
    return parts


def _prose_place(before: str) -> str:
    if before.endswith(("](", "<")):
        return "none"
    # Backticks would break an address, and in an indented block they would run the value.
    return "plain" if "://" in before.rpartition(" ")[2] or before.startswith(("    ", "\t")) else "prose"


def _shell_places(code: str, offsets: list[int]) -> Iterator[Place]:
    """Follows quotes, $( ), comments and here-documents up to each offset."""
    opened: list[tuple[str, int]] = [("", 0)]
    delimiters: list[str] = []
    position = 0
    for offset in offsets:
        while mark := _SHELL_MARK.search(code, position, offset):
            inside, text, position = opened[-1][0], mark[0], mark.end()
            if inside == "<<":
                if text[-1] == "\n" and _line_before(code, position - 1).strip(" \t>") == delimiters[0]:
                    del delimiters[0]
                    opened.pop()
            elif (inside in ("'", "#") and text[0] == "\\") or (inside in ("'", '"') and mark["delimiter"]):
                position = mark.start() + 1
            elif text[-1] == _CLOSED_BY.get(inside) and text[0] != "\\":
                opened.pop()
                position -= inside == "#"
            elif inside in ("'", "$'", "#") or (inside == '"' and text not in ("$(", "`")):
                continue
            elif mark["delimiter"]:
                delimiters.append(mark["delimiter"])
            elif text == "\n":
                opened += [("<<", position)] * len(delimiters)
            elif text in ("'", "$'", '"', "`", "#", "(", "$("):
                opened.append(("(" if text == "$(" else text, position))
        yield _shell_place(code, offset, *opened[-1], delimiters)


def _shell_place(code: str, offset: int, inside: str, start: int, delimiters: list[str]) -> Place:
    if inside == "<<":
        return "nested" if _quote_around(code, offset) else "plain", delimiters[0]
    if inside in ("$'", "#", "`") or code[offset - 1 : offset] in ("$", "\\"):
        return ("plain",)
    if inside not in ("'", '"'):
        return ("word",)
    before = code[max(start, offset - _NEAR) : offset]
    string = before + code[offset : offset + _NEAR].partition(inside)[0]
    if not re.search(r"[\s'\"]", string):
        return ("single" if inside == "'" else "double",)
    # A longer string may be a command for `sh -c` or `ssh`, which would split a value at its spaces.
    return ("nested" if before.count("'" if inside == '"' else '"') % 2 else "plain",)


def _string_place(quote: str, language: str) -> str:
    if quote and (language in _VERBATIM or (quote == "'" and language in _SINGLE_VERBATIM)):
        return "verbatim"
    if quote:
        return "string" if language in _ESCAPING + _SINGLE_VERBATIM else "nested"
    return "plain"


def _quote_around(code: str, offset: int) -> str:
    """The quote of the string on this line that holds the offset, if one does."""
    before = _line_before(code, offset)
    strings = _STRING.finditer(before + code[offset : offset + _NEAR].partition("\n")[0])
    return next((one[0][0] for one in strings if one.start() < len(before) < one.end()), "")


def _line_before(text: str, offset: int) -> str:
    return text[max(0, offset - _NEAR) : offset].rpartition("\n")[2]


def _parts(text: str, found: list[re.Match[str]], places: list[Place]) -> Parts:
    parts: Parts = []
    done = 0
    for one, place in zip(found, places, strict=True):
        parts += [text[done : one.start()], [one[1], *place]]
        done = one.end()
    return [*parts, text[done:]]


def _joined(parts: Parts) -> Parts:
    joined: Parts = []
    for part in filter(None, parts):
        if isinstance(part, str) and joined and isinstance(joined[-1], str):
            joined[-1] += part
        else:
            joined.append(part)
    return joined
