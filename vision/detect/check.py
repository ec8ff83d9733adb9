"""The third stage: what lies among the cards that were read, and is none of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from cheney.models import shapes
from cheney.models.networks import RunNetwork
from cheney.vision.detect.locate import brightened
from cheney.vision.geometry import Points, Vector, as_pairs
from cheney.vision.plane import inverse, map_each, mapped, project
from cheney.vision.pyramid import Pyramid
from cheney.vision.table import Frame

_MAX_VIEW_SIZE = 1280, 512
"""The most that the checker is given, in its pixels: nine cards along, and three and a half up."""
_SUBPIXEL_BITS = 4
"""Bits of a pixel to which marks are drawn."""
_EDGE_MAP_STRIDE, _GREY = 4, 128


@dataclass(frozen=True, eq=False)
class Marks:
    """What has been read in a picture."""

    outlines: Vector
    """The x and y of four corners a card."""
    indices: Vector
    """The x and y of the top and the foot of each."""

    def through(self, homography: Vector) -> "Marks":
        """The same marks in other coordinates."""
        return Marks(project(homography, self.outlines), project(homography, self.indices))


@dataclass(frozen=True, eq=False)
class CheckerMaps:
    """What the checker made of one part of a picture."""

    odds: NDArray[np.float32]
    """For each cell, the log-odds that `shapes` lists for the checker."""
    grid: Vector
    """The homography from points to cells."""
    given: Frame
    """The checker's input."""

    def likeliest(self, kind: int) -> tuple[float, complex]:
        """The mean log-odds of the two likeliest cells, and the centre of the first."""
        odds = self.odds[kind]
        row, column = divmod(int(odds.argmax()), odds.shape[1])
        (centre,) = map_each(inverse(self.grid), complex(column + 0.5, row + 0.5))
        return float(np.partition(odds, -2, None)[-2:].mean()), centre

    def at(self, kind: int, points: Points) -> Vector:
        """The log-odds in the cells nearest to some points."""
        last = np.subtract(self.odds.shape[:0:-1], 1)
        x, y = as_pairs(mapped(self.grid, points)).clip(0, last).astype(int).T
        return np.asarray(self.odds[kind, y, x], float)


def check(
    network: RunNetwork, picture: Pyramid, marks: Marks, points: Points, up: complex, zoom: float
) -> CheckerMaps:
    """Check the rectangle round some points. It is turned so that `up` is up, and magnified."""
    axes = as_pairs([up * 1j, -up]) * zoom
    seen = as_pairs(points) @ axes.T
    low, high = seen.min(axis=0), seen.max(axis=0)
    sides = np.minimum(
        np.ceil((high - low) / shapes.LOCATOR_STEP) * shapes.LOCATOR_STEP, _MAX_VIEW_SIZE
    )
    onto = np.vstack([np.column_stack([axes, (sides - low - high) / 2]), (0, 0, 1)])
    pixels, beyond = view_of(picture, onto, (int(sides[0]), int(sides[1])))
    given = marked(brightened(pixels), marks.through(onto), beyond)
    ((odds,),) = network(given[None])
    return CheckerMaps(odds, np.diag([1 / shapes.CELL, 1 / shapes.CELL, 1]) @ onto, given)


def checked_twice(network: RunNetwork, maps: CheckerMaps) -> CheckerMaps:
    """The mean of some maps and those of the same view upside down, whose errors differ."""
    ((odds,),) = network(maps.given[None, ::-1, ::-1].copy())
    return replace(maps, odds=(maps.odds + odds[:, ::-1, ::-1]) / 2)


def view_of(
    picture: Pyramid, onto: Vector, size: tuple[int, int]
) -> tuple[Frame, NDArray[np.bool_]]:
    """The picture through a homography, and a coarser map of what lies beyond its edge."""
    place = inverse(onto)
    x, y = (np.arange(_EDGE_MAP_STRIDE / 2, side, _EDGE_MAP_STRIDE) for side in size)
    squares = x + y[:, None] * 1j
    if picture.holds(mapped(place, squares[[0, 0, -1, -1], [0, -1, 0, -1]])).all():
        return picture.cut(place, size), np.zeros(squares.shape, bool)
    return picture.cut(place, size), ~picture.holds(mapped(place, squares))


def marked(pixels: Frame, marks: Marks, beyond: NDArray[np.bool_]) -> Frame:
    """The checker's input: the pixels, then the outlines filled in, then a stroke an index.

    What lies `beyond` the picture is grey among the strokes. Its pixels are as black as a phone.
    """
    cards = np.zeros(pixels.shape[:2], np.uint8)
    indices = cv2.resize(beyond * np.uint8(_GREY), cards.shape[::-1])
    for outline in _fixed(marks.outlines):
        cv2.fillConvexPoly(cards, outline, 255, shift=_SUBPIXEL_BITS)
    cv2.polylines(indices, _fixed(marks.indices), False, 255, 3, shift=_SUBPIXEL_BITS)
    return np.asarray(cv2.merge([pixels, cards, indices]), np.uint8)


def _fixed(points: Vector) -> Sequence[NDArray[np.int32]]:
    return list(((points - 0.5).clip(-9999, 9999) * 2**_SUBPIXEL_BITS).astype(np.int32))
