"""Labels from a YOLO data set: a file of classes, and a text file of boxes for each picture."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePosixPath

from cheney.evaluate.labels.label import LARGEST_LIST, Label, at_line
from cheney.evaluate.labels.locating import folded
from cheney.evaluate.labels.yolo_classes import Meaning, class_names, meaning_of, read_settings
from cheney.storage.text import read_text
from cheney.tricks.cards import DOWN, Card, Down
from cheney.tricks.errors import CheneyError
from cheney.vision.sources.inputs import FileError, Report, find_inputs

_SPLITS = ("train", "val", "valid", "validation", "test")
_LARGEST_BOXES = 5  # megabytes, for one picture
_BOX = re.compile(r"\s*([0-9]{1,6})(\.0*)?(\s+[-+0-9.,eE]+){4}")


def read_yolo(
    path: Path, report: Report, remark: Callable[[str], None]
) -> Iterator[tuple[Path, list[Label]]]:
    """Each split's folder or list, with its labels. Boxes say nothing of a row's order."""
    settings = read_settings(path)
    names = class_names(path, settings.get("names"))
    classes = {number: meaning_of(name) for number, name in names.items()}
    if not any(isinstance(meaning, Card) for meaning in classes.values()):
        raise FileError(path, "no class is a card. Name the classes like 10C or ten of clubs.")
    if others := [names[number] for number, meaning in classes.items() if meaning is None]:
        remark(f"{path}: boxes of these classes are not cards, and are ignored: {others[:20]}")
    files = _DataSet(path)
    for split in files.splits(settings, remark, _SPLITS) or [files.root]:
        boxes = {picture: files.boxes_of(picture) for picture in files.pictures(split, report)}
        # A picture with no file, among others that have one, has no cards.
        labelled = {picture.parent for picture, file in boxes.items() if file}
        labels = []
        for picture, file in boxes.items():
            try:
                if picture.parent in labelled:
                    labels.append(_label(picture, file, classes, path.name))
            except CheneyError as error:
                report(error)
        if not labelled:
            remark(f"{split}: no files of boxes were found for these pictures.")
        yield split.parent if split.name.lower() == "images" else split, labels


def read_split(
    path: Path, keys: Iterable[str], classes: dict[int, Meaning], report: Report
) -> Iterator[tuple[Label, Path | None]]:
    """The labels of the splits that have these keys in a YAML file, each with its file of boxes."""
    files, settings = _DataSet(path), read_settings(path)
    for split in files.splits(settings, lambda text: report(CheneyError(text)), keys):
        for picture in files.pictures(split, report):
            boxes = files.boxes_of(picture)
            yield _label(picture, boxes, classes, path.name), boxes


def _label(picture: Path, boxes: Path | None, classes: dict[int, Meaning], listed: str) -> Label:
    if boxes is None:
        return Label(picture, ())
    seen = []
    for number, line in enumerate(read_text(boxes, _LARGEST_BOXES).split("\n"), 1):
        if line.strip():
            found = _BOX.match(line)
            if not found or int(found[1]) not in classes:
                raise at_line(boxes, number, f"expected a class number of {listed}, then its box.")
            seen.append(classes[int(found[1])])
    # Most sets box each corner of a card, so one card may have several boxes.
    cards = dict.fromkeys(slot for slot in seen if slot is not None and not isinstance(slot, Down))
    return Label(picture, tuple(cards), backs=seen.count(DOWN) or None)


class _DataSet:
    """Finds a data set's files in any letter case, listing each folder only once."""

    def __init__(self, classes: Path) -> None:
        self._classes = classes
        among_boxes = classes.suffix.lower() == ".txt" and classes.parent.name.lower() == "labels"
        self.root = classes.parent.parent if among_boxes else classes.parent  # as labelImg has it
        self._listings: dict[Path, dict[str, str]] = {}

    def splits(
        self, settings: dict[str, object], remark: Callable[[str], None], keys: Iterable[str]
    ) -> list[Path]:
        """The folders and lists that hold the pictures."""
        entries = [
            entry
            for value in map(settings.get, keys)
            for entry in (value if isinstance(value, list) else [value])
            if isinstance(entry, str) and entry not in {"", "null"}
        ]
        stated = settings.get("path")
        base = self.root / stated if isinstance(stated, str) else self.root
        splits = []
        for entry in entries:
            if place := self._locate(entry, base, self.root):
                splits.append(place)
            else:
                remark(f"{self._classes}: {entry} is not there, and is left out.")
        return list(dict.fromkeys(splits))

    def pictures(self, split: Path, report: Report) -> Iterator[Path]:
        """The pictures in a folder, or those that a text file lists."""
        paths = [split]
        if split.suffix.lower() == ".txt" and split.is_file():
            paths = []
            for name in filter(None, map(str.strip, read_text(split, LARGEST_LIST).split("\n"))):
                base = split.parent if name.startswith(("./", ".\\")) else self.root
                there = os.path.isfile(base / name)  # noqa: PTH113 (Path's raises on a long name)
                paths.append((None if there else self._locate(name, base)) or base / name)
        return (found.path for found in find_inputs(paths, report) if not found.is_video)

    def boxes_of(self, picture: Path) -> Path | None:
        """A picture's text file: under `labels` where it is under `images`, or else beside it."""
        beside = picture.with_suffix(".txt")
        for folder in picture.parents:
            if folder.name.lower() == "images":
                below = beside.parts[len(folder.parts) :]
                if boxes := self._below(folder.parent, ["labels", *below]):
                    return boxes
        return self._below(picture.parent, [beside.name])

    def _locate(self, entry: str, *bases: Path) -> Path | None:
        """The place that a path means. It is often a path on the computer that made the set."""
        typed = PurePosixPath(entry.replace("\\", "/"))
        parts = [part for part in typed.parts if part not in {"..", "/"}]
        tails = [self._below(self.root, parts[n:]) for n in range(max(1, len(parts) - 1))]
        places = [tails[0], *(base / typed for base in bases), *tails]
        return next(filter(os.path.exists, filter(None, places)), None)

    def _below(self, folder: Path, parts: Iterable[str]) -> Path | None:
        for part in parts:
            if folder not in self._listings:
                names = next((below + files for _, below, files in os.walk(folder)), [])
                self._listings[folder] = {folded(n): n for n in names} | {n: n for n in names}
            listing = self._listings[folder]
            if (name := listing.get(part) or listing.get(folded(part))) is None:
                return None
            folder /= name
        return folder
