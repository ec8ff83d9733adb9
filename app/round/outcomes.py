"""What an act makes of a table. Two outcomes are equal wherever their cards lie."""

from dataclasses import dataclass, field

from cheney.round.refusals import Declined
from cheney.tricks.five_card.trick import Trick
from cheney.tricks.folding.following import FoldProgress
from cheney.tricks.folding.grid import Group, Judgement, explain_judgement
from cheney.tricks.results import Json, Layout, Reading, Verdict
from cheney.vision.table import Point, Row, Sighting

__all__ = ["Answer", "Assist", "Check", "Declined", "Folding", "Outcome", "Reveal"]

Polyline = tuple[Point, ...]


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
    """A 4×4 grid was seen: whether folding it can work, and how far that has come."""

    judgement: Judgement
    group: Group
    cells: tuple[Row, ...] = field(compare=False)
    progress: FoldProgress | None = None
    """None until the first fold."""
    crease: Polyline = field(default=(), compare=False)
    """The ends of the latest fold's crease, in pixels."""
    piles: tuple[Polyline, ...] = field(default=(), compare=False)
    """The outlines of the piles that need mending, or else of the last pile."""
    reason = None

    @property
    def is_sound(self) -> bool:
        """Whether no slip has been seen that would spoil the ending."""
        return self.judgement.consistent and not (self.progress and self.progress.slips)

    @property
    def suspects(self) -> Row:
        """The cards to turn, or else those that may be reversed."""
        if self.progress:
            return ()
        cells = self.judgement.suspects or self.judgement.to_turn
        return tuple(self.cells[row][column] for row, column in cells)

    @property
    def headline(self) -> str:
        if self.progress is None:
            return self.judgement.advice
        warning = "" if self.judgement.consistent else " The grid was not consistent."
        return self.progress.advice + warning

    @property
    def explanation(self) -> list[str]:
        return explain_judgement(self.judgement, self.group)

    def as_json(self) -> Json:
        fields = self.judgement.as_json()
        if progress := self.progress:
            fields |= {"folds": list(map(str, progress.folds)), "turn_over": progress.turn_over}
            if progress.slips:
                slips = [slip.as_json() for slip in progress.slips]
                fields |= {"consistent": False, "suspects": [], "slips": slips}
        return fields


Answer = Assist | Reveal | Check | Folding
Outcome = Answer | Declined
