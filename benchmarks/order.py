"""Whether a live camera with no seat ever names a wrong card, wherever it stands.

Each seed is one composed round, filmed from one of five poses at any bearing. By default a
stand-in reads small frames; `--networks` reads full-size ones with the real recogniser.
`--fans` turns the real photos of fans instead. Exits 1 if any answer or order is wrong.
"""

import random
import sys
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks.cases import is_fanned_hand
from benchmarks.filming import noisy
from benchmarks.material import material_parser
from benchmarks.resuming import add_log_option, results_for
from benchmarks.rounds import KINDS, Interruption, Script
from benchmarks.studio import StandIn, Studio
from cheney.evaluate.labels import find_labelled
from cheney.pipeline import FirstCard, Pipeline, Seating, SeatSource, Snapshot
from cheney.round import Act, Declined, Handling, Reveal, Round
from cheney.vision.recogniser import Recogniser
from cheney.vision.sources.pictures import load_picture
from cheney.vision.sources.shots import Shot
from cheney.vision.table import ORDER_DOUBTS, Order
from cheney.vision.track.settle import Reader
from datasets.art.material import Art
from datasets.scenes.pinhole import POSES

RATE = 15
_SMALL = (448, 252)
_LAST_WAIT = 1.5  # seconds, cut short by an answer


@dataclass(frozen=True)
class Result:
    """How one round went."""

    seed: int
    kind: str
    pose: str
    wrong: bool
    answered: bool
    """The last row was rightly answered."""
    taps: int
    """How many taps that row was given."""
    delay: float | None
    """Seconds from the last card's rest to the answer, for cards that came one at a time."""


def play(seed: int, recogniser: Reader | None, art: Art | None) -> Result:
    """Play a round to the magician. Every frame's answer is judged, not only the lines."""
    chance = random.Random(seed)
    kind, name = KINDS[seed % len(KINDS)], list(POSES)[seed % len(POSES)]
    pose = replace(POSES[name], bearing=chance.uniform(-180, 180), roll=chance.gauss(0, 1.5))
    script = Script(chance, pose if recogniser else replace(pose, size=_SMALL))
    kind(script)
    ends_at = script.hands.seconds
    script.hands.wait(_LAST_WAIT)
    studio, stand_in = Studio(seed, art), StandIn(seed)

    def started(seating: Seating) -> Pipeline:
        handling = Handling.IN_TURN if script.in_turn else Handling.TABLE
        return Pipeline(recogniser or stand_in, Round(act=Act.MAGICIAN), seating, handling)

    pipeline = started(Seating(source=SeatSource.UNKNOWN))
    wrong, taps, may_tap, answered_at = False, 0, False, None
    for number, (time, moment) in enumerate(script.moments(RATE)):
        meant = script.rows[time >= script.second_from]
        while script.cues and script.cues[0][0] <= time:
            cue = script.cues.pop(0)[1]
            may_tap = cue is Interruption.TAP
            if cue is Interruption.LOSE:
                pipeline.lose("The picture is lost.")
            elif cue is Interruption.RESTART:
                pipeline = started(replace(pipeline.snapshot.seating, moved=False))
        if moment != stand_in.moment:
            stand_in.moment, still = moment, studio.film(moment)
        stand_in.quarter_turns = script.turned[1] * (time >= script.turned[0])
        frame = np.ascontiguousarray(np.rot90(noisy(still, number), stand_in.quarter_turns))
        snapshots = [pipeline.see(Shot(frame, time))]
        if may_tap and _asks(snapshots[0]) and set(snapshots[0].table.cards) == set(meant.cards):
            snapshots.append(pipeline.send(FirstCard(meant.cards[0])))
            taps, may_tap = taps + (meant is script.rows[-1]), False
        outcomes = [o for s in snapshots for o in (s.outcome, s.round.outcome)]
        named = {o.reading.hidden for o in outcomes if isinstance(o, Reveal)}
        # The first row's answer may stand, dimmed, until the second has come.
        wrong |= bool(named - {row.hidden for row in script.rows[: script.rows.index(meant) + 1]})
        if meant is script.rows[-1] and meant.hidden in named:
            answered_at = time if answered_at is None else answered_at
            if time >= ends_at:
                break
    answered = script.rows[-1].hidden in named or (script.in_turn and answered_at is not None)
    rested_at = script.rested_at
    delay = None if answered_at is None or rested_at is None else round(answered_at - rested_at, 3)
    return Result(seed, kind.__name__, name, wrong, answered, taps, delay)


def _asks(snapshot: Snapshot) -> bool:
    return isinstance(snapshot.outcome, Declined) and snapshot.outcome.code in ORDER_DOUBTS


def report(results: list[Result]) -> None:
    """Print a line for each kind of round, then for each pose's rounds that came card by card."""
    groups = defaultdict(list)
    for result in sorted(results, key=lambda result: result.kind):
        groups[result.kind].append(result)
    by_card = [result for result in results if result.kind in ("dealt", "piled", "held_up")]
    groups |= {f"by card, {pose}": [r for r in by_card if r.pose == pose] for pose in POSES}
    groups |= {"by card": by_card, "all": results}
    print(f"{'':22} rounds wrong answered with no tap   delay: median, 90%")
    for name, group in groups.items():
        untapped = sum(r.answered and not r.taps for r in group)
        delays = [r.delay for r in group if r.delay is not None]
        delay = "{:.2f} s, {:.2f} s".format(*np.percentile(delays, (50, 90))) if delays else ""
        wrong, answered = sum(r.wrong for r in group), sum(r.answered for r in group)
        print(f"{name:22} {len(group):6} {wrong:5} {answered:8} {untapped:11}   {delay}")


def turn_fans(recogniser: Reader, photos: Path) -> int:
    """Print how real fans fare at each quarter turn, and return how many are read out of order."""
    labelled = find_labelled([photos / name for name in ("dev", "hard", "more")], print)
    fans = [label for folder in labelled for label in folder.labels if is_fanned_hand(label)]
    pipeline, wrong = Pipeline(recogniser, Round()), 0
    for quarters in range(4):
        read = by_pivot = asked = disordered = 0
        for label in fans:
            frame = np.ascontiguousarray(np.rot90(load_picture(label.path), quarters))
            table = pipeline.still(frame).table
            if table.row and sorted(map(str, table.cards)) == sorted(map(str, label.cards)):
                unknown = bool(ORDER_DOUBTS.intersection(table.row_doubts))
                read, asked = read + 1, asked + unknown
                by_pivot += table.order is Order.FAN
                disordered += table.cards != label.cards and not unknown
        print(
            f"turned by {90 * quarters:3}°: {read} of {len(fans)} fans read, {by_pivot} by their "
            f"pivot; {asked} of unknown order; {disordered} in the wrong order"
        )
        wrong += disordered
    return wrong


def main() -> int:
    parser = material_parser(__doc__)
    parser.add_argument("--rounds", type=int, default=1040)
    parser.add_argument("--first", type=int, default=100_000, help="the first round's seed")
    parser.add_argument("--networks", action="store_true", help="read with the real recogniser")
    parser.add_argument("--fans", action="store_true", help="turn real fans, and play no rounds")
    add_log_option(parser)
    options = parser.parse_args()
    if options.fans:
        return int(turn_fans(Recogniser(models=options.models), options.material / "photos") > 0)
    recogniser = Recogniser(models=options.models) if options.networks else None
    art = Art(options.material / "art", kept_out=True)

    def play_and_warn(seed: int) -> Result:
        result = play(seed, recogniser, art)
        if result.wrong:
            print(f"round {seed} ({result.kind}, {result.pose}) named a wrong card", flush=True)
        return result

    seeds = range(options.first, options.first + options.rounds)
    results = results_for(seeds, play_and_warn, Result, options.log)
    report(results)
    return int(any(result.wrong for result in results))


if __name__ == "__main__":
    sys.exit(main())
