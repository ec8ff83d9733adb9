"""Jokers: as their decks print them, and redrawn with any kind of corner or with none."""

import cv2
import numpy as np

from cheney.models.shapes import FACE, JOKER_GLYPH
from datasets.art.designs import designer_back
from datasets.art.lettering import Lettering
from datasets.art.material import Art
from datasets.art.prints import HEIGHT, WIDTH, Print, blend, centred, plain, print_corners, stamp
from datasets.chance import Chance, Colour, Image

_WHITE = (255, 255, 255)
_WORDS = ["JOKER"] * 6 + ["JOLLY", "Joker", "Joker", "★JOKER", "★", "✪", "✪"]


def joker(art: Art, lettering: Lettering, colour: Colour, chance: Chance) -> Print:
    """Any joker."""
    deck = chance.choice([deck for deck in art.decks if deck.has_jokers])
    printed = deck.ink(chance.choice(["JK1", "JK2"]))
    if chance.odds(0.15):
        return Print(printed, FACE, (6, 10, 44, 90), 4, JOKER_GLYPH, vague=True)
    font, badged = lettering.font(chance), chance.odds(0.18)
    picture = centred(_badge(art, lettering, chance) if badged else _figure(printed, chance))
    has_index = chance.odds(0.66)
    if chance.odds(0.2 if has_index else 0.65) or (badged and not has_index):
        title = lettering.text(font, chance.choice(["JOKER", "Joker", "JOLLY JOKER", "The Joker"]))
        half, top, tall = chance.uniform(40, 80), chance.uniform(14, 30), chance.uniform(18, 40)
        upper = 125 - half, top, 125 + half, top + tall
        lower = 125 - half, HEIGHT - top - tall, 125 + half, HEIGHT - top
        both = [(title, upper), (title[::-1, ::-1], lower)]
        for mask, box in chance.choice([both, both[:1], [(title, lower)]]):
            stamp(picture, mask, box, colour)
    if chance.odds(0.2):
        cv2.rectangle(picture, (42, 45), (WIDTH - 42, HEIGHT - 45), colour, 1)
    if not has_index:
        if chance.odds(0.4):
            side, inset = chance.uniform(18, 32), chance.uniform(8, 16)
            box = inset, inset, inset + side, inset + side
            print_corners(picture, _rosette(chance), box, colour, chance.choice([2, 4]))
        return Print(picture, FACE, glyph=JOKER_GLYPH)

    left, top, width = chance.uniform(7, 16), chance.uniform(12, 24), chance.uniform(11, 29)
    word, length = _word(lettering, font, chance), width * chance.uniform(4.5, 6.5)
    indices = 4 if chance.odds(0.2) else 2
    if chance.odds(0.15):  # small, widely spaced and faint
        width, word = chance.uniform(7, 12), word // chance.randint(1, 2)
    print_corners(picture, word, (left, top, left + width, top + length), colour, indices)
    return Print(picture, FACE, (left, top, left + width, top + 75), indices, JOKER_GLYPH)


def _figure(printed: Image, chance: Chance) -> Image:
    """A joker's figure, bent and recoloured so that few are alike."""
    size = chance.randint(110, 175), chance.randint(170, 280)
    figure = cv2.resize(printed[40:-40, 42:-42], size)
    bend = cv2.resize(chance.array(5, 4, 2) * chance.uniform(0, 16), size, None, 0, 0, 2)
    bend += np.dstack(np.meshgrid(*map(np.arange, size)))
    figure = cv2.remap(figure, bend[..., 0], bend[..., 1], cv2.INTER_LINEAR, borderValue=_WHITE)
    if chance.odds(0.4):
        stain = cv2.resize(chance.array(7, 5, 3) * 70 + 90, size).clip(0, 255)
        ink = 1 - figure.min(axis=2, keepdims=True) / 255
        figure = (255 - ink * (255 - stain)).astype(np.uint8)
    return figure[:, :: chance.choice([1, -1]), chance.choices(range(3), k=3)]


def _badge(art: Art, lettering: Lettering, chance: Chance) -> Image:
    """What a designer's deck has for a figure: a shield or a disc with a pattern in it."""
    side = chance.randint(80, 170)
    pattern = cv2.resize(designer_back(art, lettering, chance), (side, side))
    turn, step = chance.choice([30, 45, 90]), chance.choice([10, 60, 72, 90])
    corners = cv2.ellipse2Poly((side // 2,) * 2, (side // 2,) * 2, turn, 0, 360, step)
    mask = cv2.fillConvexPoly(np.zeros((side, side), np.uint8), np.array(corners), 255, cv2.LINE_AA)
    badge = plain(_WHITE, (side, side))
    blend(badge, pattern[..., chance.choices(range(3), k=3)], mask)
    return badge


def _rosette(chance: Chance) -> Image:
    y, x = np.mgrid[-32:32, -32:32] + 0.5
    petals = np.cos(np.arctan2(y, x) * chance.randint(4, 8)) + np.cos(np.hypot(x, y) / 3)
    return np.asarray(((np.hypot(x, y) < 31) & (petals < chance.random())) * 255, np.uint8)


def _word(lettering: Lettering, font: str, chance: Chance) -> Image:
    """The mask of what runs down from the corner."""
    if chance.odds(0.17):
        sideways = np.rot90(lettering.text(font, chance.choice(_WORDS[:8])), chance.choice([1, 3]))
        return np.ascontiguousarray(sideways)
    word, letters = np.zeros((200, 32, 3), np.uint8), chance.choice(_WORDS)
    step, top = 200 / max(len(letters), 5), 0.0
    initial = chance.uniform(1.2, 1.8) if len(letters) > 1 and chance.odds(0.3) else 1
    for n, letter in enumerate(letters):
        mask = _STARS[letter] if letter in _STARS else lettering.text(font, letter)
        tall = step * (1 - (initial - 1) / (len(letters) - 1) if n else initial)
        inset = 6 if n and initial > 1 else 2
        stamp(word, mask, (inset, top, 32 - inset, top + 0.85 * tall), _WHITE)
        top += tall
    return np.ascontiguousarray(word[..., 0])


def _stars() -> dict[str, Image]:
    turns = np.arange(10) * np.pi / 5
    points = 32 + np.tile([30, 12], 5)[:, None] * np.column_stack([np.sin(turns), -np.cos(turns)])
    star = cv2.fillPoly(np.zeros((64, 64), np.uint8), [points.astype(np.int32)], 255)
    return {
        "★": star,
        "✪": cv2.subtract(cv2.circle(np.zeros_like(star), (32, 32), 31, 255, -1), star),
    }


_STARS = _stars()
