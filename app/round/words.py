"""The refusals that have no facts, as values, and those that many places build."""

from cheney.round.refusals import Declined, Refusal
from cheney.tricks.five_card.trick import Trick

CHOOSE_VIEW = "Under the picture, set the edge at which the row is read, and Mirrored."
"""How the rehearsal page sets the seat and the mirroring."""

MOVING = Declined(Refusal.MOVING)
COVERED = Declined(Refusal.COVERED)
LEFT_LYING = Declined(Refusal.LEFT_LYING)
ROW_LAID = Declined(Refusal.ROW_LAID)
FINISHED = Declined(Refusal.FINISHED)
SPENT = Declined(Refusal.SPENT)
REVEALED = Declined(Refusal.REVEALED)
PILES = Declined(Refusal.PILES)
NOT_FOLDED = Declined(Refusal.NOT_FOLDED)
NO_GRID = Declined(Refusal.NO_GRID)
IN_A_GRID = Declined(Refusal.IN_A_GRID)
WHICH_JOKER = Declined(Refusal.WHICH_JOKER)
WHICH_CARD = Declined(Refusal.WHICH_CARD)
MISSED = Declined(Refusal.MISSED)
SEVERAL = Declined(Refusal.SEVERAL)
WHICH_TOSS = Declined(Refusal.WHICH_TOSS)
WHICH_SIGNAL = Declined(Refusal.WHICH_SIGNAL)


def hand_seen(trick: Trick) -> Declined:
    return Declined(Refusal.HAND_SEEN, hand_size=trick.hand_size)


def against_the_rules(message: object) -> Declined:
    """A refusal by the trick itself, which words it."""
    return Declined(Refusal.AGAINST_THE_RULES, text=str(message))
