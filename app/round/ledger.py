"""Telling one deal from the next, so that each is counted once and a spent row is not read."""

from dataclasses import dataclass, replace

from cheney.round.deal import NEW_DEAL, Entry, Hand, InPlay, has_row, is_clear, laid, strangers
from cheney.round.deciding import row_of
from cheney.round.outcomes import Declined
from cheney.round.position import Phase
from cheney.tricks.five_card.trick import Trick
from cheney.vision.table import ORDER_DOUBTS, Table


@dataclass(frozen=True, slots=True)
class Ledger:
    """The cards of this deal and of the one before."""

    played: Hand = ()
    """The cards of this deal, from the time that its hand or its row was first seen whole."""
    row: tuple[Entry, ...] = ()
    """The last row of this deal that was fit to reveal."""
    spent: Hand | None = None
    """The last round's cards, for as long as they must not be read."""
    cleared: bool = False
    """Whether the table has been bare since that row was seen, or those cards were spent."""

    def watching(self, table: Table, trick: Trick) -> "Ledger":
        """Note a bare table, or one with other cards.

        The spent cards may then be played again, unless the round's number changes their meaning:
        a covered lens looks bare too.
        """
        bare = is_clear(table) and not table.faces and not has_row(table, trick)
        gone = bare or (_is_whole(table, trick) and not self.is_spent(InPlay(table), trick))
        spent = None if gone and not trick.follows_round else self.spent
        return replace(self, spent=spent, cleared=self.cleared or bare)

    def is_spent(self, deal: InPlay, trick: Trick) -> bool:
        """Whether these are the last round's cards, allowing for one misreading."""
        table = deal.table
        if self.spent is None or table.grid:
            return False
        if not table.faces:
            return has_row(table, trick)
        if self.played and not strangers(table.cards, (*self.played, *(deal.hand or ()))):
            return False
        is_part = len(table.faces) < trick.row_size
        if is_part and (self.cleared or self.played or deal.in_turn):
            return False
        return len(strangers(table.cards, self.spent)) < min(NEW_DEAL, len(table.faces))

    def is_new_deal(self, deal: InPlay, trick: Trick, revealed: bool) -> bool:
        """Whether a whole hand or row has come that cannot belong to the deal before it."""
        table, row = deal.table, laid(deal.table, trick)
        if not (self.played or self.row) or not _is_whole(table, trick):
            return False
        known = (*self.played, *deal.hand) if row and deal.hand else self.played
        others = strangers(table.cards, known)
        finished = self.cleared and (revealed or self.row)
        if trick.turns_cards and finished and row not in ((), self.row):
            # Such a row may show a single face, or none: it is new if the last one was finished.
            return bool(others) or revealed or deal.hand is None
        return len(others) >= NEW_DEAL

    def noting(self, deal: InPlay, trick: Trick, phase: Phase) -> "Ledger":
        """Count the deal once its hand, or a row that the act can read, has been seen."""
        table = deal.table
        counts = phase not in (Phase.WAITING, Phase.UNPLAYABLE, Phase.STRANGER)
        if not (phase is Phase.READY or (counts and _is_whole(table, trick))):
            return self
        # Capped, so that a hand which is replaced card by card becomes a new deal.
        room = max(0, trick.hand_size - len(self.played))
        noted = replace(self, played=self.played + strangers(table.cards, self.played)[:room])
        if phase is Phase.READY:
            return replace(noted, row=laid(table, trick), cleared=False)
        # What passed for a row before the hand was whole was only a pause in dealing.
        is_another_try = self.cleared and len(table.faces) == trick.hand_size
        return replace(noted, row=(), cleared=False) if noted != self or is_another_try else noted

    def allowing(self, cards: Hand) -> "Ledger":
        """Take a correction's cards into the deal, so that correcting never begins another."""
        return replace(self, played=self.played and self.played + strangers(cards, self.played))

    def turned(self, spent: Hand = ()) -> "Ledger":
        """The ledger with no deal in play, and these cards spent if there are any."""
        return Ledger(spent=spent) if spent else Ledger(spent=self.spent, cleared=self.cleared)


def _is_whole(table: Table, trick: Trick) -> bool:
    """Whether the table is a hand or a row, beyond any doubt but that of its order."""
    if table.grid or not is_clear(table):
        return False
    slots = row_of(table, trick)
    is_row = not isinstance(slots, Declined) or slots.code in ORDER_DOUBTS
    return (is_row and has_row(table, trick)) or len(table.faces) == trick.hand_size
