"""From candidates to physical cards, with indices and faces explaining each other."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from cheney.tricks.cards import JOKER, AnyCard
from cheney.vision.assemble.candidates import (
    MIN_FACE_SCORE,
    MIN_FACE_SHOWING,
    PLAINLY_THERE,
    SHARP,
    Candidate,
    Proposal,
    share_showing,
)
from cheney.vision.assemble.corners import Corners
from cheney.vision.detect.backs import backs_among
from cheney.vision.detect.bodies import Body
from cheney.vision.detect.check import Marks
from cheney.vision.detect.locate import Box, Spot
from cheney.vision.detect.read import CARDS, IndexReading
from cheney.vision.geometry import Quad, Shape, Vector, as_pairs, dot, unit
from cheney.vision.odds import likelihood
from cheney.vision.table import NAMED

HAND_SIZE = 5
"""No trick decodes a row of so many faces."""
_MIN_INDEX_LOG_ODDS, _FACE_SCORE, _MIN_AGREEMENT = -1.0, 0.5, 0.2
_SURE_INDEX_SCORE, _SURE_FACE_SCORE = 0.45, 0.8
"""What cannot be read is only a trace, unless the locator is this sure of it."""
_JOKER_PRIOR = 6
"""How much likelier a whole face is to be a joker, once it is known to have no index."""
_SHARED_BLUR = 0.25
"""Blur misleads every corner and the pips alike, so many poor readings make no sure one."""
_AT_CORNER, _NEAR_CORNER = 0.09, 0.14
"""In card heights: an index this close is the card's own; or may be, as outlines are rough."""
_SECOND_COPY = 0.003
"""The prior for a card that has already been seen elsewhere."""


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
    edges: Quad | None = None
    """Its corners, where its edges were traced."""
    held: "Laid | None" = None
    """The same card in pixels, if it is held above the plane in which the others lie."""

    @cached_property
    def ends(self) -> tuple[complex, complex] | None:
        """The centres of two indices at opposite corners, if two such show."""
        spots = [r.spot for r in self.readings if r.presence > _MIN_INDEX_LOG_ODDS]
        for one, other in combinations(spots, 2):
            if dot(unit(one.centre - one.middle), unit(other.centre - other.middle)) < -0.9:
                return one.centre, other.centre
        return None

    @property
    def outline(self) -> Quad:
        """Its corners, clockwise."""
        return self.edges or self.shape.corners

    @property
    def indices(self) -> list[Spot]:
        """Those of its indices that say what it does."""
        if self.odds is None:
            return []
        plain = (reading for reading in self.readings if reading.presence > 0)
        return [r.spot for r in plain if r.odds.dot(self.odds) > _MIN_AGREEMENT]

    @property
    def unread(self) -> bool:
        """Face up, and not named."""
        return self.card is None and not self.face_down


@dataclass(frozen=True, eq=False)
class Assembly:
    """Every card in a picture, in no order yet."""

    cards: list[Laid]
    traces: list[complex]
    """Places with a hint of a further card, too faint to count as one."""


def marks_on(cards: list[Laid]) -> Marks:
    """The cards' outlines and indices."""
    ends = [(s.centre + s.up / 2, s.centre - s.up / 2) for card in cards for s in card.indices]
    return Marks(as_pairs([card.outline for card in cards]), as_pairs(ends).reshape(-1, 2, 2))


def assemble(proposal: Proposal, bodies: Mapping[Shape, Body]) -> Assembly:
    """Account for every candidate and every box. `bodies` is what was read of `to_read`."""
    witnessed = (
        _witnessed(each, bodies[each.shape])
        if each in proposal.unsure and each.shape in bodies
        else each
        for each in proposal.candidates
    )
    cards, traces, explained = _named([each for each in witnessed if each])
    backs = backs_among(proposal.boxes, [card.shape for card in cards])
    cards += [Laid(shape, None, score, True, presence=score) for shape, score in backs]
    for box in proposal.boxes:
        if box.face_down or box.score <= MIN_FACE_SCORE or box in explained:
            continue
        showing = share_showing(box.shape, [card.shape for card in cards])
        if showing <= MIN_FACE_SHOWING:
            continue
        body = bodies.get(box.shape) if showing > 0.8 else None
        face, joker = (body.face, _as_joker(body, box)) if body else (1, 0)
        if box.score * face >= _FACE_SCORE or (
            proposal.has_plain_card and box.score > _SURE_FACE_SCORE
        ):
            card = JOKER if joker > NAMED else None
            cards.append(Laid(box.shape, card, joker if card else 0, presence=box.score))
        elif box.score * face > MIN_FACE_SCORE / 2:
            traces.append(box.shape.middle)
    return Assembly(cards, traces)


def _witnessed(candidate: Candidate, body: Body) -> Candidate | None:
    """The candidate, with its pips taken in. None if its "index" is a stroke of a joker."""
    support = candidate.support
    if candidate.corners.presence < PLAINLY_THERE:
        if candidate.box and _as_joker(body, candidate.box) > NAMED:
            return None
        support += min(max(math.log((body.face + 1e-6) / (1.001 - body.face)), -3), 2)
    return replace(candidate, support=support, odds=candidate.corners.with_pips(body.odds))


def _named(candidates: list[Candidate]) -> tuple[list[Laid], list[complex], list[Box | None]]:
    """The faces, the traces of more, and the boxes that are explained.

    The surest is named first, because a deck has one of each card.
    """
    cards: list[Laid] = []
    traces, explained, prior = [], [], np.ones(len(CARDS))
    for each in sorted(
        candidates, key=lambda c: -c.odds.item(c.odds.argmax()) * likelihood(c.support)
    ):
        group, odds = each.corners, each.odds * prior
        best, real = int(odds.argmax()), likelihood(each.support)
        clearest = prior.item(best) * max(
            r.odds.item(best) / r.odds.dot(prior) for r in group.readings
        )
        sure = min(odds.item(best) / each.odds.dot(prior), 1 - _SHARED_BLUR * (1 - clearest) ** 2)
        confidence = float(sure * likelihood(1.3 * each.support - 0.5))
        astray = _from_clipped_corner(group, cards)
        if any(_is_stray_corner(group, card, confidence) for card in cards) or (
            confidence < SHARP and astray < _AT_CORNER
        ):
            explained.append(each.box)
            continue
        if astray < _NEAR_CORNER:  # a further card, or that corner misread: a clipped 6 is a 5
            confidence = 0
        seen = max(reading.spot.score for reading in group.readings) > _SURE_INDEX_SCORE
        seen |= each.box is not None and each.box.score > _SURE_FACE_SCORE
        if real < 0.5 or not (seen or confidence > NAMED):
            traces += [group.readings[0].spot.centre] * (real > 0.15)
            continue
        explained.append(each.box)
        again = bool(prior[best] < 1)
        name = None if again or confidence < NAMED else CARDS[best]
        twin = again and confidence >= 0.5
        cards.append(
            Laid(each.shape, name, confidence, False, group.readings, twin, each.odds, real)
        )
        if name and name != JOKER:
            prior[best] = _SECOND_COPY
    return cards, traces, explained


def _as_joker(body: Body, box: Box) -> float:
    """The probability that what shows no index is a joker."""
    if box.score < _FACE_SCORE:
        return 0
    likelier = _JOKER_PRIOR if box.score > _SURE_FACE_SCORE else 1
    return likelier * body.joker / (1 + (likelier - 1) * body.joker)


def _is_stray_corner(group: Corners, card: Laid, confidence: float) -> bool:
    """Whether a group is only more of a card that has been named already."""
    if card.card is None:
        return False
    astray = abs(group.shape.middle - card.shape.middle) / card.shape.height
    if astray > 1.5 or not all(card.shape.holds(r.spot.centre, 0.25) for r in group.readings):
        return False
    own = CARDS.index(card.card)
    sharp = [r for r in group.readings if r.sure > SHARP and r.presence > PLAINLY_THERE]
    if any(reading.best != own for reading in sharp):
        return False  # in a fan, a card's index can be paired with its neighbour's lower corner
    alike = group.odds[own]
    return bool(alike > 0.3 or (astray < 0.15 and confidence < NAMED and alike > 0.01))


def _from_clipped_corner(group: Corners, cards: list[Laid]) -> float:
    """How far a lone, half-covered index is from a named card's lower corner, in card heights."""
    spot, *others = (reading.spot for reading in group.readings)
    if others:
        return math.inf
    nearest = math.inf
    for card in cards:
        shape, own = card.shape, [reading.spot for reading in card.readings]
        if not card.card or dot(unit(spot.up), unit(own[0].up)) > -0.9:
            continue
        out, wanted = ((at.centre - shape.middle) / shape.up for at in (spot, own[0]))
        astray = math.hypot(abs(out.real) - abs(wanted.real), abs(out.imag) - abs(wanted.imag))
        vacant = all(abs(index.centre - spot.centre) > 0.3 * shape.height for index in own)
        if vacant and any(o.shape.holds(spot.centre, 0.07) for o in cards if o is not card):
            nearest = min(nearest, astray / shape.height)
    return nearest
