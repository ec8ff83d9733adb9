"""All that cheney remembers of a round, and what follows from it."""

from dataclasses import dataclass, field
from functools import cached_property

from cheney.round import events as on
from cheney.round import words
from cheney.round.deal import Hand, InPlay, has_row
from cheney.round.deciding import Act
from cheney.round.events import Intake
from cheney.round.folding import FoldingAct
from cheney.round.in_turn import InTurn
from cheney.round.ledger import Ledger
from cheney.round.on_table import OnTable
from cheney.round.outcomes import Check, Declined, Folding, Outcome, Reveal
from cheney.round.outs import find_outs
from cheney.round.position import Phase, Position, assess, stopped
from cheney.round.refusals import Refusal
from cheney.round.revelation import Revelation
from cheney.tricks.cards import AnyCard
from cheney.tricks.five_card.trick import Trick
from cheney.tricks.five_card.variants import CLASSIC
from cheney.tricks.folding.grid import ACES, Group
from cheney.tricks.folding.guide import Guide


@dataclass(frozen=True)
class RoundState:
    """The round being played, and what it amounts to.

    Only the performer sets `revealed`: by `Signalled`, or on a stall by an out.
    """

    trick: Trick = CLASSIC
    """With this round's number and extra signal."""
    act: Act = Act.AUTO
    group: Group = ACES
    intake: Intake = Intake.TABLE
    camera: on.CameraEvent = field(default_factory=on.TableUnsettled)
    """The camera's last word."""
    cards: OnTable | InTurn = field(default_factory=OnTable)
    folding: FoldingAct | None = None
    ledger: Ledger = field(default_factory=Ledger)
    chosen: AnyCard | None = None
    revealed: Revelation | None = None
    stalling: bool = False
    locked: Position | None = None
    """The position that the performer holds, whatever the camera sees since."""
    missed: Hand = ()
    """The cards that were revealed in this round, and were wrong."""
    slide: int = 0
    """Which slide of the explanation is shown, from 1."""
    standing_in: bool = False
    """The cards come by hand only because the camera was lost."""
    resumed: bool = False
    """The camera has taken over again."""

    def __post_init__(self) -> None:
        if self.act is Act.FOLDING and self.folding is None:
            object.__setattr__(self, "folding", FoldingAct(Guide(self.group)))

    @cached_property
    def position(self) -> Position:
        """What the cards amount to, as they last lay at rest."""
        if self.revealed:
            return stopped(Phase.REVEALED, words.REVEALED)
        if self.folding:
            return self.folding.position
        if self.locked:
            return self.locked
        # Cards that come one by one are given on purpose: only a change of meaning bars them.
        barring = isinstance(self.cards, OnTable) or self.trick.follows_round
        if barring and self.ledger.is_spent(self.cards.deal, self.trick):
            return stopped(Phase.SPENT, words.SPENT)
        position = assess(self.cards.deal, self.trick, self.act, self.chosen)
        return self._after_the_row(position) if self.ledger.row and self.cards.hand else position

    def _after_the_row(self, position: Position) -> Position:
        """Once a hand's row was laid rightly, only another row, or another try, is cued."""
        table = self.cards.deal.table
        is_part = len(table.sightings) - table.face_down < self.trick.row_size
        is_over = is_part or position.phase in (Phase.HAND, Phase.ASKING)
        if has_row(table, self.trick) or not is_over:
            return position
        if position.phase is Phase.STRANGER:  # the first cards of the next deal
            position = assess(InPlay(table), self.trick, self.act)
        return Position(Phase.FINISHED, position.outcome, words.FINISHED)

    @property
    def unseen(self) -> Declined | None:
        """Why the camera cannot confirm the position just now."""
        if self.locked:
            return None
        if isinstance(self.cards, InTurn):
            return self.cards.problem
        if isinstance(self.camera, on.TableUnsettled):
            return self.no_picture or words.MOVING
        return words.COVERED if self.camera.covered else None

    @property
    def no_picture(self) -> Declined | None:
        """The camera's trouble, while its picture is lost."""
        trouble = self.camera.trouble if isinstance(self.camera, on.TableUnsettled) else None
        return Declined(Refusal.NO_PICTURE, text=trouble) if trouble else None

    @property
    def hitch(self) -> Declined | None:
        """Why the signal would not reveal, and the way on. None when it would."""
        position = self.position
        if position.reading and position.reading.hidden in self.missed:
            return words.MISSED
        return position.hitch or (None if self.folding else self.unseen)

    @property
    def revelation(self) -> Revelation | None:
        """What the signal would show the audience."""
        if self.hitch:
            return None
        if reading := self.position.reading:
            return Revelation.of_reading(reading, self.trick)
        return Revelation.of_folding(self.folding) if self.folding else None

    @property
    def can_lock(self) -> bool:
        """Whether a row is certain, and not yet locked."""
        return not (self.hitch or self.locked or self.folding)

    @property
    def stuck(self) -> bool:
        """Whether the audience waits for a card that the signal would not reveal."""
        waiting = (self.stalling or self.missed) and not (self.revealed or self.folding)
        return bool(waiting and self.hitch)

    @property
    def outs(self) -> dict[on.Out, Revelation]:
        """The readings to fall back on. Covered and spent cards give none."""
        if not self.stuck or self.unseen == words.COVERED or self.position.phase is Phase.SPENT:
            return {}
        outs = find_outs(self.cards.deal, self.trick, self.ledger.row, self.position.layout)
        return {out: one for out, one in outs.items() if one.cards[0] not in self.missed}

    @property
    def outcome(self) -> Outcome:
        """The answer to the table in view, in the part that the act plays."""
        position, outcome, unseen = self.position, self.position.outcome, self.unseen
        if isinstance(outcome, Folding) and outcome.progress:  # it outlasts the hands at work
            return self.no_picture or outcome
        if self.intake is Intake.SINGLY:
            unseen = self.no_picture or unseen
        if unseen and (unseen != words.COVERED or isinstance(outcome, Reveal | Check)):
            return unseen
        if isinstance(outcome, Check) and self.act in (Act.ASSISTANT, Act.MAGICIAN):
            if position.reading is None:
                return position.hitch or outcome
            reveal = Reveal(position.reading, self.trick, outcome.slots)
            return reveal if self.act is Act.MAGICIAN else words.ROW_LAID
        return outcome
