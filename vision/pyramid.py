"""Cheap, alias-free views of a picture at any place, angle and scale."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from cheney.models.shapes import INDEX_HEIGHT
from cheney.vision.geometry import Vector
from cheney.vision.table import Frame

_LONGEST_SIDE = 2600
"""Detail beyond this many pixels reads no better, and would only cost time."""


class Pyramid:
    """A picture and its halvings, each made when it is first needed."""

    def __init__(self, frame: Frame, flip: bool = False) -> None:
        self.height, self.width = frame.shape[:2]
        shrink = _LONGEST_SIDE / max(self.width, self.height)
        frame = frame if shrink > 0.75 else _resized(frame, shrink)
        self._levels = [np.asarray(cv2.flip(frame, 1), np.uint8) if flip else frame]

    def holds(self, points: Vector) -> NDArray[np.bool_]:
        """Which points lie within the picture."""
        return np.asarray(((points >= 0) & (points < (self.width, self.height))).all(axis=1))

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
        level, zoom = self.level(INDEX_HEIGHT / math.hypot(*up))
        axes = np.array([[-up[1], -up[0]], [up[0], -up[1]]]) * zoom[:, None] / INDEX_HEIGHT
        origin = centre * zoom - 0.5 - axes @ ((np.array(size) - 1) / 2)
        crop = cv2.warpAffine(
            level,
            np.column_stack([axes, origin]),
            size,
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
        return np.asarray(crop, np.uint8)


def _resized(frame: Frame, zoom: float) -> Frame:
    size = max(1, round(frame.shape[1] * zoom)), max(1, round(frame.shape[0] * zoom))
    return np.asarray(cv2.resize(frame, size, interpolation=cv2.INTER_LINEAR), np.uint8)
