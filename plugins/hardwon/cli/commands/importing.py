"""`hardwon import`: import, and report on each item."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import get_args

import click

from hardwon import places
from hardwon.cli import completers
from hardwon.cli.options import Sources, json_option
from hardwon.cli.output import print_json, styled
from hardwon.curate.importing.model import Item, Result
from hardwon.text.terminal import counted

_COLOURS = {"added": "green", "changed": "yellow", "skipped": "yellow", "failed": "red"}
_LEVELS = "Imported lessons start at E0. The other tool's approval or level is kept as data, not as proof."
_NEXT = {
    "page": "Read each lesson's `errors` and Fix, which were taken from the page by rule.",
    "issues": "Read each draft and mend its Fix, a comment from the thread. Then delete `status: draft`.",
}


@click.command()
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--source",
    "sources",
    multiple=True,
    metavar="DIR",
    shell_complete=completers.folders,
    help="The folder to write to. By default the project's lessons, else the personal notebook.",
)
@click.option("--dry-run", is_flag=True, help="Report what would happen, and write nothing.")
@json_option
def import_lessons(path: Path, sources: Sources, dry_run: bool, as_json: bool) -> None:
    """Import a troubleshooting page, closed issues, MisakaNet or OdabNote.

    PATH is a Markdown page, the JSON of `gh issue list` or `gh api`, a MisakaNet folder or an OdabNote
    database, and is only read. Importing again adds what is new and overwrites nothing. Exits with 1 if a
    lesson could not be imported.

    \b
    Examples:
      hardwon import docs/troubleshooting.md
      hardwon import issues.json
      hardwon import ~/.odab_note/odab_note.db --dry-run
      hardwon import ../MisakaNet --source lessons
    """
    # The help loads this module too, and has no use for a Markdown parser.
    from hardwon.curate.importing.importer import import_into

    target = places.writable_folder(sources)
    format, items = import_into(target, path, dry_run=dry_run)
    counts = {result: sum(item.result == result for item in items) for result in get_args(Result)}
    if as_json:
        report = {"format": format, "target": str(target), "dry_run": dry_run, "counts": counts}
        print_json(report | {"items": list(map(asdict, items))})
    else:
        _print_report(items, target, dry_run, format)
    if counts["failed"]:
        raise SystemExit(1)


def _print_report(items: list[Item], target: Path, dry_run: bool, format: str) -> None:
    for item in items:
        if item.notes:
            label = styled(f"{item.result:8}", _COLOURS.get(item.result))
            click.echo(label + styled(" ".join(f"{item.origin}: {'; '.join(item.notes)}".split())))
    added = Counter(item.kind for item in items if item.result == "added")
    what = ", ".join(counted(count, kind) for kind, count in added.items()) or "nothing"
    others = Counter(item.result for item in items if item.result != "added")
    rest = ", ".join(
        f"{count} {result.replace('present', 'imported before')}" for result, count in others.items()
    )
    verb = "Would add" if dry_run else "Added"
    click.echo(styled(f"{verb} {what} to {target}" + (f" ({rest})." if rest else "."), bold=True))
    if added["lesson"] or added["draft"]:
        click.echo(_NEXT.get(format, _LEVELS))
        click.echo(
            "`hardwon check` lists what they lack. The workflow that `init` writes fails on any warning:\n"
            "mend them, or take --strict out of .github/workflows/lessons.yml until you have."
        )
