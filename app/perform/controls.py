"""Addresses that act as the performer's buttons, for a Stream Deck or the like."""

from collections.abc import Callable

from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response

from cheney.web.channel import Command
from cheney.web.guard import is_here
from cheney.web.keys import Key
from cheney.web.server import Server

CONTROLS = {
    "advance": "The signal: reveal, then the next round",
    "back": "Take back",
    "next": "Next round",
    "lock": "Lock the row",
    "anyway": "Out: reveal the best reading",
    "other-end": "Out: read from the other end",
    "name": "Out: reveal this card (add &card=9S)",
    "again": "Wrong card: try again",
    "explain": "Explain this hand",
}


def add_controls(server: Server, obey: Callable[[Command], None]) -> None:
    """Serve the controls under a key that opens no cue. Only the laptop lists them."""
    key = Key("control")

    def press(request: Request) -> Response:
        if request.method == "HEAD":  # a link checker must not reveal a card
            return Response()
        name = request.url.path.rpartition("/")[2]
        card = request.query_params.get("card")
        if name == "name" and not card:
            return PlainTextResponse("Add the card to the address, such as &card=9S.", 400)
        obey({"do": name, "value": card})
        return JSONResponse({"done": name})

    def listing(request: Request) -> Response:
        if not is_here(request):
            return PlainTextResponse("These addresses are listed on the laptop only.", 403)
        if request.method == "POST":
            server.renew(key)
        return JSONResponse({text: server.url(f"/control/{n}") for n, text in CONTROLS.items()})

    server.get("/performer/controls", listing)
    server.post("/performer/controls", listing)
    for name in CONTROLS:
        server.get(f"/control/{name}", press, key=key)
        server.post(f"/control/{name}", press, key=key)
