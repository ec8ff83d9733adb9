"""The marks and the caption for a grid that is being folded."""

from collections.abc import Callable

import numpy as np

from cheney.render.drawing.shapes import stroke
from cheney.render.overlay.captions import Caption, Mark
from cheney.render.overlay.style import BLUE, GOLD, NIGHT, ORANGE
from cheney.render.overlay.tags import draw_marks
from cheney.round import Folding
from cheney.vision.table import Frame, Point, Sighting


def folds_caption(folding: Folding) -> Caption:
    """The latest fold, a slip and its rescue, or the last pile's way up."""
    progress = folding.progress
    assert progress
    if not folding.is_sound:
        return Caption(ORANGE, "Stop folding", folding.headline, sign="!")
    folds = f"Folds: {', '.join(map(str, progress.folds))}."
    if progress.turn_over is not None:
        hold = "Turn the pile over" if progress.turn_over else "Spread it as it lies"
        return Caption(GOLD, hold, folds, sign="✓")
    if progress.unsure or progress.one_pile:
        return Caption(ORANGE, "", folding.headline, sign="?")
    return Caption(BLUE, folding.headline.rstrip("."), folds, sign="✓")


def draw_folds(picture: Frame, folding: Folding, place: Callable[[Point], Point]) -> None:
    """Dash the latest crease, and mark the piles that must be mended or picked up."""
    progress = folding.progress
    if progress is None:
        return
    if folding.crease:
        start, end = map(place, folding.crease)
        dashes = np.linspace(start, end, 14).reshape(7, 2, 2)
        for colour, width in ((NIGHT, len(picture) / 70), (GOLD, len(picture) / 130)):
            for dash in dashes:
                stroke(picture, dash, colour, width)
    words = {True: "TURN", False: "AS IS", None: "MEND" if progress.slips else "?"}
    colour, marks = ORANGE if progress.turn_over is None else GOLD, []
    for a, b, c, d in folding.piles:
        middle = (a[0] + c[0]) / 2, (a[1] + c[1]) / 2
        pile = Sighting(None, 1, (a, b, c, d), middle, face_down=True)
        marks.append(Mark(pile, colour, words[progress.turn_over]))
    draw_marks(picture, marks, place)
