"""What the functions in `frames` do, once the heavy libraries may be loaded."""

import sys
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, lru_cache
from itertools import chain, islice
from numbers import Real
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, Unpack

import cv2
import numpy as np

from cheney.api.arguments import SOURCES, Rules, wrong
from cheney.api.result import FrameResult
from cheney.api.typed import trick_for
from cheney.camera.live import Live
from cheney.demo.performance import Demo
from cheney.models.runtime import open_network, open_networks
from cheney.pipeline import Handling, Line, Pipeline, Seating, SeatSource, Snapshot
from cheney.render.overlay import draw_overlay
from cheney.render.overlay.compose import compose
from cheney.render.overlay.lines import line_caption, line_marks
from cheney.round import Act, Round
from cheney.storage.decks import deck_path, open_deck
from cheney.storage.recording import recorded_seating
from cheney.storage.settings import saved_handling
from cheney.tricks.errors import ArgumentError, CheneyError
from cheney.tricks.folding.grid import ACES, parse_group
from cheney.tricks.notation import Typed
from cheney.vision.recogniser import Recogniser
from cheney.vision.sources.browser import BrowserCamera
from cheney.vision.sources.formats import PIXEL_LIMIT
from cheney.vision.sources.opening import open_source
from cheney.vision.sources.pictures import load_picture
from cheney.vision.sources.shots import Shot, Source
from cheney.vision.table import Frame, Seat

FRAMES = "frames"
"""The `source` of results for a caller's own run of frames."""
_MAX_SECONDS = 1e12  # seconds

Results = Generator[FrameResult, None, None]
_networks = cache(open_networks)


class Options:
    """The keywords of a reading function, and the pipelines that they describe."""

    def __init__(
        self,
        act: str = "auto",
        seat: str | None = None,
        mirrored: bool | None = None,
        group: Typed = ACES,
        handling: str | None = None,
        deck: str | None = None,
        dutch: bool = False,
        weights: str | Path | None = None,
        **rules: Unpack[Rules],
    ) -> None:
        choices = {"act": (act, Act), "seat": (seat, Seat), "handling": (handling, Handling)}
        for name, (value, allowed) in choices.items():
            if value not in (None, *allowed):
                raise CheneyError(
                    f"There is no {name} {value!r}. Choose from {', '.join(allowed)}."
                )
        if deck is not None and weights is not None:
            raise CheneyError("Give deck or weights, not both: a learned deck needs cheney's own.")
        self._round = Round(trick_for(**rules), Act(act), parse_group(group))
        self._seat, self._mirrored = Seat(seat) if seat else None, mirrored
        self._handling = Handling(handling) if handling else None
        detector = None if weights is None else Path(weights).absolute()
        file = detector if deck is None else deck_path(deck)
        self._recogniser = _recogniser(deck, detector, dutch, _version(file))

    def read_picture(self, path: str | Path) -> FrameResult:
        frame = load_picture(Path(path))
        return self._still(str(path), frame, self._file_seating(Path(path)))

    def read_frame(self, frame: Frame) -> FrameResult:
        return self._still("frame", frame, self._seating(SeatSource.ASSUMED))

    def watch(self, name: str) -> Results:
        """Open a source now, so that a bad one raises here, and follow it."""
        if name == BrowserCamera.name:
            return self._from_browser(self.live_pipeline())
        if name == Demo.name:
            demo = self._pipeline(self._seating(SeatSource.ASSUMED), Handling.TABLE)
            return _played(name, demo, Demo(repeat=False).shots())
        source = open_source(name)
        if not source.recorded:
            return _followed(source, self.live_pipeline())
        return _played(source.name, self._pipeline(self._file_seating(Path(name))), source.shots())

    def watch_frames(self, pairs: Iterable[object]) -> Results:
        """Look at the first pair now, so that a bad source raises here, and follow them all."""
        pipeline, shots = self._pipeline(self._seating(SeatSource.ASSUMED)), _shots(pairs)
        return _played(FRAMES, pipeline, chain(list(islice(shots, 1)), shots))

    def live_pipeline(self) -> Pipeline:
        return self._pipeline(self._seating(SeatSource.UNKNOWN))

    def _pipeline(self, seating: Seating, usual: Handling | None = None) -> Pipeline:
        handling = self._handling or usual or saved_handling()
        return Pipeline(self._recogniser, self._round, seating, handling)

    def _seating(self, source: SeatSource) -> Seating:
        return Seating(source=source).overridden(self._seat, self._mirrored)

    def _file_seating(self, path: Path) -> Seating:
        return recorded_seating(path, self._seat, self._mirrored)

    def _still(self, name: str, frame: Frame, seating: Seating) -> FrameResult:
        snapshot = Pipeline(self._recogniser, self._round, seating).still(frame)
        return _result(name, Line(snapshot.table, snapshot.outcome), snapshot)

    def _from_browser(self, pipeline: Pipeline) -> Results:
        from cheney.web import camera, network, server  # the others do without a server

        source = BrowserCamera()
        with server.Server(0) as own, camera.receiving(own, source, phones=False) as address:
            print(f"Camera: {address}", file=sys.stderr, flush=True)
            network.open_in_browser(address)
            yield from _followed(source, pipeline)


@lru_cache(maxsize=8)
def _recogniser(deck: str | None, weights: Path | None, dutch: bool, version: object) -> Recogniser:
    """Loaded once for each `version` of the deck's or the detector's file."""
    adapter = None if deck is None else open_deck(deck, open_network("reader"))
    return Recogniser(weights, adapter, dutch, _networks(None))


def _version(file: Path | None) -> object:
    with suppress(OSError):  # opening it will say what is wrong
        return file and (file, file.stat().st_mtime_ns)
    return None


def _played(name: str, pipeline: Pipeline, shots: Iterable[Shot]) -> Results:
    for snapshot in pipeline.play(shots):
        if result := new_result(name, snapshot):
            yield result


def _followed(source: Source, pipeline: Pipeline) -> Results:
    live = Live(source, pipeline)
    lines: SimpleQueue[Snapshot] = SimpleQueue()
    live.subscribe(lambda snapshot: lines.put(snapshot) if snapshot.line else None)
    with live:
        while not live.failed:
            try:
                snapshot = lines.get(timeout=0.1)  # Ctrl-C cannot break a wait on Windows
            except Empty:
                continue
            if result := new_result(source.name, snapshot):
                yield result


def new_result(name: str, snapshot: Snapshot) -> FrameResult | None:
    """The result for a snapshot's line, if it has one, with a copy of its frame."""
    if snapshot.line is None:
        return None
    result = _result(name, snapshot.line, snapshot)
    result.frame = snapshot.shot.frame.copy() if snapshot.shot else None
    return result


def current_result(name: str, snapshot: Snapshot) -> FrameResult:
    """The result for what a snapshot's overlay shows."""
    return _result(name, Line(snapshot.table, snapshot.outcome, snapshot.time), snapshot)


def _result(name: str, line: Line, snapshot: Snapshot) -> FrameResult:
    result = FrameResult(source=name, **line.as_json())
    result._drawing = line.table, line.outcome, snapshot.view
    return result


def _shots(pairs: Iterable[object]) -> Iterator[Shot]:
    shot = None
    for pair in pairs:
        if not (isinstance(pair, tuple | list) and len(pair) == 2):
            raise wrong("source", SOURCES, pair)
        yield (shot := checked_shot(pair[0], pair[1], shot))


def checked_shot(seconds: object, frame: object, last: Shot | None) -> Shot:
    """A copy of a caller's frame, who may fill the same array again, at a time after the last."""
    if not (isinstance(seconds, Real) and seconds < _MAX_SECONDS and not seconds <= -_MAX_SECONDS):
        raise wrong("seconds", "a finite number", seconds)
    if last and float(seconds) < last.time:
        raise ArgumentError(f"seconds must not go back, as from {last.time} to {seconds}.")
    return Shot(checked_frame(frame).copy(), float(seconds))


def checked_frame(frame: object) -> Frame:
    """A caller's array, laid out as OpenCV needs it."""
    wanted = "a NumPy array of uint8, height × width × 3, in blue-green-red order"
    if not isinstance(frame, np.ndarray):
        raise wrong("frame", wanted, frame)
    if frame.dtype != np.uint8 or frame.shape[2:] != (3,) or not frame.size:
        raise ArgumentError(f"frame must be {wanted}, not {frame.dtype} of shape {frame.shape}.")
    if frame.size > 3 * PIXEL_LIMIT:
        raise ArgumentError(f"frame is past the limit of {PIXEL_LIMIT // 10**6} megapixels.")
    return np.ascontiguousarray(frame)


def drawn(frame: Frame, result: Mapping[str, Any], strip: bool) -> Frame:
    """The overlay for a result, or for a plain dictionary of the same fields."""
    if isinstance(result, FrameResult):
        overlay = draw_overlay(frame, *result._drawing, panel=strip)
    else:
        try:
            marks, caption = line_marks(result), line_caption(result)
        except (AttributeError, LookupError, TypeError, ValueError, OverflowError, CheneyError):
            raise wrong("result", "what read_frame, read_picture or watch gave", result) from None
        overlay = compose(frame, marks, caption if strip else None)
    if strip:
        return overlay
    size = frame.shape[1], frame.shape[0]
    return np.asarray(cv2.resize(overlay, size, interpolation=cv2.INTER_AREA), np.uint8)
