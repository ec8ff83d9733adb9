"""A V is a jack on a French deck and a queen on a Dutch one. The other courts tell which it is."""

from dataclasses import replace

import numpy as np

from cheney.models.shapes import GLYPHS
from cheney.vision.detect.read import IndexReading

_DUTCH_OR_FRENCH = np.array([(g in ("H", "B"), g in ("R", "D")) for g in GLYPHS], float)
_JACKS = [GLYPHS.index(glyph) for glyph in ("J", "B", "Kn", "V")]
_V, _JACK, _QUEEN = (GLYPHS.index(glyph) for glyph in "VJQ")


def dutch_probability(readings: list[IndexReading], before: float = 0) -> float:
    """1 if an H or a B is surely in view, 0 if an R or a D is, and a half if the letters conflict
    or are unsure. With none of them in view it stays as it was `before`."""
    glyphs = [r.glyphs for r in readings if r.glyphs is not None and r.spot.score > 0.4]
    if not glyphs:
        return before
    dutch, french = (np.array(glyphs) @ _DUTCH_OR_FRENCH).max(axis=0).tolist()
    if french > 0.9:
        return 0.5 if dutch > 0.9 else 0
    return 1 if dutch > 0.9 else max(before, 0.5) if dutch > 0.5 else before


def as_dutch(readings: list[IndexReading], probability: float) -> list[IndexReading]:
    """The readings, with each V a queen in place of a jack with this probability."""
    return [_as_dutch(reading, probability) for reading in readings] if probability else readings


def _as_dutch(reading: IndexReading, probability: float) -> IndexReading:
    if reading.glyphs is None:
        return reading
    odds = np.copy(reading.odds)
    moved = odds[_JACK:-1:13] * probability * reading.glyphs[_V] / reading.glyphs[_JACKS].sum()
    odds[_JACK:-1:13] -= moved
    odds[_QUEEN:-1:13] += moved
    return replace(reading, odds=np.maximum(odds, 1e-12))
