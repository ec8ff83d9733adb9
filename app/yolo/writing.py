"""Writing the files of a YOLO set."""

from pathlib import Path

import cv2
import numpy as np
import yaml

from cheney.vision.detect.read import CARDS
from cheney.vision.table import Frame
from cheney.yolo.boxes import BoxedCard


def shrunk(picture: Frame, side: int) -> Frame:
    """The picture, with neither side longer than this."""
    zoom = min(1, side / max(picture.shape))
    size = [max(1, round(zoom * length)) for length in picture.shape[1::-1]]
    return np.asarray(cv2.resize(picture, size, interpolation=cv2.INTER_AREA))


def box_lines(picture: Frame, cards: list[BoxedCard]) -> list[str]:
    """For each index: its class, centre and size, as shares of the picture."""
    lines = []
    for card in cards:
        for corners in np.clip(card.indices / picture.shape[1::-1], 0, 1):
            low, high = corners.min(axis=0), corners.max(axis=0)
            numbers = " ".join(f"{n:.5f}" for n in (*(low + high) / 2, *(high - low)))
            lines.append(f"{CARDS.index(card.card)} {numbers}")
    return lines


def example_files(folder: Path, split: str, name: str) -> tuple[Path, Path]:
    """Where a picture and its boxes go. Their folders are made."""
    files = folder / "images" / split / f"{name}.jpg", folder / "labels" / split / f"{name}.txt"
    for file in files:
        file.parent.mkdir(parents=True, exist_ok=True)
    return files


def write_example(folder: Path, split: str, name: str, picture: Frame, lines: list[str]) -> None:
    image, boxes = example_files(folder, split, name)
    image.write_bytes(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 92])[1].tobytes())
    boxes.write_text("".join(f"{line}\n" for line in lines), "utf-8")


def write_data_yaml(folder: Path) -> None:
    """Without a `path`, Ultralytics looks beside the file, so the set can be moved."""
    names = dict(enumerate(map(str, CARDS)))
    settings = {"train": "images/train", "val": "images/val", "names": names}
    (folder / "data.yaml").write_text(yaml.safe_dump(settings, sort_keys=False), "utf-8")
