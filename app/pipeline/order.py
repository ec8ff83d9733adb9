"""Deciding which end of a row comes first."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto

from cheney.round.deal import Entry, RoundError
from cheney.tricks.cards import DOWN
from cheney.vision.sources.shots import Shot
from cheney.vision.table import Doubt, Seat, Table, View
from cheney.vision.track.settle import Settler

_OPPOSITE = {
    Seat.BOTTOM: Seat.TOP,
    Seat.TOP: Seat.BOTTOM,
    Seat.LEFT: Seat.RIGHT,
    Seat.RIGHT: Seat.LEFT,
}


class SeatSource(Enum):
    """Where the knowledge of the seat came from."""

    GIVEN = auto()
    """An option or an argument."""
    STORED = auto()
    """A calibration, or a recording's log."""
    ASSUMED = auto()
    """A picture, a video file or the demo is read as its viewer sees it."""
    UNKNOWN = auto()
    """A live camera with no calibration."""


@dataclass(frozen=True, slots=True)
class Seating:
    """How the camera sees the table, and how far that can be trusted."""

    view: View = field(default_factory=View)
    source: SeatSource = SeatSource.ASSUMED

    @property
    def known(self) -> bool:
        return self.source is not SeatSource.UNKNOWN


class RowOrder:
    """Puts each row in its true order, or marks it with a doubt about the order."""

    def __init__(self, seating: Seating) -> None:
        self.seating = seating

    def note(self, shot: Shot, tracker: Settler) -> None:
        """Take what the tracker knows after a reading."""

    def lose(self) -> None:
        """The picture is lost."""

    def ordered(self, table: Table) -> Table:
        """The table as the round should read it."""
        if self.seating.known or table.row is None:
            return table
        return replace(table, row_doubts=(*table.row_doubts, Doubt.ORDER_UNKNOWN))

    def choose_first(self, card: Entry, table: Table) -> None:
        """Take the performer's word for which end card of the row comes first."""
        row = [seen.card or DOWN for seen in table.row or () if seen.card or card == DOWN]
        if card not in row[:1] + row[-1:]:
            raise RoundError("The cards have changed meanwhile. Look again.")
        view = self.seating.view
        seat = view.seat if card == row[0] else _OPPOSITE[view.seat]
        self.seating = Seating(replace(view, seat=seat), SeatSource.STORED)
