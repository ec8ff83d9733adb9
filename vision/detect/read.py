"""The second stage: what each index says, read at the camera's full resolution."""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from cheney.models import shapes
from cheney.tricks.cards import DECK, JOKER, AnyCard
from cheney.vision.detect.locate import Spot
from cheney.vision.geometry import Vector
from cheney.vision.odds import log_odds, softmax
from cheney.vision.pyramid import Pyramid
from cheney.vision.table import Frame

CARDS: tuple[AnyCard, ...] = (*DECK, JOKER)
"""What the entries of `IndexReading.odds` stand for."""

ReaderNetwork = Callable[[Frame], list[NDArray[np.float32]]]

_MEANINGS = {"1": "A", "E": "A", "B": "J", "Kn": "J", "V": "J", "D": "Q", "R": "K", "H": "K"}
_FOREIGN_PRIOR = -1.0
"""Foreign letters are rarer in life than in training."""
_MIRROR_PRIOR = 2.6
"""Undoes the share of mirrored crops in training, which leaves a likelihood ratio."""
_SURE = 0.98
_FAINT = 0.3
_RETRY_CROPS = (1, cmath.rect(0.88, 0.06), cmath.rect(1.12, -0.06))
"""The sizes and turns at which a doubtful index is read again."""
_BATCH = 32


@dataclass(frozen=True, eq=False)
class IndexReading:
    """What one index says."""

    spot: Spot
    odds: Vector
    """The probability of each of `CARDS`, given that this is an index."""
    genuine: float
    """The probability, from the crop alone, that this is an index."""
    mirrored: float = 0
    """The log-likelihood ratio that it is seen in a mirror."""
    glyphs: Vector | None = None
    """The probability of each of `GLYPHS`. In `odds` a V counts as a jack."""
    best: int = field(init=False)
    sure: float = field(init=False)
    """The likeliest of `CARDS`, and its probability."""
    presence: float = field(init=False)
    """The log-odds that this is an index, by the locator and the reader together."""

    def __post_init__(self) -> None:
        best, score = int(self.odds.argmax()), self.spot.score
        read = min(max(log_odds(self.genuine) * 0.6, -6), 4)
        presence = 1.5 * math.log(score / (1.001 - score)) + read
        vars(self).update(best=best, sure=self.odds.item(best), presence=presence)


class IndexReader:
    """Reads spots once, and the doubtful ones again from several better-centred crops."""

    def __init__(self, network: ReaderNetwork) -> None:
        self._network = network
        printed = [_MEANINGS.get(glyph, glyph) for glyph in shapes.GLYPHS]
        self._ranks = np.equal.outer(printed, shapes.GLYPHS[:13]).astype(float)
        self._prior = np.array([_FOREIGN_PRIOR * (glyph in _MEANINGS) for glyph in shapes.GLYPHS])

    def read(self, pyramid: Pyramid, spots: list[Spot]) -> list[IndexReading]:
        """A reading for each spot."""
        outputs = self._run(pyramid, spots)
        readings = self._readings(spots, outputs, corrected=True)
        doubtful = [n for n, reading in enumerate(readings) if _deserves_another_look(reading)]
        if not doubtful:
            return readings
        glances = [glance for n in doubtful for glance in _retry_crops(readings[n].spot)]
        again = self._run(pyramid, glances).reshape(len(doubtful), len(_RETRY_CROPS), -1)
        mean = (outputs[doubtful] + again.sum(axis=1)) / (len(_RETRY_CROPS) + 1)
        for n, reading in zip(
            doubtful, self._readings([readings[n].spot for n in doubtful], mean), strict=True
        ):
            readings[n] = reading
        # The locator may have taken an index's foot for its top.
        lost = [n for n in doubtful if readings[n].genuine < 0.2 and spots[n].score > _FAINT]
        if not lost:
            return readings
        turned = [replace(spots[n], up=-spots[n].up) for n in lost]
        for n, other in zip(lost, self._readings(turned, self._run(pyramid, turned)), strict=True):
            if other.genuine > 0.9:
                readings[n] = other
        return readings

    def _run(self, pyramid: Pyramid, spots: list[Spot]) -> Vector:
        crops = [pyramid.upright(spot.centre, spot.up, shapes.CROP_SIZE) for spot in spots]
        return run_reader(self._network, crops)[0].astype(float)

    def meaning(self, output: Vector) -> tuple[Vector, float]:
        """The `odds` and `genuine` of a reading, from the network's output for one crop."""
        odds, glyphs = self._meanings(output[None])
        return odds[0], float(1 - glyphs[0, shapes.NO_GLYPH])

    def _meanings(self, outputs: Vector) -> tuple[Vector, Vector]:
        glyphs = softmax(outputs[:, shapes.GLYPH_ODDS] + self._prior)
        cards = softmax(outputs[:, shapes.SUIT_ODDS])[..., None] * (glyphs @ self._ranks)[:, None]
        odds = (
            np.column_stack([cards.reshape(-1, len(DECK)), glyphs[:, shapes.JOKER_GLYPH]]) + 1e-12
        )
        return odds / odds.sum(axis=1, keepdims=True), glyphs

    def _readings(
        self, spots: list[Spot], outputs: Vector, corrected: bool = False
    ) -> list[IndexReading]:
        odds, glyphs = self._meanings(outputs)
        if corrected:  # the correction is trained on ordinary indices alone
            is_index = glyphs[:, : shapes.JOKER_GLYPH].sum(axis=1, keepdims=True) > 0.1
            corrections = outputs[:, shapes.CORRECTION].clip(-0.3, 0.3) * is_index
            spots = list(map(_corrected, spots, corrections.tolist()))
        genuine = 1 - glyphs[:, shapes.NO_GLYPH]
        mirrored = outputs[:, shapes.MIRROR_ODDS] + _MIRROR_PRIOR
        return list(map(IndexReading, spots, odds, genuine.tolist(), mirrored.tolist(), glyphs))


def _corrected(spot: Spot, correction: list[float]) -> Spot:
    """The spot, moved to where the reader found the index in its crop."""
    x, y, log_scale, turn = correction
    centre = spot.centre + spot.up * complex(-y, x)
    return Spot(centre, spot.up * cmath.exp(complex(log_scale, turn)), spot.middle, spot.score)


def run_reader(network: ReaderNetwork, crops: list[Frame]) -> list[NDArray[np.float32]]:
    """The outputs and the features for any number of crops, a few at a time."""
    sizes = shapes.READER_OUTPUTS, shapes.FEATURES
    outputs, features = (np.empty((len(crops), size), np.float32) for size in sizes)
    for start in range(0, len(crops), _BATCH):
        batch = slice(start, start + _BATCH)
        outputs[batch], features[batch] = network(np.array(crops[batch]))
    return [outputs, features]


def _deserves_another_look(reading: IndexReading) -> bool:
    if reading.genuine < 0.5 and reading.spot.score < _FAINT:
        return False
    return reading.genuine * reading.sure < _SURE


def _retry_crops(spot: Spot) -> list[Spot]:
    return [Spot(spot.centre, spot.up * change, spot.middle, spot.score) for change in _RETRY_CROPS]
