"""`hardwon add`: record a lesson. In a terminal, offer the last failure and ask for what is missing."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from hardwon import places
from hardwon.cli import completers, notebooks
from hardwon.cli.inputs import open_sources
from hardwon.cli.options import Sources, by_option, json_option, source_option
from hardwon.cli.output import echo, print_warning, styled
from hardwon.errors import HardwonError
from hardwon.history.proposal import proposal
from hardwon.history.store import Episode
from hardwon.history.usage import failure_named, unexplained
from hardwon.library import Library
from hardwon.sources.subscriptions import repositories
from hardwon.text.fences import fenced
from hardwon.text.terminal import is_terminal, plain

_QUESTIONS = {
    "title": "Title",
    "root_cause": "Why did it fail?",
    "fix": "What fixed it?",
    "verification": "How can one tell that it is fixed?",
}
_MAX_SHOWN_LINES = 12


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
    episode = _interview(given, failure, sources)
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
        _show_match(episode, notebook.root, recorded.id)


def _interview(given: dict[str, Any], failure: str | None, sources: Sources) -> Episode | None:
    """Fills in `given`, the options of `add`. Gives the remembered failure that they describe, if any."""
    asks = is_terminal(sys.stdin) and "-" not in (given["fix"], *given["errors"])
    is_described = given["errors"] or given["problem"] or given["recipe"]
    episode = failure_named(failure, ".") if failure else None
    if given["fix"] is not None and (episode or given["title"] is not None):
        asks = False
    if asks and episode:
        _show(episode)
    elif asks and not is_described:
        episode = _offered(sources)
        if not episode:
            given["errors"] = (_answer("The error, as it was printed", ""),)
    defaults = proposal(episode) if episode else {}
    if episode:
        given["errors"] = given["errors"] or tuple(defaults["errors"])
        given["problem"] = "\n\n".join(filter(None, [given["problem"], defaults["problem"]]))
        if click.get_current_context().get_parameter_source("domain") is click.core.ParameterSource.DEFAULT:
            given["domain"] = defaults["domain"]
    for name, question in _QUESTIONS.items():
        if given[name] or (given["recipe"] and name not in ("title", "fix")):
            continue
        if asks and name == "fix" and episode and episode.steps:
            steps = fenced("\n".join(episode.steps), "sh")
            given[name] = _answer(f"{question} (Enter: the commands above)", steps, show_default=False)
        elif asks:
            given[name] = _answer(question, defaults.get(name, ""))
        elif name in defaults:
            given[name] = defaults[name]
    for name, option in (("title", "'--keyword' / '-k' / '--title'"), ("fix", "'--fix' / '-f'")):
        if given[name] is None:
            raise click.UsageError(f"Missing option {option}. In a terminal, `hardwon add` asks for it.")
    return episode


def _show_match(episode: Episode, root: Path, id: str) -> None:
    answer = Library([root], lambda _: None).diagnose(episode.excerpt, 1)
    if found := next((result for result in answer.results if result.id == id), None):
        echo(f"Its signature matches that log: {styled(found.matched_line, 'green')}", err=True)
    else:
        print_warning(f"A search for that log does not find it. Try `hardwon revise {id} -e ERROR`.")


def _offered(sources: Sources) -> Episode | None:
    """The last failure, unless it has a lesson by now."""
    for episode in unexplained(".")[:1]:
        with suppress(HardwonError):
            if open_sources(sources).diagnose(episode.excerpt, 1).results:
                return None
        _show(episode)
        return episode if click.confirm("Record this failure?", default=True, err=True) else None
    return None


def _show(episode: Episode) -> None:
    lines = episode.excerpt.splitlines()
    rows = [f"{styled(episode.command, bold=True)} failed{', and later passed' if episode.passed else ''}:"]
    rows += [
        f"  {styled(line, 'red')}" for line in (lines if len(lines) <= _MAX_SHOWN_LINES else [episode.line])
    ]
    rows += [f"Signature: {plain(episode.signature)}"]
    if episode.steps:
        rows += ["Commands since:", *(f"  {styled(step, 'cyan')}" for step in episode.steps)]
    echo("\n".join([*rows, ""]), err=True)


def _answer(question: str, default: str, show_default: bool = True) -> str:
    suffix = " " if question.endswith("?") and not default else ": "
    while True:
        text: str = click.prompt(
            question, plain(default) or None, prompt_suffix=suffix, show_default=show_default, err=True
        )
        if text.strip():
            return text
