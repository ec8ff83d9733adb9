"""Two guided views that listen to the camera: checking the set-up, and a first round."""

from dataclasses import dataclass
from enum import StrEnum

from cheney.camera.calibration import Calibration
from cheney.camera.live import Listener, Live
from cheney.demo.table import DrawnTable
from cheney.pipeline import FirstCard, Handling, Seating, SeatSource, SetSeating, Snapshot
from cheney.pipeline.order import describe
from cheney.round import Act
from cheney.round.cue import Cue
from cheney.round.events import Signalled
from cheney.round.in_turn import InTurn
from cheney.round.prompter import cue_for
from cheney.tricks.notation import parse_card, parse_cards, spell
from cheney.vision.table import ORDER_DOUBTS, Doubt
from cheney.web.channel import Command, CommandError

NOT_NOW = "That cannot be done now. Reload the page."
_CALIBRATION_ROW = ("AS", "2H", "3C", "4D")
_EXAMPLE_HAND = parse_cards("9S 7C 3S AH KD")


@dataclass(frozen=True, slots=True)
class CheckState:
    """What the set-up check has found."""

    row: tuple[str, ...]
    read: bool
    advice: str | None
    warnings: tuple[str, ...]
    seat: str | None


class SetupCheck:
    """Judges light, focus and distance on four cards, and finds the seat from their order."""

    def __init__(self, live: Live, store: Listener) -> None:
        """`store` saves a snapshot's calibration, if that has changed since its last call."""
        self._live, self._store = live, store
        store(live.snapshot)
        self._calibration = Calibration()
        live.subscribe(lambda snapshot: self._calibration.hear(snapshot, live.recogniser.see))

    def obey(self, command: Command) -> None:
        """Save the view that was found."""
        if command["do"] != "go-on" or (view := self._calibration.view) is None:
            raise CommandError("Lay the four cards first.")
        self._store(self._live.send(SetSeating(Seating(view, SeatSource.STORED))))

    def state(self) -> CheckState:
        finding, view = self._calibration.finding, self._calibration.view
        read, seat = finding.table is not None, describe(view) if view else None
        return CheckState(_CALIBRATION_ROW, read, finding.advice, finding.warnings, seat)


class NextStep(StrEnum):
    """What the first round's button does."""

    DEAL = "deal"
    LAY = "lay"
    REVEAL = "reveal"


@dataclass(frozen=True, slots=True)
class WorkedHand:
    """A hand for a newcomer to lay, with the working."""

    hand: tuple[str, ...]
    hidden: str
    row: tuple[str, ...]
    working: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class FirstRoundState:
    """How the first round stands."""

    as_magician: bool
    one_by_one: bool
    drawn: bool
    example: WorkedHand
    cue: Cue
    so_far: tuple[str, ...]
    """The cards that have been taken, if they come one by one."""
    dealt: bool
    doubted: bool
    """The camera is in doubt, which a check of the set-up might cure."""
    ends: tuple[str, ...]
    """The row's two end cards, while it is not known which is first."""
    action: NextStep | None
    revealed: str | None
    title: str | None


def act_to_teach(routine: Act | None) -> Act:
    """The act in which to play a first round, for the routine that Perform opens on."""
    return Act.ASSISTANT if routine in (Act.ASSISTANT, Act.CHECK, Act.AUTO) else Act.MAGICIAN


class FirstRound:
    """One round of the classic trick. With drawn cards, its button deals and lays them."""

    def __init__(self, live: Live) -> None:
        self._live = live
        self._table = live.source if isinstance(live.source, DrawnTable) else None
        self._last_step: NextStep | None = None
        trick = live.snapshot.round.trick
        self._layout = layout = trick.hide(_EXAMPLE_HAND)
        self._example = WorkedHand(
            tuple(map(str, _EXAMPLE_HAND)),
            str(layout.hidden),
            tuple(map(str, layout.cards)),
            tuple(trick.explain_hiding(layout)),
        )

    def obey(self, command: Command) -> None:
        """Take the next step, or the user's word for the row's first card."""
        with self._live.lock:
            match command, self._next_step(self._live.snapshot):
                case {"do": "first-card", "card": str(card)}, _:
                    self._live.send(FirstCard(parse_card(card)))
                case {"do": "go-on"}, NextStep.REVEAL:
                    self._live.send(Signalled())
                case {"do": "go-on"}, step if step and self._table:
                    layout = self._live.snapshot.round.position.layout or self._layout
                    self._table.lay(spell(_EXAMPLE_HAND if step is NextStep.DEAL else layout.cards))
                    self._last_step = step
                case {"do": "go-on"}, _:
                    pass  # a second press
                case _:
                    raise CommandError(NOT_NOW)

    def state(self) -> FirstRoundState:
        snapshot = self._live.snapshot
        round, hitch = snapshot.round, snapshot.round.hitch
        return FirstRoundState(
            as_magician=round.act is Act.MAGICIAN,
            one_by_one=snapshot.handling is Handling.IN_TURN,
            drawn=self._table is not None,
            example=self._example,
            cue=cue_for(round),
            so_far=tuple(map(str, round.cards.entries)) if isinstance(round.cards, InTurn) else (),
            dealt=round.cards.hand is not None,
            doubted=hitch is not None and isinstance(hitch.code, Doubt),
            ends=tuple(map(str, hitch.cards)) if hitch and hitch.code in ORDER_DOUBTS else (),
            action=self._next_step(snapshot),
            revealed=str(round.revealed.cards[0]) if round.revealed else None,
            title=round.revealed.title if round.revealed else None,
        )

    def _next_step(self, snapshot: Snapshot) -> NextStep | None:
        round = snapshot.round
        if round.revealed:
            return None
        if round.revelation:
            return NextStep.REVEAL
        if self._table is None or self._last_step is NextStep.LAY:
            return None
        if round.act is Act.MAGICIAN or round.position.layout:
            return NextStep.LAY
        return None if self._last_step else NextStep.DEAL
