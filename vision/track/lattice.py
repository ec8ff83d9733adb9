"""The table from above, as a whole 4×4 grid measures it: what has changed, and what an arm hides.

A place is `column + row * 1j`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from itertools import chain
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from cheney.vision.geometry import Vector
from cheney.vision.table import Frame, Sighting, Table
from cheney.vision.track.appearance import PATCH, Appearance, Mask, PatchMatch, Picture, Pixel

_CELL, _MARGIN = 16, 3
"""In the view from above: the pixels to a cell, and the cells beyond the grid on each side."""
_SIZE = (4 + 2 * _MARGIN) * _CELL
_ORIGIN = (_MARGIN + 0.5) * _CELL - 0.5
_BLACK = 16
"""Grey levels that are added before the logarithm, so that noise in the dark stays small."""
_CHANGED, _LIGHT_DEVIATION = 0.1, 0.04  # logarithms of a ratio of brightness
_PILE_REACH, _HAND_REACH, _TABLE_REACH = 11, 4, 36  # pixels
_CORNER_REACH, _UNTIDY_REACH, _RING_REACH, _MIN_CROSSING = 7, 14, 20, 6  # pixels
_MIN_SLOPE, _NOISE_FACTOR = 0.02, 3.0
"""A new edge is a step of this ratio's logarithm, and so many times the picture's median step."""
_PALETTE_SIZE = 400  # colours
_MIN_VISIBLE = 0.2
"""The share of a card's place that must show, to tell that no card is there."""


@dataclass(frozen=True, eq=False)
class Overhead:
    """One frame from above, in the light of the grid's picture."""

    picture: Picture
    changed: Mask
    """Where it is unlike both the table and the last picture that was remembered."""
    disturbed: Mask
    """Where an edge or a pattern differs from both by more than the picture's noise.

    This shows an arm of the table's colour, but also a hard shadow or a wrinkle in the cloth.
    """


class Lattice:
    """The homography of a whole grid, and how the table looked then and after the last fold."""

    def __init__(self, table: Table, frame: Frame | None) -> None:
        self.table, self._frame = table, frame
        self._cards = [seen for seen in chain(*table.grid or ()) if seen]
        cells = np.array([(column, row) for row in range(4) for column in range(4)], float)
        self._to_cells = np.asarray(cv2.findHomography(middles(self._cards), cells)[0], float)
        self.to_pixels = np.linalg.inv(self._to_cells)
        self.bystanders = self.places(middles([s for s in table.sightings if s not in self._cards]))
        """Cards that lay beside the grid, such as the rest of the deck."""
        self.piles = self.places(middles(self._cards))
        """Where the piles lay in the last picture that was remembered."""
        self.has_remembered = False
        self._grid = _around(self.piles, _PILE_REACH)
        self._never_bare = _around(self.piles, _PILE_REACH - 1)
        """Where the table under the grid has not shown yet."""
        self._earlier: tuple[Picture, ...] = ()
        """The table as each part of it first showed, and the last picture that was remembered."""

    def places(self, pixels: Vector) -> list[complex]:
        x, y, depth = self._to_cells @ np.vstack([pixels.T, np.ones(len(pixels))])
        return [complex(place) for place in (x + 1j * y) / depth]

    def look(self, frame: Frame | None) -> Overhead | None:
        """None if there are no pictures to compare."""
        if frame is None or self._frame is None or frame.shape != self._frame.shape:
            return None
        picture = _lit_like(self._from_above(frame), self._before, self._visible)
        differences = [picture - one for one in self._earlier or [self._before]]
        change = np.min([cv2.blur(_greatest(np.abs(one)), (3, 3)) for one in differences], axis=0)
        slope = np.min([_slope(one) for one in differences], axis=0)
        levels = slope * np.exp(-_greatest(-picture))  # noise is even in grey levels, not in ratios
        noise = np.median(levels[self._visible])
        disturbed = (slope > _MIN_SLOPE) & (levels > _NOISE_FACTOR * noise)
        disturbed &= self._interior
        return Overhead(picture, (change > _CHANGED) & self._visible, disturbed)

    def remember(self, overhead: Overhead | None, arms: Mask, piles: list[complex]) -> None:
        """Compare later frames with this one, in which no arm is at the piles, but for its arms."""
        self.piles, self.has_remembered = piles, True
        if overhead:
            table, last = self._earlier or 2 * [self._before]
            bared = self._never_bare & ~arms & ~_around(piles, _UNTIDY_REACH)
            self._never_bare = self._never_bare & ~bared
            self._earlier = (
                np.where(bared[..., None], overhead.picture, table),
                np.where(arms[..., None], last, overhead.picture),
            )

    def search(self, overhead: Overhead) -> list[complex]:
        """The places that are more like a card than their surroundings are."""
        pixels = self._appearance.search(overhead.picture, self._in_picture)
        return [complex(x - _ORIGIN, y - _ORIGIN) / _CELL for y, x in pixels]

    def compare(self, overhead: Overhead, places: Sequence[complex]) -> list[PatchMatch]:
        """What each place looks like. All must be within the view from above."""
        return self._appearance.compare(overhead.picture, _pixels(places), self._visible)

    def arms(self, hands: Vector | None, overhead: Overhead | None, plain: list[complex]) -> Mask:
        """Where an arm may be: all of each changed region that is more than cards being moved.

        Such a region reaches in over the picture's edge, or the recogniser finds a hand in it
        outside the grid. The recogniser alone misses sleeves, and takes some tables for skin.
        It stops at table that a fold has uncovered, which is known by its colours.
        `plain` are the places that plainly show a card or bare table.
        """
        skin = _around(self.places(hands) if hands is not None else [], 2)
        if overhead is None:
            return _grown(skin, _HAND_REACH)
        picture, changed = overhead.picture, overhead.changed
        from_table = _colour_distances(picture, changed & self._grid, self._table_colours)
        foreign = changed & (from_table > _CHANGED)
        cards, edge = _around(plain, _PILE_REACH) | _around(self.piles, _CELL // 2), self._edge
        seeds = foreign & ((edge & (skin | ~cards)) | (skin & ~cards & ~self._grid))
        unexplained = ~_around(plain, _CELL // 2)
        foreign |= changed & ~self._never_bare
        arms = _flooded(_opened(seeds), (foreign & unexplained) | (changed & skin))
        # What has a colour of the table may still be more like the arm that has been found.
        from_arm = _colour_distances(picture, changed & ~foreign, picture[~_grown(~arms, 1)])
        foreign |= from_arm < from_table
        return _grown(_flooded(arms, (foreign & unexplained) | (changed & skin)), _HAND_REACH)

    def is_reached(
        self, mask: Mask, places: list[complex], cards: list[complex], tidy: bool = False
    ) -> bool:
        """Whether a mask holds on the table round these places, clear of the piles at `cards`."""
        covered = _grown(self._never_bare, 1) | (_around(self.piles, _PILE_REACH) & self._grid)
        covered |= _around(cards, _PILE_REACH if tidy else _UNTIDY_REACH)
        return bool((mask & _around(places, _RING_REACH) & ~covered).sum() >= _MIN_CROSSING)

    def shows_table(self, overhead: Overhead, arms: Mask, card: complex) -> bool:
        """Whether enough of a card's place shows beside the arms, and has turned to table."""
        whole = _around([card], PATCH // 2 - 1)
        part = whole & ~arms
        distances = _colour_distances(
            overhead.picture, part & overhead.changed, self._table_colours
        )
        return bool(
            (distances < _CHANGED).sum() > max(_MIN_VISIBLE * whole.sum(), 0.8 * part.sum())
        )

    def surrounds(self, mask: Mask, card: complex) -> bool:
        """Whether a mask holds at each corner of as much of a card as is in the picture."""
        pixels = np.argwhere(_around([card], _CORNER_REACH) & self._interior)
        diagonals, near = np.array([[1, 1, -1, -1], [1, -1, 1, -1]]), _grown(mask, 2)
        return bool(len(pixels) and near[tuple(pixels[(pixels @ diagonals).argmax(0)].T)].all())

    def has_skin(self, hands: Vector | None, region: Mask) -> bool:
        """Whether the recogniser finds a hand in a region."""
        return hands is not None and any(at(region, place) for place in self.places(hands))

    def hidden(self, arms: Mask, overhead: Overhead | None) -> Mask:
        """Where a pile would not be seen: under an arm, or beyond the picture's edge.

        A place that is partly in the picture hides no pile if that part is as it was.
        """
        if overhead is None:
            return arms if self._frame is None else arms | ~self._in_picture
        visible, unlike = self._visible_share, _share(overhead.changed | overhead.disturbed)
        is_clear = (visible > _MIN_VISIBLE) & (unlike < visible / 2)
        return np.asarray(arms | ~(self._in_picture | is_clear))

    @cached_property
    def _before(self) -> Picture:
        assert self._frame is not None
        return self._from_above(self._frame)

    @cached_property
    def _visible(self) -> Mask:
        assert self._frame is not None
        white = self._from_above(np.full_like(self._frame, 255))[..., 0]
        return np.asarray(white > -0.01)

    @cached_property
    def _interior(self) -> Mask:
        """The pixels whose neighbours are all visible."""
        return ~_grown(~self._visible, 1)

    @cached_property
    def _visible_share(self) -> Picture:
        return _share(self._visible)

    @cached_property
    def _table_colours(self) -> Picture:
        return self._before[self._visible & _grown(self._grid, _CELL) & ~self._grid]

    @cached_property
    def _edge(self) -> Mask:
        """The outermost pixels that are visible."""
        return self._visible & _grown(np.pad(~self._visible[1:-1, 1:-1], 1, constant_values=1), 3)

    @cached_property
    def _in_picture(self) -> Mask:
        """Where the middle of a card could lie with most of it in the picture."""
        return self._visible_share > 0.6

    @cached_property
    def _appearance(self) -> Appearance:
        backs, faces = (
            self.places(middles([seen for seen in self._cards if seen.face_down is side]))
            for side in (True, False)
        )
        # Farther out there may be a wall, as white as a face.
        table = self._visible & _around(backs + faces, _TABLE_REACH)
        table &= ~_around(backs + faces + self.bystanders, _CELL // 2 + 1)
        return Appearance(self._before, _pixels(backs), _pixels(faces), table)

    def _from_above(self, frame: Frame) -> Picture:
        """Warped at four times the size and shrunk, so that a fine pattern does not alias."""
        scale, origin = 4 * _CELL, 4 * _ORIGIN + 1.5
        onto = np.array([[scale, 0, origin], [0, scale, origin], [0, 0, 1]]) @ self._to_cells
        large = cv2.warpPerspective(frame, onto, (4 * _SIZE, 4 * _SIZE))
        small = cv2.blur(cv2.resize(large, (_SIZE, _SIZE), interpolation=cv2.INTER_AREA), (3, 3))
        return np.asarray(np.log((small.astype(np.float32) + _BLACK) / (255 + _BLACK)), np.float32)


def at(mask: Mask, place: complex) -> bool | None:
    """What a mask of the view from above holds at a place. None beyond that view."""
    return bool(mask[_pixel(place)]) if is_in_view(place) else None


def touches(mask: Mask, cards: Iterable[complex]) -> bool:
    """Whether a mask of the view from above holds anywhere on cards at these places."""
    return bool((mask & _around(cards, PATCH // 2)).any())


def is_in_view(place: complex) -> bool:
    """Whether a place is within the view from above."""
    return max(abs(place.real - 1.5), abs(place.imag - 1.5)) < 2 + _MARGIN - 0.5 / _CELL


def middles(cards: Sequence[Sighting]) -> Vector:
    return np.asarray(np.reshape([seen.outline for seen in cards], (-1, 4, 2)).mean(axis=1))


def _pixel(place: complex) -> Pixel:
    return round(place.imag * _CELL + _ORIGIN), round(place.real * _CELL + _ORIGIN)


def _pixels(places: Iterable[complex]) -> list[Pixel]:
    """The pixels of those places that are within the view from above."""
    return [_pixel(place) for place in places if is_in_view(place)]


def _around(places: Iterable[complex], reach: int) -> Mask:
    mask = np.zeros((_SIZE, _SIZE), bool)
    for pixel in _pixels(places):
        mask[pixel] = True
    return _grown(mask, reach)


def _grown(mask: Mask, reach: int) -> Mask:
    square = np.ones((2 * reach + 1, 2 * reach + 1), np.uint8)
    return np.asarray(cv2.dilate(mask.astype(np.uint8), square) > 0)


def _share(mask: Mask) -> Picture:
    """How much of a card at each pixel the mask would hold."""
    return np.asarray(cv2.blur(mask.astype(np.float32), (PATCH, PATCH)), np.float32)


def _opened(mask: Mask) -> Mask:
    """The mask without its specks."""
    return _grown(~_grown(~mask, 1), 1)


def _flooded(seeds: Mask, passable: Mask) -> Mask:
    """All that can be reached from the seeds, over gaps of two pixels at most."""
    passable, reached = _opened(passable), seeds
    while ((further := reached | (_grown(reached, 3) & passable)) != reached).any():
        reached = further
    return reached


def _greatest(picture: NDArray[Any]) -> Picture:
    """Each pixel's greatest channel. NumPy's `max` is far slower along so short an axis."""
    return np.asarray(reduce(np.maximum, cv2.split(picture)), np.float32)


def _slope(picture: Picture) -> Picture:
    """How much each pixel's neighbours differ from one another."""
    square = np.ones((3, 3), np.uint8)
    return _greatest(cv2.dilate(picture, square) - cv2.erode(picture, square))


def _colour_distances(picture: Picture, where: Mask, palette: Picture) -> Picture:
    """How far each pixel of a region is from the nearest of some colours. Infinite elsewhere."""
    colours, palette = picture[where], palette[:: 1 + len(palette) // _PALETTE_SIZE]
    squares = ((palette**2).sum(axis=1) - 2 * colours @ palette.T).min(axis=1, initial=np.inf)
    distances = np.full(where.shape, np.inf, np.float32)
    distances[where] = np.sqrt((squares + (colours**2).sum(axis=1)).clip(0))
    return distances


def _lit_like(picture: Picture, other: Picture, visible: Mask) -> Picture:
    """The picture without the change of exposure and the soft shadows that set it off from another.

    Most of both is the same table, so a robust fit of a smooth surface finds them.
    """
    sample = np.zeros_like(visible)
    sample[::3, ::3] = visible[::3, ::3]
    gain = np.median((picture - other)[sample], axis=0)
    rest, terms = (picture - other)[sample] - gain, _cubic_terms()[sample]
    shade = np.zeros(terms.shape[1], np.float32)
    for _ in range(3):
        misfit = np.abs(rest - (terms @ shade)[:, None]).max(axis=1) / _LIGHT_DEVIATION
        weighted = terms.T / (1 + misfit**2) ** 2
        shade = np.linalg.solve(weighted @ terms + np.eye(len(shade)), weighted @ rest.mean(axis=1))
    return np.asarray(picture - gain - (_cubic_terms() @ shade)[..., None], np.float32)


@cache
def _cubic_terms() -> NDArray[np.float32]:
    y, x = np.indices((_SIZE, _SIZE), np.float32) * 2 / _SIZE - 1
    return np.dstack([x**a * y**b for a in range(4) for b in range(4 - a)])
