"""`hardwon run`: run a command, and show the lesson if it fails."""

import re
import shlex
import sys
from contextlib import suppress

import click

from hardwon import places
from hardwon.cli.answers import NO_LESSON, AnswerView
from hardwon.cli.inputs import has_several_lines, open_sources
from hardwon.cli.options import Sources, source_option
from hardwon.cli.output import styled
from hardwon.delivery.run import process
from hardwon.errors import HardwonError
from hardwon.history.watcher import Watcher
from hardwon.text.terminal import plain

#: Seconds to wait for a site.
TIMEOUT = 3


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("command", nargs=-1, required=True, type=click.UNPROCESSED)
@source_option
def run(command: tuple[str, ...], sources: Sources) -> None:
    """Run a command unchanged, and show the lesson if it fails.

    Its input, output, signals and exit code are passed on. The lesson goes to standard error.

    \b
    Examples:
      hardwon run -- npm test
      hardwon run --source team/lessons -- sh -c "make && make check"
    """
    outcome = process.run(command)
    # Nothing that goes wrong from here on, Ctrl-C included, may change the exit code.
    with suppress(BaseException):
        if outcome.complaint:
            click.echo(f"hardwon: {plain(outcome.complaint)}", err=True)
        if not (outcome.code or outcome.stopped):
            _notice_fix(shlex.join(command), sources)
        elif not outcome.stopped:
            try:
                click.echo(f"\n{_advice(shlex.join(command), outcome, sources)}", err=True)
            except Exception as error:
                cause = str(error) if isinstance(error, HardwonError | OSError) else repr(error)
                click.echo(f"hardwon: no lesson could be looked up: {plain(cause)}", err=True)
    process.exit_as(outcome.code)


def _notice_fix(command: str, sources: Sources) -> None:
    fixed = Watcher(".").passed(command)
    if fixed and not open_sources(sources, TIMEOUT).diagnose(fixed.excerpt, 1).results:
        lead = styled("hardwon: this failed with no lesson, and now passes.", bold=True)
        offer = _add_with(_where(sources))
        click.echo(f"\n{lead}\n  {plain(fixed.line)}\nRecord the fix with `{offer}`.", err=True)


def _advice(command: str, outcome: process.Outcome, sources: Sources) -> str:
    # As a shell reports death by a signal.
    code = outcome.code if outcome.code > 0 else 128 - outcome.code
    output = outcome.output.read()
    answer = open_sources(sources, TIMEOUT).diagnose(output, code)
    Watcher(".").failed(command, output, code, answer, [result.id for result in answer.results])
    view = AnswerView(sys.stderr, is_log=has_several_lines(output))
    if answer.results:
        return f"{styled('hardwon: this failure is known.', bold=True)}\n\n{view.lessons(answer)}"
    parts = [
        styled(f"hardwon: {NO_LESSON}", bold=True),
        view.lines_to_read(answer.failures),
        "Once you have the fix, record it. `hardwon add` asks for each part, or in one line:\n"
        f"  {_add_command(command, output, code, sources)}",
    ]
    return "\n\n".join(filter(None, parts))


def _add_command(command: str, output: bytes, code: int, sources: Sources) -> str:
    from hardwon.history.commands import as_kept
    from hardwon.history.proposal import title_for, verification_for
    from hardwon.lessons.text import error_signature

    error = plain(error_signature(output, code))
    if sys.platform == "win32":
        # No quoting of these suits both cmd and PowerShell, and in an error * stands for any text.
        error, command = re.sub(r'["“”„%$`!]+|\\+$', "*", error), ""
    failure = {"-e": error} if error else {"--problem": "WHAT WENT WRONG"}
    options = {"-k": title_for(error) or "A TITLE", "--root-cause": "THE CAUSE"}
    options["--verification"] = verification_for(as_kept(command))
    return _add_with({**options, **failure, **_where(sources), "-f": "THE FIX"})


def _add_with(options: dict[str, str]) -> str:
    return " ".join(["hardwon add", *(f"{name} {_quoted(value)}" for name, value in options.items())])


def _where(sources: Sources) -> dict[str, str]:
    with suppress(HardwonError):
        return {"--source": plain(str(places.writable_folder(sources)))} if sources else {}
    return {}


def _quoted(text: str) -> str:
    """Errors are full of single quotes, each of which shlex writes as five characters."""
    if sys.platform == "win32":
        return '"' + text.rstrip("\\") + '"'
    return f'"{text}"' if "'" in text and not re.search(r'["$`\\!]', text) else shlex.quote(text)
