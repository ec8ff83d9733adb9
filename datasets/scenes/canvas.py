"""Laying cards on a picture, and knowing afterwards what can be seen of each."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from cheney.models.shapes import BACK, FACE
from datasets.art.prints import HEIGHT, OTHER, WIDTH, Print, blend
from datasets.chance import Image
from datasets.scenes.layouts import Place

_UNIT = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)
_SAMPLES = np.stack(np.meshgrid(*[np.linspace(0.08, 0.92, 6)] * 2), -1).reshape(-1, 2)
TABLE, BEYOND, UNKNOWN, ARM = 0, 253, 254, 255
"""Owners that are no card. `BEYOND` is past the picture's edge; `UNKNOWN` is not taught."""
UNSURE = 0.25
"""The visible share given to what may or may not be an index. Training ignores such a place."""


@dataclass(frozen=True)
class IndexLabel:
    """Where an index is, and what it says."""

    centre: Image
    up: Image
    """From its foot to its top."""
    middle: Image
    """The middle of its card."""
    visible: float
    glyph: int
    suit: int
    across: Image | None = None
    """Where known: as far to its right, on the card, as `up` goes up."""
    owner: int = 0
    """Where known: its card's number in `Canvas.owners`."""


@dataclass(frozen=True)
class CardLabel:
    """Where a whole card is, covered parts included."""

    corners: Image
    kind: int
    visible: float
    glyph: int = -1
    suit: int = -1


class Canvas:
    """A picture that remembers which card is on top at each pixel."""

    def __init__(self, picture: Image) -> None:
        self.picture = picture
        self._owner = np.zeros(picture.shape[:2], np.uint8)
        self._laid: list[tuple[Print, Image]] = []

    def lay(self, card: Print, onto: Image, tint: Image, shadow: float) -> None:
        """Lay a card through a homography from its unit square."""
        if (np.column_stack([_UNIT, np.ones(4)]) @ onto[2]).min() < 0.35:
            return  # too near the horizon
        corners = project(onto, _UNIT)
        left, top = np.maximum(corners.min(axis=0).astype(int) - 4, 0)
        right, bottom = np.minimum(corners.max(axis=0).astype(int) + 5, self._owner.shape[::-1])
        if right - left < 6 or bottom - top < 6:
            return
        level = card.level(math.sqrt(cv2.contourArea(corners.astype(np.float32)) * 1.4) + 1)
        height, width = level.shape[0] - 2, level.shape[1] - 2
        source = np.array([[1 / width, 0, -0.5 / width], [0, 1 / height, -0.5 / height], [0, 0, 1]])
        shift = np.array([[1, 0, -left - 0.5], [0, 1, -top - 0.5], [0, 0, 1]])
        warp, size = shift @ onto @ source, (int(right - left), int(bottom - top))
        placed = cv2.warpPerspective(level, warp, size)
        alpha = cv2.extractChannel(placed, 3)
        area = self.picture[top:bottom, left:right]
        shade = 255 - cv2.convertScaleAbs(cv2.blur(alpha, (4, 4)), alpha=shadow)
        area[:] = cv2.multiply(area, cv2.merge([shade] * 3), scale=1 / 255)
        blend(area, cv2.transform(placed, np.column_stack([np.diag(tint), np.zeros(3)])), alpha)
        self._laid.append((card, onto))
        self._owner[top:bottom, left:right][alpha > 127] = len(self._laid)

    def cover(self, paint: Image, mask: Image) -> None:
        """Put a hand or an arm over everything."""
        blend(self.picture, paint, mask)
        self._owner[mask > 127] = ARM

    def masks(self) -> tuple[Image, Image]:
        """Where cards show, and where hands and arms do."""
        is_card = np.zeros(256, np.uint8)
        is_card[1 : len(self._laid) + 1] = [255 * (card.kind != OTHER) for card, _ in self._laid]
        return cv2.LUT(self._owner, is_card), (self._owner == ARM).astype(np.uint8) * 255

    def owners(self) -> Image:
        """For each pixel: 0 for the table, `ARM`, or else the number in `laid`, from 1."""
        return self._owner

    @property
    def laid(self) -> list[tuple[Print, Image]]:
        """Each thing that fell within the picture, with its homography, lowest first."""
        return self._laid

    def cards(self, kinds: tuple[int, ...] = (FACE, BACK)) -> list[CardLabel]:
        """Everything of these kinds that was laid, but for what is buried in a deck."""
        return [
            CardLabel(project(onto, _UNIT), c.kind, self._visible(n, onto, _UNIT), c.glyph, c.suit)
            for n, (c, onto) in enumerate(self._laid, 1)
            if c.kind in kinds and c.counted
        ]

    def indices(self) -> list[IndexLabel]:
        """Every index of which something shows."""
        labels = []
        for n, (card, onto) in enumerate(self._laid, 1):
            for frame in card.index_frames():
                if visible := self._visible(n, onto, frame):
                    ends = frame[:2].mean(axis=0), frame[2:].mean(axis=0)
                    right = (
                        frame.mean(axis=0)
                        + np.array([(ends[1] - ends[0])[1] / 2, 0]) * HEIGHT / WIDTH
                    )
                    top, foot, side, middle = project(onto, np.array([*ends, right, (0.5, 0.5)]))
                    centre, up = (top + foot) / 2, top - foot
                    visible = min(visible, UNSURE) if card.vague else visible
                    says, across = (card.glyph, card.suit), 2 * (side - centre)
                    labels.append(IndexLabel(centre, up, middle, visible, *says, across, n))
        return labels

    def _visible(self, owner: int, onto: Image, frame: Image) -> float:
        x, y = np.floor(project(onto, frame[0] + _SAMPLES * (frame[2] - frame[0]))).astype(int).T
        height, width = self.picture.shape[:2]
        inside = (x >= 0) & (y >= 0) & (x < width) & (y < height)
        return float((self._owner[y[inside], x[inside]] == owner).sum() / len(x))


def placed_at(place: Place, width: float = 5 / 7, size: tuple[float, float] = (1, 1)) -> Image:
    """The homography from a card's unit square to a place on the table."""
    x, y, turn = place
    cos, sin = math.cos(turn), math.sin(turn)
    sized = np.diag([width * size[0], size[1], 1]) @ np.array(
        [[1, 0, -0.5], [0, 1, -0.5], [0, 0, 1]]
    )
    return np.asarray(np.array([[cos, -sin, x], [sin, cos, y], [0, 0, 1]]) @ sized)


def project(homography: Image, points: Image) -> Image:
    """Points through a homography."""
    return np.asarray(
        cv2.perspectiveTransform(points.reshape(1, -1, 2).astype(float), homography)[0]
    )
