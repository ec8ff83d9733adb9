"""The folding trick as the audience sees it: a board of backs, and slides that explain the grid."""

from cheney.round.folding import FoldingAct
from cheney.tricks.cards import DOWN
from cheney.tricks.folding.grid import CELLS, marks_of, name_group
from cheney.tricks.folding.guide import Guide
from cheney.tricks.folding.pile import trace_cell
from cheney.tricks.results import Json

_CAPTIONS = {
    "shuffle": "Sixteen cards, shuffled by you.",
    "deal": "Some face up, some face down.",
    "pairs": "Two at a time: as is, or flip?",
    "snake": "A sheet of sixteen cards.",
    "fold": "Fold it wherever you like.",
}


def board(guide: Guide) -> Json:
    """Where the folds have taken each card. It holds the spectator's choices, and no card."""
    folds = guide.folds
    caption = f"You chose the {folds[-1].words}." if folds else _CAPTIONS.get(guide.step, "")
    cards = [trace_cell(cell, folds) for cell in CELLS]
    if guide.step in ("shuffle", "deal", "pairs") or (guide.untold and len(guide.cells) > 1):
        cards = [((0, 0), turns) for _, turns in cards]
    if guide.step == "reveal":
        caption = "One pile, and every fold was yours."
    return {"caption": caption, "cards": [[*cell, turns] for cell, turns in cards]}


def prediction(guide: Guide) -> str:
    """What the sealed envelope says."""
    return f"However you fold, only {name_group(guide.group)} will lie face up."


def grid_slides(act: FoldingAct) -> list[Json]:
    """Why it worked, drawn on the grid that the camera saw. None if it saw no good one."""
    if act.follower is None or not act.follower.judgement.consistent:
        return []
    judgement, guide = act.follower.judgement, act.guide
    marks, group = marks_of(judgement.grid), name_group(guide.group)
    named, grid = act.follower.histories[0].names, judgement.grid
    cells: list[Json] = [
        {"card": str(grid[r][c]) if (r, c) in named or grid[r][c] == DOWN else None}
        for r, c in CELLS
    ]
    coloured = [
        shown | {"dark": sum(cell) % 2 == 1, "lit": marks[cell] == judgement.mark}
        for shown, cell in zip(cells, CELLS, strict=True)
    ]
    dark, light = ("down", "up") if judgement.mark == 0 else ("up", "down")
    counted = [
        shown | {"note": "" if guide.untold else str(trace_cell(cell, guide.folds)[1])}
        for shown, cell in zip(coloured, CELLS, strict=True)
    ]
    numbers = "" if guide.untold else "Each number counts how often your folds turned that card. "
    slides = {
        "Your grid": (
            cells,
            "It looked like chaos.",
            "But no flip of a pair could spoil the deal.",
        ),
        "A hidden chessboard": (
            coloured,
            f"The cards lie face {dark} on dark squares, and face {light} on light ones.",
            f"Only {group} do the opposite.",
        ),
        "Your folds": (
            counted,
            f"{numbers}Every turn lands a card on the other colour.",
            f"So the chessboard ends up facing one way, and {group} the other.",
        ),
    }
    return [
        {"kind": "grid", "title": title, "cells": tiles, "lines": lines}
        for title, (tiles, *lines) in slides.items()
    ]
