"""Composed scenes in which a hand deals, gathers, swaps and sweeps drawn cards."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import replace

from cheney.demo.performance import Beat
from cheney.demo.scenes import Arm, Placed, row
from cheney.tricks.cards import DECK, AnyCard, Card
from cheney.tricks.five_card.variants import CLASSIC

_AWAY = 0.85  # table units below the middle, where a hand and its card are out of the picture


class Choreography:
    """A scene, built move by move, with the answers that would be right for it."""

    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self.beats: list[Beat] = []
        self.meant: list[tuple[AnyCard, ...]] = []
        """The hands and rows that are laid and left to be read."""
        self.swapped_at = math.inf
        """From when the first of them is no longer there, though that cannot be seen."""
        self.layout: list[Placed] = []
        self._arm = Arm(chance.uniform(-0.4, 0.4), _AWAY + 0.3)
        self.grip = chance.uniform(0.1, 0.36)
        """How far below a card's middle the palm is: from covering it to touching its foot."""

    @property
    def seconds(self) -> float:
        return sum(beat.seconds for beat in self.beats)

    def placed(self, cards: Sequence[AnyCard]) -> list[Placed]:
        """A row, laid a little carelessly."""
        across, down, wobble = self.chance.uniform(-0.1, 0.1), self.chance.uniform(-0.1, 0), 0.005
        return [
            replace(
                card,
                x=card.x + across + self.chance.gauss(0, wobble),
                y=card.y + down + self.chance.gauss(0, wobble),
                angle=self.chance.gauss(0, 2),
            )
            for card in row(cards)
        ]

    def show(self, seconds: float = 0.7) -> None:
        """Take the hand away, and leave the cards to be read."""
        self.leave(self.chance.uniform(0.2, 0.5))
        in_order = sorted(self.layout, key=lambda placed: placed.x)
        self.meant.append(tuple(placed.card for placed in in_order if placed.card))
        self.wait(seconds)

    def wait(self, seconds: float) -> None:
        self.slide({}, self._arm, seconds)

    def leave(self, seconds: float) -> None:
        self.slide({}, Arm(self._arm.x, _AWAY + 0.3), seconds)

    def reach(self, card: Placed, seconds: float, grip: float | None = None) -> None:
        self.slide({}, Arm(card.x, card.y + (self.grip if grip is None else grip)), seconds)

    def carry(self, card: Placed, to: Placed, seconds: float) -> None:
        """Move a card, on top of the others, with the hand on it."""
        self.layout = [*(other for other in self.layout if other != card), card]
        self._arm = Arm(card.x, card.y + self.grip)
        self.slide({card: to}, Arm(to.x, to.y + self.grip), seconds)
        self.layout = [placed for placed in self.layout if placed.y < _AWAY]

    def slide(self, moves: dict[Placed, Placed], arm: Arm, seconds: float) -> None:
        """Ease these cards and the hand to new places."""
        before, start = self.layout, self._arm

        def stage(part: float) -> tuple[list[Placed], Arm]:
            eased = part * part * (3 - 2 * part)

            def at(one: float, other: float) -> float:
                return one + (other - one) * eased

            cards = [
                replace(to, x=at(was.x, to.x), y=at(was.y, to.y), angle=at(was.angle, to.angle))
                for was in before
                for to in [moves.get(was, was)]
            ]
            return cards, Arm(at(start.x, arm.x), at(start.y, arm.y))

        self.beats.append(Beat(seconds, stage))
        self.layout, self._arm = [moves.get(card, card) for card in before], arm

    def deal(self, places: Sequence[Placed]) -> None:
        """Bring each card from a deck that is out of the picture, at a roughly even pace."""
        pace = self.chance.uniform(0.5, 1.5)
        for place in places:
            beat = pace * self.chance.uniform(0.85, 1.15)
            self.carry(_off(place), place, 0.35 * beat)
            self.wait(0.1 * beat)
            if place is not places[-1]:
                self.leave(0.25 * beat)
                self.wait(0.3 * beat)


def _off(card: Placed) -> Placed:
    return replace(card, x=card.x / 2, y=_AWAY, angle=card.angle - 20)


def _hand(scene: Choreography) -> list[Placed]:
    return scene.placed(scene.chance.sample(DECK, 5))


def _row(scene: Choreography, without: Sequence[Placed] = ()) -> list[Placed]:
    rest = [card for card in DECK if all(card != placed.card for placed in without)]
    laid = CLASSIC.hide(scene.chance.sample(rest, 5)).cards
    return scene.placed([card for card in laid if isinstance(card, Card)])


def deal_five(scene: Choreography) -> None:
    places = _hand(scene)
    scene.deal(places[:: scene.chance.choice([1, -1])])
    scene.show()


def deal_row(scene: Choreography) -> None:
    scene.deal(_row(scene))
    scene.show(2.4)


def gather(scene: Choreography) -> None:
    """Five are picked up one at a time from an end, or pushed together and taken away."""
    scene.layout = _hand(scene)
    scene.show(0.4)
    cards, pace = scene.layout[:: scene.chance.choice([1, -1])], scene.chance.uniform(0.5, 1.5)
    if scene.chance.random() < 0.5:
        for card in cards[:3]:
            scene.reach(card, 0.35 * pace)
            scene.carry(card, _off(card), 0.35 * pace)
            scene.wait(0.3 * pace)
        return
    scene.reach(cards[0], 0.3)
    for count, onto in enumerate(cards[1:], 1):
        pile = {card: replace(card, x=onto.x) for card in scene.layout if card.card in
                [placed.card for placed in cards[:count]]}  # fmt: skip
        scene.slide(pile, Arm(onto.x, onto.y + 0.2), 0.4 * pace)


def swap(scene: Choreography) -> None:
    """A card of a row is changed for another while a hand rests on it."""
    scene.layout = _row(scene)
    scene.show(0.4)
    slot = scene.chance.randrange(4)
    scene.reach(scene.layout[slot], scene.chance.uniform(0.2, 0.6), grip=0.02)
    scene.wait(scene.chance.uniform(0.1, 0.5))
    scene.swapped_at = scene.seconds
    scene.layout = list(scene.layout)
    scene.layout[slot] = replace(scene.layout[slot], card=_row(scene, scene.layout)[0].card)
    scene.wait(scene.chance.uniform(0.1, 5))
    scene.show()


def exchange(scene: Choreography) -> None:
    """Two cards of a row change places."""
    scene.layout = _row(scene)
    scene.show(0.4)
    one, other = scene.chance.sample(scene.layout, 2)
    aside, pace = replace(one, y=one.y + 0.33), scene.chance.uniform(0.2, 0.6)
    for card, to in ((one, aside), (other, one), (aside, other)):
        scene.reach(card, pace)
        scene.carry(card, replace(to, card=card.card), pace)
    scene.show(2.4)


def sweep(scene: Choreography) -> None:
    """Five are swept in over the picture's side and out again, or a row makes way for the next."""
    side, seconds = scene.chance.choice([1.7, -1.7]), scene.chance.uniform(0.5, 2.5)
    first = _hand(scene) if scene.chance.random() < 0.6 else _row(scene)

    def shifted(cards: list[Placed], by: float) -> dict[Placed, Placed]:
        return {card: replace(card, x=card.x + by) for card in cards}

    scene.layout = list(shifted(first, side).values())
    scene.slide({}, Arm(side + side / 2.5, 0.15), 0)
    scene.slide(shifted(scene.layout, -side), Arm(side / 2.5, 0.15), seconds)
    scene.show(0.5)
    moves = shifted(scene.layout, -side)
    if len(first) == 4:
        following = list(shifted(_row(scene, first), side).values())
        moves |= shifted(following, -side)
        scene.layout = scene.layout + following
    scene.slide({}, Arm(side / 2.5, 0.15), 0.3)
    scene.slide(moves, Arm(-side / 2 if len(first) == 4 else -side * 0.6, 0.15), seconds)
    if len(first) == 4:
        scene.layout = scene.layout[4:]
        scene.show()


def hide_one(scene: Choreography) -> None:
    """A hand comes to rest on one of five."""
    scene.layout = _hand(scene)
    scene.show(0.4)
    end = scene.layout[scene.chance.choice([0, -1])]
    scene.reach(end, scene.chance.uniform(0.2, 1.5), grip=0.02)
    scene.wait(scene.chance.uniform(1, 6))


SCENES: tuple[Callable[[Choreography], None], ...] = (
    deal_five,
    deal_row,
    gather,
    swap,
    exchange,
    sweep,
    hide_one,
)
