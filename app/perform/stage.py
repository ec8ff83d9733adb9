"""The running show: passes commands to the pipeline, and publishes its snapshots to the pages."""

import hmac
import threading
import time
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response

from cheney.camera.live import Driver, Live
from cheney.perform.commands import IgnoredError
from cheney.perform.controls import add_controls
from cheney.perform.director import Director
from cheney.perform.gate import audience_view
from cheney.perform.performer_view import performer_view
from cheney.perform.presentation import Presentation
from cheney.perform.site_code import site_code
from cheney.pipeline import Snapshot
from cheney.render.overlay import draw_overlay
from cheney.round.events import Intake
from cheney.storage.conventions import choose_default, known_name, load_convention
from cheney.storage.settings import save_handling
from cheney.storage.staging import save_staging
from cheney.tricks.errors import CheneyError
from cheney.vision.sources.shots import Shot
from cheney.vision.table import Frame
from cheney.web.channel import Command, CommandError
from cheney.web.keys import matches
from cheney.web.questions import add_questions
from cheney.web.server import Server

PERFORMER, AUDIENCE, OVERLAY = "/performer", "/", "/overlay"
_HERE = Path(__file__).parent
_PICTURE_SIDE = 960
_TIMER_SLACK = 0.05  # seconds; a timer may fire a clock tick early


def usual_intake(driver: Driver) -> Intake:
    """How the cards come unless the performer says otherwise: by hand if there is no camera."""
    return driver.snapshot.handling.intake if isinstance(driver, Live) else Intake.TYPED


class Stage:
    """Puts the two pages on a server. It has no lock but the driver's."""

    def __init__(self, server: Server, driver: Driver, presentation: Presentation) -> None:
        self._server, self._driver = server, driver
        self._director = Director(driver, presentation, lambda: usual_intake(driver))
        server.static("/pages", _HERE / "pages")
        server.page(PERFORMER, _HERE / "performer.html")
        server.page(AUDIENCE, _HERE / "audience.html", public=True)
        server.page(OVERLAY, _HERE / "audience.html", public=True)
        self._performer = server.channel(f"{PERFORMER}/line", self._from_performer)
        self._audience = server.channel("/audience/line", self._from_clicker, public=True)
        self._audience.on_visit = self._performer.on_visit = self._refresh
        add_controls(server, self._from_control)
        add_questions(server, PERFORMER)
        server.get(f"{PERFORMER}/site-code", self._site_code)
        self._refresh()

    def hear(self, snapshot: Snapshot) -> None:
        """Publish a snapshot to both pages."""
        director, now = self._director, time.monotonic()
        before = director.presentation.timing
        director.hear(snapshot, self._driver.pipeline.reader, now)
        presentation = director.presentation
        if presentation.timing.shown_at != before.shown_at:
            self._refresh_at(presentation.timing.shown_at)
            self._refresh_at(presentation.timing.hidden_at)
        self._audience.publish(audience_view(snapshot.round, presentation).as_json())
        view = performer_view(
            snapshot, presentation, director.calibration, now, self._audience.devices, self._pass
        )
        self._performer.publish(asdict(view))

    def draw(self, shot: Shot) -> Frame:
        """The performer's picture. It needs no lock, as it reads only frozen values."""
        view, (table, answer) = self._driver.snapshot.view, self._director.overlay()
        return draw_overlay(shot.frame, table, answer, view, panel=False, longest=_PICTURE_SIDE)

    @property
    def _pass(self) -> str:
        """What lets the audience's window send a clicker's keys. Unpairing changes it."""
        code = self._server.pairing.code(PERFORMER)
        return hmac.digest(code.encode(), b"clicker", "sha256").hex()

    def _site_code(self, request: Request) -> Response:
        if self._director.presentation.asks_convention:
            return PlainTextResponse("First say which system you use.", 400)
        convention = self._driver.snapshot.round.trick.convention
        try:
            return JSONResponse(site_code(request.query_params.get("address", ""), convention))
        except CheneyError as error:
            return PlainTextResponse(str(error), 400)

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
                if self._director.calibration is None:
                    self._from_performer({"do": command["do"]})

    def _from_control(self, command: Command) -> None:
        """A program is asked no question: like a command line, it plays the default convention."""
        with self._driver.lock:
            try:
                self._director.press(command, time.monotonic())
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
        """Pass a command on, and store any choice that it makes."""
        if command["do"] == "convention":
            self._choose_convention(str(command.get("value")))
            return
        staging = self._director.presentation.staging
        self._director.carry_out(command, time.monotonic())
        if self._director.presentation.staging is not staging:
            save_staging(self._director.presentation.staging)
        if command["do"] == "intake" and command["value"] != Intake.TYPED:
            save_handling(self._driver.snapshot.handling)

    def _choose_convention(self, name: str) -> None:
        if (known := known_name(name)) is None:
            raise CommandError("There is no such convention. Reload the page.")
        self._director.use_convention(known, load_convention(known))
        choose_default(known)
