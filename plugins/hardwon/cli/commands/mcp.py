"""`hardwon mcp`. The servers' libraries are slow to import, and some are optional, so each is loaded late."""

import logging
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from hardwon import places
from hardwon.cli.inputs import open_sources
from hardwon.cli.options import Sources, choice, source_option
from hardwon.errors import HardwonError

_HTTP_MODULES = ("a2a", "limits", "redis", "jwt")


@click.command()
@source_option
@click.option(
    "--profile",
    type=choice("hardwon", "lean", "misakanet", "odab"),
    default="hardwon",
    help="The tools to list: all of ours, the few that cost a model least, or another server's.",
)
@click.option("--http", is_flag=True, help="Serve many callers over HTTP, with the options below.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8765, show_default=True, help="0 picks one.")
@click.option("--allow-host", multiple=True, metavar="NAME", help="A name that callers use for this server.")
@click.option("--allow-origin", multiple=True, metavar="URL", help="A web origin whose pages may call.")
@click.option("--trust-proxy", multiple=True, metavar="IP|CIDR", help="Believe its X-Forwarded-For.")
@click.option(
    "--burst", default="100/10 seconds", show_default=True, metavar="RATE", help="Requests per address."
)
@click.option(
    "--write-limit", default="60/hour", show_default=True, metavar="RATE", help="Writes per address."
)
@click.option("--redis", envvar="HARDWON_REDIS_URL", metavar="URL", help="Share the limits between replicas.")
@click.option(
    "--key-file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The key that signs tokens. Or set HARDWON_SIGNING_KEY.",
)
@click.option(
    "--revoked-file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The list of revoked tokens, for replicas to share.",
)
@click.option("--register/--no-register", default=True, help="Whether anyone may get a token.")
@click.option("--issue-token", metavar="NAME", help="Print a 30-day token for NAME, and exit.")
@click.option(
    "--revoke-token", metavar="TOKEN|ID", help="Refuse that token or agent id from now on, and exit."
)
def mcp(
    sources: Sources,
    profile: str,
    http: bool,
    issue_token: str | None,
    revoke_token: str | None,
    **options: Any,
) -> None:
    """Serve the lessons to agents over MCP.

    By default one assistant is served over standard input and output, and what it writes takes effect at
    once. With --http, anyone may search over MCP or A2A, and what they write is held for review.

    \b
    Examples:
      hardwon mcp
      hardwon mcp --profile odab
      hardwon mcp --http --port 8765 --source lessons
    """
    logging.basicConfig(format="hardwon: %(message)s")
    logging.getLogger("hardwon").setLevel(logging.INFO)
    if not http and issue_token is None and revoke_token is None:
        from hardwon.delivery.server.stdio import serve_stdio

        for name in options:
            if click.get_current_context().get_parameter_source(name) is ParameterSource.COMMANDLINE:
                flag = ("no-" if options[name] is False else "") + name.replace("_", "-")
                raise click.UsageError(f"--{flag} applies only with --http.")
        serve_stdio(open_sources(sources), lambda: places.writable_folder(sources), profile)
        return
    if not all(map(find_spec, _HTTP_MODULES)):
        raise HardwonError(
            'Serving over HTTP needs more packages. Install Hardwon again as you did before, with ".[http]" '
            'in place of the dot, or "hardwon[http] @ git+URL" in place of the URL.'
        )
    from hardwon.delivery.server.tokens import RevokedTokens, Tokens, signing_key

    if revoke_token is not None:
        revoked = RevokedTokens(options["revoked_file"])
        click.echo(f"Revoked {revoked.add(revoke_token)}, for the servers that read {revoked.file}.")
    elif issue_token is not None:
        key = signing_key(options["key_file"], shared=bool(options["redis"]))
        click.echo(Tokens(key).issue(issue_token)["token"])
    else:
        from hardwon.delivery.server.web import Settings, serve_http

        serve_http(sources, profile, Settings(**options))
