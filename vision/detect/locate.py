"""The first stage: where indices, faces, backs and hands are."""

import cmath
import math
from dataclasses import dataclass, replace
from itertools import compress

import cv2
import numpy as np
from numpy.typing import NDArray

from cheney.models import shapes
from cheney.models.networks import RunNetwork
from cheney.vision.geometry import Points, Shape, Vector, as_points, cross, unit
from cheney.vision.odds import likelihood, sigmoid
from cheney.vision.plane import LEVEL, Plane, inverse, map_each, mapped
from cheney.vision.pyramid import Pyramid
from cheney.vision.table import Frame

Region = tuple[float, float, float, float]
"""Left, top, right and bottom, in the coordinates of a pyramid."""

_MIN_HEAT, MIN_BOX_SCORE = -1.9, 0.2
_MAX_SPOTS, _MAX_BOXES = 260, 700
_NMS_OVERLAP, _MIN_CARD_SURFACE = 0.62, 0.75
_BRIGHT_ENOUGH = 170


@dataclass(frozen=True, eq=False)
class Spot:
    """A place that looks like an index."""

    centre: complex
    up: complex
    """From the foot of the suit sign to the top of the rank."""
    middle: complex
    """Where the middle of its card seems to be."""
    score: float

    @property
    def height(self) -> float:
        """The index's height in pixels."""
        return abs(self.up)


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

    centre: complex
    size: complex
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
        corners = np.array([box.shape.corners for box in self.boxes], complex).reshape(-1, 4)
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

    def cells(self, odds: NDArray[np.float32], above: float = 0) -> Points:
        """The centres of the cells of a map that exceed these log-odds."""
        rows, columns = np.nonzero(odds > above)
        return mapped(inverse(self.grid), columns + 0.5 + (rows + 0.5) * 1j)

    def takes_in(self, points: Points) -> NDArray[np.bool_]:
        """Which points lie within the region that was looked at."""
        return self._within(mapped(self.grid, points))

    def shows(self, points: Points, wider: bool = True) -> Vector:
        """For rows of points, the probabilities of a card and of a hand, along a last axis.

        Beyond the region they are those of the `wider` looks, or 0.
        """
        maps, cells = cv2.merge([self.surface, self.cover]), mapped(self.grid, points)
        x, y = (np.array([cells.real, cells.imag], np.float32) - 0.5).clip(-1, max(maps.shape))
        shown = sigmoid(cv2.remap(maps, x, y, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE))
        beyond = ~self._within(cells)
        if beyond.any():
            shown[beyond] = self.wider.shows(points)[beyond] if wider and self.wider else 0
        return shown

    def _within(self, cells: Points) -> NDArray[np.bool_]:
        height, width = self.surface.shape
        out = cells - complex(width, height) / 2
        return np.asarray((abs(out.real) < width / 2) & (abs(out.imag) < height / 2))


def marks_of(spots: list[Spot]) -> Points:
    """For each spot: its top, its foot, and its card's middle."""
    marks = [(s.centre + s.up / 2, s.centre - s.up / 2, s.middle) for s in spots]
    return np.array(marks, complex).reshape(-1, 3)


def moved_spots(spots: list[Spot], homography: Vector) -> list[Spot]:
    """Spots through a homography."""
    marks = mapped(homography, marks_of(spots)).tolist()
    return [
        Spot((top + foot) / 2, top - foot + 1e-6, middle, spot.score)
        for (top, foot, middle), spot in zip(marks, spots, strict=True)
    ]


def moved_shape(shape: Shape, homography: Vector) -> Shape:
    """The rectangle that is most like a rectangle's image through a homography."""
    a, b, c, d = map_each(homography, *shape.corners)
    right, up = sorted(((b + c - a - d) / 2, (a + b - c - d) / 2), key=abs)
    width = max(abs(cross(unit(up), right)), 1e-3)
    return Shape((a + b + c + d) / 4, unit(up), width, max(abs(up), width))


def locate(network: RunNetwork, pyramid: Pyramid, region: Region, zoom: float) -> Look:
    """Look at a region of the picture, magnified by `zoom` or as far as the locator allows."""
    longest = max(region[2] - region[0], region[3] - region[1])
    zoom = min(zoom, (shapes.LOCATOR_MAX_SIDE - shapes.LOCATOR_STEP) / longest)
    pixels, origin = _view(pyramid, region, zoom)
    padding = [-side % shapes.LOCATOR_STEP for side in pixels.shape[:2]]
    padded = cv2.copyMakeBorder(pixels, 0, padding[0], 0, padding[1], cv2.BORDER_CONSTANT)
    (boxes,), (maps,) = network(np.asarray(padded, np.uint8)[None])
    maps = maps[:, : -(-len(pixels) // shapes.CELL), : -(-pixels.shape[1] // shapes.CELL)]
    spots = _spots(maps, origin, zoom)
    cell = shapes.CELL / zoom
    grid = np.array([[1, 0, -origin.real], [0, 1, -origin.imag], [0, 0, cell]]) / cell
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


def _view(pyramid: Pyramid, region: Region, zoom: float) -> tuple[Frame, complex]:
    """The region's pixels, brightened if they are dim, and the point at their top left."""
    left, top, right, bottom = region
    if pyramid.plane is LEVEL:
        level, (x, y) = pyramid.level(zoom)
        column, row = max(math.floor(left * x), 0), max(math.floor(top * y), 0)
        part = level[row : math.ceil(bottom * y), column : math.ceil(right * x)]
        size = max(round(part.shape[1] / x * zoom), 1), max(round(part.shape[0] / y * zoom), 1)
        return brightened(np.asarray(cv2.resize(part, size), np.uint8)), complex(
            column / x, row / y
        )
    size = math.ceil((right - left) * zoom), math.ceil((bottom - top) * zoom)
    place = np.array([[1 / zoom, 0, left], [0, 1 / zoom, top], [0, 0, 1]])
    return brightened(pyramid.cut(place, size)), complex(left, top)


def brightened(pixels: Frame) -> Frame:
    """The pixels, made brighter if they are dim."""
    sample = pixels[::8, ::8].ravel()
    if np.count_nonzero(sample >= _BRIGHT_ENOUGH) > 0.005 * len(sample):
        return pixels
    brightest = int(np.bincount(sample).cumsum().searchsorted(0.995 * len(sample)))
    gain = min(_BRIGHT_ENOUGH / (brightest + 1), 8)
    return np.asarray(cv2.convertScaleAbs(pixels, alpha=gain), np.uint8)


def _spots(maps: NDArray[np.float32], origin: complex, zoom: float) -> list[Spot]:
    """Every warm cell votes for an index; votes for the same place are one spot."""
    rows, columns = np.nonzero(maps[shapes.HEAT] > _MIN_HEAT)
    order = np.argsort(-maps[shapes.HEAT, rows, columns])[: _MAX_SPOTS * 5]
    rows, columns = rows[order], columns[order]
    votes, cell = maps[:, rows, columns].T, shapes.CELL / zoom
    centres = as_points(votes[:, shapes.OFFSET]) + columns + rows * 1j
    centres = centres * cell + (origin + cell * (0.5 + 0.5j))
    spots: list[Spot] = []
    waiting = np.ones(len(votes), bool)
    for n, centre in enumerate(centres.tolist()):
        if waiting[n] and len(spots) < _MAX_SPOTS:
            vote = votes[n].tolist()
            height = math.exp(vote[shapes.LOG_HEIGHT]) * cell
            waiting &= abs(centres - centre) > 0.36 * height
            up, to_middle = unit(complex(*vote[shapes.UP])), complex(*vote[shapes.TO_MIDDLE])
            score = likelihood(vote[shapes.HEAT])
            spots.append(Spot(centre, up * height, centre + to_middle * height, score))
    return spots


def _boxes(outputs: NDArray[np.float32], origin: complex, zoom: float) -> list[Box]:
    scores = outputs[4:-1].max(axis=0)
    likely = np.nonzero((scores > MIN_BOX_SCORE) & (outputs[2:4].min(axis=0) > 4))[0]
    likely = likely[np.argsort(-scores[likely])[:_MAX_BOXES]]
    rows = outputs[:, likely].T.tolist()
    turned = [((x, y), (w, h), math.degrees(turn)) for x, y, w, h, *_, turn in rows]
    boxes = []
    for n in cv2.dnn.NMSBoxesRotated(turned, scores[likely].tolist(), 0, _NMS_OVERLAP):
        x, y, width, height, *classes, turn = rows[n]
        along = cmath.rect(1, turn)
        up = along if width > height else along * 1j
        sides = min(width, height) / zoom, max(width, height) / zoom
        shape = Shape(origin + complex(x, y) / zoom, up, *sides)
        boxes.append(Box(shape, classes[shapes.BACK] > classes[shapes.FACE], max(classes)))
    return boxes
