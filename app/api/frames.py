"""The public functions that read pictures. NumPy, OpenCV and the weights load at the first call."""

import time
from collections.abc import Generator, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from cheney.api.arguments import CameraRules, WatchRules, checked
from cheney.api.result import FrameResult

if TYPE_CHECKING:
    from cheney.vision.table import Frame


@checked
def read_picture(path: str | Path, **rules: Unpack[CameraRules]) -> dict[str, Any]:
    """Read the cards in a picture file, and answer the trick that they show."""
    from cheney.api.reading import Options

    return dict(Options(**rules).read_picture(path))


@checked
def read_frame(frame: "Frame", **rules: Unpack[CameraRules]) -> FrameResult:
    """Read one blue-green-red array, with no memory of earlier ones. The array is not changed."""
    from cheney.api.reading import Options, checked_frame

    return Options(**rules).read_frame(checked_frame(frame))


@checked
def watch(
    source: "int | str | Path | Iterable[tuple[float, Frame]]", **rules: Unpack[WatchRules]
) -> Generator[FrameResult, None, None]:
    """Follow what `--source` would name, and yield each state that the table settles in.

    Pairs of seconds and a frame are followed as a video file is: as fast as they can be read.
    A camera is let go when the generator is closed.
    """
    from cheney.api.reading import Options

    options = Options(**rules)
    if isinstance(source, str) or not isinstance(source, Iterable):
        return options.watch(str(source))
    return options.watch_frames(source)


class Watcher:
    """`watch` for a loop of your own, which hands it a live camera's frames one at a time.

    As with any live camera, a row's order is known from `seat`, or from seeing it dealt.
    """

    @checked
    def __init__(self, **rules: Unpack[WatchRules]) -> None:
        from cheney.api.reading import Options

        self._pipeline = Options(**rules).live_pipeline()
        self._began: float | None = None

    def push(self, frame: "Frame", seconds: float | None = None) -> FrameResult | None:
        """Take the next frame, and give a result if the table has just settled in a new state.

        `seconds` is when it was taken. By default that is now, counted from the first frame.
        """
        from cheney.api.reading import FRAMES, checked_shot, new_result

        if seconds is None:
            self._began = time.monotonic() if self._began is None else self._began
            seconds = time.monotonic() - self._began
        shot = checked_shot(seconds, frame, self._pipeline.snapshot.shot)
        return new_result(FRAMES, self._pipeline.see(shot))

    @property
    def current(self) -> FrameResult:
        """The cards where they are now, and the answer that stands: for drawing on every frame."""
        from cheney.api.reading import FRAMES, current_result

        return current_result(FRAMES, self._pipeline.snapshot)


@checked
def draw_overlay(frame: "Frame", result: Mapping[str, Any], *, strip: bool = True) -> "Frame":
    """A new array with the cards of a result marked, and a strip below that gives the answer.

    Without the strip, it has the frame's own size.
    """
    from cheney.api.reading import checked_frame, drawn

    return drawn(checked_frame(frame), result, strip)
