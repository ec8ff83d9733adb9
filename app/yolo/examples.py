"""Reading and checking the YOLO set that is to be trained on."""

from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from cheney.evaluate.labels import Label
from cheney.evaluate.labels.yolo import read_split
from cheney.evaluate.labels.yolo_classes import class_names, meaning_of, read_settings
from cheney.storage.text import read_text
from cheney.tricks.cards import DECK
from cheney.tricks.errors import CheneyError
from cheney.tricks.notation import spell
from cheney.vision.detect.read import CARDS
from cheney.vision.sources.inputs import FileError

_SPLIT_KEYS = {"train": ["train"], "val": ["val", "valid", "validation"]}
_LARGEST_BOXES = 5  # megabytes


@dataclass(frozen=True, slots=True)
class BoxedPicture:
    label: Label
    lines: list[str]
    """Its boxes, with the classes numbered as in `CARDS`."""


def read_examples(data: Path) -> dict[str, list[BoxedPicture]]:
    """The examples of `train` and `val`. Raises unless they can teach the whole deck."""
    if data.is_dir():
        data /= "data.yaml"
    names = class_names(data, read_settings(data).get("names"))
    classes = {number: meaning_of(name) for number, name in names.items()}
    if others := [names[number] for number, card in classes.items() if card not in CARDS]:
        remedy = "Name the classes like 10C, Tc or ten of clubs."
        raise FileError(data, f"the class {others[0][:40]!r} is not a card. {remedy}")
    numbers = {number: CARDS.index(card) for number, card in classes.items()}
    splits = {}
    for split, keys in _SPLIT_KEYS.items():
        found = read_split(data, keys, classes, _refuse)
        splits[split] = [BoxedPicture(label, _lines(boxes, numbers)) for label, boxes in found]
        if not any(example.lines for example in splits[split]):
            remedy = "Make the set with cheney dataset, from more photos or with --scenes."
            raise FileError(data, f"its {split} part has no boxes. {remedy}")
    trained = {example.label.path.resolve() for example in splits["train"]}
    if any(example.label.path.resolve() in trained for example in splits["val"]):
        raise FileError(data, "train and val share pictures. Keep some for val alone.")
    # A detector would take a card that it has never seen for one that looks like it.
    shown = {card for example in splits["train"] for card in example.label.cards}
    if missing := [card for card in DECK if card not in shown]:
        raise FileError(data, f"its train part never shows {spell(missing)}. Add photos of them.")
    return splits


def _refuse(error: CheneyError) -> NoReturn:
    raise error


def _lines(boxes: Path | None, numbers: dict[int, int]) -> list[str]:
    text = read_text(boxes, _LARGEST_BOXES) if boxes else ""
    rows = filter(None, map(str.split, text.replace(",", ".").split("\n")))
    return [" ".join([str(numbers[int(float(first))]), *rest]) for first, *rest in rows]
