"""Five cards with something put down on an end one: the other four must not be decoded.

A row of four with the hidden card face down beside it must be, so a phone must not pass for a back.
"""

from collections import Counter
from pathlib import Path

from benchmarks.material import material_parser
from benchmarks.poses import PosedTable
from cheney.evaluate.labels import Label
from cheney.models.shapes import BACK
from cheney.tricks.cards import DECK
from cheney.tricks.five_card.variants import CLASSIC
from cheney.vision.recogniser import Recogniser
from datasets.art.belongings import belonging
from datasets.art.lettering import Lettering
from datasets.art.material import Art
from datasets.art.prints import Print
from datasets.art.props import PropMaker
from datasets.chance import Chance
from datasets.scenes.pinhole import POSES
from datasets.scenes.staged import face_of, staged

_KINDS = "back", "belonging"
_VERDICTS = "right", "declined", "wrong"


def lidded(art: Art, lettering: Lettering, seed: int) -> PosedTable:
    """A row of four that signals a card. At one end lies a back or, twice as often, a belonging."""
    chance, kind = Chance(seed), _KINDS[seed % 3 > 0]
    hand = CLASSIC.hide(chance.sample(DECK, 5))
    cards = tuple(card for card in DECK if card in (*hand.cards, hand.hidden))
    four = tuple(card for card in hand.cards if card in DECK)
    deck = chance.choice([*art.decks, None])
    row = [face_of(deck, card) for card in four]
    pose = list(POSES)[seed % len(POSES)]
    while True:  # a large sheet may not be drawn, and decoding the bare four would be no fault
        if kind == "back":
            lid, cards = Print(chance.choice(art.backs), BACK), four
        else:
            lid = belonging(PropMaker(art, lettering, chance))
        laid = chance.choice([[lid, *row], [*row, lid]])
        seen = staged(art, laid, POSES[pose].moved(chance), chance)
        if seen.drawn == len(laid):
            return PosedTable(pose, kind, Label(Path(), cards, order=True), seen)


def main() -> None:
    parser = material_parser(__doc__)
    parser.add_argument("--tables", type=int, default=900)
    parser.add_argument("--first", type=int, default=100_000, help="the first table's seed")
    options = parser.parse_args()
    art, recogniser = Art(options.material / "art", True), Recogniser(models=options.models)
    lettering = Lettering(Art(options.material / "art"))
    counts: Counter[tuple[str, str]] = Counter()
    for seed in range(options.first, options.first + options.tables):
        laid = lidded(art, lettering, seed)
        counts[laid.kind, laid.verdict(recogniser.see(laid.staged.picture))] += 1
    for kind in _KINDS:
        print(f"{kind}:", ", ".join(f"{counts[kind, verdict]} {verdict}" for verdict in _VERDICTS))


if __name__ == "__main__":
    main()
