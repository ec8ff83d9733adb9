"""The round's events around the reveal: the lock, the outs, the second try and the explanation."""

from dataclasses import replace
from typing import TypeVar

from cheney.round import events as on
from cheney.round.deal import NEW_DEAL, RoundError
from cheney.round.revelation import Revelation
from cheney.round.state import RoundState
from cheney.vision.table import Table

State = TypeVar("State", bound=RoundState)


def around_the_reveal(round: State, event: on.Event) -> State | None:
    """The round after such an event. None for an event that is about the cards."""
    revealed = round.revealed
    match event:
        case on.Locked() if round.can_lock or (round.locked and not revealed):
            return replace(round, locked=round.position, stalling=False)
        case on.Locked():
            raise RoundError("Only a row that is read with certainty can be locked.")
        case on.OutTaken(out, card) if out in round.outs and card in (None, *round.outs[out].cards):
            return replace(round, revealed=round.outs[out], stalling=False)
        case on.CardNamed(card) if round.stuck:
            return replace(round, revealed=Revelation.of_card(card), stalling=False)
        case on.OutTaken() | on.CardNamed():
            raise RoundError("That out is not open now. Signal, and look again.")
        case on.Missed() if revealed and not round.folding:
            missed = round.missed + revealed.cards
            return replace(round, revealed=None, locked=None, slide=0, missed=missed)
        case on.Missed():
            raise RoundError("A second try needs a card that was revealed.")
        case on.Explained() if revealed and revealed.slides:
            return replace(round, slide=0 if round.slide else 1)
        case on.Explained():
            raise RoundError("Only what was revealed from a row or a grid can be explained.")
        case on.Undone():
            return _taken_back(round)
        case on.Corrected() | on.Entered() | on.RowEntered() if round.locked and not revealed:
            raise RoundError("The row is locked. Unlock it to change a card.")
    return None


def breaks_the_lock(round: RoundState, table: Table) -> bool:
    """Whether cards in view, even doubtful ones, cannot be of the deal whose row is locked."""
    reading = round.locked.reading if round.locked and not round.revealed else None
    if reading is None or (round.intake is on.Intake.TYPED and not round.standing_in):
        return False
    own = [*reading.row, reading.hidden, *(round.cards.hand or ())]
    others = [card for card in table.cards if card not in own]
    return len(others) >= (1 if round.intake is on.Intake.SINGLY else NEW_DEAL)


def _taken_back(round: State) -> State | None:
    if round.slide:
        return replace(round, slide=round.slide - 1)
    if round.revealed or round.stalling:
        return replace(round, revealed=None, stalling=False)
    if round.locked:
        return replace(round, locked=None)
    return replace(round, missed=round.missed[:-1]) if round.missed else None
