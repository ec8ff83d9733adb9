"""Patches of what the locator finds in composed scenes, for the reader to check."""

import cmath

from cheney.models.runtime import Network
from cheney.models.shapes import BACK, BOX_AS_INDEX
from cheney.vision.detect.locate import Box, locate
from cheney.vision.detect.patches import PATCH_SIZE
from cheney.vision.geometry import Shape, as_pairs
from cheney.vision.pyramid import Pyramid
from datasets.chance import Image
from datasets.scenes.camera import decompressed
from datasets.scenes.canvas import IndexLabel
from datasets.scenes.tables import SCENE_SIDE
from datasets.shards.doubles import with_doubles
from datasets.shards.samples import Patch, Scene, decoy_patch


def decoys_and_false_backs(
    locator: Network, scenes: list[Scene]
) -> tuple[list[Patch], list[Patch]]:
    """A patch for each false spot; and one for each false back, with a count of 0 as its glyph."""
    decoys, backs = [], []
    for scene in scenes:
        picture = decompressed(scene.jpeg)
        pyramid, cards = Pyramid(picture), with_doubles(scene.cards)
        look = locate(locator, pyramid, (0, 0, SCENE_SIDE, SCENE_SIDE), 1)
        indices = [IndexLabel(i[0:2], i[2:4], i[4:6], i[6], -1, -1) for i in scene.indices]
        for spot in look.spots:
            decoys += decoy_patch(picture, indices, *as_pairs([spot.centre, spot.up]))
        for box in look.boxes:
            if box.face_down and not _lies_on_a_back(box, cards):
                up = box.shape.up * box.shape.height * BOX_AS_INDEX
                patch = pyramid.upright(box.shape.middle, up, PATCH_SIZE)
                backs += [(patch, 0, -1), (patch[::-1, ::-1], 0, -1)]
    return decoys, backs


def _lies_on_a_back(box: Box, cards: Image) -> bool:
    return any(
        box.shape.overlap(Shape(complex(*middle), cmath.rect(1, turn), width, height)) > 0.3
        for middle, (height, width, turn, kind) in zip(cards[:, :2], cards[:, 2:6], strict=True)
        if kind == BACK
    )
