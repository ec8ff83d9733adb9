"""Videos labelled with the states that they show, one JSON object a line."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cheney.evaluate.labels.jsonl import records
from cheney.evaluate.labels.label import Label, LabelError, label_from
from cheney.evaluate.labels.locating import FileFinder
from cheney.tricks.cards import AnyCard
from cheney.tricks.errors import CheneyError
from cheney.vision.sources.inputs import FileError, Report

CLIPS_FILE = "clips.jsonl"
_EXAMPLE = '{"clip": "a.mp4", "states": [{"from": 1, "to": 3, "cards": ["3S"]}]}'


@dataclass(frozen=True, slots=True)
class ClipState:
    """Seconds of a clip in which the same face-up cards are in view."""

    start: float
    end: float
    label: Label


@dataclass(frozen=True, slots=True)
class Clip:
    """The truth about one video."""

    path: Path
    states: tuple[ClipState, ...]
    all_cards: frozenset[AnyCard]
    """Every card that is ever face up."""


def read_clips(path: Path, report: Report) -> Iterator[Clip]:
    """The clips in the order of their lines. A bad line is reported and left out."""
    finder = FileFinder(path.parent)
    for place, fields in records(path):
        try:
            yield _clip(fields, finder)
        except CheneyError as error:
            report(FileError(path, f"{place}: {error}"))


def _clip(fields: object, finder: FileFinder) -> Clip:
    match fields:
        case {"clip": str(name), "states": list(listed), **more}:
            path, others = finder.find(name), more.get("all_cards") or []
        case _:
            raise LabelError(f"not a clip and its states. Write {_EXAMPLE} on one line.")
    states = sorted((_state(path, state) for state in listed), key=lambda state: state.start)
    cards = frozenset(label_from(path, {"cards": others}).cards)
    return Clip(path, tuple(states), cards.union(*(state.label.cards for state in states)))


def _state(path: Path, fields: object) -> ClipState:
    if not isinstance(fields, dict):
        raise LabelError(f"a state is not a JSON object. Write {_EXAMPLE}")
    first, last = (label_from(path, fields | {"time": fields.get(end)}) for end in ("from", "to"))
    if first.time is None or last.time is None or last.time < first.time:
        raise LabelError('a state needs "from" and a later "to", both in seconds.')
    return ClipState(first.time, last.time, first)
