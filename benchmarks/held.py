"""Composed fans of four or five, held in a hand before each of five cameras.

In a third of them a finger or an arm hides an end index of five, so the other four must not be
decoded. Backgrounds and photographed hands were kept out of training; the drawn grip was not.
"""

from collections import Counter
from pathlib import Path

from benchmarks.material import material_parser
from benchmarks.poses import PosedTable, any_deck, print_counts, signalling_row
from cheney.evaluate.labels import Label
from cheney.tricks.cards import DECK
from cheney.vision.recogniser import Recogniser
from datasets.art.material import Art
from datasets.chance import Chance
from datasets.scenes.pinhole import POSES
from datasets.scenes.staged import face_of, held_fan

KINDS = "four", "five", "crossed"


def held(art: Art, seed: int) -> PosedTable:
    """The poses and the kinds in turn."""
    chance = Chance(f"held {seed}")
    pose, kind = list(POSES)[seed % len(POSES)], KINDS[seed % len(KINDS)]
    deck, cards = any_deck(art, chance.odds(0.5), chance), tuple(chance.sample(DECK, 5))
    cards = signalling_row(cards) if kind == "four" else cards
    crossed = chance.choice([0, 4]) if kind == "crossed" else None
    faces = [face_of(deck, card) for card in cards]
    seen = held_fan(art, faces, POSES[pose].moved(chance), chance, crossed)
    return PosedTable(pose, kind, Label(Path(), cards, order=True), seen)


def main() -> None:
    parser = material_parser(__doc__)
    parser.add_argument("--tables", type=int, default=1500)
    parser.add_argument("--first", type=int, default=100_000, help="the first table's seed")
    options = parser.parse_args()
    art, recogniser = Art(options.material / "art", True), Recogniser(models=options.models)
    counts: Counter[tuple[str, str, str]] = Counter()
    for seed in range(options.first, options.first + options.tables):
        fan = held(art, seed)
        verdict = fan.verdict(recogniser.see(fan.staged.picture))
        counts.update((fan.pose, fan.kind, tag) for tag in (verdict, "all"))
    print_counts(counts, KINDS)


if __name__ == "__main__":
    main()
