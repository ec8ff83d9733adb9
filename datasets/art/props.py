"""What lies on a table and is not a face: backs and clutter."""

import math
import string
from dataclasses import dataclass

import cv2
import numpy as np

from cheney.models.shapes import BACK
from datasets.art.cloths import cloth, texture
from datasets.art.designs import designer_back, spare_back
from datasets.art.lettering import Lettering
from datasets.art.material import CARD_SIZE, Art
from datasets.art.prints import HEIGHT, WIDTH, Print, blend, plain, rounded, stamp
from datasets.chance import Chance, Colour, Image

_CHARACTERS = string.digits * 2 + "AJQK" * 2 + string.ascii_letters
_BACK_HUES = ((-0.08, 0.03), (0.55, 0.68), (0, 1))
_KEY = rounded(40, 40, 5)


@dataclass
class PropMaker:
    """Makes backs and surroundings."""

    art: Art
    lettering: Lettering
    chance: Chance

    def back(self) -> Print:
        """A card back: bold, pale, or embossed in one dark colour."""
        chance, back = self.chance, self._printed_back()
        if chance.odds(0.13):
            ink = chance.uniform(0.3, 0.7)
            back.picture = cv2.convertScaleAbs(back.picture, alpha=ink, beta=250 * (1 - ink))
        elif chance.odds(0.06):
            ground = plain(chance.colour(saturation=(0, 0.3), value=(0.06, 0.2)))
            relief = cv2.merge([back.picture[..., 1]] * 3)
            back.picture = cv2.addWeighted(ground, 1, relief, chance.uniform(0.01, 0.08), -5)
        return back

    def _printed_back(self) -> Print:
        chance = self.chance
        if chance.odds(0.17):
            return Print(self._lattice(), BACK)
        if chance.odds(0.2):
            pattern = spare_back(self.lettering, chance)
            if chance.odds(0.5):
                return Print(pattern, BACK)
        elif chance.odds(0.36):
            pattern = designer_back(self.art, self.lettering, chance)
        elif chance.odds(0.55):
            picture = chance.choice(self.art.backs).copy()
            if chance.odds(0.5):
                picture = np.ascontiguousarray(picture[..., chance.sample(range(3), 3)])
            if chance.odds(0.75):
                return Print(picture, BACK)
            pattern = cv2.resize(picture[25:-25, 25:-25], CARD_SIZE)
        else:
            pattern = self._ornament()
        if chance.odds(0.25):
            self.word(pattern, chance.uniform(30, 70), chance.uniform(110, 200), 30, (255,) * 3)
        if chance.odds(0.68):
            edge = chance.randint(8, 24)
            paper = (250, 250, 250) if chance.odds(0.9) else chance.colour(value=(0, 0.3))
            inner = pattern[edge:-edge, edge:-edge]
            pattern = cv2.copyMakeBorder(
                inner, edge, edge, edge, edge, cv2.BORDER_CONSTANT, value=paper
            )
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

    def clutter(self, picture: Image) -> None:
        """Put a table's edge, print, keys, cables or chips on a cloth."""
        chance = self.chance
        height, width = picture.shape[:2]
        if chance.odds(0.3):
            mask = np.zeros((height, width), np.uint8)
            corner = chance.uniform(0, width), chance.uniform(0, height)
            sides = chance.scale(0.15, 2) * width, chance.scale(0.3, 2) * height
            outline = cv2.boxPoints((corner, sides, chance.uniform(0, 180))).astype(np.int32)
            blend(
                picture,
                cloth(self.art, (width, height), chance),
                cv2.fillPoly(mask, [outline], 255),
            )
        if chance.odds(0.17):
            self._keys_or_print(picture)
        if chance.odds(0.3):
            for _ in range(chance.randint(1, 5)):
                self.trinket(picture)

    def trinket(self, picture: Image) -> None:
        """A heap of chips or coins, a pen or a cable."""
        chance = self.chance
        height, width = picture.shape[:2]
        at = np.array([chance.randrange(width), chance.randrange(height)])
        if chance.odds(0.5):
            radius, colour = chance.scale(6, 40), chance.colour()
            for _ in range(chance.choice([1, 1, 3, 6, 12])):
                colour = chance.colour() if chance.odds(0.3) else colour
                self._chip(picture, at + chance.array(2) * radius * 1.6, radius, colour)
        else:
            axes = chance.randint(1, 90), chance.randint(30, 150)
            turn, thickness = chance.uniform(0, 360), chance.randint(1, 9)
            colour = chance.choice([chance.colour(), (235, 235, 235), (25, 25, 25)])
            cv2.ellipse(picture, at.tolist(), axes, turn, 0, 170, colour, thickness, cv2.LINE_AA)

    def _chip(self, picture: Image, at: Image, radius: float, colour: Colour) -> None:
        chance = self.chance
        x, y = at.astype(int).tolist()
        marks = (60, 40, 30) if min(colour) > 170 else (240, 240, 240)
        shadow = np.multiply(colour, 0.4).tolist()
        cv2.circle(picture, (x + 1, y + 1), int(radius), shadow, -1, cv2.LINE_AA)
        cv2.circle(picture, (x, y), int(radius), colour, -1, cv2.LINE_AA)
        for share, step, weight in ((0.86, chance.choice([45, 60]), 0.18), (0.6, 30, 0.04)):
            axes, thickness = (int(radius * share),) * 2, int(radius * weight) + 1
            for turn in range(chance.randrange(step), 360 * chance.odds(0.8), step):
                cv2.ellipse(picture, (x, y), axes, turn, 0, 14, marks, thickness, cv2.LINE_AA)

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
                self.word(sheet, chance.uniform(0, 40), y, step * 0.7, ink)
                continue
            for x in range(chance.randrange(step), width, step):
                stamp(sheet, _KEY, (x, y, x + step * 0.9, y + step * 0.9), paper)
                for line in chance.choice([(0.25,), (0.1, 0.5)]):
                    mask = self.lettering.text(font, chance.choice(_CHARACTERS + "#$%&*@<>"))
                    box = np.array([0.25, line, 0.5, line + 0.32]) * step + (x, y, x, y)
                    stamp(sheet, mask, (box[0], box[1], box[2], box[3]), ink)
        turn = cv2.getRotationMatrix2D((width / 2, height / 2), chance.gauss(0, 20), 1)
        picture[:] = cv2.warpAffine(sheet, turn, (width, height), borderMode=cv2.BORDER_REPLICATE)

    def word(self, picture: Image, x: float, y: float, height: float, colour: Colour) -> None:
        """Print some letters and digits."""
        font = self.lettering.font(self.chance)
        for _ in range(self.chance.randint(3, 12)):
            mask = self.lettering.text(font, self.chance.choice(_CHARACTERS))
            width = height * min(mask.shape[1] / mask.shape[0], 1.1)
            stamp(picture, mask, (x, y, x + width, y + height), colour)
            x += width + height * 0.12
