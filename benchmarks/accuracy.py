"""Accuracy and calibration on real photos that training never saw."""

import json
from collections.abc import Iterable
from itertools import pairwise

from benchmarks.material import dev_photos, kept_out_photos, material_parser
from cheney.acts import answer
from cheney.scoring.labels import Label
from cheney.scoring.tally import Tally, judge
from cheney.vision.assemble import NAMED
from cheney.vision.pictures import load_picture
from cheney.vision.recogniser import Recogniser

Claim = tuple[float, bool]
"""A named card's confidence, and whether the card is really there."""

_BANDS = (NAMED, 0.9, 0.97, 0.995, 1.001)


def score(recogniser: Recogniser, labels: Iterable[Label]) -> tuple[Tally, list[Claim], int]:
    """The tally, every claim, and how many cards were named in photos that hold none."""
    tally, claims, phantoms = Tally(), [], 0
    for label in labels:
        table = recogniser.see(load_picture(label.path))
        tally += judge(label, table, answer(table))
        claims += [(seen.confidence, seen.card in label.cards) for seen in table.faces]
        phantoms += 0 if label.cards else len(table.cards)
    return tally, claims, phantoms


def main() -> None:
    options = material_parser(__doc__).parse_args()
    recogniser, photos = Recogniser(models=options.models), options.material / "photos"
    every: list[Claim] = []
    for name, labels in (("dev", dev_photos(photos)), ("kept out", kept_out_photos(photos))):
        tally, claims, phantoms = score(recogniser, labels)
        print(name, json.dumps({**tally.figures(), "phantoms": phantoms}))
        every += claims
    print("confidence     cards   claimed   right")
    for low, high in pairwise(_BANDS):
        if band := [claim for claim in every if low <= claim[0] < high]:
            claimed, right = (sum(column) / len(band) for column in zip(*band, strict=True))
            print(f"{low:.3f}-{min(high, 1):.3f}  {len(band):7}   {claimed:.4f}  {right:.4f}")


if __name__ == "__main__":
    main()
