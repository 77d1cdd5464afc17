"""Build the index. What a lesson adds to it depends on that lesson alone, so it can be cached."""

import hashlib
import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from hardwon.search import index, keys, signatures
from hardwon.search.index import Card, Settings
from hardwon.search.text import Analyser

SHARD_BYTES = 3000
CARDS_PER_SHARD = 2
HEADINGS_PER_SHARD = 12
#: Up to this many lessons, the headings are also in one file, of about 40 gzipped bytes for each.
MAX_ALL_HEADINGS = 5000
SKETCH_SIZE = 24
#: Characters of a lesson's `errors` that its card holds.
MAX_CARD_ERRORS = 1000
#: The fields that say what a lesson is about. Typos are mended towards their words.
HEADLINE_FIELDS = ("title", "slug", "tags", "errors")
CATALOG_KEYS = ("id", "title", "domain", "evidence_level", "status", "models", "url")

Synonyms = tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Document:
    card: Card
    #: Text for each field of the settings.
    fields: Mapping[str, str]
    errors: Sequence[str] = ()
    patterns: Sequence[str] = ()
    triggers: Mapping[str, Any] = field(default_factory=dict)


class Entry(NamedTuple):
    """One lesson's part of each table."""

    card: Card
    #: UTF-8, one to a line, each with a byte of `strengths`. A dict would take far more memory.
    terms: bytes
    strengths: bytes
    #: (table, key, value) for the other tables.
    rows: list[tuple[str, str, Any]]


@lru_cache(1)
def analysis(synonyms: Synonyms = ()) -> tuple[Analyser, Settings]:
    """Kept, because the analyser remembers the words that it has seen."""
    settings = index.default_settings(synonyms)
    return Analyser(settings["words"]), settings


def analyse(document: Document, analyser: Analyser, settings: Settings) -> Entry:
    frequencies: dict[str, float] = {}
    headline: set[str] = set()
    for name, weights in settings["fields"].items():
        counts, length = _count_terms(document.fields.get(name, ""), analyser, with_phrases=name != "body")
        effect = weights["length_effect"]
        weight = weights["weight"] / (1 - effect + effect * length / weights["usual_length"])
        frequencies |= {term: frequencies.get(term, 0) + weight * count for term, count in counts.items()}
        if name in HEADLINE_FIELDS:
            headline.update(term for term in counts if term.isalpha() and term.isascii() and len(term) > 3)
    saturation, strongest = settings["ranking"]["saturation"], index.STRENGTHS - 1
    terms = {term: round(strongest * f / (f + saturation)) or 1 for term, f in frequencies.items()}
    card = {**document.card, "sketch": _sketch(terms)}
    if (errors := card.get("errors", document.errors)) or document.patterns:
        ends = accumulate(map(len, errors))
        card["errors"] = [one for one, end in zip(errors, ends, strict=True) if end <= MAX_CARD_ERRORS]
    terms.update(dict.fromkeys(keys.of_card(card), 1))
    stored = [
        signatures.from_literal(text, lambda word: analyser.stem(word) in analyser.common)
        for text in document.errors
    ]
    stored += map(signatures.from_pattern, document.patterns)
    rows: list[tuple[str, str, Any]] = [("signatures", anchor, signature) for anchor, signature in stored]
    rows += [("spellings", keys.spelling(word), word) for word in sorted(headline)]
    rows += [("triggers", "", dict(document.triggers))] if document.triggers else []
    return Entry(
        card,
        "\n".join(terms).encode(errors="replace"),
        bytes(terms.values()),
        [*rows, ("catalog", "", {key: card[key] for key in CATALOG_KEYS})],
    )


def _count_terms(text: str, analyser: Analyser, with_phrases: bool) -> tuple[Counter[str], int]:
    terms: list[str] = []
    length = 0
    for line in filter(None, text.split("\n")) if with_phrases else (text,):
        tokens = analyser.tokens(line)
        for parts, wholes, meanings, _ in tokens:
            length += len(parts)
            terms += parts
            if wholes or meanings:
                terms += wholes
                terms += [meaning for _, meaning in meanings]
        if with_phrases:
            phrases = analyser.phrases(tokens)
            terms += phrases
            terms += filter(None, map(analyser.meaning, phrases))
    return Counter(terms), length


def _sketch(terms: Iterable[str]) -> str:
    """A min-hash: two lessons share about as much of it as they share of their terms."""
    least: dict[int, int] = {}
    for value in sorted(map(zlib.crc32, map(str.encode, terms)), reverse=True):
        least[value % SKETCH_SIZE] = value
    return "".join(
        chr(ord("a") + least[bucket] // SKETCH_SIZE % 26) if bucket in least else "-"
        for bucket in range(SKETCH_SIZE)
    )


def precedence(card: Card) -> tuple[bool, int, int, str]:
    """Cards are numbered in this order: ties go to a lesson in use, to better evidence, to the fresher."""
    freshness = int(card["date"].replace("-", "") or 0)
    return "stale" in card, -int(card["evidence_level"][1]), -freshness, card["id"]


def site_files(
    entries: Iterable[Entry], links: Mapping[str, list[Any]], settings: Settings, base_url: str
) -> dict[str, bytes]:
    """The index as a site publishes it. The same lessons give the same bytes."""
    ordered = sorted(entries, key=lambda entry: precedence(entry.card))
    count = len(ordered)
    headings = [_heading(entry.card, links) for entry in ordered]
    tables = {
        "cards": _by_position([entry.card for entry in ordered], CARDS_PER_SHARD),
        "headings": _by_position(headings, HEADINGS_PER_SHARD),
        "allheadings": _by_position(headings if count <= MAX_ALL_HEADINGS else [], MAX_ALL_HEADINGS),
        **{
            name: _shards({key: _json(table[key]) for key in table})
            for name, table in _rows(ordered, links).items()
        },
    }
    # Each entry is let go once it is counted, so that entries and postings never fill memory together.
    ordered.reverse()
    tables["terms"] = _shards(_postings(ordered.pop() for _ in range(count)))
    files, listing = dict[str, bytes](), {}
    for name, shards in tables.items():
        digest = hashlib.sha256(b"\n".join(shards)).hexdigest()[: index.HASH_LENGTH]
        listing[name] = {"shards": len(shards), "hash": digest}
        files |= {index.shard_name(name, number, digest): shard for number, shard in enumerate(shards)}
    manifest = {
        "format": index.FORMAT,
        "version": index.VERSION,
        "count": count,
        "base_url": base_url,
        "cards_per_shard": CARDS_PER_SHARD,
        "headings_per_shard": HEADINGS_PER_SHARD,
        "by_first_word": True,
        "settings": settings,
        "tables": listing,
    }
    return {**files, index.MANIFEST: _json(manifest).encode()}


def _heading(card: Card, links: Mapping[str, list[Any]]) -> list[str]:
    """What the site's list for a few words shows, at a fraction of a card's size."""
    is_replaced = any(relation == "superseded_by" for relation, _ in links.get(card["id"], ()))
    retired = "Archived" if card["status"] == "archived" else "Replaced" if is_replaced else ""
    return [card["title"], card["domain"], card["evidence_level"], card["url"], retired]


def _by_position(rows: Sequence[object], size: int) -> list[bytes]:
    return [_json(rows[at : at + size]).encode() for at in range(0, len(rows), size)]


def _postings(entries: Iterable[Entry]) -> dict[str, str]:
    """Each term's postings as JSON."""
    holders: dict[str, list[int]] = defaultdict(list)
    for number, entry in enumerate(entries):
        # Shared, since a new number for each word of each lesson would take several times the memory.
        codes = list(range(number * index.STRENGTHS, (number + 1) * index.STRENGTHS))
        for term, strength in zip(entry.terms.decode().split("\n"), entry.strengths, strict=False):
            holders[term].append(codes[strength])
    encoded = {}
    while holders:
        term, codes = holders.popitem()
        gaps = [code - before + before % index.STRENGTHS for before, code in pairwise([0, *codes])]
        encoded[term] = str(gaps).replace(" ", "")
    return encoded


def _rows(entries: list[Entry], links: Mapping[str, list[Any]]) -> dict[str, Mapping[str, list[Any]]]:
    names = ("signatures", "spellings", "triggers", "catalog")
    tables: dict[str, dict[str, list[Any]]] = {name: defaultdict(list) for name in names}
    for number, entry in enumerate(entries):
        for name, key, value in entry.rows:
            tables[name][key].append([number, value] if name == "signatures" else value)
    spellings = {key: sorted(set(words)) for key, words in tables["spellings"].items()}
    return {**tables, "spellings": spellings, "links": links}


_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def _shards(table: Mapping[str, str]) -> list[bytes]:
    """The values are JSON already."""
    size = sum((len(key) + len(value) + 4) * (2 if " " in key else 1) for key, value in table.items())
    count = min(len(table), -(-size // SHARD_BYTES))
    shards: list[list[str]] = [[] for _ in range(count)]
    for key in table:
        # Readers that do not know `by_first_word` look in the key's own shard.
        for number in {index.shard_of(key, count), index.shard_of(index.first_word(key), count)}:
            shards[number].append(key)
    return [
        f"{{{','.join(f'{_json(key)}:{table[key]}' for key in sorted(keys))}}}".encode() for keys in shards
    ]
