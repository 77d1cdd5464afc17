"""What the commands that write to a notebook share."""

import getpass
import os
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import click

from hardwon import places
from hardwon.cli.inputs import piped_logs, read_text, text_of
from hardwon.cli.lookup import as_id, lesson_named
from hardwon.cli.options import Sources
from hardwon.cli.output import print_json, print_warning, print_warnings
from hardwon.curate.notebook.adding import Recorded
from hardwon.curate.notebook.alterations import LOG_LINE, alterations
from hardwon.curate.notebook.notebook import Notebook
from hardwon.curate.notebook.records import write_file
from hardwon.curate.proving.history import git_line
from hardwon.errors import HardwonError
from hardwon.lessons.headings import SECTIONS
from hardwon.lessons.ids import UnknownLessonError
from hardwon.lessons.text import error_signature, fingerprint
from hardwon.library import Library
from hardwon.text.terminal import plain

#: The system hands a closed terminal's number out again.
_LAST_SECONDS = 24 * 60 * 60


def open_notebook(sources: Sources) -> Notebook:
    return Notebook(places.writable_folder(sources), print_warning)


def own_notebooks(sources: Sources) -> list[Notebook]:
    return [Notebook(root, print_warning) for root in places.writable_folders(sources)]


def notebook_with(name: str, sources: Sources) -> tuple[Notebook, str]:
    """The first of one's own notebooks that holds the lesson, and its full id."""
    for notebook in own_notebooks(sources):
        with suppress(UnknownLessonError):
            return notebook, notebook.lesson(as_id(name, notebook.root)).id
    full_id = lesson_named(name, sources)["id"]
    raise HardwonError(
        f"{full_id} belongs to another source. To change it, put its folder first in --source."
    )


def person(by: str | None) -> str:
    name = by or git_line(Path.cwd(), "config", "user.name")
    try:
        return re.sub("<[^<>]*>", "", name).strip() or getpass.getuser()
    except (OSError, KeyError, ImportError):
        return ""


def _last_file(notebook: Notebook) -> Path:
    """Kept apart for each terminal, or for each HARDWON_SESSION where agents share one."""
    terminal = os.getsid(0) if hasattr(os, "getsid") else os.environ.get("WT_SESSION") or os.getppid()
    caller = os.environ.get("HARDWON_SESSION") or terminal
    name = fingerprint(notebook.root.resolve(), caller, os.environ.get("HARDWON_AUTHOR"))
    return places.home() / "last" / name


def remember_last(notebook: Notebook, recorded: Recorded) -> None:
    """A recurrence is not the caller's lesson, and neither is the one before it what they now mean."""
    write_file(_last_file(notebook), b"" if recorded.recurrence else recorded.id.encode())


def chosen(id: str | None, last: bool, sources: Sources) -> tuple[Notebook, str]:
    if last == (id is not None):
        raise HardwonError("Give either a lesson's id or --last.")
    if id is not None:
        return notebook_with(id, sources)
    notebook = open_notebook(sources)
    file = _last_file(notebook)
    recent = file.is_file() and time.time() - file.stat().st_mtime < _LAST_SECONDS
    own = file.read_text("utf-8") if recent else ""
    # Once it is deleted, its id could be the ending of someone else's.
    if not notebook.has(own):
        raise HardwonError(
            "No lesson here is the last that you added in this terminal. Give the lesson's id."
        )
    return notebook, own


def advise_on_gaps(notebook: Notebook, recorded: Recorded, sources: Sources) -> None:
    """A team's CI runs `check --strict`, which wants every section."""
    lesson, is_personal = recorded.lesson, notebook.root == places.notebook_folder()
    if recorded.recurrence or is_personal or not lesson or lesson.kind == "recipe":
        return
    if gaps := [name for name in SECTIONS if name not in lesson.sections]:
        options = [f'--{name.replace("_", "-")} "..."' for name in gaps]
        options += [f'--source "{notebook.root}"'] if sources else []
        names = " and ".join(SECTIONS[name] for name in gaps)
        command = f"hardwon revise {lesson.id} {' '.join(options)}"
        click.echo(plain(f"To pass `hardwon check --strict`, add its {names}:\n  {command}"), err=True)


def report(
    as_json: bool,
    sentence: str,
    warnings: tuple[str, ...] = (),
    *,
    typed: Mapping[str, object] | None = None,
    **values: object,
) -> None:
    """`typed` is the text that the command was given to store, by field."""
    changed = {} if typed is None else {"changed": alterations(typed)}
    if as_json:
        print_json({**values, "warnings": warnings, **changed})
    else:
        click.echo(plain(sentence))
        for alteration in changed.get("changed", ()):
            click.echo(plain(alteration), err=True)
        print_warnings(warnings)


def fix_and_errors(
    fix: str | None, errors: tuple[str, ...], regex: bool
) -> tuple[str | None, list[str], str]:
    """The fix, the errors, and the excerpt around the error if that came from a log on standard input."""
    if [fix, *errors].count("-") > 1:
        raise HardwonError("Only one option can read standard input. Give the others as text.")
    piped, excerpt = _piped_failure() if "-" in errors and not regex else ("", "")
    texts = [piped if piped and error == "-" else error and read_text(error) for error in errors]
    return fix and read_text(fix), texts, excerpt


def chosen_line(errors: tuple[str, ...], texts: list[str], excerpt: str) -> dict[str, str]:
    """For `report`'s `typed`: what `fix_and_errors` took from a piped log, if it took anything."""
    return {LOG_LINE: texts[errors.index("-")]} if excerpt else {}


def _piped_failure() -> tuple[str, str]:
    logs = piped_logs()
    # The failures do not depend on the lessons, and the notebook is the one source that is always there.
    library = Library([places.notebook_folder()], lambda _: None)
    for log in logs:
        for first in library.diagnose(log.data).failures[:1]:
            # The line as printed, if the excerpt has it, so that the lesson quotes nothing twice.
            entry, lines = error_signature(log.data), [first.text, *first.excerpt.splitlines()]
            printed = next((line for line in lines if entry and error_signature(line) == entry), entry)
            return printed or first.text, first.excerpt
    return text_of(logs), ""
