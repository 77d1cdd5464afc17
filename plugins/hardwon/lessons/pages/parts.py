"""One problem's text, sorted into a lesson's sections."""

import re
from collections.abc import Iterable

from hardwon.lessons.excerpts import MAX_FIX
from hardwon.lessons.headings import SECTIONS
from hardwon.lessons.pages.blocks import BOLD_LEVEL, Block
from hardwon.lessons.pages.signatures import is_error_block
from hardwon.lessons.pages.wording import offers_remedy, part_named
from hardwon.text.fences import fences

_LABEL = re.compile(r"(\*\*|__|)([^*_:：\n]{1,40})(?:[:：]\1|\1[:：]|\1$)\s*", re.MULTILINE)


def parts_of(blocks: Iterable[Block]) -> dict[str, list[Block]]:
    """By the keys of `SECTIONS`. The page's own headings and labels decide, and otherwise its wording."""
    parts = labelled_parts(blocks)
    if not parts["fix"]:
        last = "root_cause" if parts["root_cause"] else "problem"
        start = _remedy_start(parts[last])
        parts[last], parts["fix"] = parts[last][:start], parts[last][start:]
        if last == "problem" and (shown := _past_error(parts[last])):
            parts[last], parts["root_cause"] = parts[last][:shown], parts[last][shown:]
    elif _size(parts["fix"]) > MAX_FIX:
        # An answer shows only the start of a long Solution, which must not be all explanation.
        start = _first_offer(parts["fix"], 0) or 0
        if _size(parts["fix"][:start]) > MAX_FIX // 2:
            parts["root_cause"] += parts["fix"][:start]
            del parts["fix"][:start]
    return parts


def labelled_parts(blocks: Iterable[Block]) -> dict[str, list[Block]]:
    """What stands under no heading or label is the problem."""
    parts: dict[str, list[Block]] = {name: [] for name in SECTIONS}
    current, level = "problem", BOLD_LEVEL + 1
    for block in blocks:
        name, rest = _labelled(block)
        if name in SECTIONS and not (current == "fix" and (block.level or BOLD_LEVEL) > level):
            # A second Solution keeps its label, which tells it from the first.
            parts[name] += [block] if parts[name] and name != "problem" else rest
            current, level = name, block.level or BOLD_LEVEL
        else:
            parts[current].append(block)
    return parts


def as_markdown(blocks: Iterable[Block]) -> str:
    """For one section of a lesson. Headings go below the section's, and a block that never ends is closed."""
    texts = [f"### {one.prose}" if 0 < one.level < BOLD_LEVEL else one.markdown for one in blocks]
    lines = "\n\n".join(texts).split("\n")
    return "\n".join(lines + [fence.mark for fence in fences(lines) if fence.end == len(lines)])


def _size(blocks: list[Block]) -> int:
    return sum(len(block.markdown) for block in blocks)


def _labelled(block: Block) -> tuple[str, list[Block]]:
    """The part that a block opens, and the block without that label."""
    if block.level:
        says_more = re.search(r"[:：]\s*\S", block.title)
        return part_named(block.title), [block] if says_more else []
    label = _LABEL.match(block.prose) if block.kind == "paragraph" else None
    # "Error: disk full" is the message itself.
    if not label or (not label[1] and label[2].lower() == "error"):
        return "", [block]
    rest = block.prose[label.end() :]
    return part_named(label[2]), [Block("paragraph", rest, prose=rest)] if rest else []


def _remedy_start(blocks: list[Block]) -> int:
    """The first advice after the error is shown, else the first advice, else whatever follows the error."""
    shown = _past_error(blocks)
    starts = (_first_offer(blocks, shown), _first_offer(blocks, 0), shown if shown < len(blocks) else 0)
    return next(start for start in starts if start is not None)


def _past_error(blocks: list[Block]) -> int:
    """The place after the first error that is shown, and after those that directly follow it."""
    past = 0
    for at, block in enumerate(blocks):
        if is_error_block(block):
            past = at + 1
        elif past and len(block.markdown) > len("or this one:"):
            break
    return past


def _first_offer(blocks: list[Block], start: int) -> int | None:
    """Advice in words, or code that shows no error."""
    for at, block in enumerate(blocks[start:], start):
        if block.kind != "blockquote" and (
            offers_remedy(block.prose) or (block.quoted and not is_error_block(block))
        ):
            # It keeps the line that introduces it.
            introduced = at > start and (
                blocks[at - 1].level or blocks[at - 1].markdown.endswith(":") or not block.prose
            )
            return at - bool(introduced)
    return None
