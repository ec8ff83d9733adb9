"""True outlines: the cards of a deck share one size, and a face that lies clear shows its edges."""

from dataclasses import replace

import cv2
import numpy as np

from cheney.vision.assemble.cards import Laid
from cheney.vision.geometry import CARD_MM, Shape, Vector, median_of, rightwards, unit
from cheney.vision.plane import project
from cheney.vision.pyramid import Pyramid

_HEIGHT_TOLERANCE = 0.22
"""Cards whose heights differ by a greater share do not lie in one plane, or are of two decks."""
_SEARCH_MM, _ALONG = 7, np.linspace(0.14, 0.86, 10)
"""An edge is sought this many millimetres either side of a card's side, at these places on it."""
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
_RETRACE_SHIFT = 0.06
"""A corner that moved by this share of a card's height may have further to go."""
_PLAIN_EDGE, _FAINTEST_EDGE = 40, 3
"""Steps in brightness, of 255."""


def outlined(cards: list[Laid], picture: Pyramid) -> list[Laid]:
    """The cards, with each face's outline as true as the picture allows."""
    whole = [card for card in cards if card.ends is not None]
    faces = {card: _like(card, whole) for card in cards if card.readings}
    clear = [card for card in faces if card.ends is not None]
    if clear:
        guessed = np.array([_quadrilateral(faces[card]) for card in clear])
        traced = _traced(guessed, picture)
        if np.abs(traced - guessed).max() > _RETRACE_SHIFT * clear[0].shape.height:
            traced = _traced(traced, picture)
        for card, edges in zip(clear, traced, strict=True):
            faces[card] = replace(faces[card], edges=edges)
    return [faces.get(card, card) for card in cards]


def paper_of(picture: Pyramid, face: Shape) -> Vector:
    """The colour of a face's paper."""
    own = np.sort(picture.colours(face.points()[None], CARD_MM / face.height)[0], axis=0)
    return np.asarray(own[len(own) * 6 // 7] + 8.0)


def _like(card: Laid, whole: list[Laid]) -> Laid:
    """A card placed by its indices, with the proportions of those that show both their ends."""
    models = [m for m in whole if abs(m.shape.height / card.shape.height - 1) < _HEIGHT_TOLERANCE]
    if not models:
        return card
    width, height, across, along = median_of([_proportions(model) for model in models])
    if card.ends is None:
        spot = card.readings[0].spot
        up = unit(spot.up)
        if abs(card.shape.up @ up) > 0.98:
            up = unit(up + card.shape.up * np.sign(card.shape.up @ up))
        side = np.sign((spot.centre - spot.middle) @ rightwards(up))
        middle = spot.centre - side * across * rightwards(up) - along * up
        return replace(card, shape=Shape(middle, up, width, height))
    scale = np.hypot(*_proportions(card)[2:]) / np.hypot(across, along)
    shape = Shape(card.ends.mean(axis=0), card.shape.up, width * scale, height * scale)
    return replace(card, shape=shape)


def _proportions(card: Laid) -> tuple[float, float, float, float]:
    """A whole card's width and height; then the way from its middle to an index."""
    assert card.ends is not None
    shape, out = card.shape, (card.ends[0] - card.ends[1]) / 2
    return shape.width, shape.height, abs(out @ rightwards(shape.up)), abs(out @ shape.up)


def _quadrilateral(card: Laid) -> Vector:
    """A card's corners. Where it has an index in each, they follow the indices."""
    shape, corners = card.shape, card.shape.corners
    centres = np.array([reading.spot.centre for reading in card.readings])
    nearest = np.linalg.norm(corners[:, None] - centres, axis=2).argmin(axis=1)
    if len(set(nearest)) < 4:
        return corners
    _, _, across, along = _proportions(card)
    growth = np.clip(
        (shape.width / 2 / max(across, 1), shape.height / 2 / max(along, 1)),
        (1.15, 1.25),
        (1.35, 1.6),
    )
    onto = cv2.getPerspectiveTransform(
        _SQUARE.astype(np.float32), centres[nearest].astype(np.float32)
    )
    return project(np.asarray(onto), _SQUARE * growth)


def _lines() -> tuple[Vector, Vector]:
    """Every line near a side, as its offsets at both corners, and as weights on the samples."""
    steps = np.arange(-_SEARCH_MM + 1, _SEARCH_MM - 0.9, 0.5)
    ends = np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2)
    ends = ends[np.abs(ends[:, 0] - ends[:, 1]) <= _SEARCH_MM + 3]
    offsets = ends[:, :1] + (ends[:, 1:] - ends[:, :1]) * _ALONG
    weights = np.maximum(
        1 - np.abs(offsets[..., None] - np.arange(-_SEARCH_MM + 0.5, _SEARCH_MM)), 0
    )
    return ends, (weights.reshape(len(ends), -1).T / len(_ALONG)).astype(np.float32)


_ENDS, _WEIGHTS = _lines()
_LINE_PRIOR = np.exp(-(_ENDS**2).mean(axis=1) / 40)


def _traced(corners: Vector, picture: Pyramid) -> Vector:
    """Quadrilaterals, with each side moved to the line along which paper most plainly ends."""
    sides = np.roll(corners, -1, axis=1) - corners
    lengths = np.linalg.norm(sides, axis=2, keepdims=True)
    millimetre = lengths.max(axis=1, keepdims=True) / CARD_MM
    outwards = sides[..., ::-1] * (1, -1) / lengths * millimetre
    places = corners[:, :, None] + sides[:, :, None] * _ALONG[:, None]
    offsets = np.arange(-_SEARCH_MM, _SEARCH_MM + 1)[:, None]
    points = places[..., None, :] + outwards[:, :, None, None] * offsets
    rows = points.reshape(len(corners) * 4, -1, 2)
    colours = picture.colours(rows, 1 / float(millimetre.mean()))
    # Paper is bright in every channel; a table is seldom so.
    blue, green, red = cv2.split(colours)
    paper = cv2.min(cv2.min(blue, green), red).reshape(points.shape[:-1]).astype(np.float32)
    falls = paper[..., :-1] - paper[..., 1:]
    falls = np.sqrt(np.clip(np.maximum(falls, -falls / 4), 0, _PLAIN_EDGE)) * picture.holds(
        points[..., 1:, :]
    )
    scores = falls.reshape(len(corners), 4, -1) @ _WEIGHTS * _LINE_PRIOR
    found = scores.max(axis=2, keepdims=True) > np.sqrt(_FAINTEST_EDGE)
    moves = _ENDS[scores.argmax(axis=2)] * found
    ending = np.roll(outwards * moves[..., 1:], 1, axis=1)
    return np.asarray(corners + outwards * moves[..., :1] + ending)
