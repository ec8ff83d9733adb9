"""Composed performances of the folding trick, with a back, a table and hands unseen in training.

No fold carries a pile beyond the grid, where the picture may end.
A third of the seeds have a slip planted in them, and a third have the last pile handled.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

import cv2
import numpy as np

from benchmarks.filming import noisy
from cheney.models.shapes import BACK
from cheney.tricks.cards import DECK, Card
from cheney.tricks.folding import pile as folding
from cheney.tricks.folding.grid import ACES, CELLS, SNAKE, Cell
from cheney.tricks.folding.pile import Fold, Lying, Piles
from cheney.vision.table import Frame
from datasets.art.arms import arm
from datasets.art.material import Art
from datasets.art.prints import Print
from datasets.chance import Chance
from datasets.scenes.canvas import Canvas, placed_at, project
from datasets.scenes.pinhole import CARD_MM, POSES
from datasets.scenes.staged import _filmed, _lay, _table_top, face_of

CAMERAS = ("overhead", "tripod", "laptop")
SLIPS = ("no-snake", "lost-rhythm", "split-pair", "wrong-count", "slid")
HANDLINGS = ("squared", "moved", "turned", "lifted")
_MM = 1 / CARD_MM[1]


def dealt(chance: Chance, slip: str | None) -> Piles:
    """The grid that the deal leaves, with this slip made on the way."""
    pile = folding.shuffle(chance)
    if slip == "wrong-count":
        gone, seen = chance.choice(ACES), [lying.card for lying in pile]
        other = Lying(chance.choice([card for card in DECK if card not in seen]), False)
        pile = tuple(other if lying.card == gone else lying for lying in pile)
    lost = chance.randrange(2, 15) if slip == "lost-rhythm" else 16
    pile = tuple(Lying(one.card, one.face_up ^ (n >= lost)) for n, one in enumerate(pile))
    cards = list(folding.move_pairs(folding.deal(pile), [chance.odds(0.5) for _ in range(8)]))
    if slip == "split-pair":
        at = 2 * chance.randrange(8)
        cards[at : at + 2] = cards[at + 1], cards[at]
    cells = CELLS if slip == "no-snake" else SNAKE
    return {cell: (lying,) for cell, lying in zip(cells, cards, strict=True)}


@dataclass(frozen=True)
class Reacher:
    """One person's arm."""

    looks: int
    """The seed of its skin, sleeve and shape."""
    turn: float
    """The direction on the table from the fingertips to the elbow."""

    @property
    def away(self) -> np.ndarray:
        return np.array([math.cos(self.turn), math.sin(self.turn), 0])


class Performance:
    """Cards that are folded on one table, and the frames that one camera takes of them."""

    def __init__(self, art: Art, seed: int) -> None:
        self._art, self._seed, self._chance = art, seed, (chance := Chance(seed))
        self.camera = CAMERAS[seed % 3]
        self.slip = SLIPS[seed // 9 % len(SLIPS)] if seed // 3 % 3 == 2 else None
        self.handling = HANDLINGS[seed // 9 % len(HANDLINGS)] if seed // 3 % 3 == 1 else None
        """What the hand does to the last pile before it leaves."""
        self.piles = dealt(chance, self.slip)
        self.folds: list[Fold] = []
        self.slip_shows = self.slip != "slid"
        """Whether the slip has left the piles looking other than a faultless trick could."""
        pose = POSES[self.camera].moved(chance, 10)
        if self.camera == "overhead":  # from 450 mm, four rows do not fit the picture
            pose = replace(pose, height=620)
        self._view = pose.view()
        self._pitch = (CARD_MM + np.array([chance.uniform(6, 18), chance.uniform(4, 12)])) * _MM
        self._middle = np.array([0, {"overhead": 0, "tripod": -0.3, "laptop": -0.6}[self.camera]])
        self._cloth = _table_top(art, self._view, pose.size, chance)
        self._deck = chance.choice([deck for deck in art.all_decks if deck.scanned])
        self._back = Print(chance.choice(art.backs), BACK)
        self._has_deck = chance.odds(0.3)
        """The rest of the deck lies beside the grid."""
        self._idler = self._reacher() if chance.odds(0.3) else None
        """Between folds, this hand stays on the table near the grid."""
        self._drawn = 4
        """How many cards are drawn from the top of each pile."""
        self._laid: tuple[object, Frame] = None, self._cloth
        self._places = {
            pile[0].card: self._near(self._place(cell), 2) for cell, pile in self.piles.items()
        }

    def scenes(self) -> Iterator[tuple[Frame, float]]:
        """Each picture, and the seconds for which it lasts."""
        chance = self._chance
        yield from ((self._film(), 1) for _ in range(2))
        if self.slip and self.slip != "slid":
            self.piles = {(r, 3 - c): folding.turn(pile) for (r, c), pile in self.piles.items()}
            for cell, (lying,) in self.piles.items():
                self._places[lying.card] = self._near(self._place(cell), 2)
            yield self._film(self._reacher(), self._place((1, 1))), 0.3
            yield self._film(), 2
            return
        slide_at, was_unseen = chance.randrange(4) if self.slip else None, False
        while len(self.piles) > 1:
            fold = chance.choice(
                [
                    fold
                    for fold in folding.open_folds(self.piles)
                    if (fold.lines == 1 or (fold.lines == 2 and chance.odds(0.25)))
                    and set(fold.moves(self.piles).values()) <= set(CELLS)
                ]
            )
            slides = len(self.folds) == slide_at
            yield from self._fold(fold, slides)
            if slides or len(self.piles) == 1 or was_unseen or not chance.odds(0.15):
                was_unseen = False
                self._shift()
                yield self._film_at_rest(), chance.uniform(1.5, 2.5)
            else:
                was_unseen = True
            if slides:
                return

    def showing_a_face(self) -> Iterator[tuple[Frame, float]]:
        """Cards are slid off the last pile, to any side, until a face shows under them."""
        ((cell, pile),), chance, hand = self.piles.items(), self._chance, self._reacher()
        above = [pile[0], *takewhile(lambda lying: not lying.face_up, pile[1:])]
        yield self._film(hand, self._top(cell)), 0.4
        aside = self._top(cell) + self._reacher().away * chance.uniform(0.7, 1.3)
        self._places |= {lying.card: self._near(aside, 5) for lying in above}
        self._drawn += len(above)
        yield self._film(hand, aside), 0.4
        yield self._film_at_rest(), chance.uniform(1.5, 2.5)

    @property
    def turn_over(self) -> bool | None:
        """The true way up, once one pile is left in which the aces alone face one way."""
        (pile, *others) = self.piles.values()
        ways = {lying.face_up ^ (lying.card in ACES) for lying in pile}
        return None if others or len(ways) > 1 else ways.pop()

    def _fold(self, fold: Fold, slides: bool) -> Iterator[tuple[Frame, float]]:
        """A hand takes a pile, carries one, lays it and withdraws. It may stop at any point."""
        chance, moves = self._chance, list(fold.moves(self.piles).items())
        slid, hand = chance.choice(moves)[0] if slides else None, self._reacher()
        self.folds.append(fold)
        yield self._film(hand, self._top(moves[0][0])), chance.choice([0.2, 0.2, 1.0])
        filmed = chance.randrange(len(moves))
        for number, (source, target) in enumerate(moves):
            onto = self._top(target) if target in self.piles else self._beside(source, target)
            halfway, lifted = (self._top(source) + onto) / 2, self.piles.pop(source)
            laid = lifted if source == slid else folding.turn(lifted)
            self.slip_shows |= laid[0].shows != folding.turn(lifted)[0].shows and source == slid
            self.piles[target] = laid + self.piles.get(target, ())
            if number == filmed:
                self._places |= {lying.card: self._near(halfway, 3) for lying in laid}
                yield self._film(hand, halfway), chance.choice([0.2, 0.2, 0.2, 0.2, 1.0])
            untidy = chance.uniform(1, 5)
            self._places |= {lying.card: self._near(onto, untidy) for lying in laid}
            if number == filmed:
                yield self._film(hand, onto), chance.choice([0.2, 0.2, 1.0])
        if self.handling and len(self.piles) == 1:
            yield from self._handle(hand, onto, onto + 2 * (halfway - onto))
            onto = self._top(target)
        withdrawn = onto + hand.away * chance.uniform(1, 2.5)
        yield self._film(hand, withdrawn), chance.choice([0.2, 0.2, 0.2, 0.2, 1.0])

    def _handle(
        self, hand: Reacher, here: np.ndarray, other: np.ndarray
    ) -> Iterator[tuple[Frame, float]]:
        """The last pile stays under the hand. It often ends where the `other` pile lay."""
        chance, (cell,) = self._chance, self.piles

        def put(at: np.ndarray, turns: bool = False) -> tuple[Frame, float]:
            self.piles[cell] = folding.turn(self.piles[cell]) if turns else self.piles[cell]
            self._places |= {lying.card: self._near(at, 1.5) for lying in self.piles[cell]}
            return self._film(hand, at), chance.choice([0.2, 0.4, 0.4, 1.0])

        if chance.odds(0.3):  # the hand leaves, and comes back
            yield self._film(hand, here + hand.away * chance.uniform(1, 2)), 0.2
        if self.handling == "moved":
            there = other if chance.odds(0.6) else here + self._reacher().away * chance.random()
            yield from map(put, ((here + there) / 2, there))
        elif self.handling == "lifted":
            yield put(here + hand.away * 1.7)
            yield put(other if chance.odds(0.5) else here, turns=chance.odds(0.5))
        else:
            yield put(here)
            yield put(here, turns=self.handling == "turned")

    def _reacher(self) -> Reacher:
        return Reacher(self._chance.getrandbits(32), self._chance.uniform(0, math.tau))

    def _shift(self) -> None:
        """Each pile is nudged, and now and then all are pushed together."""
        chance = self._chance
        push = chance.array(2) * (12 if chance.odds(0.25) else 0) * _MM
        for pile in self.piles.values():
            nudge = push + chance.array(2) * 2 * _MM
            for lying in pile:
                self._places[lying.card][:2] += nudge

    def _place(self, cell: Cell) -> np.ndarray:
        return np.array([*(self._middle + (np.array(cell[::-1]) - 1.5) * self._pitch), 0])

    def _top(self, cell: Cell) -> np.ndarray:
        return self._places[self.piles[cell][-1].card]

    def _beside(self, source: Cell, target: Cell) -> np.ndarray:
        return np.asarray(self._top(source) + self._place(target) - self._place(source))

    def _near(self, place: np.ndarray, millimetres: float) -> np.ndarray:
        spread = np.array([_MM, _MM, 0.02]) * millimetres
        turned = [place[0], place[1], math.pi * self._chance.odds(0.5)]
        return np.asarray(turned + self._chance.array(3) * spread)

    def _film_at_rest(self) -> Frame:
        if (hand := self._idler) is None:
            return self._film()
        to_edge = min(2 * self._pitch / np.abs(hand.away[:2]).clip(1e-6))
        reach = to_edge + self._chance.uniform(1.6, 2.2)
        return self._film(
            hand, self._place((0, 0)) / 2 + self._place((3, 3)) / 2 + hand.away * reach
        )

    def _film(self, hand: Reacher | None = None, at: np.ndarray | None = None) -> Frame:
        """The lamp stays. The exposure, the noise and people's soft shadows change each time."""
        picture = self._cards_on_table().copy()
        if hand and at is not None:
            self._cover(picture, hand, at)
        shot = _filmed(picture, Chance(self._seed))
        light = 200 * (self._chance.gauss(1, 0.03) + self._chance.array(3, 3) * 0.03)
        lamp = cv2.resize(np.dstack(3 * [light]).astype(np.uint8), shot.shape[1::-1])
        exposed = cv2.multiply(shot, lamp, scale=1 / 200)
        return noisy(np.asarray(exposed, np.uint8), self._chance.randrange(5))

    def _cards_on_table(self) -> Frame:
        drawn = (pile[: self._drawn] for _, pile in sorted(self.piles.items()))
        cards = [lying for pile in drawn for lying in pile[::-1]]
        laid = [(lying, tuple(self._places[lying.card])) for lying in cards]
        if laid != self._laid[0]:
            prints, places = [self._print(lying) for lying in cards], [at for _, at in laid]
            if self._has_deck:
                prints.append(self._back)
                places.append(tuple(self._place((1, 4)) + np.array((1, 0, 0.2))))
            self._laid = laid, self._cloth.copy()
            middles = project(self._view, np.array(places)[:, :2])
            if ((middles >= 0) & (middles < self._cloth.shape[1::-1])).all(axis=1).any():
                ontos = [self._view @ placed_at(at) for at in places]
                _lay(self._laid[1], prints, ontos, Chance(1))
        return self._laid[1]

    def _cover(self, picture: Frame, hand: Reacher, at: np.ndarray) -> None:
        """Paint an arm whose fingers reach just past a place on the table."""
        points = np.array([at, at + np.array((1, 0, 0)), at + hand.away * 0.1])[:, :2]
        tip, side, towards_elbow = project(self._view, points) / 2
        whole, turn = picture.shape[1::-1], math.atan2(*(towards_elbow - tip)[::-1])
        half, height = (whole[0] // 2, whole[1] // 2), math.dist(tip, side)
        tip = tip - np.array([math.cos(turn), math.sin(turn)]) * height * 0.6
        paint, mask = arm(self._art, half, tip, height, Chance(hand.looks), turn)
        Canvas(picture).cover(cv2.resize(paint, whole), cv2.resize(mask, whole))

    def _print(self, lying: Lying) -> Print:
        assert isinstance(lying.card, Card)
        return face_of(self._deck, lying.card) if lying.face_up else self._back
