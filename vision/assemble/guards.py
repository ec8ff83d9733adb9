"""Reasons to give no answer of any kind."""

import math
from dataclasses import replace
from statistics import median

import numpy as np

from cheney.vision.assemble.cards import Laid
from cheney.vision.detect.locate import Look, marks_of
from cheney.vision.detect.looking import card_height
from cheney.vision.geometry import median_point
from cheney.vision.plane import stretches
from cheney.vision.pyramid import Pyramid
from cheney.vision.table import SURE_HAND, Doubt, Frame, Vantage

SHORTEST_CARD, LOWEST_ANGLE = 85, 17
"""Pixels, and degrees above the table, below which reading starts to fail."""
_MIN_SPOT_SCORE = 0.3
_MIN_GRID_BACKS = 6
_MIRROR_EVIDENCE = 3.0
_MAX_EVIDENCE = 4.0
"""From one index."""


def is_mirrored(cards: list[Laid]) -> bool:
    """Whether the indices, taken together, are mirror images."""
    ratios = (reading.mirrored for card in cards for reading in card.readings)
    return sum(min(max(r, -_MAX_EVIDENCE), _MAX_EVIDENCE) for r in ratios) > _MIRROR_EVIDENCE


def table_doubts(cards: list[Laid], flipped: bool) -> tuple[Doubt, ...]:
    """What bars every answer. `flipped` says that the picture was taken to be mirrored."""
    found = {
        Doubt.NOT_MIRRORED if flipped else Doubt.MIRRORED: is_mirrored(cards),
        Doubt.TWICE: any(card.twin for card in cards),
        Doubt.UNREAD: any(card.unread for card in cards),
        Doubt.UNSURE: math.prod(card.confidence for card in cards if card.card) < SURE_HAND,
    }
    return tuple(doubt for doubt, holds in found.items() if holds)


def lie_among_backs(cards: list[Laid]) -> bool:
    """Whether so many backs crowd the faces that they are likelier a grid than a hand."""
    faces = [card.shape for card in cards if not card.face_down]
    backs = [card.shape.middle for card in cards if card.face_down]
    return sum(any(face.holds(back, 1.1) for face in faces) for back in backs) >= _MIN_GRID_BACKS


def vantage_of(cards: list[Laid], look: Look) -> Vantage | None:
    """How the camera sees the faces, or failing any, what look like their indices."""
    spots = [card.readings[0].spot for card in cards if card.readings]
    spots = spots or [spot for spot in look.spots if spot.score > _MIN_SPOT_SCORE]
    height = card_height(look)
    if not (spots and height):
        return None
    middle = median_point([spot.middle for spot in spots])
    marks = look.plane.shown(marks_of(spots)).tolist()
    return Vantage(
        look.plane.elevation(middle),
        height * stretches(look.plane.to_pixels, middle)[1],
        median(abs(top - foot) for top, foot, _ in marks),
    )


def discounted(cards: list[Laid], vantage: Vantage | None) -> list[Laid]:
    """The cards, believed less if they have too few pixels: the reader is overconfident there."""
    if not vantage or vantage.card >= SHORTEST_CARD:
        return cards
    power = (SHORTEST_CARD / vantage.card) ** 2
    return [replace(c, confidence=c.confidence**power) if c.card else c for c in cards]


def is_grey(frame: Frame) -> bool:
    """Whether a picture has light but no colour at all, as from an infrared camera."""
    pixels = frame[::16, ::16]
    return bool(np.ptp(pixels, axis=2).max() <= 3 and pixels.max() > 60)


def camera_doubts(
    vantage: Vantage | None, cards: list[Laid], look: Look, picture: Pyramid
) -> tuple[Doubt, ...]:
    """The camera's fault, if it is the likely reason that faces are unclear or none is found."""
    if not cards and sum(spot.score > _MIN_SPOT_SCORE for spot in look.spots) < 3:
        return ()
    if is_grey(picture.level(1)[0]):
        return (Doubt.GREY,)
    if not vantage or (vantage.card > SHORTEST_CARD and vantage.elevation > LOWEST_ANGLE):
        return ()
    from_above = vantage.card / math.sin(math.radians(vantage.elevation))
    return (Doubt.TOO_LOW if from_above > SHORTEST_CARD * 1.15 else Doubt.TOO_FAR,)
