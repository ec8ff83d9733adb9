"""One deal, as the camera saw it. Times are the source's, in seconds."""

from dataclasses import dataclass
from enum import Enum, auto

from cheney.round import Folding, Outcome
from cheney.round.deal import Entry, Hand
from cheney.round.holding import HOLD_SECONDS
from cheney.tricks.cards import AnyCard
from cheney.tricks.folding.following import FoldProgress


class Milestone(Enum):
    """What can happen to a deal."""

    BEGAN = auto()
    HAND_SEEN = auto()
    ROW_LAID = auto()
    GRID_LAID = auto()
    ENDED = auto()


@dataclass(frozen=True, slots=True)
class RestingRow:
    """A row, from when it came to rest until it was last seen untouched."""

    cards: tuple[Entry, ...]
    outcome: Outcome
    """A `Check` if the hand was seen. Otherwise a `Reveal`, or why the row signals no one card."""
    time: float
    until: float
    left_lying: bool = False
    """Its cards were already in this order when the hidden one was taken."""
    in_turn: bool = False
    growing: bool = False
    """It came a card at a time with no hand before it, so it may be a pause in dealing a hand."""

    @property
    def seconds(self) -> float:
        """How long it lay."""
        return self.until - self.time

    @property
    def held(self) -> bool:
        """Whether it counts as finished."""
        return (self.in_turn and not self.growing) or self.seconds >= HOLD_SECONDS


@dataclass(frozen=True, slots=True)
class Deal:
    """A hand and its rows, a row alone, a grid, or cards that could not be read as any of them."""

    id: int
    """No other deal of this pipeline has it."""
    number: int
    """The round under whose rules it is read."""
    began: float
    """When its first card was seen."""
    last_seen: float
    cards: frozenset[AnyCard] = frozenset()
    """Every card that was read in it."""
    hand: Hand = ()
    dealt: float | None = None
    """When the hand came to rest."""
    rows: tuple[RestingRow, ...] = ()
    grid: Folding | None = None
    """The latest judgement, which may rest on two pictures."""
    grid_at: float | None = None
    """When the grid last settled with other faces up."""
    folded: tuple[tuple[float, FoldProgress], ...] = ()
    """Each change in the folding of that grid, and when it was seen."""
    cleared: bool = False
    """The table has been bare since its cards were last seen."""
    inherited: bool = False
    """It lay there already when the pipeline began to look, or when a lost picture came back."""
    again: bool = False
    """Its hand is that of the deal before."""
    counts: bool = False
    """It is a round, and not just cards passing by, or another look at the last hand."""
    cut_short: bool = False
    """The source ended with its cards in view."""

    @property
    def is_read(self) -> bool:
        """Whether a hand, a row or a grid has been made out."""
        return bool(self.hand or self.rows or self.grid)
