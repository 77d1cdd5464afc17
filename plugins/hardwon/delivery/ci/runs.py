"""The run that is being explained: its failed jobs, their logs and its pull requests."""

import os
import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from tempfile import TemporaryFile
from typing import Any, NamedTuple

from hardwon.delivery.ci import runner
from hardwon.delivery.ci.api import GitHub
from hardwon.errors import HardwonError
from hardwon.text.archives import SavedLog, read_logs

FAILED = ("failure", "timed_out", "startup_failure")
_ACTIONS = "actions: read"
_PULLS = "pull-requests: write"
_LIMIT = r"The job (?:running on .{1,200} )?has exceeded the maximum execution time of [\w .]{1,40}"


@dataclass(frozen=True)
class Run:
    id: int
    attempt: int
    name: str
    #: What stays the same from one run to the next.
    identity: str
    event: str
    sha: str
    branch: str
    #: The repository that holds the branch. Empty if a fork has been deleted.
    head_repository: str
    #: Known only for another workflow's finished run.
    workflow_id: int = 0
    conclusion: str = ""
    #: Known only if the event names it.
    pull_request: int = 0

    @property
    def url(self) -> str:
        return f"{runner.repository_url()}/actions/runs/{self.id}/attempts/{self.attempt}"


def current_run() -> Run:
    """The run that a `workflow_run` event is about, or else the one that this step is part of."""
    event = runner.event()
    try:
        return _finished(event["workflow_run"]) if "workflow_run" in event else _own(event)
    except (KeyError, TypeError, ValueError) as error:
        raise HardwonError(
            f"The event is not in GitHub's form ({error!r}). Check GITHUB_EVENT_PATH."
        ) from error


def _finished(run: dict[str, Any]) -> Run:
    return Run(
        id=int(run["id"]),
        attempt=int(run["run_attempt"]),
        name=run["name"] or "",
        identity=str(run["workflow_id"]),
        event=run["event"],
        sha=run["head_sha"],
        branch=run["head_branch"] or "",
        head_repository=_name_of(run["head_repository"]),
        workflow_id=int(run["workflow_id"]),
        conclusion=run["conclusion"] or "unfinished",
    )


def _own(event: dict[str, Any]) -> Run:
    pull = event.get("pull_request")
    workflow = runner.variable("GITHUB_WORKFLOW_REF").partition("@refs/")[0]
    return Run(
        id=int(runner.variable("GITHUB_RUN_ID")),
        attempt=int(runner.variable("GITHUB_RUN_ATTEMPT")),
        name=runner.variable("GITHUB_WORKFLOW"),
        identity=f"{workflow} {runner.variable('GITHUB_JOB')}",
        event=runner.variable("GITHUB_EVENT_NAME"),
        sha=pull["head"]["sha"] if pull else runner.variable("GITHUB_SHA"),
        branch=os.environ.get("GITHUB_REF_NAME", ""),
        head_repository=runner.variable("GITHUB_REPOSITORY"),
        pull_request=int(pull["number"]) if pull else 0,
    )


def jobs_of(github: GitHub, run: Run) -> list[dict[str, Any]]:
    return list(github.pages(f"actions/runs/{run.id}/attempts/{run.attempt}/jobs", _ACTIONS, "jobs"))


def job_logs(github: GitHub, job: dict[str, Any]) -> list[SavedLog]:
    with TemporaryFile() as file:
        github.download(f"actions/jobs/{job['id']}/logs", _ACTIONS, file)
        file.seek(0)
        return read_logs(file, "The log")


def pull_requests(github: GitHub, run: Run) -> list[int]:
    """The open pull requests whose latest commit is the run's.

    A run's own `pull_requests` is no help: it is empty for a fork, and can list those of other repositories.
    """
    if run.pull_request:
        pulls = [github.get(f"pulls/{run.pull_request}", _PULLS)]
    elif run.head_repository and run.branch:
        head = f"{run.head_repository.partition('/')[0]}:{run.branch}"
        listed = github.pages("pulls", _PULLS, state="open", head=head)
        pulls = [pull for pull in listed if _name_of(pull["head"]["repo"]) == run.head_repository]
    else:
        return []
    return [pull["number"] for pull in pulls if pull["head"]["sha"] == run.sha]


def is_overtaken(github: GitHub, run: Run) -> bool:
    """Whether the same commit has a later verdict. One that passed may have left no comment to tell of it."""
    path = f"actions/workflows/{run.workflow_id}/runs"
    others = map(_finished, github.pages(path, _ACTIONS, "workflow_runs", head_sha=run.sha, event=run.event))
    return any(
        (other.id, other.attempt) > (run.id, run.attempt)
        and (other.head_repository, other.branch) == (run.head_repository, run.branch)
        and other.conclusion in ("success", *FAILED)
        for other in others
    )


def _name_of(repository: dict[str, Any] | None) -> str:
    return repository["full_name"] if repository else ""


class Timeout(NamedTuple):
    """GitHub calls a job that ran out of time cancelled, like one that a person or a push stopped."""

    #: GitHub's own words, which name the limit.
    message: str
    #: The step that was running, if one was.
    step: str

    @classmethod
    def of(cls, job: dict[str, Any], message: str) -> "Timeout":
        stopped = (step["name"] for step in job.get("steps") or () if step["conclusion"] == "cancelled")
        return cls(message, next(stopped, ""))


def may_have_timed_out(job: dict[str, Any]) -> bool:
    """The shortest limit is a minute, so no request is spent on a job that was stopped sooner."""
    start, end = job.get("started_at"), job.get("completed_at")
    if start and end and datetime.fromisoformat(end) - datetime.fromisoformat(start) < timedelta(minutes=1):
        return False
    return bool(job["conclusion"] == "cancelled")


def timeout_in_annotations(github: GitHub, job: dict[str, Any]) -> Timeout | None:
    notes = github.pages(f"check-runs/{job['id']}/annotations", "checks: read")
    found = (re.match(_LIMIT, note["message"] or "") for note in notes)
    return next((Timeout.of(job, match[0]) for match in found if match), None)


def timeout_in_logs(github: GitHub, job: dict[str, Any]) -> Timeout | None:
    """Only some runners write the reason into the log."""
    found = (re.search(rb"##\[error\](%s)" % _LIMIT.encode(), log.data) for log in job_logs(github, job))
    return next((Timeout.of(job, match[1].decode(errors="replace")) for match in found if match), None)
