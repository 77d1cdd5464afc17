"""A lessons folder to write in.

Every method redacts what it is given, holds the folder's lock, replaces files in one step, takes any unique
ending of an id, and raises HardwonError with nothing changed.
"""

import re
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Unpack, cast

from hardwon.curate.notebook import changes, outcomes, weights
from hardwon.curate.notebook.adding import Recorded, add_draft, recur, signatures_of
from hardwon.curate.notebook.drafts import Details, Draft, draft
from hardwon.curate.notebook.inbox import Inbox, Intake, Submission
from hardwon.curate.notebook.issues import FailureReport, OutcomeReport
from hardwon.curate.notebook.records import Record
from hardwon.curate.notebook.store import LessonStore
from hardwon.errors import HardwonError
from hardwon.lessons import text
from hardwon.lessons.evidence import fix_digest
from hardwon.lessons.model import Lesson
from hardwon.lessons.reader import read_lesson
from hardwon.search.signatures import comparable

LINK_TYPES = {"triggers": "leads_to", "conflict": "conflicts_with"}
_DIGEST = re.compile("sha256:[0-9a-f]{32}")


class Notebook:
    def __init__(self, root: Path, warn: Callable[[str], None] | None = None) -> None:
        self.root = root
        self._store = LessonStore(root, warn or warnings.warn)
        self._inbox = Inbox(self._store.records)

    def lesson(self, id: str) -> Lesson:
        return self._store.find(id)

    def lessons(self) -> dict[str, Lesson]:
        return self._store.lessons()

    def has(self, full_id: str) -> bool:
        return self._store.get(full_id) is not None

    def add(self, title: str, fix: str, **details: Unpack[Details]) -> Recorded:
        """Writes a lesson, or counts a recurrence of the one that already tells of this failure."""
        new = draft(title, fix, details)
        with self._store.locked(create=True):
            return add_draft(self._store, new)

    def revise(
        self,
        id: str,
        *,
        fix: str | None = None,
        title: str | None = None,
        errors: Sequence[str] | None = None,
        patterns: Sequence[str] | None = None,
        problem: str | None = None,
        root_cause: str | None = None,
        verification: str | None = None,
    ) -> str:
        """Replaces what is given. The id stays, and a new fix voids the proofs of the old one."""
        fields = _title_field(title)
        if errors is not None:
            fields["errors"] = text.distinct(text.error_entry(text.cleaned(one)) for one in errors) or None
        if patterns is not None:
            fields["patterns"] = text.distinct(map(text.pattern_entry, patterns)) or None
        sections = {"problem": problem, "root_cause": root_cause, "fix": fix, "verification": verification}
        if not fields and all(content is None for content in sections.values()):
            raise HardwonError("There is nothing to revise. Give a new fix, title, error or section.")
        with self._store.locked():
            lesson = self._store.find(id)
            changes.revise(self._store, lesson, fields, sections)
        return lesson.id

    def delete(self, id: str) -> str:
        with self._store.locked():
            lesson = self._store.find(id)
            changes.delete(self._store, lesson)
        return lesson.id

    def restore(self, id: str) -> str:
        """Undoes the latest delete, merge or revision of a lesson."""
        with self._store.locked():
            return changes.restore(self._store, id)

    def undoable(self) -> list[Record]:
        return changes.undoable(self._store)

    def link(self, a: str, b: str, type: str = "triggers") -> tuple[str, str]:
        """`a` triggers `b`, or the two conflict. Gives their full ids."""
        if type not in LINK_TYPES:
            raise HardwonError(f'"{type}" is not a type of link. Use {" or ".join(LINK_TYPES)}.')
        with self._store.locked():
            one, other = self._store.find(a), self._store.find(b)
            if one.id == other.id:
                raise HardwonError(f"{one.id} cannot be linked to itself. Name two different lessons.")
            field = LINK_TYPES[type]
            is_mirrored = type == "conflict" and one.id in other.conflicts_with
            if other.id not in getattr(one, field) and not is_mirrored:
                written = getattr(self._store.as_written(one), field)
                self._store.edit(one, **{field: [*written, other.id]})
        return one.id, other.id

    def resolve(self, keep: str, drop: str, *, fix: str | None = None, title: str | None = None) -> str:
        """Merges `drop` into `keep`, which takes over its errors, links and weight."""
        with self._store.locked():
            kept = self._store.find(keep)
            changes.merge(self._store, kept, self._store.find(drop), fix, _title_field(title))
        return kept.id

    def outcome(
        self,
        full_id: str,
        worked: bool,
        *,
        by: str = "",
        note: str = "",
        held: bool = False,
        markdown: str = "",
    ) -> Submission:
        """Whether a lesson's fix worked. Only `accept` raises a level.

        The lesson may be another source's. Its `markdown` then says which fix was tried.
        """
        full_id = text.required(text.cleaned_line(full_id), "id")
        by, note = text.cleaned_line(by), text.cleaned(note)
        with self._store.locked(create=True):
            lesson = self._store.get(full_id) or read_lesson(f"{full_id}.md", markdown.encode())[0]
            digest = fix_digest(lesson) if lesson else ""
            report = {"lesson": full_id, "worked": worked, "by": by, "note": note, "digest": digest}
            if held:
                return self._inbox.put("outcome", outcomes.id_of(report, held), report)
            return outcomes.take(self._store, report)

    def outcomes(self, full_id: str) -> list[Record]:
        records = self._store.records.read(weights.FOLDER, "outcome")
        return [record for record in records if record["lesson"] == full_id]

    def take_outcome(self, report: Record) -> Submission:
        """Counts one that was recorded in another folder."""
        with self._store.locked(create=True):
            return outcomes.take(self._store, report)

    def submit_intake(
        self,
        problem: str,
        *,
        error: str = "",
        what_tried: str = "",
        fix: str = "",
        verification: str = "",
        source: str = "",
    ) -> Submission:
        """Reports a failure that has no lesson. Reports of one error are counted together."""
        given = {"problem": problem, "error": error, "what_tried": what_tried, "fix": fix}
        report = text.cleaned_value(
            {**given, "verification": verification, "source": text.cleaned_line(source)}
        )
        text.required(report["problem"], "problem")
        with self._store.locked(create=True):
            return self._inbox.put("report", text.report_id(problem, error), report)

    def hold_report(
        self, report: OutcomeReport | FailureReport, *, by: str = "", ref: str = ""
    ) -> Submission:
        """Keeps what an issue reports for review. `ref` is its address, by which it counts only once."""
        by, content = text.cleaned_line(by), text.cleaned_value({**vars(report), "ref": ref})
        with self._store.locked(create=True):
            if isinstance(report, FailureReport):
                text.required(content["problem"], "problem")
                id = text.report_id(report.problem, report.error)
                return self._inbox.put("report", id, {**content, "what_tried": "", "source": by})
            if not self.has(report.lesson):
                raise HardwonError(f"{self.root} has no lesson {text.cleaned_line(report.lesson)}")
            # Only a digest is kept as it came, since redaction could take it for a secret.
            digest = report.digest if _DIGEST.fullmatch(report.digest) else ""
            content |= {"lesson": report.lesson, "by": by, "digest": digest}
            return self._inbox.put(
                "outcome", outcomes.id_of({**content, "by": by or ref}, held=True), content
            )

    def hold_lesson(self, title: str, fix: str, **details: Unpack[Details]) -> Submission:
        """Keeps a lesson for review. It cannot bring its own proofs, links or other front matter."""
        details["extra"] = {}
        lesson = draft(title, fix, details).lesson
        details["patterns"] = lesson.patterns
        content = text.cleaned_value({"title": title, "fix": fix, "details": details})
        identity = (comparable(lesson.title), sorted(signatures_of(lesson)), lesson.body.split())
        with self._store.locked(create=True):
            id = text.fingerprint("lesson", identity)
            return self._inbox.put("lesson", id, {**content, "warnings": lesson.warnings})

    def intakes(self) -> list[Intake]:
        return self._inbox.waiting()

    def intake(self, intake_id: str) -> Intake:
        return self._inbox.find(intake_id)

    def accept(
        self, intake_id: str, *, title: str = "", fix: str = "", by: str = "", **details: Unpack[Details]
    ) -> Recorded:
        """A report or a held lesson becomes a lesson, with what is given here in place of its own.

        An outcome is counted, and proves E4 if the fix worked for someone other than its author.
        """
        with self._store.locked():
            intake = self._inbox.find(intake_id)
            if intake.type == "outcome":
                recorded = Recorded(intake.content["lesson"], warnings=outcomes.accept(self._store, intake))
            else:
                recorded = add_draft(self._store, _accepted(intake, title, fix, by, details))
                if intake.count > 1:
                    recur(self._store, self._store.find(recorded.id), intake.count - 1)
            self._inbox.close(intake, accepted=True, by=text.cleaned_line(by), lesson=recorded.id)
        return recorded

    def reject(self, intake_id: str, *, by: str = "", reason: str = "") -> str:
        with self._store.locked():
            intake = self._inbox.find(intake_id)
            self._inbox.close(intake, accepted=False, by=text.cleaned_line(by), reason=text.cleaned(reason))
        return intake.id

    def weights(self) -> dict[str, weights.Weight]:
        """For every lesson here, and for those of other sources that have an outcome."""
        return weights.weights(self._store)

    def decay(self, days: int, *, dry_run: bool = False) -> dict[str, bool]:
        """Flags the lessons idle for `days` and clears the rest. Gives those that changed: True is stale."""
        # Read before the lock is taken, so that under it only what has changed since is parsed.
        self._store.lessons()
        with self._store.locked():
            return weights.decay(self._store, days, dry_run)


def _title_field(title: str | None) -> dict[str, object]:
    return {} if title is None else {"title": text.required(text.cleaned_line(title), "title")}


def _accepted(intake: Intake, title: str, fix: str, by: str, given: Details) -> Draft:
    content = intake.content
    if not fix and not content["fix"]:
        raise HardwonError(f"Report {intake.id} has no fix. Give one with -f, or reject the report.")
    details: dict[str, Any]
    if intake.type == "lesson":
        details = {**content["details"], "extra": {}}
    else:
        tried = content.get("what_tried") and f"Tried without success: {content['what_tried']}"
        details = {
            "errors": [content["error"]] if text.error_signature(content["error"]) else [],
            "problem": "\n\n".join(filter(None, (content["problem"], tried))),
            "verification": content.get("verification", ""),
            # Whoever wrote the fix cannot vouch for it later.
            "author": by if fix else content.get("source") or by,
        }
    details |= {key: value for key, value in given.items() if value}
    return draft(title or intake.summary, fix or content["fix"], cast(Details, details))
