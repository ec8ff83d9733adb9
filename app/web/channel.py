"""A page's connection to cheney: states go down as server-sent events, commands come up by POST.

iOS refuses a WebSocket under a self-signed certificate, and allows both of these.
"""

import asyncio
import contextlib
import json
import secrets
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Message, Receive, Scope, Send

from cheney.tricks.errors import CheneyError
from cheney.web.latest import Latest
from cheney.web.network import is_loopback
from cheney.web.uploads import read_body

Command = Mapping[str, Any]
"""What a page asks for: `{"do": NAME}` and that command's own fields."""

EVENT_STREAM = "text/event-stream"
HEARTBEAT_SECONDS = 2.0
LONGEST_COMMAND = 64 * 1024
# A browser has six connections to a host for all its tabs, and commands and pictures need some.
# Its further streams are short: each ends after a moment, and the page resumes it at once.
MAX_LONG_STREAMS = 3
_SHORT_STREAM_SECONDS = 0.25
_SECONDS_TO_RESUME = 2.0
_long_streams: Counter[object] = Counter()


class CommandError(CheneyError):
    """A page asked for something that cannot be done."""


def event(message: str, last: bool = False) -> Message:
    """The ASGI message that sends one line of JSON as an event."""
    body = f"data: {message}\n\n".encode()
    return {"type": "http.response.body", "body": body, "more_body": not last}


@dataclass(slots=True, eq=False)
class _Visit:
    """One open page, from its first stream to the last that resumes it."""

    device: str
    sent: str | None = None
    resumed: asyncio.Event = field(default_factory=asyncio.Event)


class Channel:
    """Sends each open page the newest state, and hands their commands to `obey`.

    `obey` runs in a worker thread, and a `CheneyError` from it goes back to the page that asked.
    A page sends a command only when its last has been answered, so they keep their order.
    """

    def __init__(self, obey: Callable[[Command], None]) -> None:
        self._obey = obey
        self._state: Latest[str] = Latest()
        self._visits: list[_Visit] = []
        self._paused: dict[str, _Visit] = {}
        self.on_visit: Callable[[], None] = lambda: None
        """Called in a worker thread when a page has come or gone."""

    @property
    def devices(self) -> list[str]:
        """The devices that have a page open. Each page is told which one it is on."""
        return sorted({visit.device for visit in tuple(self._visits)})

    def publish(self, state: Mapping[str, Any]) -> None:
        """Make `state` what pages show, now or when they open. A repeat sends nothing."""
        message = json.dumps(state)
        if message != self._state.value:
            self._state.set(message)

    async def serve(self, request: Request) -> Response:
        """Carry out a POST's command, or stream the states. Any other request only gets a 204."""
        if request.method == "POST":
            body = await read_body(request, LONGEST_COMMAND, "That command is too long.")
            await run_in_threadpool(self._obey, _parse(body))
        elif request.method == "GET" and request.headers.get("accept") == EVENT_STREAM:
            return _Stream(self)
        return Response(status_code=204)

    async def _serve_stream(self, request: Request, send: Send) -> None:
        """Serve one stream, for a page that is new or that resumes its visit."""
        if resumed := self._paused.pop(request.query_params.get("resume", ""), None):
            resumed.resumed.set()
        visit = _Visit(_device(request), resumed.sent if resumed else None)
        self._visits.append(visit)
        browser = request.scope["server"], visit.device, request.headers.get("user-agent")
        is_long = _long_streams[browser] < MAX_LONG_STREAMS
        _long_streams[browser] += is_long
        try:
            if not resumed:
                await asyncio.to_thread(self.on_visit)
            if await self._push_until_gone(request, send, visit, is_long):
                await self._pause(send, visit)
        finally:
            _long_streams[browser] -= is_long
            self._visits.remove(visit)
            if not visit.resumed.is_set():
                await asyncio.to_thread(self.on_visit)

    async def _push_until_gone(
        self, request: Request, send: Send, visit: _Visit, is_long: bool
    ) -> bool:
        """Push states, and say whether the page is still there afterwards."""
        pushing = asyncio.create_task(self._push(send, visit))
        try:
            async with asyncio.timeout(None if is_long else _SHORT_STREAM_SECONDS):
                while (await request.receive())["type"] != "http.disconnect":
                    pass
        except TimeoutError:
            return True
        finally:
            pushing.cancel()
        return False

    async def _push(self, send: Send, visit: _Visit) -> None:
        with self._state.watch() as changed:
            while True:
                if (state := self._state.value) != visit.sent:
                    await send(event(f'{{"device": "{visit.device}", "state": {state}}}'))
                    visit.sent = state
                try:
                    async with asyncio.timeout(HEARTBEAT_SECONDS):
                        await changed.wait()
                    changed.clear()
                except TimeoutError:
                    # Silence tells a phone that has left the network not to trust its cue.
                    await send(event("{}"))

    async def _pause(self, send: Send, visit: _Visit) -> None:
        """End a short stream. Its page counts as open for as long as it may take to resume."""
        ticket = secrets.token_hex(8)
        self._paused[ticket] = visit
        try:
            await send(event(json.dumps({"resume": ticket}), last=True))
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(visit.resumed.wait(), _SECONDS_TO_RESUME)
        finally:
            self._paused.pop(ticket, None)


class _Stream(Response):
    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = [(b"content-type", EVENT_STREAM.encode())]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        await self._channel._serve_stream(Request(scope, receive), send)


def _parse(body: bytes) -> Command:
    with contextlib.suppress(ValueError, RecursionError):
        match json.loads(body):
            case {"do": str()} as command:
                return dict(command)
    raise CommandError("That is not a command. Reload the page.")


def _device(request: Request) -> str:
    """A page's network address, with one name for all of this computer's own."""
    (address, _), (own, _) = request.scope["client"], request.scope["server"]
    return "here" if address == own or is_loopback(address) else str(address)
