"""Points and rectangles in a picture.

A point or a direction is the complex number x + yi, with y growing downwards. So multiplying by
`1j` turns a quarter clockwise: from a card's up to its right.
"""

import math
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Points = NDArray[np.complex128]
Quad = tuple[complex, complex, complex, complex]

CARD_MM = 88
"""A card's height in millimetres, poker or bridge."""
CARD_ASPECT = 0.7
"""Width to height, between poker and bridge size."""
UNIT_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)


def as_pairs(points: Points | Sequence[Any]) -> Vector:
    """Points with x and y along a new last axis, as OpenCV takes them."""
    return np.ascontiguousarray(points, complex)[..., None].view(float)


def as_points(pairs: NDArray[Any]) -> Points:
    """The points whose x and y lie along the last axis."""
    return np.ascontiguousarray(pairs, float).view(complex)[..., 0]


def dot(first: complex, second: complex) -> float:
    """The scalar product."""
    return first.real * second.real + first.imag * second.imag


def cross(first: complex, second: complex) -> float:
    """The scalar product of the second with the first turned a quarter clockwise."""
    return first.real * second.imag - first.imag * second.real


def unit(vector: complex) -> complex:
    """The vector's direction; for no vector, any."""
    return vector / abs(vector) if vector else 1


def mean_point(points: Sequence[complex]) -> complex:
    """The centroid."""
    return sum(points) / len(points)


def median_point(points: Sequence[complex]) -> complex:
    """The median of x, and of y."""
    return complex(*median_of((point.real, point.imag) for point in points))


def median_of(rows: Iterable[Iterable[float]]) -> list[float]:
    """The median of each column."""
    return [statistics.median(column) for column in zip(*rows, strict=True)]


def share(chosen: NDArray[np.bool_]) -> float:
    """The share that is true."""
    return np.count_nonzero(chosen) / chosen.size


@dataclass(frozen=True, eq=False)
class Shape:
    """A card's rectangle."""

    middle: complex
    up: complex
    """A unit vector along its height, towards either end."""
    width: float
    height: float

    @property
    def corners(self) -> Quad:
        """Clockwise from the top left."""
        top, right = self.up * self.height / 2, self.up * self.width * 0.5j
        at = self.middle
        return at + top - right, at + top + right, at - top + right, at - top - right

    def points(self) -> Points:
        """An even spread of points over the card, from its foot to its top."""
        along, across = self.up * self.height * _ALONG, self.up * self.width * _ACROSS
        return np.asarray(self.middle + along + across)

    def holds(self, point: complex, margin: float = 0) -> bool:
        """Whether a point lies on the card, or within a margin given in card heights."""
        out, extra = (point - self.middle) / self.up, margin * self.height
        return abs(out.real) < self.height / 2 + extra and abs(out.imag) < self.width / 2 + extra

    def overlap(self, other: "Shape") -> float:
        """Intersection over union."""
        if abs(self.middle - other.middle) > (self.height + other.height) * 0.6:
            return 0
        shared, _ = cv2.intersectConvexConvex(self._polygon, other._polygon)
        return shared / (self.width * self.height + other.width * other.height - shared)

    def is_near(self, other: "Shape", margin: float = 0) -> bool:
        """Whether the circles round the two meet, with a margin in this card's heights."""
        diagonals = math.hypot(self.width, self.height) + math.hypot(other.width, other.height)
        return abs(self.middle - other.middle) < diagonals / 2 + 1.5 * margin * self.height

    @cached_property
    def _polygon(self) -> NDArray[np.float32]:
        return np.array(self.corners, np.complex64).view(np.float32).reshape(4, 2)


def bare(points: Points, shapes: Sequence[Shape], margin: float = 0) -> NDArray[np.bool_]:
    """Which points lie on none of the shapes, nor within a margin given in their heights."""
    if not shapes:
        return np.ones(len(points), bool)
    rows = [
        (s.middle, 1 / s.up, complex(s.height, s.width) / 2 + margin * s.height * (1 + 1j))
        for s in shapes
    ]
    middles, turns, halves = np.array(rows).T[..., None]
    out = (points - middles) * turns
    return np.asarray(((abs(out.real) >= halves.real) | (abs(out.imag) >= halves.imag)).all(0))


def share_bare(shape: Shape, others: Iterable[Shape], margin: float = 0) -> float:
    """The share of a shape that lies on none of the others."""
    near = [other for other in others if other.is_near(shape, margin)]
    return share(bare(shape.points(), near, margin)) if near else 1


_ALONG = np.repeat(np.linspace(-0.45, 0.45, 10), 8).astype(complex)
_ACROSS = np.tile(np.linspace(-0.44, 0.44, 8), 10) * 1j
