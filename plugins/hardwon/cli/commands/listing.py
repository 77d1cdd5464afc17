"""`hardwon list`: the lessons, and what the history says of them."""

from collections.abc import Sequence
from typing import Any

import click

from hardwon import places
from hardwon.cli.inputs import open_sources
from hardwon.cli.options import Sources, domain_option, evidence_option, json_option, source_option
from hardwon.cli.output import echo, print_json, print_warning, styled
from hardwon.errors import HardwonError
from hardwon.history.usage import Gap, Usage, usage
from hardwon.library import Library
from hardwon.text.terminal import plain

MAX_GAPS = 20


@click.command("list")
@domain_option
@evidence_option
@click.option("--model", "-m", help="Only this model's own mistakes, the heaviest first.")
@click.option("--recurring", is_flag=True, help="Only failures that came back, the most frequent first.")
@click.option(
    "--usage",
    "only_usage",
    is_flag=True,
    help="Only the lessons delivered on this machine, and the failures that keep coming back with none.",
)
@json_option
@source_option
def list_lessons(
    model: str | None, recurring: bool, only_usage: bool, as_json: bool, sources: Sources, **filters: Any
) -> None:
    """List the lessons.

    \b
    Examples:
      hardwon list --domain git --min-evidence E1
      hardwon list --model gpt-5 --recurring
      hardwon list --usage
    """
    library, counts = open_sources(sources), usage()
    lessons = library.list(**filters)
    if model or recurring:
        lessons = _weighed(lessons, model, sources)
    if recurring:
        lessons = sorted((one for one in lessons if one["recurrences"]), key=lambda one: -one["recurrences"])
    if only_usage:
        _print_usage(counts, lessons, library, as_json)
        return
    if as_json:
        print_json(lessons)
        return
    width = min(48, max((len(lesson["id"]) for lesson in lessons), default=0))
    for lesson in lessons:
        status = "" if lesson["status"] == "published" else styled(f" ({lesson['status']})", "yellow")
        level = styled(lesson["evidence_level"], dim=True)
        times = f"{lesson['recurrences'] + 1:>3}x  " if "recurrences" in lesson else ""
        id = styled(lesson["id"].ljust(width), bold=True)
        click.echo(f"{times}{level}  {id}  {plain(lesson['title'])}{status}{_remark(counts, lesson['id'])}")
    if not lessons:
        click.echo("No lesson fits. Try fewer filters, or record one with `hardwon add`.", err=True)
    if gaps := _gaps_text(_open_gaps(counts, library)[:3]):
        click.echo(f"\n{gaps}", err=not recurring)


def _weighed(lessons: list[dict[str, Any]], model: str | None, sources: Sources) -> list[dict[str, Any]]:
    """With their counts, the heaviest first."""
    from hardwon.curate.notebook.notebook import Notebook
    from hardwon.curate.notebook.weights import Weight
    from hardwon.lessons.shapes import folded

    weights: dict[str, Weight] = {}
    for source in sources or places.default_sources():
        try:
            root = places.writable_folder([source])
        except HardwonError:
            continue  # What is read-only has no records.
        for id, weight in Notebook(root, print_warning).weights().items():
            weights.setdefault(id, Weight()).include(weight)
    name = folded((model or "all").strip())
    rows = []
    for lesson in lessons:
        weight = weights.get(lesson["id"], Weight())
        if name in ("all", *lesson["models"], *weight.models):
            rows.append(lesson | weight.to_dict())
    return sorted(rows, key=lambda row: -row["weight"])


def _print_usage(counts: Usage, lessons: Sequence[dict[str, Any]], library: Library, as_json: bool) -> None:
    used: list[dict[str, Any]] = [
        lesson | {"delivered": counts.delivered[id], "passed": counts.passed.get(id, 0)}
        for lesson in lessons
        if (id := lesson["id"]) in counts.delivered
    ]
    used.sort(key=lambda lesson: (-lesson["passed"], -lesson["delivered"]))
    gaps = _open_gaps(counts, library)
    if as_json:
        failures = [
            {"signature": gap.signature, "times": gap.times, "id": gap.episode and gap.episode.id}
            for gap in gaps
        ]
        print_json({"lessons": used, "failures": failures})
        return
    rows = [f"{one['delivered']:>9}  {one['passed']:>11}  {plain(one['id'])}" for one in used]
    table = "\n".join([styled("Delivered  Then passed  Lesson", bold=True), *rows]) if rows else ""
    nothing = "Nothing has been counted yet. Hooks and `hardwon run` count failures and their lessons."
    echo("\n\n".join(filter(None, [table, _gaps_text(gaps)])) or nothing)


def _open_gaps(counts: Usage, library: Library) -> list[Gap]:
    """Without those that have a lesson by now."""
    return [
        gap
        for gap in counts.gaps[: 2 * MAX_GAPS]
        if not library.diagnose(gap.episode.excerpt if gap.episode else gap.signature, 1).results
    ][:MAX_GAPS]


def _gaps_text(gaps: Sequence[Gap]) -> str:
    rows = [styled("Failures that keep coming back with no lesson:", bold=True)]
    for gap in gaps:
        rows.append(f"{gap.times:>4}x  {plain(gap.signature)}")
        rows += [styled(f"{'':7}hardwon add --failure {gap.episode.id}", dim=True)] if gap.episode else []
    return "\n".join(rows) if gaps else ""


def _remark(counts: Usage, id: str) -> str:
    if id not in counts.delivered:
        return ""
    return styled(f" (delivered {counts.delivered[id]}, then passed {counts.passed.get(id, 0)})", dim=True)
