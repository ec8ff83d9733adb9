"""Accuracy and calibration on real photos that training never saw, and on drawn scenes."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from benchmarks.drawn import drawn_scenes
from benchmarks.material import (
    dev_photos,
    hard_photos,
    kept_out_photos,
    material_parser,
    more_photos,
)
from cheney.evaluate.labels import Label
from cheney.evaluate.tally import Tally, judge
from cheney.round import answer
from cheney.tricks.cards import JOKER
from cheney.vision.recogniser import Recogniser
from cheney.vision.sources.pictures import load_picture
from cheney.vision.table import NAMED, Frame

Claim = tuple[float, bool]
"""A named card's confidence, and whether the card is really there."""

_BANDS = (NAMED, 0.9, 0.97, 0.995, 1.001)


def loaded(labels: Iterable[Label]) -> Iterator[tuple[Label, Frame]]:
    """Each label with its picture."""
    return ((label, load_picture(label.path)) for label in labels)


def score(
    recogniser: Recogniser, pictures: Iterable[tuple[Label, Frame]]
) -> tuple[Tally, list[Claim], int]:
    """The tally, every claim, and how many cards were named in photos that hold none."""
    tally, claims, phantoms = Tally(), [], 0
    for label, picture in pictures:
        table = recogniser.see(picture)
        tally += judge(label, table, answer(table))
        claims += [(seen.confidence, seen.card in label.cards) for seen in table.faces]
        phantoms += 0 if label.cards else len(table.cards)
    return tally, claims, phantoms


def markdown_table(columns: dict[str, dict[str, float | None]]) -> str:
    """The figures of each set, as the model card has them."""
    rows = [["Figure", *map(str.capitalize, columns)]]
    for figure in next(iter(columns.values())):
        values = (column[figure] for column in columns.values())
        rows.append([figure, *("" if value is None else f"{value:g}" for value in values)])
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])


def main() -> None:
    options = material_parser(__doc__).parse_args()
    recogniser, photos = Recogniser(models=options.models), options.material / "photos"
    columns: dict[str, dict[str, float | None]] = {}
    every: list[Claim] = []
    sets = {
        "dev": dev_photos,
        "hard": hard_photos,
        "more": more_photos,
        "kept out": kept_out_photos,
    }
    jokers = []
    for name, photos_of in sets.items():
        labels = list(photos_of(photos))
        tally, claims, phantoms = score(recogniser, loaded(labels))
        columns[name] = {**tally.figures(), "phantoms": phantoms}
        every += claims
        jokers += [label for label in labels if JOKER in label.cards]
    tally, _, phantoms = score(recogniser, drawn_scenes())
    columns["drawn"] = {**tally.figures(), "phantoms": phantoms}
    print(markdown_table(columns), end="\n\n")
    shown = [label.cards.count(JOKER) for label in jokers]
    read = [recogniser.see(picture).cards.count(JOKER) for _, picture in loaded(jokers)]
    print(f"{sum(map(min, shown, read))} of {sum(shown)} jokers are read")
    print("confidence     cards   claimed   right")
    for low, high in pairwise(_BANDS):
        if band := [claim for claim in every if low <= claim[0] < high]:
            claimed, right = (sum(column) / len(band) for column in zip(*band, strict=True))
            print(f"{low:.3f}-{min(high, 1):.3f}  {len(band):7}   {claimed:.4f}  {right:.4f}")


if __name__ == "__main__":
    main()
