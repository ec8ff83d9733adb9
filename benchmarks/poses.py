"""Tricks answered from each of five cameras, and wrong answers on tables that go amiss.

Backgrounds and hands were kept out of training. So were two of the decks; the scanned decks were
not, and are scored apart because they are the only real print.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.cases import Verdict
from benchmarks.material import material_parser
from cheney.evaluate.labels import Label
from cheney.evaluate.tally import is_right
from cheney.round import Declined, answer
from cheney.tricks.cards import DECK, Card
from cheney.tricks.five_card.variants import CLASSIC
from cheney.vision.recogniser import Recogniser
from cheney.vision.table import Table
from datasets.art.material import Art, Deck
from datasets.chance import Chance
from datasets.scenes.pinhole import POSES
from datasets.scenes.staged import Mishap, StagedTable, face_of, staged


@dataclass(frozen=True)
class PosedTable:
    """A composed table, and the truth about it."""

    pose: str
    kind: str
    """The mishap, or else `fan`, `hand near`, or the kind of deck in a plain row."""
    label: Label
    staged: StagedTable

    def verdict(self, table: Table) -> Verdict:
        """How a reading of it fares."""
        outcome = answer(table)
        right = is_right(self.label, table, outcome)
        return "right" if right else "declined" if isinstance(outcome, Declined) else "wrong"


def any_deck(art: Art, scanned: bool, chance: Chance) -> Deck | None:
    """A scanned deck, or else one that was kept out of training. None is the project's own."""
    return chance.choice([d for d in art.all_decks if d.scanned] if scanned else [*art.decks, None])


def signalling_row(hand: tuple[Card, ...]) -> tuple[Card, ...]:
    """The four of five cards that the assistant lays."""
    return tuple(card for card in CLASSIC.hide(hand).cards if card in DECK)


def trial(art: Art, seed: int) -> PosedTable:
    """The poses in turn. A third of the tables go amiss, and a fifth of the rest are fans."""
    chance = Chance(seed)
    pose = list(POSES)[seed % len(POSES)]
    mishap = list(Mishap)[seed // 15 % len(Mishap)] if seed % 3 == 0 else None
    scanned, fanned = chance.odds(0.5), chance.odds(0.2)
    deck = any_deck(art, scanned, chance)
    cards = tuple(chance.sample(DECK, 5))
    if not mishap and chance.odds(0.5):
        cards = signalling_row(cards)
    faces = [face_of(deck, card) for card in cards]
    resting = not (mishap or fanned) and seed % 7 == 0
    seen = staged(art, faces, POSES[pose].moved(chance), chance, mishap, fanned, resting)
    plain = "hand near" if resting else "scanned" if scanned else "unseen"
    kind = mishap or ("fan" if fanned else plain)
    return PosedTable(pose, kind, Label(Path(), cards, order=True), seen)


def verdicts(recogniser: Recogniser, art: Art, seeds: range) -> Iterator[tuple[PosedTable, str]]:
    """Each trial with `right`, `declined` or `wrong`."""
    for seed in seeds:
        tried = trial(art, seed)
        yield tried, tried.verdict(recogniser.see(tried.staged.picture))


def print_counts(counts: Counter[tuple[str, str, str]], kinds: Iterable[str]) -> None:
    """A line for each kind of table, from counts by pose, kind, and verdict or `all`."""
    print(f"{'right, wrong':<14}", *(f"{pose:>16}" for pose in POSES))
    for kind in kinds:
        cells = [[counts[pose, kind, v] for v in ("right", "all", "wrong")] for pose in POSES]
        print(f"{kind:<14}", *(f"{right}/{n}, {wrong}".rjust(16) for right, n, wrong in cells))


def main() -> None:
    parser = material_parser(__doc__)
    parser.add_argument("--tables", type=int, default=5000)
    parser.add_argument("--first", type=int, default=100_000, help="the first table's seed")
    options = parser.parse_args()
    art = Art(options.material / "art", kept_out=True)
    seeds = range(options.first, options.first + options.tables)
    counts: Counter[tuple[str, str, str]] = Counter()
    results = verdicts(Recogniser(models=options.models), art, seeds)
    for seed, (tried, verdict) in zip(seeds, results, strict=True):
        counts[tried.pose, tried.kind, verdict] += 1
        counts[tried.pose, tried.kind, "all"] += 1
        if verdict == "wrong":
            print(f"table {seed} ({tried.pose}, {tried.kind}) is answered wrongly", flush=True)
    print_counts(counts, ("unseen", "scanned", "hand near", "fan", *Mishap))
    wrong = sum(count for (_, _, verdict), count in counts.items() if verdict == "wrong")
    print(f"{wrong} wrong answers in {options.tables} tables")


if __name__ == "__main__":
    main()
