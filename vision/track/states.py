"""What counts as a state of the table, and which states could be given an answer."""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import replace
from enum import Enum, auto

from cheney.vision.table import CAMERA_DOUBTS, ORDER_DOUBTS, Doubt, Order, Sighting, Table

_HARMLESS_DOUBTS = {Doubt.UNSURE, Doubt.COVERED, Doubt.OFF_PICTURE, *CAMERA_DOUBTS}
"""Doubts that do not tell against cards that have already been seen clearly where they lie."""


class TableKind(Enum):
    """Whether a table is a hand, a row or a grid, by its number of cards."""

    HAND = auto()
    ROW = auto()
    GRID = auto()
    OTHER = auto()


class StateRules:
    """Compares tables, for a trick whose hand has this many cards and whose row has one fewer."""

    def __init__(self, hand_size: int) -> None:
        self.expects_hand = True
        """Whether a row that is being dealt may go on to be a hand."""
        self._hand_size = hand_size

    def kind(self, table: Table) -> TableKind:
        faces = len(table.sightings) - table.face_down
        if table.grid:
            return TableKind.GRID
        if faces == self._hand_size:
            return TableKind.HAND
        in_line = max(faces, len(table.row or ()))
        return TableKind.ROW if faces < self._hand_size <= in_line + 1 else TableKind.OTHER

    def is_clear(self, table: Table) -> bool:
        """Whether nothing in the picture stands in the way of an answer."""
        if table.doubts or table.unread:
            return False
        if table.grid:
            return all(map(all, table.grid))
        return self.kind(table) is not TableKind.ROW or bool(table.row and not self._doubts(table))

    def is_final(self, table: Table) -> bool:
        """Whether every card of a row was seen to be dealt, and no other is due."""
        return table.order is Order.DEALT and not self.expects_hand

    def key(self, table: Table) -> Hashable:
        """What must differ for the table to be in another state."""
        return self.arrangement(table), self._doubts(table)[:1]

    def arrangement(self, table: Table) -> Hashable:
        """The cards, and as much of how they lie as could alter an answer."""
        if table.grid:
            return tuple(tuple(cell and _name(cell) for cell in line) for line in table.grid)
        cards = frozenset(Counter(table.cards).items())
        if self.kind(table) is not TableKind.ROW or not table.row:
            return cards, table.unread, bool(table.sightings)
        only_faces = len(table.faces) == self._hand_size - 1
        return tuple(_name(seen) for seen in table.row if not (only_faces and seen.face_down))

    def confirms(self, table: Table, standing: Table) -> bool:
        """Whether a reading gives no reason to take back the state that stands."""
        if not self.is_clear(standing):
            return self.key(table) == self.key(standing)
        alike = self.arrangement(table) == self.arrangement(standing)
        return alike and set(self._doubts(table)) <= _HARMLESS_DOUBTS

    def _doubts(self, table: Table) -> tuple[Doubt, ...]:
        """The doubts that bear on these cards. Which end is first is settled later."""
        of_row = table.row_doubts if self.kind(table) is TableKind.ROW else ()
        return tuple(doubt for doubt in table.doubts + of_row if doubt not in ORDER_DOUBTS)


def with_doubt(table: Table, doubt: Doubt) -> Table:
    """The table with this as its first doubt."""
    return replace(table, doubts=(doubt, *(other for other in table.doubts if other is not doubt)))


def map_cards(table: Table, change: Callable[[Sighting], Sighting]) -> Table:
    """The table with every card changed alike."""
    new = {seen: change(seen) for seen in table.sightings}
    return replace(
        table,
        sightings=tuple(new[seen] for seen in table.sightings),
        row=table.row and tuple(new.get(seen, seen) for seen in table.row),
        grid=table.grid and tuple(tuple(s and new.get(s, s) for s in line) for line in table.grid),
    )


def _name(seen: Sighting) -> Hashable:
    return seen.card, seen.face_down
