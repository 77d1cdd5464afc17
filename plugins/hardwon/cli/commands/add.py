"""`hardwon add`: record a lesson."""

from typing import Any

import click

from hardwon import places
from hardwon.cli import completers, interview, notebooks
from hardwon.cli.options import Sources, by_option, json_option, source_option
from hardwon.cli.output import echo
from hardwon.errors import HardwonError
from hardwon.sources.subscriptions import repositories
from hardwon.text.fences import fenced
from hardwon.text.terminal import plain


class _Asked(click.Option):
    """A required option that the command asks for itself, and so must refuse to go without."""

    def value_is_missing(self, value: Any) -> bool:
        return False


@click.command()
@click.option(
    "--keyword",
    "-k",
    "--title",
    "title",
    cls=_Asked,
    required=True,
    help="The title, which also gives the id.",
)
@click.option(
    "--error",
    "-e",
    "errors",
    multiple=True,
    help="The error as printed, or - for a log on stdin. Repeatable.",
)
@click.option("--fix", "-f", cls=_Asked, required=True, help="What mends it, in Markdown, or - for stdin.")
@click.option("--failure", metavar="ID", help="Start from this remembered failure. `list --usage` gives ids.")
@click.option("--model", "-m", "models", multiple=True, help="The model that made the mistake. Default: all.")
@click.option("--regex", is_flag=True, help="Each error is a regular expression.")
@click.option("--problem", default="", help="What you were doing.")
@click.option("--root-cause", default="", help="Why it happens.")
@click.option("--verification", default="", help="How to tell that it is mended.")
@click.option(
    "--domain",
    "-d",
    default="general",
    help="The subject area, and the lesson's folder.",
    shell_complete=completers.domains,
)
@click.option("--tag", "-t", "tags", multiple=True, help="A word to browse by. Repeatable.")
@click.option("--recipe", is_flag=True, help="Save a procedure, which needs no error.")
@click.option("--draft", is_flag=True, help="Keep it out of a built site until it is approved.")
@by_option
@json_option
@source_option
def add(
    failure: str | None, regex: bool, by: str | None, as_json: bool, sources: Sources, **given: Any
) -> None:
    """Record a failure and its fix. Recording it again counts a recurrence.

    In a terminal, it offers the last failure that had no lesson and asks for what is missing.
    Elsewhere it needs -k and -f.

    \b
    Examples:
      hardwon add
      hardwon add -k "Port 8080 is taken" -e "bind: address already in use" -f "Stop the old server."
      make 2>&1 | hardwon add -k "The linker cannot find zlib" -e - -f "Install zlib1g-dev."
      hardwon add --recipe -k "Cut a release" -f "make release"
    """
    # A folder that cannot be written to is refused before any question is asked.
    notebook = notebooks.open_notebook(sources)
    episode = interview.completed(given, failure, sources)
    fix, texts, excerpt = notebooks.fix_and_errors(given["fix"], given["errors"], regex)
    signatures = list(filter(None, texts))
    problem = "\n\n".join(filter(None, [given["problem"], excerpt and fenced(excerpt)]))
    if not (signatures or problem or given["recipe"]):
        raise HardwonError("Give the error with -e, or describe it with --problem, or save a --recipe.")
    parts = {
        "title": given["title"],
        "patterns" if regex else "errors": signatures,
        "problem": problem,
        "root_cause": given["root_cause"],
        "fix": fix or "",
        **{name: given[name] for name in ("verification", "domain", "tags", "models")},
    }
    typed = {**parts, "by": by, **notebooks.chosen_line(given["errors"], texts, excerpt)}
    if regex and signatures and not problem:
        parts["problem"] = f"The output matches:\n\n    {signatures[0]}"
    kind, status = "recipe" if given["recipe"] else "lesson", "draft" if given["draft"] else "published"
    recorded = notebook.add(**parts, kind=kind, status=status, author=notebooks.person(by))
    notebooks.remember_last(notebook, recorded)

    path = notebook.root / (recorded.lesson or notebook.lesson(recorded.id)).file
    sentence = f"{'Counted a recurrence of' if recorded.recurrence else 'Added'} {recorded.id} ({path})."
    values = {"id": recorded.id, "recurrence": recorded.recurrence, "path": str(path)}
    # A piped log comes from the log reader already redacted.
    marks = [mark for mark in ("[REDACTED]", "[EMAIL]") if mark in excerpt]
    warnings = (*recorded.warnings, *(f"The piped log is stored with {mark} in it." for mark in marks))
    notebooks.report(as_json, sentence, warnings, typed=typed, **values)
    if as_json:
        return
    notebooks.advise_on_gaps(notebook, recorded, sources)
    if not recorded.recurrence and notebook.root == places.notebook_folder() and repositories():
        echo(f"Send it to the team with `hardwon share {plain(recorded.id)}`.", err=True)
    if episode:
        interview.show_match(episode, notebook.root, recorded.id)
