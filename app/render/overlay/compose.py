"""Putting the picture, its marks and the strip together."""

import cv2
import numpy as np

from cheney.render.overlay.captions import Caption, Mark, caption_for, marks_for
from cheney.render.overlay.folds import draw_folds, folds_caption
from cheney.render.overlay.strip import draw_strip
from cheney.render.overlay.style import NIGHT
from cheney.render.overlay.tags import draw_marks
from cheney.round import Folding, Outcome
from cheney.vision.table import Frame, Point, Table, View

_SMALLEST, _LARGEST = 800, 2560
_NARROWEST = 0.4  # of the longer side: a sliver of a picture is set on a ground this wide
_AS_IT_COMES = View()


def draw_overlay(
    frame: Frame,
    table: Table,
    outcome: Outcome | None,
    view: View = _AS_IT_COMES,
    *,
    panel: bool = True,
    longest: int | None = None,
) -> Frame:
    """A new picture with the cards marked and, if `panel`, a strip below that gives the outcome.

    With no outcome the cards are only named. A mirrored frame is flipped back. The picture is
    scaled so that its longer side is at most `longest`; by default, to between 800 and 2560 pixels.
    """
    caption = caption_for(outcome) if outcome and panel else None
    folding = outcome if isinstance(outcome, Folding) and outcome.progress else None
    caption = folds_caption(folding) if folding and caption else caption
    marks = [] if folding and folding.piles else marks_for(table, outcome)
    return compose(frame, marks, caption, view, longest, folding)


def compose(
    frame: Frame,
    marks: list[Mark],
    caption: Caption | None,
    view: View = _AS_IT_COMES,
    longest: int | None = None,
    folding: Folding | None = None,
) -> Frame:
    """A new picture with these marks, and a strip below if there is a caption."""
    height, width = frame.shape[:2]
    side = max(height, width)
    scale = (min(side, longest) if longest else min(max(side, _SMALLEST), _LARGEST)) / side
    size = (_even(width * scale), _even(height * scale))
    picture = _resized(frame, size)
    if view.mirrored:
        cv2.flip(picture, 1, picture)

    def place(point: Point) -> Point:
        x = width - point[0] if view.mirrored else point[0]
        return x * size[0] / width, point[1] * size[1] / height

    draw_marks(picture, marks, place)
    if folding:
        draw_folds(picture, folding, place)
    if caption is None:
        return picture
    x, y = (max(0, round((_NARROWEST * max(size) - length) / 2)) for length in size)
    if x or y:
        padded = cv2.copyMakeBorder(picture, y, y, x, x, cv2.BORDER_CONSTANT, value=NIGHT)
        picture = np.asarray(padded, np.uint8)
    return np.vstack([picture, draw_strip(caption, picture.shape[1], len(picture))])


def _even(length: float) -> int:
    """Video codecs need even sizes."""
    return max(2, 2 * round(length / 2))


def _resized(frame: Frame, size: tuple[int, int]) -> Frame:
    # Averaging areas is several times as slow, and needed only where sampling would skip pixels.
    method = cv2.INTER_AREA if frame.shape[1] > 2 * size[0] else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(frame, size, interpolation=method), np.uint8)
