"""Whether a lone pile is the last one, and whether it has lain still since it landed.

A back says nothing of itself, so its pile's way up rests on which pile was folded onto which.
"""

from dataclasses import replace

from cheney.pipeline.tops import PileReading
from cheney.tricks.folding.views import SAME_PILE, Top
from cheney.vision.track.lattice import Lattice


class PileChanges:
    """What the frames have shown since the piles last lay still with no hand at them."""

    def __init__(self, still: PileReading | None = None) -> None:
        """`still` is the reading that the lattice remembers. None stands for the whole grid."""
        self._still, self._before = still, still.likely if still else []
        self._landed: complex | None = None
        self.emptied: frozenset[complex] = frozenset()
        """The places that a pile has left, or may have left while a hand was on the last pile."""

    def check(self, lattice: Lattice, reading: PileReading) -> PileReading:
        """Note a frame. Give it back with a hand in it, if an arm may hide all piles but one."""
        self.emptied |= set(reading.emptied)
        if self._landed is not None and not reading.likely:
            self.emptied |= {self._landed}
        if len(reading.likely) != 1 or len(self._before) == 1 or reading.overhead is None:
            return reading
        (top,), disturbed = reading.likely, reading.overhead.disturbed
        under = min(
            self._before, key=lambda one: abs(one.place - top.place), default=Top(top.place)
        )
        if top.faces and top.face_down < 0 and top.faces.keys() <= under.faces.keys():
            return replace(reading, has_hand=True)
        is_covered = top in reading.plain and lattice.surrounds(disturbed, under.place)
        if is_covered and len(self._before) == 2:
            if abs(top.place - under.place) < SAME_PILE / 2:
                self._landed = under.place
            return reading
        # No card was seen to land on one of two piles, so nothing may reach to any pile's place.
        if self._still:  # an arm that rested there hid no pile then
            disturbed = disturbed & ~self._still.arms
        is_reached = lattice.is_reached(disturbed, lattice.piles, [top.place], tidy=not is_covered)
        return replace(reading, has_hand=reading.has_hand or is_reached)
