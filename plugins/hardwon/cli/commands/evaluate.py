"""`hardwon eval`: run the queries, and print the figures."""

import sys
from pathlib import Path
from typing import Any

import click

from hardwon.cli.inputs import open_sources
from hardwon.cli.options import Sources, json_option, source_option
from hardwon.cli.output import print_json, styled
from hardwon.curate.evaluation.cases import read_cases
from hardwon.curate.evaluation.chat import Chat
from hardwon.curate.evaluation.figures import Figure, read_threshold
from hardwon.curate.evaluation.recitation import CONDITIONS, Recitation, recite
from hardwon.curate.evaluation.retrieval import Trial, figures_by_kind, run_searches, search_figures
from hardwon.errors import HardwonError
from hardwon.text.terminal import is_terminal, plain

_RATE = "lesson_hit_rate"


@click.command("eval")
@click.argument("queries", type=click.Path(path_type=Path))
@click.option("--misses", is_flag=True, help="List the queries that search got wrong.")
@click.option("--min", "minimums", multiple=True, metavar="FIGURE=N", help="Exit with 1 below N. Repeatable.")
@click.option("--max", "maximums", multiple=True, metavar="FIGURE=N", help="Exit with 1 above N. Repeatable.")
@click.option("--recitation", is_flag=True, help="Also ask a model, and measure lesson_hit_rate.")
@click.option("--endpoint", metavar="URL", help="An OpenAI-compatible API. Its key goes in HARDWON_API_KEY.")
@click.option("--model", metavar="NAME", help="The model to ask.")
@click.option("--max-tokens", type=click.IntRange(1), metavar="N", help="The longest answer to ask for.")
@click.option("--temperature", type=click.FloatRange(0, 2), default=0, metavar="N", help="0 unless given.")
@json_option
@source_option
def evaluate(
    queries: Path,
    misses: bool,
    minimums: tuple[str, ...],
    maximums: tuple[str, ...],
    recitation: bool,
    endpoint: str | None,
    model: str | None,
    max_tokens: int | None,
    temperature: float,
    as_json: bool,
    sources: Sources,
) -> None:
    """Measure how well search finds your lessons.

    \b
    QUERIES is JSON Lines, with an empty list where no lesson should match:
      {"query": "pip will not install", "relevant": ["externally-managed"]}

    \b
    Examples:
      hardwon eval queries.jsonl --source lessons --misses
      hardwon eval queries.jsonl --min top1=0.8 --max false_match=0.1
      hardwon eval queries.jsonl --recitation --endpoint http://localhost:8080/v1 --model NAME
    """
    if not recitation == bool(endpoint) == bool(model):
        raise HardwonError("--recitation, --endpoint URL and --model NAME go together. Give all three.")
    chat = Chat(endpoint, model, max_tokens, temperature) if endpoint and model else None
    names = [*search_figures([]), *(f"{_RATE}.{condition}" for condition in CONDITIONS if chat)]
    thresholds = [read_threshold("min", text, names) for text in minimums]
    thresholds += [read_threshold("max", text, names) for text in maximums]

    library = open_sources(sources)
    trials = run_searches(library, read_cases(queries, [row["id"] for row in library.list()]))
    figures = search_figures(trials)
    recited = None
    if chat:
        with click.progressbar(
            trials, label="Asking", file=sys.stderr, hidden=not is_terminal(sys.stderr)
        ) as bar:
            recited = recite(library, bar, chat.ask)
    rates = {f"{_RATE}.{name}": rate for name, rate in recited.rates.items()} if recited else {}
    failures = [failure for each in thresholds if (failure := each.failure(figures | rates))]

    if as_json:
        print_json({**_report(trials, recited, misses), "failures": failures})
    else:
        lines = [_miss(queries, trial) for trial in trials if misses and trial.fault]
        lines += _table({"all": figures} | {f"  {k}": row for k, row in figures_by_kind(trials).items()})
        click.echo(plain("\n".join(lines + (_recitation_lines(recited) if recited else []))))
    for failure in failures:
        click.echo(styled(failure, "red"), err=True)
    raise SystemExit(1 if failures else 0)


def _report(trials: list[Trial], recited: Recitation | None, misses: bool) -> dict[str, Any]:
    report = _numbers(search_figures(trials))
    report["kinds"] = {kind: _numbers(figures) for kind, figures in figures_by_kind(trials).items()}
    if recited:
        counts = {key: value for key, value in vars(recited).items() if key != "rates"}
        report[_RATE] = _numbers(recited.rates) | counts
    if misses:
        report["misses"] = [{**vars(t.case), "fault": t.fault, "ranked": t.ranked} for t in trials if t.fault]
    return report


def _numbers(figures: dict[str, Figure]) -> dict[str, Any]:
    cases = {name: figure.cases for name, figure in figures.items()}
    return {**{name: figure.rounded for name, figure in figures.items()}, "cases": cases}


def _miss(queries: Path, trial: Trial) -> str:
    return (
        f"{queries}:{trial.case.line}: {trial.fault}: {' '.join(trial.case.query.split())[:200]}\n"
        f"  wanted  {', '.join(trial.case.relevant) or 'no match'}\n"
        f"  ranked  {', '.join(trial.ranked[:3]) or 'nothing'}\n"
    )


def _table(rows: dict[str, dict[str, Figure]]) -> list[str]:
    cells = [["", *next(iter(rows.values()))]]
    cells += [[label, *map(_cell, figures.values())] for label, figures in rows.items()]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]


def _cell(figure: Figure) -> str:
    return "-" if figure.value is None else f"{figure.value:.2f} of {figure.cases}"


def _recitation_lines(recited: Recitation) -> list[str]:
    return [
        "",
        *_table({_RATE: recited.rates}),
        f"Queries left out because their lessons have no fix commands: {recited.left_out}",
        f"Lessons without fix commands: {len(recited.lessons_without_commands)}",
        f"Answers cut short by the token limit: {recited.cut_short}",
    ]
