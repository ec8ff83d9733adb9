"""Spaced repetition: how well each skill is remembered, and which one is due."""

from collections.abc import Mapping
from datetime import UTC, datetime
from random import Random
from typing import NamedTuple

from fsrs import Card, Rating, Scheduler, State

from cheney.tricks.five_card.skills import Skill

GOAL_SECONDS = 10.0
"""A whole trick within this time is fit for an audience."""

_MOST_HINTS = 2
_DAY_SECONDS = 86400
_SCHEDULER = Scheduler(maximum_interval=60, enable_fuzzing=False)


class Memory(NamedTuple):
    """What FSRS knows of one skill after a review. Times are seconds since the epoch."""

    state: int
    step: int | None
    stability: float | None
    difficulty: float | None
    reviewed: float
    due: float


def rate(known: bool, seconds: float | None, hints: int, goal: float = GOAL_SECONDS) -> Rating:
    """How a skill went. An answer that leant on hints or took too long comes back sooner."""
    if not known or hints > _MOST_HINTS:
        return Rating.Again
    if hints or (seconds is not None and seconds > goal):
        return Rating.Hard
    return Rating.Easy if seconds is not None and seconds <= goal / 3 else Rating.Good


def rate_skills(
    skills: Mapping[Skill, bool], seconds: float | None, hints: int = 0, goal: float = GOAL_SECONDS
) -> dict[Skill, Rating]:
    """Rate each skill that a round showed to be known or not.

    A wrong answer after many hints says nothing of the steps that the hints gave away.
    """
    given_away = hints > _MOST_HINTS and not all(skills.values())
    return {
        skill: rate(known, seconds, hints, goal)
        for skill, known in skills.items()
        if not (known and given_away)
    }


def review(memory: Memory | None, rating: Rating, when: float) -> Memory:
    """The memory of a skill after one more answer.

    Repeating a skill that was just done well shows nothing of how long it will be remembered, so
    it leaves the due date alone.
    """
    card = Card(card_id=0)
    if memory is not None:
        when = max(when, memory.reviewed)  # the clock may have been set back
        is_repeat = when < min(memory.due, memory.reviewed + _DAY_SECONDS)
        if is_repeat and memory.state == State.Review and rating >= Rating.Good:
            return memory._replace(reviewed=when)
        card = Card(
            card_id=0,
            state=State(memory.state),
            step=memory.step,
            stability=memory.stability,
            difficulty=memory.difficulty,
            last_review=datetime.fromtimestamp(memory.reviewed, UTC),
        )
    card, _ = _SCHEDULER.review_card(card, rating, datetime.fromtimestamp(when, UTC))
    return Memory(
        card.state.value, card.step, card.stability, card.difficulty, when, card.due.timestamp()
    )


def by_urgency(memories: Mapping[Skill, Memory], now: float) -> list[Skill]:
    """Every skill: those due or just failed, the weakest first; the untried; the soonest due."""

    def urgency(skill: Skill) -> tuple[int, float]:
        if (memory := memories.get(skill)) is None:
            return 1, 0
        if memory.due <= now or memory.step == 0:
            return 0, memory.stability or 0
        return 2, memory.due

    return sorted(Skill, key=urgency)


def choose(memories: Mapping[Skill, Memory], now: float, random: Random) -> Skill:
    """A skill to practise, each half as likely as the one more urgent.

    Always taking the most urgent would give the answer away: a pattern is a distance.
    """
    skills = by_urgency(memories, now)
    return random.choices(skills, [0.5**place for place in range(len(skills))])[0]
