"""Telling whether a camera still looks the same way, from what it sees round the cards."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from cheney.vision.table import Frame, Sighting

Layer = NDArray[np.float32]

SIDE = 64
"""Cells along the picture's longer side."""
_TILE, _MAX_SHIFT = 8, 8  # cells
_NEIGHBOURS = np.ones((3, 3), np.uint8)
_SLIGHT_TURNS = range(-24, 25, 6)  # degrees
_QUARTER_TURNS = (90, 180, 270)
_OTHER_TURNS = [angle for angle in range(36, 325, 6) if angle % 90]
_CHANCE, _MARGIN, _CLOSE = 0.16, 0.1, 0.5
"""Correlations: the most that chance gives, a clear lead, and a match that needs no more search."""
_BLANK, _TEXTURED, _CHANGED = 0.002, 0.015, 0.12
"""Differences of log brightness: a camera's noise, clear texture, and another thing in a cell."""
_FEWEST_TEXTURED, _FEWEST_CHANGED = 12, 8
"""With fewer textured tiles there is little to go by, and so many changed cells are a mismatch."""
_UPHEAVAL = 25  # levels of a pixel
_TILE_CORRELATION, _TILE_CHANGE = 0.6, 0.08


class Likeness(Enum):
    """What two backgrounds say about the camera."""

    MOVED = auto()
    UNDECIDED = auto()
    """They are alike, but so blank or so symmetric that they would be from another side too."""
    SAME = auto()


@dataclass(frozen=True)
class Background:
    """A very small grey picture with the cards cut out."""

    width: int
    cells: bytes
    """Row by row, as little-endian 16-bit brightness, with 0 where a card lay."""

    def __post_init__(self) -> None:
        rows, rest = divmod(len(self.cells), 2 * max(self.width, 1))
        if rest or min(rows, self.width) < 1 or max(rows, self.width) != SIDE:
            raise ValueError("The cells do not fill a picture of that width.")

    @classmethod
    def of(cls, frame: Frame, cards: Sequence[Sighting]) -> "Background":
        """The background of these cards in a frame."""
        scale = SIDE / max(frame.shape[:2])
        size = max(1, round(frame.shape[1] * scale)), max(1, round(frame.shape[0] * scale))
        grey = cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY).astype(np.float32)
        cells = (cv2.resize(grey, size, interpolation=cv2.INTER_AREA) * 256 + 1).astype("<u2")
        covered = np.zeros(cells.shape, np.uint8)
        for card in cards:
            cv2.fillConvexPoly(covered, (np.array(card.outline) * scale).astype(np.int32), (1,))
        cells[cv2.dilate(covered, _NEIGHBOURS) > 0] = 0
        return cls(size[0], cells.tobytes())

    def compare(self, other: "Background") -> Likeness:
        """Whether the camera has stayed where it was, give or take a nudge.

        It has not if the picture fits better turned, or no better than by chance, or if most of
        its texture is new.
        """
        if (self.width < SIDE) != (other.width < SIDE):  # one is upright, and one on its side
            return Likeness.MOVED
        fit, warp = self._best_fit(other, _SLIGHT_TURNS)
        known, _, detail = self._layers
        if fit < _CHANCE and (np.abs(detail) > _BLANK).sum() > known.sum() / 2:
            return Likeness.MOVED
        turns = [*_QUARTER_TURNS, *(_OTHER_TURNS if fit < _CLOSE else ())]
        turned_fit = self._best_fit(other, turns)[0]
        if turned_fit > max(_CHANCE, fit + _MARGIN):
            return Likeness.MOVED
        tiles = _compare_tiles([_warped(layer, warp) for layer in self._layers], other._layers)
        is_distinct = fit > max(_CHANCE, turned_fit + _MARGIN)
        return Likeness.UNDECIDED if tiles is Likeness.SAME and not is_distinct else tiles

    @cached_property
    def _layers(self) -> tuple[Layer, Layer, Layer]:
        """On a square canvas: which cells are known, their log brightness, and its detail."""
        cells = np.frombuffer(self.cells, "<u2").reshape(-1, self.width)
        down, across = (SIDE - side for side in cells.shape)
        cells = np.pad(cells, ((down // 2, down - down // 2), (across // 2, across - across // 2)))
        known = (cells > 0).astype(np.float32)
        brightness = np.log(cells / 256 + 10).astype(np.float32) * known
        # A lens's vignette goes wherever the camera does, so it must not count as a likeness.
        y, x = np.mgrid[-1 : 1 : SIDE * 1j, -1 : 1 : SIDE * 1j]
        terms = np.stack([x**0, x, y, x * x, x * y, y * y], axis=-1)
        shading = terms @ np.linalg.lstsq(terms[cells > 0], brightness[cells > 0])[0]
        level = (brightness - shading).astype(np.float32) * known
        return known, brightness, (level - _local_mean(level, known, 2)) * known

    @cached_property
    def _pattern(self) -> Layer:
        """The detail at even contrast, so that a cloth's weave counts as much as an arm."""
        known, _, detail = self._layers
        return np.asarray(detail / np.sqrt(_local_mean(detail**2, known, 3) + (_BLANK / 2) ** 2))

    def _best_fit(self, other: "Background", angles: Iterable[int]) -> tuple[float, Layer]:
        """The highest correlation over these turns and small shifts, and the warp that gives it."""
        padded = np.pad(other._pattern, _MAX_SHIFT)
        norm = math.sqrt(float((self._pattern**2).sum() * (padded**2).sum())) + 1
        fits = []
        for angle in angles:
            warp = cv2.getRotationMatrix2D(((SIDE - 1) / 2,) * 2, angle, 1).astype(np.float32)
            scores = cv2.matchTemplate(padded, _warped(self._pattern, warp), cv2.TM_CCORR)
            down, across = divmod(int(scores.argmax()), len(scores))
            warp[:, 2] += (across - _MAX_SHIFT, down - _MAX_SHIFT)
            fits.append((float(scores.max()) / norm, warp))
        return max(fits, key=lambda fit: fit[0])


def is_upheaval(before: Frame, after: Frame) -> bool:
    """Whether most of the picture has changed, or of one edge, as when a camera is carried.

    A blank table looks the same from everywhere, so only the room beyond it may show a move.
    """
    if before.shape != after.shape:
        return True
    step = max(1, max(before.shape) // SIDE)
    difference = np.abs(before[::step, ::step].astype(int) - after[::step, ::step]).max(axis=2)
    changed = difference > _UPHEAVAL
    edges = changed[0], changed[-1], changed[:, 0], changed[:, -1]
    return bool(changed.mean() > 0.5 or max(edge.mean() for edge in edges) > 2 / 3)


def _compare_tiles(before: Sequence[Layer], after: Sequence[Layer]) -> Likeness:
    """Half of the textured tiles must be as they were. People and things move in the rest."""
    known = ((before[0] > 0.99) & (after[0] > 0.99)).astype(np.float32)

    def by_tile(values: Layer) -> Layer:
        return np.asarray((values * known).reshape(SIDE // _TILE, _TILE, -1, _TILE).sum((1, 3)))

    cells = by_tile(known)
    shown = cells >= _TILE**2 / 3
    if not shown.any():
        return Likeness.UNDECIDED
    # A cell has changed if it is unlike all its neighbours, once the exposure is allowed for.
    exposed = after[1] - np.median((after[1] - before[1])[known > 0])
    lightest = cv2.dilate(np.where(known, before[1], -np.inf), _NEIGHBOURS)
    darkest = cv2.erode(np.where(known, before[1], np.inf), _NEIGHBOURS)
    unlike = known * ((exposed > lightest + _CHANGED) | (exposed < darkest - _CHANGED))
    was, now, shared, changed = (
        by_tile(values)[shown] / cells[shown]
        for values in (before[2] ** 2, after[2] ** 2, before[2] * after[2], unlike)
    )
    correlated = shared > _TILE_CORRELATION * np.sqrt(was * now)
    textured = np.maximum(was, now) > _TEXTURED**2
    fewer = min(int((power > _TEXTURED**2).sum()) for power in (was, now))
    unchanged = changed < _TILE_CHANGE
    alike = textured & correlated & unchanged
    if fewer < _FEWEST_TEXTURED:
        # An arm or a glass may be new if the cloth's own weave is recognised.
        woven = (correlated & ~textured).sum() > 0.75 * (~textured).sum()
        if not woven and unlike.sum() >= _FEWEST_CHANGED:
            return Likeness.MOVED
    elif alike.sum() < fewer / 2:
        return Likeness.MOVED
    # A table's edge looks the same from every side, so it takes more than that to be sure.
    nearly_all = fewer >= _FEWEST_TEXTURED and alike.sum() >= 0.9 * textured.sum()
    recognised = nearly_all or not textured.any() or (correlated & unchanged).mean() > 2 / 3
    return Likeness.SAME if recognised else Likeness.UNDECIDED


def _local_mean(values: Layer, known: Layer, sigma: float) -> Layer:
    total, weight = (cv2.GaussianBlur(layer, (0, 0), sigma) for layer in (values * known, known))
    return np.asarray(total / (weight + 1e-6), np.float32)


def _warped(layer: Layer, warp: Layer) -> Layer:
    return np.asarray(cv2.warpAffine(layer, warp, (SIDE, SIDE)), np.float32)
