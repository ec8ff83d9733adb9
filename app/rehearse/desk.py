"""The state behind one learner's page: it takes the page's commands and the camera's snapshots."""

import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from cheney.camera.live import Driver
from cheney.pipeline import (
    FirstCard,
    Handling,
    Seating,
    SeatSource,
    SetHandling,
    SetSeating,
    Snapshot,
)
from cheney.rehearse.attempt import Attempt, GradedRound
from cheney.rehearse.attention import OnScreen
from cheney.rehearse.lesson import folding_lesson, lesson
from cheney.rehearse.real_cards import RealCards
from cheney.rehearse.sitting import Sitting
from cheney.rehearse.state import CameraState, DeskState, Notice, PageOwner, Setup
from cheney.rehearse.stuck import PupilActivity
from cheney.storage.history import Medium, Role
from cheney.storage.learners import GUEST, Learner
from cheney.storage.settings import save_handling
from cheney.tricks.cards import DOWN, Piece
from cheney.tricks.five_card.skills import Skill, has_skills
from cheney.tricks.notation import parse_card
from cheney.tricks.results import Json
from cheney.vision.table import Seat
from cheney.web.channel import Command, CommandError

_UNKNOWN_COMMAND = "That command is not known here. Reload the page."


class Desk:
    """Any thread may call it. `learner` is the one whose history the sitting has."""

    def __init__(
        self, sitting: Sitting, setup: Setup, camera: Driver | None = None, learner: Learner = GUEST
    ) -> None:
        self.sitting, self.learner, self._camera = sitting, learner, camera
        self.lesson = [*lesson(sitting.trick), *folding_lesson(sitting.group)]
        self._lock = camera.lock if camera else threading.RLock()
        self._publish: Callable[[Json], None] = lambda _: None
        self._histories = {} if learner.is_guest else {learner.id: sitting.history}
        self._beginner = not sitting.history.latest(1)
        self._real = RealCards(sitting, learner, camera.snapshot if camera else Snapshot())
        self._attempt: Attempt | None = None
        """The question on the screen, and then its `_result`. Real cards have their own."""
        self._result: GradedRound | None = None
        self._take_out: list[Piece] | None = None
        self._take_out_after: GradedRound | None = None
        self._roll = ""
        self._step, self._step_opened = 1, sitting.attention.clock()
        self._tasks_set = 0
        self._hand_up = False
        self._setup = setup
        self._set_up(setup)

    def publish_to(self, publish: Callable[[Json], None]) -> None:
        """Hand `publish` the page's state, now and after each change."""
        with self._changing():
            self._publish = publish

    def obey(self, command: Command) -> None:
        """Carry out what the page asks."""
        with self._changing():
            self._carry_out(command)

    def hear(self, snapshot: Snapshot) -> None:
        """Take the pipeline's next snapshot."""
        with self._changing():
            self._real.follow(snapshot)

    def call_roll(self, any_open: bool) -> None:
        """A page has come or gone, so ask each that is open what it shows."""
        with self._changing():
            self._roll = secrets.token_hex(4)
            self.sitting.attention.forget(any_open)

    def hand_over(self, learner: Learner) -> None:
        """Go on with this learner, or with a new name for the present one.

        A question on the screen is dropped. Cards on the table stay their dealer's.
        """
        with self._changing():
            if learner.id != self.learner.id:
                history = self._histories.get(learner.id) or learner.history()
                self._beginner, self._step = not history.latest(1), 1
                if not learner.is_guest:
                    self._histories[learner.id] = history
                self.sitting.hand_over(history)
                self._attempt = self._result = None
            self.learner = self._real.learner = learner
            self._look_again()

    def reload(self) -> None:
        """Take in a change that was made to the history elsewhere."""
        with self._changing():
            self.sitting.reload()

    def forget(self, learner: Learner) -> None:
        """Store nothing more for a learner who is being removed."""
        with self._changing():
            self._real.abandon(learner)

    def set_task(self, setup: Setup) -> None:
        """Put a teacher's choice of question on the page."""
        with self._changing():
            self._set_up(setup)
            self._deal()
            self._tasks_set += 1

    def activity(self) -> PupilActivity:
        """What the learner is doing, for the teacher's board."""
        with self._lock:
            attention, attempt = self.sitting.attention, self._attempt
            activity = PupilActivity(
                self._setup.role, self._setup.skill, self._hand_up, self.sitting.latest
            )
            if attention.showing is OnScreen.LESSON:
                reading = f"lesson step {self._step}: {self.lesson[self._step - 1].title}"
                return replace(
                    activity, reading=reading, idle=attention.clock() - self._step_opened
                )
            if attempt:
                idle = attention.now() - attempt.started
                return replace(activity, question=attempt.question, idle=idle)
            return activity

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            finally:
                self._name_cards()
                self._publish(self._state().as_json())

    def _carry_out(self, command: Command) -> None:
        attempt = self._real.attempt if self._setup.real else self._attempt
        match command:
            case {"do": "setup"}:
                self._set_up(Setup.from_command(command))
                if command.get("deal"):
                    self._deal()
            case {"do": "deal"}:
                self._deal()
            case {"do": "hint"}:
                if attempt:
                    attempt.hint()
                    self._look_again()
            case {"do": "answer", "question": int(number), "text": str(text)}:
                if attempt is None or attempt.number != number:
                    return  # a second tap, or a tap on another page, came first
                if self._setup.real:
                    self._real.answer(attempt, text)
                    self._look_again()
                else:
                    self._result, self._attempt = self.sitting.answer(attempt, text), None
            case {"do": "claim"}:
                self._look_again(claimed=self._real.notice.claim)
            case {"do": "strike", "round": int(number)}:
                self.sitting.strike(number)
            case {"do": "restore", "round": int(number)}:
                self.sitting.restore(number)
            case {"do": "hand", "up": bool(up)}:
                self._hand_up = up
            case {"do": "show", "page": str(page), "what": str(what)} if what in set(OnScreen):
                self._show(page, OnScreen(what), command.get("step"))
            case _ if self._camera:
                _set_camera(self._camera, command)
            case _:
                raise CommandError(_UNKNOWN_COMMAND)

    def _show(self, page: str, showing: OnScreen, step: object) -> None:
        attention = self.sitting.attention
        if showing is OnScreen.LESSON and type(step) is int and 1 <= step <= len(self.lesson):
            if step != self._step or attention.showing is not OnScreen.LESSON:
                self._step_opened = attention.clock()
            self._step = step
        attention.report(page, showing)

    def _deal(self) -> None:
        if not (self._attempt or self._setup.real):
            question = self.sitting.question(self._setup.role, self._setup.skill)
            self._attempt, self._result = self.sitting.ask(question, Medium.PAGE), None

    def _set_up(self, setup: Setup) -> None:
        self.sitting.vet(setup.role, setup.skill)
        real = setup.real and self._camera is not None and setup.role is not Role.DRILL
        self._setup = replace(setup, real=real)
        self._attempt = self._result = self._take_out = None
        self._real.choose(setup.role if real else None)
        self._look_again()

    def _look_again(self, claimed: bool = False) -> None:
        if self._camera:
            self._real.follow(replace(self._camera.snapshot, happened=()), claimed)

    def _name_cards(self) -> None:
        """Choose the cards to take out, if they are wanted: at first, and after each grade."""
        setup, result = self._setup, self._real.result
        wanted = setup.real and setup.named and setup.role is Role.ASSISTANT
        if wanted and (self._take_out is None or result not in (None, self._take_out_after)):
            self._take_out, self._take_out_after = self.sitting.hand(setup.skill), result

    def _guide(self, snapshot: Snapshot) -> str:
        """How to begin the next round with real cards."""
        role, in_turn = self._setup.role, snapshot.handling is Handling.IN_TURN
        if role is Role.FOLDING:
            return (
                "Shuffle, deal and pair off the 16 cards, lay the snake under the camera, and fold."
            )
        after, size = self._real.result is not None, self.sitting.trick.hand_size
        if role is Role.MAGICIAN:
            does = "shows the row, one by one" if in_turn else "lays the row"
            task = f"look away while your partner deals, hides a card and {does}."
        elif in_turn:
            cards = "these cards" if self._take_out else f"{size} {'other ' * after}cards"
            task = f"show the camera {cards}. Hide one, then show the rest one by one, in order."
        elif self._take_out:
            task = "take out these cards, and spread them face up under the camera."
        else:
            task = f"deal {size} cards face up under the camera."
        if after:
            return f"Next: {task}" if in_turn else f"Next: clear the table, and {task}"
        return task[0].upper() + task[1:]

    def _state(self) -> DeskState:
        sitting, real, learner = self.sitting, self._setup.real, self.learner
        attempt = self._real.attempt if real else self._attempt
        result = self._real.result if real else self._result
        snapshot = self._camera and self._camera.snapshot
        tally = sitting.tally
        return DeskState(
            learner=PageOwner(learner.name, learner.is_guest, learner.is_first),
            agreed=f"{sitting.trick.name} · {sitting.convention_name}",
            beginner=self._beginner and not (tally["rounds"] or sitting.struck),
            setup=self._setup,
            skills=[(skill, skill.label) for skill in Skill if has_skills(sitting.trick)],
            camera=_camera_state(snapshot) if snapshot else None,
            question=attempt.for_page() if attempt else None,
            hints=list(attempt.question.hints[: attempt.hints]) if attempt else [],
            more_hints=bool(attempt and attempt.hints < len(attempt.question.hints)),
            grade=result.for_page(struck=result.number in sitting.struck) if result else None,
            guide=self._guide(snapshot) if real and snapshot else None,
            take_out=[str(card) for card in self._take_out] if self._take_out else None,
            notice=self._real.notice if real else Notice(),
            tally=tally,
            revision=sitting.revision,
            roll=self._roll,
            step=self._step,
            tasks_set=self._tasks_set,
            hand_up=self._hand_up,
        )


def _camera_state(snapshot: Snapshot) -> CameraState:
    view = snapshot.seating.view
    seat = view.seat if snapshot.seating.known else None
    return CameraState(snapshot.trouble, seat, view.mirrored, snapshot.handling)


def _set_camera(camera: Driver, command: Command) -> None:
    seating = camera.snapshot.seating
    match command:
        case {"do": "first", "card": str(card)}:
            camera.send(FirstCard(DOWN if card == str(DOWN) else parse_card(card)))
        case {"do": "seat", "seat": str(seat)} if seat in set(Seat):
            view = replace(seating.view, seat=Seat(seat))
            camera.send(SetSeating(Seating(view, SeatSource.STORED)))
        case {"do": "mirror", "mirrored": bool(mirrored)}:
            camera.send(SetSeating(replace(seating, view=replace(seating.view, mirrored=mirrored))))
        case {"do": "handling", "handling": str(handling)} if handling in set(Handling):
            camera.send(SetHandling(Handling(handling)))
            save_handling(Handling(handling))
        case _:
            raise CommandError(_UNKNOWN_COMMAND)
