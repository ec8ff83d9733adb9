"""Cheap, alias-free views of a picture at any place, angle and scale, and from above any plane."""

import copy
import math

import cv2
import numpy as np
from numpy.typing import NDArray

from cheney.models.shapes import INDEX_HEIGHT
from cheney.vision.geometry import Vector
from cheney.vision.plane import LEVEL, Plane, project, stretches
from cheney.vision.table import Frame

_LONGEST_SIDE = 2600
"""Detail beyond this many pixels reads no better, and would only cost time."""
_FARTHEST = 20_000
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

    def holds(self, points: Vector) -> NDArray[np.bool_]:
        """Which points lie within the picture."""
        pixels = self.plane.shown(points)
        return np.asarray(((pixels >= 0) & (pixels < (self.width, self.height))).all(axis=-1))

    def level(self, zoom: float) -> tuple[Frame, Vector]:
        """The smallest level with enough detail for `zoom`, and its own zoom in x and y."""
        depth = 0
        while (
            self._levels[depth].shape[1] / self.width > zoom * 1.6
            and min(self._levels[depth].shape[:2]) > 3
        ):
            depth += 1
            if depth == len(self._levels):
                self._levels.append(_resized(self._levels[-1], 0.5))
        level = self._levels[depth]
        return level, np.array([level.shape[1] / self.width, level.shape[0] / self.height])

    def upright(self, centre: Vector, up: Vector, size: tuple[int, int]) -> Frame:
        """A crop in which the index at `centre`, whose height and direction are `up`, stands up."""
        x, y = (up / INDEX_HEIGHT).tolist()
        left = centre[0] + (y * size[0] + x * size[1]) / 2
        top = centre[1] + (y * size[1] - x * size[0]) / 2
        return self.cut(np.array([[-y, -x, left], [x, -y, top], [0, 0, 1]]), size)

    def cut(
        self, place: Vector, size: tuple[int, int], beyond: int = cv2.BORDER_REPLICATE
    ) -> Frame:
        """A crop, given the matrix from its pixels to points. `beyond` fills it past the edge."""
        warp = self.plane.to_pixels @ place
        most, least = stretches(warp, np.array(size) / 2)
        level, (x, y) = self.level(1 / math.sqrt(most * least))
        warp = np.array([[x, 0, -0.5], [0, y, -0.5], [0, 0, 1]]) @ warp @ _PIXEL_MIDDLES
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        corners = np.array([(0, 0, 1), (size[0], 0, 1), (0, size[1], 1), (*size, 1)]) @ warp.T
        if not (np.abs(corners[:, :2]) < _FARTHEST * corners[:, 2:]).all():
            # OpenCV's warps can hang on a crop that reaches the horizon.
            pixels = project(warp, np.indices(size, float).T)
            return _sampled(level, pixels, beyond)
        if self.plane is LEVEL:
            return np.asarray(cv2.warpAffine(level, warp[:2], size, None, flags, beyond), np.uint8)
        return np.asarray(cv2.warpPerspective(level, warp, size, None, flags, beyond), np.uint8)

    def colours(self, points: Vector, zoom: float) -> Frame:
        """The colours at rows of points, as they would be in the picture magnified by `zoom`."""
        level, scale = self.level(zoom)
        return _sampled(level, self.plane.shown(points) * scale - 0.5, cv2.BORDER_REPLICATE)


def _sampled(level: Frame, pixels: Vector, beyond: int) -> Frame:
    places = np.ascontiguousarray(np.clip(pixels, -_FARTHEST, _FARTHEST), np.float32)
    x, y = cv2.split(places)
    return np.asarray(cv2.remap(level, x, y, cv2.INTER_LINEAR, None, beyond), np.uint8)


def _resized(frame: Frame, zoom: float) -> Frame:
    size = max(1, round(frame.shape[1] * zoom)), max(1, round(frame.shape[0] * zoom))
    return np.asarray(cv2.resize(frame, size, interpolation=cv2.INTER_LINEAR), np.uint8)
