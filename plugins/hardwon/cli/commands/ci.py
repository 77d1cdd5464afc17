"""`hardwon ci`: act on GitHub, or print the lesson anywhere else."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from hardwon import places
from hardwon.cli.answers import AnswerView
from hardwon.cli.options import Sources, choice, json_option, source_option
from hardwon.cli.output import print_warning
from hardwon.delivery.ci import intake, runner
from hardwon.delivery.ci.action import Action, Settings, sample
from hardwon.delivery.ci.findings import examine, overall
from hardwon.delivery.ci.text import clean_line
from hardwon.errors import HardwonError
from hardwon.library import Library
from hardwon.text.terminal import inert, plain

_EXIT_CODES = {"hit": 0, "skip": 0, "intake": 1, "ignore": 1, "error": 2}


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _annotated():
            return super().parse_args(ctx, args)


@click.command(cls=_Command, context_settings={"auto_envvar_prefix": "HARDWON_CI"})
@click.option(
    "--log-file", default="", metavar="FILE", help="The log or its archive, or - for standard input."
)
@click.option("--error", default="", help="The error as text. --log-file wins.")
@source_option
@click.option(
    "--mode",
    type=choice("suggest-only", "suggest-and-intake"),
    default="suggest-only",
    show_default=True,
    help="Whether to report an error that no lesson covers.",
)
@click.option("--intake-url", default="", metavar="URL", help="Report to this server, not as an issue.")
@click.option("--origin", default="ci", show_default=True, help="Who reports.")
@click.option("--what-tried", default="", help="What did not help, for the report.")
@click.option("--comment/--no-comment", default=True, help="On GitHub, keep a comment on the pull request.")
@click.option("--comment-key", default="", help="Tells apart the comments of one job.")
@click.option("--pr-number", type=click.IntRange(1), metavar="N", help="The pull request to comment on.")
@click.option("--passed", is_flag=True, help="Search nothing, and let the comment say that the job passes.")
@click.option("--exit-zero", is_flag=True, help="Exit with 0 unless the call itself is wrong.")
@json_option
def ci(exit_zero: bool, as_json: bool, sources: Sources, **options: Any) -> None:
    """Find the lessons for a failed CI run.

    In GitHub Actions it reads the failed jobs' logs, writes the job summary and keeps a comment on the pull
    request. Anywhere else it prints the lesson for --log-file or --error. Exits with 1 if none matches.

    \b
    Examples:
      hardwon ci --log-file build.log
      hardwon ci --log-file build.log --mode suggest-and-intake --intake-url https://lessons.example.com
    """
    listed = filter(None, map(str.strip, os.environ.get("HARDWON_CI_LESSONS", "").splitlines()))
    settings = Settings(sources=sources or tuple(listed), **options)
    with _annotated():
        if settings.intake_url and not places.is_url(settings.intake_url):
            raise HardwonError("The intake URL must start with http:// or https://.")
        on_github = runner.in_github() and not as_json
        decision = Action(settings).perform() if on_github else _print_result(settings, as_json)
    raise SystemExit(0 if exit_zero else _EXIT_CODES[decision])


@contextmanager
def _annotated() -> Iterator[None]:
    """On GitHub a refusal is an annotation, since it can quote an input that holds a workflow command."""
    try:
        yield
    except (HardwonError, click.UsageError, OSError) as error:
        if not runner.in_github():
            raise
        runner.say(error.format_message() if isinstance(error, click.UsageError) else str(error), "error")
        runner.set_outputs({"decision": "error"})
        raise SystemExit(2) from error


def _print_result(settings: Settings, as_json: bool) -> str:
    if settings.passed:
        return "skip"
    if settings.reports and not settings.intake_url:
        raise HardwonError("Outside GitHub Actions, reports go to a server. Name it with --intake-url.")
    if not (logs := settings.given_logs()):
        raise HardwonError("There is no log to search. Give --log-file FILE or --error TEXT.")

    def warn(message: str) -> None:
        print_warning(inert(clean_line(message, runner.MAX_MESSAGE)))

    library = Library(settings.sources or places.default_sources(), warn)
    findings = [examine(library, log, settings.log_file) for log in logs]
    first = overall(findings) or findings[0]
    if settings.reports:
        server = intake.to_server(settings.intake_url)
        intake.report_all(findings, server, settings.origin, settings.what_tried, warn)
    if as_json:
        # The escape keeps a runner from seeing a command, and any JSON reader undoes it.
        click.echo(json.dumps(sample(first), indent=2).replace("#", r"\u0023"))
        return first.decision
    view = AnswerView(None)
    parts = [
        view.files([(one.job, one.answer) for one in findings]) if logs[0].file else view.text(first.answer)
    ]
    parts += dict.fromkeys(
        f"Reported as {one.fingerprint}."
        if one.reported
        else "When you know the fix, record it with `hardwon add`."
        for one in findings
        if one.intake
    )
    click.echo(inert(plain("\n\n".join(parts))))
    return first.decision
