"""A search, whether or not click has read its options, and its answer as a terminal shows it."""

import os
import shlex
import sys
from collections.abc import Sequence
from typing import Any, TextIO

from hardwon.cli.inputs import has_several_lines, open_sources, piped_logs, read_text
from hardwon.cli.output import echo, print_json, styled
from hardwon.display import outline
from hardwon.display.blocks import Block, blocks_of, first_step
from hardwon.display.layout import Layout, Role
from hardwon.search.answer import Answer, Failure, Result
from hardwon.text.terminal import is_terminal, plain

NO_LESSON = "No lesson is known to cover this failure."
MAX_WIDTH = 100
MAX_LOG_LINE = 400
#: A lesson below this confidence shares a common word with the query, and no more.
_WORTH_A_LOOK = 0.2
_COLOURS = {"code": "cyan", "placeholder": "yellow", "added": "green", "removed": "red"}
_INDENT = "  "


def answer_query(
    words: Sequence[str], sources: Sequence[str], as_json: bool, explain: bool = False, **options: Any
) -> int:
    """`options` are the limit and the filters. Gives the exit code."""
    library, text = open_sources(sources), " ".join(words)
    if text == "-":
        logs = piped_logs()
        answers = [(log.file, library.diagnose(log.data, **options)) for log in logs]
        is_log = bool(logs[0].file) or has_several_lines(logs[0].data)
    else:
        answers, is_log = [("", library.search(read_text(text), **options))], "\n" in text.strip()
    code = print_answers(answers, as_json, explain, is_log)
    # This form of the test says no to a text that is too long to be a name.
    if text != "-" and os.path.isfile(text):  # noqa: PTH113
        command = f"hardwon search - < {shlex.quote(text)}"
        remark = f"\n{text} is a file, and only its name was searched. For its content: {command}"
        echo(styled(remark, "yellow"), err=True)
    return code


def print_answers(answers: Sequence[tuple[str, Answer]], as_json: bool, explain: bool, is_log: bool) -> int:
    """Each answer comes with its file in a ZIP, or with no name. Gives the exit code."""
    answers = sorted(answers, key=lambda named: (not named[1].results, not named[1].failures))
    file, first = answers[0]
    if as_json:
        whole, *others = ({"file": name, **answer.to_dict(explain)} for name, answer in answers)
        print_json({**whole, "other_files": others} if file else first.to_dict(explain))
    else:
        view = AnswerView(sys.stdout, explain, is_log)
        relevant = [(name, answer) for name, answer in answers if answer.results or answer.failures]
        echo(view.files(relevant or answers[:1]) if file else view.text(first))
        if not first.results:
            echo("\nOnce you have the fix, record it with `hardwon add`.")
    return 0 if first.results else 1


class AnswerView:
    """`is_log` is false for a query of one line, which needs no line numbers and is not read back."""

    def __init__(self, stream: TextIO | None, explain: bool = False, is_log: bool = True) -> None:
        self._explain, self._is_log = explain, is_log
        self._layout = Layout(MAX_WIDTH)
        if stream and is_terminal(stream):
            width = min(os.get_terminal_size(stream.fileno()).columns or MAX_WIDTH, MAX_WIDTH)
            self._layout = Layout(width, None if os.environ.get("NO_COLOR") else _paint)

    def text(self, answer: Answer) -> str:
        parts = [self.lessons(answer)]
        if not answer.results:
            parts = [f"{styled('No match.', bold=True)} {NO_LESSON}", self.lines_to_read(answer.failures)]
        return "\n\n".join(filter(None, [*parts, self._related(answer)]))

    def files(self, answers: Sequence[tuple[str, Answer]]) -> str:
        """The jobs of a matrix often fail alike, and such a failure is shown once."""
        parts = []
        shown_in: dict[tuple[str, ...], str] = {}
        for file, answer in answers:
            failure = tuple(one.fix for one in answer.results) or tuple(one.text for one in answer.failures)
            heading = styled(f"In {outline.shortened(file, MAX_LOG_LINE)}", bold=True)
            if failure in shown_in:
                line = answer.failures[0].line if answer.failures else answer.results[0].line
                parts.append(
                    f"{heading}{f', line {line}' if line else ''}: the same as in {shown_in[failure]}"
                )
            else:
                shown_in[failure] = outline.shortened(file, MAX_LOG_LINE)
                parts += [f"{heading}:", self.text(answer)]
        return "\n\n".join(parts)

    def lessons(self, answer: Answer) -> str:
        causes, others = outline.causes_and_others(answer)
        parts = [self.lines_to_read(outline.uncovered(answer), "More to blame, but with no lesson:")]
        if causes:
            parts += [
                self._checks(causes),
                *(self._fix_for(number, one) for number, one in enumerate(causes, 1)),
            ]
        return "\n\n".join(filter(None, parts + [self._lesson(result) for result in others]))

    def lines_to_read(self, failures: Sequence[Failure], heading: str = "Lines to read:") -> str:
        if not (failures and self._is_log):
            return ""
        rows = [
            f"{_INDENT}{styled(f'{number} |', dim=True)} {styled(text, 'red' if number.strip() else None)}"
            for number, text in outline.numbered(failures, MAX_LOG_LINE)
        ]
        return "\n".join([styled(heading, bold=True), *rows])

    def _failing_line(self, result: Result) -> str:
        label = f"Line {result.line}" if self._is_log and result.line else "Matched"
        return f"{label}: {styled(result.matched_line, 'red')}"

    def _lesson(self, result: Result) -> str:
        rows = [self._failing_line(result), "", styled(result.title, "green", bold=True)]
        rows += self._layout.paragraph(result.cause) if result.cause else []
        rows += self._remarks(result)
        for name, markdown in (("Check", result.check), ("Fix", result.fix), ("Avoid", result.avoid)):
            rows += self._section(name, blocks_of(markdown or ""))
        return "\n".join([*rows, "", *_footer(result)])

    def _checks(self, causes: Sequence[Result]) -> str:
        """Side by side and before any fix, since the reader must choose first."""
        rows = [self._failing_line(causes[0]), *self._layout.paragraph(outline.CANNOT_TELL)]
        checks = list(map(_check, causes))
        for number, (cause, check) in enumerate(zip(causes, checks, strict=True), 1):
            rows += [
                "",
                styled(f"{number}. {cause.title}", "green", bold=True),
                *self._layout.lines(check, "   "),
            ]
        return "\n".join(rows + self._layout.note([block for check in checks for block in check]))

    def _fix_for(self, number: int, result: Result) -> str:
        """Only the likeliest cause has its whole fix."""
        fix = blocks_of(result.fix)
        shown = fix if number == 1 else first_step(fix)
        rows = self._section(f"Fix for {number}{'' if shown == fix else ', its first step'}", shown)[1:]
        rows += self._section("Avoid", blocks_of(result.avoid or "") if number == 1 else [])
        return "\n".join([*rows, "", *self._remarks(result), *_footer(result)])

    def _section(self, name: str, blocks: list[Block]) -> list[str]:
        rows = self._layout.lines(blocks, _INDENT) + self._layout.note(blocks, _INDENT)
        return ["", styled(name, "yellow" if name == "Avoid" else None, bold=True), *rows] if rows else []

    def _remarks(self, result: Result) -> list[str]:
        rows = [styled(f"Warning: {warning}", "yellow") for warning in result.warnings]
        return rows + (_explanation(result) if self._explain else [])

    def _related(self, answer: Answer) -> str:
        rows = []
        for result in answer.related:
            if self._explain or result.confidence >= _WORTH_A_LOOK:
                title = styled(f"{result.title} ({result.confidence:.2f})", dim=True)
                rows.append(f"{_INDENT}{plain(result.id)}  {title}")
                rows += _explanation(result) if self._explain else []
        heading = "Related, but not a match:" if answer.results else "Nearest, but not a match:"
        return "\n".join([styled(heading, dim=True), *rows]) if rows else ""


def _paint(text: str, role: Role) -> str:
    return styled(text, _COLOURS.get(role), bold=role == "placeholder", dim=role == "label")


def _check(result: Result) -> list[Block]:
    if not (blocks := blocks_of(result.check or "")):
        return blocks_of(result.cause or "")
    return [Block("Check:"), *blocks] if blocks[0].fence else [Block(f"Check: {blocks[0].text}"), *blocks[1:]]


def _footer(result: Result) -> list[str]:
    facts = f"{result.id} | evidence {result.evidence_level} | confidence {result.confidence:.2f}"
    whole = f"Whole lesson: hardwon show {shlex.quote(result.id)}"
    return [styled(row, dim=True) for row in (facts, whole)]


def _explanation(result: Result) -> list[str]:
    why = result.explanation
    rows = [f"exact: {why['exact']}"] if why["exact"] else [f"score: {why['score']}"]
    for name in ("signals", "terms"):
        if why[name]:
            rows.append(
                f"{name}: " + ", ".join(f"{key} {value}" for key, value in list(why[name].items())[:12])
            )
    return [styled(f"    {row}", "cyan") for row in rows]
