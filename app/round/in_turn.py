"""Taking cards in one at a time: held up, dealt onto a pile, or entered by hand."""

from dataclasses import dataclass, field, replace

from cheney.round import words
from cheney.round.deal import Correctable, Entry, Hand, InPlay, RoundError, strangers
from cheney.round.outcomes import Declined
from cheney.round.typed import table_of
from cheney.tricks.cards import DOWN, JOKER, Down
from cheney.tricks.five_card.trick import Trick
from cheney.vision.table import CAMERA_DOUBTS, Doubt, Table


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

    def watching(self, table: Table) -> "InTurn":
        """Take a card that has just come into view."""
        must_clear = self.must_clear and bool(table.faces or table.unread)
        looked = replace(self, in_view=table, must_clear=must_clear, problem=None)
        if self._full or must_clear:
            return looked
        taken = [entry for entry in self._after_hand if not isinstance(entry, Down)]
        come = strangers(table.cards, self.in_view.cards)
        new: list[Entry] = [card for card in come if card == JOKER or card not in taken]
        # The edges of a pile show cards that cannot be read now, but were when they lay on top.
        buried = table.unread <= len(strangers(taken, table.cards))
        if not buried or set(table.doubts) - {Doubt.UNREAD, *CAMERA_DOUBTS}:
            doubts = [doubt for doubt in table.doubts if doubt is not Doubt.UNREAD]
            problem = Declined(doubts[0] if doubts else Doubt.UNREAD)
        elif len(new) > 1 and not self._can_take_together(len(new)):
            problem = words.SEVERAL
        else:
            lone_back = table.face_down == len(table.sightings) == 1
            if lone_back and not self.in_view.sightings and self._takes_backs:
                new = [DOWN]
            return looked._taking(*new) if new else looked
        return replace(looked, in_view=self.in_view, problem=problem)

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
        return replace(self, entries=(*entries[:place], entry, *entries[place + 1 :]))

    def undoing(self) -> "InTurn":
        """Forget the last card. It is taken again only once it has left the picture."""
        return replace(self, entries=self.entries[:-1], must_clear=False, problem=None)

    def _taking(self, *entries: Entry) -> "InTurn":
        taken = replace(self, entries=self.entries + entries, problem=None)
        just_a_hand = taken.hand is not None and not taken._after_hand
        return replace(taken, must_clear=just_a_hand and bool(self.in_view.faces))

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
