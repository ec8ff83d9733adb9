"""Statistics over the history: how it is going, and what to practise next."""

import sqlite3
from collections import defaultdict
from dataclasses import asdict, dataclass
from itertools import takewhile
from statistics import median

from fsrs import Rating

from cheney.storage.history import History, Medium, Role
from cheney.storage.history.schedule import GOAL_SECONDS, Memory, by_urgency
from cheney.tricks.five_card.skills import Skill, has_skills
from cheney.tricks.five_card.variants import VARIANTS

RECENT = 20
"""How many of the latest rounds stand for the user's present form."""
GOAL_ROUNDS = 20
"""How many rounds running must meet the goal before the user is ready."""

_COUNTED = "FROM rounds WHERE NOT struck"
_TRICK = f"role IN ('{Role.ASSISTANT}', '{Role.MAGICIAN}')"
_TIMED = f"correct AND NOT hints AND {_TRICK}"


@dataclass(frozen=True, slots=True)
class Totals:
    """Some rounds, summed. `seconds` is the median of the whole tricks done right with no hint."""

    rounds: int
    correct: int
    seconds: float | None


@dataclass(frozen=True, slots=True)
class SkillRecord:
    """One skill, over the latest rounds that called for it."""

    skill: Skill
    label: str
    rounds: int
    correct: int
    due_in_days: float | None
    """Negative when overdue, None when never practised."""
    hinted: int
    """How many of the right answers had a hint."""

    @property
    def is_due(self) -> bool:
        """Whether the skill is untried, or comes back within half a day."""
        return self.due_in_days is None or self.due_in_days < 0.5

    @property
    def record(self) -> str:
        """How the skill has gone, in words."""
        hinted = f", {self.hinted} with hints" if self.hinted else ""
        return f"{self.correct} of {self.rounds}{hinted}" if self.rounds else "not tried"


@dataclass(frozen=True, slots=True)
class Progress:
    """What `cheney stats` and the page show. Rounds that were struck out count nowhere."""

    rounds: int
    correct: int
    hints: int
    struck: int
    days: dict[str, Totals]
    """By ISO date, the oldest first."""
    recent: dict[Role, Totals]
    """The latest rounds in each role that was played."""
    faults: dict[str, int]
    """The commonest first."""
    skills: list[SkillRecord]
    practise: Skill
    """The skill that is most overdue, or else the next to come due."""
    due: bool
    """Whether `practise` is due now."""
    streaks: dict[Role, int]
    """For each role, the latest run of rounds with real cards that each met the goal."""
    advice: str

    def as_json(self) -> dict[str, object]:
        """What `cheney stats --json` prints."""
        skills = [asdict(skill) | {"record": skill.record} for skill in self.skills]
        goal = {"goal_seconds": GOAL_SECONDS, "goal_rounds": GOAL_ROUNDS}
        return asdict(self) | {"skills": skills, **goal}


def measure(history: History, now: float) -> Progress:
    """The user's progress at a moment, given in seconds since the epoch."""
    memories = history.memories()
    with history.database.transaction() as connection:
        rounds, correct, hints = connection.execute(
            f"SELECT count(*), total(correct), total(hints) {_COUNTED}"
        ).fetchone()
        (struck,) = connection.execute("SELECT count(*) FROM rounds WHERE struck").fetchone()
        days = _days(connection)
        recent = {role: totals for role in Role if (totals := _recent(connection, role)).rounds}
        faults = dict(
            connection.execute(
                f"SELECT fault, count(*) {_COUNTED} AND fault NOT NULL GROUP BY 1 ORDER BY 2 DESC"
            )
        )
        skills = {
            skill: _skill_record(connection, skill, memories.get(skill), now) for skill in Skill
        }
        streaks = {role: _streak(connection, role) for role in (Role.ASSISTANT, Role.MAGICIAN)}
        first = skills[by_urgency(memories, now)[0]]
        due = first.is_due and not _plays_without_skills(connection)
    advice = (
        _advice(first, due, streaks) if rounds else "Nothing played yet. Begin with the lesson."
    )
    return Progress(
        rounds,
        int(correct),
        int(hints),
        struck,
        days,
        recent,
        faults,
        list(skills.values()),
        first.skill,
        due,
        streaks,
        advice,
    )


def _totals(rows: list[tuple[int, float | None]]) -> Totals:
    times = [seconds for _, seconds in rows if seconds is not None]
    return Totals(
        len(rows), sum(row[0] for row in rows), round(median(times), 1) if times else None
    )


def _days(connection: sqlite3.Connection) -> dict[str, Totals]:
    days = defaultdict(list)
    for day, correct, seconds in connection.execute(
        f"SELECT substr(played, 1, 10), correct, CASE WHEN {_TIMED} THEN seconds END {_COUNTED}"
    ):
        days[day].append((correct, seconds))
    return {day: _totals(days[day]) for day in sorted(days)}


def _recent(connection: sqlite3.Connection, role: Role) -> Totals:
    return _totals(
        connection.execute(
            f"SELECT correct, CASE WHEN {_TIMED} THEN seconds END {_COUNTED} AND role = ? "
            "ORDER BY id DESC LIMIT ?",
            (role, RECENT),
        ).fetchall()
    )


def _skill_record(
    connection: sqlite3.Connection, skill: Skill, memory: Memory | None, now: float
) -> SkillRecord:
    # A right answer after many hints is rated Again, so that it comes back soon. It is still right.
    rounds, correct, hinted = connection.execute(
        "SELECT count(*), total(known), total(known AND hints) FROM "
        "(SELECT correct OR rating != ? AS known, hints FROM reviews JOIN rounds ON id = round "
        "WHERE skill = ? ORDER BY round DESC LIMIT ?)",
        (Rating.Again, skill, RECENT),
    ).fetchone()
    due = round((memory.due - now) / 86400, 3) if memory else None
    return SkillRecord(skill, skill.label, rounds, int(correct), due, int(hinted))


def _streak(connection: sqlite3.Connection, role: Role) -> int:
    """How many of the latest real rounds, all of one trick, were right, unhinted and in time."""
    rows = connection.execute(
        f"SELECT {_TIMED} AND seconds < ?, variant, convention {_COUNTED} "
        "AND medium = ? AND role = ? ORDER BY id DESC LIMIT ?",
        (GOAL_SECONDS, Medium.CAMERA, role, GOAL_ROUNDS),
    ).fetchall()
    return len(list(takewhile(lambda row: row[0] and row == rows[0], rows)))


def _plays_without_skills(connection: sqlite3.Connection) -> bool:
    """Whether the latest five-card round was of a variant to which the drills do not apply."""
    latest = connection.execute(
        f"SELECT variant {_COUNTED} AND role != ? ORDER BY id DESC LIMIT 1", (Role.FOLDING,)
    ).fetchone()
    return bool(latest) and latest[0] in VARIANTS and not has_skills(VARIANTS[latest[0]]())


def _advice(first: SkillRecord, due: bool, streaks: dict[Role, int]) -> str:
    goal = f"{GOAL_ROUNDS} in a row with real cards, in under {GOAL_SECONDS:g} s each"
    if ready := [role for role, streak in streaks.items() if streak == GOAL_ROUNDS]:
        return f"You are ready: {goal}, as {' and as '.join(ready)}."
    if not due:
        so_far = f" You have {best} so far." if (best := max(streaks.values())) else ""
        return f"No skill is due. Practise with real cards. The goal is {goal}.{so_far}"
    if not first.rounds:
        return f"Practise {first.label}: you have not tried it yet."
    record = f"{first.correct} right of the last {first.rounds}"
    if first.hinted:
        return f"Practise {first.label}: {record}, but {first.hinted} with hints."
    again = ", and it is time to go over it again" if first.correct == first.rounds else ""
    return f"Practise {first.label}: {record}{again}."
