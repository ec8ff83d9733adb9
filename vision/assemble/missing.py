"""Reasons to fear that a row is short of a card. Five with one missed look like four.

The question is always whether one more card could be here. In a row it could lie wholly under
something at an end or a side. In a fan it would show its index, so only that place matters.
"""

import math
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median, median_low

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cheney.models import shapes
from cheney.models.networks import RunNetwork
from cheney.vision.assemble.cards import HAND_SIZE, Laid, marks_on
from cheney.vision.assemble.layout import place_in_row
from cheney.vision.assemble.outlines import cut_to_size
from cheney.vision.assemble.survey import Survey
from cheney.vision.detect.check import CheckerMaps, check, checked_twice
from cheney.vision.detect.locate import Look
from cheney.vision.geometry import Points, Shape, Vector, bare, cross, share, unit
from cheney.vision.odds import sigmoid
from cheney.vision.pyramid import Pyramid
from cheney.vision.table import Doubt

_MIN_ROW_CARDS = 3
_FAN_STEP = 0.55
"""In card widths. Cards that are closer together than this are a fan."""
_COVERED, _LID = -1.2, -1.0
"""Mean log-odds of a hand or an object: over a further card's place, and over a supposed back."""
_STRAY_IN_ROW, _STRAY_IN_FAN, _TRACE = 1.0, 0.0, -1.5
"""Log-odds from which an unread face shows. The last suffices where its index would be hidden."""
_FAINT_TRACE = -2.5
"""The same, where a finger or an arm lies on that very place."""
_SLIVER = -1.0
"""The same, between the cards of a fan, where only a thin strip would show."""
_TELLING_SHARE = 0.09
"""The share of a card that the checker needs in view."""
_RIM_ACROSS, _RIM_ALONG = np.linspace(-0.4, 0.4, 5) * 1j, np.c_[[0.56, 0.66, -0.56, -0.66]]
"""Two lines of points just above a card and two just below, in its widths and heights."""
_WRIST = 4
"""Points along such a line that an arm or a palm covers, and a finger does not."""


@dataclass(frozen=True, eq=False)
class _Line:
    """The geometry of a row or a fan."""

    cards: list[Shape]
    steps: list[float]
    """From each card to the next, in card widths."""
    fanned: bool
    slots: list[Shape]
    """Where one more card would lie, at either end."""
    next_indices: list[Shape]
    """Where its index would."""


def row_doubts(checker: RunNetwork, survey: Survey, row: list[Laid]) -> tuple[Doubt, ...]:
    """What suggests that the row has one more card than was seen."""
    if len(row) < _MIN_ROW_CARDS or sum(not card.face_down for card in row) >= HAND_SIZE:
        return ()
    line, picture = _line_of(row), survey.picture
    round_indices = [replace(at, width=2 * at.height) for at in line.next_indices if line.fanned]
    maps = check_row(checker, survey, line.cards, line.slots + round_indices, line.fanned)
    twice = checked_twice(checker, maps)
    stray = _stray_face(line, twice, picture)
    if line.fanned:
        hidden = _next_index_is_hidden(line, maps, picture)
        covered, cut = hidden is Doubt.COVERED, hidden is Doubt.OFF_PICTURE
    else:
        covered = _end_is_covered(line, [maps, twice], survey)
        covered = covered or _side_is_covered(line, maps, survey)
        cut = _end_card_is_cut(line, picture)
    found = {
        Doubt.COVERED: covered or _has_a_lid(row, twice),
        Doubt.GAP: _has_gap(row, line.steps),
        Doubt.OFF_PICTURE: cut or stray is Doubt.OFF_PICTURE,
        Doubt.TUCKED: stray is Doubt.TUCKED or _outlines_two_cards(checker, survey, line),
    }
    return tuple(doubt for doubt, holds in found.items() if holds)


def check_row(
    checker: RunNetwork, survey: Survey, row: list[Shape], slots: list[Shape], fanned: bool
) -> CheckerMaps:
    """The checker's maps of a row, of the table above and below it, and of some further places."""
    corners = np.ravel([shape.corners for shape in row])
    up = unit(sum(shape.up for shape in row))
    height = median(shape.height for shape in row)
    margin = up * height * (0.18 if fanned else 0.3)
    points = np.concatenate([corners - margin, corners + margin, *(slot.corners for slot in slots)])
    zoom = (shapes.CHECKED_FAN if fanned else shapes.CHECKED_CARD) / height
    return check(checker, survey.picture, marks_on(survey.cards), points, up, zoom)


def _line_of(row: list[Laid]) -> _Line:
    cards, places = [card.shape for card in row], place_in_row(row)
    width, height = median(card.width for card in cards), median(card.height for card in cards)
    steps = [abs(b - a) / width for a, b in pairwise(places)]
    between_middles = median(abs(b.middle - a.middle) / width for a, b in pairwise(cards))
    fanned = bool(min(median(steps), between_middles) < _FAN_STEP)
    indices = [
        Shape(place, card.up, 0.08 * height, 0.2 * height)
        for place, card in zip(places, cards, strict=True)
    ]
    slots, next_indices = (
        [_next_place(each[1], each[0], fanned), _next_place(each[-2], each[-1], fanned)]
        for each in (cards, indices)
    )
    return _Line(cards, steps, fanned, slots, next_indices)


def _next_place(before: Shape, end: Shape, fanned: bool) -> Shape:
    """One more step along a row, or round a fan."""
    step = end.middle - before.middle
    if not fanned:
        return replace(end, middle=end.middle + step)
    turn = end.up / before.up
    return replace(end, middle=end.middle + step * turn, up=end.up * turn)


def _stray_face(line: _Line, maps: CheckerMaps, picture: Pyramid) -> Doubt | None:
    """Whether a face shows that was not read: at the picture's edge, or among the cards."""
    odds, place = maps.likeliest(shapes.STRAY)
    in_fan = _SLIVER if any(card.holds(place) for card in line.cards) else _STRAY_IN_FAN
    if odds < (in_fan if line.fanned else _STRAY_IN_ROW):
        return None
    near = replace(line.cards[0], middle=place).points()
    at_edge = not (any(c.holds(place, 0.1) for c in line.cards) or picture.holds(near).all())
    return Doubt.OFF_PICTURE if at_edge else Doubt.TUCKED


def _next_index_is_hidden(line: _Line, maps: CheckerMaps, picture: Pyramid) -> Doubt | None:
    """Whether a further card's index would be out of sight, with too little else to rule it out.

    A grip is far from that place. A face or a sleeve that goes on above the fan is behind it.
    """
    ends = line.cards[0], line.cards[-1]
    for end, slot, index in zip(ends, line.slots, line.next_indices, strict=True):
        off = share(picture.holds(index.points())) < 0.5
        if not off and sigmoid(maps.at(shapes.THING, index.points())).mean() < 0.25:
            continue
        points = slot.points()
        clear = bare(points, line.cards) & picture.holds(points)
        clear &= maps.at(shapes.THING, points) < 0
        on_the_fan = any(card.holds(index.middle) for card in line.cards)
        behind = not off and _goes_on_above(end, index, picture)
        traced = maps.at(shapes.STRAY, points).max() > (_TRACE if off or behind else _FAINT_TRACE)
        if traced or (on_the_fan and not off) or (share(clear) < _TELLING_SHARE and not behind):
            return Doubt.OFF_PICTURE if off else Doubt.COVERED
    return None


def _goes_on_above(end: Shape, index: Shape, picture: Pyramid) -> bool:
    """Whether what shows at a place beside an end card also shows just above that card."""
    aside = math.copysign(end.width / 4, cross(end.up, index.middle - end.middle))
    above = end.middle + end.up * complex(0.6 * end.height, aside)
    there, here = picture.colours(np.array([[above, index.middle]]), 20 / end.height)[0]
    return bool(np.abs(there.astype(int) - here).max() < 16)


def _end_is_covered(line: _Line, checks: list[CheckerMaps], survey: Survey) -> bool:
    """Whether a hand or an object lies where one more card would.

    Either network may see it, and they are believed more where the place is unlike the table.
    A faint object may show in only one of the checks, so the strongest counts.
    """
    for slot in line.slots:
        points = slot.points()
        points = points[bare(points, line.cards, 0.03)]
        seen = points[survey.picture.holds(points)]
        if len(seen) > max(3, 0.3 * len(points)):
            hands = _hand_odds(survey.look, seen)
            odds = max(
                np.max([things, hands, things + hands], axis=0).mean()
                for things in (maps.at(shapes.THING, seen) for maps in checks)
            )
            if odds + math.log(_unlike_table(seen, line, survey.picture)) > _COVERED:
                return True
    return False


def _unlike_table(points: Points, line: _Line, picture: Pyramid) -> float:
    """How many times as far their colours are from the table's beside the row, as its own are."""
    beside = _rims(line, 1.3)
    beside = beside[picture.holds(beside)]
    if len(beside) < len(_RIM_ACROSS):
        return 1
    colours = picture.colours(np.append(beside, points)[None], 16 / line.cards[0].height)[0]
    logs = np.log(colours + 12.0)
    looks = logs + 2 * (logs - logs.mean(axis=1, keepdims=True))  # a shadow keeps the tint
    apart = np.sort(np.linalg.norm(looks[:, None] - looks[: len(beside)], axis=2), axis=1)
    own, theirs = np.split(apart[:, len(beside) // 7], [len(beside)])
    return max(float(np.median(theirs) / (np.quantile(own, 0.75) + 0.04)), 1)


def _rims(line: _Line, out: float = 1) -> Points:
    """Lines of points along the top and the foot of the row."""
    along = _RIM_ALONG * out
    rims = [s.middle + s.up * (_RIM_ACROSS * s.width + along * s.height) for s in line.cards]
    return np.hstack(rims).ravel()


def _side_is_covered(line: _Line, maps: CheckerMaps, survey: Survey) -> bool:
    """Whether an arm or an object touches the row from above or below: it may lie on a card."""
    points = _rims(line)
    odds = maps.at(shapes.THING, points) + _hand_odds(survey.look, points)
    sides = np.where(survey.picture.holds(points), odds, -1).reshape(2, 2, -1).mean(axis=1)
    return bool(sliding_window_view(sides, _WRIST, 1).mean(axis=2).max() > 0)


def _hand_odds(look: Look, points: Points) -> Vector:
    """The locator's log-odds of a hand. A wider look may have seen more of the arm."""
    looks = filter(None, (look, look.wider))
    hand = np.maximum.reduce([each.shows(points[None])[0, :, 1] for each in looks])
    return np.asarray(np.log((hand + 1e-4) / (1.0001 - hand)))


def _has_a_lid(row: list[Laid], maps: CheckerMaps) -> bool:
    """Whether what passed for a back is a phone, a box or a note, which may hide a card."""
    backs = (card.shape for card in row if card.face_down)
    return any(maps.at(shapes.THING, back.points()).mean() > _LID for back in backs)


def _has_gap(row: list[Laid], steps: list[float]) -> bool:
    """Whether there is room for a card, or one step of overlapping cards is twice the rest."""
    *others, widest = sorted(steps)
    if widest > 2.05:
        return True
    at = steps.index(widest)
    apart = all(card.ends is not None for card in row[at : at + 2])
    return bool(
        others and widest > 1.65 * median_low(others) and not (apart and 0.9 < widest < 1.9)
    )


def _end_card_is_cut(line: _Line, picture: Pyramid) -> bool:
    cards = line.cards
    ends = _full_size(cards[0], cards[1]), _full_size(cards[-1], cards[-2])
    return any(share(picture.holds(end.points())) < 0.78 for end in ends)


def _full_size(end: Shape, before: Shape) -> Shape:
    """An end card, as wide as its neighbour: the picture's edge makes a card look narrower."""
    lacking = max(before.width - end.width, 0)
    outwards = unit(end.middle - before.middle)
    return replace(end, middle=end.middle + outwards * lacking / 2, width=end.width + lacking)


def _outlines_two_cards(checker: RunNetwork, survey: Survey, line: _Line) -> bool:
    """Whether an unread face shows once an oversize outline is cut down to the others' size.

    The index of a tucked card can be taken for its host's, and the outline then takes in both.
    """
    for card in (card for card in survey.cards if card.edges):
        others = [other for other in survey.cards if other is not card]
        for outline in cut_to_size(card.outline, [other.outline for other in others]):
            cut = replace(survey, cards=[*others, replace(card, edges=outline)])
            maps = check_row(checker, cut, line.cards, [], line.fanned)
            odds, place = maps.likeliest(shapes.STRAY)
            if odds > _STRAY_IN_ROW and card.shape.holds(place, 0.1):
                return True
    return False
