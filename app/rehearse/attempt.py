"""A question that has been put, and the result of answering it."""

from dataclasses import asdict, dataclass

from cheney.rehearse.question import Grade, Question
from cheney.storage.history import History, Medium, Role, Stored
from cheney.tricks.results import Json

_REMARKS = {
    Stored.KNOWN: "in the history already",
    Stored.REGRADED: "it replaces the grade in the history",
    Stored.OTHER_RULES: "the history keeps its grade under another convention or variant",
}


@dataclass(slots=True)
class Attempt:
    """A question that has been put."""

    number: int
    question: Question
    medium: Medium
    started: float
    history: History
    """Where its grade will be stored."""
    hints: int = 0
    mistyped: float | None = None

    def hint(self) -> str | None:
        """The next hint, which is recorded. None when all have been given."""
        if self.hints >= len(self.question.hints):
            return None
        self.hints += 1
        return self.question.hints[self.hints - 1]

    def for_page(self) -> Json:
        """The question without its answer or its hints."""
        question = self.question
        cards = [str(card) for card in question.cards]
        fields = {"id": self.number, "prompt": question.prompt, "form": question.form}
        return {**fields, "cards": cards, **question.facts}


@dataclass(frozen=True, slots=True)
class GradedRound:
    """A grade that may be shown, since the history has it or has no place for it."""

    number: int | None
    """The round's id in the history. None if it is not stored."""
    question: Question
    grade: Grade
    seconds: float | None
    hints: int
    stored: Stored = Stored.ADDED
    withheld: str | None = None
    """Why it is not stored, if it is not."""

    @property
    def role(self) -> Role:
        return self.question.role

    @property
    def remark(self) -> str | None:
        """Why the round adds nothing to the history, if it does not."""
        return self.withheld or _REMARKS.get(self.stored)

    def as_json(self) -> Json:
        """What `cheney check` prints, with the time and the hints."""
        grade = self.grade
        facts = {"seconds": self.seconds, "hints": self.hints, "id": self.number}
        return {"correct": grade.correct, "fault": grade.fault, **grade.fields, **facts}

    def for_page(self, struck: bool) -> Json:
        """The grade, with the cards to draw."""
        grade = self.grade
        return {
            "number": self.number,
            "struck": struck,
            "correct": grade.correct,
            "headline": grade.headline,
            "lines": grade.lines,
            "seconds": self.seconds,
            "hints": self.hints,
            "remark": self.remark,
            "laid": grade.laid and asdict(grade.laid),
            "fixed": grade.fixed and asdict(grade.fixed),
            "swaps": grade.swaps,
            "suspects": grade.suspects,
        }
