"""`hardwon add` in a terminal: offer the last failure, and ask for what is missing."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from hardwon.cli.inputs import open_sources
from hardwon.cli.output import echo, print_warning, styled
from hardwon.errors import HardwonError
from hardwon.history.proposal import proposal
from hardwon.history.store import Episode
from hardwon.history.usage import failure_named, unexplained
from hardwon.library import Library
from hardwon.text.fences import fenced
from hardwon.text.terminal import is_terminal, plain

_QUESTIONS = {
    "title": "Title",
    "root_cause": "Why did it fail?",
    "fix": "What fixed it?",
    "verification": "How can one tell that it is fixed?",
}
_MAX_SHOWN_LINES = 12


def completed(given: dict[str, Any], failure: str | None, sources: Sequence[str]) -> Episode | None:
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


def show_match(episode: Episode, root: Path, id: str) -> None:
    answer = Library([root], lambda _: None).diagnose(episode.excerpt, 1)
    if found := next((result for result in answer.results if result.id == id), None):
        echo(f"Its signature matches that log: {styled(found.matched_line, 'green')}", err=True)
    else:
        print_warning(f"A search for that log does not find it. Try `hardwon revise {id} -e ERROR`.")


def _offered(sources: Sequence[str]) -> Episode | None:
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
