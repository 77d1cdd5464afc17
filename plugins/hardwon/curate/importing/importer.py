"""Write what a reader found into a lessons folder, replacing nothing."""

import warnings
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from hardwon.curate.importing.issues import is_json, read_issues
from hardwon.curate.importing.ledger import Ledger, digest
from hardwon.curate.importing.misakanet import lessons_folder, read_misakanet
from hardwon.curate.importing.model import Arrival, Item, Result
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
        if path.is_dir():
            shipment = read_misakanet(path)
        elif path.suffix.lower() in SUFFIXES:
            shipment = read_markdown(path, root)
        elif is_json(path):
            shipment = read_issues(path)
        else:
            shipment = read_odabnote(path, target.ledger.files, target.files.values())
        items = [item for arrival in shipment.arrivals for item in target.receive(arrival)]
        if not dry_run:
            target.ledger.record(target.received)
    return shipment.format, [
        replace(item, origin=redact(item.origin), notes=tuple(map(redact, item.notes)))
        for item in items + shipment.left_behind
    ]


class _Target:
    def __init__(self, root: Path, dry_run: bool) -> None:
        self.root, self.dry_run = root.resolve(), dry_run
        self.ledger = Ledger(root)
        #: By id without letter case, which is how ids clash.
        self.files = {
            lesson_id(file).casefold(): file for file in (lesson_files(root)[0] if root.is_dir() else ())
        }
        self.received: list[Arrival] = []
        self.records = Records(root, warnings.warn)
        self.weighed = {record.get("imported") for record in self.records.read(weights.FOLDER, "recurrence")}

    def receive(self, arrival: Arrival) -> list[Item]:
        try:
            result, notes = self.place(arrival)
        except (HardwonError, OSError) as error:
            result, notes = "failed", (str(error),)
        id = lesson_id(arrival.file)
        links = [Item("link", link, result, id) for link in arrival.links]
        return [Item(arrival.kind, arrival.origin, result, id, notes), *links]

    def place(self, arrival: Arrival) -> tuple[Result, tuple[str, ...]]:
        if written := self.ledger.digests.get(arrival.key):
            if written == digest(arrival.data):
                return "present", ()
            return "changed", (
                f"the original has changed since it became {arrival.file}, which is left as it is",
            )
        dangers = () if arrival.kind == "image" else _safety_warnings(arrival)
        folded_id = lesson_id(arrival.file).casefold()
        file = self.files.get(folded_id, arrival.file)
        path = inside(self.root, file)
        present = path.exists()
        if present and arrival.key not in self.ledger.files and path.read_bytes() != arrival.data:
            raise HardwonError(f"{file} is already there with other content; rename it and import again")
        if not present and folded_id in self.files:
            raise HardwonError(f"its id is that of {file}, letter case aside; rename one and import again")
        if not present and not self.dry_run:
            self.weigh(arrival)
            write_file(path, arrival.data)
        self.files[folded_id] = file
        self.received.append(arrival)
        return ("present", ()) if present else ("added", arrival.notes + dangers)

    def weigh(self, arrival: Arrival) -> None:
        """The first occurrence is the lesson itself. An interrupted import may have counted the others."""
        if arrival.occurrences > 1 and arrival.key not in self.weighed:
            record = {"lesson": lesson_id(arrival.file), "count": arrival.occurrences - 1, "models": []}
            when = {"at": arrival.last_seen.isoformat()} if arrival.last_seen else {}
            self.records.write(weights.FOLDER, "recurrence", **record, **when, imported=arrival.key)


def _safety_warnings(arrival: Arrival) -> tuple[str, ...]:
    """Raises if the file would be an error in the target."""
    lesson, problems = read_lesson(arrival.file, arrival.data)
    if lesson is None:
        raise HardwonError(first_error(problems).message)
    return lesson.warnings
