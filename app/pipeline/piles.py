"""Where the cards lie on the lattice of the last whole grid, each time that they come to rest.

The tracker follows faces, and a fold may move only backs. So this looks at the readings itself.
"""

from collections import deque
from dataclasses import dataclass, replace

import numpy as np

from cheney.pipeline.last_pile import PileChanges, may_hide_piles
from cheney.pipeline.snapshot import Tracking
from cheney.pipeline.tops import SAME_PLACE, PileReading, read_piles
from cheney.round.events import PilesSeen
from cheney.tricks.folding.views import CERTAIN, SAME_PILE, PileView
from cheney.vision.table import Sighting, Table
from cheney.vision.track.lattice import Lattice, middles
from cheney.vision.track.masks import at

HOLD_SECONDS = 0.5
"""How long the piles must look the same."""
_MIN_AGREEMENT = 0.6
"""The share of the frames in that time that must show them so."""
_READ_INTERVAL = 0.15  # seconds
_SCENERY_SECONDS = 3.0
"""A change that lasts so long, with no hand in it, is one of the light or of the table."""
_STRAY_HAND_POINTS = 8


@dataclass(frozen=True, slots=True)
class _GivenView:
    time: float
    reading: PileReading
    has_hand: bool


class PileWatcher:
    """Keeps the lattice of the last whole grid, and the last half second of readings."""

    def __init__(self) -> None:
        self._lattice: Lattice | None = None
        self._recent: deque[tuple[float, PileReading]] = deque()
        self._read_at = 0.0
        self._given: _GivenView | None = None
        self._changes = PileChanges()
        self._over_grid: PileReading | None = None
        """The last reading that was searched for an arm over a whole grid."""

    def watch(self, tracking: Tracking, is_folding: bool) -> PilesSeen | None:
        """Take the next step, and give the piles if they are at rest and show something new."""
        time, table, settled = tracking.time, tracking.current, tracking.settled
        frame = tracking.read_from.frame if tracking.read_from else None
        if is_whole_grid(table):
            self._recent.clear()
            self._given, self._changes = None, PileChanges()
            stands = settled and is_whole_grid(settled.table) and not settled.table.doubts
            if stands and self._is_better(table, tracking):
                self._lattice = Lattice(table, frame)
            return None
        if not (self._lattice and is_folding) or tracking.trouble:
            self._recent.clear()
            return None
        reading = self._recent[-1][1] if self._recent else None
        if not reading or (reading.table is not table and time - self._read_at >= _READ_INTERVAL):
            reading, self._read_at = read_piles(self._lattice, table, frame), time
            if may_hide_piles(self._lattice, self._changes.still, reading):
                reading = replace(reading, has_hand=True)
        self._changes.note(reading, time)
        self._recent.append((time, reading))
        while len(self._recent) > 1 and time - self._recent[1][0] >= HOLD_SECONDS:
            self._recent.popleft()
        votes = [earlier is reading or earlier.is_like(reading) for _, earlier in self._recent]
        has_held = votes[0] and time - self._recent[0][0] >= HOLD_SECONDS
        if not has_held or sum(votes) < _MIN_AGREEMENT * len(votes):
            return None
        return self._give(self._lattice, reading, time)

    def is_false_back(self, tracking: Tracking, back: Sighting) -> bool:
        """Whether the last reading has an arm, or a face again, where a grid has this back."""
        if not (self._lattice and tracking.read_from):
            return False
        if not self._over_grid or self._over_grid.table is not tracking.current:
            self._over_grid = read_piles(self._lattice, tracking.current, tracking.read_from.frame)
        reading, (place,) = self._over_grid, self._lattice.places(middles([back]))
        if any(top.faces and abs(top.place - place) < SAME_PILE for top in reading.tops):
            return True
        certain = [top.place for top in reading.tops if top.presence >= CERTAIN]
        return bool(at(self._lattice.arms(reading.table.hands, reading.overhead, certain), place))

    def _give(self, lattice: Lattice, reading: PileReading, time: float) -> PilesSeen | None:
        arms = np.logical_or.reduce([earlier.arms for _, earlier in self._recent])
        piles, given = [top.place for top in reading.tops if top.presence > 0], self._given
        has_hand = any(earlier.has_hand for _, earlier in self._recent)
        if given and not reading.adds_to(given.reading):
            is_lasting = time - given.time >= _SCENERY_SECONDS and len(reading.plain) > 1
            if has_hand and is_lasting and not lattice.has_skin(reading.table.hands, arms):
                arms, has_hand = np.zeros_like(arms), False
            if has_hand == given.has_hand:
                return None
        if not has_hand:  # an arm that has just withdrawn hides nothing
            arms &= reading.arms
        self._given = _GivenView(time, reading, has_hand)
        hidden, emptied = lattice.hidden(arms, reading.overhead), self._changes.emptied
        view = PileView(
            reading.tops,
            lambda place: at(hidden, place) is not False,
            has_hand,
            emptied,
            reading.is_disturbed,
            self._changes.is_handled(reading),
            self._changes.was_turned,
        )
        if reading.likely and not has_hand:
            lattice.remember(reading.overhead, arms, piles)
            self._changes = self._changes.starting_at(reading, time)
        return PilesSeen(view, reading.table, lattice.to_pixels)

    def _is_better(self, table: Table, tracking: Tracking) -> bool:
        """Whether a whole grid is not that of the lattice, has moved, or has less hand over it."""
        if (lattice := self._lattice) is None:
            return True
        now, was = table, lattice.table
        if tracking.issued and (lattice.has_remembered or _backs(now) != _backs(was)):
            return True
        ours, theirs = (lattice.places(middles(_corners(one))) for one in (now, was))
        has_moved = any(abs(a - b) > SAME_PLACE for a, b in zip(ours, theirs, strict=True))
        return has_moved or _hand_points(now) < _hand_points(was) - _STRAY_HAND_POINTS


def is_whole_grid(table: Table) -> bool:
    """Whether the table is a grid with a card in every cell."""
    return bool(table.grid and all(map(all, table.grid)))


def _backs(table: Table) -> list[bool]:
    return [seen.face_down for line in table.grid or () for seen in line if seen]


def _corners(table: Table) -> list[Sighting]:
    return [seen for line in (table.grid or ())[::3] for seen in line[::3] if seen]


def _hand_points(table: Table) -> int:
    return 0 if table.hands is None else len(table.hands)
