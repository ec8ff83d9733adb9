"""Everything on a table that is not a face: backs, cloths, clutter, other games."""

import math
import string
from dataclasses import dataclass

import cv2
import numpy as np

from cheney.models.shapes import BACK
from datasets.art import CARD_SIZE, Art
from datasets.chance import Chance, Colour, Image
from datasets.lettering import Lettering
from datasets.prints import HEIGHT, OTHER, WIDTH, Print, blend, plain, rounded, stamp

_CHARACTERS = string.digits * 2 + "AJQK" * 2 + string.ascii_letters
_BACK_HUES = ((-0.08, 0.03), (0.55, 0.68), (0, 1))
_KEY = rounded(40, 40, 5)


def texture(art: Art, size: tuple[int, int], chance: Chance) -> Image:
    """Any background, at any angle and scale."""
    source = chance.choice(art.backgrounds)
    middle = chance.uniform(0.3, 0.7) * source.shape[1], chance.uniform(0.3, 0.7) * len(source)
    warp = cv2.getRotationMatrix2D(middle, chance.uniform(0, 360), chance.scale(0.55, 2.5))
    warp[:, 2] += np.divide(size, 2) - middle
    picture = cv2.warpAffine(source, warp, size, borderMode=cv2.BORDER_REFLECT)
    return cv2.cvtColor(picture, cv2.COLOR_BGR2RGB) if chance.odds(0.15) else picture


@dataclass
class PropMaker:
    """Makes backs and surroundings."""

    art: Art
    lettering: Lettering
    chance: Chance

    def back(self) -> Print:
        """A card back, with or without a border."""
        chance = self.chance
        if chance.odds(0.2):
            return Print(self._lattice(), BACK)
        if chance.odds(0.5):
            picture = chance.choice(self.art.backs).copy()
            if chance.odds(0.5):
                picture = np.ascontiguousarray(picture[..., chance.sample(range(3), 3)])
            if chance.odds(0.75):
                return Print(picture, BACK)
            pattern = cv2.resize(picture[25:-25, 25:-25], CARD_SIZE)
        else:
            pattern = self._ornament()
        if chance.odds(0.25):
            self._word(pattern, chance.uniform(30, 70), chance.uniform(110, 200), 30, (255,) * 3)
        if chance.odds(0.75):
            edge = chance.randint(8, 24)
            paper = (250, 250, 250) if chance.odds(0.9) else chance.colour(value=(0, 0.3))
            inner = pattern[edge:-edge, edge:-edge]
            pattern = cv2.copyMakeBorder(inner, *[edge] * 4, cv2.BORDER_CONSTANT, value=paper)
        return Print(pattern, BACK)

    def _lattice(self) -> Image:
        """A borderless back, so fine that from afar it is one tint."""
        chance = self.chance
        y, x = np.ogrid[:HEIGHT, :WIDTH]
        pitch, slope = chance.scale(4, 22) / math.pi, chance.uniform(0.5, 1)
        weave = np.sin((x + y * slope) / pitch) * np.sin((x - y * slope) / pitch)
        lines = (np.abs(weave) < chance.uniform(0.05, 0.3)).astype(np.uint8) * 255
        picture = plain(chance.colour(chance.choice(_BACK_HUES), (0.5, 1), (0.35, 1)))
        blend(picture, plain((245, 245, 245)), cv2.blur(lines, (3, 3)))
        return picture

    def _ornament(self) -> Image:
        chance = self.chance
        if chance.odds(0.2):
            return texture(self.art, CARD_SIZE, chance)
        if chance.odds(0.5):
            grain = chance.randint(8, 60)
            quarter = cv2.resize(chance.array(grain * 7 // 5, grain), (125, 175), None, 0, 0, 2)
            quarter = (np.abs(quarter) < chance.uniform(0.1, 0.6)).astype(np.uint8) * 255
        else:
            quarter = cv2.cvtColor(texture(self.art, (125, 175), chance), cv2.COLOR_BGR2GRAY)
            quarter = cv2.LUT(
                cv2.equalizeHist(quarter), (np.arange(256) ** 3 >> 16).astype(np.uint8)
            )
        half = np.hstack([quarter, quarter[:, ::-1]])
        picture = plain(chance.colour(chance.choice(_BACK_HUES), (0.4, 1), (0.1, 0.85)))
        stamp(picture, np.vstack([half, half[::-1]]), (0, 0, WIDTH, HEIGHT), (245, 245, 245))
        for y in chance.choice([(), (175,), (105, 245)]):
            cv2.circle(picture, (125, y), 45, (245, 245, 245), chance.randint(2, 7))
        return picture

    def other_card(self) -> Print:
        """A card of another game, a note or a label: no rank with a suit sign under it."""
        chance = self.chance
        picture = plain((250, 250, 250) if chance.odds(0.75) else chance.colour())
        ink = chance.colour(saturation=(0.5, 1))
        style = chance.randrange(4)
        if style == 0:
            picture[14:-14, 14:-14], ink = ink, (250, 250, 250)
            cv2.ellipse(picture, (125, 175), (80, 135), 25, 0, 360, ink, chance.choice([-1, 7]))
        if style <= 1:
            mask = self.lettering.text(self.lettering.font(chance), chance.choice(_CHARACTERS))
            stamp(picture, mask, (85, 120, 165, 230), chance.colour())
            stamp(picture, mask, (24, 24, 56, 70), ink)
            stamp(picture, mask[::-1, ::-1], (194, 280, 226, 326), ink)
        elif style == 2:
            for y in chance.choice([(175,), (125, 225), (80, 175, 270)]):
                corners = np.int32(
                    cv2.ellipse2Poly((125, y), (85, 35), 0, 0, 360, chance.choice([10, 90]))
                )
                cv2.drawContours(picture, [np.asarray(corners)], 0, ink, chance.choice([-1, 5]))
        else:
            for y in range(20, 320, chance.randint(24, 60)):
                self._word(picture, 20, y, 18, (30, 30, 30))
            if chance.odds(0.6):
                picture[45:180, 22:-22] = texture(self.art, (WIDTH - 44, 135), chance)
        return Print(picture, OTHER)

    def cloth(self, size: tuple[int, int]) -> Image:
        """A bare table."""
        chance = self.chance
        picture = texture(self.art, size, chance)
        if chance.odds(0.4):
            white = chance.colour(saturation=(0, 0.08), value=(0.75, 1))
            colour = chance.choice([white, white, chance.colour(), chance.colour(value=(0, 0.25))])
            grain = chance.uniform(0, 0.25)
            picture = cv2.addWeighted(picture, grain, plain(colour, size), 1 - grain, 0)
        return picture

    def clutter(self, picture: Image) -> None:
        """Put a table's edge, print, keys, cables or chips on a cloth."""
        chance = self.chance
        height, width = picture.shape[:2]
        if chance.odds(0.2):
            mask = np.zeros((height, width), np.uint8)
            corner = chance.uniform(0, width), chance.uniform(0, height)
            sides = chance.scale(0.15, 2) * width, chance.scale(0.3, 2) * height
            outline = cv2.boxPoints((corner, sides, chance.uniform(0, 180))).astype(np.int32)
            blend(picture, self.cloth((width, height)), cv2.fillPoly(mask, [outline], 255))
        if chance.odds(0.17):
            self._keys_or_print(picture)
        if chance.odds(0.2):
            for _ in range(chance.randint(1, 5)):
                self.trinket(picture)

    def trinket(self, picture: Image) -> None:
        """A chip, a pen or a cable."""
        chance = self.chance
        height, width = picture.shape[:2]
        at, colour = (chance.randrange(width), chance.randrange(height)), chance.colour()
        if chance.odds(0.5):
            radius = chance.randint(6, 30)
            cv2.circle(picture, at, radius, colour, -1, cv2.LINE_AA)
            for turn in range(0, 360, chance.choice([45, 60, 360])):
                axes = (radius * 5 // 6,) * 2
                cv2.ellipse(picture, at, axes, turn, 0, 20, (240, 240, 240), radius // 4 + 1)
        else:
            axes = chance.randint(1, 90), chance.randint(30, 150)
            turn, thickness = chance.uniform(0, 360), chance.randint(1, 6)
            cv2.ellipse(picture, at, axes, turn, 0, 170, colour, thickness, cv2.LINE_AA)

    def _keys_or_print(self, picture: Image) -> None:
        chance = self.chance
        height, width = picture.shape[:2]
        step = int(chance.scale(14, 60))
        pale, dark = chance.colour((0, 1), (0, 0.2), (0.7, 1)), chance.colour(value=(0, 0.3))
        paper, ink = chance.choice([(pale, dark), (pale, chance.colour()), (dark, pale)])
        sheet, keys, font = picture.copy(), chance.odds(0.5), self.lettering.font(chance)
        if not keys and chance.odds(0.7):
            sheet[:] = paper
        for y in range(chance.randrange(height // 2), height, step)[:7]:
            if not keys:
                self._word(sheet, chance.uniform(0, 40), y, step * 0.7, ink)
                continue
            for x in range(chance.randrange(step), width, step):
                stamp(sheet, _KEY, (x, y, x + step * 0.9, y + step * 0.9), paper)
                for line in chance.choice([(0.25,), (0.1, 0.5)]):
                    mask = self.lettering.text(font, chance.choice(_CHARACTERS + "#$%&*@<>"))
                    box = np.array([0.25, line, 0.5, line + 0.32]) * step + (x, y, x, y)
                    stamp(sheet, mask, (box[0], box[1], box[2], box[3]), ink)
        turn = cv2.getRotationMatrix2D((width / 2, height / 2), chance.gauss(0, 20), 1)
        picture[:] = cv2.warpAffine(sheet, turn, (width, height), borderMode=cv2.BORDER_REPLICATE)

    def _word(self, picture: Image, x: float, y: float, height: float, colour: Colour) -> None:
        font = self.lettering.font(self.chance)
        for _ in range(self.chance.randint(3, 12)):
            mask = self.lettering.text(font, self.chance.choice(_CHARACTERS))
            width = height * min(mask.shape[1] / mask.shape[0], 1.1)
            stamp(picture, mask, (x, y, x + width, y + height), colour)
            x += width + height * 0.12
