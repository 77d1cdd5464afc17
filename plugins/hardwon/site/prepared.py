"""What a build works out from one lesson's file alone, kept from build to build.

Results are filed under a hash of all that they depend on, so a cached build equals a cold one.
"""

import hashlib
import marshal
import pickle
import sys
import zlib
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from itertools import filterfalse
from pathlib import Path
from typing import Any, NamedTuple

from hardwon import places, workers
from hardwon.lessons.evidence import fix_digest
from hardwon.lessons.files import lesson_bytes, unreadable
from hardwon.lessons.folder import Folder, checked_files, join_lessons
from hardwon.lessons.indexing import links_of, to_document
from hardwon.lessons.model import Lesson
from hardwon.lessons.pages.reader import read_page
from hardwon.lessons.reader import PAGE_FIELDS, read_lesson
from hardwon.lessons.secrets import without_secrets
from hardwon.lessons.writer import front_matter_of, join_file, to_markdown
from hardwon.search.build import Synonyms, analyse, analysis, site_files
from hardwon.site.body import Body, render_body
from hardwon.site.cache import CacheFile
from hardwon.site.links import Links
from hardwon.site.named_pages import at_headings
from hardwon.site.pages import describe
from hardwon.site.urls import Urls

_LIBRARIES = ("jinja2", "markdown-it-py", "markupsafe", "multimark", "nh3", "pygments", "pyyaml")


class Packed(NamedTuple):
    """Compressed, so that a large site's pages and terms are not all in memory at once."""

    #: What the reader gave, with a lesson's text cut down to its summary and what its proofs are bound to.
    read: bytes
    markdown: bytes = b""
    body: bytes = b""
    relative_links: tuple[str, ...] = ()
    #: A page of many problems has an entry for each.
    entries: tuple[bytes, ...] = ()
    #: Empty for a lesson with links, which depend on the other lessons.
    front_matter: str = ""


class PreparedLessons:
    def __init__(
        self, root: Path, home: str, synonyms: Sequence[Sequence[str]], last: "PreparedLessons | None" = None
    ) -> None:
        """The preview gives the `last` build's, whose results are still in memory."""
        self._root, self._home, self._synonyms = root, home, tuple(map(tuple, synonyms))
        recipe = (sys.version, places.code_stamp("site"), *map(version, _LIBRARIES), home, self._synonyms)
        self._file = CacheFile("builds", root, recipe)
        #: For what was written from these lessons.
        self.stamps = CacheFile("stamps", root, recipe)
        self._recipe: object = recipe
        last = last if last and last._recipe == recipe else None
        self._before: dict[bytes, Any] = last._now if last else self._file.load()
        self._now: dict[bytes, Any] = {}
        #: Each `Packed.read`, unpacked.
        self._read: dict[bytes, Any] = last._read if last else {}
        self._packed: dict[str, Packed] = {}
        self._linked: dict[str, bytes] = {}
        self._keys: dict[str, str] = defaultdict(str)

    def read(self, is_named: Callable[[str], bool]) -> Folder:
        """Leaves out the files that are named as the site's own pages."""
        files, problems = checked_files(self._root) if self._root.is_dir() else ([], [])
        jobs = {}
        for file in filterfalse(is_named, files):
            try:
                jobs[file] = file, lesson_bytes(self._root / file)
            except OSError as error:
                problems.append(unreadable(file, error))
        self._packed = self._cached(partial(_prepare, self._home, self._synonyms), jobs, "Reading lessons")
        reads = [packed.read for packed in self._packed.values()]
        self._read = {read: self._read.get(read) or _unpack(read) for read in reads}
        return join_lessons(map(self._read.__getitem__, reads), problems)

    def link(self, lessons: Sequence[Lesson], targets: Mapping[str, str]) -> None:
        """Where links lead is known only once every lesson is read, so a body with some is rendered again."""
        urls, jobs = Urls(home=self._home), {}
        for lesson in lessons:
            packed = self._packed[lesson.file]
            if not packed.relative_links:
                continue
            links = Links(self._home + lesson.file, urls.lesson(lesson.id), targets)
            if found := {href: url for href in packed.relative_links if (url := links.resolve(href))}:
                jobs[lesson.file] = _unpack(packed.markdown), lesson.title, found, [*map(str, lesson.values)]
        self._linked = self._cached(_render_linked, jobs, "Linking lessons")

    def save(self) -> None:
        if self._now.keys() != self._before.keys():
            self._file.save(self._now)

    def fingerprint(self, lesson: Lesson) -> object:
        """Changes whenever the lesson, its body or its Markdown does."""
        return lesson if lesson.anchor else (self._keys[lesson.file], lesson.links)

    def body(self, lesson: Lesson) -> Body:
        body: Body = _unpack(self._linked.get(lesson.file) or self._packed[lesson.file].body)
        return body

    def markdown(self, lesson: Lesson) -> str:
        if lesson.anchor:
            return to_markdown(lesson)
        packed = self._packed[lesson.file]
        return join_file(packed.front_matter or front_matter_of(lesson), _unpack(packed.markdown))

    def start_index(self, lessons: Sequence[Lesson], base_url: str) -> Callable[[], dict[str, bytes]]:
        urls = Urls(home=self._home)
        entries = [entry for one in lessons if not one.anchor for entry in self._packed[one.file].entries]
        entries += [
            _entry(one, urls.page_of(one), urls.markdown_of(one), self._synonyms)
            for one in lessons
            if one.anchor
        ]
        job = partial(_index, links_of(lessons), self._synonyms, base_url)
        packed = workers.meanwhile(job, entries, len(entries))
        return lambda: _unpack(packed())

    def _cached(self, function: Callable[[Any], Any], jobs: Mapping[str, Any], label: str) -> dict[str, Any]:
        keys = {file: hashlib.sha256(marshal.dumps(job, 2)).digest() for file, job in jobs.items()}
        for file, key in keys.items():
            self._keys[file] += key.hex()
        self._now |= {key: self._before[key] for key in keys.values() if key in self._before}
        missing = {key: jobs[file] for file, key in keys.items() if key not in self._now}
        self._now.update(zip(missing, workers.each(function, list(missing.values()), label), strict=True))
        return {file: self._now[key] for file, key in keys.items()}


def _prepare(home: str, synonyms: Synonyms, job: tuple[str, bytes]) -> Packed:
    lesson, problems = read = read_lesson(*job)
    if not lesson:
        return Packed(_pack(read))
    lesson = without_secrets(lesson, problems, job[1])
    urls, body = Urls(home=home), render_body(lesson.body, lesson.title, lambda _: None, lesson.values)
    listed = read_page(*job) if PAGE_FIELDS.issuperset(lesson.lines) else []
    entries = (
        _entry(one, urls.page_of(lesson) + one.fragment, urls.markdown_of(lesson), synonyms)
        for one in at_headings(listed or [lesson], body.html if listed else "")
    )
    return Packed(
        read=_pack((_without_text(lesson), problems)),
        markdown=_pack(lesson.body),
        body=_pack(body),
        relative_links=tuple(body.relative_links),
        entries=tuple(entries),
        front_matter="" if lesson.links else front_matter_of(lesson),
    )


def _entry(lesson: Lesson, url: str, markdown_url: str, synonyms: Synonyms) -> bytes:
    return _pack(analyse(to_document(lesson, url, markdown_url), *analysis(synonyms)))


def _without_text(lesson: Lesson) -> Lesson:
    """Every lesson is in memory at once, and its text would be most of that."""
    kept = {"summary": describe(lesson), "digest": fix_digest(lesson)}
    if not lesson.evidence:
        return replace(lesson, body="", sections=kept, blocks=())
    return replace(lesson, body="", sections={**kept, "fix": lesson.sections.get("fix", "")})


def _render_linked(job: tuple[str, str, dict[str, str], list[str]]) -> bytes:
    markdown, title, urls, declared = job
    return _pack(render_body(markdown, title, urls.get, declared))


def _index(links: dict[str, Any], synonyms: Synonyms, base_url: str, entries: list[bytes]) -> bytes:
    with workers.without_collection():
        # Popped, because the caller holds the list until the index is done.
        unpacked = (_unpack(entries.pop()) for _ in range(len(entries)))
        return _pack(site_files(unpacked, links, analysis(synonyms)[1], base_url))


def _pack(value: object) -> bytes:
    return zlib.compress(pickle.dumps(value), 1)


def _unpack(data: bytes) -> Any:
    return pickle.loads(zlib.decompress(data))
