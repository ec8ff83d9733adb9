"""A saved live run, which can be replayed with `read` and scored with `evaluate`."""

import json
from dataclasses import dataclass
from datetime import datetime
from itertools import count, pairwise
from pathlib import Path

import cv2

from cheney.pipeline import Seating, SeatSource
from cheney.pipeline.lines import describe
from cheney.round.doubts import ADVICE
from cheney.storage.home import write_atomically
from cheney.storage.text import read_text
from cheney.tricks.results import Json
from cheney.vision.sources.film import Film
from cheney.vision.sources.inputs import FileError
from cheney.vision.sources.shots import Shot
from cheney.vision.table import ORDER_DOUBTS, Seat, View
from cheney.vision.track.settle import Settled

VERSION = 1
LOG, VIDEO = "read.jsonl", "video.avi"
_RATE = 15
_LARGEST_LOG = 50  # megabytes
_REPLAY_SLACK = 0.5
"""Seconds by which a replay may settle sooner than the run did."""


class RecordingFolder:
    """A new folder that is written as the run goes on, so a crash loses only the last moment.

    It holds `video.avi`, the raw picture; `read.jsonl`, a line for each settled state; and, in
    `images/` and `labels.jsonl`, each state's frame, labelled with what was read.
    """

    def __init__(self, parent: Path) -> None:
        self.folder = _new_folder(parent)
        self.video = Film(self.folder / VIDEO, _RATE)
        self._stills = count(1)

    def add_state(self, issued: Settled, shot: Shot, seating: Seating) -> None:
        """Save a state, with the frame that it was issued on."""
        table = issued.table
        image = f"images/{next(self._stills):04}.jpg"
        jpeg = cv2.imencode(".jpg", shot.frame, [cv2.IMWRITE_JPEG_QUALITY, 95])[1]
        write_atomically(self.folder / image, jpeg.tobytes())
        line = {
            "version": VERSION,
            "time": round(issued.time - self.video.skipped, 3),
            "image": image,
            "seat": seating.view.seat,
            "seat_known": seating.known,
            "mirrored": seating.view.mirrored,
            **describe(table),
            "doubts": [ADVICE[doubt] for doubt in table.doubts + table.row_doubts],
        }
        self._append(LOG, line)
        label = {
            "image": image,
            "cards": [str(card) for card in table.cards],
            "order": table.row is not None and ORDER_DOUBTS.isdisjoint(table.row_doubts),
            "backs": table.face_down,
            "labelled_by": "model",
        }
        self._append("labels.jsonl", label)

    def _append(self, name: str, fields: Json) -> None:
        with (self.folder / name).open("a", encoding="utf-8") as file:
            file.write(json.dumps(fields) + "\n")


@dataclass(frozen=True, slots=True)
class LoggedState:
    """One line of a recording's log."""

    time: float
    image: Path
    view: View
    seat_known: bool
    cards: str
    """What was read, in the cards' notation."""


def is_recording(folder: Path) -> bool:
    """Whether `live --record` made this folder."""
    return (folder / LOG).is_file() and (folder / VIDEO).is_file()


def read_log(folder: Path) -> list[LoggedState]:
    """Every state that a recording logged."""
    log, states = folder / LOG, []
    # What follows the last line end is nothing, or a line that was cut off in the writing.
    for number, line in enumerate(read_text(log, _LARGEST_LOG).split("\n")[:-1], 1):
        try:
            fields = json.loads(line)
            if fields["version"] > VERSION:
                raise FileError(log, "recorded by a newer cheney. Upgrade to read it.")
            view = View(Seat(fields["seat"]), bool(fields["mirrored"]))
            time, image = float(fields["time"]), folder / fields["image"]
            cards = " ".join(seen["card"] for seen in fields["cards"])
            states.append(LoggedState(time, image, view, fields.get("seat_known", True), cards))
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
            remedy = "Move this file away, and set the seat and the mirroring yourself."
            raise FileError(log, f"line {number}: damaged. {remedy}") from None
    return states


def recorded_seating(path: Path, seat: Seat | None = None, mirrored: bool | None = None) -> Seating:
    """How to read a picture or a video: as its recording states, or else from the bottom edge.

    A `seat` or `mirrored` that is given overrides that.
    """
    path = path.absolute()
    folder = path.parent if path.name == VIDEO else path.parent.parent
    needs_log = seat is None or mirrored is None
    states = read_log(folder) if needs_log and is_recording(folder) else []
    if path.name != VIDEO:
        # A still whose seat was not yet known has that of the next state for which it was.
        at = next((n for n, state in enumerate(states) if state.image == path), len(states))
        states = states[at:]
    known = [state for state in states if state.seat_known]
    if not known:
        return Seating(View(mirrored=bool(states) and states[-1].view.mirrored)).overridden(
            seat, mirrored
        )
    if path.name != VIDEO:
        return Seating(known[0].view, SeatSource.RECORDED).overridden(seat, mirrored)
    following = dict(pairwise(states))
    changes = tuple(
        (following[before].time - _REPLAY_SLACK, after.view.seat)
        for before, after in pairwise(known)
        if after.view.seat is not before.view.seat
    )
    view = View(known[0].view.seat, known[-1].view.mirrored)
    return Seating(view, SeatSource.RECORDED, changes=changes).overridden(seat, mirrored)


def _new_folder(parent: Path) -> Path:
    parent.mkdir(parents=True, exist_ok=True)
    stamp = datetime.now().strftime("%Y-%m-%d-%H%M%S")
    attempts = count(2)
    folder = parent / stamp
    while True:
        try:
            folder.mkdir()
        except FileExistsError:
            folder = parent / f"{stamp}-{next(attempts)}"
        else:
            return folder
