"""What a desk's page asks the server for. The host's page and a pupil's ask for the same."""

import io
import re
import time
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response

from cheney.rehearse.crib import crib
from cheney.rehearse.desk import Desk
from cheney.rehearse.progress import measure
from cheney.tricks.errors import CheneyError
from cheney.web.channel import Channel, Command
from cheney.web.keys import Key
from cheney.web.server import Server
from cheney.web.templates import render

FOLDER = Path(__file__).parent
_LATEST_ROUNDS = 8


def serve_desks(
    server: Server, path: str, desk_of: Callable[[Request], Desk], key: Key | None = None
) -> None:
    """Serve the rehearsal page at `path`, for whichever desk a request belongs to."""

    def answer(respond: Callable[[Desk], Response], request: Request) -> Response:
        try:
            return respond(desk_of(request))
        except CheneyError as error:
            return PlainTextResponse(str(error), 503)

    routes = {
        "": _page,
        "/lesson": _lesson,
        "/progress": _progress,
        "/history.csv": _export,
        "/crib": _crib,
    }
    for name, respond in routes.items():
        server.get(path + name, partial(answer, respond), key=key)


def desk_channel(desk: Desk, obey: Callable[[Command], None]) -> Channel:
    """A line to a desk's pages, which tells the desk when one comes or goes."""
    channel = Channel(obey)
    channel.on_visit = lambda: desk.call_roll(bool(channel.devices))
    return channel


def _page(_: Desk) -> Response:
    return HTMLResponse(render(FOLDER / "rehearse.html"))


def _lesson(desk: Desk) -> Response:
    return JSONResponse([asdict(step) for step in desk.lesson])


def _progress(desk: Desk) -> Response:
    history = desk.sitting.history
    latest = history.latest(_LATEST_ROUNDS)
    return JSONResponse(measure(history, time.time()).as_json() | {"latest": latest})


def _export(desk: Desk) -> Response:
    text = io.StringIO()
    desk.sitting.history.export(text)
    learner = re.sub(r"""[\s"*./:<>?\\|]+""", "-", desk.learner.name).strip("-")
    name = f"cheney-history-{learner}-{time.strftime('%Y-%m-%d')}.csv"
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
    return Response(text.getvalue(), headers=headers, media_type="text/csv")


def _crib(desk: Desk) -> Response:
    return HTMLResponse(crib(desk.sitting.trick, desk.sitting.convention_name))
