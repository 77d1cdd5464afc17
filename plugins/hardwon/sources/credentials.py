"""What proves to a private site who is asking. A token itself is never stored, only its variable's name."""

import json
import netrc
import os
import re
from base64 import b64encode
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit

from hardwon import places
from hardwon.sources.replies import FetchError


def authorization(site: str, login: str) -> str:
    """The header's value: from the login in the address, else the site's token, else .netrc. Often empty."""
    if login:
        return _basic(unquote_to_bytes(login if ":" in login else f"{login}:"))
    if variable := token_variables().get(site):
        token = os.environ.get(variable, "").strip()
        if not re.fullmatch(r"[!-~]+", token):
            state = "does not hold one" if token else "is not set"
            raise FetchError(f"{site} takes its token from {variable}, which {state}.")
        return f"Bearer {token}"
    return _from_netrc(site)


def token_variables() -> dict[str, str]:
    """By site."""
    with suppress(OSError, ValueError):
        if isinstance(found := json.loads(_file().read_bytes()), dict):
            return {site: str(name) for site, name in found.items()}
    return {}


def set_token_variable(site: str, variable: str | None) -> None:
    from hardwon.lessons.edit import editing, write_atomically

    if token_variables().get(site) != variable:
        _file().parent.mkdir(parents=True, exist_ok=True)
        with editing(_file()):
            kept = {key: name for key, name in (token_variables() | {site: variable}).items() if name}
            write_atomically(_file(), json.dumps(kept, indent=1).encode())


def _file() -> Path:
    return places.home() / "token-variables.json"


def _from_netrc(site: str) -> str:
    """Its `default` entry is left out, since that would go to every host."""
    for name in filter(None, (os.environ.get("NETRC"), "~/.netrc", "~/_netrc")):
        # A parse error's text may quote a password.
        with suppress(OSError, ValueError, netrc.NetrcParseError):
            listed = netrc.netrc(Path(name).expanduser()).hosts
            hosts = {host.lower(): entry for host, entry in listed.items()}
            host = urlsplit(site).hostname
            entry = hosts.get(host) if host and host != "default" else None
            return _basic(f"{entry[0]}:{entry[2]}".encode()) if entry else ""
    return ""


def _basic(pair: bytes) -> str:
    return f"Basic {b64encode(pair).decode()}"
