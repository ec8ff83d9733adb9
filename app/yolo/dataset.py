"""From labelled and unlabelled pictures and videos to a YOLO set."""

import csv
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random

import numpy as np

from cheney.evaluate.labels import Label, NoLabelsError, find_labelled
from cheney.evaluate.moments import match_states
from cheney.evaluate.readings import Readings, states_of
from cheney.pipeline import Seating
from cheney.storage.recording import is_recording, read_log
from cheney.tricks.cards import DECK, AnyCard
from cheney.tricks.errors import CheneyError
from cheney.tricks.notation import spell
from cheney.vision.sources.inputs import (
    FileError,
    Report,
    expanded,
    find_inputs,
    is_video,
    printable,
)
from cheney.vision.sources.pictures import load_picture
from cheney.vision.sources.videos import Video
from cheney.vision.table import Frame
from cheney.yolo.boxes import BoxedCard, DoubtfulError, boxed_cards
from cheney.yolo.scenes import SceneComposer
from cheney.yolo.split import held_back
from cheney.yolo.writing import box_lines, example_files, shrunk, write_data_yaml, write_example

LISTING = "pictures.csv"
_LONGEST_SIDE = 1920


def find_sources(paths: Iterable[Path], report: Report) -> dict[Path, list[Label]]:
    """Each picture and video with its labels. An unlabelled one has none."""
    sources: dict[Path, list[Label]] = defaultdict(list)
    for path in expanded(paths):
        errors: list[CheneyError] = []
        for each in find_labelled([path], errors.append):
            stretches = [stretch for clip in each.clips for stretch in clip.states]
            middles = [replace(s.label, time=(s.start + s.end) / 2) for s in stretches]
            for label in (*each.labels, *middles):
                sources[label.path.resolve()].append(label)
        faults = [error for error in errors if not isinstance(error, NoLabelsError)]
        for fault in faults:
            report(fault)
        if path.is_dir() or len(errors) > len(faults):  # no label file, and no missing one
            for found in find_inputs([path], report):
                # A picture whose label is bad must not pass as unlabelled.
                blamed = any(found.path.name in str(fault) for fault in faults)
                if not (blamed or any(map(is_recording, found.path.absolute().parents[:2]))):
                    sources.setdefault(found.path.resolve(), [])
    return sources


@dataclass
class ListedPicture:
    """A row of the set's listing."""

    source: Path
    time: float | None
    labelled: bool
    cards: list[BoxedCard] = field(default_factory=list)
    name: str = ""
    """Empty if the picture is left out."""
    split: str = ""
    doubt: str = ""


class DatasetBuilder:
    """Writes a set into an empty folder: `add` each source, then `finish`."""

    def __init__(
        self, folder: Path, readings: Readings, seating_for: Callable[[Path], Seating]
    ) -> None:
        self._folder, self._readings, self._seating_for = folder, readings, seating_for
        self.pictures: list[ListedPicture] = []
        self.composed = 0

    @property
    def kept(self) -> list[ListedPicture]:
        return [listed for listed in self.pictures if listed.name]

    @property
    def missing(self) -> list[AnyCard]:
        """The cards of the deck that no picture in the set shows."""
        shown = {boxed.card for listed in self.kept for boxed in listed.cards}
        return [card for card in DECK if card not in shown]

    def add(self, path: Path, labels: list[Label]) -> None:
        """Add a picture, or the labelled moments of a video, or else its settled states."""
        seating = self._seating_for(path)
        if is_video(path):
            for frame, time, label in self._moments(path, labels, seating):
                self._add_frame(frame, seating, label, ListedPicture(path, time, bool(label)))
        else:
            label = labels[0] if labels else None
            listed = ListedPicture(path, None, label is not None and not _read_by_cheney(label))
            self._add_frame(load_picture(path), seating, label, listed)

    def finish(self, scenes: int, advance: Callable[[], None]) -> None:
        """Split the pictures, compose scenes from those that are trained on, and list them all."""
        kept, composer = self.kept, SceneComposer()
        cards = [frozenset(boxed.card for boxed in listed.cards) for listed in kept]
        held = held_back(cards, [listed.labelled for listed in kept])
        for number, listed in enumerate(kept):
            listed.split = "val" if number in held else "train"
            files = example_files(self._folder, "train", listed.name)
            if number in held:
                moved = example_files(self._folder, "val", listed.name)
                for old, new in zip(files, moved, strict=True):
                    old.rename(new)
            elif scenes:
                composer.collect(load_picture(files[0]), listed.cards)
        self.composed = scenes if composer.cutouts else 0
        for number in range(self.composed):
            scene, boxed = composer.compose(Random(number))
            split = "train" if held or number % 10 else "val"
            name = f"composed-{number + 1:05}"
            write_example(self._folder, split, name, scene, box_lines(scene, boxed))
            advance()
        write_data_yaml(self._folder)
        with (self._folder / LISTING).open("w", encoding="utf-8-sig", newline="") as file:
            headings = ["name", "split", "source", "seconds", "labels", "shows", "doubt"]
            csv.writer(file).writerows([headings, *map(_row, self.pictures)])

    def _moments(
        self, path: Path, labels: list[Label], seating: Seating
    ) -> Iterator[tuple[Frame, float | None, Label | None]]:
        if timed := deque(sorted((x for x in labels if x.time is not None), key=_time_of)):
            for shot in Video(path).shots():
                while timed and _time_of(timed[0]) <= shot.time:
                    yield shot.frame, shot.time, timed.popleft()
            if timed:
                late = f"labelled at {timed[0].time:g} s, after its end. Check the time."
                raise FileError(path, late)
            return
        states = states_of(self._readings.pipeline(seating).play(Video(path).shots()))
        if labels:
            matches = match_states(labels[:1], states, self._readings.trick)
            yield from ((s.frame, s.time, label) for label, s, tally in matches if tally.photos)
        else:
            yield from ((seen.frame, seen.time, None) for seen in states if seen.table.sightings)

    def _add_frame(
        self, frame: Frame, seating: Seating, label: Label | None, listed: ListedPicture
    ) -> None:
        self.pictures.append(listed)
        frame = shrunk(frame, _LONGEST_SIDE)
        table = self._readings.pipeline(seating).still(frame).table
        try:
            listed.cards = boxed_cards(table, label)
        except DoubtfulError as error:
            listed.doubt = f"left out: {error}"
            return
        if tuple(boxed.card for boxed in listed.cards) != table.cards:
            listed.doubt = "kept: some cards were misread, and are named by the label"
        if seating.view.mirrored:
            flip = np.array([[-1, 0, frame.shape[1]], [0, 1, 0], [0, 0, 1.0]])
            frame, listed.cards = frame[:, ::-1], [boxed.moved(flip) for boxed in listed.cards]
        listed.name = f"{_origin(listed)}-{len(self.pictures):05}"
        write_example(self._folder, "train", listed.name, frame, box_lines(frame, listed.cards))


def _time_of(label: Label) -> float:
    return label.time or 0


def _read_by_cheney(label: Label) -> bool:
    """Whether a label is a recording's, and has not been corrected."""
    folder = label.path.parent.parent
    states = read_log(folder) if is_recording(folder) else []
    return any(state.image == label.path and state.cards == spell(label.cards) for state in states)


def _origin(listed: ListedPicture) -> str:
    return "labelled" if listed.labelled else "model-labelled"


def _row(listed: ListedPicture) -> list[str]:
    """The source's path is absolute, so no spreadsheet takes it for a formula."""
    time = "" if listed.time is None else f"{listed.time:.2f}"
    cards = spell(boxed.card for boxed in listed.cards)
    source = printable(listed.source)
    return [listed.name, listed.split, source, time, _origin(listed), cards, listed.doubt]
