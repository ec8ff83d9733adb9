"""Backs counted and jokers read on composed tables, alone or beside faces, from near and far.

The real sets hold too few of either. The backs, backgrounds and decks were kept out of training;
the jokers are drawn as training draws them, from the same figures.
"""

from collections import Counter
from dataclasses import dataclass, replace

from benchmarks.material import material_parser
from cheney.models.shapes import BACK
from cheney.tricks.cards import DECK, JOKER
from cheney.vision.recogniser import Recogniser
from cheney.vision.table import Frame, Table
from datasets.art.jokers import joker
from datasets.art.lettering import Lettering
from datasets.art.material import Art
from datasets.art.prints import Print
from datasets.chance import Chance
from datasets.scenes.pinhole import POSES
from datasets.scenes.staged import face_of, staged

_BESIDE = 0, 2, 4
_KINDS = "back", "joker", "joker with no index"


@dataclass(frozen=True)
class OddTable:
    """A composed row that holds one back or one joker."""

    kind: str
    faces: int
    picture: Frame

    def is_read(self, table: Table) -> bool:
        """Whether the table holds just the backs and jokers that were laid."""
        found = table.face_down, table.cards.count(JOKER)
        return found == ((1, 0) if self.kind == "back" else (0, 1))


def odd_table(unseen: Art, seen: Art, lettering: Lettering, seed: int) -> OddTable:
    """Backs and jokers in turn. In half the tables the camera is moved nearer."""
    chance = Chance(seed)
    if seed % 2:
        odd = joker(seen, lettering, chance.choice([(20, 20, 20), (30, 30, 190)]), chance)
        kind = "joker" if odd.indices else "joker with no index"
    else:
        odd, kind = Print(chance.choice(unseen.backs), BACK), "back"
    deck, faces = chance.choice([*unseen.decks, None]), _BESIDE[seed % len(_BESIDE)]
    row = [face_of(deck, card) for card in chance.sample(DECK, faces)]
    row.insert(chance.randint(0, faces), odd)
    pose = list(POSES.values())[seed % len(POSES)].moved(chance)
    if chance.odds(0.5):
        nearer = chance.uniform(0.35 + 0.12 * faces, 1)
        pose = replace(pose, height=pose.height * nearer, distance=pose.distance * nearer)
    return OddTable(kind, faces, staged(unseen, row, pose, chance).picture)


def main() -> None:
    parser = material_parser(__doc__)
    parser.add_argument("--tables", type=int, default=900)
    parser.add_argument("--first", type=int, default=100_000, help="the first table's seed")
    options = parser.parse_args()
    unseen, seen = Art(options.material / "art", kept_out=True), Art(options.material / "art")
    recogniser, lettering = Recogniser(models=options.models), Lettering(seen)
    counts: Counter[tuple[str, int, bool]] = Counter()
    for seed in range(options.first, options.first + options.tables):
        laid = odd_table(unseen, seen, lettering, seed)
        counts[laid.kind, laid.faces, laid.is_read(recogniser.see(laid.picture))] += 1
    print(f"{'faces beside':<20}", *(f"{faces:>9}" for faces in _BESIDE))
    for kind in _KINDS:
        cells = [(counts[kind, faces, True], counts[kind, faces, False]) for faces in _BESIDE]
        print(f"{kind:<20}", *(f"{read}/{read + missed}".rjust(9) for read, missed in cells))


if __name__ == "__main__":
    main()
