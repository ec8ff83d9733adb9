"""A graded round, as the history stores it."""

from dataclasses import dataclass
from datetime import datetime
from enum import Enum, StrEnum, auto


class Role(StrEnum):
    """What the user is practising."""

    ASSISTANT = "assistant"
    MAGICIAN = "magician"
    DRILL = "drill"
    FOLDING = "folding"


class Medium(StrEnum):
    """How the answer came."""

    CAMERA = "camera"
    PAGE = "page"
    TYPED = "typed"


class Stored(Enum):
    """What the history did with a round."""

    ADDED = auto()
    KNOWN = auto()
    """It had this round of the recording already."""
    REGRADED = auto()
    """It had another grade for this round, which the new one replaced."""
    OTHER_RULES = auto()
    """It has this round under another convention or variant, and that grade stands."""


@dataclass(frozen=True, slots=True)
class PlayedRound:
    """One graded answer, as it is stored and exported."""

    played: datetime
    """Local time with its offset: a round belongs to the day on which the user played it."""
    role: Role
    medium: Medium
    variant: str
    convention: str
    cards: str
    answer: str
    correct: bool
    fault: str | None
    seconds: float | None
    """None when the round could not be timed."""
    hints: int
