"""Put lessons' evidence to the test: the reproduction, the search for its output, and git's history."""

import datetime
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from hardwon.curate.proving.history import History, same_request
from hardwon.curate.proving.reproduction import Reproducer, Verdict, has_reproduction
from hardwon.lessons.evidence import standing_proofs
from hardwon.lessons.folder import read_folder
from hardwon.lessons.model import Lesson, Proof
from hardwon.lessons.proofs import record_proof
from hardwon.library import Library

#: More causes of one message than this help no reader.
_CAUSES = 10


class Prover:
    """Without a reproducer, no reproduction is run."""

    def __init__(self, root: Path, reproducer: Reproducer | None) -> None:
        self._root, self._reproducer = root, reproducer
        self._history = History(root)
        # Unreadable files are the caller's to report.
        self._library = Library([root], warn=lambda _: None)

    def judge(self, lessons: Sequence[Lesson], jobs: int = 1) -> Iterator[Verdict]:
        """A verdict for each lesson, in order. Writes nothing."""
        with ThreadPoolExecutor(jobs) as pool:
            try:
                yield from pool.map(self._verdict, lessons)
            except BaseException:
                if self._reproducer:
                    self._reproducer.stop()
                raise

    def record(self, lesson: Lesson, verdict: Verdict) -> list[str]:
        """Writes the proofs that the lesson has earned and lacks, and gives their levels."""
        if verdict.status == "failed":
            return []
        earned = [self._history.merged_proof(lesson)]
        if verdict.status == "passed":
            earned.insert(0, Proof("E1", datetime.date.today(), tools=verdict.tools))
        return [proof.level for proof in earned if proof and record_proof(self._root, lesson, proof)]

    def _verdict(self, lesson: Lesson) -> Verdict:
        evidence_line = lesson.lines.get("evidence", 1)
        if reason := self._unsupported_request(lesson):
            return Verdict("failed", reason, evidence_line)
        if not has_reproduction(lesson):
            if any(proof.level == "E1" for proof in lesson.evidence):
                reason = "it has an E1 proof but no `sh fail` block; add the reproduction or remove the proof"
                return Verdict("failed", reason, evidence_line)
            return Verdict("no-reproduction", "it has no `sh fail` block", lesson.body_line)
        if not self._reproducer:
            return Verdict("not-run", "there is nowhere to run it")
        verdict = self._reproducer.reproduce(lesson)
        if verdict.status == "passed" and (reason := self._not_found(lesson, verdict.output)):
            return replace(verdict, status="failed", reason=reason, line=lesson.lines.get("errors", 1))
        return verdict

    def _not_found(self, lesson: Lesson, output: str) -> str | None:
        flaw = lesson.status != "archived" and finding_flaw(self._library, lesson, output)
        return f"a search for its own output {flaw}" if flaw and lesson.id not in self._superseded else None

    @cached_property
    def _superseded(self) -> set[str]:
        return {id for lesson in read_folder(self._root).lessons for id in lesson.supersedes}

    def _unsupported_request(self, lesson: Lesson) -> str | None:
        refs = [proof.ref for proof in standing_proofs(lesson) if proof.level == "E2"]
        if not refs or not self._history.available:
            return None
        real = self._history.merged_proof(lesson)
        for ref in refs:
            if not real or not same_request(ref, real.ref):
                origin = real.ref if real else "no merged pull request"
                return f"its E2 proof names {ref}, but in git the fix comes from {origin}; remove the proof"
        return None


def finding_flaw(library: Library, lesson: Lesson, output: str) -> str | None:
    """None if the lesson comes first, or is one of several causes and has a Check to tell it by."""
    answer = library.search(output, limit=_CAUSES) if output.strip() else None
    if not answer or not answer.results:
        return "finds no match; put more of the error line in `errors`, and look at `unless` and `only_when`"
    first = answer.results[0]
    causes = [one for one in answer.results if one.matched_line == first.matched_line]
    if answer.ambiguous and lesson.id in (one.id for one in causes):
        others = ", ".join(one.id for one in causes if one.id != lesson.id)
        advice = "add a Check section, or `when`, `unless` or `only_when`"
        return None if lesson.sections.get("check") else f"cannot tell it from {others}; {advice}"
    if first.id != lesson.id:
        return f"finds {first.id} first; make their `errors` differ, or share the entry and add `when`"
    return None
