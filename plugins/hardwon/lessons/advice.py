"""Advice that never fails a check, because a lesson may be right as it is."""

import re
from collections.abc import Iterable, Iterator

from hardwon.lessons.body import FIXTURE_ROLES
from hardwon.lessons.fields import FIELDS, FORM_FIELDS
from hardwon.lessons.model import Block, Lesson, Problem
from hardwon.lessons.templates import SHELLS

_ASSIGNED = re.compile(r"(?:(?<![\w$-])(?=\w+=)|\b(?:for|read(?: -r)?) )([A-Za-z_]\w*)")
_EXPANDED = re.compile(r"\$\{?([A-Za-z_]\w*)")
_WRITTEN = re.compile(r"(?:(?<![-=>&])>>? ?|\btouch )([\w./-]+\.\w+)")
_FILE = re.compile(r"[\w./-]+")
#: The reader has these as well.
_USUAL_VARIABLES = {"HOME", "PATH", "PWD", "USER", "TMPDIR", "SHELL", "LANG"}
_USUAL_FILES = re.compile(
    r"\..*|(?:package|package-lock|tsconfig|composer)\.json|(?:pyproject|Cargo)\.toml|requirements.*\.txt"
    r"|Makefile|Dockerfile|Gemfile|CMakeLists\.txt|go\.(?:mod|sum)|pom\.xml|(?:build|settings)\.gradle.*"
    r"|setup\.py|conftest\.py|pytest\.ini|manage\.py|alembic\.ini|mkdocs\.yml|configure|.*\.config\.\w+"
    r"|gradlew|gradle\.properties"
)


def advice_on(lesson: Lesson) -> list[Problem]:
    return [*_ignored_keys(lesson), *_fixture_names(lesson)]


def _ignored_keys(lesson: Lesson) -> Iterator[Problem]:
    """With `values` that were read, the reader has warned already."""
    meant = lesson.sections.keys() & {"check", "avoid", "reproduction"} or "{{" in "".join(lesson.errors)
    for name in FORM_FIELDS if meant and not lesson.values else ():
        if lesson.extra.get(name):
            message = f"`{name}` has another form and is ignored. {FIELDS[name].description}"
            yield Problem(lesson.file, 1, "warning", "ignored-key", message)


def _fixture_names(lesson: Lesson) -> Iterator[Problem]:
    fixture = [block for block in lesson.blocks if block.role in FIXTURE_ROLES]
    variables = {name for block in _commands(fixture) for name in _ASSIGNED.findall(block.text)}
    files = {block.file for block in fixture if block.file}
    files |= {name for block in _commands(fixture) for name in _WRITTEN.findall(block.text)}
    files = {name for name in files if not _USUAL_FILES.fullmatch(name.rpartition("/")[2])}
    for block in _commands(lesson.blocks):
        if block.role in FIXTURE_ROLES or block.section not in ("check", "fix", "verification"):
            continue
        variables -= {*_ASSIGNED.findall(block.text), *_USUAL_VARIABLES}
        files -= set(_WRITTEN.findall(block.text))
        used = [f"${name}" for name in _EXPANDED.findall(block.text) if name in variables]
        used += [name for name in _FILE.findall(block.text) if name.removeprefix("./") in files]
        if used:
            message = (
                f"this block uses `{used[0][:60]}`, which only the reproduction defines; "
                "write a {{value}} for the reader's own, or move the block under `## Reproduction`"
            )
            yield Problem(lesson.file, block.line, "warning", "fixture-name", message)


def _commands(blocks: Iterable[Block]) -> Iterator[Block]:
    return (block for block in blocks if block.language in SHELLS and not block.file)
