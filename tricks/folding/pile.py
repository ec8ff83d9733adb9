"""The 16-card folding trick, from the shuffle to the last pile. A pile is listed top first."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from random import Random

from cheney.tricks.cards import DECK, DOWN, AnyCard, Down
from cheney.tricks.errors import FoldingError
from cheney.tricks.folding.grid import ACES, CELLS, SNAKE, Cell, Faces, Group

EDGES = ("top", "bottom", "left", "right")


@dataclass(frozen=True, slots=True)
class Lying:
    """A card and the way that it faces."""

    card: AnyCard
    face_up: bool

    @property
    def shows(self) -> AnyCard | Down:
        """What is seen from above."""
        return self.card if self.face_up else DOWN

    def __str__(self) -> str:
        return str(self.card) if self.face_up else f"({self.card})"


Pile = tuple[Lying, ...]
Piles = dict[Cell, Pile]


@dataclass(frozen=True, slots=True)
class Fold:
    """One fold: the rows or columns at an edge are turned over onto those beside them."""

    edge: str
    lines: int = 1

    def __str__(self) -> str:
        return self.edge if self.lines == 1 else f"{self.edge}{self.lines}"

    @property
    def axis(self) -> int:
        """0 when rows are folded, 1 when columns are."""
        return EDGES.index(self.edge) // 2

    @property
    def words(self) -> str:
        """The part that moves, such as `top 2 rows`."""
        line = ("row", "column")[self.axis]
        return f"{self.edge} {line}" if self.lines == 1 else f"{self.edge} {self.lines} {line}s"

    def moves(self, cells: Iterable[Cell]) -> dict[Cell, Cell]:
        """Where each cell on the moving side lands."""
        cells = list(cells)
        if self not in open_folds(cells):
            left = ", ".join(map(str, open_folds(cells))) or "none, as one pile is left"
            raise FoldingError(f"The fold {self} is not possible now. Possible: {left}.")
        axis = self.axis
        lines = sorted({cell[axis] for cell in cells}, reverse=self.edge in EDGES[1::2])
        mirror, moving = lines[self.lines - 1] + lines[self.lines], lines[: self.lines]
        return {
            (r, c): (r, mirror - c) if axis else (mirror - r, c)
            for r, c in cells
            if (r, c)[axis] in moving
        }


def shape_of(cells: Iterable[Cell]) -> tuple[int, int]:
    """How many rows and columns are left."""
    rows, columns = zip(*cells, strict=True)
    return len(set(rows)), len(set(columns))


def open_folds(cells: Iterable[Cell]) -> list[Fold]:
    """The folds that are still possible, those of one row or column first."""
    return list(_folds_of_shape(shape_of(cells)))


@cache
def _folds_of_shape(shape: tuple[int, int]) -> tuple[Fold, ...]:
    folds = [Fold(edge, lines) for lines in (1, 2, 3) for edge in EDGES]
    return tuple(fold for fold in folds if fold.lines < shape[fold.axis])


def parse_folds(text: str) -> list[Fold]:
    """Read folds such as `top left bottom2`, or `T,L,B2`, or `TLB2`."""
    if not re.fullmatch(r"(?:(?:top|bottom|left|right|[tblr])[1-3]?[\s,]*)*", text.lower().strip()):
        raise FoldingError(
            f"{text[:40]!r} is not a list of folds. "
            "Use top, bottom, left and right; top2 folds two rows at once."
        )
    found = re.findall(r"(top|bottom|left|right|[tblr])([1-3]?)", text.lower())
    return [Fold(EDGES["tblr".index(edge[0])], int(lines or 1)) for edge, lines in found]


def parse_flips(text: str) -> list[bool]:
    """Read the choices for the pairs, such as `flip as-is flip`, or `FAF`, or `101`."""
    choice = r"flip|as[ -]?is|[fa10]"
    if not re.fullmatch(rf"(?:(?:{choice})[\s,]*)*", text.lower().strip()):
        raise FoldingError(f"{text[:40]!r} is not a list of choices. Use flip and as-is.")
    return [word[0] in "f1" for word in re.findall(choice, text.lower())]


def turn(pile: Sequence[Lying]) -> Pile:
    """Turn a pile over: its order and every face are reversed."""
    return tuple(Lying(lying.card, not lying.face_up) for lying in reversed(pile))


def shuffle(random: Random, group: Group = ACES) -> Pile:
    """The group face up among other cards face down, 16 in all."""
    cards = [*group, *random.sample([card for card in DECK if card not in group], 16 - len(group))]
    random.shuffle(cards)
    return tuple(Lying(card, card in group) for card in cards)


def deal(pile: Pile) -> Pile:
    """Deal singly onto a new pile, turning every second card."""
    dealt = [turn([lying])[0] if n % 2 else lying for n, lying in enumerate(pile)]
    return tuple(reversed(dealt))


def move_pairs(pile: Pile, flips: Sequence[bool]) -> Pile:
    """Move two cards at a time onto a new pile, each pair flipped or as it is."""
    if len(flips) != 8:
        raise FoldingError(f"There are eight pairs, so give eight choices, not {len(flips)}.")
    moved: Pile = ()
    for n, flip in enumerate(flips):
        pair = pile[2 * n : 2 * n + 2]
        moved = (turn(pair) if flip else pair) + moved
    return moved


def snake(pile: Pile) -> Piles:
    """Deal the pile into the grid, each row in the opposite direction to the last."""
    return {cell: (lying,) for cell, lying in zip(SNAKE, pile, strict=True)}


def fold_piles(piles: Piles, fold: Fold) -> Piles:
    """Make one fold."""
    moves = fold.moves(piles)
    after = {cell: pile for cell, pile in piles.items() if cell not in moves}
    for source, target in moves.items():
        after[target] = turn(piles[source]) + after.get(target, ())
    return after


def fold_cells(cells: Iterable[Cell], folds: Iterable[Fold]) -> set[Cell]:
    """The cells that still hold a pile after some folds."""
    left = set(cells)
    for fold in folds:
        moves = fold.moves(left)
        left = {moves.get(cell, cell) for cell in left}
    return left


def trace_cell(cell: Cell, folds: Iterable[Fold]) -> tuple[Cell, int]:
    """Where some folds take the card of this cell, and how often they turn it."""
    cells, turns = set(CELLS), 0
    for fold in folds:
        moves = fold.moves(cells)
        turns += cell in moves
        cell, cells = moves.get(cell, cell), {moves.get(other, other) for other in cells}
    return cell, turns


def faces_of(piles: Piles) -> Faces:
    """The unfolded grid as a camera sees it."""
    return tuple(tuple(piles[r, c][0].shows for c in range(4)) for r in range(4))
