"""A folder of lesson files. Its index is cached, and checked against the files before every use."""

import os
import sqlite3
import sys
import time
import zlib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from threading import Lock
from urllib.parse import unquote

from hardwon import places
from hardwon.errors import HardwonError
from hardwon.lessons.files import lesson_bytes, lesson_files, unreadable
from hardwon.search.engine import Engine
from hardwon.search.index import Card, default_settings
from hardwon.search.text import Analyser
from hardwon.sources.base import T, Warn
from hardwon.sources.store import DamagedStoreError, Store, StoredIndex

LOCK_SECONDS = 120
SECOND = 10**9


class FolderSource:
    def __init__(self, root: Path, warn: Warn, public: bool, paths: Mapping[str, Path] = {}) -> None:
        """`paths` stand in for the folder's own files, by the names that they would have in it."""
        self._public, self._paths = public, paths
        self._root, self.location, self._warn = root.resolve(), str(root), warn
        self._settings = default_settings()
        self._analyser = Analyser(self._settings["words"])
        self._lock = Lock()
        self._memory: sqlite3.Connection | None = None
        # Another version of Hardwon may read a lesson differently, so each has a cache of its own.
        identity = os.fsencode(f"{self._root}\n{paths}\n{public}\n{sys.version}\n{places.code_stamp()}")
        name = f"{zlib.crc32(os.fsencode(self._root)):08x}-{zlib.crc32(identity):08x}.sqlite"
        self._cache = places.cache_file("folders", name)

    def use(self, work: Callable[[Engine], T]) -> T:
        with self._lock:
            for _ in range(0 if self._memory else 2):
                try:
                    with closing(self._connect()) as connection:
                        return self._use(connection, work)
                except (sqlite3.Error, DamagedStoreError, OSError, UnicodeError):
                    with suppress(OSError):
                        self._cache.unlink()
            # The cache cannot be written, which must cost only time.
            self._memory = self._memory or sqlite3.connect(
                ":memory:", isolation_level=None, check_same_thread=False
            )
            return self._use(self._memory, work)

    def markdown(self, card: Card) -> str:
        from hardwon.lessons.pages.shown import shown_lessons
        from hardwon.lessons.writer import to_markdown

        file = unquote(card["twin"])
        try:
            lessons, problems = shown_lessons(file, lesson_bytes(self._paths.get(file, self._root / file)))
        except OSError as error:
            lessons, problems = [], [unreadable(file, error)]
        if not (lesson := next((one for one in lessons if one.id == card["id"]), None)):
            raise HardwonError(f"{self.location}: {problems[0] if problems else f'{file} has just changed'}")
        if self._public and lesson.links:
            # Even a draft's id is not for strangers.
            rows = self.use(lambda engine: engine.index.lookup("catalog", [""])).get("", [])
            lesson = lesson.linking_only(lambda id: any(f"/{row['id']}".endswith(f"/{id}") for row in rows))
        return to_markdown(lesson)

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self._cache, LOCK_SECONDS, isolation_level=None)
        connection.execute("PRAGMA synchronous = OFF")
        return connection

    def _use(self, connection: sqlite3.Connection, work: Callable[[Engine], T]) -> T:
        store, now = Store(connection), time.time_ns()
        stamps = {file: _stamp(stat, now) for file, stat in self._files().items()}
        with connection:
            connection.execute("BEGIN")
            if store.is_empty() and not stamps:
                # Everyone's notebook starts so, and reading lessons takes long to import.
                store.clear()
            elif store.is_empty() or None in stamps.values() or store.one("contents", "stamps") != stamps:
                from hardwon.sources.refresh import refresh

                connection.execute("ROLLBACK")
                connection.execute("BEGIN IMMEDIATE")
                refresh(store, self._root, stamps, self._public, self._paths)
            for error in store.one("contents", "errors"):
                self._warn(f"{self.location}: skipped {error}")
            base_url = "" if self._public or self._paths else self._root.as_uri() + "/"
            return work(Engine(StoredIndex(store, self._settings, base_url), self._analyser))

    def _files(self) -> dict[str, os.stat_result]:
        files, problems = lesson_files(self._root) if self._root.is_dir() else ({}, [])
        for problem in problems:
            self._warn(f"{self.location}: skipped {problem}")
        return files


class FilesSource(FolderSource):
    """Markdown files that are named one by one. They share an index, so that their lessons compete."""

    def __init__(self, files: Sequence[Path], warn: Warn, public: bool) -> None:
        paths = list(dict.fromkeys(file.parent.resolve() / file.name for file in files))
        super().__init__(paths[0].parent, warn, public, _by_name(paths))
        self.location = str(files[0].parent)

    def _files(self) -> dict[str, os.stat_result]:
        found = {}
        for name, path in self._paths.items():
            try:
                found[name] = path.stat()
            except OSError as error:
                self._warn(f"{path} cannot be read: {error.strerror}.")
        return found


def _stamp(stat: os.stat_result, now: int) -> tuple[int, ...] | None:
    """None for a file written within the clock's last tick, which could change again and keep its times."""
    tick = SECOND // 50 if stat.st_ctime_ns % SECOND else 2 * SECOND
    if 0 <= now - stat.st_ctime_ns < tick:
        return None
    return stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size, stat.st_ino


def _by_name(paths: list[Path]) -> dict[str, Path]:
    """A file goes by its own name, with as many of its folders as it takes to tell it from the others."""
    names: dict[str, Path] = {}
    for depth in range(1, max(len(path.parts) for path in paths) + 1):
        tried = {path: _name(path, depth) for path in paths}
        counts = Counter(name.casefold() for name in tried.values())
        names |= {name: path for path, name in tried.items() if counts[name.casefold()] == 1}
        paths = [path for path, name in tried.items() if name not in names]
    # What is left differs only in letter case or in its suffix.
    return names | {_name(path, 1).replace(".md", f"-{at}.md"): path for at, path in enumerate(paths, 1)}


def _name(path: Path, depth: int) -> str:
    """As in a lessons folder. A folder's index page stands for the folder."""
    is_index = path.stem.lower() in ("index", "_index", "readme")
    parts = [*path.parent.parts[1:], *([] if is_index else [path.stem])]
    return os.fsencode("/".join(parts[-depth:]) or path.stem).decode(errors="replace") + ".md"
