"""Which lessons a site publishes, and what is wrong with them."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from hardwon.errors import HardwonError
from hardwon.lessons.files import lesson_id
from hardwon.lessons.model import Lesson, Problem
from hardwon.site.catalog import Catalog
from hardwon.site.health import Waiting
from hardwon.site.outcomes import Outcomes
from hardwon.site.settings import Settings
from hardwon.site.urls import CARD, LLMS, LLMS_FULL, file_at
from hardwon.text.terminal import inert_line


class Site:
    def __init__(
        self,
        lessons: Sequence[Lesson],
        problems: Sequence[Problem],
        waiting: Waiting,
        outcomes: Outcomes,
        settings: Settings,
    ) -> None:
        self.settings, self.waiting, self.outcomes = settings, waiting, outcomes
        self.lessons = list(lessons) if settings.preview else _without_drafts(lessons)
        self.catalog = Catalog(self.lessons)
        #: The problems on the site's own pages, and the catalog that also has those.
        self.on_pages: list[Lesson] = []
        self.listed = self.catalog
        self.problems: dict[str, list[Problem]] = defaultdict(list)
        for problem in problems if settings.preview else ():
            self.problems[problem.path].append(problem)
        #: Each lesson file that gets a page, and its id. The preview has pages for broken ones too.
        self.files = {lesson.file: lesson.id for lesson in self.lessons}
        self.errors = [p for found in self.problems.values() for p in found if p.severity == "error"]
        self.broken = {error.path: lesson_id(error.path) for error in self.errors}
        self.broken = {file: name for file, name in self.broken.items() if name not in self.catalog.by_id}
        self.files |= self.broken

    def add_pages(self, lessons: Sequence[Lesson]) -> None:
        self.on_pages = [lesson for lesson in lessons if lesson.id not in self.catalog.by_id]
        self.listed = Catalog(self.lessons + self.on_pages) if lessons else self.catalog

    def check_addresses(self, taken: Mapping[str, str]) -> None:
        """`taken` maps the files that the rest of the site writes to their sources."""
        for name in (LLMS, LLMS_FULL, CARD):
            if name in taken:
                raise HardwonError(f"{taken[name]}: Hardwon writes {name} itself. Remove or rename yours.")
        for file, name in self.files.items():
            page = file_at(self.settings.urls.lesson(name))
            if page in taken:
                raise HardwonError(f"{file}: its page has the address of {taken[page]}. Rename one of them.")


def _without_drafts(lessons: Sequence[Lesson]) -> list[Lesson]:
    """Links to them go too, since an id tells what a draft is about."""
    drafts = {lesson.id for lesson in lessons if lesson.status == "draft"}
    published = (lesson for lesson in lessons if lesson.id not in drafts)
    return [lesson.linking_only(lambda other: other not in drafts) for lesson in published]


def print_problems(problems: Iterable[Problem], root: Path) -> None:
    """One line each, as `hardwon check` prints them."""
    here = Path.cwd().resolve()
    shown = root.relative_to(here) if root.is_relative_to(here) else root
    for problem in problems:
        line = str(replace(problem, path=(shown / problem.path).as_posix()))
        print(inert_line(line), file=sys.stderr)
