"""Whether `cheney review` grades a composed rehearsal rightly, and in less time than it lasts.

A drawn hand deals ten rounds of drawn cards, and lays three of the rows wrongly. Exits 1 if a
grade is not the one that was planted, or the review takes longer than the recording.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.dealing import RATE, Told, filmed
from benchmarks.handling import Choreography
from cheney.demo.scenes import Arm, Placed
from cheney.tricks.cards import DECK, AnyCard, Card
from cheney.tricks.five_card.trick import Trick, ordinary
from cheney.tricks.five_card.variants import CLASSIC
from cheney.vision.sources.film import Film

_ABOVE, _BELOW, _GONE = -0.23, 0.17, 0.9  # where the hand lies, the row lies, and cards are put
_SWAPS = ((2, 3), (1, 3), (0, 1))


@dataclass(frozen=True, slots=True)
class Planted:
    """A round as it was composed."""

    hand: tuple[AnyCard, ...]
    row: tuple[AnyCard, ...]
    correct: bool
    dealt: float
    laid: float


class Rehearsal(Choreography):
    """A scene in which the assistant plays whole rounds."""

    def line(self, cards: Sequence[AnyCard], height: float) -> list[Placed]:
        """A row of places at this height of the picture."""
        places = self.placed(cards)
        return [replace(at, y=at.y - places[0].y + height, height=0.28) for at in places]

    def spread(self, hand: Sequence[AnyCard]) -> float:
        """Deal the hand, and give the time at which its last card came to rest."""
        *first, last = self.line(hand, _ABOVE)
        self.deal(first)
        self.leave(0.2)
        self.carry(replace(last, y=0.85), last, 0.4)
        return self.rest(2)

    def take(self, card: AnyCard, to: Placed | None = None) -> None:
        """Move a card to a place, or out of the picture."""
        lying = next(placed for placed in self.layout if placed.card == card)
        self.reach(lying, 0.35)
        self.carry(lying, replace(to or replace(lying, y=_GONE), card=card), 0.45)

    def rest(self, seconds: float) -> float:
        """Take the hand away and wait. Gives the time at which it let go."""
        began = self.seconds
        self.leave(0.3)
        self.wait(seconds)
        return began

    def clear(self) -> None:
        """Sweep every card off the table."""
        self.reach(self.layout[0], 0.3)
        self.slide({card: replace(card, y=_GONE) for card in self.layout}, Arm(0, 1.2), 0.5)
        self.layout = []
        self.wait(0.8)

    def lay(self, row: Sequence[AnyCard], pause_before: int | None = None) -> float:
        """Take the hidden card away, and lay the rest below the hand."""
        for placed in self.layout:
            if placed.card and placed.card not in row:
                self.take(placed.card)
        for slot, (card, place) in enumerate(zip(row, self.line(row, _BELOW), strict=True)):
            if slot == pause_before:
                self.rest(4)
            self.take(card, place)
        return self.rest(2.6)


def hands_and_rows(
    chance: random.Random, count: int = 10, trick: Trick = CLASSIC
) -> list[tuple[list[Card], list[Card], bool]]:
    """Each round's hand and row, and whether it is right. Three rows have two cards exchanged."""
    faults = dict(zip(chance.sample(range(count), len(_SWAPS)), _SWAPS, strict=True))
    rounds: list[tuple[list[Card], list[Card], bool]] = []
    for number in range(count):
        last = rounds[-1][0] if rounds else []
        hand = chance.sample([card for card in DECK if card not in last], trick.hand_size)
        row = ordinary(trick.at_round(number + 1).hide(hand).cards)
        if number in faults:
            one, other = faults[number]
            row[one], row[other] = row[other], row[one]
        if [card for card in hand if card in row] == row:  # it could pass for cards left lying
            hand.reverse()
        rounds.append((hand, row, number not in faults))
    return rounds


def compose(seed: int, count: int = 10) -> tuple[Rehearsal, list[Planted]]:
    """The scene, and what a review of it should find."""
    scene, planted = Rehearsal(random.Random(seed)), []
    scene.wait(0.5)
    for hand, row, correct in hands_and_rows(scene.chance, count):
        dealt = scene.spread(hand)
        planted.append(Planted(tuple(hand), tuple(row), correct, dealt, scene.lay(row)))
        scene.clear()
    return scene, planted


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a folder for the recording and the page")
    options = parser.parse_args()
    scene, planted = compose(options.seed)
    with TemporaryDirectory() as scratch:
        video = (options.keep or Path(scratch)) / f"rehearsal-{options.seed}.mp4"
        if not video.exists():
            with closing(Film(video, RATE)) as film:
                for shot in filmed(scene, Told(scene.chance), (1280, 720)):
                    film.add(shot)
        command = ["review", video, "--json", "--guest", "--report", video.with_suffix(".html")]
        began, before = time.perf_counter(), os.times()
        out = subprocess.check_output([sys.executable, "-m", "cheney", *command])
        took, after = time.perf_counter() - began, os.times()
    lines = [json.loads(line) for line in out.splitlines()]
    errors = [
        abs(line["seconds"] - (truth.laid - truth.dealt))
        for line, truth in zip(lines, planted, strict=False)
        if (line["row"], line["correct"]) == ([*map(str, truth.row)], truth.correct)
    ]
    busy = sum(after[2:4]) - sum(before[2:4])
    print(
        f"{len(lines)} rounds found, {len(errors)} of {len(planted)} graded as planted, "
        f"timed within {max(errors, default=0):.1f} s\n"
        f"{scene.seconds:.0f} s of recording took {took / scene.seconds:.2f} of that on the clock, "
        f"and {busy / scene.seconds:.2f} of processor time"
    )
    return int(not len(lines) == len(errors) == len(planted) or took > scene.seconds)


if __name__ == "__main__":
    sys.exit(main())
