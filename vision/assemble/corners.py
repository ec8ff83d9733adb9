"""Pairing the corners of a card: which indices are printed on the same piece of card."""

import cmath
import math
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

import numpy as np

from cheney.vision.detect.read import CARDS, IndexReading
from cheney.vision.geometry import CARD_ASPECT, Shape, Vector, length, unit

_BLUNDER_RATE = 0.004
"""How often the reader is sure and wrong. No one corner can overrule another beyond this."""
_MAX_DISSENT = 2.5
_CORNER_CORRELATION = 0.6
"""Corners share one print and one blur: at 0 they count as independent, at 1 as a single one."""
_CONTRADICTED = 0.1
_OPPOSITE = math.radians(154)
_MARGIN = 0.09
"""From an index to the edges of its card, both ends together, as a share of the card's height."""


@dataclass(frozen=True, eq=False)
class Corners:
    """The one to four indices of one card, the surest first."""

    readings: tuple[IndexReading, ...]

    @cached_property
    def telling(self) -> list[IndexReading]:
        """The readings, less any smudge beside a clear index."""
        first, *rest = self.readings
        least = -1 if presence(first) > 3 else -math.inf
        return [first, *(reading for reading in rest if presence(reading) > least)]

    @cached_property
    def odds(self) -> Vector:
        """The probability of each of `CARDS`, from all the corners."""
        evidence = np.array([_evidence(reading) for reading in self.telling])
        if len(evidence) == 1:
            return np.asarray(evidence[0])
        told = np.log(evidence.max(axis=1) * len(CARDS)) + 1e-6
        odds = evidence.prod(axis=0) ** (told.sum() / told.max()) ** -_CORNER_CORRELATION
        return np.asarray(odds / odds.sum())

    def agree(self, sure: float) -> bool:
        """Whether two corners read alike, each at least this surely."""
        best = self.odds.argmax()
        return sum(reading.odds[best] > sure for reading in self.readings) > 1

    def with_pips(self, fits: Vector) -> Vector:
        """The odds, given how well the face fits each card.

        Blur makes every corner misread alike, so the pips outweigh all but the surest corner.
        """
        odds = self.odds
        if fits[odds.argmax()] < _CONTRADICTED:
            odds = _evidence(self.readings[0])
        return np.asarray(odds * fits / (odds @ fits))

    @cached_property
    def presence(self) -> float:
        """The log-odds, from its indices alone, that there is a card here."""
        each = sorted((presence(reading) for reading in self.readings), reverse=True)
        return each[0] + sum(max(odds + 2, 0) for odds in each[1:])

    @cached_property
    def shape(self) -> Shape:
        """The card's rectangle, as far as its indices tell."""
        spots = [reading.spot for reading in self.telling]
        ups = [complex(*spot.up) / spot.height for spot in spots]
        centres = [complex(*spot.centre) for spot in spots]
        up = sum(way if (way / ups[0]).real > 0 else -way for way in ups)
        up /= abs(up) or 1
        middle = sum(complex(*spot.middle) for spot in spots) / len(spots)
        for centre in centres[1:]:
            if abs(cmath.phase((centre - middle) * (centres[0] - middle).conjugate())) > _OPPOSITE:
                middle = (centre + centres[0]) / 2
        outs = [(centre - middle) * up.conjugate() for centre in centres]
        index = fmean(spot.height for spot in spots)
        along = 2 * fmean(abs(out.real) for out in outs) + index
        across = 2 * fmean(abs(out.imag) for out in outs) + index / 2
        height = max(along / (1 - _MARGIN), 2 * spots[0].height)
        usual = CARD_ASPECT * height
        width = min(max(across / (1 - _MARGIN), 0.5 * usual), 1.9 * usual)
        return Shape(
            np.array([middle.real, middle.imag]), np.array([up.real, up.imag]), width, height
        )


def presence(reading: IndexReading) -> float:
    """The log-odds that a reading is of a real index, by the locator and the reader together."""
    located = math.log(reading.spot.score / (1.001 - reading.spot.score))
    return 1.5 * located + min(max(_log_odds(reading.genuine) * 0.6, -6), 4)


def pair_corners(readings: list[IndexReading]) -> list[Corners]:
    """Join readings into cards, the likeliest pairs first."""
    readings = sorted(readings, key=lambda r: -presence(r) - 5 * r.odds.max())
    if not readings:
        return []
    fit = _fit(readings)
    groups = {n: [n] for n in range(len(readings))}
    owner = list(groups)
    first, second = np.nonzero(np.triu(fit > 0, 1))
    for a, b in sorted(zip(first, second, strict=True), key=lambda pair: -fit[pair]):
        keep, join = sorted((owner[a], owner[b]))
        if keep != join and len(groups[keep]) + len(groups[join]) <= 4:
            links = fit[np.ix_(groups[keep], groups[join])]
            if links.mean() > 0:
                for n in groups[join]:
                    owner[n] = keep
                groups[keep] += groups.pop(join)
    return [Corners(tuple(readings[n] for n in sorted(group))) for group in groups.values()]


def _fit(readings: list[IndexReading]) -> Vector:
    """For every two readings, the log-odds that they are corners of one card."""
    spots = [reading.spot for reading in readings]
    centres, middles = np.array([s.centre for s in spots]), np.array([s.middle for s in spots])
    ups, heights = np.array([unit(s.up) for s in spots]), np.array([s.height for s in spots])
    reach = np.array([max(length(s.middle - s.centre), s.height) for s in spots])
    reaches = (reach[:, None] + reach) / 2

    astray = np.linalg.norm(middles[:, None] - middles, axis=2) / reaches
    twist = np.arccos(np.clip(np.abs(ups @ ups.T), 0, 1))
    mismatch = np.log(heights[:, None] / heights)
    # Heavy tails: a slanted camera bends every one of these.
    geometry = 4.5 - 3 * np.log1p((astray / 0.25) ** 2) - 1.5 * np.log1p((twist / 0.25) ** 2)
    geometry -= np.log1p((mismatch / 0.3) ** 2)
    one_corner = np.linalg.norm(centres[:, None] - centres, axis=2) < 0.5 * reaches
    # Neighbours in a fan agree on their middles, but stand the same way up on the same side.
    sides = np.sign(((centres - middles) * ups[:, ::-1] * (-1, 1)).sum(axis=1))
    one_corner |= (ups @ ups.T > 0) & (sides[:, None] == sides)

    evidence = np.array([_evidence(reading) for reading in readings])
    agreement = np.log(evidence @ evidence.T * len(CARDS))
    # Two indices that agree on where their card is are on one card, whatever they read as.
    # But two that stand the same way up and read differently are likelier to be of one fan.
    dissent = _MAX_DISSENT * np.where(ups @ ups.T > 0, 1.6, 1)
    return np.where(one_corner, -50, geometry + np.maximum(agreement, -dissent))


def _evidence(reading: IndexReading) -> Vector:
    trust = (1 - _BLUNDER_RATE) * likelihood(_log_odds(reading.genuine) + 2)
    return trust * reading.odds + (1 - trust) / len(CARDS)


def likelihood(log_odds: float) -> float:
    """A probability from its log-odds."""
    return 0.5 + 0.5 * math.tanh(log_odds / 2)


def _log_odds(probability: float) -> float:
    return math.log((probability + 1e-6) / (1 + 1e-6 - probability))
