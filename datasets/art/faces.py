"""Card faces: as their decks print them, or with new indices, pips and colours."""

import string
from dataclasses import dataclass

import cv2
import numpy as np

from cheney.models.shapes import FACE, GLYPHS, SUITS
from datasets.art.jokers import joker
from datasets.art.lettering import Lettering
from datasets.art.material import Art, Deck
from datasets.art.prints import HEIGHT, WIDTH, Box, Print, centred, plain, print_corners, stamp
from datasets.chance import Chance, Colour, Image

RANKS = GLYPHS[:13]
_FOREIGN = {"A": ("1", "1", "E"), "J": ("B", "V", "V", "Kn"), "Q": ("D",), "K": ("R", "R", "H")}
_SIDES = {4: 2, 5: 2, 6: 3, 7: 3, 8: 3, 9: 4, 10: 4}
_MIDDLES = {
    **{1: (0.5,), 2: (0, 1), 3: (0, 0.5, 1), 5: (0.5,)},
    **{7: (0.25,), 8: (0.25, 0.75), 9: (0.5,), 10: (1 / 6, 5 / 6)},
}


def printed_face(deck: Deck, rank: str, suit: str, whiten: bool = False) -> Print:
    """A card just as its deck has it."""
    picture = deck.ink(rank + suit) if whiten else deck.picture(rank + suit)
    glyph = GLYPHS.index(deck.glyph(rank))
    return Print(picture, FACE, deck.index_box, deck.indices, glyph, SUITS.index(suit))


@dataclass
class FaceMaker:
    """Makes faces of decks that could exist."""

    art: Art
    lettering: Lettering
    chance: Chance

    def face(self) -> Print:
        """Any face."""
        chance = self.chance
        if chance.odds(0.08):
            return joker(self.art, self.lettering, self._ink_colour(chance.choice("SSH")), chance)
        rank, suit = chance.choice([*RANKS, *"AJQK"]), chance.choice(SUITS)
        deck = chance.choices(self.art.decks, [4 if d.scanned else 1 for d in self.art.decks])[0]
        if chance.odds(0.38):
            face = printed_face(deck, rank, suit, whiten=chance.odds(0.5))
        else:
            face = self._redrawn(deck, rank, suit)
        if chance.odds(0.07):
            face.picture = self._on_black(face.picture, suit)
        return face

    def _redrawn(self, deck: Deck, rank: str, suit: str) -> Print:
        chance = self.chance
        glyph = chance.choice(_FOREIGN[rank]) if rank in _FOREIGN and chance.odds(0.4) else rank
        jumbo = chance.odds(0.18)
        height = HEIGHT * (chance.uniform(0.26, 0.4) if jumbo else chance.uniform(0.11, 0.25))
        width = min(height * chance.uniform(0.28, 0.54), WIDTH * 0.24)
        left, top = chance.uniform(5, 16), chance.uniform(9, 24)
        box = left, top, left + width, top + height
        colour = self._ink_colour(suit)
        sign = chance.choice(self.lettering.signs)[suit]

        margin = box[2] + chance.uniform(1, 10)
        if rank in "JQK" or chance.odds(0.45):
            picture = self._borrowed_body(deck, rank + suit, margin)
        else:
            picture = self._pips(RANKS.index(rank) + 1, sign, colour, margin)
        if jumbo and chance.odds(0.6):
            if chance.odds(0.4):
                picture[45:-45, int(margin) : -int(margin)] &= np.array((190, 245, 255), np.uint8)
            corner = WIDTH - int(margin), HEIGHT - 45
            cv2.rectangle(picture, (int(margin), 45), corner, chance.colour(value=(0, 0.6)), 1)

        index = self._index(glyph, sign, width / height)
        indices = 4 if chance.odds(0.35) else 2
        if rank in "JQK" and chance.odds(0.3):
            self._name(picture, box, colour)
        spread = width * (chance.uniform(0, 0.2) if len(glyph) > 1 else 0)
        wide = max(left - spread, 2), top, box[2] + spread, box[3]
        print_corners(picture, index, wide, colour, indices)
        return Print(picture, FACE, wide, indices, GLYPHS.index(glyph), SUITS.index(suit))

    def _name(self, picture: Image, index: Box, colour: Colour) -> None:
        """Run a court card's name down from its right-hand corners, as French decks do."""
        chance = self.chance
        name = "".join(chance.choices(string.ascii_uppercase, k=chance.randint(4, 8)))
        mask = np.rot90(
            self.lettering.text(self.lettering.font(chance), name), chance.choice([1, 3])
        )
        left, _, right, bottom = index
        width, top = min(right - left, 16), bottom + chance.uniform(4, 14)
        box = WIDTH - right, top, WIDTH - right + width, top + chance.uniform(40, 75)
        print_corners(picture, mask, box, chance.choice([colour, (40, 40, 40)]), 2)

    def _index(self, glyph: str, sign: Image, aspect: float) -> Image:
        chance = self.chance
        index = np.zeros((160, round(160 * aspect), 3), np.uint8)
        width = index.shape[1]
        foot = 160 * chance.uniform(0.46, 0.62)
        mask = self.lettering.rank(chance, glyph)
        natural = foot * mask.shape[1] / mask.shape[0]
        half = min(width, natural * chance.uniform(0.75, 1.25)) / 2
        stamp(index, mask, (width / 2 - half, 0, width / 2 + half, foot), (255, 255, 255))
        if chance.odds(0.45) and index[: int(foot), :, 0].mean() < 110:
            index[:] = cv2.dilate(index, np.ones((chance.randint(2, 5),) * 2, np.uint8))
        top = foot + 160 * chance.uniform(0.02, 0.12)
        half = min(width, (160 - top) * chance.uniform(0.68, 1.05)) / 2
        stamp(index, sign, (width / 2 - half, top, width / 2 + half, 160), (255, 255, 255))
        return index[..., 0]

    def _ink_colour(self, suit: str) -> Colour:
        chance = self.chance
        if suit in "CD" and chance.odds(0.09):  # four-colour decks
            hue = chance.choice([(0.3, 0.42), (0.58, 0.66)] if suit == "C" else [(0.55, 0.66)] * 2)
            hue = (0.05, 0.13) if suit == "D" and chance.odds(0.3) else hue
            return chance.colour(hue, (0.7, 1), (0.45, 0.85))
        if suit in "DH":
            return chance.colour((-0.04, 0.03), (0.7, 1), (0.55, 0.95))
        return chance.colour(saturation=(0, 0.3), value=(0, 0.22))

    def _borrowed_body(self, deck: Deck, name: str, margin: float) -> Image:
        body = deck.ink(name).copy()
        _, _, right, bottom = deck.index_box
        for view in [body, body[::-1, ::-1], body[:, ::-1], body[::-1]][: deck.indices]:
            view[: bottom + 3, : right + 2] = 255
        width = int(min(WIDTH, WIDTH * (WIDTH - 2 * margin) / (WIDTH - 2 * right)))
        height = int(HEIGHT * self.chance.uniform(max(0.75, width / WIDTH - 0.05), 1))
        body = cv2.resize(body[6:-6, 6:-6], (width - 12, height - 12), interpolation=cv2.INTER_AREA)
        return centred(body[:, ::-1] if self.chance.odds(0.3) else body)

    def _pips(self, count: int, sign: Image, colour: Colour, margin: float) -> Image:
        chance = self.chance
        picture = plain((255, 255, 255))
        width = (WIDTH - 2 * margin) * chance.uniform(0.24, 0.36)
        height = min(width * chance.uniform(1, 1.3), 64)
        side, top = margin + width / 2, chance.uniform(22, 55) + height / 2
        if count == 1:
            width, height = np.multiply((width, height), chance.uniform(1, 2.6))
        rows = np.linspace(0, 1, _SIDES.get(count, 0))
        places = [(x, y) for x in (side, WIDTH - side) for y in rows]
        for x, share in places + [(WIDTH / 2, y) for y in _MIDDLES.get(count, ())]:
            y = top + share * (HEIGHT - 2 * top)
            box = x - width / 2, y - height / 2, x + width / 2, y + height / 2
            stamp(picture, sign if share <= 0.5 else sign[::-1], box, colour)
        return picture

    def _on_black(self, picture: Image, suit: str) -> Image:
        chance = self.chance
        gold = chance.colour((0.08, 0.15), (0.45, 0.9), (0.65, 1))
        red = chance.colour((-0.03, 0.03), (0.6, 1), (0.7, 1))
        silver = chance.colour(saturation=(0, 0.12), value=(0.65, 1))
        ink = chance.choice([gold, gold, red]) if suit in "DH" else silver
        dark = plain(chance.colour(saturation=(0, 0.3), value=(0.04, 0.22)))
        light = cv2.min(cv2.min(picture[..., 0], picture[..., 1]), picture[..., 2])
        density = np.clip((np.percentile(light[::8, ::8], 85) - light) * 1.6, 0, 255)
        stamp(dark, density.astype(np.uint8), (0, 0, WIDTH, HEIGHT), ink)
        return dark
