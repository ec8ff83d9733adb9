"""A round of the folding trick: its steps, the check of the grid, and the audience's folds."""

from dataclasses import dataclass, replace
from functools import lru_cache

from cheney.round import words
from cheney.round.deal import RoundError, has_row, is_clear, strangers
from cheney.round.deciding import Act, answer
from cheney.round.events import PilesSeen
from cheney.round.outcomes import Declined, Folding, Outcome, Polyline
from cheney.round.position import Phase, Position
from cheney.tricks.five_card.trick import Trick
from cheney.tricks.folding.following import Follower
from cheney.tricks.folding.grid import CELLS, Cell, Faces, judge_again
from cheney.tricks.folding.guide import Guide
from cheney.vision.table import Point, Table

_SURE_FACE = 0.98
_GRIDS_KEPT = 8
"""Turning four rows may settle after each one, so the first picture is not always the last."""
# A pipeline's three rounds follow the same grid through the same views, so they share the work.
_follower_of, _seeing = lru_cache(4)(Follower.of), lru_cache(4)(Follower.seeing)


def is_put_away(table: Table) -> bool:
    """Whether the table is bare, or holds only the pile."""
    return len(table.sightings) <= 1 and is_clear(table)


@dataclass(frozen=True, slots=True)
class FoldingAct:
    """Follows the camera and the performer's taps. Whichever last told of a fold is believed."""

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
    """Whether the cards have been put away since they lay in a grid or in piles."""
    follower: Follower | None = None
    """What the camera makes of the folding of the last whole grid."""
    folded: Folding | None = None
    """Its finding, once it has seen a fold."""
    has_hand: bool = False
    """Whether a hand was at the piles when they last lay still."""
    is_lost: bool = False
    """Whether the piles were last in plain view, and it could not be told how they came so."""

    @property
    def unfolded(self) -> bool:
        """Whether no fold has been seen or tapped."""
        return not (self.guide.folds or self.guide.untold or self.folded)

    @property
    def whole_grid(self) -> Folding | None:
        """The finding, if the table in view is a whole grid."""
        found = self.outcome
        return found if isinstance(found, Folding) and not found.progress else None

    @property
    def fault(self) -> Folding | None:
        """The finding, if it says that the grid or a pile must be mended."""
        return self.judged if self.judged and not self.judged.is_sound else None

    @property
    def wants_face(self) -> bool:
        """Whether the camera waits for a face from inside the last pile, to tell its way up."""
        progress = self.folded and self.folded.progress
        return bool(progress and progress.wants_face and self.guide.untold)

    @property
    def has_next_step(self) -> bool:
        """Whether the signal would take a step that needs no choice."""
        return not self.fault and self.guide.step != "reveal"

    @property
    def position(self) -> Position:
        """The position, which has no hitch once the last fold is made."""
        hitch = None if self.guide.step == "reveal" else words.NOT_FOLDED
        hitch = words.against_the_rules(self.fault.headline) if self.fault else hitch
        return Position(Phase.FOLDING, self.outcome, hitch)

    def watching(self, table: Table, trick: Trick, act: Act) -> "FoldingAct":
        """Judge the table, against an earlier picture where there is one that fits."""
        group = self.guide.group
        outcome = answer(table, trick, act, group)
        if not isinstance(outcome, Folding):
            cleared = self.cleared or (is_put_away(table) and not self.folded)
            outcome = outcome if isinstance(outcome, Declined) else words.PILES
            outcome = self.folded if self.folded and not cleared else outcome
            return replace(self, outcome=outcome, sees_grid=bool(table.grid), cleared=cleared)
        if self.folded:  # the folds were taken back, or the cards were dealt again
            return FoldingAct(Guide(group, self.guide.done)).watching(table, trick, act)
        single, known = outcome, self.follower.judgement if self.follower else None
        if known and (again := judge_again(known, single.judgement.grid, group)):
            outcome = replace(single, judgement=again)
        else:
            pairs = (answer(table, trick, act, group, earlier=one) for one in self.earlier[::-1])
            outcome = next((both for both in pairs if isinstance(both, Folding)), single)
        earlier = self.earlier
        if all(outcome.judgement.grid != one.judgement.grid for one in earlier):
            earlier = (*earlier, outcome)[-_GRIDS_KEPT:]
        follower = _follower_of(outcome.judgement, group, _unsure_cells(outcome))
        seen = replace(self, outcome=outcome, earlier=earlier, follower=follower)
        return replace(
            seen, sees_grid=True, cleared=False, has_hand=False, is_lost=False
        )._judging()

    def following(self, piles: PilesSeen) -> "FoldingAct":
        """Infer the folds that have left these piles."""
        act, view, before = self._following(piles), piles.view, self.follower
        if before is None or act.follower is None or view.has_hand:
            return replace(act, has_hand=view.has_hand)
        has_shrunk = 0 < len(view.likely) <= len(before.histories[0].piles) / 2
        is_lost = (has_shrunk and act.follower is before) or act.follower.progress.unsure
        return replace(act, has_hand=False, is_lost=is_lost)

    def _following(self, piles: PilesSeen) -> "FoldingAct":
        before = self.follower
        follower = before and _seeing(before, piles.view)
        if before is None or follower is None:
            return self
        if follower is before:
            places = before.histories[0].places.values()
            is_gone = not (piles.view.likely or any(map(piles.view.is_hidden, places)))
            return replace(self, cleared=True) if is_gone else self
        if not (self.folded or follower.progress.folds):
            return replace(self, follower=follower)
        progress = follower.progress
        folded = Folding(follower.judgement, follower.group, (), progress, *_marks(follower, piles))
        act = replace(self, follower=follower, folded=folded, outcome=folded, cleared=False)
        if progress == before.progress or (self.fault and not self.fault.progress):
            return act
        # A grid that was vouched for is not faulted again.
        judged = folded if follower.judgement.consistent else None
        guide = self.guide.told(progress.folds, progress.one_pile)
        if judged and progress.one_pile and progress.turn_over is None and not progress.slips:
            guide = replace(guide, untold=True)  # the folds alone do not tell the way up
        return replace(act, judged=judged, guide=guide)

    def is_ended_by(self, table: Table, trick: Trick) -> bool:
        """Whether a hand or a row has come that cannot be the tops of the piles.

        Cards from outside the group lie face up on every second pile at most, and no fold leaves
        five piles, though three untidy ones may show five faces.
        """
        whole = has_row(table, trick) or len(table.faces) == trick.hand_size
        if table.grid or not (whole and is_clear(table)):
            return False
        outsiders, piles = len(strangers(table.cards, self.guide.group)), len(table.sightings)
        may_be_untidy = self.folded and not self.is_lost and len(self.guide.cells) >= 3
        is_five = len(table.faces) == piles == 5 and not may_be_untidy
        if (self.cleared and table.face_down < 2) or is_five:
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
        """Go on with the folds, on the performer's word that the fault is mended."""
        if self.fault is None:
            return self
        guide = self.guide.seen(replace(self.fault.judgement, consistent=True))
        if not (self.folded and self.follower):
            return replace(self, guide=guide, judged=None)
        follower = self.follower.mended()
        folded = replace(self.folded, progress=follower.progress)
        guide = guide.told(follower.progress.folds, follower.progress.one_pile)
        return replace(self, guide=guide, judged=None, follower=follower, folded=folded)

    def undoing(self) -> "FoldingAct":
        """Take back the last step or fold."""
        return replace(self, guide=self.guide.back(), judged=None if self.unfolded else self.judged)

    def _judging(self) -> "FoldingAct":
        found = self.whole_grid
        if not (self.unfolded and found) or found.judgement.grid == self.grid:
            return self
        guide = self.guide.seen(found.judgement)
        return replace(self, guide=guide, judged=found, grid=found.judgement.grid)


def _unsure_cells(grid: Folding) -> tuple[Cell, ...]:
    faces = {(r, c): seen for r, c in CELLS if (seen := grid.cells[r][c]).card}
    return tuple(cell for cell, seen in faces.items() if seen.confidence < _SURE_FACE)


def _marks(follower: Follower, piles: PilesSeen) -> tuple[Polyline, tuple[Polyline, ...]]:
    """The latest crease in pixels, and the outlines of the piles that must be handled."""

    def pixel(place: complex) -> Point:
        x, y, depth = piles.to_pixels @ (place.real, place.imag, 1)
        return float(x / depth), float(y / depth)

    history, progress = follower.histories[0], follower.progress
    cells = {cell for slip in progress.slips for cell in slip.cells}
    places = [at for cell, at in history.places.items() if progress.one_pile or cell in cells]
    corners = -0.45 - 0.48j, 0.45 - 0.48j, 0.45 + 0.48j, -0.45 + 0.48j
    outlines = tuple(tuple(pixel(place + corner) for corner in corners) for place in places)
    return tuple(map(pixel, () if progress.unsure else history.crease)), outlines
