"""What one picture shows: the value that recognition hands to the acts."""

from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum, auto

import numpy as np
from numpy.typing import NDArray

from cheney.tricks.cards import AnyCard

Frame = NDArray[np.uint8]
"""A picture: height × width × 3, in OpenCV's blue-green-red order."""

Point = tuple[float, float]

NAMED = 0.85
"""The confidence from which a card is named; below it, the card is unread."""
SURE_HAND = 0.95
"""The probability that every card is right, from which an answer is given."""


class Seat(StrEnum):
    """The edge of the picture, once it is flipped back, at which the row is read."""

    BOTTOM = "bottom"
    TOP = "top"
    LEFT = "left"
    RIGHT = "right"


@dataclass(frozen=True, slots=True)
class View:
    """How the camera sees the table."""

    seat: Seat = Seat.BOTTOM
    mirrored: bool = False
    hint: object = field(default=None, compare=False, repr=False)
    """The `hint` of an earlier frame's table, from which the recogniser may start."""


class Doubt(Enum):
    """Why a picture cannot be trusted."""

    MIRRORED = auto()
    NOT_MIRRORED = auto()
    UNREAD = auto()
    TWICE = auto()
    UNSURE = auto()
    BROKEN_GRID = auto()
    GAP = auto()
    COVERED = auto()
    OFF_PICTURE = auto()
    UNSETTLED = auto()
    TUCKED = auto()
    TOO_LOW = auto()
    TOO_FAR = auto()
    NO_CARD = auto()
    GREY = auto()
    ORDER_UNKNOWN = auto()
    """Nothing shows which end of the row is first."""
    ORDER_CONTRADICTED = auto()
    """The row was dealt from the end that the calibration calls last."""


CAMERA_DOUBTS = frozenset({Doubt.TOO_LOW, Doubt.TOO_FAR, Doubt.GREY})
"""These only say why faces are unread or unsure, and lapse when those doubts do."""
ORDER_DOUBTS = frozenset({Doubt.ORDER_UNKNOWN, Doubt.ORDER_CONTRADICTED})
"""The row is whole, but may run from either end."""


class Order(Enum):
    """What put a row's first card first."""

    SEAT = auto()
    FAN = auto()
    """Left to right with the fan's pivot below, however the picture is turned."""
    ARC = auto()
    """As a fan, but the cards bend too little for that to be trusted against a seat."""
    DEALT = auto()
    """The row was seen to grow a card at a time from this end."""


@dataclass(frozen=True, slots=True)
class Sighting:
    """One physical card. Points are pixels of the picture as it was given, mirrored or not."""

    card: AnyCard | None
    """None for a back, and for a face that could not be read."""
    confidence: float
    outline: tuple[Point, Point, Point, Point]
    anchor: Point
    """A point on the card that no other card covers: where to put its label."""
    face_down: bool = False
    odds: NDArray[np.float64] | None = field(default=None, compare=False, repr=False)
    """The probability of each card of the deck and then the joker, if any of it could be read."""
    presence: float = field(default=1, compare=False, repr=False)
    """The probability that a card is there at all."""
    place: Point | None = field(default=None, compare=False, repr=False)
    """Its middle, seen from straight above the table and not mirrored."""
    indices: tuple[tuple[Point, Point], ...] = field(default=(), compare=False, repr=False)
    """The top and the foot of each index in view, where the outline is (0,0) (1,0) (1,1) (0,1)."""


@dataclass(frozen=True, slots=True)
class Vantage:
    """How well the camera is placed to see the faces."""

    elevation: float
    """Degrees above their plane: 90 is overhead. Above 60 it is only a rough figure."""
    card: float
    """The pixels that a card's height takes, where the camera shortens it most."""
    index: float
    """The height of an index in pixels, as it appears."""


Row = tuple[Sighting, ...]
Grid = tuple[tuple[Sighting | None, ...], ...]


@dataclass(frozen=True, slots=True)
class Table:
    """Every card in one picture, how the cards lie, and what is in doubt."""

    sightings: tuple[Sighting, ...] = ()
    """Faces, unread faces and backs, in reading order."""
    doubts: tuple[Doubt, ...] = ()
    """Reasons to give no answer of any kind, the most useful first."""
    row: Row | None = None
    """The one row or fan that holds every face, with the backs that lie in line with it.

    With no face in view it is the row of backs. None when the cards form no row.
    """
    row_doubts: tuple[Doubt, ...] = ()
    """Reasons to fear that the row is short of a card: they bar decoding it, not a hand of five."""
    grid: Grid | None = None
    """The 4×4 grid as seen from the seat, None in a missing cell. None when there is no grid."""
    vantage: Vantage | None = field(default=None, compare=False, repr=False)
    """None when no index is in view."""
    order: Order = Order.SEAT
    """What decided the direction of `row`."""
    hint: object = field(default=None, compare=False, repr=False)
    """What the recogniser found out about the camera, such as the table's plane. It is opaque."""
    hands: NDArray[np.float64] | None = field(default=None, compare=False, repr=False)
    """Pixels (x, y), a few to a card's width, at which a hand or an arm shows."""

    def reversed(self) -> "Table":
        """The same table, with its row read from the other end."""
        if not self.row:
            return self
        backwards = reversed(self.row)
        sightings = tuple(next(backwards) if seen in self.row else seen for seen in self.sightings)
        return replace(self, sightings=sightings, row=self.row[::-1])

    @property
    def faces(self) -> tuple[Sighting, ...]:
        """The face-up cards that were read, in reading order."""
        return tuple(seen for seen in self.sightings if seen.card is not None)

    @property
    def cards(self) -> tuple[AnyCard, ...]:
        """What the faces are, in reading order."""
        return tuple(seen.card for seen in self.sightings if seen.card is not None)

    @property
    def face_down(self) -> int:
        """How many backs there are."""
        return sum(seen.face_down for seen in self.sightings)

    @property
    def unread(self) -> int:
        """How many faces were seen but could not be read."""
        return sum(seen.card is None and not seen.face_down for seen in self.sightings)
