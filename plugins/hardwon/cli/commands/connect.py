"""The commands that an assistant or a shell runs by itself."""

import sys

import click
from click.shell_completion import shell_complete

from hardwon.cli import completers
from hardwon.cli.options import choice
from hardwon.delivery.hooks.clients import CLIENTS
from hardwon.delivery.hooks.respond import main
from hardwon.delivery.shell import session
from hardwon.history.watcher import Watcher


class _NeverRefuses(click.Command):
    """Leaves the arguments to the hook: click's exit code for a wrong call blocks the agent's command."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if ctx.resilient_parsing:
            return super().parse_args(ctx, args)
        if not set(args).isdisjoint(ctx.help_option_names):
            return super().parse_args(ctx, ["--help"])
        ctx.args = args
        return args


@click.command(cls=_NeverRefuses, epilog=f"Clients: {', '.join(CLIENTS)}.")
@click.argument("client", expose_value=False, shell_complete=completers.one_of(CLIENTS))
@click.option(
    "--source",
    metavar="DIR|URL",
    expose_value=False,
    shell_complete=completers.folders,
    help="A lessons folder, a built site or a site's URL. Repeatable. Replaces the usual sources.",
)
def hook() -> None:
    """Give an assistant the lesson for a command that failed.

    The assistant runs this with its event on standard input; `hardwon setup --hooks` arranges that. Before a
    command it passes on preflight warnings. It never allows or blocks a command, and always exits with 0.

    \b
    Example:
      hardwon hook claude-code < event.json
    """
    main(click.get_current_context().args)


@click.command()
@click.argument("shell", type=choice("bash", "zsh", "fish"))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that turns on Tab completion.

    It completes commands, options, lesson ids and client names. Run the line for your shell once, then
    open a new terminal. zsh must have run compinit first, and bash must be 4.4 or later.

    \b
    Examples:
      echo 'eval "$(hardwon completion bash)"' >> ~/.bashrc
      echo 'eval "$(hardwon completion zsh)"' >> ~/.zshrc
      mkdir -p ~/.config/fish; echo 'hardwon completion fish | source' >> ~/.config/fish/config.fish
    """
    shell_complete(context.find_root().command, {}, "hardwon", "_HARDWON_COMPLETE", f"{shell}_source")


@click.command()
@click.argument("name", type=choice("bash", "zsh", "fish"), required=False)
@click.option("--passed", is_flag=True, hidden=True, help="For the script: take the commands that passed.")
def shell(name: str | None, passed: bool) -> None:
    """Print the script that `search --last` needs.

    It remembers the last failed command, and starts no process at a prompt. Run the line for your shell
    once, then open a new terminal. bash must be 4.4 or later.

    \b
    Examples:
      echo 'eval "$(hardwon shell bash)"' >> ~/.bashrc
      echo 'eval "$(hardwon shell zsh)"' >> ~/.zshrc
      mkdir -p ~/.config/fish; echo 'hardwon shell fish | source' >> ~/.config/fish/config.fish
    """
    if passed:
        for folder, command in session.read_passed(sys.stdin.buffer):
            Watcher(folder).passed(command)
    elif name:
        click.echo(session.script(name), nl=False)
    else:
        raise click.UsageError("Name the shell: bash, zsh or fish.")
