"""Which part of a log is searched, and the plain result outside GitHub."""

import json

import pytest

from commands import hardwon
from github import TOKEN, job_log

LOCKED = "sqlite3.OperationalError: database is locked"
UNKNOWN = "Error: the widget cannot be frobnicated"


@pytest.mark.parametrize(
    ("log", "decision"),
    [
        (job_log(UNKNOWN, earlier=LOCKED), "intake"),
        (job_log("", earlier=LOCKED), "hit"),
        (job_log(""), "ignore"),
        (job_log("", exit_code=101), "ignore"),
        (job_log(UNKNOWN) + LOCKED, "intake"),
        ("", "ignore"),
        ("##[error]Process completed with exit code 2.", "ignore"),
    ],
    ids=["earlier step", "silent step", "no cause", "only a code", "clean-up", "empty", "bare verdict"],
)
def test_the_failed_step_is_what_counts(github, ci, log, decision):
    assert ci(github.add_run({"test": log})).outputs["decision"] == decision


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_every_encoding_gives_the_same_result(github, ci, lessons, tmp_path, encoding):
    mark = "\ufeff" if encoding == "utf-16-be" else ""
    data = (mark + job_log(f"{LOCKED} (café)")[1:]).replace("\n", "\r\n").encode(encoding)
    (tmp_path / "log").write_bytes(data)
    for found in (
        ci(github.add_run({"test": data})).outputs["sample"],
        hardwon("ci", "--log-file", tmp_path / "log", "--source", lessons, "--json").stdout,
        hardwon("ci", "--log-file", "-", "--source", lessons, "--json", input=data).stdout,
    ):
        assert json.loads(found)["error"] == f"{LOCKED} (café)"


def test_a_long_log_is_searched_whole(github, ci):
    noise = f"Downloading {'é' * 400}\n" * 45_000
    summary = ci(github.add_run({"test": job_log(noise + LOCKED) + noise[:9999]})).summary
    assert summary.index(f"45010 | {LOCKED}") < summary.index("WAL mode")


def test_a_log_past_the_limit_is_a_warning(github, ci, monkeypatch):
    monkeypatch.setattr("hardwon.web.MAX_LOG_BYTES", 1 << 20)
    done = ci(github.add_run({"big": "a" * (2 << 20), "test": job_log(LOCKED)}))
    assert "over the limit of 1 MiB" in done.warnings[0]
    assert done.outputs["decision"] == "hit"


def test_outside_github_the_result_is_plain(lessons):
    line = f"::error::{LOCKED} ##vso[task.complete] ##teamcity[x] {TOKEN}"
    printed = hardwon("ci", "--error", line, "--source", lessons).stdout
    assert "Turn on WAL mode" in printed
    assert "sqlite/locked | evidence E0" in printed
    assert [text for text in ("##vso[", "##teamcity[", TOKEN, "```") if text in printed] == []
    missed = hardwon("ci", "--error", f"::error::{UNKNOWN}", "--source", lessons, exits=1).stdout
    assert "hardwon add" in missed
    assert not [line for line in missed.splitlines() if line.strip().startswith("::")]
    hardwon("ci", "--error", UNKNOWN, "--source", lessons, "--exit-zero")


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ([], "--log-file"),
        (["--log-file", "absent.log"], "absent.log"),
        (["--log-file", "."], "Cannot read the log"),
        (["--error", "x", "--mode", "suggest-and-intake"], "--intake-url"),
        (["--error", "x", "--intake-url", "example.com"], "https://"),
    ],
)
def test_a_wrong_call_says_what_to_give(options, named):
    assert named in hardwon("ci", "--exit-zero", *options, exits=2).stderr
