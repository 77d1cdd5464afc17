"""A tool as one server offers it: its row, and the function that answers it."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import signature
from typing import Any

from hardwon.tools import TOOLS, Schema, Surface, Tool, inputs, text

Result = dict[str, Any]
ROWS = {tool.name: tool for tool in TOOLS}
_TOKEN = text("The token from registering, unless you send it as an Authorization header.")


@dataclass(frozen=True)
class Offer:
    tool: Tool
    #: Takes the handlers, then the call's arguments as keywords.
    run: Callable[..., Result]
    #: The row of the tool table whose rules it follows.
    base: str

    def schema(self, surface: Surface) -> Schema:
        schema: dict[str, Any] = dict(self.tool.input_schema)
        token = {"token": _TOKEN} if surface == "http" and self.tool.needs_token else {}
        return {**schema, "properties": {**schema["properties"], **self.tool.server_inputs, **token}}


def native(tool: Tool) -> Offer:
    return Offer(tool, lambda handlers, **arguments: handlers.call(tool.name, **arguments), tool.name)


def alias(
    base: str,
    description: str = "",
    /,
    *,
    label: str = "",
    surfaces: tuple[Surface, ...] = (),
    **fields: Schema,
) -> Callable[[Callable[..., Result]], Offer]:
    """Makes a function a tool of that name, which requires the arguments that have no default.

    It keeps the annotations of `base` and its need of a token. So too its description, title (`label`) and
    surfaces, unless they are given.
    """
    row = ROWS[base]

    def offer(run: Callable[..., Result]) -> Offer:
        parameters = signature(run).parameters.items()
        required = [name for name, one in parameters if name in fields and one.default is one.empty]
        words = run.__name__, label or row.title, description or row.description
        schema, where = inputs(*required, **fields), surfaces or row.surfaces
        tool = Tool(*words, schema, row.annotations, where, {"type": "object"}, needs_token=row.needs_token)
        return Offer(tool, run, base)

    return offer
