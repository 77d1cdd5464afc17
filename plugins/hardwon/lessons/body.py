"""One pass over a lesson's Markdown for its headings, sections and fenced blocks."""

import re
from bisect import bisect_left
from dataclasses import dataclass, replace
from pathlib import PureWindowsPath
from typing import get_args

from hardwon.lessons.headings import OPTIONAL_SECTIONS, SECTIONS, section_named
from hardwon.lessons.model import Block, Report, Role
from hardwon.text.fences import Fence, fence_at

_HASHES = re.compile(r" {0,3}(#{1,6})(?:[ \t]|(?=[^\x00-\x7f]))(.*)")
_UNDERLINE = re.compile(r" {0,3}(={2,}+|-{2,}+)[ \t]*$")
_BOLD_LABEL = re.compile(r"\*\*([^*]{1,40}?)(?:[:：]\*\*|\*\*[:：]|\*\*[ \t]*$)(.*)")
_INFO_WORD = re.compile(r"""(?:"[^"]*"|'[^']*'|\S)+""")
_ROLES: dict[str, Role] = {role: role for role in get_args(Role)}
_LABEL_LEVEL = 7
FIXTURE_ROLES = ("setup", "fail", "verify")


@dataclass
class Heading:
    level: int
    text: str
    #: Indexes of the heading's first line and of the line after it.
    start: int
    end: int
    #: What follows a bold label on its own line.
    rest: str = ""
    #: The index of the line at which the text under it ends.
    until: int = 0


#: Each section's headings.
Spans = dict[str, list[Heading]]


@dataclass(frozen=True)
class Outline:
    title: str
    sections: dict[str, str]
    blocks: tuple[Block, ...]
    spans: Spans


def outline(body: str, first_line: int, report: Report, *, declares: bool = False) -> Outline:
    """`declares` says that the front matter has values or chooses among causes."""
    lines = body.split("\n")
    headings, blocks = _scan(lines, first_line, report)
    title = headings.pop(0).text if headings and _is_title(headings[0]) else ""
    sections = {}
    _find_ends(headings, len(lines))
    spans = _sections(headings)
    optional = _optional_sections(headings, spans)
    if not _holds_fixture(optional.get("reproduction", []), blocks, first_line):
        optional.pop("reproduction", None)
    spans = _settled(spans, optional, declares or "reproduction" in optional)
    blocks = [replace(block, section=_section_at(block.line - first_line, spans)) for block in blocks]
    for section, found in spans.items():
        parts = [_text(heading, lines, titled=index > 0) for index, heading in enumerate(found)]
        if text := "\n\n".join(filter(None, parts)):
            sections[section] = text
    return Outline(title, sections, tuple(blocks), spans)


def fenced_blocks(markdown: str) -> list[tuple[Block, int]]:
    """Each block, whose `line` counts from 0, and the index of the line after it."""
    if "```" not in markdown and "~~~" not in markdown:
        return []
    _, blocks = _scan(markdown.split("\n"), 0, Report(""))
    return [(block, block.line + block.text.count("\n") + 2) for block in blocks]


def trim_lines(text: str) -> str:
    """Without blank lines at either end. The first line keeps its indentation, which may make it code."""
    first = len(text) - len(text.lstrip())
    return text[text.rfind("\n", 0, first) + 1 :].rstrip()


def _is_title(first: Heading) -> bool:
    """`# Fix: pip times out` is a title, while `# Fix` and `## Fix: raise the limit` are sections."""
    return not section_named(first.text, whole=first.level == 1)


def _scan(lines: list[str], first_line: int, report: Report) -> tuple[list[Heading], list[Block]]:
    headings: list[Heading] = []
    blocks: list[Block] = []
    index = paragraph = 0
    while index < len(lines):
        line = lines[index]
        if fence := fence_at(lines, index):
            if fence.end == len(lines):
                message = f"this code block never ends and hides what follows; close it with {fence.mark[:9]}"
                report.warn(first_line + index, "unclosed-fence", message)
            blocks.append(_block(fence, first_line + index, report))
            index = fence.end
        elif line.startswith("<!--"):
            while index < len(lines) and "-->" not in lines[index]:
                index += 1
        elif "#" in line[:4] and (hashes := _HASHES.match(line)):
            text = hashes[2].strip()
            if text.rstrip("#").endswith(" "):
                text = text.rstrip("#").rstrip()
            headings.append(Heading(len(hashes[1]), text, index, index + 1))
        elif index == paragraph + 1 and _UNDERLINE.match(line) and lines[paragraph][0] not in " \t-+>|":
            headings.append(Heading(1 if "=" in line else 2, lines[paragraph].strip(), paragraph, index + 1))
        elif line.startswith("**") and (label := _BOLD_LABEL.match(line)) and section_named(label[1]):
            headings.append(Heading(_LABEL_LEVEL, label[1], index, index + 1, label[2].strip()))
        elif line and not line.isspace():
            index += 1
            continue
        index = paragraph = index + 1
    return headings, blocks


def _block(fence: Fence, line: int, report: Report) -> Block:
    words = _INFO_WORD.findall(fence.info[:1000])
    language = words.pop(0).lower() if words and "=" not in words[0] else ""
    roles = [_ROLES[word.lower()] for word in words if word.lower() in _ROLES]
    file = next((word[5:].strip("\"'") for word in words if word.lower().startswith("file=")), "")
    if len(set(roles)) > 1:
        report.error(line, "bad-block", f"this block has the roles {roles[0]} and {roles[-1]}; keep one")
    # Windows' rules cover both kinds of slash and drive letters.
    if roles and file and ((path := PureWindowsPath(file)).anchor or ".." in path.parts):
        message = "file= must stay inside the scratch folder; use a relative path without .."
        report.error(line, "bad-block", message)
    code = "".join(text + "\n" for text in fence.code)
    return Block(language, code, line, roles[0] if roles else None, file)


def _find_ends(headings: list[Heading], line_count: int) -> None:
    unfinished: list[Heading] = []
    for heading in headings:
        while unfinished and unfinished[-1].level >= heading.level:
            unfinished.pop().until = heading.start
        heading.until = line_count
        unfinished.append(heading)


def _sections(headings: list[Heading]) -> Spans:
    """Each section's best headings.

    A sure name beats a loose one, and a heading of its own beats one inside another section.
    """
    ranked: dict[str, dict[tuple[bool, bool], list[Heading]]] = {}
    covered_until = 0
    for heading in headings:
        if named := section_named(heading.text):
            section, sure = named
            rank = (sure, heading.start >= covered_until and heading.level < _LABEL_LEVEL)
            found = ranked.setdefault(section, {}).setdefault(rank, [])
            if not found or heading.start >= found[-1].until:
                found.append(heading)
            if sure:
                covered_until = max(covered_until, heading.until)
    return {section: ranked[section][max(ranked[section])] for section in SECTIONS if section in ranked}


def _optional_sections(headings: list[Heading], usual: Spans) -> Spans:
    """A heading inside one of the usual sections is a part of that one."""
    found: Spans = {}
    for heading in headings:
        name = heading.text.lower()
        if name in OPTIONAL_SECTIONS and heading.level <= 2:
            found.setdefault(name, [heading])
    return {name: own for name, own in found.items() if not _section_at(own[0].start, usual)}


def _holds_fixture(headings: list[Heading], blocks: list[Block], first_line: int) -> bool:
    """Reproduction is also a common heading for prose, which stays a part of the lesson's text."""
    fixture = [block for block in blocks if block.role in FIXTURE_ROLES]
    return any(block.role == "fail" for block in fixture) and all(
        any(one.start < block.line - first_line < one.until for one in headings) for block in fixture
    )


def _settled(usual: Spans, optional: Spans, new_form: bool) -> Spans:
    """Check stands in for a missing Verification, unless it comes before the Fix of a new-form lesson."""
    if "check" in optional and optional["check"][0] in usual.get("verification", []):
        if new_form and "fix" in usual and optional["check"][0].until <= usual["fix"][0].start:
            del usual["verification"]
        else:
            del optional["check"]
    if not new_form and optional.keys() == {"sources"}:
        return usual
    return usual | optional


def _section_at(index: int, spans: Spans) -> str:
    for name, own in spans.items():
        before = bisect_left(own, index, key=lambda heading: heading.start)
        if before and index < own[before - 1].until:
            return name
    return ""


def _text(heading: Heading, lines: list[str], *, titled: bool) -> str:
    title = lines[heading.start : heading.end] if titled else [heading.rest]
    return trim_lines("\n".join(title + lines[heading.end : heading.until]))
