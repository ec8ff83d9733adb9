"""Cheap, alias-free views of a picture at any place, angle and scale, and from above any plane."""

import copy
import math
from itertools import count

import cv2
import numpy as np
from numpy.typing import NDArray

from cheney.models.shapes import INDEX_HEIGHT
from cheney.vision.geometry import Points, Vector, as_pairs, cross
from cheney.vision.plane import LEVEL, Plane, map_each, project, stretches
from cheney.vision.table import Frame

_LONGEST_SIDE = 2600
"""Detail beyond this many pixels reads no better, and would only cost time."""
_FARTHEST = 20_000
_WARP = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
_PIXEL_MIDDLES = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])


class Pyramid:
    """A picture and its halvings, each made when it is first needed.

    Points are flat coordinates of `plane`, which are pixels until `through` gives another.
    """

    def __init__(self, frame: Frame, flip: bool = False) -> None:
        self.height, self.width = frame.shape[:2]
        self.plane = LEVEL
        shrink = _LONGEST_SIDE / max(self.width, self.height)
        frame = frame if shrink > 0.75 else _resized(frame, shrink)
        self._levels = [np.asarray(cv2.flip(frame, 1), np.uint8) if flip else frame]

    def through(self, plane: Plane) -> "Pyramid":
        """The same picture, seen from above a plane."""
        other = copy.copy(self)
        other.plane = plane
        return other

    def holds(self, points: Points) -> NDArray[np.bool_]:
        """Which points lie within the picture."""
        out = self.plane.shown(points) - complex(self.width, self.height) / 2
        return np.asarray((abs(out.real) < self.width / 2) & (abs(out.imag) < self.height / 2))

    def level(self, zoom: float) -> tuple[Frame, tuple[float, float]]:
        """The smallest level with enough detail for `zoom`, and its own zoom in x and y."""
        for depth in count(1):
            level = self._levels[depth - 1]
            height, width = level.shape[:2]
            if width / self.width <= zoom * 1.6 or min(width, height) <= 3:
                break
            if depth == len(self._levels):
                self._levels.append(_resized(level, 0.5))
        return level, (width / self.width, height / self.height)

    def upright(self, centre: complex, up: complex, size: tuple[int, int]) -> Frame:
        """A crop in which the index at `centre`, whose height and direction are `up`, stands up."""
        right = up * 1j
        if self.plane is not LEVEL:  # over so little of the plane, perspective is an affine map
            ends = (centre + way / 2 for way in (up, -up, right, -right))
            centre, top, foot, end, start = map_each(self.plane.to_pixels, centre, *ends)
            up, right = top - foot, end - start
        across, down = right / INDEX_HEIGHT, -up / INDEX_HEIGHT
        origin = centre - across * (size[0] - 1) / 2 - down * (size[1] - 1) / 2
        if abs(origin) + (abs(across) + abs(down)) * max(size) > _FARTHEST:
            origin, across, down = 0, 0, 0  # OpenCV's warps can hang so near the horizon
        level, (x, y) = self.level((abs(cross(across, down)) + 1e-9) ** -0.5)
        warp = [
            [across.real * x, down.real * x, origin.real * x - 0.5],
            [across.imag * y, down.imag * y, origin.imag * y - 0.5],
        ]
        crop = cv2.warpAffine(level, np.array(warp), size, None, _WARP, cv2.BORDER_REPLICATE)
        return np.asarray(crop, np.uint8)

    def cut(self, place: Vector, size: tuple[int, int]) -> Frame:
        """A view, given the matrix from its pixels to points. It is black beyond the picture."""
        warp = self.plane.to_pixels @ place
        most, least = stretches(warp, complex(*size) / 2)
        level, (x, y) = self.level(1 / math.sqrt(most * least))
        warp = np.array([[x, 0, -0.5], [0, y, -0.5], [0, 0, 1]]) @ warp @ _PIXEL_MIDDLES
        corners = np.array([(0, 0, 1), (size[0], 0, 1), (0, size[1], 1), (*size, 1)]) @ warp.T
        if not (np.abs(corners[:, :2]) < _FARTHEST * corners[:, 2:]).all():
            return _sampled(level, project(warp, np.indices(size, float).T), cv2.BORDER_CONSTANT)
        if self.plane is LEVEL:
            return np.asarray(cv2.warpAffine(level, warp[:2], size, None, _WARP), np.uint8)
        return np.asarray(cv2.warpPerspective(level, warp, size, None, _WARP), np.uint8)

    def colours(self, points: Points, zoom: float) -> Frame:
        """The colours at rows of points, as they would be in the picture magnified by `zoom`."""
        level, scale = self.level(zoom)
        pixels = as_pairs(self.plane.shown(points)) * scale - 0.5
        return _sampled(level, pixels, cv2.BORDER_REPLICATE)


def _sampled(level: Frame, pixels: Vector, beyond: int) -> Frame:
    x, y = pixels.clip(-_FARTHEST, _FARTHEST).transpose(2, 0, 1).astype(np.float32, order="C")
    return np.asarray(cv2.remap(level, x, y, cv2.INTER_LINEAR, None, beyond), np.uint8)


def _resized(frame: Frame, zoom: float) -> Frame:
    size = max(1, round(frame.shape[1] * zoom)), max(1, round(frame.shape[0] * zoom))
    return np.asarray(cv2.resize(frame, size, interpolation=cv2.INTER_LINEAR), np.uint8)
