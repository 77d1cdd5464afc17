"""Read a whole lesson, or what the lessons have against a command."""

import click

from hardwon.cli import completers
from hardwon.cli.inputs import open_sources, read_text
from hardwon.cli.lookup import lesson_named
from hardwon.cli.options import Sources, json_option, source_option
from hardwon.cli.output import print_json, print_warnings, styled
from hardwon.text.terminal import plain

_COLOURS = {"unknown": "reset", "low": "green", "medium": "yellow", "high": "red", "critical": "red"}


@click.command()
@click.argument("id", shell_complete=completers.lessons)
@json_option
@source_option
def show(id: str, as_json: bool, sources: Sources) -> None:
    """Print a whole lesson, given its id, any unique ending of it or its file.

    \b
    Example:
      hardwon show externally-managed
    """
    lesson = lesson_named(id, sources)
    if as_json:
        print_json(lesson)
    else:
        print_warnings(lesson["warnings"])
        click.echo(plain(lesson["markdown"]).rstrip("\n"))


@click.command()
@click.argument("text")
@json_option
@source_option
def preflight(text: str, as_json: bool, sources: Sources) -> None:
    """Weigh a command or a plan before acting on it.

    TEXT is a command, a script or a sentence, or - to read standard input. It is checked against the
    safety rules and the lessons' triggers, and never run. Exits 1 at high or critical risk. The risk
    is "unknown" when nothing is known against it.

    \b
    Examples:
      hardwon preflight "sudo pip install requests"
      hardwon preflight - < deploy.sh
    """
    library = open_sources(sources)
    answer = library.preflight(read_text(text))
    if as_json:
        print_json(answer)
    else:
        click.echo(styled(f"Risk: {answer['risk']}", _COLOURS[answer["risk"]], bold=True))
        for finding in answer["findings"]:
            _print_row(
                finding["severity"], f"line {finding['line']}: {finding['message']} [{finding['code']}]"
            )
        for lesson in answer["lessons"]:
            _print_row(lesson["severity"], f"{lesson['title']} (matched: {', '.join(lesson['matched'])})")
            click.echo(styled(f"{'':12}hardwon show {lesson['id']}", dim=True))
        click.echo(answer["advice"])
    if answer["risk"] in ("high", "critical"):
        click.get_current_context().exit(1)


def _print_row(severity: str, text: str) -> None:
    click.echo(f"  {styled(f'{severity:8}', _COLOURS[severity])}  {' '.join(plain(text).split())}")
