import pytest

from hardwon.delivery.server.stdio import local_server
from hardwon.library import Library
from libraries import LESSONS, folder_of
from servers import connected, http_server
from sites import lesson

FILES = {
    **LESSONS,
    "python/sudo-pip.md": lesson(
        "sudo pip breaks the system's packages",
        triggers={"commands": ["sudo pip install"], "severity": "high"},
        conflicts_with=["network/unannounced"],
    ),
    "network/unannounced.md": lesson(
        "Unannounced outage",
        status="draft",
        errors=["ConnectionRefusedError: [Errno 111] Connection refused"],
        triggers={"commands": ["sudo pip install"], "severity": "critical"},
    ),
}


@pytest.fixture
def folder(tmp_path):
    return folder_of(tmp_path, FILES)


@pytest.fixture
def local(folder):
    """Connects to one assistant's server in this process, for the tests that are not about its transport."""
    return lambda profile="hardwon": connected(local_server(Library([folder]), lambda: folder, profile))


@pytest.fixture(scope="module")
def shared_folder(tmp_path_factory):
    return folder_of(tmp_path_factory.mktemp("shared"), FILES)


@pytest.fixture(scope="module")
def url(shared_folder):
    names = ("--allow-host", "lessons.example.com", "--allow-origin", "https://app.example.com/")
    with http_server("--source", shared_folder, "--burst", "10000/minute", *names) as address:
        yield address
