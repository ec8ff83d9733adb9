"""Everything that can happen to a round."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from cheney.round.deal import Entry, Hand
from cheney.round.deciding import Act
from cheney.tricks.cards import AnyCard
from cheney.tricks.five_card.trick import Trick
from cheney.tricks.folding.views import PileView
from cheney.vision.table import Table

if TYPE_CHECKING:  # the tracker brings in OpenCV, which typed rehearsal does without
    from cheney.vision.track.settle import Settled


class Intake(StrEnum):
    """How the cards reach cheney."""

    TABLE = "table"
    SINGLY = "singly"
    TYPED = "typed"


class Handling(StrEnum):
    """How the cards are shown to the camera, and so what gives their order."""

    TABLE = "table"
    IN_TURN = "in-turn"

    @property
    def intake(self) -> Intake:
        return Intake.TABLE if self is Handling.TABLE else Intake.SINGLY


class Out(StrEnum):
    """A reading that the performer may fall back on."""

    BEST = "anyway"
    OTHER_END = "other-end"


@dataclass(frozen=True)
class TableSettled:
    """The camera sees this table at rest. `covered` says that a card is out of its sight."""

    table: Table
    covered: bool = False
    time: float = field(default=0, compare=False)


@dataclass(frozen=True)
class TableUnsettled:
    """The cards are moving, or the picture is lost and `trouble` says why."""

    trouble: str | None = None


@dataclass(frozen=True, eq=False)
class PilesSeen:
    """The cards on the lattice of the last whole grid, once they are at rest."""

    view: PileView
    table: Table
    to_pixels: NDArray[np.float64]
    """The homography from a column and a row."""


@dataclass(frozen=True)
class Signalled:
    """The performer's signal: reveal, turn an explanation's slide, or begin the next round."""

    lock_first: bool = False
    """A row that is not yet locked is locked instead of revealed."""


@dataclass(frozen=True)
class Locked:
    """Hold the row that is certain now, whatever happens to its cards."""


@dataclass(frozen=True)
class OutTaken:
    """Reveal an uncertain reading. `card` is the one on the button, in case it has changed."""

    out: Out
    card: AnyCard | None = None


@dataclass(frozen=True)
class CardNamed:
    """Reveal this card, on the performer's word."""

    card: AnyCard


@dataclass(frozen=True)
class Missed:
    """The card that was revealed is wrong: try again."""


@dataclass(frozen=True)
class Explained:
    """Begin to explain the revealed hand, or stop."""


@dataclass(frozen=True)
class NextRound:
    """Begin the next round, revealed or not."""


@dataclass(frozen=True)
class Undone:
    """Take back a slide, a reveal, a stall, a lock or a miss, or else the last card or step."""


@dataclass(frozen=True)
class Restarted:
    """Forget this round's cards. Those of `ignoring` do not count until they are cleared away."""

    ignoring: Hand = ()


@dataclass(frozen=True)
class Vouched:
    """Go on despite a doubt, on the performer's word."""


@dataclass(frozen=True)
class Corrected:
    """What the card at this index of `Round.cards.seen` really is."""

    place: int
    entry: Entry


@dataclass(frozen=True)
class Entered:
    """A card from the performer, in place of the camera."""

    entry: Entry


@dataclass(frozen=True)
class RowEntered:
    """The whole row of a hand that came a card at a time."""

    row: tuple[Entry, ...]


@dataclass(frozen=True)
class Recast:
    """Another act, or another way for the cards to come. A hand that was seen is kept."""

    act: Act
    intake: Intake


@dataclass(frozen=True)
class Renumbered:
    """The performer sets the round's number."""

    number: int


@dataclass(frozen=True)
class TrickChosen:
    """Play by other rules from now on, with the number and the signal that they have."""

    trick: Trick


@dataclass(frozen=True)
class ExtraSignal:
    """The coin's toss, or a variant's extra signal, for this round."""

    signal: str | None


@dataclass(frozen=True)
class CardChosen:
    """The card that a spectator wants hidden."""

    card: AnyCard


@dataclass(frozen=True)
class FoldChosen:
    """A step of the folding trick, or the audience's fold."""

    choice: str


CameraEvent = TableSettled | TableUnsettled
Event = (
    CameraEvent
    | PilesSeen
    | Signalled
    | Locked
    | OutTaken
    | CardNamed
    | Missed
    | Explained
    | NextRound
    | Undone
    | Restarted
    | Vouched
    | Corrected
    | Entered
    | RowEntered
    | Recast
    | Renumbered
    | TrickChosen
    | ExtraSignal
    | CardChosen
    | FoldChosen
)


def from_camera(settled: "Settled | None", trouble: str | None = None) -> CameraEvent:
    """The event for a state of the tracker, or for the lack of one."""
    return (
        TableSettled(settled.table, settled.covered, settled.time)
        if settled
        else TableUnsettled(trouble)
    )
