"""Motion detection and optical flow on thumbnails, which cost far less than a reading."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from cheney.vision.geometry import Vector
from cheney.vision.table import Frame, Sighting

Mask = NDArray[np.bool_]

_LONG_SIDE = 224
_NOISE = 20  # levels of a thumbnail's pixel that a camera's noise stays under
_TINT = 6  # levels by which the median of many pixels may differ, once the exposure is undone
_MOTION_AREA = 0.05  # of a card's area
_MOTION_MARGIN = 1.2  # how far from the cards a movement matters, in cards
_NEIGHBOURS = np.ones((3, 3), np.uint8)
_MAX_FEATURES, _MIN_FEATURES = 40, 5
_MIN_SHIFT = 0.15  # pixels of a thumbnail


class Thumbnail:
    """A thumbnail of a frame, and how far the cards have drifted across the picture by then.

    Drift is the motion that most cards share: the camera's own, or that of a fan in a hand.
    A pixel has changed only if neither the drift nor standing still explains it.
    """

    def __init__(self, frame: Frame) -> None:
        self.size = frame.shape[1], frame.shape[0]
        self._scale = _LONG_SIDE / max(self.size)
        width, height = (max(1, round(side * self._scale)) for side in self.size)
        # Sampling first keeps the cost the same at any size; averaging then evens out the noise.
        if self._scale < 0.5:
            sampled = cv2.resize(frame, (2 * width, 2 * height))
            self._pixels = cv2.resize(sampled, (width, height), interpolation=cv2.INTER_AREA)
        else:
            self._pixels = cv2.resize(frame, (width, height))
        self._drift = np.eye(3)
        self._features: NDArray[np.float32] | None = None
        # Comparisons are kept by a key, since a thumbnail would keep all those before it alive.
        self._key = object()
        self._differs: dict[object, bool] = {}
        self._changes: dict[object, Mask] = {}
        self._steps: dict[object, Vector] = {}

    def without_caches(self) -> "Thumbnail":
        """A copy that is small enough to keep many of."""
        light = copy.copy(self)
        light._differs, light._changes, light._steps = {}, {}, {}
        vars(light).pop("_grey", None)
        return light

    def differs_from(self, earlier: "Thumbnail") -> bool:
        """Whether anything has changed by more than noise, however small and wherever."""
        if earlier._key not in self._differs:
            self._differs[earlier._key] = self.size != earlier.size or (
                int(np.count_nonzero(cv2.absdiff(self._pixels, earlier._pixels) > _NOISE)) > 3
            )
        return self._differs[earlier._key]

    def follow(self, earlier: "Thumbnail", cards: Sequence[Sighting]) -> None:
        """Measure the drift since an earlier thumbnail, in which these cards were seen."""
        self._drift = earlier._drift
        if not cards or self.size != earlier.size or not self.differs_from(earlier):
            return
        starts = earlier._features_on(cards)
        if len(starts) < _MIN_FEATURES:
            return
        ends, found, _ = cv2.calcOpticalFlowPyrLK(
            earlier._grey, self._grey, starts, starts.copy(), winSize=(13, 13), maxLevel=3
        )
        starts, ends = starts[found.ravel() > 0], np.asarray(ends, np.float32)[found.ravel() > 0]
        if len(starts) < _MIN_FEATURES:
            return
        # A court card has more features than several others, and must not carry them along.
        if np.quantile(np.linalg.norm(ends - starts, axis=-1), 0.3) < _MIN_SHIFT:
            return
        step, fits = cv2.estimateAffinePartial2D(starts, ends, ransacReprojThreshold=1.2)
        if step is None or fits.sum() < max(_MIN_FEATURES, 0.4 * len(found)):
            return
        if 0.5 < np.linalg.det(step[:, :2]) < 2:
            self._drift = np.vstack([step, (0, 0, 1)]) @ earlier._drift

    def has_drifted_from(self, earlier: "Thumbnail") -> bool:
        return self._drift is not earlier._drift and self.size == earlier.size

    def carry(self, seen: Sighting, earlier: "Thumbnail") -> Sighting:
        """Where a card of an earlier thumbnail is now, if it has gone with the drift."""
        if not self.has_drifted_from(earlier):
            return seen
        step = self._step_from(earlier)
        points = np.array([*seen.outline, seen.anchor]) @ step[:, :2].T + step[:, 2] / self._scale
        a, b, c, d, anchor = ((x, y) for x, y in points.tolist())
        return replace(seen, outline=(a, b, c, d), anchor=anchor)

    def holds(self, point: Vector) -> bool:
        """Whether a point lies within the picture."""
        return bool(((point >= 0) & (point < self.size)).all())

    def changed_share(self, earlier: "Thumbnail", card: Sighting) -> float:
        """How much of a card's place has changed."""
        if not self.differs_from(earlier):
            return 0
        place = self._changed(earlier)[self._mask([card])]
        return float(place.mean()) if place.size else 1.0

    def changed_beyond(self, earlier: "Thumbnail", cards: Sequence[Sighting]) -> float:
        """How much of the picture has changed, leaving out these cards' places."""
        return float((self._changed(earlier) & ~self._mask(cards, margin=2)).mean())

    def has_motion_since(self, earlier: "Thumbnail", cards: Sequence[Sighting]) -> bool:
        """Whether something as big as a finger has moved near these cards, other than with them."""
        if not self.differs_from(earlier):
            return False
        changed = self._changed(earlier)
        if not (cards and changed.any()):
            return bool(changed.mean() > 0.002)
        area = self._area(cards)
        near = self._mask(cards, margin=_MOTION_MARGIN * area**0.5)
        return bool((changed & near).sum() > _MOTION_AREA * area)

    def hides(
        self,
        lost: Sighting,
        earlier: "Thumbnail",
        cards: Sequence[Sighting],
        seen: Sequence[Sighting],
    ) -> bool:
        """Whether a card that can no longer be seen has been covered, rather than taken away.

        Taking a card leaves bare table and changes nothing else. A cover leaves something else in
        the card's place, or has arrived beside it as well. `cards` are all that are known of, and
        `seen` those in view.
        """
        if self.size != earlier.size:
            return False
        area = self._area([lost])
        taken = self._mask([lost, *cards, *seen], margin=max(2, 0.12 * area**0.5))
        around = self._mask([lost], margin=0.6 * area**0.5) & ~taken
        if not around.any():
            return False
        before = self._aligned(earlier)[0]
        cloth = np.median(before[around], axis=0)
        lit = self._exposed_like(before)
        then, now = (np.abs(pixels[around] - cloth).max(axis=1) for pixels in (before, lit))
        if (self._changed(earlier)[around] & (now > then / 2)).sum() > 3 * _MOTION_AREA * area:
            return True
        bare = max(2 * _NOISE, 1.5 * float(np.percentile(then, 75)))
        place = self._mask([lost]) & ~self._mask(seen, margin=1)
        return bool((np.abs(lit[place] - cloth).max(axis=1) > bare).sum() > 0.4 * area)

    def was_bare(
        self,
        card: Sighting,
        earlier: "Thumbnail",
        row: Sequence[Sighting],
        laid: int,
        drifted: bool,
    ) -> bool:
        """Whether a card's place showed bare table in an earlier thumbnail.

        The first `laid` cards of its row were there by then. The table's colours are taken from
        round the place, where nothing has changed, so a sheet or an arm over it is not bare table.
        """
        if self.size != earlier.size:
            return False
        before, unknown = self._aligned(earlier) if drifted else (earlier._pixels, False)
        now = self._exposed_like(np.asarray(before, np.uint8))
        changed = cv2.absdiff(now, before).max(axis=2) > _NOISE
        place = self._mask([card]) & ~self._mask(row[:laid], margin=2)
        reach = max(5, 0.4 * self._area([card]) ** 0.5)
        around = self._mask([card], margin=reach) & ~self._mask(row, margin=2)
        table = now[around & ~changed]
        if not place.any() or len(table) <= 0.4 * around.sum() or changed[place].mean() < 0.1:
            return False
        if np.abs(np.median(table - before[around & ~changed].astype(int), axis=0)).max() > _TINT:
            return False  # a sheet of nearly the table's colour
        if _spread(table) > 2 * _spread(before[around & ~changed]) + 1:
            return False  # a plain sheet in the colours of a patterned table
        low, high = np.percentile(table, (5, 95), axis=0)
        plain = ((before >= low - _NOISE) & (before <= high + _NOISE)).all(axis=2)
        return bool((plain & ~np.asarray(unknown))[place].mean() > 0.7)

    @cached_property
    def _grey(self) -> Frame:
        return np.asarray(cv2.cvtColor(self._pixels, cv2.COLOR_BGR2GRAY), np.uint8)

    def _features_on(self, cards: Sequence[Sighting]) -> NDArray[np.float32]:
        if self._features is None:
            mask = self._mask(cards, margin=2).astype(np.uint8)
            found = cv2.goodFeaturesToTrack(self._grey, _MAX_FEATURES, 0.02, 4, mask=mask)
            self._features = np.asarray([] if found is None else found, np.float32)
        return self._features

    def _step_from(self, earlier: "Thumbnail") -> Vector:
        if earlier._key not in self._steps:
            self._steps[earlier._key] = (self._drift @ np.linalg.inv(earlier._drift))[:2]
        return self._steps[earlier._key]

    def _aligned(self, earlier: "Thumbnail") -> tuple[Frame, Mask]:
        """The earlier pixels moved by the drift, and where that leaves nothing to compare."""
        shape = self._pixels.shape[:2]
        if not self.has_drifted_from(earlier):
            return np.asarray(earlier._pixels, np.uint8), np.zeros(shape, bool)
        step = self._step_from(earlier)
        pixels = cv2.warpAffine(earlier._pixels, step, shape[::-1], borderMode=cv2.BORDER_REPLICATE)
        known = cv2.warpAffine(np.ones(shape, np.uint8), step, shape[::-1], flags=cv2.INTER_NEAREST)
        return np.asarray(pixels, np.uint8), np.asarray(known == 0)

    def _changed(self, earlier: "Thumbnail") -> Mask:
        if earlier._key not in self._changes:
            if self.size != earlier.size or not self.differs_from(earlier):
                changed = np.full(self._pixels.shape[:2], self.size != earlier.size)
            else:
                changed = self._difference_mask(np.asarray(earlier._pixels, np.uint8))
                if self.has_drifted_from(earlier):
                    pixels, new = self._aligned(earlier)
                    changed &= self._difference_mask(pixels) & ~new
            self._changes[earlier._key] = changed
        return self._changes[earlier._key]

    def _difference_mask(self, before: Frame) -> Mask:
        """Where the pixels differ, forgiving a shake of one pixel, and a blur or its end."""
        now = self._exposed_like(before)
        beyond = cv2.min(
            _outside_range(now, before), cv2.dilate(_outside_range(before, now), _NEIGHBOURS)
        )
        blue, green, red = cv2.split(beyond)
        return np.asarray(cv2.max(cv2.max(blue, green), red) > _NOISE)

    def _exposed_like(self, before: Frame) -> Frame:
        """The pixels with any change of exposure undone."""
        gain = np.median((before[::8, ::8] + 1.0) / (self._pixels[::8, ::8] + 1.0))
        gain = np.clip(gain, 0.6, 1.6)
        return np.asarray(cv2.convertScaleAbs(self._pixels, alpha=float(gain)), np.uint8)

    def _area(self, cards: Sequence[Sighting]) -> float:
        areas = sorted(cv2.contourArea(np.array(card.outline, np.float32)) for card in cards)
        return max(20.0, areas[len(areas) // 2] * self._scale**2)

    def _mask(self, cards: Sequence[Sighting], margin: float = 0) -> Mask:
        mask = np.zeros(self._pixels.shape[:2], np.uint8)
        for card in cards:
            corners = np.round(np.array(card.outline) * self._scale).astype(np.int32)
            cv2.fillConvexPoly(mask, corners, (1,))
        reach = 2 * min(round(margin), _LONG_SIDE) + 1
        grown = cv2.dilate(mask, np.ones((reach, reach), np.uint8)) if margin else mask
        return np.asarray(grown > 0)


def _outside_range(pixels: Frame, other: Frame) -> Frame:
    """By how much each pixel lies outside the range of the other picture's pixels round it."""
    lighter = cv2.subtract(pixels, cv2.dilate(other, _NEIGHBOURS))
    darker = cv2.subtract(cv2.erode(other, _NEIGHBOURS), pixels)
    return np.asarray(cv2.max(lighter, darker), np.uint8)


def _spread(pixels: NDArray[np.number]) -> float:
    """The median absolute deviation of a list of pixels, in the channel that varies most."""
    return float(np.median(np.abs(pixels - np.median(pixels, axis=0)), axis=0).max())
