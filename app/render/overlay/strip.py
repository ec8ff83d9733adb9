"""The strip under the picture: the row, the hidden card and the reasoning."""

from functools import lru_cache

import numpy as np

from cheney.render.drawing.lettering import BOLD, REGULAR, text_width, wrap, write
from cheney.render.drawing.shapes import arc, fill, rounded_box, stroke
from cheney.render.drawing.suits import draw_suit, ink_of
from cheney.render.overlay.captions import Caption, StripCard
from cheney.render.overlay.style import BLUE, NIGHT, PAPER, QUIET, with_signs
from cheney.tricks.cards import Card, Down
from cheney.vision.table import Frame

# The strip is two blocks, the cards and the words, each this many units wide and tall.
_BLOCK_WIDTH, _BLOCK_HEIGHT = 50, 18
_BACK = (150, 84, 40)


@lru_cache(maxsize=4)
def draw_strip(caption: Caption, width: int, picture_height: int) -> Frame:
    """The strip for a picture. Its size is the same whatever it says, as a video needs."""
    stacked = width < 1.1 * picture_height
    columns = _BLOCK_WIDTH if stacked else 2 * _BLOCK_WIDTH
    unit = min(width, 2.4 * picture_height) / columns
    rows = 2 * _BLOCK_HEIGHT - 5 if stacked else _BLOCK_HEIGHT
    strip = np.full((2 * round(rows * unit / 2), width, 3), NIGHT, np.uint8)
    strip[: max(2, round(0.45 * unit))] = caption.colour
    margin = round((width - columns * unit) / 2)
    inner = strip[:, margin : width - margin]
    if caption.row or caption.hidden:
        _draw_cards(inner, caption, unit)
        left, top = (0, _BLOCK_HEIGHT - 1) if stacked else (_BLOCK_WIDTH + 1, 0)
    else:
        _draw_sign(inner, caption, _BLOCK_WIDTH / 2 if stacked else 9, unit)
        left, top = (0, _BLOCK_HEIGHT - 4) if stacked else (15, 0)
    _draw_words(inner[round(top * unit) :, round(left * unit) :], caption, unit)
    return strip


def _draw_cards(strip: Frame, caption: Caption, unit: float) -> None:
    start = 2 + (4 - len(caption.row)) * 4.1
    for place, tile in enumerate(caption.row):
        left = start + 8.2 * place
        middle = (left + 3.6) * unit
        write(strip, str(place + 1), (middle, 2.5 * unit), 2.6 * unit, BLUE, centred=True)
        _draw_tile(strip, tile, left * unit, 4.3 * unit, 7.2 * unit, 9.6 * unit)
        write(strip, tile.role, (middle, 15.8 * unit), 2.6 * unit, QUIET, centred=True)
    if not (hidden := caption.hidden):
        return
    left, top, right, bottom = (value * unit for value in (37.2, 1.6, 48.6, 16.9))
    fill(strip, rounded_box(left, top, right, bottom, 1.4 * unit), caption.colour)
    rim = 0.5 * unit
    height = bottom - top - (3.6 * unit if hidden.role else 2 * rim)
    _draw_tile(strip, hidden, left + rim, top + rim, right - left - 2 * rim, height)
    write(strip, hidden.role, ((left + right) / 2, 15.3 * unit), 2.7 * unit, NIGHT, centred=True)


def _draw_tile(
    strip: Frame, tile: StripCard, left: float, top: float, width: float, height: float
) -> None:
    card, middle = tile.slot, left + width / 2
    face_down = tile.turned or isinstance(card, Down)
    edge = rounded_box(left, top, left + width, top + height, 0.1 * width)
    fill(strip, edge, _BACK if face_down else PAPER)
    if face_down:
        stroke(strip, edge, PAPER, 0.04 * width)
    if isinstance(card, Card):
        ink = PAPER if face_down else ink_of(card.suit)
        write(
            strip, str(card.rank), (middle, top + 0.27 * height), 0.46 * height, ink, centred=True
        )
        draw_suit(strip, card.suit, (middle, top + 0.72 * height), 0.4 * height, ink)
    elif not isinstance(card, Down):
        ink = PAPER if face_down else NIGHT
        write(strip, str(card), (middle, top + height / 2), 0.45 * width, ink, centred=True)


def _draw_sign(strip: Frame, caption: Caption, across: float, unit: float) -> None:
    centre = (across * unit, 9 * unit)
    fill(strip, arc(centre, 5.4 * unit), caption.colour)
    if caption.sign == "✓":
        tick = np.array([(-2.6, 0.2), (-0.8, 2.1), (2.7, -2)]) * unit + centre
        stroke(strip, tick, NIGHT, 1.2 * unit, closed=False)
    else:
        write(strip, caption.sign, centre, 8 * unit, NIGHT, centred=True)


def _draw_words(block: Frame, caption: Caption, unit: float) -> None:
    """The headline over the detail, as large as the block allows."""
    width, height = block.shape[1] - 4 * unit, block.shape[0] - 2.4 * unit
    headline, detail = with_signs(caption.headline), with_signs(caption.detail)
    headline_size = _fit(headline, 6.6 * unit, width, 0.55 * height, BOLD)
    lines = [
        (line, headline_size, caption.colour, BOLD)
        for line in wrap(headline, headline_size, width, BOLD)
    ]
    room = height - sum(1.2 * line[1] for line in lines)
    size = _fit(detail, (3.4 if headline else 4.2) * unit, width, room, REGULAR)
    lines += [(line, size, PAPER, REGULAR) for line in wrap(detail, size, width, REGULAR)]
    y = (block.shape[0] - sum(1.2 * line[1] for line in lines)) / 2
    for text, size, colour, weight in lines:
        write(block, text, (2 * unit, y + 0.6 * size), size, colour, weight)
        y += 1.2 * size


def _fit(text: str, size: float, width: float, height: float, weight: int) -> float:
    """The largest size, up to this one, at which the text fits a box."""
    while size > 6:
        lines = wrap(text, size, width, weight)
        widest = max((text_width(line, size, weight) for line in lines), default=0)
        if 1.2 * size * len(lines) <= height and widest <= width:
            break
        size *= 0.92
    return size
