"""What the performer's page is told."""

from dataclasses import dataclass, field, replace
from enum import StrEnum, auto

from cheney.camera.calibration import Calibration
from cheney.perform.presentation import Presentation
from cheney.pipeline import Snapshot
from cheney.pipeline.order import describe
from cheney.round import Act, Declined, Outcome, Round
from cheney.round.cue import Cue, Tone
from cheney.round.events import Intake
from cheney.round.on_table import OnTable
from cheney.round.outcomes import Check
from cheney.round.patter import Pace, Patter
from cheney.round.position import Phase
from cheney.round.prompter import cue_for
from cheney.tricks.cards import JOKER
from cheney.tricks.five_card.mending import gentlest
from cheney.vision.sources.shots import SourceState

_NEEDS_THE_TABLE = (
    Phase.WAITING,
    Phase.FINISHED,
    Phase.DOUBTED,
    Phase.UNPLAYABLE,
    Phase.STRANGER,
    Phase.SPENT,
)
_NOT_LOOKING = Cue(Tone.WAIT, "Not looking", "Uncover the lens when the row is laid.")
_NOT_ASKED = Cue(Tone.WAIT, "One question first", "Say which system you use, on the lit page.")
_SEAT_UNKNOWN = "Your seat is not known yet. Deal a row, and cheney sees it or asks you."


class Standing(StrEnum):
    """Where the show stands, for the line above the buttons."""

    UNSAFE = auto()
    SAFE = auto()
    LOCKED = auto()
    STEPPING = auto()
    STALLING = auto()
    AGAIN = auto()
    BUILDING = auto()
    SHOWN = auto()
    EXPLAINING = auto()
    CALIBRATING = auto()


@dataclass(frozen=True, slots=True)
class Buttons:
    """What the controls at the foot of the page would do."""

    advance: str
    sure: bool = False
    """The signal would do what its label says."""
    back: str | None = None
    next: bool = False
    lock: bool = False


@dataclass(frozen=True, slots=True)
class CardSeen:
    """A card that can be corrected, under the heading of its group. None is an unread card."""

    group: str
    card: str | None


@dataclass(frozen=True, slots=True)
class TablePanel:
    """The part of the page with the picture, the cards that were read and the keypad."""

    needed: bool = True
    seen: tuple[CardSeen, ...] = ()
    marked: int | None = None
    """Which of `seen` a typed card replaces."""
    entering: bool = False
    extras: dict[str, str] = field(default_factory=dict)
    """The labels of the keypad's further keys."""


@dataclass(frozen=True, slots=True)
class SetUp:
    """What the Set-up dialog shows."""

    intake: Intake
    folding: bool
    seat: str
    pace: Pace
    table: bool
    lock_first: bool
    aloud: bool
    patter: Patter


@dataclass(frozen=True, slots=True)
class PerformerView:
    """The state of the performer's page."""

    round: int
    act: Act
    rules: str
    question: str | None
    """What must be asked first: "routine" or "convention"."""
    cue: Cue
    standing: Standing
    buttons: Buttons
    desk: TablePanel
    set_up: SetUp
    trouble: str | None
    loud: list[str]
    """The devices that speak to the audience, and so must not speak cues."""
    clicker_pass: str


def performer_view(
    snapshot: Snapshot,
    presentation: Presentation,
    calibration: Calibration | None,
    now: float,
    audience: list[str],
    clicker_pass: str,
) -> PerformerView:
    """The page's state. `audience` lists the devices that have the audience's page open."""
    round, staging, trick = snapshot.round, presentation.staging, snapshot.round.trick
    unasked = presentation.awaits_convention(round)
    if calibration:
        cue, standing, desk = calibration.cue(), Standing.CALIBRATING, TablePanel()
        buttons = Buttons("Save", calibration.view is not None, "Cancel")
    elif unasked:
        cue, standing, desk, buttons = _NOT_ASKED, Standing.UNSAFE, TablePanel(), Buttons("Reveal")
    else:
        standing = _standing(round, presentation, now)
        cue = _cue(snapshot, standing, presentation.blind)
        desk = _desk(round, cue)
        buttons = _buttons(round, standing, staging.lock_first)
    rules = [presentation.convention] * trick.uses_convention
    connecting = snapshot.state is SourceState.CONNECTING
    return PerformerView(
        round=trick.round,
        act=round.act,
        rules=", ".join(rules if trick.name == "classic" else [*rules, trick.name]),
        question="routine" if presentation.asks_routine else "convention" if unasked else None,
        cue=cue,
        standing=standing,
        buttons=buttons,
        desk=desk,
        set_up=SetUp(
            intake=round.intake,
            folding=round.folding is not None,
            seat=describe(snapshot.view) if snapshot.seating.known else _SEAT_UNKNOWN,
            pace=staging.pace,
            table=staging.table,
            lock_first=staging.lock_first,
            aloud=presentation.aloud,
            patter=staging.patter(round.act),
        ),
        trouble=snapshot.trouble or ("Waiting for the camera…" if connecting else None),
        loud=audience if presentation.aloud else [],
        clicker_pass=clicker_pass,
    )


def marks_of(round: Round) -> Outcome | None:
    """The answer to draw on the performer's picture, once the cue gives it too."""
    position, outcome = round.position, round.position.outcome
    drawn = position.phase in (Phase.READY, Phase.WRONG_ROW, Phase.FOLDING) or (
        position.layout and not round.cards.deal.left_lying
    )
    if not drawn or round.locked or isinstance(outcome, Declined):
        return None
    if isinstance(outcome, Check):
        return replace(outcome, verdict=gentlest(outcome.verdict, outcome.trick))
    return outcome


def _standing(round: Round, presentation: Presentation, now: float) -> Standing:
    if presentation.timing.is_building_up(now):
        return Standing.BUILDING
    if round.revealed:
        return Standing.EXPLAINING if round.slide else Standing.SHOWN
    if round.revelation:
        return Standing.LOCKED if round.locked else Standing.SAFE
    if round.stalling or round.missed:
        return Standing.STALLING if round.stalling else Standing.AGAIN
    return Standing.STEPPING if round.folding and round.folding.has_next_step else Standing.UNSAFE


def _cue(snapshot: Snapshot, standing: Standing, blind: bool) -> Cue:
    round = snapshot.round
    cue = cue_for(round)
    if cue.ends and snapshot.seating.moved:
        return replace(cue, detail="The camera may have moved. Tap the card that comes first.")
    if round.revealed and standing is Standing.BUILDING:
        return Cue(Tone.WAIT, "Building up", cue.detail, card=cue.card)
    if blind and not (round.revealed or round.locked):
        return replace(_NOT_LOOKING, outs=cue.outs)
    return cue


def _desk(round: Round, cue: Cue) -> TablePanel:
    cards, folding, lost = round.cards, round.folding, round.no_picture is not None
    closed = round.revealed or round.locked or (folding and not folding.unfolded)
    by_hand = round.intake is not Intake.TABLE or lost
    # The keypad starts from a hand that is still in play, or from nothing.
    finished = round.position.phase is Phase.FINISHED
    stale = finished or (lost and isinstance(cards, OnTable) and not cards.hand)
    seen = [] if closed or stale else cards.seen
    extras = {"JK": "Joker"} if JOKER in round.trick.deck else {}
    if round.trick.turns_cards and by_hand:
        extras["down"] = "Face down"
    return TablePanel(
        needed=round.position.phase in _NEEDS_THE_TABLE and not cue.ends,
        seen=tuple(CardSeen(one.group, str(one.card) if one.card else None) for one in seen),
        marked=cards.least_sure if seen and isinstance(cards, OnTable) else None,
        entering=by_hand and not (closed or folding),
        extras=extras,
    )


def _buttons(round: Round, standing: Standing, lock_first: bool) -> Buttons:
    idle = (Standing.UNSAFE, Standing.STALLING, Standing.AGAIN, Standing.BUILDING)
    return Buttons(
        advance=_advance_label(round, lock_first),
        sure=standing not in idle,
        back=_back_label(round),
        next=not round.revealed,
        lock=round.can_lock and not lock_first,
    )


def _advance_label(round: Round, lock_first: bool) -> str:
    if round.revealed and round.slide:
        return "Done" if round.slide == len(round.revealed.slides) else "Next slide"
    if round.revealed:
        return "Next round"
    if round.folding and round.folding.has_next_step:
        return "All folded" if round.folding.guide.step == "fold" else "Next step"
    return "Lock" if lock_first and not (round.locked or round.folding) else "Reveal"


def _back_label(round: Round) -> str | None:
    if round.slide:
        return "Back"
    if round.revealed or round.stalling:
        return "Take back"
    if round.locked:
        return "Unlock"
    if round.missed:
        return "Take back"
    if round.folding:
        return "Back" if round.folding.guide.done or round.folding.judged else None
    return "Undo" if round.intake is not Intake.TABLE and round.cards.seen else None
