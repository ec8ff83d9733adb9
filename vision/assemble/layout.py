"""How cards lie: in a row or a fan, or loose. Directions are the seat's."""

import cmath
import math
from dataclasses import dataclass, replace
from itertools import accumulate, combinations, pairwise
from statistics import median

from cheney.vision.assemble.cards import Laid
from cheney.vision.detect.locate import Spot
from cheney.vision.geometry import Shape, cross, dot, mean_point, unit
from cheney.vision.table import Order, Seat

_AWAY = {Seat.BOTTOM: -1j, Seat.TOP: 1j, Seat.LEFT: 1, Seat.RIGHT: -1}
_STEEPEST_ROW = math.cos(math.radians(50))
"""A row that runs more steeply than this has no clear left and right."""
_FAN_TURN, _FAN_CURVATURE = math.radians(15), 0.5
"""A fan's cards turn by at least this much in all, and by so many radians in a card's height."""
_FAN_STEP = 0.4
"""Cards more than so many heights apart must curve more tightly: rows are laid in arcs too."""
_ARC_TURN, _ARC_CURVATURE, _ARC_STEP = math.radians(12), 0.15, 0.65
"""Cards that turn so much, and are at most so many heights apart, may be a shallow fan."""
_TO_INDICES = 0.35
"""From a card's middle to the level of its upper indices, in its heights."""


def away_from(seat: Seat) -> complex:
    """The direction in which a person at this seat looks across the picture."""
    return _AWAY[seat]


@dataclass(frozen=True, eq=False)
class FoundRow:
    """A row or a fan, first card first."""

    cards: list[Laid]
    order: Order = Order.SEAT
    reversible: bool = False
    """The seat does not tell its ends apart: it runs too steeply, or may be a fan upside down."""


def find_row(cards: list[Laid], seat: Seat) -> FoundRow | None:
    """The row or fan that holds every face, at any bearing, with the backs in line with it."""
    right = away_from(seat) * 1j
    row = _longest_row(cards, right)
    if not row or len(row) < 2:
        return FoundRow(row) if row else None
    places = place_in_row(row)
    steep = dot(unit(places[-1] - places[0]), right) < _STEEPEST_ROW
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
    if step <= _FAN_STEP and _last_lies_on_top(row[::-1]):  # a nearly straight fan, upside down
        return FoundRow(row[::-1], Order.ARC, reversible=True)
    return FoundRow(row, reversible=steep)


def _last_lies_on_top(row: list[Laid]) -> bool:
    """Whether more indices show on the side of the first card, as in a right-handed fan."""
    along = row[-1].shape.middle - row[0].shape.middle
    sides = [dot(r.spot.centre - card.shape.middle, along) for card in row for r in card.readings]
    return sum(math.copysign(1, side) for side in sides) < 0


def _bend(row: list[Laid]) -> tuple[float, float, float]:
    """How far the cards turn in all and in a card's height, and their mean step in heights.

    Turns are in radians, clockwise: positive from left to right over a pivot below. The second is
    a median over all pairs, so that one crooked card does not make a fan.
    """
    ups = [index.up for index in row_indices(row)] or [card.shape.up for card in row]
    angles = [0, *accumulate(cmath.phase(b / a) for a, b in pairwise(ups))]
    height = median(card.shape.height for card in row)
    steps = [abs(b - a) / height + 1e-9 for a, b in pairwise(place_in_row(row))]
    along = [0, *accumulate(steps)]
    curvature = median(
        (angles[b] - angles[a]) / (along[b] - along[a]) for a, b in combinations(range(len(row)), 2)
    )
    return angles[-1], curvature, along[-1] / len(steps)


def _longest_row(cards: list[Laid], right: complex) -> list[Laid] | None:
    faces = [card for card in cards if not card.face_down]
    row = _as_row(faces or cards, right)
    if not row or not faces:
        return row
    middle = mean_point([card.shape.middle for card in row])
    backs = [card for card in cards if card.face_down]
    backs.sort(key=lambda back: abs(back.shape.middle - middle))
    for back in backs:
        gap = min(abs(back.shape.middle - c.shape.middle) / c.shape.height for c in row)
        if gap < 1.9 and (longer := _as_row([*row, back], right)):
            row = longer
    return row


def _as_row(cards: list[Laid], right: complex) -> list[Laid] | None:
    """The cards in order, all turned the same way up, if each lies beside the one before."""
    if len(cards) < 2:
        return cards or None
    axis = unit(sum(card.shape.up**2 for card in cards) ** 0.5)
    # A fan opens towards its top, and there its order is plainest.
    up = max(axis, -axis, key=lambda way: _openness(cards, way))
    cards = [_turned_towards(card, up) for card in cards]
    places = place_in_row(cards)
    middle = mean_point(places)
    along = unit(sum((place - middle) ** 2 for place in places) ** 0.5)
    along *= math.copysign(1, dot(along, right))
    placed = sorted(zip(cards, places, strict=True), key=lambda each: dot(each[1], along))
    beside = all(
        _follows(a.shape, b.shape, end - start, along) and not _indices_cross(a, b, along)
        for (a, start), (b, end) in pairwise(placed)
    )
    asides = [cross(along, place) for place in places]
    straight = max(asides) - min(asides) < 0.6 * median(card.shape.height for card in cards)
    return [card for card, _ in placed] if beside and straight else None


def _openness(cards: list[Laid], way: complex) -> tuple[int, float]:
    """With the cards turned this way: how many show an upper index, and how far apart tops are."""
    ups = [card.shape.up * math.copysign(1, dot(card.shape.up, way)) for card in cards]
    turned = list(zip(cards, ups, strict=True))
    showing = sum(any(dot(r.spot.up, up) > 0 for r in card.readings) for card, up in turned)
    tops = [card.shape.middle + up * card.shape.height * _TO_INDICES for card, up in turned]
    middle = mean_point(tops)
    return showing, sum(abs(top - middle) ** 2 for top in tops)


def place_in_row(cards: list[Laid]) -> list[complex]:
    """The same point of each card, all turned one way up, by which their order is told.

    Overlapping cards all show the same corner, whose index is surer than any outline.
    """
    if indices := row_indices(cards):
        return [index.centre for index in indices]
    places = []
    for card in cards:
        shape, index = card.shape, _upper_index(card, -1)
        corner = shape.middle + shape.up * complex(_TO_INDICES * shape.height, -0.4 * shape.width)
        places.append(index.centre if index else corner)
    return places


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
        if dot(reading.spot.up, up) > 0 and cross(up, reading.spot.centre - middle) * side > 0:
            return reading.spot
    return None


def _turned_towards(card: Laid, up: complex) -> Laid:
    shape = card.shape
    if dot(shape.up, up) >= 0:
        return card
    return replace(card, shape=Shape(shape.middle, -shape.up, shape.width, shape.height))


def _indices_cross(first: Laid, second: Laid, along: complex) -> bool:
    """Whether the upper indices of two cards lie in the other order than the cards seem to."""
    before, after = (
        [dot(r.spot.centre, along) for r in card.readings if dot(r.spot.up, card.shape.up) > 0]
        for card in (first, second)
    )
    return bool(before and after and min(before) > max(after))


def _follows(first: Shape, second: Shape, step: complex, along: complex) -> bool:
    """Whether a step leads on along the row, or on round a fan's pivot."""
    height = (first.height + second.height) / 2
    round_pivot = unit(first.up + second.up) * 1j
    way = math.copysign(1, dot(round_pivot, along))
    crossed = way * cross(first.up, second.up) < -0.3 and abs(step) < 0.3 * height
    in_step = any(
        dot(step, on) > 0.05 * height
        and abs(cross(on, step)) < min(1.1 * dot(step, on), height / 2)
        for on in (along, way * round_pivot)
    )
    return in_step and not crossed and dot(step, along) > 0 and dot(first.up, second.up) > 0.6


def reading_order(cards: list[Laid], seat: Seat) -> list[Laid]:
    """Loose cards from left to right, line after line."""
    away = away_from(seat)
    lines: list[list[Laid]] = []
    for card in sorted(cards, key=lambda card: cross(away, card.shape.middle)):
        shape = card.shape
        depth = abs(dot(shape.up, away)) * shape.height + abs(cross(shape.up, away)) * shape.width
        drops = [abs(dot(shape.middle - line[-1].shape.middle, away)) for line in lines]
        if drops and min(drops) < 0.45 * depth:
            lines[drops.index(min(drops))].append(card)
        else:
            lines.append([card])
    lines.sort(key=lambda line: -dot(mean_point([card.shape.middle for card in line]), away))
    return [card for line in lines for card in line]
