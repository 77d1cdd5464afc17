"""The parts of a lesson that an answer shows: written for the reader, without the fixture, and short."""

import re
from collections.abc import Iterable

from hardwon.lessons.body import FIXTURE_ROLES, fenced_blocks
from hardwon.lessons.model import Block, Lesson
from hardwon.lessons.templates import INLINE_CODE

MAX_FIX = 1200
MAX_CAUSE = 400
#: For each of Check, Avoid and Verification.
MAX_SECTION = 800
_TOO_LONG = "The fix is too long to show here. Open the lesson for it."
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\.\.)[.!?](?= |$)|。")
_PARAGRAPH_END = re.compile(r"\n[ \t]*(?:\n|```|~~~|[-*] |\d+\. )")
_FENCE_START = re.compile(r".*?(?:`{3,}|~{3,})")


def excerpts(lesson: Lesson) -> dict[str, str]:
    """Markdown with its {{values}}, keyed as in a result. Only `fix` is always there."""
    fix = lesson.sections.get("fix") or lesson.body.replace(lesson.sections.get("reproduction", ""), "")
    texts = {"cause": _first_sentence(lesson.sections.get("root_cause", ""))}
    fixture = mixes_in_fixture(lesson.blocks)
    for name in ("check", "avoid", "verification"):
        texts[name] = _shortened(_for_reader(lesson.sections.get(name, ""), fixture), MAX_SECTION)
    said = {name: text for name, text in texts.items() if text not in ("", _TOO_LONG)}
    return {"fix": _shortened(_for_reader(fix, fixture), MAX_FIX), **said}


def mixes_in_fixture(blocks: Iterable[Block]) -> bool:
    """Whether a lesson's role blocks, `fix` too, belong to a reproduction that stands among its text."""
    return any(block.role in FIXTURE_ROLES and block.section != "reproduction" for block in blocks)


def is_example(block: Block, fixture: bool) -> bool:
    """An example is read and adapted. Pasted as it is, it would work on files that the reader lacks."""
    return block.language == "diff" or (block.role is not None and (fixture or bool(block.file)))


def _for_reader(markdown: str, fixture: bool) -> str:
    lines = markdown.split("\n")
    for block, end in reversed(fenced_blocks(markdown)):
        if block.role in FIXTURE_ROLES:
            lines[block.line : end + (lines[end : end + 1] == [""])] = []
        elif (block.role or block.language == "diff") and (fence := _FENCE_START.match(lines[block.line])):
            file = f'file="{block.file}"' if " " in block.file else block.file and f"file={block.file}"
            words = (block.language, "example" if is_example(block, fixture) else "", file)
            lines[block.line] = fence[0] + " ".join(filter(None, words))
    return "\n".join(lines).strip()


def _shortened(markdown: str, limit: int) -> str:
    """Cut between lines and outside blocks: half a command or a script can do something else entirely."""
    if len(markdown) <= limit:
        return markdown
    kept = markdown.count("\n", 0, limit)
    cut = next((block for block, end in fenced_blocks(markdown) if block.line <= kept < end), None)
    text = "\n".join(markdown.split("\n")[: cut.line if cut else kept]).rstrip()
    if not cut and len(text) < limit // 4:
        return _at_a_word(markdown, limit)
    return f"{text}\n\n…" if text else _TOO_LONG


def _at_a_word(text: str, limit: int) -> str:
    return _outside_code(text[: 2 * limit])[:limit].rsplit(" ", 1)[0].replace("\0", " ") + " …"


def _outside_code(text: str) -> str:
    """With NUL for each space of inline code, which is then one word."""
    return INLINE_CODE.sub(lambda code: code[0].replace(" ", "\0"), text)


def _first_sentence(markdown: str) -> str:
    opening = _PARAGRAPH_END.split("\n" + markdown[: 4 * MAX_CAUSE], maxsplit=1)[0]
    text = _outside_code(" ".join(opening.split()))
    end = _SENTENCE_END.search(text)
    sentence = text[: end.end() if end else None].replace("\0", " ").lstrip("# ")
    return sentence if len(sentence) <= MAX_CAUSE else _at_a_word(sentence, MAX_CAUSE)
