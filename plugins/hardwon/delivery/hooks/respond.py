"""`hardwon hook` without click. It runs around every command, so search is imported only when needed."""

import os
import re
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from hardwon.delivery.hooks import asking
from hardwon.delivery.hooks.clients import CLIENTS
from hardwon.delivery.hooks.reading import Event, read_event, read_payload
from hardwon.errors import HardwonError
from hardwon.text.terminal import plain

#: Seconds for everything, from reading the event to having the reply.
DEADLINE = 8
_USAGE = "Call it as: hardwon hook CLIENT [--source DIR|URL]..."


def respond(client: str, sources: Sequence[str], data: bytes, note: Callable[[str], None]) -> str:
    """What to print for a client's event: often nothing. `note` hears of sources that fail."""
    payload = read_payload(client, data)
    del data
    event = read_event(client, payload)
    if event.kind == "other":
        return ""
    if event.kind == "passed" and re.search(r"[|;&\n]", event.command) and not _is_blank(event.output):
        from hardwon.delivery.hooks.masked import unmasked

        event = unmasked(event)
    ask, text = partial(asking.ask, event, sources, note), None
    if event.kind != "passed" and not _is_blank(event.command if event.kind == "before" else event.output):
        from hardwon.delivery.hooks.advice import advice

        text = advice(event, ask)
    if text is None:
        text = _after_pass(event, ask) if event.kind in ("passed", "unsure") else ""
    if text and event.client.escapes_angles and event.kind != "before":
        from hardwon.delivery.hooks.wording import without_angles

        text = without_angles(text)
    return text and event.client.reply(event.name, text)


def _after_pass(event: Event, ask: asking.Ask) -> str:
    """Asks for a lesson when a command that failed with none has passed."""
    from hardwon.history.watcher import Watcher

    fixed = Watcher(*event.scope).passed(event.command, event.output, sure=event.kind == "passed")
    if not fixed:
        return ""
    from hardwon.delivery.hooks.wording import record_text

    # The model may have recorded it already.
    answers = ask(lambda library: library.diagnose(fixed.excerpt, 1))
    return "" if any(answer.results for answer in answers) else record_text(fixed)


def main(arguments: Sequence[str]) -> None:
    """Takes the words after `hook`. Never raises: some clients deny the command if a hook fails."""
    notes: list[str] = []
    reply = ""
    try:
        reply = asking.Job(lambda: _answer(arguments, notes.append)).result(DEADLINE)
    except TimeoutError:
        notes.append(f"Gave up after {DEADLINE} seconds. Close standard input after the event.")
    except BaseException as error:
        notes.append(str(error) if isinstance(error, HardwonError | OSError) else repr(error))
    if not _printed(reply, notes) or any(isinstance(one, asking.Job) for one in threading.enumerate()):
        # An ordinary exit would wait for late work, or report the failed write with a code of its own.
        os._exit(0)


def _is_blank(text: str | bytes) -> bool:
    return not text or text.isspace()


def _answer(arguments: Sequence[str], note: Callable[[str], None]) -> str:
    client, sources = _parsed(arguments)
    if CLIENTS[client].in_environment:
        return respond(client, sources, b"", note)
    if not sys.stdin or sys.stdin.isatty():
        raise HardwonError("No event was sent. Let the client run this command: hardwon setup --hooks")
    return respond(client, sources, sys.stdin.buffer.read(), note)


def _parsed(arguments: Sequence[str]) -> tuple[str, list[str]]:
    clients, sources = [], []
    words = iter(arguments)
    for word in words:
        option, joined, value = word.partition("=")
        if option == "--source":
            sources.append(value if joined else next(words, ""))
        elif word.startswith("-"):
            raise HardwonError(f"There is no option {option}. {_USAGE}")
        else:
            clients.append(word.lower())
    if len(clients) != 1 or not all(sources):
        raise HardwonError(_USAGE)
    if clients[0] not in CLIENTS:
        raise HardwonError(f"There is no hook for {clients[0]!r}. Name one of: {', '.join(CLIENTS)}.")
    return clients[0], sources


def _printed(reply: str, notes: list[str]) -> bool:
    remarks = "\n".join(f"hardwon hook: {plain(note)}" for note in notes)
    with suppress(OSError):
        for stream, text in ((sys.stdout, reply), (sys.stderr, remarks)):
            if stream and text:
                # Clients read UTF-8, whatever the locale.
                stream.buffer.write(f"{text}\n".encode(errors="replace"))
                stream.buffer.flush()
        return True
    return False
