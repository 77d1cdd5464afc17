from contextlib import contextmanager
from queue import Queue
from threading import Thread

import pytest

from hardwon.cli.group import cli
from sites import lesson, write_tree

LESSONS = {
    "db/locked.md": lesson(
        "The café's database is locked", errors=["error: the ledger is locked by"], fix="Turn on WAL mode."
    ),
    "db/full.md": lesson(
        "The journal is full", errors=["error: journal has no room left"], fix="Rotate the journal."
    ),
    "db/reset.md": lesson(
        "A reset drops the shared tables", triggers={"commands": ["ledger reset"], "severity": "high"}
    ),
    "db/colours.md": lesson(
        "Painted \x1b[31mred",
        errors=["error: the palette is exhausted"],
        fix="Use \x1b]0;title\x07fewer \x1b[2Jcolours\x9b31m.",
    ),
}


@pytest.fixture
def lessons(tmp_path):
    write_tree(tmp_path / "project" / "lessons", LESSONS)
    return tmp_path / "project" / "lessons"


@pytest.fixture
def http_thread(monkeypatch):
    """`hardwon mcp --http` in this process, which has paid for the server's imports already."""
    import uvicorn

    started = Queue()

    class Server(uvicorn.Server):
        def run(self, sockets):
            started.put((self, sockets[0].getsockname()[1]))
            super().run(sockets)

    monkeypatch.setattr(uvicorn, "Server", Server)

    @contextmanager
    def serving(*options):
        arguments = ["mcp", "--http", "--port", "0", *map(str, options)]
        thread = Thread(target=cli.main, args=[arguments], kwargs={"standalone_mode": False}, daemon=True)
        thread.start()
        server, port = started.get(timeout=120)
        try:
            yield f"http://127.0.0.1:{port}"
        finally:
            server.should_exit = True
            thread.join()

    return serving
