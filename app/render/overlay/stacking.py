"""Which cards lie over which, and so which of their edges can be seen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from cheney.vision.geometry import UNIT_SQUARE, Vector
from cheney.vision.plane import project
from cheney.vision.table import Point, Sighting

_INDEX_CORNERS = np.array([(-0.33, 0.56), (0.33, 0.56), (0.33, -0.56), (-0.33, -0.56)])
"""Across and along an index, in its heights."""
_MIN_OVERLAP = 0.1
"""The share of a card from which an overlap is more than the error of two outlines."""
_EDGE_SAMPLES = 32


@dataclass(frozen=True, eq=False)
class Footprint:
    """A card, in the pixels of the overlay."""

    outline: Vector
    anchor: Vector
    indices: Vector
    """The top and the foot of each index in view."""

    @property
    def area(self) -> float:
        return cv2.contourArea(self.outline.astype(np.float32))

    @property
    def index_boxes(self) -> list[Vector]:
        """Four corners round each index."""
        return [
            (top + foot) / 2 + _INDEX_CORNERS @ ((top - foot)[::-1] * (-1, 1), top - foot)
            for top, foot in self.indices
        ]


def footprint_of(seen: Sighting, place: Callable[[Point], Point]) -> Footprint:
    """The card, with `place` applied to its points."""
    outline = np.array([place(corner) for corner in seen.outline])
    onto = np.asarray(cv2.getPerspectiveTransform(UNIT_SQUARE, outline.astype(np.float32)))
    indices = project(onto.astype(float), np.array(seen.indices).reshape(-1, 2, 2))
    return Footprint(outline, np.array(place(seen.anchor)), indices)


def piles(cards: Sequence[Footprint]) -> list[list[int]]:
    """The numbers of the cards in each fan or pile. A card that lies clear is a pile of one."""
    linked = _transitive(_overlaps(cards)) | np.eye(len(cards), dtype=bool)
    return [np.flatnonzero(row).tolist() for row in np.unique(linked, axis=0)]


def covering(cards: Sequence[Footprint]) -> list[list[int]]:
    """For each card, the numbers of those that may lie over it.

    An index is in view, so its card lies over every other whose outline holds that index.
    """
    overlaps = _overlaps(cards)
    over = np.zeros_like(overlaps)
    for a, b in np.argwhere(overlaps):
        over[a, b] = _inside(cards[a].indices.mean(axis=1), cards[b].outline, 0.08).any()
    over = _transitive(over & ~over.T)
    return [np.flatnonzero(row).tolist() for row in overlaps & ~(over & ~over.T)]


def sure_part(card: Footprint, covered: bool) -> Vector:
    """The outline; or of a covered card that shows one index, only the corner round that index.

    The far sides of such a card are guesses, which would stray over its neighbours.
    """
    if not covered or len(card.indices) != 1:
        return card.outline
    corner = card.outline[np.linalg.norm(card.outline - card.indices[0, 0], axis=1).argmin()]
    return np.asarray(corner + (card.outline - corner) / 2)


def visible_edges(card: Footprint, over: list[Vector], indices: list[Vector]) -> list[Vector]:
    """The ends of each stretch of a card's outline that is under no card and on no index."""
    points = np.linspace(card.outline, np.roll(card.outline, -1, axis=0), _EDGE_SAMPLES, axis=1)
    hidden = ~_inside(points, sure_part(card, bool(over)), -0.01)
    for polygon in over + indices:
        hidden |= _inside(points, polygon)
    return [
        side[[first, after - 1]]
        for side, shows in zip(points, ~hidden, strict=True)
        for first, after in np.flatnonzero(np.diff(shows, prepend=0, append=0)).reshape(-1, 2)
        if after - first > 2
    ]


def _inside(points: Vector, polygon: Vector, inset: float = 0) -> NDArray[np.bool_]:
    """Which points lie in a convex polygon that has been shrunk by a share of its size."""
    polygon = polygon + inset * (polygon.mean(axis=0) - polygon)
    sides, out = np.roll(polygon, -1, axis=0) - polygon, points[..., None, :] - polygon
    turns = sides[:, 0] * out[..., 1] - sides[:, 1] * out[..., 0]
    return np.asarray((turns > 0).all(axis=-1) | (turns < 0).all(axis=-1))


def _overlaps(cards: Sequence[Footprint]) -> NDArray[np.bool_]:
    outlines = [card.outline.astype(np.float32) for card in cards]
    areas = [card.area for card in cards]
    overlaps = np.zeros((len(cards),) * 2, bool)
    for a, b in zip(*np.triu_indices(len(cards), 1), strict=True):
        shared, _ = cv2.intersectConvexConvex(outlines[a], outlines[b])
        overlaps[a, b] = overlaps[b, a] = shared > _MIN_OVERLAP * min(areas[a], areas[b])
    return overlaps


def _transitive(relation: NDArray[np.bool_]) -> NDArray[np.bool_]:
    for through in range(len(relation)):
        relation = relation | (relation[:, through, None] & relation[through])
    return relation
