"""A team's first ten minutes, on an installed copy, in folders whose names have spaces and accents."""

import json
import os
import re
import shlex
import shutil
import sqlite3
import subprocess
import time
import urllib.request
from contextlib import closing, suppress
from socket import create_server

import pytest
import yaml

from action_runner import run_action
from github import job_log, stand_in
from installs import CHECKOUT, copy_package, install
from proof_samples import commit, git, widget
from sites import serving, write_tree

README = (CHECKOUT / "README.md").read_text("utf-8")
ERROR = "deploy: signing key not found"
ID = "deploy/deploy-cannot-find-its-signing-key"
FIX = "Run make keys."


class Person:
    """Someone with a HOME of their own and Hardwon on their PATH."""

    def __init__(self, home, programs):
        home.mkdir()
        self.home = self.folder = home
        self.environment = {"HOME": str(home), "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}

    def types(self, line, exits=0, input=""):
        done = subprocess.run(
            ["bash", "-ec", line],
            cwd=self.folder,
            env=self.environment,
            input=input,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        assert done.returncode == exits, f"{line}\n{done.stdout}{done.stderr}"
        return done.stdout + done.stderr


def from_readme(start):
    (line,) = re.findall(rf"^ *({re.escape(start)}.*)", README.replace("\\\n", ""), re.MULTILINE)
    return line


def install_source(project):
    action = yaml.safe_load((project / ".github/actions/setup-hardwon/action.yml").read_bytes())
    return action["runs"]["steps"][1]["env"]["HARDWON_INSTALL_SOURCE"]


def workflow_commands(project, name):
    jobs = yaml.safe_load((project / ".github/workflows" / name).read_bytes())["jobs"]
    lines = [step.get("run", "") for job in jobs.values() for step in job["steps"] if "if" not in step]
    return [line for line in lines if line.startswith(("hardwon", "mkdocs"))]


@pytest.fixture
def ann(tmp_path, programs):
    return Person(tmp_path / "Ann Bérard", programs)


def test_from_a_first_search_to_a_teammates_assistant_and_ci(tmp_path, programs, ann):
    found = ann.types(from_readme("hardwon search") + " --json")
    assert json.loads(found)["results"][0]["url"].startswith(programs.parent.as_uri())
    (tmp_path / "host").mkdir()
    with serving(tmp_path / "host") as host:
        url = f"{host}team/kb/"
        assert "fail until you set HARDWON_INSTALL_SOURCE" in ann.types(
            f"hardwon init team-lessons --url {url}"
        )
        ann.folder = ann.home / "team-lessons"
        git(ann.folder, "init", "-b", "main")
        commit(ann.folder, "Start")
        write_and_prove(ann)
        preview(ann)
        publish(ann, tmp_path / "host/team/kb", url)

        bo = Person(tmp_path / "博 Li", programs)
        assert "hardwon add" in bo.types(f"hardwon search '{ERROR}'", exits=1)
        assert "(2 lessons)" in bo.types(f"hardwon subscribe {url}")
        (result,) = json.loads(bo.types(f"hardwon search '{ERROR}' --json"))["results"]
        assert (result["url"], result["evidence_level"]) == (f"{url}{ID}/", "E3")
        assert FIX in fetch(result["url"])
        assert FIX in ask_the_hook(bo)
        write_tree(bo.home, {"Makefile": f"deploy:\n\t@echo '{ERROR}' >&2; exit 1\n"})
        assert FIX in bo.types("hardwon run -- make deploy", exits=2)

        with stand_in() as github:
            event = github.add_run({"deploy": job_log(ERROR)}, github.add_pull())
            done = run_action(github, tmp_path, event, {"lessons": url})
            assert done.outputs["lesson-id"] == ID, done.log
            (comment,) = github.comments
        assert FIX in comment["body"]
        assert result["url"] in comment["body"]
    assert FIX in bo.types(f"hardwon search '{ERROR}'")


def write_and_prove(ann):
    ann.types(
        f"hardwon add -d deploy -k 'Deploy cannot find its signing key' -e '{ERROR}' -f '{FIX}' "
        "--root-cause 'Keys are not in git.' --verification 'make deploy exits with 0.'"
    )
    widget(ann.folder / "lessons")
    assert "2 lessons read, 0 errors, 0 warnings" in ann.types("hardwon check --strict")
    assert "tools/widget (recorded E1)" in ann.types("hardwon prove")
    ann.types("hardwon approve signing-key --by Ann && hardwon intake submit 'Nobody has reviewed this'")
    commit(ann.folder, "Add two lessons")
    commands = [*workflow_commands(ann.folder, "lessons.yml"), *workflow_commands(ann.folder, "weekly.yml")]
    assert ann.types("\n".join(["BASE=HEAD~", *commands])).count("1 passed, 0 failed") == 2


def preview(ann):
    with create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    command = ["mkdocs", "serve", "--quiet", "--dev-addr", address]
    with subprocess.Popen(command, cwd=ann.folder, env=ann.environment) as server:
        page, deadline = "", time.monotonic() + 120
        while not page and server.poll() is None and time.monotonic() < deadline:
            time.sleep(0.1)
            with suppress(OSError):
                page = fetch(f"http://{address}/team/kb/{ID}/")
        server.terminate()
    assert FIX in page


def publish(ann, target, url):
    (command,) = workflow_commands(ann.folder, "pages.yml")
    ann.types(command)
    assert git(ann.folder, "status", "--porcelain") == ""
    shutil.copytree(ann.folder / "site", target)
    assert url in fetch(f"{url}llms.txt")
    assert not (target / "_records").exists()


def ask_the_hook(bo):
    """Runs what set-up wrote the way that an assistant started from a desktop would: with a bare PATH."""
    (bo.home / ".claude").mkdir()
    bo.types(from_readme("hardwon setup") + " --client claude-code")
    assert "claude-code server: active" in bo.types("hardwon setup --verify")
    hooks = json.loads((bo.home / ".claude/settings.json").read_bytes())["hooks"]
    hook = hooks["PostToolUseFailure"][0]["hooks"][0]
    event = {
        "hook_event_name": "PostToolUseFailure",
        "session_id": "first",
        "tool_name": "Bash",
        "tool_input": {"command": "make deploy"},
        "error": f"Exit code 2\n{ERROR}",
    }
    line = f"PATH=/usr/bin:/bin; {hook['command']} {shlex.join(hook.get('args', []))}"
    return json.loads(bo.types(line, input=json.dumps(event)))["hookSpecificOutput"]["additionalContext"]


def fetch(url):
    with urllib.request.urlopen(url, timeout=60) as reply:
        return reply.read().decode()


def test_both_predecessors_lessons_are_imported_found_and_published(ann):
    body = "## Problem\n\nThe relay drops frames.\n\n## Solution\n\nRaise the buffer.\n"
    write_tree(
        ann.home, {"MisakaNet/lessons/relay.md": f'---\n{{"title": "Relay drops frames"}}\n---\n{body}'}
    )
    with closing(sqlite3.connect(ann.home / "odab_note.db")) as database, database:
        database.execute(
            "CREATE TABLE incorrect_notes (id INTEGER PRIMARY KEY, keyword, error_pattern, solution)"
        )
        database.execute(
            "INSERT INTO incorrect_notes VALUES (1, 'Quota', 'bucket quota exceeded', 'Empty it.')"
        )
    ann.types("hardwon init kb")
    ann.folder = ann.home / "kb"
    for path, query, fix in (
        ("../MisakaNet", "relay drops frames", "Raise the buffer."),
        ("../odab_note.db", "error: bucket quota exceeded", "Empty it."),
    ):
        assert "Added 1 lesson" in ann.types(f"hardwon import {path}")
        assert fix in ann.types(f"hardwon search '{query}'")
    # A note that OdabNote had not verified arrives as a draft.
    ann.types("hardwon approve quota --by Ann")
    ann.types("\n".join(["hardwon check", *workflow_commands(ann.folder, "pages.yml")]))
    assert len(json.loads(ann.types("hardwon list --source site --json"))) == 2


def test_an_install_from_a_git_url_searches_and_names_a_commit_that_workflows_can_fetch(tmp_path):
    clone = tmp_path / "clone"
    copy_package(clone)
    git(clone, "init", "-b", "main")
    commit(clone, "Pushed")
    pushed = git(clone, "rev-parse", "HEAD")
    git(clone, "update-ref", "refs/remotes/origin/HEAD", pushed)
    commit(clone, "Not pushed")
    ann = Person(tmp_path / "ann", install(tmp_path, f"git+{clone.as_uri()}"))
    assert "python/externally-managed" in ann.types(from_readme("hardwon search"))
    for name, origin, expected in (
        ("public", "https://example.com/hardwon.git", f"git+https://example.com/hardwon.git@{pushed}"),
        ("private", "https://ann:word@example.com/hardwon.git", ""),
    ):
        git(clone, "config", "remote.origin.url", origin)
        assert (expected or "fail until you set") in ann.types(f"hardwon init {name}")
        assert install_source(ann.home / name) == expected
