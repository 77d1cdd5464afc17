"""`hardwon prove` and `hardwon approve`, which give a lesson its evidence."""

import os
import sys
from collections import Counter
from dataclasses import asdict, replace
from pathlib import Path

import click

from hardwon.cli import completers
from hardwon.cli.commands.check import annotation
from hardwon.cli.lookup import folder_with, named
from hardwon.cli.options import Sources, json_option, source_option
from hardwon.cli.output import print_json, styled
from hardwon.curate.proving.history import changed_files, git_line
from hardwon.curate.proving.prove import Prover
from hardwon.curate.proving.reproduction import Reproducer, Status, Verdict, has_reproduction
from hardwon.curate.proving.sandbox import Bubblewrap, NoSandboxError, Unsandboxed
from hardwon.errors import HardwonError
from hardwon.lessons import proofs
from hardwon.lessons.files import lesson_id
from hardwon.lessons.model import Lesson, Problem
from hardwon.text.redact import redact
from hardwon.text.terminal import inert_line, is_terminal, plain, with_progress

_SHOWN_LINES = 20
_COLOURS: dict[Status, str] = {
    "passed": "green",
    "failed": "red",
    "not-run": "yellow",
    "no-reproduction": "yellow",
}


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1, shell_complete=completers.own_lessons)
@source_option
@click.option("--check", is_flag=True, help="Write nothing. For CI.")
@click.option("--changed", metavar="REV", help="Only lessons changed since this branch left REV.")
@click.option("--fetch", is_flag=True, help="Download the pinned `packages` that are not in the cache yet.")
@click.option("--require-all", is_flag=True, help="Fail if a reproduction lacks a tool that it needs.")
@click.option(
    "--jobs", "-j", type=click.IntRange(1), metavar="N", help="Lessons at once. Default: one a core."
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=30,
    metavar="SECONDS",
    help="For each of a lesson's two runs. Default: 30.",
)
@click.option("--unsandboxed", is_flag=True, help="Run without bubblewrap, with your rights and network.")
@click.option("--annotate", is_flag=True, help="Also print failures as GitHub annotations.")
@json_option
def prove(
    ids: tuple[str, ...],
    sources: Sources,
    check: bool,
    changed: str | None,
    fetch: bool,
    require_all: bool,
    jobs: int | None,
    timeout: float,
    unsandboxed: bool,
    annotate: bool,
    as_json: bool,
) -> None:
    """Run lessons' reproductions in a sandbox, and record the proofs that they earn.

    A lesson passes if its command fails with one of its errors, its verification passes after the
    fix and not before, and a search for the output finds it first. Exits with 1 if one fails.

    \b
    Examples:
      hardwon prove python/externally-managed
      hardwon prove --check --changed origin/main
    """
    root, folder = folder_with(ids, sources)
    lessons, broken = named(root, folder, ids)
    if changed is not None:
        files = changed_files(root, changed)
        lessons = [lesson for lesson in lessons if lesson.file in files]
        broken = [problem for problem in broken if problem.path in files]
    any_to_run = any(map(has_reproduction, lessons))
    prover = Prover(root, Reproducer(_place(unsandboxed), timeout, fetch) if any_to_run else None)
    verdicts = {problem.path: Verdict("failed", problem.message, problem.line) for problem in broken}
    judged = with_progress(prover.judge(lessons, jobs or _cores()), len(lessons), "Proving", least=1)
    try:
        verdicts.update(zip((lesson.file for lesson in lessons), judged, strict=True))
    finally:
        # Only now, as each write would have the folder indexed again. Ctrl-C keeps what was proved.
        recorded = {} if check else _record(prover, lessons, verdicts)
    failing = {"failed", "not-run"} if require_all else {"failed"}
    counts = Counter(verdict.status for verdict in verdicts.values())
    rows = []
    for file, whole in sorted(verdicts.items()):
        verdict, levels = _shortened(whole), recorded.get(file, [])
        rows.append({"id": lesson_id(file), **asdict(verdict), "recorded": levels})
        if not as_json and (ids or levels or verdict.status != "no-reproduction"):
            _print(root, file, verdict, levels)
            if annotate and verdict.status in failing:
                path = (root / file).as_posix()
                click.echo(annotation(Problem(path, verdict.line, "error", "prove", verdict.reason)))
    if as_json:
        print_json({**{status.replace("-", "_"): counts[status] for status in _COLOURS}, "lessons": rows})
    else:
        click.echo(
            f"{counts['passed']} passed, {counts['failed']} failed, {counts['not-run']} not run, "
            f"{counts['no-reproduction']} without a reproduction."
        )
    if failing & counts.keys():
        raise SystemExit(1)


def _place(unsandboxed: bool) -> Unsandboxed:
    if unsandboxed:
        return Unsandboxed()
    try:
        return Bubblewrap()
    except NoSandboxError as error:
        risk = f"{error}, so the lessons' commands would run with your rights, files and network."
        if is_terminal(sys.stdin) and click.confirm(plain(f"{risk} Run them?"), err=True):
            return Unsandboxed()
        advice = "Nothing was run. Set up bubblewrap, or read the lessons and pass --unsandboxed."
        raise HardwonError(f"{risk} {advice}") from error


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _record(prover: Prover, lessons: list[Lesson], verdicts: dict[str, Verdict]) -> dict[str, list[str]]:
    """A file that cannot be written fails its own lesson and no other."""
    recorded = {}
    for lesson in [one for one in lessons if one.file in verdicts]:
        try:
            recorded[lesson.file] = prover.record(lesson, verdicts[lesson.file])
        except HardwonError as error:
            verdicts[lesson.file] = Verdict("failed", str(error))
    return recorded


def _shortened(verdict: Verdict) -> Verdict:
    lines = redact(plain(verdict.output)).rstrip().splitlines()[-_SHOWN_LINES:]
    return replace(verdict, output="\n".join(line[:300] for line in lines))


def _print(root: Path, file: str, verdict: Verdict, recorded: list[str]) -> None:
    label = {"no-reproduction": "not run"}.get(verdict.status, verdict.status.replace("-", " "))
    notes = [verdict.reason] if verdict.reason and verdict.status != "failed" else []
    notes += [f"recorded {' and '.join(recorded)}"] if recorded else []
    name = lesson_id(file) + (f" ({'; '.join(notes)})" if notes else "")
    click.echo(styled(f"{label:<8}", _COLOURS[verdict.status]) + inert_line(name))
    if verdict.status == "failed":
        click.echo(inert_line(f"        at {(root / file).as_posix()}:{verdict.line}: {verdict.reason}"))
    if verdict.status != "passed":
        for line in verdict.output.splitlines():
            click.echo(styled(inert_line(f"        | {line}"), dim=True))


@click.command()
@click.argument("id", shell_complete=completers.own_lessons)
@click.option("--by", metavar="NAME", envvar="HARDWON_AUTHOR", help="Who approves. Default: git's user.name.")
@source_option
def approve(id: str, by: str | None, sources: Sources) -> None:
    """Approve a lesson's fix as a maintainer (E3), and publish it if it is a draft.

    The approval is void once the fix changes.

    \b
    Example:
      hardwon approve python/externally-managed --by @maintainer
    """
    root, folder = folder_with([id], sources)
    lessons, broken = named(root, folder, [id])
    if broken:
        raise HardwonError(f"{broken[0]}. Mend it, then approve the lesson.")
    (lesson,) = lessons
    if by is None:
        by = git_line(root, "config", "user.name")
    if not proofs.approve(root, lesson, by):
        click.echo(plain(f"{lesson.id} already has this approval."))
    else:
        click.echo(plain(f"Approved {'and published ' if lesson.status == 'draft' else ''}{lesson.id} (E3)."))
