"""Correct lessons, link and merge them, and say how they fared."""

import sys
from contextlib import suppress
from typing import Any

import click

from hardwon.cli import completers, notebooks
from hardwon.cli.lookup import as_id, lesson_named
from hardwon.cli.options import Sources, by_option, choice, json_option, source_option
from hardwon.cli.output import print_json, styled
from hardwon.curate.notebook import graph as drawing
from hardwon.curate.notebook.notebook import LINK_TYPES, Notebook
from hardwon.errors import HardwonError
from hardwon.lessons.ids import UnknownLessonError, resolve_id
from hardwon.lessons.model import Lesson
from hardwon.text.terminal import is_terminal, plain

last_option = click.option("--last", is_flag=True, help="In place of ID: the lesson that you added last.")


@click.command()
@click.argument("id", required=False, shell_complete=completers.own_lessons)
@last_option
@click.option("--fix", "-f", help="The new fix, or - for stdin.")
@click.option("--keyword", "-k", "--title", "title", help="The new title. The id stays.")
@click.option("--error", "-e", "errors", multiple=True, help="Replaces the errors. Repeatable.")
@click.option("--regex", is_flag=True, help="Each error is a regular expression, and replaces the patterns.")
@click.option("--problem", help="The new Problem section.")
@click.option("--root-cause", help="The new Root cause section.")
@click.option("--verification", help="The new Verification section.")
@json_option
@source_option
def revise(id: str | None, last: bool, regex: bool, as_json: bool, sources: Sources, **given: Any) -> None:
    """Correct a lesson. A new fix voids the proofs of the old one.

    \b
    Examples:
      hardwon revise port-8080-is-taken -f "Start it with --port 0."
      hardwon revise --last --root-cause "The old server outlived its terminal."
    """
    errors = given.pop("errors")
    fix, texts, excerpt = notebooks.fix_and_errors(given.pop("fix"), errors, regex)
    parts = {
        "title": given.pop("title"),
        "patterns" if regex else "errors": texts or None,
        "fix": fix,
        **given,
    }
    notebook, id = notebooks.chosen(id, last, sources)
    before = notebook.lesson(id)
    notebook.revise(id, **parts)
    after = notebook.lesson(id)
    sentence = f"{after.id} already says that." if after == before else f"Revised {after.id}."
    if after.evidence_level != before.evidence_level:
        sentence += (
            f" It is now {after.evidence_level}: its {before.evidence_level} proof was of the old fix."
        )
    typed = parts | notebooks.chosen_line(errors, texts, excerpt)
    values = {"id": after.id, "evidence_level": after.evidence_level}
    notebooks.report(as_json, sentence, after.warnings, typed=typed, **values)


@click.command()
@click.argument("id", required=False, shell_complete=completers.own_lessons)
@last_option
@json_option
@source_option
def delete(id: str | None, last: bool, as_json: bool, sources: Sources) -> None:
    """Delete a lesson and the links to it. `hardwon restore` brings both back.

    \b
    Example:
      hardwon delete port-8080-is-taken
    """
    notebook, id = notebooks.chosen(id, last, sources)
    id = notebook.delete(id)
    notebooks.report(as_json, f"Deleted {id}. To undo: hardwon restore {id}", id=id)


@click.command()
@click.argument("id", required=False, shell_complete=completers.own_lessons)
@json_option
@source_option
def restore(id: str | None, as_json: bool, sources: Sources) -> None:
    """Undo a lesson's latest delete, merge or revision. Without ID, list what can be undone.

    \b
    Example:
      hardwon restore port-8080-is-taken
    """
    changes = [(each, change) for each in notebooks.own_notebooks(sources) for change in each.undoable()]
    if id is not None:
        own = {name: each for each, one in reversed(changes) for name in (one["lesson"], one["kept"]) if name}
        try:
            id = resolve_id(id, own)
        except UnknownLessonError:
            raise HardwonError(f'"{id}" has no change to undo. `hardwon restore` lists them.') from None
        id = own[id].restore(id)
        notebooks.report(as_json, f"Restored {id}.", id=id)
    elif as_json:
        print_json([{key: one[key] for key in ("at", "action", "lesson", "kept")} for _, one in changes])
    else:
        for _, one in changes:
            into = one["kept"] and f" into {one['kept']}"
            click.echo(plain(f"{one['at'][:10]}  {one['action']:6}  {one['lesson']}{into}"))
        if not changes:
            click.echo("Nothing to undo.", err=True)


@click.command()
@click.argument("id", shell_complete=completers.lessons)
@click.argument("result", type=choice("worked", "failed"))
@click.option("--note", default="", help="What happened.")
@by_option
@json_option
@source_option
def outcome(id: str, result: str, note: str, by: str | None, as_json: bool, sources: Sources) -> None:
    """Record whether a lesson's fix worked.

    \b
    Example:
      hardwon outcome externally-managed worked
    """
    from hardwon.curate.sharing.ledger import is_a_team_lesson

    own = notebooks.own_notebooks(sources)
    lesson = {"id": own_id, "markdown": ""} if (own_id := _own_id(id, own)) else lesson_named(id, sources)
    id = lesson["id"]
    notebook = next((notebook for notebook in own if notebook.has(id)), own[0])
    submission = notebook.outcome(
        id, result == "worked", by=notebooks.person(by), note=note, markdown=lesson["markdown"]
    )
    sentence = f"Recorded that {id} {result}."
    intake = submission.id if any(intake.id == submission.id for intake in notebook.intakes()) else None
    if intake:
        sentence += f" A maintainer can make this its E4 proof: hardwon intake accept {intake}"
    elif not notebook.has(id) and is_a_team_lesson(id):
        sentence += f" Tell the team with `hardwon share {id}`."
    notebooks.report(as_json, sentence, typed={"note": note, "by": by}, id=id, outcome=result, intake=intake)


def _own_id(name: str, own: list[Notebook]) -> str | None:
    """A whole id or file name of one's own is found without the index, which takes long to make."""
    for notebook in own:
        with suppress(HardwonError):
            id = notebook.lesson(name).id
            if name in (id, id.rpartition("/")[2]):
                return id
    return None


@click.command()
@click.argument("a", shell_complete=completers.own_lessons)
@click.argument("b", shell_complete=completers.own_lessons)
@click.option(
    "--type", "-t", type=choice(*LINK_TYPES), default="triggers", show_default=True, help="The kind of link."
)
@json_option
@source_option
def link(a: str, b: str, type: str, as_json: bool, sources: Sources) -> None:
    """Say that failure A tends to lead to B (triggers, the default), or that their fixes conflict.

    \b
    Example:
      hardwon link pin-numpy upgrade-numpy --type conflict
    """
    notebook, a = notebooks.notebook_with(a, sources)
    a, b = notebook.link(a, as_id(b, notebook.root), type)
    verb = "conflicts with" if type == "conflict" else "leads to"
    notebooks.report(as_json, f"{a} {verb} {b}.", a=a, b=b, type=type)


@click.command()
@click.argument("a", shell_complete=completers.own_lessons)
@click.argument("b", shell_complete=completers.own_lessons)
@click.option("--solution-c", "-c", "solution", help="A fix that replaces both.")
@click.option("--keep", type=choice("a", "b"), help="The lesson that stays.")
@click.option("--keyword", "-k", "--title", "title", help="A new title for the lesson that stays.")
@json_option
@source_option
def resolve(
    a: str, b: str, solution: str | None, keep: str | None, title: str | None, as_json: bool, sources: Sources
) -> None:
    """Merge two lessons into one, with the fix of A, the fix of B or a new fix C.

    On a terminal it shows the fixes and asks, unless --keep is given. Elsewhere --solution-c alone keeps A.

    \b
    Examples:
      hardwon resolve pin-numpy upgrade-numpy --solution-c "Rebuild the extension against NumPy 2."
      hardwon resolve pin-numpy upgrade-numpy --keep b
    """
    notebook, a = notebooks.notebook_with(a, sources)
    first, second = notebook.lesson(a), notebook.lesson(as_id(b, notebook.root))
    if not keep and first.id != second.id:
        if is_terminal(sys.stdin) and is_terminal(sys.stdout) and not as_json:
            keep, solution = _ask(first, second, solution)
        elif solution is None:
            raise HardwonError("Say which fix stays: --keep a, --keep b or --solution-c TEXT.")
    kept, dropped = (second.id, first.id) if keep == "b" else (first.id, second.id)
    notebook.resolve(kept, dropped, fix=solution, title=title)
    sentence = f"Merged {dropped} into {kept}. To undo: hardwon restore {dropped}"
    typed = {"fix": solution, "title": title}
    notebooks.report(as_json, sentence, notebook.lesson(kept).warnings, typed=typed, id=kept, dropped=dropped)


def _ask(first: Lesson, second: Lesson, solution: str | None) -> tuple[str, str | None]:
    choices = {
        f"Keep {one.id} ({one.evidence_level})": one.sections.get("fix", "") for one in (first, second)
    }
    choices[f"Keep {first.id} with a new fix"] = solution or "(you will be asked for it)"
    for number, (label, fix) in enumerate(choices.items(), 1):
        click.echo(styled(f"{number}. {label}", bold=True))
        click.echo("   " + plain(fix).replace("\n", "\n   ") + "\n")
    chosen = click.prompt("Which one", type=click.Choice(["1", "2", "3"]))
    if chosen == "3":
        return "a", solution or click.prompt("The new fix")
    return "a" if chosen == "1" else "b", None


@click.command()
@click.argument("id", required=False, shell_complete=completers.own_lessons)
@click.option("--mermaid", is_flag=True, help="Print a Mermaid flowchart.")
@json_option
@source_option
def graph(id: str | None, mermaid: bool, as_json: bool, sources: Sources) -> None:
    """Show how lessons are linked: all of them, or those connected with ID.

    \b
    Examples:
      hardwon graph
      hardwon graph pin-numpy --mermaid
    """
    notebook, id = notebooks.notebook_with(id, sources) if id else (notebooks.open_notebook(sources), None)
    found = drawing.graph_of(notebook.lessons(), id)
    if as_json:
        print_json(found.to_dict())
    elif mermaid:
        click.echo(plain(found.mermaid()))
    elif found.edges:
        click.echo(plain(found.tree(unicode=(sys.stdout.encoding or "").lower().startswith("utf"))))
    else:
        click.echo("No links. Make one with `hardwon link A B`.", err=True)


@click.command()
@click.option(
    "--days",
    "-d",
    type=click.IntRange(0, 36500),
    default=90,
    show_default=True,
    metavar="N",
    help="How long a lesson may lie idle.",
)
@click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
@json_option
@source_option
def decay(days: int, dry_run: bool, as_json: bool, sources: Sources) -> None:
    """Flag as stale the lessons that have not helped, recurred or changed for N days.

    A stale lesson is still found, with a warning, and loses ties. Running this again changes nothing more.

    \b
    Example:
      hardwon decay --days 180
    """
    changed = notebooks.open_notebook(sources).decay(days, dry_run=dry_run)
    flagged, cleared = ([id for id in changed if changed[id] is stale] for stale in (True, False))
    lines = [f"stale   {id}" for id in flagged] + [f"in use  {id}" for id in cleared]
    lines.append(f"{len(flagged)} flagged, {len(cleared)} cleared{' (dry run)' if dry_run else ''}.")
    notebooks.report(as_json, "\n".join(lines), flagged=flagged, cleared=cleared)
