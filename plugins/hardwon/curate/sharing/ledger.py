"""What has been shared. A lesson stays in the notebook until the team has merged it."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hardwon import places
from hardwon.curate.notebook.adding import same_fix
from hardwon.curate.notebook.notebook import Notebook
from hardwon.curate.notebook.records import write_file
from hardwon.errors import HardwonError
from hardwon.lessons.folder import read_file
from hardwon.lessons.text import fingerprint
from hardwon.sources.clone import Clone
from hardwon.sources.subscriptions import repositories


class Shared(NamedTuple):
    repository: str
    id: str
    branch: str
    #: For a lesson: its file in the team's lessons folder, and a fingerprint of the notebook's file.
    file: str = ""
    original: str = ""
    #: For outcomes: the names of their records.
    records: tuple[str, ...] = ()


def remember(shared: Shared) -> None:
    write_file(_path(shared), json.dumps(shared._asdict(), indent=1).encode())


def shared_with(clone: Clone) -> list[Shared]:
    found = []
    for path in sorted((places.home() / "shared").glob("*.json")):
        with suppress(OSError, ValueError, TypeError):
            found.append(Shared(**json.loads(path.read_bytes())))
    return [shared for shared in found if shared.repository == clone.location]


def is_a_team_lesson(full_id: str) -> bool:
    return any(Notebook(Clone(address).lessons_folder()).has(full_id) for address in repositories())


def fingerprint_of(path: Path) -> str:
    return fingerprint(path.read_bytes())


def retire_merged(clone: Clone) -> list[str]:
    """Deletes the notebook's copies, which would hide the team's later edits. One edited since stays."""
    notebook = Notebook(places.notebook_folder(), lambda _: None)
    retired = []
    for shared in shared_with(clone):
        with suppress(HardwonError, OSError):
            if not (shared.file and notebook.has(shared.id)):
                continue
            own, (merged, _) = notebook.lesson(shared.id), read_file(clone.lessons_folder(), shared.file)
            # Someone else's lesson may have taken that name first.
            if not merged or own.author not in ("", merged.author):
                continue
            is_ours = merged.title == own.title or same_fix(merged, own)
            if is_ours and fingerprint_of(notebook.root / own.file) == shared.original:
                retired.append(notebook.delete(own.id))
                _path(shared).unlink()
    return retired


def _path(shared: Shared) -> Path:
    return places.home() / "shared" / f"{fingerprint(shared.repository, shared.branch)}.json"
