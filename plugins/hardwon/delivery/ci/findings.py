"""What the lessons say about one job's log."""

from dataclasses import dataclass, field

from hardwon.delivery.ci.runs import Timeout
from hardwon.delivery.ci.text import clean, clean_line
from hardwon.display.outline import causes_and_others
from hardwon.lessons.text import report_id
from hardwon.library import Library
from hardwon.logs.lines import read_lines
from hardwon.logs.rules import VERDICTS
from hardwon.search.answer import Answer, Result
from hardwon.text.archives import SavedLog

LESSONS_PER_JOB = 3
MAX_LINE = 800


@dataclass
class Finding:
    job: str
    job_url: str = ""
    answer: Answer = field(default_factory=lambda: Answer([], [], None))
    fingerprint: str = ""
    #: Whether the log could be read, and what the reader should know of it, in our own words.
    read: bool = True
    note: str = ""
    #: Whether the error has been reported, and the issue if it became one.
    reported: bool = False
    issue_url: str = ""
    timeout: Timeout | None = None

    @property
    def lessons(self) -> list[Result]:
        return self.answer.results

    @property
    def intake(self) -> dict[str, str] | None:
        """The arguments of `submit_intake`, if the log states an error that no lesson covers."""
        failures = self.answer.failures
        # As a report, a bare "exit code 1" or a time limit would join failures that have nothing in common.
        names_a_cause = failures and any(line.kind not in VERDICTS for line in read_lines(failures[0].text))
        is_news = names_a_cause and not self.timeout
        return self.answer.intake["arguments"] if self.answer.intake and is_news else None

    @property
    def decision(self) -> str:
        return "hit" if self.lessons else "intake" if self.intake else "ignore" if self.read else "error"


def examine(
    library: Library, log: SavedLog, job: str, job_url: str = "", timeout: Timeout | None = None
) -> Finding:
    answer = library.diagnose(log.data)
    if timeout and not answer.results:
        # GitHub's message is no line of the log.
        about_limit = library.diagnose(timeout.message)
        results = [result._replace(line=None) for result in about_limit.results]
        answer = about_limit._replace(results=results, failures=answer.failures)
    causes, others = causes_and_others(answer)
    lessons = [_cleaned(result) for result in causes + others[: LESSONS_PER_JOB - bool(causes)]]
    finding = Finding(clean_line(log.file or job), job_url, answer._replace(results=lessons, related=[]))
    finding.timeout = timeout
    if finding.intake:
        finding.fingerprint = report_id(**finding.intake)
    elif lessons:
        line = answer.failures[0].text if answer.failures else lessons[0].matched_line
        finding.fingerprint = report_id(line, line)
    return finding


def overall(findings: list[Finding]) -> Finding | None:
    """The finding that speaks for the run."""
    order = ("hit", "intake", "error", "ignore")
    return min(findings, key=lambda finding: order.index(finding.decision), default=None)


def _cleaned(result: Result) -> Result:
    """An index from elsewhere keeps to no limits, and may hold secrets."""
    sections = {name: getattr(result, name) for name in ("cause", "check", "fix", "avoid", "verification")}
    return result._replace(
        id=clean_line(result.id),
        title=clean_line(result.title),
        evidence_level=clean_line(result.evidence_level),
        matched_line=clean(result.matched_line, MAX_LINE),
        warnings=[clean_line(warning, 400) for warning in result.warnings[:10]],
        **{name: text and clean(text) for name, text in sections.items()},
    )
