"""Which headings of a page are its problems. Others group problems, or name the parts of one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from hardwon.lessons.headings import SECTIONS
from hardwon.lessons.pages.blocks import BOLD_LEVEL, Block, heading_text
from hardwon.lessons.pages.signatures import error_lines, heading_signatures, is_error_block
from hardwon.lessons.pages.wording import (
    is_no_problem,
    is_sure_name,
    names_group,
    names_many,
    names_trouble,
    part_named,
    without_number,
)

#: The text under a heading that groups problems is a problem of its own from this length.
MIN_OWN_TEXT = 400
_BOLD_LINE = re.compile(r"\*\*((?:(?!\*\*).)+)\*\*")


@dataclass
class Section:
    heading: Block
    anchor: str = ""
    blocks: list[Block] = field(default_factory=list)
    children: list["Section"] = field(default_factory=list)
    #: The titles of the groups that hold it.
    groups: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return self.heading.title

    @cached_property
    def part(self) -> str:
        return part_named(self.title)

    @cached_property
    def signatures(self) -> list[str]:
        """Of the heading."""
        return heading_signatures(without_number(heading_text(self.heading.prose, "`")))

    @property
    def quotes_error(self) -> bool:
        return bool(self.signatures) or any(any(error_lines(block)) for block in self.blocks)

    @property
    def members(self) -> list["Section"]:
        """The headings below it that name no part of a problem."""
        return [child for child in self.children if not child.part]

    @property
    def has_fix(self) -> bool:
        return any(child.part == "fix" for child in self.children)

    @property
    def is_trouble(self) -> bool:
        """Whether it would be taken for a problem on a page that does not say what it lists."""
        has_solution = any(child.part == "fix" and is_sure_name(child.title) for child in self.children)
        shows_error = bool(self.signatures) or any(map(is_error_block, self.blocks))
        return has_solution or shows_error or names_trouble(self.title)

    def content(self) -> Iterator[Block]:
        yield from self.blocks
        for child in self.children:
            yield child.heading
            yield from child.content()


def problems_of(blocks: list[Block], is_listed: bool) -> list[Section]:
    """Nothing for a file that is one lesson."""
    top = _tree(blocks)
    while len(top.children) == 1 and top.children[0].heading.level == 1:
        top = top.children[0]
    top.children = _with_titles(top.children)
    problems = list(_problems_in(top, ()))
    if _is_one_lesson(top, problems):
        return []
    if is_listed or names_many(top.title):
        return problems
    troubles = sum(one.is_trouble for one in problems)
    return problems if troubles >= max(2, len(problems) / 2) else []


def _is_one_lesson(top: Section, problems: list[Section]) -> bool:
    """Whether its error, its problem, its cause or its fix belongs to the whole file."""
    if top.quotes_error and not names_many(top.title):
        return True
    for child in top.children:
        if child.part in ("fix", "root_cause") or (child.part == "problem" and not child.members):
            return True
    fixes = [(one, child) for one in problems for child in one.children if child.part == "fix"]
    return len(fixes) == 1 and fixes[0][0].heading.level == fixes[0][1].heading.level


def _with_titles(sections: list[Section]) -> list[Section]:
    """Where Problem and Solution just take turns, each problem's first line is its title."""
    fixes = sum(one.part == "fix" or one.has_fix for one in sections)
    if min(fixes, sum(one.part == "problem" for one in sections)) < 2:
        return sections
    titled: list[Section] = []
    for section in sections:
        if section.part == "problem" and section.blocks:
            first = section.blocks[0]
            line = (first.prose or "".join(text for _, text in first.quoted)).strip().partition("\n")[0]
            titled.append(replace(section, heading=replace(section.heading, prose=line)))
        elif section.part and titled:
            titled[-1].children.append(section)
        else:
            titled.append(section)
    return titled


def _tree(blocks: list[Block]) -> Section:
    root = Section(Block("heading", ""))
    path, anchors = [root], dict[str, int]()
    for block in _with_bold_headings(blocks):
        if not (block.level and block.title):
            path[-1].blocks.append(block)
            continue
        anchor = block.anchor or "section"
        section = Section(block, f"{anchor}-{anchors[anchor]}" if anchor in anchors else anchor)
        anchors[anchor] = anchors.get(anchor, 0) + 1
        while path[-1].heading.level >= block.level:
            path.pop()
        # A Solution at the level of its problem belongs to the heading before it.
        before = path[-1].children[-1:]
        is_stray = section.part in SECTIONS and before and not before[0].part and before[0].heading.level > 1
        (before[0] if is_stray else path[-1]).children.append(section)
        path.append(section)
    return root


def _with_bold_headings(blocks: list[Block]) -> Iterator[Block]:
    """Some pages list their problems as bold lines or folded parts, under a heading such as FAQ."""
    is_list = True
    for block in blocks:
        first, _, rest = block.prose.partition("\n")
        if block.level:
            is_single = names_trouble(block.title) or part_named(block.title)
            is_list = block.level == 1 or names_group(block.title) or not is_single
        elif is_list and block.kind == "paragraph" and (bold := _BOLD_LINE.fullmatch(first)):
            heading = Block("heading", bold[0], BOLD_LEVEL, bold[1])
            title = heading.title
            if title.count(" ") > 1 and names_trouble(title) and not part_named(title):
                yield heading
                if not rest:
                    continue
                block = Block("paragraph", rest, prose=rest)
        yield block


def _problems_in(group: Section, groups: tuple[str, ...]) -> Iterator[Section]:
    for section in group.children:
        if section.part or not section.title or is_no_problem(section.title):
            yield from _problems_in(section, groups) if section.part in ("", "problem") else ()
        elif _is_group(section):
            if sum(len(block.markdown) for block in section.blocks) >= MIN_OWN_TEXT:
                yield replace(section, children=[], groups=groups)
            yield from _problems_in(section, (*groups, section.title))
        else:
            apart = [child for child in section.children if _stands_alone(child)]
            kept = [child for child in section.children if not _stands_alone(child)]
            if section.blocks or kept:
                yield replace(section, children=kept, groups=groups)
            yield from _problems_in(replace(section, children=apart), groups)


def _is_group(section: Section) -> bool:
    if not section.members or section.has_fix or section.quotes_error:
        return False
    if names_group(section.title):
        return True
    return not names_trouble(section.title) and (len(section.members) > 1 or not section.blocks)


def _stands_alone(child: Section) -> bool:
    """Whether a heading inside a problem is another problem, and not a cause or a way to fix this one."""
    return not child.part and (bool(child.signatures) or (child.has_fix and names_trouble(child.title)))
