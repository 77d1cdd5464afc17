"""Give a reproduction's later blocks the values that a reader of its failure would get."""

from collections.abc import Sequence
from dataclasses import replace

from hardwon.lessons.indexing import to_document
from hardwon.lessons.model import Block, Lesson
from hardwon.lessons.templates import code_template
from hardwon.logs.failures import read_log
from hardwon.search.build import analyse, analysis, site_files
from hardwon.search.engine import Engine
from hardwon.search.filters import Filters
from hardwon.search.index import MANIFEST, ShardedIndex
from hardwon.search.values import fill


class UnfilledError(Exception):
    """A block would run with a placeholder in it."""

    def __init__(self, name: str, value: str | None, block: Block, output: str) -> None:
        cause = (
            f"{value} cannot be written safely there; make it a word of its own"
            if value
            else "the failing command's output does not give it; capture it in `errors` or `captures`, "
            "or take the role off this block"
        )
        super().__init__(f"{{{{{name}}}}} is not filled in: {cause}")
        self.line, self.output = block.line, output


def filled(lesson: Lesson, blocks: Sequence[Block], output: str) -> list[Block]:
    """The blocks, as the answer to `output` would show them."""
    values, done = _answered_values(lesson, output), []
    for block in blocks:
        template = code_template(block.text, block.language, lesson.values)
        for placeholder in (part for part in template if not isinstance(part, str)):
            if fill([placeholder], values) == fill([placeholder], {}):
                raise UnfilledError(placeholder[0], values.get(placeholder[0]), block, output)
        done.append(replace(block, text=fill(template, values)))
    return done


def _answered_values(lesson: Lesson, output: str) -> dict[str, str]:
    """From an index of this lesson alone, so that a waiting run never waits for a whole folder's."""
    if not lesson.values:
        return {}
    analyser, settings = analysis()
    document = to_document(replace(lesson, status="published"), "", "")
    files = site_files([analyse(document, analyser, settings)], {}, settings, "")
    index = ShardedIndex(files[MANIFEST], lambda names: [files[name] for name in names], lesson.id)
    hits = Engine(index).find(read_log(output, exit_code=1), 1, Filters(), warn=lambda _: None)
    return dict(hits[0].filled["values"]) if hits else {}
