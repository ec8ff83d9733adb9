"""What the audience is shown at the end of a round."""

from dataclasses import dataclass, field
from functools import cached_property

from cheney.round.deal import Hand
from cheney.round.explanation import slides
from cheney.round.folding import FoldingAct
from cheney.round.folding_show import grid_slides
from cheney.tricks.cards import AnyCard, Card, Joker
from cheney.tricks.five_card.trick import Trick
from cheney.tricks.folding.grid import ACES
from cheney.tricks.results import Json, Reading


@dataclass(frozen=True)
class Revelation:
    """The cards, their title, and the reading that led to them if a row did."""

    cards: Hand
    title: str
    reading: Reading | None = field(default=None, compare=False)
    trick: Trick | None = field(default=None, compare=False)
    folding: FoldingAct | None = field(default=None, compare=False)

    @classmethod
    def of_card(cls, card: AnyCard) -> "Revelation":
        """A card that no row vouches for."""
        return cls((card,), f"The {card.words}")

    @classmethod
    def of_reading(cls, reading: Reading, trick: Trick) -> "Revelation":
        """The card that a row signals, with the toss where there is one."""
        assert isinstance(reading.hidden, Card | Joker)
        toss = f", and {reading.signal}" if trick.tosses_coin else ""
        return cls((reading.hidden,), f"The {reading.hidden.words}{toss}", reading, trick)

    @classmethod
    def of_folding(cls, folding: FoldingAct) -> "Revelation":
        """The cards that end the folding trick face up."""
        group = folding.guide.group
        title = "The four aces" if set(group) == set(ACES) else "The chosen cards"
        return cls(group, title, folding=folding)

    @cached_property
    def slides(self) -> list[Json]:
        """The explanation. Empty if no row or grid led to the cards."""
        if self.folding:
            return grid_slides(self.folding)
        return slides(self.reading, self.trick) if self.reading and self.trick else []
