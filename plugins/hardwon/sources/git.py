"""Run the person's own git, with their own credentials."""

import os
import re
import signal
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hardwon.errors import HardwonError
from hardwon.text.redact import redact

#: Seconds for a command that nobody watches.
UNATTENDED_SECONDS = 300
#: A git hook that calls Hardwon has these set for its own repository.
_OF_ANOTHER_REPOSITORY = re.compile(
    r"GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|PREFIX|SHALLOW_FILE|QUARANTINE_PATH|\w*OBJECT_DIRECTOR\w+)"
)
_NO_PROMPTS = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
}
_MAX_COMPLAINT = 600


class GitError(HardwonError):
    """Its text is git's own complaint."""


class Printed(NamedTuple):
    out: bytes
    err: str

    @property
    def line(self) -> str:
        return self.out.decode(errors="replace").strip()


def git(
    repository: Path | None,
    *arguments: str,
    data: bytes = b"",
    variables: Mapping[str, str] | None = None,
    may_prompt: bool = True,
) -> Printed:
    """Runs in a bare `repository`, or else in the working folder."""
    environment = {key: os.environ[key] for key in os.environ if not _OF_ANOTHER_REPOSITORY.fullmatch(key)}
    environment |= {"LC_ALL": "C", **({} if may_prompt else _NO_PROMPTS), **(variables or {})}
    command = ["git", *([f"--git-dir={repository}"] if repository else []), *arguments]
    pipe = subprocess.PIPE
    try:
        # In a session of its own, ssh has no terminal to ask on.
        child = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, start_new_session=not may_prompt
        )
    except FileNotFoundError as error:
        raise GitError("git is not installed.") from error
    with child:
        try:
            out, err = child.communicate(data, None if may_prompt else UNATTENDED_SECONDS)
        except subprocess.TimeoutExpired as error:
            if sys.platform != "win32":
                with suppress(OSError):
                    os.killpg(child.pid, signal.SIGKILL)
            child.kill()
            raise GitError(f"git gave no answer in {UNATTENDED_SECONDS} seconds.") from error
    if child.returncode:
        raise GitError(_complaint(err.decode(errors="replace")) or f"git exited with {child.returncode}.")
    return Printed(out, err.decode(errors="replace"))


def _complaint(text: str) -> str:
    lines = [" ".join(line.split()) for line in re.sub(r"(?<=://)[^/\s]*@", "", text).splitlines()]
    lines = [line for line in lines if line and not line.startswith(("hint:", "Please make", "and the rep"))]
    # An SSH address looks like an e-mail address, and the reader needs to see it.
    parts = re.split(r"(\bgit@[\w.-]+)", " ".join(line.rstrip(".") + "." for line in lines))
    return "".join(part if part.startswith("git@") else redact(part) for part in parts)[:_MAX_COMPLAINT]
