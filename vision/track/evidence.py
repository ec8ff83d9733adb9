"""What many frames say about one card."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from cheney.tricks.cards import AnyCard
from cheney.vision.detect.read import CARDS
from cheney.vision.geometry import Vector
from cheney.vision.odds import likelihood, softmax
from cheney.vision.table import Sighting

_MIN_PROBABILITY = 1e-4
"""No frame makes a card less likely than this, so one odd frame cannot rule the true one out."""
_DECAY, _DECAY_IF_CONTRADICTED = 0.85, 0.5
"""How much of the earlier evidence is kept at each frame."""
_MAX_EFFECTIVE_FRAMES = 1.25
"""Neighbouring frames share their faults, so all together count as no more than this many.

The same 90% in every frame stays short of an answer. Rivals that differ from frame to frame
cancel out without any such gain.
"""
_GAIN_PER_VIEW = 0.125
_CONTRADICTING_CONFIDENCE = 0.98
_CARD_INDEX = {card: place for place, card in enumerate(CARDS)}


@dataclass(frozen=True, eq=False)
class Evidence:
    """A fading mean of the frames' log-odds, in which a blurred frame has little weight."""

    names: Vector = field(default_factory=lambda: np.zeros(len(CARDS)))
    presence: float = 0
    weight: float = 0
    views: int = 0
    """How many of the frames differed from the one before."""

    @cached_property
    def odds(self) -> Vector:
        """The probability of each of `CARDS`."""
        return softmax(self.names * self._scale)

    @cached_property
    def likeliest(self) -> tuple[AnyCard, float]:
        """The likeliest name, and the probability that a card is there and has it."""
        odds = self.odds
        there = likelihood(self.presence * self._scale)
        return CARDS[int(odds.argmax())], float(odds.max() * there)

    def agreement(self, seen: Sighting) -> float:
        """The probability that a face is this card. It is 1/53 if either says nothing."""
        return float(self.odds @ odds_of(seen))

    def adding(self, seen: Sighting, *, fresh: bool) -> "Evidence":
        """Take in one more frame. It is `fresh` if its picture differs from the last."""
        if seen.card is None and seen.odds is None:
            return self
        odds = odds_of(seen)
        weight = float(odds.max())
        there = min(max(seen.confidence / weight, 0.5), 1 - _MIN_PROBABILITY)
        contradicted = seen.confidence > _CONTRADICTING_CONFIDENCE and self.agreement(
            seen
        ) < 1 / len(CARDS)
        kept = _DECAY_IF_CONTRADICTED if contradicted else _DECAY
        return Evidence(
            kept * self.names + weight * np.log(odds + _MIN_PROBABILITY),
            kept * self.presence + weight * math.log(there / (1 - there)),
            kept * self.weight + weight,
            self.views + (fresh and self.weight > 0),
        )

    @property
    def _scale(self) -> float:
        return min(1 + _GAIN_PER_VIEW * self.views, _MAX_EFFECTIVE_FRAMES) / max(
            self.weight, _MIN_PROBABILITY
        )


def odds_of(seen: Sighting) -> Vector:
    """What one frame says of a face, including what it inferred from the other cards."""
    if seen.odds is not None and seen.card in (None, CARDS[int(seen.odds.argmax())]):
        return seen.odds
    odds = np.full(len(CARDS), 1 / len(CARDS))
    if seen.card is not None:
        odds *= 1 - seen.confidence
        odds[_CARD_INDEX[seen.card]] += seen.confidence
    return odds
