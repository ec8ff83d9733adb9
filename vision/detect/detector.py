"""A user's own Ultralytics detector, with a class for each card."""

import ast
import math
import re
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from cheney.models.foreign import open_foreign
from cheney.models.runtime import WeightsError
from cheney.tricks.cards import DECK
from cheney.tricks.class_names import parse_class_name
from cheney.vision.detect.locate import Detection
from cheney.vision.detect.read import CARDS
from cheney.vision.geometry import Vector
from cheney.vision.pyramid import Pyramid

_MIN_SCORE, _SAME_BOX = 0.25, 0.5
_USUAL_SIDE, _PADDING = 640, 114


class Detector:
    """Runs a YOLO export, with or without built-in suppression. Masks and keypoints are ignored."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._network = open_foreign(path)
        self._cards = _card_numbers(path, self._stated("names"))
        metadata = self._network.metadata
        self._task = metadata.get("task", "detect")
        if re.search("(?i)rt-?detr", f"{metadata.get('head')} {metadata.get('description')}"):
            raise self._refusal("an RT-DETR export")
        if self._task not in {"detect", "obb", "segment", "pose"}:
            raise self._refusal(f"an export for the task {self._task!r}")
        stated, shape = self._stated("imgsz"), self._network.input.shape
        sides = stated if isinstance(stated, list) and len(stated) == 2 else [_USUAL_SIDE] * 2
        self._sides = [
            n if isinstance(n, int) else s for n, s in zip(shape[2:], sides, strict=False)
        ]
        self.detect(Pyramid(np.zeros((32, 32, 3), np.uint8)))  # refuse now, not in mid-show

    def detect(self, pyramid: Pyramid) -> list[Detection]:
        """What the detector finds in the whole picture."""
        try:
            height, width = self._sides
            zoom = min(width / pyramid.width, height / pyramid.height)
            size = max(round(pyramid.width * zoom), 1), max(round(pyramid.height * zoom), 1)
            left, top = (width - size[0]) // 2, (height - size[1]) // 2
            page = np.full((height, width, 3), _PADDING, np.uint8)
            page[top : top + size[1], left : left + size[0]] = cv2.resize(
                pyramid.level(zoom)[0], size
            )
            kind = np.float16 if "float16" in self._network.input.type else np.float32
            pixels = cv2.dnn.blobFromImage(page, 1 / 255, swapRB=True).astype(kind)
            boxes, scores = self._decoded(self._network(pixels))
        except WeightsError:
            raise
        except Exception as error:  # onnxruntime's errors have no narrower base
            raise WeightsError(
                f"{self._path} does not run as a detector: export it with Ultralytics, batch=1"
            ) from error
        rectangles = np.column_stack([boxes[:, :2] - boxes[:, 2:] / 2, boxes[:, 2:]]).tolist()
        kept = cv2.dnn.NMSBoxes(rectangles, scores.max(axis=1).tolist(), _MIN_SCORE, _SAME_BOX)
        return [
            Detection(
                complex(*boxes[n, :2] - (left, top)) / zoom,
                complex(*boxes[n, 2:]) / zoom,
                scores[n],
            )
            for n in kept
            if boxes[n, 2:].min() > 1
        ]

    def _decoded(self, outputs: list[NDArray[np.float32]]) -> tuple[Vector, Vector]:
        """Centres and sizes, and scores for `CARDS`."""
        output, classes = outputs[0][0].astype(float), len(self._cards)
        oriented, extra = self._task == "obb", self._extra_columns(outputs)
        if output.shape[1] == 6 + extra:  # corners, score, class
            rows = output
            scores = np.eye(classes)[rows[:, 5].astype(int)] * rows[:, 4:5]
        elif output.shape[0] == 4 + classes + extra:  # since YOLOv8
            rows = output.T
            scores = rows[:, 4 : 4 + classes]
        elif output.shape[1] == 5 + classes + extra:  # YOLOv5, with a score for being an object
            rows = output
            scores = rows[:, 5 : 5 + classes] * rows[:, 4:5]
        elif output.shape[1] == 4 + classes:
            raise self._refusal("an RT-DETR export")
        else:
            raise self._refusal(f"an export whose output has the shape {outputs[0].shape}")
        if 0 < rows[:, :4].max(initial=0) < 2:
            raise self._refusal("an export whose boxes are not in pixels, such as RT-DETR")
        found = scores.max(axis=1) > _MIN_SCORE
        rows, scores, boxes = rows[found], scores[found], rows[found, :4]
        if output.shape[1] == 6 + extra and not oriented:
            boxes = np.hstack([(boxes[:, :2] + boxes[:, 2:]) / 2, boxes[:, 2:] - boxes[:, :2]])
        if oriented:
            for box, turn in zip(boxes, rows[:, -1], strict=True):
                cos, sin = abs(math.cos(turn)), abs(math.sin(turn))
                box[2:] = box[2] * cos + box[3] * sin, box[2] * sin + box[3] * cos
        return boxes, np.minimum(scores @ np.eye(len(CARDS))[self._cards], 1)

    def _extra_columns(self, outputs: list[NDArray[np.float32]]) -> int:
        """How many numbers follow each box's scores: an angle, a mask's weights or keypoints."""
        if len(outputs) == 2 and outputs[1].ndim == 4:  # the masks' prototypes
            return int(outputs[1].shape[1])
        if isinstance(keypoints := self._stated("kpt_shape"), list):
            return int(math.prod(keypoints))
        return int(self._task == "obb")

    def _refusal(self, kind: str) -> WeightsError:
        return WeightsError(f"{self._path} is {kind}, which cheney cannot read: use a YOLO model")

    def _stated(self, key: str) -> object:
        try:
            return ast.literal_eval(self._network.metadata.get(key, "None"))
        except (ValueError, SyntaxError):
            return None


def _card_numbers(path: Path, names: object) -> list[int]:
    """The place in `CARDS` of each class."""
    if not isinstance(names, dict | list):
        raise WeightsError(f"{path} has no class names: export it with Ultralytics")
    numbers = []
    for name in names.values() if isinstance(names, dict) else names:
        card = parse_class_name(str(name))
        if card not in CARDS:
            raise WeightsError(
                f"{path}: the class {name!r} is not a card. "
                "Name the classes like 10C, Tc or ten of clubs"
            )
        numbers.append(CARDS.index(card))
    if absent := [card for card in DECK if card.number not in numbers]:
        raise WeightsError(f"{path} has no class for {absent[0]}: use a detector of all 52 cards")
    return numbers
