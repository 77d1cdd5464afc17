"""What each tool does. A method's name and keywords are those of its row in the tool table."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from hardwon.curate.notebook.inbox import Submission
from hardwon.curate.notebook.notebook import Notebook
from hardwon.delivery.server.offers import Result
from hardwon.errors import HardwonError
from hardwon.library import Library
from hardwon.sources.subscriptions import repositories


class Handlers:
    """The tools that every server has. `folder` gives the place to write, or raises if there is none."""

    def __init__(self, library: Library, folder: Callable[[], Path]) -> None:
        self.library, self.folder = library, folder

    @property
    def notebook(self) -> Notebook:
        return Notebook(self.folder(), logging.getLogger("hardwon").warning)

    def call(self, name: str, /, **arguments: Any) -> Result:
        result: Result = getattr(self, name)(**arguments)
        return result

    def search_lessons(self, query: str, **options: Any) -> Result:
        answer = self.library.diagnose(query, **options)
        outcome = None
        if answer.results:
            outcome = {"tool": "report_outcome", "arguments": {"id": answer.results[0].id, "worked": True}}
        return {**answer.to_dict(), "outcome": outcome}

    def get_lesson(self, id: str) -> Result:
        return self.library.get(id)

    def list_lessons(self, limit: int, offset: int, **filters: str) -> Result:
        lessons = self.library.list(**filters)
        return {"total": len(lessons), "lessons": lessons[offset : offset + limit]}

    def preflight(self, intent: str) -> Result:
        return self.library.preflight(intent)

    def submit_intake(self, problem: str, **details: str) -> Result:
        return held(self.notebook.submit_intake(problem, **details), "report")


class LocalHandlers(Handlers):
    """One trusted caller, whose writes take effect at once."""

    def __init__(self, library: Library, folder: Callable[[], Path]) -> None:
        super().__init__(library, folder)
        #: What the caller has recorded, oldest first. None stands for a recurrence of someone else's lesson.
        self._written: list[str | None] = []

    def write_lesson(self, title: str, fix: str, models: Sequence[str] = (), **parts: Any) -> Result:
        recorded = self.notebook.add(title, fix, models=models or ("all",), **parts)
        self._written.append(recorded.id if not recorded.recurrence or recorded.id in self._written else None)
        if recorded.recurrence:
            status, message = "recurrence", "This failure is known. It was counted, and the old fix was kept."
        else:
            status, message = "recorded", "The lesson can be found now."
            if repositories():
                message += (
                    f" Tell the user that `hardwon share {recorded.id}` sends it to the team. Do not run it."
                )
        return {**confirmation(recorded.id, status, message), "warnings": list(recorded.warnings)}

    def report_outcome(self, id: str, worked: bool, note: str = "") -> Result:
        lesson = self.library.get(id)
        full_id = lesson["id"]
        self.notebook.outcome(full_id, worked, note=note, markdown=lesson["markdown"])
        return confirmation(full_id, "recorded", f"Noted that the fix {'worked' if worked else 'failed'}.")

    def revise_lesson(self, id: str | None = None, **parts: Any) -> Result:
        if not parts:
            raise HardwonError("Nothing to change. Give a new fix, title, section or list of errors.")
        full_id = self.notebook.revise(id or self._last(), **parts)
        return confirmation(full_id, "revised", f"Replaced: {', '.join(parts)}.")

    def delete_lesson(self, id: str | None = None) -> Result:
        full_id = self.notebook.delete(id or self._last())
        self._written = [written for written in self._written if written != full_id]
        return confirmation(full_id, "deleted", "`hardwon restore` with this id brings it back.")

    def resolve_conflict(self, keep: str, drop: str, **parts: str) -> Result:
        full_id = self.notebook.resolve(keep, drop, **parts)
        return confirmation(full_id, "merged", "`hardwon restore` with the dropped lesson's id undoes this.")

    def _last(self) -> str:
        if not self._written:
            raise HardwonError("You have written no lesson since this server started. Name one by its id.")
        if not self._written[-1]:
            raise HardwonError("Your last record only counted a lesson that existed. Name it by its id.")
        return self._written[-1]


def confirmation(id: str, status: str, message: str) -> Result:
    return {"id": id, "status": status, "message": message}


def held(kept: Submission, what: str) -> Result:
    message = f"The {what} was already held." if kept.duplicate else f"The {what} is held for review."
    repeats = {"duplicate": kept.duplicate, "count": kept.count}
    return confirmation(kept.id, "pending_review", message) | repeats
