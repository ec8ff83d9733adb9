"""Finding the cards' plane from their indices, by trying cameras."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from cheney.vision.geometry import Points, Vector, median_point, share
from cheney.vision.plane import MIN_DEPTH, Plane, distortion, map_each, stretches

Floats = NDArray[np.float32]

_USUAL_LOGS = np.log([0.62, 0.86, 1], dtype=np.float32)[:, None, None]
"""Three measures of an index. The way across its card from the middle, over the way along the card
to its top; that way along, over the way to the card's end; and its distance from the middle."""
_WITHIN_DECK = np.array([0.09, 0.09, 0.06], np.float32)[:, None, None]
_BETWEEN_DECKS = np.array([0.09, 0.06, math.inf], np.float32)[:, None, None]
"""The standard deviations of their logarithms."""
_SQUARE = 0.1
"""Radians within which cards lie square with each other."""
_FAN_TILT_PENALTY = 4
_USUAL_FOCAL = 0.75
"""A focal length over the picture's longer side: a lens of 67°."""
_MAX_TILT = math.radians(80)
_MAX_INDICES = 24
_MIN_GAIN, _MIN_DISTORTION = 1.0, 1.06
"""A plane is kept until another is likelier by these log-odds, and differs by this distortion."""


@dataclass(frozen=True, eq=False)
class _Cameras:
    """Cameras to try."""

    settings: Vector
    """For each: its tilt from overhead in radians, as a vector that points down the picture towards
    the near side of the table, and the logarithm of its focal length over the usual one."""
    turns: Floats
    """The matrix that turns a ray through the picture to look straight down."""
    unusual: Vector
    """Minus the logarithm of its prior."""

    @classmethod
    def of(cls, settings: Vector) -> "_Cameras":
        x, y, log_focal = settings.T
        tilt = np.hypot(x, y) + 1e-9
        roll, cos, sin = np.abs(np.arctan2(x, y)), np.cos(tilt), np.sin(tilt)
        x, y, focal, bent = x / tilt, y / tilt, _USUAL_FOCAL * np.exp(log_focal), cos - 1
        rows = [
            [1 + bent * x * x, bent * x * y, -sin * x * focal],
            [bent * x * y, 1 + bent * y * y, -sin * y * focal],
            [sin * x, sin * y, cos * focal],
        ]
        askew = np.minimum(roll, 0.15 + np.abs((roll + np.pi / 4) % (np.pi / 2) - np.pi / 4))
        lens = np.minimum((log_focal / 0.35) ** 2 / 2, 2 - 9 * np.minimum(log_focal, 0))
        unusual = np.log1p((askew * sin / 0.05) ** 2) + tilt / 2 + lens + 1e3 * (tilt > _MAX_TILT)
        return cls(settings, np.array(rows, np.float32).transpose(0, 2, 1).copy(), unusual)


def _round_the_table() -> Vector:
    tilts = np.radians([20, 35, 47, 57, 64, 70, 75])
    sides = np.radians([0, 8, -8, 20, -20, 45, -45, 70, -70, 90, -90, 120, -120, 150, -150, 180])
    round_about = [(t * math.sin(s), t * math.cos(s), 0) for t in tilts for s in sides]
    cropped = [(t * x, t * y, 1.8) for t in tilts[:4] for x, y in ((0, 1), (1, 0))]
    return np.array([(0, 0, 0), *round_about, *cropped])


_STEPS = np.mgrid[-0.12:0.12:5j, -0.12:0.12:5j, -0.45:0.45:3j].reshape(3, -1).T


@lru_cache(8)
def _cameras_with(*settings: float) -> _Cameras:
    return _Cameras.of(np.vstack([settings, _round_the_table()]))


@lru_cache(128)
def _cameras_near(reach: float, *settings: float) -> _Cameras:
    return _Cameras.of(_STEPS * reach + settings)


def fit_plane(marks: Points, weights: Vector, size: tuple[int, int], before: Plane) -> Plane:
    """The plane in which these indices belong to cards of one size and of the right shape.

    `marks` has, for each index, the pixels of its top, its foot, its card's middle, and the
    middle of its card's upper edge, or its card's middle again if that edge was not found.
    `before` is returned unless another plane is clearly better.
    """
    if not len(marks):
        return before
    surest = np.argsort(-weights)[:: len(marks) // _MAX_INDICES + 1]
    marks = marks[surest]
    indices = _Indices.of((marks - complex(*size) / 2) / max(size), weights[surest])
    cameras = _cameras_with(*before.camera.tolist())
    costs = _costs(cameras, indices)
    kept = costs[0]
    for reach in (1, 0.35):
        if reach < 1 and costs.min() > kept - _MIN_GAIN / 2:
            return before
        cameras = _cameras_near(reach, *cameras.settings[costs.argmin()].tolist())
        costs = _costs(cameras, indices)
    if costs.min() > kept - _MIN_GAIN:
        return before
    centre = median_point(marks[:, 2].tolist())
    plane = _plane_of(cameras, int(costs.argmin()), size, centre)
    return before if is_alike(plane, before, *map_each(before.to_flat, centre)) else plane


def is_alike(plane: Plane, other: Plane, point: complex) -> bool:
    """Whether two planes hardly differ at a flat point of the second."""
    return distortion(plane.to_flat @ other.to_pixels, point) < _MIN_DISTORTION


@dataclass(frozen=True, eq=False)
class _Indices:
    """What the cameras are tried on."""

    rays: Floats
    """For each of the four marks: x, y and 1 of every index."""
    weights: Floats
    """For each of the three measures."""
    fanned: bool
    """Most have a neighbour whose card overlaps theirs without being the same."""

    @classmethod
    def of(cls, marks: Points, weights: Vector) -> "_Indices":
        tops, _, middles, ends = marks.T
        reach = abs(tops - middles)
        apart = abs(middles[:, None] - middles) / (reach + 1e-9)
        beside = (abs(tops[:, None] - tops) < 0.8 * reach) & (apart > 0) & (apart < 0.8)
        rays = np.array([marks.real, marks.imag, np.ones(marks.shape)], np.float32)
        return cls(
            rays.transpose(2, 0, 1).copy(),
            np.array([weights, weights * (ends != middles), weights], np.float32)[..., None],
            share(beside.any(axis=1)) > 0.5,
        )


@np.errstate(invalid="ignore")  # BLAS can raise this flag on finite 32-bit floats
def _costs(cameras: _Cameras, indices: _Indices) -> Vector:
    """For each camera, minus the log of how likely it is to show such indices."""
    turned = cameras.turns.reshape(-1, 3) @ indices.rays
    turned = turned.reshape(4, 3, len(cameras.settings), -1)
    weights = indices.weights[0, :, 0]
    in_front = (turned[2, 2] > MIN_DEPTH) @ weights > 0.75 * weights.sum()
    top, foot, middle, end = turned[:, :2] / np.maximum(turned[:, 2:], 0.01)
    (up_x, up_y), (out_x, out_y), (end_x, end_y) = top - foot, top - middle, end - middle
    square = up_x * up_x + up_y * up_y + 1e-18
    along = np.maximum(out_x * up_x + out_y * up_y, square / 4)
    across = np.maximum(abs(out_x * up_y - out_y * up_x), square / 8)
    to_end = np.sqrt((end_x * end_x + end_y * end_y) * square) + 1e-18
    measures = np.log([across / along, along / to_end, np.sqrt(along * across / square)])
    misfit = _unlike(measures - _USUAL_LOGS, indices.weights)
    if indices.fanned:  # its hidden middles are guesses, whose errors pass for a tilt to one side
        misfit += _FAN_TILT_PENALTY * abs(cameras.settings[:, 0])
    else:  # cards are often laid square with each other, and a wrong plane splays them
        cos, sin = (up_x * up_x - up_y * up_y) / square, 2 * up_x * up_y / square
        usual = np.arctan2(sin @ weights, cos @ weights)[:, None]
        splay = np.maximum(1 - cos * np.cos(usual) - sin * np.sin(usual), 0)
        misfit += (splay / (splay + 2 * _SQUARE**2)) @ weights
    return np.asarray(misfit + cameras.unusual + 1e3 * ~in_front)


def _unlike(measures: Floats, weights: Floats) -> Floats:
    """For each camera, how unlikely it is that its measures are of one deck, the usual being 0.

    The tails are heavy, so that one stray index cannot tilt the table.
    """
    total = weights.sum(axis=1, keepdims=True) + 1e-9
    measures = measures / _WITHIN_DECK
    trust = 1 / (1 + (measures - measures @ weights / total) ** 2) ** 2
    deck = (measures * trust) @ weights / (trust @ weights + 1e-20)
    astray = 2 * np.log1p((measures - deck) ** 2 / 4) @ weights
    unusual = deck**2 / 2 / ((_BETWEEN_DECKS / _WITHIN_DECK) ** 2 + 1 / total)
    return np.asarray((astray + unusual).sum(axis=(0, 2)))


def _plane_of(cameras: _Cameras, chosen: int, size: tuple[int, int], centre: complex) -> Plane:
    """A camera's plane, with flat coordinates that equal the pixels at `centre`."""
    rays = np.array([[1, 0, -size[0] / 2], [0, 1, -size[1] / 2], [0, 0, max(size)]])
    to_flat = cameras.turns[:, chosen] @ rays
    to_flat /= max(to_flat[2] @ (centre.real, centre.imag, 1), 1e-6)
    scale = 1 / stretches(to_flat, centre)[1]
    shift = centre - scale * map_each(to_flat, centre)[0]
    to_flat = np.array([[scale, 0, shift.real], [0, scale, shift.imag], [0, 0, 1]]) @ to_flat
    return Plane(np.linalg.inv(to_flat), cameras.settings[chosen])
