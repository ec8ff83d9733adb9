"""Real photos of a fan of four or five, turned and shrunk within their frames."""

from collections.abc import Iterator
from itertools import chain, product
from pathlib import Path

import cv2
import numpy as np

from benchmarks.cases import is_disordered, is_fanned_hand
from benchmarks.material import dev_photos, hard_photos, material_parser, more_photos
from cheney.evaluate.labels import Label
from cheney.evaluate.tally import Tally, judge
from cheney.round import answer
from cheney.vision.recogniser import Recogniser
from cheney.vision.sources.pictures import load_picture
from datasets.chance import Image

TURNS, SIZES = (-25, -10, 0, 10, 25), (1, 0.7, 0.5)


def turned(photo: Image, degrees: float, size: float) -> Image:
    """The photo, turned and shrunk about its middle, on the colour of its top edge."""
    height, width = photo.shape[:2]
    small = cv2.resize(photo, None, fx=size, fy=size, interpolation=cv2.INTER_AREA)
    warp = cv2.getRotationMatrix2D((width * size / 2, height * size / 2), degrees, 1)
    warp[:, 2] += np.multiply((width, height), (1 - size) / 2)
    return cv2.warpAffine(small, warp, (width, height), borderValue=np.median(photo[0], 0).tolist())


def turned_fans(photos: Path) -> Iterator[tuple[Label, Image]]:
    """Each fan of the photos that are for scoring, at every turn and size."""
    for label in chain(dev_photos(photos), hard_photos(photos), more_photos(photos)):
        if is_fanned_hand(label):
            photo = load_picture(label.path)
            for degrees, size in product(TURNS, SIZES):
                yield label, turned(photo, degrees, size)


def main() -> None:
    options = material_parser(__doc__).parse_args()
    recogniser, photos = Recogniser(models=options.models), options.material / "photos"
    tally, disordered = Tally(), 0
    for label, picture in turned_fans(photos):
        table = recogniser.see(picture)
        tally += judge(label, table, answer(table))
        disordered += is_disordered(label, table)
    print(f"{tally.photos} views: {tally.right.value:.1%} answered, {tally.wrong} wrongly")
    print(f"{disordered} rows in the wrong order")


if __name__ == "__main__":
    main()
