"""Places and masks in the view from above of a 4×4 grid. A place is `column + row * 1j`."""

from collections.abc import Iterable

import cv2
import numpy as np

from cheney.vision.track.appearance import PATCH, Mask, Picture, Pixel

CELL, _MARGIN = 16, 3
"""The pixels to a cell, and the cells beyond the grid on each side."""
SIZE = (4 + 2 * _MARGIN) * CELL
ORIGIN = (_MARGIN + 0.5) * CELL - 0.5
"""The pixel of the first cell's centre, along either axis."""


def at(mask: Mask, place: complex) -> bool | None:
    """What a mask of the view from above holds at a place. None beyond that view."""
    return bool(mask[_pixel(place)]) if is_in_view(place) else None


def touches(mask: Mask, cards: Iterable[complex]) -> bool:
    """Whether a mask of the view from above holds anywhere on cards at these places."""
    return bool((mask & around(cards, PATCH // 2)).any())


def is_in_view(place: complex) -> bool:
    """Whether a place is within the view from above."""
    return max(abs(place.real - 1.5), abs(place.imag - 1.5)) < 2 + _MARGIN - 0.5 / CELL


def pixels_of(places: Iterable[complex]) -> list[Pixel]:
    """The pixels of those places that are within the view from above."""
    return [_pixel(place) for place in places if is_in_view(place)]


def around(places: Iterable[complex], reach: int) -> Mask:
    """A square about each place, which reaches so many pixels from it."""
    mask = np.zeros((SIZE, SIZE), bool)
    for pixel in pixels_of(places):
        mask[pixel] = True
    return grown(mask, reach)


def grown(mask: Mask, reach: int) -> Mask:
    """The mask, dilated by so many pixels."""
    square = np.ones((2 * reach + 1, 2 * reach + 1), np.uint8)
    return np.asarray(cv2.dilate(mask.astype(np.uint8), square) > 0)


def card_share(mask: Mask) -> Picture:
    """How much of a card at each pixel the mask would hold."""
    return np.asarray(cv2.blur(mask.astype(np.float32), (PATCH, PATCH)), np.float32)


def opened(mask: Mask) -> Mask:
    """The mask without its specks."""
    return grown(~grown(~mask, 1), 1)


def flooded(seeds: Mask, passable: Mask) -> Mask:
    """All that can be reached from the seeds, over gaps of two pixels at most."""
    passable, reached = opened(passable), seeds
    while ((further := reached | (grown(reached, 3) & passable)) != reached).any():
        reached = further
    return reached


def _pixel(place: complex) -> Pixel:
    return round(place.imag * CELL + ORIGIN), round(place.real * CELL + ORIGIN)
