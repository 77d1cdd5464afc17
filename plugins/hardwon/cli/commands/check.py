"""`hardwon check`: report a folder's problems, and mend its form."""

from dataclasses import asdict, replace
from pathlib import Path

import click

from hardwon.cli.lookup import own_folders
from hardwon.cli.options import choice
from hardwon.cli.output import print_json, styled
from hardwon.errors import HardwonError
from hardwon.lessons.advice import advice_on
from hardwon.lessons.edit import edit_file
from hardwon.lessons.folder import read_folder
from hardwon.lessons.model import Lesson, Problem
from hardwon.text.terminal import counted, inert_line, plain


@click.command()
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option(
    "--fix", is_flag=True, help="Rewrite files in the canonical form. One with an error is left alone."
)
@click.option(
    "--format",
    "output",
    type=choice("text", "json", "github"),
    default="text",
    help="text for people, json for programs, github for annotations in a workflow.",
)
@click.option(
    "--duplicates",
    metavar="REV",
    help="Also warn where a lesson changed since REV is like another. This never fails the check.",
)
def check(folder: Path | None, strict: bool, fix: bool, output: str, duplicates: str | None) -> None:
    """Report every problem in a folder of lessons.

    DIR is the project's lessons folder unless given, or outside a project the personal notebook.
    Exits with 1 if there is an error, or under --strict a warning.

    \b
    Example:
      hardwon check lessons --strict
    """
    root = folder or own_folders(())[0]
    found = read_folder(root)
    fixed, failures = _fix(root, found.lessons) if fix else ([], [])
    if fixed:
        found = read_folder(root)
    advice = _duplicates(root, found.lessons, duplicates) if duplicates else []
    advice += [problem for lesson in found.lessons for problem in advice_on(lesson)]
    problems = sorted(found.problems + failures + advice)
    problems = [replace(one, path=(root / one.path).as_posix()) for one in problems]
    errors = sum(problem.severity == "error" for problem in problems)
    warnings = len(problems) - errors
    if output == "json":
        totals = {"lessons": len(found.lessons), "errors": errors, "warnings": warnings}
        print_json({**totals, "fixed": fixed, "problems": [asdict(problem) for problem in problems]})
    else:
        for problem in problems:
            click.echo(annotation(problem) if output == "github" else _line(problem))
        summary = f"{counted(len(found.lessons), 'lesson')} read, "
        summary += f"{counted(errors, 'error')}, {counted(warnings, 'warning')}"
        click.echo(f"{summary}, {counted(len(fixed), 'file')} rewritten." if fix else f"{summary}.")
    if errors or (strict and warnings > len(advice)):
        raise SystemExit(1)


def _duplicates(root: Path, lessons: list[Lesson], revision: str) -> list[Problem]:
    from hardwon.curate.proving.duplicates import near_duplicates
    from hardwon.curate.proving.history import changed_files

    return list(near_duplicates(root, lessons, changed_files(root, revision)))


def _fix(root: Path, lessons: list[Lesson]) -> tuple[list[str], list[Problem]]:
    fixed, failures = [], []
    for lesson in lessons:
        try:
            if edit_file(root, lesson.file):
                fixed.append((root / lesson.file).as_posix())
        except (HardwonError, OSError) as error:
            failures.append(Problem(lesson.file, 1, "error", "not-fixed", str(error)))
    return fixed, failures


def _line(problem: Problem) -> str:
    return styled(inert_line(str(problem)), "red" if problem.severity == "error" else None)


def annotation(problem: Problem) -> str:
    def escaped(text: str) -> str:
        return plain(text).replace("%", "%25").replace("\n", "%0A")

    file = escaped(problem.path).replace(":", "%3A").replace(",", "%2C")
    where = f"file={file},line={problem.line},title={problem.code}"
    return f"::{problem.severity} {where}::{escaped(problem.message)}"
