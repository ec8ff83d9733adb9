"""The lines that `read` and `live` print: one for a picture, one for each state of a video."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from cheney.round import Act, Declined, Folding, Outcome, Refusal, Reveal, Round, words
from cheney.round.deal import Entry
from cheney.round.events import Event, PilesSeen, from_camera
from cheney.round.in_turn import InTurn
from cheney.tricks.results import Json
from cheney.vision.table import Sighting, Table
from cheney.vision.track.pace import next_card_due
from cheney.vision.track.settle import Settled


def describe(table: Table) -> Json:
    """The fields of a line of JSON that say what was read."""
    cards = [
        {
            "card": str(seen.card),
            "confidence": round(float(seen.confidence), 4),
            "outline": _outline(seen),
        }
        for seen in table.faces
    ]
    return {"cards": cards, "face_down": table.face_down, "unread": table.unread}


def report(outcome: Outcome, explain: bool = False) -> Json:
    """The `answer` and `reason` fields of a line of JSON."""
    if isinstance(outcome, Declined):
        return {"answer": None, "reason": outcome.reason}
    fields = outcome.as_json()
    if not isinstance(outcome, Folding) and outcome.trick.convention.rotates:
        fields["round"] = outcome.trick.round
    if explain:
        fields["explanation"] = outcome.explanation
    return {"answer": fields, "reason": None}


@dataclass(frozen=True, slots=True)
class Line:
    """What was read, and what came of it. A picture's line has no time."""

    table: Table
    outcome: Outcome
    time: float | None = None
    so_far: tuple[Entry, ...] | None = None
    """The deal's cards in the order of their showing. None unless they come in turn."""

    def as_json(self, explain: bool = False) -> Json:
        """Every field but `source`."""
        unnamed = [seen for seen in self.table.sightings if seen.card is None]
        return {
            **({} if self.time is None else {"time": round(self.time, 3)}),
            **describe(self.table),
            "face_down_outlines": [_outline(seen) for seen in unnamed if seen.face_down],
            "unread_outlines": [_outline(seen) for seen in unnamed if not seen.face_down],
            **({} if self.so_far is None else {"so_far": list(map(str, self.so_far))}),
            **report(self.outcome, explain),
        }


class LineWriter:
    """Keeps a round that no tap reaches, and says when its answer is worth a line."""

    def __init__(self, round: Round) -> None:
        self.round = round
        self._last = Line(Table(), words.MOVING)
        self._withheld = False
        self._waiting: Declined | None = None
        """What stands in for a card while its row may yet become a hand."""

    @property
    def outcome(self) -> Outcome:
        """The answer that stands."""
        return self._waiting or self.round.outcome

    def configure(self, event: Event) -> None:
        """Take a change of settings."""
        self.round = self.round.after(event)

    def write(
        self,
        settled: Settled | None,
        issued: Settled | None,
        time: float,
        trouble: str | None,
        dealt_at: Sequence[float] | None = (),
        piles: PilesSeen | None = None,
    ) -> Line | None:
        """A line for a new state, for a lost picture, and for an answer that can be given again.

        `dealt_at` is when each card on the table came to rest, if the tracker has not waited for
        another to follow. It is None once the source has ended, and no card can follow.
        """
        line = None
        if state := issued or (settled if self._withheld else None):
            self.round = self.round.after(from_camera(state))
            self._waiting = None if dealt_at is None else self._awaited(time, dealt_at)
            line = self._line(state.table, state.time if issued else time)
        self.round = self.round.after(from_camera(settled, trouble))
        if piles:
            self.round = self.round.after(piles)
            if isinstance(self.outcome, Folding) and self.outcome.progress:
                line = self._line(piles.table, time)
        if settled is None:
            self._waiting = None
        if trouble:
            line = self._line(Table(), time)
        if line is None or self._repeats(line):
            return None
        self._last = line
        self._withheld = bool(trouble or self._waiting) or line.outcome == words.COVERED
        return line

    def _awaited(self, time: float, dealt_at: Sequence[float]) -> Declined | None:
        """The refusal while a row that is being dealt may go on to be a hand."""
        cards, outcome = self.round.cards, self.round.outcome
        if not (self.round.act is Act.AUTO and isinstance(outcome, Reveal)):
            return None
        due = cards.next_due if isinstance(cards, InTurn) else next_card_due(sorted(dealt_at))
        return Declined(Refusal.MAY_BE_A_HAND, outcome.reading.row) if time < due else None

    def _line(self, table: Table, time: float) -> Line:
        cards = self.round.cards
        so_far = cards.entries if isinstance(cards, InTurn) else None
        return Line(table, self.outcome, time, so_far)

    def _repeats(self, line: Line) -> bool:
        if line.outcome != self._last.outcome:
            return False
        if isinstance(line.outcome, Declined) and line.so_far is None:
            return _counts(line.table) == _counts(self._last.table)
        return True


def _outline(seen: Sighting) -> list[list[int]]:
    return [[round(x), round(y)] for x, y in seen.outline]


def _counts(table: Table) -> Counter[object]:
    return Counter((seen.card, seen.face_down) for seen in table.sightings)
