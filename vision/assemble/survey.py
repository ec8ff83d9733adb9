"""All that the networks found in one picture, from which its `Table` is laid out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cheney.vision.assemble.arrange import arrange
from cheney.vision.assemble.cards import Assembly, Laid
from cheney.vision.assemble.inspection import Inspector
from cheney.vision.detect.locate import Look
from cheney.vision.geometry import Vector
from cheney.vision.pyramid import Pyramid
from cheney.vision.table import Sighting, Table, View

_SAME_PLACE = 0.15
"""How far a known card's middle may be from a face's, in card heights."""


@dataclass(frozen=True, eq=False)
class Survey:
    """One picture's cards, in the flat coordinates of `picture.plane`."""

    assembly: Assembly
    look: Look
    """The closest look that was taken at the cards."""
    picture: Pyramid
    """Flipped back, if the view is mirrored."""
    view: View
    inspector: Inspector

    def table(self, known: Sequence[Sighting] = ()) -> Table:
        """The table. A face at the place of a `known` card takes its name and its confidence."""
        cards = list(self.assembly.cards)
        faces = [n for n, card in enumerate(cards) if not card.face_down]
        middles = [self._middle(seen) for seen in known]
        pairs = sorted(
            (_astray(cards[n], middle), n, k) for n in faces for k, middle in enumerate(middles)
        )
        unused = set(range(len(known)))
        for astray, n, k in pairs:
            if astray < _SAME_PLACE and n in faces and k in unused:
                faces.remove(n)
                unused.remove(k)
                cards[n] = replace(
                    cards[n], card=known[k].card, confidence=known[k].confidence, twin=False
                )
        named = replace(self.assembly, cards=cards)
        return arrange(named, self.look, self.picture, self.view, self.inspector)

    def _middle(self, seen: Sighting) -> Vector:
        pixels = np.array(seen.outline)
        if self.view.mirrored:
            pixels[:, 0] = self.picture.width - pixels[:, 0]
        return np.asarray(self.picture.plane.flat(pixels).mean(axis=0))


def _astray(card: Laid, middle: Vector) -> float:
    return math.dist(card.outline.mean(axis=0), middle) / card.shape.height
