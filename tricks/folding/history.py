"""One way in which a grid could have been folded. A place is `column + row * 1j`, in cells."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from cheney.tricks.cards import AnyCard
from cheney.tricks.folding.grid import Cell
from cheney.tricks.folding.pile import Fold, open_folds
from cheney.tricks.folding.slips import name_cells

Layer = tuple[Cell, bool]
"""A card, known by the cell in which it was dealt, and whether it is face up."""


@dataclass(frozen=True)
class FoldHistory:
    """One way in which the piles could have come to be."""

    piles: Mapping[Cell, tuple[Layer, ...]]
    places: Mapping[Cell, complex]
    """Where each pile was last seen, or should be."""
    names: Mapping[Cell, AnyCard]
    """The cards that have shown their faces."""
    folds: tuple[Fold, ...] = ()
    slide: str = ""
    """The last pile that was slid and not put right, as a clause."""
    before: "FoldHistory | None" = field(default=None, compare=False, repr=False)
    cost: float = 0
    """Its negative log-likelihood, less that of the likeliest history."""

    @property
    def last_pile(self) -> tuple[Layer, ...]:
        """The cards of the only pile, from the top."""
        (pile,) = self.piles.values()
        return pile

    @property
    def ends_with_slide(self) -> bool:
        """Whether one pile is left, and the fold that made it was a slide."""
        is_new = self.before is not None and self.slide not in ("", self.before.slide)
        return is_new and len(self.piles) == 1

    @property
    def crease(self) -> tuple[complex, ...]:
        """The two ends of the last fold's crease."""
        if self.before is None:
            return ()
        along = (1, 1j)[self.folds[-1].axis]
        moves = self.folds[-1].moves(self.before.piles)
        points = [self.places[to] + (place_of(at) - place_of(to)) / 2 for at, to in moves.items()]
        points.sort(key=lambda point: (point / along).real)
        return points[0] - 0.6 * along, points[-1] + 0.6 * along

    def folded(self, fold: Fold, slid: Sequence[Cell] = ()) -> "FoldHistory":
        """After a fold, in which the piles of `slid` were moved but not turned."""
        moves = fold.moves(self.piles)
        piles = {cell: pile for cell, pile in self.piles.items() if cell not in moves}
        places = {cell: self.places[cell] for cell in piles}
        for source, target in moves.items():
            lifted = self.piles[source]
            piles[target] = (lifted if source in slid else turned(lifted)) + piles.get(target, ())
            places.setdefault(target, self.places[source] + place_of(target) - place_of(source))
        slide = self.slide
        if slid:
            onto = name_piles([moves[slid[0]]], piles)
            what = f"the whole {fold.words}" if slid[1:] else f"the pile that came onto {onto}"
            slide = f"in fold {len(self.folds) + 1}, {what} was slid across and not turned"
        return FoldHistory(piles, places, self.names, (*self.folds, fold), slide, self)

    def rules_out_on_top(self, faces: Collection[AnyCard]) -> bool:
        """Whether one of these faces is on top of no pile, named or not."""
        tops = [self.names.get(origin) for (origin, up), *_ in self.piles.values() if up]
        return None not in tops and any(face not in tops for face in faces)

    def upside_down(self) -> "FoldHistory":
        """With the last pile turned over where it lies, as if the last fold went the other way."""
        assert self.before
        pile, (place,), fold = self.last_pile, self.places.values(), self.folds[-1]
        (cell,) = fold.moves(self.before.piles)
        (other,) = (one for one in open_folds(self.before.piles) if one != fold)
        folds = (*self.folds[:-1], other)
        return replace(self, piles={cell: turned(pile)}, places={cell: place}, folds=folds)


def name_piles(cells: list[Cell], piles: Mapping[Cell, object]) -> str:
    """Piles by their row and column among those that are left."""
    top, left = (min(line) for line in zip(*piles, strict=True))
    return name_cells((r - top, c - left) for r, c in cells) if len(piles) > 1 else "the last pile"


def turned(pile: Sequence[Layer]) -> tuple[Layer, ...]:
    return tuple((origin, not face_up) for origin, face_up in reversed(pile))


def place_of(cell: Cell) -> complex:
    return complex(cell[1], cell[0])
