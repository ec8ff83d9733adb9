"""Between probabilities and log-odds."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cheney.vision.geometry import Vector


def likelihood(odds: float) -> float:
    """A probability from its log-odds."""
    return 0.5 + 0.5 * math.tanh(odds / 2)


def log_odds(probability: float) -> float:
    """The log-odds of a probability, which are finite even at 0 and 1."""
    return math.log((probability + 1e-6) / (1 + 1e-6 - probability))


def sigmoid(odds: NDArray[Any]) -> Vector:
    """Probabilities from log-odds, each by itself."""
    return np.asarray(0.5 + 0.5 * np.tanh(odds / 2), float)


def softmax(odds: NDArray[Any]) -> Vector:
    """Probabilities that sum to 1 along the last axis."""
    weights = np.exp(odds - odds.max(axis=-1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True), float)
