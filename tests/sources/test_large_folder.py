import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

from hardwon.delivery.hooks import asking
from hardwon.delivery.hooks.respond import respond
from libraries import LESSONS, folder_of
from sites import lesson


@pytest.fixture
def indexed_starter():
    """These tests watch the caches, so they start with none."""


def test_worker_processes_import_nothing_from_the_current_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "2")
    folder = folder_of(tmp_path, {f"{n}.md": lesson(f"Widget {n} stalls") for n in range(600)})
    for module in ("loky", "multiprocessing"):
        (tmp_path / f"{module}.py").write_text("open('imported', 'w')")
    command = [Path(sys.executable).with_name("hardwon"), "list", "--json", "--source", folder]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
    assert not (tmp_path / "imported").exists()
    assert len(json.loads(done.stdout)) == 600


def test_a_hook_that_gives_up_on_a_folder_leaves_it_to_be_indexed(tmp_path, home, monkeypatch):
    monkeypatch.setattr(asking, "FOLDER_DEADLINE", 0.01)
    monkeypatch.setattr("hardwon.library.Library", lambda *_, **__: time.sleep(2))
    event = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "make"}}
    notes = []
    assert not respond(
        "claude-code", [str(folder_of(tmp_path, LESSONS))], json.dumps(event).encode(), notes.append
    )
    assert "in the background" in notes[0]
    until = time.monotonic() + 60
    while not any(file.stat().st_size for file in home.glob("hardwon/cache/folders/*.sqlite")):
        assert time.monotonic() < until
        time.sleep(0.1)
