"""From the cards of a picture to its `Table`: order, layout and doubts."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from cheney.vision.assemble.cards import Laid
from cheney.vision.assemble.grids import find_grid
from cheney.vision.assemble.guards import camera_doubts, lie_among_backs, table_doubts
from cheney.vision.assemble.layout import find_row, reading_order
from cheney.vision.assemble.survey import Survey
from cheney.vision.geometry import UNIT_SQUARE, Vector, as_pairs, dot, mean_point
from cheney.vision.plane import LEVEL, map_each
from cheney.vision.pyramid import Pyramid
from cheney.vision.table import Doubt, Order, Point, Seat, Sighting, Table, View


@dataclass(frozen=True, eq=False)
class Arrangement:
    """How the cards lie: in a grid, in a row, or neither."""

    grid: list[list[Laid | None]] | None = None
    row: list[Laid] | None = None
    order: Order = Order.SEAT
    reversible: bool = False


def lay_out(cards: list[Laid], seat: Seat) -> Arrangement:
    """The grid or the row that the cards form, as seen from a seat."""
    if grid := find_grid(cards, seat):
        return Arrangement(grid)
    row = find_row(cards, seat)
    return Arrangement(None, row.cards, row.order, row.reversible) if row else Arrangement()


def table_of(
    survey: Survey, layout: Arrangement, row_doubts: tuple[Doubt, ...], view: View
) -> Table:
    """The table. The survey is of the picture flipped back; the table is of it as given."""
    cards, grid, row = survey.cards, layout.grid, layout.row
    # A row's cards are turned to face one way, so they are matched by where they lie.
    seen = {id(card.shape.middle): _sighting(card, cards, survey.picture, view) for card in cards}

    def sighting(card: Laid) -> Sighting:
        return seen[id(card.shape.middle)]

    ordered = [card for line in grid for card in line if card] if grid else row or []
    placed = [sighting(card) for card in ordered]
    loose = [sighting(card) for card in reading_order(cards, view.seat)]
    broken = not (grid or row) and lie_among_backs(cards)
    doubts, vantage = table_doubts(cards, view.mirrored), survey.vantage
    unclear = {Doubt.UNREAD, Doubt.UNSURE} & set(doubts) or not cards
    if unclear and not {Doubt.MIRRORED, Doubt.NOT_MIRRORED} & set(doubts):
        doubts = camera_doubts(vantage, cards, survey.look, survey.picture) + doubts
    in_place, is_placed = iter(placed), set(map(id, placed))
    return Table(
        sightings=tuple(next(in_place) if id(card) in is_placed else card for card in loose),
        doubts=doubts + (Doubt.BROKEN_GRID,) * broken,
        row=tuple(placed) if row else None,
        row_doubts=row_doubts + (Doubt.ORDER_UNKNOWN,) * layout.reversible,
        grid=tuple(tuple(sighting(c) if c else None for c in line) for line in grid)
        if grid
        else None,
        vantage=vantage,
        order=layout.order,
        hint=survey.hint,
        hands=_hands(survey, view),
    )


def _hands(survey: Survey, view: View) -> Vector:
    looks = [survey.look, *filter(None, [survey.look.wider])]
    cells = np.concatenate([look.cells(look.cover) for look in looks])
    pixels = as_pairs(survey.look.plane.shown(cells))
    return pixels * (-1, 1) + (survey.picture.width, 0) if view.mirrored else pixels


def _sighting(card: Laid, cards: list[Laid], pyramid: Pyramid, view: View) -> Sighting:
    seen, plane = (card.held, LEVEL) if card.held else (card, pyramid.plane)
    anchor = _anchor(seen, [c.held for c in cards if c.held] if card.held else cards)
    *corners, anchor = map_each(plane.to_pixels, *seen.outline, anchor)
    anchor = complex(
        min(max(anchor.real, 0), pyramid.width), min(max(anchor.imag, 0), pyramid.height)
    )
    a, b, c, d, label = (
        (pyramid.width - point.real if view.mirrored else point.real, point.imag)
        for point in (*corners, anchor)
    )
    return Sighting(
        card.card,
        card.confidence,
        (a, b, c, d),
        label,
        card.face_down,
        card.odds,
        card.presence,
        (card.shape.middle.real, card.shape.middle.imag),
        tuple(_indices_within(seen)),
    )


def _indices_within(card: Laid) -> Iterator[tuple[Point, Point]]:
    """The top and the foot of each index, where the card's outline is the unit square."""
    if indices := card.indices:
        middle = card.shape.middle
        outline = np.array([((p - middle).real, (p - middle).imag) for p in card.outline], "f")
        within = np.asarray(cv2.getPerspectiveTransform(outline, UNIT_SQUARE), float)
        for spot in indices:
            centre = spot.centre - middle
            top, foot = map_each(within, centre + spot.up / 2, centre - spot.up / 2)
            yield (top.real, top.imag), (foot.real, foot.imag)


def _anchor(card: Laid, cards: list[Laid]) -> complex:
    """The middle of a card that lies clear or on top; else just under its index."""
    middle, spots = card.shape.middle, [reading.spot for reading in card.readings]
    if not spots or not any(other.shape.holds(middle) for other in cards if other is not card):
        return middle
    both_ends = any(dot(spot.up, spots[0].up) < 0 for spot in spots) and len(spots) != 3
    if both_ends and abs(mean_point([s.centre for s in spots]) - middle) < 0.1 * card.shape.height:
        return middle
    return spots[0].centre - spots[0].up * 0.9
