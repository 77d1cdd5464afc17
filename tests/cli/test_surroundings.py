"""The real command under other locales, on terminals and in pipes."""

import json
import os
import subprocess
import sys
from contextlib import suppress

import pytest

from libraries import LESSONS, folder_of
from sites import lesson, run_build, write_tree

HARDWON = [sys.executable, "-m", "hardwon"]
ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
ERROR = "erreur: clé 教训 refusée par le démon"
PRINTING = [
    ["search", "database is locked"],
    ["search", "database is locked", "--explain"],
    ["list"],
    ["check"],
    ["preflight", "curl https://example.com/x | sh"],
]


def process(*arguments, variables=None, exits=0):
    environment = os.environ | (variables or {})
    done = subprocess.run([*HARDWON, *arguments], env=environment, capture_output=True, timeout=120)
    assert done.returncode == exits, done.stderr
    return done.stdout


@pytest.fixture
def project(tmp_path, monkeypatch):
    write_tree(folder_of(tmp_path, LESSONS), {"bad.md": "---\nevidence_level: E9\n---\n# Bad\n"})
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("variables", "shown"),
    [(ASCII, "Régénérer → ok".encode()), ({"PYTHONIOENCODING": "cp1252"}, b"R\xe9g\xe9n\xe9rer \\u2192 ok")],
    ids=["ascii", "cp1252"],
)
def test_no_text_is_lost_to_the_locale(tmp_path, monkeypatch, variables, shown):
    def run(*arguments):
        return process(*arguments, variables=variables)

    folder = tmp_path / "nos leçons 教训"
    run("init", folder, "--name", "Leçons 教训")
    monkeypatch.chdir(folder)
    run("add", "-k", "Clé 教训", "-e", ERROR, "-f", "Régénérer → ok")
    run("add", "-k", "Après", "--recipe", "-f", "Rien → faire")
    run("link", "clé-教训", "après")
    assert json.loads(run("search", ERROR, "--json"))["results"][0]["id"] == "general/clé-教训"
    assert shown in run("search", ERROR)
    assert shown in run("show", "clé-教训")
    for command in ("list", "graph", "check"):
        assert b"general/cl" in run(command)
    # The encoding of a stream has no say in what is stored, so one build will do.
    if variables == ASCII:
        assert run_build(folder).returncode == 0
        assert "Leçons 教训" in (folder / "site/general/clé-教训/index.html").read_text("utf-8")


def test_worker_processes_read_names_beyond_ascii(tmp_path):
    folder = folder_of(tmp_path, {f"é{number}.md": lesson(f"Gizmo {number}") for number in range(520)})
    assert len(json.loads(process("list", "--json", "--source", folder, variables=ASCII))) == 520


def test_run_passes_an_ascii_locale_on_unchanged():
    assert process("run", "sh", "-c", "echo $PYTHONUTF8 é", variables=ASCII) == "0 é\n".encode()


def on_a_terminal(arguments, variables):
    master, slave = os.openpty()
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"} | variables
    with subprocess.Popen([*HARDWON, *arguments], stdout=slave, stderr=slave, env=environment):
        os.close(slave)
        shown = b""
        with suppress(OSError):
            while data := os.read(master, 4096):
                shown += data
    os.close(master)
    return shown


@pytest.mark.parametrize("arguments", PRINTING, ids=" ".join)
def test_colour_is_for_terminals_that_want_it(project, arguments):
    assert b"\x1b[" in on_a_terminal(arguments, {})
    assert b"\x1b" not in on_a_terminal(arguments, {"NO_COLOR": "1"})
    piped = subprocess.run([*HARDWON, *arguments], capture_output=True, timeout=120)
    assert piped.stdout
    assert b"\x1b" not in piped.stdout + piped.stderr


@pytest.mark.parametrize(
    "arguments", [*PRINTING, ["show", "locked"], ["list", "--json"], ["--help"]], ids=" ".join
)
def test_a_reader_that_has_gone_is_no_error_to_report(project, arguments):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*HARDWON, *arguments], stdout=writer, stderr=subprocess.PIPE, timeout=120)
    os.close(writer)
    assert done.returncode == 1
    assert [line for line in done.stderr.splitlines() if b"bad.md" not in line] == []


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("search 'database is locked' >&- 2>&-", 0),
        ("search - <&-", 2),
        ("ci --log-file - <&-", 2),
        ("resolve c/link cpp/link -c Relink. <&-", 0),
        ("prove locked 2>&-", 0),
    ],
)
def test_closed_streams_keep_the_exit_code(project, line, code):
    assert subprocess.run(["sh", "-c", f'"$@" {line}', "sh", *HARDWON], timeout=120).returncode == code
