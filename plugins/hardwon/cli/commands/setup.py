"""`hardwon setup`: plan the changes, ask, and carry them out, or check what was set up."""

import platform
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path

import click

from hardwon.cli import completers
from hardwon.cli.options import choice
from hardwon.cli.output import print_warning, print_warnings, styled
from hardwon.client_configs.entries import Server, snippet
from hardwon.clients import CLIENTS
from hardwon.delivery.setup import approvals, changes, contents, machine, options, texts
from hardwon.delivery.setup.changes import Change, diff
from hardwon.delivery.setup.machine import Target, shown
from hardwon.delivery.setup.record import Record
from hardwon.errors import HardwonError
from hardwon.lessons.edit import editing
from hardwon.text.redact import redact
from hardwon.text.terminal import is_terminal, plain


@click.command()
@click.option(
    "--client",
    "clients",
    multiple=True,
    metavar="NAME",
    shell_complete=completers.one_of(CLIENTS),
    help=f"Repeatable. {', '.join(CLIENTS)}; any other name prints a snippet. Default: those installed.",
)
@click.option(
    "--scope",
    type=choice("user", "project"),
    help="Your own config (the default), or this project's, to commit.",
)
@click.option("--url", metavar="URL", help="Use this server instead of starting `hardwon mcp`.")
@click.option("--token-env", default="", metavar="NAME", help="The variable that holds the server's token.")
@click.option("--rules", is_flag=True, help="Also add the rules and the skill.")
@click.option("--hooks", is_flag=True, help="Also add hooks that hand over a lesson when a command fails.")
@click.option(
    "--tools",
    type=choice("lean", "all"),
    help="The tools that the server lists. Default: as before, or lean for a new entry.",
)
@click.option("--dry-run", is_flag=True, help="Show the changes as a diff, and make none.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@click.option("--force", is_flag=True, help="Replace or remove a hardwon entry that set-up did not write.")
@click.option("--verify", is_flag=True, help="Start each configured server and search.")
@click.option("--report", is_flag=True, help="Verify, and print a summary that is safe for a bug report.")
@click.option("--uninstall", is_flag=True, help="Remove what set-up added, or only --rules or --hooks.")
def setup(
    clients: tuple[str, ...],
    scope: str | None,
    url: str | None,
    token_env: str,
    rules: bool,
    hooks: bool,
    tools: str | None,
    dry_run: bool,
    yes: bool,
    force: bool,
    verify: bool,
    report: bool,
    uninstall: bool,
) -> None:
    """Connect your coding assistants to the lessons.

    \b
    Examples:
      hardwon setup --rules --hooks
      hardwon setup --client codex --scope project --dry-run
      hardwon setup --url https://lessons.example.com/mcp --token-env HARDWON_TOKEN
      hardwon setup --verify
      hardwon setup --uninstall
    """
    checking = verify or report
    if checking and (uninstall or url or token_env or rules or hooks or tools or dry_run or force):
        raise click.UsageError("--verify and --report change nothing. Give them only --client and --scope.")
    if token_env and url is None:
        raise click.UsageError("--token-env applies only with --url.")
    if tools and url is not None:
        raise click.UsageError("--tools applies only without --url. A server's operator chooses its tools.")
    record, names = Record(), options.client_names(clients)
    if record.damaged:
        print_warning(f"{shown(record.path)} is damaged, so our entries are told by their form.")
    others = [name for name in names if name not in CLIENTS]
    if others and (checking or uninstall):
        raise HardwonError(f"Set-up does not manage {others[0]}. It knows {', '.join(CLIENTS)}.")
    roots = _roots(scope, record if checking or uninstall else None)
    targets = [Target(CLIENTS[name], root) for root in roots for name in names or CLIENTS if name in CLIENTS]
    kinds = [*(["rules", "skill"] if rules else []), *(["hooks"] if hooks else [])]
    if checking:
        sys.exit(_print_checks(targets, record, named=bool(names), report=report))
    if uninstall:
        plan = partial(changes.plan_removal, targets, kinds or contents.KINDS, force)
        sys.exit(_carry_out(plan, dry_run, yes, explicit=True, removing=True))

    server = machine.local_server(roots[0]) if url is None else options.remote_server(url, token_env)
    targets = [target for target in targets if names or target.installed()]
    if others or not targets:
        why = f"Set-up does not write {', '.join(others)}'s config" if others else "No assistant was found"
        click.echo(plain(f"{why}. Most MCP clients take this:"), err=True)
        click.echo(snippet("other", server), nl=False)
        if not targets:
            sys.exit(0 if others else 1)
    kinds = ["server", "permissions", *kinds]
    print_warnings(_cautions(targets, server, kinds))
    plan = partial(changes.plan_setup, targets, server, kinds, tools, force)
    sys.exit(_carry_out(plan, dry_run, yes, explicit=bool(names), removing=False))


def _roots(scope: str | None, record: Record | None) -> list[Path | None]:
    """None is the user's scope. With a record, this project counts too if it was set up."""
    root = machine.project_root()
    if scope == "project":
        if root == Path.home().resolve():
            raise HardwonError("Your home folder is not a project. Run this in one, or leave out --scope.")
        return [root]
    used = not scope and record and any(record.owned(name, root) for name in CLIENTS)
    return [None, root] if used else [None]


def _cautions(targets: Sequence[Target], server: Server, kinds: Sequence[str]) -> Iterator[str]:
    for target in targets:
        yield from contents.gaps(target, server, kinds)
    if server.url and "hooks" in kinds:
        yield "Hooks search this machine's sources, not the server. `hardwon subscribe` adds a site to them."
    if server.url and "hooks" not in kinds:
        return
    if targets[0].root and not shutil.which("hardwon"):
        yield "A project's files need `hardwon` on PATH. Install it with pipx or `uv tool`."
    elif not targets[0].root and {".cache", "archive-v0"} & set(Path(sys.prefix).parts):
        yield "This Hardwon runs from a cache that may be cleared. Install it with pipx or `uv tool`."


def _carry_out(
    plan: Callable[[Record], list[Change]], dry_run: bool, yes: bool, *, explicit: bool, removing: bool
) -> int:
    record = Record()
    planned = plan(record)
    pending = [change for change in planned if change.changed]
    interactive = is_terminal(sys.stdin)
    if dry_run:
        for line in (line for change in pending for line in diff(change)):
            click.echo(styled(line, {"+": "green", "-": "red"}.get(line[0])))
    else:
        if pending and not yes and (interactive or not explicit):
            for change in pending:
                click.echo(_line("will change", change))
            if not interactive:
                raise HardwonError("There is no terminal to ask on. Add --yes, or name a --client.")
            click.confirm("Go ahead?", default=True, abort=True)
        # An assistant that is running may have rewritten its config while we asked.
        with editing(record.path):
            record = Record()
            changes.apply(planned := plan(record), record)
        for change in planned:
            if change.changed:
                verb = "deleted" if change.after is None else "updated"
                click.echo(_line("created" if change.before is None else verb, change))
            elif not removing and not change.problem:
                click.echo(_line("unchanged", change))
    for change in planned:
        print_warnings(f"{shown(change.path)}: {remark}" for remark in change.remarks)
        if change.problem:
            click.echo(plain(f"hardwon: {change.path} was left as it is. {change.problem}"), err=True)
    failed = any(change.problem for change in planned)
    if not any(change.changed for change in planned):
        click.echo("Nothing was changed." if failed or not removing else "There is nothing to remove.")
    elif not (dry_run or removing):
        click.echo("Restart your assistants. `hardwon setup --verify` checks the result.")
    if not (dry_run or removing):
        for line in _awaited(planned):
            click.echo(styled(plain(line), "yellow"))
    return 2 if failed else 0 if planned or removing else 1


def _awaited(done: Sequence[Change]) -> list[str]:
    """What a client will silently leave unused until the user approves it."""
    lines = [
        f"{part.target.client.title} will not use the {part.kind} yet. {step}"
        for change in done
        for part in change.parts
        if not change.problem
        and (step := approvals.awaited(part, texts.decode(change.after), texts.decode(change.before)))
    ]
    return list(dict.fromkeys(lines))


def _line(verb: str, change: Change) -> str:
    names = ", ".join(dict.fromkeys(part.target.client.name for part in change.parts))
    kinds = ", ".join(dict.fromkeys(part.kind for part in change.parts))
    return plain(f"{verb:<9} {shown(change.parts[0].path)}  ({names}: {kinds})")


def _print_checks(targets: Sequence[Target], record: Record, *, named: bool, report: bool) -> int:
    """Gives the exit code."""
    # It loads the MCP SDK, which is slow to import.
    from hardwon.delivery.setup.checks import GOOD, Checker

    def say(line: str) -> None:
        click.echo(plain(_anonymous(line) if report else line))

    if report:
        say(f"hardwon {version('hardwon')}, mcp {version('mcp')}, Python {platform.python_version()}")
        say(f"{platform.system()} {platform.machine()}, hardwon on PATH: {bool(shutil.which('hardwon'))}")
        installed = [name for name in CLIENTS if Target(CLIENTS[name]).installed()]
        say(f"installed: {', '.join(installed) or 'none'}")
    findings = list(Checker(record).findings(targets))
    for finding in findings:
        part, transport = finding.part, f", {finding.transport}" if finding.transport else ""
        say(f"{part.target.label} {part.name}: {finding.state}  ({shown(part.path)}{transport})")
        for line in filter(None, [finding.detail, *(f"warning: {text}" for text in finding.warnings)]):
            say(f"  {line}")
    seen = {finding.part.target.client.name for finding in findings}
    absent = {t.client.name: None for t in targets if t.client.name not in seen and (named or t.installed())}
    for name in absent:
        say(f"{name}: not set up")
    if not findings and not absent:
        say("No assistant is set up. Run `hardwon setup`.")
    good = findings and all(finding.state in GOOD for finding in findings) and not (named and absent)
    return 0 if good or report else 1


def _anonymous(line: str) -> str:
    """A project's name can be private too."""
    home, root = Path.home(), machine.project_root()
    for folder, name in ((root, "<project>"), (shown(root), "<project>"), (home, "~")):
        if len(Path(folder).parts) > 1 and (name == "~" or root != home.resolve()):
            line = line.replace(str(folder), name)
    return redact(line)
