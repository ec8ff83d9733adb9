"""The rows of a deal: when each came to rest, and how long it lay."""

from dataclasses import replace

from cheney.pipeline.deal import Deal, Milestone, RestingRow
from cheney.pipeline.open_deals import OpenDeals
from cheney.pipeline.snapshot import Tracking
from cheney.round import Check, Declined, Round
from cheney.round.deal import has_row, is_clear, laid
from cheney.round.deciding import row_of
from cheney.round.position import Phase
from cheney.tricks.cards import AnyCard
from cheney.vision.table import ORDER_DOUBTS
from cheney.vision.track.settle import Settled

UNREAD_ROUND_SECONDS = 1.0
"""Cards that cannot be read, and a row with no hand, count as a round after lying this long."""


class RowFollower:
    """Adds each new row to its deal, and extends the row's time for as long as it lies."""

    def __init__(self, deals: OpenDeals) -> None:
        self._deals = deals
        self.is_lying = False
        """The state that stands shows the deal's last row."""
        self.after_part = False
        """The state before showed some cards, but too few for a row."""
        self.as_cleared: Deal | None = None
        """The deal as it was when its row was cleared away, while its hand may be dealt again."""
        self._unordered: tuple[frozenset[AnyCard], float] | None = None
        """A row whose order is in question, and when it came to rest."""

    def clear(self) -> None:
        """The table is bare."""
        self._unordered = None
        if (first := self._deals.first) and first.rows:
            self.as_cleared = first

    def with_row(self, deal: Deal, round: Round, state: Settled, tracking: Tracking) -> Deal:
        """The deal with the row that the round now holds, if that is a new one."""
        in_play, position, trick = round.cards.deal, round.position, round.trick
        table, outcome = in_play.table, position.outcome
        if not (has_row(table, trick) and is_clear(table)):
            return deal
        # The tracker times neither backs nor the taking away of a card.
        timed = not in_play.left_lying and len(table.faces) == trick.row_size
        time = came_to_rest(deal, state, tracking) if timed else state.time
        if self._unordered and self._unordered[0] == frozenset(table.cards):
            time = min(time, self._unordered[1])
        if isinstance(outcome, Declined) and outcome.code in ORDER_DOUBTS:
            self._unordered = frozenset(table.cards), time
            return deal
        slots = row_of(table, trick)
        alone = not (in_play.hand or in_play.left_lying or isinstance(slots, Declined))
        if not (alone or position.phase in (Phase.READY, Phase.WRONG_ROW)):
            return deal
        slots = outcome.slots if isinstance(outcome, Check) else slots
        assert not isinstance(slots, Declined)
        cards = laid(replace(table, sightings=slots, row=slots), trick)
        self.is_lying, self._unordered = True, None
        if deal.rows and deal.rows[-1].cards == cards:
            was_cleared = self.as_cleared and self.as_cleared.rows[-1].cards == cards
            if was_cleared and not self.after_part:  # it was only out of sight
                self.as_cleared = None
            return deal
        growing = alone and (self.after_part or in_play.in_turn) and not table.face_down
        row = RestingRow(
            cards, outcome, time, state.time, in_play.left_lying, in_play.in_turn, growing
        )
        deal = replace(deal, rows=(*deal.rows, row), counts=deal.counts or not alone or row.held)
        self._deals.note(Milestone.ROW_LAID, deal)
        return deal

    def still_lying(self, deal: Deal, time: float) -> Deal:
        """The deal once its last row has lain untouched until this time."""
        row = replace(deal.rows[-1], until=time)
        counts = deal.counts or row.seconds >= UNREAD_ROUND_SECONDS
        deal = replace(deal, rows=(*deal.rows[:-1], row), counts=counts)
        if row.held and self.as_cleared is not None:
            mended = isinstance(row.outcome, Check) and row.outcome.verdict.correct
            self.as_cleared = None if mended else deal
        return deal


def came_to_rest(deal: Deal, state: Settled, tracking: Tracking) -> float:
    """When the last card in view stopped moving. A table settles some time after that."""
    since = {seen.card: time for seen, time in tracking.resting}
    times = [since.get(card, state.time) for card in state.table.cards]
    return max(deal.began, max(times, default=state.time))
