"""What training reads: scenes for the locator and patches for the reader, in shard files."""

import math
import pickle
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from cheney.models.shapes import BODY_AS_INDEX, CELL, FACE, INDEX_HEIGHT, NO_GLYPH
from cheney.vision.detect.patches import PATCH_SIZE
from cheney.vision.geometry import as_points
from cheney.vision.pyramid import Pyramid
from datasets.chance import Chance, Image
from datasets.scenes.canvas import CardLabel, IndexLabel

PATCH = np.dtype([("pixels", np.uint8, (*PATCH_SIZE[::-1], 3)), ("glyph", "i1"), ("suit", "i1")])
Patch = tuple[Image, int, int]
INDEX_SHOWS = 0.4
"""The visible share from which an index is to be found, and read as far as it can be."""
_BODY_SHOWS = 0.3


@dataclass(frozen=True)
class Scene:
    """One picture for the locator, with its labels as arrays."""

    jpeg: bytes
    indices: Image
    """A row an index: centre, up and card's middle (x and y each), then its visible share."""
    cards: Image
    """A row a card: centre, width, height, radians, kind and visible share."""
    masks: Image
    """The share of each cell, 0 to 255, that shows a card, and that shows an arm."""
    certain: bool = True
    """False for a real photo with cards in it, whose masks are unknown."""

    @classmethod
    def of(
        cls,
        jpeg: bytes,
        indices: list[IndexLabel],
        cards: list[CardLabel],
        masks: tuple[Image, Image],
        certain: bool = True,
    ) -> "Scene":
        """Pack labels."""
        index_rows = [(*i.centre, *i.up, *i.middle, i.visible) for i in indices]
        cells = [cv2.resize(m, None, None, 1 / CELL, 1 / CELL, cv2.INTER_AREA) for m in masks]
        return cls(
            jpeg,
            np.array(index_rows, np.float32).reshape(-1, 7),
            card_rows(cards),
            np.stack(cells),
            certain,
        )


def card_rows(cards: list[CardLabel]) -> Image:
    """The cards as `Scene.cards` holds them."""
    rows = [(*_rectangle(card.corners), card.kind, card.visible) for card in cards]
    return np.array(rows, np.float32).reshape(-1, 7)


def _rectangle(corners: Image) -> tuple[float, ...]:
    """The rectangle along a card's long axis that has its area."""
    long = (corners[2] + corners[3] - corners[0] - corners[1]) / 2
    height = math.hypot(*long)
    width = cv2.contourArea(corners.astype(np.float32)) / height
    return *corners.mean(axis=0), width, height, math.atan2(-long[0], long[1])


def index_patches(picture: Image, indices: list[IndexLabel], chance: Chance) -> list[Patch]:
    """A patch for each index that is not tiny or nearly hidden, as seen or rectified."""
    pyramid, patches = Pyramid(picture), []
    for index in indices:
        if index.visible < INDEX_SHOWS or math.hypot(*index.up) < chance.scale(7, 14):
            continue
        if index.across is None or chance.odds(0.45):
            pixels = upright_patch(pyramid, index.centre, index.up)
        else:
            pixels = _rectified(picture, index.centre, index.up, index.across)
        patches.append((pixels, index.glyph, index.suit))
    return patches


def body_patches(picture: Image, cards: list[CardLabel], chance: Chance) -> list[Patch]:
    """A patch of the whole of each face, and of each other thing, which gets `NO_GLYPH`."""
    pyramid, patches = Pyramid(picture), []
    for card in cards:
        a, b, c, d = card.corners
        up, middle = (a + b - c - d) / 2 * chance.choice([1, -1]), card.corners.mean(axis=0)
        if card.visible < _BODY_SHOWS or not pyramid.holds(as_points(card.corners)).sum() > 2:
            continue
        across = (b + c - a - d) / 2 / chance.uniform(0.63, 0.73)
        across *= np.sign(np.linalg.det([up, across]))
        if card.kind != FACE or chance.odds(0.35):
            pixels = upright_patch(pyramid, middle, up * BODY_AS_INDEX)
        else:
            pixels = _rectified(picture, middle, up * BODY_AS_INDEX, across * BODY_AS_INDEX)
        patches.append((pixels, card.glyph if card.kind == FACE else NO_GLYPH, card.suit))
    return patches


def upright_patch(pyramid: Pyramid, centre: Image, up: Image) -> Image:
    """A patch as the recogniser cuts one, given x and y of an index's centre and its direction."""
    return pyramid.upright(complex(*centre), complex(*up), PATCH_SIZE)


def _rectified(picture: Image, centre: Image, up: Image, across: Image) -> Image:
    """A patch in which `up` and `across` stand at right angles, and are as long as each other."""
    fine = 2 if max(math.hypot(*up), math.hypot(*across)) > 1.4 * INDEX_HEIGHT else 1
    size, axes = np.multiply(PATCH_SIZE, fine), np.column_stack([across, -up]) / INDEX_HEIGHT / fine
    warp = np.column_stack([axes, centre - 0.5 - axes @ ((size - 1) / 2)])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    patch = cv2.warpAffine(picture, warp, size.tolist(), None, flags, cv2.BORDER_REPLICATE)
    return cv2.resize(patch, PATCH_SIZE, interpolation=cv2.INTER_AREA)


def decoy_patch(picture: Image, indices: list[IndexLabel], centre: Image, up: Image) -> list[Patch]:
    """A patch labelled as no index, unless an index really stands there."""
    for index in indices:
        height = math.hypot(*index.up)
        near = math.dist(centre, index.centre) < 0.5 * height and index.visible > 0.15
        if near and up @ index.up > 0.5 * height * math.hypot(*up):
            return []
    return [(upright_patch(Pyramid(picture), centre, up), NO_GLYPH, -1)]


def save_shard(folder: Path, name: str, scenes: list[Scene], patches: list[Patch]) -> None:
    """Write a shard. Each file appears whole, so training may be running."""
    folder.mkdir(parents=True, exist_ok=True)
    part = folder / f"{name}.part"
    with part.open("wb") as file:
        np.save(file, np.array(patches, PATCH))
    part.replace(folder / f"{name}.npy")
    part.write_bytes(pickle.dumps(scenes))
    part.replace(folder / f"{name}.scenes")
