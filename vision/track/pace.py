"""When the next card of a deal is overdue."""

import math
from collections.abc import Sequence
from itertools import pairwise

_MIN_INTERVAL, _MAX_INTERVAL = 0.25, 2.0  # seconds
_OVERDUE_FACTOR, _SETTLING_SECONDS = 1.5, 0.125


def next_card_due(arrivals: Sequence[float]) -> float:
    """The time after which no card is awaited on the table, given when each of the others came.

    Minus infinity unless the last three came at a dealer's pace.
    """
    intervals = [later - earlier for earlier, later in pairwise(arrivals)][-2:]
    if len(intervals) < 2 or not all(_MIN_INTERVAL <= gap <= _MAX_INTERVAL for gap in intervals):
        return -math.inf
    return arrivals[-1] + _OVERDUE_FACTOR * max(intervals) + _SETTLING_SECONDS
