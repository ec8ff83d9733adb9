"""Adapting the reader to one deck: a linear correction of its odds, fitted in seconds."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from cheney.models import shapes
from cheney.vision.detect.patches import SLIP, slipped_crop
from cheney.vision.detect.read import ReaderNetwork, run_reader
from cheney.vision.odds import sigmoid, softmax
from cheney.vision.table import Frame

NO_CARD = -1
Floats = NDArray[np.float32]

_ADAPTED = shapes.MIRROR_ODDS + 1
_CROPS, _PASSES, _BATCH = 6000, 12, 100
_RATE, _DECAY, _MOMENTUM = 2.0, 2e-4, 0.9
_MIRRORED = 0.07


@dataclass(frozen=True, eq=False)
class Adapter:
    """What is added to the reader's odds. The shipped weights stay as they are."""

    weights: Floats
    bias: Floats

    def over(self, reader: ReaderNetwork) -> ReaderNetwork:
        """The reader, adapted."""

        def adapted(crops: Frame) -> list[Floats]:
            outputs, features = reader(crops)
            outputs[:, :_ADAPTED] += features @ self.weights + self.bias
            return [outputs, features]

        return adapted

    @classmethod
    def open_minded(cls) -> "Adapter":
        """For a deck not learned yet: whatever the locator takes for an index may be one."""
        bias = np.zeros(_ADAPTED, np.float32)
        bias[shapes.NO_GLYPH] = -7
        return cls(np.zeros((shapes.FEATURES, _ADAPTED), np.float32), bias)


def fit_adapter(reader: ReaderNetwork, patches: Frame, cards: NDArray[np.int_]) -> Adapter:
    """Fit to patches of the cards with these numbers (0 to 51, or `NO_CARD`)."""
    random = np.random.default_rng(0)
    picks = random.permutation(np.resize(np.arange(len(patches)), _CROPS))
    cards, mirrored = cards[picks], random.random(_CROPS) < _MIRRORED
    crops = [varied_crop(patches[n], random, flip) for n, flip in zip(picks, mirrored, strict=True)]
    outputs, features = run_reader(reader, crops)
    mean = features.mean(axis=0)
    features -= mean
    scale = float(np.sqrt(np.einsum("ij,ij", features, features) / _CROPS))
    features /= scale

    is_index = cards != NO_CARD
    wanted = np.zeros((_CROPS, _ADAPTED), np.float32)
    wanted[np.arange(_CROPS), np.where(is_index, cards % 13, shapes.NO_GLYPH)] = 1
    wanted[np.arange(_CROPS), shapes.SUIT_ODDS.start + cards // 13 % 4] = 1
    wanted[:, shapes.MIRROR_ODDS] = mirrored

    weights = np.zeros((shapes.FEATURES, _ADAPTED), np.float32)
    bias, speed = np.zeros(_ADAPTED, np.float32), np.zeros_like(weights)
    for start in range(0, _PASSES * _CROPS, _BATCH):
        batch = slice(start % _CROPS, start % _CROPS + _BATCH)
        odds = outputs[batch, :_ADAPTED] + features[batch] @ weights + bias
        heads = [softmax(odds[:, head]) for head in (shapes.GLYPH_ODDS, shapes.SUIT_ODDS)]
        error = (np.hstack([*heads, sigmoid(odds[:, -1:])]) - wanted[batch]).astype(np.float32)
        error[~is_index[batch], shapes.SUIT_ODDS.start :] = 0
        rate = _RATE * (1 - start / (_PASSES * _CROPS))
        speed = _MOMENTUM * speed + features[batch].T @ error / _BATCH + _DECAY * weights
        weights -= rate * speed
        bias -= rate * error.mean(axis=0)
    return Adapter(weights / scale, bias - mean @ weights / scale)


def varied_crop(patch: Frame, random: np.random.Generator, mirrored: bool = False) -> Frame:
    """A crop of the patch as it might look from further off, at a slant, under another lamp."""
    crop = slipped_crop(patch, random.normal(0, SLIP * 0.8), random.normal(0, 0.1, 2), mirrored)
    soft = cv2.GaussianBlur(crop, (0, 0), random.uniform(0.2, 1.5))
    lit = soft * np.exp(random.normal(-0.15, 0.07, 3)) + random.normal(0, 3, crop.shape)
    return np.asarray(np.clip(lit, 0, 255), np.uint8)
