"""Telling a covered lens from a bare table."""

import cv2
import numpy as np

from cheney.vision.table import Frame

_THUMBNAIL = (64, 48)
_BLACK = 40
"""A picture with nothing brighter than this shows nothing, whatever its noise."""
_DIM = 90
"""A camera exposes a lit table brighter than this. Light through a cloth stays below it."""
_MAX_DETAIL = 4
"""In grey levels. Whatever touches the lens is too far out of focus to show an edge."""
_SKIN_RED_RATIO = 2
"""Light that has passed through a finger has at least this much more red than green or blue."""


def is_covered(frame: Frame) -> bool:
    """Whether the picture is black, or is a featureless blur that is dim or glows red."""
    thumbnail = cv2.resize(frame[::4, ::4], _THUMBNAIL, interpolation=cv2.INTER_AREA)
    blue, green, red = np.percentile(thumbnail, 99, axis=(0, 1))
    brightest = max(blue, green, red)
    if brightest < _BLACK:
        return True
    grey = thumbnail.mean(axis=2, dtype=np.float32)
    detail = np.percentile(np.abs(grey - cv2.GaussianBlur(grey, (0, 0), 1.5)), 99.5)
    glows = red > _SKIN_RED_RATIO * max(green, blue)
    return bool(detail < _MAX_DETAIL and (brightest < _DIM or glows))
