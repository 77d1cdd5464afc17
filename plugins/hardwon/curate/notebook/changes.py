"""Revise, delete and merge. Each saves what it replaces before it touches a file, and can be undone."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from hardwon.curate.notebook import records
from hardwon.curate.notebook.drafts import readable
from hardwon.curate.notebook.records import Record, today
from hardwon.curate.notebook.sections import with_section
from hardwon.curate.notebook.store import LessonStore
from hardwon.errors import HardwonError
from hardwon.lessons import text
from hardwon.lessons.evidence import fix_digest
from hardwon.lessons.files import is_lesson_name
from hardwon.lessons.frontmatter import read_document
from hardwon.lessons.ids import UnknownLessonError, resolve_id
from hardwon.lessons.model import LINKS, Lesson, Report
from hardwon.lessons.reader import lesson_text

FOLDER = "changes"


def _revised(
    store: LessonStore, lesson: Lesson, fields: Mapping[str, object], sections: Mapping[str, str | None]
) -> bytes:
    """The lesson's file with new fields and sections, and without the proofs of the fix that it had."""
    body = lesson.body
    for name, content in sections.items():
        if content is not None:
            body = with_section(body, name, text.required(text.cleaned(content), name.replace("_", " ")))
    fields = {**fields, "updated": today(), "stale": None}
    after = readable(lesson.file, store.edited(lesson, fields, body))
    before = store.content(lesson.file) or b""
    if replace(after, updated=lesson.updated, stale=lesson.stale) == store.as_written(lesson):
        return before
    digest = fix_digest(after)
    standing = [proof.digest.lower() in ("", digest) for proof in after.evidence]
    if not all(standing):
        kept = [proof for proof, stands in zip(_written_proofs(before), standing, strict=True) if stands]
        fields["evidence"] = kept or None
        if after.claimed_level > after.evidence_level:
            fields["evidence_level"] = after.evidence_level
    return store.edited(lesson, fields, body)


def _written_proofs(data: bytes) -> Any:
    """With the keys that Hardwon does not know."""
    report = Report("")
    return read_document(lesson_text(data, report) or "", report).values["evidence"]


def revise(
    store: LessonStore, lesson: Lesson, fields: Mapping[str, object], sections: Mapping[str, str | None]
) -> None:
    data = _revised(store, lesson, fields, sections)
    if data != store.content(lesson.file):
        _carry_out(store, "revise", lesson.id, {lesson.file: data})


def delete(store: LessonStore, lesson: Lesson) -> None:
    _carry_out(store, "delete", lesson.id, {**_relinked(store, lesson.id, ""), lesson.file: None})


def merge(
    store: LessonStore, keep: Lesson, drop: Lesson, fix: str | None, fields: Mapping[str, object]
) -> None:
    if keep.id == drop.id:
        raise HardwonError(f"{keep.id} cannot be merged into itself. Name two different lessons.")
    joined: dict[str, object] = {}
    for name in ("tags", "errors", "patterns", "models", *LINKS):
        values = text.distinct([*getattr(keep, name), *getattr(drop, name)])
        if name in LINKS:
            values = [id for id in values if id not in (keep.id, drop.id)]
        elif name == "models" and "all" in values:
            values = ["all"]
        if tuple(values) != getattr(keep, name):
            joined[name] = values or None
    if drop.triggers.commands or drop.triggers.intents:
        joined["triggers"] = replace(
            keep.triggers if keep.triggers.commands or keep.triggers.intents else drop.triggers,
            commands=tuple(text.distinct(keep.triggers.commands + drop.triggers.commands)),
            intents=tuple(text.distinct(keep.triggers.intents + drop.triggers.intents)),
        )
    files = _relinked(store, drop.id, keep.id)
    files[keep.file] = _revised(store, keep, {**joined, **fields}, {"fix": fix})
    _carry_out(store, "merge", drop.id, {**files, drop.file: None}, keep.id)


def _relinked(store: LessonStore, gone: str, successor: str) -> dict[str, bytes | None]:
    """The lessons that link to one that is going, linked to its successor or to nothing."""
    files: dict[str, bytes | None] = {}
    for lesson in store.lessons_with(gone.rpartition("/")[2]):
        links = {
            name: text.distinct(successor if id == gone else id for id in getattr(lesson, name)) or None
            for name in LINKS
            if gone in getattr(lesson, name)
        }
        if links and lesson.id != successor:
            files[lesson.file] = store.edited(lesson, links)
    return files


def _carry_out(
    store: LessonStore, action: str, id: str, files: Mapping[str, bytes | None], kept: str = ""
) -> None:
    """A removal comes last in `files`, so that a writer killed halfway leaves no link dangling."""
    saved = [
        {
            "file": file,
            "before": (store.content(file) or b"").decode(errors="surrogateescape"),
            "after": _digest(data),
        }
        for file, data in files.items()
    ]
    store.records.write(FOLDER, "change", action=action, lesson=id, kept=kept, files=saved)
    for file, data in files.items():
        store.write(file, data)


def _digest(data: bytes | None) -> str | None:
    # Git may have changed the line endings since.
    return None if data is None else hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()


def undoable(store: LessonStore) -> list[Record]:
    """The changes that have not been undone, oldest first."""
    history = list(store.records.read(FOLDER, "change", "undo"))
    undone = {record["undoes"] for record in history if record["type"] == "undo"}
    return [record for record in history if record["type"] == "change" and record["name"] not in undone]


def restore(store: LessonStore, id: str) -> str:
    """Undoes the latest change to a lesson. A file that was edited since keeps its edits."""
    latest = {
        name: change for change in undoable(store) for name in (change["kept"], change["lesson"]) if name
    }
    try:
        full_id = resolve_id(id, latest)
    except UnknownLessonError:
        raise UnknownLessonError(f'"{id}" has no change to undo. `hardwon restore` lists them.') from None
    change = latest[full_id]
    # The removed lesson comes back first.
    *others, own = map(_saved_file, change["files"] or [None])
    if _was_edited(store, *own):
        raise HardwonError(
            f"{own[0]} has been written since, and was left as it is. "
            f"Its earlier text is in {records.FOLDER}/{FOLDER}/{change['name']}.json."
        )
    edited = [file for file, before, after in others if _was_edited(store, file, before, after)]
    for file, before, _ in (own, *others):
        if file in edited:
            store.warn(f"{file} has changed since and was left as it is. Check its text and links.")
        else:
            store.write(file, before)
    store.records.write(FOLDER, "undo", undoes=change["name"])
    return str(change["lesson"])


def _was_edited(store: LessonStore, file: str, before: bytes, after: str | None) -> bool:
    return _digest(store.content(file)) not in (after, _digest(before))


def _saved_file(saved: Any) -> tuple[str, bytes, str | None]:
    """Records arrive through git, so the file that one names must be a lesson's."""
    match saved:
        case {"file": str(file), "before": str(before), "after": str() | None as after}:
            *folders, name = file.replace("\\", "/").split("/")
            if is_lesson_name(name) and all(folder and folder[0] not in "._" for folder in folders):
                return file, before.encode(errors="surrogateescape"), after
    raise HardwonError("The record of that change is damaged. Take the lesson from git instead.")
