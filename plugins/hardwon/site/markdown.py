"""Markdown as GitHub renders it, plus MkDocs' admonitions. HTML that an author wrote is shown as text.

So every tag of the result is the renderer's own, in one spelling, and plain expressions can find them.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from html import escape

import multimark

from hardwon.text.fences import fences

_EXTENSIONS = ("table", "autolink", "strikethrough", "tasklist")
_OPTIONS = multimark.Options.FULL_INFO_STRING | multimark.Options.TABLE_PREFER_STYLE_ATTRIBUTES
#: At least twice what 1 MiB of real lessons has. The cleaner needs a kilobyte of memory for some tags.
MAX_TAGS = 200_000
#: The cleaner's time grows with the square of the depth.
MAX_DEPTH = 50

# After a "<" or a "[", this noncharacter keeps a tag or a footnote from starting. An autolink is left alone.
_DEFUSED = "\ufdd0"
_TAG_START = re.compile(r"<(?=[A-Za-z/!?])(?![A-Za-z][\w+.-]{1,31}:[^\s<>]*+>|\w[\w+.-]*+@[\w.-]++>)")
_FOOTNOTE = re.compile(r"\[(\^[^\s\[\]]*+\]?)(:?)")
_USER_IN_URL = re.compile(r'(://[^\s<]{0,200})<a href="mailto:[^"]*">([^<]*)</a>')
_LEFT_BY_DEFUSING = re.compile("\ufdd0|%EF%B7%90")

_CALLOUTS = {"important": "info", "caution": "danger", "error": "danger", "hint": "tip"} | {
    kind: kind for kind in ("info", "tip", "success", "question", "warning", "failure", "danger", "example")
}
_ADMONITION = re.compile(r' *(?:!!!|\?\?\?\+?) +([\w-]++)(?:[^"]*+"(.*)" *|(.*))')
_LIST_ITEM = re.compile(r" *(?:[-*+]|\d{1,9}[.)]) ")
_QUOTE = re.compile(r"</blockquote>\n|(<blockquote>\n)(?:<p>\[!([\w-]+)\](.*?)(</p>)?\n)?")
_UNTITLED = '""'


class TooMuchMarkupError(Exception):
    pass


def to_html(markdown: str) -> str:
    if "!!! " in markdown or "???" in markdown:
        markdown = "\n".join(_admonitions_as_alerts(markdown.split("\n")))
    markdown = _only_defined_footnotes(_TAG_START.sub("<" + _DEFUSED, markdown))
    html: str = multimark.markdown_to_html(markdown, footnotes=True, extensions=_EXTENSIONS, options=_OPTIONS)
    if html.count("<") > MAX_TAGS:
        raise TooMuchMarkupError
    html = _LEFT_BY_DEFUSING.sub("", html) if _DEFUSED in markdown else html
    return _with_callouts(_USER_IN_URL.sub(r"\1\2", html))


def _only_defined_footnotes(markdown: str) -> str:
    """The parser garbles other text that starts like one, such as a `[^a-z]` that wraps."""
    defined = {label.lower() for label, colon in _FOOTNOTE.findall(markdown) if colon and label[-1] == "]"}
    return _FOOTNOTE.sub(
        lambda one: one[0] if one[1].lower() in defined else f"[{_DEFUSED}{one[0][1:]}", markdown
    )


def _admonitions_as_alerts(lines: list[str]) -> Iterator[str]:
    """`!!! tip "Title"` and what is indented under it become a quote that starts with `[!tip] Title`."""
    code = {number for fence in fences(lines) for number in range(fence.start + 1, fence.end)}
    # The column of the text in each open list item and admonition, and whether it is an admonition.
    containers: list[tuple[int, bool]] = []

    def quoted(line: str) -> str:
        for column, is_admonition in reversed(containers):
            if is_admonition:
                line = f"{' ' * (column - 4)}> {_from_column(line, column)}"
        return line

    steps = 0
    for number, line in enumerate(lines):
        spaced = line.expandtabs(4)
        indent = len(spaced) - len(spaced.lstrip(" "))
        while containers and line.strip() and indent < containers[-1][0]:
            if containers.pop()[1]:
                yield quoted("")
        is_code = number in code or indent >= 4 + (containers[-1][0] if containers else 0)
        if not is_code and (opening := _ADMONITION.fullmatch(spaced)):
            kind, in_quotes, bare = opening.groups()
            yield quoted("")
            containers.append((indent + 4, True))
            title = bare if in_quotes is None else in_quotes or _UNTITLED
            yield from map(quoted, (f"{' ' * (indent + 4)}[!{kind}] {title}", ""))
        else:
            yield quoted(line)
            if not is_code and (item := _LIST_ITEM.match(line)):
                containers.append((item.end(), False))
        # Even a blank line costs a step for each container that is open.
        steps += len(containers)
        if len(containers) > MAX_DEPTH or steps > MAX_TAGS:
            raise TooMuchMarkupError


def _from_column(line: str, column: int) -> str:
    """Later tabs stay, as a Makefile needs them."""
    return line[bisect_left(range(column), column, key=lambda at: len(line[:at].expandtabs(4))) :]


def _with_callouts(html: str) -> str:
    ends: list[str] = []

    def tag(quote: re.Match[str]) -> str:
        is_start, kind, title, paragraph_end = quote.groups()
        if not is_start:
            return ends.pop()
        ends.append("</div>" if kind else "</blockquote>")
        if len(ends) > MAX_DEPTH:
            raise TooMuchMarkupError
        if not kind:
            return quote[0]
        title = title.removesuffix("<br />").strip() or kind.title()
        heading = "" if title == escape(_UNTITLED) else f'<p class="admonition-title">{title}</p>'
        start = f'<div class="admonition {_CALLOUTS.get(kind.lower(), "note")}">{heading}\n'
        return start if paragraph_end else start + "<p>"

    return _QUOTE.sub(tag, html)
