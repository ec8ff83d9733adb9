"""The folding trick, followed to the last pile by the real networks with no tap.

Each seed is one composed performance, with a back, a table and hands that training never saw.
No fold carries a pile beyond the grid, where the picture may end.
Every third seed has a slip planted in it. Exits 1 if a wrong way up is ever announced.
"""

import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count

import cv2
import numpy as np

from benchmarks.filming import noisy
from benchmarks.material import material_parser
from benchmarks.resuming import add_log_option, results_for
from cheney.models.shapes import BACK
from cheney.pipeline import Pipeline
from cheney.round import Folding, Round
from cheney.tricks.cards import DECK, Card
from cheney.tricks.folding import pile as folding
from cheney.tricks.folding.following import FoldProgress
from cheney.tricks.folding.grid import ACES, CELLS, SNAKE, Cell
from cheney.tricks.folding.pile import Fold, Lying, Piles
from cheney.vision.recogniser import Recogniser
from cheney.vision.sources.shots import Shot
from cheney.vision.table import Frame, Table, View
from datasets.art.arms import arm
from datasets.art.material import Art
from datasets.art.prints import Print
from datasets.chance import Chance
from datasets.scenes.canvas import Canvas, placed_at, project
from datasets.scenes.pinhole import CARD_MM, POSES
from datasets.scenes.staged import _filmed, _lay, _table_top, face_of

RATE = 5
CAMERAS = ("overhead", "tripod", "laptop")
SLIPS = ("no-snake", "lost-rhythm", "split-pair", "wrong-count", "slid")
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


class Performance:
    """Cards that are folded on one table, and the frames that one camera takes of them."""

    def __init__(self, art: Art, seed: int) -> None:
        self._art, self._seed, self._chance = art, seed, (chance := Chance(seed))
        self.camera = CAMERAS[seed % 3]
        self.slip = SLIPS[seed // 9 % len(SLIPS)] if seed // 3 % 3 == 2 else None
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
            yield self._film(self._place((1, 1))), 0.3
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
                yield self._film(), chance.uniform(1.5, 2.5)
            else:
                was_unseen = True
            if slides:
                return

    @property
    def turn_over(self) -> bool | None:
        """The true way up, once one pile is left in which the aces alone face one way."""
        (pile, *others) = self.piles.values()
        ways = {lying.face_up ^ (lying.card in ACES) for lying in pile}
        return None if others or len(ways) > 1 else ways.pop()

    def _fold(self, fold: Fold, slides: bool) -> Iterator[tuple[Frame, float]]:
        """A hand comes, may rest over the piles, and is seen again with some of them moved."""
        chance, moves = self._chance, list(fold.moves(self.piles).items())
        slid = chance.choice(moves)[0] if slides else None
        self.folds.append(fold)
        yield self._film(self._top(moves[0][0])), chance.choice([0.2, 0.2, 1.0])
        pause = chance.randrange(len(moves))
        for number, (source, target) in enumerate(moves):
            onto = self._top(target) if target in self.piles else self._beside(source, target)
            lifted = self.piles.pop(source)
            laid = lifted if source == slid else folding.turn(lifted)
            self.slip_shows |= laid[0].shows != folding.turn(lifted)[0].shows and source == slid
            self.piles[target] = laid + self.piles.get(target, ())
            untidy = chance.uniform(1, 5)
            for lying in laid:
                self._places[lying.card] = self._near(onto, untidy)
            if number == pause:
                yield self._film(onto), chance.choice([0.2, 0.2, 1.0])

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

    def _film(self, hand: np.ndarray | None = None) -> Frame:
        """The lamp stays where it is. The exposure and the noise change with each picture."""
        cards = [lying for _, pile in sorted(self.piles.items()) for lying in pile[:4][::-1]]
        prints = [self._print(lying) for lying in cards]
        ontos = [self._view @ placed_at(tuple(self._places[lying.card])) for lying in cards]
        if self._has_deck:
            prints.append(self._back)
            ontos.append(self._view @ placed_at(tuple(self._place((1, 4)) + np.array((1, 0, 0.2)))))
        picture = self._cloth.copy()
        _lay(picture, prints, ontos, Chance(1))
        if hand is not None:
            tip, side = project(self._view, np.array([hand[:2], np.add(hand[:2], (1, 0))])) / 2
            whole = picture.shape[1::-1]
            half, turn = (whole[0] // 2, whole[1] // 2), self._chance.uniform(0, math.tau)
            height = math.dist(tip, side)
            tip = tip - np.array([math.cos(turn), math.sin(turn)]) * height * 0.6
            paint, mask = arm(self._art, half, tip, height, self._chance, turn)
            Canvas(picture).cover(cv2.resize(paint, whole), cv2.resize(mask, whole))
        shot = _filmed(picture, Chance(self._seed))
        exposed = cv2.convertScaleAbs(shot, alpha=self._chance.gauss(1, 0.03))
        return noisy(np.asarray(exposed, np.uint8), self._chance.randrange(5))

    def _print(self, lying: Lying) -> Print:
        assert isinstance(lying.card, Card)
        return face_of(self._deck, lying.card) if lying.face_up else self._back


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


def play(seed: int, recogniser: Recogniser, art: Art) -> FoldingResult:
    """Perform with no tap. Every frame's answer is judged, not only the lines."""
    performance, pipeline = Performance(art, seed), Pipeline(OncePerPicture(recogniser), Round())
    frames, wrong, alarmed, last = count(), False, False, None
    for frame, seconds in performance.scenes():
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
    )


def report(results: list[FoldingResult]) -> None:
    """Print a line for each camera, and one for each slip."""
    print(f"{'no slip':12} performances followed same folds false alarms")
    for name in (*CAMERAS, "all"):
        group = [r for r in results if name in (r.camera, "all") and not r.slip]
        followed, same = sum(r.followed for r in group), sum(r.same_folds for r in group)
        alarms = sum(r.false_alarm for r in group)
        print(f"{name:12} {len(group):12} {followed:8} {same:10} {alarms:12}")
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
