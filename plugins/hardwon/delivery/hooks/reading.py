"""Any client's event in one form.

The strings of a payload hold UTF-8, one byte to a character. As text, a single emoji would make a long output
four times as large.
"""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from hardwon.delivery.hooks import records
from hardwon.delivery.hooks.clients import CLIENTS, Client, Paths, caller
from hardwon.errors import HardwonError

Kind = Literal["before", "failed", "passed", "unsure", "other"]

_BEFORE = ("pretooluse", "beforetool", "tool_call", "tool.execute.before")
_AFTER = ("posttooluse", "posttoolusefailure", "aftertool", "tool_result", "tool.execute.after")
#: Ctrl-C, as a POSIX shell and as Windows report it.
_INTERRUPTED = {130, 0xC000013A, 0xC000013A - 2**32}
_BEYOND_ASCII = rb"u(?!00[0-7])[0-9a-fA-F]{4}"
_ESCAPES = rb"\\(?:\\|%s(?:\\%s)*)" % (_BEYOND_ASCII, _BEYOND_ASCII)
_CANCELLED = rb"\s*(?:<untrusted_context>\s*)?Command (?:was cancelled by user|failed: Command was aborted)"
_CLAUDE_PREVIEW = 2000
_STILL_RUNNING = rb"(?:(?:Chunk ID|Wall time): .*\n)*Process running with session ID"


class Event(NamedTuple):
    client: Client
    name: str
    kind: Kind
    command: str
    output: bytes
    exit_code: int | None
    conversation: str
    folder: str
    #: What the model got, where that is less than `output`.
    shown: bytes | None = None

    @property
    def scope(self) -> tuple[str, str]:
        """The folder and the conversation under which its history is kept."""
        return self.folder, self.conversation or f"in {self.folder}"


def read_payload(client_name: str, data: bytes) -> dict[str, object]:
    if CLIENTS[client_name].in_environment:
        return {name: os.fsencode(value).decode("latin-1") for name, value in os.environ.items()}
    try:
        # PowerShell may send a byte order mark or UTF-16.
        if (encoding := json.detect_encoding(data)) != "utf-8":
            data = data.decode(encoding, "replace").encode()
        payload = _loaded(data)
    except (ValueError, RecursionError):
        payload = None
    if not isinstance(payload, dict):
        raise HardwonError("Standard input is not a JSON object. Let the client run this command as a hook.")
    return payload


def read_event(client_name: str, payload: dict[str, object]) -> Event:
    """Empties the payload, so that a long output is held once."""
    client = caller(client_name, payload)

    def strings(paths: Paths) -> list[bytes]:
        return [value.encode("latin-1") for value in _values(payload, paths) if isinstance(value, str)]

    def texts(paths: Paths) -> list[str]:
        return [value.decode(errors="replace") for value in strings(paths)]

    name = "".join(texts(("hook_event_name", "hookName"))[:1])
    is_reader = any(tool in client.readers for tool in texts(client.tool))
    is_shell = is_reader or any(tool.lower() in client.tools for tool in texts(client.tool))
    command, conversation = "\n".join(texts(client.command)), "\n".join(texts(client.conversation))
    folder = next(filter(None, texts(client.folder)), "")
    transcript = "".join(texts(("transcript_path",)))
    if name == "UserPromptSubmit":
        ended = records.claude_background_command("".join(texts(("prompt",))), transcript)
        if not ended or ended.exit_code in _INTERRUPTED:
            return Event(client, name, "other", "", b"", None, conversation, folder)
        end: Kind = "failed" if ended.exit_code else "passed"
        code = ended.exit_code or None
        return Event(client, name, end, ended.command, ended.output, code, conversation, folder, shown=b"")
    ended = None
    if client is CLIENTS["codex"] and name.lower() in _AFTER:
        ended = records.codex_command(transcript, "".join(texts(("tool_use_id",))))
    saved = texts(client.saved)
    codes = [one for one in map(_code, _values(payload, client.status)) if one is not None]
    stopped = payload.get("failure_type") == "permission_denied" or payload.get("is_interrupt") is True
    in_background = any(_values(payload, client.background))
    outputs, errors = strings(client.output), strings(client.error)
    has_run, has_error = bool(outputs or errors), any(errors)
    payload.clear()
    output = b"\n".join(outputs + errors)
    del outputs, errors
    output = output.replace(b"\r\n", b"\n")
    if client.exit_line and (lines := list(re.finditer(client.exit_line.encode(), output, re.MULTILINE))):
        last = lines.pop()
        codes.append(int(last[1]))
        # With its line break, so that lines keep the numbers that they have in the command's own output.
        output = output[: last.start()] + output[last.end() + 1 :]
        del lines, last
    codes += [ended.exit_code] if ended else []
    stopped = stopped or not _INTERRUPTED.isdisjoint(codes) or bool(re.match(_CANCELLED, output))

    kind: Kind = "other"
    if not is_shell:
        pass
    elif name.lower() in _BEFORE or not (name or has_run):
        kind = "before" if client.warns else "other"
    elif (name and name.lower() not in _AFTER) or stopped:
        pass
    elif (has_error and not is_reader) or any(codes):
        kind = "failed"
    elif in_background or re.match(_STILL_RUNNING, output):
        pass
    elif is_reader:
        kind = "unsure"
    elif codes or client.omits_zero:
        kind = "passed"
    elif client.may_hide_failure:
        kind = "unsure"
    if client.framing:
        output = re.sub(client.framing.encode(), b"", output, flags=re.MULTILINE)
    exit_code = next(filter(None, reversed(codes)), None)
    event = Event(client, name, kind, command, output, exit_code, conversation, folder)
    if client.saved_line and (found := re.match(client.saved_line.encode(), output, re.MULTILINE)):
        saved.append(found[1].decode(errors="replace"))
    if saved and kind != "other" and (whole := records.saved_output(saved[0])) is not None:
        # Of the 30,000 characters in Claude Code's event, the model gets only a preview.
        preview = output[:_CLAUDE_PREVIEW] if client is CLIENTS["claude-code"] else output
        return event._replace(output=whole, shown=preview)
    if ended and len(ended.output) > len(output):
        return event._replace(output=ended.output, shown=output)
    if client.shows and len(output) > sum(client.shows):
        return event._replace(shown=output[: client.shows[0]] + b"\n" + output[-client.shows[1] :])
    return event


def _loaded(data: bytes) -> object:
    return json.loads(re.sub(_ESCAPES, _as_utf8, data).decode("latin-1"), strict=False)


def _as_utf8(escape: re.Match[bytes]) -> bytes:
    """An escaped backslash stays, and is matched only so that a `u` after it starts no escape."""
    if escape[0] == b"\\\\":
        return escape[0]
    return str(json.loads(b'"%s"' % escape[0])).encode(errors="replace")


def _code(status: object) -> int | None:
    if isinstance(status, bool):
        return 0 if status else 1
    return int(str(status)) if re.fullmatch(r"-?\d{1,10}", str(status)) else None


def _values(payload: object, paths: Paths) -> Iterator[object]:
    for path in paths:
        # Text that a longer path reads as JSON is not wanted as text too.
        deeper = tuple(other for other in paths if other.startswith(f"{path}."))
        if next(_values(payload, deeper), None) is None:
            yield from _at(payload, path.split("."))


def _at(value: object, keys: list[str]) -> Iterator[object]:
    if isinstance(value, str) and (value.startswith(("{", "[")) if keys else value.startswith('["')):
        with suppress(ValueError):
            value = _loaded(value.encode("latin-1"))
    if isinstance(value, list):
        for item in value:
            yield from _at(item, keys)
    elif not keys:
        yield value
    elif isinstance(value, dict) and keys[0] in value:
        yield from _at(value[keys[0]], keys[1:])
