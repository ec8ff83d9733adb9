"""Taking cards in one at a time: held up, dealt onto a pile, or entered by hand."""

import math
from dataclasses import dataclass, field, replace
from itertools import pairwise

from cheney.round import words
from cheney.round.deal import (
    NEW_DEAL,
    Correctable,
    Entry,
    Hand,
    InPlay,
    RoundError,
    is_clear,
    strangers,
)
from cheney.round.outcomes import Declined
from cheney.round.typed import table_of
from cheney.tricks.cards import DOWN, JOKER, Down
from cheney.tricks.errors import CheneyError
from cheney.tricks.five_card.trick import Trick
from cheney.vision.table import CAMERA_DOUBTS, Doubt, Table

_ARRIVALS_KEPT = 24
_SLOWEST_BEATS = 2
"""A gap this many times as long as that between a deal's cards is a pause between deals."""
_LONGEST_WAIT = 4.0  # seconds


@dataclass(frozen=True, slots=True)
class Arrival:
    """Cards that came into view together, whether or not they were taken."""

    cards: tuple[Entry, ...]
    time: float
    after: int
    """How many cards had been taken before."""


@dataclass(frozen=True)
class InTurn:
    """Cards in the order in which they came: a row alone, or a hand and then its row."""

    trick: Trick
    needs_hand: bool
    entries: tuple[Entry, ...] = ()
    in_view: Table = field(default_factory=Table)
    """What the camera saw last. A card is taken when it comes into view."""
    must_clear: bool = False
    """The hand is still in view. Taking its pile apart would look like laying a row."""
    problem: Declined | None = None
    """Why what is in view was not taken."""
    arrivals: tuple[Arrival, ...] = ()
    """What the camera has seen come, since the performer last corrected it."""

    @property
    def hand(self) -> Hand | None:
        """The first cards, once they are a whole hand."""
        size = self.trick.hand_size
        first = tuple(entry for entry in self.entries[:size] if not isinstance(entry, Down))
        return first if len(first) == size else None

    @property
    def deal(self) -> InPlay:
        """The cards so far."""
        return InPlay(table_of(self._after_hand), self.hand, in_turn=True)

    @property
    def seen(self) -> list[Correctable]:
        """Every card taken, in order."""
        later = "The row" if self.hand else "In order (tap to correct)"
        return [
            *(Correctable("The hand", card) for card in self.hand or ()),
            *(Correctable(later, entry) for entry in self._after_hand),
        ]

    @property
    def passed_over(self) -> Hand:
        """The cards in view that were not taken, as they were undone or are the last round's."""
        taken = [entry for entry in self.entries if not isinstance(entry, Down)]
        return () if self._full else strangers(self.in_view.cards, taken)

    @property
    def next_due(self) -> float:
        """Until when the cards so far may be only the first of a hand."""
        times = [arrival.time for arrival in self.arrivals[-4:]]
        if self.hand or self._full or not times:
            return -math.inf
        beat = max((later - earlier for earlier, later in pairwise(times)), default=0)
        return times[-1] + min(_SLOWEST_BEATS * beat, _LONGEST_WAIT)

    def watching(self, table: Table, time: float = 0, closed: bool = False) -> "InTurn":
        """Take a card that has just come into view. A `closed` deal only notes that it came."""
        must_clear = self.must_clear and bool(table.faces or table.unread)
        looked = replace(self, in_view=table, must_clear=must_clear, problem=None)
        come: tuple[Entry, ...] = strangers(table.cards, self.in_view.cards)
        if table.face_down == len(table.sightings) == 1 and not self.in_view.sightings:
            come = (DOWN,) if self.trick.turns_cards else ()
        if come and len(table.faces) == self.trick.hand_size and is_clear(table):
            others = strangers(table.cards, self._own)
            if len(others) >= NEW_DEAL and len(self.entries) >= self.trick.row_size:
                return replace(looked, arrivals=(Arrival(table.cards, time, len(self.entries)),))
            if self.hand and not (others or closed or self.in_view.faces):  # another try
                return replace(looked, entries=table.cards, must_clear=True, arrivals=())
        doubt = self._doubt(table)
        if come and not doubt:
            arrival = Arrival(come, time, len(self.entries))
            looked = replace(looked, arrivals=(*self.arrivals, arrival)[-_ARRIVALS_KEPT:])
        if closed or self._full or must_clear:
            return replace(looked, in_view=self.in_view) if doubt else looked
        new = [card for card in come if card in (JOKER, DOWN) or card not in self._after_hand]
        new = [card for card in new if card != DOWN or self._takes_backs]
        if doubt or (len(new) > 1 and not self._can_take_together(len(new))):
            problem = Declined(doubt) if doubt else words.SEVERAL
            return replace(self, must_clear=must_clear, problem=problem)
        return looked._taking(*new) if new else looked

    def next_deal(self, revealed: Hand = ()) -> tuple[Arrival, ...]:
        """The arrivals that belong to another deal, once two cards have come that cannot be ours.

        Cards just before those two may be of that deal too. The rhythm of the showing tells.
        """
        arrivals, own = self.arrivals, {*self._own, *revealed, DOWN}
        foreign: dict[Entry, int] = {}
        for at, arrival in enumerate(arrivals):
            if arrival.after >= self.trick.row_size:
                foreign = {card: at for card in arrival.cards if card not in own} | foreign
        if len(foreign) < NEW_DEAL:
            return ()
        start, second = sorted(foreign.values())[:2]
        beat = arrivals[second].time - arrivals[start].time
        while start and self._may_open_a_deal(earlier := arrivals[start - 1]):
            gap = arrivals[start].time - earlier.time
            waited = earlier.time - arrivals[start - 2].time if start > 1 else 0
            if gap > _SLOWEST_BEATS * beat and not (self._is_odd_fifth(earlier) and gap < waited):
                break
            start -= 1
        return arrivals[start:]

    def replaying(self, arrivals: tuple[Arrival, ...], in_view: Table) -> "InTurn":
        """Take cards that came while they were thought to be of the deal before."""
        cards = self
        for arrival in arrivals:
            cards = cards.watching(Table()).watching(table_of(arrival.cards), arrival.time)
        return cards if cards.problem else replace(cards, in_view=in_view)

    def entering(self, entry: Entry) -> "InTurn":
        """Take a card from the performer."""
        if self._full:
            raise RoundError("The row is complete. Undo a card, or tap one to correct it.")
        if isinstance(entry, Down) and not self._takes_backs:
            raise RoundError("A face-down card has no place here. Name the card.")
        if entry not in (DOWN, JOKER) and entry in self._after_hand:
            raise RoundError(f"{entry} is there already. Give each card once.")
        return self._taking(entry)

    def laying(self, row: tuple[Entry, ...]) -> "InTurn":
        """Take the whole of the hand's row at once."""
        if self.hand is None or len(row) != self.trick.row_size:
            raise RoundError("Enter the hand first, a card at a time.")
        return replace(self, entries=(*self.hand, *row))

    def correcting(self, place: int, entry: Entry) -> "InTurn":
        """Take the performer's word for what one of `seen` is."""
        hand, entries = self.hand or (), self.entries
        in_hand = place < len(hand)
        if isinstance(entry, Down) and (in_hand or (self.needs_hand and not hand)):
            raise RoundError("A hand has no face-down card. Name the card.")
        others = hand if in_hand else self._after_hand
        if entry not in (DOWN, JOKER, entries[place]) and entry in others:
            raise RoundError(f"{entry} is there already. Give each card once.")
        return replace(self, entries=(*entries[:place], entry, *entries[place + 1 :]), arrivals=())

    def undoing(self) -> "InTurn":
        """Forget the last card. It is taken again only once it has left the picture."""
        return replace(self, entries=self.entries[:-1], must_clear=False, problem=None, arrivals=())

    def _taking(self, *entries: Entry) -> "InTurn":
        taken = replace(self, entries=self.entries + entries, problem=None)
        just_a_hand = taken.hand is not None and not taken._after_hand
        return replace(taken, must_clear=just_a_hand and bool(self.in_view.faces))

    def _doubt(self, table: Table) -> Doubt | None:
        """Why no card can be taken from this table."""
        # The edges of a pile show cards that cannot be read now, but were when they lay on top.
        taken = [entry for entry in self._after_hand if not isinstance(entry, Down)]
        buried = table.unread <= len(strangers(taken, table.cards))
        doubts = [doubt for doubt in table.doubts if doubt is not Doubt.UNREAD]
        if buried and CAMERA_DOUBTS.issuperset(doubts):
            return None
        return doubts[0] if doubts else Doubt.UNREAD

    def _may_open_a_deal(self, arrival: Arrival) -> bool:
        """Whether this deal could have been complete when these cards came."""
        trick = self.trick
        if self.hand and self._full and not strangers(self.deal.table.cards, self.hand):
            return arrival.after >= trick.hand_size + trick.row_size
        return arrival.after >= (trick.hand_size if self.needs_hand else trick.row_size)

    def _is_odd_fifth(self, arrival: Arrival) -> bool:
        """Whether this card made a hand of a row, and is not that row's hidden card turned up."""
        row = self.entries[: self.trick.row_size]
        if arrival.after != len(row) or arrival.cards[0] in row:
            return False
        try:
            return self.trick.reveal(row).hidden != arrival.cards[0]
        except CheneyError:
            return True

    @property
    def _own(self) -> Hand:
        """The hand, or else the faces of the row."""
        return self.hand or self.deal.table.cards

    @property
    def _after_hand(self) -> tuple[Entry, ...]:
        return self.entries[len(self.hand or ()) :]

    @property
    def _takes_backs(self) -> bool:
        """Whether the next card may be a face-down one."""
        has_room = len(self._after_hand) < self.trick.row_size
        return self.trick.turns_cards and has_room and bool(self.hand or not self.needs_hand)

    @property
    def _full(self) -> bool:
        """Four faces with no hand before them are not full: a fifth would make them a hand."""
        cannot_be_hand = self.hand is not None or DOWN in self.entries
        return cannot_be_hand and len(self._after_hand) >= self.trick.row_size

    def _can_take_together(self, count: int) -> bool:
        """The order of a hand means nothing, so its cards may come together."""
        total, size = len(self.entries) + count, self.trick.hand_size
        return DOWN not in self.entries and (total == size or (self.needs_hand and total < size))
