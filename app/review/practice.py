"""What a recording's rounds add up to, and the two things to practise next."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import median

from cheney.review.findings import Ending, FilmedRound, listed
from cheney.review.mismatch import is_reliable
from cheney.review.moves import FIRST_LOOK
from cheney.review.reviewer import Reviewer
from cheney.storage.history import Role
from cheney.storage.history.schedule import GOAL_SECONDS
from cheney.tricks.five_card.skills import Skill, has_skills, skills_shown


@dataclass(frozen=True, slots=True)
class Practice:
    """Something to practise: a skill's drill, or a whole role."""

    what: Skill | Role
    label: str
    why: str

    @property
    def flags(self) -> str:
        """What `cheney rehearse` takes to open it."""
        return f"--{'drill' if isinstance(self.what, Skill) else 'role'} {self.what.lower()}"

    @property
    def fragment(self) -> str:
        """What the address of the rehearsal page takes to open it."""
        return f"#drill/{self.what}" if isinstance(self.what, Skill) else f"#{self.what}"


def summary(rounds: Sequence[FilmedRound]) -> str:
    """The endings counted: `7 right, 1 mended and 2 wrong`."""
    counts = Counter(found.ending for found in rounds)
    return listed([f"{counts[ending]} {ending.label}" for ending in Ending if counts[ending]])


def usual_seconds(rounds: Sequence[FilmedRound]) -> float | None:
    """The median time from deal to row."""
    times = [found.seconds for found in rounds if found.seconds is not None]
    return median(times) if times else None


def next_practice(review: Reviewer) -> list[Practice]:
    """Two things, the more needed first. None if no grade can be relied on."""
    graded = [found for found in review.rounds if found.row]
    if not (graded and is_reliable(review)):
        return []
    return list(islice(_skills(graded) if has_skills(review.trick) else _roles(graded), 2))


def _skills(graded: list[FilmedRound]) -> Iterator[Practice]:
    """Skills behind a fault, then those behind a hesitation, the untried, and the slowest."""
    missed: defaultdict[Skill, list[int]] = defaultdict(list)
    halting: defaultdict[Skill, list[int]] = defaultdict(list)
    times: defaultdict[Skill, list[float]] = defaultdict(list)
    for found in graded:
        shown = [skills_shown(row.check.trick, row.check.verdict) for row in found.rows]
        for skill in Skill:
            known = [skills[skill] for skills in shown if skill in skills]
            if not all(known):
                missed[skill].append(found.number)
            elif known:
                times[skill].append(found.seconds or 0)
                if _halts(found, skill):
                    halting[skill].append(found.number)

    def need(skill: Skill) -> tuple[float, ...]:
        tries = len(times[skill]) + len(missed[skill])
        if missed[skill]:
            return 3, len(missed[skill]), -tries
        if halting[skill]:
            return 2, len(halting[skill]) / tries, len(halting[skill])
        return (0, median(times[skill])) if tries else (1,)

    for skill in sorted(Skill, key=need, reverse=True):
        if missed[skill]:
            why = f"You slipped on it in {_rounds(missed[skill])}."
        elif halting[skill]:
            why = f"You hesitated in {_rounds(halting[skill])}, where it was needed."
        elif times[skill]:
            why = f"Its rounds were among your slowest, at {median(times[skill]):.1f} s."
        else:
            why = "It did not come up in this recording."
        yield Practice(skill, skill.label, why)


def _halts(found: FilmedRound, skill: Skill) -> bool:
    """A long first look tells against finding the pair, and later halts against the ordering."""
    if skill is Skill.PAIR:
        return any(moment.kind == FIRST_LOOK for moment in found.moments)
    slow = (found.seconds or 0) > GOAL_SECONDS
    return slow or any(moment.kind != FIRST_LOOK for moment in found.moments)


def _roles(graded: list[FilmedRound]) -> Iterator[Practice]:
    """A variant that has no drills is practised whole."""
    wrong = [found.number for found in graded if found.ending is not Ending.RIGHT]
    slowest = max(graded, key=lambda found: found.seconds or 0)
    why = f"Every row was right. Round {slowest.number} took longest: {slowest.seconds:.1f} s."
    yield Practice(
        Role.ASSISTANT, "laying rows", f"A row was wrong in {_rounds(wrong)}." if wrong else why
    )
    yield Practice(Role.MAGICIAN, "reading rows", "Reading your row back is how you catch a slip.")


def _rounds(numbers: list[int]) -> str:
    return f"round{'s' * (len(numbers) > 1)} {listed([str(number) for number in numbers])}"
