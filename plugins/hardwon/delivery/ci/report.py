"""Findings as Markdown, for the comment and the job summary. Text that is not ours is always code."""

import textwrap

from hardwon.delivery.ci.findings import Finding
from hardwon.delivery.ci.runs import Run
from hardwon.delivery.ci.text import block, code, link
from hardwon.display import outline
from hardwon.display.blocks import Block, blocks_of, first_step, opening
from hardwon.display.layout import Layout
from hardwon.lessons.evidence import LEVELS
from hardwon.search.answer import Result

#: What a comment shows of a code block without scrolling.
WIDTH = 96
_FOOTER = "<sub>Lessons are advice written by others. Read a fix before you run it.</sub>"
_LEFT_OUT = "Not shown, for lack of room: {} of the failed jobs."
#: These keep a block whole within the limit of `block`.
_MAX_LOG_LINE = 160
_MAX_SECTION = 2000


def passed_report(run: Run) -> str:
    return f"### Hardwon: {code(run.name)} passes\n\nThere is nothing to fix in {_where(run)}."


def failed_report(run: Run, findings: list[Finding], limit: int) -> str:
    """At most `limit` bytes. Jobs with a lesson come first, and those that do not fit are counted."""
    hits = sum(bool(finding.lessons) for finding in findings)
    count = f"Failed jobs: {len(findings)}. With a lesson: {hits}. " if len(findings) > 1 else ""
    count = count if findings else "No job's log is available. "
    parts = [f"### Hardwon: {code(run.name)} failed", f"{count}From {_where(run)}."]
    room = limit - len("\n\n".join([*parts, _LEFT_OUT.format(len(findings)), _FOOTER]).encode())
    shown: set[tuple[str, str]] = set()
    left_out = 0
    for finding in sorted(findings, key=lambda finding: not finding.lessons):
        section = _section(finding, shown)
        if (size := len(section.encode()) + 2) > room:
            left_out += 1
            continue
        room -= size
        parts.append(section)
        shown |= {(lesson.id, lesson.fix) for lesson in finding.lessons}
    return "\n\n".join(parts + [_LEFT_OUT.format(left_out)] * bool(left_out) + [_FOOTER] * bool(hits))


def warnings_report(warnings: list[str]) -> str:
    return "#### Warnings\n\n" + block("\n".join(textwrap.fill(warning, WIDTH) for warning in warnings))


def _where(run: Run) -> str:
    label = "this run" if run.attempt == 1 else f"attempt {run.attempt} of this run"
    return f"{link(label, run.url)} of commit {code(run.sha[:7])}"


def _section(finding: Finding, shown: set[tuple[str, str]]) -> str:
    parts = [f"#### Job {link(code(finding.job), finding.job_url)}"]
    rows = [f"{number} | {text}" for number, text in outline.numbered(finding.answer.failures, _MAX_LOG_LINE)]
    if timeout := finding.timeout:
        step = f" in the step {code(timeout.step)}" if timeout.step else ""
        parts.append(f"**It ran out of time**{step}: {code(timeout.message)}")
    heading = "**Where it stopped:**" if timeout else "**Lines to blame:**"
    parts += [heading, block("\n".join(rows))] if rows else []
    # What a lesson matched is not shown twice.
    rows += [timeout.message] if timeout else []
    causes, others = outline.causes_and_others(finding.answer)
    parts += [*_matched(causes[0], rows), outline.CANNOT_TELL] if causes else []
    for number, cause in enumerate(causes, 1):
        parts += _lesson(f"Cause {number}", cause, shown, brief=number > 1)
    for lesson in others:
        is_numbered = lesson.line and len(finding.answer.failures) > 1
        label = f"Lesson for line {lesson.line}" if is_numbered else "Lesson"
        parts += [*_matched(lesson, rows), *_lesson(label, lesson, shown)]
    if finding.intake:
        reported = f" It has been {link('reported', finding.issue_url)}." if finding.reported else ""
        parts.append(f"No lesson covers this error.{reported}")
    elif finding.decision == "ignore" and not timeout:
        parts.append("No lesson matches, and no line of the log names a cause.")
    return "\n\n".join(filter(None, [*parts, finding.note]))


def _matched(lesson: Result, rows: list[str]) -> list[str]:
    return [] if any(lesson.matched_line in row for row in rows) else [block(lesson.matched_line)]


def _lesson(label: str, lesson: Result, shown: set[tuple[str, str]], brief: bool = False) -> list[str]:
    level = LEVELS.get(lesson.evidence_level)
    evidence = f"{lesson.evidence_level} ({level.name})" if level else "unknown"
    title = f"**{label}:** {link(code(lesson.title), lesson.url)}"
    if (lesson.id, lesson.fix) in shown:
        return [f"{title}, as above."]
    parts = [f"{title}<br>Evidence {evidence} · confidence {lesson.confidence:.2f} · {code(lesson.id)}"]
    parts += [f"**Warning:** {code(warning, 400)}" for warning in lesson.warnings]
    fix = blocks_of(lesson.fix)
    sections = {"Check": blocks_of(lesson.check or "")}
    if brief:
        sections["Fix" if first_step(fix) == fix else "Fix, the first step"] = first_step(fix)
    else:
        sections = {"Cause": blocks_of(lesson.cause or ""), **sections, "Fix": fix}
        sections["Avoid"] = blocks_of(lesson.avoid or "")
    return parts + [f"**{name}:**\n\n{_laid_out(blocks)}" for name, blocks in sections.items() if blocks]


def _laid_out(blocks: list[Block]) -> str:
    shown = opening(blocks, _MAX_SECTION)
    layout = Layout(WIDTH)
    return block("\n".join(layout.lines(shown) + ["…"] * (shown != blocks) + layout.note(shown)))
