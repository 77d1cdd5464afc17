"""Read each client's files back, and say what works."""

import json
import os
import re
import shlex
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from hardwon.client_configs.entries import PORTABLE, server_of, with_all_tools
from hardwon.delivery.setup import approvals, probe, texts
from hardwon.delivery.setup.changes import known_parts, real
from hardwon.delivery.setup.machine import Target
from hardwon.delivery.setup.parts import HookItems, Part, ServerEntry
from hardwon.delivery.setup.record import Record
from hardwon.errors import HardwonError

GOOD = ("active", "awaiting approval", "written")


@dataclass
class Finding:
    part: Part
    state: str
    detail: str = ""
    transport: str = ""
    warnings: list[str] = field(default_factory=list)


class Checker:
    def __init__(self, record: Record) -> None:
        self.record = record
        self._failure = cache(probe.failure)

    def findings(self, targets: Sequence[Target]) -> Iterator[Finding]:
        """One for each part that is there or should be."""
        for target in targets:
            owned = self.record.owned(target.client.name, target.root)
            for part in known_parts(target, self.record):
                recorded = (part.name, real(part.path)) in owned
                if not recorded and str(real(part.path)) in self.record.files and part.kind != "server":
                    continue  # It is there for another client.
                try:
                    if part.present(text := texts.decode(data := texts.read(part.path))):
                        finding = self._check(part, text, recorded)
                        finding.warnings = list(_doubts(part, data or b"", text))
                        yield finding
                    elif recorded:
                        yield Finding(part, "missing", "Run `hardwon setup` again.")
                except HardwonError as error:
                    if recorded or part.kind == "server":
                        yield Finding(part, "unreadable", str(error))

    def _check(self, part: Part, text: str, recorded: bool) -> Finding:
        if isinstance(part, ServerEntry):
            finding = self._server(part, text, recorded)
        elif part.kind == "hooks":
            lost = next(filter(None, map(_lost_program, _hook_lines(part, text))), "")
            finding = Finding(part, "failed" if lost else "written", lost)
        else:
            finding = Finding(part, "written")
        if finding.state in GOOD and (step := approvals.awaited(part, text)):
            finding.state, finding.detail = "awaiting approval", step
        return finding

    def _server(self, part: ServerEntry, text: str, recorded: bool) -> Finding:
        value, root, dialect = part.found(text)[1], part.target.root, part.target.dialect
        if not (server := server_of(dialect, value)):
            return Finding(part, "failed", "The entry has no command or URL. Run `hardwon setup --force`.")
        transport = "http" if server.url else "stdio"
        if value.get("disabled") is True or value.get("enabled") is False:
            detail = "The entry is switched off. Switch it on in the client."
            return Finding(part, "disabled", detail, transport)
        if clash := part.target.clash(value):
            return Finding(part, "failed", clash, transport)
        written = self.record.files[str(real(part.path))].entries if recorded else []
        # A cloned project must not get to run a command, or to send a variable's value anywhere.
        known = [PORTABLE, with_all_tools(PORTABLE), *(server_of(dialect, one) for one in written)]
        if root and server not in known:
            detail = "It was not written on this machine. Run set-up with the same options first."
            return Finding(part, "not tried", detail, transport)
        failure = self._failure(server, root or Path.cwd())
        return Finding(part, "failed" if failure else "active", failure, transport)


def _hook_lines(part: Part, text: str) -> list[str]:
    if part.path.suffix == ".js":
        return [shlex.join(json.loads(words)) for words in re.findall(r'= (\[".*"hook", "\w+"\]);', text)]
    return [line for _, line in part.commands(text)] if isinstance(part, HookItems) else text.split("\n")


def _lost_program(line: str) -> str:
    if " hook " not in line:
        return ""
    try:
        words = shlex.split(re.sub(r"^(?:try \{ )?& ", "", line))
    except ValueError:
        return "The hook's command has an open quote. Run `hardwon setup --hooks` again."
    program = next((word for word in words if word != "/usr/bin/env" and not re.match(r"\w+=", word)), "")
    found = shutil.which(os.path.expandvars(Path(program).expanduser()))
    return "" if found else f"{program} was not found. Run `hardwon setup --hooks` again."


def _doubts(part: Part, data: bytes, text: str) -> Iterator[str]:
    """We read more spellings than some clients do."""
    client = part.target.client
    if not json.detect_encoding(data).startswith("utf-8"):
        yield f"{client.title} may not read this file until it is saved as UTF-8."
    if client.strict_json and part.path.suffix == ".json":
        try:
            json.loads(text)
        except ValueError:
            yield f"{client.title} reads strict JSON, and may refuse this file's comments or trailing commas."
