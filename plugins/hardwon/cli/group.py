"""The `hardwon` command as click sees it."""

from difflib import get_close_matches
from importlib import import_module

import click

from hardwon.cli import COMMANDS, SECTIONS
from hardwon.cli.output import print_error
from hardwon.errors import HardwonError

#: What people type by habit from other tools.
_MEANT = {
    "help": "hardwon --help",
    "version": "hardwon --version",
    "find": "hardwon search",
    "get": "hardwon show",
    "ls": "hardwon list",
    "new": "hardwon add",
    "edit": "hardwon revise",
    "rm": "hardwon delete",
    "remove": "hardwon delete",
    "undo": "hardwon restore",
    "lint": "hardwon check",
    "install": "hardwon setup",
    "uninstall": "hardwon setup --uninstall",
    "unsubscribe": "hardwon subscribe --remove",
    "serve": "mkdocs serve",
    "build": "mkdocs build",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, function = COMMANDS[cmd_name].split(":")
        command: click.Command = getattr(import_module(f"hardwon.cli.commands.{module}"), function)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            ctx.fail(f"No such command {args[0][:60]!r}. {_suggestion(args[0])}")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for heading, names in SECTIONS.items():
            commands = [(name, command) for name in names if (command := self.get_command(ctx, name))]
            with formatter.section(heading):
                formatter.write_dl(
                    [(name.ljust(width), one.get_short_help_str(120)) for name, one in commands]
                )

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (HardwonError, OSError) as error:
            print_error(error)
            ctx.exit(2)


def _suggestion(typed: str) -> str:
    known = {name: f"hardwon {name}" for name in COMMANDS} | _MEANT
    if close := get_close_matches(typed.lower()[:60], known, 1, 0.7):
        return f"Did you mean `{known[close[0]]}`?"
    return 'To look up an error, run `hardwon search "THE ERROR"`.'


@click.group(
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="`hardwon COMMAND --help` gives a command's options and examples.\n\n"
    "Exit codes: 0 done or matched, 1 no match or problems found, 2 wrong call or unreadable input.",
)
@click.version_option(package_name="hardwon")
def cli() -> None:
    """Keep hard-won fixes as lessons, and get the right one back when the error returns.

    \b
    Examples:
      hardwon search "error: externally-managed-environment"
      hardwon init team-lessons
    """
