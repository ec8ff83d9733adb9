"""How one reading of the table differs from an earlier one."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from cheney.vision.motion import Glimpse
from cheney.vision.table import Doubt, Sighting, Table

_SAME_PLACE = 0.1  # of a card's diagonal


@dataclass(frozen=True, slots=True)
class Look:
    """A reading, with the picture that it was read from."""

    table: Table
    glimpse: Glimpse
    time: float


class Change(Enum):
    REAL = auto()
    """Cards have come, gone or moved, or can be seen better."""
    SUSPECT = auto()
    """The reading has changed with little cause in the picture, or every card is blotted out."""
    CROWDED = auto()
    """The cards are all there, and something has come close to them."""
    COVERED = auto()
    """Some cards are where they were, and the rest are under something."""


def state_of(table: Table, hand_size: int) -> Hashable:
    """What must differ for the table to count as being in a new state."""
    if table.grid:
        return tuple(tuple(cell and _name(cell) for cell in row) for row in table.grid), (
            table.doubts[:1]
        )
    if len(table.faces) == hand_size:
        return frozenset(table.cards), table.unread, table.doubts[:1]
    order = tuple(map(_name, table.row)) if table.row else frozenset(table.cards)
    loose_backs = 0 if table.faces else table.face_down
    return order, loose_backs, table.unread, _doubts(table)[:1]


def unmoved(cards: Sequence[Sighting], earlier: Table) -> bool:
    """Whether each of these cards lay in the same place before."""
    return all(any(_same(card, other) for other in earlier.sightings) for card in cards)


def change_between(earlier: Look, now: Look) -> Change:
    """What kind of thing has happened, given that the two readings are of different states."""
    before, table = earlier.table, now.table
    if not now.glimpse.differs_from(earlier.glimpse):
        return Change.SUSPECT
    if not unmoved(table.faces, before):
        return Change.REAL
    if not now.glimpse.stirred_since(earlier.glimpse, before.sightings + table.sightings):
        return Change.SUSPECT
    known = [seen for seen in table.sightings if seen.card or seen.face_down]
    lost = [
        seen
        for seen in _in_play(before)
        if not any(_same_place(seen, other) and _same_or_turned(seen, other) for other in known)
    ]
    if lost and now.glimpse.hides(lost, earlier.glimpse, before.sightings, known):
        return Change.COVERED if len(lost) < len(_in_play(before)) else Change.SUSPECT
    if not lost and before.faces and _doubts(table) and not _doubts(before):
        return Change.SUSPECT if table.unread else Change.CROWDED
    return Change.REAL


def _in_play(table: Table) -> Sequence[Sighting]:
    """The cards that an answer could rest on: the deck lying to one side is not among them."""
    cards = table.sightings if table.grid else table.row or table.faces
    return [seen for seen in cards if seen.card or seen.face_down]


def _doubts(table: Table) -> tuple[Doubt, ...]:
    return table.doubts + table.row_doubts


def _name(seen: Sighting) -> Hashable:
    return seen.card, seen.face_down


def _same(one: Sighting, other: Sighting) -> bool:
    return _name(one) == _name(other) and _same_place(one, other)


def _same_or_turned(one: Sighting, other: Sighting) -> bool:
    return one.card == other.card or one.face_down != other.face_down


def _same_place(one: Sighting, other: Sighting) -> bool:
    # Covering part of a card can shift either its anchor or its outline, but seldom both.
    centres = (np.mean(seen.outline, axis=0) for seen in (one, other))
    shift = min(math.dist(*centres), math.dist(one.anchor, other.anchor))
    return shift <= _SAME_PLACE * math.dist(one.outline[0], one.outline[2])
