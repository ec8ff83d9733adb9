"""Where the cards lie on the lattice of the last whole grid, each time that they come to rest.

The tracker follows faces, and a fold may move only backs. So this looks at every reading.
"""

from collections import deque
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cheney.pipeline.snapshot import Tracking
from cheney.round.events import PilesSeen
from cheney.tricks.cards import DOWN
from cheney.tricks.folding.following import SAME_PILE, Top
from cheney.vision.table import Frame, Table
from cheney.vision.track.lattice import Lattice, at, middles

HOLD_SECONDS = 0.5
"""How long the piles must look the same."""
_MIN_AGREEMENT = 0.6
"""The share of the frames in that time that must show them so."""
_SAME_PLACE = 0.2  # cells


@dataclass(frozen=True, eq=False)
class _PileReading:
    table: Table
    tops: tuple[Top, ...]
    hidden: NDArray[np.bool_]

    def is_like(self, other: "_PileReading") -> bool:
        """Whether the cards that both are sure of lie alike."""
        ours, theirs = ([top for top in one.tops if top.sure] for one in (self, other))
        return len(ours) == len(theirs) and all(
            any(a.shows == b.shows and abs(a.place - b.place) < _SAME_PLACE for b in theirs)
            for a in ours
        )


class PileWatcher:
    """Keeps the lattice of the last whole grid, and the last half second of readings."""

    def __init__(self) -> None:
        self._lattice: Lattice | None = None
        self._recent: deque[tuple[float, _PileReading]] = deque()
        self._given: tuple[float, _PileReading] | None = None

    def watch(self, tracking: Tracking, is_folding: bool) -> PilesSeen | None:
        """Take the next step, and give the piles if they are at rest and may show something new."""
        time, table, settled = tracking.time, tracking.current, tracking.settled
        frame = tracking.read_from.frame if tracking.read_from else None
        if _is_whole(table):
            self._recent.clear()
            if settled and _is_whole(settled.table) and (tracking.issued or self._is_better(table)):
                self._lattice, self._given = Lattice(table, frame), None
            return None
        if not (self._lattice and is_folding) or tracking.trouble:
            self._recent.clear()
            return None
        is_same = bool(self._recent) and self._recent[-1][1].table is table
        reading = self._recent[-1][1] if is_same else _read(self._lattice, table, frame)
        self._recent.append((time, reading))
        while len(self._recent) > 1 and time - self._recent[1][0] >= HOLD_SECONDS:
            self._recent.popleft()
        if self._given and (time - self._given[0] < HOLD_SECONDS or self._given[1] is reading):
            return None
        votes = [earlier is reading or earlier.is_like(reading) for _, earlier in self._recent]
        has_held = votes[0] and time - self._recent[0][0] >= HOLD_SECONDS
        if not has_held or sum(votes) < _MIN_AGREEMENT * len(votes):
            return None
        hidden = np.logical_or.reduce([earlier.hidden for _, earlier in self._recent])
        # Until the hands are out of the last half second, the same reading may yet show more.
        self._given = time, reading if (hidden == reading.hidden).all() else self._recent[0][1]
        return PilesSeen(
            reading.tops,
            lambda place: at(hidden, place) is not False,
            table,
            self._lattice.to_pixels,
        )

    def _is_better(self, table: Table) -> bool:
        """Whether a whole grid has moved since the lattice was taken, or has less hand over it."""
        if self._lattice is None:
            return True
        corners = [seen for line in (table.grid or ())[::3] for seen in line[::3] if seen]
        places = self._lattice.places(middles(corners))
        now, was = (0 if t.hands is None else len(t.hands) for t in (table, self._lattice.table))
        return now < was or np.abs(np.subtract(places, (0, 3, 3j, 3 + 3j))).max() > _SAME_PLACE


def _is_whole(table: Table) -> bool:
    return bool(table.grid and all(map(all, table.grid)))


def _read(lattice: Lattice, table: Table, frame: Frame | None) -> _PileReading:
    """The faces as the recogniser reads them, and the backs that it or the lattice finds."""
    overhead = lattice.look(frame)
    hidden, backs = lattice.hidden(table.hands, overhead), overhead.backs if overhead else []
    tops, maybe = [Top(place, DOWN) for place in backs], overhead.maybe_backs if overhead else []
    for seen, place in zip(
        table.sightings, lattice.places(middles([*table.sightings])), strict=True
    ):
        is_new = seen.card or not overhead or at(overhead.changed, place) or _in_grid(place)
        is_known = seen.face_down and any(abs(place - back) < SAME_PILE for back in backs)
        if is_new and not is_known and at(hidden, place) is not None:
            is_seconded = not overhead or any(abs(place - back) < SAME_PILE for back in maybe)
            sure = bool(seen.card) or (seen.face_down and is_seconded)
            tops.append(Top(place, DOWN if seen.face_down else seen.card, sure))
    alone = [place for place in maybe if all(abs(place - t.place) > SAME_PILE for t in tops)]
    tops += [Top(place, DOWN, sure=False) for place in alone]
    tops = [t for t in tops if all(abs(t.place - by) > SAME_PILE for by in lattice.bystanders)]
    return _PileReading(table, tuple(tops), hidden)


def _in_grid(place: complex) -> bool:
    return max(abs(place.real - 1.5), abs(place.imag - 1.5)) < 2
