"""Per-address windows, kept in memory or, for several replicas, in Redis."""

import ipaddress
import logging
import math
import time
from contextlib import suppress

import limits
from limits.errors import ConfigurationError, StorageError
from limits.storage import MemoryStorage, storage_from_string
from limits.strategies import MovingWindowRateLimiter

from hardwon.errors import HardwonError

#: Seconds to wait for Redis, and then to leave it alone after it has failed.
REDIS_TIMEOUT = 1
REDIS_REST = 5

log = logging.getLogger("hardwon")


class Rates:
    def __init__(self, windows: dict[str, str], redis_url: str | None) -> None:
        """`windows` gives each kind of request a rate, such as "30/hour"."""
        self._windows = {kind: _parsed(rate) for kind, rate in windows.items()}
        self._own = MovingWindowRateLimiter(MemoryStorage())
        self._shared = _connect(redis_url) if redis_url else None
        self._retry_at = 0.0

    def wait(self, kind: str, address: str) -> int:
        """Count one request. Gives 0 if it may go ahead, else the seconds until one may."""
        if self._shared and time.monotonic() >= self._retry_at:
            try:
                return self._count(self._shared, kind, address)
            except StorageError:
                log.warning("Redis does not answer. This replica counts requests by itself until it does.")
                self._retry_at = time.monotonic() + REDIS_REST
        return self._count(self._own, kind, address)

    def _count(self, limiter: MovingWindowRateLimiter, kind: str, address: str) -> int:
        window, key = self._windows[kind], ("hardwon", kind, _network(address))
        if limiter.hit(window, *key):
            return 0
        return max(1, math.ceil(limiter.get_window_stats(window, *key).reset_time - time.time()))


def _parsed(rate: str) -> limits.RateLimitItem:
    with suppress(ValueError):
        (window,) = limits.parse_many(rate)
        if window.amount >= 1:
            return window
    raise HardwonError(f'"{rate}" is not a rate. Write it like "30/hour" or "100/10 seconds".')


def _connect(url: str) -> MovingWindowRateLimiter:
    # No message repeats the URL, which may hold a password.
    timeouts = {"socket_timeout": REDIS_TIMEOUT, "socket_connect_timeout": REDIS_TIMEOUT}
    storage = None
    with suppress(ConfigurationError, ValueError):
        if url.startswith("redis"):
            storage = storage_from_string(url, wrap_exceptions=True, **timeouts)
    if not storage:
        raise HardwonError("--redis takes a URL such as redis://localhost:6379/0.")
    if not storage.check():
        raise HardwonError("Redis does not answer at the --redis URL. Check its address and password.")
    return MovingWindowRateLimiter(storage)


def _network(address: str) -> str:
    """One IPv6 customer has a whole /64 to pick addresses from."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))
