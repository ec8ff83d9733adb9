"""What questions.js needs to ask which convention is used: descriptions, and the finder."""

import asyncio
import json
from itertools import count

from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response

from cheney.storage.conventions import known_name, save_convention, usable_conventions
from cheney.tricks.errors import CheneyError
from cheney.tricks.finder.examples import parse_example
from cheney.tricks.finder.interview import described, next_step
from cheney.tricks.five_card.convention import Convention
from cheney.tricks.results import Json
from cheney.web.server import Server
from cheney.web.uploads import pieces

_MAX_EXAMPLES = 30
_MAX_BYTES = 4096


def add_questions(server: Server, page: str) -> None:
    """Serve the conventions on offer, and the finder, under the path of the page that asks."""
    server.get(f"{page}/conventions", lambda _: JSONResponse(offered_conventions()))
    server.post(f"{page}/conventions/find", _find)


def offered_conventions() -> dict[str, Json]:
    """The presets and the user's own conventions by name, each in words and with an example."""
    return {name: described(one) for name, one in usable_conventions().items()}


async def _find(request: Request) -> Response:
    """Take `{"examples": ["3S KD 7C AH = 9S"], "save": false}`, and give the finder's next step."""
    body = b"".join([piece async for piece in pieces(request, _MAX_BYTES, "Too many answers.")])
    try:
        match json.loads(body):
            case {"examples": list(texts), "save": bool(save)} if len(texts) <= _MAX_EXAMPLES:
                examples = [parse_example(str(text)) for text in texts]
                step = await asyncio.to_thread(next_step, examples, _saved if save else None)
                return JSONResponse(step)
    except (CheneyError, OSError) as error:
        return PlainTextResponse(str(error), 400)
    except (ValueError, RecursionError):
        pass
    return PlainTextResponse("Those answers could not be read. Reload the page.", 400)


def _saved(convention: Convention) -> str:
    """The name of an equal convention, or else a new name under which this one is saved."""
    for name, known in usable_conventions().items():
        if known == convention:
            return name
    names = (f"ours-{number}" if number > 1 else "ours" for number in count(1))
    return save_convention(next(name for name in names if not known_name(name)), convention).stem
