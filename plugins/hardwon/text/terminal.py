"""Writing to a terminal, from the command line and from a site build alike."""

import re
import sys
from collections.abc import Iterable
from typing import TextIO, TypeVar

T = TypeVar("T")

#: Fewer items than this are done before a bar could be read.
LONG_WORK = 500
#: A whole escape sequence, such as a colour or a link, and a control character other than tab and line feed.
ESCAPE = r"\x1b\[[0-?]{0,64}[ -/]?[@-~]|\x1b\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)"
CONTROL = r"[\x00-\x08\x0b-\x1f\x7f-\x9f]"
_UNSAFE = re.compile(rf"{ESCAPE}|{CONTROL}|[\u202a-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    """Text from a lesson or a log, with nothing in it that a terminal would act on."""
    return _UNSAFE.sub("", text)


def inert(text: str) -> str:
    """Text in which the runners of GitHub, Azure Pipelines and TeamCity see no command."""
    return re.sub(r"(?m)^([^\S\n]*):(?=:)", r"\1\\:", re.sub(r"##(?=\w{0,20}\[)", "## ", text))


def inert_line(text: str) -> str:
    return inert(plain(text).replace("\n", " "))


def one_line(text: str) -> str:
    return " ".join(text.split())


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def is_terminal(stream: TextIO | None) -> bool:
    """A stream that the caller has closed is None."""
    return stream is not None and stream.isatty()


def with_progress(items: Iterable[T], total: int, label: str, least: int = LONG_WORK) -> Iterable[T]:
    if total < least or not is_terminal(sys.stderr):
        return items
    from rich.console import Console
    from rich.progress import track

    return track(items, label, total, console=Console(stderr=True), transient=True)
