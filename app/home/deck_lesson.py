"""The guided view in which a deck is learned by camera."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum

from cheney.camera.live import Live
from cheney.home.guides import NOT_NOW
from cheney.learn.collecting import SuitCollector, SuitProgress
from cheney.learn.fitting import is_learned, learn_deck
from cheney.pipeline import Snapshot
from cheney.storage.decks import deck_path
from cheney.tricks.cards import DECK
from cheney.tricks.errors import CheneyError
from cheney.web.channel import Command, CommandError
from cheney.web.faults import unexpected


class LessonStage(StrEnum):
    """The steps of learning a deck. It ends in one of the last two."""

    NAMING = "naming"
    SHOWING = "showing"
    FITTING = "fitting"
    LEARNED = "learned"
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class LessonState:
    """How far the learning of a deck has got."""

    stage: LessonStage = LessonStage.NAMING
    name: str = "my-deck"
    taken: bool = False
    """A deck has this name already."""
    progress: SuitProgress | None = None
    result: tuple[str, ...] = ()


class DeckLesson:
    """Asks for a name, takes each suit from the camera's frames, and learns the deck."""

    def __init__(self, live: Live, on_learned: Callable[[str], None]) -> None:
        self._live, self._on_learned = live, on_learned
        seating = live.snapshot.seating
        self._collector = SuitCollector(DECK, seating.view, seating.known)
        self._state = LessonState()
        live.subscribe(self._hear)

    def obey(self, command: Command) -> None:
        """Take the deck's name."""
        with self._live.lock:
            match command, self._state.stage:
                case {"do": "name-deck", "name": str(typed), "replace": bool(agreed)}, (
                    LessonStage.NAMING
                ):
                    name = deck_path("-".join(typed.split())).stem
                    taken = is_learned(name)
                    stage = LessonStage.NAMING if taken and not agreed else LessonStage.SHOWING
                    self._state = LessonState(stage, name, taken, self._collector.progress)
                case _:
                    raise CommandError(NOT_NOW)

    def state(self) -> LessonState:
        return self._state

    def _hear(self, snapshot: Snapshot) -> None:
        if self._state.stage is not LessonStage.SHOWING or snapshot.shot is None:
            return
        self._collector.see(snapshot.shot)
        if progress := self._collector.progress:
            self._state = replace(self._state, progress=progress)
        else:
            self._state = replace(self._state, stage=LessonStage.FITTING)
            threading.Thread(target=self._fit, name="learning", daemon=True).start()

    def _fit(self) -> None:
        state, stage = self._state, LessonStage.FAILED
        try:
            result = learn_deck(state.name, self._collector.samples(), state.taken).sentences()
            self._on_learned(state.name)
            stage = LessonStage.LEARNED
        except CheneyError as error:
            result = [str(error)]
        except OSError as error:
            result = [f"It cannot be saved: {error.strerror}."]
        except Exception as error:
            result = [unexpected(error)]
        self._state = replace(state, stage=stage, result=tuple(result))
