"""Starts and stops the camera, and the show, rehearsal or guide that the pages have asked for."""

import threading
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial

from cheney.camera.live import Driver, Live
from cheney.demo.performance import Demo
from cheney.demo.table import DrawnTable
from cheney.home import cameras
from cheney.home.choices import BROWSER, DEMO, DUTCH, NO_CAMERA, PHONE, Choices, save_choice
from cheney.home.deck_lesson import DeckLesson
from cheney.home.guides import FirstRound, SetupCheck, act_to_teach
from cheney.models.runtime import open_network
from cheney.perform.show import performing
from cheney.pipeline import Handling, Pipeline, Seating
from cheney.rehearse.page import rehearsing
from cheney.rehearse.sitting import Sitting
from cheney.render.overlay import draw_overlay
from cheney.round import Round
from cheney.storage.conventions import default_name, load_convention
from cheney.storage.decks import open_deck
from cheney.storage.history import History
from cheney.storage.seating import keeping, seating_of
from cheney.storage.settings import saved_handling
from cheney.storage.staging import load_staging
from cheney.tricks.errors import CheneyError
from cheney.tricks.five_card.variants import make_trick
from cheney.vision.recogniser import Recogniser
from cheney.vision.sources.browser import BrowserCamera
from cheney.vision.sources.shots import Shot, Source
from cheney.vision.table import Frame, Table
from cheney.web.camera import receiving
from cheney.web.faults import unexpected
from cheney.web.picture import Picture
from cheney.web.server import Server

_PICTURE_SIDE = 960
_START_TIMEOUT = 60

Guide = SetupCheck | FirstRound | DeckLesson


class Activity(StrEnum):
    """What can have the camera. The first two are pages, at these paths; the rest are guides."""

    PERFORM = "performer"
    REHEARSE = "rehearse"
    CHECK = "check"
    FIRST_ROUND = "round"
    LEARN = "learn"


PAGES = (Activity.PERFORM, Activity.REHEARSE)


@dataclass(frozen=True, slots=True)
class Plan:
    """What should be running."""

    choices: Choices
    activity: Activity | None = None
    tabs: frozenset[str] = frozenset()
    """The browser tabs that have the guide open."""
    watched: bool = False
    """Whether a home page is open. With none, the camera is on only for a show or a rehearsal."""
    restarts: int = 0
    """Raised to start the same activity afresh."""

    @property
    def is_idle(self) -> bool:
        return not (self.watched or self.activity in PAGES)

    def would_interrupt(self, tab: str) -> bool:
        """Whether anything is running that does not belong to this tab alone."""
        return self.activity is not None and self.tabs != {tab}

    def starting(self, activity: Activity | None, *tabs: str) -> "Plan":
        """The plan with another activity, or none."""
        return replace(self, activity=activity, tabs=frozenset(tabs))

    def restarted(self) -> "Plan":
        return replace(self, restarts=self.restarts + 1)


class Runner:
    """Any thread may change the plan. The main thread carries it out, in `apply_plan`."""

    def __init__(self, server: Server, choices: Choices) -> None:
        self.plan = Plan(choices)
        self.picture = Picture()
        self.live: Live | None = None
        self.camera = ""
        """The choice of camera that `live` reads."""
        self.guide: Guide | None = None
        self.fault: str | None = None
        self._server = server
        self._changed = threading.Condition()
        self._applied: Plan | None = None
        self._browser = BrowserCamera()
        self._receiving, self._running = ExitStack(), ExitStack()

    @property
    def is_up_to_date(self) -> bool:
        """Whether what is running is what the plan asks for."""
        return self._applied is not None and _run_key(self._applied) == _run_key(self.plan)

    @property
    def phones_let_in(self) -> bool:
        """Whether the server is open to the network."""
        return self._server.lan

    def change(self, edit: Callable[[Plan], Plan]) -> None:
        """Change the plan. It is carried out soon."""
        with self._changed:
            self.plan = edit(self.plan)

    def wait_for(self, activity: Activity) -> bool:
        """Wait until the plan has been carried out, and say whether this activity is running."""
        with self._changed:
            self._changed.wait_for(lambda: self.is_up_to_date, _START_TIMEOUT)
            return self.is_up_to_date and self.plan.activity is activity

    def apply_plan(self) -> None:
        """Carry out the plan, if it has changed. A fault is kept for the page to show."""
        plan, applied = self.plan, self._applied
        if self.live and self.live.failed:
            self.fault = self.live.snapshot.trouble
        if plan is applied:
            return
        if applied is None or plan.activity or plan.restarts != applied.restarts:
            self.fault = None
        try:
            self._server.share(plan.choices.lan)
        except CheneyError as error:  # the show goes on without phones
            self.fault = str(error)
        try:
            if applied is None or _run_key(plan) != _run_key(applied):
                self._stop()
                if applied is None or plan.choices.camera != applied.choices.camera:
                    self._receive(plan.choices.camera)
                if not plan.is_idle:
                    self._start(plan)
        except Exception as error:
            self._stop()
            self.fault = (
                str(error) if isinstance(error, CheneyError | OSError) else unexpected(error)
            )
            with self._changed:
                if self.plan is plan:
                    self.plan = plan = plan.starting(None)
        with self._changed:
            self._applied = plan
            self._changed.notify_all()

    def close(self) -> None:
        """Stop everything."""
        with self._receiving:
            self._stop()

    def _stop(self) -> None:
        self.live = self.guide = None
        try:
            self._running.close()
        except Exception as error:  # what stopped the camera's threads, which the page has shown
            unexpected(error)
        self.picture.clear()
        self._server.picture.clear()

    def _receive(self, camera: str) -> None:
        self._receiving.close()
        if camera in (PHONE, BROWSER):
            self._browser = BrowserCamera()
            self._receiving.enter_context(
                receiving(
                    self._server, self._browser, phones=camera == PHONE, own=camera == BROWSER
                )
            )

    def _start(self, plan: Plan) -> None:
        activity, enter = plan.activity, self._running.enter_context
        camera = cameras.or_first(plan.choices.camera) if activity else plan.choices.camera
        source = self._source(camera, activity)
        drawn = isinstance(source, Demo | DrawnTable)
        key = cameras.calibration_key(camera)
        pipeline = Pipeline(
            recogniser_for(plan.choices.deck)
            if source and activity is not Activity.LEARN
            else None,
            _first_round(plan),
            Seating() if drawn else seating_of(key),
            Handling.TABLE if drawn else saved_handling(),
        )
        live = Live(source, pipeline) if source else None
        if live and not drawn and activity in (*PAGES, Activity.FIRST_ROUND):
            live.subscribe(keeping(key, self._report))
        if activity in PAGES:
            enter(self._server.temporarily())
        match activity:
            case Activity.PERFORM:
                enter(performing(self._server, live or Driver(pipeline), convention=default_name()))
            case Activity.REHEARSE:
                sitting = Sitting(History(), pipeline.snapshot.round.trick, default_name())
                enter(rehearsing(self._server, live, sitting))
            case Activity.FIRST_ROUND if live:
                self.guide = FirstRound(live)
            case Activity.CHECK if live and not drawn:
                self.guide = SetupCheck(live, keeping(key, self._report))
            case Activity.LEARN if live and not drawn:
                self.guide = DeckLesson(live, self._use_deck)
        if live:
            enter(self.picture.following(live, partial(_draw, live)))
            enter(live)
        self.live, self.camera = live, camera

    def _source(self, camera: str, activity: Activity | None) -> Source | None:
        if camera in (DEMO, NO_CAMERA) and activity is Activity.FIRST_ROUND:
            return DrawnTable()
        if camera in ("", NO_CAMERA):
            return None
        if camera == DEMO:
            return Demo(repeat=True)
        return self._browser if camera in (PHONE, BROWSER) else cameras.when_connected(camera)

    def _report(self, fault: str) -> None:
        self.fault = fault

    def _use_deck(self, name: str) -> None:
        self.change(lambda plan: replace(plan, choices=replace(plan.choices, deck=name)))
        save_choice("deck", name)


def recogniser_for(deck: str) -> Recogniser:
    """The recogniser for a choice of deck."""
    learned = open_deck(deck, open_network("reader")) if deck not in ("", DUTCH) else None
    return Recogniser(deck=learned, dutch=deck == DUTCH)


def _first_round(plan: Plan) -> Round:
    if plan.activity is Activity.FIRST_ROUND:
        return Round(make_trick(convention=load_convention()), act_to_teach(load_staging().routine))
    return Round(make_trick(plan.choices.variant, load_convention()))


def _run_key(plan: Plan) -> object:
    """Two plans with the same key need no restart between them."""
    return plan.activity, plan.restarts, plan.is_idle


def _draw(live: Live, shot: Shot) -> Frame:
    snapshot = live.snapshot
    table = snapshot.settled.table if snapshot.settled else Table()
    return draw_overlay(shot.frame, table, None, snapshot.view, panel=False, longest=_PICTURE_SIDE)
