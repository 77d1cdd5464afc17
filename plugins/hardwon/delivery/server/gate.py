"""What every HTTP request passes first, on any route: Host, Origin, the burst window and the body's size."""

import anyio
from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from mcp.types import INVALID_REQUEST
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hardwon.delivery.server.protocol import address
from hardwon.delivery.server.rates import Rates
from hardwon.delivery.server.shared import QUERY_REFUSAL

#: Room for a 1 MiB query in which JSON spends six bytes on every one.
MAX_BODY = (6 << 20) + (64 << 10)
BODY_SECONDS = 60
_FOREIGN = {
    421: "This server does not answer to that Host. Its operator can add it with --allow-host.",
    403: "This server takes no calls from that Origin. Its operator can add it with --allow-origin.",
}


class Gate:
    def __init__(self, app: ASGIApp, security: TransportSecuritySettings, rates: Rates) -> None:
        self._app, self._security, self._rates = app, TransportSecurityMiddleware(security), rates

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        try:
            body = await self._admit(Request(scope, receive))
        except ClientDisconnect:
            return None
        if isinstance(body, Response):
            return await body(scope, receive, send)
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, replay, send)

    async def _admit(self, request: Request) -> bytes | Response:
        """The request's body, or the refusal."""
        if foreign := await self._security.validate_request(request):
            return _refusal(foreign.status_code, _FOREIGN[foreign.status_code])
        if wait := await anyio.to_thread.run_sync(self._rates.wait, "burst", address(request)):
            message = f"Too many requests from this address. Try again in {wait} seconds."
            return _refusal(429, message, {"Retry-After": str(wait)})
        body = bytearray()
        with anyio.move_on_after(BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MAX_BODY:
                    return _refusal(413, f"The request is too large. {QUERY_REFUSAL}")
            return bytes(body)
        return _refusal(408, f"The request took over {BODY_SECONDS} seconds to arrive.")


def _refusal(status: int, message: str, headers: dict[str, str] | None = None) -> Response:
    """In JSON-RPC's form, which clients show to their user. The body is unread, so its id is unknown."""
    error = {"jsonrpc": "2.0", "id": None, "error": {"code": INVALID_REQUEST, "message": message}}
    return JSONResponse(error, status, headers)
