"""Every file of a site, as a function of its lessons and settings."""

import gzip
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from functools import cached_property, partial
from itertools import chain

from hardwon.lessons.fields import json_schema
from hardwon.lessons.model import Lesson
from hardwon.search.index import FOLDER as INDEX_FOLDER
from hardwon.site import discovery, pages
from hardwon.site.build import Site
from hardwon.site.cache import digest
from hardwon.site.connect import connect_page
from hardwon.site.frame import Frames
from hardwon.site.health import health_pages
from hardwon.site.listings import folder_pages, listing_pages
from hardwon.site.output import Content, Deferred, Output
from hardwon.site.prepared import PreparedLessons
from hardwon.site.urls import CARD, DOMAINS, LLMS_FULL, SCHEMA, TOOLS, file_at
from hardwon.text.terminal import with_progress


class SiteFiles:
    """A build takes them all. The preview asks for one at a time, and the rest are never made."""

    def __init__(
        self,
        site: Site,
        prepared: PreparedLessons,
        frames: Frames,
        targets: Mapping[str, str],
        own_pages: Sequence[str],
    ) -> None:
        """`targets` maps each published source file to its path; `own_pages` are the site's other pages."""
        self._site, self._prepared, self._frames = site, prepared, frames
        self._targets, self._own_pages = targets, own_pages
        self._settings, self._urls = site.settings, site.settings.urls
        self._in_settings = digest(site.settings)
        prepared.link(site.lessons, targets)

    def all(self) -> Output:
        index, lessons = self._start_index(), self._site.lessons
        for lesson in with_progress(lessons, len(lessons), "Writing pages"):
            yield from self._of_lesson(lesson)
        yield from self._of_broken_lessons()
        yield from self._of_library()
        yield from index().items()

    def find(self, name: str) -> Content | None:
        """Looks first where it costs least."""
        lesson = self._site.catalog.by_id.get(name.removeprefix(self._urls.home).rpartition("/")[0])
        near = dict(chain(self._of_lesson(lesson) if lesson else (), self._of_broken_lessons()))
        if name in near:
            return near[name]
        if name in self._library:
            return self._library[name]
        return self._index.get(name) if name.startswith(f"{INDEX_FOLDER}/") else None

    @cached_property
    def _library(self) -> dict[str, Content]:
        return dict(self._of_library())

    @cached_property
    def _index(self) -> dict[str, bytes]:
        return self._start_index()()

    def _start_index(self) -> Callable[[], dict[str, bytes]]:
        return self._prepared.start_index(self._site.lessons + self._site.on_pages, self._urls.base)

    def _file_of(self, page: pages.Page) -> tuple[str, Content]:
        if isinstance(page.body, str):
            return file_at(page.path), self._frames.fill(page)
        shown = list(map(self._prepared.fingerprint, page.body.lessons))
        inputs = self._in_settings, self._frames.fingerprint(page), shown, page.body.facts
        return file_at(page.path), Deferred(inputs, partial(self._frames.fill, page))

    def _of_lesson(self, lesson: Lesson) -> Output:
        site, prepared = self._site, self._prepared
        related, problems = site.catalog.related(lesson), site.problems.get(lesson.file, ())
        page = pages.lesson_page(lesson, self._settings, related, prepared.body, problems, site.outcomes)
        yield self._file_of(page)
        markdown = Deferred(prepared.fingerprint(lesson), partial(prepared.markdown, lesson))
        yield self._urls.markdown(lesson.id), markdown

    def _of_broken_lessons(self) -> Output:
        for file, name in self._site.broken.items():
            yield self._file_of(pages.broken_page(name, self._settings, self._site.problems[file]))

    def _of_library(self) -> Output:
        site, settings, urls = self._site, self._settings, self._urls
        for lesson in site.on_pages:
            yield urls.markdown_path_of(lesson), self._prepared.markdown(lesson)
        mapped: dict[str, date | None] = dict.fromkeys(self._own_pages)
        mapped |= {urls.lesson(lesson.id): lesson.updated or lesson.created for lesson in site.lessons}
        health = health_pages(site.listed, site.waiting, site.outcomes, settings)
        connect = connect_page(site.listed, settings)
        for page in chain(health, [connect], listing_pages(site.listed, settings)):
            mapped[page.path] = None
            yield self._file_of(page)
        yield from map(
            self._file_of, folder_pages(site.catalog, settings, [*self._targets.values(), *mapped])
        )
        for name, xml in discovery.sitemaps(mapped, urls):
            yield name, xml
            yield f"{name}.gz", gzip.compress(xml.encode(), mtime=0)
        yield LLMS_FULL, discovery.llms_full(site.listed, settings, self._prepared.markdown)
        yield DOMAINS, discovery.domain_names(site.listed)
        yield from discovery.llms_files(site.listed, settings)
        yield TOOLS, discovery.as_json(discovery.webmcp_tools())
        yield SCHEMA, discovery.as_json(json_schema())
        if urls.base:
            yield CARD, discovery.as_json(discovery.agent_card(settings))
        # Without it, GitHub Pages drops folders that start with a dot or an underscore.
        yield ".nojekyll", ""
