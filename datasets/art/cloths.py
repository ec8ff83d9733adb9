"""Bare tables and floors."""

import cv2
import numpy as np

from datasets.art.material import Art
from datasets.art.prints import blend, plain
from datasets.chance import Chance, Colour, Image

_WOOD_OR_SKIN = (0.01, 0.12), (0.2, 0.75), (0.15, 0.95)


def texture(art: Art, size: tuple[int, int], chance: Chance) -> Image:
    """Any background, at any angle and scale."""
    source = chance.choice(art.backgrounds)
    middle = chance.uniform(0.3, 0.7) * source.shape[1], chance.uniform(0.3, 0.7) * len(source)
    warp = cv2.getRotationMatrix2D(middle, chance.uniform(0, 360), chance.scale(0.55, 2.5))
    warp[:, 2] += np.divide(size, 2) - middle
    picture = cv2.warpAffine(source, warp, size, borderMode=cv2.BORDER_REFLECT)
    return cv2.cvtColor(picture, cv2.COLOR_BGR2RGB) if chance.odds(0.15) else picture


def cloth(art: Art, size: tuple[int, int], chance: Chance) -> Image:
    """A table, perhaps with the sheen of a lamp on it."""
    kinds = [texture, _smooth, _woven, _boards, _patterned]
    picture = chance.choices(kinds, [34, 32, 12, 11, 11])[0](art, size, chance)
    if chance.odds(0.25):
        sheen = np.clip(chance.array(3, 3) * 60, 0, 150).astype(np.uint8)
        lamp = chance.colour((0.03, 0.15), (0, 0.5), (0.8, 1))
        blend(picture, plain(lamp, size), cv2.resize(sheen, size, None, 0, 0, cv2.INTER_CUBIC))
    return picture


def bold_print(picture: Image, chance: Chance) -> None:
    """Print shapes as large as a card on a table, with smooth or jagged edges."""
    size = picture.shape[1], picture.shape[0]
    for _ in range(chance.randint(1, 2)):
        coarse, fine = (
            cv2.resize(chance.array(grain, grain), size, None, 0, 0, cv2.INTER_CUBIC)
            for grain in (chance.randint(3, 7), chance.randint(14, 36))
        )
        shapes = coarse + fine * chance.choice([0, 0.1, 0.25]) > chance.uniform(-0.2, 0.8)
        dark, pale = chance.colour(value=(0.03, 0.25)), chance.colour((0, 1), (0, 0.4), (0.6, 1))
        ink = plain(chance.choice([dark, pale, chance.colour()]), size)
        blend(picture, ink, (shapes * chance.randint(200, 255)).astype(np.uint8))


def _smooth(art: Art, size: tuple[int, int], chance: Chance) -> Image:
    white = chance.colour(saturation=(0, 0.08), value=(0.75, 1))
    wood, dark = chance.colour(*_WOOD_OR_SKIN), chance.colour(value=(0, 0.25))
    colour = chance.choice([white, white, wood, wood, dark, chance.colour()])
    grain = chance.uniform(0, 0.25)
    return cv2.addWeighted(texture(art, size, chance), grain, plain(colour, size), 1 - grain, 0)


def _woven(art: Art, size: tuple[int, int], chance: Chance) -> Image:
    """Tweed, linen or gingham: as busy as a back, but with no edge."""
    y, x = np.ogrid[:256, :256]
    pitch = chance.scale(0.5, 5)
    threads = (np.sin(x / pitch) + np.sin(y / pitch)) * chance.choice([0, 0.4, 1])
    speckle = chance.array(256, 256) * chance.uniform(0.2, 1.2)
    shade = np.exp((threads + speckle) * chance.uniform(0.08, 0.4))
    return _tinted(shade, chance.colour(saturation=(0, 0.7), value=(0.2, 0.8)), size, chance)


def _patterned(art: Art, size: tuple[int, int], chance: Chance) -> Image:
    """Tartan, or a bold print whose shapes may have the colour of skin or of a card."""
    colours = [chance.colour(), chance.colour(), chance.colour(*_WOOD_OR_SKIN), (235, 235, 235)]
    palette = np.array(chance.sample(colours, chance.randint(2, 4)), np.uint8)
    if chance.odds(0.5):
        threads = np.repeat(chance.choices(palette, k=8), chance.choices([2, 5, 14, 26], k=8), 0)
        tile = threads[:, None] // 2 + threads // 2
    else:
        tile = np.tile(palette[0], (128, 128, 1))
        for _ in range(chance.randint(3, 14)):
            middle = chance.uniform(20, 108), chance.uniform(20, 108)
            shape = middle, (chance.scale(8, 60), chance.scale(8, 60)), chance.uniform(0, 180)
            cv2.ellipse(tile, shape, chance.choice(palette).tolist(), -1, cv2.LINE_AA)
    turn = chance.choice([0, 45, chance.uniform(0, 90)]) + chance.gauss(0, 3)
    warp = cv2.getRotationMatrix2D((0, 0), turn, chance.scale(0.5, 2))
    return cv2.warpAffine(tile, warp, size, borderMode=cv2.BORDER_WRAP)


def _boards(art: Art, size: tuple[int, int], chance: Chance) -> Image:
    """Parquet, planks or tiles: rectangles that are no cards."""
    rows, columns = chance.randint(4, 32), chance.randint(2, 6)
    shade: Image = cv2.resize(
        chance.array(rows, columns), (256, 256), None, 0, 0, cv2.INTER_NEAREST
    )
    shade += cv2.resize(chance.array(chance.randint(60, 256), 12), (256, 256)) * chance.random()
    joints = np.arange(256) * np.array([[rows], [columns]]) % 256 < [[rows], [columns]]
    shade -= (joints[0][:, None] | joints[1]) * chance.uniform(0, 4)
    colour = chance.colour(*_WOOD_OR_SKIN) if chance.odds(0.75) else chance.colour()
    return _tinted(np.exp(shade * chance.uniform(0.05, 0.22)), colour, size, chance)


def _tinted(shade: Image, colour: Colour, size: tuple[int, int], chance: Chance) -> Image:
    turn = chance.choice([0, 90, chance.uniform(0, 360)]) + chance.gauss(0, 3)
    warp = cv2.getRotationMatrix2D((128, 128), turn, chance.scale(0.8, 2))
    turned = cv2.warpAffine(shade.astype(np.float32), warp, size, borderMode=cv2.BORDER_WRAP)
    return cv2.convertScaleAbs(turned[..., None] * np.array(colour, np.float32))
