"""action.yml's own steps, with a real bash and a real install."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
import yaml

from action_runner import run_action
from github import REPOSITORY, SERVER, job_log, stand_in
from installs import CHECKOUT
from libraries import LESSONS, folder_of
from sites import lesson, write_tree

ACTION = yaml.safe_load((CHECKOUT / "action.yml").read_bytes())


def test_a_forks_failure_gets_starter_and_project_lessons_and_then_passes(tmp_path):
    workspace = tmp_path / "workspace"
    folder_of(workspace, LESSONS)
    planted = "open('imported', 'w')"
    write_tree(
        workspace, {".git/HEAD": "", **{f"{n}.py": planted for n in ("pip", "venv", "hardwon", "click")}}
    )
    with stand_in(enterprise=True) as github:
        pull = github.add_pull("stranger/shop", "fix/$(touch imported)")
        logs = {
            "install": job_log("error: externally-managed-environment"),
            "lint": None,
            "deploy": job_log("bash: line 1: terraformx: command not found", exit_code=127),
            "test": job_log("sqlite3.OperationalError: database is locked"),
        }
        failed = github.add_run(logs, pull)
        assert failed["workflow_run"]["pull_requests"] == []
        done = run_action(github, tmp_path, failed)
        assert (done.exit_code, done.commands) == (0, []), done.log
        (comment,) = github.comments
        assert done.summary.strip() in comment["body"]
        assert "python3 -m venv .venv" in done.summary
        assert "Evidence E1 (CI)" in done.summary
        assert f"({SERVER}/{REPOSITORY}/blob/{'f' * 40}/lessons/shell/not-found.md)" in done.summary
        assert "`lint`" not in done.summary
        assert json.loads(done.outputs.pop("sample"))["error"] == "error: externally-managed-environment"
        assert re.fullmatch("[0-9a-f]{12}", done.outputs.pop("fingerprint"))
        assert done.outputs == {
            "decision": "hit",
            "lesson-id": "python/externally-managed",
            "lesson-url": f"{SERVER}/tools/hardwon/blob/v1/lessons/python/externally-managed.md",
            "comment-url": comment["html_url"],
            "issue-url": "",
        }
        done = run_action(github, tmp_path, github.add_run({"test": None}, pull, rerun_of=failed))
        assert (done.exit_code, done.outputs["decision"]) == (0, "skip")
        assert github.comments == [comment]
        assert "`Test` passes" in comment["body"]
    assert not (workspace / "imported").exists()


def test_inputs_stay_data_and_a_large_library_needs_no_other_package(github, pull, tmp_path, small_starter):
    many = {f"{n}.md": lesson(f"Gizmo{n} jams") for n in range(600)}
    write_tree(tmp_path / "workspace", {f"our lessons/{name}": text for name, text in many.items()})
    write_tree(tmp_path / "workspace", {"loky.py": "open('ran', 'w')"})
    error = "Error: widget \"$(touch ran)\" `touch ran` '; touch ran; ' won't frobnicate"
    inputs = {
        "error": error,
        "lessons": f"our lessons\r\n\n{small_starter}\n",
        "mode": "suggest-and-intake",
        "source": "nightly",
        "what-tried": "--help; touch ran",
        "pr-number": pull["number"],
    }
    done = run_action(github, tmp_path, {}, inputs)
    assert (done.exit_code, done.commands) == (0, []), done.log
    (issue,), (comment,) = github.issues, github.comments
    assert all(text in issue["body"] for text in (error, "`nightly`", "--help; touch ran"))
    assert (done.outputs["decision"], done.outputs["issue-url"]) == ("intake", issue["html_url"])
    assert issue["html_url"] in comment["body"]
    assert not (tmp_path / "workspace/ran").exists()


def test_a_wrong_input_fails_the_step_with_one_annotation(github, tmp_path, monkeypatch):
    # Here setup-python has none for this system, so that the fallback costs no install of its own.
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    done = run_action(github, tmp_path, {}, {"pr-number": "##[add-mask]x\n::stop-commands::x"}, python="")
    ((name, message),) = done.commands
    assert (done.exit_code, name, done.outputs["decision"]) == (2, "error", "error")
    assert "pr-number" in message


def test_no_expression_is_pasted_into_a_script_and_the_callers_python_is_kept():
    setup, *scripts = ACTION["runs"]["steps"]
    assert setup["with"]["update-environment"] is False
    assert not [step for step in scripts if "${{" in step["run"]]


def test_every_action_that_is_used_is_pinned_to_a_commit():
    folders = (CHECKOUT / ".github", CHECKOUT / "plugins/hardwon/cli/scaffold")
    files = [CHECKOUT / "action.yml", *(file for folder in folders for file in folder.rglob("*.yml"))]
    used = {name for file in files for name in re.findall(r"uses: ([^.].*)", file.read_text())}
    assert [name for name in used if not re.fullmatch(r"\S+@[0-9a-f]{40} # v[\d.]+", name)] == []
    assert len(used) == len({name.partition("@")[0] for name in used}) > 0


def python_with_a_library_of_its_own(folder):
    """Like setup-python's build once it is moved: the loader finds one library only if told of `lib`."""
    program = folder / "bin/python"
    program.parent.mkdir(parents=True)
    program.write_bytes(Path(sys.executable).read_bytes().replace(b"libc.so.6\0", b"libC.so.6\0"))
    program.chmod(0o755)
    (folder / "lib").mkdir()
    libc = re.search(r"/\S*/libc\.so\.6", Path("/proc/self/maps").read_text())[0]
    (folder / "lib/libC.so.6").symlink_to(libc)
    for library in Path(sys.base_prefix, "lib").glob("libpython3*"):
        (folder / "lib" / library.name).symlink_to(library)
    return program


@pytest.mark.skipif(sys.platform != "linux", reason="It is about Linux's loader.")
@pytest.mark.parametrize("given", ["moved", "unable to start", "nothing"])
def test_it_starts_in_a_container_or_on_another_system(github, tmp_path, monkeypatch, lessons, given):
    python = python_with_a_library_of_its_own(tmp_path / "tool cache")
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/bash").symlink_to(shutil.which("bash"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    inputs = {"error": "sqlite3.OperationalError: database is locked", "lessons": lessons}
    if given != "moved":
        shutil.rmtree(tmp_path / "tool cache/lib")
        python = "" if given == "nothing" else python
        done = run_action(github, tmp_path, {}, inputs, python)
        assert (done.exit_code, "Install python3" in done.commands[0][1]) == (1, True)
        monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    if given != "nothing":
        done = run_action(github, tmp_path, {}, inputs, python)
        assert (done.exit_code, done.outputs["decision"]) == (0, "hit"), done.log
