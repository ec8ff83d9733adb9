"""Grading a filmed folding trick, from its grid to its last pile."""

from collections.abc import Sequence
from dataclasses import replace

from cheney.pipeline import Deal
from cheney.review.findings import Ending, FilmedRound, Moment
from cheney.round.holding import HOLD_SECONDS


def grade_folding(deal: Deal, number: int, laid: Sequence[Deal]) -> FilmedRound:
    """The round of a finished deal. `laid` is that deal at each time that its grid changed."""
    assert deal.grid
    grids = [(each.grid_at or 0, each.grid.judgement) for each in laid if each.grid]
    moments = []
    for (time, judgement), (until, _) in zip(grids, [*grids[1:], (None, None)], strict=True):
        if until is None or until - time >= HOLD_SECONDS:  # or else it was still being laid
            moments.append(
                Moment("grid" if judgement.consistent else "slip", time, time, str(judgement))
            )
    for time, progress in deal.folded:
        moments.append(Moment("slip" if progress.slips else "fold", time, time, progress.advice))
    last = deal.folded[-1][1] if deal.folded else None
    judgement, slips = deal.grid.judgement, [each for each in moments if each.kind == "slip"]
    if not judgement.consistent:
        ending, reason = Ending.WRONG, judgement.advice
    elif last and last.slips:
        ending, reason = Ending.WRONG, last.advice
    elif last and last.turn_over is not None:
        ending = Ending.MENDED if slips else Ending.RIGHT
        reason = f"The folds were {', '.join(map(str, last.folds))}. {last.advice}"
    else:
        ending = Ending.UNREAD if last and (last.unsure or last.one_pile) else Ending.ABANDONED
        reason = "The grid is consistent, but the folds were not seen through to the last pile."
    fields = replace(deal.grid, progress=last).as_json()
    fields = {"folds": [], "turn_over": None} | fields
    end = max(deal.last_seen, moments[-1].end)
    return FilmedRound(
        number, ending, deal.began, end, reason=reason, moments=tuple(moments), folding=fields
    )
