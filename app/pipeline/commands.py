"""What a pipeline can be told. A round's own events change only the performer's round."""

from dataclasses import dataclass

from cheney.pipeline.order import Seating
from cheney.round import Handling
from cheney.round.deal import Entry
from cheney.round.events import Event
from cheney.tricks.five_card.trick import Trick


@dataclass(frozen=True)
class SetSeating:
    """Read rows from this seat."""

    seating: Seating


@dataclass(frozen=True)
class FirstCard:
    """This card, at one end of the row in view, is the row's first."""

    card: Entry


@dataclass(frozen=True)
class SetHandling:
    """Take the cards as they lie on the table, or as they are shown in turn."""

    handling: Handling


@dataclass(frozen=True)
class SetTrick:
    """Play by these rules in the round, the lines and the deals alike."""

    trick: Trick


@dataclass(frozen=True)
class Paused:
    """Keep the camera's readings from the performer's round, or let them through again."""

    paused: bool


PipelineCommand = Event | SetSeating | FirstCard | SetHandling | SetTrick | Paused
