"""A round of the folding trick: its steps, the check of the grid, and the audience's folds."""

from dataclasses import dataclass, replace

from cheney.round import words
from cheney.round.deal import RoundError, has_row, is_clear, strangers
from cheney.round.deciding import Act, answer
from cheney.round.outcomes import Declined, Folding, Outcome
from cheney.round.position import Phase, Position
from cheney.tricks.five_card.trick import Trick
from cheney.tricks.folding.grid import Faces
from cheney.tricks.folding.guide import Guide
from cheney.vision.table import Table

_GRIDS_KEPT = 8
"""Turning four rows may settle after each one, so the first picture is not always the last."""


def is_put_away(table: Table) -> bool:
    """Whether the table is bare, or holds only the pile."""
    return len(table.sightings) <= 1 and is_clear(table)


@dataclass(frozen=True, slots=True)
class FoldingAct:
    """Follows the performer's choices, and the camera until the first fold."""

    guide: Guide
    outcome: Outcome = words.NO_GRID
    """What the table in view answers."""
    judged: Folding | None = None
    """The finding that the performer goes by."""
    grid: Faces | None = None
    """The grid that was last judged. It is not judged again until it changes."""
    earlier: tuple[Folding, ...] = ()
    """First pictures for a two-picture check."""
    sees_grid: bool = False
    cleared: bool = False
    """Whether the cards have been put away since they lay in a grid."""

    @property
    def unfolded(self) -> bool:
        """Whether the camera still counts. It cannot see into piles."""
        return not (self.guide.folds or self.guide.untold)

    @property
    def fault(self) -> Folding | None:
        """The finding, if it says that the grid must be mended."""
        return self.judged if self.judged and not self.judged.judgement.consistent else None

    @property
    def has_next_step(self) -> bool:
        """Whether the signal would take a step that needs no choice."""
        return not self.fault and self.guide.step != "reveal"

    @property
    def position(self) -> Position:
        """The position, which has no hitch once the last fold is made."""
        hitch = words.against_the_rules(self.fault.headline) if self.fault else words.NOT_FOLDED
        return Position(Phase.FOLDING, self.outcome, None if self.guide.step == "reveal" else hitch)

    def watching(self, table: Table, trick: Trick, act: Act) -> "FoldingAct":
        """Judge the table, against an earlier picture where there is one that fits."""
        group = self.guide.group
        outcome = answer(table, trick, act, group)
        if not isinstance(outcome, Folding):
            cleared = self.cleared or is_put_away(table)
            outcome = outcome if isinstance(outcome, Declined) else words.PILES
            return replace(self, outcome=outcome, sees_grid=bool(table.grid), cleared=cleared)
        pairs = (answer(table, trick, act, group, earlier=one) for one in reversed(self.earlier))
        outcome = next((both for both in pairs if isinstance(both, Folding)), outcome)
        earlier = self.earlier
        if all(outcome.judgement.grid != one.judgement.grid for one in earlier):
            earlier = (*earlier, outcome)[-_GRIDS_KEPT:]
        return replace(
            self, outcome=outcome, earlier=earlier, sees_grid=True, cleared=False
        )._judging()

    def is_ended_by(self, table: Table, trick: Trick) -> bool:
        """Whether a hand or a row has come that cannot be the tops of the piles.

        Cards from outside the group lie face up on every second pile at most, and no fold leaves
        five piles.
        """
        whole = has_row(table, trick) or len(table.faces) == trick.hand_size
        if table.grid or not (whole and is_clear(table)):
            return False
        outsiders, piles = len(strangers(table.cards, self.guide.group)), len(table.sightings)
        if self.cleared or len(table.faces) == piles == 5:
            return outsiders > 0
        return (self.unfolded or self.guide.step == "reveal") and outsiders > (piles + 1) // 2

    def choosing(self, choice: str) -> "FoldingAct":
        """Take a step, or make the fold that the audience chose."""
        if self.fault:
            raise RoundError("Mend the grid first, or say that it is mended.")
        chosen = replace(self, guide=self.guide.choose(choice))
        return replace(chosen, grid=None)._judging() if chosen.guide.step == "fold" else chosen

    def stepping(self) -> "FoldingAct":
        """Take the next step. At the folds, it stands for all that are left."""
        guide = self.guide
        return (
            replace(self, guide=guide.onward()) if guide.step == "fold" else self.choosing("next")
        )

    def vouching(self) -> "FoldingAct":
        """Go on to the folds, on the performer's word that the grid is mended."""
        if self.fault is None:
            return self
        mended = replace(self.fault.judgement, consistent=True)
        return replace(self, guide=self.guide.seen(mended), judged=None)

    def undoing(self) -> "FoldingAct":
        """Take back the last step or fold."""
        return replace(self, guide=self.guide.back(), judged=None if self.unfolded else self.judged)

    def _judging(self) -> "FoldingAct":
        found = self.outcome
        if not (self.unfolded and isinstance(found, Folding)) or found.judgement.grid == self.grid:
            return self
        guide = self.guide.seen(found.judgement)
        return replace(self, guide=guide, judged=found, grid=found.judgement.grid)
