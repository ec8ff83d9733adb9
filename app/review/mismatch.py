"""Noticing that a recording was graded from the wrong seat, or under the wrong convention."""

from dataclasses import replace

from cheney.review.findings import LaidRow
from cheney.review.reviewer import Reviewer
from cheney.round.deal import Hand
from cheney.tricks.five_card.convention import PRESETS, Convention

MIN_WRONG_ROWS = 3
"""Fewer wrong rows than this are too often right under another convention by chance."""


def is_reversed(review: Reviewer) -> bool:
    """Whether most rows are right only from their other end."""
    rows = [(row, hand) for row, hand in _graded(review) if not row.resting.in_turn]
    count = sum(not row.correct and _is_right(row, hand, backwards=True) for row, hand in rows)
    # When the seat is known, one such row alone is as likely the learner's slip.
    return count > max(0 if review.seat_assumed else 1, len(rows) / 2)


def other_convention(review: Reviewer) -> str | None:
    """The name of a preset under which every row is right, though several are graded wrong."""
    rows = _graded(review)
    if sum(not row.correct for row, _ in rows) >= MIN_WRONG_ROWS:
        for name, preset in PRESETS.items():
            if all(_is_right(row, hand, preset) for row, hand in rows):
                return name
    return None


def is_reliable(review: Reviewer) -> bool:
    """Whether there are grades, and they may be stored and advised on."""
    has_grades = any(found.row or found.folding_grade for found in review.rounds)
    return has_grades and not (is_reversed(review) or other_convention(review))


def _graded(review: Reviewer) -> list[tuple[LaidRow, Hand]]:
    return [(found.row, found.hand) for found in review.rounds if found.row]


def _is_right(
    row: LaidRow, hand: Hand, convention: Convention | None = None, backwards: bool = False
) -> bool:
    trick, verdict = row.check.trick, row.check.verdict
    trick = replace(trick, convention=convention or trick.convention)
    return trick.check(verdict.row[:: -1 if backwards else 1], verdict.hidden, hand).correct
