"""What earlier imports brought, so that a lesson which was edited, moved or deleted does not come again."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from hardwon.curate.importing.model import NewFile
from hardwon.curate.notebook.records import FOLDER, inside, write_file
from hardwon.errors import HardwonError
from hardwon.lessons.folder import read_file

_VERSION = 1


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


class Ledger:
    def __init__(self, root: Path) -> None:
        self.folder = inside(root, f"{FOLDER}/imports")
        #: By key: the file that it became, and the digest of what was written.
        self.files: dict[str, str] = {}
        self.digests: dict[str, str] = {}
        for path in sorted(self.folder.glob("[!.]*.json")):
            self._load(path)
        # A note's file name is chosen on import, so after an interrupted import only its key identifies it.
        listed = set(self.files.values())
        for file in sorted({f"odabnote/{path.name}" for path in root.glob("odabnote/*.md")} - listed):
            lesson, _ = read_file(root, file)
            origin = lesson and lesson.extra.get("odabnote")
            if isinstance(origin, dict) and isinstance(origin.get("key"), str):
                self.files.setdefault(origin["key"], file)

    def _load(self, path: Path) -> None:
        try:
            record = json.loads(path.read_bytes())
            if record["version"] != _VERSION:
                raise HardwonError(f"{path} was written by a newer Hardwon. Upgrade, then import again.")
            for key, (file, written) in record["arrived"].items():
                self.files[key], self.digests[key] = str(file), written
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise HardwonError(
                f"{path} is damaged. Restore it from git or delete it, then import again."
            ) from error

    def record(self, files: Iterable[NewFile]) -> None:
        """One file for each import, named after its content, so that git merges two people's imports."""
        if arrived := {one.key: [one.file, digest(one.data)] for one in files}:
            data = json.dumps({"version": _VERSION, "arrived": arrived}, indent=1).encode() + b"\n"
            write_file(self.folder / f"{digest(data)}.json", data)
