"""Bring a folder's stored index up to date with its files."""

import hashlib
from collections.abc import Mapping
from dataclasses import astuple
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from hardwon import workers
from hardwon.lessons.files import lesson_bytes, lesson_id, unreadable
from hardwon.lessons.folder import join_lessons
from hardwon.lessons.indexing import links_of, to_document
from hardwon.lessons.model import Lesson, Problem
from hardwon.lessons.pages.shown import shown_lessons
from hardwon.search.build import Entry, analyse, analysis, precedence
from hardwon.sources.store import Store

#: Lessons held in memory before their postings are written.
BATCH = 5000
#: Dead serials that are always put up with. Past that, the store is made afresh once they outnumber the rest.
SPARE_SERIALS = 200


class Known(NamedTuple):
    """What is kept of a file, enough for the rules that span files."""

    digest: bytes
    errors: list[tuple[Any, ...]]
    #: The precedence and the serial of each lesson that is indexed. A page may have many.
    indexed: tuple[tuple[tuple[Any, ...], int], ...] = ()
    status: Any = ""
    conflicts_with: tuple[str, ...] = ()
    supersedes: tuple[str, ...] = ()


def refresh(
    store: Store, root: Path, stamps: Mapping[str, object], public: bool, paths: Mapping[str, Path] = {}
) -> None:
    """Read the files whose stamp is new, or is None because it cannot be trusted yet."""
    next_serial = 0 if store.is_empty() else store.one("contents", "next serial")
    live = max(len(stamps), len(store.one("contents", "serials")) if next_serial else 0)
    if not 0 < next_serial <= 2 * live + SPARE_SERIALS:
        store.clear()
        next_serial = 0
    before = store.one("contents", "stamps")
    known = {file: Known(*row) for file, row in store.one("contents", "files").items() if file in stamps}
    changed = [file for file, stamp in stamps.items() if stamp is None or stamp != before.get(file)]
    for start in range(0, len(changed), BATCH):
        batch = changed[start : start + BATCH]
        jobs = [(file, known[file].digest if file in known else None) for file in batch]
        label = f"Indexing lessons {start + 1:,} to {start + len(jobs):,} of {len(changed):,}"
        results = workers.each(partial(_read, root, paths, public), jobs, label)
        entries: dict[int, Entry] = {}
        for file, read in zip(batch, results, strict=True):
            if read:
                own = dict(enumerate(read[1], next_serial))
                indexed = tuple((precedence(entry.card), serial) for serial, entry in own.items())
                known[file] = read[0]._replace(indexed=indexed)
                entries |= own
                next_serial += len(own)
        if entries:
            store.add(entries)
    contents = {"stamps": stamps, "next serial": next_serial, **_joined(known)}
    store.put({("contents", key): value for key, value in contents.items()})


def _read(
    root: Path, paths: Mapping[str, Path], public: bool, job: tuple[str, bytes | None]
) -> tuple[Known, list[Entry]] | None:
    """None if the file's content is what it was."""
    file, digest_before = job
    try:
        data = lesson_bytes(paths.get(file, root / file))
    except OSError as error:
        return Known(b"", [astuple(unreadable(file, error))]), []
    digest = hashlib.blake2b(data, digest_size=12).digest()
    if digest == digest_before:
        return None
    lessons, problems = shown_lessons(file, data)
    if not lessons or (public and lessons[0].status == "draft"):
        return Known(digest, [astuple(problem) for problem in problems if problem.severity == "error"]), []
    url = paths[file].as_uri() if paths else quote(file)
    documents = (to_document(one, "" if public else url + one.fragment, quote(file)) for one in lessons)
    relations = lessons[0].status, lessons[0].conflicts_with, lessons[0].supersedes
    return Known(digest, [], (), *relations), [analyse(document, *analysis()) for document in documents]


def _joined(known: dict[str, Known]) -> dict[str, object]:
    folder = join_lessons(
        _outline(file, known[file]) for file in sorted(known) if known[file].errors or known[file].indexed
    )
    live = sorted(one for lesson in folder.lessons for one in known[lesson.file].indexed)
    return {
        "files": {file: tuple(one) for file, one in known.items()},
        "serials": [serial for _, serial in live],
        "links": links_of(folder.lessons),
        "errors": [str(problem) for problem in folder.problems if problem.severity == "error"],
    }


def _outline(file: str, known: Known) -> tuple[Lesson | None, list[Problem]]:
    if known.errors:
        return None, [Problem(*error) for error in known.errors]
    relations: dict[str, Any] = {"conflicts_with": known.conflicts_with, "supersedes": known.supersedes}
    return Lesson(lesson_id(file), "", "", file, status=known.status, **relations), []
