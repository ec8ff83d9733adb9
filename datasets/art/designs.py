"""Designer backs: pictures, emblems, bold geometry and suit signs, in any colours."""

import math

import cv2
import numpy as np

from datasets.art.cloths import texture
from datasets.art.lettering import Lettering
from datasets.art.material import CARD_SIZE, Art
from datasets.art.prints import HEIGHT, WIDTH, blend, plain, stamp
from datasets.chance import Chance, Colour, Image


def designer_back(art: Art, lettering: Lettering, chance: Chance) -> Image:
    """The design of a back, to its edges."""
    dark = chance.colour(value=(0.03, 0.25))
    ground = chance.choice([dark, chance.colour(saturation=(0.4, 1), value=(0.25, 0.95))])
    gold = chance.colour((0.08, 0.15), (0.4, 0.8), (0.6, 1))
    inks = [chance.choice([gold, (245, 245, 245), chance.colour()]), chance.colour(), ground]
    picture = texture(art, CARD_SIZE, chance) if chance.odds(0.25) else plain(ground)
    if chance.odds(0.12):  # one ink on bare paper, as advertisers print them
        inks = [ink := chance.choice([dark, chance.colour(value=(0.3, 0.9))]), ink, (245,) * 3]
        picture = plain(ink)
        blend(picture, plain(inks[2]), _marbling(chance))
    style = chance.choice(["emblem", "signs", "geometry", "geometry", "bands", "picture"])
    if style == "signs":
        _signs(picture, lettering, inks, chance)
    elif style == "geometry":
        _geometry(picture, inks, chance)
    elif style == "bands":
        _bands(picture, inks, chance)
    elif style == "picture":
        picture = texture(art, CARD_SIZE, chance)
        blots(picture, chance, 70)
    if style == "emblem" or chance.odds(0.3):
        _emblem(picture, lettering, inks[0], chance)
    if style != "picture" and chance.odds(0.75):
        picture[HEIGHT // 2 :] = picture[: HEIGHT // 2][::-1, ::-1]
    if chance.odds(0.35):
        edge = chance.randint(10, 34)
        corner = WIDTH - edge, HEIGHT - edge
        cv2.rectangle(picture, (edge, edge), corner, inks[0], chance.randint(1, 5))
    return picture


def spare_back(lettering: Lettering, chance: Chance) -> Image:
    """The design of a back with little on it: a wash of colour, a small motif, or a trade name."""
    dark, paper = chance.colour((0, 1), (0, 0.4), (0.05, 0.2)), (245, 245, 245)
    style = chance.choice(["matt", "wash", "motif", "name"])
    ink = chance.choice([dark, chance.colour(saturation=(0.4, 1), value=(0.3, 0.9))])
    picture = plain(dark if style == "matt" else paper if style == "motif" else ink)
    if style == "wash":
        tints = [chance.colour(saturation=(0.4, 1), value=(0.4, 1)) for _ in range(12)]
        corners = np.array(tints, np.uint8).reshape(4, 3, 3)[: chance.randint(2, 4)]
        picture = cv2.resize(corners[:, : chance.randint(1, 3)], CARD_SIZE)
    elif style == "motif":
        _motifs(picture, lettering, ink, chance)
    elif style == "name":
        half = chance.randint(22, 60)
        band = picture[:, 125 - half : 125 + half]
        band[:] = chance.choice([paper, paper, ink])
        word = "".join(chance.choices("ABCDEFGHIKLMNOPRSTUVW", k=chance.randint(4, 10)))
        mask = np.rot90(lettering.text(lettering.font(chance), word))
        colour = paper if tuple(band[0, 0]) == ink else ink
        stamp(picture, mask, (125 - half / 2, 40, 125 + half / 2, HEIGHT - 40), colour)
    sheen = cv2.resize(chance.array(3, 2), CARD_SIZE) * chance.scale(2, 16)
    return np.asarray(cv2.convertScaleAbs(picture + np.abs(sheen)[..., None]))


def _motifs(picture: Image, lettering: Lettering, ink: Colour, chance: Chance) -> None:
    """One small figure, repeated like wallpaper."""
    step = chance.randint(12, 48)
    figure = chance.choice([*chance.choice(lettering.signs).values(), _marbling(chance)[:60, :60]])
    side, stagger = step * chance.uniform(0.4, 0.9), chance.choice([0, step // 2])
    tile = picture[: 2 * step, :step].copy()
    for x, y in ((0, 0), (stagger, step), (stagger - step, step)):
        stamp(tile, figure, (x, y, x + side, y + side), ink)
    picture[:] = np.tile(tile, (HEIGHT // step, WIDTH // step + 1, 1))[:HEIGHT, :WIDTH]


def _marbling(chance: Chance) -> Image:
    grain = chance.randint(3, 24)
    noise = cv2.resize(chance.array(grain * 7 // 5, grain), CARD_SIZE, None, 0, 0, cv2.INTER_CUBIC)
    return np.asarray((noise > chance.uniform(0, 1.2)) * 255, np.uint8)


def blots(picture: Image, chance: Chance, spread: float) -> None:
    """Paint overlapping patches of colour about the middle."""
    for _ in range(chance.randint(2, 9)):
        middle = np.array([WIDTH, HEIGHT]) / 2 + chance.array(2) * spread
        corners = (middle + chance.array(chance.randint(3, 7), 2) * 38).astype(np.int32)
        cv2.fillPoly(picture, [cv2.convexHull(corners)], chance.colour(), cv2.LINE_AA)


def _signs(picture: Image, lettering: Lettering, inks: list[Colour], chance: Chance) -> None:
    signs, step = list(chance.choice(lettering.signs).values()), chance.randint(28, 75)
    for row, y in enumerate(range(8, HEIGHT, step)):
        for x in range(row % 2 * step // 2, WIDTH, step):
            box = x, y, x + step * 0.65, y + step * 0.72
            stamp(picture, chance.choice(signs), box, chance.choice(inks[:2]))


def _geometry(picture: Image, inks: list[Colour], chance: Chance) -> None:
    for _ in range(chance.randint(2, 22)):
        middle = chance.choice([125, chance.randrange(WIDTH)]), chance.randrange(HEIGHT // 2 + 1)
        axes = int(chance.scale(10, 130)), int(chance.scale(10, 130))
        turn, step = chance.choice([0, 45, chance.randrange(180)]), chance.choice([10, 60, 90, 120])
        corners = np.array(cv2.ellipse2Poly(middle, axes, turn, 0, 360, step), np.int32)
        weight = chance.choice([-1, -1, 2, 5])
        cv2.drawContours(picture, [corners], 0, chance.choice(inks), weight, cv2.LINE_AA)
    if chance.odds(0.6):
        picture[:, WIDTH // 2 :] = picture[:, : WIDTH // 2][:, ::-1]


def _bands(picture: Image, inks: list[Colour], chance: Chance) -> None:
    y, x = np.ogrid[:HEIGHT, :WIDTH]
    turn = chance.choice([0, math.pi / 2, chance.uniform(0, math.pi)])
    along = (x - 125) * math.cos(turn) + (y - 175) * math.sin(turn)
    along = np.hypot(x - 125, y - 175) if chance.odds(0.2) else np.abs(along)
    bands = (along / chance.scale(10, 110) + 0.5).astype(int) % chance.choice([2, 3])
    picture[:] = np.array([inks[2], *inks[:2]], np.uint8)[bands]


def _emblem(picture: Image, lettering: Lettering, ink: Colour, chance: Chance) -> None:
    word = "".join(chance.choices("ABCDEFGHIKLMNOPRSTUVW", k=chance.randint(1, 8)))
    sign = chance.choice(lettering.signs)[chance.choice("SSCDH")]
    mask = chance.choice([sign, lettering.text(lettering.font(chance), word)])
    half = chance.uniform(25, 95)
    tall, y = min(half * mask.shape[0] / mask.shape[1], 70), chance.choice([95, 175])
    stamp(picture, mask, (125 - half, y - tall, 125 + half, y + tall), ink)
