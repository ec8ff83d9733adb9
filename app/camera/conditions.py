"""Warnings about light, focus and distance, measured on the cards themselves."""

import math
import statistics
from enum import StrEnum

import cv2
import numpy as np

from cheney.round.doubts import ADVICE
from cheney.vision.assemble.guards import LOWEST_ANGLE, SHORTEST_CARD, is_grey
from cheney.vision.table import Doubt, Frame, Sighting, Table


class Condition(StrEnum):
    """Something that makes the cards harder to read. Its value says what would help."""

    GREY = ADVICE[Doubt.GREY]
    DARK = "The light is poor. Add a lamp, to one side of the table."
    GLARE = "Glare is washing out a card. Move the lamp, or tilt the camera."
    BLURRED = "The cards are out of focus. Clean the lens, or move the camera until they are sharp."
    FAR = "The cards are small in the picture. Move the camera closer."
    LOW = "The camera is low, so the cards look flat. Raise it, and tilt it down."
    NEAR = "Five cards will hardly fit in the picture. Move the camera back."


_PATCH = (100, 140)
_MIN_BRIGHTNESS = 80
_MIN_CONTRAST = 45
_MIN_SHARPNESS = 0.3
_MIN_CARD_PIXELS = 110
_CARDS_ACROSS = 5.5


def warnings(frame: Frame, table: Table) -> tuple[Condition, ...]:
    """What would make this camera, table and lamp read more safely."""
    cards = [seen for seen in table.sightings if not seen.face_down]
    if not cards:
        if np.percentile(frame[::16, ::16], 99) < _MIN_BRIGHTNESS / 2:
            return (Condition.DARK,)
        causes = {Condition.GREY: is_grey(frame), Condition.LOW: Doubt.TOO_LOW in table.doubts}
        causes[Condition.FAR] = Doubt.TOO_FAR in table.doubts
        return tuple(warning for warning, applies in causes.items() if applies)
    light, ink, sharpness = np.array([_measure(frame, seen) for seen in cards]).T
    width, height = map(statistics.median, zip(*map(_sides, cards), strict=True))
    far, low = height < _MIN_CARD_PIXELS, False
    if vantage := table.vantage:
        far = vantage.card / math.sin(math.radians(vantage.elevation)) < _MIN_CARD_PIXELS
        low = vantage.elevation < LOWEST_ANGLE or (vantage.card < SHORTEST_CARD and not far)
    checks = {
        Condition.GREY: is_grey(frame),
        Condition.DARK: np.median(light) < _MIN_BRIGHTNESS,
        Condition.GLARE: ((ink < _MIN_CONTRAST) & (light > 240)).any(),
        Condition.BLURRED: np.median(sharpness) < _MIN_SHARPNESS,
        Condition.LOW: low,
        Condition.FAR: far,
        Condition.NEAR: width * _CARDS_ACROSS > max(frame.shape[:2]),
    }
    return tuple(warning for warning, applies in checks.items() if applies)


def _sides(seen: Sighting) -> list[float]:
    first, second, third, _ = seen.outline
    return sorted((math.dist(first, second), math.dist(second, third)))


def _measure(frame: Frame, seen: Sighting) -> tuple[float, float, float]:
    """A card's brightness, the contrast of its print, and its steepest edges over that contrast."""
    corners = np.array(seen.outline, np.float32)
    if math.dist(*seen.outline[:2]) > math.dist(*seen.outline[1:3]):
        corners = np.roll(corners, 1, axis=0)
    width, height = _PATCH
    upright = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    patch = cv2.warpPerspective(frame, cv2.getPerspectiveTransform(corners, upright), _PATCH)
    # Green is the channel in which red and black ink are both dark.
    face = patch[6:-6, 6:-6, 1].astype(np.float32)
    darkest, brightest = np.percentile(face, (1, 95))
    contrast = max(float(brightest - darkest), 1.0)
    steepest = np.percentile(np.hypot(*np.gradient(face)), 99.5)
    return float(brightest), contrast, float(steepest) / contrast
