"""Unmatched errors are reported once."""

from commands import hardwon, hardwon_json
from github import BOT, TOKEN, job_log

INTAKE = "--mode", "suggest-and-intake"


def widget(line=1, code=1):
    return job_log(f"src/a.c:{line}:7: error: widget is askew", exit_code=code)


def test_an_error_becomes_one_issue_even_if_that_is_closed_and_pages_back(github, ci):
    first = ci(github.add_run({"a": widget(), "b": widget(2)}), *INTAKE)
    (issue,) = github.issues
    assert issue["title"] == "Intake: `src/a.c:1:7: error: widget is askew`"
    issue["state"] = "closed"
    for _ in range(150):
        github.add_issue("Other", None, BOT)
    again = ci(github.add_run({"c": widget(90, code=101)}), *INTAKE)
    assert len(github.issues) == 151
    assert again.outputs["issue-url"] == issue["html_url"]
    assert again.outputs["fingerprint"] == first.outputs["fingerprint"]


def test_a_strangers_issue_does_not_count_as_the_report(github, ci):
    ci(github.add_run({"a": widget()}), *INTAKE)
    github.issues[0]["user"] = {"login": "stranger"}
    ci(github.add_run({"a": widget()}), *INTAKE)
    assert len(github.issues) == 2


def test_a_run_reports_five_errors_at_most_and_no_hit_or_noise(github, ci):
    logs = {"hit": job_log("database is locked"), "noise": job_log("")}
    logs |= {name: job_log(f"Error: {name * 3} is askew", exit_code=101) for name in "abcdefg"}
    done = ci(github.add_run(logs), *INTAKE)
    assert [issue["title"] for issue in github.issues] == [
        f"Intake: `Error: {n * 3} is askew`" for n in "edcba"
    ]
    assert "first 5" in done.warnings[0]


def test_a_server_holds_one_intake_under_the_same_fingerprint(github, ci, lessons, tmp_path, http_thread):
    (tmp_path / "log").write_text(widget(5), "utf-8")
    with http_thread("--source", lessons, "--write-limit", "2/hour") as url:
        event = github.add_run({"a": widget(), "b": widget(2)})
        done = ci(event, *INTAKE, "--intake-url", url, "--what-tried", f"A new {TOKEN}")
        options = "--log-file", tmp_path / "log", "--source", lessons, "--intake-url", f"{url}/mcp/"
        printed = hardwon("ci", *INTAKE, *options, exits=1).stdout
        assert "rate limit" in ci(event, *INTAKE, "--intake-url", url).warnings[0]
    (held,) = hardwon_json("intake", "--source", lessons)
    assert (held["id"], held["count"], held["what_tried"]) == (
        done.outputs["fingerprint"],
        2,
        "A new [REDACTED]",
    )
    assert f"Reported as {held['id']}." in printed
    assert (done.warnings, github.issues) == ([], [])


def test_a_wrong_server_gets_no_token_and_is_a_warning(github, ci):
    github.fail("POST", "mcp", 404, b"Not here")
    done = ci({}, "--error", "Error: widget is askew", *INTAKE, "--intake-url", github.store_url)
    (request,) = github.store_requests
    assert TOKEN not in f"{request.headers}{request.body}"
    assert "404 with no receipt" in done.warnings[0]
    assert "reported" not in done.summary
