"""Real photos as training data. The networks find the indices; the photo's label names them."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from cheney.models.shapes import GLYPHS, JOKER_GLYPH, SUITS
from cheney.vision.assemble import Laid
from cheney.vision.corners import presence
from cheney.vision.locate import Spot
from cheney.vision.pictures import load_picture
from cheney.vision.pyramid import Pyramid
from cheney.vision.recogniser import Recogniser
from datasets.camera import compressed, decompressed, photograph
from datasets.canvas import IndexLabel
from datasets.chance import Chance, Image
from datasets.samples import Patch, Scene, decoy_patch, index_patches
from datasets.scenes import SCENE_SIDE

KEPT_OUT_SOURCES = (
    *("cadyze-singles", "guillex7", "kalkaran-mads-4index", "martinabeleda"),
    *("mivan50", "mspkvp", "neg-sudoku"),
)
"""Never trained on, so that thresholds can be set on them."""

_PRINTED = {
    "kalkaran-danish": {"J": "B", "Q": "D"},
    "solitaireml-swedish": {"A": "E", "J": "Kn", "Q": "D"},
}
_PATCHES_AN_INDEX = 5


@dataclass(frozen=True)
class Photo:
    """A photo with its model-labelled indices."""

    picture: Image
    indices: list[IndexLabel]
    unsure: list[IndexLabel]
    """Spots that may or may not be indices; training ignores them."""
    decoys: list[Spot]
    """Spots that lie where no card of the label has a corner."""
    complete: bool
    """Every card of the label was found, so the rest of the photo holds no index."""
    empty: bool


def labelled_photos(train: Path, recogniser: Recogniser) -> Iterator[Photo]:
    """Every photo of the sources that are not kept out."""
    for listing in sorted(train.glob("*/labels.jsonl")):
        if listing.parent.name not in KEPT_OUT_SOURCES:
            for line in listing.read_text().splitlines():
                yield _labelled(listing.parent, json.loads(line), recogniser)


def _labelled(source: Path, label: dict[str, Any], recogniser: Recogniser) -> Photo:
    picture = load_picture(source / label["image"])
    spread, look = recogniser.spread(Pyramid(picture))
    indices, found = [], set()
    for card in spread.cards:
        for reading in card.readings:
            spot, name = reading.spot, _name(card, reading.spot, label)
            if name and presence(reading) > 0:
                found.add(name)
                glyph, suit = _classes(name, _PRINTED.get(source.name, {}))
                indices.append(IndexLabel(spot.centre, spot.up, card.shape.middle, 1, glyph, suit))
    complete = found == set(label["cards"])
    named = [card for card in spread.cards if str(card.card) in found]
    spots = look.spots + [reading.spot for card in spread.cards for reading in card.readings]
    others = [
        spot
        for spot in spots
        if all(math.dist(spot.centre, index.centre) > 0.6 * spot.height for index in indices)
    ]
    decoys = [spot for spot in others if complete and not _near_a_corner(spot, named)]
    unsure = [IndexLabel(s.centre, s.up, s.middle, 0.5, -1, -1) for s in others if s not in decoys]
    return Photo(picture, indices, unsure, decoys, complete, not label["cards"])


def _near_a_corner(spot: Spot, cards: list[Laid]) -> bool:
    return any(
        math.dist(spot.centre, corner) < 0.27 * card.shape.height
        for card in cards
        for corner in card.shape.corners
    )


def _name(card: Laid, spot: Spot, label: dict[str, Any]) -> str | None:
    """What an index is, by the source's own box, or by a reading that the label bears out."""
    for box in label.get("boxes") or []:
        left, top, right, bottom = box["xyxy"]
        centre = (left + right) / 2, (top + bottom) / 2
        if box["kind"] == "index" and math.dist(centre, spot.centre) < 0.22 * spot.height:
            return str(box["card"])
    return str(card.card) if str(card.card) in label["cards"] else None


def _classes(name: str, printed: dict[str, str]) -> tuple[int, int]:
    if name == "JK":
        return JOKER_GLYPH, -1
    return GLYPHS.index(printed.get(name[:-1], name[:-1])), SUITS.index(name[-1])


def real_patches(photo: Photo, chance: Chance) -> list[Patch]:
    """Each index as it is, and as worse cameras would have seen it."""
    patches = index_patches(photo.picture, photo.indices)
    for index in photo.indices:
        height = math.hypot(*index.up)
        for _ in range(_PATCHES_AN_INDEX - 1):
            zoom = min(chance.scale(17, 50) / height, 1)
            side = int(height * zoom * 2.4)
            view, (seen,) = _view(photo.picture, [index], index.centre, zoom, side, chance)
            shot = compressed(photograph(chance, view, max(0.5, side / 80)), chance.randint(45, 95))
            patches += index_patches(decompressed(shot), [seen])
    for spot in photo.decoys:
        patches += decoy_patch(photo.picture, [], spot.centre, spot.up)
    return patches


def real_scenes(photo: Photo, chance: Chance) -> list[Scene]:
    """Views of a photo at the sizes that the locator meets."""
    if not photo.complete:
        return []
    scenes = []
    for _ in range(25 if photo.empty else min(2 + len(photo.indices), 24)):
        if photo.indices:
            index = chance.choice(photo.indices)
            zoom = min(chance.scale(12, 50) / math.hypot(*index.up), 1.6)
            focus = index.middle + chance.array(2) * 50 / zoom
        else:
            zoom = chance.scale(0.3, 1.2)
            focus = np.array([chance.uniform(0.2, 0.8) * n for n in photo.picture.shape[1::-1]])
        view, indices = _view(
            photo.picture, photo.indices + photo.unsure, focus, zoom, SCENE_SIDE, chance
        )
        jpeg = compressed(photograph(chance, view, 0.5) if chance.odds(0.4) else view, 90)
        blank = np.zeros(view.shape[:2], np.uint8)
        scenes.append(Scene.of(jpeg, indices, [], (blank, blank), certain=photo.empty))
    return scenes


def _view(
    picture: Image, indices: list[IndexLabel], focus: Image, zoom: float, side: int, chance: Chance
) -> tuple[Image, list[IndexLabel]]:
    """A square about a point, turned any way, with the labels that fall near it."""
    level, scale = Pyramid(picture).level(zoom)
    turn = chance.uniform(0, 2 * math.pi)
    axes = zoom * np.array([[math.cos(turn), -math.sin(turn)], [math.sin(turn), math.cos(turn)]])
    shift = side / 2 - axes @ focus
    warp = np.column_stack([axes / scale, shift + (axes / scale).sum(axis=1) / 2 - 0.5])
    view = cv2.warpAffine(level, warp, (side, side), borderValue=chance.colour())
    moved = []
    for index in indices:
        centre, up = axes @ index.centre + shift, axes @ index.up
        inside = min(*centre, *(side - centre)) / math.hypot(*up)
        if inside > -0.3:
            visible = index.visible if inside > 0.3 else 0.5
            middle = axes @ index.middle + shift
            moved.append(IndexLabel(centre, up, middle, visible, index.glyph, index.suit))
    return view, moved
