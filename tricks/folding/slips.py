"""The slips that spoil the folding trick, and the cards that each leaves the wrong way up."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from cheney.tricks.results import Json

_Cell = tuple[int, int]

NOT_CONSISTENT = "grid not consistent"
"""The fault under which a history files any slip of the deal."""


class SlipKind(StrEnum):
    """What went wrong."""

    REVERSED = "reversed"
    NO_SNAKE = "no-snake"
    LOST_RHYTHM = "lost-rhythm"
    SPLIT_PAIR = "split-pair"
    WRONG_COUNT = "wrong-count"
    SLID = "slid"

    @property
    def fault(self) -> str:
        """The fault under which a history files it."""
        return "pile slid, not turned" if self is SlipKind.SLID else NOT_CONSISTENT


@dataclass(frozen=True, slots=True)
class Slip:
    """One mistake that would explain what shows."""

    kind: SlipKind
    words: str
    """What happened and where, as a clause."""
    cells: tuple[_Cell, ...] = ()
    """The fewest cards, or the piles, in which something must be turned to mend it."""
    remedy: str = ""
    """What to do, where turning cards is not enough."""
    reverses_rest: bool = False
    """Whether it reversed all the cards but those of `cells`, and so changed the group's mark."""

    def as_json(self) -> Json:
        return {"slip": self.kind.value, "cells": [list(cell) for cell in self.cells]}


def name_cells(cells: Iterable[_Cell]) -> str:
    """Cells as a person counts them, from 1. A whole row is named as one."""
    cells, names = sorted(cells), []
    for row in sorted({r for r, _ in cells}):
        columns = [c for r, c in cells if r == row]
        each = [f"row {row + 1}, column {c + 1}" for c in columns]
        names += [f"all of row {row + 1}"] if len(columns) == 4 else each
    return "; ".join(names)


def slips_of_the_deal(snake: Sequence[_Cell]) -> list[Slip]:
    """Every slip that reverses several cards of a grid that was laid in this order.

    The n-th pair that is dealt is the n-th pair that is laid, with its two cards in either order.
    """

    def slip(kind: SlipKind, words: str, cells: Iterable[_Cell]) -> Slip:
        wrong = set(cells)  # turning all the others mends it too
        fewest = wrong if len(wrong) <= 8 else set(snake) - wrong
        return Slip(kind, words, tuple(sorted(fewest)), reverses_rest=fewest != wrong)

    rows: dict[str, tuple[int, ...]] = {"the rows were laid without the snake": (1, 3)}
    rows |= {f"row {row + 1} was laid from the wrong end": (row,) for row in range(4)}
    slips = [
        slip(SlipKind.NO_SNAKE, words, (cell for cell in snake if cell[0] in wrong))
        for words, wrong in rows.items()
    ]
    for at in range(2, 15):
        words = f"the deal lost its rhythm of turns at card {at + 1}"
        for first in {at, at - at % 2}:
            slips.append(slip(SlipKind.LOST_RHYTHM, words, [snake[first], *snake[at + 1 :]]))
    for at in range(0, 16, 2):
        words = f"pair {at // 2 + 1} was split, and its cards moved one at a time"
        slips.append(slip(SlipKind.SPLIT_PAIR, words, snake[at : at + 2]))
    return slips


def say_which(slips: Sequence[Slip]) -> str:
    """A sentence that names the slip, or says that the picture cannot tell which it was."""
    clauses = list(dict.fromkeys(slip.words for slip in slips))
    if len(clauses) == 1:
        return f"It seems that {clauses[0]}."
    return f"The picture cannot tell whether {', or '.join(clauses)}."
