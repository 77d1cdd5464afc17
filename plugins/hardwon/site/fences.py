"""A fenced block as HTML: highlighted, captioned and ready to copy."""

import re
from functools import lru_cache
from html import escape

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

# Some lexers take quadratic time, so longer blocks are shown plain.
_LONGEST_HIGHLIGHTED = 10_000
_FORMATTER = HtmlFormatter(nowrap=True)
_LANGUAGE = re.compile(r"[\w+#.-]{1,30}")
_FILE = re.compile(r"""\b(?:file|filename|title)=(?:"([^"]*)"|'([^']*)'|(\S+))""")
_ROLES = {"setup": "Set up", "fail": "Fails", "fix": "Fix", "verify": "Verify"}
_COPY = '<button type="button" class="hw-copy" aria-label="Copy this block"></button>'


def render_fence(info: str, code: str, example: str = "") -> str:
    """A block with an `example` caption is to be read and adapted, so it has no copy button."""
    named = _FILE.search(info)
    words = _FILE.sub("", info).lower().split()
    role = next((word for word in words if word in _ROLES), "")
    caption = f'<span class="hw-role hw-role--{role}">{_ROLES[role]}</span>' if role else ""
    if example:
        caption = f'<span class="hw-role hw-role--example">{example}</span>{caption}'
    if named:
        caption += f"<span>{escape(''.join(named.groups('')))}</span>"
    if caption:
        caption = f'<div class="hw-code__caption">{caption}</div>'
    language = _LANGUAGE.match(words[0]) if words else None
    lexer = _lexer(language[0]) if language and len(code) <= _LONGEST_HIGHLIGHTED else None
    html = highlight(code, lexer, _FORMATTER) if lexer else escape(code)
    # Most of a command's tags would be these, which no style uses.
    html = html.replace('<span class="w"> </span>', " ")
    # "no-copy" keeps Material from adding a second button.
    return (
        f'<div class="hw-code highlight no-copy">{caption}{"" if example else _COPY}'
        f'<pre><code tabindex="0">{html}</code></pre></div>\n'
    )


@lru_cache(maxsize=512)
def _lexer(language: str) -> Lexer | None:
    # The "raw" lexer reads its input as a token dump and rewrites it.
    if language in ("text", "raw"):
        return None
    try:
        return get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return None
