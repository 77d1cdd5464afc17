"""`hook` and the plainest calls of `search`, without click, whose import costs as much as a search."""

import gc
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NoReturn

from hardwon.errors import HardwonError


def run_if_plain(arguments: Sequence[str]) -> None:
    """Runs the call and exits, or returns if the call is one for click."""
    command, *rest = arguments or [""]
    if command == "hook" and {"-h", "--help"}.isdisjoint(rest):
        from hardwon.delivery.hooks.respond import main

        _exit_after(lambda: main(rest))
    if command == "search" and (call := _plain_search(rest)):
        _exit_after(lambda: _search(*call))


def _exit_after(work: Callable[[], int | None]) -> NoReturn:
    # The process is about to end, so looking for garbage would only delay it.
    gc.set_threshold(200_000)
    code = work()
    gc.freeze()
    sys.exit(code)


def _plain_search(rest: list[str]) -> tuple[list[str], list[str], bool] | None:
    words, sources, as_json = [], [], False
    while rest:
        argument = rest.pop(0)
        if argument == "--source" and rest:
            sources.append(rest.pop(0))
        elif argument == "--json":
            as_json = True
        elif argument.startswith("-") and argument != "-":
            return None
        else:
            words.append(argument)
    return (words, sources, as_json) if words else None


def _search(words: list[str], sources: list[str], as_json: bool) -> int:
    from hardwon.cli.answers import answer_query
    from hardwon.cli.output import print_error

    try:
        return answer_query(words, sources, as_json)
    except (BrokenPipeError, KeyboardInterrupt):
        with suppress(OSError):
            sys.stdout.close()
        return 1
    except (HardwonError, OSError) as error:
        print_error(error)
        return 2
