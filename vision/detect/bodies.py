"""The whole of a face, as a second witness to its indices: its pips, or a joker's figure."""

from dataclasses import dataclass

import numpy as np

from cheney.models import shapes
from cheney.vision.detect.read import ReaderNetwork, run_reader
from cheney.vision.geometry import Shape, Vector
from cheney.vision.odds import softmax
from cheney.vision.pyramid import Pyramid

_COURT, _JOKER, _NO_FACE = (shapes.BODIES.index(body) for body in ("court", "joker", "none"))
_BODY_OF_RANK = np.minimum(np.arange(13), _COURT)
_COURT_PRIOR = 6
"""How many times as common a court is, in training, as any one number of pips."""
_MIN_RANK, _MIN_SUIT = 0.005, 0.04
"""Some decks print pictures for pips, so a body may only weaken a clear index, never undo it."""


@dataclass(frozen=True, eq=False)
class Body:
    """What the whole of a face shows."""

    odds: Vector
    """How well each of `CARDS` fits it, from 0 to 1. A covered or unreadable face fits all."""
    joker: float
    """The probability that it is a joker."""
    face: float
    """The probability that it is a playing card's face, and not paper, a banknote or a box."""


_CUT_OFF = Body(np.ones(4 * len(_BODY_OF_RANK) + 1), 0, 0.5)
"""What the picture's edge leaves too little of to judge."""
_IN_VIEW = 0.8


def read_bodies(network: ReaderNetwork, pyramid: Pyramid, faces: list[Shape]) -> list[Body]:
    """A body for each outline, from a crop of it each way up."""
    if not faces:
        return []
    crops = [
        pyramid.upright(face.middle, face.up * face.height * shapes.BODY_AS_INDEX, shapes.CROP_SIZE)
        for face in faces
    ]
    both_ways = [view for crop in crops for view in (crop, crop[::-1, ::-1])]
    outputs = run_reader(network, both_ways)[0].reshape(-1, 2, shapes.READER_OUTPUTS)
    in_view = pyramid.holds(np.array([face.points() for face in faces])).mean(axis=1) > _IN_VIEW
    return [
        _body(output) if seen else _CUT_OFF
        for output, seen in zip(outputs.mean(axis=1), in_view, strict=True)
    ]


def _body(output: Vector) -> Body:
    shown, suits = softmax(output[shapes.BODY_ODDS]), softmax(output[shapes.SUIT_ODDS])
    fits = shown[:_NO_FACE] + shown[_NO_FACE] / len(shown)
    fits[_COURT] /= _COURT_PRIOR
    fits = np.maximum(fits / fits.max(), _MIN_RANK)
    cards = np.outer(np.maximum(suits / suits.max(), _MIN_SUIT), fits[_BODY_OF_RANK])
    return Body(np.append(cards, fits[_JOKER]), float(shown[_JOKER]), float(1 - shown[_NO_FACE]))
