"""A deck has one back. In a grid, those that the locator missed are found by their likeness."""

from itertools import product
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from cheney.models.shapes import INDEX_HEIGHT
from cheney.vision.assemble import Laid, Spread
from cheney.vision.geometry import Shape, Vector, length, rightwards
from cheney.vision.layout import find_grid
from cheney.vision.locate import Box
from cheney.vision.pyramid import Pyramid
from cheney.vision.table import Seat

_GRID, _FEWEST_FACES = 16, 6
"""With fewer faces, the cards may be a hand, and a guess must not add to its row."""
_CARD, _FIELD = 24, 220
"""Pixels of a card's height, and of the square that is searched."""
_ALIKE, _SAME_TINT = 0.72, 0.12


def with_lookalikes(spread: Spread, boxes: list[Box], pyramid: Pyramid) -> Spread:
    """The spread with the backs that it lacks, if they bring it near to a full grid."""
    faces = [card.shape for card in spread.cards if card.card]
    if not _FEWEST_FACES <= len(faces) < _GRID:
        return spread
    height = float(np.median([face.height for face in faces]))
    middle = np.mean([face.middle for face in faces], axis=0)

    def belongs(shape: Shape) -> bool:
        return length(shape.middle - middle) < 3.6 * height and 0.65 < shape.height / height < 1.5

    squared = abs(np.mean([complex(*face.up) ** 4 for face in faces])) > 0.75
    if not (squared and all(map(belongs, faces))):
        return spread
    cards = list(spread.cards)
    models = [box for box in boxes if box.face_down and belongs(box.shape)]
    models.sort(key=lambda box: length(box.shape.middle - middle) / height - 2 * box.score)
    for model in models[:4]:
        if (grid := find_grid(cards, Seat.BOTTOM)) and all(map(all, grid)):
            break
        for likeness, shape in _matches(model.shape, middle, pyramid):
            free = all(shape.overlap(card.shape) < 0.2 for card in cards)
            if free and belongs(shape):
                cards.append(Laid(shape, None, likeness, face_down=True))
    return Spread(cards, spread.traces) if len(cards) >= _GRID - 2 else spread


def _matches(model: Shape, middle: Vector, pyramid: Pyramid) -> list[tuple[float, Shape]]:
    """The places about `middle` that look like the model, either way up, the likest first."""
    pixel = model.height / _CARD
    size = round(model.width / pixel) + 2, _CARD + 2
    field = pyramid.upright(middle, model.up * pixel * INDEX_HEIGHT, (_FIELD, _FIELD))
    field = np.asarray(cv2.GaussianBlur(field, (0, 0), 0.9), np.uint8)
    found = []
    for scale, way in product((1, 0.9, 1.1), (1, -1)):
        sides = round(size[0] * scale), round(size[1] * scale)
        up = model.up * way * pixel * INDEX_HEIGHT / scale
        patch = cv2.GaussianBlur(pyramid.upright(model.middle, up, sides), (0, 0), 0.9)
        likeness = cv2.matchTemplate(field, patch, cv2.TM_CCOEFF_NORMED)
        peaks = (likeness > _ALIKE) & (likeness == cv2.dilate(likeness, np.ones((9, 9))))
        for y, x in np.argwhere(peaks):
            there = field[y : y + sides[1], x : x + sides[0]]
            if np.abs(_tint(there) - _tint(patch)).max() < _SAME_TINT:
                across, down = (np.array([x, y]) + np.subtract(sides, _FIELD) / 2) * pixel
                at = middle + rightwards(model.up) * across - model.up * down
                shape = Shape(at, model.up, model.width * scale, model.height * scale)
                found.append((float(likeness[y, x]), shape))
    return sorted(found, key=lambda match: -match[0])


def _tint(patch: NDArray[Any]) -> Vector:
    colour = patch[4:-4, 4:-4].mean(axis=(0, 1)) + 8
    return np.asarray(colour / colour.mean())
