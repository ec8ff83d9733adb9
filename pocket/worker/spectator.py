"""When a spectator holds the phone: nobody signals, and the screen must give nothing away."""

from cheney.pipeline import Snapshot
from cheney.round import Declined, Refusal, Round
from cheney.round.events import Intake
from cheney.round.holding import HOLD_SECONDS
from cheney.round.position import Phase
from cheney.tricks.cards import Slot
from cheney.vision.table import ORDER_DOUBTS, Doubt

_LONGEST_GAP = 1.0
"""Seconds for which a shaking hand may lose a row without its hold beginning again."""
_HINTS = {
    Phase.SPENT: "I have read those. Show me four new cards.",
    Phase.REVEALED: "",
}
_Row = tuple[int, tuple[Slot, ...]]


class AutoSignal:
    """Stands in for the performer's signal, once for each row that has been certain for a while."""

    def __init__(self) -> None:
        self._row: _Row | None = None
        self._signalled: _Row | None = None
        self._since = self._until = 0.0

    def is_due(self, snapshot: Snapshot) -> bool:
        """Follow a frame's snapshot, and say whether to signal now."""
        row, outcome = _certain_row(snapshot.round), snapshot.outcome
        if row is None or snapshot.round.intake is Intake.TYPED:
            self._row = None if snapshot.time > self._until + _LONGEST_GAP else self._row
            return False
        if row != self._row:
            self._row, self._since = row, snapshot.time
        self._until = snapshot.time
        dealing = isinstance(outcome, Declined) and outcome.code is Refusal.MAY_BE_A_HAND
        return row != self._signalled and not dealing and self._until >= self._since + HOLD_SECONDS

    def note(self, round: Round) -> None:
        """This round's row was revealed. If that is taken back, it is not signalled again."""
        self._signalled = _certain_row(round) or self._signalled


def _certain_row(round: Round) -> _Row | None:
    reading = round.position.reading
    return None if round.hitch or reading is None else (round.trick.round, reading.row)


def hint(snapshot: Snapshot) -> str:
    """What would help. It never speaks of the order's meaning, or names the hidden card."""
    round = snapshot.round
    hitch, phase, deal = round.hitch, round.position.phase, round.cards.deal
    taken = len(deal.table.sightings) if deal.in_turn else 0
    by_hand = round.intake is Intake.TYPED or round.no_picture
    if hitch is None:
        return "" if round.intake is Intake.TYPED else "I see them. Hold still…"
    if phase in _HINTS:
        return _HINTS[phase]
    whole_hand = not taken if deal.in_turn else len(deal.table.faces) >= round.trick.row_size
    if phase is Phase.HAND and whole_hand:
        return "Take your card away, and show me the other four."
    if hitch.code in ORDER_DOUBTS:
        return "Hold the four cards up as a fan."
    if isinstance(hitch.code, Doubt):
        return hitch.on_page()
    if phase not in (Phase.WAITING, Phase.HAND, Phase.READY, Phase.FINISHED):
        return "Something clouds these cards."
    if taken >= round.trick.row_size:
        return ""
    if by_hand:
        return f"Tap the rank and the suit of the {'next' if taken else 'first'} card."
    if round.intake is Intake.SINGLY:
        return "Now the next card." if taken else "Show me the cards, one at a time."
    return "Point me at the four cards, and hold still."
