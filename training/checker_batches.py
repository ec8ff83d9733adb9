"""Batches for the checker: stored views, marked as carelessly as the recogniser might."""

import pickle
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor

from cheney.models import shapes
from cheney.vision.detect.check import Marks, marked
from cheney.vision.detect.locate import brightened
from datasets.art.prints import OTHER
from datasets.chance import Chance, Image
from datasets.scenes.camera import decompressed
from datasets.scenes.canvas import ARM, BEYOND, UNKNOWN
from datasets.scenes.rows import VIEW_SIZE
from datasets.shards.checks import CheckedView

_BATCH, _REAL = 12, 2
_CELLS = VIEW_SIZE[0] // shapes.CELL, VIEW_SIZE[1] // shapes.CELL
_UNIT = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
_CLIPPED, _WHOLE = 0.72, 0.92
"""Visible shares of an index. Between them it is not taught to be either."""


class CheckerBatches:
    """Draws batches from the shards of a folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._shards: dict[Path, list[CheckedView]] = {}

    def refresh(self) -> None:
        """Take in the shards that are there now."""
        self._shards = {
            path: self._shards.get(path) or pickle.loads(path.read_bytes())
            for path in sorted(self._folder.glob("*.views"))
        }
        views = [view for shard in self._shards.values() for view in shard]
        self._composed = [view for view in views if not view.real]
        self._real = [view for view in views if view.real]
        # It misses paper on a pale table most, so views with an object count twice.
        self._composed += [view for view in self._composed if (view.kinds == OTHER).any()]

    def batch(self, chance: Chance) -> dict[str, Tensor]:
        """Marked views, the maps that are wanted of them, and the weight of each cell."""
        real = chance.choices(self._real, k=_REAL) if self._real else []
        views = chance.choices(self._composed, k=_BATCH - len(real)) + real
        pixels, maps, weights = zip(*(_example(view, chance) for view in views), strict=True)
        return {
            "pixels": torch.from_numpy(np.stack(pixels)).permute(0, 3, 1, 2).float(),
            "maps": torch.from_numpy(np.stack(maps)),
            "weights": torch.from_numpy(np.stack(weights)),
        }


def _example(view: CheckedView, chance: Chance) -> tuple[Image, Image, Image]:
    read = _were_read(view, chance)
    indices = _marked_indices(view, read, chance)
    mix = np.eye(3) * chance.scale(0.8, 1.25) + chance.array(3, 3) * 0.035
    picture = brightened(np.asarray(cv2.transform(decompressed(view.jpeg), mix), np.uint8))
    swollen = bool(view.hidden and not read[view.hidden - 1] and chance.odds(0.45))
    if swollen and chance.odds(0.5):
        indices = _less_those_beside(indices, view)
    owners = np.asarray(cv2.imdecode(np.frombuffer(view.owners, np.uint8), cv2.IMREAD_GRAYSCALE))
    marks = _marks(view, read, indices, swollen, chance)
    pixels = marked(picture, marks, owners[::2, ::2] == BEYOND)
    maps, weights = _targets(view, owners, read, indices)
    rows, columns = chance.choices([(1, 1), (-1, -1), (1, -1)], [68, 17, 15])[0]
    flipped = np.s_[..., ::rows, ::columns]
    return pixels[::rows, ::columns], maps[flipped], weights[flipped]


def _were_read(view: CheckedView, chance: Chance) -> Image:
    """Which get marks. An object may pass for a back, and the hidden card may show an index."""
    odds = np.select([view.kinds == shapes.FACE, view.kinds == shapes.BACK], [0.985, 0.75], 0.4)
    if view.real:
        odds = np.where(view.kinds == shapes.FACE, 0.97, 1)
    if view.hidden:
        shows = view.indices[view.indices[:, 4] == view.hidden, 5].max(initial=0)
        odds[view.hidden - 1] = 0.22 * (shows > 0.45)
    return np.asarray(odds > [chance.random() for _ in odds])


def _marked_indices(view: CheckedView, read: Image, chance: Chance) -> Image:
    """The clearest index of each card that was read, and most of its others."""
    owner, visible = view.indices[:, 4].astype(int), view.indices[:, 5]
    luck = visible + [chance.uniform(-0.1, 0) for _ in visible]
    clearest = np.array([luck[owner == n].max() for n in owner]) == luck
    seen = np.clip(2 * visible - 0.7, 0, 0.9) > [chance.random() for _ in visible]
    return np.asarray(view.indices[read[owner - 1] & (seen | (clearest & (visible > 0.38)))])


def _less_those_beside(indices: Image, view: CheckedView) -> Image:
    """An index beside the hidden card's is often misread, and its card named by another."""
    theirs = view.indices[view.indices[:, 4] == view.hidden]
    apart = np.linalg.norm(indices[:, None, :2] - theirs[:, :2], axis=2).min(axis=1, initial=np.inf)
    beside = apart < 1.3 * np.linalg.norm(indices[:, :2] - indices[:, 2:4], axis=1)
    return np.asarray(indices[~(beside & np.isin(indices[:, 4], indices[~beside, 4]))])


def _marks(view: CheckedView, read: Image, indices: Image, swollen: bool, chance: Chance) -> Marks:
    outlines, ends = view.outlines.copy(), indices[:, :4].reshape(-1, 2, 2).copy()
    careless = chance.choice([0.5, 1, 1.5, 2.8]) * (0.6 if view.real else 1)
    if not view.real:
        _shrink_objects(outlines, view, chance)
    if chance.odds(0.3):  # the size that is taken for all cards of the deck is a little out
        middles = outlines.mean(axis=1, keepdims=True)
        outlines += (outlines - middles) * (chance.array(2).clip(-2, 2) * 0.04 - 0.02)
    for n, outline in enumerate(outlines):
        own = ends[indices[:, 4] == n + 1]
        # A card that shows one corner is placed by that index alone, and its far corners stray.
        pivot, sway = (own[0, 0], 0.045) if len(own) == 1 else (outline.mean(axis=0), 0.015)
        outline += (outline - pivot) @ chance.array(2, 2) * sway * careless
        outline += chance.array(4, 2) * careless
    if swollen:
        _swell(outlines, ends, view, chance)
    ends += (chance.array(len(ends), 1, 2) + chance.array(len(ends), 2, 2) * 0.8) * careless**0.5
    return Marks(outlines[read], ends)


def _shrink_objects(outlines: Image, view: CheckedView, chance: Chance) -> None:
    """What is taken for a back in an object is often a part of it, of about a card's size."""
    sides = np.linalg.norm(outlines[:, [1, 3]] - outlines[:, :1], axis=2)
    for n in np.flatnonzero((view.kinds == OTHER) & (view.kinds != OTHER).any()):
        card = np.median(sides[view.kinds != OTHER], axis=0) * chance.uniform(0.85, 1.3)
        shares, axes = np.minimum(card / sides[n], 1), outlines[n, [1, 3]] - outlines[n, 0]
        start = (1 - shares) * (chance.random(), chance.random())
        outlines[n] = outlines[n, 0] + (start + _UNIT * shares) @ axes


def _swell(outlines: Image, ends: Image, view: CheckedView, chance: Chance) -> None:
    """Let the marks take in some of the hidden card, as if it were part of the one over it."""
    hidden = view.outlines[view.hidden - 1]
    apart = np.linalg.norm(view.outlines.mean(axis=1) - hidden.mean(axis=0), axis=1)
    apart[view.hidden - 1] = np.inf
    tall = np.linalg.norm(hidden[3] - hidden[0])
    if apart.min() < 0.26 * tall:
        host = outlines[apart.argmin()]
        way = hidden.mean(axis=0) - view.outlines[apart.argmin()].mean(axis=0)
        host[(host - host.mean(axis=0)) @ way > 0] += way * min(chance.uniform(0.3, 1.4), 1)
    for index in view.indices[view.indices[:, 4] == view.hidden]:
        ways = index[:4].reshape(2, 2) - ends
        near = np.linalg.norm(ways, axis=2).max(axis=1) < 0.12 * tall
        ends[near] += ways[near] * chance.uniform(0, 0.55)


def _targets(view: CheckedView, owners: Image, read: Image, indices: Image) -> tuple[Image, Image]:
    def share(cards: Image, other: int | None = None) -> Image:
        chosen = np.zeros(256, np.float32)
        chosen[1 : len(cards) + 1] = cards
        if other:
            chosen[other] = 1
        return np.asarray(cv2.resize(chosen[owners], _CELLS, interpolation=cv2.INTER_AREA))

    maps, weights = np.zeros((2, shapes.CHECKER_MAPS, *_CELLS[::-1]), np.float32)
    faces = view.kinds == shapes.FACE
    maps[shapes.STRAY] = np.minimum(1.6 * share(faces & ~read), 1)
    unknown = share(faces & False, UNKNOWN)
    weights[shapes.STRAY] = 1 - unknown * (view.real and (~read).any())
    maps[shapes.THING] = share(~faces & (view.kinds != shapes.BACK), ARM)
    weights[shapes.THING] = (1 - unknown) * (not view.real)
    for *ends, _, visible in indices:
        points = np.reshape(ends, (2, 2))
        within = (points > 6).all() and (points < np.subtract(VIEW_SIZE, 6)).all()
        if within and not view.real and not _CLIPPED < visible < _WHOLE:
            x, y = (points.mean(axis=0) / shapes.CELL).astype(int)
            maps[shapes.CLIPPED, y, x], weights[shapes.CLIPPED, y, x] = visible < _WHOLE, 1
    return maps, weights
