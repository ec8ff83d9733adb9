"""Comparing the colours of two views from above, whose light may differ."""

from functools import cache, reduce
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from cheney.vision.track.appearance import Mask, Picture
from cheney.vision.track.masks import SIZE

_LIGHT_DEVIATION = 0.04  # the logarithm of a ratio of brightness
_PALETTE_SIZE = 400  # colours
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def greatest(picture: NDArray[Any]) -> Picture:
    """Each pixel's greatest channel. NumPy's `max` is far slower along so short an axis."""
    return np.asarray(reduce(np.maximum, cv2.split(picture)), np.float32)


def slope_of(picture: Picture) -> Picture:
    """How much each pixel's neighbours differ from one another."""
    return greatest(cv2.dilate(picture, _NEIGHBOURS) - cv2.erode(picture, _NEIGHBOURS))


def difference(picture: Picture, other: Picture) -> Picture:
    """How far each pixel of either picture is from its neighbours in the other, at the least."""

    def excess(one: Picture, two: Picture) -> Picture:
        above, below = one - cv2.dilate(two, _NEIGHBOURS), cv2.erode(two, _NEIGHBOURS) - one
        return greatest(np.maximum(above, below))

    return np.maximum(excess(picture, other), excess(other, picture))


def colour_distances(picture: Picture, where: Mask, palette: Picture) -> Picture:
    """How far each pixel of a region is from the nearest of some colours. Infinite elsewhere."""
    colours, palette = picture[where], palette[:: 1 + len(palette) // _PALETTE_SIZE]
    squares = ((palette**2).sum(axis=1) - 2 * colours @ palette.T).min(axis=1, initial=np.inf)
    distances = np.full(where.shape, np.inf, np.float32)
    distances[where] = np.sqrt((squares + (colours**2).sum(axis=1)).clip(0))
    return distances


def lit_like(picture: Picture, other: Picture, visible: Mask) -> Picture:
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
    y, x = np.indices((SIZE, SIZE), np.float32) * 2 / SIZE - 1
    return np.dstack([x**a * y**b for a in range(4) for b in range(4 - a)])
