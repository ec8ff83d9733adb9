"""Putting another detector's names on what the locator found, so that every guard still holds."""

import math
from dataclasses import replace

import numpy as np

from cheney.vision.detect.locate import Box, Detection, Spot
from cheney.vision.detect.read import CARDS, IndexReading
from cheney.vision.geometry import Shape, dot

_UNKNOWN = np.full(len(CARDS), 1 / len(CARDS))
_INDEX_SHARE = 0.22
"""An index's height, of its card's."""


def renamed(
    readings: list[IndexReading], boxes: list[Box], detections: list[Detection]
) -> list[IndexReading]:
    """The detector's readings, with an unread one for each index that it missed."""
    unnamed = [reading for reading in readings if reading.presence > -1]
    named: list[IndexReading] = []
    for detection in detections:
        score = float(detection.scores.max())
        odds = (detection.scores**2 + 1e-5) / (detection.scores**2 + 1e-5).sum()
        own = _own_indices(detection, unnamed)
        unnamed = [reading for reading in unnamed if reading not in own]
        named += [replace(reading, odds=odds, glyphs=None) for reading in own]
        if not own:
            spot = _guessed_spot(detection, detections, boxes, score)
            named.append(IndexReading(spot, odds, min(0.5 + score, 0.999)))
    return named + [replace(reading, odds=_UNKNOWN) for reading in unnamed]


def _own_indices(detection: Detection, readings: list[IndexReading]) -> list[IndexReading]:
    """The index that the box surrounds, or the indices of the card that it surrounds."""
    centre, size = detection.centre, detection.size
    side = max(size.real, size.imag)
    near = [r for r in readings if abs(r.spot.centre - centre) < 0.4 * r.spot.height]
    if near and side < 2.2 * near[0].spot.height:
        return near[:1]
    box = Shape(centre, 1j, size.real, size.imag)
    inside = [r for r in readings if box.holds(r.spot.centre)]
    inside.sort(key=lambda reading: abs(reading.spot.middle - centre))
    return [reading for reading in inside[:1] if abs(reading.spot.middle - centre) < 0.3 * side]


def _guessed_spot(
    detection: Detection, detections: list[Detection], boxes: list[Box], score: float
) -> Spot:
    """Where the locator saw no index: one of a pair of corners, a corner of a face, or a card."""
    centre, width, height = detection.centre, detection.size.real, detection.size.imag
    side, up = max(width, height), -1j if height >= width else 1 + 0j
    middles = [
        (centre + other.centre) / 2
        for other in detections
        if other.scores.argmax() == detection.scores.argmax()
        and 1.5 * side < abs(other.centre - centre) < 8 * side
    ]
    middles += [
        b.shape.middle for b in boxes if b.shape.holds(centre) and b.shape.height > 2.2 * side
    ]
    if middles:
        up *= math.copysign(side * 0.85, dot(up, centre - middles[0]))
        return Spot(centre, up, middles[0], score)
    card = Shape(centre, up, min(width, height), side)
    corner = centre + (card.corners[0] - centre) * 0.72
    return Spot(corner, up * side * _INDEX_SHARE, centre, score)
