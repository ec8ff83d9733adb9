"""A hand that holds a fan: fingers behind the cards, and a thumb on their faces."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from datasets.art.material import Art
from datasets.art.prints import blend, plain
from datasets.chance import Chance, Image

Layer = tuple[Image, Image]
"""Paint and its mask."""


@dataclass(frozen=True)
class Grip:
    """The two layers of a hand, between which the cards go."""

    behind: Layer
    thumb: Layer


def grip(
    art: Art, size: tuple[int, int], tip: Image, card_height: float, turn: float, chance: Chance
) -> Grip:
    """A left or a right hand with its thumb's tip at a point. `turn` leads to the wrist."""
    skin = _skin(art, size, chance)
    down = np.array([math.cos(turn), math.sin(turn)]) * card_height
    aside = down[::-1] * (1, -1) * chance.choice([-1, 1])

    def limb(start: Image, end: Image, thickness: float) -> Image:
        ends = [(int(x), int(y)) for x, y in (start, end)]
        width = max(2, int(thickness * card_height))
        return cv2.line(np.zeros(size[::-1], np.uint8), ends[0], ends[1], 255, width, cv2.LINE_AA)

    palm = tip + down * chance.uniform(0.7, 0.95) + aside * chance.uniform(0, 0.25)
    reach, slope = chance.uniform(0.3, 0.95), chance.uniform(0.1, 0.75)
    knuckles = [palm + down * (0.19 * n - 0.35) for n in range(4)]
    fingers = [
        limb(at, at - aside * reach * chance.uniform(0.8, 1.1) - down * slope * 0.8**n, 0.21)
        for n, at in enumerate(knuckles)
    ]
    forearm = limb(palm, palm + (down + aside * chance.uniform(0, 0.8)) * 9, 0.72)
    behind = _modelled(skin, [*fingers, forearm], card_height, chance)

    joint = tip + down * 0.3 + aside * chance.gauss(0.05, 0.05)
    shape = limb(tip, joint, chance.uniform(0.19, 0.27)) | limb(joint, palm, 0.29)
    paint, mask = _modelled(skin, [shape | limb(palm, palm + down * 0.2, 0.6)], card_height, chance)
    nail = limb(tip, tip + (joint - tip) * 0.25, 0.13) // chance.randint(2, 6)
    colour = chance.colour() if chance.odds(0.1) else (190, 195, 235)
    blend(paint, plain(colour, size), nail)
    return Grip(behind, (paint, mask))


def band(
    art: Art, size: tuple[int, int], centre: Image, width: float, turn: float, chance: Chance
) -> Layer:
    """A finger or a forearm that crosses a point, or ends just past it. Some have no shading."""
    way = np.array([math.cos(turn), math.sin(turn)])
    start = centre - way * (width * chance.uniform(0, 0.6) if chance.odds(0.5) else 2000)
    ends = [(int(x), int(y)) for x, y in (start, centre + way * 2000)]
    mask = cv2.line(np.zeros(size[::-1], np.uint8), ends[0], ends[1], 255, int(width), cv2.LINE_AA)
    if chance.odds(0.25):
        return plain(chance.colour((0.01, 0.1), (0.2, 0.6), (0.3, 0.98)), size), mask
    skin = plain(chance.colour(), size) if chance.odds(0.2) else _skin(art, size, chance)
    return _modelled(skin, [mask], 3 * width, chance)


def _skin(art: Art, size: tuple[int, int], chance: Chance) -> Image:
    """A patch of a photographed hand, enlarged, under a tint of any complexion."""
    hand = chance.choice(art.hands)
    y, x = len(hand) * 2 // 3, hand.shape[1] // 2
    patch = cv2.resize(hand[y - 12 : y + 12, x - 12 : x + 12, :3], size)
    tint = plain(chance.colour((0.01, 0.1), (0.2, 0.6), (0.3, 0.98)), size)
    share = chance.uniform(0.1, 0.7)
    return cv2.addWeighted(patch, share, tint, 1 - share, 0)


def _modelled(skin: Image, limbs: list[Image], card_height: float, chance: Chance) -> Layer:
    """Limbs, the last on top, each rounded by a shade at its rim that is deeper on one side."""
    paint, mask = skin.copy(), np.zeros_like(limbs[0])
    reach, depth = max(3, int(card_height * chance.uniform(0.08, 0.2))), chance.uniform(0.3, 0.9)
    light = chance.randrange(reach), chance.randrange(reach)
    for limb in limbs:
        lit = cv2.blur(limb, (reach, reach), anchor=light)
        shade = cv2.convertScaleAbs(lit, alpha=depth, beta=255 * (1 - depth))
        blend(paint, cv2.multiply(skin, cv2.merge([shade] * 3), scale=1 / 255), limb)
        mask |= limb
    return paint, mask
