"""A2A: a message's text is searched, and the reply is the search answer."""

from importlib.metadata import version
from typing import Any
from uuid import uuid4

from a2a.client.card_resolver import parse_agent_card
from a2a.helpers import get_data_parts, get_message_text, new_data_part, new_message, new_text_part
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.context import ServerCallContext
from a2a.server.events import EventQueue
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore
from a2a.types import (
    ContentTypeNotSupportedError,
    InvalidParamsError,
    Message,
    SendMessageRequest,
    TaskNotFoundError,
    UnsupportedOperationError,
)
from a2a.utils.proto_utils import validate_proto_required_fields
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from hardwon.delivery.server.offers import ROWS, native
from hardwon.delivery.server.protocol import Calls, compact
from hardwon.errors import HardwonError

PATH = "/a2a"
_NO_TASKS = "A search is answered at once, so this agent has no tasks."
_SEARCH = native(ROWS["search_lessons"])


def a2a_routes(calls: Calls) -> list[Route]:
    async def card(request: Request) -> JSONResponse:
        # The gate has checked the Host, so this is an address that the caller can reach.
        url = request.url.replace(path=PATH, query="")
        return JSONResponse(_card(str(url)), headers={"Cache-Control": "max-age=300"})

    return [Route("/.well-known/agent-card.json", card), *create_jsonrpc_routes(_Searcher(calls), PATH)]


class _Searcher(DefaultRequestHandler):
    """Answers without a task. The SDK would keep a refused message as one, which any caller could list."""

    def __init__(self, calls: Calls) -> None:
        super().__init__(_NoTasks(), InMemoryTaskStore(), parse_agent_card(_card(PATH)))
        self._calls = calls

    async def on_message_send(self, params: SendMessageRequest, context: ServerCallContext) -> Message:
        validate_proto_required_fields(params)
        if params.message.task_id:
            raise TaskNotFoundError(_NO_TASKS)
        if any(part.WhichOneof("content") in ("raw", "url") for part in params.message.parts):
            raise ContentTypeNotSupportedError("Send the log as a text part, not as a file.")
        arguments: dict[str, Any] = {"query": get_message_text(params.message)}
        for data in get_data_parts(params.message.parts):
            arguments |= data if isinstance(data, dict) else {}
        try:
            answer = await self._calls.answer(_SEARCH, arguments, None)
        except HardwonError as error:
            raise InvalidParamsError(str(error)) from None
        parts = [new_text_part(compact(answer), "application/json"), new_data_part(answer)]
        return new_message(parts, params.message.context_id or str(uuid4()))


class _NoTasks(AgentExecutor):
    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        raise UnsupportedOperationError(_NO_TASKS)

    cancel = execute


def _card(url: str) -> dict[str, Any]:
    tool = _SEARCH.tool
    return {
        "name": "Hardwon",
        "description": "Send an error or a log, and get the lessons that fix it.",
        "version": version("hardwon"),
        "supportedInterfaces": [{"url": url, "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}],
        "capabilities": {"streaming": False, "pushNotifications": False},
        "defaultInputModes": ["text/plain", "application/json"],
        "defaultOutputModes": ["application/json"],
        "skills": [
            {"id": tool.name, "name": tool.title, "description": tool.description, "tags": ["lessons"]}
        ],
    }
