"""The table from above, as a whole 4×4 grid measures it: what has changed, and what an arm hides.

A place is `column + row * 1j`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import cv2
import numpy as np

from cheney.vision.geometry import Vector
from cheney.vision.table import Frame, Sighting, Table
from cheney.vision.track.appearance import PATCH, Appearance, Mask, PatchMatch, Picture
from cheney.vision.track.colours import colour_distances, difference, greatest, lit_like, slope_of
from cheney.vision.track.masks import (
    CELL,
    ORIGIN,
    SIZE,
    around,
    at,
    card_share,
    flooded,
    grown,
    opened,
    pixels_of,
)

_BLACK = 16
"""Grey levels that are added before the logarithm, so that noise in the dark stays small."""
_CHANGED = 0.1  # the logarithm of a ratio of brightness
_PILE_REACH, _HAND_REACH, _TABLE_REACH = 11, 4, 36  # pixels
_CORNER_REACH, _UNTIDY_REACH, _RING_REACH, _MIN_CROSSING = 7, 14, 20, 6  # pixels
_MIN_SLOPE, _NOISE_FACTOR = 0.02, 3.0
"""A new edge is a step of this ratio's logarithm, and so many times the picture's median step."""
_MIN_TOUCHED = 0.08
"""The share of a card that a fingertip covers."""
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

    def differs_at(self, card: complex, other: "Overhead") -> bool:
        """Whether a card at this place has been covered or moved between the two frames."""
        unlike = difference(self.picture, other.picture)[around([card], PATCH // 2)] > _CHANGED
        return bool(unlike.sum() > _MIN_TOUCHED * unlike.size)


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
        self._grid = around(self.piles, _PILE_REACH)
        self._never_bare = around(self.piles, _PILE_REACH - 1)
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
        picture = lit_like(self._from_above(frame), self._before, self._visible)
        differences = [picture - one for one in self._earlier or [self._before]]
        change = np.min([cv2.blur(greatest(np.abs(one)), (3, 3)) for one in differences], axis=0)
        slope = np.min([slope_of(one) for one in differences], axis=0)
        levels = slope * np.exp(-greatest(-picture))  # noise is even in grey levels, not in ratios
        noise = np.median(levels[self._visible])
        disturbed = (slope > _MIN_SLOPE) & (levels > _NOISE_FACTOR * noise)
        disturbed &= self._interior
        return Overhead(picture, (change > _CHANGED) & self._visible, disturbed)

    def remember(self, overhead: Overhead | None, arms: Mask, piles: list[complex]) -> None:
        """Compare later frames with this one, in which no arm is at the piles, but for its arms."""
        self.piles, self.has_remembered = piles, True
        if overhead:
            table, last = self._earlier or 2 * [self._before]
            bared = self._never_bare & ~arms & ~around(piles, _UNTIDY_REACH)
            self._never_bare = self._never_bare & ~bared
            self._earlier = (
                np.where(bared[..., None], overhead.picture, table),
                np.where(arms[..., None], last, overhead.picture),
            )

    def search(self, overhead: Overhead) -> list[complex]:
        """The places that are more like a card than their surroundings are."""
        pixels = self._appearance.search(overhead.picture, self._in_picture)
        return [complex(x - ORIGIN, y - ORIGIN) / CELL for y, x in pixels]

    def compare(self, overhead: Overhead, places: Sequence[complex]) -> list[PatchMatch]:
        """What each place looks like. All must be within the view from above."""
        return self._appearance.compare(overhead.picture, pixels_of(places), self._visible)

    def arms(self, hands: Vector | None, overhead: Overhead | None, plain: list[complex]) -> Mask:
        """Where an arm may be: all of each changed region that is more than cards being moved.

        Such a region reaches in over the picture's edge, or the recogniser finds a hand in it
        outside the grid. The recogniser alone misses sleeves, and takes some tables for skin.
        It stops at table that a fold has uncovered, which is known by its colours.
        `plain` are the places that plainly show a card or bare table.
        """
        skin = around(self.places(hands) if hands is not None else [], 2)
        if overhead is None:
            return grown(skin, _HAND_REACH)
        picture, changed = overhead.picture, overhead.changed
        from_table = colour_distances(picture, changed & self._grid, self._table_colours)
        foreign = changed & (from_table > _CHANGED)
        cards, edge = around(plain, _PILE_REACH) | around(self.piles, CELL // 2), self._edge
        seeds = foreign & ((edge & (skin | ~cards)) | (skin & ~cards & ~self._grid))
        unexplained = ~around(plain, CELL // 2)
        foreign |= changed & ~self._never_bare
        arms = flooded(opened(seeds), (foreign & unexplained) | (changed & skin))
        # What has a colour of the table may still be more like the arm that has been found.
        from_arm = colour_distances(picture, changed & ~foreign, picture[~grown(~arms, 1)])
        foreign |= from_arm < from_table
        return grown(flooded(arms, (foreign & unexplained) | (changed & skin)), _HAND_REACH)

    def is_reached(
        self, mask: Mask, places: list[complex], cards: list[complex], tidy: bool = False
    ) -> bool:
        """Whether a mask holds on the table round these places, clear of the piles at `cards`."""
        covered = grown(self._never_bare, 1) | (around(self.piles, _PILE_REACH) & self._grid)
        covered |= around(cards, _PILE_REACH if tidy else _UNTIDY_REACH)
        return bool((mask & around(places, _RING_REACH) & ~covered).sum() >= _MIN_CROSSING)

    def shows_table(self, overhead: Overhead, arms: Mask, card: complex) -> bool:
        """Whether enough of a card's place shows beside the arms, and has turned to table."""
        whole = around([card], PATCH // 2 - 1)
        part = whole & ~arms
        distances = colour_distances(overhead.picture, part & overhead.changed, self._table_colours)
        return bool(
            (distances < _CHANGED).sum() > max(_MIN_VISIBLE * whole.sum(), 0.8 * part.sum())
        )

    def has_cards_beside(self, overhead: Overhead, card: complex) -> bool:
        """Whether part of a remembered pile still shows, clear of a pile at this place."""
        if not self._earlier:
            return False
        picture, last = overhead.picture, self._earlier[1]
        left = around(self.piles, _PILE_REACH) & ~around([card], _PILE_REACH) & self._visible
        left &= greatest(np.abs(picture - last)) < _CHANGED
        from_table = colour_distances(picture, left, self._table_colours)
        from_cards = colour_distances(picture, left, last[around(self.piles, PATCH // 3)])
        is_card = left & (from_cards < _CHANGED) & (from_table > 2 * _CHANGED)
        return bool(is_card.sum() > _MIN_VISIBLE * PATCH**2)

    def surrounds(self, mask: Mask, card: complex) -> bool:
        """Whether a mask holds at each corner of as much of a card as is in the picture."""
        pixels = np.argwhere(around([card], _CORNER_REACH) & self._interior)
        diagonals, near = np.array([[1, 1, -1, -1], [1, -1, 1, -1]]), grown(mask, 2)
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
        visible, unlike = self._visible_share, card_share(overhead.changed | overhead.disturbed)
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
        return ~grown(~self._visible, 1)

    @cached_property
    def _visible_share(self) -> Picture:
        return card_share(self._visible)

    @cached_property
    def _table_colours(self) -> Picture:
        return self._before[self._visible & grown(self._grid, CELL) & ~self._grid]

    @cached_property
    def _edge(self) -> Mask:
        """The outermost pixels that are visible."""
        return self._visible & grown(np.pad(~self._visible[1:-1, 1:-1], 1, constant_values=1), 3)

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
        table = self._visible & around(backs + faces, _TABLE_REACH)
        table &= ~around(backs + faces + self.bystanders, CELL // 2 + 1)
        return Appearance(self._before, pixels_of(backs), pixels_of(faces), table)

    def _from_above(self, frame: Frame) -> Picture:
        """Warped at four times the size and shrunk, so that a fine pattern does not alias."""
        scale, origin = 4 * CELL, 4 * ORIGIN + 1.5
        onto = np.array([[scale, 0, origin], [0, scale, origin], [0, 0, 1]]) @ self._to_cells
        large = cv2.warpPerspective(frame, onto, (4 * SIZE, 4 * SIZE))
        small = cv2.blur(cv2.resize(large, (SIZE, SIZE), interpolation=cv2.INTER_AREA), (3, 3))
        return np.asarray(np.log((small.astype(np.float32) + _BLACK) / (255 + _BLACK)), np.float32)


def middles(cards: Sequence[Sighting]) -> Vector:
    """The centre of each card, in the pixels of its frame."""
    return np.asarray(np.reshape([seen.outline for seen in cards], (-1, 4, 2)).mean(axis=1))
