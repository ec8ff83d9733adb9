"""Composing new scenes from cards that are cut out of the user's pictures."""

import math
from collections import defaultdict
from random import Random

import cv2
import numpy as np

from cheney.tricks.cards import AnyCard
from cheney.vision.geometry import UNIT_SQUARE, Vector
from cheney.vision.table import Frame
from cheney.yolo.boxes import BoxedCard, lies_clear

_CARD = np.array([200, 280])
_WIDTH, _HEIGHT = 960, 720
_MOST_CUTOUTS, _MOST_BACKGROUNDS = 10, 40
_GROUPS_IN_A_SCENE = 4


class SceneComposer:
    """Collects whole cards and table tops, and lays the cards in rows and fans."""

    def __init__(self) -> None:
        self.cutouts: dict[AnyCard, list[tuple[Frame, BoxedCard]]] = defaultdict(list)
        self._backgrounds: list[Frame] = []

    def collect(self, picture: Frame, cards: list[BoxedCard]) -> None:
        """Cut out the cards that lie clear of the others and of the picture's edge."""
        cloth, colour = picture.copy(), np.median(picture[::16, ::16], axis=(0, 1)).tolist()
        for card in cards:
            grown = 1.2 * card.outline - 0.2 * card.outline.mean(axis=0)
            cv2.fillConvexPoly(cloth, grown.astype(np.int32), colour)
            inside = ((card.outline >= 0) & (card.outline <= picture.shape[1::-1])).all()
            clear = inside and lies_clear(card.outline, (c.outline for c in cards if c is not card))
            if clear and len(self.cutouts.get(card.card, [])) < _MOST_CUTOUTS:
                corners = card.outline.astype(np.float32), (UNIT_SQUARE * _CARD).astype(np.float32)
                upright = np.asarray(cv2.getPerspectiveTransform(*corners), float)
                face = np.asarray(cv2.warpPerspective(picture, upright, _CARD.tolist()), np.uint8)
                self.cutouts[card.card].append((face, card.moved(upright)))
        if len(self._backgrounds) < _MOST_BACKGROUNDS:
            self._backgrounds.append(np.asarray(cv2.resize(cloth, (_WIDTH, _HEIGHT))))

    def compose(self, random: Random) -> tuple[Frame, list[BoxedCard]]:
        """A scene, and its cards with the indices that no other card covers."""
        scene = random.choice(self._backgrounds)[..., random.sample(range(3), 3)].copy()
        on_top = np.zeros((_HEIGHT, _WIDTH), np.uint8)
        places = [place for _ in range(_GROUPS_IN_A_SCENE) for place in _row_or_fan(random)]
        names = random.sample(list(self.cutouts), min(len(places), len(self.cutouts)))
        laid = []
        for number, (name, place) in enumerate(zip(names, places, strict=False), 1):
            face, card = random.choice(self.cutouts[name])
            lit = cv2.convertScaleAbs(face, alpha=random.uniform(0.8, 1.1))
            size, border = (_WIDTH, _HEIGHT), cv2.BORDER_TRANSPARENT
            cv2.warpAffine(lit, place[:2], size, scene, borderMode=border)
            laid.append(card.moved(place))
            cv2.fillConvexPoly(on_top, laid[-1].outline.astype(np.int32), [number])
        shown = [
            BoxedCard(card.card, card.outline, card.indices[_shown(card, on_top, number)])
            for number, card in enumerate(laid, 1)
        ]
        return np.asarray(cv2.GaussianBlur(scene, (0, 0), random.uniform(0.3, 1.2))), shown


def _row_or_fan(random: Random) -> list[Vector]:
    """The matrices that place five cards, lowest first. Most groups stand about upright."""
    zoom = _HEIGHT / _CARD[1] * random.uniform(0.16, 0.36)
    angle = random.gauss(0, 0.2) if random.random() < 0.7 else random.uniform(0, math.tau)
    angle += random.choice([0, math.pi])
    x, y = random.uniform(0.2, 0.8) * _WIDTH, random.uniform(0.15, 0.85) * _HEIGHT
    view = _moved(x, y) @ np.diag([zoom, zoom * random.uniform(0.75, 1), 1]) @ _turned(angle)
    step = _CARD[0] * random.uniform(0.25, 1.2)
    spread = random.uniform(0.1, 0.25) if step < _CARD[0] / 2 else 0
    centred = _moved(*(-_CARD / 2))
    return [
        view @ _moved(n * step, 0) @ _turned(n * spread + random.gauss(0, 0.04)) @ centred
        for n in range(-2, 3)
    ]


def _moved(x: float, y: float) -> Vector:
    return np.array([[1.0, 0, x], [0, 1, y], [0, 0, 1]])


def _turned(angle: float) -> Vector:
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def _shown(card: BoxedCard, on_top: Frame, number: int) -> list[bool]:
    """Whether each index of a card is in the picture and uncovered, but for its margin."""
    inner = 0.7 * card.indices + 0.3 * card.indices.mean(axis=1, keepdims=True)
    return [
        all(0 <= x < _WIDTH and 0 <= y < _HEIGHT and on_top[y, x] == number for x, y in corners)
        for corners in inner.astype(int)
    ]
