"""Untrusted text, made fit for a comment or a CI log."""

import re
from urllib.parse import quote

from hardwon.text.fences import fenced
from hardwon.text.redact import redact
from hardwon.text.terminal import one_line, plain

MAX_NAME = 200
MAX_BLOCK = 3000
MAX_URL = 1000


def clean(text: str, limit: int = MAX_BLOCK) -> str:
    """Cut only after redaction, since half a secret is no longer known as one."""
    text = redact(plain(text.encode(errors="replace").decode()))
    return text if len(text) <= limit else text[: limit - 1] + "…"


def clean_line(text: str, limit: int = MAX_NAME) -> str:
    return clean(one_line(text), limit)


def code(text: str, limit: int = MAX_NAME) -> str:
    """A code span. Backslashes would not do: GitHub finds mentions and references after it has read them."""
    return "`" + (clean_line(text, limit).replace("`", "'").strip() or "?") + "`"


def block(text: str) -> str:
    # GitHub's parser counts a fence's backticks only up to 255, so a long enough run would close any fence.
    return fenced(re.sub("`{9,}", "`" * 8, clean(text)))


def link(label: str, url: str) -> str:
    """`label` is Markdown of our own."""
    return f"[{label}]({address})" if (address := web_address(url)) else label


def web_address(url: str) -> str:
    """The URL with nothing in it that could end a link, or nothing if it is not fit to post."""
    fit = re.match(r"(?i)https?://[^/@]+(?:/|$)", url) and clean(url, MAX_URL) == url
    return quote(url, safe=":/?#=&%+,@") if fit else ""
