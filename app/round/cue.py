"""What the performer is told."""

from dataclasses import dataclass, replace
from enum import StrEnum


class Tone(StrEnum):
    """The kind of cue, which sets its colour and its vibration."""

    WAIT = "wait"
    CUE = "cue"
    READY = "ready"
    WARN = "warn"


@dataclass(frozen=True, slots=True)
class Choice:
    """A button, and the command that it sends."""

    label: str
    command: str
    value: str | None = None
    chosen: bool = False


@dataclass(frozen=True, slots=True)
class Place:
    """A card in a cue's row. Its state is "done", "moved", "turned" or nothing."""

    card: str
    state: str = ""
    position: int | None = None
    """Where the card lay in the hand, from 1, in a cue by position."""


@dataclass(frozen=True, slots=True)
class GridPlace:
    """A card in a cue's grid."""

    card: str
    suspect: bool = False


@dataclass(frozen=True, slots=True)
class ByPosition:
    """The parts of a cue that differ for a performer who is cued by position, not by name."""

    headline: str
    detail: str
    spoken: str
    row: tuple[Place, ...]
    card: None = None


@dataclass(frozen=True, slots=True)
class Cue:
    """The large panel of the performer's page. Cards stand in its sentences as `9S`."""

    tone: Tone
    headline: str
    detail: str = ""
    spoken: str = ""
    """For the earpiece, which speaks whenever this changes."""
    card: str | None = None
    row: tuple[Place, ...] = ()
    grid: tuple[tuple[GridPlace, ...], ...] = ()
    steps: tuple[str, ...] = ()
    step: str = ""
    warnings: tuple[str, ...] = ()
    choices: tuple[Choice, ...] = ()
    outs: tuple[Choice, ...] = ()
    why: str = ""
    dimmed: bool = False
    """The camera cannot see every card just now."""
    positions: tuple[int, ...] = ()
    """Where the card to hide, and then each card of the row, lay in the hand, from 1."""
    by_position: ByPosition | None = None
    ends: tuple[str, ...] = ()
    """The row's two end cards, while the performer is asked which comes first."""
    working: str = ""
    """How the answer was reached, for a performer who looks closer."""

    def offering(self, *choices: Choice) -> "Cue":
        """The same cue with more buttons."""
        return replace(self, choices=(*self.choices, *choices))


def warning(headline: str, detail: str) -> Cue:
    """Something is wrong, and this is what would help."""
    return Cue(Tone.WARN, headline, detail, spoken=f"{headline}. {detail}")
