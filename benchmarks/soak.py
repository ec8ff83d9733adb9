"""Whether memory stays flat over two hours of frames.

A new hand is dealt each minute. The frames pass, as fast as they can be read, through the live
loop, the recogniser, the show's server and the overlay. Exits 1 if memory grows by over 5%.
"""

import argparse
import os
import random
import sys
import tempfile
import time
from collections.abc import Iterator

import psutil

from benchmarks.filming import Wander
from cheney.camera.live import Live
from cheney.camera.overlay import overlay_of
from cheney.demo.performance import move, pause, play, reach_across
from cheney.demo.scenes import row
from cheney.perform.show import performing
from cheney.pipeline import Pipeline, Snapshot
from cheney.round import Round
from cheney.tricks.cards import DECK, Card
from cheney.tricks.five_card.variants import CLASSIC
from cheney.vision.recogniser import Recogniser
from cheney.vision.sources.shots import Shot
from cheney.web.server import Server

SIZE = (960, 540)
RATE = 10


class Evening:
    """A source that plays one round a minute, and notes the memory in use after each."""

    name, recorded = "evening", True

    def __init__(self, minutes: int) -> None:
        self._minutes = minutes
        self.megabytes: list[float] = []

    def shots(self) -> Iterator[Shot]:
        chance = random.Random(0)
        for minute in range(self._minutes):
            hand = chance.sample(DECK, 5)
            laid = row(card for card in CLASSIC.hide(hand).cards if isinstance(card, Card))
            beats = [pause(row(hand), 19.5), move(row(hand), laid, 0.5), pause(laid, 15)]
            beats += [reach_across(laid, 0.5), pause(laid, 14.5), pause([], 10)]
            wander = Wander(chance, SIZE)
            for shot in play(beats, RATE, SIZE):
                # The camera is picked up for two seconds of each minute.
                frame = wander.film(shot.frame, shot.time) if 5 <= shot.time < 7 else shot.frame
                # Times before zero are already due, so the loop never waits for the clock.
                yield Shot(frame, 60 * (minute - self._minutes) + shot.time)
            self.megabytes.append(psutil.Process().memory_info().rss / 1e6)


def soak(minutes: int) -> tuple[list[float], int]:
    """The memory after each minute, and the number of answers given."""
    source, answers = Evening(minutes), 0
    live = Live(source, Pipeline(Recogniser(), Round()))

    def hear(snapshot: Snapshot) -> None:
        nonlocal answers
        if snapshot.shot and snapshot.line:
            answers += snapshot.line.outcome.reason is None
            overlay_of(snapshot, snapshot.shot.frame)

    live.subscribe(hear)
    with Server(0) as server, performing(server, live, convention="rank-first"), live:
        while not (live.ended or live.failed):
            time.sleep(0.5)
    return source.megabytes, answers


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=120)
    options = parser.parse_args()
    minutes = options.minutes
    with tempfile.TemporaryDirectory() as home:
        os.environ["CHENEY_HOME"] = home
        megabytes, answers = soak(minutes)
    quarter = max(1, minutes // 4)
    early, late = max(megabytes[:quarter]), max(megabytes[-quarter:])
    print(f"{minutes * 60 * RATE} frames, {answers} answers of {2 * minutes} due")
    print(f"most memory: {early:.0f} MB in the first quarter, {late:.0f} MB in the last")
    return int(late > 1.05 * early)


if __name__ == "__main__":
    sys.exit(main())
