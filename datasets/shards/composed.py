"""One shard of composed scenes and patches."""

import math

import numpy as np

from cheney.models.shapes import BACK, BOX_AS_INDEX, FACE
from cheney.vision.pyramid import Pyramid
from datasets.art.lettering import Lettering
from datasets.art.material import Art
from datasets.art.prints import OTHER
from datasets.chance import Chance, Image
from datasets.scenes.blur import blurred, depth_blurred
from datasets.scenes.camera import compressed, decompressed, photograph
from datasets.scenes.canvas import CardLabel, IndexLabel
from datasets.scenes.tables import SceneMaker
from datasets.shards.doubles import with_doubles
from datasets.shards.samples import (
    Patch,
    Scene,
    body_patches,
    card_rows,
    decoy_patch,
    index_patches,
    upright_patch,
)


def composed_shard(
    art: Art, lettering: Lettering, seed: int, count: int
) -> tuple[list[Scene], list[Patch], list[Patch]]:
    """`count` scenes; patches of indices, from them and from close-ups; patches of whole faces."""
    chance = Chance(seed)
    maker = SceneMaker(art, lettering, chance)
    scenes: list[Scene] = []
    patches: list[Patch] = []
    bodies: list[Patch] = []
    for _ in range(count):
        maker.renew()
        canvas = maker.scene()
        indices, cards = canvas.indices(), canvas.cards()
        shot = photograph(chance, canvas.picture, 0.85)
        if chance.odds(0.22):
            shot = chance.choice([blurred, blurred, depth_blurred])(
                shot, chance.scale(0.8, 2.4), chance
            )
        jpeg = compressed(shot, chance.randint(55, 95))
        scenes.append(Scene.of(jpeg, indices, cards, canvas.masks()))
        picture = decompressed(jpeg)
        patches += index_patches(picture, indices, chance)
        patches += _decoy(chance, picture, indices, cards)
        bodies += body_patches(
            picture,
            canvas.cards((FACE, OTHER)) + canvas.cards((BACK,))[:1] * chance.odds(0.2),
            chance,
        )
        canvas = maker.close_up()
        shot = photograph(chance, canvas.picture, max(0.7, len(canvas.picture) / 62))
        shot = decompressed(compressed(shot, chance.randint(35, 95)))
        patches += index_patches(shot, canvas.indices(), chance)
    return scenes, patches, bodies


def back_patches(art: Art, lettering: Lettering, seed: int, count: int) -> list[Patch]:
    """Patches of the box round a back, with the number of cards in it as their glyph."""
    chance = Chance(seed)
    maker = SceneMaker(art, lettering, chance)
    patches: list[Patch] = []
    for n in range(count):
        if n % 5 == 0:
            maker.renew()
        canvas = maker.backs()
        x, y, height, width, turn, *_, backs = with_doubles(card_rows(canvas.cards()))[-1]
        if width > 0.85 * height and chance.odds(0.3):
            turn += math.pi / 2  # the locator cannot tell the long side of a square
        up = np.array([math.cos(turn), math.sin(turn)]) * max(height, width) * BOX_AS_INDEX
        shot = photograph(chance, canvas.picture, 0.6, harsh=chance.odds(0.3))
        patches.append((upright_patch(Pyramid(shot), np.array([x, y]), up), int(backs), -1))
    return patches


def _decoy(
    chance: Chance, picture: Image, indices: list[IndexLabel], cards: list[CardLabel]
) -> list[Patch]:
    """An index upside down, a part of a card's body, or anywhere at all."""
    if indices and chance.odds(0.25):
        index = chance.choice(indices)
        return decoy_patch(picture, indices, index.centre, -index.up)
    if cards and chance.odds(0.7):
        a, b, _, d = chance.choice(cards).corners
        centre = a + (b - a) * chance.uniform(0.05, 0.95) + (d - a) * chance.uniform(0.1, 0.9)
        up = (a - d) * chance.uniform(0.15, 0.4) * chance.choice([1, -1])
        if centre.min() > 0 and centre.max() < len(picture):
            return decoy_patch(picture, indices, centre, up)
    turn = chance.uniform(0, 2 * math.pi)
    up = np.array([math.cos(turn), math.sin(turn)]) * chance.scale(14, 60)
    return decoy_patch(picture, indices, 128 + np.clip(chance.array(2) * 60, -110, 110), up)
