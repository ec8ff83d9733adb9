"""The values that come out of a pipeline."""

from dataclasses import dataclass, field

from cheney.pipeline.deal import Deal, Milestone
from cheney.pipeline.lines import Line
from cheney.pipeline.order import Seating
from cheney.round import Handling, Outcome, Round, words
from cheney.round.deal import InPlay
from cheney.round.position import Phase, Position, stopped
from cheney.vision.sources.shots import Shot, SourceState
from cheney.vision.table import Sighting, Table, View
from cheney.vision.track.settle import Settled

_WAITING = stopped(Phase.WAITING, words.MOVING)


@dataclass(frozen=True, slots=True, eq=False)
class Tracking:
    """What the source and the tracker know at one moment."""

    state: SourceState = SourceState.CONNECTING
    trouble: str | None = None
    """What to tell the user while the source is lost, or has not yet given a frame."""
    shot: Shot | None = None
    """The frame that was last given."""
    current: Table = field(default_factory=Table)
    """The last reading. It may flicker, so never answer from it."""
    settled: Settled | None = None
    """The state that stands. None while cards are changed, and while the picture is lost."""
    issued: Settled | None = None
    """A state that is new on this step."""
    time: float = 0.0
    view: View = field(default_factory=View)
    read_from: Shot | None = None
    """The frame that `current` was read from."""
    resting: tuple[tuple[Sighting, float], ...] = ()
    """Each named card that is believed to be there, and since when it has lain in its place."""


@dataclass(frozen=True, slots=True, eq=False)
class Snapshot(Tracking):
    """All that the pipeline knows after one step. Only `round` depends on the performer's taps."""

    seating: Seating = field(default_factory=Seating)
    handling: Handling = Handling.TABLE
    round: Round = field(default_factory=Round)
    """The performer's round, which has taken the camera's events and the commands."""
    line: Line | None = None
    """The line to print for this step."""
    outcome: Outcome = words.MOVING
    """The answer that the lines stand by now."""
    deal: Deal | None = None
    """The deal whose cards were last in view."""
    in_view: bool = False
    """Whether the state that stands belongs to `deal`."""
    happened: tuple[tuple[Milestone, Deal], ...] = ()
    """What happened on this step, in order."""
    in_play: InPlay = field(default_factory=InPlay)
    """The cards as they last settled, and the hand before them."""
    position: Position = _WAITING
    """What those cards amount to for a magician, whatever the act."""

    @property
    def table(self) -> Table:
        """The cards for the overlay to mark."""
        return self.settled.table if self.settled else self.current
