"""`hardwon search`, whose --last explains the command that failed last in the user's shell."""

import sys
from collections.abc import Sequence
from typing import Any

import click

from hardwon.cli.answers import answer_query, print_answers
from hardwon.cli.inputs import open_sources
from hardwon.cli.options import Sources, domain_option, evidence_option, json_option, source_option
from hardwon.cli.output import echo, print_warning, styled
from hardwon.delivery.shell import session
from hardwon.delivery.shell.screen import output_on_screen
from hardwon.errors import HardwonError
from hardwon.history.effort import origin_of
from hardwon.history.watcher import Watcher
from hardwon.library import Library
from hardwon.logs.failures import read_log
from hardwon.text.terminal import is_terminal, plain

_INTERRUPTED = 130


@click.command()
@click.argument("text", nargs=-1, metavar="TEXT...")
@click.option("--last", is_flag=True, help="Explain the command that failed last. See `hardwon shell`.")
@click.option("--limit", "-n", default=5, show_default=True, help="The most lessons to give.")
@domain_option
@evidence_option
@click.option("--model", "-m", help="Only lessons for this model or for all models.")
@click.option("--explain", is_flag=True, help="Show why each lesson ranks where it does.")
@json_option
@source_option
def search(text: tuple[str, ...], last: bool, as_json: bool, sources: Sources, **options: Any) -> None:
    """Find the lesson for an error, a whole log or a few words.

    TEXT may be - to read standard input, which may be gzip, bzip2, xz or a ZIP of logs.
    Exits with 1 if no lesson matches.

    \b
    Examples:
      hardwon search "error: externally-managed-environment"
      npm test 2>&1 | hardwon search -
      hardwon search --last
    """
    if last == bool(text):
        raise click.UsageError("Give TEXT or --last, not both." if last else "Missing argument 'TEXT...'.")
    if last:
        raise SystemExit(_explain_last(sources, as_json, **options))
    raise SystemExit(answer_query(text, sources, as_json, **options))


def _explain_last(sources: Sequence[str], as_json: bool, explain: bool, **options: Any) -> int:
    """`options` are the limit and the filters. Gives the exit code."""
    failed, library = session.last_failed(), open_sources(sources)
    if failed.is_rerun:
        output, code = session.read_rerun(sys.stdin.buffer, sys.stderr.buffer)
        echo("", err=True)
        if code in (None, _INTERRUPTED):
            return _INTERRUPTED
    else:
        # The screen is read before anything is printed on it.
        text, code = output_on_screen(failed.command, failed.since), failed.exit_code
        echo(f"{styled(failed.command, bold=True)} exited with {code}.\n", err=True)
        if text is None:
            return session.RUN_AGAIN if _may_run_again(failed, library) else 2
        output = text.encode()
    if code == 0 and not any(failure.listed for failure in read_log(output).failures):
        raise HardwonError("It passed this time, so there is no failure to look up.")
    if not output.strip():
        raise HardwonError("It printed nothing. If it wrote a log, run `hardwon search - < FILE`.")
    # The last part of a pipeline can hide a failure again.
    code = code or failed.exit_code
    answer = library.diagnose(output, code, **options)
    Watcher(failed.folder).failed(failed.command, output, code, answer, [one.id for one in answer.results])
    missed = print_answers([("", answer)], as_json, explain, is_log=True)
    is_worth_a_lesson = missed and answer.failures and origin_of(read_log(output, code)) != "code"
    return session.WORTH_A_LESSON if is_worth_a_lesson else missed


def _may_run_again(failed: session.Failed, library: Library) -> bool:
    if not (is_terminal(sys.stdin) and is_terminal(sys.stderr)):
        raise HardwonError("Its output cannot be read from this terminal. Pipe it to `hardwon search -`.")
    for finding in library.preflight(failed.command)["findings"]:
        print_warning(finding["message"])
    question = f"Its output cannot be read from this terminal. Run it again in {plain(failed.folder)}?"
    try:
        return click.confirm(question, err=True)
    except click.Abort:
        echo("", err=True)
        return False
