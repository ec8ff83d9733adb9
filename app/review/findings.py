"""What a review finds. Times are seconds from the start of the recording."""

from dataclasses import dataclass
from enum import StrEnum

from cheney.pipeline import RestingRow
from cheney.round import Check
from cheney.round.deal import Entry, Hand
from cheney.tricks.notation import json_of
from cheney.tricks.results import Json


class Ending(StrEnum):
    """How a round went. The last two have no grade."""

    RIGHT = "right"
    MENDED = "mended"
    WRONG = "wrong"
    ABANDONED = "abandoned"
    UNREAD = "unread"

    @property
    def label(self) -> str:
        """The ending in words."""
        return "not graded" if self is Ending.UNREAD else self.value


@dataclass(frozen=True, slots=True)
class Moment:
    """A stretch of a round that is worth watching again."""

    kind: str
    start: float
    end: float
    words: str

    def as_json(self) -> Json:
        times = {"from": round(self.start, 3), "to": round(self.end, 3)}
        return {"kind": self.kind, **times, "text": self.words}


@dataclass(frozen=True, slots=True)
class LaidRow:
    """A row of the hand, and its grade."""

    check: Check
    resting: RestingRow

    @property
    def correct(self) -> bool:
        return self.check.verdict.correct

    @property
    def time(self) -> float:
        """When it came to rest."""
        return self.resting.time


@dataclass(frozen=True, slots=True)
class FoldingGrade:
    """What a history keeps of a folding trick. As in rehearsal, a slip counts even if mended."""

    cards: str
    """The grid as it was first laid."""
    folds: str
    fault: str | None
    seconds: float | None
    """From the first card to the whole grid, if the laying was filmed."""


@dataclass(frozen=True, slots=True)
class FilmedRound:
    """One round of a recording."""

    number: int
    ending: Ending
    start: float
    end: float
    hand: Hand = ()
    """Empty if it was never seen whole."""
    dealt: float | None = None
    rows: tuple[LaidRow, ...] = ()
    """The finished rows. The last is the one that is graded."""
    seen: tuple[Entry, ...] = ()
    """With no grade: the cards that were read where the row should have been."""
    reason: str | None = None
    """Why there is no grade."""
    moments: tuple[Moment, ...] = ()
    folding: Json | None = None
    """For the folding trick, its last answer. `reason` then holds the verdict."""
    folding_grade: FoldingGrade | None = None

    @property
    def row(self) -> LaidRow | None:
        """The row that is graded."""
        return self.rows[-1] if self.rows else None

    @property
    def seconds(self) -> float | None:
        """From the deal to the graded row."""
        return self.seconds_to(self.row) if self.row else None

    @property
    def slips(self) -> list[LaidRow]:
        """The wrong rows that were finished and then changed."""
        return [row for row in self.rows[:-1] if not row.correct]

    def seconds_to(self, row: LaidRow) -> float:
        """From the deal to one of its rows."""
        return round(max(row.time - (self.dealt or 0), 0), 3)

    def as_json(self, explain: bool = False) -> Json:
        """The line that `cheney review --json` prints."""
        fields: Json = {"round": self.number, "cards": [json_of(card) for card in self.hand]}
        if self.row:
            fields |= self._row_json(self.row, explain)
        else:
            fields |= dict.fromkeys(("correct", "signals", "fault", "fix", "row", "seconds"))
            fields |= {"time": round(self.start, 3), "seen": [json_of(c) for c in self.seen]}
        if self.folding:
            graded = self.ending not in (Ending.ABANDONED, Ending.UNREAD)
            correct = self.ending is not Ending.WRONG if graded else None
            fields |= {"act": "folding", "correct": correct, "folding": self.folding}
        return fields | {
            "ending": self.ending.value,
            "reason": self.reason,
            "dealt": None if self.dealt is None else round(self.dealt, 3),
            "slips": [self._row_json(row, explain) for row in self.slips],
            "moments": [moment.as_json() for moment in self.moments],
        }

    def _row_json(self, row: LaidRow, explain: bool) -> Json:
        verdict = row.check.verdict
        return {
            **verdict.as_json(),
            "row": [json_of(slot) for slot in verdict.row],
            "time": round(row.time, 3),
            "seconds": self.seconds_to(row),
            **({"explanation": row.check.explanation} if explain else {}),
        }


def clock(time: float) -> str:
    """A time as a video player shows it."""
    minutes, seconds = divmod(int(time), 60)
    return f"{minutes}:{seconds:02}"


def listed(things: list[str]) -> str:
    """The words as a list in a sentence: `2, 5 and 7`."""
    return " and ".join(filter(None, [", ".join(things[:-1]), *things[-1:]]))
