"""Telling from a pupil's latest rounds on which step of the trick they are stuck."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from cheney.rehearse.attempt import GradedRound
from cheney.rehearse.question import Question
from cheney.storage.history import Role
from cheney.tricks.five_card.skills import PATTERNS, Skill
from cheney.tricks.results import Fault

TRIES, MISSES = 3, 2
"""A pupil is stuck on a step after this many misses in this many tries."""
LONG_QUESTION_SECONDS = 90
LONG_READING_SECONDS = 180


@dataclass(frozen=True, slots=True)
class Hurdle:
    """A step of the trick on which one can be stuck, and what to practise for it."""

    name: str
    role: Role | None = None
    skill: Skill | None = None


@dataclass(frozen=True, slots=True)
class Sticking:
    """Where a pupil is stuck, and how that shows."""

    hurdle: Hurdle
    why: str


@dataclass(frozen=True, slots=True)
class Glance:
    """What a pupil is doing at one moment."""

    role: Role
    skill: Skill | None
    hand_up: bool
    latest: Sequence[GradedRound]
    """The oldest first."""
    question: Question | None = None
    reading: str | None = None
    """The step of the lesson that is open."""
    idle: float = 0.0
    """Seconds on that question or that step."""

    @property
    def doing(self) -> str:
        """The same in a few words."""
        if self.reading:
            return self.reading
        return f"{self.role}: {self.skill.label}" if self.skill else self.role


# One who has not learned the patterns misses a different one each time, so they are one step.
_PATTERNS = Hurdle("the six patterns", Role.DRILL, Skill.MLH)
_BASE = Hurdle("finding the base", Role.MAGICIAN)
_WHOLE = {
    Role.ASSISTANT: Hurdle("laying the row", Role.ASSISTANT),
    Role.MAGICIAN: Hurdle("naming the card", Role.MAGICIAN),
    Role.FOLDING: Hurdle("spotting the reversed card", Role.FOLDING),
    Role.DRILL: Hurdle("the drills", Role.DRILL),
}


def sticking(glance: Glance) -> Sticking | None:
    """Where the pupil is stuck, if they miss a step again and again, stall, or ask for help."""
    found = _missing(glance.latest) or _stalled(glance)
    if not glance.hand_up:
        return found
    if found:
        return Sticking(found.hurdle, f"hand up; {found.why}")
    return Sticking(_at_hand(glance), "hand up")


def _missing(latest: Sequence[GradedRound]) -> Sticking | None:
    tries: dict[Hurdle, list[str | None]] = defaultdict(list)
    for result in latest:
        for hurdle, miss in _misses(result).items():
            tries[hurdle] = [*tries[hurdle], miss][-TRIES:]

    def badness(hurdle: Hurdle) -> tuple[float, int, bool]:
        missed = sum(map(bool, tries[hurdle]))
        return missed / len(tries[hurdle]), missed, hurdle == _PATTERNS

    if not (stuck := [hurdle for hurdle in tries if badness(hurdle)[1] >= MISSES]):
        return None
    worst = max(stuck, key=badness)
    misses = Counter(filter(None, tries[worst]))
    why = f"missed {misses.total()} of the last {len(tries[worst])}: {', '.join(misses)}"
    return Sticking(worst, why)


def _misses(result: GradedRound) -> dict[Hurdle, str | None]:
    """The steps that a round tried, each with its fault, or None if it went well."""
    grade, question = result.grade, result.question
    own = _asked_by(question)
    if grade.correct:
        if result.hints and result.hints == len(question.hints):
            return {own: "needed every hint"}
        base = [_BASE] if question.role is Role.MAGICIAN else []
        return dict.fromkeys([own, *base, *map(_of_skill, grade.skills)])
    if question.role is Role.MAGICIAN and grade.fault == Fault.WRONG_BASE:
        return {_BASE: grade.fault}
    blamed = {_of_skill(one): None if known else grade.fault for one, known in grade.skills.items()}
    return blamed or {own: grade.fault}


def _stalled(glance: Glance) -> Sticking | None:
    patience = LONG_READING_SECONDS if glance.reading else LONG_QUESTION_SECONDS
    if glance.idle < patience:
        return None
    what = "this step" if glance.reading else "one question"
    return Sticking(_at_hand(glance), f"over {glance.idle // 60:.0f} min on {what}")


def _at_hand(glance: Glance) -> Hurdle:
    if glance.reading:
        return Hurdle(glance.reading)
    question = glance.question or (glance.latest[-1].question if glance.latest else None)
    return _asked_by(question) if question else _WHOLE[glance.role]


def _asked_by(question: Question) -> Hurdle:
    return _of_skill(question.skill) if question.skill else _WHOLE[question.role]


def _of_skill(skill: Skill) -> Hurdle:
    return _PATTERNS if skill in PATTERNS else Hurdle(skill.label, Role.DRILL, skill)
