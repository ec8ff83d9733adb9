"""The running show: passes commands to the pipeline, and publishes its snapshots to the pages."""

import hmac
import threading
import time
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

from cheney.camera.calibration import Calibration
from cheney.camera.live import Driver, Live
from cheney.perform.commands import IgnoredError, event_of
from cheney.perform.controls import add_controls
from cheney.perform.gate import audience_view
from cheney.perform.performer_view import marks_of, performer_view
from cheney.perform.presentation import Presentation
from cheney.pipeline import Paused, Seating, SeatSource, SetHandling, SetSeating, Snapshot
from cheney.render.overlay import draw_overlay
from cheney.round import Handling, Round
from cheney.round.events import Intake, Out, Recast, Restarted, TrickChosen
from cheney.storage.conventions import choose_default, known_name, load_convention
from cheney.storage.settings import save_handling
from cheney.storage.staging import Staging, save_staging
from cheney.tricks.errors import CheneyError
from cheney.vision.sources.shots import Shot, SourceState
from cheney.vision.table import Frame
from cheney.web.channel import Command, CommandError
from cheney.web.keys import matches
from cheney.web.questions import add_questions
from cheney.web.server import Server

PERFORMER, AUDIENCE, OVERLAY = "/performer", "/", "/overlay"
_HERE = Path(__file__).parent
_PICTURE_SIDE = 960
_TIMER_SLACK = 0.05  # seconds; a timer may fire a clock tick early
_HARMLESS = ("intake", "number", "restart", "back")
"""The round's commands that reveal nothing, and so need not wait for the convention."""


def usual_intake(driver: Driver) -> Intake:
    """How the cards come unless the performer says otherwise: by hand if there is no camera."""
    return driver.snapshot.handling.intake if isinstance(driver, Live) else Intake.TYPED


class Stage:
    """Puts the two pages on a server. It has no lock but the driver's."""

    def __init__(self, server: Server, driver: Driver, presentation: Presentation) -> None:
        self._server, self._driver, self._presentation = server, driver, presentation
        self._calibration: Calibration | None = None
        server.static("/pages", _HERE / "pages")
        server.page(PERFORMER, _HERE / "performer.html")
        server.page(AUDIENCE, _HERE / "audience.html", public=True)
        server.page(OVERLAY, _HERE / "audience.html", public=True)
        self._performer = server.channel(f"{PERFORMER}/line", self._from_performer)
        self._audience = server.channel("/audience/line", self._from_clicker, public=True)
        self._audience.on_visit = self._performer.on_visit = self._refresh
        add_controls(server, self._from_control)
        add_questions(server, PERFORMER)
        self._refresh()

    def hear(self, snapshot: Snapshot) -> None:
        """Publish a snapshot to both pages."""
        now, before = time.monotonic(), self._presentation.timing
        self._presentation = presentation = self._presentation.following(snapshot, now)
        if presentation.timing.shown_at != before.shown_at:
            self._refresh_at(presentation.timing.shown_at)
            self._refresh_at(presentation.timing.hidden_at)
        if self._calibration and (reader := self._driver.pipeline.reader):
            self._calibration.hear(snapshot, reader.see)
        self._audience.publish(audience_view(snapshot.round, presentation).as_json())
        view = performer_view(
            snapshot, presentation, self._calibration, now, self._audience.devices, self._pass
        )
        self._performer.publish(asdict(view))

    def draw(self, shot: Shot) -> Frame:
        """The performer's picture. It needs no lock, as it reads only frozen values."""
        snapshot, table, answer = self._driver.snapshot, self._driver.snapshot.current, None
        round = snapshot.round
        if snapshot.settled and round.intake is Intake.TABLE and not self._calibration:
            table = round.cards.deal.table
            answer = None if self._presentation.awaits_convention(round) else marks_of(round)
        view = snapshot.view
        return draw_overlay(shot.frame, table, answer, view, panel=False, longest=_PICTURE_SIDE)

    @property
    def _pass(self) -> str:
        """What lets the audience's window send a clicker's keys. Unpairing changes it."""
        code = self._server.pairing.code(PERFORMER)
        return hmac.digest(code.encode(), b"clicker", "sha256").hex()

    def _refresh(self) -> None:
        with self._driver.lock:
            self.hear(self._driver.snapshot)

    def _refresh_at(self, moment: float) -> None:
        timer = threading.Timer(moment - time.monotonic() + _TIMER_SLACK, self._refresh)
        timer.daemon = True
        timer.start()

    def _from_clicker(self, command: Command) -> None:
        """Even a refusal could hint at the cards, so the audience's window is told none."""
        if command["do"] in ("advance", "back") and matches(command.get("pass"), self._pass):
            with self._driver.lock, suppress(CheneyError):
                if self._calibration is None:
                    self._from_performer({"do": command["do"]})

    def _from_control(self, command: Command) -> None:
        """A program is asked no question: like a command line, it plays the default convention."""
        with self._driver.lock:
            try:
                self._press(command)
            finally:
                self._refresh()

    def _from_performer(self, command: Command) -> None:
        with self._driver.lock:
            try:
                with suppress(IgnoredError):
                    self._carry_out(command)
            except OSError as error:
                raise CommandError(f"That holds, but was not saved: {error.strerror}.") from None
            finally:
                self._refresh()

    def _carry_out(self, command: Command) -> None:
        staging, round = self._presentation.staging, self._driver.snapshot.round
        match command:
            case {"do": "aloud", "value": bool(aloud)}:
                self._presentation = replace(self._presentation, aloud=aloud)
            case {"do": "stage", "name": str(name), "value": value}:
                self._restage(staging.setting(name, value))
            case {"do": "word", "scene": str(scene), "value": str(text)}:
                self._restage(staging.worded(round.act, scene, text))
            case {"do": "act"}:
                act = self._driver.send(event_of(command, round)).round.act
                if round.folding:  # which takes its cards from the table, whatever the setting
                    self._driver.send(Recast(act, usual_intake(self._driver)))
                self._presentation = replace(self._presentation, asks_routine=False)
                self._restage(replace(staging, routine=act))
            case {"do": "convention", "value": str(name)}:
                self._choose_convention(name)
            case {"do": "intake", "value": Intake.TABLE | Intake.SINGLY as intake}:
                handling = Handling.TABLE if intake == Intake.TABLE else Handling.IN_TURN
                self._driver.send(SetHandling(handling))
                self._driver.send(event_of(command, round))
                save_handling(handling)
            case {"do": "forget-seat"}:
                self._forget_seat()
            case {"do": "calibrate"}:
                self._begin_calibration()
            case {"do": name} if name in _HARMLESS or self._calibration:
                self._press(command)
            case _ if self._presentation.awaits_convention(round):
                raise CommandError("First say which system you use.")
            case _:
                self._press(command)

    def _press(self, command: Command) -> None:
        """Give the round a command. Raises `IgnoredError` if that changes nothing."""
        name, now, before = command["do"], time.monotonic(), self._driver.snapshot.round
        if objection := self._presentation.timing.objection(name, now):
            raise IgnoredError(objection)
        if self._calibration:
            after = self._end_calibration(self._calibration, name)
        else:
            lock_first = self._presentation.staging.lock_first
            after = self._driver.send(event_of(command, before, lock_first)).round
            if after == before:
                why = before.hitch.on_page() if name == "advance" and before.hitch else ""
                raise IgnoredError(f"That changes nothing now. {why}".strip())
        timing = self._presentation.timing.pressing(name, after, now)
        self._presentation = replace(self._presentation, timing=timing)
        if name == Out.OTHER_END and before.missed and before.intake is Intake.TABLE:
            self._forget_seat()  # it named a wrong card, and would do so again

    def _restage(self, staging: Staging) -> None:
        self._presentation = replace(self._presentation, staging=staging)
        save_staging(staging)

    def _choose_convention(self, name: str) -> None:
        if (known := known_name(name)) is None:
            raise CommandError("There is no such convention. Reload the page.")
        trick = replace(self._driver.snapshot.round.trick, convention=load_convention(known))
        self._driver.send(TrickChosen(trick))
        self._presentation = replace(self._presentation, convention=known, asks_convention=False)
        choose_default(known)

    def _forget_seat(self) -> None:
        self._driver.send(SetSeating(Seating(self._driver.snapshot.view, SeatSource.UNKNOWN)))

    def _begin_calibration(self) -> None:
        if self._driver.snapshot.state is not SourceState.LIVE:
            raise CommandError("Calibrating needs a live picture. Connect the camera first.")
        self._calibration = Calibration()
        self._driver.send(Paused(True))

    def _end_calibration(self, calibration: Calibration, command: str) -> Round:
        view = calibration.view if command == "advance" else None
        if view is None and command != "back":
            raise CommandError("Lay the four cards and save, or cancel the calibration.")
        self._calibration = None
        used = calibration.finding.table or self._driver.snapshot.current
        self._driver.send(Restarted(used.cards))
        if view:
            self._driver.send(SetSeating(Seating(view, SeatSource.STORED)))
        return self._driver.send(Paused(False)).round
