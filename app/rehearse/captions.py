"""Captioning cards with their parts in the classic trick."""

from collections.abc import Sequence

from cheney.rehearse.question import Spread
from cheney.tricks.cards import Card
from cheney.tricks.five_card.convention import Convention
from cheney.tricks.five_card.patterns import pattern_labels
from cheney.tricks.five_card.trick import Trick


def labelled(three: Sequence[Card], convention: Convention) -> Spread:
    """Three cards, each captioned low, middle or high."""
    return Spread.of(three, pattern_labels(convention.pattern(three)))


def labelled_row(row: Sequence[Card], trick: Trick) -> Spread:
    """A row, captioned base, low, middle and high."""
    slot = trick.convention.base_slot(row, trick.round) - 1
    captions = list(labelled([*row[:slot], *row[slot + 1 :]], trick.convention).captions)
    captions.insert(slot, "base")
    return Spread.of(row, captions)
