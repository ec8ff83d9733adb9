"""Fit the reader's confidence to real photos, sharp to unreadable: `python -m training.calibrate`.

The photos are the kept-out sources. The fitted temperature is folded into the reader's last layer.
"""

import argparse
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper

from cheney.models import shapes
from cheney.models.runtime import WeightsError, open_network
from cheney.vision.detect.patches import SLIP, slipped_crop
from cheney.vision.detect.read import IndexReader, run_reader
from cheney.vision.pyramid import Pyramid
from datasets.chance import Chance, Image
from datasets.material import HELP, material_folder
from datasets.scenes.blur import blurred
from datasets.shards.photos import KEPT_OUT_SOURCES, Photo, labelled_sources
from datasets.shards.samples import upright_patch
from training.manifest import steps_of, write_manifest

_SPREADS = (0, 1.2, 1.8, 2.4, 3, 3.6, 4.4, 5.2, 6.5)
"""Blur, in pixels of a crop in which the index is 43 tall."""
_TEMPERATURES = np.arange(1, 2.01, 0.05)
"""Never under 1: only indices that were read when sharp are tested, which flatters the reader."""
_BANDS = (0, 0.5, 0.7, 0.85, 0.9, 0.97, 0.995, 0.999, 1)
_COOLED = slice(0, shapes.SUIT_ODDS.stop)


def main() -> None:
    """Fit on the kept-out photos, rewrite the reader, and show its reliability."""
    parser = argparse.ArgumentParser(prog="python -m training.calibrate", description=__doc__)
    parser.add_argument("--material", type=Path, default=material_folder(), help=HELP)
    parser.add_argument("--models", type=Path, default=Path("runs/models"))
    parser.add_argument("--check", action="store_true", help="fit nothing; show the dev photos")
    options = parser.parse_args()
    photos = options.material / "photos"
    kept_out = [photos / "train" / source for source in KEPT_OUT_SOURCES]
    sources = sorted(photos.glob("dev/*")) if options.check else kept_out
    try:
        network = open_network("reader", options.models)
    except WeightsError:
        parser.exit(2, f"{options.models} has no whole exported weights: name them with --models\n")
    trials = list(_trials(labelled_sources(sources, options.models)))
    if not trials:
        parser.exit(2, f"No index was read in {photos}: check --material, or train for longer\n")
    reader, cards = IndexReader(network), np.array([card for _, card in trials])
    outputs = run_reader(network, [crop for crop, _ in trials])[0]

    def odds_at(temperature: float) -> Image:
        return np.array([reader.meaning(output / temperature)[0] for output in outputs])

    temperature = 1.0
    if not options.check:
        temperature = float(min(_TEMPERATURES, key=lambda t: surprise(odds_at(t), cards)))
        cool(options.models, temperature)
        print(f"temperature {temperature:.2f}")
    print(*reliability(odds_at(temperature), cards), sep="\n")


def surprise(odds: Image, cards: Image) -> float:
    """The mean negative log-probability that was given to the true cards."""
    return float(-np.log(odds[np.arange(len(cards)), cards]).mean())


def reliability(odds: Image, cards: Image) -> list[str]:
    """A Markdown table of the confidence claimed against the share that was right."""
    claimed, right = odds.max(axis=1), odds.argmax(axis=1) == cards
    rows = ["| Confidence | Crops | Mean claimed | Right |", "|---|---|---|---|"]
    for low, high in pairwise(_BANDS):
        if (band := (claimed > low) & (claimed <= high)).any():
            means = f"{claimed[band].mean():.4f} | {right[band].mean():.4f}"
            rows.append(f"| {low} to {high} | {band.sum():,} | {means} |")
    return rows


def cool(folder: Path, temperature: float) -> None:
    """Divide the exported reader's odds of glyphs and suits by a temperature."""
    model = onnx.load(folder / "reader.onnx")
    for tensor in model.graph.initializer:
        if tensor.name.startswith("model.head."):
            values = numpy_helper.to_array(tensor).copy()
            values[_COOLED] /= temperature
            tensor.CopyFrom(numpy_helper.from_array(values, tensor.name))
    onnx.save(model, folder / "reader.onnx")
    write_manifest(folder, steps_of(folder))


def _trials(photos: Iterable[Photo]) -> Iterator[tuple[Image, int]]:
    """Crops of each index at every blur, each with its card's number."""
    chance = Chance(0)
    for photo in photos:
        pyramid = Pyramid(photo.picture)
        for index in photo.indices:
            if index.suit < 0:
                continue
            patch = upright_patch(pyramid, index.centre, index.up)
            for spread in _SPREADS:
                soft = blurred(patch, spread, chance) if spread else patch
                crop = slipped_crop(soft, chance.array(4) * SLIP / 2, np.zeros(2), False)
                yield crop, 13 * index.suit + index.glyph


if __name__ == "__main__":
    main()
