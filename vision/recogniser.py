"""A picture in, a `Table` out, in four stages: locate, read, check and arrange."""

import math
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from cheney.models.networks import Networks
from cheney.vision.assemble.arrange import lay_out, table_of
from cheney.vision.assemble.candidates import propose
from cheney.vision.assemble.cards import Assembly, assemble
from cheney.vision.assemble.guards import discounted, vantage_of
from cheney.vision.assemble.held import with_held, without_reflections
from cheney.vision.assemble.inspection import vetted
from cheney.vision.assemble.lookalikes import with_lookalikes
from cheney.vision.assemble.missing import row_doubts
from cheney.vision.assemble.outlines import outlined
from cheney.vision.assemble.rename import renamed
from cheney.vision.assemble.survey import Hint, Survey
from cheney.vision.detect.adapter import Adapter
from cheney.vision.detect.backs import examined
from cheney.vision.detect.bodies import read_bodies
from cheney.vision.detect.dutch import as_dutch, dutch_probability
from cheney.vision.detect.locate import Look, moved_spots
from cheney.vision.detect.looking import agreed, card_height, held_up, look_again, look_from_above
from cheney.vision.detect.read import IndexReader, IndexReading
from cheney.vision.geometry import Vector
from cheney.vision.plane import LEVEL
from cheney.vision.pyramid import Pyramid
from cheney.vision.table import SURE_HAND, Frame, Table, View


class Recogniser:
    """Reads the cards in pictures. One picture affects another only through `View.hint`."""

    def __init__(
        self,
        weights: Path | None = None,
        deck: Adapter | None = None,
        dutch: bool = False,
        models: Networks | Path | None = None,
    ) -> None:
        """`models` is the networks, or a folder of them; by default they are the shipped ones.

        Given `Networks` and no `weights` of a user's own detector, it never imports onnxruntime.
        """
        if not isinstance(models, Networks):
            from cheney.models.runtime import open_networks

            models = open_networks(models)
        self._networks, self._dutch, self._detector = models, dutch, None
        self._reader = IndexReader(deck.over(models.reader) if deck else models.reader)
        if weights:
            from cheney.vision.detect.detector import Detector

            self._detector = Detector(weights)
        self.seconds: defaultdict[str, float] = defaultdict(float)
        """The time spent in each step so far."""

    def see(self, frame: Frame, view: View = View()) -> Table:  # noqa: B008
        """Every card in the picture, how the cards lie, and what is in doubt."""
        survey = self.survey(frame, view)
        with self._timed("assemble"):
            layout = lay_out(survey.cards, view.seat)
            doubts = row_doubts(self._networks.checker, survey, layout.row) if layout.row else ()
            return table_of(survey, layout, doubts, view)

    def survey(self, frame: Frame, view: View = View()) -> Survey:  # noqa: B008
        """The cards of a picture, in no order yet."""
        hint = view.hint if isinstance(view.hint, Hint) else Hint()
        if hint.size != (size := (frame.shape[1], frame.shape[0])):
            hint = Hint(dutch=hint.dutch)
        with self._timed("locate"):
            pyramid = Pyramid(frame, flip=view.mirrored)
            look, first = look_from_above(
                self._networks.locator, pyramid, hint.plane, hint.card_height
            )
        assembly, dutch = self._read_cards(pyramid, look, first, hint.dutch)
        flat = pyramid.through(look.plane)
        with self._timed("assemble"):
            cards = outlined(without_reflections(assembly.cards, flat), flat)
            cards = vetted(self._networks.checker, flat, cards)
            vantage = vantage_of(cards, look)
            cards = discounted(cards, vantage)
        if sum(card.card is not None for card in cards) > 1:  # one card is too little for a plane
            hint = Hint(look.plane, card_height(look), size)
        return Survey(cards, look, flat, vantage, replace(hint, dutch=dutch))

    def spread(self, pyramid: Pyramid) -> tuple[Assembly, Look]:
        """The cards in no order, and a look at them, all in pixels: no plane is sought."""
        look, first = look_from_above(self._networks.locator, pyramid, None)
        return self._read_cards(pyramid, look, first, 0)[0], look

    def _read_cards(
        self, pyramid: Pyramid, look: Look, first: Look, dutch: float
    ) -> tuple[Assembly, float]:
        """The cards, and the probability that their deck is Dutch."""
        flat = pyramid.through(look.plane)
        readings = self._read(flat, look)
        dutch = 1 if self._dutch else dutch_probability(readings, dutch)
        if self._detector:
            with self._timed("detect"):
                found = self._detector.detect(pyramid)
                named = renamed(_moved(readings, look.plane.to_pixels), look.on(LEVEL).boxes, found)
            return self._assemble(flat, _moved(named, look.plane.to_flat), look, 0), 0
        assembly = self._assemble(flat, readings, look, dutch)
        if doubtful := _doubtful_places(assembly):
            with self._timed("locate"):
                second = look_again(self._networks.locator, pyramid, look, np.array(doubtful))
            readings += self._read(flat, second)
            dutch = 1 if self._dutch else dutch_probability(readings, dutch)
            both = replace(look, boxes=agreed(look.boxes, second, flat))
            assembly = self._assemble(flat, readings, both, dutch)
        if above := held_up(first, look):
            held = self._assemble(pyramid, self._read(pyramid, above), above, dutch).cards
            assembly = with_held(assembly, [card for card in held if card.card], look.plane)
        return assembly, dutch

    def _read(self, pyramid: Pyramid, look: Look) -> list[IndexReading]:
        with self._timed("read"):
            return self._reader.read(pyramid, look.spots)

    def _assemble(
        self, pyramid: Pyramid, readings: list[IndexReading], look: Look, dutch: float
    ) -> Assembly:
        with self._timed("read"):
            boxes = examined(self._networks.reader, pyramid, look.boxes)
        with self._timed("assemble"):
            proposal = propose(as_dutch(readings, dutch), boxes)
        with self._timed("read"):
            faces = [] if self._detector else proposal.to_read
            bodies = read_bodies(self._networks.reader, pyramid, faces)
        with self._timed("assemble"):
            assembly = assemble(proposal, dict(zip(faces, bodies, strict=True)))
            return with_lookalikes(assembly, pyramid, look)

    @contextmanager
    def _timed(self, step: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.seconds[step] += time.perf_counter() - started


def _moved(readings: list[IndexReading], homography: Vector) -> list[IndexReading]:
    spots = moved_spots([reading.spot for reading in readings], homography)
    return [replace(reading, spot=spot) for reading, spot in zip(readings, spots, strict=True)]


def _doubtful_places(assembly: Assembly) -> list[complex]:
    """Points that a second look should take in: none if every face is clear."""
    faces = [card for card in assembly.cards if not card.face_down]
    unsure = math.prod(card.confidence for card in faces if card.card) < SURE_HAND
    least = SURE_HAND ** (1 / len(faces)) if unsure else 0
    doubtful = [card for card in faces if card.unread or card.confidence < least]
    return [*assembly.traces, *(corner for card in doubtful for corner in card.shape.corners)]
