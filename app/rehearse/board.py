"""The teacher's view of a class: who is stuck on which step, and what each pupil is doing."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from cheney.rehearse.pupils import Pupils
from cheney.rehearse.stuck import TrickStep, find_difficulty
from cheney.storage.history import Role
from cheney.tricks.five_card.skills import Skill


@dataclass(frozen=True, slots=True)
class PupilRow:
    """One pupil's line in the list of the class."""

    id: str
    name: str
    rounds: int
    correct: int
    present: bool
    doing: str
    stuck: str | None
    """The name of the step on which they are stuck."""
    latest: list[bool]
    """Whether each of their last rounds was right, the oldest first."""


@dataclass(frozen=True, slots=True)
class StuckPupil:
    id: str
    name: str
    why: str
    hand_up: bool


@dataclass(frozen=True, slots=True)
class StuckGroup:
    """The pupils who are stuck on one step, and what to practise for it."""

    name: str
    role: Role | None
    skill: Skill | None
    pupils: list[StuckPupil]


@dataclass(frozen=True, slots=True)
class WaitingPhone:
    """A request to join under a learner's name."""

    id: str
    name: str
    number: int
    contested: bool
    """Another phone has, or asks for, the same name."""


@dataclass(frozen=True, slots=True)
class BoardState:
    """The class as the teacher's page draws it."""

    lan: bool
    codes: list[dict[str, str]]
    """The `url` and `qr` code of the page for joining, on each network."""
    pupils: list[PupilRow]
    stuck: list[StuckGroup]
    """The step that holds up most pupils comes first."""
    requests: list[WaitingPhone]


def board(pupils: Pupils, lan: bool, codes: list[dict[str, str]]) -> BoardState:
    """The state of the class now."""
    stuck: dict[TrickStep, list[StuckPupil]] = defaultdict(list)
    rows = []
    for pupil in sorted(pupils.seated, key=lambda one: one.learner.name.casefold()):
        activity, present = pupil.desk.activity(), bool(pupil.channel.devices)
        name, tally = pupil.learner.name, pupil.desk.sitting.tally
        # A phone that has locked itself drops its line, but a raised hand stays raised.
        found = find_difficulty(activity) if present or activity.hand_up else None
        if found:
            stuck[found.step].append(StuckPupil(pupil.id, name, found.why, activity.hand_up))
        rows.append(
            PupilRow(
                id=pupil.id,
                name=name,
                rounds=tally["rounds"],
                correct=tally["correct"],
                present=present,
                doing=activity.doing,
                stuck=found.step.name if found else None,
                latest=[result.grade.correct for result in activity.latest],
            )
        )
    groups = [StuckGroup(step.name, step.role, step.skill, stuck[step]) for step in stuck]
    groups.sort(key=lambda group: (-len(group.pupils), group.name))
    return BoardState(lan, codes, rows, groups, _waiting(pupils))


def _waiting(pupils: Pupils) -> list[WaitingPhone]:
    requests = pupils.requests
    here = [one for one in pupils.seated if one.channel.devices]
    claims = Counter([*(one.learner.id for one in requests), *(one.learner.id for one in here)])
    return [
        WaitingPhone(one.id, one.learner.name, one.number, claims[one.learner.id] > 1)
        for one in requests
    ]
