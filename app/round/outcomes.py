"""What an act makes of a table. Two outcomes are equal wherever their cards lie."""

from dataclasses import dataclass, field

from cheney.round.refusals import Declined
from cheney.tricks.five_card.trick import Trick
from cheney.tricks.folding.grid import Group, Judgement, explain_judgement
from cheney.tricks.results import Json, Layout, Reading, Verdict
from cheney.vision.table import Row, Sighting

__all__ = ["Answer", "Assist", "Check", "Declined", "Folding", "Outcome", "Reveal"]


@dataclass(frozen=True, slots=True)
class Assist:
    """A hand was seen: which card to hide, and how to lay the rest."""

    layout: Layout
    reading: Reading
    trick: Trick = field(compare=False)
    hidden: Sighting = field(compare=False)
    slots: Row = field(compare=False)
    """The cards to show, slot 1 first."""
    reason = None

    @property
    def turn(self) -> Row:
        """The cards to lay face down."""
        return tuple(self.slots[slot - 1] for slot in self.layout.down)

    @property
    def headline(self) -> str:
        return str(self.layout)

    @property
    def explanation(self) -> list[str]:
        return self.trick.explain_hiding(self.layout)

    def as_json(self) -> Json:
        return self.layout.as_json()


@dataclass(frozen=True, slots=True)
class Reveal:
    """A row was seen: the card that it signals."""

    reading: Reading
    trick: Trick = field(compare=False)
    slots: Row = field(compare=False)
    reason = None

    @property
    def headline(self) -> str:
        return str(self.reading)

    @property
    def explanation(self) -> list[str]:
        return self.trick.explain(self.reading)

    def as_json(self) -> Json:
        return self.reading.as_json()


@dataclass(frozen=True, slots=True)
class Check:
    """A row of the hand just seen: whether it is right, and the smallest fix."""

    verdict: Verdict
    reading: Reading | None
    """None for an impossible row."""
    trick: Trick = field(compare=False)
    slots: Row = field(compare=False)
    reason = None

    @property
    def moves(self) -> tuple[tuple[Sighting, int | None], ...]:
        """The face-up cards that the fix moves, each with its new slot, or None to hide it."""
        fix = self.verdict.fix
        if fix is None:
            return ()
        return tuple(
            (seen, fix.cards.index(seen.card) + 1 if seen.card in fix.cards else None)
            for seen, wanted in zip(self.slots, fix.cards, strict=True)
            if seen.card is not None and seen.card != wanted
        )

    @property
    def headline(self) -> str:
        return f"{self.verdict} {self.verdict.remedy}".strip()

    @property
    def explanation(self) -> list[str]:
        return [*self.trick.explain_row(self.verdict.row), *self.verdict.explanation]

    def as_json(self) -> Json:
        return {"act": "check", **self.verdict.as_json()}


@dataclass(frozen=True, slots=True)
class Folding:
    """A 4×4 grid was seen: whether folding it can work."""

    judgement: Judgement
    group: Group
    cells: tuple[Row, ...] = field(compare=False)
    reason = None

    @property
    def suspects(self) -> Row:
        """The cards that may be reversed; after two pictures, the cards to turn."""
        return tuple(self.cells[row][column] for row, column in self.judgement.suspects)

    @property
    def headline(self) -> str:
        return self.judgement.advice

    @property
    def explanation(self) -> list[str]:
        return explain_judgement(self.judgement, self.group)

    def as_json(self) -> Json:
        return self.judgement.as_json()


Answer = Assist | Reveal | Check | Folding
Outcome = Answer | Declined
