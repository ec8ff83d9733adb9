"""The table as a whole 4×4 grid measures it, and a search for backs like that grid's.

The recogniser misses lone backs, and takes a patterned cloth for them. A grid shows what this
deck's back looks like on this table, and so gives a second opinion.
A place is `column + row * 1j`.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import cv2
import numpy as np
from numpy.typing import NDArray

from cheney.vision.geometry import Vector
from cheney.vision.table import Frame, Sighting, Table

_CELL, _MARGIN = 16, 3
"""In the view from above: the pixels to a cell, and the cells beyond the grid on each side."""
_SIZE = (4 + 2 * _MARGIN) * _CELL
_ORIGIN = (_MARGIN + 0.5) * _CELL - 0.5
_PATCH = 13
"""The side of a back's template, in those pixels: a card without the gap round it."""
_LIKE_A_BACK = 0.62
"""A back differs from the template by less than this share of what the likest other thing does."""
_CHANGED = 14  # grey levels
_MIN_ARM_AREA = 0.25  # square cells
_HAND_REACH = np.ones((9, 9), np.uint8)


@dataclass(frozen=True, eq=False)
class Overhead:
    """What one frame shows from above."""

    backs: list[complex]
    maybe_backs: list[complex]
    """Like a back and unlike the table. Where backs are pale, these may be faces."""
    changed: NDArray[np.bool_]
    """Where the table looks other than it did round the whole grid."""


class Lattice:
    """The homography of a whole grid, and how its backs and its surroundings looked."""

    def __init__(self, table: Table, frame: Frame | None) -> None:
        self.table, self._frame = table, frame
        self._cards = [seen for seen in chain(*table.grid or ()) if seen]
        cells = np.array([(column, row) for row in range(4) for column in range(4)], float)
        self._to_cells = np.asarray(cv2.findHomography(middles(self._cards), cells)[0], float)
        self.to_pixels = np.linalg.inv(self._to_cells)
        self.bystanders = self.places(middles([s for s in table.sightings if s not in self._cards]))
        """Cards that lay beside the grid, such as the rest of the deck."""

    def places(self, pixels: Vector) -> list[complex]:
        x, y, depth = self._to_cells @ np.vstack([pixels.T, np.ones(len(pixels))])
        return [complex(place) for place in (x + 1j * y) / depth]

    def look(self, frame: Frame | None) -> Overhead | None:
        """None if there are no pictures to compare."""
        if frame is None or self._frame is None or frame.shape != self._frame.shape:
            return None
        before, picture = self._before, self._from_above(frame)
        # Most of the view is table, so the median change is that of the exposure.
        gain = np.median((before[self._in_picture] + 1) / (picture[self._in_picture] + 1), axis=0)
        picture *= gain
        changed = cv2.blur(np.abs(picture - before).max(axis=2), (5, 5)) > _CHANGED
        if self._templates is None:
            return Overhead([], [], changed)
        templates, sure, unsure = self._templates
        difference = _difference(picture, templates)
        is_least = difference == cv2.erode(difference, np.ones((_PATCH, _PATCH), np.uint8))
        backs, maybe_backs = (
            [complex(x, y) for y, x in (np.argwhere(is_least & found) - _ORIGIN) / _CELL]
            for found in (difference < sure, (sure <= difference) & (difference < unsure))
        )
        return Overhead(backs, maybe_backs, changed)

    def hidden(self, hands: Vector | None, overhead: Overhead | None) -> NDArray[np.bool_]:
        """Where a pile would not be seen: under a hand, or beyond the picture's edge."""
        covered = np.zeros((_SIZE, _SIZE), np.uint8)
        for place in self.places(hands) if hands is not None else ():
            if pixel := _pixel(place):
                covered[pixel] = overhead is None or overhead.changed[pixel]
        if overhead and not self._has_arm(covered > 0, overhead):
            covered[:] = 0  # it is a cloth of skin's colour, bared by a fold
        covered = np.asarray(cv2.dilate(covered, _HAND_REACH))
        return np.asarray((covered > 0) | ~self._in_picture if overhead else covered > 0)

    def _has_arm(self, hands: NDArray[np.bool_], overhead: Overhead) -> bool:
        """Whether anything reaches in: across the table round the grid, or the picture's edge."""
        around, inner = overhead.changed & self._in_picture, round((_MARGIN - 0.4) * _CELL)
        around[inner:-inner, inner:-inner] = False
        return bool(around.sum() > _MIN_ARM_AREA * _CELL**2 or (hands & ~self._in_picture).any())

    @cached_property
    def _before(self) -> NDArray[np.float32]:
        assert self._frame is not None
        return self._from_above(self._frame)

    @cached_property
    def _in_picture(self) -> NDArray[np.bool_]:
        """Where the middle of a card could lie with most of it in the picture."""
        assert self._frame is not None
        seen = self._from_above(np.full_like(self._frame, 255))[..., 0]
        return np.asarray(cv2.blur(seen, (_PATCH, _PATCH)) > 0.75 * 255)

    @cached_property
    def _templates(self) -> tuple[list[NDArray[np.float32]], float, float] | None:
        """Three backs each way up, and the thresholds for `backs` and for `maybe_backs`."""
        backs = self.places(middles([seen for seen in self._cards if seen.face_down]))
        if not backs:
            return None
        templates = []
        for place in (backs[0], backs[len(backs) // 2], backs[-1]):
            centre = place.real * _CELL + _ORIGIN, place.imag * _CELL + _ORIGIN
            patch = np.asarray(
                cv2.getRectSubPix(self._before, (_PATCH, _PATCH), centre), np.float32
            )
            templates += [patch, np.ascontiguousarray(patch[::-1, ::-1])]
        difference, others = _difference(self._before, templates), self._in_picture.copy()
        thresholds = []
        for cards in (backs + self.bystanders, self.places(middles(self._cards))):
            for y, x in filter(None, map(_pixel, cards)):
                others[max(y - _PATCH, 0) : y + _PATCH, max(x - _PATCH, 0) : x + _PATCH] = False
            thresholds.append(_LIKE_A_BACK * float(difference[others].min(initial=255)))
        return templates, thresholds[0], thresholds[1]

    def _from_above(self, frame: Frame) -> NDArray[np.float32]:
        """Warped at four times the size and shrunk, so that a fine pattern does not alias."""
        scale, origin = 4 * _CELL, 4 * _ORIGIN + 1.5
        onto = np.array([[scale, 0, origin], [0, scale, origin], [0, 0, 1]]) @ self._to_cells
        large = cv2.warpPerspective(frame, onto, (4 * _SIZE, 4 * _SIZE))
        small = cv2.resize(large, (_SIZE, _SIZE), interpolation=cv2.INTER_AREA)
        return np.asarray(cv2.blur(small, (3, 3)), np.float32)


def at(mask: NDArray[np.bool_], place: complex) -> bool | None:
    """What a mask of the view from above holds at a place. None beyond that view."""
    pixel = _pixel(place)
    return bool(mask[pixel]) if pixel else None


def middles(cards: list[Sighting]) -> Vector:
    return np.asarray(np.reshape([seen.outline for seen in cards], (-1, 4, 2)).mean(axis=1))


def _pixel(place: complex) -> tuple[int, int] | None:
    y, x = (axis * _CELL + _ORIGIN for axis in (place.imag, place.real))
    return (round(y), round(x)) if 0 <= y <= _SIZE - 1 and 0 <= x <= _SIZE - 1 else None


def _difference(picture: NDArray[np.float32], templates: list[NDArray[np.float32]]) -> Vector:
    """At each pixel, the root mean square difference from the likest template."""
    squares = np.min([cv2.matchTemplate(picture, one, cv2.TM_SQDIFF) for one in templates], axis=0)
    padded = np.pad(squares.clip(0) / templates[0].size, _PATCH // 2, constant_values=255**2)
    return np.asarray(np.sqrt(padded))
