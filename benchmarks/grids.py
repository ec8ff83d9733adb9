"""The folding trick's grid, composed from the scanned decks with unseen backs and tables."""

from collections import Counter

from benchmarks.cases import Case, Verdict
from benchmarks.material import material_parser
from cheney.round import Declined, Folding, answer
from cheney.tricks.cards import DECK, Card
from cheney.tricks.folding.grid import ACES
from cheney.vision.recogniser import Recogniser
from cheney.vision.table import Table
from datasets.art.material import Art
from datasets.chance import Chance
from datasets.scenes.trials import grid_scene


def dealt_grid(chance: Chance, reverse_one: bool) -> list[list[Card | None]]:
    """A grid as the trick leaves it, or with one card the wrong way up."""
    cards = [card for card in DECK if card in ACES]
    cards += chance.sample([card for card in DECK if card not in ACES], 12)
    chance.shuffle(cards)
    up = [(card in ACES) == bool((n // 4 + n) % 2) for n, card in enumerate(cards)]
    if reverse_one:
        up[chance.randrange(16)] ^= True
    return [[cards[n] if up[n] else None for n in range(r, r + 4)] for r in range(0, 16, 4)]


def grid_case(art: Art, seed: int, whole: bool) -> Case:
    """A grid, whole or short of a card. The second must be declined."""
    chance = Chance(seed)
    reverse_one = chance.odds(0.5)
    rows, gone = dealt_grid(chance, reverse_one), None if whole else divmod(seed % 16, 4)
    deck = chance.choice([deck for deck in art.all_decks if deck.scanned])

    def verdict(table: Table) -> Verdict:
        outcome = answer(table)
        right = (
            whole
            and isinstance(outcome, Folding)
            and [[cell.card for cell in line] for line in outcome.cells] == rows
            and outcome.judgement.consistent != reverse_one
        )
        return "right" if right else "declined" if isinstance(outcome, Declined) else "wrong"

    return Case(grid_scene(art, deck, rows, chance, gone), verdict)


def main() -> None:
    parser = material_parser(__doc__)
    parser.add_argument("--scenes", type=int, default=600, help="a third as many lack a card")
    parser.add_argument("--first", type=int, default=100_000, help="the first scene's seed")
    options = parser.parse_args()
    art, recogniser = (
        Art(options.material / "art", kept_out=True),
        Recogniser(models=options.models),
    )
    for name, scenes in (("whole", options.scenes), ("short of a card", options.scenes // 3)):
        seeds = range(options.first, options.first + scenes)
        cases = (grid_case(art, seed, whole=name == "whole") for seed in seeds)
        counts = Counter(case.verdict(recogniser.see(case.picture)) for case in cases)
        tally = ", ".join(f"{counts[kind]} {kind}" for kind in ("right", "declined", "wrong"))
        print(f"{name}: {tally}")


if __name__ == "__main__":
    main()
