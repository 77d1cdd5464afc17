"""One run of the Action. What GitHub refuses is a warning, and the rest is still done."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from hardwon import places
from hardwon.delivery.ci import intake, report, runner, runs
from hardwon.delivery.ci.api import GitHub
from hardwon.delivery.ci.comments import MAX_COMMENT, Marker, keep_comment
from hardwon.delivery.ci.findings import Finding, examine, overall
from hardwon.delivery.ci.text import clean_line
from hardwon.errors import HardwonError
from hardwon.library import Library
from hardwon.text.archives import SavedLog, read_logs

#: GitHub drops a step's summary that is over 1 MiB. This leaves room for the warnings.
MAX_SUMMARY = 1_000_000
#: The workflow's token has 1,000 requests an hour for the whole repository.
MAX_LOGS = 50


@dataclass(frozen=True)
class Settings:
    """The options of `hardwon ci`."""

    sources: tuple[str, ...]
    error: str
    log_file: str
    mode: str
    intake_url: str
    origin: str
    what_tried: str
    comment: bool
    comment_key: str
    pr_number: int | None
    passed: bool

    @property
    def reports(self) -> bool:
        return self.mode == "suggest-and-intake"

    def given_logs(self) -> list[SavedLog]:
        name = self.log_file
        if not name:
            return [SavedLog(self.error.encode(errors="replace"))] if self.error.strip() else []
        if name == "-" and not sys.stdin:
            raise HardwonError("Standard input is closed. Pipe the log in, or give its file with --log-file.")
        try:
            with sys.stdin.buffer if name == "-" else Path(name).open("rb") as stream:
                return read_logs(stream, "Standard input" if name == "-" else name)
        except OSError as error:
            raise HardwonError(
                f"Cannot read the log {name}: {error.strerror}. Give the file with the failed step's output."
            ) from error


class Action:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._run = runs.current_run()
        api, repository = runner.variable("GITHUB_API_URL"), runner.variable("GITHUB_REPOSITORY")
        self._github = GitHub(api, repository, os.environ.get("GITHUB_TOKEN", ""))
        self._warnings: list[str] = []

    def perform(self) -> str:
        """Gives the decision."""
        run, findings, comment_url = self._run, None, ""
        if self._settings.passed or run.conclusion == "success":
            decision = "skip"
            runner.say(f"{run.name} passed.")
            runner.add_summary(report.passed_report(run))
            comment_url = self._comment(report.passed_report(run), passed=True, create=False)
        elif run.conclusion and run.conclusion not in runs.FAILED and not self._ran_out_of_time():
            decision = "skip"
            runner.say(f"{run.name} did not fail: it is {run.conclusion}.")
        elif (findings := self._findings()) == [] and not run.conclusion:
            decision = "skip"
            self._warn("No finished job of this run has failed. For this job's own log, give `log-file`.")
        else:
            first = overall(findings or [])
            decision = first.decision if first else "error" if findings is None else "ignore"
            comment_url = self._publish(findings or [])
        if self._warnings:
            runner.add_summary(report.warnings_report(self._warnings))
        runner.set_outputs(_outputs(decision, findings or [], comment_url))
        return decision

    def _ran_out_of_time(self) -> bool:
        return self._run.conclusion == "cancelled" and bool(self._timeouts)

    @cached_property
    def _jobs(self) -> list[dict[str, Any]] | None:
        with self._trying("list the run's jobs"):
            return runs.jobs_of(self._github, self._run)
        return None

    @cached_property
    def _timeouts(self) -> dict[int, runs.Timeout]:
        """By the job's id."""
        found, refusal = {}, None
        for job in list(filter(runs.may_have_timed_out, self._jobs or []))[:MAX_LOGS]:
            try:
                found[job["id"]] = runs.timeout_in_annotations(self._github, job)
            except HardwonError as error:
                refusal = error
                with suppress(HardwonError):
                    found[job["id"]] = runs.timeout_in_logs(self._github, job)
        # Beside a failed job, cancelled ones are usually the rest of its matrix.
        explained = any(found.values()) or any(job["conclusion"] in runs.FAILED for job in self._jobs or [])
        if refusal and not explained:
            self._warn(f"Cannot tell whether a cancelled job ran out of time: {refusal}")
        return {id: timeout for id, timeout in found.items() if timeout}

    def _findings(self) -> list[Finding] | None:
        """None if the jobs cannot be listed."""
        library = Library(self._settings.sources or places.default_sources(), self._warn)
        if logs := self._settings.given_logs():
            name = self._run.name if self._run.conclusion else runner.variable("GITHUB_JOB")
            return [examine(library, log, name) for log in logs]
        if self._jobs is None:
            return None
        jobs = [job for job in self._jobs if job["conclusion"] in runs.FAILED or job["id"] in self._timeouts]
        findings = []
        for place, job in enumerate(jobs):
            name, url, logs = clean_line(job["name"]), job.get("html_url") or "", []
            note = f"Only the logs of the first {MAX_LOGS} failed jobs are read."
            if place < MAX_LOGS:
                note = "The log could not be read. The warnings of Hardwon's job say why."
                with self._trying("read a job's log"):
                    logs = runs.job_logs(self._github, job)
            timeout = self._timeouts.get(job["id"])
            findings += [examine(library, log, name, url, timeout) for log in logs]
            findings += [] if logs else [Finding(name, url, read=False, note=note, timeout=timeout)]
        return findings

    def _publish(self, findings: list[Finding]) -> str:
        settings = self._settings
        for finding in findings:
            linked = [one._replace(url=runner.lesson_address(one.url)) for one in finding.lessons]
            finding.answer = finding.answer._replace(results=linked)
            lessons = ", ".join(lesson.id for lesson in finding.lessons)
            runner.say(f"{finding.job}: {lessons or ('no lesson matches' if finding.read else 'not read')}")
        if settings.reports:
            url = settings.intake_url
            reporter = intake.to_server(url) if url else intake.as_issue(self._github, self._run.url)
            intake.report_all(findings, reporter, settings.origin, settings.what_tried, self._warn)
        runner.add_summary(report.failed_report(self._run, findings, MAX_SUMMARY))
        # A new comment notifies people, so it needs more to say than that the run failed.
        news = any(finding.lessons or finding.intake or finding.timeout for finding in findings)
        markdown = report.failed_report(self._run, findings, MAX_COMMENT)
        return self._comment(markdown, passed=False, create=news)

    def _comment(self, markdown: str, *, passed: bool, create: bool) -> str:
        if not self._settings.comment:
            return ""
        github, run, given = self._github, self._run, self._settings.pr_number
        numbers = []
        with self._trying("find the pull request"):
            numbers = [given] if given else runs.pull_requests(github, run)
            if not numbers:
                runner.say("No comment: no open pull request has this commit as its latest.")
        with self._trying("look for a later run"):
            if numbers and run.workflow_id and runs.is_overtaken(github, run):
                runner.say("No comment: a later run of this commit has finished.")
                return ""
        marker, url = Marker.of(run, self._settings.comment_key, passed), ""
        for number in numbers:
            with self._trying(f"comment on pull request {number}"):
                url = keep_comment(github, number, marker, markdown, create=create) or url
        return url

    @contextmanager
    def _trying(self, what: str) -> Iterator[None]:
        try:
            yield
        except HardwonError as error:
            read_only = "pull-requests: write" in str(error) and self._run.event == "pull_request"
            hint = " On `pull_request`, a fork's token is read-only: use `workflow_run`."
            self._warn(f"Cannot {what}: {error}{hint if read_only and not self._run.conclusion else ''}")

    def _warn(self, message: str) -> None:
        if message not in self._warnings:
            self._warnings.append(message)
            runner.say(message, "warning")


def sample(finding: Finding) -> dict[str, object]:
    lesson = finding.lessons[0] if finding.lessons else None
    return {
        "decision": finding.decision,
        "job": finding.job,
        "fingerprint": finding.fingerprint,
        "error": lesson.matched_line if lesson else (finding.intake or {}).get("error", ""),
        "failures": [failure._asdict() for failure in finding.answer.failures],
        "ambiguous": finding.answer.ambiguous,
        "lesson": lesson.to_dict() if lesson else None,
        "reported": finding.reported,
    }


def _outputs(decision: str, findings: list[Finding], comment_url: str) -> dict[str, str]:
    first = overall(findings)
    lesson = first.lessons[0] if first and first.lessons else None
    return {
        "decision": decision,
        "fingerprint": first.fingerprint if first else "",
        "lesson-id": lesson.id if lesson else "",
        "lesson-url": lesson.url if lesson else "",
        "comment-url": comment_url,
        "issue-url": next((finding.issue_url for finding in findings if finding.issue_url), ""),
        "sample": json.dumps(sample(first) if first else {"decision": decision}),
    }
