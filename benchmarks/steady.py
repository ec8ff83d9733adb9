"""How soon a table settles, what following it costs, and whether the picture keeps its rate.

Drawn cards are filmed at 1280×720 and 30 frames a second, with a webcam's noise.
"""

import random
import statistics
import time
from collections.abc import Iterable, Iterator

from benchmarks.filming import Wander, noisy
from cheney.camera.live import Live
from cheney.demo.performance import move, pause, play, reach_across
from cheney.demo.scenes import row
from cheney.pipeline import Pipeline
from cheney.round import Reveal, Round
from cheney.tricks.cards import DECK, Card
from cheney.tricks.five_card.variants import CLASSIC
from cheney.vision.recogniser import Recogniser
from cheney.vision.sources.shots import Shot
from cheney.vision.table import Frame, Table, View
from cheney.vision.track.settle import Settler

RATE = 30
ROWS = 15
ROW, OTHER = row("3S KD 7C AH"), row("7S QH 8C 3D")
STILL = [pause(ROW, 10)]


def filmed(shots: Iterable[Shot], wander: Wander | None = None) -> Iterator[Shot]:
    for number, shot in enumerate(shots):
        frame = wander.film(shot.frame, shot.time) if wander else shot.frame
        yield Shot(noisy(frame, number), shot.time)


def latencies(recogniser: Recogniser) -> Iterator[float]:
    """Seconds of video from the last card's rest to the right answer, for each row that gets it."""
    chance = random.Random(0)
    for _ in range(ROWS):
        layout = CLASSIC.hide(chance.sample(DECK, 5))
        laid = row(card for card in layout.cards if isinstance(card, Card))
        rest = chance.randrange(9, 15) / RATE
        shots = filmed(play([move([], laid, rest), pause(laid, 1)], RATE))
        for snapshot in Pipeline(recogniser, Round()).play(shots):
            outcome = snapshot.outcome
            if isinstance(outcome, Reveal) and outcome.reading.hidden == layout.hidden:
                yield snapshot.time - rest
                break


def cost(recogniser: Recogniser, shots: Iterable[Shot]) -> float:
    """The CPU time of following these frames, over that of reading every one of them."""
    settler = Settler(recogniser, View())
    watching = reading = 0.0
    for number, shot in enumerate(shots):
        began = time.process_time()
        settler.watch(shot)
        watching += time.process_time() - began
        if number % 10 == 0:
            began = time.process_time()
            recogniser.see(shot.frame, View())
            reading += 10 * (time.process_time() - began)
    return watching / reading


class Metronome:
    """A camera that keeps time."""

    name, recorded = "metronome", False
    frames = 3 * RATE

    def shots(self) -> Iterator[Shot]:
        frame = next(play(STILL, RATE)).frame
        for number in range(self.frames):
            time.sleep(1 / RATE)
            yield Shot(frame, number / RATE)


class SlowReader:
    def see(self, frame: Frame, view: View) -> Table:
        time.sleep(1)
        return Table()


def frames_shown() -> float:
    """The share of a camera's frames that reach a viewer while each reading takes a second."""
    shown, shot = 0, None
    with Live(Metronome(), Pipeline(SlowReader(), Round())) as live:
        while shot := live.next_shot(shot, timeout=1):
            shown += 1
    return shown / Metronome.frames


def main() -> None:
    recogniser = Recogniser()
    waits = list(latencies(recogniser))
    print(
        f"rest to answer: median {statistics.median(waits):.2f} s of video, "
        f"longest {max(waits):.2f} s ({len(waits)} of {ROWS} rows answered)"
    )
    arms = [pause(ROW, 0.5), *[reach_across(ROW, 1.5)] * 4]
    dealing = [move(ROW, OTHER, 1.5), move(OTHER, ROW, 1.5)] * 2
    for name, shots in {
        "still table": filmed(play(STILL, RATE)),
        "wandering camera": filmed(play(STILL, RATE), Wander(random.Random(0), (1280, 720))),
        "an arm that keeps crossing": filmed(play(arms, RATE)),
        "cards that never rest": filmed(play(dealing, RATE)),
    }.items():
        print(f"{name}: {cost(recogniser, shots):.1%} of the CPU of reading every frame")
    print(f"slow reading: {frames_shown():.0%} of the camera's frames are shown")


if __name__ == "__main__":
    main()
