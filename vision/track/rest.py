"""Whether cards that were read clearly have come to rest, or are still being laid."""

import math
from collections import deque
from itertools import pairwise

from cheney.vision.geometry import length
from cheney.vision.table import Doubt
from cheney.vision.track.belief import Belief
from cheney.vision.track.motion import Glimpse
from cheney.vision.track.states import Lie, States
from cheney.vision.track.tracks import diagonal, middle

HOLD = 0.125
"""Seconds for which a state must hold."""
_HELD = 0.5
"""Seconds after which the only cards in view are a hand, even if they slip about as a fan does."""
_READINGS = 3
_WINDOW = 1.0
_PATIENCE = 1.2
"""How much longer to wait for movement beside a row to stop."""
_CLEAR_SHARE = 0.75
"""Of a row's readings. Only the picture can show that a row is short, so every doubt counts."""
_QUICKEST_DEAL, _SLOWEST_DEAL, _OVERDUE = 0.25, 2.0, 1.5
"""Cards that came at such intervals are being dealt, until the next is this many intervals late."""
_LEFT_LYING, _NEXT_PICK = 0.3, 1.2
"""Cards that had lain for so long when one was taken may be picked up too, within so long."""


class Rest:
    """Keeps the last second of readings."""

    def __init__(self, states: States) -> None:
        self.clear_at = -math.inf
        """The time of the last reading that could have been answered."""
        self._states = states
        self._recent: deque[Belief] = deque()
        self._calm: tuple[Glimpse, float] | None = None
        self._last: Glimpse | None = None
        self._drifting = self._drifting_in = False
        self._shrunk_at = -math.inf

    def note(self, belief: Belief, glimpse: Glimpse) -> None:
        if self._recent and len(belief.faces) < len(self._recent[-1].faces):
            self._shrunk_at = belief.time
        self._recent.append(belief)
        if belief.whole and self._states.is_clear(belief.table):
            self.clear_at = belief.time
        while len(self._recent) > _READINGS and belief.time - self._recent[0].time > _WINDOW:
            self._recent.popleft()
        self._drifting_in = bool(self._last and _is_drifting_in(belief, glimpse, self._last))
        self._drifting = bool(self._last and glimpse.has_drifted_from(self._last))
        self._last = glimpse
        if (
            self._calm is None
            or glimpse.stirred_since(self._calm[0], belief.table.sightings)
            or _is_drifting_in(belief, glimpse, self._calm[0])
        ):
            self._calm = glimpse, belief.time

    @property
    def calm_since(self) -> float:
        """When anything last moved near the cards."""
        return self._calm[1] if self._calm else 0

    def has_settled(self, *, in_any_order: bool = False) -> bool:
        """Whether the last reading is clear, and has held for long enough to be answered."""
        belief = self._recent[-1]
        if not belief.whole or belief.covered or not self._states.is_clear(belief.table):
            return False
        if belief.tentative and not belief.faces:
            return False
        lie = self._states.lie(belief.table)
        if lie is Lie.HAND and self._is_passing(belief):
            return False
        if lie in (Lie.HAND, Lie.OTHER):  # these may be held in the air, and cannot be half laid
            is_held = in_any_order and belief.time - belief.together_since >= _HELD
            since = belief.together_since if is_held and lie is Lie.HAND else belief.resting_since
            return self._has_held(since, HOLD, 0)
        if lie is Lie.ROW and (belief.suspicion or belief.time < self._next_move_due(belief)):
            return False
        if self._states.is_final(belief.table):
            return self._has_held(belief.resting_since, HOLD, _CLEAR_SHARE)
        if lie is Lie.ROW and self._drifting and belief.time - self._shrunk_at < _PATIENCE:
            return False  # the rest may be following the card that has just gone out of the picture
        calm = max(belief.resting_since, self.calm_since)
        return self._has_held(calm, HOLD, _CLEAR_SHARE) or (
            belief.time - belief.resting_since >= _PATIENCE
            and self._has_held(belief.resting_since, 0.7 * _WINDOW, _CLEAR_SHARE)
        )

    def _is_passing(self, belief: Belief) -> bool:
        """Whether these may be only the part in view of cards that are moving through it."""
        arrivals = belief.arrivals
        has_grown = bool(arrivals) and arrivals[0] + HOLD < arrivals[-1] > belief.time - _PATIENCE
        return has_grown and (self._drifting_in or belief.suspicion is Doubt.OFF_PICTURE)

    def _has_held(self, since: float, seconds: float, share: float) -> bool:
        """Whether enough readings of these cards agree with the last. One odd frame is outvoted."""
        last = self._recent[-1].table
        cards, key = set(last.cards), self._states.key(last)
        alike = [b for b in self._recent if b.time >= since and set(b.table.cards) >= cards]
        votes = [b.time for b in alike if self._states.key(b.table) == key]
        against = sum(set(b.table.cards) == cards for b in alike) - len(votes)
        return (
            len(votes) >= max(_READINGS, share * (len(votes) + against))
            and votes[-1] - votes[0] >= seconds
        )

    def _next_move_due(self, belief: Belief) -> float:
        """When a row can no longer be a pause in a deal or a gathering, with no hand in view."""
        if belief.departed_at - belief.resting_since > _LEFT_LYING:
            return belief.departed_at + _NEXT_PICK
        beats = [later - earlier for earlier, later in pairwise(belief.arrivals)][-2:]
        steady = len(beats) == 2 and all(_QUICKEST_DEAL <= beat <= _SLOWEST_DEAL for beat in beats)
        if steady and self._states.expects_hand:
            return belief.arrivals[-1] + _OVERDUE * max(beats) + HOLD
        return -math.inf


def _is_drifting_in(belief: Belief, glimpse: Glimpse, earlier: Glimpse) -> bool:
    """Whether the cards are coming in over the picture's edge, so that another may follow."""
    for seen in belief.table.faces if glimpse.has_drifted_from(earlier) else ():
        step = middle(glimpse.carry(seen, earlier)) - middle(seen)
        if length(step) > 0.01 * diagonal(seen) and not glimpse.holds(
            middle(seen) - step / length(step) * 0.6 * diagonal(seen)
        ):
            return True
    return False
