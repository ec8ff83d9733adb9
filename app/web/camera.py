"""The page that makes a browser the camera, and the route that its frames come in by."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from cheney.vision.sources.browser import (
    LARGEST_FRAME,
    BrowserCamera,
    DisplacedError,
    FrameError,
    TooFastError,
)
from cheney.web.guard import is_here
from cheney.web.keys import Key
from cheney.web.server import Server
from cheney.web.uploads import read_body

CAMERA = "/camera"
_FRAME_INTERVAL = 1 / 15
_STATUS = {TooFastError: 429, DisplacedError: 409}


@contextmanager
def receiving(
    server: Server, camera: BrowserCamera, *, phones: bool, own: bool = False
) -> Iterator[str]:
    """Serve the camera's page during the block, and give its address.

    The camera is a phone or this computer's browser, never either, because each has its own
    calibration. With `own`, cheney's other pages on this computer send the frames themselves.
    """
    answered = 0.0

    async def take(request: Request) -> Response:
        nonlocal answered
        if is_here(request) == phones:
            return PlainTextResponse("Another device was chosen as the camera.", 404)
        sender = request.query_params.get("sender", "")
        if request.method != "POST":
            if "frozen" in request.query_params:
                camera.freeze(sender)
            # A page with no new frame waits here, because a tab out of view has slowed timers.
            await asyncio.sleep(_FRAME_INTERVAL / 2)
            return Response(status_code=204)
        try:
            camera.expect(sender, claim="claim" in request.query_params)
            refusal = f"A frame may have {LARGEST_FRAME // 10**6} MB at most."
            jpeg = await read_body(request, LARGEST_FRAME, refusal)
            arrived = time.monotonic()
            await asyncio.to_thread(camera.take, sender, jpeg)
        except FrameError as error:
            return PlainTextResponse(str(error), _STATUS.get(type(error), 400))
        await asyncio.sleep(answered + _FRAME_INTERVAL - time.monotonic())  # sets the page's pace
        answered = time.monotonic()
        return Response(status_code=204, headers={"Held-Ms": f"{(answered - arrived) * 1000:.0f}"})

    with ExitStack() as stack:
        key = Key("camera", local=True)
        stack.enter_context(server.temporarily())
        server.page(CAMERA, Path(__file__).with_name("camera.html"), key=key)
        server.line(f"{CAMERA}/frame", take, key=key)
        if phones:
            stack.enter_context(server.sharing(CAMERA))
        server.facts["camera"] = lambda: {"sending": camera.sending, "own": own, "phone": phones}
        stack.callback(server.facts.pop, "camera")
        yield server.phone_url(CAMERA) if phones else server.url(CAMERA)
