"""The tool table as an MCP server, whatever carries its messages."""

import json
import logging
from collections.abc import Callable, Mapping
from typing import Any
from weakref import WeakValueDictionary

import anyio
from mcp import MCPError, types
from mcp.server import ServerRequestContext
from mcp.server.lowlevel import Server

from hardwon.curate.notebook.alterations import alterations
from hardwon.delivery.server import large, profiles
from hardwon.delivery.server.arguments import checked
from hardwon.delivery.server.brief import brief
from hardwon.delivery.server.offers import Offer, Result
from hardwon.errors import HardwonError
from hardwon.tools import Surface

#: Searching is bound by the processor, so more threads would only use more memory.
WORKERS = 4

#: Answers a checked call. The last argument is the HTTP request, if there is one.
Run = Callable[[Offer, dict[str, Any], Any], Result]

log = logging.getLogger("hardwon")


class Calls:
    """Checks a call, and answers it off the event loop. Every failure is a HardwonError."""

    def __init__(self, surface: Surface, run: Run) -> None:
        self.surface, self._run = surface, run
        self._workers = anyio.CapacityLimiter(WORKERS)
        # Large calls wait apart from small ones, and those of one address wait behind each other.
        self._large_workers = anyio.CapacityLimiter(large.PROCESSES)
        self._turns: WeakValueDictionary[str, anyio.Semaphore] = WeakValueDictionary()

    async def answer(self, offer: Offer, given: Mapping[str, Any], request: Any) -> Result:
        def work() -> Result:
            arguments = checked(given, offer.schema(self.surface))
            result = self._run(offer, arguments, request)
            if offer.tool.annotations["readOnlyHint"] or offer.base == "register":
                return result
            return {**result, "changed": alterations({**arguments, "token": None})}

        try:
            if self.surface == "http" and large.is_large(offer.base, given):
                async with self._turns.setdefault(address(request), anyio.Semaphore(1)):
                    return await anyio.to_thread.run_sync(work, limiter=self._large_workers)
            return await anyio.to_thread.run_sync(work, limiter=self._workers)
        except HardwonError:
            raise
        except Exception as error:
            log.exception("%s failed", offer.tool.name)
            # The cause may name the server's files.
            cause = f"{type(error).__name__}: {error}" if self.surface == "stdio" else "See the server's log."
            raise HardwonError(f"{offer.tool.name} failed. {cause}") from error


def build_server(offers: list[Offer], calls: Calls, profile: str = "hardwon") -> Server[Any]:
    by_name = {offer.tool.name: offer for offer in offers}
    listed = list(map(types.Tool.model_validate, profiles.listing(offers, profile, calls.surface)))

    async def list_tools(_: ServerRequestContext[Any], __: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=listed)

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        try:
            if params.name not in by_name:
                raise _no_such_tool(params.name, list(by_name))
            result = await calls.answer(by_name[params.name], params.arguments or {}, context.request)
        except HardwonError as error:
            message = str(error).encode(errors="replace").decode()
            return types.CallToolResult(content=[types.TextContent(text=message)], is_error=True)
        shown = brief(result) if params.name == "search_lessons" else result
        # Some clients give the model the structured content in place of the text.
        return types.CallToolResult(
            content=[types.TextContent(text=compact(shown))],
            structured_content=shown if profile == "lean" else result,
        )

    about = profiles.about()
    return Server(
        about["name"],
        version=about["version"],
        instructions=profiles.instructions(profile),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def address(request: Any) -> str:
    return request.client.host if request and request.client else ""


def compact(result: Result) -> str:
    return json.dumps(result, ensure_ascii=False, separators=(",", ":"))


def _no_such_tool(name: str, offered: list[str]) -> Exception:
    """A skill or a prompt may name a tool that only another server of ours has. The model must hear that."""
    message = f"There is no tool {name[:50]!r}. Use one of: {', '.join(offered)}."
    elsewhere = (
        offer.tool.name
        for profile in profiles.PROFILES
        for surface in ("stdio", "http")
        for offer in profiles.offers_for(profile, surface)
    )
    return HardwonError(message) if name in elsewhere else MCPError(types.INVALID_PARAMS, message)
