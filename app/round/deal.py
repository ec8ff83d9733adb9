"""What is known of a round's cards, however they were taken in."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from cheney.tricks.cards import DOWN, AnyCard, Down
from cheney.tricks.errors import CheneyError
from cheney.tricks.five_card.trick import Trick
from cheney.vision.table import Table

Hand = tuple[AnyCard, ...]
Entry = AnyCard | Down

NEW_DEAL = 2
"""So many strangers mean another deal. A single one is more likely a misreading."""


class RoundError(CheneyError):
    """An event that the round cannot take now."""


@dataclass(frozen=True, slots=True)
class InPlay:
    """The cards in play."""

    table: Table = field(default_factory=Table)
    hand: Hand | None = None
    """The whole hand, if it was seen."""
    left_lying: bool = False
    """A card was taken away and the rest keep their order, so that order may mean nothing."""
    in_turn: bool = False
    """The table's cards came one at a time, so even part of a row has its final order."""


@dataclass(frozen=True, slots=True)
class Correctable:
    """A card that the performer can correct, and the heading under which it is shown."""

    group: str
    card: Entry | None
    """None for a face that could not be read."""


def strangers(cards: Iterable[AnyCard], among: Iterable[AnyCard]) -> Hand:
    """The cards that are not among the others. A second joker counts as a card of its own."""
    return tuple((Counter(cards) - Counter(among)).elements())


def has_row(table: Table, trick: Trick) -> bool:
    """Whether the table has enough cards for a row, and too few faces for a hand."""
    faces, size = len(table.faces), trick.row_size
    return faces == size or (trick.turns_cards and faces < size <= len(table.row or ()))


def laid(table: Table, trick: Trick) -> tuple[Entry, ...]:
    """The row as far as it goes. Empty while the whole hand is in view."""
    if len(table.faces) == trick.hand_size:
        return ()
    return tuple(s.card or DOWN for s in table.row or ()) if trick.turns_cards else table.cards


def is_clear(table: Table) -> bool:
    """Whether every card in view was read, beyond doubt."""
    return not (table.doubts or table.unread)
