"""Large texts are read in other processes. In a thread they would hold the interpreter, and so everyone."""

import logging
import os
from collections.abc import Mapping
from functools import cache
from typing import Any

import anyio
import anyio.to_process

from hardwon import places
from hardwon.delivery.server.arguments import size_of
from hardwon.delivery.server.handlers import Handlers
from hardwon.delivery.server.offers import Result
from hardwon.library import Library

#: The bytes of text from which a call of a tool is large. The safety scanner is slower than search.
_LARGE = {"search_lessons": 8 << 10, "preflight": 1 << 10}
#: One processor is left for the small calls.
PROCESSES = min(4, max(1, (os.cpu_count() or 1) - 1))


def is_large(tool: str, arguments: Mapping[str, Any]) -> bool:
    return tool in _LARGE and size_of(list(arguments.values())) > _LARGE[tool]


def answer_apart(sources: tuple[str, ...], tool: str, arguments: dict[str, Any]) -> Result:
    """To be called from one of the server's worker threads."""
    return anyio.from_thread.run(anyio.to_process.run_sync, _answer, sources, tool, arguments)


def _answer(sources: tuple[str, ...], tool: str, arguments: dict[str, Any]) -> Result:
    return _handlers(sources).call(tool, **arguments)


@cache
def _handlers(sources: tuple[str, ...]) -> Handlers:
    if hasattr(os, "nice"):
        os.nice(10)
    library = Library(sources, logging.getLogger("hardwon").warning, public=True)
    return Handlers(library, lambda: places.writable_folder(sources))
