"""From the cards of a picture to its `Table`: order, layout and doubts."""

import numpy as np

from cheney.vision.assemble.cards import Assembly, Laid
from cheney.vision.assemble.guards import camera_doubts, lie_among_backs, table_doubts, vantage_of
from cheney.vision.assemble.inspection import Inspector
from cheney.vision.assemble.layout import find_grid, find_row, reading_order
from cheney.vision.assemble.missing import row_doubts
from cheney.vision.detect.locate import Look
from cheney.vision.geometry import Vector, bare
from cheney.vision.pyramid import Pyramid
from cheney.vision.table import Doubt, Order, Sighting, Table, View


def arrange(
    spread: Assembly, look: Look, pyramid: Pyramid, view: View, inspector: Inspector
) -> Table:
    """The table. The spread is of the picture flipped back; the table is of it as given."""
    cards = spread.cards
    grid = find_grid(cards, view.seat)
    found = None if grid else find_row(cards, view.seat)
    row = found.cards if found else None
    reversible = (Doubt.ORDER_UNKNOWN,) if found and found.reversible else ()
    # A row's cards are turned to face one way, so they are matched by where they lie.
    seen = {id(card.shape.middle): _sighting(card, cards, pyramid, view) for card in cards}

    def sighting(card: Laid) -> Sighting:
        return seen[id(card.shape.middle)]

    ordered = [card for line in grid for card in line if card] if grid else row or []
    placed = [sighting(card) for card in ordered]
    loose = [sighting(card) for card in reading_order(cards, view.seat)]
    broken = not (grid or row) and lie_among_backs(cards)
    doubts, vantage = table_doubts(spread, view.mirrored), vantage_of(cards, look)
    unclear = {Doubt.UNREAD, Doubt.UNSURE} & set(doubts) or not cards
    if unclear and not {Doubt.MIRRORED, Doubt.NOT_MIRRORED} & set(doubts):
        doubts = camera_doubts(vantage, cards, look, pyramid) + doubts
    in_place = iter(placed)
    return Table(
        sightings=tuple(next(in_place) if card in placed else card for card in loose),
        doubts=doubts + (Doubt.BROKEN_GRID,) * broken,
        row=tuple(placed) if row else None,
        row_doubts=row_doubts(row, look, pyramid, inspector) + reversible if row else (),
        grid=tuple(tuple(sighting(c) if c else None for c in line) for line in grid)
        if grid
        else None,
        vantage=vantage,
        order=found.order if found else Order.SEAT,
    )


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
    return Sighting(
        card.card,
        card.confidence,
        outline,
        anchor,
        card.face_down,
        card.odds,
        card.presence,
        (x, y),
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
