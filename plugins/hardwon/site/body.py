"""A lesson's Markdown as HTML in which nothing that the author wrote can act."""

import re
from collections import Counter
from collections.abc import Callable, Container
from dataclasses import dataclass
from html import escape, unescape

import nh3

from hardwon.lessons.body import outline
from hardwon.lessons.excerpts import is_example, mixes_in_fixture
from hardwon.lessons.model import Report
from hardwon.site.fences import render_fence
from hardwon.site.links import is_remote
from hardwon.site.markdown import TooMuchMarkupError, to_html
from hardwon.site.marks import Marks

Resolve = Callable[[str], str | None]

# Noncharacters, which carry what the outline knows of a line through the renderer.
_EXAMPLE, _FIXTURE_EXAMPLE, _FOLD_START, _FOLD_END = "\ufdd1", "\ufdd2", "\ufdd3", "\ufdd4"
_SIGNALS = re.compile("[\ufdd1-\ufdd4]")
_CAPTIONS = {_EXAMPLE: "Example", _FIXTURE_EXAMPLE: "Example, for an empty folder"}

_CODE = re.compile(
    r'<pre><code(?: class="language-([^"]*)")?(?: data-meta="([^"]*)")?>([^<]*)</code></pre>\n'
)
_LINK = re.compile(r'<a href="([^"]*)"([^>]*)>(?:<img src="(?i:https?:|//)[^"]*" alt="([^"]*)"[^>]*>)?')
_IMAGE = re.compile(r'<img src="([^"]*)" alt="([^"]*)"[^>]*>')
_HEADING = re.compile(r"<h([1-6])>(.*?)</h\1>\n", re.DOTALL)
_TAG = re.compile("<[^>]*>")

_UNFORMATTED = "<p>This lesson has too much markup to be formatted, so here is its source.</p>"
_FOLD = (
    '<details class="hw-reproduction"><summary>How this lesson is proved. It is for an empty folder, '
    "never for your project.</summary>"
)


@dataclass(frozen=True)
class Heading:
    level: int
    anchor: str
    text: str


@dataclass(frozen=True)
class Body:
    html: str
    headings: list[Heading]
    #: What `resolve` was asked.
    relative_links: list[str]


_CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | {"button", "input", "section"},
    attributes={
        "*": {"class", "id", "title", "tabindex"},
        "a": {"href", "aria-hidden", "aria-label"},
        "button": {"type", "aria-label"},
        "img": {"src", "alt", "loading"},
        "input": {"type", "checked", "disabled"},
        "ol": {"start"},
        "td": {"style"},
        "th": {"style"},
    },
    # One entry at most: nh3 writes several in an order that changes from run to run.
    set_tag_attribute_values={"input": {"aria-label": "Done"}},
    filter_style_properties={"text-align"},
    url_schemes={"http", "https", "mailto", "data"},
)


def render_body(markdown: str, title: str, resolve: Resolve, declared: Container[str] = ()) -> Body:
    """`resolve` gives the URL for a relative link, or None if the site has nothing there."""
    marks = Marks(declared)
    try:
        html = to_html(_signalled(markdown, marks))
    except TooMuchMarkupError:
        return Body(_UNFORMATTED + render_fence("", markdown), [], [])
    first = _HEADING.match(html)
    if first and first[1] == "1" and _words(_text_of(first[2])) == _words(title):
        html = html[first.end() :]
    html, headings = _with_anchors(html)
    html, relative_links = _with_addresses(html, resolve)
    for plain, dressed in (
        (f"<p>{_FOLD_START}</p>\n", _FOLD),
        (f"<p>{_FOLD_END}</p>\n", "</details>"),
        ("<table>", '<div class="hw-scroll" tabindex="0"><table class="hw-table">'),
        ("</table>", "</table></div>"),
        ("<li><input ", '<li class="task-list-item"><input '),
    ):
        html = html.replace(plain, dressed)
    html = _CLEANER.clean(_SIGNALS.sub("", _CODE.sub(_code_block, html)))
    headings = [
        Heading(one.level, marks.text(one.anchor, "{name}"), marks.text(one.text)) for one in headings
    ]
    return Body(marks.html(html), headings, relative_links)


def _signalled(markdown: str, marks: Marks) -> str:
    """With a token for each value, and signals on the examples and around the reproduction."""
    found, lines = outline(markdown, 0, Report("")), _SIGNALS.sub("", markdown).split("\n")
    fixture = mixes_in_fixture(found.blocks)
    for block in found.blocks:
        if block.section != "reproduction" and is_example(block, fixture):
            lines[block.line] += " " + (_FIXTURE_EXAMPLE if fixture and block.role else _EXAMPLE)
    if "reproduction" not in found.spans:
        return marks.tokenised("\n".join(lines))
    heading = found.spans["reproduction"][0]
    start, end = heading.end, heading.until
    before, inside, after = map("\n".join, (lines[:start], lines[start:end], lines[end:]))
    # A reproduction's values are its own, so the reader's stay out of it.
    return "\n\n".join((marks.tokenised(before), _FOLD_START, inside, _FOLD_END, marks.tokenised(after)))


def _code_block(block: re.Match[str]) -> str:
    language, rest, code = map(unescape, block.groups(""))
    return render_fence(_SIGNALS.sub("", f"{language} {rest}"), code, _CAPTIONS.get(rest[-1:], ""))


def _with_addresses(html: str, resolve: Resolve) -> tuple[str, list[str]]:
    """Also gives what `resolve` was asked."""
    asked: list[str] = []

    def url_of(written: str) -> str | None:
        href = unescape(written)
        if is_remote(href) or href.startswith(("#", "/")):
            return href
        # The renderer has emptied an address that could run something.
        if not href:
            return None
        asked.append(href)
        return resolve(href)

    def link(found: re.Match[str]) -> str:
        href, rest, remote_image = found.groups()
        text = "" if remote_image is None else remote_image or "image"
        if (url := url_of(href)) is None:
            return f'<a class="hw-dead" title="This link leads to nothing on this site">{text}'
        return f'<a href="{escape(url)}"{rest}>{text}'

    def image(found: re.Match[str]) -> str:
        source, alt = found.groups()
        if is_remote(source):
            # Showing it would tell another host who reads this lesson.
            return f'<a class="hw-image" href="{source}">Image: {alt or source}</a>'
        url = unescape(source) if source.startswith("data:image/") else url_of(source)
        if url is None:
            return f'<span class="hw-dead">Missing image: {alt or source}</span>'
        return f'<img src="{escape(url)}" alt="{alt}" loading="lazy">'

    return _IMAGE.sub(image, _LINK.sub(link, html)), asked


def _with_anchors(html: str) -> tuple[str, list[Heading]]:
    headings: list[Heading] = []
    uses: Counter[str] = Counter()

    def anchored(found: re.Match[str]) -> str:
        level, text = max(2, int(found[1])), _text_of(found[2])
        # The theme's own ids start with underscores.
        anchor = slug = re.sub(r"[^\w-]", "", text.lower().replace(" ", "-")).lstrip("_") or "section"
        while uses[anchor]:
            anchor = f"{slug}-{uses[slug]}"
            uses[slug] += 1
        uses[anchor] = 1
        if text.strip():
            headings.append(Heading(level, anchor, text))
        permalink = f'<a class="headerlink" href="#{anchor}" aria-hidden="true" tabindex="-1">#</a>'
        return f'<h{level} id="{anchor}">{found[2]}{permalink}</h{level}>\n'

    return _HEADING.sub(anchored, html), headings


def excerpt(markdown: str, length: int = 180) -> str:
    """The opening prose as one line of plain text."""
    prose = re.sub(r"(?ms)^ *(```|~~~).*?(?:^ *\1|\Z)|^ *[#|][^\n]*", "", markdown[:1500])
    paragraph = prose.strip().partition("\n\n")[0]
    paragraph = re.sub(r"!?\[([^\[\]]*)\]\([^()]*\)", r"\1", paragraph)
    text = " ".join(re.sub(r"(?m)`|\*\*|^ *(?:[-*>]|\d+\.) ", "", paragraph).split())
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def _text_of(html: str) -> str:
    return unescape(_TAG.sub("", _IMAGE.sub(r"\2", html))).replace("\n", "")


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
