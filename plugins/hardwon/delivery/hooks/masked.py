"""Failures behind an exit code of 0: `make | tail`, `make; echo $?` and `make || true`."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from hardwon.delivery.hooks.reading import Event
from hardwon.delivery.hooks.records import saved_output
from hardwon.history.commands import MAX_READ, commands_in, working_commands

if TYPE_CHECKING:
    from hardwon.logs.failures import Log

#: A line that no rule takes for an error may be one if it is among this many at the end.
LAST_LINES = 5

_ECHOED_CODE = r"[;\n]\s*(?:echo|printf) [^;|&\n$]*\$(?:\?|(\{PIPESTATUS\[0\]\}))[^;|&\n$\d]*\Z"
_HERE_DOCUMENT = r"(?s)<<-?\s?['\"]?(\w{1,40})['\"]?([^\n]{0,500})\n.*?(?:\n\t*\1(?=\n|\Z)|\Z)"
#: They prepare for the command that matters.
_PREPARING = {"", "export", "unset", "set", "source", ".", "sleep", "mkdir"}
_MASKS = r"\|\||[;\n]|(?<![&>])&(?![&>])"
_SURVIVED = (
    r"(?i)\b(?:warn(?:ing)?|optional|skipp(?:ed|ing)|ignor(?:ed|ing)|falling back|continuing|non-?fatal)\b"
)


def unmasked(event: Event) -> Event:
    """An event that says "passed", with the kind that its command line allows."""
    command = re.sub(_HERE_DOCUMENT, r"\2", event.command[:MAX_READ], count=8).strip()
    if echoed := re.search(_ECHOED_CODE, command):
        command = command[: echoed.start()]
        printed = re.search(rb"(?<![\w.])(\d{1,3})[^\d\n]*\Z", event.output[-200:].rstrip())
        if not printed or not working_commands(command):
            return event._replace(kind="unsure")
        if code := int(printed[1]):
            return event._replace(kind="failed", exit_code=code)
        if echoed[1] and len(working_commands(command)) == 1:
            return event
    return event._replace(kind="unsure") if _can_hide_a_failure(command) else event


def failure_lines(event: Event, log: "Log") -> list[int]:
    """The lines that say by themselves that the command failed."""
    from hardwon.logs.rules import VERDICTS

    heads = [one.head[0] for one in log.failures if one.listed]
    return [head.number for head in heads if head.kind not in VERDICTS and is_its_own(event, head.text)]


def last_lines(log: "Log") -> range:
    """Where a lesson's signature may tell of a failure that no rule sees."""
    if not log.lines or not (log.open_lines or any(one.blamed for one in log.failures)):
        return range(0)
    if log.lines[-1].kind in ("success", "passed", "job_passed"):
        return range(0)
    return range(log.lines[-LAST_LINES:][0].number, log.lines[-1].number + 1)


def is_its_own(event: Event, line: str) -> bool:
    """Not an error that the command went on after, nor one in a file that it showed."""
    wanted = line.strip().encode(errors="replace")
    return not re.search(_SURVIVED, line) and not any(
        wanted in (saved_output(file) or b"") for file in _files_shown(event)
    )


def _can_hide_a_failure(command: str) -> bool:
    masks = _MASKS if "pipefail" in command else rf"{_MASKS}|\|"
    if not re.search(masks, re.sub(r"set -\w*o pipefail\s*;?", "", command)):
        return False
    working = [one for one in working_commands(command) if one.program not in _PREPARING]
    # The exit code is that of the last command.
    return bool(working) and (working != commands_in(command)[-1:] or command.endswith("&"))


def _files_shown(event: Event) -> set[str]:
    """Those that the line names for `cat` and its like, and does not write itself."""
    commands, working = commands_in(event.command), working_commands(event.command)
    written = re.findall(r"(?:>|\btee(?: -a)?)\s*[\"']?([^\s\"';|&]+)", event.command[:MAX_READ])
    folders = ["", *(word for one in commands if one.program == "cd" for word in one.arguments[-1:])]
    words = {word for one in commands if one not in working for word in one.arguments if word not in written}
    expanded = os.path.expanduser
    return {
        str(Path(event.folder, expanded(folder), expanded(word))) for folder in folders[:8] for word in words
    }
