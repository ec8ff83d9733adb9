"""A camera in a browser, whose page sends one JPEG at a time."""

import io
import threading
import time
from collections import deque
from collections.abc import Iterator

import cv2
import numpy as np
from PIL import Image

from cheney.tricks.errors import CheneyError
from cheney.vision.sources.shots import Shot, SourceError

LARGEST_FRAME = 4_000_000
"""In bytes."""
SHORTEST_SIDE, LONGEST_SIDE = 64, 4096
MOST_FRAMES_A_SECOND = 30
_TIMEOUT_SECONDS = 1.0
_NOT_YET = "Waiting for the camera's page. Open it, and allow the camera."
_SILENT = (
    "The camera's page has stopped sending. Keep it in view, with the screen unlocked and on the "
    "same network: it will reconnect by itself."
)
_FROZEN = (
    "The camera's picture has frozen. Keep its page in view, with the screen unlocked, and close "
    "any other app that uses the camera."
)


class FrameError(CheneyError):
    """What was sent is not a picture that a camera's page would send."""


class TooFastError(FrameError):
    """Frames are coming faster than the limit."""


class DisplacedError(FrameError):
    """Another page is the camera now."""


class BrowserCamera:
    """A source that holds only the newest frame, from one page at a time."""

    name = "browser"
    recorded = False

    def __init__(self) -> None:
        self._began = time.monotonic()
        self._changed = threading.Condition()
        self._newest: Shot | None = None
        self._frozen = False
        self._sender: str | None = None
        self._arrivals: deque[float] = deque(maxlen=MOST_FRAMES_A_SECOND)

    @property
    def sending(self) -> bool:
        """Whether new frames are arriving."""
        if self._newest is None or self._frozen:
            return False
        return self._now() - self._newest.time < _TIMEOUT_SECONDS

    def expect(self, sender: str, claim: bool) -> None:
        """Admit a frame before it is read, or raise. With `claim`, its page becomes the camera.

        Two cameras see the table from different seats, so their frames are never mixed.
        """
        with self._changed:
            now = self._now()
            if len(self._arrivals) == self._arrivals.maxlen and now - self._arrivals[0] < 1:
                raise TooFastError(f"Send at most {MOST_FRAMES_A_SECOND} frames a second.")
            self._arrivals.append(now)
            if claim or self._sender is None:
                self._sender = sender
            if sender != self._sender:
                raise DisplacedError("Another page is the camera now.")

    def take(self, sender: str, jpeg: bytes) -> None:
        """Make this the newest frame."""
        try:
            size = Image.open(io.BytesIO(jpeg), formats=["JPEG"]).size
        except (OSError, Image.DecompressionBombError):
            raise FrameError("A frame must be a JPEG picture.") from None
        if min(size) < SHORTEST_SIDE or max(size) > LONGEST_SIDE:
            raise FrameError(f"A frame's sides must be {SHORTEST_SIDE} to {LONGEST_SIDE} pixels.")
        frame = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
        if frame is None:
            raise FrameError("That frame is damaged.")
        with self._changed:
            if sender == self._sender:
                self._newest = Shot(np.asarray(frame, np.uint8), self._now())
                self._frozen = False
                self._changed.notify_all()

    def freeze(self, sender: str) -> None:
        """Take a page's word that its camera gives no new frames, without waiting for a timeout."""
        with self._changed:
            if sender == self._sender:
                self._frozen = True
                self._changed.notify_all()

    def shots(self) -> Iterator[Shot]:
        given = None if self.sending else self._newest
        while True:
            with self._changed:
                if self._newest is given and not self._frozen:
                    self._changed.wait(_TIMEOUT_SECONDS)
                shot, frozen = self._newest, self._frozen
            if shot is None:
                raise SourceError(_NOT_YET)
            if frozen or shot is given:
                raise SourceError(_FROZEN if frozen else _SILENT)
            yield (given := shot)

    def _now(self) -> float:
        return time.monotonic() - self._began
