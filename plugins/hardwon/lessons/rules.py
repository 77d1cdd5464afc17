"""The rules that one file can be held to once it is read."""

from dataclasses import replace

from hardwon.lessons.conflicts import check_conflicts
from hardwon.lessons.declarations import check_declarations
from hardwon.lessons.evidence import proof_flaws
from hardwon.lessons.frontmatter import Document
from hardwon.lessons.headings import SECTIONS
from hardwon.lessons.model import Lesson, Report
from hardwon.safety.markdown import scan_lesson
from hardwon.search.signatures import literal_problem, pattern_problem
from hardwon.text.redact import find_secrets, redact


def check_lesson(lesson: Lesson, text: str, document: Document, report: Report) -> Lesson:
    """Reports what is wrong, and gives the lesson back with its safety warnings."""
    check_conflicts(lesson, text, report)
    _check_sections(lesson, report)
    _check_signatures(lesson, document, report)
    check_declarations(lesson, document, report)
    _check_evidence(lesson, document, report)
    warnings = _check_safety(lesson, text, report)
    return replace(lesson, warnings=warnings) if warnings else lesson


def check_secrets(text: str, report: Report) -> None:
    """Runs last, because another problem's message may quote the secret."""
    if secrets := find_secrets(text):
        report.problems[:] = [replace(one, message=redact(one.message)) for one in report.problems]
    for line, kind, _, warns in {secret.line: secret for secret in reversed(secrets)}.values():
        message = f"this line holds a secret ({kind}); revoke it and write a placeholder such as <TOKEN>"
        if warns:
            report.warn(line, "secret", message)
        else:
            report.error(line, "secret", message)


def _item_lines(document: Document, name: str, count: int) -> list[int]:
    if not count:
        return []
    entry = document.entries[name]
    return entry.item_lines if len(entry.item_lines) == count else [entry.line] * count


def _check_sections(lesson: Lesson, report: Report) -> None:
    needed = ["fix"] if lesson.kind == "recipe" else SECTIONS
    for section in needed:
        if section not in lesson.sections:
            name = SECTIONS[section]
            message = f"{name} is missing or empty; write it under `## {name}`"
            report.warn(lesson.body_line, "missing-section", message)


def _check_signatures(lesson: Lesson, document: Document, report: Report) -> None:
    for name, entries, refusal, code in (
        ("errors", lesson.literals, literal_problem, "bad-error-line"),
        ("patterns", lesson.patterns, pattern_problem, "bad-pattern"),
    ):
        for entry, line in zip(entries, _item_lines(document, name, len(entries)), strict=True):
            if reason := refusal(entry):
                report.error(line, code, f"`{name}`: {reason}")


def _check_evidence(lesson: Lesson, document: Document, report: Report) -> None:
    lines = _item_lines(document, "evidence", len(lesson.evidence))
    for proof, flaw, line in zip(lesson.evidence, proof_flaws(lesson), lines, strict=True):
        if flaw:
            report.warn(line, "void-proof", f"the {proof.level} proof is void: {flaw}; renew or remove it")
    if lesson.claimed_level > lesson.evidence_level:
        message = (
            f"{lesson.claimed_level} has no standing proof, so {lesson.evidence_level} is shown; "
            "add the proof under `evidence` or lower the level"
        )
        report.warn(lesson.lines["evidence_level"], "unproven-level", message)


def _check_safety(lesson: Lesson, text: str, report: Report) -> tuple[str, ...]:
    warnings = []
    for finding in scan_lesson(text, lesson.body_line):
        if reason := lesson.accepts.get(finding.code):
            warnings.append(f"{finding.message} (accepted by the author: {reason[:500]})")
        else:
            warnings.append(finding.message)
            advice = f"If it is intended, add `accepts: {{{finding.code}: the reason}}`"
            report.warn(finding.line, finding.code, f"{finding.message.rstrip('.')}. {advice}")
    return tuple(dict.fromkeys(warnings))
