"""The checker's word on single cards: a face that may be cloth, an index that may be cut short."""

from dataclasses import replace

import numpy as np

from cheney.models import shapes
from cheney.models.networks import RunNetwork
from cheney.vision.assemble.cards import HAND_SIZE, Laid, marks_on
from cheney.vision.detect.check import check
from cheney.vision.geometry import Shape, share, share_bare, unit
from cheney.vision.pyramid import Pyramid

_ROUND_INDEX = 0.27 * np.array([-1 - 1j, 1 + 1j, -1 + 1j, 1 - 1j])
_TOUCHING, _APART = 0.12, 0.7
_CLIPPED, _NO_FACE = -2.0, -1.5
"""Log-odds: above the one an index is partly hidden, and below the other no face shows."""
_WHOLE_INDEX_CONFIDENCE = 0.99
"""Above this, an index is assumed not to be partly hidden."""
_MAX_PHANTOMS, _FAINT = 6, 0.8


def vetted(checker: RunNetwork, picture: Pyramid, cards: list[Laid]) -> list[Laid]:
    """The cards, less unread ones that are only cloth, paper or part of a card that was read.

    One that shows only part of an index becomes unread, because half an 8 reads as a 3.
    """
    unread = [card for card in cards if card.unread]
    known = [card for card in cards if not card.unread]
    suspects = unread if any(c.card for c in known) and len(unread) <= _MAX_PHANTOMS else []
    return [
        replace(card, card=None, confidence=0, odds=None)
        if _is_clipped(checker, picture, card, cards)
        else card
        for card in cards
        if card not in suspects
        or not (_is_spare(picture, card, known) or _is_phantom(checker, picture, card, known))
    ]


def _is_phantom(checker: RunNetwork, picture: Pyramid, card: Laid, known: list[Laid]) -> bool:
    """Whether the checker finds no face there but those that were read.

    A card that lies among others shows little, so there it overrules only a faint finding.
    """
    shape, points = card.shape, card.shape.points()
    apart = share_bare(shape, [other.shape for other in known]) >= _APART
    if card.twin or not (apart or card.presence < _FAINT):
        return False
    if not share_bare(shape, [c.shape for c in known if c.edges], 0.05):
        return card.presence < _FAINT  # a logo or a bar code on a card that shows whole
    if not apart and card.readings:
        spot = card.readings[0].spot
        points = Shape(spot.centre, unit(spot.up), spot.height, spot.height).points()
    around = shape.middle + 1.3 * (np.array(shape.corners) - shape.middle)
    zoom = (shapes.CHECKED_CARD if apart else shapes.CHECKED_FAN) / shape.height
    found = check(checker, picture, marks_on(known), around, shape.up, zoom)
    return bool(found.at(shapes.STRAY, points).max() < _NO_FACE)


def _is_spare(picture: Pyramid, card: Laid, known: list[Laid]) -> bool:
    """Whether it is a sliver at the picture's edge, away from a whole hand that has been read."""
    faces = [other.shape for other in known if other.card]
    return (
        len(faces) >= HAND_SIZE
        and share(picture.holds(card.shape.points())) < 0.4
        and share_bare(card.shape, faces, _TOUCHING) == 1
    )


def _is_clipped(checker: RunNetwork, picture: Pyramid, card: Laid, cards: list[Laid]) -> bool:
    if not card.card or any(r.sure > _WHOLE_INDEX_CONFIDENCE for r in card.readings):
        return False
    others, height = [other.shape for other in cards if other is not card], card.shape.height
    if not all(any(o.holds(spot.centre, _TOUCHING) for o in others) for spot in card.indices):
        return False
    for spot in card.indices:
        points, zoom = spot.centre + _ROUND_INDEX * height, shapes.CHECKED_FAN / height
        found = check(checker, picture, marks_on(cards), points, unit(spot.up), zoom)
        if found.at(shapes.CLIPPED, np.array([spot.centre]))[0] < _CLIPPED:
            return False
    return bool(card.indices)
