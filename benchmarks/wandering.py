"""Real photos of five cards through a hand-held camera: how many are answered, and how soon.

Each photo is scaled to 1280 pixels, and filmed at 30 frames a second with a webcam's noise.
An answer flips if it is withdrawn or changed after it was given. Exits 1 on a wrong answer.
"""

import random
import statistics
import sys
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from benchmarks.filming import Wander, noisy
from benchmarks.material import dev_photos, material_parser
from cheney.evaluate.labels import Label
from cheney.pipeline import Pipeline
from cheney.round import Round
from cheney.tricks.cards import JOKER
from cheney.vision.recogniser import Recogniser
from cheney.vision.sources.pictures import load_picture
from cheney.vision.sources.shots import Shot
from cheney.vision.table import Frame

RATE, LONGEST = 30, 1280


@dataclass(frozen=True)
class Filming:
    answered_still: bool
    """Whether the photo itself, read as a picture, gets the right answer."""
    delay: float | None
    wrong: bool
    flipped: bool


def filmed(photo: Frame, seed: int, seconds: float) -> Iterator[Shot]:
    wander = Wander(random.Random(seed), (photo.shape[1], photo.shape[0]))
    for number in range(round(seconds * RATE)):
        yield Shot(noisy(wander.film(photo, number / RATE), number), number / RATE)


def trial(recogniser: Recogniser, label: Label, seed: int, seconds: float) -> Filming:
    photo = load_picture(label.path)
    zoom = LONGEST / max(photo.shape)
    photo = np.asarray(cv2.resize(photo, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA))
    still = recogniser.see(photo)
    answered = set(still.cards) == set(label.cards) and not Round().seeing(still).outcome.reason
    delay, wrong, flipped = None, False, False
    for snapshot in Pipeline(recogniser, Round()).play(filmed(photo, seed, seconds)):
        if line := snapshot.line:
            flipped |= delay is not None
            if line.outcome.reason is None:
                right = set(line.table.cards) == set(label.cards)
                wrong |= not right
                delay = snapshot.time if right and delay is None else delay
        flipped |= delay is not None and snapshot.settled is None
    return Filming(answered, delay, wrong, flipped)


def main() -> int:
    parser = material_parser(__doc__)
    parser.add_argument("--seconds", type=float, default=2)
    parser.add_argument("--every", type=int, default=1, help="take only every nth photo")
    parser.add_argument("--misses", action="store_true", help="name the photos that fell short")
    options = parser.parse_args()
    recogniser = Recogniser(models=options.models)
    hands = [
        label
        for label in dev_photos(options.material / "photos")
        if len(set(label.cards)) == len(label.cards) == 5 and JOKER not in label.cards
    ]
    trials = []
    for seed, label in list(enumerate(hands))[:: options.every]:
        trials.append(last := trial(recogniser, label, seed, options.seconds))
        if options.misses and (
            last.wrong or last.flipped or last.delay is None or last.delay > 0.3
        ):
            print(seed, label.path, last, flush=True)
    delays = [trial.delay for trial in trials if trial.delay is not None]
    quick, count = sum(delay <= 0.3 for delay in delays), len(trials)
    print(f"{count} photos; read as pictures, {sum(t.answered_still for t in trials)} are answered")
    print(f"answered {len(delays)} ({len(delays) / count:.0%})", end="; ")
    print(f"within 0.3 s, {quick} ({quick / count:.0%}); median {statistics.median(delays):.2f} s")
    wrong = sum(trial.wrong for trial in trials)
    print(f"wrong {wrong}, flipped {sum(trial.flipped for trial in trials)}")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
