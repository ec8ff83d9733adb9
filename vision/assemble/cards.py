"""From readings and boxes to physical cards, with indices and faces explaining each other."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, zip_longest

import numpy as np

from cheney.tricks.cards import JOKER, AnyCard
from cheney.vision.assemble.corners import Corners, likelihood, pair_corners, presence
from cheney.vision.detect.backs import backs_among
from cheney.vision.detect.bodies import Body
from cheney.vision.detect.check import Marks
from cheney.vision.detect.locate import Box, marks_of
from cheney.vision.detect.read import CARDS, IndexReading
from cheney.vision.geometry import Shape, Vector, bare, length, rightwards, unit
from cheney.vision.table import NAMED

_LEAST_PRESENCE, _FAINT_INDEX, _PLAINLY_THERE = -5.0, -1.0, 5.0
_FACE, _HINT = 0.5, 0.28
_SEEN_INDEX, _SEEN_FACE = 0.45, 0.8
"""What cannot be read is only a trace, unless the locator is this sure of it."""
_SHARP = 0.997
"""Only a sharp index is read so surely."""
_JOKERS = 6
"""How much likelier a whole face is to be a joker, once it is known to have no index."""
_NARROWEST, _AGREES = 0.42, 0.2
_SECOND_COPY = 0.003
"""The prior for a card that has already been seen elsewhere."""


Witness = Callable[[list[Shape]], list[Body]]
"""Reads whole faces. It may give nothing at all."""


@dataclass(frozen=True, eq=False)
class Laid:
    """One physical card."""

    shape: Shape
    card: AnyCard | None = None
    confidence: float = 0
    face_down: bool = False
    readings: tuple[IndexReading, ...] = ()
    twin: bool = False
    """It reads as a card that lies elsewhere too."""
    odds: Vector | None = None
    """The probability of each of `CARDS`, from its own print alone."""
    presence: float = 1
    """The probability that a card is there at all."""
    edges: Vector | None = None
    """Its corners, where its edges were traced."""
    held: "Laid | None" = None
    """The same card in pixels, if it is held above the plane in which the others lie."""

    @cached_property
    def ends(self) -> Vector | None:
        """The centres of two indices at opposite corners, if two such show."""
        spots = [r.spot for r in self.readings if presence(r) > _FAINT_INDEX]
        for one, other in combinations(spots, 2):
            if unit(one.centre - one.middle) @ unit(other.centre - other.middle) < -0.9:
                return np.array([one.centre, other.centre])
        return None

    @property
    def outline(self) -> Vector:
        """Its corners, clockwise."""
        return self.shape.corners if self.edges is None else self.edges

    @property
    def unread(self) -> bool:
        """Face up, and not named."""
        return self.card is None and not self.face_down


@dataclass(frozen=True, eq=False)
class Assembly:
    """Every card in a picture, in no order yet."""

    cards: list[Laid]
    traces: list[Vector]
    """Places with a hint of a further card, too faint to count as one."""


def marks_on(cards: list[Laid]) -> Marks:
    """The cards' outlines, and those of their indices that say what their cards do."""
    spots = [
        reading.spot
        for card in cards
        for reading in card.readings
        if presence(reading) > 0 and card.odds is not None and reading.odds @ card.odds > _AGREES
    ]
    return Marks(np.array([card.outline for card in cards]), marks_of(spots)[:, :2])


def assemble(
    readings: list[IndexReading], boxes: list[Box], witness: Witness = lambda faces: []
) -> Assembly:
    """Account for every index and every box, with a second opinion on whole faces."""
    groups = pair_corners([r for r in readings if presence(r) > _LEAST_PRESENCE])
    usual = [group.shape.height for group in groups if group.presence > _PLAINLY_THERE]
    boxes = [replace(box, score=box.score * _fit_of_size(box.shape, usual)) for box in boxes]
    faces = [box for box in boxes if not box.face_down]
    box_of = _match(groups, faces)
    cards: list[Laid] = []
    traces: list[Vector] = []

    def located(group: Corners) -> float:
        face = 4 * box_of[group].score - 1 if group in box_of else -1.5
        return group.presence + face - 4 * (1 - _fit_of_size(group.shape, usual))

    shapes = {group: _outline(group, box_of.get(group)) for group in groups}
    support, told = {g: located(g) for g in groups}, {g: g.odds for g in groups}
    likely = [group for group in groups if support[group] > 0]
    asked = [group for group in likely if _needs_witness(group, likely, shapes)]
    for group, body in zip(asked, witness([shapes[group] for group in asked]), strict=False):
        told[group] = group.with_pips(body.odds)
        if group.presence < _PLAINLY_THERE:
            support[group] += min(max(math.log((body.face + 1e-6) / (1.001 - body.face)), -3), 2)
            if group in box_of and _as_joker(body, box_of[group]) > NAMED:
                del box_of[group]  # no index, but a stroke of the joker's figure or title
                groups.remove(group)

    prior = np.ones(len(CARDS))
    for group in sorted(groups, key=lambda g: -told[g].max() * likelihood(support[g])):
        odds = told[group] * prior / (told[group] @ prior)
        best, real = int(odds.argmax()), likelihood(support[group])
        confidence = float(odds[best] * likelihood(1.3 * support[group] - 0.5))
        shape = shapes[group]
        if any(_is_stray_corner(group, card, confidence) for card in cards):
            continue
        if confidence < _SHARP and _is_clipped_corner(group, cards):
            continue
        seen = max(reading.spot.score for reading in group.readings) > _SEEN_INDEX
        seen |= group in box_of and box_of[group].score > _SEEN_FACE
        if real < 0.5 or not (seen or confidence > NAMED):
            box_of.pop(group, None)
            traces += [group.readings[0].spot.centre] * (real > 0.15)
            continue
        laid = Laid(shape, None, confidence, False, group.readings, False, told[group], real)
        if confidence < NAMED or prior[best] < 1:
            cards.append(replace(laid, twin=bool(confidence >= 0.5 and prior[best] < 1)))
        else:
            cards.append(replace(laid, card=CARDS[best]))
            prior[best] = 1 if CARDS[best] == JOKER else _SECOND_COPY

    backs = backs_among(boxes, [card.shape for card in cards])
    cards += [Laid(shape, None, score, True, presence=score) for shape, score in backs]
    blank = [box for box in faces if box.score > _HINT and box not in box_of.values()]
    blank = [box for box in blank if _shows(box.shape, cards) > 0.25]
    for box, body in zip_longest(blank, witness([box.shape for box in blank])):
        whole = _shows(box.shape, cards)
        if whole <= 0.25:
            continue
        face, joker = (body.face, _as_joker(body, box)) if body and whole > 0.8 else (1, 0)
        if box.score * face < _FACE and not (usual and box.score > _SEEN_FACE):
            traces += [box.shape.middle] * (box.score * face > _HINT / 2)
        else:
            card = JOKER if joker > NAMED else None
            cards.append(Laid(box.shape, card, joker if card else 0, presence=box.score))
    return Assembly(cards, traces)


def _as_joker(body: Body, box: Box) -> float:
    """The probability that what shows no index is a joker."""
    if box.score < _FACE:
        return 0
    likelier = _JOKERS if box.score > _SEEN_FACE else 1
    return likelier * body.joker / (1 + (likelier - 1) * body.joker)


def _shows(shape: Shape, cards: list[Laid]) -> float:
    """The share of a shape that lies on none of the cards."""
    return float(bare(shape.points(), [card.shape for card in cards], 0.04).mean())


def _needs_witness(group: Corners, groups: list[Corners], shapes: dict[Corners, Shape]) -> bool:
    """Whether a card's pips could change what is made of it, and no other card lies over them."""
    if group.agree(_SHARP):
        return False
    others = [shapes[other] for other in groups if other is not group]
    return bool(bare(shapes[group].points(), others).mean() > 0.8)


def _fit_of_size(shape: Shape, heights: list[float]) -> float:
    """1 for a shape like one of the cards, falling to 0 for a chip or a mat."""
    off = min((abs(math.log(shape.height / height)) for height in heights), default=0)
    off += max(math.log(_NARROWEST * shape.height / shape.width), 0) * 2
    return min(max(1.5 - 2 * off, 0), 1)


def _match(groups: list[Corners], faces: list[Box]) -> dict[Corners, Box]:
    """Give each group of indices the face that it is printed on."""
    fits = [
        (overlap + 0.2 * box.score + 0.3 * likelihood(group.presence), g, b)
        for g, group in enumerate(groups)
        for b, box in enumerate(faces)
        if (overlap := group.shape.overlap(box.shape)) > 0.45
    ]
    box_of: dict[Corners, Box] = {}
    for _, g, b in sorted(fits, reverse=True):
        if groups[g] not in box_of and faces[b] not in box_of.values():
            box_of[groups[g]] = faces[b]
    return box_of


def _outline(group: Corners, box: Box | None) -> Shape:
    """The box where it is clear and has the indices in it, else what the indices tell."""
    centres = np.array([reading.spot.centre for reading in group.readings])
    if box and box.score > 0.6 and box.shape.holds(centres).all():
        along = abs(box.shape.up @ group.shape.up)
        if along > 0.95:
            return box.shape
    return group.shape


def _is_stray_corner(group: Corners, card: Laid, confidence: float) -> bool:
    """Whether a group is only more of a card that has been named already."""
    if card.card is None:
        return False
    astray = length(group.shape.middle - card.shape.middle) / card.shape.height
    centres = np.array([reading.spot.centre for reading in group.readings])
    if astray > 1.5 or not card.shape.holds(centres, 0.25).all():
        return False
    own = CARDS.index(card.card)
    sharp = [r for r in group.readings if r.odds.max() > _SHARP and presence(r) > _PLAINLY_THERE]
    if any(reading.odds.argmax() != own for reading in sharp):
        return False  # in a fan, a card's index can be paired with its neighbour's lower corner
    alike = group.odds[own]
    return bool(alike > 0.3 or (astray < 0.15 and confidence < NAMED and alike > 0.01))


def _is_clipped_corner(group: Corners, cards: list[Laid]) -> bool:
    """Whether a lone index is at a named card's lower corner, with another card half over it."""
    spot, *others = (reading.spot for reading in group.readings)
    for card in cards:
        shape, own = card.shape, [reading.spot for reading in card.readings]
        if others or not card.card or unit(spot.up) @ unit(own[0].up) > -0.9:
            continue
        out, wanted = (
            np.abs([at @ shape.up, at @ rightwards(shape.up)])
            for at in (spot.centre - shape.middle, own[0].centre - shape.middle)
        )
        vacant = all(length(index.centre - spot.centre) > 0.3 * shape.height for index in own)
        neighbours = [other.shape for other in cards if other is not card]
        clipped = not bare(spot.centre[None], neighbours, 0.07)[0]
        if vacant and clipped and length(out - wanted) < 0.09 * shape.height:
            return True
    return False
