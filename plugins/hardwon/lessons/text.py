"""Turn what someone typed or pasted into the parts of a lesson."""

import hashlib
import itertools
import json
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from hardwon.errors import HardwonError
from hardwon.lessons.body import trim_lines
from hardwon.lessons.files import MAX_LESSON_BYTES
from hardwon.logs.failures import read_log
from hardwon.logs.patterns import pattern
from hardwon.logs.signature import signatures_of
from hardwon.search.signatures import comparable, literal_problem
from hardwon.text.redact import redact
from hardwon.text.terminal import CONTROL, one_line

MAX_LINE = 200
_MAX_SLUG_BYTES = 60
_REDACTED = re.compile(r"\[REDACTED\]|\[EMAIL\]|(?i:((?:home|users)[\\/]{1,4}))user\b")
#: Names that are no lesson's, and those that Windows keeps for devices.
_RESERVED = re.compile(r"readme|index|template|con|prn|aux|nul|(?:com|lpt)\d")


def cleaned(text: str) -> str:
    """Redacted, and with nothing in it that a terminal would act on."""
    return trim_lines(redact(without_controls(text)))


def without_controls(text: str) -> str:
    data = text[: MAX_LESSON_BYTES + 1].encode(errors="replace")
    if len(data) > MAX_LESSON_BYTES:
        raise HardwonError("The text is over the limit of 1 MiB. Keep the part around the failure.")
    return re.sub(CONTROL, " ", re.sub(r"\r\n?", "\n", pattern("escape").sub("", data.decode())))


def cleaned_line(text: str) -> str:
    return redact(one_line(cleaned(text)))[:MAX_LINE].strip()


def required(text: str, name: str) -> str:
    if not text.strip():
        raise HardwonError(f"The {name} is empty. Give one.")
    return text


def cleaned_value(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {cleaned(str(key)): cleaned_value(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [cleaned_value(item) for item in value]
    return cleaned(value) if isinstance(value, str) else value


def distinct(items: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, items)))


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:12]


def report_id(problem: str, error: str) -> str:
    """Reports of one error share an id, in every notebook, on every server and in CI."""
    return fingerprint("report", comparable(error_signature(cleaned(error)) or cleaned(problem)))


def slug(text: str, otherwise: str) -> str:
    """A file or folder name that is safe on every system."""
    spaced = (c if unicodedata.category(c)[0] in "LNM" else " " for c in unicodedata.normalize("NFKC", text))
    name = "-".join("".join(spaced).lower().split())
    if sys.getfilesystemencoding() != "utf-8":
        # The name goes into git, where others read it as UTF-8.
        name = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    name = name.encode()[:_MAX_SLUG_BYTES].decode(errors="ignore").strip("-")
    return f"{name}-{otherwise}" if _RESERVED.fullmatch(name) else name or otherwise


def numbered(name: str) -> Iterator[str]:
    """The names to try, in order, until one is free."""
    yield name
    yield from (f"{name}-{number}" for number in itertools.count(2))


def error_signature(error: str | bytes, exit_code: int | None = None) -> str:
    """The line of a cleaned error that best tells it from others, as an `errors` entry. Empty if none does.

    One line is enough, because each entry matches by itself and the others are often common to many failures.
    """
    entries = map(literal_entry, signatures_of(read_log(error, exit_code)))
    return next((entry for entry in entries if not literal_problem(entry)), "")


def literal_entry(redacted: str) -> str:
    """What was redacted varies from reader to reader."""
    return _REDACTED.sub(r"\1*", redacted)


def error_entry(error: str) -> str:
    if entry := error_signature(error):
        return entry
    raise HardwonError(
        f'The error "{cleaned_line(error)}" would match almost any log. Give a line that only it prints.'
    )


def pattern_entry(expression: str) -> str:
    redacted = cleaned(expression)
    return expression if redacted == expression.rstrip() else _REDACTED.sub(r"\1.*", redacted)
