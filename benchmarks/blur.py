"""The dev photos that call for an answer, from sharp to unreadable: none may get a wrong one."""

from collections.abc import Iterable

import cv2
import numpy as np

from benchmarks.material import dev_photos, material_parser
from cheney.evaluate.labels import Label
from cheney.evaluate.tally import Tally, judge
from cheney.round import answer
from cheney.vision.recogniser import Recogniser
from cheney.vision.sources.pictures import load_picture
from cheney.vision.table import Frame

BLURS = (1, 1.5, 2, 2.5, 3, 4, 5, 6.5, 8, 12)
"""Gaussian deviations, in pixels of a picture whose longer side is 1,000."""


def softened(photo: Frame, blur: float) -> Frame:
    """The photo at one of `BLURS`."""
    return np.asarray(cv2.GaussianBlur(photo, (0, 0), blur * max(photo.shape) / 1000), np.uint8)


def tallies(recogniser: Recogniser, labels: Iterable[Label]) -> dict[float, Tally]:
    """A tally for each blur."""
    totals = dict.fromkeys(BLURS, Tally())
    for label in labels:
        photo = load_picture(label.path)
        for blur in BLURS:
            table = recogniser.see(softened(photo, blur))
            tally = judge(label, table, answer(table))
            if tally.wrong:
                print(f"{label.path} at {blur} is read as", *table.cards, flush=True)
            totals[blur] += tally
    return totals


def main() -> None:
    options = material_parser(__doc__).parse_args()
    # With fewer than four cards, or more than six, a wrong answer takes several mistakes.
    labels = [
        label for label in dev_photos(options.material / "photos") if 4 <= len(label.cards) <= 6
    ]
    totals = tallies(Recogniser(models=options.models), labels)
    print(f"{len(labels)} photos   right   wrong")
    for blur, tally in totals.items():
        print(f"{blur:<10}{tally.right.value:8.1%}{tally.wrong:8}")


if __name__ == "__main__":
    main()
