"""Where to point the locator: at the whole picture, then at the cards from above their plane."""

import math
from dataclasses import replace
from itertools import compress, filterfalse
from statistics import median

import cv2
import numpy as np

from cheney.models.networks import RunNetwork
from cheney.vision.detect.locate import Box, Look, Spot, borne_out, locate, marks_of
from cheney.vision.geometry import Points, as_pairs, median_point
from cheney.vision.plane import LEVEL, Plane, distortion
from cheney.vision.plane_fitting import fit_plane, is_alike
from cheney.vision.pyramid import Pyramid

_FIRST_LOOK_PIXELS, _MAX_LOOK_PIXELS = 230_000, 1_100_000
"""Pixels that the locator is given."""
_EASY_CARD, _PLAIN_CARD, _SMALL_CARD, _LARGE_CARD = 125, 88, 68, 235
"""Card heights as the locator sees them."""
_MAX_ZOOM, _GLANCE_ZOOM, _FAR_ZOOM = 2.0, 0.69, 0.42
_HIGH_SCORE, _FAIR_SCORE, _LOW_SCORE = 0.85, 0.7, 0.4
_SLANTED = 1.25
"""The distortion from which a card is looked at again from above: a tilt of 37°."""
_SPECK_LOG_ODDS = -3
"""The log-odds of card at which an empty picture's likeliest place is looked at closely."""
_MAX_LOOKS = 3
_HELD_UP = 0.85
"""From a card's middle to the top of its index is about 0.5 of its height; this is too far."""
_OUTWARDS = np.outer((1, -1), np.linspace(0.6, 4.2, 19)).ravel()
"""From a card's middle to beyond each end, in index heights."""
_REACH = 7
"""A closer look takes in what lies within this many card heights of the cards' middle."""


def look_from_above(
    network: RunNetwork, pyramid: Pyramid, before: Plane | None, last_card: float | None = None
) -> tuple[Look, Look]:
    """A look that suits the locator, in the coordinates of the cards' plane; and the first look.

    The search for the plane starts from `before`. With None the plane is the picture's own.
    `last_card` is the cards' height in the frame before.
    """
    kept = before
    first = look = _look_at_all(network, pyramid, last_card)
    look = look if card_height(look) else _look_at_speck(network, pyramid, look)
    for n in range(_MAX_LOOKS + 1):
        seen_from, card = look.plane, card_height(look)
        # What is made of tiny cards, or of an index on no face, is too rough to tilt a plane by.
        if before and card and _clearness(look) and (n or card * look.zoom > 0.7 * _SMALL_CARD):
            least = _surest(look) / 2
            spots = [spot for spot in look.spots if spot.score > least > 0.2]
            marks, weights = _landmarks(look, spots), np.array([spot.score for spot in spots])
            size = pyramid.width, pyramid.height
            before = fit_plane(look.plane.shown(marks), weights, size, before)
        if before and look.plane is not before:
            look = look.on(before)
            card = card_height(look)
        if not card or n == _MAX_LOOKS:
            break
        slant = distortion(seen_from.to_flat @ look.plane.to_pixels, _middle(look))
        small = card * look.zoom < _SMALL_CARD and look.zoom < _MAX_ZOOM
        if slant < _SLANTED and not (small and (not n or _clearness(look) > _LOW_SCORE)):
            break
        closer = _look_at_cards(network, pyramid, look, card, choosy=n > 0)
        if _clearness(look) > _HIGH_SCORE and _clearness(closer) < _FAIR_SCORE:
            break
        look = closer
    if kept and kept is not LEVEL and is_alike(kept, look.plane, _middle(look)):
        look = look.on(kept)  # the slanted look led it astray, and the next led it back
    return look, first


def _surest(look: Look) -> float:
    return max((spot.score for spot in look.spots), default=0)


def _landmarks(look: Look, spots: list[Spot]) -> Points:
    """The marks by which a plane is fitted. A card's end is where the locator stops seeing card."""
    marks = marks_of(spots)
    if not spots:
        return marks
    up, middle = marks[:, :1] - marks[:, 1:2], marks[:, 2:]
    shown = look.shows(middle + up * _OUTWARDS)[..., 0].reshape(len(spots), 2, -1)
    on_card = np.minimum.accumulate(shown, axis=2)
    one, other = _OUTWARDS[0] + (on_card.sum(axis=2).T - 0.5) * (_OUTWARDS[1] - _OUTWARDS[0])
    plain = ((on_card[..., 0] > 0.7) & (on_card[..., -1] < 0.2)).all(axis=1)
    plain &= (one < 1.3 * other) & (other < 1.3 * one)
    return np.hstack([marks, middle + up * ((one + other) / 2 * plain)[:, None]])


def held_up(first: Look, look: Look) -> Look | None:
    """What the first look found of cards that are far too large to lie in the others' plane."""
    card = card_height(look)
    if (
        not card
        or look.plane is LEVEL
        or distortion(look.plane.to_pixels, _middle(look)) < _SLANTED
    ):
        return None
    top, _, middle = look.plane.flat(marks_of(first.spots)).T
    large = abs(top - middle) > _HELD_UP * card
    spots = [spot for spot in compress(first.spots, large) if spot.score > _LOW_SCORE]
    if not spots:
        return None
    faces = (box for box in first.boxes if not box.face_down)
    boxes = [box for box in faces if any(box.shape.holds(spot.middle) for spot in spots)]
    return replace(first, spots=spots, boxes=boxes)


def look_again(network: RunNetwork, pyramid: Pyramid, look: Look, points: Points) -> Look:
    """A second opinion on some points, from closer or from further off."""
    card = card_height(look) or _EASY_CARD / look.zoom
    zoom = look.zoom * (1.5 if card * look.zoom < 170 else 0.65)
    return _look_at(network, pyramid, look, points, 0.45 * card, zoom)


def _look_at_all(network: RunNetwork, pyramid: Pyramid, last_card: float | None = None) -> Look:
    """The whole picture, from further off if its cards are too large to be taken in."""
    whole = 0, 0, pyramid.width, pyramid.height
    zoom = min(math.sqrt(_FIRST_LOOK_PIXELS / (pyramid.width * pyramid.height)), _MAX_ZOOM)
    look = None
    # Most cards are large enough in half the pixels, which take half the time.
    if not last_card or last_card * zoom * _GLANCE_ZOOM > _PLAIN_CARD:
        glance = min(zoom * _GLANCE_ZOOM, _EASY_CARD * 1.2 / (last_card or 1))
        look = locate(network, pyramid, whole, glance)
        tall = card_height(look) or 0
        if _clearness(look) > _HIGH_SCORE and _PLAIN_CARD < tall * glance < _LARGE_CARD:
            return look
        if _clearness(look) < _FAIR_SCORE or tall * zoom < _LARGE_CARD:
            look = None
    look = look or locate(network, pyramid, whole, zoom)
    if _clearness(look) < _FAIR_SCORE:  # a huge card's pips pass for small cards, or for nothing
        far = locate(network, pyramid, whole, zoom * _FAR_ZOOM)
        if _best_card(far) > max(_best_card(look) + 0.1, _FAIR_SCORE / 2):
            look = far
    card = card_height(look)
    if card and card * look.zoom > _LARGE_CARD:
        return locate(network, pyramid, whole, _EASY_CARD * 1.2 / card)
    return look


def _look_at_speck(network: RunNetwork, pyramid: Pyramid, look: Look) -> Look:
    """Cards may be too small to be seen at all: try the likeliest place, then all round it."""
    if look.surface.max() < _SPECK_LOG_ODDS:
        return look
    speck = look.cells(look.surface, look.surface.max() - 1e-3)[:1]
    closer = _look_at(network, pyramid, look, speck, 64 / look.zoom, 3 * look.zoom)
    card = card_height(closer)
    if not card or _surest(closer) < _FAIR_SCORE:
        return look
    return _look_at(network, pyramid, look, speck, _REACH * card, closer.zoom)


def _look_at_cards(
    network: RunNetwork, pyramid: Pyramid, look: Look, card: float, choosy: bool
) -> Look:
    """Look again, from above, where a look found anything, or if `choosy`, anything likely."""
    least = _LOW_SCORE if choosy else 0.2
    spots = [
        (spot.centre, 2 * spot.middle - spot.centre) for spot in look.spots if spot.score > least
    ]
    corners = [
        box.shape.corners for box in look.boxes if box.score > least and box.shape.height < 3 * card
    ]
    points = np.concatenate([look.cells(look.surface, 2 * choosy), *spots, *corners])
    if look.plane is not LEVEL:  # towards the horizon, a speck of the picture is yards of table
        sure = [spot.middle for spot in look.spots if spot.score > _FAIR_SCORE]
        middle = _middle(look)
        reach = max(_REACH * card, *(abs(at - middle) + card for at in sure), 0)
        points = points[abs(points - middle) < min(reach, 2 * _REACH * card)]
    if not len(points):
        return look
    closer = _look_at(network, pyramid, look, points, 0.6 * card, _EASY_CARD / card)
    return replace(closer, boxes=_with_backs_of(look, closer.boxes))


def _look_at(
    network: RunNetwork, pyramid: Pyramid, look: Look, points: Points, margin: float, zoom: float
) -> Look:
    turned = _along(points, look.plane)
    pairs = as_pairs(turned.flat(look.plane.shown(points)))
    low, high = pairs.min(axis=0) - margin, pairs.max(axis=0) + margin
    if turned is LEVEL:
        size = pyramid.width, pyramid.height
        low = np.clip(low, 0, np.subtract(size, 1))
        high = np.clip(high, low + 1, size)
    zoom = min(zoom, math.sqrt(_MAX_LOOK_PIXELS / np.prod(high - low)), _MAX_ZOOM)
    new = locate(network, pyramid.through(turned), (*low.tolist(), *high.tolist()), zoom).on(
        look.plane
    )
    # From close up, a patch of floor or cloth can pass for a back.
    return replace(new, boxes=borne_out(new.boxes, look, _LOW_SCORE), wider=look)


def _with_backs_of(wider: Look, boxes: list[Box]) -> list[Box]:
    """The boxes, with a say for a wider look's clear backs, which may pass for cloth close up."""
    boxes = list(boxes)
    for back in (box for box in wider.boxes if box.face_down and box.score > _FAIR_SCORE):
        same = [box for box in boxes if box.shape.overlap(back.shape) > 0.45]
        best = max(same, key=lambda box: box.score, default=replace(back, score=0))
        if best.face_down and best.score < back.score:
            boxes = [box for box in boxes if box is not best]
            boxes.append(replace(best, score=(best.score + back.score) / 2))
    return boxes


def _along(points: Points, plane: Plane) -> Plane:
    """The plane, turned so that a level rectangle round the points is as small as can be."""
    if plane is LEVEL:
        return plane
    turn = math.radians((cv2.minAreaRect(as_pairs(points).astype(np.float32))[2] + 45) % 90 - 45)
    cos, sin = math.cos(turn), math.sin(turn)
    return Plane(plane.to_pixels @ np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]))


def _middle(look: Look) -> complex:
    """Where most of the surest indices are, or else the boxes."""
    found = sorted(look.spots, key=lambda spot: -spot.score)[:8]
    points = [spot.centre for spot in found] or [box.shape.middle for box in look.boxes]
    return median_point(points) if points else 0


def _clearness(look: Look) -> float:
    """How sure the look is of its best face and its best index, from 0 to 1."""
    box = max((box.score for box in look.boxes if not box.face_down), default=0)
    return math.sqrt(box * _surest(look))


def _best_card(look: Look) -> float:
    """How sure the look is of its clearest card, face up or down."""
    return max([_clearness(look), *(box.score for box in look.boxes if box.face_down)])


def card_height(look: Look) -> float | None:
    """How tall the cards seem; None when nothing looks like one."""
    least = max(0.4, 0.75 * max((box.score for box in look.boxes), default=0))
    heights = [box.shape.height for box in look.boxes if box.score > least]
    least = max(0.35, 0.6 * _surest(look))
    heights += [2.1 * abs(s.middle - s.centre) for s in look.spots if s.score > least]
    if heights:
        return max(float(median(heights)), 8)
    faint = look.boxes or (look.surface > 0).sum() > 3
    return _SMALL_CARD * 0.6 / look.zoom if faint else None


def agreed(first: list[Box], second: Look, picture: Pyramid) -> list[Box]:
    """The boxes of two looks. One that only one look found, of two that saw it, counts for less."""

    def is_seen(box: Box) -> bool:
        points = box.shape.points()
        return bool(second.takes_in(points[picture.holds(points)]).all())

    whole, unseen = list(filter(is_seen, second.boxes)), list(filterfalse(is_seen, first))
    kept: list[Box] = []
    for box in sorted(first + whole, key=lambda box: -box.score):
        if all(box.shape.overlap(other.shape) < 0.62 for other in kept):
            others = second.boxes if box in first else first
            echo = max((b.score for b in others if box.shape.overlap(b.shape) > 0.55), default=0)
            score = 0.65 * box.score + 0.35 * min(echo, box.score)
            kept.append(box if box in unseen else replace(box, score=score))
    return kept
