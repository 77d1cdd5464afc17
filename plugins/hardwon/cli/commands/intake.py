"""`hardwon intake`: the reports that wait for review."""

from collections.abc import Mapping
from typing import Any, BinaryIO

import click

from hardwon.cli import completers, notebooks
from hardwon.cli.inputs import MAX_TEXT_BYTES, read_text
from hardwon.cli.options import Sources, by_option, json_option, source_option
from hardwon.cli.output import print_json, print_warning, styled
from hardwon.curate.notebook.inbox import Intake, Seen
from hardwon.curate.notebook.issues import issues_in, report_in
from hardwon.errors import HardwonError
from hardwon.text.encoding import decoded
from hardwon.text.terminal import plain


class _Subcommand(click.Command):
    """--json and --source mean the same before the subcommand as after it."""

    def invoke(self, ctx: click.Context) -> Any:
        if ctx.parent:
            ctx.params["as_json"] |= ctx.parent.params["as_json"]
            ctx.params["sources"] = ctx.parent.params["sources"] + ctx.params["sources"]
        return super().invoke(ctx)


@click.group(invoke_without_command=True)
@json_option
@source_option
@click.pass_context
def intake(context: click.Context, as_json: bool, sources: Sources) -> None:
    """Review reported failures, held lessons and held outcomes. Alone, it lists them.

    \b
    Examples:
      hardwon intake
      hardwon intake accept 3fa2 -f "Raise the limit to 4096."
    """
    if not context.invoked_subcommand:
        context.invoke(list_intakes, as_json=as_json, sources=sources)


intake.command_class = _Subcommand


@intake.command("list")
@json_option
@source_option
def list_intakes(as_json: bool, sources: Sources) -> None:
    """List what waits for review, the most often reported first.

    \b
    Example:
      hardwon intake list --json
    """
    waiting = notebooks.open_notebook(sources).intakes()
    if as_json:
        print_json([one.to_dict() for one in waiting])
        return
    for one in waiting:
        _print_row(one)
    if not waiting:
        click.echo("Nothing waits for review.", err=True)


def _print_row(one: Intake) -> None:
    click.echo(f"{styled(one.id, bold=True)}  {one.count:>3}x  {one.type:7}  {plain(one.summary)}")


@intake.command()
@click.argument("id", shell_complete=completers.intakes)
@json_option
@source_option
def show(id: str, as_json: bool, sources: Sources) -> None:
    """Print all of one intake.

    \b
    Example:
      hardwon intake show 3fa2
    """
    content = notebooks.open_notebook(sources).intake(id).to_dict()
    if as_json:
        print_json(content)
    else:
        _print_fields(content)


def _print_fields(fields: Mapping[str, Any]) -> None:
    for name, value in fields.items():
        if isinstance(value, dict):
            _print_fields(value)
        elif value not in ("", []):
            text = "\n".join(map(str, value)) if isinstance(value, list) else str(value)
            click.echo(styled(f"{name}:".ljust(14), bold=True) + plain(text).replace("\n", "\n" + " " * 14))


@intake.command()
@click.argument("problem")
@click.option("--error", "-e", default="", help="The error as printed, or - for stdin.")
@click.option("--tried", default="", help="What did not help.")
@click.option("--fix", "-f", default="", help="What did, if anything.")
@by_option
@json_option
@source_option
def submit(
    problem: str, error: str, tried: str, fix: str, by: str | None, as_json: bool, sources: Sources
) -> None:
    """Report a failure that has no lesson yet.

    \b
    Example:
      make 2>&1 | hardwon intake submit "The link step fails" -e -
    """
    error = error and read_text(error)
    submission = notebooks.open_notebook(sources).submit_intake(
        problem, error=error, what_tried=tried, fix=fix, source=notebooks.person(by)
    )
    again = f", {submission.count} times so far" if submission.duplicate else ""
    typed = {"problem": problem, "error": error, "what_tried": tried, "fix": fix, "by": by}
    notebooks.report(as_json, f"Reported as {submission.id}{again}.", (), typed=typed, **vars(submission))


@intake.command("import")
@click.argument("file", type=click.File("rb"))
@click.option("--by", default="", help="Who reported it. Default: the issue's author, if FILE is JSON.")
@json_option
@source_option
def import_issues(file: BinaryIO, by: str, as_json: bool, sources: Sources) -> None:
    """Take in what readers of the site reported: a fix that worked or did not, or a failure with no lesson.

    FILE, or - for stdin, is a report's text, or issues as JSON from GitHub or GitLab.
    Each waits for review. An issue with an address counts once, however often it is imported.

    \b
    Example:
      gh issue list --json body,author,url | hardwon intake import -
    """
    name = "Standard input" if getattr(file, "name", "<stdin>") == "<stdin>" else file.name
    data = file.read(MAX_TEXT_BYTES + 1)
    try:
        if len(data) > MAX_TEXT_BYTES:
            raise HardwonError("it is over the limit of 32 MiB")
        issues = issues_in(decoded(data))
    except HardwonError as error:
        raise HardwonError(f"{name} was not imported: {error}.") from error
    notebook = notebooks.open_notebook(sources)
    taken, skipped = [], []
    for number, issue in enumerate(issues, 1):
        try:
            if not (report := report_in(issue.body)):
                raise HardwonError("it has neither `Lesson:` and `Outcome:` lines nor a Problem heading")
            held = notebook.hold_report(report, by=by or issue.author, ref=issue.url)
        except HardwonError as error:
            where = issue.url or (f"Issue {number} of {name}" if len(issues) > 1 else name)
            skipped.append(f"{where} was not imported: {str(error).rstrip('.')}.")
            if len(issues) == 1:
                raise HardwonError(skipped[0]) from error
            continue
        if not isinstance(held, Seen):
            taken.append(held.id)
    known = len(issues) - len(taken) - len(skipped)
    if as_json:
        print_json({"imported": taken, "already_imported": known, "skipped": skipped})
        return
    for one in notebook.intakes():
        if one.id in taken:
            _print_row(one)
    for reason in skipped:
        print_warning(reason)
    advice = " Review with `hardwon intake accept ID` or `reject ID`." if taken else ""
    click.echo(f"{len(taken)} imported, {known} imported before, {len(skipped)} skipped.{advice}")


@intake.command()
@click.argument("id", shell_complete=completers.intakes)
@click.option("--fix", "-f", default="", help="The fix, or - for stdin. Needed if the report has none.")
@click.option("--keyword", "-k", "--title", "title", default="", help="The lesson's title.")
@click.option("--error", "-e", "errors", multiple=True, help="The errors to match, in place of the report's.")
@click.option("--domain", "-d", default="", help="The subject area.")
@click.option("--root-cause", default="", help="Why it happens.")
@click.option("--verification", default="", help="How to tell that it is mended.")
@by_option
@json_option
@source_option
def accept(id: str, fix: str, by: str | None, as_json: bool, sources: Sources, **details: Any) -> None:
    """Make a report or a held lesson a lesson, or count a held outcome.

    A report that a fix worked, from someone other than its author, becomes the lesson's E4 proof.

    \b
    Example:
      hardwon intake accept 3fa2 -k "Too many open files" -f "Raise the limit to 4096."
    """
    notebook = notebooks.open_notebook(sources)
    makes_lesson = notebook.intake(id).type != "outcome"
    fix = fix and read_text(fix)
    recorded = notebook.accept(id, fix=fix, by=notebooks.person(by), **details)
    level = notebook.lesson(recorded.id).evidence_level if notebook.has(recorded.id) else None
    sentence = f"Accepted: {recorded.id}{f' is at {level}' if level else ''}."
    values = {"id": recorded.id, "recurrence": recorded.recurrence, "evidence_level": level}
    notebooks.report(as_json, sentence, recorded.warnings, typed={**details, "fix": fix, "by": by}, **values)
    if makes_lesson and not as_json:
        notebooks.advise_on_gaps(notebook, recorded, sources)


@intake.command()
@click.argument("id", shell_complete=completers.intakes)
@click.option("--reason", default="", help="Why, for the record.")
@by_option
@json_option
@source_option
def reject(id: str, reason: str, by: str | None, as_json: bool, sources: Sources) -> None:
    """Take an intake off the list. Its records stay.

    \b
    Example:
      hardwon intake reject 3fa2 --reason "A typo in the reporter's script."
    """
    id = notebooks.open_notebook(sources).reject(id, by=notebooks.person(by), reason=reason)
    notebooks.report(as_json, f"Rejected {id}.", typed={"reason": reason, "by": by}, id=id)
