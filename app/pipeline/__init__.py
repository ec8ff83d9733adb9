"""From frames and commands to snapshots. Every use of the camera listens to a `Pipeline`."""

from cheney.pipeline.commands import FirstCard, Paused, SetHandling, SetSeating, SetTrick
from cheney.pipeline.deal import Deal, Milestone, RestingRow
from cheney.pipeline.lines import Line
from cheney.pipeline.order import Seating, SeatSource
from cheney.pipeline.pipeline import Pipeline
from cheney.pipeline.snapshot import Snapshot
from cheney.round import Handling

__all__ = [
    "Deal",
    "FirstCard",
    "Handling",
    "Line",
    "Milestone",
    "Paused",
    "Pipeline",
    "RestingRow",
    "SeatSource",
    "Seating",
    "SetHandling",
    "SetSeating",
    "SetTrick",
    "Snapshot",
]
