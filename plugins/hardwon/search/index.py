"""The index: tables of keys, and a card for each lesson.

    terms        term -> postings, each `gap * 16 + strength`; gaps add up to card numbers
    signatures   anchor word -> [[card number, signature], ...]
    spellings    two letters -> the headline words that start with them, to mend typos and finish words
    links        lesson id -> [[relation, other lesson's id], ...]
    triggers     "" -> what preflight needs
    catalog      "" -> every lesson, as `list` shows it

On a site each table is cut into shards by a hash of the key, and its files are named by a hash of it all.
A phrase is also in the shard of its first word, which a query fetches anyway.
"""

import json
import zlib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Protocol

from hardwon.errors import HardwonError

FORMAT = "hardwon-index"
VERSION = 1
FOLDER = "hardwon"
MANIFEST = f"{FOLDER}/index.json"
STRENGTHS = 16
HASH_LENGTH = 12
MAX_SHARDS = 100_000
_SEVERITIES = ("low", "medium", "high", "critical")
#: The texts, and the lists of texts, of the rows that leave the index to be filtered and shown.
_ROWS = {
    "catalog": (("id", "title", "url", "domain", "evidence_level", "status"), ("models",)),
    "cards": (("id", "title", "url", "domain", "evidence_level", "status", "fix", "twin"), ("warnings",)),
    "triggers": (("id", "title", "url", "severity"), ("commands", "intents")),
}

Card = dict[str, Any]
Settings = dict[str, Any]


class Index(Protocol):
    count: int
    settings: Settings
    #: What each card's `url` is relative to.
    base_url: str

    def has(self, table: str) -> bool:
        """Whether the table holds anything."""

    def lookup(self, table: str, keys: Iterable[str]) -> dict[str, list[Any]]:
        """The values of those keys that the table has."""

    def postings(self, terms: Iterable[str]) -> dict[str, dict[int, int]]:
        """For those terms that some lesson holds, card number to strength."""

    def cards(self, numbers: Iterable[int]) -> list[Card]: ...


def default_settings(synonyms: Iterable[Sequence[str]] = ()) -> Settings:
    settings: Settings = json.loads(Path(__file__).with_name("settings.json").read_bytes())
    settings["words"]["synonyms"] += [",".join(group) for group in synonyms if group]
    return settings


def shard_of(key: str, shards: int) -> int:
    return zlib.crc32(key.encode()) % shards


def first_word(key: str) -> str:
    return key.partition(" ")[0]


def shard_name(table: str, number: int, digest: str) -> str:
    return f"{FOLDER}/{table}/{number}-{digest}.json"


def _decoded(postings: list[int]) -> dict[int, int]:
    strengths, number = {}, 0
    for posting in postings:
        number += posting // STRENGTHS
        strengths[number] = posting % STRENGTHS
    return strengths


class ShardedIndex:
    """A built site's index. `read` gives files by their paths from the site's root."""

    def __init__(self, manifest: bytes, read: Callable[[Sequence[str]], list[bytes]], location: str) -> None:
        self._read, self._location = read, location
        self._loaded: dict[str, Any] = {}
        fields = self._parsed(MANIFEST, manifest, dict)
        if fields.get("format") != FORMAT:
            raise HardwonError(f"{location}: {MANIFEST} is not a Hardwon index. Check the address.")
        if fields.get("version") != VERSION:
            raise HardwonError(
                f"{location}: its index has version {fields.get('version')}, and this Hardwon reads "
                f"version {VERSION}. Upgrade Hardwon."
            )
        try:
            self.count: int = fields["count"]
            self.settings: Settings = fields["settings"]
            self.base_url: str = fields["base_url"]
            self._cards_per_shard: int = fields["cards_per_shard"]
            self._by_first_word = fields.get("by_first_word") is True
            self._sizes = {name: int(table["shards"]) for name, table in fields["tables"].items()}
            self._hashes = {name: table["hash"] for name, table in fields["tables"].items()}
            whole = all((name + digest).isalnum() for name, digest in self._hashes.items())
            whole &= all(0 <= size <= MAX_SHARDS for size in self._sizes.values())
        except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
            whole = False
        if not whole:
            raise HardwonError(f"{location}: {MANIFEST} is damaged. Build the site again.")

    def has(self, table: str) -> bool:
        return bool(self._sizes[table])

    def lookup(self, table: str, keys: Iterable[str]) -> dict[str, list[Any]]:
        count = self._sizes[table]
        keys = list(keys) if count else []
        filed_under = map(first_word, keys) if self._by_first_word else keys
        shards = self._shards(table, [shard_of(key, count) for key in filed_under], dict)
        found = {key: shard[key] for key, shard in zip(keys, shards, strict=True) if key in shard}
        for rows in found.values() if table in _ROWS else ():
            self._check(table, rows)
        return found

    def postings(self, terms: Iterable[str]) -> dict[str, dict[int, int]]:
        return {term: _decoded(found) for term, found in self.lookup("terms", terms).items()}

    def cards(self, numbers: Iterable[int]) -> list[Card]:
        places = [divmod(number, self._cards_per_shard) for number in numbers]
        shards = self._shards("cards", [shard for shard, _ in places], list)
        cards = [shard[place] for shard, (_, place) in zip(shards, places, strict=True)]
        self._check("cards", cards)
        return cards

    def shard_names(self) -> list[str]:
        return [self._name(table, number) for table, size in self._sizes.items() for number in range(size)]

    def _check(self, table: str, rows: list[Card]) -> None:
        texts, lists = _ROWS[table]
        for row in rows:
            values = [row[key] for key in texts] + [item for key in lists for item in row[key]]
            known = table != "triggers" or row["severity"] in _SEVERITIES
            if not (known and all(isinstance(value, str) for value in values)):
                raise HardwonError(f"{self._location}: its {table} table is damaged. Build the site again.")

    def _name(self, table: str, number: int) -> str:
        return shard_name(table, number, self._hashes[table])

    def _shards(self, table: str, numbers: list[int], shape: type) -> list[Any]:
        names = [self._name(table, number) for number in numbers]
        missing = [name for name in dict.fromkeys(names) if name not in self._loaded]
        for name, data in zip(missing, self._read(missing), strict=True):
            self._loaded[name] = self._parsed(name, data, shape)
        return [self._loaded[name] for name in names]

    def _parsed(self, name: str, data: bytes, shape: type) -> Any:
        try:
            value = json.loads(data)
        except (ValueError, RecursionError):
            value = None
        if not isinstance(value, shape):
            raise HardwonError(
                f"{self._location}: {name} is not the JSON of an index. "
                "Check the address, or build the site again."
            )
        return value
