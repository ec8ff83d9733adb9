"""Recognising a row that was dealt a card at a time from one end.

A row was dealt if, for each card but the last, some reading showed it in its final place while
the next place was empty. A place is empty if it shows bare table, or if its card is in view
elsewhere. So a row that is uncovered, turned face up, pushed in or panned over was not dealt.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from cheney.tricks.cards import AnyCard
from cheney.vision.table import ORDER_DOUBTS, Order, Row, Sighting, Table
from cheney.vision.track.belief import Belief
from cheney.vision.track.motion import Thumbnail
from cheney.vision.track.tracks import middle

# Distances from a card's final place, in its own widths and heights.
_IN_PLACE, _ELSEWHERE = 0.45, 1.0
_HELD_TOGETHER = 0.6
"""Cards nearer to each other than this are one packet or fan."""
_MAX_PACKETS = 2
"""The card on its way and the dealer's packet. More than that is a layout being rearranged."""
_MAX_READINGS = 96
_FORGET_AFTER = 1.0  # seconds with no card in view


@dataclass(frozen=True, slots=True)
class _PastReading:
    time: float
    thumbnail: Thumbnail
    sightings: tuple[Sighting, ...]


class DealWatcher:
    """Keeps the readings since the table was bare, and puts a dealt row in the order of dealing."""

    def __init__(self, row_size: int) -> None:
        self._row_size = row_size
        self._readings: list[_PastReading] = []
        self._dealt: tuple[AnyCard | None, ...] = ()
        self._cards_seen_at = -math.inf

    def watch(self, belief: Belief, thumbnail: Thumbnail) -> Table:
        """The reading's table, with `Order.DEALT` and its first card first if it was dealt."""
        table = belief.table
        self._record(belief, thumbnail)
        if self._is_disturbed(belief):
            self._dealt = ()
        slots = self._slots(table)
        if not slots or table.order is Order.FAN:
            return table
        for row, ordered in ((slots, table), (slots[::-1], table.reversed())):
            names = tuple(seen.card for seen in row)
            if names == self._dealt or (
                not self._dealt and _Replay(row, thumbnail, self._readings).was_dealt()
            ):
                self._dealt = names
                doubts = tuple(doubt for doubt in table.row_doubts if doubt not in ORDER_DOUBTS)
                return replace(ordered, order=Order.DEALT, row_doubts=doubts)
        return table

    def _slots(self, table: Table) -> Row:
        """The cards whose order is the signal, if the table is a whole row."""
        if not table.row or table.unread:
            return ()
        slots = table.faces if len(table.faces) == self._row_size else table.row
        return slots if len(slots) == self._row_size else ()

    def _record(self, belief: Belief, thumbnail: Thumbnail) -> None:
        sightings, readings = belief.table.sightings, self._readings
        if belief.time - self._cards_seen_at > _FORGET_AFTER and not (sightings or belief.faces):
            readings.clear()
            self._dealt = ()
        if sightings or belief.faces:
            self._cards_seen_at = belief.time
        if not sightings or (
            readings
            and _names(readings[-1].sightings) == _names(sightings)
            and not thumbnail.differs_from(readings[-1].thumbnail)
        ):
            return
        readings.append(_PastReading(belief.time, thumbnail.without_caches(), sightings))
        if len(readings) > _MAX_READINGS:
            # Thin out where the readings are densest, so that a slow deal keeps its beginning.
            gaps = [
                after.time - before.time
                for before, after in zip(readings, readings[2:], strict=False)
            ]
            del readings[1 + gaps.index(min(gaps))]

    def _is_disturbed(self, belief: Belief) -> bool:
        """Whether a card of the dealt row has gone, or changed places with another."""
        faces = [card for card in self._dealt if card]
        if not set(faces) <= set(belief.cards):
            return True
        in_view = {seen.card: middle(seen) for seen in belief.table.faces}
        places = [in_view[card] for card in faces if card in in_view]
        return any((b - a) @ (places[-1] - places[0]) < 0 for a, b in pairwise(places))


class _Replay:
    """Looks back through the readings for each step of the deal of one row, first card first."""

    def __init__(self, row: Row, now: Thumbnail, readings: Sequence[_PastReading]) -> None:
        self._row, self._now, self._readings = row, now, readings

    def was_dealt(self) -> bool:
        first = self._since_laid(0)
        began = next((reading.time for reading in first if self._shows_step(reading, 0)), None)
        if began is None:
            return False
        # The first card must not be what was left of an earlier row.
        if any(self._filled(reading) > 1 for reading in first if reading.time < began):
            return False
        return all(self._packets(reading) <= _MAX_PACKETS for reading in first) and all(
            any(self._shows_step(reading, slot) for reading in self._since_laid(slot))
            for slot in range(1, len(self._row) - 1)
        )

    def _since_laid(self, slot: int) -> list[_PastReading]:
        """The readings that show a card in its place, newest first, since it was last elsewhere."""
        name, found, misplaced = self._row[slot].card, [], 0
        for reading in reversed(self._readings):
            if self._occupant(reading, slot):
                found.append(reading)
                misplaced = 0
            elif name and name in _names(reading.sightings):
                misplaced += 1
                if misplaced > 1:  # once may be a misreading
                    break
        return found

    def _shows_step(self, reading: _PastReading, slot: int) -> bool:
        """Whether the place after this one was empty, and no later card had been laid."""
        later = range(slot + 1, len(self._row))
        if any(seen and seen.card for seen in (self._occupant(reading, n) for n in later)):
            return False
        if self._occupant(reading, slot + 1):
            return False
        following, laid = self._row[slot + 1], self._occupant(reading, slot)
        assert laid
        if following.card and any(
            seen.card == following.card and self._distance(seen, reading, following) > _ELSEWHERE
            for seen in reading.sightings
        ):
            return True
        carried = self._now.carry(laid, reading.thumbnail)
        drifted = _offset(carried, self._row[slot]) < _offset(laid, self._row[slot]) / 2
        return self._now.was_bare(
            following, reading.thumbnail, self._row, slot + 1, drifted=drifted
        )

    def _occupant(self, reading: _PastReading, slot: int) -> Sighting | None:
        """What lay in a place: its own card, or an unnamed one that is nearest to this place."""
        final = self._row[slot]
        for seen in reading.sightings:
            if seen.card not in (None, final.card) or (final.face_down and not seen.face_down):
                continue
            distance = self._distance(seen, reading, final)
            if distance < _IN_PLACE and (
                seen.card
                or all(distance <= self._distance(seen, reading, other) for other in self._row)
            ):
                return seen
        return None

    def _filled(self, reading: _PastReading) -> int:
        """How many faces, other than the first card, lay in the later places."""
        return sum(
            any(self._distance(seen, reading, place) < _IN_PLACE for place in self._row[1:])
            for seen in reading.sightings
            if seen.card not in (None, self._row[0].card)
        )

    def _packets(self, reading: _PastReading) -> int:
        """How many separate groups of faces were in view, beside the cards in their places."""
        laid = [self._occupant(reading, slot) for slot in range(len(self._row))]
        loose = [seen for seen in reading.sightings if seen.card and seen not in laid]
        return sum(
            all(_offset(seen, other) > _HELD_TOGETHER for other in loose[:n])
            for n, seen in enumerate(loose)
        )

    def _distance(self, seen: Sighting, reading: _PastReading, final: Sighting) -> float:
        """From an earlier sighting to a final place, whether or not the camera has drifted."""
        return min(_offset(seen, final), _offset(self._now.carry(seen, reading.thumbnail), final))


def _offset(seen: Sighting, place: Sighting) -> float:
    """How far a card is from a place, in that place's sides, so that perspective drops out."""
    a, b, c, d = (complex(*corner) for corner in place.outline)
    across, down = (b - a + c - d) / 2, (d - a + c - b) / 2
    step = (sum(complex(*corner) for corner in seen.outline) - (a + b + c + d)) / 4
    area = max(abs((across.conjugate() * down).imag), 1)
    return math.hypot((step.conjugate() * down).imag, (across.conjugate() * step).imag) / area


def _names(sightings: Sequence[Sighting]) -> list[AnyCard | None]:
    return [seen.card for seen in sightings]
