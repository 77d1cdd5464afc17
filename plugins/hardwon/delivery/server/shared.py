"""The rules for callers over HTTP: tokens, sizes, the write limit, and review before anything counts."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from starlette.requests import Request

from hardwon import places
from hardwon.delivery.server.arguments import size_of
from hardwon.delivery.server.handlers import Handlers, held
from hardwon.delivery.server.large import answer_apart, is_large
from hardwon.delivery.server.offers import Offer, Result
from hardwon.delivery.server.protocol import address
from hardwon.delivery.server.rates import Rates
from hardwon.delivery.server.tokens import Tokens
from hardwon.errors import HardwonError
from hardwon.library import Library

QUERY_REFUSAL = "The query is over the limit of 1 MiB. Search the part around the failure."
#: The most text that a call may carry, and the refusal. The safety scanner is slow on hostile text.
_SIZES = {
    "search_lessons": (1 << 20, QUERY_REFUSAL),
    "preflight": (32 << 10, "The intent is over the limit of 32 KiB. Check one command or step at a time."),
}
_OTHER_SIZE = (64 << 10, "The arguments are over the limit of 64 KiB. Send the part that matters.")

log = logging.getLogger("hardwon")


class SharedServer:
    def __init__(self, sources: Sequence[str], tokens: Tokens, rates: Rates, *, register: bool) -> None:
        self.library = Library(sources, log.warning, public=True)
        self.sources, self.tokens, self._rates = tuple(sources), tokens, rates
        self._private = [*sources, str(places.home()), str(places.home().resolve())]
        self._advice = (
            "Register for one, and send it as `Authorization: Bearer TOKEN` or as the `token` argument."
            if register
            else "Registration is off: ask the server's operator for one."
        )
        try:
            self.inbox: Path | None = places.writable_folder(sources)
        except HardwonError:
            self.inbox = None

    def folder(self) -> Path:
        if not self.inbox:
            raise HardwonError("This server is read-only: it keeps no reports, lessons or outcomes.")
        return self.inbox

    def run(self, offer: Offer, arguments: dict[str, Any], request: Request | None) -> Result:
        token = arguments.pop("token", "") or _bearer(request)
        caller = self.tokens.holder(token.strip(), self._advice) if offer.tool.needs_token else ""
        most, refusal = _SIZES.get(offer.base, _OTHER_SIZE)
        if size_of(list(arguments.values())) > most:
            raise HardwonError(refusal)
        writes = not offer.tool.annotations["readOnlyHint"]
        if writes and (wait := self._rates.wait("write", address(request))):
            raise HardwonError(
                f"This address is over its rate limit for writes. Try again in {wait} seconds."
            )
        try:
            return offer.run(_CallerHandlers(self, caller, is_large(offer.base, arguments)), **arguments)
        except HardwonError as error:
            if not any(place in str(error) for place in self._private):
                raise
            log.error("%s failed: %s", offer.tool.name, error)
            raise HardwonError("The server could not use its lessons. See the server's log.") from None


class _CallerHandlers(Handlers):
    def __init__(self, server: SharedServer, caller: str, large: bool) -> None:
        super().__init__(server.library, server.folder)
        self._server, self._caller, self._large = server, caller, large

    def call(self, name: str, /, **arguments: Any) -> Result:
        if self._large:
            return answer_apart(self._server.sources, name, arguments)
        return super().call(name, **arguments)

    def register(self, agent_type: str = "") -> Result:
        return self._server.tokens.issue(agent_type)

    def write_lesson(self, title: str, fix: str, models: Sequence[str] = (), **parts: Any) -> Result:
        kept = self.notebook.hold_lesson(title, fix, models=models or ("all",), author=self._caller, **parts)
        return held(kept, "lesson")

    def report_outcome(self, id: str, worked: bool, note: str = "") -> Result:
        full_id = self.library.get(id)["id"]
        return held(self.notebook.outcome(full_id, worked, by=self._caller, note=note, held=True), "outcome")


def public_sources(sources: Sequence[str]) -> list[str]:
    """Never the personal notebook. Folders come back absolute, so that a message naming one is recognised."""
    if not sources:
        own = places.project_folder(Path.cwd())
        if not own or own.resolve() == places.notebook_folder().resolve():
            own = places.home() / "served"
            own.mkdir(parents=True, exist_ok=True)
        sources = [str(own), str(places.starter_folder())]
    full = (each if places.is_remote(each) else str(Path(each).expanduser().resolve()) for each in sources)
    return list(dict.fromkeys(full))


def _bearer(request: Request | None) -> str:
    scheme, _, token = (request.headers.get("authorization", "") if request else "").partition(" ")
    return token if scheme.lower() == "bearer" else ""
