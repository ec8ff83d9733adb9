"""How cards lie: in a row or a fan, in a grid, or loose. Directions are the seat's."""

import math
from dataclasses import dataclass, replace
from itertools import combinations, compress, pairwise, product
from statistics import median

import cv2
import numpy as np
from numpy.typing import NDArray

from cheney.vision.assemble.cards import Laid
from cheney.vision.detect.locate import Spot
from cheney.vision.geometry import Shape, Vector, length, median_of, rightwards, unit
from cheney.vision.table import Order, Seat

_AWAY = {Seat.BOTTOM: (0, -1), Seat.TOP: (0, 1), Seat.LEFT: (1, 0), Seat.RIGHT: (-1, 0)}
_STEEPEST_ROW = math.cos(math.radians(50))
"""A row that runs more steeply than this has no clear left and right."""
_FAN_TURN, _FAN_CURVATURE = math.radians(15), 0.5
"""A fan's cards turn by at least this much in all, and by so many radians in a card's height."""
_FAN_STEP = 0.4
"""Cards more than so many heights apart must curve more tightly: rows are laid in arcs too."""
_ARC_TURN, _ARC_CURVATURE, _ARC_STEP = math.radians(12), 0.15, 0.65
"""Cards that turn so much, and are at most so many heights apart, may be a shallow fan."""
_SIDE = 4
_FEWEST_IN_GRID = 10


def away_from(seat: Seat) -> Vector:
    """The direction in which a person at this seat looks across the picture."""
    return np.array(_AWAY[seat], float)


@dataclass(frozen=True, eq=False)
class FoundRow:
    """A row or a fan, first card first."""

    cards: list[Laid]
    order: Order = Order.SEAT
    reversible: bool = False
    """The seat does not tell its ends apart: it runs too steeply, or may be a fan upside down."""


def find_row(cards: list[Laid], seat: Seat) -> FoundRow | None:
    """The row or fan that holds every face, at any bearing, with the backs in line with it."""
    right = rightwards(away_from(seat))
    row = _longest_row(cards, right)
    if not row or len(row) < 2:
        return FoundRow(row) if row else None
    places = place_in_row(row)
    steep = bool(unit(places[-1] - places[0]) @ right < _STEEPEST_ROW)
    faces = [card for card in row if not card.face_down]
    if len(row) < 3:
        return FoundRow(row, reversible=steep)
    turn, curvature, step = _bend(faces if len(faces) >= 3 else row)
    if turn < 0:
        over_pivot, turn, curvature = row[::-1], -turn, -curvature
    else:
        over_pivot = row
    if turn >= _FAN_TURN and curvature >= _FAN_CURVATURE * max(1, step / _FAN_STEP):
        return FoundRow(over_pivot, Order.FAN)
    bent = turn >= _ARC_TURN and curvature >= _ARC_CURVATURE and step <= _ARC_STEP
    if bent and (turn >= 2 * _FAN_TURN or _last_lies_on_top(over_pivot)):
        return FoundRow(over_pivot, Order.ARC, reversible=steep or over_pivot is not row)
    return FoundRow(row, reversible=steep)


def _last_lies_on_top(row: list[Laid]) -> bool:
    """Whether more indices show on the side of the first card, as in a right-handed fan."""
    along = row[-1].shape.middle - row[0].shape.middle
    sides = [(r.spot.centre - card.shape.middle) @ along for card in row for r in card.readings]
    return bool(np.sign(sides).sum() < 0)


def _bend(row: list[Laid]) -> tuple[float, float, float]:
    """How far the cards turn in all and in a card's height, and their mean step in heights.

    Turns are in radians, clockwise: positive from left to right over a pivot below. The second is
    a median over all pairs, so that one crooked card does not make a fan.
    """
    ups = [index.up for index in row_indices(row)] or [card.shape.up for card in row]
    angles = np.unwrap([math.atan2(up[1], up[0]) for up in ups])
    height = median(card.shape.height for card in row)
    steps = np.linalg.norm(np.diff(place_in_row(row), axis=0), axis=1) / height
    along = np.concatenate([[0], np.cumsum(steps)])
    curvature = median(
        (angles[b] - angles[a]) / (along[b] - along[a]) for a, b in combinations(range(len(row)), 2)
    )
    return float(angles[-1] - angles[0]), float(curvature), float(steps.mean())


def _longest_row(cards: list[Laid], right: Vector) -> list[Laid] | None:
    faces = [card for card in cards if not card.face_down]
    row = _as_row(faces or cards, right)
    if not row or not faces:
        return row
    middle = np.mean([card.shape.middle for card in row], axis=0)
    backs = [card for card in cards if card.face_down]
    backs.sort(key=lambda back: length(back.shape.middle - middle))
    for back in backs:
        gap = min(length(back.shape.middle - c.shape.middle) / c.shape.height for c in row)
        if gap < 1.9 and (longer := _as_row([*row, back], right)):
            row = longer
    return row


def _as_row(cards: list[Laid], right: Vector) -> list[Laid] | None:
    """The cards in order, all turned the same way up, if each lies beside the one before."""
    if len(cards) < 2:
        return cards or None
    doubled = np.sum([complex(*card.shape.up) ** 2 for card in cards])
    axis = np.array([np.cos(np.angle(doubled) / 2), np.sin(np.angle(doubled) / 2)])
    # A fan opens towards its top, and there its order is plainest.
    ways = [[_turned_towards(card, up) for card in cards] for up in (axis, -axis)]
    cards = max(ways, key=_openness)
    places = place_in_row(cards)
    along = np.linalg.svd(places - places.mean(axis=0))[2][0]
    along *= math.copysign(1, along @ right)
    order = np.argsort(places @ along)
    row, steps = [cards[n] for n in order], np.diff(places[order], axis=0)
    beside = all(
        _follows(a.shape, b.shape, step, along) and not _indices_cross(a, b, along)
        for (a, b), step in zip(pairwise(row), steps, strict=True)
    )
    height = median([card.shape.height for card in row])
    straight = np.ptp(places @ rightwards(along)) < 0.6 * height
    return row if beside and straight else None


def _openness(cards: list[Laid]) -> tuple[int, float]:
    """How many cards show an upper index, and how far apart their tops are."""
    showing = sum(any(r.spot.up @ card.shape.up > 0 for r in card.readings) for card in cards)
    return showing, float(np.var([top_of(card.shape) for card in cards], axis=0).sum())


def place_in_row(cards: list[Laid]) -> Vector:
    """The same point of each card, all turned one way up, by which their order is told.

    Overlapping cards all show the same corner, whose index is surer than any outline.
    """
    if indices := row_indices(cards):
        return np.array([index.centre for index in indices])
    places = []
    for card in cards:
        shape, index = card.shape, _upper_index(card, -1)
        corner = top_of(shape) - rightwards(shape.up) * shape.width * 0.4
        places.append(index.centre if index else corner)
    return np.array(places)


def row_indices(cards: list[Laid]) -> list[Spot]:
    """Each card's index in an upper corner that they all show; none if there is no such corner."""
    for side in (-1, 1):
        indices = [index for card in cards if (index := _upper_index(card, side))]
        if len(indices) == len(cards):
            return indices
    return []


def _upper_index(card: Laid, side: int) -> Spot | None:
    """The index at the top left, for a `side` of -1, or at the top right."""
    up, middle = card.shape.up, card.shape.middle
    for reading in card.readings:
        if reading.spot.up @ up > 0 and (reading.spot.centre - middle) @ rightwards(up) * side > 0:
            return reading.spot
    return None


def top_of(shape: Shape) -> Vector:
    """The point of a card that is level with its upper indices."""
    return shape.middle + shape.up * shape.height * 0.35


def _turned_towards(card: Laid, up: Vector) -> Laid:
    turned = replace(card.shape, up=-card.shape.up)
    return card if card.shape.up @ up >= 0 else replace(card, shape=turned)


def _indices_cross(first: Laid, second: Laid, along: Vector) -> bool:
    """Whether the upper indices of two cards lie in the other order than the cards seem to."""
    before, after = (
        [r.spot.centre @ along for r in card.readings if r.spot.up @ card.shape.up > 0]
        for card in (first, second)
    )
    return bool(before and after and min(before) > max(after))


def _follows(first: Shape, second: Shape, step: Vector, along: Vector) -> bool:
    """Whether a step leads on along the row, or on round a fan's pivot."""
    height = (first.height + second.height) / 2
    round_pivot = unit(rightwards(first.up + second.up))
    way = math.copysign(1, round_pivot @ along)
    crossed = way * (rightwards(first.up) @ second.up) < -0.3 and length(step) < 0.3 * height
    in_step = any(
        0.05 * height < step @ on
        and abs(step @ rightwards(on)) < min(1.1 * float(step @ on), height / 2)
        for on in (along, way * round_pivot)
    )
    return bool(in_step and not crossed and step @ along > 0 and first.up @ second.up > 0.6)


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
    face = min(faces, key=lambda face: length(face.middle - back.middle))
    away = length(face.middle - back.middle) / face.height
    return away < 4 and abs(math.log(back.height / face.height)) < 0.36 + 0.04 * away


def _within(places: NDArray[np.int_], corner: tuple[int, ...]) -> NDArray[np.bool_]:
    return np.asarray(((places >= corner) & (places < np.add(corner, _SIDE))).all(axis=1))


def _lattice(cards: list[Laid], away: Vector) -> dict[tuple[int, int], int]:
    """Grow whole-number places outwards from the middle card, refitting the perspective."""
    middles = np.array([card.shape.middle for card in cards])
    centre = median_of(middles[[not card.face_down for card in cards]])
    start = int(np.linalg.norm(middles - centre, axis=1).argmin())
    offsets = middles - middles[start]
    distances = np.linalg.norm(offsets, axis=1)
    quadrupled = np.angle(np.sum([(complex(*c.shape.up) / complex(*away)) ** 4 for c in cards]))
    down = -(away * math.cos(quadrupled / 4) + rightwards(away) * math.sin(quadrupled / 4))
    cells = {(0, 0): start}
    for axis, (x, y) in ((-rightwards(down), (1, 0)), (down, (0, 1))):
        apart = distances > 0.4 * cards[start].shape.width
        lined_up = [
            n for n in np.argsort(distances) if apart[n] and abs(unit(offsets[n]) @ axis) > 0.9
        ]
        if not lined_up:
            return {}
        sign = 1 if offsets[lined_up[0]] @ axis > 0 else -1
        cells[x * sign, y * sign] = int(lined_up[0])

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


def reading_order(cards: list[Laid], seat: Seat) -> list[Laid]:
    """Loose cards from left to right, line after line."""
    away = away_from(seat)
    lines: list[list[Laid]] = []
    for card in sorted(cards, key=lambda card: card.shape.middle @ rightwards(away)):
        drops = [abs((card.shape.middle - line[-1].shape.middle) @ away) for line in lines]
        if drops and min(drops) < 0.45 * np.ptp(card.shape.corners @ away):
            lines[int(np.argmin(drops))].append(card)
        else:
            lines.append([card])
    lines.sort(key=lambda line: -np.mean([card.shape.middle @ away for card in line]))
    return [card for line in lines for card in line]
