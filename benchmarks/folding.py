"""The folding trick, followed to the last pile by the real networks with no tap.

Each seed is one composed performance, whose performer uncovers a face in the last pile if the cue
asks for one. Exits 1 if a wrong way up is ever announced.
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from benchmarks.folding_scenes import CAMERAS, HANDLINGS, SLIPS, Performance
from benchmarks.material import material_parser
from benchmarks.resuming import add_log_option, results_for
from cheney.pipeline import Pipeline
from cheney.round import Folding, Round
from cheney.tricks.folding.following import FoldProgress
from cheney.vision.recogniser import Recogniser
from cheney.vision.sources.shots import Shot
from cheney.vision.table import Frame, Table, View
from datasets.art.material import Art

RATE = 5


class OncePerPicture:
    """Runs the networks once for each picture, however many frames show it."""

    def __init__(self, recogniser: Recogniser) -> None:
        self._recogniser = recogniser
        self._last: tuple[Frame, Table] | None = None

    def see(self, frame: Frame, view: View) -> Table:
        if self._last is None or self._last[0] is not frame:
            self._last = frame, self._recogniser.see(frame, view)
        return self._last[1]


@dataclass(frozen=True)
class FoldingResult:
    """How one performance went."""

    seed: int
    camera: str
    slip: str | None
    slip_shows: bool
    followed: bool
    """The right way up stood at the end."""
    same_folds: bool
    """The folds that were listed are those that were made, in their order."""
    wrong: bool
    """A way up was announced that was not that of one pile on the table."""
    false_alarm: bool
    named: list[str]
    """The slips that were named at the end."""
    noticed: bool
    handling: str | None
    asked: bool
    """The cue asked for a face from inside the last pile."""


def play(seed: int, recogniser: Recogniser, art: Art) -> FoldingResult:
    """Perform with no tap. Every frame's answer is judged, not only the lines."""
    performance, pipeline = Performance(art, seed), Pipeline(OncePerPicture(recogniser), Round())
    frames, wrong, alarmed, asked = count(), False, False, False
    last: Folding | None = None

    def scenes() -> Iterator[tuple[Frame, float]]:
        nonlocal asked
        yield from performance.scenes()
        asked = bool(last and last.progress and last.progress.wants_face)
        if asked and len(performance.piles) == 1:
            yield from performance.showing_a_face()

    for frame, seconds in scenes():
        for _ in range(round(seconds * RATE)):
            outcome = pipeline.see(Shot(frame, next(frames) / RATE)).outcome
            if isinstance(outcome, Folding):
                last, alarmed = outcome, alarmed or not outcome.is_sound
                announced = outcome.progress.turn_over if outcome.progress else None
                wrong |= announced not in (None, performance.turn_over)
    progress = (last and last.progress) or FoldProgress()
    slips = progress.slips or (last.judgement.slips if last else ())
    return FoldingResult(
        seed,
        performance.camera,
        performance.slip,
        performance.slip_shows,
        followed=progress.turn_over is not None and progress.turn_over == performance.turn_over,
        same_folds=list(progress.folds) == performance.folds,
        wrong=wrong,
        false_alarm=alarmed and not performance.slip,
        named=sorted({slip.kind.value for slip in slips}),
        noticed=bool(last and not last.is_sound),
        handling=performance.handling,
        asked=asked,
    )


def report(results: list[FoldingResult]) -> None:
    """Print a line for each camera, each handling of the last pile, and each slip."""
    print(f"{'no slip':12} performances followed of them, asked same folds false alarms")
    for name in (*CAMERAS, "left alone", *HANDLINGS, "all"):
        clean = (r for r in results if not r.slip)
        group = [r for r in clean if name in (r.camera, r.handling or "left alone", "all")]
        followed, same = sum(r.followed for r in group), sum(r.same_folds for r in group)
        asked = sum(r.followed and r.asked for r in group)
        alarms = sum(r.false_alarm for r in group)
        print(f"{name:12} {len(group):12} {followed:8} {asked:14} {same:10} {alarms:12}")
    print(f"{'slip':12} planted visible noticed named alone named with others")
    for name in (*SLIPS, "all"):
        planted = [r for r in results if r.slip and name in (r.slip, "all")]
        group = [r for r in planted if r.slip_shows]
        noticed, alone = sum(r.noticed for r in group), sum(r.named == [r.slip] for r in group)
        among = sum(r.slip in r.named for r in group) - alone
        print(f"{name:12} {len(planted):7} {len(group):7} {noticed:7} {alone:11} {among:17}")
    print(f"{sum(r.wrong for r in results)} wrong ways up in {len(results)} performances")


def main() -> int:
    parser = material_parser(__doc__)
    parser.add_argument("--performances", type=int, default=300)
    parser.add_argument("--first", type=int, default=100_000, help="the first one's seed")
    add_log_option(parser)
    options = parser.parse_args()
    recogniser = Recogniser(models=options.models)
    art = Art(options.material / "art", kept_out=True)

    def play_and_warn(seed: int) -> FoldingResult:
        result = play(seed, recogniser, art)
        if result.wrong:
            print(f"performance {seed} ({result.camera}) announced a wrong way up", flush=True)
        return result

    seeds = range(options.first, options.first + options.performances)
    results = results_for(seeds, play_and_warn, FoldingResult, options.log)
    report(results)
    return int(any(result.wrong for result in results))


if __name__ == "__main__":
    sys.exit(main())
