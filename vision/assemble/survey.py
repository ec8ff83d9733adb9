"""The cards of one picture before they are put in order, and what a frame tells the next."""

from dataclasses import dataclass

from cheney.vision.assemble.cards import Laid
from cheney.vision.detect.locate import Look
from cheney.vision.plane import LEVEL, Plane
from cheney.vision.pyramid import Pyramid
from cheney.vision.table import Vantage


@dataclass(frozen=True, eq=False)
class Hint:
    """What one frame passes on to the next. The plane and the zoom are kept while they fit."""

    plane: Plane = LEVEL
    card_height: float | None = None
    size: tuple[int, int] = (0, 0)
    dutch: float = 0
    """The probability that a V on this deck is a queen."""


@dataclass(frozen=True, eq=False)
class Survey:
    """One picture's cards, in the flat coordinates of `picture.plane`."""

    cards: list[Laid]
    look: Look
    """The closest look that was taken at the cards."""
    picture: Pyramid
    """Flipped back, if the view is mirrored."""
    vantage: Vantage | None
    hint: Hint
