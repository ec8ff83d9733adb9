"""Where the tags of a fan or a pile go: round its rim, in order, each near its card's index."""

from collections.abc import Sequence
from itertools import combinations

import cv2
import numpy as np

from cheney.render.overlay.stacking import Footprint, sure_part
from cheney.vision.geometry import Vector

_CELLS_PER_TAG = 9
"""The resolution at which places are sought."""
_MIN_LEAD_COSINE = 0.35
"""A lead that comes at its index from further to the side would cross other indices or tags."""
_SHRUNK = 0.7
_NO_ROOM = 1e9


def beside_pile(
    pile: Sequence[Footprint],
    cards: Sequence[Footprint],
    taken: Sequence[Vector],
    tag: Vector,
    size: Sequence[int],
) -> tuple[Vector, Vector, float]:
    """The centres of a pile's tags, their targets, and the share of the size `tag` that fits.

    Tags keep off all `cards` and the boxes that are `taken`. Where a picture of this `size` leaves
    no room for that, they lie on the cards, below the indices.
    """
    boxes = [np.array([(a, b), (c, b), (c, d), (a, d)]) for (a, b), (c, d) in taken]
    top, foot = _chosen_indices(pile).swapaxes(0, 1)
    up = top - foot
    above, outlines = top + 0.2 * up, [sure_part(card, card in pile) for card in cards]
    outlines += [(card.outline + card.outline.mean(axis=0) / 4) / 1.25 for card in pile]
    for share in (1, _SHRUNK):
        outside = _along_rim(outlines + boxes, top + up, tag * share, size)
        if outside is not None:
            leads = outside - above
            lengths = np.linalg.norm(leads, axis=1) * np.linalg.norm(up, axis=1)
            if ((leads * up).sum(axis=1) >= _MIN_LEAD_COSINE * lengths).all():
                return outside, above, share
    indices = [box for card in cards for box in card.index_boxes]
    ends = np.stack([top + up, foot], axis=1).astype(np.float32)
    for nearest in _squared(top, top).argsort(axis=1)[:, :3]:  # no tag goes between two indices
        indices.append(cv2.convexHull(ends[nearest].reshape(-1, 2))[:, 0].astype(float))
    below = foot - up / np.maximum(np.linalg.norm(up, axis=1, keepdims=True), 1) * tag.max()
    inside = _along_rim(indices + boxes, below, tag * _SHRUNK, size)
    if inside is None:
        return below if outside is None else outside, above, _SHRUNK
    return inside, foot - 0.15 * up, _SHRUNK


def _chosen_indices(pile: Sequence[Footprint]) -> Vector:
    """An index of each card: the one that stands as the others' do, and nearest to them."""
    shown = [card.indices for card in pile if len(card.indices)]
    ups = [(ends[:, 0] - ends[:, 1]).mean(axis=0) for ends in shown]
    way = np.sum(ups, axis=0) + np.array([0, -1e-3])
    lone = [ends[0] for ends in shown if len(ends) == 1]
    near = np.mean(lone, axis=(0, 1)) if lone else np.zeros(2)

    def rank(ends: Vector) -> tuple[bool, float]:
        return bool((ends[0] - ends[1]) @ way < 0), float(np.linalg.norm(ends[0] - near))

    return np.array([min(c.indices, key=rank, default=np.array([c.anchor] * 2)) for c in pile])


def _along_rim(
    obstacles: list[Vector], targets: Vector, tag: Vector, size: Sequence[int]
) -> Vector | None:
    """Centres for tags that just clear the obstacles and each other; None if there is no room."""
    cell = tag / _CELLS_PER_TAG
    blocked = np.zeros(np.ceil(size / cell).astype(int)[::-1], np.uint8)
    for polygon in obstacles:
        cv2.fillConvexPoly(blocked, np.clip(polygon / cell, -9999, 9999).astype(np.int32), 1)
    grown = cv2.dilate(blocked, np.ones((_CELLS_PER_TAG + 2,) * 2, np.uint8))
    rims = [
        (contour[:, 0] + 0.5) * cell
        for contour in cv2.findContours(grown, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
    ]
    rims = [rim[((rim > tag / 2) & (rim < size - tag / 2)).all(axis=1)] for rim in rims]
    rims = [rim for rim in rims if len(rim) >= len(targets)]
    if not rims:
        return None
    rim = min(rims, key=lambda rim: _squared(targets, rim).min(axis=1).sum())
    rim = np.roll(rim, -_squared(targets, rim).min(axis=0).argmax(), axis=0)
    return _in_order(rim[:: len(rim) // 250 + 1], targets, tag)


def _in_order(rim: Vector, targets: Vector, tag: Vector) -> Vector | None:
    """The points of a rim, a tag apart, that give the shortest leads: by dynamic programming."""
    costs = _squared(targets, rim)
    order = np.argsort(costs.argmin(axis=1), kind="stable")
    x, y = (rim / tag).T
    apart = np.maximum(np.abs(x[:, None] - x), np.abs(y[:, None] - y)) > 0.99
    steps = np.where(np.tril(apart), 0, _NO_ROOM)
    total, previous = costs[order[0]], []
    for n in order[1:]:
        previous.append((steps + total).argmin(axis=1))
        total = (steps + total).min(axis=1) + costs[n]
    if total.min() >= _NO_ROOM:
        return None
    picks = [total.argmin()]
    for before in reversed(previous):
        picks.append(before[picks[-1]])
    chosen = np.array(picks[::-1])[np.argsort(order)]
    for a, b in combinations(range(len(targets)), 2):  # targets that tie may have crossed leads
        if costs[[a, b], chosen[[b, a]]].sum() < costs[[a, b], chosen[[a, b]]].sum():
            chosen[[a, b]] = chosen[[b, a]]
    return np.asarray(rim[chosen])


def _squared(targets: Vector, points: Vector) -> Vector:
    return np.asarray(((targets[:, None] - points) ** 2).sum(axis=2))
