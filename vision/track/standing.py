"""Deciding when a state of the table is issued, kept and withdrawn."""

from collections import Counter
from dataclasses import dataclass, replace

from cheney.vision.table import Doubt, Order, Table
from cheney.vision.track.belief import Belief
from cheney.vision.track.motion import Thumbnail
from cheney.vision.track.rest import HOLD_SECONDS, RestDetector
from cheney.vision.track.states import StateRules, TableKind, map_cards, with_doubt

# Seconds for which a state outlasts readings that do not confirm it.
_KEEP_IF_MOVED, _KEEP_IF_UNMOVED, _KEEP_IF_COVERED = 0.2, 1.0, 4.0

# Seconds before cards that cannot be answered are reported: at rest, and in any case.
_REPORT_AT_REST, _REPORT_AT_LATEST = 0.3, 0.9
_OCCUPIED_SHARE = 0.04  # of the picture


@dataclass(frozen=True, slots=True)
class Settled:
    """A state of the table. If it has not come to rest, its first doubt says why."""

    table: Table
    time: float
    """That of the frame on which the state was issued."""
    covered: bool = False
    """A card has not been seen in its place since it was covered, so nothing may be revealed."""


class StateKeeper:
    """Compares each reading with the state that was last issued, and keeps or replaces it."""

    def __init__(self, rules: StateRules) -> None:
        self.state: Settled | None = None
        self.unconfirmed = True
        """The last reading did not confirm the state, or may soon settle into another."""
        self._rules, self._rest = rules, RestDetector(rules)
        self._belief: Belief | None = None
        self._issued = Table()
        self._unconfirmed_since = self._confirmed_at = self._same_cards_since = 0.0
        self._bare: _EmptyTableWatch | None = None

    def update(self, belief: Belief, thumbnail: Thumbnail) -> Settled | None:
        """Take the next reading, and give the new state if there is one."""
        if self._belief is None or not self.unconfirmed:
            self._unconfirmed_since = belief.time
        if self._belief is None or belief.cards != self._belief.cards:
            self._same_cards_since = belief.time
        self._belief, self.unconfirmed = belief, True
        self._rest.note(belief, thumbnail)
        if belief.faces:
            self._bare = None
        if (
            self._bare
            and self._bare.is_occupied(thumbnail, belief, self._rest.still_since)
            and not belief.table.sightings
        ):
            table = None if self._issued.doubts else Table(doubts=(Doubt.NO_CARD,))
            self.unconfirmed = False
        elif self.state and self._rules.is_clear(self.state.table):
            table = self._update_clear(belief, self.state)
        else:
            table = self._update_doubtful(belief)
        if table and not (table.doubts or belief.faces or (self._bare and not table.sightings)):
            is_clear = (
                not self._issued.faces or belief.time - self._rest.still_since >= HOLD_SECONDS
            )
            self._bare = _EmptyTableWatch(thumbnail, belief, is_clear)
        return None if table is None else self._issue(table, belief)

    def conclude(self, time: float) -> Settled | None:
        """There are no more readings. If no state stands, give one that says why."""
        if self.state or self._belief is None:
            return None
        return self._issue(self._table_with_reason(self._belief), replace(self._belief, time=time))

    def carry(self, thumbnail: Thumbnail, earlier: Thumbnail) -> None:
        """Move the state's cards with the drift."""
        if self.state and thumbnail.has_drifted_from(earlier):
            table = map_cards(self.state.table, lambda seen: thumbnail.carry(seen, earlier))
            self.state = replace(self.state, table=table)

    def _issue(self, table: Table, belief: Belief) -> Settled:
        self.state, self._issued = Settled(table, belief.time, belief.covered), table
        self.unconfirmed = not self._rules.is_clear(table) and self._may_settle_soon(belief)
        self._confirmed_at = self._unconfirmed_since = belief.time
        return self.state

    def _update_clear(self, belief: Belief, state: Settled) -> Table | None:
        """A state that could be answered is kept for as long as its cards are."""
        table, kind = belief.table, self._rules.kind(state.table)
        same_cards = belief.cards == Counter(state.table.cards)
        if same_cards and belief.complete and self._rules.confirms(table, state.table):
            # A fan that only just counts as one must not flicker between the two.
            order = (
                Order.FAN
                if state.table.order is Order.FAN and kind is TableKind.ROW
                else table.order
            )
            clear = replace(table, doubts=(), row_doubts=state.table.row_doubts, order=order)
            self.state = replace(state, table=clear, covered=belief.covered)
            self._confirmed_at = belief.time
            self.unconfirmed = (
                kind is TableKind.HAND
                and table.cards != self._issued.cards
                and belief.resting_since > state.time
                and not table.doubts
            )
            self._unconfirmed_since = belief.time
            return table if self.unconfirmed and self._rest.has_settled() else None
        if belief.covered:
            timeout = _KEEP_IF_COVERED
        elif (
            belief.complete and belief.resting_since > self._confirmed_at and kind is TableKind.ROW
        ):
            timeout = _KEEP_IF_MOVED
        else:
            timeout = _KEEP_IF_UNMOVED
        if same_cards and belief.time - self._unconfirmed_since < timeout:
            motion = self._rest.still_since > self._confirmed_at
            contradicted = bool(Counter(table.cards) - belief.cards)
            # A hand of five is often held, and moves all the time. Its cue reveals nothing.
            unsafe = contradicted or (kind is not TableKind.HAND and (belief.complete or motion))
            self.state = replace(state, covered=belief.covered or unsafe)
            return table if motion and self._rest.has_settled() else None
        self.state = None
        if not same_cards:
            self._unconfirmed_since = max(self._unconfirmed_since, belief.time - _REPORT_AT_REST)
        return self._update_doubtful(belief)

    def _update_doubtful(self, belief: Belief) -> Table | None:
        """A state that gives no answer stands until the next one, but says what is seen."""
        if self._rest.has_settled(in_any_order=True):
            return belief.table
        table, state = self._table_with_reason(belief), self.state
        if state and self._rules.key(table) == self._rules.key(state.table):
            self.state = replace(state, table=table, covered=belief.covered)
            self.unconfirmed = self._may_settle_soon(belief)
            self._unconfirmed_since = belief.time
            return None
        if state:  # the performer may have vouched for it
            self.state = replace(state, covered=True)
        if belief.time - self._unconfirmed_since >= _REPORT_AT_LATEST:
            return table
        if state and belief.cards == Counter(state.table.cards):
            return None
        since = max(self._same_cards_since, self._rest.clear_at)
        if self._rules.kind(table) in (TableKind.ROW, TableKind.GRID):
            since = max(since, belief.resting_since, self._rest.still_since)
        return table if belief.faces and belief.time - since >= _REPORT_AT_REST else None

    def _table_with_reason(self, belief: Belief) -> Table:
        """What is seen, with the reason why it has not settled."""
        table = belief.summary
        if not self._rules.is_clear(table):
            return table
        if belief.covered:
            return with_doubt(table, Doubt.COVERED)
        is_row = self._rules.kind(table) is TableKind.ROW
        doubt = (belief.missing_card_doubt or self._rest.flickering_doubt) if is_row else None
        return with_doubt(table, doubt or Doubt.UNSETTLED)

    def _may_settle_soon(self, belief: Belief) -> bool:
        """Whether the cards have just been read clearly, so that they may soon settle."""
        return belief.time - self._rest.clear_at < _REPORT_AT_REST


class _EmptyTableWatch:
    """Notices something that comes over a table with no faces, and is not found to be a card."""

    def __init__(self, thumbnail: Thumbnail, belief: Belief, is_clear: bool) -> None:
        self._picture, self._backs = thumbnail, belief.table.sightings
        self._cleared_at = self._bare_at = belief.time
        self._is_clear = is_clear

    def is_occupied(self, thumbnail: Thumbnail, belief: Belief, still_since: float) -> bool:
        time = belief.time
        if not self._is_clear:  # the arm that took the last card may be on its way out
            self._is_clear = (
                time - still_since >= HOLD_SECONDS or time - self._cleared_at >= _REPORT_AT_LATEST
            )
            self._picture = thumbnail
        if thumbnail.changed_beyond(self._picture, self._backs) < _OCCUPIED_SHARE:
            self._bare_at = time
        return time - self._bare_at >= _REPORT_AT_LATEST
