"""From a run of frames to the moments when the table comes to rest in a new state.

Only the frames' own times are used, so a video settles just as the camera that filmed it would.
"""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Protocol

from cheney.vision.sources.shots import Shot
from cheney.vision.table import Doubt, Frame, Order, Sighting, Table, View
from cheney.vision.track.belief import Belief
from cheney.vision.track.dealing import DealWatcher
from cheney.vision.track.follow import CardTracker
from cheney.vision.track.motion import Thumbnail
from cheney.vision.track.standing import Settled, StateKeeper
from cheney.vision.track.states import StateRules
from cheney.vision.track.tracks import middle

__all__ = ["Reader", "Settled", "Settler"]

# Seconds between readings.
_WHILE_CHANGING, _WHILE_MOVING, _WHILE_DRIFTING, _WHILE_STILL = 0.045, 0.095, 0.3, 1.0
_LONGEST_WHILE_TRAVELLING = 0.105


class Reader(Protocol):
    """What settling needs of a recogniser."""

    def see(self, frame: Frame, view: View, /) -> Table: ...


class Settler:
    """Follows each card, reads frames only as often as they change, and issues the states."""

    def __init__(
        self,
        reader: Reader,
        view: View,
        hand_size: int = 5,
        lap: Callable[[], AbstractContextManager[None]] = nullcontext,
    ) -> None:
        """`lap` is entered for each reading, by a caller who times them."""
        self._reader, self._rules, self._lap = reader, StateRules(hand_size), lap
        self._view, self._row_size = view, hand_size - 1
        self.in_turn = False
        """Cards come one at a time, so one that is laid on another takes its place."""
        self.restart(view)

    @property
    def standing(self) -> Settled | None:
        """The last state issued, with the cards where they now are. None while they are changed."""
        return self._keeper.state

    @property
    def resting(self) -> list[tuple[Sighting, float]]:
        """Each named card that is believed to be there, and since when it has lain in its place."""
        return self._cards.resting

    @property
    def expects_hand(self) -> bool:
        """Whether a row that is being dealt may go on to be a hand, and so is waited on."""
        return self._rules.expects_hand

    @expects_hand.setter
    def expects_hand(self, expects: bool) -> None:
        self._rules.expects_hand = expects

    @property
    def view(self) -> View:
        """How the camera sees the table. A new seat keeps the cards, unless they are a grid."""
        return self._view

    @view.setter
    def view(self, view: View) -> None:
        if view.mirrored != self._view.mirrored or (self.current.grid and view != self._view):
            self.restart(view)
        elif view != self._view:
            self._view = replace(view, hint=self._view.hint)

    def restart(self, view: View) -> None:
        """Forget every card, and settle whatever lies on the table afresh."""
        self.current = Table()
        """The last reading."""
        self.read_from: Shot | None = None
        self._view = view
        self._cards, self._keeper = CardTracker(), StateKeeper(self._rules)
        self._deals = DealWatcher(self._row_size)
        self._tentative = False
        self._travelling = False
        """The last reading found a card on its way, so no state is about to settle."""
        self._offered_at = -math.inf
        self._last_read: tuple[Thumbnail, float] | None = None
        self._last_frame: tuple[Thumbnail, float] | None = None

    def watch(self, shot: Shot) -> Settled | None:
        """Take the next frame, and give the new state if the table has just settled into one."""
        period, self._offered_at = shot.time - self._offered_at, shot.time
        if self._can_skip(shot.time, period):
            return None
        thumbnail, motion, due = Thumbnail(shot.frame), True, shot.time
        if self._last_read and self._last_frame:
            read, places = self._last_read[0], self._cards.places
            thumbnail.follow(read, places)
            self._keeper.carry(thumbnail, self._last_frame[0])
            motion = thumbnail.has_motion_since(read, places)
            due = self._last_read[1] + self._interval(motion, thumbnail.differs_from(read))
        self._last_frame = thumbnail, shot.time
        if shot.time < due:
            return None
        with self._lap():
            belief = self._cards.take(
                self._see(shot), thumbnail, shot.time, motion=motion, in_turn=self.in_turn
            )
            belief = replace(belief, table=self._in_order(belief, thumbnail))
        self.current, self.read_from, self._last_read = belief.table, shot, self._last_frame
        self._tentative = belief.tentative
        self._travelling = motion and belief.together_since < belief.resting_since == shot.time
        return self._keeper.update(belief, thumbnail)

    def finish(self) -> Settled | None:
        """The frames have run out. If no state stands, give one that says why."""
        return self._keeper.conclude(self._last_frame[1]) if self._last_frame else None

    def _can_skip(self, time: float, period: float) -> bool:
        """Whether a frame comes too soon to look at. The next is expected a `period` later."""
        if not self._last_frame:
            return False
        last = self._last_frame[1]
        return time - last < _WHILE_CHANGING or (
            self._travelling and time + period - last < _LONGEST_WHILE_TRAVELLING
        )

    def _interval(self, motion: bool, differs: bool) -> float:
        """The seconds that may pass between the last reading and the next."""
        if self._keeper.unconfirmed:
            return 0
        # Cards in a hand that cannot be read may be clear in any frame that differs.
        is_unclear = bool(self.standing and self.standing.table.doubts and self.current.faces)
        if motion or (differs and (self._tentative or is_unclear)):
            return _WHILE_MOVING
        return _WHILE_DRIFTING if differs or self._tentative else _WHILE_STILL

    def _see(self, shot: Shot) -> Table:
        table = self._reader.see(shot.frame, self._view)
        self._view = replace(self._view, hint=table.hint)
        return table

    def _in_order(self, belief: Belief, thumbnail: Thumbnail) -> Table:
        """The reading, with its row as dealt, or else running the way that it did last time."""
        table, last = self._deals.watch(belief, thumbnail), self.current.row
        if self._rules.is_final(table):
            # Every card was seen to come, so the dealer's hand beside the row hides none.
            doubts = tuple(doubt for doubt in table.row_doubts if doubt is not Doubt.COVERED)
            return replace(table, row_doubts=doubts)
        if table.order is not Order.SEAT or not (table.row and last):
            return table
        # A row that points at the seat has its left on either end, from one frame to the next.
        flipped = table.cards == self.current.cards[::-1] != table.cards[::-1]
        runs = [middle(row[-1]) - middle(row[0]) for row in (table.row, last)]
        return table.reversed() if flipped and runs[0] @ runs[1] < 0 else table
