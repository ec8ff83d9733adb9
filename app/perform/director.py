"""Carrying out the performer's commands. It has no server, clock or storage."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, Protocol

from cheney.camera.calibration import Calibration
from cheney.perform.commands import IgnoredError, event_of
from cheney.perform.performer_view import marks_of
from cheney.perform.presentation import Presentation
from cheney.pipeline import Paused, Seating, SeatSource, SetHandling, SetSeating, Snapshot
from cheney.pipeline.commands import PipelineCommand
from cheney.round import Handling, Outcome, Round
from cheney.round.events import Intake, Out, Recast, Restarted, TrickChosen
from cheney.round.staging import Staging
from cheney.tricks.errors import CheneyError
from cheney.tricks.five_card.convention import Convention
from cheney.vision.sources.shots import SourceState
from cheney.vision.table import Table
from cheney.vision.track.settle import Reader

_HARMLESS = ("intake", "number", "restart", "back")
"""The round's commands that reveal nothing, and so need not wait for the convention."""


class Commandable(Protocol):
    """A pipeline, or its driver."""

    @property
    def snapshot(self) -> Snapshot: ...

    def send(self, command: PipelineCommand, /) -> Snapshot: ...


class Director:
    """Keeps the presentation and any calibration in step with a pipeline."""

    def __init__(
        self, driver: Commandable, presentation: Presentation, usual_intake: Callable[[], Intake]
    ) -> None:
        self._driver, self._usual_intake = driver, usual_intake
        self.presentation = presentation
        self.calibration: Calibration | None = None

    def hear(self, snapshot: Snapshot, reader: Reader | None, now: float) -> None:
        """Follow the pipeline's latest step."""
        self.presentation = self.presentation.following(snapshot, now)
        if self.calibration and reader:
            self.calibration.hear(snapshot, reader.see)

    def overlay(self) -> tuple[Table, Outcome | None]:
        """The cards to mark on the performer's picture, and the answer to draw on them."""
        snapshot = self._driver.snapshot
        round = snapshot.round
        if not snapshot.settled or round.intake is not Intake.TABLE or self.calibration:
            return snapshot.current, None
        unasked = self.presentation.awaits_convention(round)
        return round.cards.deal.table, None if unasked else marks_of(round)

    def carry_out(self, command: Mapping[str, Any], now: float) -> None:
        """Obey the performer's page. Raises a `CheneyError` if that cannot be done."""
        staging, round = self.presentation.staging, self._driver.snapshot.round
        match command:
            case {"do": "aloud", "value": bool(aloud)}:
                self.presentation = replace(self.presentation, aloud=aloud)
            case {"do": "stage", "name": str(name), "value": value}:
                self._restage(staging.setting(name, value))
            case {"do": "word", "scene": str(scene), "value": str(text)}:
                self._restage(staging.worded(round.act, scene, text))
            case {"do": "act"}:
                act = self._driver.send(event_of(command, round)).round.act
                if round.folding:  # which takes its cards from the table, whatever the setting
                    self._driver.send(Recast(act, self._usual_intake()))
                self.presentation = replace(self.presentation, asks_routine=False)
                self._restage(replace(staging, routine=act))
            case {"do": "intake", "value": Intake.TABLE | Intake.SINGLY as intake}:
                handling = Handling.TABLE if intake == Intake.TABLE else Handling.IN_TURN
                self._driver.send(SetHandling(handling))
                self._driver.send(event_of(command, round))
            case {"do": "forget-seat"}:
                self._forget_seat()
            case {"do": "calibrate"}:
                self._begin_calibration()
            case {"do": name} if name in _HARMLESS or self.calibration:
                self.press(command, now)
            case _ if self.presentation.awaits_convention(round):
                raise CheneyError("First say which system you use.")
            case _:
                self.press(command, now)

    def press(self, command: Mapping[str, Any], now: float) -> None:
        """Give the round a command. Raises `IgnoredError` if that changes nothing."""
        name, before = command["do"], self._driver.snapshot.round
        if objection := self.presentation.timing.objection(name, now):
            raise IgnoredError(objection)
        if self.calibration:
            after = self._end_calibration(self.calibration, name)
        else:
            lock_first = self.presentation.staging.lock_first
            after = self._driver.send(event_of(command, before, lock_first)).round
            if after == before:
                why = before.hitch.on_page() if name == "advance" and before.hitch else ""
                raise IgnoredError(f"That changes nothing now. {why}".strip())
        timing = self.presentation.timing.pressing(name, after, now)
        self.presentation = replace(self.presentation, timing=timing)
        if name == Out.OTHER_END and before.missed and before.intake is Intake.TABLE:
            self._forget_seat()  # it named a wrong card, and would do so again

    def use_convention(self, name: str, convention: Convention) -> None:
        """Play by this convention from now on, and show it under this name."""
        trick = replace(self._driver.snapshot.round.trick, convention=convention)
        self._driver.send(TrickChosen(trick))
        self.presentation = replace(self.presentation, convention=name, asks_convention=False)

    def _restage(self, staging: Staging) -> None:
        self.presentation = replace(self.presentation, staging=staging)

    def _forget_seat(self) -> None:
        self._driver.send(SetSeating(Seating(self._driver.snapshot.view, SeatSource.UNKNOWN)))

    def _begin_calibration(self) -> None:
        if self._driver.snapshot.state is not SourceState.LIVE:
            raise CheneyError("Calibrating needs a live picture. Connect the camera first.")
        self.calibration = Calibration()
        self._driver.send(Paused(True))

    def _end_calibration(self, calibration: Calibration, command: str) -> Round:
        view = calibration.view if command == "advance" else None
        if view is None and command != "back":
            raise CheneyError("Lay the four cards and save, or cancel the calibration.")
        self.calibration = None
        used = calibration.finding.table or self._driver.snapshot.current
        self._driver.send(Restarted(used.cards))
        if view:
            self._driver.send(SetSeating(Seating(view, SeatSource.STORED)))
        return self._driver.send(Paused(False)).round
