"""A reader gives a `NewFile` for each thing that it takes, and an `Item` for each that it leaves behind."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

Kind = Literal["lesson", "recipe", "draft", "image", "link", "other"]
Result = Literal["added", "present", "changed", "skipped", "failed"]


@dataclass(frozen=True)
class Item:
    """One line of the report."""

    kind: Kind
    #: Its name in the other tool: a file, `note 3` or `link 1 -> 2`.
    origin: str
    result: Result
    id: str = ""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class NewFile:
    """A redacted file, ready to be written."""

    kind: Kind
    origin: str
    #: Names the same thing in a later import, whatever became of its file.
    key: str
    file: str
    data: bytes
    notes: tuple[str, ...] = ()
    #: Links that the file holds, by their origin.
    links: tuple[str, ...] = ()
    occurrences: int = 1
    last_seen: datetime | None = None
