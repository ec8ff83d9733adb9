"""Proposing a box for each index in a picture, and naming the cards by the picture's label."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from cheney.evaluate.labels import Label
from cheney.tricks.cards import AnyCard
from cheney.tricks.errors import CheneyError
from cheney.vision.geometry import UNIT_SQUARE, Vector
from cheney.vision.plane import project
from cheney.vision.table import Sighting, Table

_INDEX_WIDTH = 0.55
"""As a share of the index's height."""


class DoubtfulError(CheneyError):
    """A picture's boxes cannot be trusted."""


@dataclass(frozen=True, slots=True, eq=False)
class BoxedCard:
    """A face-up card, in pixels."""

    card: AnyCard
    outline: Vector
    indices: Vector
    """The four corners of each index in view."""

    def moved(self, homography: Vector) -> "BoxedCard":
        indices = project(homography, self.indices)
        return BoxedCard(self.card, project(homography, self.outline), indices)


def boxed_cards(table: Table, label: Label | None) -> list[BoxedCard]:
    """Every face with its name and boxes. Raises unless all have both.

    A picture is used whole or not at all, because a card without a box is learned as background.
    """
    faces = [seen for seen in table.sightings if not seen.face_down]
    if label is None and (table.doubts or table.unread or not faces):
        raise DoubtfulError("it has no label, and cheney is unsure of it")
    names = _names(faces, label) if label else table.cards
    return [_boxed(card, seen, table) for card, seen in zip(names, faces, strict=True)]


def lies_clear(outline: Vector, others: Iterable[Vector]) -> bool:
    """Whether a card overlaps none of the others, allowing for inexact outlines."""
    own = outline.astype(np.float32)
    shared = (cv2.intersectConvexConvex(own, other.astype(np.float32))[0] for other in others)
    return max(shared, default=0) < 0.03 * cv2.contourArea(own)


def _names(faces: list[Sighting], label: Label) -> Sequence[AnyCard]:
    """The label's cards in the order of the faces: as read, by elimination, or else by place."""
    read = [seen.card for seen in faces]
    if len(read) != len(label.cards):
        raise DoubtfulError(f"{len(read)} cards were found, and its label has {len(label.cards)}")
    missed = list((Counter(label.cards) - Counter(filter(None, read))).elements())
    known = [card for card in read if card and card in label.cards]
    if len(missed) <= 1 and len(known) + len(missed) == len(read):
        return [card if card and card in known else missed[0] for card in read]
    if not label.order:
        raise DoubtfulError("several cards were misread, and its label gives no order")
    if _matches(faces, label.cards) < _matches(faces, label.cards[::-1]):
        raise DoubtfulError("its cards seem to run the other way: check the label, or give --seat")
    in_place = sum(card == true for card, true in zip(read, label.cards, strict=True))
    if sum(read.count(card) == 1 for card in known) > 2 * in_place + 1:
        raise DoubtfulError("its cards do not seem to lie in the order of its label")
    return label.cards


def _matches(faces: list[Sighting], cards: Sequence[AnyCard]) -> int:
    """How many ranks and suits were read in the places of these cards."""
    pairs = [(str(seen.card), str(card)) for seen, card in zip(faces, cards, strict=True)]
    return sum((read[:-1] == true[:-1]) + (read[-1] == true[-1]) for read, true in pairs)


def _boxed(card: AnyCard, seen: Sighting, table: Table) -> BoxedCard:
    outline, indices = np.array(seen.outline), np.array(seen.indices)
    others = [np.array(other.outline) for other in table.sightings if other is not seen]
    if len(indices) < 2 and seen.card != card and lies_clear(outline, others):
        # The reader passes over an index that it cannot read. It is where the other cards' are.
        found = np.array([each for other in table.sightings for each in other.indices])
        if top_left := [each for each in (*found, *(1 - found)) if each[0].max() < 0.5]:
            usual = np.median(top_left, axis=0)
            indices = np.array([usual, 1 - usual])
    if not len(indices):
        raise DoubtfulError("no index was found on one of its cards")
    to_pixels = cv2.getPerspectiveTransform(UNIT_SQUARE, outline.astype(np.float32))
    top, foot = project(np.asarray(to_pixels), indices).swapaxes(0, 1)
    side = (top - foot)[:, ::-1] * (-_INDEX_WIDTH / 2, _INDEX_WIDTH / 2)
    return BoxedCard(card, outline, np.stack([top - side, top + side, foot + side, foot - side], 1))
