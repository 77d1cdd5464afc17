"""Sources joined into one library."""

import builtins
import os
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from hardwon import places
from hardwon.errors import HardwonError
from hardwon.lessons.ids import resolve_id
from hardwon.logs.failures import read_log
from hardwon.search import keys
from hardwon.search.answer import Answer, Hit, answer
from hardwon.search.engine import Engine, notices
from hardwon.search.filters import Filters
from hardwon.search.index import Card
from hardwon.sources.base import Source, T, Warn, naming_damage
from hardwon.text.archives import MAX_LOG_BYTES, too_large

MAX_QUERY_BYTES = MAX_LOG_BYTES
MAX_LIMIT = 50
#: Seconds to wait for a site.
TIMEOUT = 10
Location = str | os.PathLike[str]


class Library:
    """Lessons from one or more sources. A source that fails is a warning as long as another answers.

    A `public` library is for strangers: its folders show neither drafts nor file paths.
    A site that was asked for its manifest in the last `fresh_for` seconds is not asked again.
    """

    def __init__(
        self,
        locations: Sequence[Location],
        warn: Warn | None = None,
        timeout: float = TIMEOUT,
        public: bool = False,
        fresh_for: float = 0,
    ) -> None:
        if not locations:
            raise HardwonError("Name at least one source: a lessons folder, a built site or a site's URL.")
        #: Everything that has been warned of, once each.
        self.warnings: list[str] = []
        self._report = warn or (lambda message: warnings.warn(message, stacklevel=2))
        self._sources = self._each(
            _with_files_together(locations),
            lambda location: _source(location, self._warn, timeout, public, fresh_for),
        )

    def search(
        self,
        text: str,
        limit: int = 5,
        domain: str | None = None,
        min_evidence: str | None = None,
        model: str | None = None,
    ) -> Answer:
        """Find the lessons for an error, a whole log or a few words."""
        if not text or text.isspace():
            raise HardwonError("The query is blank. Give an error, a log or a few words.")
        return self.diagnose(text, None, limit, domain, min_evidence, model)

    def diagnose(
        self,
        output: str | bytes,
        exit_code: int | None = None,
        limit: int = 5,
        domain: str | None = None,
        min_evidence: str | None = None,
        model: str | None = None,
        encoding: str | None = None,
    ) -> Answer:
        """Say why a command failed, from all that it printed and, where it is known, its exit code.

        The `encoding` of bytes is detected unless it is given.
        """
        if limit not in range(1, MAX_LIMIT + 1):
            raise HardwonError(f"The limit must be from 1 to {MAX_LIMIT}, not {limit!r}.")
        if len(output) > MAX_QUERY_BYTES:
            raise too_large("The query")
        filters = _checked(Filters(domain, min_evidence, model))
        log = read_log(output, exit_code, encoding)
        found = self._use(lambda engine: engine.find(log, limit, filters, self._warn))
        starter = places.starter_folder().resolve()
        hits: builtins.list[Hit] = []
        for source, own in found:
            is_starter = Path(source.location).resolve() == starter
            hits += [hit._replace(yields=is_starter or _is_loose(hit)) for hit in own]
        return answer(hits, log, limit)

    def list(
        self, domain: str | None = None, min_evidence: str | None = None, model: str | None = None
    ) -> list[dict[str, Any]]:
        """Every lesson that passes the filters, by id. Of two with one id, the earlier source's is listed."""
        filters = _checked(Filters(domain, min_evidence, model))
        found = self._use(lambda engine: _whole_table(engine, "catalog"))
        listed = {row["id"]: row for _, rows in reversed(found) for row in rows}
        return filters.select([listed[id] for id in sorted(listed)])

    def get(self, id: str) -> dict[str, Any]:
        """A whole lesson, by its id or any unique ending of it."""
        for source, card in self._use(lambda engine: _card(engine, id)):
            if card:
                shown = ("id", "title", "domain", "evidence_level", "url", "warnings")
                return {**{key: card[key] for key in shown}, "markdown": source.markdown(card)}
        full_id = resolve_id(id, (row["id"] for row in self.list()))
        if full_id == id:
            raise HardwonError(f"The index lists {id} but does not hold it. Build the site again.")
        return self.get(full_id)

    def preflight(self, intent: str) -> dict[str, Any]:
        """The risks of a command or a plan, before it is carried out."""
        from hardwon.safety.preflight import preflight

        found = self._use(lambda engine: _whole_table(engine, "triggers"))
        return preflight(intent, [trigger for _, triggers in found for trigger in triggers])

    def _use(self, work: Callable[[Engine], T]) -> builtins.list[tuple[Source, T]]:
        def on(source: Source) -> tuple[Source, T]:
            with naming_damage(source.location):
                return source, source.use(work)

        return self._each(self._sources, on)

    def _each(self, items: Sequence[Any], work: Callable[[Any], T]) -> builtins.list[T]:
        done, failures = [], []
        for item in items:
            try:
                done.append(work(item))
            except HardwonError as error:
                failures.append(error)
        for failure in failures if done else failures[:-1]:
            self._warn(str(failure))
        if not done:
            raise failures[-1]
        return done

    def _warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)
            self._report(message)


def _with_files_together(locations: Sequence[Location]) -> list[Location | list[Path]]:
    """Markdown files are one source, in the place of the first."""
    files: list[Path] = []
    joined: list[Location | list[Path]] = []
    for location in locations:
        if places.is_markdown_file(location):
            joined += [] if files else [files]
            files.append(Path(location).expanduser())
        else:
            joined.append(location)
    return joined


def _source(
    location: Location | list[Path], warn: Warn, timeout: float, public: bool, fresh_for: float
) -> Source:
    if isinstance(location, list):
        from hardwon.sources.folder import FilesSource

        return FilesSource(location, warn, public)
    if places.is_git_url(location):
        from hardwon.sources.repository import RepositorySource

        return RepositorySource(os.fspath(location), warn, timeout, public, fresh_for)
    if places.is_url(location):
        from hardwon.sources.remote import RemoteSource

        return RemoteSource(os.fspath(location), warn, timeout, fresh_for)
    root = Path(location).expanduser()
    # The notebook is made by its first lesson, which a running server must then see.
    if not root.is_dir() and root.resolve() != places.notebook_folder().resolve():
        shown = places.split_login(os.fspath(location))[0] if "://" in os.fspath(location) else root
        raise HardwonError(
            f"{shown} is not a folder or a Markdown file. Give lessons, a page, a built site or a site's URL."
        )
    if places.is_built_site(root):
        from hardwon.sources.built import BuiltSource

        return BuiltSource(root)
    if root.resolve() == places.SHIPPED_LESSONS and not public:
        from hardwon.sources.starter import StarterSource

        return StarterSource(warn)
    from hardwon.sources.folder import FolderSource

    return FolderSource(root, warn, public)


def _is_loose(hit: Hit) -> bool:
    """A page that only shares words with a failure gives way to a lesson, and to a surer starter lesson."""
    return "page" in hit.candidate.card and not hit.candidate.exact


def _checked(filters: Filters) -> Filters:
    """A wrong filter is the caller's mistake, and must not be blamed on a source."""
    filters.choices()
    return filters


def _whole_table(engine: Engine, table: str) -> list[dict[str, Any]]:
    rows = engine.index.lookup(table, [""]).get("", [])
    return [{**row, "url": engine.index.base_url + row["url"]} for row in rows]


def _card(engine: Engine, id: str) -> Card | None:
    index = engine.index
    for postings in index.postings([keys.of_id(id)]).values():
        card = index.cards(postings)[0]
        notes, _ = notices(index, id, card["status"])
        return {**card, "url": index.base_url + card["url"], "warnings": card["warnings"] + notes}
    return None
