"""Rehearsing the folding trick: a grid that the user dealt, or one with a reversed card to find."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

from cheney.rehearse.question import AnswerError, Form, Grade, Question, Spread
from cheney.storage.history import Role
from cheney.tricks.cards import Slot
from cheney.tricks.folding import pile as folding
from cheney.tricks.folding.following import FoldProgress, graded_by
from cheney.tricks.folding.grid import (
    CELLS,
    Faces,
    Group,
    Judgement,
    explain_judgement,
    judge,
    name_group,
)
from cheney.tricks.folding.slips import NOT_CONSISTENT

MISSED = "reversed card missed"


def dealt_grid(judgement: Judgement, group: Group) -> Question:
    """Grade a grid that the user dealt. The grid is the answer, so `mark` ignores the text."""
    grid, lines = judgement.grid, [judgement.advice]
    if judgement.consistent:
        lines.append("Now fold it to one pile. The camera follows each fold.")
    else:
        lines += explain_judgement(judgement, group)[:-1]
    grade = Grade(
        answer="",
        fault=None if judgement.consistent else NOT_CONSISTENT,
        lines=lines,
        laid=Spread.of(_cells(grid)),
        suspects=[CELLS.index(cell) for cell in judgement.suspects or judgement.to_turn],
    )
    return Question(Role.FOLDING, "", Form.CELL, _cells(grid), (), lambda _: grade)


def after_folds(grade: Grade, steps: Iterable[FoldProgress]) -> Grade:
    """The grade of a good grid, once its folds have come through these steps."""
    if not (grade.correct and (progress := graded_by(steps))):
        return grade
    folds, fault = progress.notation, progress.fault
    lines = (
        [progress.advice] if fault else ["The grid was consistent, and no fold was seen to slip."]
    )
    return replace(grade, answer=folds, fault=fault, lines=[*lines, f"Folds: {folds}."])


def spot_the_reversed(group: Group, random: Random) -> Question:
    """Deal a grid by the rules, and reverse a card that one look can single out."""
    grid = _spoilt(group, random)
    judgement = judge(grid, group)
    places = [CELLS.index(cell) for cell in judgement.suspects]

    def mark(text: str) -> Grade:
        if not (found := re.fullmatch(r"\D*([1-4])\D*([1-4])\D*", text)):
            raise AnswerError("Give a row and a column, from 1 to 4, such as: 2 3.")
        row, column = found.groups()
        right = (int(row) - 1, int(column) - 1) in judgement.suspects
        return Grade(
            f"{row} {column}",
            None if right else MISSED,
            [judgement.advice, *([] if right else hints)],
            laid=Spread.of(_cells(grid)),
            suspects=places,
        )

    hints = [
        "Think of a chessboard. On one colour the cards lie face up, on the other face down.",
        f"Only {name_group(group)} break that pattern, and every one of them does.",
    ]
    prompt = "One card in this grid is reversed. Which?"
    return Question(Role.FOLDING, prompt, Form.CELL, _cells(grid), hints, mark)


def _spoilt(group: Group, random: Random) -> Faces:
    # With an unusual group no one card may stand out: then any of the fewest suspects will do.
    grids = []
    for _ in range(20):
        pile = folding.deal(folding.shuffle(random, group))
        piles = folding.snake(folding.move_pairs(pile, [random.random() < 0.5 for _ in range(8)]))
        cell = random.choice(CELLS)
        grids.append(folding.faces_of(piles | {cell: folding.turn(piles[cell])}))
    return min(grids, key=lambda grid: len(judge(grid, group).suspects) or len(CELLS))


def _cells(grid: Faces) -> Sequence[Slot]:
    return [slot for line in grid for slot in line]
