"""GitHub's runner: what it tells a step, and what a step can tell it."""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit
from urllib.request import url2pathname

from hardwon import places
from hardwon.delivery.ci.text import clean_line, web_address
from hardwon.errors import HardwonError
from hardwon.text.terminal import inert

MAX_MESSAGE = 1000


def in_github() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def variable(name: str) -> str:
    if not (value := os.environ.get(name)):
        raise HardwonError(
            f"{name} is not set, though GITHUB_ACTIONS is. Pass it on, or unset GITHUB_ACTIONS."
        )
    return value


def repository_url() -> str:
    return f"{variable('GITHUB_SERVER_URL')}/{variable('GITHUB_REPOSITORY')}"


def event() -> dict[str, Any]:
    path = Path(variable("GITHUB_EVENT_PATH"))
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise HardwonError(f"Cannot read the event in {path}: {error}. Check GITHUB_EVENT_PATH.") from error


def say(message: str, level: str = "") -> None:
    """One line of the step's log, or with a level an annotation."""
    line = inert(clean_line(message, MAX_MESSAGE))
    print(f"::{level} title=Hardwon::{line.replace('%', '%25')}" if level else f"hardwon: {line}", flush=True)


def add_summary(markdown: str) -> None:
    _append("GITHUB_STEP_SUMMARY", markdown + "\n\n")


def set_outputs(values: Mapping[str, str]) -> None:
    """Every value is one line, so there is no delimiter to forge."""
    lines = (f"{name}={' '.join(value.splitlines())}\n" for name, value in values.items())
    _append("GITHUB_OUTPUT", "".join(lines))


def lesson_address(url: str) -> str:
    """Where a reader can open a lesson, if anywhere. A folder's lessons have the address of a file here."""
    if not url.startswith("file:"):
        # A link to an issue would leave a reference on it.
        return "" if re.search(r"(?i)/(?:issues|pull|discussions)/\d", unquote(url)) else web_address(url)
    file = Path(url2pathname(urlsplit(url).path))
    checkout = next((folder for folder in file.parents if (folder / ".git").exists()), None)
    starter = places.starter_folder().resolve()
    action, ref = (os.environ.get(f"HARDWON_ACTION_{name}") for name in ("REPOSITORY", "REF"))
    if checkout == Path(variable("GITHUB_WORKSPACE")).resolve():
        base, path = f"{repository_url()}/blob/{variable('GITHUB_SHA')}", file.relative_to(checkout)
    elif action and ref and file.is_relative_to(starter):
        base, path = f"{variable('GITHUB_SERVER_URL')}/{action}/blob/{ref}/lessons", file.relative_to(starter)
    else:
        return ""
    _, mark, anchor = url.partition("#")
    return web_address(f"{base}/{quote(os.fsencode(path.as_posix()))}{mark}{anchor}")


def _append(name: str, text: str) -> None:
    if path := os.environ.get(name):
        with Path(path).open("ab") as file:
            file.write(text.encode(errors="replace"))
