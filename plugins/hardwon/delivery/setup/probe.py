"""Start or reach a server as an assistant would, and search."""

import os
import shutil
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path
from typing import IO

import anyio
import httpx2
import mcp
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from hardwon.client_configs.entries import Server
from hardwon.errors import HardwonError

SECONDS = 60
_QUERY = "error: externally-managed-environment"


def failure(server: Server, folder: Path) -> str:
    """Why a search failed, or nothing if it was answered."""
    if server.token_env and not os.environ.get(server.token_env):
        return f"The variable {server.token_env} is not set. Set it to your token where the assistant starts."
    if server.command and not shutil.which(server.command[0], path=dict(server.env).get("PATH")):
        return f"{server.command[0]} was not found. Put it on PATH, or run `hardwon setup` again."
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
        try:
            anyio.run(_search, server, folder, log)
        except Exception as error:
            cause: BaseException = error
            while isinstance(cause, BaseExceptionGroup):
                cause = cause.exceptions[0]
            log.seek(0)
            said = log.read().strip().rpartition("\n")[2] or str(cause) or type(cause).__name__
            said = f"no answer in {SECONDS} seconds" if isinstance(cause, TimeoutError) else said
            for secret in (os.environ.get(server.token_env, ""), *dict(server.env).values(), server.url):
                # An error may quote a header with its line end escaped.
                said = said.replace(secret.strip(), "…") if len(secret.strip()) > 3 else said
            advice = "Check its address and token." if server.url else "Run its command to see why."
            return f"The server failed: {said[:300].rstrip('.')}. {advice}"
    return ""


async def _search(server: Server, folder: Path, log: IO[str]) -> None:
    with anyio.fail_after(SECONDS):
        async with AsyncExitStack() as stack:
            if server.url:
                token = os.environ.get(server.token_env, "").strip()
                headers = {"Authorization": f"Bearer {token}"} if token else {}
                http = await stack.enter_async_context(httpx2.AsyncClient(headers=headers, timeout=SECONDS))
                transport = streamable_http_client(server.url, http_client=http)
            else:
                program, *arguments = server.command
                start = mcp.StdioServerParameters(
                    command=program, args=arguments, env=dict(server.env), cwd=folder
                )
                transport = stdio_client(start, log)  # type: ignore[arg-type]
            client = await stack.enter_async_context(mcp.Client(transport))
            answer = await client.call_tool("search_lessons", {"query": _QUERY})
            status = (answer.structured_content or {}).get("status")
            if answer.is_error or status not in ("match", "no_match"):
                raise HardwonError("search_lessons gave no search answer. Is this a Hardwon server?")
            # Searching is open to all, so it says nothing about the token.
            if server.token_env and (await client.call_tool("preflight", {"intent": "ls"})).is_error:
                raise HardwonError(f"it refused the token in {server.token_env}. Get a new one.")
