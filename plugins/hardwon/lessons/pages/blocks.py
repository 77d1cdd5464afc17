"""A page's top-level blocks: headings, paragraphs, code, quotations and lists."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property
from html import unescape

from markdown_it import MarkdownIt
from markdown_it.token import Token

#: A bold line that does a heading's work is below every real heading.
BOLD_LEVEL = 7
#: Only blocks are parsed, which is most of the saving. HTML is text, so that a tag hides no heading below it.
_BLOCKS = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["inline", "text_join"])
_INLINE = MarkdownIt("commonmark")
_GIVEN_ANCHOR = re.compile(r"""\\?\{:? ?#([^\s{}\\]+)[^{}]*\}\s*$|<a +(?:name|id)=["']([^"']+)["'] */?>""")
_HTML = re.compile(r"</(?:\w+)>|<(?:a|b|i|em|strong|code|kbd|span|small|sup|br|img|[A-Z][a-z]\w* )\b[^<>]*>")
_MAX_HEADING = 1000


@dataclass
class Block:
    #: markdown-it's name: heading, paragraph, fence, code_block, blockquote, bullet_list and so on.
    kind: str
    markdown: str
    #: Of a heading.
    level: int = 0
    #: Its text outside code blocks, and each code block or quotation in it, with its language.
    prose: str = ""
    quoted: list[tuple[str, str]] = field(default_factory=list)

    @cached_property
    def title(self) -> str:
        return heading_text(self.prose)

    @property
    def anchor(self) -> str:
        """The one that a heading gives itself, else the one that GitHub gives it."""
        if given := _GIVEN_ANCHOR.search(self.prose[:_MAX_HEADING]):
            return given[1] or given[2]
        return re.sub(r"[^\w -]", "", self.title.lower()).replace(" ", "-")


def blocks_of(lines: list[str]) -> tuple[list[Block], dict[str, str]]:
    """Also gives the addresses of reference links, by their labels in upper case."""
    found: dict[str, dict[str, dict[str, str]]] = {}
    blocks: list[Block] = []
    quotations = 0
    for token in _BLOCKS.parse("\n".join(lines) + "\n", found):
        if token.level == 0 and token.map:
            markdown = "\n".join(lines[token.map[0] : token.map[1]]).rstrip()
            level = int(token.tag[1]) if token.type == "heading_open" else 0
            blocks.append(Block(token.type.removesuffix("_open"), markdown, level))
        if token.type.startswith("blockquote"):
            quotations += token.nesting
        elif token.type in ("fence", "code_block"):
            blocks[-1].quoted.append((_language(token), token.content))
        elif token.type == "inline":
            blocks[-1].prose = f"{blocks[-1].prose}\n{token.content}".lstrip()
            if quotations and not blocks[-1].prose.startswith(("[!", "**")):
                blocks[-1].quoted.append(("quotation", re.sub(r"\*\*|^`|`$", "", token.content)))
    references = {label: link["href"] for label, link in found.get("references", {}).items()}
    return [block for block in blocks if block.kind != "hr"], references


def _language(token: Token) -> str:
    word = re.match(r"[\w+-]*+(?!=)", token.info.strip().lower())
    return word[0] if word else ""


def heading_text(markdown: str, code_mark: str = "") -> str:
    """As a reader sees it. Inline code stands between two of `code_mark`."""
    inline = _INLINE.parseInline(_GIVEN_ANCHOR.sub("", markdown[:_MAX_HEADING]))[0]
    pieces = []
    for token in inline.children or ():
        if token.type == "code_inline":
            pieces.append(code_mark + token.content + code_mark)
        elif token.type == "html_inline":
            # Anything else in angle brackets is a placeholder.
            pieces.append("" if _HTML.match(token.content) else unescape(token.content))
        elif token.type != "image":
            pieces.append(" " if token.type.endswith("break") else token.content)
    return unicodedata.normalize("NFC", " ".join("".join(pieces).split()))
