"""Hard negatives: what the locator takes for an index in composed scenes, and is not one."""

from cheney.models.runtime import Network
from cheney.vision.locate import locate
from cheney.vision.pyramid import Pyramid
from datasets.camera import decompressed
from datasets.canvas import IndexLabel
from datasets.samples import Patch, Scene, decoy_patch
from datasets.scenes import SCENE_SIDE


def decoys(locator: Network, scenes: list[Scene]) -> list[Patch]:
    """A patch for each false spot."""
    patches = []
    for scene in scenes:
        picture = decompressed(scene.jpeg)
        indices = [IndexLabel(i[0:2], i[2:4], i[4:6], i[6], -1, -1) for i in scene.indices]
        for spot in locate(locator, Pyramid(picture), (0, 0, SCENE_SIDE, SCENE_SIDE), 1).spots:
            patches += decoy_patch(picture, indices, spot.centre, spot.up)
    return patches
