"""Install Hardwon outside the checkout, as a user would."""

import atexit
import functools
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import tomllib
import venv
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement

CHECKOUT = Path(__file__).parents[1]


def install_wheel(folder, with_dependencies):
    """Gives the new environment's programs folder. Dependencies are borrowed, not downloaded."""
    return install(folder, _wheel(), with_dependencies)


@functools.cache
def _wheel():
    folder = Path(tempfile.mkdtemp(prefix="hardwon-wheel-"))
    atexit.register(shutil.rmtree, folder)
    copy_package(folder / "source")
    # As pip and uv build it: with no package but those that the build asks for.
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))
    _borrow(project["build-system"]["requires"], folder / "packages")
    build = [sys.executable, "-S", "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    env = {**os.environ, "PYTHONPATH": str(folder / "packages")}
    done = subprocess.run(build, cwd=folder / "source", env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    (wheel,) = folder.glob("*.whl")
    return wheel


def _borrow(requirements, folder):
    """Links the installed packages, and those that they need, into `folder`."""
    folder.mkdir(exist_ok=True)
    for wanted in map(Requirement, requirements):
        if not wanted.marker or wanted.marker.evaluate({"extra": ""}):
            package = distribution(wanted.name)
            for name in {file.parts[0] for file in package.files}:
                if not (folder / name).exists():
                    (folder / name).symlink_to(package.locate_file(name))
            _borrow(package.requires or (), folder)


def install(folder, source, with_dependencies=True):
    """`source` is whatever pip takes. Anything but a wheel is built with the borrowed packages."""
    venv.create(folder / "env")
    programs = folder / "env" / "bin"
    if with_dependencies:
        (packages,) = folder.glob("env/lib/*/site-packages")
        (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
        script = programs / "mkdocs"
        script.write_text('#!/bin/sh\nexec "${0%/*}/python" -m mkdocs "$@"\n')
        script.chmod(0o755)
    pip = [sys.executable, "-m", "pip", "--python", programs / "python", "install", "--ignore-installed"]
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--no-compile"]
    subprocess.run([*pip, *offline, source], check=True, capture_output=True)
    return programs


def copy_package(folder):
    """What a build needs, as it is in the checkout now."""
    for name in ("plugins", "scripts"):
        shutil.copytree(CHECKOUT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(CHECKOUT / name, folder)
    copy_starter(folder / "lessons")


def copy_starter(folder):
    """The starter lessons that tests see. More would be slow to index and to build."""
    for id in (CHECKOUT / "tests/starter.txt").read_text("utf-8").split():
        (folder / id).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(CHECKOUT / "lessons" / f"{id}.md", folder / f"{id}.md")
    return folder
