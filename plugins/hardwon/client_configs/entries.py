"""A server as each client's config spells it. Pure functions."""

import re
from dataclasses import dataclass, replace
from typing import Any

from hardwon.client_configs import formats
from hardwon.clients import CLIENTS, Dialect

NAME = "hardwon"


@dataclass(frozen=True)
class Server:
    """A command to start, or a URL with the name of the variable that holds its token."""

    command: tuple[str, ...] = ()
    env: tuple[tuple[str, str], ...] = ()
    url: str = ""
    token_env: str = ""


_LEAN = ("--profile", "lean")
_WITH_ALL_TOOLS = r"hardwon(?:\.exe)? mcp$"
PORTABLE = Server(("hardwon", "mcp", *_LEAN))


def with_all_tools(server: Server) -> Server:
    return replace(server, command=server.command[:-2]) if server.command[-2:] == _LEAN else server


def lists_all_tools(server: Server) -> bool:
    return bool(re.search(rf"\b{_WITH_ALL_TOOLS}", " ".join(server.command)))


def snippet(client: str, server: Server = PORTABLE) -> str | None:
    """The text for this client's user config, or None if that file cannot hold this server.

    A name that is not in the table gets the form that most clients read.
    """
    dialect = CLIENTS[client].dialect if client in CLIENTS else Dialect(http={"type": "http"})
    value = entry(dialect, server)
    return formats.put(dialect.format, "", (*dialect.tables[0], NAME), value) if value else None


def entry(dialect: Dialect, server: Server) -> dict[str, Any] | None:
    if not server.url:
        program, *arguments = server.command
        start = {"command": program, "args": arguments}
        if dialect.command_is_list:
            start = {"command": list(server.command)}
        return {**dialect.stdio, **start, **({dialect.env_key: dict(server.env)} if server.env else {})}
    if dialect.http is None:
        return None
    value = {**dialect.http, dialect.url_key: server.url}
    if server.token_env and dialect.token_key:
        value[dialect.token_key] = server.token_env
    elif server.token_env and dialect.token_reference:
        reference = dialect.token_reference.replace("NAME", server.token_env)
        value["headers"] = {"Authorization": f"Bearer {reference}"}
    return value


def server_of(dialect: Dialect, value: Any) -> Server | None:
    """The reverse of `entry`, for whatever a config holds."""
    if not isinstance(value, dict):
        return None
    if isinstance(url := value.get(dialect.url_key), str) and url:
        pattern = "Bearer " + re.escape(dialect.token_reference).replace("NAME", r"(?P<name>\w+)")
        found = re.fullmatch(pattern, str(formats.find(value, ("headers", "Authorization"))))
        name = value.get(dialect.token_key) or (found and found.groupdict().get("name"))
        return Server(url=url, token_env=str(name or ""))
    command, arguments, env = value.get("command"), value.get("args") or [], value.get(dialect.env_key) or {}
    if not (command and isinstance(arguments, list) and isinstance(env, dict)):
        return None
    words = [*(command if isinstance(command, list) else [command]), *arguments]
    return Server(tuple(map(str, words)), tuple((str(name), str(text)) for name, text in env.items()))


def looks_generated(dialect: Dialect, value: Any) -> bool:
    """Whether set-up could have written exactly this. It stands in for a lost record."""
    server = server_of(dialect, value)
    if not server or value != entry(dialect, server):
        return False
    started = re.search(rf"(?i)(?:^|[/\\]|-P -m ){_WITH_ALL_TOOLS}", " ".join(with_all_tools(server).command))
    return bool(server.url or (started and dict(server.env).keys() <= {"HARDWON_HOME"}))
