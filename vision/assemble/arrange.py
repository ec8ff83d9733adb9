"""From the cards of a picture to its `Table`: order, layout and doubts."""

from dataclasses import dataclass

import cv2
import numpy as np

from cheney.vision.assemble.cards import Laid, marks_on
from cheney.vision.assemble.guards import camera_doubts, lie_among_backs, table_doubts, vantage_of
from cheney.vision.assemble.layout import find_grid, find_row, reading_order
from cheney.vision.assemble.survey import Survey
from cheney.vision.geometry import UNIT_SQUARE, Vector, bare
from cheney.vision.plane import project
from cheney.vision.pyramid import Pyramid
from cheney.vision.table import Doubt, Order, Seat, Sighting, Table, View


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
    doubts, vantage = table_doubts(cards, view.mirrored), vantage_of(cards, survey.look)
    unclear = {Doubt.UNREAD, Doubt.UNSURE} & set(doubts) or not cards
    if unclear and not {Doubt.MIRRORED, Doubt.NOT_MIRRORED} & set(doubts):
        doubts = camera_doubts(vantage, cards, survey.look, survey.picture) + doubts
    in_place = iter(placed)
    return Table(
        sightings=tuple(next(in_place) if card in placed else card for card in loose),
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
    pixels = survey.look.plane.shown(np.vstack([look.cells(look.cover) for look in looks]))
    return pixels * (-1, 1) + (survey.picture.width, 0) if view.mirrored else pixels


def _sighting(card: Laid, cards: list[Laid], pyramid: Pyramid, view: View) -> Sighting:
    if card.held:
        pixels = np.vstack(
            [card.held.outline, _anchor(card.held, [c.held for c in cards if c.held])]
        )
    else:
        pixels = pyramid.plane.shown(np.vstack([card.outline, _anchor(card, cards)]))
    pixels[-1] = np.clip(pixels[-1], 0, (pyramid.width, pyramid.height))
    if view.mirrored:
        pixels[:, 0] = pyramid.width - pixels[:, 0]
    a, b, c, d, anchor = ((x, y) for x, y in pixels.tolist())
    outline, (x, y) = (a, b, c, d), card.shape.middle.tolist()
    marks = marks_on([card.held or card])
    middle = marks.outlines[0].mean(axis=0)
    within = cv2.getPerspectiveTransform((marks.outlines[0] - middle).astype("f"), UNIT_SQUARE)
    indices = project(np.asarray(within), marks.indices - middle)
    return Sighting(
        card.card,
        card.confidence,
        outline,
        anchor,
        card.face_down,
        card.odds,
        card.presence,
        (x, y),
        tuple((tuple(top), tuple(foot)) for top, foot in indices.tolist()),
    )


def _anchor(card: Laid, cards: list[Laid]) -> Vector:
    """The middle of a card that lies clear or on top; else just under its index."""
    middle = card.shape.middle
    others = [other.shape for other in cards if other is not card]
    if not card.readings or bare(middle[None], others)[0]:
        return middle
    spots = [reading.spot for reading in card.readings]
    if any(spot.up @ spots[0].up < 0 for spot in spots) and len(spots) != 3:
        opposite = np.mean([spot.centre for spot in spots], axis=0)
        if np.linalg.norm(opposite - middle) < 0.1 * card.shape.height:
            return middle
    return spots[0].centre - spots[0].up * 0.9
