"""Which state stands: when one is issued, kept, and withdrawn."""

from collections import Counter
from dataclasses import dataclass, replace

from cheney.vision.table import Doubt, Order, Table
from cheney.vision.track.belief import Belief
from cheney.vision.track.motion import Glimpse
from cheney.vision.track.rest import HOLD, Rest
from cheney.vision.track.states import Lie, States, doubting, with_each

# Seconds for which a state outlasts readings that do not bear it out.
_IF_MOVED, _IF_UNMOVED, _IF_COVERED = 0.2, 1.0, 4.0

# Seconds before cards that cannot be answered are reported: at rest, and in any case.
_DOUBTFUL, _RESTLESS = 0.3, 0.9
_SOMETHING = 0.04  # of the picture


@dataclass(frozen=True, slots=True)
class Settled:
    """A state of the table. If it has not come to rest, its first doubt says why."""

    table: Table
    time: float
    """That of the frame on which the state was issued."""
    covered: bool = False
    """A card has not been seen in its place since it was covered, so nothing may be revealed."""


class Standing:
    """Weighs each belief against the state that was last issued."""

    def __init__(self, states: States) -> None:
        self.state: Settled | None = None
        self.in_question = True
        """The last reading did not bear the state out, or may soon settle into another."""
        self._states, self._rest = states, Rest(states)
        self._belief: Belief | None = None
        self._issued = Table()
        self._questioned_at = self._borne_out_at = self._same_cards_since = 0.0
        self._bare: _BareTable | None = None

    def weigh(self, belief: Belief, glimpse: Glimpse) -> Settled | None:
        """Take the next reading, and give the new state if there is one."""
        if self._belief is None or not self.in_question:
            self._questioned_at = belief.time
        if self._belief is None or belief.cards != self._belief.cards:
            self._same_cards_since = belief.time
        self._belief, self.in_question = belief, True
        self._rest.note(belief, glimpse)
        if belief.faces:
            self._bare = None
        if (
            self._bare
            and self._bare.is_occupied(glimpse, belief, self._rest.calm_since)
            and not belief.table.sightings
        ):
            table = None if self._issued.doubts else Table(doubts=(Doubt.NO_CARD,))
            self.in_question = False
        elif self.state and self._states.is_clear(self.state.table):
            table = self._against_clear(belief, self.state)
        else:
            table = self._against_doubtful(belief)
        if table and not (table.doubts or belief.faces or (self._bare and not table.sightings)):
            is_clear = not self._issued.faces or belief.time - self._rest.calm_since >= HOLD
            self._bare = _BareTable(glimpse, belief, is_clear)
        return None if table is None else self._issue(table, belief)

    def conclude(self, time: float) -> Settled | None:
        """There are no more readings. If no state stands, give one that says why."""
        if self.state or self._belief is None:
            return None
        return self._issue(self._unanswerable(self._belief), replace(self._belief, time=time))

    def carry(self, glimpse: Glimpse, earlier: Glimpse) -> None:
        """Move the state's cards with the drift."""
        if self.state and glimpse.has_drifted_from(earlier):
            table = with_each(self.state.table, lambda seen: glimpse.carry(seen, earlier))
            self.state = replace(self.state, table=table)

    def _issue(self, table: Table, belief: Belief) -> Settled:
        self.state, self._issued = Settled(table, belief.time, belief.covered), table
        self.in_question = not self._states.is_clear(table) and self._is_promising(belief)
        self._borne_out_at = self._questioned_at = belief.time
        return self.state

    def _against_clear(self, belief: Belief, state: Settled) -> Table | None:
        """A state that could be answered is kept for as long as its cards are."""
        table, lie = belief.table, self._states.lie(state.table)
        same_cards = belief.cards == Counter(state.table.cards)
        if same_cards and belief.whole and self._states.bears_out(table, state.table):
            # A fan that only just counts as one must not flicker between the two.
            order = Order.FAN if state.table.order is Order.FAN and lie is Lie.ROW else table.order
            clear = replace(table, doubts=(), row_doubts=state.table.row_doubts, order=order)
            self.state = replace(state, table=clear, covered=belief.covered)
            self._borne_out_at = belief.time
            self.in_question = (
                lie is Lie.HAND
                and table.cards != self._issued.cards
                and belief.resting_since > state.time
                and not table.doubts
            )
            self._questioned_at = belief.time
            return table if self.in_question and self._rest.has_settled() else None
        if belief.covered:
            patience = _IF_COVERED
        elif belief.whole and belief.resting_since > self._borne_out_at and lie is Lie.ROW:
            patience = _IF_MOVED
        else:
            patience = _IF_UNMOVED
        if same_cards and belief.time - self._questioned_at < patience:
            stirred = self._rest.calm_since > self._borne_out_at
            belied = bool(Counter(table.cards) - belief.cards)
            # A hand of five is often held, and stirs all the time. Its cue reveals nothing.
            unsafe = belied or (lie is not Lie.HAND and (belief.whole or stirred))
            self.state = replace(state, covered=belief.covered or unsafe)
            return table if stirred and self._rest.has_settled() else None
        self.state = None
        if not same_cards:
            self._questioned_at = max(self._questioned_at, belief.time - _DOUBTFUL)
        return self._against_doubtful(belief)

    def _against_doubtful(self, belief: Belief) -> Table | None:
        """A state that gives no answer stands until the next one, but says what is seen."""
        if self._rest.has_settled(in_any_order=True):
            return belief.table
        table, state = self._unanswerable(belief), self.state
        if state and self._states.key(table) == self._states.key(state.table):
            self.state = replace(state, table=table, covered=belief.covered)
            self.in_question = self._is_promising(belief)
            self._questioned_at = belief.time
            return None
        if state:  # the performer may have vouched for it
            self.state = replace(state, covered=True)
        if belief.time - self._questioned_at >= _RESTLESS:
            return table
        if state and belief.cards == Counter(state.table.cards):
            return None
        since = max(self._same_cards_since, self._rest.clear_at)
        if self._states.lie(table) in (Lie.ROW, Lie.GRID):
            since = max(since, belief.resting_since, self._rest.calm_since)
        return table if belief.faces and belief.time - since >= _DOUBTFUL else None

    def _unanswerable(self, belief: Belief) -> Table:
        """What is seen, with the reason why it has not settled."""
        table = belief.summary
        if not self._states.is_clear(table):
            return table
        suspicion = belief.suspicion if self._states.lie(table) is Lie.ROW else None
        return doubting(table, Doubt.COVERED if belief.covered else suspicion or Doubt.UNSETTLED)

    def _is_promising(self, belief: Belief) -> bool:
        """Whether the cards have just been read clearly, so that they may soon settle."""
        return belief.time - self._rest.clear_at < _DOUBTFUL


class _BareTable:
    """Notices something that comes over a table with no faces, and is not found to be a card."""

    def __init__(self, glimpse: Glimpse, belief: Belief, is_clear: bool) -> None:
        self._picture, self._backs = glimpse, belief.table.sightings
        self._cleared_at = self._bare_at = belief.time
        self._is_clear = is_clear

    def is_occupied(self, glimpse: Glimpse, belief: Belief, calm_since: float) -> bool:
        time = belief.time
        if not self._is_clear:  # the arm that took the last card may be on its way out
            self._is_clear = time - calm_since >= HOLD or time - self._cleared_at >= _RESTLESS
            self._picture = glimpse
        if glimpse.changed_beyond(self._picture, self._backs) < _SOMETHING:
            self._bare_at = time
        return time - self._bare_at >= _RESTLESS
