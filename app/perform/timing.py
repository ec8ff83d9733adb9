"""The show's clock: doubled presses, and the time that a reveal takes to play on the screen."""

from dataclasses import dataclass, replace
from math import inf

from cheney.round import Round
from cheney.round.patter import Pace

DOUBLE_PRESS_SECONDS = 0.7
MIN_SHOWN_SECONDS = 2.0
"""How long a card that has been turned stays on the audience's screen, unless it is taken back."""

_DOUBLES = {
    "advance": {"advance", "next", "lock", "anyway", "other-end", "name"},
    "next": {"advance", "next"},
    "back": {"back"},
    "explain": {"explain"},
    "fold": {"fold"},
}
"""For a command, those after which it is taken for a slip if it follows at once."""


@dataclass(frozen=True, slots=True)
class Timing:
    """The last press and the last reveal. Times are in seconds, by one monotonic clock."""

    press: str = ""
    pressed_at: float = -inf
    revealed: Round | None = None
    """The round whose card the audience has last been given."""
    shown_at: float = -inf
    """When that card turns face up, at the end of its build-up."""

    def objection(self, command: str, now: float) -> str | None:
        """Why this command should be ignored, if it should."""
        if command == "advance" and self.is_building_up(now):
            return "The card is not shown yet. Wait for it, or take it back."
        if self.press in _DOUBLES.get(command, ()) and now - self.pressed_at < DOUBLE_PRESS_SECONDS:
            return f"That came within {DOUBLE_PRESS_SECONDS} s of the last press. Press again."
        return None

    def is_building_up(self, now: float) -> bool:
        """Whether a card has been signalled, and is still face down on the screen."""
        return self.revealed is not None and not self.revealed.slide and now < self.shown_at

    def pressing(self, command: str, round: Round, now: float) -> "Timing":
        """Note a command that led to `round`.

        A signal may follow a stall at once, and cards may be undone in quick succession.
        """
        undoing_cards = command == "back" and not (round.locked or round.revealed or round.folding)
        press = "" if round.stalling or undoing_cards else command
        return replace(self, press=press, pressed_at=now)

    def following(self, round: Round, pace: Pace, now: float) -> "Timing":
        """Note a new reveal or the end of one. A later round does not cut a reveal short."""
        last = self.revealed
        same_round = last is not None and last.trick.round == round.trick.round
        if not round.revealed:
            cut_short = last and not (same_round or last.slide) and now < self.hidden_at
            return self if cut_short else replace(self, revealed=None)
        if last and last.revealed is round.revealed:
            return replace(self, revealed=round)
        build_up = pace.seconds * len(pace.beats(round.revealed.cards))
        return replace(self, revealed=round, shown_at=now + build_up)

    @property
    def hidden_at(self) -> float:
        """The earliest time at which the next round may take the card off the screen."""
        return self.shown_at + MIN_SHOWN_SECONDS
