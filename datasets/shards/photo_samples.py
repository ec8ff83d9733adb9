"""Patches and scenes cut from model-labelled real photos."""

import math

import cv2
import numpy as np

from cheney.vision.geometry import as_pairs
from cheney.vision.pyramid import Pyramid
from datasets.chance import Chance, Image
from datasets.scenes.blur import blurred
from datasets.scenes.camera import compressed, decompressed, photograph
from datasets.scenes.canvas import UNSURE, CardLabel, IndexLabel
from datasets.scenes.tables import SCENE_SIDE
from datasets.shards.photos import Photo
from datasets.shards.samples import Patch, Scene, body_patches, decoy_patch, index_patches

_PATCHES_AN_INDEX = 5
_ACROSS = np.random.default_rng(0).random((40, 2))
"""Points spread over a card, as shares of its width and height."""


def real_patches(photo: Photo, chance: Chance) -> list[Patch]:
    """Each index as it is, and as worse cameras would have seen it."""
    patches = index_patches(photo.picture, photo.indices, chance)
    for index in photo.indices:
        height = math.hypot(*index.up)
        for _ in range(_PATCHES_AN_INDEX - 1):
            zoom = min(chance.scale(17, 50) / height, 1)
            side = int(height * zoom * 2.4)
            view, onto = _view(photo.picture, index.centre, zoom, side, chance)
            seen = _moved([index], onto, side)
            shot = compressed(photograph(chance, view, max(0.5, side / 80)), chance.randint(45, 95))
            patches += index_patches(decompressed(shot), seen, chance)
    for spot in photo.decoys:
        patches += decoy_patch(photo.picture, [], *as_pairs([spot.centre, spot.up]))
    return patches


def real_bodies(photo: Photo, chance: Chance) -> list[Patch]:
    """The whole of each card, where all were found."""
    return body_patches(photo.picture, (photo.cards or []) * 2, chance)


def real_scenes(photo: Photo, chance: Chance) -> list[Scene]:
    """Views of a photo at the sizes that the locator meets."""
    if photo.cards is None:
        return []
    scenes = []
    for _ in range(min(6 + len(photo.indices), 24) if photo.cards else 25):
        anywhere = np.array([chance.uniform(0.1, 0.9) * n for n in photo.picture.shape[1::-1]])
        if photo.indices:
            index = chance.choice(photo.indices)
            zoom = min(chance.scale(10, 50) / math.hypot(*index.up), 1.6)
            focus = anywhere if chance.odds(0.3) else index.middle + chance.array(2) * 50 / zoom
        else:
            zoom, focus = chance.scale(0.3, 1.2), anywhere
        view, onto = _view(photo.picture, focus, zoom, SCENE_SIDE, chance)
        indices = _moved(photo.indices + photo.unsure, onto, SCENE_SIDE)
        cards = [_in_view(card, onto) for card in photo.cards]
        view = photograph(chance, view, 0.5) if chance.odds(0.4) else view
        view = blurred(view, chance.scale(0.8, 2.2), chance) if chance.odds(0.15) else view
        jpeg = compressed(view, 90)
        blank = np.zeros(view.shape[:2], np.uint8)
        scenes.append(Scene.of(jpeg, indices, cards, (blank, blank), certain=not photo.cards))
    return scenes


def _view(
    picture: Image, focus: Image, zoom: float, side: int, chance: Chance
) -> tuple[Image, Image]:
    """A square about a point, turned any way and perhaps slanted, and the affine map onto it."""
    level, scale = Pyramid(picture).level(zoom)
    turn = chance.uniform(0, 2 * math.pi)
    axes = zoom * np.array([[math.cos(turn), -math.sin(turn)], [math.sin(turn), math.cos(turn)]])
    if chance.odds(0.3):
        squash = math.sqrt(chance.uniform(0.45, 1))
        axes = np.diag([1 / squash, squash]) @ axes
    shift = side / 2 - axes @ focus
    warp = np.column_stack([axes / scale, shift + (axes / scale).sum(axis=1) / 2 - 0.5])
    view = cv2.warpAffine(level, warp, (side, side), borderValue=chance.colour())
    return view, np.column_stack([axes, shift])


def _in_view(card: CardLabel, onto: Image) -> CardLabel:
    corners = card.corners @ onto[:, :2].T + onto[:, 2]
    points = corners[0] + _ACROSS @ (corners[[1, 3]] - corners[0])
    visible = ((points >= 0) & (points < SCENE_SIDE)).all(axis=1).mean()
    return CardLabel(corners, card.kind, float(visible))


def _moved(indices: list[IndexLabel], onto: Image, side: int) -> list[IndexLabel]:
    """The labels that fall in or near a view."""
    axes, shift = onto[:, :2], onto[:, 2]
    moved = []
    for index in indices:
        centre, up = axes @ index.centre + shift, axes @ index.up
        inside = min(*centre, *(side - centre)) / math.hypot(*up)
        if inside > -0.3:
            visible = index.visible if inside > 0.3 else UNSURE
            middle = axes @ index.middle + shift
            moved.append(IndexLabel(centre, up, middle, visible, index.glyph, index.suit))
    return moved
