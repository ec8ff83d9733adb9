"""The web server that every use puts its pages on."""

import asyncio
import mimetypes
import socket
import threading
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Self

import uvicorn
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket

from cheney.web.channel import Channel, Command
from cheney.web.doors import Door, Doors
from cheney.web.guard import Guard, is_here
from cheney.web.keys import Key
from cheney.web.network import LOOPBACK, PortError, listen
from cheney.web.picture import Picture
from cheney.web.templates import render

Answer = Callable[[Request], Response | Awaitable[Response]]
"""What serves a request. A plain function runs in a worker thread."""

_LONGEST_COMMAND = 64 * 1024


class Server:
    """Serves from a thread of its own while its `with` block lasts.

    The server's own token opens everything. A route added with a `key` also opens to that key's
    token, which opens nothing else. A `public` route needs no token.
    """

    def __init__(
        self,
        port: int | socket.socket | None = None,
        lan: bool = False,
        *,
        master: Key | None = None,
        certificate: Path | None = None,
    ) -> None:
        """`port` may be a socket that listens already. With a `certificate` it serves https.

        A server given a `master` key is a side entrance, with only the routes that are added.
        """
        self._socket = port if isinstance(port, socket.socket) else listen(port, lan)
        self.port: int = self._socket.getsockname()[1]
        self.lan = lan
        self.picture = Picture()
        self._certificate = certificate
        self._master = master or Key("pages")
        self._doors = Doors()
        self.camera_key = master or Key("camera")
        self.facts: dict[str, Callable[[], object]] = {}
        """What shell.js is told, by name: where home is, and how a browser's camera stands."""
        # The Windows registry can call scripts text/plain, and browsers then refuse to run them.
        mimetypes.add_type("text/javascript", ".js")
        mimetypes.add_type("text/css", ".css")
        self.static("/static", Path(__file__).with_name("static"))
        if master is None:
            self.line("/picture", self.picture.serve)
            self.get("/facts", self._tell_facts)
            self.post("/unpair", self._unpair)

    @property
    def token(self) -> str:
        """The token that opens everything."""
        return self._master.token

    def __enter__(self) -> Self:
        self._uvicorn = uvicorn.Server(
            uvicorn.Config(
                Guard(self._doors, self._master, self.lan),
                ssl_certfile=self._certificate,
                ws="websockets-sansio",
                ws_max_size=_LONGEST_COMMAND,
                ws_per_message_deflate=False,
                lifespan="off",
                log_config=None,
                log_level="error",
                access_log=False,
                proxy_headers=False,
                timeout_graceful_shutdown=2,
            )
        )
        self._thread = threading.Thread(target=self._serve, name="pages", daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._uvicorn.should_exit = True
        self._thread.join(timeout=5)
        self._socket.close()

    def share(self, lan: bool) -> None:
        """Open the running server to the network, or close it. Open pages reconnect."""
        if lan != self.lan:
            self.__exit__()
            try:
                self._socket, self.lan = listen(self.port, lan), lan
            except PortError:
                self._socket = listen(self.port, self.lan)
                raise
            finally:
                self.__enter__()

    def url(self, path: str, host: str = LOOPBACK) -> str:
        """The address of `path`, with the token of its key unless it is public."""
        door = self._doors.at(path)
        key = door.key if door else self._master
        query = f"?token={key.token}" if key else ""
        return f"{'https' if self._certificate else 'http'}://{host}:{self.port}{path}{query}"

    def get(self, path: str, answer: Answer, public: bool = False, key: Key | None = None) -> None:
        """Answer GET requests for `path`, which may hold parameters: `/control/{name}`."""
        self._add(Route(path, answer), public, key)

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

    def line(
        self,
        path: str,
        serve: Callable[[WebSocket], Awaitable[None]],
        public: bool = False,
        key: Key | None = None,
    ) -> None:
        """Serve a WebSocket at `path`. A plain request there says whether it would be accepted."""
        self._add(WebSocketRoute(path, serve), public, key)
        self.get(path, _ready, public, key)

    def channel(
        self,
        path: str,
        obey: Callable[[Command], None],
        public: bool = False,
        key: Key | None = None,
    ) -> Channel:
        """Open a line at `path` for `connect` in link.js."""
        channel = Channel(obey)
        self.line(path, channel.serve, public, key)
        return channel

    def temporarily(self) -> AbstractContextManager[None]:
        """A block after which the routes added during it are gone, and their lines closed."""
        return self._doors.temporarily()

    def renew(self, key: Key) -> None:
        """Give a key a new token, and cut off the other devices that hold the old one."""
        key.renew()
        self.recheck()

    def recheck(self) -> None:
        """Close every open line whose token no longer fits its key."""
        self._doors.changed.set(True)

    def _tell_facts(self, _: Request) -> Response:
        return JSONResponse({name: fact() for name, fact in tuple(self.facts.items())})

    def _unpair(self, request: Request) -> Response:
        if not is_here(request):
            return PlainTextResponse("Unpair phones on the laptop, not on a phone.", 403)
        self.renew(self._master)
        self.renew(self.camera_key)
        return JSONResponse({"token": self.token})

    def _add(self, route: Route | WebSocketRoute | Mount, public: bool, key: Key | None) -> None:
        self._doors.add(Door(route, None if public else key or self._master))

    def _serve(self) -> None:
        # Windows' default loop closes the listening socket when a client resets during an accept.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(self._uvicorn.serve([self._socket]))


async def _ready(_: Request) -> Response:
    return Response(status_code=204)
