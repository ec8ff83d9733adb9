"""The plane in which the cards lie, and how to find it from their indices.

Flat coordinates show that plane from straight above, with the picture's own left and right. Their
unit is the pixel, as the camera sees it among the cards in the direction that is not foreshortened.
"""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cheney.vision.geometry import Vector, median_of

_MIN_DEPTH = 0.05
"""Points at or beyond the horizon are put this many times nearer than it, at a finite place."""


@dataclass(frozen=True, eq=False)
class Plane:
    """A flat surface in a picture. By default it is the picture's own."""

    to_pixels: Vector = field(default_factory=lambda: np.eye(3))
    """The homography from flat coordinates to pixels."""
    camera: Vector = field(default_factory=lambda: np.zeros(3))
    """The guess that it was made from: see `_flattening`."""

    @cached_property
    def to_flat(self) -> Vector:
        """The homography from pixels to flat coordinates."""
        return inverse(self.to_pixels)

    def shown(self, points: Vector) -> Vector:
        """The pixels at which flat points appear."""
        return project(self.to_pixels, points)

    def flat(self, pixels: Vector) -> Vector:
        """The flat points that pixels show."""
        return project(self.to_flat, pixels)

    def bears(self, pixels: Vector) -> NDArray[np.bool_]:
        """Which pixels show the plane well short of its horizon."""
        return np.asarray(pixels @ self.to_flat[2, :2] + self.to_flat[2, 2] > 3 * _MIN_DEPTH)

    def elevation(self, point: Vector) -> float:
        """How many degrees above the plane the camera stands, seen from a flat point."""
        return math.degrees(math.asin(1 / distortion(self.to_pixels, point)))


LEVEL = Plane()


def inverse(homography: Vector) -> Vector:
    """The homography that undoes another."""
    return np.asarray(np.linalg.inv(homography), float)


def project(homography: Vector, points: NDArray[Any]) -> Vector:
    """Points, along the last axis, through a homography."""
    moved = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(moved[..., :2] / np.maximum(moved[..., 2:], _MIN_DEPTH))


def stretches(homography: Vector, point: Vector) -> tuple[float, float]:
    """The most and the least that a homography magnifies, in any direction, at a point."""
    (a, b, c), (d, e, f), (g, h, i) = homography.tolist()
    x, y = point.tolist()
    depth = max(g * x + h * y + i, _MIN_DEPTH)
    u, v = (a * x + b * y + c) / depth, (d * x + e * y + f) / depth
    a, b, d, e = a - u * g, b - u * h, d - v * g, e - v * h
    even, odd = math.hypot(a + e, b - d), math.hypot(a - e, b + d)
    return (even + odd) / (2 * depth), max(abs(even - odd) / (2 * depth), 1e-6)


def distortion(homography: Vector, point: Vector) -> float:
    """How far from round a small circle at the point comes out: 1 for not at all."""
    most, least = stretches(homography, point)
    return max(most / least, 1)


_ACROSS = 0.62
"""From a card's middle to its index, across the card, over the way along it to the index's top."""
_LEVEL_WITH = 0.86
"""That way along the card, over the way to its end."""
_DECK_SIGMA, _END_SIGMA, _INDEX_SIGMA, _SIZE_SIGMA = 0.09, 0.06, 0.09, 0.06
"""Standard deviations: of those two shares between decks, of each within one, and of its sizes."""
_SQUARE = 0.1
"""Radians within which cards lie square with each other."""
_FAN_TILT_PENALTY = 4
_USUAL_FOCAL = 0.75
"""A focal length over the picture's longer side: a lens of 67°."""
_MAX_TILT = math.radians(80)
_MAX_INDICES = 24
"""Indices that are used."""
_MIN_GAIN, _MIN_DISTORTION = 1.0, 1.06
"""A plane is kept until another is likelier by these log-odds, and differs by this distortion."""


def _guesses() -> tuple[Vector, Vector]:
    """Cameras all round the table; then steps by which to better one."""
    tilts = np.radians([20, 35, 47, 57, 64, 70, 75])
    sides = np.radians([0, 8, -8, 20, -20, 45, -45, 70, -70, 90, -90, 120, -120, 150, -150, 180])
    round_about = [(t * math.sin(s), t * math.cos(s), 0) for t in tilts for s in sides]
    cropped = [(t * x, t * y, 1.8) for t in tilts[:4] for x, y in ((0, 1), (1, 0))]
    steps = np.stack(np.meshgrid(*[np.linspace(-1, 1, n) for n in (5, 5, 3)]), -1).reshape(-1, 3)
    return np.array([(0, 0, 0), *round_about, *cropped]), steps * (0.12, 0.12, 0.45)


_CAMERAS, _STEPS = _guesses()


def fit_plane(marks: Vector, weights: Vector, size: tuple[int, int], before: Plane) -> Plane:
    """The plane in which these indices belong to cards of one size and of the right shape.

    `marks` has, for each index, the pixels of its top, its foot, its card's middle, and the
    middle of its card's upper edge, or its card's middle again if that edge was not found.
    `before` is returned unless another plane is clearly better.
    """
    if not len(marks):
        return before
    surest = np.argsort(-weights)[:: len(marks) // _MAX_INDICES + 1]
    marks, weights = marks[surest], weights[surest].astype(np.float32)
    rays = (marks - np.divide(size, 2)) / max(size)
    cameras = np.vstack([before.camera, _CAMERAS])
    costs = _costs(cameras, rays, weights)
    kept = costs[0]
    for reach in (1, 0.35):
        if reach < 1 and costs.min() > kept - _MIN_GAIN / 2:
            return before
        cameras = cameras[costs.argmin()] + _STEPS * reach
        costs = _costs(cameras, rays, weights)
    centre = median_of(marks[:, 2].tolist())
    plane = _plane_of(cameras[costs.argmin()], size, centre)
    alike = is_alike(plane, before, before.flat(centre))
    return before if alike or costs.min() > kept - _MIN_GAIN else plane


def is_alike(plane: Plane, other: Plane, point: Vector) -> bool:
    """Whether two planes hardly differ at a flat point of the second."""
    return distortion(plane.to_flat @ other.to_pixels, point) < _MIN_DISTORTION


def _flattening(cameras: Vector) -> Vector:
    """For each camera, the matrix that turns a ray through the picture to look straight down.

    A camera is its tilt from overhead in radians, as a vector that points down the picture
    towards the near side of the table, and the logarithm of its focal length over the usual one.
    """
    x, y, log_focal = cameras.T
    tilt = np.hypot(x, y) + 1e-9
    x, y, cos, sin = x / tilt, y / tilt, np.cos(tilt), np.sin(tilt)
    focal, bent = _USUAL_FOCAL * np.exp(log_focal), cos - 1
    rows = [
        [1 + bent * x * x, bent * x * y, -sin * x * focal],
        [bent * x * y, 1 + bent * y * y, -sin * y * focal],
        [sin * x, sin * y, cos * focal],
    ]
    return np.asarray(np.array(rows).transpose(2, 0, 1))


@np.errstate(invalid="ignore")  # BLAS can raise this flag on finite 32-bit floats
def _costs(cameras: Vector, rays: Vector, weights: Vector) -> Vector:
    """For each camera, minus the log of how likely it is to show such indices."""
    turns = _flattening(cameras).astype(np.float32)
    points = np.vstack([rays.reshape(-1, 2).T, np.ones(rays.size // 2)]).astype(np.float32)
    x, y, depth = (turns.reshape(-1, 3) @ points).reshape(len(turns), 3, -1, 4).swapaxes(0, 1)
    in_front = (depth[..., 2] > _MIN_DEPTH) @ weights > 0.75 * weights.sum()
    depth = np.maximum(depth, 0.01)
    x, y = x / depth, y / depth
    up_x, up_y = x[..., 0] - x[..., 1], y[..., 0] - y[..., 1]
    out_x, out_y = x[..., 0] - x[..., 2], y[..., 0] - y[..., 2]
    height = np.sqrt(up_x**2 + up_y**2) + 1e-9
    along = np.maximum((out_x * up_x + out_y * up_y) / height, height / 4)
    across = np.maximum(np.abs(out_x * up_y - out_y * up_x) / height, height / 8)

    end = np.hypot(x[..., 3] - x[..., 2], y[..., 3] - y[..., 2]) + 1e-9
    found = (rays[:, 3] != rays[:, 2]).any(axis=1)
    misfit = (
        _unlike(np.log(across / along / _ACROSS), weights, _INDEX_SIGMA, _DECK_SIGMA)
        + _unlike(np.log(along / end / _LEVEL_WITH), weights * found, _INDEX_SIGMA, _END_SIGMA)
        + _unlike(np.log(along * across) / 2, weights, _SIZE_SIGMA, math.inf)
    )
    # Cards are often laid square with each other, and a wrong plane splays them.
    cos, sin = (up_x**2 - up_y**2) / height**2, 2 * up_x * up_y / height**2
    usual = np.arctan2(sin @ weights, cos @ weights)[:, None]
    splay = np.maximum(1 - cos * np.cos(usual) - sin * np.sin(usual), 0) / 2
    fanned = _are_fanned(rays)
    misfit += (splay / (splay + _SQUARE**2)) @ weights * (not fanned)

    tilt = np.hypot(cameras[:, 0], cameras[:, 1])
    roll = np.abs(np.arctan2(cameras[:, 0], cameras[:, 1]))
    askew = np.minimum(roll, 0.15 + np.abs((roll + np.pi / 4) % (np.pi / 2) - np.pi / 4))
    lens = np.minimum((cameras[:, 2] / 0.35) ** 2 / 2, 2 - 9 * np.minimum(cameras[:, 2], 0))
    unusual = np.log1p((askew * np.sin(tilt) / 0.05) ** 2) + tilt / 2 + lens
    # The hidden middles of a fan are guesses, whose errors pass for a tilt to one side.
    unusual += fanned * _FAN_TILT_PENALTY * np.abs(cameras[:, 0])
    return np.asarray(misfit + unusual + 1e3 * ((tilt > _MAX_TILT) | ~in_front))


def _are_fanned(marks: Vector) -> bool:
    """Whether most indices have a neighbour whose card overlaps theirs without being the same."""
    tops, middles = marks[:, 0] @ (1, 1j), marks[:, 2] @ (1, 1j)
    apart = np.abs(middles[:, None] - middles) / (np.abs(tops - middles) + 1e-9)
    beside = np.abs(tops[:, None] - tops) < 0.8 * np.abs(tops - middles)
    return bool((beside & (apart > 0) & (apart < 0.8)).any(axis=1).mean() > 0.5)


def _unlike(measures: Vector, weights: Vector, within: float, between: float) -> Vector:
    """How unlikely it is that each row measures one deck, when the usual deck measures 0.

    The tails are heavy, so that one stray index cannot tilt the table.
    """
    total = weights.sum() + 1e-9
    deck = measures @ (weights / total).astype(np.float32)
    trusted = weights / (1 + ((measures - deck[:, None]) / within) ** 2) ** 2 + 1e-9
    deck = (measures * trusted).sum(axis=1) / trusted.sum(axis=1) * (total > 1e-6)
    astray = 2 * np.log1p(((measures - deck[:, None]) / (2 * within)) ** 2) @ weights
    return np.asarray(astray + deck**2 / 2 / (between**2 + within**2 / total))


def _plane_of(camera: Vector, size: tuple[int, int], centre: Vector) -> Plane:
    """The camera's plane, with flat coordinates that equal the pixels at `centre`."""
    rays = np.array([[1, 0, -size[0] / 2], [0, 1, -size[1] / 2], [0, 0, max(size)]])
    to_flat = _flattening(camera[None])[0] @ rays
    to_flat /= max(to_flat[2] @ (*centre, 1), 1e-6)
    scale = 1 / stretches(to_flat, centre)[1]
    x, y = centre - scale * project(to_flat, centre)
    return Plane(
        np.linalg.inv(np.array([[scale, 0, x], [0, scale, y], [0, 0, 1]]) @ to_flat), camera
    )
