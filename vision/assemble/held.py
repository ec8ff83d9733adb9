"""Cards that are not where the others are: held above the table, or mirrored in it."""

from dataclasses import replace
from statistics import median

from cheney.vision.assemble.cards import Assembly, Laid
from cheney.vision.assemble.guards import is_mirrored
from cheney.vision.assemble.outlines import paper_of
from cheney.vision.detect.locate import moved_shape
from cheney.vision.plane import Plane, map_each
from cheney.vision.pyramid import Pyramid
from cheney.vision.table import SURE_HAND

_MAX_LYING_HEIGHT = 1.25
"""A card that is less than this many times as tall as the others lies with them after all."""
_MAX_REFLECTANCE = 0.5
"""A glossy table gives back less than this share of a card's light."""


def with_held(lying: Assembly, held: list[Laid], plane: Plane) -> Assembly:
    """The cards in the plane, and those held above it, which are given in pixels.

    Seen from above the plane, a held card is a smear: what was made of that is dropped.
    But nothing is held over another card that reads surely. It is one of that card's fan, which
    the view from above reads better.
    """
    named = [card for card in lying.cards if card.card]
    whole = [card.shape.height for card in named if card.ends]
    usual = median(whole) if whole else 0
    in_plane = {card.card for card in named if card.shape.height < _MAX_LYING_HEIGHT * usual}
    held = [card for card in held if card.card not in in_plane]

    def is_under(card: Laid, other: Laid) -> bool:
        return other.shape.holds(map_each(plane.to_pixels, card.shape.middle)[0])

    sure = [card for card in named if card.confidence > SURE_HAND]
    held = [h for h in held if not any(c.card != h.card and is_under(c, h) for c in sure)]
    cards = [card for card in lying.cards if not any(is_under(card, other) for other in held)]
    names = {card.card for card in cards} - {None}
    for card in held:
        flat = replace(card, shape=moved_shape(card.shape, plane.to_flat), readings=(), held=card)
        cards.append(replace(flat, card=None, twin=True) if card.card in names else flat)
    return replace(lying, cards=cards)


def without_reflections(cards: list[Laid], picture: Pyramid) -> list[Laid]:
    """The cards, less any that is both mirrored and far dimmer than those that are not."""
    mirrored = [card for card in cards if is_mirrored([card])]
    upright = [card for card in cards if card.card and card not in mirrored]
    if not (mirrored and upright):
        return cards

    least = _MAX_REFLECTANCE * min(paper_of(picture, card.shape).mean() for card in upright)
    return [c for c in cards if c not in mirrored or paper_of(picture, c.shape).mean() > least]
