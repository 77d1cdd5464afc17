"""One assistant, over standard input and output.

Its first messages are answered before the MCP SDK is loaded. That import takes several times as long as all
the rest, and Codex waits only one second for a server's tools. Whatever is not plainly a handshake or a
listing is left to the SDK.
"""

import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from hardwon.delivery.server import profiles
from hardwon.delivery.server.offers import Offer, Result
from hardwon.library import Library

#: The protocol versions with a handshake, and the one in which each request names its version.
HANDSHAKE_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
STATELESS_VERSION = "2026-07-28"
#: The id under which the SDK is shown the handshake afterwards. The client has had its reply.
_REPLAY_ID = "hardwon-replay"
_META = "io.modelcontextprotocol/"

Json = dict[str, Any]


def serve_stdio(library: Library, folder: Callable[[], Path], profile: str) -> None:
    wire = _private_input()
    unread = _answer_opening(wire, profile)

    import anyio

    anyio.run(_serve, _Lines(unread, wire), local_server(library, folder, profile))


class _Lines:
    def __init__(self, unread: list[bytes], wire: IO[bytes]) -> None:
        self._unread, self._wire = unread, wire

    def readline(self) -> str:
        return (self._unread.pop(0) if self._unread else self._wire.readline()).decode(errors="replace")


def local_server(library: Library, folder: Callable[[], Path], profile: str) -> Any:
    from hardwon.delivery.server.handlers import LocalHandlers
    from hardwon.delivery.server.protocol import Calls, build_server

    handlers = LocalHandlers(library, folder)

    def run(offer: Offer, arguments: dict[str, Any], _: None) -> Result:
        arguments.pop("token", None)
        return offer.run(handlers, **arguments)

    return build_server(profiles.offers_for(profile, "stdio"), Calls("stdio", run), profile)


async def _serve(lines: Any, server: Any) -> None:
    import anyio
    from mcp.server.stdio import stdio_server
    from mcp.shared.message import SessionMessage

    writer, replies = anyio.create_memory_object_stream[SessionMessage]()
    async with (
        stdio_server(anyio.AsyncFile(lines)) as (reader, output),
        anyio.create_task_group() as tasks,
        output,
        replies,
    ):
        tasks.start_soon(server.run, reader, writer, server.create_initialization_options())
        async for reply in replies:
            if getattr(reply.message, "id", None) != _REPLAY_ID:
                await output.send(reply)


def _private_input() -> IO[bytes]:
    """So that a child process, such as git, cannot read the client's messages."""
    wire = os.fdopen(os.dup(0), "rb", closefd=False)
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return wire


def _answer_opening(wire: IO[bytes], profile: str) -> list[bytes]:
    """Returns once the tools are listed, or at any other message, with the lines that the SDK must read."""
    about, tools = profiles.about(), profiles.listing(profiles.offers_for(profile, "stdio"), profile, "stdio")
    greeting: Json = {"capabilities": {"tools": {"listChanged": False}}}
    greeting["instructions"] = profiles.instructions(profile)
    stateless = {"cacheScope": "private", "resultType": "complete", "ttlMs": 0}
    envelope: Json = {**stateless, "_meta": {f"{_META}serverInfo": about}}
    unread: list[bytes] = []
    for line in wire:
        message = _parsed(line)
        meta = message.get("params", {}).get("_meta")
        version = meta.get(f"{_META}protocolVersion") if isinstance(meta, dict) else None
        is_stateless = not unread and version == STATELESS_VERSION and f"{_META}clientCapabilities" in meta
        match message:
            case {
                "method": "initialize",
                "id": int() | str(),
                "params": {
                    "protocolVersion": str(asked),
                    "capabilities": {},
                    "clientInfo": {"name": str(), "version": str()},
                },
            } if not unread and asked in HANDSHAKE_VERSIONS:
                result = {**greeting, "protocolVersion": asked, "serverInfo": about}
                unread.append(json.dumps(message | {"id": _REPLAY_ID}).encode() + b"\n")
            case {"method": "notifications/initialized"} if unread and "id" not in message:
                unread.append(line)
                continue
            case {"method": "server/discover", "id": int() | str()} if is_stateless:
                result = {**greeting, **envelope, "supportedVersions": [STATELESS_VERSION]}
            case {"method": "tools/list", "id": int() | str()} if is_stateless or (unread and not version):
                result = {"tools": tools, **(envelope if is_stateless else {})}
            case _:
                return [*unread, line]
        reply = json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}, separators=(",", ":"))
        sys.stdout.buffer.write(reply.encode() + b"\n")
        sys.stdout.buffer.flush()
        if "tools" in result:
            break
    return unread


def _parsed(line: bytes) -> Json:
    try:
        message = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    is_request = isinstance(message, dict) and message.get("jsonrpc") == "2.0"
    return message if is_request and isinstance(message.get("params", {}), dict) else {}
