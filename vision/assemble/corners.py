"""Pairing the corners of a card: which indices are printed on the same piece of card."""

import cmath
import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cheney.vision.detect.read import CARDS, IndexReading
from cheney.vision.geometry import CARD_ASPECT, Shape, Vector, dot, mean_point, unit
from cheney.vision.odds import likelihood, log_odds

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
        least = -1 if first.presence > 3 else -math.inf
        return [first, *(reading for reading in rest if reading.presence > least)]

    @cached_property
    def odds(self) -> Vector:
        """The probability of each of `CARDS`, from all the corners."""
        first, *rest = self.telling
        odds = _evidence(first)
        if not rest:
            return odds
        told = [math.log(_trust(r) * (r.sure * len(CARDS) - 1) + 1) + 1e-6 for r in self.telling]
        for reading in rest:
            odds *= _evidence(reading)
        odds **= (sum(told) / max(told)) ** -_CORNER_CORRELATION
        return np.asarray(odds / odds.sum())

    def agree(self, sure: float) -> bool:
        """Whether two corners read alike, each at least this surely."""
        best = int(self.odds.argmax())
        return sum(reading.odds.item(best) > sure for reading in self.readings) > 1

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
        each = sorted((reading.presence for reading in self.readings), reverse=True)
        return each[0] + sum(max(odds + 2, 0) for odds in each[1:])

    @cached_property
    def shape(self) -> Shape:
        """The card's rectangle, as far as its indices tell."""
        spots = [reading.spot for reading in self.telling]
        first = spots[0]
        up = unit(sum(unit(s.up) * math.copysign(1, dot(s.up, first.up)) for s in spots))
        middle = mean_point([spot.middle for spot in spots])
        for spot in spots[1:]:
            between = cmath.phase((spot.centre - middle) * (first.centre - middle).conjugate())
            if abs(between) > _OPPOSITE:
                middle = (spot.centre + first.centre) / 2
        outs = [(spot.centre - middle) / up for spot in spots]
        index = sum(spot.height for spot in spots)
        along = (2 * sum(abs(out.real) for out in outs) + index) / len(spots)
        across = (2 * sum(abs(out.imag) for out in outs) + index / 2) / len(spots)
        height = max(along / (1 - _MARGIN), 2 * first.height)
        usual = CARD_ASPECT * height
        return Shape(middle, up, min(max(across / (1 - _MARGIN), 0.5 * usual), 1.9 * usual), height)


def pair_corners(readings: list[IndexReading]) -> list[Corners]:
    """Join readings into cards, the likeliest pairs first."""
    readings = sorted(readings, key=lambda r: -r.presence - 5 * r.sure)
    if not readings:
        return []
    fits = _fit(readings)
    first, second = np.nonzero(fits > 0)
    fit = fits.tolist()
    groups = {n: [n] for n in range(len(readings))}
    owner = list(groups)
    pairs = [(a, b) for a, b in zip(first.tolist(), second.tolist(), strict=True) if a < b]
    for a, b in sorted(pairs, key=lambda pair: -fit[pair[0]][pair[1]]):
        keep, join = sorted((owner[a], owner[b]))
        room = keep != join and len(groups[keep]) + len(groups[join]) <= 4
        if room and sum(fit[m][n] for m in groups[keep] for n in groups[join]) > 0:
            for n in groups[join]:
                owner[n] = keep
            groups[keep] += groups.pop(join)
    return [Corners(tuple(readings[n] for n in sorted(group))) for group in groups.values()]


def _fit(readings: list[IndexReading]) -> Vector:
    """For every two readings, the log-odds that they are corners of one card."""
    centres, middles, ups = np.array(
        [(r.spot.centre, r.spot.middle, r.spot.up) for r in readings]
    ).T
    reach = np.maximum(abs(middles - centres), abs(ups))
    reaches = (reach[:, None] + reach) / 2
    change = ups[:, None] / ups
    same_way_up = change.real > 0

    astray = abs(middles[:, None] - middles) / reaches
    twist, mismatch = np.angle(change * change) / 2, np.log(abs(change))
    # Heavy tails: a slanted camera bends every one of these.
    geometry = 4.5 - 3 * np.log1p((astray / 0.25) ** 2) - 1.5 * np.log1p((twist / 0.25) ** 2)
    geometry -= np.log1p((mismatch / 0.3) ** 2)
    one_corner = abs(centres[:, None] - centres) < 0.5 * reaches
    # Neighbours in a fan agree on their middles, but stand the same way up on the same side.
    sides = ((centres - middles) / ups).imag > 0
    one_corner |= same_way_up & (sides[:, None] == sides)

    evidence = np.array([_evidence(reading) for reading in readings])
    agreement = np.log(evidence @ evidence.T * len(CARDS))
    # Two indices that agree on where their card is are on one card, whatever they read as.
    # But two that stand the same way up and read differently are likelier to be of one fan.
    dissent = _MAX_DISSENT * (1 + 0.6 * same_way_up)
    return np.where(one_corner, -50, geometry + np.maximum(agreement, -dissent))


def _trust(reading: IndexReading) -> float:
    return (1 - _BLUNDER_RATE) * likelihood(log_odds(reading.genuine) + 2)


def _evidence(reading: IndexReading) -> Vector:
    trust = _trust(reading)
    return trust * reading.odds + (1 - trust) / len(CARDS)
