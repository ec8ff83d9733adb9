"""The home page's routes and commands."""

import threading
import time
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from cheney.home import cameras
from cheney.home.choices import DEVICE, SHARED, Choices, save_choice, save_shared
from cheney.home.drop_report import ChosenView
from cheney.home.drop_routes import Drops
from cheney.home.drops import DropOptions
from cheney.home.guides import NOT_NOW
from cheney.home.runner import PAGES, Activity, Plan, Runner, recogniser_for
from cheney.home.state import HomeState, SystemState, home_state
from cheney.mind_reader.page import mind_reader
from cheney.storage.conventions import default_name, is_chosen, load_convention
from cheney.storage.seating import recall
from cheney.storage.settings import saved_handling
from cheney.tricks.five_card.variants import make_trick
from cheney.vision.sources.systems import idle
from cheney.vision.table import Seat
from cheney.web.channel import Command, CommandError
from cheney.web.picture import encode
from cheney.web.questions import add_questions
from cheney.web.server import Server

HOME = "/home"
_HERE = Path(__file__).parent
_TICK = 0.05
_POLL_SECONDS = 2.0
_PREVIEW_SIDE = 480
_GUIDES = [activity for activity in Activity if activity not in PAGES]
_NEED_NO_RESTART = ("lan", "welcomed")


class HomePage:
    """Puts the page on a server. `run` then keeps it going, on the main thread."""

    def __init__(self, server: Server, choices: Choices) -> None:
        self._runner = Runner(server, choices)
        self._drops = Drops(server, HOME)
        self._lock = threading.Lock()
        self._quit = threading.Event()
        server.facts["home"] = lambda: HOME
        server.page(HOME, _HERE / "home.html")
        server.page("/", _HERE / "no_show.html", public=True)
        server.static("/home-static", _HERE / "static")
        server.line(f"{HOME}/picture", self._runner.picture.serve)
        server.get(f"{HOME}/preview", self._preview)
        server.get(f"{HOME}/mind-reader", _mind_reader)
        add_questions(server, HOME)
        for activity in PAGES:  # while one runs, its own page hides this route
            server.get(f"/{activity}", partial(self._open, activity))
        self._channel = server.channel(f"{HOME}/line", self._obey)
        self._channel.on_visit = lambda: self._runner.change(self._as_watched)

    def run(self) -> None:
        """Serve until a page quits, or Ctrl-C."""
        runner, polled_for, polled_at = self._runner, None, 0.0
        shown: HomeState | None = None
        try:
            while not self._quit.is_set():
                runner.apply_plan()
                if (plan := runner.plan).watched:
                    now = time.monotonic()
                    if plan is not polled_for or now > polled_at + _POLL_SECONDS:
                        system = SystemState.now(plan.choices.camera)
                        polled_for, polled_at = plan, now
                    if (state := home_state(runner, system, self._drops.report)) != shown:
                        self._channel.publish(asdict(shown := state))
                idle(_TICK)
        finally:
            self._drops.discard()
            runner.close()

    def quit(self) -> None:
        """Make `run` return."""
        self._quit.set()

    def _as_watched(self, plan: Plan) -> Plan:
        """The plan once a page has come or gone. A guide ends when the last page does."""
        plan = replace(plan, watched=bool(self._channel.devices))
        return plan.starting(None) if plan.is_idle else plan

    def _obey(self, command: Command) -> None:
        runner, tab = self._runner, str(command.get("tab"))[:40]
        with self._lock:
            match command:
                case {"do": "choose", "name": str(name), "value": value}:
                    if name not in _NEED_NO_RESTART:
                        self._require_consent(command, tab)
                    self._choose(name, value)
                case {"do": "guide", "value": str(name)} if name in _GUIDES:
                    joins = name == runner.plan.activity
                    if not joins:
                        self._require_consent(command, tab)
                    others = runner.plan.tabs if joins else ()
                    runner.change(lambda plan: plan.starting(Activity(name), tab, *others))
                case {"do": "again"} if tab in runner.plan.tabs:
                    runner.change(Plan.restarted)
                case {"do": "leave"}:
                    runner.change(partial(_left_by, tab))
                case {"do": "stop"}:
                    runner.change(lambda plan: plan.starting(None))
                case {"do": "read"}:
                    self._read_drop(command)
                case {"do": "quit"}:
                    self.quit()
                case _ if (guide := runner.guide) and tab in runner.plan.tabs:
                    guide.obey(command)
                case _:
                    raise CommandError(NOT_NOW)

    def _require_consent(self, command: Command, tab: str) -> None:
        if self._runner.plan.would_interrupt(tab) and command.get("agreed") is not True:
            raise CommandError("Something else is using the camera. End it first.")

    def _choose(self, name: str, value: object) -> None:
        runner = self._runner
        try:
            if name in SHARED:
                save_shared(name, value)
                # A copy of the plan makes the page look at the settings again.
                runner.change(Plan.restarted if runner.plan.activity or runner.fault else replace)
            else:
                runner.change(partial(_with_choice, name, value))
                save_choice(name, value)
        except OSError as error:
            raise CommandError(f"That choice cannot be remembered: {error.strerror}.") from error

    def _read_drop(self, command: Command) -> None:
        seat, mirrored = command.get("seat"), command.get("mirrored")
        uncopied = command.get("uncopied", [])
        if not (seat in (None, *Seat) and mirrored in (None, True, False)):
            raise CommandError(NOT_NOW)
        choices = self._runner.plan.choices
        options = DropOptions(
            recogniser_for(choices.deck),
            make_trick(choices.variant, load_convention()),
            default_name(),
            saved_handling(),
            recall(cameras.calibration_key(cameras.or_first(choices.camera))),
            ChosenView(seat and Seat(seat), mirrored),
        )
        self._drops.read(options, list(map(str, uncopied)))

    def _open(self, activity: Activity, request: Request) -> Response:
        """Start a show or a rehearsal. If that would end something, the home page asks first."""
        asked, runner = request.query_params, self._runner
        query = request.url.remove_query_params(["tab", "agreed"]).query
        with self._lock:
            plan = runner.plan
            is_other = plan.activity is not activity and plan.would_interrupt(asked.get("tab", ""))
            if is_other and "agreed" not in asked:
                return RedirectResponse(f"{HOME}?{query}#{activity}")
            runner.change(lambda plan: plan.starting(activity))
        return RedirectResponse(f"{f'/{activity}' if runner.wait_for(activity) else HOME}?{query}")

    def _preview(self, request: Request) -> Response:
        choice, live = request.query_params.get("camera", ""), self._runner.live
        if not choice.startswith(DEVICE):
            raise CommandError("That camera has no preview.")
        same = cameras.calibration_key(choice) == cameras.calibration_key(self._runner.camera)
        shot = live.shot if live and same else None
        frame = shot.frame if shot else cameras.one_frame(cameras.when_connected(choice))
        return Response(encode(frame, _PREVIEW_SIDE), media_type="image/jpeg")


def _with_choice(name: str, value: object, plan: Plan) -> Plan:
    changed = replace(plan, choices=plan.choices.changed(name, value))
    return changed if name in _NEED_NO_RESTART else changed.restarted()


def _left_by(tab: str, plan: Plan) -> Plan:
    """The plan once a tab has left its guide. The guide ends with the last to leave."""
    return plan.starting(None) if plan.tabs == {tab} else replace(plan, tabs=plan.tabs - {tab})


def _mind_reader(_: Request) -> Response:
    page = mind_reader(load_convention() if is_chosen() else None)
    return HTMLResponse(
        page, headers={"Content-Disposition": "attachment; filename=mind-reader.html"}
    )
