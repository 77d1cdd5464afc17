"""Put a question to every source, and give up on those that are late."""

import sys
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from hardwon import places
from hardwon.delivery.hooks.reading import Event
from hardwon.errors import HardwonError

if TYPE_CHECKING:
    from hardwon.library import Library

T = TypeVar("T")
Note = Callable[[str], None]
#: `ask`, for one event.
Ask = Callable[[Callable[["Library"], Any]], list[Any]]

#: Seconds for all that is asked of sites, and for one file, after which a site's kept copy is used.
SITE_DEADLINE = 2.5
SITE_TIMEOUT = 1
#: Seconds for which a warning before a command uses a site as it was last seen.
SITE_FRESH_FOR = 300
FOLDER_DEADLINE = 5
#: Seconds in which only one hook starts a process to index the same folders.
INDEXING_AGAIN = 120


class Job(threading.Thread, Generic[T]):
    """Starts at once. Unlike an executor's threads, it is not waited for at exit."""

    def __init__(self, work: Callable[[], T]) -> None:
        super().__init__(daemon=True)
        self._work = work
        self._outcome: tuple[T] | BaseException = TimeoutError()
        self.start()

    def run(self) -> None:
        try:
            self._outcome = (self._work(),)
        except BaseException as error:
            self._outcome = error

    def result(self, seconds: float) -> T:
        self.join(seconds)
        if isinstance(outcome := self._outcome, BaseException):
            raise outcome
        return outcome[0]


def ask(event: Event, sources: Sequence[str], note: Note, question: Callable[["Library"], T]) -> list[T]:
    """The answer of the folders, then that of each site that is in time."""
    from hardwon.library import Library

    fresh_for = SITE_FRESH_FOR if event.kind == "before" else 0

    def ask_of(locations: list[str]) -> list[T]:
        try:
            return [question(Library(locations, note, SITE_TIMEOUT, fresh_for=fresh_for))]
        except HardwonError as error:
            note(str(error))
            return []

    sources = sources or places.default_sources(Path(event.folder).absolute())
    until = time.monotonic() + SITE_DEADLINE
    sites = {source: Job(partial(ask_of, [source])) for source in sources if places.is_url(source)}
    folders = [source for source in sources if source not in sites]
    try:
        answers = Job(partial(ask_of, folders)).result(FOLDER_DEADLINE) if folders else []
    except TimeoutError:
        answers = []
        _index_in_background(folders)
        note(f"The folders took over {FOLDER_DEADLINE} seconds. They are being indexed in the background.")
    for site, job in sites.items():
        try:
            answers += job.result(max(0, until - time.monotonic()))
        except TimeoutError:
            note(f"{places.split_login(site)[0]} took over {SITE_DEADLINE} seconds and was left out.")
    return answers


def _index_in_background(folders: list[str]) -> None:
    """Without this, every hook would start on a large folder's first index and give it up."""
    import subprocess

    from hardwon.history.store import digest

    try:
        places.cache_file("indexing", digest(*folders, time.time() // INDEXING_AGAIN)).touch(exist_ok=False)
    except OSError:
        return  # Another hook has started it, or there is nowhere to keep an index.
    command = [sys.executable, "-P", "-m", "hardwon", "list", *(f"--source={folder}" for folder in folders)]
    nowhere = subprocess.DEVNULL
    subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True)
