"""The show as it runs: a round, fed by the camera and the pages, and published to both pages."""

import hmac
import threading
import time
from dataclasses import asdict, replace
from pathlib import Path

from starlette.responses import JSONResponse

from cheney.camera.calibration import Calibration, calibrate
from cheney.camera.live import Live, Status
from cheney.perform.controls import add_controls
from cheney.perform.gate import audience_view
from cheney.perform.lens import is_covered
from cheney.perform.orders import event_of
from cheney.perform.row_photo import RowPhoto
from cheney.perform.views import marks_of, performer_view
from cheney.render.overlay import draw_overlay
from cheney.round import Act, Declined, Outcome, Round
from cheney.round.cue import Choice, Cue, Tone
from cheney.round.deal import is_clear
from cheney.round.deciding import row_of
from cheney.round.events import Intake, Restarted, TableUnsettled, from_camera
from cheney.round.position import Phase
from cheney.round.prompter import NO_PICTURE, NOT_LOOKING, cue_for
from cheney.round.words import CALIBRATE
from cheney.storage.seating import describe, remember
from cheney.storage.staging import Staging, save_staging
from cheney.vision.sources.shots import Shot, SourceState
from cheney.vision.table import Frame, Table, View
from cheney.web.channel import Command, CommandError
from cheney.web.keys import matches
from cheney.web.qr import phone_links
from cheney.web.server import Server

PERFORMER, AUDIENCE, OVERLAY = "/performer", "/", "/overlay"
_HERE = Path(__file__).parent
_CLICKER = ("advance", "back")
_PICTURE_SIDE = 960
_SECONDS_BETWEEN_CALIBRATIONS = 0.4


class Stage:
    """Puts the two pages on a server. `hear` and `draw` are for the live loop to call."""

    def __init__(
        self,
        server: Server,
        live: Live | None,
        round: Round,
        staging: Staging,
        rules: str,
        camera: str,
        seated: bool,
    ) -> None:
        """`rules` names the convention. `camera` is the calibration's key; `seated`, it has one."""
        self._server, self._live, self._round, self._staging = server, live, round, staging
        self._rules, self._camera, self._seated = rules, camera, seated
        self._lock = threading.Lock()
        self._status = Status() if live else Status(SourceState.LOST)
        self._covered = self._aloud = False
        self._calibration: Calibration | None = None
        self._calibrated_at = float("-inf")
        self._marks: tuple[Table, Outcome | None] = Table(), None
        self._photo: RowPhoto | None = None
        server.static("/pages", _HERE / "pages")
        server.page(PERFORMER, _HERE / "performer.html")
        server.page(AUDIENCE, _HERE / "audience.html", public=True)
        server.page(OVERLAY, _HERE / "audience.html", public=True)
        server.get(f"{PERFORMER}/phone", lambda _: JSONResponse(phone_links(server, PERFORMER)))
        self._performer = server.channel(f"{PERFORMER}/line", self._obey)
        self._audience = server.channel("/audience/line", self._obey_clicker, public=True)
        self._audience.on_visit = self._performer.on_visit = self._refresh
        self._refresh()
        add_controls(server, self._obey)

    def hear(self, status: Status) -> None:
        """Take a reading, or a change in the camera's state."""
        shot, calibration, finding = status.shot, self._calibration, None
        if (
            self._live
            and shot
            and calibration
            and shot.time >= self._calibrated_at + _SECONDS_BETWEEN_CALIBRATIONS
        ):
            self._calibrated_at = shot.time
            finding = calibrate(shot.frame, self._live.recogniser.see)
        with self._lock:
            self._status = status
            self._covered = shot is not None and is_covered(shot.frame)
            if calibration and finding:
                calibration.note(finding)
            if self._calibration is None:
                if status.issued:
                    self._round = self._round.after(from_camera(status.issued))
                self._round = self._round.after(from_camera(status.settled, status.trouble))
            self._publish()

    def draw(self, shot: Shot) -> Frame:
        """The performer's picture."""
        marks, view = self._marks, self._view
        return draw_overlay(shot.frame, *marks, view, panel=False, longest=_PICTURE_SIDE)

    @property
    def _view(self) -> View:
        return self._live.view if self._live else View()

    @property
    def _pass(self) -> str:
        """What lets the audience's window send a clicker's keys. Unpairing changes it."""
        return hmac.digest(self._server.token.encode(), b"clicker", "sha256").hex()

    def _carry_out(self, command: Command) -> None:
        event = event_of(command, self._round, time.monotonic(), self._staging.lock_first)
        self._round = self._round.after(event)
        if command["do"] == "act":
            self._staging = replace(self._staging, routine=self._round.act)

    def _refresh(self) -> None:
        with self._lock:
            self._publish()

    def _obey_clicker(self, command: Command) -> None:
        """Even the refusals of a round could hint at its cards, so none is passed on."""
        if command["do"] in _CLICKER and matches(command.get("pass"), self._pass):
            with self._lock:
                if self._calibration is None:
                    self._carry_out({"do": command["do"]})
                    self._publish()

    def _obey(self, command: Command) -> None:
        with self._lock:
            staging = self._staging
            try:
                match command:
                    case {"do": "aloud", "value": bool(aloud)}:
                        self._aloud = aloud
                    case {"do": "stage", "name": str(name), "value": value}:
                        self._staging = staging.setting(name, value)
                    case {"do": "word", "scene": str(scene), "value": str(text)}:
                        self._staging = staging.worded(self._round.act, scene, text)
                    case {"do": "calibrate"}:
                        self._begin_calibration()
                    case _ if self._calibration:
                        self._end_calibration(self._calibration, command["do"])
                    case _:
                        self._carry_out(command)
            finally:
                self._publish()
            if self._staging != staging:
                _save(self._staging)

    def _begin_calibration(self) -> None:
        if self._status.state is not SourceState.LIVE:
            raise CommandError("Calibrating needs a live picture. Connect the camera first.")
        self._calibration = Calibration()

    def _end_calibration(self, calibration: Calibration, command: str) -> None:
        view = calibration.view if command == "advance" else None
        if view is None and command != "back":
            raise CommandError("Lay the four cards and save, or cancel the calibration.")
        self._calibration = None
        used = calibration.finding.table or self._status.current
        self._round = self._round.after(TableUnsettled()).after(Restarted(used.cards))
        if view and self._live:
            self._live.view, self._seated = view, True
            remember(self._camera, view)

    def _publish(self) -> None:
        round, status = self._round, self._status
        blind = self._covered and round.act in (Act.AUTO, Act.MAGICIAN) and not round.cards.seen
        blind = blind and round.intake is not Intake.TYPED and not round.folding
        cue = self._cue(blind)
        on_table = status.settled and round.intake is Intake.TABLE and not self._calibration
        table = round.cards.deal.table if on_table else status.current
        self._marks = table, marks_of(round) if on_table else None
        self._photograph()
        staging, lost = self._staging, status.state is SourceState.LOST
        scene = audience_view(round, staging, blind, self._aloud, self._photo)
        self._audience.publish(scene)
        state = performer_view(round, cue, lost, staging.lock_first)
        if self._calibration:
            state |= {"advance": "Save", "sure": bool(self._calibration.view), "back": "Cancel"}
            state |= {"seen": [], "marked": None, "entering": False, "desk": True}
            state |= {"safe": False, "lockable": False, "locked": False}
        self._performer.publish(
            state
            | {
                "scene": scene["scene"],
                "rules": self._rules,
                "trouble": _trouble(status),
                "seat": describe(self._view),
                "calibrating": self._calibration is not None,
                "aloud": self._aloud,
                "staging": asdict(replace(staging, wording={})),
                "patter": staging.patter(round.act),
                "loud": self._audience.devices if self._aloud else [],
                "pass": self._pass,
            }
        )

    def _photograph(self) -> None:
        """Keep the newest frame that shows the certain row and no other face, until it is held."""
        round, shot, table = self._round, self._status.shot, self._status.current
        if round.locked or round.revealed:
            return
        if not (round.can_lock and round.intake is Intake.TABLE and shot):
            self._photo = None
        elif table.cards == round.cards.deal.table.cards and is_clear(table):
            slots = row_of(table, round.trick)
            if not isinstance(slots, Declined):
                self._photo = RowPhoto(shot.frame, slots, self._view)

    def _cue(self, blind: bool) -> Cue:
        if self._calibration:
            return self._calibration.cue()
        round = self._round
        cue = cue_for(round)
        if round.revealed or round.locked or round.folding or round.intake is Intake.TYPED:
            return cue
        if self._status.state is SourceState.LOST and cue.tone is Tone.WAIT:
            return replace(NO_PICTURE, outs=cue.outs)
        if blind:
            return replace(NOT_LOOKING, outs=cue.outs)
        if round.intake is not Intake.TABLE or round.stuck:
            return cue
        calibrate = Choice("Calibrate", "calibrate")
        if CALIBRATE in cue.detail:
            return cue.offering(calibrate)
        if self._seated or cue.tone in (Tone.CUE, Tone.WARN):
            return cue
        if round.position.phase is not Phase.WAITING:
            return replace(cue, why=cue.why or "Not calibrated.")
        cue = replace(cue, why=cue.why or f"Not calibrated. {describe(self._view)}")
        return cue.offering(calibrate)


def _trouble(status: Status) -> str | None:
    connecting = status.state is SourceState.CONNECTING
    return status.trouble or ("Waiting for the camera…" if connecting else None)


def _save(staging: Staging) -> None:
    try:
        save_staging(staging)
    except OSError as error:
        raise CommandError(f"That holds for now, but was not saved: {error.strerror}.") from None
