"""What a recording made by `live --record` adds to its labels."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from cheney.evaluate.labels.label import Label
from cheney.storage.recording import VIDEO, read_log
from cheney.tricks.notation import spell


def as_recorded(
    folder: Path, labels: list[Label], remark: Callable[[str], None], replay: bool
) -> list[Label]:
    """A recording's labels; with `replay`, moved from its stills onto its video."""
    logged = {state.image: state for state in read_log(folder)}
    pairs = [(label, logged.get(label.path)) for label in labels]
    if all(state and state.cards == spell(label.cards) for label, state in pairs):
        remark(f"{folder}: the labels are what cheney itself read. Correct any that are wrong.")
    return [
        replace(label, path=folder / VIDEO, time=state.time) if state and replay else label
        for label, state in pairs
    ]
