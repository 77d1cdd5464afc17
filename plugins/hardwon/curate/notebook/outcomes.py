"""Reports that a fix worked or failed. All are counted, and one that is accepted may prove E4."""

from dataclasses import replace

from hardwon.curate.notebook import weights
from hardwon.curate.notebook.inbox import Inbox, Intake, Submission
from hardwon.curate.notebook.records import Record, day_of, today
from hardwon.curate.notebook.store import LessonStore
from hardwon.lessons import text
from hardwon.lessons.evidence import standing_proofs
from hardwon.lessons.model import Lesson, Proof
from hardwon.lessons.proofs import record_proof

_NO_PROOF = (
    "It was counted, but is no proof. E4 needs a lesson of this folder, its present fix, "
    "and a named reporter other than its author."
)


def id_of(report: Record, held: bool) -> str:
    return text.fingerprint("outcome", (*(report[key] for key in ("lesson", "worked", "by", "digest")), held))


def take(store: LessonStore, report: Record) -> Submission:
    """Counts it. If it could prove E4, it also waits for review."""
    lesson = store.get(report["lesson"])
    name = _count(store, lesson, report)
    # Without an author, the lesson may be the caller's own.
    if lesson and lesson.author and _reuse_proof(lesson, {**report, "at": today().isoformat()}):
        return Inbox(store.records).put("outcome", id_of(report, held=False), {**report, "counted": True})
    return Submission(name)


def accept(store: LessonStore, intake: Intake) -> tuple[str, ...]:
    """Gives any warning."""
    report = {**intake.content, "at": intake.arrivals[-1]["at"]}
    lesson = store.get(report["lesson"])
    proof = lesson and _reuse_proof(lesson, report)
    if lesson and proof:
        record_proof(store.root, lesson, replace(proof, ref=f"intake {intake.id}"))
    if not report.get("counted"):
        _count(store, lesson, report)
    is_proven = proof or (lesson and lesson.evidence_level == "E4")
    return (_NO_PROOF,) if report["worked"] and not is_proven else ()


def _count(store: LessonStore, lesson: Lesson | None, report: Record) -> str:
    name = store.records.write(weights.FOLDER, "outcome", **report)
    if lesson and lesson.stale and report["worked"]:
        store.edit(lesson, stale=None)
    return name


def _reuse_proof(lesson: Lesson, report: Record) -> Proof | None:
    """The E4 proof that an outcome would give, if it would stand and the lesson has none."""
    if not report["worked"] or not report["digest"] or lesson.evidence_level == "E4":
        return None
    proof = Proof("E4", day_of(report), report["by"], digest=report["digest"])
    # A reporter's name is redacted, so the author's must be too for the two to compare.
    authors = (lesson.author, text.cleaned_line(lesson.author))
    stands = all(standing_proofs(replace(lesson, author=name, evidence=(proof,))) for name in authors)
    return proof if stands else None
