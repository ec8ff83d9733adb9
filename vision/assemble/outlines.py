"""True outlines: the cards of a deck share one size, and a face that lies clear shows its edges."""

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from cheney.vision.assemble.cards import Laid
from cheney.vision.geometry import (
    CARD_MM,
    Points,
    Quad,
    Shape,
    Vector,
    as_pairs,
    cross,
    dot,
    median_of,
    unit,
)
from cheney.vision.plane import map_each
from cheney.vision.pyramid import Pyramid

_HEIGHT_TOLERANCE = 0.22
"""Cards whose heights differ by a greater share do not lie in one plane, or are of two decks."""
_SEARCH_MM, _ALONG = 7, np.linspace(0.14, 0.86, 10)
"""An edge is sought this many millimetres either side of a card's side, at these places on it."""
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], np.float32)
_OFFSETS = np.arange(-_SEARCH_MM, _SEARCH_MM + 1)
_RETRACE_SHIFT = 0.06
"""A corner that moved by this share of a card's height may have further to go."""
_PLAIN_EDGE, _FAINTEST_EDGE = 40, 3
"""Steps in brightness, of 255."""
_OVERSIZE = 1.07
"""An outline that is so many times as wide or as tall as any other may be round two cards."""

_Proportions = tuple[float, float, float, float]
"""A whole card's width and height; then the way across and along it from its middle to an index."""


def outlined(cards: list[Laid], picture: Pyramid) -> list[Laid]:
    """The cards, with each face's outline as true as the picture allows."""
    whole = [_proportions(card.shape, card.ends) for card in cards if card.ends]
    placed = {card: _like(card, whole) for card in cards if card.readings}
    edges: dict[Laid, Quad] = {}
    if clear := [card for card in placed if card.ends]:
        guessed = np.array([_quadrilateral(card, placed[card]) for card in clear])
        traced = _traced(guessed, picture)
        if abs(as_pairs(traced - guessed)).max() > _RETRACE_SHIFT * clear[0].shape.height:
            traced = _traced(traced, picture)
        edges = dict(zip(clear, map(tuple, traced.tolist()), strict=True))
    return [replace(c, shape=placed.get(c, c.shape), edges=edges.get(c)) for c in cards]


def cut_to_size(outline: Quad, others: list[Quad]) -> list[Quad]:
    """An oversize outline, cut down to the others' size from either end. Empty for any other."""
    quads = np.array([outline, *others])
    sides = abs(quads - np.roll(quads, -1, axis=1)).reshape(-1, 2, 2).sum(axis=1)
    across, along = np.minimum(sides[1:].max(axis=0) / sides[0], 1)
    if min(across, along) * _OVERSIZE > 1:
        return []

    def kept(a: complex, b: complex, c: complex, d: complex) -> Quad:
        b, c = a + (b - a) * across, d + (c - d) * across
        return a, b, b + (c - b) * along, a + (d - a) * along

    return [kept(*outline), kept(*outline[2:], *outline[:2])]


def paper_of(picture: Pyramid, face: Shape) -> Vector:
    """The colour of a face's paper."""
    own = np.sort(picture.colours(face.points()[None], CARD_MM / face.height)[0], axis=0)
    return np.asarray(own[len(own) * 6 // 7] + 8.0)


def _like(card: Laid, whole: list[_Proportions]) -> Shape:
    """A card placed by its indices, with the proportions of those that show both their ends."""
    shape = card.shape
    models = [model for model in whole if abs(model[1] / shape.height - 1) < _HEIGHT_TOLERANCE]
    if not models:
        return shape
    width, height, across, along = median_of(models)
    if card.ends:
        scale = abs(card.ends[0] - card.ends[1]) / 2 / math.hypot(across, along)
        return Shape(sum(card.ends) / 2, shape.up, width * scale, height * scale)
    spot = card.readings[0].spot
    up = unit(spot.up)
    if abs(dot(shape.up, up)) > 0.98:
        up = unit(up + shape.up * math.copysign(1, dot(shape.up, up)))
    aside = math.copysign(across, cross(up, spot.centre - spot.middle))
    return Shape(spot.centre - up * complex(along, aside), up, width, height)


def _proportions(shape: Shape, ends: tuple[complex, complex]) -> _Proportions:
    out = (ends[0] - ends[1]) / 2 / shape.up
    return shape.width, shape.height, abs(out.imag), abs(out.real)


def _quadrilateral(card: Laid, shape: Shape) -> Sequence[complex]:
    """A card's corners. Where it has an index in each, they follow the indices."""
    centres = [reading.spot.centre for reading in card.readings]
    if len(centres) < 4 or not card.ends:
        return shape.corners
    nearest = [min(centres, key=lambda centre: abs(centre - at)) for at in shape.corners]
    if len(set(nearest)) < 4:
        return shape.corners
    width, height, across, along = _proportions(shape, card.ends)
    x = min(max(width / 2 / max(across, 1), 1.15), 1.35)
    y = min(max(height / 2 / max(along, 1), 1.25), 1.6) * 1j
    onto = cv2.getPerspectiveTransform(_SQUARE, as_pairs(nearest).astype(np.float32))
    return map_each(np.asarray(onto), -x - y, x - y, x + y, y - x)


def _lines() -> tuple[Vector, Vector]:
    """Every line near a side, as its offsets at both corners, and as weights on the samples."""
    steps = np.arange(-_SEARCH_MM + 1, _SEARCH_MM - 0.9, 0.5)
    ends = np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2)
    ends = ends[np.abs(ends[:, 0] - ends[:, 1]) <= _SEARCH_MM + 3]
    offsets = ends[:, :1] + (ends[:, 1:] - ends[:, :1]) * _ALONG
    weights = np.maximum(
        1 - np.abs(offsets[..., None] - np.arange(-_SEARCH_MM + 0.5, _SEARCH_MM)), 0
    )
    prior = np.exp(-(ends**2).mean(axis=1) / 40)
    return ends, (weights.reshape(len(ends), -1).T * prior / len(_ALONG)).astype(np.float32)


_ENDS, _WEIGHTS = _lines()


def _traced(corners: Points, picture: Pyramid) -> Points:
    """Quadrilaterals, with each side moved to the line along which paper most plainly ends."""
    sides = corners[:, [1, 2, 3, 0]] - corners
    lengths = abs(sides)
    millimetre = lengths.max(axis=1, keepdims=True) / CARD_MM
    outwards = sides * (-1j * millimetre / lengths)
    places = corners.reshape(-1, 1) + sides.reshape(-1, 1) * _ALONG
    points = places[..., None] + outwards.reshape(-1, 1, 1) * _OFFSETS
    colours = picture.colours(points.reshape(len(points), -1), len(corners) / millimetre.sum())
    # Paper is bright in every channel; a table is seldom so.
    paper = np.minimum(np.minimum(colours[..., 0], colours[..., 1]), colours[..., 2])
    levels = paper.reshape(points.shape).astype(np.float32)
    falls = levels[..., :-1] - levels[..., 1:]
    falls = np.sqrt(np.minimum(np.maximum(falls, falls * -0.25), _PLAIN_EDGE))
    if not picture.holds(points[..., -1]).all():
        falls *= picture.holds(points[..., 1:])
    scores = falls.reshape(len(points), -1) @ _WEIGHTS
    moves = _ENDS[scores.argmax(axis=1)] * (scores.max(axis=1, keepdims=True) ** 2 > _FAINTEST_EDGE)
    starts, ends = outwards * moves.T.reshape(2, -1, 4)
    return np.asarray(corners + starts + ends[:, [3, 0, 1, 2]])
