"""The safety rules of every server: who may ask, from which page, and how much they may send."""

import asyncio
import hashlib
import secrets
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import quote

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# A route may send its own in place of any of these.
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'self'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "SAMEORIGIN",
}
_LINGER_SECONDS = 2


def guarded(app: ASGIApp, *, token: str, body_limit: int, larger_bodies: Mapping[str, int] | None = None) -> ASGIApp:
    """`app` behind the rules. A refusal is JSON with the cause under `detail`, as FastAPI's own are.

    Each request needs the token: as `Authorization: Bearer`, or as the cookie that a browser gets for opening any
    page with `?token=`. `body_limit` is in bytes, and `larger_bodies` gives other limits for the paths that start
    with its keys. GET routes must change nothing.
    """

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await app(scope, receive, send)
        request, path = Request(scope), scope["path"]
        limit = next((size for start, size in (larger_bodies or {}).items() if path.startswith(start)), body_limit)
        exchange = _Exchange(receive, send, limit)
        answer = _check_origin(request) or _check_token(request, token)
        if not answer and int(request.headers.get("content-length", 0)) > limit:
            answer = refusal(413, _too_large(limit))
        return await (answer or app)(scope, exchange.receive, exchange.send)

    return guard


def refusal(status: int, cause: str, headers: Mapping[str, str] | None = None) -> Response:
    return JSONResponse({"detail": cause}, status, headers)


def _check_origin(request: Request) -> Response | None:
    headers = request.headers
    own = [f"{scheme}://{headers.get('host', '')}".lower() for scheme in ("http", "https")]  # a proxy may add TLS
    is_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"  # the other page sees nothing
    is_own_site = headers.get("sec-fetch-site", "none") in ("none", "same-origin")
    if headers.get("origin", own[0]).lower() in own and (is_own_site or is_link):
        return None
    return refusal(403, "Requests from the pages of another origin are refused.")


def _check_token(request: Request, token: str) -> Response | None:
    """No Host check is needed: a site that points its own name at 127.0.0.1 has neither the token nor the cookie."""
    # Cookies ignore ports, so two servers on one machine need two names.
    cookie = "aspectra-" + hashlib.sha256(request.headers.get("host", "").encode()).hexdigest()[:8]

    def is_right(given: str) -> bool:
        return secrets.compare_digest(given.encode(), token.encode())

    if request.method == "GET" and is_right(request.query_params.get("token", "")):
        query = request.url.remove_query_params("token").query
        onward = RedirectResponse("/" + quote(request.scope["path"].lstrip("/")) + (query and f"?{query}"), 303)
        onward.set_cookie(cookie, token, httponly=True, samesite="lax", secure=request.url.scheme == "https")
        return onward
    scheme, _, credential = request.headers.get("authorization", "").partition(" ")
    if (scheme.lower() == "bearer" and is_right(credential)) or is_right(request.cookies.get(cookie, "")):
        return None
    cause = "The token is missing or wrong. Send `Authorization: Bearer TOKEN`, or in a browser add ?token=TOKEN."
    return refusal(401, cause, {"WWW-Authenticate": "Bearer"})


def _too_large(limit: int) -> str:
    return f"The request's body is over the limit of {limit:,} bytes. Send less at a time."


class _Exchange:
    """One request's messages: counts the body as it comes, and adds the headers to the answer."""

    def __init__(self, receive: Receive, send: Send, limit: int) -> None:
        self._receive, self._send, self._limit = receive, send, limit
        self._size, self._has_more, self._is_refused = 0, True, False

    async def receive(self) -> Message:
        message = await self._next()
        self._size += len(message.get("body", b""))
        if self._size > self._limit:  # a chunked body states no length
            raise HTTPException(413, _too_large(self._limit))
        return message

    async def send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self._is_refused = message["status"] >= 400
            headers = MutableHeaders(scope=message)
            for name, value in _HEADERS.items():
                headers.setdefault(name, value)
        elif self._is_refused and self._has_more and not message.get("more_body"):
            # Many clients write their whole body before they read. Closing on them would hide the answer behind
            # a reset connection, so the answer goes first, and what still comes is dropped for a moment.
            await self._send({**message, "more_body": True})
            with suppress(TimeoutError):
                async with asyncio.timeout(_LINGER_SECONDS):
                    while self._has_more:
                        await self._next()
            message = {"type": "http.response.body"}
        await self._send(message)

    async def _next(self) -> Message:
        message = await self._receive()
        self._has_more = message.get("more_body", False)
        return message
