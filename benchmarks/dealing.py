"""Whether any moment of a deal, a gathering, a swap or a sweep is given a wrong answer.

By default the frames are read by a stand-in that is told which indices show. It has none of the
recogniser's guards against a hidden card, and now and then it misses or misreads one, so all
safety must come from the tracker. `--networks` reads with the real recogniser, far more slowly.
Exits 1 if any answer is wrong.
"""

import argparse
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from benchmarks.filming import Wander, noisy
from benchmarks.handling import SCENES, Choreography, deal_five
from cheney.demo.scenes import Arm, Placed, scene
from cheney.pipeline import Pipeline
from cheney.round import Act, Outcome, Round
from cheney.tricks.cards import DECK, AnyCard
from cheney.vision.geometry import Vector
from cheney.vision.recogniser import Recogniser
from cheney.vision.sources.shots import Shot
from cheney.vision.table import Doubt, Frame, Sighting, Table, View
from cheney.vision.track.settle import Reader

RATE = 15
_SMALL, _LARGE = (320, 180), (960, 540)
_SPREAD = [(x, y) for x in (0.1, 0.5, 0.9) for y in (0.1, 0.37, 0.63, 0.9)]
"""Points of a card, as shares of its width and height. The first and the last are its indices."""
_MISSED, _MISREAD = 0.02, 0.005  # of the cards in a frame
_BODY = [(-0.12, -0.26), (0.12, -0.24), (0.13, 0.3), (0.45, 2.5), (0.02, 2.5), (-0.13, 0.05)]
"""The outline of the hand and the arm, round the palm."""


class Told:
    """Reads the cards of which an index shows, and makes a row of any that lie level."""

    def __init__(self, chance: random.Random) -> None:
        self._chance = chance
        self.layout: Sequence[Placed] = ()
        self.arm: Arm | None = None
        self.camera: Vector = np.eye(2, 3)

    def see(self, frame: Frame, view: View) -> Table:
        outlines = [self._filmed(np.array(placed.outline(_SMALL))) for placed in self.layout]
        arm = self.arm or Arm(0, 9)
        body = self._filmed((np.add(_BODY, (arm.x, arm.y)) * _SMALL[1]) + np.divide(_SMALL, 2))
        found = []
        for number, (placed, corners) in enumerate(zip(self.layout, outlines, strict=True)):
            points = corners[0] + np.array(_SPREAD) @ (corners[[1, 3]] - corners[0])
            covers = [cover.astype(np.float32) for cover in (body, *outlines[number + 1 :])]
            shows = [_shows(x, y, covers) for x, y in points.tolist()]
            if sum(shows) < 3 or self._chance.random() < _MISSED:
                continue
            card = placed.card if shows[0] or shows[-1] else None
            if self._chance.random() < _MISREAD:
                card = self._chance.choice(DECK)
            a, b, c, d, middle = ((x, y) for x, y in [*corners.tolist(), corners.mean(axis=0)])
            found.append((placed, Sighting(card, 0.995 if card else 0, (a, b, c, d), middle)))
        cards = tuple(seen for _, seen in sorted(found, key=lambda pair: pair[0].x))
        level = found and np.ptp([placed.y for placed, _ in found]) < 0.12
        table = Table(cards, row=cards if level else None)
        return replace(table, doubts=(Doubt.UNREAD,) if table.unread else ())

    def _filmed(self, points: Vector) -> Vector:
        return np.asarray(points @ self.camera[:, :2].T + self.camera[:, 2])


def _shows(x: float, y: float, covers: list[NDArray[np.float32]]) -> bool:
    return (0 <= x < _SMALL[0] and 0 <= y < _SMALL[1]) and all(
        cv2.pointPolygonTest(cover, (x, y), False) < 0 for cover in covers
    )


def filmed(handling: Choreography, told: Told, size: tuple[int, int]) -> Iterator[Shot]:
    """The scene on a cloth of any colour. One camera in four is held in a hand."""
    chance = handling.chance
    felt = chance.randrange(20, 140), chance.randrange(20, 140), chance.randrange(20, 140)
    wander = Wander(chance, size) if chance.random() < 1 / 4 else None
    number, began, drawn = 0, 0.0, None
    for beat in handling.beats:
        while (time := number / RATE) < began + beat.seconds:
            told.layout, told.arm = beat.stage((time - began) / beat.seconds)
            if drawn != (drawn := (told.layout, told.arm)):
                still = scene(told.layout, size, arm=told.arm, felt=felt)
            if wander:
                told.camera = wander.matrix(time)
            frame = wander.film(still, time) if wander else still
            yield Shot(noisy(frame, number) if size == _LARGE else frame, time)
            number += 1
        began += beat.seconds


def judge(seed: int, recogniser: Reader | None) -> tuple[str, Counter[str]]:
    """The kind of scene, and how it went. Every frame's answer is judged, not only the lines."""
    compose, handling = SCENES[seed % len(SCENES)], Choreography(random.Random(seed))
    compose(handling)
    told = Told(random.Random(seed))
    # As the magician, cheney never learns the five, so a row that is a card short is not checked.
    # Nor does it wait for a fifth card, so a deal of five is always played to `auto`.
    act = Act.MAGICIAN if seed % 2 and compose is not deal_five else Act.AUTO
    pipeline = Pipeline(recogniser or told, Round(act=act))
    answered: set[tuple[AnyCard, ...]] = set()
    wrong, spoke_at, longest_silence = False, 0.0, 0.0
    for now in pipeline.play(filmed(handling, told, _LARGE if recogniser else _SMALL)):
        spoke_at = now.time if now.settled else spoke_at
        longest_silence = max(longest_silence, now.time - spoke_at)
        if now.outcome.reason is None:
            meant = handling.meant[now.time >= handling.swapped_at :]
            right = [cards for cards in meant if _is_same(cards, now.table.cards)]
            answered.update(right)
            wrong |= not right
    due = [cards for cards in handling.meant if _outcome(cards, act).reason is None]
    return compose.__name__, Counter(
        scenes=1,
        wrong=wrong,
        due=len(due),
        answered=sum(cards in answered for cards in due),
        silent=longest_silence > 1,
    )


def _is_same(meant: tuple[AnyCard, ...], read: tuple[AnyCard, ...]) -> bool:
    return set(meant) == set(read) if len(meant) == 5 else meant == read


def _outcome(cards: tuple[AnyCard, ...], act: Act) -> Outcome:
    """What a picture of these cards in a row would be given."""
    seen = tuple(Sighting(card, 1, ((n, 0),) * 4, (n, 0)) for n, card in enumerate(cards))
    return Round(act=act).seeing(Table(seen, row=seen)).outcome


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int, default=1050)
    parser.add_argument("--first", type=int, default=0, help="the seed of the first scene")
    parser.add_argument("--networks", action="store_true", help="read with the real recogniser")
    options = parser.parse_args()
    recogniser = Recogniser() if options.networks else None
    tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for seed in range(options.first, options.first + options.scenes):
        kind, tally = judge(seed, recogniser)
        tallies[kind].update(tally)
        if tally["wrong"]:
            print(f"scene {seed} ({kind}) was given a wrong answer", flush=True)
    tallies["all"] = sum(tallies.values(), Counter())
    for kind, tally in tallies.items():
        print(
            f"{kind:10} {tally['scenes']:5} scenes, {tally['wrong']} with a wrong answer, "
            f"{tally['silent']} silent for over a second; "
            f"{tally['answered']} of {tally['due']} hands and rows answered"
        )
    return int(tallies["all"]["wrong"] > 0)


if __name__ == "__main__":
    sys.exit(main())
