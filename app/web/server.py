"""The web server that every use puts its pages on."""

import mimetypes
import secrets
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import Self

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from cheney.tricks.errors import CheneyError
from cheney.web.certificate import certificate_file
from cheney.web.channel import Channel, Command
from cheney.web.faults import describe, reporting_threads
from cheney.web.guard import Access, Guard
from cheney.web.inline import STATIC
from cheney.web.keys import Key
from cheney.web.listener import Listener
from cheney.web.network import LOOPBACK, PortError, lan_addresses, listen
from cheney.web.pairing import Pairing, page_of
from cheney.web.picture import Picture
from cheney.web.qr import qr_code
from cheney.web.routes import EVERY_PAGE, GuardedRoute, RouteTable
from cheney.web.templates import render

Answer = Callable[[Request], Response | Awaitable[Response]]
"""What serves a request. A plain function runs in a worker thread."""


class Server:
    """Serves while its `with` block lasts: http on `port`, and https for phones on the next.

    A route is private unless it is `public`. One added with a `key` opens to that key's token,
    which opens nothing else. `Access` has the rules.
    """

    def __init__(self, port: int | None = None, lan: bool = False) -> None:
        self._socket = listen(port, lan)
        self.port: int = self._socket.getsockname()[1]
        self.lan = lan
        self.picture = Picture()
        """The picture of the use that is running. Its page finds it at `/PAGE/picture`."""
        self.facts: dict[str, Callable[[], object]] = {}
        """What shell.js is told, by name. Every paired device may read them."""
        self._master = Key("pages", local=True)
        self.pairing = Pairing()
        self._routes = RouteTable()
        self._access = Access(self._routes, self._master, self.pairing, self._is_shared)
        self._secure: Listener | None = None
        self._shared_pages: set[str] = set()
        # The Windows registry can call scripts text/plain, and browsers then refuse to run them.
        mimetypes.add_type("text/javascript", ".js")
        mimetypes.add_type("text/css", ".css")
        self.static("/static", STATIC)
        self.get("/{page}/picture", self._give_picture)
        self.get("/facts", self._tell_facts, page=EVERY_PAGE)
        self.get("/phones/{page}", self._list_links)
        self.post("/unpair", self._unpair)

    @property
    def token(self) -> str:
        """The token that opens everything, on 127.0.0.1 only."""
        return self._master.token

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.enter_context(reporting_threads(self._report))
            stack.push(self._close)
            self._plain = Listener(self._socket, Guard(self._access, self.lan))
            self._update_https()
            self._running = stack.pop_all()
        return self

    def __exit__(self, *failure: object) -> None:
        self._running.__exit__(*failure)  # type: ignore[arg-type]

    def share(self, lan: bool) -> None:
        """Open the running server to the network, or close it. Open pages reconnect."""
        if lan != self.lan:
            self._plain.close()
            try:
                self._socket, self.lan = listen(self.port, lan), lan
            except PortError:
                self._socket = listen(self.port, self.lan)
                raise PortError(
                    f"Port {self.port} is in use on the network. Start cheney again for another."
                ) from None
            finally:
                self._plain = Listener(self._socket, Guard(self._access, self.lan))
            self._update_https()

    @contextmanager
    def sharing(self, page: str) -> Iterator[None]:
        """Open one page to other devices during the block, even while the rest is closed."""
        self._shared_pages.add(page)
        try:
            self._update_https()
            yield
        finally:
            self._shared_pages.discard(page)
            self._update_https()

    def url(self, path: str) -> str:
        """The address of `path` on this computer, with its key's token unless it is public."""
        key = self._key_of(path)
        return f"http://{LOOPBACK}:{self.port}{path}" + (f"?token={key.token}" if key else "")

    def phone_url(self, path: str, host: str | None = None) -> str:
        """The https address of a shared page, by default on the likeliest network for a phone."""
        if (secure := self._secure) is None:
            raise CheneyError("Phones are not let in. Start cheney with --lan.")
        key = self._key_of(path)
        token = key and (self.pairing.code(page_of(path)) if key.local else key.token)
        host = host or next(iter(lan_addresses()), LOOPBACK)
        return f"https://{host}:{secure.port}{path}" + (f"?token={token}" if token else "")

    def phone_links(self, path: str) -> list[dict[str, str]]:
        """For each network, the `url` of a page and its `qr` code. Empty if it is not shared."""
        hosts = lan_addresses() if self._secure and self._is_shared(page_of(path)) else []
        urls = [self.phone_url(path, host) for host in hosts]
        return [{"url": url, "qr": qr_code(url)} for url in urls]

    def get(
        self,
        path: str,
        answer: Answer,
        public: bool = False,
        key: Key | None = None,
        page: str | None = None,
    ) -> None:
        """Answer GET requests for `path`, which may hold parameters: `/control/{name}`.

        `page` names the page that uses the route, if its path is not under that page's.
        """
        self._add(Route(path, answer), public, key, page)

    def post(self, path: str, answer: Answer, key: Key | None = None) -> None:
        """Answer POST requests for `path`."""
        self._add(Route(path, answer, methods=["POST"]), False, key)

    def page(self, path: str, file: Path, public: bool = False, key: Key | None = None) -> None:
        """Serve a template at `path`."""
        html = render(file)
        self.get(path, lambda _: HTMLResponse(html), public, key)

    def static(self, path: str, folder: Path) -> None:
        """Serve a folder of scripts and styles to anyone: keep nothing private in it."""
        self._add(Mount(path, StaticFiles(directory=folder)), True, None)

    def line(self, path: str, serve: Answer, public: bool = False, key: Key | None = None) -> None:
        """Answer GET and POST requests for `path` with the `serve` of a channel or a picture."""
        self._add(Route(path, serve, methods=["GET", "POST"]), public, key)

    def channel(self, path: str, obey: Callable[[Command], None], public: bool = False) -> Channel:
        """Serve a new channel at `path`, for `connect` in link.js."""
        channel = Channel(obey)
        self.line(path, channel.serve, public)
        return channel

    def temporarily(self) -> AbstractContextManager[None]:
        """A block after which the routes added during it are gone, and their streams ended."""
        return self._routes.temporarily()

    def renew(self, key: Key) -> None:
        """Give a key a new token, and cut off the pages that hold the old one."""
        key.renew()
        self.recheck()

    def recheck(self) -> None:
        """End every open stream whose page is no longer admitted."""
        self._routes.changed.set(True)

    def _add(
        self, handler: Route | Mount, public: bool, key: Key | None, page: str | None = None
    ) -> None:
        self._routes.add(GuardedRoute(handler, None if public else key or self._master, page))

    def _key_of(self, path: str) -> Key | None:
        route = self._routes.at(path)
        return route.key if route else self._master

    def _is_shared(self, page: str) -> bool:
        return self.lan or page in ("/static", *self._shared_pages)

    def _update_https(self) -> None:
        """Listen for https exactly while something is shared."""
        wanted = self.lan or bool(self._shared_pages)
        if wanted and not self._secure:
            with certificate_file() as certificate:
                listening = listen(None, lan=True, usual=self.port + 1)
                self._secure = Listener(listening, Guard(self._access, lan=True), certificate)
        elif self._secure and not wanted:
            secure, self._secure = self._secure, None
            secure.close()
        self.recheck()

    def _close(self, _: object, error: BaseException | None, __: object) -> None:
        reason = None
        if isinstance(error, Exception):
            reason = str(error) if isinstance(error, CheneyError) else describe(error)
        if self._secure:
            self._secure.close(reason)
        self._plain.close(reason)

    def _report(self, sentence: str) -> None:
        fault = {"id": secrets.token_hex(4), "sentence": sentence}
        self.facts["fault"] = lambda: fault

    def _tell_facts(self, _: Request) -> Response:
        return JSONResponse({name: fact() for name, fact in tuple(self.facts.items())})

    async def _give_picture(self, request: Request) -> Response:
        answer = await self.picture.serve(request)
        # Checked last, so that a phone paired for rehearsal never gets a frame of a show.
        if self._routes.at(f"/{request.path_params['page']}/line") is None:
            raise HTTPException(404, "That part of cheney is not running.")
        return answer

    def _list_links(self, request: Request) -> Response:
        page = f"/{request.path_params['page']}"
        return JSONResponse({"shared": self._is_shared(page), "links": self.phone_links(page)})

    def _unpair(self, _: Request) -> Response:
        try:
            self.pairing.unpair_all()
        finally:
            self.recheck()
        return Response(status_code=204)
