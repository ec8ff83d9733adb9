"""Grading a filmed folding trick, from its grid to its last pile."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from cheney.pipeline import Deal
from cheney.review.findings import Ending, FilmedRound, FoldingGrade, Moment
from cheney.round.holding import HOLD_SECONDS
from cheney.tricks.folding.following import graded_by
from cheney.tricks.folding.grid import Judgement
from cheney.tricks.folding.slips import NOT_CONSISTENT
from cheney.tricks.notation import spell


def grade_folding(deal: Deal, number: int, laid: Sequence[Deal]) -> FilmedRound:
    """The round of a finished deal. `laid` is that deal at each time that its grid changed."""
    assert deal.grid
    grids = [(each.grid_at or 0, each.grid.judgement) for each in laid if each.grid]
    # A grid that soon changed was still being laid.
    held = [one for one, later in pairwise(grids) if later[0] - one[0] >= HOLD_SECONDS] + grids[-1:]
    moments = [
        Moment("grid" if judgement.consistent else "slip", time, time, str(judgement))
        for time, judgement in held
    ]
    for time, progress in deal.folded:
        moments.append(Moment("slip" if progress.slips else "fold", time, time, progress.advice))
    last = deal.folded[-1][1] if deal.folded else None
    judgement, slips = deal.grid.judgement, [each for each in moments if each.kind == "slip"]
    if not judgement.consistent:
        ending, reason = Ending.WRONG, judgement.advice
    elif last and last.slips:
        ending, reason = Ending.WRONG, last.advice
    elif last and last.one_pile:
        ending = Ending.MENDED if slips else Ending.RIGHT
        reason = f"The folds were {', '.join(map(str, last.folds))}. {last.advice}"
    else:
        ending = Ending.UNREAD if last and last.unsure else Ending.ABANDONED
        reason = "The grid is consistent, but the folds were not seen through to the last pile."
    fields = replace(deal.grid, progress=last).as_json()
    end = max(deal.last_seen, moments[-1].end)
    graded = ending not in (Ending.UNREAD, Ending.ABANDONED)
    return FilmedRound(
        number,
        ending,
        deal.began,
        end,
        reason=reason,
        moments=tuple(moments),
        folding=fields,
        folding_grade=_for_history(deal, held) if graded else None,
    )


def _for_history(deal: Deal, grids: Sequence[tuple[float, Judgement]]) -> FoldingGrade:
    """The grade that rehearsal gives the same deal: that of its first slip, or of its last pile."""
    laid_at, first = grids[0]
    cards = spell(slot for line in first.grid for slot in line)
    timed = not deal.inherited and deal.began < laid_at
    seconds = round(laid_at - deal.began, 3) if timed else None
    if not all(judgement.consistent for _, judgement in grids):
        return FoldingGrade(cards, "", NOT_CONSISTENT, seconds)
    last = graded_by(progress for _, progress in deal.folded)
    assert last
    return FoldingGrade(cards, last.notation, last.fault, seconds)
