"""The shape of a card in a picture."""

import math
import statistics
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]

CARD_MM = 88
"""A card's height in millimetres, poker or bridge."""
CARD_ASPECT = 0.7
"""Width to height, between poker and bridge size."""
UNIT_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)


def length(vector: Vector) -> float:
    """The length of a plane vector."""
    return math.hypot(vector[0], vector[1])


def unit(vector: Vector) -> Vector:
    """The vector's direction."""
    return vector / max(length(vector), 1e-9)


def rightwards(up: Vector) -> Vector:
    """A quarter turn clockwise, on a picture whose y grows downwards."""
    return np.array([-up[1], up[0]])


@dataclass(frozen=True, eq=False)
class Shape:
    """A card's rectangle."""

    middle: Vector
    up: Vector
    """A unit vector along its height, towards either end."""
    width: float
    height: float

    @property
    def area(self) -> float:
        """Its area in square pixels."""
        return self.width * self.height

    @cached_property
    def corners(self) -> Vector:
        """Clockwise from the top left."""
        return np.asarray(self.middle + _CORNERS @ self._axes)

    @cached_property
    def _axes(self) -> Vector:
        x, y = self.up.tolist()
        return np.array([(-y * self.width, x * self.width), (x * self.height, y * self.height)])

    def points(self) -> Vector:
        """An even spread of points over the card, from its foot to its top."""
        return np.asarray(self.middle + _SPREAD @ self._axes)

    def holds(self, points: Vector, margin: float = 0) -> NDArray[np.bool_]:
        """Which points lie on the card, or within a margin given in card heights."""
        return ~bare(points, [self], margin)

    def overlap(self, other: "Shape") -> float:
        """Intersection over union."""
        if (
            math.dist(self.middle.tolist(), other.middle.tolist())
            > (self.height + other.height) * 0.6
        ):
            return 0
        shared, _ = cv2.intersectConvexConvex(
            self.corners.astype(np.float32), other.corners.astype(np.float32)
        )
        return shared / (self.area + other.area - shared)


def bare(points: Vector, shapes: list[Shape], margin: float = 0) -> NDArray[np.bool_]:
    """Which points lie on none of the shapes."""
    rows = []
    for shape in shapes:
        (x, y), (a, b), extra = shape.up.tolist(), shape.middle.tolist(), margin * shape.height
        rows.append(
            (
                -y,
                x,
                x,
                y,
                x * b - y * a,
                x * a + y * b,
                shape.width / 2 + extra,
                shape.height / 2 + extra,
            )
        )
    axes_x, axes_y, middles, halves = (
        np.array(rows).reshape(-1, 4, 2).swapaxes(0, 1).reshape(4, -1, 1)
    )
    within = np.abs(axes_x * points[:, 0] + axes_y * points[:, 1] - middles) < halves
    return np.asarray(~(within[::2] & within[1::2]).any(axis=0))


def median_of(rows: Iterable[Iterable[float]]) -> Vector:
    """The median of each column. For a few rows, it is many times as fast as NumPy's."""
    return np.array([statistics.median(column) for column in zip(*rows, strict=True)])


_CORNERS = np.array([(-1, 1), (1, 1), (1, -1), (-1, -1)]) / 2
_SPREAD = np.stack(
    np.meshgrid(np.linspace(-0.44, 0.44, 8), np.linspace(-0.45, 0.45, 10)), -1
).reshape(-1, 2)
