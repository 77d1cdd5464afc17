"""Decide what an agent should hear about a command."""

import re
import time
from io import BytesIO
from itertools import islice
from typing import TYPE_CHECKING

from hardwon import places
from hardwon.delivery.hooks import masked, wording
from hardwon.delivery.hooks.asking import Ask
from hardwon.delivery.hooks.reading import Event
from hardwon.display.outline import causes_and_others
from hardwon.history.commands import calls_hardwon, only_shows_text
from hardwon.history.watcher import Watcher

if TYPE_CHECKING:
    from hardwon.search.answer import Answer, Result

MAX_LESSONS = 2
#: A model takes in a shorter output at a glance, and gains nothing from being told where to look.
LONG_OUTPUT_LINES = 50
#: An event that names no conversation is taken to belong to its folder's, for this many seconds at most.
UNNAMED_CONVERSATION = 3600

#: Where Claude Code and Codex have left out the middle of an output.
_CUT = r"\[\d+ \w+ truncated\] \.\.\.|…\d+ \w+ truncated…|output truncated for persistence \.\.\.".encode()
_OWN_OUTPUT = (b"Whole lesson: hardwon show ", b"No lesson is known to cover this failure.")


def advice(event: Event, ask: Ask) -> str | None:
    """None if the command did not fail after all."""
    if event.kind == "before":
        return wording.warnings_text(_warnings(event, ask))
    if any(mark in event.output for mark in _OWN_OUTPUT) or calls_hardwon(event.command):
        return ""
    if not (answers := _diagnosed(event, ask) if event.kind == "failed" else _if_it_failed(event, ask)):
        return None
    best = next((answer for answer in answers if answer.results), answers[0])
    groups = _lessons(event, answers) if best.results else []
    delivered = [result.id for group in groups for result in group]
    Watcher(*event.scope).failed(event.command, event.output, event.exit_code, best, delivered)
    is_cut = bool(re.search(_CUT, event.output))
    # The numbers of a cut record are those of no text that the model can open.
    numbered = not is_cut or event.shown is None
    is_unshown = _is_unshown(event, best)
    has_cause = bool(best.results) or ((is_unshown or is_cut) and _names_a_cause(event))
    hidden = is_unshown and has_cause
    is_news = hidden and _is_news(event, "unseen", event.command, best.failures[0].excerpt)
    unseen = best.failures if is_news else []
    if best.results:
        groups = [[one if numbered else one._replace(line=None) for one in group] for group in groups]
        matched = {one.matched_line for group in groups for one in group}
        adds = any(one.excerpt.strip() not in matched for one in unseen)
        return wording.lessons_text(groups, unseen if adds else (), numbered)
    if hidden:
        return wording.unseen_text(unseen, numbered)
    if is_cut and event.kind == "failed" and not has_cause:
        return wording.CUT_TEXT if _is_news(event, "cut", event.command) else ""
    return _lines_to_read(event, best) if numbered else ""


def _diagnosed(event: Event, ask: Ask) -> list["Answer"]:
    return ask(lambda library: library.diagnose(event.output, event.exit_code, encoding="utf-8"))


def _if_it_failed(event: Event, ask: Ask) -> list["Answer"]:
    """With no exit code to go by, only the output can say that the command failed."""
    if only_shows_text(event.command):
        return []
    from hardwon.logs.failures import read_log

    log = read_log(event.output, encoding="utf-8")
    says_so, ending = masked.failure_lines(event, log), masked.last_lines(log)
    if not (says_so or ending):
        return []

    def is_sure(result: "Result") -> bool:
        is_placed = says_so or (result.explanation["exact"] and result.line in ending)
        return bool(is_placed) and masked.is_its_own(event, result.matched_line)

    answers = [one._replace(results=list(filter(is_sure, one.results))) for one in _diagnosed(event, ask)]
    return [answer for answer in answers if says_so or answer.results]


def _is_unshown(event: Event, answer: "Answer") -> bool:
    """Whether the client has kept the first failure from the model."""
    if event.shown is None or not answer.failures or only_shows_text(event.command):
        return False
    number = answer.failures[0].line
    line = b"".join(islice(BytesIO(event.output), number - 1, number)).strip()
    return line not in event.shown


def _names_a_cause(event: Event) -> bool:
    """After a bad exit some line is always blamed, if only the last."""
    from hardwon.logs.failures import read_log
    from hardwon.logs.rules import ERRORS

    failures = read_log(event.output, event.exit_code, "utf-8").failures
    return any(one.listed and one.head[0].kind in ERRORS for one in failures)


def _warnings(event: Event, ask: Ask) -> list[dict[str, str]]:
    from hardwon.safety.preflight import RISKS

    answers = ask(lambda library: library.preflight(event.command))
    found = {
        each.get("id") or each["code"]: each
        for answer in reversed(answers)
        for each in answer["findings"] + answer["lessons"]
    }
    worst = sorted(found.values(), key=lambda each: -RISKS.index(each["severity"]))
    return worst if worst and _is_news(event, "warning", event.command) else []


def _lessons(event: Event, answers: list["Answer"]) -> list[list["Result"]]:
    """For each line, the best lesson or the causes that the log cannot tell apart."""
    groups = []
    for causes, others in map(causes_and_others, answers):
        groups += [(0, causes[: wording.MAX_CAUSES])] if causes else []
        groups += [(place, [result]) for place, result in enumerate(others, bool(causes))]
    best: dict[str, list[Result]] = {}
    for _, group in sorted(groups, key=lambda placed: _precedence(placed[0], placed[1][0])):
        best.setdefault(group[0].matched_line, group)
    chosen = list(best.values())[:MAX_LESSONS]
    # Several causes take the room of two lessons.
    if chosen[1:] and len(chosen[0]) + len(chosen[1]) > MAX_LESSONS:
        chosen.pop()
    return [
        group for group in chosen if _is_news(event, *(part for one in group for part in (one.id, one.fix)))
    ]


def _precedence(place: int, result: "Result") -> tuple[int, bool, float]:
    """Sites answer apart from the folders, and a team's lesson there still comes before a starter lesson."""
    return place, result.url.startswith(f"{places.starter_folder().resolve().as_uri()}/"), -result.confidence


def _lines_to_read(event: Event, answer: "Answer") -> str:
    is_long = event.output.count(b"\n") >= LONG_OUTPUT_LINES
    if event.kind != "failed" or not (is_long and answer.failures) or only_shows_text(event.command):
        return ""
    # An edit moves a failure to another line of its file, and it is no news there.
    failure = re.sub(r"\d+", "", answer.failures[0].text)
    return wording.failures_text(answer.failures) if _is_news(event, "failure", failure) else ""


def _is_news(event: Event, *subject: str) -> bool:
    """True once in a conversation, even when hooks run at the same moment: only one can create the file."""
    from hashlib import sha256

    conversation = event.conversation or (event.folder, time.time() // UNNAMED_CONVERSATION)
    name = sha256(ascii((conversation, subject)).encode()).hexdigest()[:32]
    try:
        places.cache_file("told", name).touch(0o600, exist_ok=False)
    except OSError as error:
        # With a cache that cannot be written, a repeat is better than silence.
        return not isinstance(error, FileExistsError)
    return True
