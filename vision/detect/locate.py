"""The first stage: where indices, faces, backs and hands are."""

import math
from dataclasses import dataclass, replace
from itertools import compress

import cv2
import numpy as np
from numpy.typing import NDArray

from cheney.models import shapes
from cheney.models.networks import RunNetwork
from cheney.vision.geometry import Shape, Vector, length, rightwards, unit
from cheney.vision.plane import LEVEL, Plane, inverse, project
from cheney.vision.pyramid import Pyramid
from cheney.vision.table import Frame

Region = tuple[float, float, float, float]
"""Left, top, right and bottom, in the coordinates of a pyramid."""

_MIN_HEAT, MIN_BOX_SCORE = 0.13, 0.2
_MAX_SPOTS, _MAX_BOXES = 260, 700
_NMS_OVERLAP, _MIN_CARD_SURFACE = 0.62, 0.75
_BRIGHT_ENOUGH = 170


@dataclass(frozen=True, eq=False)
class Spot:
    """A place that looks like an index."""

    centre: Vector
    up: Vector
    """From the foot of the suit sign to the top of the rank."""
    middle: Vector
    """Where the middle of its card seems to be."""
    score: float

    @property
    def height(self) -> float:
        """The index's height in pixels."""
        return length(self.up)


@dataclass(frozen=True, eq=False)
class Box:
    """A place that looks like a whole card, covered parts included."""

    shape: Shape
    face_down: bool
    score: float
    doubled: bool = False
    """It surrounds two backs, one almost on top of the other."""
    vouched: bool = False
    """The reader too sees a back in it."""
    cut: bool = False
    """The picture's edge cuts it."""


@dataclass(frozen=True, eq=False)
class Detection:
    """A user's detector's upright box, round an index or a whole card."""

    centre: Vector
    size: Vector
    scores: Vector
    """For each of `CARDS`."""


@dataclass(frozen=True, eq=False)
class Look:
    """What the locator found in one region at one zoom."""

    spots: list[Spot]
    boxes: list[Box]
    zoom: float
    """The locator's pixels to one unit of the plane."""
    plane: Plane
    """All points are in its flat coordinates."""
    grid: Vector
    """The homography from points to the cells of the maps."""
    surface: NDArray[np.float32]
    """For each cell, the log-odds that it shows part of a card."""
    cover: NDArray[np.float32]
    """For each cell, the log-odds that it shows a hand or an arm."""
    wider: "Look | None" = None
    """The look before this one, which took in more of the picture."""

    @property
    def cell(self) -> float:
        """The side of a cell of the maps."""
        return shapes.CELL / self.zoom

    def on(self, plane: Plane) -> "Look":
        """The same findings in another plane's coordinates, less any at its horizon."""
        if plane is self.plane:
            return self
        move = plane.to_flat @ self.plane.to_pixels
        corners = np.array([box.shape.corners for box in self.boxes]).reshape(-1, 4, 2)
        near = [
            np.asarray(plane.bears(self.plane.shown(points)).all(axis=1))
            for points in (marks_of(self.spots), corners)
        ]
        spots, boxes = compress(self.spots, near[0]), compress(self.boxes, near[1])
        return replace(
            self,
            spots=moved_spots(list(spots), move),
            boxes=[replace(box, shape=moved_shape(box.shape, move)) for box in boxes],
            plane=plane,
            grid=self.grid @ self.plane.to_flat @ plane.to_pixels,
            wider=self.wider and replace(self.wider, spots=[], boxes=[]).on(plane),
        )

    def cells(self, odds: NDArray[np.float32], above: float = 0) -> Vector:
        """The centres of the cells of a map that exceed these log-odds."""
        return project(inverse(self.grid), np.argwhere(odds > above)[:, ::-1] + 0.5)

    def takes_in(self, points: Vector) -> NDArray[np.bool_]:
        """Which points lie within the region that was looked at."""
        cells = project(self.grid, points)
        return np.asarray(((cells >= 0) & (cells < self.surface.shape[::-1])).all(axis=-1))

    def shows(self, points: Vector, wider: bool = True) -> Vector:
        """For rows of points, the probabilities of a card and of a hand, along a last axis.

        Beyond the region they are those of the `wider` looks, or 0.
        """
        maps = cv2.merge([self.surface, self.cover])
        cells = np.clip(project(self.grid, points) - 0.5, -1, max(maps.shape)).astype(np.float32)
        x, y = cv2.split(cells)
        odds = cv2.remap(maps, x, y, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        shown = sigmoid(np.asarray(odds, float))
        beyond = ~self.takes_in(points)
        if beyond.any():
            shown[beyond] = self.wider.shows(points)[beyond] if wider and self.wider else 0
        return shown


def marks_of(spots: list[Spot]) -> Vector:
    """For each spot: its top, its foot, and its card's middle."""
    found = np.array([(spot.centre, spot.up, spot.middle) for spot in spots]).reshape(-1, 3, 2)
    return np.asarray(np.array([(1, 0.5, 0), (1, -0.5, 0), (0, 0, 1)]) @ found)


def moved_spots(spots: list[Spot], homography: Vector) -> list[Spot]:
    """Spots through a homography."""
    top, foot, middle = project(homography, marks_of(spots)).swapaxes(0, 1)
    found = zip((top + foot) / 2, top - foot + 1e-6, middle, spots, strict=True)
    return [Spot(centre, up, middle, spot.score) for centre, up, middle, spot in found]


def moved_shape(shape: Shape, homography: Vector) -> Shape:
    """The rectangle that is most like a rectangle's image through a homography."""
    a, b, c, d = project(homography, shape.corners)
    up, right = (a + b - c - d) / 2, (b + c - a - d) / 2
    if length(right) > length(up):
        up, right = right, up
    width = max(abs(float(right @ rightwards(unit(up)))), 1e-3)
    return Shape((a + b + c + d) / 4, unit(up), width, max(length(up), width))


def sigmoid(odds: NDArray[np.floating] | float) -> Vector:
    """Probabilities from log-odds."""
    return np.asarray(0.5 + 0.5 * np.tanh(np.asarray(odds, float) / 2))


def locate(network: RunNetwork, pyramid: Pyramid, region: Region, zoom: float) -> Look:
    """Look at a region of the picture, magnified by `zoom`."""
    pixels, origin = _view(pyramid, region, zoom)
    padding = [-side % shapes.LOCATOR_STEP for side in pixels.shape[:2]]
    padded = cv2.copyMakeBorder(pixels, 0, padding[0], 0, padding[1], cv2.BORDER_CONSTANT)
    (boxes,), (maps,) = network(np.asarray(padded, np.uint8)[None])
    maps = maps[:, : -(-len(pixels) // shapes.CELL), : -(-pixels.shape[1] // shapes.CELL)]
    spots = _spots(maps, origin, zoom)
    grid = np.array([[zoom, 0, -origin[0] * zoom], [0, zoom, -origin[1] * zoom], [0, 0, 1]])
    grid[:2] /= shapes.CELL
    look = Look(spots, [], zoom, pyramid.plane, grid, maps[shapes.SURFACE], maps[shapes.COVER])
    return replace(look, boxes=borne_out(_boxes(boxes, origin, zoom), look, _MIN_CARD_SURFACE))


def borne_out(boxes: list[Box], look: Look, enough: float) -> list[Box]:
    """The boxes, believed less where a look shows card in less than `enough` of them."""
    if not boxes:
        return []
    points = np.array([box.shape.points() for box in boxes])
    shown, covered = look.shows(points, wider=False).sum(axis=1).T
    in_view = look.takes_in(points).sum(axis=1) - covered / 2
    kept = []
    for box, share in zip(boxes, (shown / np.maximum(in_view, 1)).tolist(), strict=True):
        score = box.score * min(share / enough, 1)
        if score > MIN_BOX_SCORE:
            kept.append(Box(box.shape, box.face_down, score))
    return kept


def _view(pyramid: Pyramid, region: Region, zoom: float) -> tuple[Frame, Vector]:
    """The region's pixels, brightened if they are dim, and the point at their top left."""
    if pyramid.plane is LEVEL:
        level, scale = pyramid.level(zoom)
        left, top = np.maximum(np.floor(region[:2] * scale), 0).astype(int)
        right, bottom = np.ceil(region[2:] * scale).astype(int)
        part, origin = level[top:bottom, left:right], np.array([left, top]) / scale
        width, height = np.maximum(np.round(part.shape[1::-1] / scale * zoom), 1).astype(int)
        pixels = cv2.resize(part, (width, height))
    else:
        origin = np.array(region[:2])
        width, height = np.ceil((region[2:] - origin) * zoom).astype(int)
        place = np.array([[1 / zoom, 0, origin[0]], [0, 1 / zoom, origin[1]], [0, 0, 1]])
        pixels = pyramid.cut(place, (width, height), cv2.BORDER_CONSTANT)
    return brightened(np.asarray(pixels, np.uint8)), origin


def brightened(pixels: Frame) -> Frame:
    """The pixels, made brighter if they are dim."""
    levels = np.bincount(pixels[::8, ::8].ravel()).cumsum()
    brightest = int(levels.searchsorted(0.995 * levels[-1]))
    if brightest >= _BRIGHT_ENOUGH:
        return pixels
    gain = min(_BRIGHT_ENOUGH / (brightest + 1), 8)
    return np.asarray(cv2.convertScaleAbs(pixels, alpha=gain), np.uint8)


def _spots(maps: NDArray[np.float32], origin: Vector, zoom: float) -> list[Spot]:
    """Every warm cell votes for an index; votes for the same place are one spot."""
    heat = sigmoid(maps[shapes.HEAT])
    rows, columns = np.nonzero(heat > _MIN_HEAT)
    order = np.argsort(-heat[rows, columns])[: _MAX_SPOTS * 5]
    rows, columns = rows[order], columns[order]
    votes, scores = maps[:, rows, columns].T.astype(float), heat[rows, columns]
    cell = shapes.CELL / zoom
    centres = origin + (np.column_stack([columns, rows]) + 0.5 + votes[:, shapes.OFFSET]) * cell
    heights = np.exp(votes[:, shapes.LOG_HEIGHT]) * cell
    spots: list[Spot] = []
    waiting = np.ones(len(votes), bool)
    for n in range(len(votes)):
        if waiting[n] and len(spots) < _MAX_SPOTS:
            apart = centres - centres[n]
            waiting &= np.hypot(apart[:, 0], apart[:, 1]) > 0.36 * heights[n]
            up = unit(votes[n, shapes.UP]) * heights[n]
            middle = centres[n] + votes[n, shapes.TO_MIDDLE] * heights[n]
            spots.append(Spot(centres[n], up, middle, float(scores[n])))
    return spots


def _boxes(outputs: NDArray[np.float32], origin: Vector, zoom: float) -> list[Box]:
    scores = outputs[4:-1].max(axis=0)
    likely = np.nonzero((scores > MIN_BOX_SCORE) & (outputs[2:4].min(axis=0) > 4))[0]
    likely = likely[np.argsort(-scores[likely])[:_MAX_BOXES]]
    rows = outputs[:, likely].T.tolist()
    turned = [((x, y), (w, h), math.degrees(turn)) for x, y, w, h, *_, turn in rows]
    boxes = []
    for n in cv2.dnn.NMSBoxesRotated(turned, scores[likely].tolist(), 0, _NMS_OVERLAP):
        x, y, width, height, *classes, turn = rows[n]
        along = np.array([math.cos(turn), math.sin(turn)])
        up = along if width > height else rightwards(along)
        sides = min(width, height) / zoom, max(width, height) / zoom
        shape = Shape(origin + np.array([x, y]) / zoom, up, *sides)
        boxes.append(Box(shape, classes[shapes.BACK] > classes[shapes.FACE], max(classes)))
    return boxes
