"""Outlines round the cards, and the tags that name them."""

import math
from collections.abc import Callable, Sequence

import cv2
import numpy as np

from cheney.render.drawing.lettering import text_width, write
from cheney.render.drawing.shapes import Colour, arc, fill, paint, rounded_box, stroke
from cheney.render.drawing.suits import ink_of
from cheney.render.overlay.captions import Mark
from cheney.render.overlay.placing import beside_pile
from cheney.render.overlay.stacking import (
    Footprint,
    covering,
    footprint_of,
    piles,
    sure_part,
    visible_edges,
)
from cheney.render.overlay.style import NIGHT, PAPER, with_signs
from cheney.tricks.cards import Card
from cheney.vision.geometry import CARD_ASPECT, Vector
from cheney.vision.table import Frame, Point

Box = tuple[float, float, float, float]
Band = tuple[str, float, Colour, Colour]
"""One line of a tag: its text, its height in tag widths, its ground and its ink."""


def draw_marks(picture: Frame, marks: Sequence[Mark], place: Callable[[Point], Point]) -> None:
    """Mark the cards. `place` takes a point of the original frame to this picture.

    A card that lies clear carries its tag. The tags of a fan or a pile stand beside it.
    """
    unit = math.sqrt(picture.shape[0] * picture.shape[1]) / 75
    cards = [footprint_of(mark.seen, place) for mark in marks]
    indices = [box for card in cards for box in card.index_boxes]
    for mark, card, over in zip(marks, cards, covering(cards), strict=True):
        hiding = [cards[n].outline for n in over]
        if mark.striped:
            _stripe(picture, sure_part(card, bool(over)), hiding + indices, mark.colour, unit)
        width = unit * (0.55 if mark.striped else 0.36 if mark.word else 0.18)
        edges = visible_edges(card, hiding, indices)
        for ink, thickness in ((NIGHT, width + 0.3 * unit), (mark.colour, width)):
            for edge in edges:
                stroke(picture, edge, ink, thickness, closed=False)
    tags = laid_out_tags(marks, cards, picture.shape[1::-1], unit)
    for mark, box, target in tags:
        _lead(picture, target, box, mark.colour, unit)
    for mark, box, _ in tags:
        _tag(picture, _bands(mark), box)


def laid_out_tags(
    marks: Sequence[Mark], cards: Sequence[Footprint], size: Sequence[int], unit: float
) -> list[tuple[Mark, Box, Vector]]:
    """Each mark that has a tag, with the tag's box and the point that it points at."""
    tagged = [n for n, mark in enumerate(marks) if _bands(mark)]
    if not tagged:
        return []
    card_width = math.sqrt(np.median([cards[n].area for n in tagged]) * CARD_ASPECT)
    least = unit * (5.5 if len(marks) <= 8 else 4)
    tags: list[tuple[Mark, Box, Vector]] = []
    groups = sorted(piles(cards), key=len)
    alone = [group[0] for group in groups if len(group) == 1]
    for pile in filter(None, ([n for n in group if n in tagged] for group in groups)):
        if pile[0] in alone:
            mark, anchor = marks[pile[0]], cards[pile[0]].anchor
            emphasis = 1.25 if mark.word == "HIDE" else 1 if mark.word else 0.85
            width = max(least, min(0.56 * card_width, 11 * unit)) * emphasis
            tags.append((mark, _box_at(anchor, _size(mark, width), size), anchor))
            continue
        width = max(least, min(0.3 * card_width, 7 * unit))
        room = np.max([_size(marks[n], width) for n in pile], axis=0) + 0.8 * unit
        taken = [np.reshape(box, (2, 2)) for _, box, _ in tags]
        centres, targets, share = beside_pile([cards[n] for n in pile], cards, taken, room, size)
        for n, centre, target in zip(pile, centres, targets, strict=True):
            tags.append((marks[n], _box_at(centre, _size(marks[n], width * share), size), target))
    return tags


def _size(mark: Mark, width: float) -> Vector:
    return np.array([width, width * sum(band[1] for band in _bands(mark))])


def _box_at(centre: Vector, sides: Vector, size: Sequence[int]) -> Box:
    """A box about a centre, moved to lie within a picture of this size."""
    left, top = np.clip(centre - sides / 2, 2, size - sides - 2).tolist()
    return left, top, left + sides[0], top + sides[1]


def _bands(mark: Mark) -> list[Band]:
    card = mark.seen.card
    ink = ink_of(card.suit) if isinstance(card, Card) else NIGHT
    name = with_signs(str(card or ""))
    bands = [
        (mark.word, 0.86 if len(mark.word) == 1 else 0.52, mark.colour, NIGHT),
        (name, 0.5, PAPER, ink) if mark.word else (name, 0.56, NIGHT, PAPER),
        (mark.note, 0.42, NIGHT, PAPER),
    ]
    return [band for band in bands if band[0]]


def _lead(picture: Frame, target: Vector, box: Box, colour: Colour, unit: float) -> None:
    """A line from a tag to its card. It is hidden under a tag that lies on its card."""
    centre, end = ((box[0] + box[2]) / 2, (box[1] + box[3]) / 2), (target[0], target[1])
    for ink, width in ((NIGHT, 0.55 * unit), (colour, 0.27 * unit)):
        stroke(picture, [end, centre], ink, width, closed=False)
        fill(picture, arc(end, 0.2 * unit + width / 2), ink)


def _tag(picture: Frame, bands: Sequence[Band], box: Box) -> None:
    left, top, right, bottom = box
    width = right - left
    radius, rim = 0.14 * width, 0.035 * width
    fill(
        picture, rounded_box(left - rim, top - rim, right + rim, bottom + rim, radius + rim), NIGHT
    )
    for place, (text, share, ground, ink) in enumerate(bands):
        height = share * width
        fill(picture, rounded_box(left, top, right, bottom, radius), ground)
        if place:  # only the tag's own corners are round
            fill(picture, rounded_box(left, top, right, top + radius, 0), ground)
        size = 0.9 * height
        size *= min(1, 0.86 * width / text_width(text, size))
        write(picture, text, (left + width / 2, top + height / 2), size, ink, centred=True)
        top += height


def _stripe(
    picture: Frame, outline: Vector, others: Sequence[Vector], colour: Colour, unit: float
) -> None:
    """Hatch a card, except within the other polygons."""
    left, top, width, height = cv2.boundingRect(outline.astype(np.float32))
    diagonal = np.add.outer(np.arange(height), np.arange(width))
    stripes = np.where(diagonal % (3 * unit) < 1.5 * unit, 190, 70).astype(np.uint8)
    mask = np.zeros((height, width), np.uint8)
    fill(mask, outline - (left, top), (255,))
    for other in others:
        fill(mask, other - (left, top), (0,))
    paint(picture, np.minimum(mask, stripes), left, top, colour)
