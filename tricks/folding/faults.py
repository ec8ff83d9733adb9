"""What a judged grid implies for a history of its folds: the way up, faults, and their rescue."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from cheney.tricks.cards import AnyCard
from cheney.tricks.folding.grid import CELLS, Cell, Group, Judgement, mark_of, marks_of
from cheney.tricks.folding.history import FoldHistory, name_piles, turned
from cheney.tricks.folding.slips import Slip, SlipKind
from cheney.tricks.folding.views import SURE_NAME

Run = tuple[Cell, int, int]
"""Cards that lie together: their pile, and their slice of it from the top."""


@dataclass(frozen=True)
class DealtGrid:
    """A grid as it was judged, against which its histories are checked."""

    judgement: Judgement
    group: Group

    @cached_property
    def _marks(self) -> dict[Cell, int]:
        return marks_of(self.judgement.grid)

    def _dealt_as_group(self, origin: Cell) -> bool | None:
        """Whether the card of this cell should be of the group. None in a faulty grid."""
        mark = self.judgement.mark if self.judgement.consistent else None
        return None if mark is None else self._marks[origin] == mark

    def allows(self, origin: Cell, card: AnyCard) -> bool:
        """Whether a card can have been dealt in a cell, if the deal was right."""
        return self._dealt_as_group(origin) != (card not in self.group)

    def turn_over(self, history: FoldHistory) -> bool | None:
        """Whether the group lies face down in the last pile. None if the grid does not say."""
        cell = next(iter(history.piles))
        known = self._dealt_as_group(CELLS[0]) is not None
        return mark_of(True, cell) != self.judgement.mark if known else None

    def can_uncover(self, history: FoldHistory, faces: Mapping[AnyCard, float]) -> bool:
        """Whether these faces can show once the last pile's first face under its top is bared.

        A name on weaker evidence counts only where it is that of the very card that is due.
        """
        names, sure = history.names, [face for face in faces if faces[face] >= SURE_NAME]

        def can_be(origin: Cell, face: AnyCard) -> bool:
            if origin in names or face in names.values():
                return names.get(origin) == face
            return face in sure and self.allows(origin, face)

        upward = [origin for origin, face_up in history.last_pile if face_up]
        due = [origin for origin, face_up in history.last_pile[1:] if face_up][:1]
        shows_due = any(can_be(origin, face) for origin in due for face in faces)
        return shows_due and all(any(can_be(origin, face) for origin in upward) for face in sure)

    def faults(self, history: FoldHistory) -> list[Run]:
        """Each run of cards that face the wrong way."""

        def is_wrong(cell: Cell, origin: Cell, face_up: bool) -> bool:
            misplaced = origin in history.names and not self.allows(origin, history.names[origin])
            return (mark_of(face_up, cell) != self._marks[origin]) != misplaced

        faults = []
        for cell, pile in sorted(history.piles.items()):
            start = 0
            for wrong, run in groupby(is_wrong(cell, *layer) for layer in pile):
                end = start + len(list(run))
                faults += [(cell, start, end)] * wrong
                start = end
        return faults

    def mend(self, history: FoldHistory) -> FoldHistory:
        """The history once every such run has been turned over."""
        piles = dict(history.piles)
        for cell, start, end in self.faults(history):
            pile = piles[cell]
            piles[cell] = pile[:start] + turned(pile[start:end]) + pile[end:]
        return replace(history, piles=piles, slide="")

    def slip(self, history: FoldHistory, faults: list[Run]) -> Slip:
        """The slip that left these faults."""
        cells = tuple(dict.fromkeys(cell for cell, _, _ in faults))
        if history.slide:
            return Slip(SlipKind.SLID, history.slide, cells)
        cell, start, _ = faults[0]
        card = history.names[history.piles[cell][start][0]]
        words = f"{card} was dealt the wrong way up, and so was a card that has not shown"
        return Slip(SlipKind.REVERSED, words, cells)


def rescue(history: FoldHistory, faults: list[list[Run]]) -> str:
    """The moves that every history calls for."""
    moves = []
    for cell, start, end in (run for run in faults[0] if all(run in other for other in faults)):
        cards = f"cards {start + 1} to {end} from the top" if start else f"the top {end} cards"
        if end - start == 1:
            cards = f"card {end} from the top" if start else "the top card"
        moves.append(f"{cards} of {name_piles([cell], history.piles)}")
    if not moves:
        return "Take that fold back, and make it again."
    more = (
        " Do the same with any other that was slid." if any(f != faults[0] for f in faults) else ""
    )
    peek = "" if history.slide else " Peek before you spread."
    return f"Turn over {', and '.join(moves)}.{more}{peek}"
