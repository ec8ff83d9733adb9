"""Grading a filmed deal: which of its rows were meant, and how the round ended."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from cheney.pipeline import Deal
from cheney.review.findings import Ending, FilmedRound, LaidRow, Moment
from cheney.review.moves import Moves
from cheney.round import Check
from cheney.round.deal import Entry

_PASSING_SECONDS = 0.5
"""A wrong or unread row that lies for less than this is only cards on their way somewhere."""


@dataclass(frozen=True, slots=True)
class Obstacle:
    """Cards that lay where a hand or a row should be, and could not be graded."""

    reason: str
    ending: Ending
    cards: tuple[Entry, ...]
    seconds: float = 0


def grade(deal: Deal, number: int, obstacles: Iterable[Obstacle], moves: Moves) -> FilmedRound:
    """The round that a finished deal amounts to."""
    found = FilmedRound(number, Ending.UNREAD, deal.began, deal.last_seen, deal.hand, deal.dealt)
    if rows := _finished_rows(deal):
        wrong = [not row.correct for row in rows]
        ending = Ending.WRONG if wrong[-1] else Ending.MENDED if any(wrong) else Ending.RIGHT
        return replace(found, ending=ending, rows=rows, moments=_moments(deal, rows, moves))
    longest = max(obstacles, key=lambda obstacle: obstacle.seconds, default=None)
    if longest and (longest.seconds >= _PASSING_SECONDS or not deal.hand):
        return replace(found, ending=longest.ending, reason=longest.reason, seen=longest.cards)
    reason = "The hand was dealt, but no row was seen to lie still."
    if deal.cut_short:
        reason = "The recording ends before the row is laid."
    return replace(found, ending=Ending.ABANDONED, reason=reason)


def _finished_rows(deal: Deal) -> tuple[LaidRow, ...]:
    """The row that was meant, after any that lay finished and were then changed."""
    kept: list[LaidRow] = []
    for resting in deal.rows:
        if not isinstance(resting.outcome, Check):
            continue
        row = LaidRow(resting.outcome, resting)
        if not (row.correct or resting.held or resting.seconds >= _PASSING_SECONDS):
            continue
        if not kept or _supersedes(row, kept[-1]):
            kept = [*(old for old in kept if old.resting.held and not old.resting.left_lying), row]
    return tuple(kept)


def _supersedes(row: LaidRow, earlier: LaidRow) -> bool:
    """Whether a later row was meant, and is not a passing order of cards being gathered."""
    if row.resting.held or earlier.resting.left_lying:
        return True
    if row.resting.left_lying:
        return False
    return row.correct or not earlier.correct or row.resting.seconds >= earlier.resting.seconds


def _moments(deal: Deal, rows: tuple[LaidRow, ...], moves: Moves) -> tuple[Moment, ...]:
    assert deal.dealt is not None
    span = deal.hand, deal.dealt, rows[-1].time
    # The time for which a finished row lay is told with that row.
    pauses = [
        pause
        for pause in moves.pauses(*span)
        if not any(row.time < (pause.start + pause.end) / 2 < row.resting.until for row in rows)
    ]
    # Cards that are shown in turn have no places to be moved between.
    moved = () if rows[-1].resting.in_turn else moves.moved_twice(*span)
    return tuple(sorted([*pauses, *moved], key=lambda moment: moment.start))
