"""lesson_hit_rate: the share of a lesson's fix commands that a model's answer reproduces."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache

from hardwon.curate.evaluation.chat import Reply
from hardwon.curate.evaluation.commands import answer_commands, fix_commands
from hardwon.curate.evaluation.figures import Figure, mean
from hardwon.curate.evaluation.retrieval import Trial
from hardwon.errors import HardwonError
from hardwon.lessons.model import first_error
from hardwon.lessons.reader import read_lesson
from hardwon.library import Library
from hardwon.text.redact import redact

CONDITIONS = ("no_lesson", "right_lesson", "retrieved_lesson")
_REQUEST = "Give the shell commands that fix this problem, in one code block."


@dataclass(frozen=True)
class Recitation:
    #: lesson_hit_rate under each of CONDITIONS.
    rates: dict[str, Figure]
    #: Answerable queries that were not asked, because none of their lessons has a fix command.
    left_out: int
    lessons_without_commands: list[str]
    #: Replies that ended at the token limit.
    cut_short: int


@dataclass(frozen=True)
class _Shown:
    """A lesson as the model sees it. Commands are taken after redaction, so that it can repeat them."""

    text: str
    commands: set[str]


def recite(library: Library, trials: Iterable[Trial], ask: Callable[[str], Reply]) -> Recitation:
    shown = cache(lambda id: _shown(library, id))
    scores: dict[str, list[float]] = {condition: [] for condition in CONDITIONS}
    without_commands: set[str] = set()
    left_out = cut_short = 0
    for trial in trials:
        case = trial.case
        without_commands.update(id for id in case.relevant if not shown(id).commands)
        right = [id for id in case.relevant if shown(id).commands]
        if not right:
            left_out += bool(case.relevant)
            continue
        given = (None, right[0], trial.ranked[0] if trial.matched else None)
        # Conditions that make the same prompt share one reply, so that chance cannot tell them apart.
        replies = {id: ask(_prompt(case.query, shown(id).text if id else "")) for id in dict.fromkeys(given)}
        cut_short += sum(reply.cut_short for reply in replies.values())
        fixes = [shown(id).commands for id in right]
        for condition, id in zip(CONDITIONS, given, strict=True):
            said = answer_commands(replies[id].text)
            scores[condition].append(max(len(fix & said) / len(fix) for fix in fixes))
    rates = {condition: mean(scores[condition]) for condition in CONDITIONS}
    return Recitation(rates, left_out, sorted(without_commands), cut_short)


def _shown(library: Library, id: str) -> _Shown:
    lesson, problems = read_lesson(f"{id}.md", library.get(id)["markdown"].encode())
    if not lesson:
        cause = first_error(problems)
        raise HardwonError(f"The lesson {id} cannot be read: {cause}")
    text = redact(f"# {lesson.title}\n\n{lesson.body.strip()}")
    return _Shown(text, fix_commands(redact(lesson.sections.get("fix", ""))))


def _prompt(query: str, lesson: str) -> str:
    context = f"A lesson from an earlier failure, which may help:\n\n{lesson}\n\n---\n\n" if lesson else ""
    return f"{context}Problem:\n{query}\n\n{_REQUEST}"
