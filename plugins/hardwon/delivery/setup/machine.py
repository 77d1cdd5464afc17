"""Where this machine keeps each client's files, and how it starts Hardwon."""

import os
import re
import shutil
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from hardwon import places
from hardwon.client_configs import formats
from hardwon.client_configs.entries import NAME, PORTABLE, Server
from hardwon.clients import Client, Dialect, Format, Paths, Scope
from hardwon.delivery.setup import texts
from hardwon.errors import HardwonError

PLATFORM = sys.platform
_NAMED = re.compile(r"\$(\w+)|\{(\w+)\}|^~")


@dataclass(frozen=True)
class Target:
    """One client, for the user or for the project at `root`."""

    client: Client
    root: Path | None = None

    @property
    def scope(self) -> Scope:
        return self.client.project if self.root else self.client.user

    @property
    def dialect(self) -> Dialect:
        return self.scope.dialect or self.client.dialect

    @property
    def label(self) -> str:
        return self.client.name + (" (project)" if self.root else "")

    def installed(self) -> bool:
        traces = self.paths(self.client.traces)
        return any(map(shutil.which, self.client.programs)) or any(map(os.path.exists, traces))

    def path(self, candidates: Paths) -> Path | None:
        return next(self.paths(candidates), None)

    def paths(self, candidates: Paths) -> Iterator[Path]:
        for candidate in candidates:
            fixed, star, pattern = candidate.removeprefix("?").partition("*")
            try:
                path = Path(_NAMED.sub(self._value, fixed)).expanduser()
            except (KeyError, RuntimeError):
                continue
            path = (self.root or Path.cwd()) / path
            if star:
                yield from sorted(path.parent.glob(f"{path.name}*{pattern}"))
            elif not candidate.startswith("?") or os.path.exists(path):  # noqa: PTH110 (it never raises)
                yield path

    def settings(self, candidates: Paths, format: Format = "json") -> dict[str, object]:
        """A file of the client's that we only consult. It counts as empty if it cannot be read."""
        with suppress(HardwonError):
            if path := self.path(candidates):
                return formats.load(format, texts.decode(texts.read(path)))
        return {}

    def clash(self, value: dict[str, object]) -> str:
        """Why the client would refuse this entry beside the one at its other scope."""
        other = Target(self.client, None if self.root else project_root())
        if not self.client.joins_scopes or (path := other.path(other.scope.config)) is None:
            return ""
        config = other.settings(other.scope.config, self.dialect.format)
        theirs = formats.find(config, (*self.dialect.tables[0], NAME))
        is_other_kind = isinstance(theirs, dict) and ("url" in theirs) != ("url" in value)
        if not is_other_kind or path == self.path(self.scope.config):
            return ""
        return (
            f"{self.client.title} joins this entry with the one in {shown(path)}, and cannot start when "
            "one is a URL and the other a command. Uninstall one of them."
        )

    def _value(self, found: re.Match[str]) -> str:
        value: object
        if found[1]:
            value = _variable(found[1])
        elif not found[2]:
            value = Path.home()
        elif found[2] in self.client.folders:
            value = Target(self.client).path(self.client.folders[found[2]])
        else:
            file, format, keys = self.client.settings[found[2]]
            value = formats.find(self.settings(file, format), keys)
        if not value:
            raise KeyError(found[0])
        return str(value)


def _variable(name: str) -> str:
    value = os.environ.get(name, "").strip()
    if name == "APPS":
        if PLATFORM == "win32":
            return _variable("APPDATA") or "~/AppData/Roaming"
        usual = _variable("XDG_CONFIG_HOME") or "~/.config"
        return "~/Library/Application Support" if PLATFORM == "darwin" else usual
    if name == "LOCALAPPDATA":
        # WSL can inherit it.
        return (value or "~/AppData/Local") if PLATFORM == "win32" else ""
    return "" if name == "OPENCLAW_PROFILE" and value.lower() == "default" else value


def project_root() -> Path:
    here, home = Path.cwd(), Path.home().resolve()
    # A repository of dotfiles at home does not make every folder its project.
    return next((path for path in (here, *here.parents) if path != home and (path / ".git").exists()), here)


def local_server(root: Path | None) -> Server:
    """A project's files go to other machines. A user's must work in an app started without a shell."""
    if root:
        return PORTABLE
    home = (("HARDWON_HOME", str(places.home().absolute())),) if os.environ.get("HARDWON_HOME") else ()
    return Server((*_program(), *PORTABLE.command[1:]), home)


def hook_command(root: Path | None, client: str) -> tuple[str, ...]:
    """With the server's variables, so that both use one notebook. On Windows every app has the user's own."""
    if root:
        return (PORTABLE.command[0], "hook", client)
    variables = [f"{name}={value}" for name, value in local_server(root).env if PLATFORM != "win32"]
    return (*(("/usr/bin/env", *variables) if variables else ()), *_program(), "hook", client)


def _program() -> tuple[str, ...]:
    script = Path(sysconfig.get_path("scripts"), "hardwon.exe" if os.name == "nt" else "hardwon")
    # -P keeps a project's own folder named hardwon from being imported in our place.
    return (str(script),) if script.is_file() else (sys.executable, "-P", "-m", "hardwon")


def shown(path: Path) -> str:
    for home in (Path.home(), Path.home().resolve()):
        if path.is_relative_to(home):
            return str("~" / path.relative_to(home))
    return str(path)
