"""One sitting: it chooses questions, keeps the clock and the hints, and stores each grade."""

import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from itertools import count
from pathlib import Path
from random import Random

from cheney.rehearse.assistant import hiding
from cheney.rehearse.attempt import Attempt, GradedRound
from cheney.rehearse.attention import Attention
from cheney.rehearse.dealer import deal, deck_of, toss
from cheney.rehearse.drills import drill
from cheney.rehearse.grids import spot_the_reversed
from cheney.rehearse.magician import naming
from cheney.rehearse.question import Grade, Question
from cheney.storage.history import History, Medium, Origins, PlayedRound, Role, rate_skills
from cheney.storage.history.schedule import choose
from cheney.tricks.cards import JOKER, Piece
from cheney.tricks.errors import CheneyError, TrickError
from cheney.tricks.five_card.skills import PATTERNS, Skill, has_skills
from cheney.tricks.five_card.trick import Trick
from cheney.tricks.folding.grid import ACES, Group
from cheney.tricks.notation import spell

RETYPING_SECONDS = 10.0
"""How long the clock stands still after an answer that could not be understood."""
_LATEST = 10


class Sitting:
    """With a seed, the same questions come in the same order whatever the history holds."""

    def __init__(
        self,
        history: History,
        trick: Trick,
        convention_name: str,
        group: Group = ACES,
        seed: str | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.history, self.trick, self.group = history, trick, group
        self.convention_name = convention_name
        self.random, self.attention = Random(seed), Attention(clock)
        self.struck = history.struck()
        self.revision = 0
        """It rises whenever the history changes."""
        self.on_real_round: Callable[[GradedRound], None] = lambda _: None
        self._seed, self._first_round = seed, trick.round
        self.is_recording = False
        self._origins: Origins | None = None
        self._numbers = count(1)
        self._results: defaultdict[History, list[GradedRound]] = defaultdict(list)
        toss(trick, Random()).hide(deck_of(trick)[: trick.hand_size])  # a deck that cannot work

    @property
    def tally(self) -> dict[str, int]:
        """This sitting's rounds, less those struck out."""
        counted = self._counted()
        return {"rounds": len(counted), "correct": sum(one.grade.correct for one in counted)}

    @property
    def latest(self) -> list[GradedRound]:
        """The last few of those rounds, the oldest first."""
        return self._counted()[-_LATEST:]

    def alike(self, history: History) -> "Sitting":
        """A sitting of the same trick for another learner."""
        trick, clock = self.trick.at_round(self._first_round), self.attention.clock
        return Sitting(history, trick, self.convention_name, self.group, self._seed, clock)

    def hand_over(self, history: History) -> None:
        """Go on with another learner's history, and their tally."""
        self.history = history
        self.reload()

    def reload(self) -> None:
        """Take in a change to the history, which may have been made elsewhere."""
        self.struck = self.history.struck()
        self.revision += 1

    def replay(self, recording: str) -> None:
        """Take the camera's rounds as a recording's, which count once.

        A recording that is no file is the demo, and does not count at all.
        """
        self.is_recording = True
        self._origins = Origins(Path(recording)) if Path(recording).is_file() else None

    def vet(self, role: Role, skill: Skill | None) -> None:
        """Raise unless this trick can be practised so."""
        if (role is Role.DRILL or skill) and not has_skills(self.trick):
            raise TrickError(
                f"The skills and drills are those of the classic trick, not of {self.trick.name}. "
                "Practise it as assistant or magician."
            )

    def hand(self, skill: Skill | None = None) -> list[Piece]:
        """A hand for the given skill, or for the one that is due."""
        hand = deal(self.trick, self.random, self._varied(skill))
        # A hand with a joker calls for none of the skills, and must have its turn too.
        if skill or self._seed is not None or JOKER in hand or not has_skills(self.trick):
            return hand
        return deal(self.trick, self.random, self._due())

    def question(self, role: Role, skill: Skill | None = None) -> Question:
        """The next question for the screen or the terminal."""
        self.vet(role, skill)
        if role is Role.FOLDING:
            return spot_the_reversed(self.group, self.random)
        if role is Role.DRILL:
            return drill(self._varied(skill) or self._due(), self.trick.convention, self.random)
        trick, hand = toss(self.trick, self.random), self.hand(skill)
        if role is Role.ASSISTANT:
            return hiding(trick, hand)
        layout = self.random.choice(trick.layouts(hand))
        return naming(trick.with_signal(layout.signal), layout.row)

    def ask(self, question: Question, medium: Medium) -> Attempt:
        """Start the clock."""
        return Attempt(next(self._numbers), question, medium, self._now(medium), self.history)

    def answer(self, attempt: Attempt, text: str) -> GradedRound:
        """Stop the clock, grade and store."""
        return self.record(attempt, *self.mark(attempt, text))

    def mark(self, attempt: Attempt, text: str) -> tuple[Grade, float]:
        """An answer's grade and time. A mistyped answer raises, and may be given again."""
        now = self._now(attempt.medium)
        if attempt.mistyped is not None:
            attempt.started += min(now - attempt.mistyped, RETYPING_SECONDS)
        attempt.mistyped = None
        try:
            grade = attempt.question.mark(text)
        except CheneyError:
            attempt.mistyped = now
            raise
        return grade, now - attempt.started

    def record(
        self, attempt: Attempt, grade: Grade, seconds: float | None, backwards: bool = False
    ) -> GradedRound:
        """Store a grade. Only then may it be shown.

        `backwards` says that the row may have been read from the wrong end, so it is not stored.
        """
        question, real = attempt.question, attempt.medium is Medium.CAMERA
        if real and not self.is_recording and seconds and self.attention.studied_within(seconds):
            seconds = None  # some of it went on reading the lesson
        seconds = None if seconds is None else round(seconds, 3)
        folding = question.role is Role.FOLDING
        played = PlayedRound(
            played=datetime.now().astimezone(),
            role=question.role,
            medium=attempt.medium,
            variant="folding" if folding else self.trick.name,
            convention="" if folding else self.convention_name,
            cards=spell(question.cards),
            answer=grade.answer,
            correct=grade.correct,
            fault=grade.fault,
            seconds=seconds,
            hints=attempt.hints,
        )
        ratings = rate_skills(grade.skills, seconds, attempt.hints, question.goal)
        history = attempt.history
        result = GradedRound(None, question, grade, seconds, attempt.hints)
        if not (real and self.is_recording):
            result = replace(result, number=history.add(played, ratings))
        elif self._origins is None:
            result = replace(result, withheld="the demo is not stored")
        elif backwards:
            self._origins.of(played)  # so that a later deal of these cards keeps its name
            withheld = "not stored: the row is right from its other end, so the seat may be wrong"
            result = replace(result, withheld=withheld)
        else:
            number, stored = history.add_once(self._origins, played, ratings)
            result = replace(result, number=number, stored=stored)
            self.reload()  # a new grade restores a round that was struck out
        self._results[history].append(result)
        self.revision += 1
        if not real and question.role in (Role.ASSISTANT, Role.MAGICIAN):
            self.trick = self.trick.at_round(self.trick.round + 1)
        if real:
            self.on_real_round(result)
        return result

    def regrade(self, history: History, result: GradedRound, grade: Grade) -> GradedRound:
        """Replace a round's grade, as a grid's is by its folds."""
        if result.number is not None:
            history.regrade(result.number, grade.answer, grade.fault)
        regraded = replace(result, grade=grade)
        results = self._results[history]
        results[:] = [regraded if each is result else each for each in results]
        self.revision += 1
        return regraded

    def strike(self, number: int) -> None:
        """Strike out a round."""
        self.history.strike(number)
        self.reload()

    def restore(self, number: int) -> None:
        """Let a round that was struck out count again."""
        self.history.restore(number)
        self.reload()

    def _now(self, medium: Medium) -> float:
        """Real cards stay in view whatever the page shows, so their clock never stands still."""
        return self.attention.clock() if medium is Medium.CAMERA else self.attention.now()

    def _counted(self) -> list[GradedRound]:
        results = self._results[self.history]
        return [result for result in results if result.number not in self.struck]

    def _varied(self, skill: Skill | None) -> Skill | None:
        """A pattern that was asked for is mixed with the others, or its distance would be known."""
        if skill in PATTERNS and self.random.random() < 0.5:
            return self.random.choice(PATTERNS)
        return skill

    def _due(self) -> Skill:
        if self._seed is not None:
            return self.random.choice(list(Skill))
        return choose(self.history.memories(), time.time(), self.random)
