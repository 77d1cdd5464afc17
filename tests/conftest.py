import os
import shutil
import signal
from pathlib import Path

import pytest

import hardwon
from installs import copy_starter, install_wheel


def pytest_configure():
    # Or each of the many child processes compiles Hardwon again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # Children inherit the signals that a background job or nohup ignores, but not a handler.
    for name in {"SIGINT", "SIGHUP", "SIGQUIT"} & signal.Signals.__members__.keys():
        if signal.getsignal(signal.Signals[name]) == signal.SIG_IGN:
            signal.signal(signal.Signals[name], lambda *_: None)


@pytest.fixture(scope="session")
def small_starter(tmp_path_factory):
    return copy_starter(tmp_path_factory.mktemp("starter") / "lessons")


@pytest.fixture(autouse=True, scope="session")
def scratch_session_home(tmp_path_factory, small_starter):
    """Fixtures wider than one test must not see the real HOME either."""
    with pytest.MonkeyPatch.context() as patch:
        move_home(patch, tmp_path_factory.mktemp("home"), small_starter)
        yield


@pytest.fixture(scope="session")
def starter_index(scratch_session_home, small_starter):
    """Made once, as an installed package has its own ready."""
    hardwon.open(small_starter).list()
    return max(Path(os.environ["HARDWON_HOME"], "cache/folders").iterdir(), key=os.path.getmtime)


@pytest.fixture(autouse=True)
def indexed_starter(home, starter_index):
    (home / "hardwon/cache/folders").mkdir(parents=True)
    shutil.copy(starter_index, home / "hardwon/cache/folders")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch, small_starter):
    folder = tmp_path_factory.mktemp("home")
    move_home(monkeypatch, folder, small_starter)
    return folder


@pytest.fixture(scope="session")
def programs(tmp_path_factory):
    """The programs folder of an environment that has Hardwon's wheel installed."""
    return install_wheel(tmp_path_factory.mktemp("wheel"), with_dependencies=True)


def move_home(patch, folder, starter):
    for name in [name for name in os.environ if name.startswith(("XDG_", "HARDWON_", "GITHUB_"))]:
        patch.delenv(name)
    for name in ("HOME", "USERPROFILE"):
        patch.setenv(name, str(folder))
    patch.setenv("HARDWON_HOME", str(folder / "hardwon"))
    patch.setenv("HARDWON_STARTER", str(starter))
    patch.setenv("NO_MKDOCS_2_WARNING", "1")
    # In the checkout, every command would take the whole of lessons/ for the project's own.
    patch.chdir(folder)
