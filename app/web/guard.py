"""Who may have what: the checks on every request, and the headers on every answer."""

import asyncio
import ipaddress
import json
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse
from starlette.types import Message, Receive, Scope, Send

from cheney.tricks.errors import CheneyError
from cheney.web.channel import EVENT_STREAM, event
from cheney.web.faults import unexpected
from cheney.web.keys import Key
from cheney.web.network import is_loopback
from cheney.web.pairing import Pairing, page_of
from cheney.web.routes import EVERY_PAGE, GuardedRoute, RouteTable

_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    # The performer's address holds the token, so no other page may learn it as its referrer.
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_POLICY = (
    "default-src 'self'; img-src 'self' blob: data:; media-src 'self' blob: data:; "
    "style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
_PRIVATE = (
    "This page is private, and this address is incomplete or no longer opens cheney. "
    "Scan the page's code again, or open the whole address that cheney gave."
)
_IN_CLEAR = (
    "This page is private, so other devices open it over https only. "
    "Scan its code on the computer that runs cheney."
)
_NOT_SHARED = "Phones are not let in at the moment. Let them in on cheney's home page."


def is_here(request: Request) -> bool:
    """Whether a request was made to 127.0.0.1 over plain http, as this computer's pages do."""
    return request.scope["scheme"] == "http" and is_loopback(request.scope["server"][0])


@dataclass(frozen=True, slots=True)
class Access:
    """The rules on who may use a route.

    On 127.0.0.1, the master token opens everything. Any other address serves only public routes
    in clear. Over https, a request needs a pairing with the route's page, or a token of its own.
    """

    routes: RouteTable
    master: Key
    pairing: Pairing
    is_shared: Callable[[str], bool]
    """Whether a page is open to other devices."""

    def refusal(self, request: Request, route: GuardedRoute | None) -> HTTPException | None:
        """Why a request may not use this route, or learn that there is none. None if it may."""
        key, token = route.key if route else self.master, request.query_params.get("token", "")
        page = (route and route.page) or page_of(request.scope["path"])
        if is_here(request):
            admitted = key is None or key.fits(token) or self.master.fits(token)
        elif not self.is_shared(page):
            return HTTPException(503, _NOT_SHARED)
        elif key is None:
            return None
        elif request.scope["scheme"] != "https":
            return HTTPException(403, _IN_CLEAR)
        elif not key.local:
            admitted = key.fits(token)
        elif page == EVERY_PAGE:
            admitted = self.pairing.is_paired(request)
        else:
            admitted = self.pairing.opens(page, request)
        return None if admitted else HTTPException(403, (key and key.refusal(token)) or _PRIVATE)


class Guard:
    """The ASGI application of one port. It refuses foreign hosts and origins, and applies `access`.

    A route's own `Content-Security-Policy` is kept. A `CheneyError` from a route is answered with
    status 400 and its message, and any other error with 500 and a sentence.
    """

    def __init__(self, access: Access, lan: bool) -> None:
        self._access, self._lan = access, lan
        self._closed = False
        self._close_reason: str | None = None

    def close(self, reason: str | None) -> None:
        """End the open streams, telling their pages why if there is a reason."""
        self._closed, self._close_reason = True, reason
        self._access.routes.changed.set(True)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not scope["path"].startswith("/"):
            scope = {**scope, "path": f"/{scope['path']}"}
        route, scope = self._access.routes.find(scope) or (None, scope)
        request = Request(scope, receive)
        answer = _Sender(send)
        try:
            self._refuse_foreign(request)
            if refusal := self._access.refusal(request, route):
                raise refusal
            if route is None:
                raise HTTPException(404, "There is no such page.")
            answer.cookie = await self._pass_cookie(request, route)
            if request.headers.get("accept") == EVENT_STREAM:
                await self._stream(request, route, answer)
            else:
                await route.handler.handle(scope, receive, answer)
        except ClientDisconnect:
            pass
        except Exception as error:
            explanation = _explain(error)
            if not answer.started:
                await explanation(scope, receive, answer)
            elif answer.streaming:
                await answer(event(json.dumps({"ended": bytes(explanation.body).decode()}), True))

    async def _pass_cookie(self, request: Request, route: GuardedRoute) -> str | None:
        """Another device gets its pass with the page itself."""
        path = request.scope["path"]
        opens_page = request.method == "GET" and path == page_of(path) and not route.page
        if opens_page and route.key and route.key.local and not is_here(request):
            return await asyncio.to_thread(self._access.pairing.cookie_for, path, request)
        return None

    async def _stream(self, request: Request, route: GuardedRoute, answer: "_Sender") -> None:
        """Serve an event stream for as long as its route stands and its page is admitted."""
        routes = self._access.routes

        async def until_refused() -> None:
            with routes.changed.watch() as changed:
                while (
                    not (self._closed or self._access.refusal(request, route)) and route in routes
                ):
                    await changed.wait()
                    changed.clear()
            stream.cancel()

        stream = asyncio.create_task(route.handler.handle(request.scope, request.receive, answer))
        watch = asyncio.create_task(until_refused())
        try:
            await stream
        except asyncio.CancelledError:
            if not watch.done():
                raise
            if not answer.started:
                raise HTTPException(503, "That part of cheney has stopped.") from None
            if answer.streaming:
                await answer(event(json.dumps({"ended": self._close_reason}), last=True))
        finally:
            watch.cancel()

    def _refuse_foreign(self, request: Request) -> None:
        host = request.headers.get("host", "")
        if not self._is_ours(host):
            raise HTTPException(403, "Open cheney at the address that it printed, not by a name.")
        own = f"{request.scope['scheme']}://{host}"
        if request.headers.get("origin", own) != own:
            raise HTTPException(403, "Other sites may not use cheney's pages.")

    def _is_ours(self, host: str) -> bool:
        """Names other than localhost are refused: another site could point its own at us."""
        try:
            parts = urlsplit(f"//{host}")
            if parts.netloc != host or parts.username is not None or parts.port == 0:
                return False
            if parts.hostname == "localhost":
                return True
            return ipaddress.ip_address(parts.hostname or "").is_loopback or self._lan
        except ValueError:
            return False


class _Sender:
    """An ASGI `send` that adds the headers, and knows how far the answer has got."""

    def __init__(self, send: Send) -> None:
        self._send = send
        self.cookie: str | None = None
        self.started = self.streaming = False

    async def __call__(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            headers.update(_HEADERS)
            headers.setdefault("Content-Security-Policy", _POLICY)
            if self.cookie:
                headers.append("Set-Cookie", self.cookie)
            self.started, self.streaming = True, headers.get("content-type") == EVENT_STREAM
        elif not message.get("more_body"):
            self.streaming = False
        await self._send(message)


def _explain(error: Exception) -> PlainTextResponse:
    if isinstance(error, HTTPException):
        return PlainTextResponse(error.detail, error.status_code, error.headers)
    if isinstance(error, CheneyError):
        return PlainTextResponse(str(error), 400)
    return PlainTextResponse(unexpected(error), 500)
