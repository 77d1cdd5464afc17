"""An OdabNote database, which is never written to: its notes as lessons, and its skills as recipes."""

import hashlib
import re
import sqlite3
import textwrap
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

from hardwon.curate.importing.model import Item, NewFile
from hardwon.curate.importing.patterns import readings, words_of
from hardwon.curate.notebook.sections import with_section
from hardwon.errors import HardwonError
from hardwon.lessons.files import lesson_id
from hardwon.lessons.text import numbered, slug
from hardwon.lessons.writer import entry_yaml, join_file
from hardwon.text.fences import fenced
from hardwon.text.redact import redact
from hardwon.text.terminal import ESCAPE

Row = dict[str, Any]
NOTES, LINKS, SKILLS = "incorrect_notes", "incorrect_note_relations", "agent_skills"
_NEEDED = {
    NOTES: ("id", "keyword", "error_pattern", "solution"),
    LINKS: ("from_note_id", "to_note_id", "relation_type"),
    SKILLS: ("name", "cmd", "desc"),
}
_LINK_FIELDS = {"triggers": "leads_to", "conflict": "conflicts_with"}
_CONTROLS = re.compile(rf"{ESCAPE}|[\x00-\x08\x0b-\x1f\x7f]")


class _Names:
    """Gives each note a free file name, and the same one in every import."""

    def __init__(self, known: Mapping[str, str], taken: Iterable[str]) -> None:
        self.known, self.taken = known, {file.casefold() for file in (*taken, *known.values())}
        # Many notes may share a keyword, so each count goes on from where it was.
        self.numbered = cache(numbered)

    def file(self, key: str, label: str) -> str:
        if key in self.known:
            return self.known[key]
        stem = slug(re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", label), "note")
        files = (f"odabnote/{name}.md" for name in self.numbered(stem))
        file = next(file for file in files if file.casefold() not in self.taken)
        self.taken.add(file.casefold())
        return file


def read_odabnote(path: Path, known: Mapping[str, str], taken: Iterable[str]) -> Iterator[NewFile | Item]:
    """`known` has the file of each key that was imported before, and `taken` the files of the target."""
    tables = _tables(path)
    names = _Names(known, taken)
    notes = {row["id"]: row for row in tables.pop(NOTES)}
    keys = {id: _key(id, row["keyword"], row["error_pattern"], _model(row)) for id, row in notes.items()}
    files = {id: names.file(keys[id], redact(_text(row["keyword"]))) for id, row in notes.items()}

    links = defaultdict(list)
    for link in tables.pop(LINKS):
        if flaw := _link_flaw(link, files):
            yield Item("link", _link_name(link), "skipped", notes=(flaw,))
        else:
            links[link["from_note_id"]].append(link)
    yield from (_note(row, keys[id], files, links[id]) for id, row in notes.items())
    yield from (_skill(row, names) for row in tables.pop(SKILLS))
    for table, rows in tables.items():
        if rows:
            note = f"its rows ({len(rows)}) are not notes, links or skills"
            yield Item("other", f"table {table}", "skipped", notes=(note,))


def _tables(path: Path) -> dict[str, list[Row]]:
    """Every table by name. A row has only the columns of its OdabNote version."""
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            database.text_factory = lambda data: data.decode(errors="replace")
            database.row_factory = sqlite3.Row
            # One snapshot, though OdabNote's server may be writing.
            database.execute("BEGIN")
            names = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
            tables = {name: _rows(database, name) for (name,) in names if not name.startswith("sqlite_")}
    except sqlite3.Error as error:
        raise HardwonError(
            f"{path} cannot be read as an OdabNote database: {error}. "
            "Name a Markdown page, issues as JSON, odab_note.db or a MisakaNet folder."
        ) from error
    if NOTES not in tables:
        raise HardwonError(f"{path} has no table {NOTES}, so it is not OdabNote's. Name odab_note.db.")
    for table, columns in _NEEDED.items():
        rows = tables.setdefault(table, [])
        if rows and (missing := [name for name in columns if name not in rows[0]]):
            raise HardwonError(
                f"{path}: {table} lacks the column {missing[0]}. Name a file that OdabNote wrote."
            )
    return tables


def _rows(database: sqlite3.Connection, table: str) -> list[Row]:
    quoted = table.replace('"', '""')
    return [dict(row) for row in database.execute(f'SELECT * FROM "{quoted}"')]


def _link_name(link: Row) -> str:
    return f"link {link['from_note_id']} -> {link['to_note_id']} ({link['relation_type']})"


def _link_flaw(link: Row, files: Mapping[object, str]) -> str:
    ends = (link["from_note_id"], link["to_note_id"])
    if missing := [end for end in ends if end not in files]:
        return f"note {missing[0]} is not in the database"
    if ends[0] == ends[1]:
        return "it leads from a note to itself"
    return "" if link["relation_type"] in _LINK_FIELDS else "only triggers and conflict links are known"


def _note(row: Row, key: str, files: Mapping[object, str], links: list[Row]) -> NewFile:
    keyword, raw_fix = redact(_text(row["keyword"])), _text(row["solution"])
    pattern = readings(_text(row["error_pattern"]))
    words, fix, notes = words_of(pattern.shown), redact(raw_fix), pattern.notes
    if (keyword, pattern.shown, fix) != (_text(row["keyword"]), _text(row["error_pattern"]), raw_fix):
        notes.append("private values were redacted")
    weight, last_seen = _text(row.get("occurrence_count")), _moment(row.get("last_occurred_at"))
    occurrences = max(1, int(weight)) if weight.isdecimal() else 1
    if weight and not weight.isdecimal():
        notes.append("its weight is not a count, so it starts at 1")
    if row.get("last_occurred_at") and not last_seen:
        notes.append("its last_occurred_at is not a time, and is kept only as text")
    approved = _text(row.get("is_verified")).lower() in ("1", "true")
    original = {
        name: redact(_text(value)) if isinstance(value, str | bytes) else value for name, value in row.items()
    }
    fields: dict[str, object] = {
        "title": _title(keyword, words) or f"OdabNote note {row['id']}",
        "status": "published" if approved else "draft",
        "errors": pattern.errors,
        "patterns": pattern.patterns,
        "models": [_model(row)],
        # Decay counts from here, or else the import would make every old note look fresh.
        "updated": last_seen and last_seen.date(),
    }
    for kind, name in _LINK_FIELDS.items():
        fields[name] = [lesson_id(files[one["to_note_id"]]) for one in links if one["relation_type"] == kind]
    # An approval without a name or a date is no proof, so it stays here with the rest of the row.
    fields["odabnote"] = {
        name: value
        for name, value in (original | {"error_pattern": pattern.shown, "key": key}).items()
        if name not in ("solution", "target_model") and value is not None
    }
    body = with_section(f"## Problem\n\n{fenced(pattern.shown)}", "fix", fix)
    data, held = _file(fields, body), tuple(map(_link_name, links))
    origin = f"note {row['id']}"
    return NewFile("lesson", origin, key, files[row["id"]], data, tuple(notes), held, occurrences, last_seen)


def _skill(row: Row, names: _Names) -> NewFile:
    written = [_text(row[column]) for column in ("name", "cmd", "desc")]
    name, command, purpose = redacted = list(map(redact, written))
    key = _key("skill", name, command)
    fields = {
        "title": _title(name, " ".join(purpose.split())),
        "kind": "recipe",
        "odabnote": {"skill": name, "key": key},
    }
    data = _file(fields, f"## Fix\n\n{purpose}\n\n{fenced(command).replace('text', 'sh', 1)}")
    notes = ("private values were redacted",) if redacted != written else ()
    return NewFile("recipe", f"skill {name}", key, names.file(key, name), data, notes)


def _title(label: str, words: str) -> str:
    """OdabNote makes many keywords from the sentence itself; those add nothing to it."""
    label = " ".join(label.split())
    spoken = set(re.findall(r"[^\W_]+", words.lower()))
    repeats = spoken.issuperset(re.findall(r"[^\W_]+", label.lower()))
    title = words if repeats else f"{label}: {words}".removesuffix(": ")
    return title if len(title) <= 120 else f"{textwrap.wrap(title[:200], 119)[0]}…"


def _file(fields: Mapping[str, object], body: str) -> bytes:
    front_matter = "".join(entry_yaml(name, value) for name, value in fields.items() if value)
    return join_file(front_matter, body).encode()


def _text(value: object) -> str:
    text = value.decode(errors="replace") if isinstance(value, bytes) else "" if value is None else str(value)
    return unicodedata.normalize("NFC", _CONTROLS.sub("", re.sub(r"\r\n?", "\n", text))).strip()


def _model(row: Row) -> str:
    return redact(_text(row.get("target_model"))).lower() or "all"


def _moment(value: object) -> datetime | None:
    try:
        moment = datetime.fromisoformat(_text(value))
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _key(*parts: object) -> str:
    text = "\0".join(redact(_text(part)) for part in parts)
    return "odabnote:" + hashlib.sha256(text.encode()).hexdigest()[:16]
