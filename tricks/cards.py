"""Playing cards."""

from dataclasses import dataclass
from enum import Enum, IntEnum


class Rank(IntEnum):
    """A rank, valued from ace = 1 to king = 13."""

    ACE = 1
    TWO = 2
    THREE = 3
    FOUR = 4
    FIVE = 5
    SIX = 6
    SEVEN = 7
    EIGHT = 8
    NINE = 9
    TEN = 10
    JACK = 11
    QUEEN = 12
    KING = 13

    def __str__(self) -> str:
        return str(self.value) if Rank.TWO <= self <= Rank.TEN else self.name[0]


class Suit(Enum):
    """A suit, valued by its letter."""

    CLUBS = "C"
    DIAMONDS = "D"
    HEARTS = "H"
    SPADES = "S"

    def __str__(self) -> str:
        return self.value


@dataclass(frozen=True, slots=True)
class Card:
    """One of the 52 ordinary cards. `str` gives its notation, such as `10H`."""

    rank: Rank
    suit: Suit

    def __str__(self) -> str:
        return f"{self.rank}{self.suit}"


@dataclass(frozen=True, slots=True)
class Joker:
    """A joker. A camera cannot tell a deck's two jokers apart."""

    def __str__(self) -> str:
        return "JK"


AnyCard = Card | Joker
JOKER = Joker()

DECK = tuple(Card(rank, suit) for suit in Suit for rank in Rank)
"""The 52 cards by their numbers: AC = 0 … KC = 12, then diamonds, hearts and spades."""
