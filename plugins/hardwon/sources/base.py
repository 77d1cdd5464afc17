"""What a library needs of each of its sources."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Protocol, TypeVar

from hardwon.errors import HardwonError
from hardwon.search.engine import Engine
from hardwon.search.index import Card

T = TypeVar("T")
Warn = Callable[[str], None]


class Source(Protocol):
    location: str

    def use(self, work: Callable[[Engine], T]) -> T:
        """Do some work on the index as it is now."""

    def markdown(self, card: Card) -> str: ...


@contextmanager
def naming_damage(location: str) -> Iterator[None]:
    """An index from elsewhere is untrusted, and checking all of it would mean fetching all of it."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError) as error:
        raise HardwonError(f"{location}: its index is damaged ({error!r}). Build it again.") from error
