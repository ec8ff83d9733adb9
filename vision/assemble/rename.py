"""Putting another detector's names on what the locator found, so that every guard still holds."""

import math
from dataclasses import replace

import numpy as np

from cheney.vision.assemble.corners import presence
from cheney.vision.detect.locate import Box, Detection, Spot
from cheney.vision.detect.read import CARDS, IndexReading
from cheney.vision.geometry import Shape, Vector, length

_UNKNOWN = np.full(len(CARDS), 1 / len(CARDS))
_INDEX_SHARE = 0.22
"""An index's height, of its card's."""


def renamed(
    readings: list[IndexReading], boxes: list[Box], detections: list[Detection]
) -> list[IndexReading]:
    """The detector's readings, with an unread one for each index that it missed."""
    unnamed = [reading for reading in readings if presence(reading) > -1]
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
    side = float(detection.size.max())
    near = [r for r in readings if math.dist(r.spot.centre, detection.centre) < 0.4 * r.spot.height]
    if near and side < 2.2 * near[0].spot.height:
        return near[:1]
    inside = [
        r for r in readings if (abs(r.spot.centre - detection.centre) < detection.size / 2).all()
    ]
    astray = [math.dist(reading.spot.middle, detection.centre) / side for reading in inside]
    return [inside[int(np.argmin(astray))]] if inside and min(astray) < 0.3 else []


def _guessed_spot(
    detection: Detection, detections: list[Detection], boxes: list[Box], score: float
) -> Spot:
    """Where the locator saw no index: one of a pair of corners, a corner of a face, or a card."""
    centre, side = detection.centre, float(detection.size.max())
    middles: list[Vector] = [
        (centre + other.centre) / 2
        for other in detections
        if other.scores.argmax() == detection.scores.argmax()
        and 1.5 * side < length(other.centre - centre) < 8 * side
    ]
    middles += [
        box.shape.middle
        for box in boxes
        if box.shape.holds(centre[None])[0] and box.shape.height > 2.2 * side
    ]
    if middles:
        upright = np.array([0.0, -1.0] if detection.size[1] >= detection.size[0] else [1.0, 0.0])
        up = upright * math.copysign(side * 0.85, upright @ (centre - middles[0]))
        return Spot(centre, up, middles[0], score)
    width, height = detection.size
    up = np.array([0.0, -1.0] if height >= width else [1.0, 0.0])
    card = Shape(centre, up, min(width, height), side)
    corner = centre + (card.corners[0] - centre) * 0.72
    return Spot(corner, up * side * _INDEX_SHARE, centre, score)
