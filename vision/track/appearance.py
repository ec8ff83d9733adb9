"""Telling backs, faces and bare table apart by the nearest patch of a picture of the whole grid.

The recogniser misses lone backs, and takes a patterned cloth for them. A grid shows what this
deck looks like on this table, and so gives a second opinion.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Picture = NDArray[np.float32]
"""Each channel is the logarithm of a share of white, so that more light adds a constant."""
Mask = NDArray[np.bool_]
Pixel = tuple[int, int]
"""Row and column."""

PATCH = 13
"""The side of a patch in pixels: a card without the gap round it."""
_HALF, _LENGTH = PATCH // 2, 3 * PATCH**2
_MAX_LIGHT = 0.15
"""How much brighter one part of the table may be lit than another, as a logarithm."""
_NOISE = 0.02
_TABLE_STRIDE = 2
_TURNS = (-9, 0, 9)  # degrees
_BARE_DISTANCE = 0.12
"""Most bare table is this near to some patch of the table round the grid."""
_MIN_STRANGE, _STRANGE_FACTOR = 0.3, 3.0
"""A patch is of something new if it is this far from all, and so many times as far as two backs."""


@dataclass(frozen=True, slots=True)
class PatchMatch:
    """How a patch compares with those of the grid's picture, in logarithms of distance ratios."""

    back: float
    """Positive if it is nearer to a back than to any part of the table."""
    face: float
    strange: float
    """How much of each is only that it is unlike the table, as an arm would be too."""
    is_bare: bool


class Appearance:
    """The patches of one picture: its backs, its faces, and the table round them."""

    def __init__(
        self, picture: Picture, backs: Sequence[Pixel], faces: Sequence[Pixel], table: Mask
    ) -> None:
        of_backs, of_faces = ([_poses(picture, at) for at in cards] for cards in (backs, faces))
        is_bare = cv2.erode(table.astype(np.uint8), np.ones((PATCH, PATCH), np.uint8)) > 0
        every, patches = (slice(_HALF, -_HALF, _TABLE_STRIDE),) * 2, _patches(picture)
        of_table = patches[every][is_bare[every]]
        self._known = [_PatchSet(np.array(one)) for one in (of_backs, of_faces, of_table)]
        # A back may be unlike itself turned round, so the mean of them all could be like none.
        middle = [np.array(patches[at]) for at in backs[len(backs) // 2 :][:1]]
        self._templates = middle + [np.array(back[::-1, ::-1]) for back in middle]
        self._templates += [np.mean(of_faces, axis=(0, 1))] if faces else []
        apart = [
            _PatchSet(np.array(others)).distances(patches[at], np.ones(_LENGTH, np.float32))
            for at, others in zip(backs, of_backs[1:], strict=False)
        ]
        self._strange = max(_MIN_STRANGE, _STRANGE_FACTOR * float(np.median(apart or 0)))

    def search(self, picture: Picture, visible: Mask) -> list[Pixel]:
        """Each pixel whose patch is more like a card than any that overlaps it by much."""
        squares = [cv2.matchTemplate(picture, one, cv2.TM_SQDIFF) for one in self._templates]
        least = np.pad(np.min(squares, axis=0), _HALF, constant_values=np.inf)
        is_least = least == cv2.erode(least, np.ones((PATCH, PATCH), np.uint8))
        return [(y, x) for y, x in np.argwhere(is_least & visible & np.isfinite(least)).tolist()]

    def compare(self, picture: Picture, pixels: Sequence[Pixel], visible: Mask) -> list[PatchMatch]:
        """What the patch at each pixel is like, as far as it is visible."""
        rows, columns = np.reshape(np.array(pixels, int), (-1, 2)).T
        patches = _patches(picture)[rows, columns]
        weights = _patches(np.dstack([visible] * 3).astype(np.float32))[rows, columns]
        back, face, table = (known.distances(patches, weights) for known in self._known)
        ratios = np.log([table / back, table / face, np.maximum(table / self._strange, 1)])
        is_bare = table < np.minimum(np.minimum(back, face), _BARE_DISTANCE)
        return list(map(PatchMatch, *ratios.tolist(), is_bare.tolist()))


class _PatchSet:
    """Patches of one kind, among which to find the nearest to another."""

    def __init__(self, patches: Picture) -> None:
        self._columns = np.asarray(patches.reshape(-1, _LENGTH).T, np.float32)
        self._squares = self._columns**2

    def distances(self, patches: Picture, weights: Picture) -> NDArray[np.float32]:
        """Each patch's root mean square distance from the nearest, allowing for the light."""
        patches, weights = patches.reshape(-1, _LENGTH), weights.reshape(-1, _LENGTH)
        weights = weights / np.maximum(weights.sum(axis=1, keepdims=True), 1)
        weighted = weights * patches
        squares = weights @ self._squares - 2 * weighted @ self._columns
        squares += (weighted * patches).sum(axis=1, keepdims=True)
        brighter = weighted.sum(axis=1, keepdims=True) - weights @ self._columns
        light = brighter.clip(-_MAX_LIGHT, _MAX_LIGHT)
        squares -= light * (2 * brighter - light)
        return np.asarray(np.sqrt(squares.min(axis=1, initial=1).clip(0) + _NOISE**2))


def _patches(picture: Picture) -> Picture:
    """A view of the patch about each pixel."""
    padded = np.pad(picture, ((_HALF, _HALF), (_HALF, _HALF), (0, 0)), "edge")
    return sliding_window_view(padded, (PATCH, PATCH, 3))[:, :, 0]


def _poses(picture: Picture, card: Pixel) -> Picture:
    """A card's patch as it might lie again: askew, off centre by a pixel, and either way round."""
    poses = []
    for turn in _TURNS:
        warp = np.array(cv2.getRotationMatrix2D(card[::-1], turn, 1))
        warp[:, 2] += _HALF + 1 - np.array(card[::-1])
        around = cv2.warpAffine(picture, warp, (PATCH + 2, PATCH + 2))
        poses += [around[y : y + PATCH, x : x + PATCH] for y in range(3) for x in range(3)]
    return np.array(poses + [pose[::-1, ::-1] for pose in poses], np.float32)
