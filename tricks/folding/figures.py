"""Why the folding trick works, as a picture and a paragraph for each step of one run."""

from collections.abc import Sequence
from dataclasses import dataclass

from cheney.tricks.folding.grid import CELLS, SNAKE, Cell, mark_of, name_group
from cheney.tricks.folding.pile import Lying, Pile, trace_cell
from cheney.tricks.folding.simulation import Simulation


@dataclass(frozen=True, slots=True)
class Tile:
    """One card in a picture."""

    lying: Lying
    in_group: bool
    dark: bool | None
    """The colour of its place; None where places have no colour."""
    note: str


Rows = tuple[tuple[Tile, ...], ...]


@dataclass(frozen=True, slots=True)
class Figure:
    """One step."""

    title: str
    text: str
    rows: Rows
    path: tuple[Cell, ...] = ()
    """The order in which the tiles were laid, where it matters."""


def figures(run: Simulation) -> list[Figure]:
    """The steps from the shuffle to the last pile."""
    group = name_group(run.group)

    def tile(lying: Lying, parity: int | None, note: str) -> Tile:
        return Tile(
            lying, lying.card in run.group, None if parity is None else parity % 2 == 1, note
        )

    def pile(cards: Pile, coloured: bool, notes: Sequence[str]) -> Rows:
        tiles = [tile(lying, n if coloured else None, notes[n]) for n, lying in enumerate(cards)]
        return tuple(tiles[:8]), tuple(tiles[8:])

    def grid(coloured: bool, notes: Sequence[str]) -> Rows:
        tiles = [
            tile(run.grid[cell][0], sum(cell) if coloured else None, note)
            for cell, note in zip(CELLS, notes, strict=True)
        ]
        return tuple(tuple(tiles[at : at + 4]) for at in range(0, 16, 4))

    places = [str(n) for n in range(1, 17)]
    choices = ["flip" if flip else "as is" for flip in reversed(run.flips) for _ in range(2)]
    sides = ["AB"[mark_of(run.grid[cell][0].face_up, cell)] for cell in CELLS]
    hold = "Turn it over and spread it" if run.turn_over else "Spread it as it lies"
    return [
        Figure(
            "The shuffle",
            f"Only {group} are face up. The pile is drawn from the top, which is place 1.",
            pile(run.shuffled, False, places),
        ),
        Figure(
            "The deal",
            "Every second card was turned. Colour the places light and dark in turn, and a rule "
            f"appears: {group} are face down on light and face up on dark. Every other card does "
            "the opposite. Nothing that follows can break this rule.",
            pile(run.dealt, True, places),
        ),
        Figure(
            "The flipped pairs",
            "A pair fills one light place and one dark. Flipping it turns both cards and swaps "
            "their places, so each changes face and colour together. The choice changes nothing.",
            pile(run.paired, True, choices),
        ),
        Figure(
            "The snake layout",
            "The cards are laid to and fro, so neighbours in the pile are neighbours on the table.",
            grid(False, [str(SNAKE.index(cell) + 1) for cell in CELLS]),
            SNAKE,
        ),
        Figure(
            "The parity colours",
            "The snake has made the colours into a chessboard. Call backs on light and faces on "
            f"dark side A, and the rest side B. Side A is just {group}.",
            grid(True, sides),
        ),
        Figure(
            "The fold distances",
            f"The folds were {', '.join(map(str, run.folds))}. Each number counts how often a "
            "card is turned on its way to the last pile. Every turn lands it on the other colour, "
            "so the count is even on one colour and odd on the other. That undoes the deal.",
            grid(True, [str(trace_cell(cell, run.folds)[1]) for cell in CELLS]),
        ),
        Figure(
            "The last pile",
            f"Side A faces one way and side B the other. {hold}: only {group} are face up.",
            pile(run.pile, False, places),
        ),
    ]
