"""One more driver of the pipeline: the whole show on one screen."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from cheney.perform.commands import IgnoredError
from cheney.perform.director import Director
from cheney.perform.gate import audience_view
from cheney.perform.performer_view import performer_view
from cheney.perform.presentation import Presentation
from cheney.pipeline import Pipeline, Seating, SeatSource, SetSeating, Snapshot
from cheney.render.overlay.captions import Mark, marks_for
from cheney.render.overlay.style import with_signs
from cheney.round import Act, Round
from cheney.round.events import Intake, Recast
from cheney.tricks.finder.examples import parse_example
from cheney.tricks.finder.interview import described, next_step
from cheney.tricks.five_card.convention import PRESETS
from cheney.tricks.five_card.convention_file import from_fragment, to_fragment
from cheney.tricks.results import Json
from cheney.vision.sources.shots import Shot
from cheney.vision.table import Frame
from cheney.vision.track.settle import Reader
from pocket.worker.glance import CueKeeper
from pocket.worker.spectator import AutoSignal, hint

_RESUMING = "Starting the camera…"
_HOLDERS, _UNKNOWN = Seating(source=SeatSource.GIVEN), Seating(source=SeatSource.UNKNOWN)


class Phone:
    """Takes frames and the page's commands, and gives the page's state. It has no I/O or clock."""

    def __init__(self, reader: Reader) -> None:
        self._pipeline = pipeline = Pipeline(reader, Round(), _HOLDERS)
        pipeline.send(Recast(Act.MAGICIAN, pipeline.snapshot.round.intake))
        self._director = Director(
            pipeline, Presentation(asks_convention=True), lambda: pipeline.snapshot.handling.intake
        )
        self._auto_signal, self._cue_keeper = AutoSignal(), CueKeeper()
        self._backstage = False
        self._held = True
        """The camera sees the cards from the seat of whoever holds it."""

    def see(self, shot: Shot, now: float) -> Json | None:
        """Take a frame. None if the page has nothing new to show."""
        before = self._pipeline.snapshot
        if before.round.intake is Intake.TYPED and not before.round.standing_in:
            # Nothing is read while the keypad is chosen, so that no tap waits for a reading.
            if before.trouble != _RESUMING:
                self._pipeline.lose(_RESUMING)
            return None
        snapshot = self._pipeline.see(shot)
        if self._on_stage and self._auto_signal.is_due(snapshot):
            with suppress(IgnoredError):  # the last card is still being revealed
                self._director.press({"do": "advance"}, now)
                self._auto_signal.note(snapshot.round)
        elif (
            snapshot.read_from is not shot and not snapshot.line and snapshot.round == before.round
        ):
            return None
        return self._state(now, snapshot)

    def still(self, frame: Frame) -> Json:
        """The line that `cheney read --json` gives for a picture, without its source."""
        line = self._pipeline.still(frame).line
        assert line
        return line.as_json()

    def obey(self, command: Mapping[str, Any], now: float) -> Json:
        """Answer a question of the page's, or else carry out a command and give the state."""
        step = None
        match command:
            case {"do": "conventions"}:
                return {name: described(preset) for name, preset in PRESETS.items()}
            case {"do": "find", "examples": list(examples)}:
                return next_step(list(map(parse_example, examples)), to_fragment)
            case {"do": "convention", "value": str(fragment)}:
                self._director.use_convention(*from_fragment(fragment))
            case {"do": "lose", "value": str(trouble)}:
                step = self._pipeline.lose(trouble)
            case {"do": "held", "value": bool(held)}:
                self._held = held
                self._pipeline.send(SetSeating(_HOLDERS if held else _UNKNOWN))
            case {"do": "backstage", "value": bool(backstage)}:
                self._backstage = backstage
            case {"do": "refresh"}:
                pass
            case _:
                before = self._pipeline.snapshot.round
                with suppress(IgnoredError):
                    self._director.carry_out(command, now)
                after = self._pipeline.snapshot.round
                if after.revealed and not before.revealed:
                    self._auto_signal.note(before)
                    self._backstage = False  # a reveal is for the spectator
                elif after.slide and not before.slide:
                    self._backstage = False
                if self._held and not self._pipeline.snapshot.seating.known:
                    # An out has put the seat in doubt, but the next holder brings their own.
                    self._pipeline.send(SetSeating(_HOLDERS))
        return self._state(now, step)

    @property
    def _on_stage(self) -> bool:
        """Whether a spectator may be looking at the screen."""
        director, round = self._director, self._pipeline.snapshot.round
        busy = director.calibration or director.presentation.awaits_convention(round)
        return round.act is Act.MAGICIAN and not (self._backstage or busy)

    def _state(self, now: float, step: Snapshot | None) -> Json:
        """`step` is the one whose line, if any, is to be logged."""
        snapshot, director = self._pipeline.snapshot, self._director
        director.hear(snapshot, self._pipeline.reader, now)
        round, presentation = snapshot.round, director.presentation
        view = performer_view(snapshot, presentation, director.calibration, now, [], "")
        cue, desk = self._cue_keeper.shown(round, view.cue), view.desk
        on_stage, timing = self._on_stage, presentation.timing
        if on_stage and (round.cards.hand or not desk.entering):
            desk = replace(desk, seen=(), marked=None)  # a hand holds the hidden card
        changes_at = [moment for moment in (timing.shown_at, timing.hidden_at) if moment > now]
        return {
            **asdict(replace(view, desk=desk)),
            "cue": None if on_stage else asdict(cue),
            "can_undo": view.desk.entering and bool(view.desk.seen),
            "audience": audience_view(round, presentation).as_json() if on_stage else None,
            "hint": hint(snapshot) if on_stage else "",
            "marks": [] if on_stage else list(map(_drawn, marks_for(*director.overlay()))),
            "handling": snapshot.handling.intake,
            "rotates": round.trick.follows_round,
            "refresh_in": changes_at[0] - now if changes_at else None,
            "line": step and step.line and {"source": "browser", **step.line.as_json()},
        }


def _drawn(mark: Mark) -> Json:
    """What the page draws on a card in the live picture."""
    seen = mark.seen
    return {
        "outline": [[round(x), round(y)] for x, y in seen.outline],
        "anchor": [round(length) for length in seen.anchor],
        "colour": f"#{bytes(mark.colour[::-1]).hex()}",
        "word": f"{mark.word} {mark.note}".strip(),
        "name": with_signs(str(seen.card or "")),
    }
