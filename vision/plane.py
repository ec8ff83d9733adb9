"""The plane in which the cards lie, and homographies.

Flat coordinates show that plane from straight above, with the picture's own left and right. Their
unit is the pixel, as the camera sees it among the cards in the direction that is not foreshortened.
"""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cheney.vision.geometry import Points, Vector, as_pairs, as_points

MIN_DEPTH = 0.05
"""Points at or beyond the horizon are put this many times nearer than it, at a finite place."""


@dataclass(frozen=True, eq=False)
class Plane:
    """A flat surface in a picture. By default it is the picture's own."""

    to_pixels: Vector = field(default_factory=lambda: np.eye(3))
    """The homography from flat coordinates to pixels."""
    camera: Vector = field(default_factory=lambda: np.zeros(3))
    """The guess that it was made from: see `plane_fitting`."""

    @cached_property
    def to_flat(self) -> Vector:
        """The homography from pixels to flat coordinates."""
        return inverse(self.to_pixels)

    def shown(self, points: Points) -> Points:
        """The pixels at which flat points appear."""
        return points if self is LEVEL else mapped(self.to_pixels, points)

    def flat(self, pixels: Points) -> Points:
        """The flat points that pixels show."""
        return pixels if self is LEVEL else mapped(self.to_flat, pixels)

    def bears(self, pixels: Points) -> NDArray[np.bool_]:
        """Which pixels show the plane well short of its horizon."""
        x, y, offset = self.to_flat[2].tolist()
        return np.asarray(x * pixels.real + y * pixels.imag + offset > 3 * MIN_DEPTH)

    def elevation(self, point: complex) -> float:
        """How many degrees above the plane the camera stands, seen from a flat point."""
        return math.degrees(math.asin(1 / distortion(self.to_pixels, point)))


LEVEL = Plane()


def inverse(homography: Vector) -> Vector:
    """The homography that undoes another."""
    return np.asarray(np.linalg.inv(homography), float)


def project(homography: Vector, points: NDArray[Any]) -> Vector:
    """Pairs of x and y, along the last axis, through a homography."""
    moved = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(moved[..., :2] / np.maximum(moved[..., 2:], MIN_DEPTH))


def mapped(homography: Vector, points: Points) -> Points:
    """Points through a homography."""
    return as_points(project(homography, as_pairs(points)))


def map_each(homography: Vector, *points: complex) -> list[complex]:
    """A few points through a homography, which is quicker without an array."""
    (a, b, c), (d, e, f), (g, h, i) = homography.tolist()
    across, down, origin = complex(a, d), complex(b, e), complex(c, f)
    return [
        (across * p.real + down * p.imag + origin) / max(g * p.real + h * p.imag + i, MIN_DEPTH)
        for p in points
    ]


def stretches(homography: Vector, point: complex) -> tuple[float, float]:
    """The most and the least that a homography magnifies, in any direction, at a point."""
    (a, b, c), (d, e, f), (g, h, i) = homography.tolist()
    x, y = point.real, point.imag
    depth = max(g * x + h * y + i, MIN_DEPTH)
    u, v = (a * x + b * y + c) / depth, (d * x + e * y + f) / depth
    a, b, d, e = a - u * g, b - u * h, d - v * g, e - v * h
    even, odd = math.hypot(a + e, b - d), math.hypot(a - e, b + d)
    return (even + odd) / (2 * depth), max(abs(even - odd) / (2 * depth), 1e-6)


def distortion(homography: Vector, point: complex) -> float:
    """How far from round a small circle at the point comes out: 1 for not at all."""
    most, least = stretches(homography, point)
    return max(most / least, 1)
