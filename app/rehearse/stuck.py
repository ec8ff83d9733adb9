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
class TrickStep:
    """A step of the trick on which one can be stuck, and what to practise for it."""

    name: str
    role: Role | None = None
    skill: Skill | None = None


@dataclass(frozen=True, slots=True)
class Difficulty:
    """Where a pupil is stuck, and how that shows."""

    step: TrickStep
    why: str


@dataclass(frozen=True, slots=True)
class PupilActivity:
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
_PATTERNS = TrickStep("the six patterns", Role.DRILL, Skill.MLH)
_BASE = TrickStep("finding the base", Role.MAGICIAN)
_WHOLE = {
    Role.ASSISTANT: TrickStep("laying the row", Role.ASSISTANT),
    Role.MAGICIAN: TrickStep("naming the card", Role.MAGICIAN),
    Role.FOLDING: TrickStep("spotting the reversed card", Role.FOLDING),
    Role.DRILL: TrickStep("the drills", Role.DRILL),
}


def find_difficulty(activity: PupilActivity) -> Difficulty | None:
    """Where the pupil is stuck, if they miss a step again and again, stall, or ask for help."""
    found = _repeated_misses(activity.latest) or _stalled(activity)
    if not activity.hand_up:
        return found
    if found:
        return Difficulty(found.step, f"hand up; {found.why}")
    return Difficulty(_current_step(activity), "hand up")


def _repeated_misses(latest: Sequence[GradedRound]) -> Difficulty | None:
    tries: dict[TrickStep, list[str | None]] = defaultdict(list)
    for result in latest:
        for step, miss in _misses(result).items():
            tries[step] = [*tries[step], miss][-TRIES:]

    def badness(step: TrickStep) -> tuple[float, int, bool]:
        missed = sum(map(bool, tries[step]))
        return missed / len(tries[step]), missed, step == _PATTERNS

    if not (stuck := [step for step in tries if badness(step)[1] >= MISSES]):
        return None
    worst = max(stuck, key=badness)
    misses = Counter(filter(None, tries[worst]))
    why = f"missed {misses.total()} of the last {len(tries[worst])}: {', '.join(misses)}"
    return Difficulty(worst, why)


def _misses(result: GradedRound) -> dict[TrickStep, str | None]:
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


def _stalled(activity: PupilActivity) -> Difficulty | None:
    limit = LONG_READING_SECONDS if activity.reading else LONG_QUESTION_SECONDS
    if activity.idle < limit:
        return None
    what = "this step" if activity.reading else "one question"
    return Difficulty(_current_step(activity), f"over {activity.idle // 60:.0f} min on {what}")


def _current_step(activity: PupilActivity) -> TrickStep:
    if activity.reading:
        return TrickStep(activity.reading)
    question = activity.question or (activity.latest[-1].question if activity.latest else None)
    return _asked_by(question) if question else _WHOLE[activity.role]


def _asked_by(question: Question) -> TrickStep:
    return _of_skill(question.skill) if question.skill else _WHOLE[question.role]


def _of_skill(skill: Skill) -> TrickStep:
    return _PATTERNS if skill in PATTERNS else TrickStep(skill.label, Role.DRILL, skill)
