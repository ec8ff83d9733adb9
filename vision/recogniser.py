"""A picture in, a `Table` out."""

import math
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from cheney.models.runtime import SHIPPED, open_network
from cheney.vision.assemble.cards import Assembly, assemble
from cheney.vision.assemble.corners import presence
from cheney.vision.assemble.guards import SURE_HAND
from cheney.vision.assemble.held import with_held, without_reflections
from cheney.vision.assemble.inspection import Inspector
from cheney.vision.assemble.lookalikes import with_lookalikes
from cheney.vision.assemble.outlines import outlined
from cheney.vision.assemble.rename import renamed
from cheney.vision.assemble.survey import Hint, Survey
from cheney.vision.detect.adapter import Adapter
from cheney.vision.detect.backs import examined
from cheney.vision.detect.bodies import Body, read_bodies
from cheney.vision.detect.detector import Detector
from cheney.vision.detect.locate import Box, Look, moved_spots
from cheney.vision.detect.looking import agreed, held_up, look_again, look_from_above
from cheney.vision.detect.read import IndexReader, IndexReading
from cheney.vision.geometry import Shape, Vector
from cheney.vision.plane import LEVEL
from cheney.vision.pyramid import Pyramid
from cheney.vision.table import Frame, Table, View


class Recogniser:
    """Reads the cards in pictures. One picture never affects the reading of another."""

    def __init__(
        self,
        weights: Path | None = None,
        deck: Adapter | None = None,
        dutch: bool = False,
        models: Path = SHIPPED,
    ) -> None:
        self._locator = open_network("locator", models)
        self._network = open_network("reader", models)
        self._checker = open_network("checker", models)
        self._reader = IndexReader(deck.over(self._network) if deck else self._network, dutch)
        self._detector = Detector(weights) if weights else None
        self.seconds: defaultdict[str, float] = defaultdict(float)
        """The time spent in each step so far."""

    def see(self, frame: Frame, view: View = View()) -> Table:  # noqa: B008
        """Every card in the picture, how the cards lie, and what is in doubt."""
        survey = self.survey(frame, view)
        with self._timed("assemble"):
            return survey.table()

    def survey(self, frame: Frame, view: View = View()) -> Survey:  # noqa: B008
        """Run the networks on a picture."""
        with self._timed("locate"):
            pyramid = Pyramid(frame, flip=view.mirrored)
            if isinstance(hint := view.hint, Hint) and hint.size == frame.shape[1::-1]:
                looks = look_from_above(self._locator, pyramid, hint.plane, hint.card_height)
            else:
                looks = look_from_above(self._locator, pyramid, LEVEL)
        assembly, look = self._find(pyramid, *looks), looks[0]
        flat = pyramid.through(look.plane)
        with self._timed("assemble"):
            cards = outlined(without_reflections(assembly.cards, flat), flat)
            cards = Inspector(self._checker, flat, cards).vetted()
        inspector = Inspector(self._checker, flat, cards)
        return Survey(replace(assembly, cards=cards), look, flat, view, inspector)

    def spread(self, pyramid: Pyramid) -> tuple[Assembly, Look]:
        """The cards in no order, and a look at them, all in pixels: no plane is sought."""
        look, first = look_from_above(self._locator, pyramid, None)
        return self._find(pyramid, look, first), look

    def _find(self, pyramid: Pyramid, look: Look, first: Look) -> Assembly:
        flat = pyramid.through(look.plane)
        readings = self._read(flat, look)
        if self._detector:
            with self._timed("detect"):
                found = self._detector.detect(pyramid)
                named = renamed(_moved(readings, look.plane.onto), look.on(LEVEL).boxes, found)
            return self._assemble(flat, _moved(named, look.plane.back), look.boxes)
        assembly = self._assemble(flat, readings, look.boxes)
        if doubtful := _doubtful_places(assembly):
            with self._timed("locate"):
                second = look_again(self._locator, pyramid, look, np.vstack(doubtful))
            readings += self._read(flat, second)
            assembly = self._assemble(flat, readings, agreed(look.boxes, second, flat))
        if above := held_up(first, look):
            held = self._assemble(pyramid, self._read(pyramid, above), above.boxes).cards
            assembly = with_held(assembly, [card for card in held if card.card], look.plane)
        return assembly

    def _read(self, pyramid: Pyramid, look: Look) -> list[IndexReading]:
        with self._timed("read"):
            return self._reader.read(pyramid, look.spots)

    def _assemble(
        self, pyramid: Pyramid, readings: list[IndexReading], boxes: list[Box]
    ) -> Assembly:
        def witness(faces: list[Shape]) -> list[Body]:
            return [] if self._detector else read_bodies(self._network, pyramid, faces)

        with self._timed("read"):
            boxes = examined(self._network, pyramid, boxes)
        with self._timed("assemble"):
            return with_lookalikes(assemble(_best_of(readings), boxes, witness), pyramid)

    @contextmanager
    def _timed(self, step: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.seconds[step] += time.perf_counter() - started


def _moved(readings: list[IndexReading], homography: Vector) -> list[IndexReading]:
    spots = moved_spots([reading.spot for reading in readings], homography)
    return [replace(reading, spot=spot) for reading, spot in zip(readings, spots, strict=True)]


def _doubtful_places(assembly: Assembly) -> list[Vector]:
    """Points that a second look should take in: none if every face is clear."""
    faces = [card for card in assembly.cards if not card.face_down]
    unsure = math.prod(card.confidence for card in faces if card.card) < SURE_HAND
    least = SURE_HAND ** (1 / len(faces)) if unsure else 0
    doubtful = [card for card in faces if card.unread or card.confidence < least]
    return [*assembly.traces, *(card.shape.corners for card in doubtful)]


def _best_of(readings: list[IndexReading]) -> list[IndexReading]:
    """One reading for each index, where several were made of it."""
    readings = sorted(readings, key=lambda r: -presence(r) - 3 * r.odds.max())
    centres = np.array([complex(*reading.spot.centre) for reading in readings])
    kept, free = [], np.ones(len(readings), bool)
    for n, reading in enumerate(readings):
        if free[n]:
            kept.append(reading)
            free &= abs(centres - centres[n]) > 0.33 * reading.spot.height
    return kept
