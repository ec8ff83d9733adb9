"""Whether cards that were read clearly have come to rest, or are still being laid."""

import math
from collections import deque

from cheney.vision.table import ORDER_DOUBTS, Doubt
from cheney.vision.track.belief import Belief
from cheney.vision.track.motion import Thumbnail
from cheney.vision.track.pace import next_card_due
from cheney.vision.track.states import StateRules, TableKind
from cheney.vision.track.tracks import diagonal, middle

HOLD_SECONDS = 0.125
"""Seconds for which a state must hold."""
_HELD_HAND_SECONDS = 0.5
"""Seconds after which the only cards in view are a hand, even if they slip about as a fan does."""
_MIN_READINGS = 3
_WINDOW_SECONDS = 1.0
_MOTION_TIMEOUT = 1.2
"""How much longer to wait for movement beside a row to stop."""
_MIN_CLEAR_SHARE = 0.75
"""Of a row's readings. Only the picture can show that a row is short, so every doubt counts."""
_LEFT_LYING_SECONDS, _NEXT_PICKUP_SECONDS = 0.3, 1.2
"""Cards that had lain for so long when one was taken may be picked up too, within so long."""


class RestDetector:
    """Keeps the last second of readings, and says whether the cards have come to rest."""

    def __init__(self, rules: StateRules) -> None:
        self.clear_at = -math.inf
        """The time of the last reading that could have been answered."""
        self._rules = rules
        self._recent: deque[Belief] = deque()
        self._still: tuple[Thumbnail, float] | None = None
        self._last: Thumbnail | None = None
        self._drifting = self._drifting_in = False
        self._shrunk_at = -math.inf

    def note(self, belief: Belief, thumbnail: Thumbnail) -> None:
        if self._recent and len(belief.faces) < len(self._recent[-1].faces):
            self._shrunk_at = belief.time
        self._recent.append(belief)
        if belief.complete and self._rules.is_clear(belief.table):
            self.clear_at = belief.time
        while (
            len(self._recent) > _MIN_READINGS
            and belief.time - self._recent[0].time > _WINDOW_SECONDS
        ):
            self._recent.popleft()
        self._drifting_in = bool(self._last and _is_drifting_in(belief, thumbnail, self._last))
        self._drifting = bool(self._last and thumbnail.has_drifted_from(self._last))
        self._last = thumbnail
        if (
            self._still is None
            or thumbnail.has_motion_since(self._still[0], belief.table.sightings)
            or _is_drifting_in(belief, thumbnail, self._still[0])
        ):
            self._still = thumbnail, belief.time

    @property
    def still_since(self) -> float:
        """When anything last moved near the cards."""
        return self._still[1] if self._still else 0

    @property
    def flickering_doubt(self) -> Doubt | None:
        """A doubt about the row that some readings have had since the last movement."""
        still = (belief for belief in self._recent if belief.time > self.still_since)
        doubts = (doubt for belief in still for doubt in belief.table.row_doubts)
        return next((doubt for doubt in doubts if doubt not in ORDER_DOUBTS), None)

    def has_settled(self, *, in_any_order: bool = False) -> bool:
        """Whether the last reading is clear, and has held for long enough to be answered."""
        belief = self._recent[-1]
        if not belief.complete or belief.covered or not self._rules.is_clear(belief.table):
            return False
        if belief.tentative and not belief.faces:
            return False
        kind = self._rules.kind(belief.table)
        if kind is TableKind.HAND and self._is_passing(belief):
            return False
        if kind in (
            TableKind.HAND,
            TableKind.OTHER,
        ):  # these may be held in the air, and cannot be half laid
            is_held = in_any_order and belief.time - belief.together_since >= _HELD_HAND_SECONDS
            since = (
                belief.together_since
                if is_held and kind is TableKind.HAND
                else belief.resting_since
            )
            return self._has_held(since, HOLD_SECONDS, 0)
        if kind is TableKind.ROW and (
            belief.missing_card_doubt or belief.time < self._next_move_due(belief)
        ):
            return False
        if self._rules.is_final(belief.table):
            return self._has_held(belief.resting_since, HOLD_SECONDS, _MIN_CLEAR_SHARE)
        if (
            kind is TableKind.ROW
            and self._drifting
            and belief.time - self._shrunk_at < _MOTION_TIMEOUT
        ):
            return False  # the rest may be following the card that has just gone out of the picture
        still = max(belief.resting_since, self.still_since)
        return self._has_held(still, HOLD_SECONDS, _MIN_CLEAR_SHARE) or (
            belief.time - belief.resting_since >= _MOTION_TIMEOUT
            and self._has_held(belief.resting_since, 0.7 * _WINDOW_SECONDS, _MIN_CLEAR_SHARE)
        )

    def _is_passing(self, belief: Belief) -> bool:
        """Whether these may be only the part in view of cards that are moving through it."""
        arrivals = belief.arrivals
        has_grown = (
            bool(arrivals)
            and arrivals[0] + HOLD_SECONDS < arrivals[-1] > belief.time - _MOTION_TIMEOUT
        )
        return has_grown and (self._drifting_in or belief.missing_card_doubt is Doubt.OFF_PICTURE)

    def _has_held(self, since: float, seconds: float, share: float) -> bool:
        """Whether enough readings of these cards agree with the last. One odd frame is outvoted."""
        last = self._recent[-1].table
        cards, key = set(last.cards), self._rules.key(last)
        alike = [b for b in self._recent if b.time >= since and set(b.table.cards) >= cards]
        votes = [b.time for b in alike if self._rules.key(b.table) == key]
        against = sum(set(b.table.cards) == cards for b in alike) - len(votes)
        return (
            len(votes) >= max(_MIN_READINGS, share * (len(votes) + against))
            and votes[-1] - votes[0] >= seconds
        )

    def _next_move_due(self, belief: Belief) -> float:
        """When a row can no longer be a pause in a deal or a gathering, with no hand in view."""
        if belief.departed_at - belief.resting_since > _LEFT_LYING_SECONDS:
            return belief.departed_at + _NEXT_PICKUP_SECONDS
        return next_card_due(belief.arrivals) if self._rules.expects_hand else -math.inf


def _is_drifting_in(belief: Belief, thumbnail: Thumbnail, earlier: Thumbnail) -> bool:
    """Whether the cards are coming in over the picture's edge, so that another may follow."""
    for seen in belief.table.faces if thumbnail.has_drifted_from(earlier) else ():
        step = middle(thumbnail.carry(seen, earlier)) - middle(seen)
        if math.hypot(*step) > 0.01 * diagonal(seen) and not thumbnail.holds(
            middle(seen) - step / math.hypot(*step) * 0.6 * diagonal(seen)
        ):
            return True
    return False
