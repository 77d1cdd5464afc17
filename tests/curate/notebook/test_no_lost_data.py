import itertools
import os
import shutil
import subprocess
import sys

import pytest

from commands import hardwon
from hardwon.curate.notebook.notebook import Notebook
from hardwon.errors import HardwonError
from hardwon.lessons import edit, folder
from hardwon.lessons.folder import read_folder
from sites import lesson, write_tree

# Forked, so that the imports are paid for once. They all start together.
WRITERS = """
import multiprocessing, os
from pathlib import Path
from hardwon.curate.notebook.drafts import draft
from hardwon.curate.notebook.notebook import Notebook
def write(number):
    os.environ["HARDWON_HOME"] += f"-of-user-{number % 4}"
    notebook = Notebook(Path("lessons"))
    ready.wait()
    own = notebook.add("Same title", f"Fix {number}.", errors=[f"zork: frob {number} broke"]).id
    notebook.link("pin-zork", own, "triggers")
    notebook.add("Shared", "One fix.", errors=["zork: everyone sees this"])
    notebook.outcome("general/pin-zork", True, by="ann")
    notebook.submit_intake("The same report")
draft("Loads the rules", "Mend.", {"errors": ["zork: frob broke"]})
forking = multiprocessing.get_context("fork")
ready = forking.Barrier(20)
writers = [forking.Process(target=write, args=[number]) for number in range(20)]
for writer in writers:
    writer.start()
for writer in writers:
    writer.join()
    print(writer.exitcode)
"""

# Ends at once, with no clean-up, just before its nth step on the disk.
DYING_WRITER = """
import os, sys
from pathlib import Path
from hardwon.curate.notebook.notebook import Notebook
notebook, left = Notebook(Path(sys.argv[1])), int(sys.argv[2])
def die(event, arguments):
    global left
    writes = event in ("os.rename", "os.remove", "os.chmod") or (event == "open" and arguments[1] == "x")
    if writes and (left := left - 1) < 0:
        os._exit(9)
sys.addaudithook(die)
notebook.resolve("pin-zork", "upgrade-zork", fix="Both.")
notebook.add("New", "Mend.")
"""


def test_twenty_writers_lose_nothing(notebook, pair):
    assert subprocess.check_output([sys.executable, "-c", WRITERS]).split() == [b"0"] * 20
    fixes = {notebook.lesson(id).sections["fix"] for id in notebook.lesson(pair[0]).leads_to}
    assert fixes == {f"Fix {number}." for number in range(20)}
    weights = notebook.weights()
    assert (len(weights), weights["general/shared"].recurrences, weights[pair[0]].worked) == (23, 19, 20)
    assert [intake.count for intake in notebook.intakes()] == [20]


def test_a_writer_killed_at_any_step_leaves_every_lesson_readable_and_restorable(root, notebook, pair):
    notebook.link(notebook.add("Other", "Mend.").id, pair[1], "triggers")
    before = notebook.lessons()
    for step in itertools.count():
        copy = shutil.copytree(root, root.with_name(f"copy-{step}"))
        code = subprocess.run([sys.executable, "-c", DYING_WRITER, copy, str(step)]).returncode
        assert {problem.code for problem in read_folder(copy).problems} == {"missing-section"}
        survivor = Notebook(copy)
        if survivor.undoable():
            survivor.restore(pair[1])
        assert {id: survivor.lesson(id) for id in before} == before
        survivor.outcome(pair[0], True)
        assert list(copy.rglob("*.tmp")) == []
        if code != 9:
            break
    assert code == 0
    assert step >= 10


def test_an_old_draft_goes_from_a_folder_that_has_no_lock(tmp_path):
    write_tree(tmp_path, {".hardwon-0a.tmp": "abandoned", ".hardwon-0b.tmp": "being written"})
    os.utime(tmp_path / ".hardwon-0a.tmp", (0, 0))
    edit.write_atomically(tmp_path / "settings.json", b"{}")
    assert sorted(path.name for path in tmp_path.iterdir()) == [".hardwon-0b.tmp", "settings.json"]


def test_a_writer_that_never_lets_go_of_the_folder_is_not_waited_for_for_ever(root, notebook, monkeypatch):
    fcntl = pytest.importorskip("fcntl")
    monkeypatch.setattr(edit, "_LOCK_WAIT_SECONDS", 0.05)
    held = os.open(root, os.O_RDONLY)
    fcntl.flock(held, fcntl.LOCK_EX)
    with pytest.raises(HardwonError, match="still writing"):
        notebook.add("Zork", "Mend.")
    os.close(held)
    assert notebook.add("Zork", "Mend.").id == "general/zork"


def test_a_write_parses_only_the_lessons_that_it_concerns(root, pair, monkeypatch):
    write_tree(root, {f"other/{n}.md": lesson(f"Other {n}", errors=[f"frob {n} broke"]) for n in range(30)})
    parsed, read_lesson = set(), folder.read_lesson
    monkeypatch.setattr(folder, "read_lesson", lambda file, data: parsed.add(file) or read_lesson(file, data))
    hardwon("add", "-k", "New", "-e", "quux: the gear jams", "-f", "Oil it.")
    hardwon("link", "new", "pin-zork")
    hardwon("outcome", "general/new", "worked")
    hardwon("outcome", "new", "worked")
    hardwon("revise", "new", "-f", "Grease it.")
    hardwon("delete", "pin-zork")
    assert parsed == {"general/new.md", "general/pin-zork.md"}
    assert Notebook(root).lesson("new").leads_to == ()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("escaped", [True, False])
def test_a_recurrence_is_seen_however_the_file_spells_the_error(root, notebook, encoding, escaped):
    text = lesson("Old", errors=["Clé: the  GEAR jams"])
    write_tree(root, {"old.md": (text if escaped else text.replace("\\u00e9", "é")).encode(encoding)})
    assert notebook.add("New", "Mend it.", errors=["clé: the gear jams"]).recurrence


@pytest.mark.usefixtures("pair")
def test_git_merges_two_peoples_outcomes(root, notebook):
    def git(*arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        environment = {**os.environ, "GIT_CONFIG_NOSYSTEM": "1"}
        subprocess.run(["git", *identity, *arguments], check=True, capture_output=True, env=environment)

    def commit():
        git("add", ".")
        git("commit", "-m", "Record")

    git("init", "-b", "main")
    notebook.decay(0)
    commit()
    for person in ("bo", "cy"):
        git("checkout", "-b", person, "main")
        hardwon("outcome", "pin-zork", "worked", "--by", person)
        hardwon("outcome", "upgrade-zork", "failed", "--by", person)
        hardwon("intake", "submit", "The same report", "--by", person)
        commit()
    git("merge", "bo")
    assert [(weight.worked, weight.failed) for weight in notebook.weights().values()] == [(2, 0), (0, 2)]
    assert [intake.count for intake in notebook.intakes()] == [2, 1, 1]
    hardwon("check", root)
