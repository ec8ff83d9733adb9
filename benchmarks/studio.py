"""Filming drawn cards and a moving arm through a real camera's geometry, cheaply."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from cheney.demo.cards import draw_card
from cheney.demo.scenes import Arm, Placed
from cheney.tricks.cards import DECK
from cheney.vision.assemble.layout import away_from
from cheney.vision.geometry import Vector, cross
from cheney.vision.plane import project
from cheney.vision.table import Doubt, Frame, Sighting, Table, View
from datasets.art.cloths import cloth
from datasets.art.material import Art
from datasets.chance import Chance
from datasets.scenes.pinhole import CARD_MM, Pose

Polygon = NDArray[np.float32]

UNIT = CARD_MM[1] / 0.3
"""Millimetres in a table unit of `cheney.demo.scenes`."""
_TABLE_MM = np.array((1400, 1000))
_HELD_AT = 260
"""Millimetres from the lens to a card that is held up to it."""
_SPREAD = np.array([(x, y) for x in (0.1, 0.5, 0.9) for y in (0.1, 0.37, 0.63, 0.9)])
"""Points of a card, as shares of its width and height. The first and the last are its indices."""
_MISSED, _MISREAD = 0.02, 0.005  # of the cards in a frame
_FINGERS = [(-0.18, -0.05), (-0.09, -0.23), (-0.03, -0.26), (0.03, -0.24), (0.09, -0.18)]
_PALM = [(-0.11, -0.08), (0.11, -0.08), (0.11, 0.34), (-0.08, 0.34)]
_SLEEVE = [(-0.1, 0.32), (0.14, 0.31), (0.45, 2.5), (0.1, 2.5)]


@dataclass(frozen=True)
class Tableau:
    """All that is in one frame."""

    layout: Sequence[Placed]
    arm: Arm | None
    pose: Pose
    pan: float = 0
    """Table units by which the camera is moved to the seat's right."""
    sheet: float | None = None
    """The middle of a sheet of paper that lies over the cards, across the table."""
    held: bool = False
    """The cards and the arm are in the air, facing the camera."""

    @property
    def homography(self) -> Vector:
        """From the table units of the cards and the arm to pixels."""
        pose = Pose(_HELD_AT, 0, self.pose.size) if self.held else self.pose
        return _from_units(pose, self.pan)

    def outlines(self) -> list[Vector | None]:
        """Each card's corners in the picture, or None if it lies behind the camera."""
        corners = [(np.array(p.outline((16, 9))) - (8, 4.5)) / 9 for p in self.layout]
        onto = self.homography
        return [project(onto, c) if _depth(onto, c).min() > 0.2 else None for c in corners]

    def covers(self) -> list[tuple[str, Polygon]]:
        """The convex parts of whatever lies over the cards, each with its material."""
        parts: list[tuple[str, Vector]] = []
        if self.sheet is not None:
            sheet = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (0.62, 0.3) + (self.sheet, 0)
            parts.append(("paper", sheet))
        if self.arm:
            palm = np.array((self.arm.x, self.arm.y))
            for x, y in _FINGERS:
                finger = [(x - 0.025, y), (x, y - 0.025), (x + 0.025, y), (x / 2 + 0.03, 0.05)]
                parts.append(("skin", np.add(palm, [*finger, (x / 2 - 0.03, 0.05)])))
            parts += [("skin", palm + _PALM), ("sleeve", palm + _SLEEVE)]
        onto = self.homography
        clipped = ((material, _in_front(onto, points)) for material, points in parts)
        return [(m, project(onto, p).astype(np.float32)) for m, p in clipped if len(p) > 2]


class Studio:
    """One table in one room. With no `art`, the cloth is plain felt."""

    def __init__(self, seed: int, art: Art | None) -> None:
        chance = Chance(seed)
        if art:
            self._cloth = cloth(art, (700, 500), chance)
        else:
            nap = np.exp(cv2.blur(chance.array(500, 700), (3, 3)) * 0.1)[..., None]
            self._cloth = cv2.convertScaleAbs(nap * chance.colour(value=(0.2, 0.6)))
        walls = np.array([[chance.colour(saturation=(0, 0.5)) for _ in range(36)] for _ in "abc"])
        self._walls = cv2.resize(walls.astype(np.uint8), (360, 60))
        self._paints = {
            "skin": chance.colour((0.01, 0.1), (0.2, 0.6), (0.3, 0.98)),
            "sleeve": chance.colour(),
            "paper": chance.colour(),
        }
        self._empty: tuple[tuple[Pose, float], Frame] | None = None

    def film(self, moment: Tableau) -> Frame:
        """The frame, with no noise."""
        picture = self._background(moment.pose, moment.pan).copy()
        for placed, outline in zip(moment.layout, moment.outlines(), strict=True):
            if outline is not None:
                _lay(picture, placed, outline)
        for material, polygon in moment.covers():
            points = np.round(polygon).astype(np.int32)
            cv2.fillConvexPoly(picture, points, self._paints[material], cv2.LINE_AA)
        return picture

    def _background(self, pose: Pose, pan: float) -> Frame:
        if self._empty is None or self._empty[0] != (pose, pan):
            size = min(pose.size[0], 640), round(pose.size[1] * min(1, 640 / pose.size[0]))
            walls = np.roll(self._walls, round(pose.bearing), axis=1)[:, : round(pose.lens)]
            picture = cv2.resize(walls, size)
            (left, top), step = -_TABLE_MM / 2 / UNIT, 2 / UNIT
            onto = _from_units(replace(pose, size=size), pan)
            onto = onto @ np.array([[step, 0, left], [0, step, top], [0, 0, 1]])
            cv2.warpPerspective(self._cloth, onto, size, picture, borderMode=cv2.BORDER_TRANSPARENT)
            self._empty = (pose, pan), np.asarray(cv2.resize(picture, pose.size), np.uint8)
        return self._empty[1]


class StandIn:
    """Reads each card of which an index shows, and now and then misses or misreads one.

    It has none of the recogniser's guards against a hidden card.
    """

    def __init__(self, seed: int) -> None:
        self._chance = random.Random(seed)
        self.moment: Tableau | None = None
        self.quarter_turns = 0
        """By how many the frame was turned anticlockwise after it was filmed."""

    def see(self, frame: Frame, view: View) -> Table:
        moment = self.moment
        assert moment
        outlines = moment.outlines()
        covers = [polygon for _, polygon in moment.covers()]
        turn = math.radians(moment.pose.bearing + moment.pose.roll - 90 * self.quarter_turns)
        found = []
        for number, (placed, corners) in enumerate(zip(moment.layout, outlines, strict=True)):
            if corners is None:
                continue
            above = [o.astype(np.float32) for o in outlines[number + 1 :] if o is not None]
            points = (corners[0] + _SPREAD @ (corners[[1, 3]] - corners[0])).tolist()
            shows = [_shows(point, covers + above, moment.pose.size) for point in points]
            if sum(shows) < 3 or self._chance.random() < _MISSED:
                continue
            card = placed.card if shows[0] or shows[-1] else None
            if self._chance.random() < _MISREAD:
                card = self._chance.choice(DECK)
            turned = self._turned(np.vstack([corners, corners.mean(axis=0)]), moment.pose.size)
            a, b, c, d, middle = ((x, y) for x, y in turned.tolist())
            flat = complex(placed.x, placed.y) * complex(math.cos(turn), math.sin(turn))
            place = flat.real, flat.imag
            seen = Sighting(card, 0.995 if card else 0, (a, b, c, d), middle, place=place)
            found.append((placed, seen))
        found.sort(key=lambda pair: pair[0].x)
        cards = tuple(seen for _, seen in found)
        level = found and np.ptp([placed.y for placed, _ in found]) < 0.12
        table = Table(cards, row=cards if level else None)
        if cross(away_from(view.seat), complex(math.cos(turn), math.sin(turn))) < 0:
            table = table.reversed()
        return replace(table, doubts=(Doubt.UNREAD,) if table.unread else ())

    def _turned(self, points: Vector, size: tuple[int, int]) -> Vector:
        width, height = size
        for _ in range(self.quarter_turns):
            points = np.column_stack([points[:, 1], width - points[:, 0]])
            width, height = height, width
        return points


def _from_units(pose: Pose, pan: float) -> Vector:
    return np.asarray(
        pose.homography() @ np.array([[UNIT, 0, -pan * UNIT], [0, UNIT, 0], [0, 0, 1]])
    )


def _depth(homography: Vector, points: Vector) -> Vector:
    return np.asarray(points @ homography[2, :2] + homography[2, 2])


def _in_front(homography: Vector, polygon: Vector) -> Vector:
    """The part of a convex polygon that lies well in front of the camera."""
    clearance, kept = _depth(homography, polygon) - 0.2, []
    for n, point in enumerate(polygon):
        if clearance[n - 1] * clearance[n] < 0:
            share = clearance[n] / (clearance[n] - clearance[n - 1])
            kept.append(point + (polygon[n - 1] - point) * share)
        if clearance[n] > 0:
            kept.append(point)
    return np.array(kept)


def _shows(point: Sequence[float], covers: list[Polygon], size: tuple[int, int]) -> bool:
    x, y = point
    return (0 <= x < size[0] and 0 <= y < size[1]) and all(
        cv2.pointPolygonTest(cover, (x, y), False) < 0 for cover in covers
    )


def _lay(picture: Frame, placed: Placed, outline: Vector) -> None:
    """Warp a card in at twice the size and shrink it, as a sensor would."""
    left, top = np.maximum(outline.min(axis=0).astype(int) - 1, 0)
    right, bottom = np.maximum(outline.max(axis=0).astype(int) + 2, 0)
    area = picture[top:bottom, left:right]
    if not area.size:
        return
    art = draw_card(placed.card, 320 if max(picture.shape) > 640 else 96)
    height, width = art.shape[:2]
    source = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    onto = cv2.getPerspectiveTransform(source, 2 * (outline - (left, top)).astype(np.float32))
    large = cv2.warpPerspective(art, onto, (2 * area.shape[1], 2 * area.shape[0]))
    patch = cv2.resize(large, area.shape[1::-1], interpolation=cv2.INTER_AREA)
    alpha = patch[..., 3].astype(np.float32) / 255
    area[:] = cv2.blendLinear(np.ascontiguousarray(patch[..., :3]), area, alpha, 1 - alpha)
