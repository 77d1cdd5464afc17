"""The installed starter library, whose index comes with the wheel."""

import json
import subprocess

import pytest

from commands import hardwon_json
from hardwon.errors import HardwonError
from hardwon.sources.starter import write_index
from sites import write_tree

ERROR = "error: externally-managed-environment"


def installed(programs, *arguments, flags=()):
    command = [programs / "python", *flags, "-m", "hardwon", *arguments]
    return subprocess.run(command, cwd=programs, capture_output=True, encoding="utf-8")


def test_the_first_search_reads_no_lesson(programs):
    done = installed(programs, "search", ERROR, flags=["-X", "importtime"])
    assert "python/externally-managed" in done.stdout
    assert "hardwon.lessons.reader" not in done.stderr


@pytest.mark.parametrize(
    "arguments",
    [["search", ERROR], ["search", ERROR, "--domain", "git"], ["list"], ["show", "externally-managed"]],
)
def test_it_answers_as_the_same_files_do_in_any_folder(programs, arguments):
    (shipped,) = programs.parent.glob("lib/*/site-packages/hardwon/starter")
    done = installed(programs, *arguments, "--json")
    assert json.loads(done.stdout) == hardwon_json(*arguments, "--source", shipped, exits=done.returncode)


def test_a_damaged_index_is_named(programs):
    (index,) = programs.parent.glob("lib/*/site-packages/hardwon/starter.sqlite")
    whole = index.read_bytes()
    try:
        index.write_bytes(whole[:5000])
        assert "Install Hardwon again" in installed(programs, "search", ERROR).stderr
    finally:
        index.write_bytes(whole)


def test_an_unreadable_lesson_stops_the_build(tmp_path):
    write_tree(tmp_path, {"lessons/a.md": "---\ntags: [\n---\n"})
    with pytest.raises(HardwonError, match=r"a\.md"):
        write_index(tmp_path / "lessons", tmp_path / "index")
