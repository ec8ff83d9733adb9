"""How the round is presented: all that the show knows besides the pipeline's snapshot."""

from dataclasses import dataclass, field, replace

from cheney.perform.lens import is_covered
from cheney.perform.row_photo import RowPhoto, photo_of
from cheney.perform.timing import Timing
from cheney.pipeline import Snapshot
from cheney.round import Act, Round
from cheney.round.events import Intake
from cheney.round.staging import Staging


@dataclass(frozen=True, slots=True)
class Presentation:
    """The performer's choices, and what is on the audience's screen. It knows no cards."""

    staging: Staging = field(default_factory=Staging)
    convention: str = ""
    """Its name."""
    asks_routine: bool = False
    asks_convention: bool = False
    aloud: bool = False
    """The audience's page speaks the reveal."""
    timing: Timing = field(default_factory=Timing)
    photo: RowPhoto | None = None
    blind: bool = False
    """The lens is covered, in a routine where the audience is told so."""

    def following(self, snapshot: Snapshot, now: float) -> "Presentation":
        """The presentation once the pipeline has given this snapshot."""
        round, shot = snapshot.round, snapshot.read_from
        timing = self.timing.following(round, self.staging.pace, now)
        photo = self.photo if timing.revealed or round.locked else photo_of(snapshot, self.photo)
        reads_minds = round.act in (Act.AUTO, Act.MAGICIAN) and not round.folding
        waits = reads_minds and round.intake is not Intake.TYPED and not round.cards.seen
        blind = waits and shot is not None and is_covered(shot.frame)
        return replace(self, timing=timing, photo=photo, blind=blind)

    def awaits_convention(self, round: Round) -> bool:
        """Whether no page may name a card yet, because the convention is only assumed."""
        return self.asks_convention and round.trick.uses_convention and not round.folding
