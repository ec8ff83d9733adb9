"""Whether a lone pile is the last one, and whether a hand had the time to turn it over.

A pile may show a back either way up. Its place then tells which pile was folded onto which, but
only if nothing more than that fold was done to it.
"""

from dataclasses import dataclass

from cheney.pipeline.tops import PileReading
from cheney.tricks.folding.grid import CELLS
from cheney.tricks.folding.views import LIKELY, SAME_PILE, Top
from cheney.vision.track.lattice import Lattice, Overhead

MAX_FOLD_SECONDS = 0.9
"""No hand both lays a pile and turns it over, or brings it back, in so short a time."""


@dataclass
class _PilePlace:
    """The place of a pile, and the span of time in which its picture has changed."""

    place: complex
    seen: Overhead
    """The frame of the last change."""
    first: float | None = None
    last: float = 0


class PileChanges:
    """What the frames have shown since the piles last lay still with no hand at them."""

    def __init__(
        self, still: PileReading | None = None, time: float = 0, most: int = len(CELLS)
    ) -> None:
        """`still` is the reading that the lattice remembers. None stands for the whole grid.

        `most` is how many piles there were before it. Folds never add one, but a misread arm may.
        """
        self.still, self._noted, self._time = still, still, time
        self._count = len(still.likely) if still else most
        self._places = _places_of(still) if 1 < self._count <= most else []
        self.emptied: frozenset[complex] = frozenset()
        """The places that a pile has left."""
        self.was_turned = False
        """Whether one of the last two piles has turned up a new face, and so was not slid."""

    def starting_at(self, still: PileReading, time: float) -> "PileChanges":
        """A new record, from another reading of piles that lie still."""
        return PileChanges(still, time, self._count)

    def note(self, reading: PileReading, time: float) -> None:
        """Take the reading that stands for the frame of this time."""
        before, self._time = self._time, time
        is_new, self._noted = reading is not self._noted, reading
        was_blind = time - before > MAX_FOLD_SECONDS
        self.emptied |= set(reading.emptied)
        if not (self.still and self._places and reading.overhead and (is_new or was_blind)):
            return
        if reading.is_like(self.still) and not reading.has_hand:
            self._places, self.was_turned = _places_of(reading), False  # no fold has begun
            return
        if self._count == len(self.still.plain) == 2 and len(reading.likely) == 1:
            self.was_turned |= _is_new_face(reading.likely[0], self.still)
        for one in self._places:
            has_changed = was_blind or reading.overhead.differs_at(one.place, one.seen)
            if one.first is None and (has_changed or reading.emptied):  # a back may land unseen
                one.first = before
            if has_changed:
                one.seen, one.last = reading.overhead, time

    def is_handled(self, reading: PileReading) -> bool:
        """Whether a pile may have been moved or turned since it landed. False with no picture."""
        brief = [
            one.place
            for one in self._places
            if one.first is None or one.last - one.first <= MAX_FOLD_SECONDS
        ]
        return reading.overhead is not None and any(
            all(abs(top.place - place) >= SAME_PILE for place in brief) for top in reading.likely
        )


def may_hide_piles(lattice: Lattice, still: PileReading | None, reading: PileReading) -> bool:
    """Whether a lone pile may not be the last, as another was missed or an arm hides it."""
    before = still.likely if still else []
    if len(reading.likely) != 1 or len(before) == 1 or reading.overhead is None:
        return False
    (top,), disturbed = reading.likely, reading.overhead.disturbed
    if lattice.has_cards_beside(reading.overhead, top.place):
        return True
    under = min(before, key=lambda one: abs(one.place - top.place), default=Top(top.place))
    if top.faces and top.face_down < 0 and top.faces.keys() <= under.faces.keys():
        return True
    is_covered = top in reading.plain and lattice.surrounds(disturbed, under.place)
    if is_covered and len(before) == 2:
        return False
    # No card was seen to land on one of two piles, so nothing may reach to any pile's place.
    if still:  # an arm that rested there hid no pile then
        disturbed = disturbed & ~still.arms
    return lattice.is_reached(disturbed, lattice.piles, [top.place], tidy=not is_covered)


def _is_new_face(top: Top, still: PileReading) -> bool:
    is_face = top.face_down <= -LIKELY and top.is_named
    return is_face and all(top.faces.keys().isdisjoint(one.faces) for one in still.tops)


def _places_of(reading: PileReading | None) -> list[_PilePlace]:
    seen = reading and reading.overhead
    return [_PilePlace(top.place, seen) for top in reading.likely] if reading and seen else []
