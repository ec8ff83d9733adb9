"""Face-down cards: a closer look at each box of a back, and the cards that the boxes amount to."""

import math
from dataclasses import replace

import numpy as np

from cheney.models import shapes
from cheney.vision.detect.locate import MIN_BOX_SCORE, Box
from cheney.vision.detect.read import ReaderNetwork, run_reader
from cheney.vision.geometry import CARD_ASPECT, Shape, median_of
from cheney.vision.odds import sigmoid, softmax
from cheney.vision.pyramid import Pyramid

_BACK_SCORE, _DOUBLED, _VOUCHED = 0.45, 0.55, 0.3
_SAME_SIZE, _OTHER_SIZE = 0.12, 0.2
"""Shares by which a box differs from the nearest faces in width or in height."""
_CROP_SCALES = [scale * shapes.BOX_AS_INDEX for scale in (1, -1, 0.9, -0.9)]
_TRAINING_PRIOR = 2.0
"""The log-odds that a box in the reader's training holds a back."""


def examined(network: ReaderNetwork, pyramid: Pyramid, boxes: list[Box]) -> list[Box]:
    """The boxes, with the reader's word on whether each back is one, two, or no back at all."""
    backs = [
        box
        for box in boxes
        if box.face_down and box.score > MIN_BOX_SCORE and pyramid.holds(box.shape.points()).all()
    ]
    if not any(box.face_down for box in boxes):
        return boxes
    crops = [
        pyramid.upright(box.shape.middle, box.shape.up * box.shape.height * way, shapes.CROP_SIZE)
        for box in backs
        for way in _CROP_SCALES
    ]
    odds = (
        run_reader(network, crops)[0][:, shapes.BACKS_ODDS]
        .reshape(-1, len(_CROP_SCALES), 3)
        .mean(axis=1)
    )
    # What the picture's edge cuts is more often a mat or a sheet of paper.
    kept = [
        replace(b, score=b.score**1.6, cut=True) if b.face_down else b
        for b in boxes
        if b not in backs
    ]
    for box, (none, one, two) in zip(backs, softmax(odds) + 1e-6, strict=True):
        evidence = np.clip(np.log((one + two) / none) - _TRAINING_PRIOR, -2, 1.5)
        score = sigmoid(np.log(box.score / (1.001 - box.score)) + 0.5 * evidence)
        doubled = two > _DOUBLED * (one + two)
        kept.append(replace(box, score=float(score), doubled=doubled, vouched=none < _VOUCHED))
    return kept


def backs_among(boxes: list[Box], faces: list[Shape]) -> list[tuple[Shape, float]]:
    """The outline and the confidence of each face-down card."""
    kept: list[Box] = []
    for box in sorted((box for box in boxes if box.face_down), key=lambda box: -box.score):
        sizes = _against_face(box.shape, faces)
        if box.doubled and sizes and sizes[0] < _SAME_SIZE / 2:  # a deck that is not quite square
            box = replace(box, doubled=False)
        if sizes and (2 * max(sizes) if box.cut else sum(sizes)) < -2 * _OTHER_SIZE:
            continue
        if box.vouched and sizes and sizes[0] - sizes[1] > 1.4 * _OTHER_SIZE:
            box = replace(box, doubled=True)
        off = max(map(abs, sizes), default=_SAME_SIZE)
        least = MIN_BOX_SCORE if box.vouched and off < _SAME_SIZE else _BACK_SCORE
        if box.score < least or (not box.vouched and max(sizes, default=0) > _OTHER_SIZE):
            continue
        # The side of a deck, or a pair seen again, is no further card.
        rivals = [o.shape for o in kept if o.doubled or box.doubled or not box.vouched]
        on_a_face = any(box.shape.overlap(face) > 0.7 for face in faces)
        if not on_a_face and all(box.shape.overlap(rival) < 0.4 for rival in rivals):
            kept.append(box)
    return [
        (shape, box.score)
        for box in kept
        for shape in (_both(box.shape) if box.doubled else [box.shape])
    ]


def _against_face(shape: Shape, faces: list[Shape]) -> list[float]:
    """The logarithms of a shape's width and height over the nearest faces', if there are any."""
    near = sorted(faces, key=lambda face: abs(face.middle - shape.middle))[:3]
    if not near:
        return []
    width, height = median_of((face.width, face.height) for face in near)
    return [math.log(shape.width / width), math.log(shape.height / height)]


def _both(pair: Shape) -> list[Shape]:
    """The two cards in a doubled box, one against each side of it."""
    width = min(CARD_ASPECT * pair.height, 0.9 * pair.width)
    aside = pair.up * 1j * (pair.width - width) / 2
    return [replace(pair, middle=pair.middle + side, width=width) for side in (-aside, aside)]
