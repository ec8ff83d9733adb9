"""The real photos and the weights that the recognition benchmarks run on."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from cheney.evaluate.labels import Label, find_labelled
from cheney.models.runtime import SHIPPED
from datasets.material import HELP, SETTING, material_folder
from datasets.shards.photos import KEPT_OUT_SOURCES


def material_parser(description: str | None) -> argparse.ArgumentParser:
    """A command line with `--material` and `--models`."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--material", type=_material, default=str(material_folder()), help=HELP)
    parser.add_argument("--models", type=_folder, default=SHIPPED, help="exported weights to try")
    return parser


def _folder(name: str) -> Path:
    if not Path(name).is_dir():
        raise argparse.ArgumentTypeError(f"{name} is not a folder")
    return Path(name)


def _material(name: str) -> Path:
    if not Path(name, "photos").is_dir():
        remedy = f"run python -m datasets.scoring, or set {SETTING}"
        raise argparse.ArgumentTypeError(f"{name} has no photos: {remedy}")
    return Path(name)


def dev_photos(photos: Path) -> Iterator[Label]:
    """The photos that are for scoring only."""
    return _labels([photos / "dev"])


def hard_photos(photos: Path) -> Iterator[Label]:
    """The photos of clutter, fans, slants and backs, also for scoring only."""
    return _labels([photos / "hard"])


def more_photos(photos: Path) -> Iterator[Label]:
    """The photos of dim rooms, overlaps and fans of four, also for scoring only."""
    return _labels([photos / "more"])


def kept_out_photos(photos: Path) -> Iterator[Label]:
    """The sources of `train/` that training never sees."""
    return _labels([photos / "train" / source for source in KEPT_OUT_SOURCES])


def _labels(folders: list[Path]) -> Iterator[Label]:
    for labelled in find_labelled(folders, print):
        yield from labelled.labels
