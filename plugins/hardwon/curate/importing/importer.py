"""Write what a reader found into a lessons folder, replacing nothing."""

import warnings
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from hardwon.curate.importing.issues import is_json, read_issues
from hardwon.curate.importing.ledger import Ledger, digest
from hardwon.curate.importing.misakanet import lessons_folder, read_misakanet
from hardwon.curate.importing.model import Item, NewFile, Result
from hardwon.curate.importing.odabnote import read_odabnote
from hardwon.curate.importing.page import read_markdown
from hardwon.curate.notebook import weights
from hardwon.curate.notebook.records import Records, inside, write_file
from hardwon.errors import HardwonError
from hardwon.lessons.edit import editing
from hardwon.lessons.files import lesson_files, lesson_id
from hardwon.lessons.model import first_error
from hardwon.lessons.reader import read_lesson
from hardwon.project_pages import SUFFIXES
from hardwon.text.redact import redact


def import_into(root: Path, path: Path, *, dry_run: bool = False) -> tuple[str, list[Item]]:
    """Imports a page, issues, a MisakaNet folder or an OdabNote database.

    Gives the format, and what became of each thing.
    """
    if (path / "odab_note.db").is_file():
        path /= "odab_note.db"
    if path.is_dir() and root.resolve().is_relative_to(lessons_folder(path).resolve()):
        raise HardwonError(f"{root} is part of what is being imported. Name another folder with --source.")
    if root.exists() and not root.is_dir():
        raise HardwonError(f"{root} is not a folder. Name a lessons folder with --source.")
    with nullcontext() if dry_run else editing(root):
        target = _Target(root, dry_run)
        format, found = _read(path, target)
        items = [item for new in found if isinstance(new, NewFile) for item in target.receive(new)]
        if not dry_run:
            target.ledger.record(target.received)
    items += [left for left in found if isinstance(left, Item)]
    return format, [
        replace(one, origin=redact(one.origin), notes=tuple(map(redact, one.notes))) for one in items
    ]


def _read(path: Path, target: "_Target") -> tuple[str, list[NewFile | Item]]:
    if path.is_dir():
        return "misakanet", read_misakanet(path)
    if path.suffix.lower() in SUFFIXES:
        return "page", list(read_markdown(path, target.root))
    if is_json(path):
        return "issues", list(read_issues(path))
    return "odabnote", list(read_odabnote(path, target.ledger.files, target.files.values()))


class _Target:
    def __init__(self, root: Path, dry_run: bool) -> None:
        self.root, self.dry_run = root.resolve(), dry_run
        self.ledger = Ledger(root)
        #: By id without letter case, which is how ids clash.
        self.files = {
            lesson_id(file).casefold(): file for file in (lesson_files(root)[0] if root.is_dir() else ())
        }
        self.received: list[NewFile] = []
        self.records = Records(root, warnings.warn)
        self.weighed = {record.get("imported") for record in self.records.read(weights.FOLDER, "recurrence")}

    def receive(self, new: NewFile) -> list[Item]:
        try:
            result, notes = self.place(new)
        except (HardwonError, OSError) as error:
            result, notes = "failed", (str(error),)
        id = lesson_id(new.file)
        links = [Item("link", link, result, id) for link in new.links]
        return [Item(new.kind, new.origin, result, id, notes), *links]

    def place(self, new: NewFile) -> tuple[Result, tuple[str, ...]]:
        if written := self.ledger.digests.get(new.key):
            if written == digest(new.data):
                return "present", ()
            return "changed", (
                f"the original has changed since it became {new.file}, which is left as it is",
            )
        dangers = () if new.kind == "image" else _safety_warnings(new)
        folded_id = lesson_id(new.file).casefold()
        file = self.files.get(folded_id, new.file)
        path = inside(self.root, file)
        present = path.exists()
        if present and new.key not in self.ledger.files and path.read_bytes() != new.data:
            raise HardwonError(f"{file} is already there with other content; rename it and import again")
        if not present and folded_id in self.files:
            raise HardwonError(f"its id is that of {file}, letter case aside; rename one and import again")
        if not present and not self.dry_run:
            self.weigh(new)
            write_file(path, new.data)
        self.files[folded_id] = file
        self.received.append(new)
        return ("present", ()) if present else ("added", new.notes + dangers)

    def weigh(self, new: NewFile) -> None:
        """The first occurrence is the lesson itself. An interrupted import may have counted the others."""
        if new.occurrences > 1 and new.key not in self.weighed:
            record = {"lesson": lesson_id(new.file), "count": new.occurrences - 1, "models": []}
            when = {"at": new.last_seen.isoformat()} if new.last_seen else {}
            self.records.write(weights.FOLDER, "recurrence", **record, **when, imported=new.key)


def _safety_warnings(new: NewFile) -> tuple[str, ...]:
    """Raises if the file would be an error in the target."""
    lesson, problems = read_lesson(new.file, new.data)
    if lesson is None:
        raise HardwonError(first_error(problems).message)
    return lesson.warnings
