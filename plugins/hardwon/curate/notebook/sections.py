"""Replace one section of a lesson's body, and leave the rest as it was written."""

import re

from hardwon.errors import HardwonError
from hardwon.lessons.body import outline
from hardwon.lessons.headings import SECTIONS
from hardwon.lessons.model import Report
from hardwon.text.fences import fenced


def with_section(body: str, name: str, text: str) -> str:
    """The body with one section's text replaced or added."""
    before = _sections_of(body)
    # A heading or an open fence in the text must not end its section or swallow the next.
    lowered = text if "```" in text or "~~~" in text else re.sub("(?m)^## ", "### ", text)
    for form in (text, lowered, fenced(text)):
        changed = _spliced(body, name, form)
        if _sections_of(f"{changed}\n\n# End").get(name, "") == form:
            break
    else:
        raise HardwonError(
            f"The {SECTIONS[name]} section cannot be told from the rest. Edit the file by hand."
        )
    # A section that stood under the replaced one as a sub-heading is kept.
    for other in SECTIONS:
        if other != name and other in before and other not in _sections_of(changed):
            changed = _spliced(changed, other, before[other])
    return changed


def _sections_of(body: str) -> dict[str, str]:
    return outline(body, 1, Report("")).sections


def _spliced(body: str, name: str, text: str) -> str:
    # With `declares`, a Check before the Fix is not replaced as if it were the Verification.
    lines, spans = body.split("\n"), outline(body, 1, Report(""), declares=True).spans
    if name not in spans:
        later = list(SECTIONS)[list(SECTIONS).index(name) + 1 :]
        at = min((spans[other][0].start for other in later if other in spans), default=len(lines))
        head, tail = "\n".join(lines[:at]).rstrip(), "\n".join(lines[at:])
        return f"{head}\n\n## {SECTIONS[name]}\n\n{text}\n\n{tail}".strip("\n")
    first, *repeats = spans[name]
    for heading in reversed(repeats):
        del lines[heading.start : heading.until]
    title = [f"**{first.text}:**"] if first.rest else lines[first.start : first.end]
    lines[first.start : first.until] = [*title, "", text, ""]
    return "\n".join(lines)
