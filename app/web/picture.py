"""The live picture, sent to private pages as JPEGs at the rate that each can take."""

import asyncio
import contextlib
import functools
import itertools
from collections.abc import Callable

import cv2
from starlette.requests import Request
from starlette.responses import Response

from cheney.camera.live import Live
from cheney.vision.sources.shots import Shot
from cheney.vision.table import Frame
from cheney.web.background import repeating
from cheney.web.latest import Latest

LONGEST_SIDE = 1280
_QUALITY = 75
_LONGEST_WAIT = 0.25


class Picture:
    """Draws and encodes a frame only if a page is looking, and once however many are."""

    def __init__(self) -> None:
        self._jpeg: Latest[tuple[str, Callable[[], bytes]]] = Latest()
        self._numbers = itertools.count()

    def show(self, draw: Callable[[], Frame]) -> None:
        """Offer the next frame. `draw` is called later, in another thread, or never."""
        self._jpeg.set((str(next(self._numbers)), functools.cache(lambda: encode(draw()))))

    def clear(self) -> None:
        """Offer no frame, so that a page that opens later is not sent an old one."""
        self._jpeg.value = None

    def following(
        self, live: Live, draw: Callable[[Shot], Frame]
    ) -> contextlib.AbstractContextManager[None]:
        """A block in which each of the camera's frames is offered, however slowly they are read."""
        shot: Shot | None = None

        def offer() -> None:
            nonlocal shot
            # With no new frame, the last is offered again: what is drawn on it may differ.
            if shot := live.next_shot(shot, timeout=0.5) or shot:
                self.show(functools.partial(draw, shot))

        return repeating(offer, "picture")

    async def serve(self, request: Request) -> Response:
        """Give the newest frame and its number, once that is not the request's `after`.

        If none comes in a moment the answer is 204, so that a browser's connection is freed.
        """
        with self._jpeg.watch() as changed, contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_LONGEST_WAIT):
                while not self._is_newer(request.query_params.get("after")):
                    await changed.wait()
                    changed.clear()
        frame = self._jpeg.value
        if frame is None or frame[0] == request.query_params.get("after"):
            return Response(status_code=204)
        number, jpeg = frame
        return Response(await asyncio.to_thread(jpeg), 200, {"Frame": number}, "image/jpeg")

    def _is_newer(self, after: str | None) -> bool:
        frame = self._jpeg.value
        return frame is not None and frame[0] != after


def encode(frame: Frame, longest: int = LONGEST_SIDE) -> bytes:
    """A frame as a JPEG for a page."""
    scale = longest / max(frame.shape[:2])
    fitted = cv2.resize(frame, None, fx=scale, fy=scale) if scale < 1 else frame
    return cv2.imencode(".jpg", fitted, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])[1].tobytes()
