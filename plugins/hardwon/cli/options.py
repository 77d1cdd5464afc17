"""Options that commands share."""

import click

from hardwon.cli import completers
from hardwon.search.filters import LEVELS

Sources = tuple[str, ...]


def choice(*names: str) -> click.Choice[str]:
    return click.Choice(names, case_sensitive=False)


source_option = click.option(
    "--source",
    "sources",
    multiple=True,
    metavar="PATH|URL",
    shell_complete=completers.folders,
    help="A lessons folder, a page, a built site, a site's URL or a git URL. Repeatable. "
    "Replaces the usual sources.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
by_option = click.option(
    "--by", metavar="NAME", envvar="HARDWON_AUTHOR", help="Your name. Default: git's user.name."
)
domain_option = click.option("--domain", shell_complete=completers.domains, help="Only this domain.")
evidence_option = click.option(
    "--min-evidence", type=choice(*LEVELS), metavar="E0..E4", help="Only this level or higher."
)
