"""Composed rounds of the trick, in which the cards arrive and the camera moves in many ways."""

import math
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from benchmarks.handling import Choreography
from benchmarks.studio import Tableau
from cheney.demo.scenes import Arm, Placed, row
from cheney.tricks.cards import DECK, AnyCard, Card
from cheney.tricks.five_card.variants import CLASSIC
from datasets.scenes.pinhole import Pose

_ASIDE = 1.1  # table units from the row towards the seat, where cards come from


class Interruption(Enum):
    """What happens beside the picture."""

    TAP = auto()
    """The performer names the first card, if asked."""
    LOSE = auto()
    """The picture is lost for a while."""
    RESTART = auto()
    """cheney is started again, with the calibration that it stored."""


@dataclass(frozen=True)
class Signal:
    """The signal that is meant."""

    cards: tuple[AnyCard, ...]
    hidden: AnyCard


@dataclass(frozen=True)
class Change:
    """How the camera, and any sheet over the cards, change over a stretch of time."""

    start: float
    seconds: float
    apply: Callable[[Tableau, float], Tableau]


@dataclass
class Script:
    """One round or two, built step by step."""

    chance: random.Random
    pose: Pose
    in_turn: bool = False
    held: bool = False
    rows: list[Signal] = field(default_factory=list)
    second_from: float = math.inf
    """When the second row begins to come."""
    rested_at: float | None = None
    """When the last card came to rest, if the round needs no tap."""
    turned: tuple[float, int] = (math.inf, 0)
    """From when the picture is turned, and by how many quarters."""
    cues: list[tuple[float, Interruption]] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.hands = Choreography(self.chance)

    def moments(self, rate: float) -> Iterator[tuple[float, Tableau]]:
        """Each frame's time and contents."""
        number, began = 0, 0.0
        for beat in self.hands.beats:
            while (time := number / rate) < began + beat.seconds:
                layout, arm = beat.stage((time - began) / beat.seconds)
                moment = Tableau(layout, arm, self.pose, held=self.held)
                for change in self.changes:
                    if time >= change.start:
                        part = min((time - change.start) / max(change.seconds, 1e-9), 1)
                        moment = change.apply(moment, part * part * (3 - 2 * part))
                yield time, moment
                number += 1
            began += beat.seconds

    def new_row(self) -> list[Placed]:
        """The places of a new signal, from the dealer's left, a little carelessly."""
        used = {card for earlier in self.rows for card in earlier.cards}
        layout = CLASSIC.hide(self.chance.sample([c for c in DECK if c not in used], 5))
        assert isinstance(layout.hidden, Card)
        cards = tuple(card for card in layout.cards if isinstance(card, Card))
        self.rows.append(Signal(cards, layout.hidden))
        gauss = self.chance.gauss
        return [
            replace(place, x=place.x + gauss(0, 0.005), y=gauss(0, 0.01), angle=gauss(0, 3))
            for place in row(cards)
        ]

    def deal(self, places: list[Placed]) -> None:
        """Lay the cards in turn. The hand stays on each for a moment, and goes for the next."""
        hands, pace = self.hands, self.chance.uniform(0.7, 1.2)
        hands.wait(0.2)
        for place in places:
            beat = pace * self.chance.uniform(0.85, 1.15)
            start = replace(place, x=place.x / 2, y=0.85, angle=place.angle - 20)
            hands.carry(start, place, 0.35 * beat)
            self.rested_at = hands.seconds
            hands.wait(0.1 * beat)
            hands.leave(0.25 * beat)
            hands.wait(0.3 * beat)

    def slide_in(self, places: list[Placed]) -> None:
        """Push the whole row into place, and answer the question if it is asked."""
        hands = self.hands
        hands.layout = [replace(place, y=place.y + _ASIDE) for place in places]
        hands.slide({}, Arm(0, _ASIDE + 0.3), 0)
        hands.slide(dict(zip(hands.layout, places, strict=True)), Arm(0, 0.3), 0.4)
        hands.leave(0.25)

    def tap(self) -> None:
        self.hands.wait(0.6)
        self.cue(Interruption.TAP)
        self.hands.wait(0.2)

    def cue(self, cue: Interruption) -> None:
        self.cues.append((self.hands.seconds, cue))

    def change(self, seconds: float, apply: Callable[[Tableau, float], Tableau]) -> None:
        self.changes.append(Change(self.hands.seconds, seconds, apply))
        self.hands.wait(seconds)

    def move_camera(self) -> None:
        """Turn the picture, or take the camera round the table, in view or unseen."""
        chance = self.chance
        unseen = chance.choice([None, None, Interruption.LOSE, Interruption.RESTART])
        if unseen:
            self.cue(unseen)
        if chance.random() < 0.4:
            self.turned = self.hands.seconds, chance.choice([2, 2, 1, 3])
            return
        by = chance.choice([-1, 1]) * chance.choice([180, chance.uniform(70, 180)])
        self.change(
            0 if unseen else 0.8,
            lambda m, part: replace(m, pose=replace(m.pose, bearing=m.pose.bearing + by * part)),
        )

    def calibrate_and_clear(self) -> None:
        """A first row, laid at once and tapped, and then swept away."""
        self.slide_in(self.new_row())
        self.tap()
        hands = self.hands
        hands.slide({}, Arm(0, 0.3), 0.2)
        away = {card: replace(card, y=_ASIDE) for card in hands.layout}
        hands.slide(away, Arm(0, _ASIDE + 0.3), 0.3)
        hands.layout = []
        hands.wait(0.5)
        self.second_from = hands.seconds


def _from_either_end(script: Script, places: list[Placed]) -> list[Placed]:
    way = script.chance.choice([1, -1])
    return [replace(place, x=way * place.x) for place in places]


def dealt(script: Script) -> None:
    """A card at a time, from either end."""
    script.deal(_from_either_end(script, script.new_row()))


def piled(script: Script) -> None:
    """A card at a time, each on the last."""
    script.in_turn, gauss = True, script.chance.gauss
    pile = [(gauss(0, 0.012), gauss(0, 0.012), gauss(0, 5)) for _ in range(4)]
    places = zip(script.new_row(), pile, strict=True)
    script.deal([replace(place, x=x, y=y, angle=angle) for place, (x, y, angle) in places])


def held_up(script: Script) -> None:
    """Each card is brought before the camera, trembles there for a moment, and is taken away."""
    script.in_turn = script.held = True
    hands, chance = script.hands, script.chance
    hands.grip = chance.uniform(0.28, 0.38)  # by its lower half, so that it can be seen
    hands.wait(0.2)
    for place in script.new_row():
        shown = replace(place, x=chance.gauss(0, 0.08), y=-0.05, angle=chance.gauss(0, 8))
        away = replace(shown, y=0.85)
        hands.carry(away, shown, 0.25)
        script.rested_at = hands.seconds
        for _ in range(2):
            x, y = shown.x + chance.gauss(0, 0.006), shown.y + chance.gauss(0, 0.006)
            hands.carry(shown, shown := replace(shown, x=x, y=y), chance.uniform(0.25, 0.4))
        hands.carry(shown, away, 0.2)
        hands.wait(0.1)


def at_once(script: Script) -> None:
    script.slide_in(script.new_row())
    script.tap()


def uncovered(script: Script) -> None:
    """A sheet of paper is drawn off the row sideways, which shows its cards one by one."""
    script.hands.layout, way = script.new_row(), script.chance.choice([1.4, -1.4])
    script.change(script.chance.uniform(1.5, 3), lambda m, part: replace(m, sheet=way * part))
    script.changes.append(Change(script.hands.seconds, 0, lambda m, _: replace(m, sheet=None)))
    script.tap()


def panned(script: Script) -> None:
    """The camera comes to the row from one side."""
    script.hands.layout, way = script.new_row(), script.chance.choice([1.7, -1.7])
    script.change(script.chance.uniform(1.5, 2.5), lambda m, p: replace(m, pan=way * (1 - p)))
    script.tap()


def rearranged(script: Script) -> None:
    """The row is made from the five on the table, starting at either end."""
    hands, places = script.hands, script.new_row()
    five = script.chance.sample([*script.rows[0].cards, script.rows[0].hidden], 5)
    hands.wait(0.2)
    hands.layout = [replace(place, y=-0.36) for place in row(five)]
    hands.wait(0.4)
    for place in places[:: script.chance.choice([1, -1])]:
        lying = next(card for card in hands.layout if card.card == place.card)
        hands.reach(lying, 0.25)
        hands.carry(lying, place, 0.3)
    hidden = next(card for card in hands.layout if card.card == script.rows[0].hidden)
    hands.reach(hidden, 0.2)
    hands.layout = [card for card in hands.layout if card != hidden]
    hands.leave(0.3)
    hands.wait(1.2)
    script.tap()


def moved_mid_round(script: Script) -> None:
    """The camera moves while an answered row lies on the table."""
    if script.chance.random() < 0.5:
        at_once(script)
    else:
        dealt(script)
        script.rested_at = None
    script.move_camera()
    script.hands.wait(0.6)
    script.tap()


def moved_between_rounds(script: Script) -> None:
    script.calibrate_and_clear()
    script.move_camera()
    at_once(script)


def nudged_between_rounds(script: Script) -> None:
    """The camera is only bumped, so the second row should need no tap."""
    script.calibrate_and_clear()
    script.cue(script.chance.choice([Interruption.LOSE, Interruption.RESTART]))
    roll, pan = script.chance.gauss(0, 2), script.chance.gauss(0, 0.02)
    script.change(
        0, lambda m, _: replace(m, pan=pan, pose=replace(m.pose, roll=m.pose.roll + roll))
    )
    at_once(script)


KINDS: tuple[Callable[[Script], None], ...] = (
    dealt,
    piled,
    at_once,
    dealt,
    held_up,
    uncovered,
    moved_mid_round,
    dealt,
    panned,
    moved_between_rounds,
    rearranged,
    dealt,
    nudged_between_rounds,
)
"""Their number shares no factor with that of the poses, so each kind meets each pose."""
