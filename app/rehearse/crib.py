"""A pocket crib: the rules on two faces the size of a playing card, ready to print."""

from pathlib import Path

from cheney.rehearse.captions import labelled_row
from cheney.rehearse.lesson import HAND, lesson
from cheney.tricks.cards import Card, Rank, Suit
from cheney.tricks.five_card.convention import Convention
from cheney.tricks.five_card.patterns import PLACES
from cheney.tricks.five_card.trick import Trick, ordinary
from cheney.tricks.five_card.variants import make_trick
from cheney.web.templates import render


def crib(rehearsed: Trick, name: str) -> str:
    """One HTML page that needs no other file. `name` is the convention's."""
    convention = rehearsed.convention
    trick = make_trick(convention=convention)
    layout = trick.hide(HAND)
    row = ordinary(layout.row)
    return render(
        Path(__file__).with_name("crib.html"),
        name=name,
        trick=rehearsed,
        worked=None if rehearsed.name == trick.name else lesson(rehearsed)[-2:],
        convention=convention,
        slot=_slot(convention),
        strip=[convention.count_from(Card(Rank.SEVEN, Suit.CLUBS), n).rank for n in range(19)],
        ranks=[card.rank for card in convention.sorted(Card(rank, Suit.CLUBS) for rank in Rank)],
        suits=map(Suit, convention.suits),
        patterns=[(pattern, PLACES[pattern]) for pattern in convention.table],
        example=zip(row, labelled_row(row, trick).captions, strict=True),
        distance=trick.read_layout(layout).distance,
        hidden=layout.hidden,
    )


def _slot(convention: Convention) -> str:
    if isinstance(convention.base, tuple):
        return f"slot {', '.join(map(str, convention.base))}, a round each"
    if convention.base == "sum":
        return "slot (sum of the four ranks) mod 4; 0 is slot 4"
    return f"slot {convention.base}"
