"""Finding the 4×4 grid among cards."""

import cmath
import math
from itertools import compress, product

import cv2
import numpy as np
from numpy.typing import NDArray

from cheney.vision.assemble.cards import Laid
from cheney.vision.assemble.layout import away_from
from cheney.vision.geometry import Shape, Vector, as_pairs, dot, median_point, unit
from cheney.vision.table import Seat

_SIDE = 4
_FEWEST_IN_GRID = 10


def find_grid(cards: list[Laid], seat: Seat) -> list[list[Laid | None]] | None:
    """The 4×4 grid, far row first, if enough cards lie in one and a face is read among them."""
    faces = [card.shape for card in cards if not card.face_down]
    if len(cards) < _FEWEST_IN_GRID or not 0 < len(faces) <= _SIDE**2 + 4:
        return None
    cards = [card for card in cards if not card.face_down or _goes_with(card.shape, faces)]
    cells = _lattice(cards, away_from(seat))
    if len(cells) < _FEWEST_IN_GRID or not any(cards[n].card for n in cells.values()):
        return None
    places = np.array(list(cells))
    left, top = max(
        product(*map(np.unique, places.T)), key=lambda corner: _within(places, corner).sum()
    )
    beside = [cards[n] for n in compress(cells.values(), ~_within(places, (left, top)))]
    full = len(cells) - len(beside) == _SIDE**2
    framed = np.ptp(places[[not cards[n].face_down for n in cells.values()]], axis=0).min() == 3
    # The deck, or a chequered cloth, may lie in line with a grid whose place is plain.
    if len(beside) > (len(cells) if full and framed else 2 * full) or not all(
        card.face_down for card in beside
    ):
        return None
    if np.ptp(places, axis=0).min() < _SIDE - 2:
        return None
    return [
        [
            cards[cells[left + c, top + r]] if (left + c, top + r) in cells else None
            for c in range(_SIDE)
        ]
        for r in range(_SIDE)
    ]


def _goes_with(back: Shape, faces: list[Shape]) -> bool:
    """Whether a back is near the faces and of their size, unlike a tile of the floor."""
    face = min(faces, key=lambda face: abs(face.middle - back.middle))
    away = abs(face.middle - back.middle) / face.height
    return away < 4 and abs(math.log(back.height / face.height)) < 0.36 + 0.04 * away


def _within(places: NDArray[np.int_], corner: tuple[int, ...]) -> NDArray[np.bool_]:
    return np.asarray(((places >= corner) & (places < np.add(corner, _SIDE))).all(axis=1))


def _lattice(cards: list[Laid], away: complex) -> dict[tuple[int, int], int]:
    """Grow whole-number places outwards from the middle card, refitting the perspective."""
    middles = as_pairs([card.shape.middle for card in cards])
    centre = median_point([card.shape.middle for card in cards if not card.face_down])
    first = min(cards, key=lambda card: abs(card.shape.middle - centre))
    offsets = [card.shape.middle - first.shape.middle for card in cards]
    down = -away * cmath.rect(1, cmath.phase(sum((c.shape.up / away) ** 4 for c in cards)) / 4)
    cells = {(0, 0): cards.index(first)}
    apart = [offset for offset in offsets if abs(offset) > 0.4 * first.shape.width]
    for axis, (x, y) in ((down * -1j, (1, 0)), (down, (0, 1))):
        lined_up = [offset for offset in apart if abs(dot(unit(offset), axis)) > 0.9]
        if not lined_up:
            return {}
        step = min(lined_up, key=abs)
        sign = 1 if dot(step, axis) > 0 else -1
        cells[x * sign, y * sign] = offsets.index(step)

    while True:
        places = _places(cells, middles)
        whole = np.round(places).astype(int)
        fits = [
            (min(abs(x - a) + abs(y - b) for a, b in cells), error, n)
            for n, ((x, y), error) in enumerate(
                zip(whole, np.abs(places - whole).max(1), strict=True)
            )
            if error < 0.33 and (x, y) not in cells and n not in cells.values()
        ]
        if not fits or min(fits)[0] > 1:
            return cells
        n = min(fits)[2]
        cells[int(whole[n, 0]), int(whole[n, 1])] = n


def _places(cells: dict[tuple[int, int], int], middles: Vector) -> Vector:
    known, places = middles[list(cells.values())], np.array(list(cells), float)
    if len(cells) >= 8 and np.ptp(places, axis=0).min() >= 2:
        homography, _ = cv2.findHomography(known, places)
        if homography is not None:
            return np.asarray(cv2.perspectiveTransform(middles[None], homography)[0], float)
    affine = np.linalg.lstsq(np.column_stack([known, np.ones(len(known))]), places)[0]
    return np.asarray(middles @ affine[:2] + affine[2])
