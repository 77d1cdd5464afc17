"""Each registry's own client, told to fill a folder and to run nothing of what it fetches."""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from hardwon.curate.proving.packages.npm_cache import keep_fetched_versions
from hardwon.curate.proving.packages.pins import PackageError, Pin

_SECONDS = 1800


def python_environment(pins: Sequence[Pin], folder: Path, python: Path) -> None:
    # Installing comes last: from then on, starting this Python would run the packages' .pth files.
    _run(folder, python, "-I", "-m", "venv", folder / "venv")
    own = folder / "venv/bin/python"
    wheels(pins, folder, own)
    offline = ["--no-index", "--only-binary", ":all:", "--no-deps", "--force-reinstall"]
    _run(folder, own, "-I", "-m", "pip", "install", *offline, *sorted(folder.glob("wheels/*.whl")))


def wheels(pins: Sequence[Pin], folder: Path, python: Path) -> None:
    options = ["--only-binary", ":all:", "--dest", "wheels"]
    _run(folder, python, "-I", "-m", "pip", "download", *options, *(pin.spec for pin in pins))


def node_modules(pins: Sequence[Pin], folder: Path, *options: str | Path) -> None:
    # A dependency on a git repository would be built, whatever --ignore-scripts says.
    safe = ["--ignore-scripts", "--allow-git=none", "--git=false", "--no-audit", "--no-fund"]
    _run(folder, "npm", "install", "--prefix", folder, *safe, *options, *(pin.spec for pin in pins))


def npm_cache(pins: Sequence[Pin], folder: Path) -> None:
    for pin in pins:
        node_modules([pin], folder, "--cache", folder / "cache", "--no-save", "--no-package-lock")
        shutil.rmtree(folder / "node_modules")
    # The cache's keys are addresses, so the run must ask the same registry.
    (folder / "registry").write_text(_run(folder, "npm", "config", "get", "registry").strip(), "utf-8")
    keep_fetched_versions(folder / "cache/_cacache")


def conda_prefix(pins: Sequence[Pin], folder: Path, downloads: Path) -> None:
    options = ["--yes", "--skip-run-link-scripts", "--no-pyc", "--repodata-ttl", "86400"]
    options += ["--override-channels", "--channel", "conda-forge"]
    places = ["--root-prefix", str(downloads), "--prefix", str(folder / "prefix")]
    _run(folder, "micromamba", "create", *options, *places, *(f"{pin.name}=={pin.version}" for pin in pins))


def debian_tree(pins: Sequence[Pin], folder: Path, lists: Path) -> None:
    """Unpacks the packages and those of their dependencies that this machine lacks."""
    archives, tree = folder / "archives", folder / "tree"
    for needed in (archives / "partial", lists / "partial"):
        needed.mkdir(parents=True, exist_ok=True)
    own = [f"-oDir::State::Lists={lists}", f"-oDir::Cache={lists.parent}", "-oDebug::NoLocking=1"]
    _run(folder, "apt-get", *own, "update")
    chosen = [_debian_version(pin, _run(folder, "apt-cache", *own, "madison", pin.name)) for pin in pins]
    options = ["--download-only", "--reinstall", "--no-install-recommends", "--allow-downgrades", "--yes"]
    _run(folder, "apt-get", *own, f"-oDir::Cache::Archives={archives}", "install", *options, *chosen)
    for archive in sorted(archives.glob("*.deb")):
        _run(folder, "dpkg-deb", "--extract", archive, tree)
        archive.unlink()
    for link in [path for path in tree.rglob("*") if path.is_symlink()]:
        meant = Path(os.path.normpath("/" / link.parent.relative_to(tree) / link.readlink()))
        unpacked = tree / meant.relative_to("/")
        link.unlink()
        link.symlink_to(unpacked if os.path.lexists(unpacked) else meant)


def _debian_version(pin: Pin, table: str) -> str:
    offered = re.findall(rf"(?m)^ *{re.escape(pin.name)} \| +(\S+) \|", table)
    for version in offered:
        if re.match(rf"(?:\d+:)?{re.escape(pin.version)}(?!\d)", version):
            return f"{pin.name}={version}"
    raise PackageError(f"apt offers {' and '.join(offered) or 'no version'} of {pin.name}")


def _run(folder: Path, *words: str | Path) -> str:
    program = words[3] if words[1:3] == ("-I", "-m") else words[0]
    try:
        done = subprocess.run(
            words,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_SECONDS,
            check=False,
        )
    except FileNotFoundError:
        raise PackageError(f"{program} is not installed") from None
    except subprocess.TimeoutExpired:
        raise PackageError(f"{program} was still running after {_SECONDS} seconds") from None
    if done.returncode:
        raise PackageError(f"{program} failed\n{done.stderr.strip() or done.stdout.strip()}")
    return done.stdout
