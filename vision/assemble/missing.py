"""Reasons to fear that a row is short of a card. Five with one missed look like four."""

from dataclasses import replace
from itertools import pairwise
from statistics import median, median_low

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cheney.models import shapes
from cheney.models.networks import RunNetwork
from cheney.vision.assemble.cards import Laid, marks_on
from cheney.vision.assemble.layout import place_in_row
from cheney.vision.assemble.survey import Survey
from cheney.vision.detect.check import CheckerMaps, check
from cheney.vision.geometry import Shape, Vector, bare, length, rightwards, unit
from cheney.vision.table import Doubt

_SHORTEST_ROW, _HAND = 3, 5
"""No trick decodes a row of fewer cards than the one, or of as many faces as the other."""
_HELD = 0.55
"""A step, in card widths, below which cards are a fan. A fan needs a hand; a row does not."""
_COVERED, _COVERED_FAN = -1.0, 6.0
"""The log-odds from which a card's place is taken to be under a hand or an object."""
_RIM = np.stack(np.meshgrid(np.linspace(-0.4, 0.4, 5), (0.56, 0.66, -0.56, -0.66)), -1)
"""Two lines of points just above a card and two just below, in its widths and heights."""
_WRIST = 4
"""Points along such a line that an arm or a palm covers, and a finger does not."""
_DOUBLE = 1.4
"""An index so many times as tall as its card's clearest is two, one above the other."""
_STRAY = 0.0
"""The checker's log-odds from which a face is taken to show that was not read."""


def row_doubts(checker: RunNetwork, survey: Survey, row: list[Laid]) -> tuple[Doubt, ...]:
    """What suggests that the row has one more card than was seen."""
    if len(row) < _SHORTEST_ROW or sum(card.card is not None for card in row) >= _HAND:
        return ()
    around = _Surroundings(checker, survey, row)
    stray = around.stray_face()
    covers = around.end_is_covered, around.side_is_covered, around.has_a_lid
    found = {
        Doubt.COVERED: any(is_covered() for is_covered in covers),
        Doubt.GAP: around.has_gap(),
        Doubt.OFF_PICTURE: around.runs_off() or stray is Doubt.OFF_PICTURE,
        Doubt.TUCKED: stray is Doubt.TUCKED or any(map(_has_a_double_index, row)),
    }
    return tuple(doubt for doubt, holds in found.items() if holds)


def check_row(
    checker: RunNetwork, survey: Survey, row: list[Shape], slots: list[Shape], fanned: bool
) -> CheckerMaps:
    """The checker's maps of a row, of the table above and below it, and of some further places."""
    corners = np.vstack([shape.corners for shape in row])
    up = unit(np.sum([shape.up for shape in row], axis=0))
    height = median(shape.height for shape in row)
    margin = up * height * (0.18 if fanned else 0.3)
    points = np.vstack([corners - margin, corners + margin, *(slot.corners for slot in slots)])
    zoom = (shapes.CHECKED_FAN if fanned else shapes.CHECKED_CARD) / height
    return check(checker, survey.picture, marks_on(survey.cards), points, up, zoom)


class _Surroundings:
    """A row of cards, and the table round it."""

    def __init__(self, checker: RunNetwork, survey: Survey, row: list[Laid]) -> None:
        self._row, self._look, self._picture = row, survey.look, survey.picture
        self._shapes = laid = [card.shape for card in row]
        self._ends = (laid[1], laid[0]), (laid[-2], laid[-1])
        self._slots = [_next_place(before, end) for before, end in self._ends]
        width = float(median([shape.width for shape in laid]))
        self._steps = [length(b - a) / width for a, b in pairwise(place_in_row(row))]
        self._held = median(self._steps) < _HELD
        self._check = check_row(checker, survey, laid, self._slots, self._held)

    def stray_face(self) -> Doubt | None:
        """Whether a face shows that was not read: at the picture's edge, or among the cards."""
        odds, place = self._check.likeliest(shapes.STRAY)
        if odds < _STRAY:
            return None
        near = replace(self._shapes[0], middle=place).points()
        at_edge = bare(place[None], self._shapes, 0.1)[0] and not self._picture.holds(near).all()
        return Doubt.OFF_PICTURE if at_edge else Doubt.TUCKED

    def end_is_covered(self) -> bool:
        """Whether a hand or an object lies where one more card would. One witness is enough."""
        for slot in self._slots:
            points = slot.points()
            points = points[bare(points, self._shapes, 0.03)]
            seen = points[self._picture.holds(points)]
            if len(seen) > max(3, 0.3 * len(points)):
                things, hands = self._things(seen), self._hands(seen)
                odds = np.max([things, hands, things + hands], axis=0)
                if odds.mean() > (_COVERED_FAN if self._held else _COVERED):
                    return True
        return False

    def side_is_covered(self) -> bool:
        """Whether an arm or an object touches the row from above or below: it may lie on a card."""
        if self._held:
            return False
        rims = [
            s.middle + _RIM @ (rightwards(s.up) * s.width, s.up * s.height) for s in self._shapes
        ]
        points = np.hstack(rims).reshape(-1, 2)
        odds = np.where(self._picture.holds(points), self._things(points) + self._hands(points), -1)
        sides = odds.reshape(2, 2, -1).mean(axis=1)
        return bool(sliding_window_view(sides, _WRIST, 1).mean(axis=2).max() > 0)

    def _things(self, points: Vector) -> Vector:
        """The checker's log-odds of a hand or an object at some points."""
        return self._check.at(shapes.THING, points)

    def _hands(self, points: Vector) -> Vector:
        """The locator's log-odds of a hand. A wider look may have seen more of the arm."""
        looks = self._look, self._look.wider or self._look
        hand = np.maximum(*(look.shows(points[None])[0, :, 1] for look in looks))
        return np.asarray(np.log((hand + 1e-4) / (1.0001 - hand)))

    def has_a_lid(self) -> bool:
        """Whether what passed for a back is a phone, a box or a note, which may hide a card."""
        backs = (card.shape for card in self._row if card.face_down)
        return any(self._things(back.points()).mean() > _COVERED for back in backs)

    def has_gap(self) -> bool:
        """Whether there is room for a card, or one step of overlapping cards is twice the rest."""
        *others, widest = sorted(self._steps)
        if widest > 2.05:
            return True
        at = self._steps.index(widest)
        apart = all(card.ends is not None for card in self._row[at : at + 2])
        return bool(
            others and widest > 1.65 * median_low(others) and not (apart and 0.9 < widest < 1.9)
        )

    def runs_off(self) -> bool:
        """Whether the picture's edge cuts an end card."""
        ends = (_full_size(end, before).points() for before, end in self._ends)
        return any(self._picture.holds(points).mean() < 0.78 for points in ends)


def _has_a_double_index(card: Laid) -> bool:
    """Whether its index and that of a card tucked under its end were located as one."""
    spots = [reading.spot for reading in card.readings]
    return any(spot.score > 0.5 and spot.height > _DOUBLE * spots[0].height for spot in spots)


def _next_place(before: Shape, end: Shape) -> Shape:
    """Where one more card would lie, following the row's step and a fan's turn."""
    step = end.middle - before.middle
    if length(step) > _HELD * end.width:
        return replace(end, middle=end.middle + step)
    cos, sin = before.up @ end.up, rightwards(before.up) @ end.up
    middle = end.middle + step * cos + rightwards(step) * sin
    return replace(end, middle=middle, up=end.up * cos + rightwards(end.up) * sin)


def _full_size(end: Shape, before: Shape) -> Shape:
    """An end card, as wide as its neighbour: the picture's edge makes a card look narrower."""
    lacking = max(before.width - end.width, 0)
    outwards = unit(end.middle - before.middle)
    return replace(end, middle=end.middle + outwards * lacking / 2, width=end.width + lacking)
