"""What a lesson is, once read."""

import datetime
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal
from urllib.parse import quote

from hardwon.safety.severity import Severity
from hardwon.search.placeholders import as_marks, as_wildcards

Status = Literal["draft", "published", "archived"]
Role = Literal["setup", "fail", "fix", "verify"]
Kind = Literal["lesson", "recipe"]
Likelihood = Literal["high", "medium", "low"]

#: The fields that hold ids of other lessons.
LINKS = ("leads_to", "conflicts_with", "supersedes")


@dataclass(frozen=True, order=True)
class Problem:
    """One thing wrong with a file. The message gives the cause and how to mend it."""

    path: str
    line: int
    severity: Literal["error", "warning"]
    code: str
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.severity}: {self.message} [{self.code}]"


def first_error(problems: list[Problem]) -> Problem:
    """Why a file gave no lesson."""
    return next(problem for problem in problems if problem.severity == "error")


@dataclass
class Report:
    """Collects the problems of one file."""

    path: str
    problems: list[Problem] = field(default_factory=list)

    def error(self, line: int, code: str, message: str) -> None:
        self.problems.append(Problem(self.path, line, "error", code, message))

    def warn(self, line: int, code: str, message: str) -> None:
        self.problems.append(Problem(self.path, line, "warning", code, message))

    def unusual(self, line: int, what: str) -> None:
        self.warn(line, "unusual-form", f"{what}; `hardwon check --fix` rewrites it")

    @property
    def failed(self) -> bool:
        return any(problem.severity == "error" for problem in self.problems)


@dataclass(frozen=True)
class Proof:
    """One entry of `evidence`. Which fields it needs depends on its level."""

    level: str
    date: datetime.date | None = None
    by: str = ""
    ref: str = ""
    digest: str = ""
    tools: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Triggers:
    """Commands and intents before which preflight brings the lesson up."""

    commands: tuple[str, ...] = ()
    intents: tuple[str, ...] = ()
    severity: Severity = "medium"


@dataclass(frozen=True)
class Block:
    """A fenced block. ```` ```python setup file=app.py ```` has a language, a role and a file."""

    language: str
    text: str
    #: The line of the file that holds the opening fence.
    line: int = field(compare=False)
    role: Role | None = None
    file: str = ""
    #: The key of the section that holds it, if one does.
    section: str = field(default="", compare=False)


@dataclass(frozen=True)
class Lesson:
    id: str
    title: str
    domain: str
    #: Path inside the lessons folder, with forward slashes.
    file: str = ""
    #: Where in the file it is, for one problem of a page that lists many.
    anchor: str = ""
    #: Markdown after the front matter, and the line of the file on which it starts.
    body: str = ""
    body_line: int = field(default=1, compare=False)
    #: Markdown under each usual heading, keyed as in `headings.SECTIONS` and `headings.OPTIONAL_SECTIONS`.
    sections: Mapping[str, str] = field(default_factory=dict)
    blocks: tuple[Block, ...] = ()
    status: Status = "published"
    kind: Kind = "lesson"
    tags: tuple[str, ...] = ()
    errors: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    #: The errors that a page's problem quotes, also those too common to be among its `errors`.
    samples: tuple[str, ...] = ()
    #: What `{{name}}` stands for, as written: `kind` and `example`, or `from`, `table` and `required`.
    values: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    captures: tuple[str, ...] = ()
    when: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    only_when: tuple[str, ...] = ()
    likelihood: Likelihood = "medium"
    applies_to: str = ""
    models: tuple[str, ...] = ("all",)
    triggers: Triggers = Triggers()
    leads_to: tuple[str, ...] = ()
    conflicts_with: tuple[str, ...] = ()
    supersedes: tuple[str, ...] = ()
    #: Programs that the reproduction needs.
    requires: tuple[str, ...] = ()
    #: Pinned packages that it needs besides, as in `pypi:numpy==2.3.1`.
    packages: tuple[str, ...] = ()
    author: str = ""
    #: The level that the file claims, and the highest one with a standing proof. Show the second.
    claimed_level: str = "E0"
    evidence_level: str = "E0"
    evidence: tuple[Proof, ...] = ()
    #: Safety findings that the author accepts: code to reason.
    accepts: Mapping[str, str] = field(default_factory=dict)
    #: Safety findings as sentences, for the page and for each search result.
    warnings: tuple[str, ...] = ()
    created: datetime.date | None = None
    updated: datetime.date | None = None
    #: Set by `hardwon decay`: the last day on which the lesson was in use.
    stale: datetime.date | None = None
    #: Front matter keys that Hardwon does not know, kept as written.
    extra: Mapping[str, object] = field(default_factory=dict)
    #: The line of the file on which each known key stands. Lessons that differ only in lines are equal.
    lines: Mapping[str, int] = field(default_factory=dict, compare=False)

    @property
    def fragment(self) -> str:
        """What follows the URL of its file."""
        return self.anchor and f"#{quote(self.anchor)}"

    @property
    def has_reproduction(self) -> bool:
        """Whether the fixture stands apart under Reproduction, so that Fix is written for the reader."""
        return "reproduction" in self.sections

    @property
    def literals(self) -> tuple[str, ...]:
        """`errors` as they are matched, with * for each value."""
        return tuple(as_wildcards(line, self.values) for line in self.errors)

    def marked(self, text: str) -> str:
        """`text` as it is shown without a reader's values: <port> for {{port}}."""
        return as_marks(text, self.values)

    @property
    def links(self) -> dict[str, tuple[str, ...]]:
        """The link fields that are not empty."""
        return {key: ids for key in LINKS if (ids := getattr(self, key))}

    def linking_only(self, kept: Callable[[str], bool]) -> "Lesson":
        links: dict[str, Any] = {key: tuple(filter(kept, ids)) for key, ids in self.links.items()}
        return replace(self, **links) if links else self
