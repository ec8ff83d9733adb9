"""A first sheet of labels, filled in with what cheney reads, for the user to correct."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from cheney.evaluate.labels import find_labelled
from cheney.evaluate.progress import ProgressBar
from cheney.evaluate.readings import Prediction, Readings, states_of
from cheney.pipeline import Seating
from cheney.storage.home import write_atomically
from cheney.tricks.errors import CheneyError
from cheney.tricks.notation import spell
from cheney.vision.sources.inputs import FileError, Input, Report, printable
from cheney.vision.sources.videos import Video


def sheet_in(folder: Path) -> Path:
    """Where a folder's draft goes. Raises if labels are there already."""
    if not folder.is_dir():
        raise FileError(folder, "not a folder. Name the folder that holds the pictures.")
    for file in folder.iterdir():
        if file.name.lower() in {"labels.csv", "labels.jsonl"}:
            raise FileError(file, "labels are there already. Move them away to start afresh.")
    if labelled := next(find_labelled([folder], lambda error: None), None):
        raise FileError(labelled.folder, "labelled already. Put new pictures in their own folder.")
    return folder / "labels.csv"


def write_draft(
    sheet: Path,
    inputs: Iterable[Input],
    readings: Readings,
    seating_for: Callable[[Path], Seating],
    progress: ProgressBar,
    report: Report,
) -> int:
    """Write a row for each picture and each state of a video with cards. Gives their number."""
    rows: list[list[object]] = []
    for found in inputs:
        try:
            rows += _rows(found, readings, seating_for(found.path), progress)
        except CheneyError as error:
            report(error)
        progress.advance()
    if rows:
        text = io.StringIO()
        csv.writer(text).writerows([["image", "cards", "order", "backs", "time"], *rows])
        write_atomically(sheet, "\ufeff" + text.getvalue())  # the mark tells Excel it is UTF-8
    return len(rows)


def _rows(
    found: Input, readings: Readings, seating: Seating, progress: ProgressBar
) -> Iterator[list[object]]:
    name = printable(found.relative.as_posix())
    name = name if name[0].isalpha() else f"./{name}"  # or a spreadsheet takes it for a formula
    if not found.is_video:
        yield _row(name, readings.of_picture(found.path, seating))
        return
    for seen in states_of(readings.pipeline(seating).play(Video(found.path).shots())):
        progress.within_video(seen.time or 0)
        if seen.table.sightings:
            yield _row(name, seen)


def _row(name: str, seen: Prediction) -> list[object]:
    table = seen.table
    time = "" if seen.time is None else f"{seen.time:.2f}"
    order = "true" if table.row and table.cards else "false"
    return [name, spell(table.cards) or "none", order, table.face_down, time]
