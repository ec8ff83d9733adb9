"""Deciding which end of a row comes first.

The first of these that applies gives the order: a fan's pivot; a seat that was given; a deal that
was watched; a calibration that still holds, or a recording's seat; the bottom edge, for a file.
Failing all of them the order is unknown, until the performer names the first card.

A heading is the direction from a row's first card to its last, in degrees clockwise from the
picture's right, seen from above the table and not mirrored.
"""

import math
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from cheney.round.deal import Entry, RoundError
from cheney.tricks.cards import DOWN
from cheney.vision.background import Background, Likeness, is_upheaval
from cheney.vision.table import ORDER_DOUBTS, Doubt, Frame, Order, Seat, Sighting, Table, View

_HEADINGS = {Seat.BOTTOM: 0, Seat.LEFT: 90, Seat.TOP: 180, Seat.RIGHT: 270}
_MAX_SKEW = 50
"""Degrees from a seat's heading beyond which a row has no clear left and right."""
_MAX_TURN = 35
"""Degrees by which a row may turn in the picture before the camera is taken to have moved."""
_FEWEST_CARDS = 3
_RECHECK_AFTER, _HANDS_AWAY_AFTER, _NEXT_CARD_WITHIN = 0.5, 1.5, 3.0  # seconds


class SeatSource(Enum):
    """Where the knowledge of the seat came from."""

    GIVEN = auto()
    """An option or an argument."""
    STORED = auto()
    """A calibration."""
    RECORDED = auto()
    """A recording's log."""
    ASSUMED = auto()
    """A picture, a video file or the demo is read as its viewer sees it."""
    UNKNOWN = auto()
    """A live camera with no calibration."""


@dataclass(frozen=True, slots=True)
class Seating:
    """How the camera sees the table, and how far that can be trusted."""

    view: View = field(default_factory=View)
    source: SeatSource = SeatSource.ASSUMED
    heading: float | None = None
    """That of the row which calibrated it. None stands for the heading of the view's seat."""
    background: Background | None = field(default=None, repr=False)
    """What the camera saw round the cards then."""
    disputed: bool = False
    """A row has since been dealt from the other end."""
    moved: bool = False
    """The background is another, or cannot show that the camera stayed put while unwatched."""
    changes: tuple[tuple[float, Seat], ...] = ()
    """For a recording: the times from which each later seat holds."""

    @property
    def known(self) -> bool:
        """Whether a row that was not seen to be dealt can be read."""
        return self.source is not SeatSource.UNKNOWN and not (self.disputed or self.moved)

    @property
    def reading_heading(self) -> float:
        """The heading in which rows are read, if the seat is known."""
        return _HEADINGS[self.view.seat] if self.heading is None else self.heading

    def overridden(self, seat: Seat | None, mirrored: bool | None) -> "Seating":
        """This seating, but for whichever of the two is given."""
        view = self.view if mirrored is None else replace(self.view, mirrored=mirrored)
        if seat is None:
            return replace(self, view=view)
        return Seating(replace(view, seat=Seat(seat)), SeatSource.GIVEN)


@dataclass(frozen=True, slots=True)
class _DirectedRow:
    """A row's cards from one end to the other, and the heading in which they run."""

    cards: tuple[Entry, ...]
    heading: float

    @staticmethod
    def of(table: Table, mirrored: bool) -> "_DirectedRow | None":
        """The faces of the row; with too few of them to make a row, its backs too."""
        row = table.row or ()
        faces = [seen for seen in row if not seen.face_down]
        row = tuple(faces) if len(faces) > _FEWEST_CARDS else row
        if len(row) < 2:
            return None
        run = _place(row[-1], mirrored) - _place(row[0], mirrored)
        heading = math.degrees(math.atan2(run.imag, run.real)) % 360
        return _DirectedRow(tuple(seen.card or DOWN for seen in row), heading)

    def reversed(self) -> "_DirectedRow":
        return _DirectedRow(self.cards[::-1], (self.heading + 180) % 360)

    def starts_with(self, card: Entry) -> bool:
        """Whether this is the first card, or the first face."""
        return card in (self.cards[0], next((face for face in self.cards if face != DOWN), None))

    def turn_since(self, earlier: "_DirectedRow | None") -> float | None:
        """How far the same cards in the same order have turned. None if they are other cards."""
        if earlier is None:
            return None
        ways = [way for way in (self, self.reversed()) if way.cards == earlier.cards]
        return min((_angle(way.heading, earlier.heading) for way in ways), default=None)


class RowOrder:
    """Puts each row in its true order, or marks it with a doubt, and keeps the calibration."""

    def __init__(self, seating: Seating) -> None:
        self.seating = seating
        self._frame: Frame | None = None
        self._time = 0.0
        self._last_row: _DirectedRow | None = None
        """The last row, as it first lay. If it turns, so has the camera."""
        self._in_view: _DirectedRow | None = None
        self._chosen: _DirectedRow | None = None
        """The row in view, if the performer has named its first card."""
        self._deal: _DirectedRow | None = None
        """The row in view, if it was dealt."""
        self._questioned: _DirectedRow | None = None
        """That row, if the performer has asked to name its first card all the same."""
        self._before_deal, self._dealt_at = seating, 0.0
        self._check_at = self._retake_at = math.inf
        """When to compare the background, and when to take it again with the hands away."""
        self._watched: Frame | None = None
        """A frame from when the calibration last held, unless the picture has broken off since."""

    def ordered(self, table: Table) -> Table:
        """The table as the round should read it. This changes nothing."""
        doubts = tuple(doubt for doubt in table.row_doubts if doubt not in ORDER_DOUBTS)
        table = replace(table, row_doubts=doubts)
        line = _DirectedRow.of(table, self.seating.view.mirrored)
        if line is None or table.order is Order.FAN or line.cards == line.cards[::-1]:
            return table
        heading = self._heading_for(line, table.order)
        if isinstance(heading, Doubt):
            return replace(table, row_doubts=(*doubts, heading))
        if _angle(line.heading, heading) < 90:
            return table
        return replace(table.reversed(), order=Order.SEAT)

    def note(self, table: Table, frame: Frame | None, time: float) -> None:
        """Take the table that stands, as the tracker gave it, and a frame that shows it if any."""
        if frame is not None and frame is not self._frame and self._watched is not None:
            self._watched = None if is_upheaval(self._watched, frame) else self._watched
        self._frame, self._time = frame, time
        line = _DirectedRow.of(table, self.seating.view.mirrored)
        if line and (len(line.cards) < _FEWEST_CARDS or table.order is Order.FAN):
            line = None
        self._follow_deal(table, line)
        if line is None or line.turn_since(self._in_view) is None:
            self._chosen, self._check_at, self._retake_at = None, time, math.inf
            self._follow_recording()
        self._in_view = line
        if line is None:
            return
        is_dealt = table.order is Order.DEALT and DOWN not in line.cards
        if not table.unread:
            self._notice_turn(line, is_new_deal=is_dealt and not self._deal)
        if frame is not None and self.seating.source is SeatSource.STORED:
            self._check_background(frame, table)
        if is_dealt and not self._deal:
            self._learn_from_deal(line, table)

    def set_seating(self, seating: Seating) -> None:
        """Take the performer's word for the seat. The row in view teaches nothing against it."""
        self.seating = self._before_deal = seating
        self._in_view = self._last_row = self._watched = None
        self._questioned = None if seating.known else self._deal

    def lose(self) -> None:
        """The picture is lost, and the camera may be moved before it is back."""
        self._in_view = self._chosen = self._deal = self._frame = self._watched = None

    def choose_first(self, card: Entry, table: Table) -> None:
        """Take the performer's word for which end card comes first, and calibrate by it.

        Where backs lie at the ends, the card may be the first face.
        """
        line = _DirectedRow.of(table, self.seating.view.mirrored)
        ways = [way for way in (line, line.reversed()) if way.starts_with(card)] if line else []
        ways.sort(key=lambda way: way.cards.index(card))
        if not ways:
            raise RoundError("The cards have changed meanwhile. Look again.")
        if len(ways) > 1 and ways[0].cards.index(card) == ways[1].cards.index(card):
            raise RoundError("That could be either end. Choose a face-up card.")
        self._chosen = self._in_view = self._last_row = ways[0]
        self._calibrate(ways[0], table)
        self._before_deal = self.seating

    def _heading_for(self, line: _DirectedRow, order: Order) -> float | Doubt:
        """Roughly the heading in which to read a row that is no fan, or why there is none."""
        seating, source = self.seating, self.seating.source
        if self._chosen and line.turn_since(self._chosen) is not None:
            return line.heading if line.cards == self._chosen.cards else line.heading + 180
        heading = seating.reading_heading
        if self._deal and source in (SeatSource.ASSUMED, SeatSource.RECORDED):
            heading = self._deal.heading  # a dealt row that is mended keeps its first end
        skew = _angle(line.heading, heading)
        is_square = min(skew, 180 - skew) <= _MAX_SKEW
        if source is SeatSource.GIVEN and is_square:
            return heading
        if order is Order.DEALT and not (self._deal and self._deal is self._questioned):
            return Doubt.ORDER_CONTRADICTED if self._contradicts(line) else line.heading
        if not (seating.known and is_square) or (order is Order.ARC and skew > 90):
            return Doubt.ORDER_UNKNOWN
        return heading

    def _contradicts(self, dealt: _DirectedRow) -> bool:
        seating = self.seating
        opposite = _angle(dealt.heading, seating.reading_heading) >= 180 - _MAX_SKEW
        return opposite and seating.source is SeatSource.STORED and not seating.moved

    def _follow_recording(self) -> None:
        """Take the seat that the log states by now. It changes only between rows."""
        if seats := [seat for since, seat in self.seating.changes if since <= self._time]:
            self.seating = replace(self.seating, view=replace(self.seating.view, seat=seats[-1]))

    def _notice_turn(self, line: _DirectedRow, is_new_deal: bool) -> None:
        """Drop the calibration if a row has turned with its cards still in their order."""
        last = self._last_row
        turn = None if is_new_deal else line.turn_since(last)
        if turn is None:
            # A turning picture may settle with a card cut off, before it shows the whole row.
            is_part = (
                last and set(line.cards) < set(last.cards) and len(line.cards) <= _FEWEST_CARDS
            )
            self._last_row = last if is_part and not is_new_deal else line
        elif turn > _MAX_TURN:
            self._last_row, self._chosen, self._deal = line, None, None
            self._follow_recording()
            if self.seating.source is SeatSource.STORED:
                self.seating = Seating(self.seating.view, SeatSource.UNKNOWN)

    def _follow_deal(self, table: Table, line: _DirectedRow | None) -> None:
        """Forget a deal once its cards have gone, and unlearn one that goes on to be a hand."""
        if not (deal := self._deal):
            return
        ways = (line.cards, line.cards[::-1]) if line else ()
        extended = any(cards[:-1] == deal.cards for cards in ways)
        soon = self._time - self._dealt_at < _NEXT_CARD_WITHIN
        other_deal = line and table.order is Order.DEALT and line.cards != deal.cards
        gone = not table.doubts and len(set(deal.cards) & set(table.cards)) < 2
        if set(table.cards) > set(deal.cards) and (extended or soon):
            self.seating, self._deal = self._before_deal, None
        elif other_deal or gone:
            self._deal = None

    def _learn_from_deal(self, line: _DirectedRow, table: Table) -> None:
        self._deal, self._before_deal, self._dealt_at = line, self.seating, self._time
        if self._chosen:
            return
        if self._contradicts(line):
            self.seating = replace(self.seating, disputed=True)
        elif self.seating.source in (SeatSource.STORED, SeatSource.UNKNOWN):
            self._calibrate(line, table)

    def _calibrate(self, line: _DirectedRow, table: Table) -> None:
        seat = min(Seat, key=lambda seat: _angle(line.heading, _HEADINGS[seat]))
        view = replace(self.seating.view, seat=seat)
        background = None if self._frame is None else Background.of(self._frame, table.sightings)
        self.seating = Seating(view, SeatSource.STORED, round(line.heading, 1), background)
        self._check_at, self._retake_at = math.inf, self._time + _HANDS_AWAY_AFTER
        self._watched = self._frame

    def _check_background(self, frame: Frame, table: Table) -> None:
        """Compare it once for each row, and again and again while it does not match."""
        seating = self.seating
        if seating.background is None or self._time >= self._retake_at:
            self.seating = replace(seating, background=Background.of(frame, table.sightings))
            self._check_at = self._retake_at = math.inf
            self._watched = frame
        elif self._time >= self._check_at:
            likeness = seating.background.compare(Background.of(frame, table.sightings))
            unwatched = likeness is Likeness.UNDECIDED and self._watched is None
            moved = likeness is Likeness.MOVED or unwatched
            self._watched = self._watched if moved else frame
            self.seating = replace(seating, moved=moved)
            self._check_at = self._time + _RECHECK_AFTER if moved else math.inf


def describe(view: View) -> str:
    """The view in a sentence."""
    mirrored = "mirrored, and is flipped back" if view.mirrored else "not mirrored"
    return f"Rows are read from the {view.seat} edge of the picture, which is {mirrored}."


def _place(seen: Sighting, mirrored: bool) -> complex:
    if seen.place:
        return complex(*seen.place)
    return complex(-seen.anchor[0] if mirrored else seen.anchor[0], seen.anchor[1])


def _angle(one: float, other: float) -> float:
    """The degrees between two headings, from 0 to 180."""
    return abs((one - other + 180) % 360 - 180)
