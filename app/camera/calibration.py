"""Finding the seat and any mirroring from four cards that the user lays in rising order."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass

from cheney.camera.conditions import warnings
from cheney.pipeline import Snapshot
from cheney.pipeline.order import describe
from cheney.round.cue import Cue, Place, Tone
from cheney.round.doubts import ADVICE
from cheney.tricks.cards import Card
from cheney.vision.table import CAMERA_DOUBTS, Doubt, Frame, Seat, Sighting, Table, Vantage, View

CARDS = 4
_SECONDS_BETWEEN_TRIES = 0.4
_WRONG_WAY_ROUND = {Doubt.MIRRORED, Doubt.NOT_MIRRORED}
_STEEPEST = math.tan(math.radians(35))
_FROM_ABOVE, _AMPLE = 60, 20


@dataclass(frozen=True, slots=True)
class SeatFinding:
    """What one picture of the calibration row tells."""

    view: View | None
    advice: str | None = None
    """What to do when there is no view yet."""
    warnings: tuple[str, ...] = ()
    table: Table | None = None
    """The cards, as read in that view."""
    vantage: Vantage | None = None


def calibrate(frame: Frame, see: Callable[[Frame, View], Table]) -> SeatFinding:
    """Read the picture both ways round, and take the seat from which the ranks rise."""
    readings = {mirrored: see(frame, View(mirrored=mirrored)) for mirrored in (False, True)}
    best = max(readings.values(), key=lambda table: len(table.faces))
    notes = warnings(frame, best)
    clear = [
        mirrored
        for mirrored, table in readings.items()
        if len(table.faces) == CARDS and not table.doubts
    ]
    if len(clear) != 1:
        return SeatFinding(
            None, _what_would_help(list(readings.values())), notes, None, best.vantage
        )
    mirrored = clear[0]
    seat = _seat(readings[mirrored].faces)
    if isinstance(seat, Seat):
        return SeatFinding(View(seat, mirrored), None, notes, readings[mirrored], best.vantage)
    return SeatFinding(None, seat, notes, None, best.vantage)


def _what_would_help(tables: list[Table]) -> str:
    table = max(tables, key=lambda t: (not _WRONG_WAY_ROUND & set(t.doubts), len(t.faces)))
    count = len(table.faces) + table.unread
    if table.doubts and table.doubts[0] in CAMERA_DOUBTS:
        return ADVICE[table.doubts[0]]
    if count != CARDS:
        return f"{count} face up so far: lay exactly four." if count else "No cards in view yet."
    doubts = [doubt for doubt in table.doubts if doubt not in _WRONG_WAY_ROUND]
    return ADVICE[doubts[0] if doubts else Doubt.UNSURE]


def _seat(faces: tuple[Sighting, ...]) -> Seat | str:
    """The edge from which the ranks rise left to right, or what to do if there is none."""
    by_rank = {seen.card.rank: seen for seen in faces if isinstance(seen.card, Card)}
    if len(by_rank) < CARDS:
        return "Use four different ranks, and no joker."
    centres = [complex(*(seen.place or seen.anchor)) for _, seen in sorted(by_rank.items())]
    run = centres[-1] - centres[0]
    if any(((b - a) * run.conjugate()).real <= 0 for a, b in itertools.pairwise(centres)):
        return "Put them in rising order, the ace first."
    along, across = sorted((abs(run.real), abs(run.imag)), reverse=True)
    if across > _STEEPEST * along:
        return "The row runs corner to corner. Turn the camera square to the table."
    if abs(run.real) > abs(run.imag):
        return Seat.BOTTOM if run.real > 0 else Seat.TOP
    return Seat.LEFT if run.imag > 0 else Seat.RIGHT


def _camera_words(vantage: Vantage | None) -> str:
    """The camera's angle, and how large an index appears."""
    if not vantage:
        return ""
    angle = 5 * round(vantage.elevation / 5)
    stands = (
        "looks down on the cards" if angle > _FROM_ABOVE else f"is about {angle}° above the table"
    )
    return f"The camera {stands}. An index is {vantage.index:.0f} pixels tall; {_AMPLE} is ample."


class Calibration:
    """The guided set-up. A view is offered only once two pictures in a row agree on it."""

    def __init__(self) -> None:
        self.finding = SeatFinding(None)
        self.view: View | None = None
        self._tried_at = -math.inf

    def hear(self, snapshot: Snapshot, see: Callable[[Frame, View], Table]) -> None:
        """Try the frame that was last read, unless another was tried a moment before it."""
        shot = snapshot.read_from
        if shot and shot.time >= self._tried_at + _SECONDS_BETWEEN_TRIES:
            self._tried_at = shot.time
            self.note(calibrate(shot.frame, see))

    def note(self, finding: SeatFinding) -> None:
        """Take what the newest picture tells."""
        self.view = finding.view if finding.view == self.finding.view else None
        self.finding = finding

    def cue(self) -> Cue:
        """What to tell the performer now."""
        finding, camera = self.finding, _camera_words(self.finding.vantage)
        if self.view:
            detail = describe(self.view)
            return Cue(Tone.READY, "Got it", detail, warnings=finding.warnings, why=camera)
        return Cue(
            Tone.CUE,
            "Lay an ace, 2, 3 and 4",
            "Any suits, rising from left to right as the magician will read the row.",
            row=tuple(map(Place, ("AS", "2H", "3C", "4D"))),
            warnings=finding.warnings,
            why=f"{finding.advice or ''} {camera}".strip(),
        )
