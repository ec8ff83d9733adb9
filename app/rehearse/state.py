"""What the rehearsal page is sent. It never holds the answer to an open question."""

from dataclasses import asdict, dataclass

from cheney.storage.history import Role
from cheney.tricks.five_card.skills import Skill
from cheney.tricks.results import Json
from cheney.vision.table import Seat
from cheney.web.channel import Command, CommandError

_SKILLS = {skill.lower(): skill for skill in Skill}


@dataclass(frozen=True, slots=True)
class Setup:
    """What the user has chosen to practise."""

    role: Role = Role.ASSISTANT
    skill: Skill | None = None
    real: bool = False
    """With real cards, under the camera."""
    named: bool = False
    """cheney names the cards to take out."""

    @classmethod
    def from_command(cls, command: Command) -> "Setup":
        """The choice that a page sent. Raises if the role or the skill is unknown."""
        role, name = str(command.get("role")), command.get("skill")
        if role not in set(Role):
            raise CommandError("That role is not known here. Reload the page.")
        if name and str(name).lower() not in _SKILLS:
            raise CommandError(f"There is no such drill. The drills are {', '.join(_SKILLS)}.")
        skill = _SKILLS.get(str(name).lower())
        return cls(Role(role), skill, bool(command.get("real")), bool(command.get("named")))


@dataclass(frozen=True, slots=True)
class Notice:
    """A remark on the cards in view, and what the user can answer to it."""

    text: str | None = None
    claim: bool = False
    """The user may declare the row finished."""
    ends: tuple[str, ...] = ()
    """The row's two end cards, if the user is to say which comes first."""


@dataclass(frozen=True, slots=True)
class CameraState:
    """The camera's condition and settings."""

    trouble: str | None
    seat: Seat | None
    """None while it is unknown."""
    mirrored: bool
    handling: str


@dataclass(frozen=True, slots=True)
class PageOwner:
    """Whose page it is."""

    name: str
    guest: bool
    first: bool = False


@dataclass(frozen=True, slots=True)
class DeskState:
    """One learner's page."""

    learner: PageOwner
    agreed: str
    """The variant and the convention."""
    beginner: bool
    setup: Setup
    skills: list[tuple[Skill, str]]
    camera: CameraState | None
    question: Json | None
    hints: list[str]
    more_hints: bool
    grade: Json | None
    guide: str | None
    """How to begin a round with real cards."""
    take_out: list[str] | None
    notice: Notice
    tally: dict[str, int]
    revision: int
    """It rises whenever the history changes."""
    roll: str
    """It changes when a page comes or goes, and each page then reports what it shows."""
    step: int
    """The step of the lesson that was last open."""
    tasks_set: int
    hand_up: bool

    def as_json(self) -> Json:
        return asdict(self)
