"""The folders of fetched packages. Lessons that pin the same packages of a kind share one."""

import hashlib
import os
import shutil
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from hardwon.curate.proving.packages import installers
from hardwon.curate.proving.packages.pins import PackageError, Pin
from hardwon.places import cache_folder

_LOCK_SECONDS = 3600
_COMPLETE = "complete"
Install = Callable[[list[Pin], Path], None]


@dataclass(frozen=True)
class Fetched:
    """A folder of the cache, and the kind of pin that filled it."""

    kind: str
    folder: Path


class PackageCache:
    """Threads and processes may share its folder."""

    def __init__(self, fetch: bool = False) -> None:
        chosen = os.environ.get("HARDWON_PACKAGES")
        self._root = (Path(chosen).expanduser() if chosen else cache_folder() / "packages").resolve()
        self._fetch = fetch
        #: Why a folder could not be filled, so that the next lesson does not wait for the same answer.
        self._failures: dict[Path, str] = {}

    def provide(self, pins: Sequence[Pin]) -> list[Fetched]:
        """The folders that hold `pins`. A later one's programs come first on PATH."""

        def of(kind: str) -> list[Pin]:
            return sorted({pin for pin in pins if pin.kind == kind})

        found = []
        python = Path(sys.executable)
        if interpreter := [pin for pin in of("conda") if pin.name == "python"]:
            # pip runs outside the sandbox, so its Python shares a prefix with no other pinned package.
            found.append(Fetched("python", self._conda(interpreter).folder / "prefix"))
            python = found[0].folder / "bin/python"
        elif of("pypi"):
            found.append(Fetched("python", Path(sys.base_prefix)))
        built_for = str(python) if interpreter else sys.base_prefix + sys.version
        if debian := of("debian"):
            unpack = partial(installers.debian_tree, lists=self._root / "apt/lists")
            found.append(self._folder(debian, unpack, lock="apt"))
        if of("conda"):
            found.append(self._conda(of("conda")))
        if of("npm"):
            found.append(self._folder(of("npm"), installers.node_modules))
        if of("npm-cache"):
            found.append(self._folder(of("npm-cache"), installers.npm_cache))
        for pin in of("wheel"):
            found.append(self._folder([pin], partial(installers.wheels, python=python), built_for))
        if of("pypi"):
            install = partial(installers.python_environment, python=python)
            found.append(self._folder(of("pypi"), install, built_for))
        return found

    def _conda(self, pins: list[Pin]) -> Fetched:
        install = partial(installers.conda_prefix, downloads=self._root / "mamba")
        return self._folder(pins, install, lock="mamba")

    def _folder(self, pins: list[Pin], install: Install, built_for: str = "", lock: str = "") -> Fetched:
        """Installers write their folder's path into files, so it is filled in place and marked last."""
        names = ", ".join(map(str, pins))
        digest = hashlib.sha256(f"{names} {built_for}".encode()).hexdigest()[:12]
        folder = self._root / f"{pins[0].kind}-{digest}"
        if not (folder / _COMPLETE).exists():
            if not self._fetch:
                raise PackageError(f"needs {names}; pass --fetch")
            if folder in self._failures:
                raise PackageError(self._failures[folder])
            try:
                self._root.mkdir(parents=True, exist_ok=True)
                with FileLock(self._root / f"{lock or folder.name}.lock", timeout=_LOCK_SECONDS):
                    if not (folder / _COMPLETE).exists():
                        _fill(folder, partial(install, pins), names)
            except Timeout as error:
                raise PackageError(f"could not fetch {names}: {error.lock_file} stayed locked") from error
            except (PackageError, OSError) as error:
                self._failures[folder] = f"could not fetch {names}: {error}"
                raise PackageError(self._failures[folder]) from error
        return Fetched(pins[0].kind, folder)


def _fill(folder: Path, install: Callable[[Path], None], names: str) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    try:
        install(folder)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    (folder / _COMPLETE).write_text(f"{names}\n", "utf-8")
