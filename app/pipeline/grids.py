"""The folding trick's deals. A grid is one deal, through its mending, turning and folding."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import chain

import numpy as np

from cheney.pipeline.deal import Deal, Milestone
from cheney.pipeline.open_deals import OpenDeals
from cheney.round import Act, Folding, Round
from cheney.round.events import PilesSeen
from cheney.round.folding import FoldingAct, is_put_away
from cheney.tricks.folding.grid import Group
from cheney.tricks.folding.guide import Guide
from cheney.vision.detect.read import CARDS
from cheney.vision.table import CAMERA_DOUBTS, SURE_HAND, Doubt, Sighting, Table
from cheney.vision.track.evidence import odds_of
from cheney.vision.track.settle import Settled
from cheney.vision.track.states import with_doubt
from cheney.vision.track.tracks import diagonal

MENDED_CELLS = 4
"""A grid that comes back with no more cells changed than this is the same grid."""


def sure_of_group(table: Table, group: Group, before: Table | None) -> Table:
    """A grid without its doubt about names, if it is sure which of its faces are of the group.

    Nothing else decides the trick, and a low camera seldom tells every suit in the far row.
    Cards that were sure in the table `before` stay so.
    """
    is_about_names = set(table.doubts) - CAMERA_DOUBTS == {Doubt.UNSURE}
    if not (table.grid and is_about_names) or table.unread:
        return table
    if before and before.grid and not before.doubts and before.cards == table.cards:
        return replace(table, doubts=())

    def chance_of_side(seen: Sighting) -> float:
        inside = float(odds_of(seen)[[card in group for card in CARDS]].sum())
        return seen.presence * (inside if seen.card in group else 1 - inside)

    is_sure = math.prod(map(chance_of_side, table.faces)) >= SURE_HAND
    return replace(table, doubts=()) if is_sure else table


def with_hands_noted(
    table: Table, grid: Table | None, is_false_back: Callable[[Sighting], bool]
) -> Table:
    """The table, in doubt if a hand lies where the last whole `grid` had a face and it has a back.

    A hand or a sleeve on a face can pass for a back.
    """
    if not (grid and grid.grid and table.grid):
        return table
    if not set(table.cards) < set(grid.cards):  # it is another grid, or its rows were turned
        return table
    for now, was in zip(chain(*table.grid), chain(*grid.grid), strict=True):
        if now and was and now.face_down and not was.face_down:
            hands = np.empty((0, 2)) if table.hands is None else table.hands
            distances = np.linalg.norm(hands - np.mean(now.outline, axis=0), axis=1)
            if (distances < diagonal(now) / 4).any() or is_false_back(now):
                return with_doubt(table, Doubt.COVERED)
    return table


class GridFollower:
    """Tells one grid from the next, and records each one's judgements and folds in its deal."""

    def __init__(self, deals: OpenDeals) -> None:
        self._deals = deals
        self.folding: FoldingAct | None = None
        """None unless the last cards that were made out are a grid or its piles."""
        self.table = Table()
        self.left_view = False
        """The grid has been folded, put away or out of sight, so the next may be another."""

    def watch(self, table: Table, round: Round) -> bool:
        """Take a table of the folding trick, and say whether it begins another deal."""
        deal, fresh = self._deals.current, FoldingAct(Guide(round.group))
        folding = (self.folding or fresh).watching(table, round.trick, Act.FOLDING)
        found = folding.whole_grid
        is_another = self.left_view and found and deal and _is_another(found, deal)
        is_new = bool(deal is None or self.folding is None or is_another)
        self.folding = fresh.watching(table, round.trick, Act.FOLDING) if is_new else folding
        self.table = table
        return is_new

    def record(self, state: Settled) -> None:
        """Put what the watched table shows into the current deal."""
        deals, table = self._deals, state.table
        deal = deals.current
        assert deal and self.folding
        if is_put_away(table):
            self.left_view = True
            deals.store(replace(deal, cleared=True))
            return
        deals.shown = deal.id if table.grid or not deal.cleared else None
        if found := self.folding.whole_grid:
            self.left_view = False
            deal = replace(deal, cleared=False, cards=deal.cards.union(table.cards), folded=())
            if found != deal.grid:
                deal = replace(deal, grid=found, grid_at=state.time, counts=True)
                deals.note(Milestone.GRID_LAID, deal)
            deals.store(deal)

    def follow_folds(self, piles: PilesSeen, time: float) -> None:
        """Record in the current deal any fold that these piles show."""
        if not (self.folding and (deal := self._deals.current)):
            return
        self.folding = self.folding.following(piles)
        progress = self.folding.folded and self.folding.folded.progress
        if progress and progress not in [last for _, last in deal.folded[-1:]]:
            self.left_view = True
            folded = (*deal.folded, (time, progress))
            self._deals.store(replace(deal, folded=folded, last_seen=time))


def _is_another(found: Folding, deal: Deal) -> bool:
    """Whether a grid is neither the deal's, nor that one mended or with its rows turned."""
    last = deal.grid
    if any(progress.one_pile for _, progress in deal.folded):
        return True
    if last is None or (found.judgement.cards and found.judgement.cards == last.judgement.cards):
        return False
    lines = zip(found.judgement.grid, last.judgement.grid, strict=True)
    changed = sum(a != b for now, was in lines for a, b in zip(now, was, strict=True))
    return changed > MENDED_CELLS
