"""Where to point the checker: round a row, at an index cut short, and at a doubtful face."""

from dataclasses import replace
from functools import cached_property
from statistics import median

import numpy as np

from cheney.models import shapes
from cheney.models.runtime import Network
from cheney.vision.assemble.cards import Laid, marks_on
from cheney.vision.detect.check import CheckerMaps, Marks, check
from cheney.vision.geometry import Shape, bare, unit
from cheney.vision.pyramid import Pyramid

_BEYOND = np.array([-0.3, 0.3])[:, None, None]
"""How far above and below a row is looked, in card heights."""
_ROUND_INDEX = np.array([(-0.27, -0.27), (0.27, 0.27), (-0.27, 0.27), (0.27, -0.27)])
_TOUCHING, _APART = 0.12, 0.7
_CLIPPED, _NO_FACE = -2.0, -1.5
"""Log-odds: above the one an index is partly hidden, and below the other no face shows."""
_WHOLE = 0.99
"""Part of an index is not read so surely."""
_MOST_PHANTOMS = 6


class Inspector:
    """Checks parts of one picture, with all its cards marked. A row is checked only once."""

    def __init__(self, network: Network, picture: Pyramid, cards: list[Laid]) -> None:
        self._network, self._picture, self._cards = network, picture, cards
        self._rows: dict[bytes, CheckerMaps] = {}

    @cached_property
    def _marks(self) -> Marks:
        return marks_on(self._cards)

    def round_row(self, row: list[Shape], slots: list[Shape], fanned: bool) -> CheckerMaps:
        """The check of a row, of the table above and below it, and of the slots at its ends."""
        corners = np.vstack([shape.corners for shape in row])
        if corners.tobytes() not in self._rows:
            up = unit(np.sum([shape.up for shape in row], axis=0))
            height = median(shape.height for shape in row)
            around = corners + _BEYOND * up * height * (0.6 if fanned else 1)
            points = np.vstack([*around, *(slot.corners for slot in slots)])
            zoom = (shapes.CHECKED_FAN if fanned else shapes.CHECKED_CARD) / height
            found = check(self._network, self._picture, self._marks, points, up, zoom)
            self._rows[corners.tobytes()] = found
        return self._rows[corners.tobytes()]

    def vetted(self) -> list[Laid]:
        """The cards, less unread ones that are only cloth or paper.

        One that shows only part of an index becomes unread, because half an 8 reads as a 3.
        """
        unread = [card for card in self._cards if card.unread]
        known = [card for card in self._cards if not card.unread]
        suspects = unread if any(c.card for c in known) and len(unread) <= _MOST_PHANTOMS else []
        return [
            replace(card, card=None, confidence=0, odds=None) if self._is_clipped(card) else card
            for card in self._cards
            if not (card in suspects and self._is_phantom(card, known))
        ]

    def _is_phantom(self, card: Laid, known: list[Laid]) -> bool:
        shape = card.shape
        if card.twin or bare(shape.points(), [other.shape for other in known]).mean() < _APART:
            return False
        points = shape.middle + 1.3 * (shape.corners - shape.middle)
        zoom = shapes.CHECKED_CARD / shape.height
        found = check(self._network, self._picture, marks_on(known), points, shape.up, zoom)
        return bool(found.at(shapes.STRAY, shape.points()).max() < _NO_FACE)

    def _is_clipped(self, card: Laid) -> bool:
        if not card.card or any(reading.odds.max() > _WHOLE for reading in card.readings):
            return False
        indices = marks_on([card]).indices
        others = [other.shape for other in self._cards if other is not card]
        if not len(indices) or bare(indices.mean(axis=1), others, _TOUCHING).any():
            return False
        height = card.shape.height
        for top, foot in indices:
            centre, zoom = (top + foot) / 2, shapes.CHECKED_FAN / height
            points = centre + _ROUND_INDEX * height
            found = check(self._network, self._picture, self._marks, points, unit(top - foot), zoom)
            if found.at(shapes.CLIPPED, centre[None])[0] < _CLIPPED:
                return False
        return True
