"""Parts of rows and fans as the checker sees them, half of them with a face nearly out of sight."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from cheney.models.shapes import CHECKED_CARD, CHECKED_FAN, SUITS
from cheney.vision.geometry import CARD_MM
from datasets.art.arms import arm
from datasets.art.belongings import belonging
from datasets.art.cloths import bold_print, cloth, texture
from datasets.art.faces import RANKS, FaceMaker, printed_face
from datasets.art.grips import band, grip
from datasets.art.lettering import Lettering
from datasets.art.material import Art
from datasets.art.other_games import other_card
from datasets.art.prints import HEIGHT, OTHER, Print, plain
from datasets.art.props import PropMaker
from datasets.chance import Chance, Image
from datasets.scenes.blur import blurred
from datasets.scenes.camera import compressed, decompressed, photograph
from datasets.scenes.canvas import BEYOND, TABLE, UNKNOWN, Canvas, placed_at, project
from datasets.scenes.layouts import Place
from datasets.scenes.views import room

VIEW_SIZE = 320, 224
"""Wide enough to compare what lies at a row's end with the cloth round it."""
_MM = 1 / CARD_MM


@dataclass(frozen=True)
class RowView:
    """A view, and the truth about it."""

    picture: Image
    canvas: Canvas
    hidden: Print | None
    """The card that is nearly out of sight."""


class RowMaker:
    """Composes views from a stock of prints that it keeps renewing."""

    def __init__(self, art: Art, lettering: Lettering, chance: Chance) -> None:
        self._art, self._chance = art, chance
        self._face_maker = FaceMaker(art, lettering, chance)
        self._props = PropMaker(art, lettering, chance)
        self._faces = [self._face_maker.face() for _ in range(60)]
        self._things = [self._thing() for _ in range(40)]

    def view(self) -> RowView:
        """Part of a fan, the middle of a row, or a row's end."""
        chance = self._chance
        self._faces[chance.randrange(len(self._faces))] = self._face_maker.face()
        if chance.odds(0.4):
            self._things[chance.randrange(len(self._things))] = self._thing()
        kinds = self._of_fan, self._of_crossed_fan, self._of_row, self._of_end
        make = chance.choices(kinds, [30, 22, 14, 34])[0]
        cards = self._deal()
        if chance.odds(0.3 if make in kinds[2:] else 0.06):
            back = self._props.back()  # its white border is no strip of a face under it
            cards[1:] = [replace(back) if chance.odds(0.6) else card for card in cards[1:]]
        width = chance.uniform(0.64, 0.73) if chance.odds(0.85) else chance.uniform(0.54, 0.8)
        return make(cards, width, _squash(chance))

    def _of_fan(self, cards: list[Print], width: float, squash: Image) -> RowView:
        chance = self._chance
        places, hidden = _fan(cards, chance), cards[0] if chance.odds(0.5) else None
        centre = chance.choice(places)
        if hidden:
            at, centre = (_slipped if chance.odds(0.9) else _tucked)(places, hidden, chance)
            places.insert(at, centre)
            cards.insert(at, cards.pop(0))
        spot = (0.1, 0.3) if chance.odds(0.8) else (chance.random(), chance.random())
        focus = project(placed_at(centre, width), np.array(spot))[0]
        focus += chance.array(2) * (0.2, 0.13)
        tall = CHECKED_FAN if chance.odds(0.88) else CHECKED_CARD
        view = _nearly_level(focus, tall, chance)
        canvas = self._fanned(view, tall, places, cards, width)
        return self._filmed(canvas, squash * CHECKED_CARD / tall, hidden)

    def _of_crossed_fan(self, cards: list[Print], width: float, squash: Image) -> RowView:
        """A fan with a limb or the picture's edge across it, which may hide one card's index."""
        chance = self._chance
        places = _fan(cards, chance, count := chance.choice([4, 5]))
        at = chance.choice([0, count - 1, count - 1, chance.randrange(count)])
        hidden = cards[at] if chance.odds(0.5) else None
        onto = placed_at(places[at], width)
        focus = project(onto, np.array([chance.uniform(0, 0.8), chance.uniform(0.2, 0.75)]))[0]
        view = _nearly_level(focus, CHECKED_FAN, chance)
        canvas = self._fanned(view, CHECKED_FAN, places, cards, width)
        anywhere = chance.uniform(-0.3, 1.1), chance.uniform(0.3, 1)
        crossed = project(view @ onto, np.array((0.1, 0.13) if hidden else anywhere))[0]
        # Both lean away from the neighbours' indices, which stay in view.
        outwards = places[at][2] + math.pi * (at < count / 2)
        if cut := at in (0, count - 1) and chance.odds(0.3):
            outwards += chance.gauss(0, 0.4) if hidden else chance.gauss(0, 1)
        else:
            broad = chance.scale(0.2, 0.7) * CHECKED_FAN
            aside = np.array([math.cos(outwards), math.sin(outwards)]) * (broad / 2 - 20)
            turn = places[at][2] + chance.choice([-1, 1]) * math.pi / 2 + chance.gauss(0, 0.45)
            canvas.cover(*band(self._art, VIEW_SIZE, crossed + aside, broad, turn, chance))
        seen = self._filmed(canvas, squash * CHECKED_CARD / CHECKED_FAN, hidden)
        if cut:
            inwards = np.array([math.cos(outwards), math.sin(outwards)]) * -chance.uniform(0, 20)
            _cut_off(seen, crossed + inwards, outwards)
        return seen

    def _fanned(
        self, view: Image, tall: float, places: list[Place], cards: list[Print], width: float
    ) -> Canvas:
        """A fan on a table, or held in a hand before a room."""
        chance = self._chance
        if chance.odds(0.45):
            self._lay(canvas := Canvas(self._table()), view, places, cards, width)
            return canvas
        canvas = Canvas(self._room() if chance.odds(0.6) else self._table())
        tip = project(view, np.array([chance.gauss(0, 0.12), chance.uniform(0.05, 0.42)]))[0]
        hand = grip(self._art, VIEW_SIZE, tip, tall, chance.gauss(math.pi / 2, 0.5), chance)
        canvas.cover(*hand.behind)
        self._lay(canvas, view, places, cards, width)
        _shade_round(canvas.picture, hand.thumb[1], chance)
        canvas.cover(*hand.thumb)
        return canvas

    def _of_row(self, cards: list[Print], width: float, squash: Image) -> RowView:
        chance = self._chance
        places, hidden = _row(width, chance), cards[0] if chance.odds(0.5) else None
        if hidden:
            places.insert(*_tucked(places, hidden, chance))
        focus = np.array((places[0] if hidden else chance.choice(places))[:2])
        focus += chance.array(2) * (0.3, 0.17)
        view, canvas = _nearly_level(focus, CHECKED_CARD, chance), Canvas(self._table())
        if chance.odds(0.2):
            self._lay_thing(canvas, view, focus + chance.array(2) * 0.9)
        self._lay(canvas, view, places, cards, width)
        if chance.odds(0.15):
            self._hand(canvas, np.multiply(VIEW_SIZE, (chance.random(), chance.random())), squash)
        return self._filmed(canvas, squash, hidden)

    def _of_end(self, cards: list[Print], width: float, squash: Image) -> RowView:
        """Beyond the end lies the picture's edge, an object, a hand, or only the table."""
        chance = self._chance
        places, side = _row(width, chance), chance.choice([-1, 1])
        x, y, _ = places[end := (len(places) - 1) * (side > 0)]
        beyond = chance.choices(["sliver", "edge", "object", "hand", "table"], [4, 4, 8, 8, 5])[0]
        edge = x + side * chance.uniform(0.1, 1)
        hidden = cards[0] if beyond == "sliver" or chance.odds(0.4) else None
        if beyond == "sliver":
            cards.insert(end, cards.pop(0))
            edge = x - side * (width / 2 - chance.uniform(5, 24) * _MM)
        elif hidden:
            places.insert(*_tucked(places, hidden, chance))
        focus = np.array([x + side * chance.uniform(0.1, 0.8), chance.gauss(y, 0.12)])
        if beyond in ("sliver", "edge"):
            focus[0] = edge - side * chance.uniform(0.1, 0.85)
        view, canvas = _nearly_level(focus, CHECKED_CARD, chance), Canvas(self._cloth())
        printed = self._print_on(canvas.picture)
        self._lay(canvas, view, places, cards, width)
        beside = np.array([x + side * chance.uniform(0.8, 1.2), y])
        _excuse_print(canvas, printed, project(view, beside)[0])
        if beyond == "object":
            self._lay_thing(canvas, view, beside)
        if beyond == "hand":
            self._hand(canvas, project(view, beside)[0] + chance.array(2) * 30, squash)
        seen = self._filmed(canvas, squash, hidden)
        if beyond in ("sliver", "edge"):
            turn = chance.gauss(math.pi * (side < 0), chance.choice([0.1, 0.5]))
            _cut_off(seen, project(view, np.array([edge, y]))[0], turn)
        return seen

    def _filmed(self, canvas: Canvas, squash: Image, hidden: Print | None) -> RowView:
        """The view through a camera, whose picture may end above or below the cards."""
        chance = self._chance
        seen = RowView(filmed(canvas.picture, squash, chance), canvas, hidden)
        if chance.odds(0.14):
            turn = chance.gauss(chance.choice([-1, 1]) * math.pi / 2, 0.3)
            out = np.array([math.cos(turn), math.sin(turn)]) * chance.uniform(70, 115)
            _cut_off(seen, np.divide(VIEW_SIZE, 2) + out, turn)
        return seen

    def _deal(self) -> list[Print]:
        """Six faces, more often than not of one deck. Black ones never lie among white ones."""
        chance = self._chance
        if chance.odds(0.35):
            black = _is_black(chance.choice(self._faces))
            alike = [face for face in self._faces if _is_black(face) == black]
            return [replace(face) for face in chance.choices(alike, k=6)]
        deck = chance.choices(self._art.decks, [4 if d.scanned else 1 for d in self._art.decks])[0]
        whiten = chance.odds(0.4)
        return [
            printed_face(deck, chance.choice(RANKS), chance.choice(SUITS), whiten) for _ in range(6)
        ]

    def _thing(self) -> Print:
        chance = self._chance
        if chance.odds(0.33):
            return self._props.back()
        if chance.odds(0.3):  # a wallet, a coaster or a blank sheet
            colour = chance.choice([chance.colour(), chance.colour(value=(0, 0.06)), (240,) * 3])
            size = chance.uniform(1.1, 2), chance.uniform(1.1, 2)
            return Print(plain(colour), OTHER, size=size, cut=chance.odds(0.6))
        return other_card(self._props) if chance.odds(0.1) else belonging(self._props)

    def _room(self) -> Image:
        return room(self._art, VIEW_SIZE[0], self._chance)[: VIEW_SIZE[1]]

    def _table(self) -> Image:
        self._print_on(picture := self._cloth())
        return picture

    def _cloth(self) -> Image:
        chance = self._chance
        if chance.odds(0.25):  # a picture on a mat
            side = chance.randint(40, 200)
            picture = cv2.resize(
                texture(self._art, (side * VIEW_SIZE[0] // VIEW_SIZE[1], side), chance), VIEW_SIZE
            )
        else:
            picture = cloth(self._art, VIEW_SIZE, chance)
        if chance.odds(0.1):
            self._stationery(picture)
        if chance.odds(0.2):  # as pale as the cards
            pattern = chance.uniform(0.1, 0.6)
            picture = cv2.convertScaleAbs(picture, alpha=pattern, beta=245 * (1 - pattern))
        if chance.odds(0.1):
            self._props.trinket(picture)
        return picture

    def _print_on(self, picture: Image) -> Image:
        """Perhaps put bold shapes or clutter on a cloth. Gives the mask of what changed."""
        before = picture.copy()
        if self._chance.odds(0.2):
            bold_print(picture, self._chance)
        if self._chance.odds(0.22):
            self._props.clutter(picture)
        return np.asarray(cv2.absdiff(picture, before).any(axis=2))

    def _stationery(self, picture: Image) -> None:
        """Make the table a pale mat or a book's cover, with rules, words and a drawing on it."""
        chance = self._chance
        picture[:] = chance.colour(saturation=(0, 0.25), value=(0.75, 1))
        ink = chance.colour(value=(0.1, 0.7))
        for _ in range(chance.randint(2, 9)):
            x, y = chance.randrange(VIEW_SIZE[0]), chance.randrange(VIEW_SIZE[1])
            axes = chance.choice([(200, 0), (chance.randint(4, 40), chance.randint(4, 40))])
            cv2.ellipse(
                picture, (x, y), axes, chance.gauss(0, 30), 0, 270, ink, chance.randint(1, 3)
            )
            self._props.word(picture, y, x, chance.scale(6, 24), ink)

    def _lay(
        self, canvas: Canvas, view: Image, places: list[Place], cards: list[Print], width: float
    ) -> None:
        chance = self._chance
        shadow, mottled = chance.uniform(0.03, 0.55), chance.choice([0.003, 0.012, 0.03])
        paper = np.array([chance.uniform(0.88, 1), chance.uniform(0.96, 1), 1])
        paper *= chance.uniform(0.82, 1) if chance.odds(0.75) else chance.uniform(0.6, 0.85)
        light = chance.array(2) * chance.scale(1, 4) if chance.odds(0.55) else None
        for place, card in zip(places, cards, strict=False):
            turned = place[0], place[1], place[2] + math.pi * chance.odds(0.5)
            tint = paper * chance.gauss(0.98, mottled)
            onto = view @ placed_at(turned, width)
            if light is not None:
                _cast_shadow(canvas.picture, onto, light, shadow + 0.2, chance)
            canvas.lay(card, onto, tint, shadow)
        if chance.odds(0.25):  # the shadow of a hand, or the shading of cards that are bent
            shade = cv2.resize(chance.array(4, 5), VIEW_SIZE, None, 0, 0, cv2.INTER_CUBIC)
            shade = 1 - np.clip(shade * chance.scale(0.7, 8), 0, 1) * chance.uniform(0.1, 0.4)
            canvas.picture[:] = canvas.picture * shade[..., None]

    def _lay_thing(self, canvas: Canvas, view: Image, at: Image) -> None:
        chance = self._chance
        thing = chance.choice(self._things)
        turn = chance.gauss(0, 0.15) if chance.odds(0.6) else chance.uniform(0, math.tau)
        x, y = at[0] + math.copysign(0.36 * (thing.size[0] - 1), at[0]), chance.gauss(at[1], 0.15)
        onto = view @ placed_at((x, y, turn), size=thing.size)
        canvas.lay(thing, onto, np.full(3, chance.uniform(0.8, 1)), chance.random())

    def _hand(self, canvas: Canvas, tip: Image, squash: Image, turn: float | None = None) -> None:
        """An arm, or a fist. It stands above the table, so a low camera's view is stretched."""
        chance, stretch = self._chance, squash / squash.max()
        width, height = np.rint(VIEW_SIZE * stretch).astype(int).tolist()
        tall = CHECKED_CARD * math.sqrt(stretch.prod())
        paint, mask = arm(self._art, (width, height), tip * stretch, tall, chance, turn)
        mask = cv2.resize(mask, VIEW_SIZE)
        if chance.odds(0.4):
            sides = chance.uniform(0.7, 1.2) * CHECKED_CARD, chance.uniform(1, 1.5) * CHECKED_CARD
            cv2.ellipse(mask, (tip.tolist(), sides, chance.gauss(0, 25)), 255, -1, cv2.LINE_AA)
        if chance.odds(0.25):  # brown on brown
            table = np.median(canvas.picture[::16, ::16], axis=(0, 1))
            shift = (table - paint.mean(axis=(0, 1))) * chance.uniform(0.6, 0.9)
            paint = (paint + shift).clip(0, 255).round().astype(np.uint8)
        if chance.odds(0.5):
            _shade_round(canvas.picture, mask, chance)
        canvas.cover(cv2.resize(paint, VIEW_SIZE), mask)


def filmed(picture: Image, squash: Image, chance: Chance) -> Image:
    """The view, after a camera that had only this share of its pixels across and down."""
    size = np.rint(VIEW_SIZE * np.minimum(squash, 1.2)).astype(int).tolist()
    shot = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    shot = photograph(chance, shot, 0.9, harsh=chance.odds(0.5))
    if chance.odds(0.1):
        shot = blurred(shot, chance.scale(0.7, 1.6), chance)
    return cv2.resize(decompressed(compressed(shot, chance.randint(65, 97))), VIEW_SIZE)


def _shade_round(picture: Image, mask: Image, chance: Chance) -> None:
    shade = 255 - cv2.blur(mask, (25, 25)) // chance.randint(2, 6)
    picture[:] = cv2.multiply(picture, cv2.merge([shade] * 3), scale=1 / 255)


def _excuse_print(canvas: Canvas, printed: Image, slot: Image) -> None:
    """A lone flat shape at a row's end looks just like a palm or a sheet: teach neither answer."""
    x, y = np.clip(slot, 40, np.subtract(VIEW_SIZE, 40)).astype(int)
    if printed[y - 40 : y + 40, x - 30 : x + 30].mean() > 0.8 and printed.mean() < 0.5:
        canvas.owners()[printed & (canvas.owners() == TABLE)] = UNKNOWN


def _is_black(face: Print) -> bool:
    return bool(np.median(face.picture[::8, 4:8]) < 100)


def _cast_shadow(picture: Image, onto: Image, light: Image, depth: float, chance: Chance) -> None:
    """The shadow of a card that is not flat: it falls furthest where the card lifts."""
    rim = np.array([(0, 0), (0.5, 0), (1, 0), (1, 0.5), (1, 1), (0.5, 1), (0, 1), (0, 0.5)])
    outline = project(onto, rim) + light * np.abs(1 + 0.6 * chance.array(len(rim), 1))
    shadow = np.zeros(picture.shape[:2], np.uint8)
    cv2.fillPoly(shadow, [(outline * 16).astype(np.int32)], int(255 * depth), cv2.LINE_AA, 4)
    shade = 255 - cv2.blur(shadow, (chance.randint(2, 6),) * 2)
    picture[:] = cv2.multiply(picture, cv2.merge([shade] * 3), scale=1 / 255)


def _squash(chance: Chance) -> Image:
    across = chance.scale(0.8, 2.4)
    shares = np.array([across, min(across, chance.scale(0.45, 2.4))])
    return shares[::-1] if chance.odds(0.1) else shares


def _nearly_level(focus: Image, tall: float, chance: Chance) -> Image:
    """The homography onto the view, through a plane that was not quite rightly found."""
    error = chance.array(3, 3) * chance.choice([0.02, 0.04, 0.08]) * (1, 1, 0)
    lens = np.diag([tall, tall, 1.0]) * chance.scale(0.9, 1.12)
    lens[:, 2] = VIEW_SIZE[0] / 2, VIEW_SIZE[1] / 2, 1
    shift = np.array([[1, 0, -focus[0]], [0, 1, -focus[1]], [0, 0, 1]])
    return np.asarray(lens @ (np.eye(3) + error) @ shift)


def _row(width: float, chance: Chance) -> list[Place]:
    """Cards apart, touching or a little over each other."""
    step = width + chance.uniform(-14, 20) * _MM
    untidy = chance.uniform(0.1, 1.2) if chance.odds(0.85) else chance.uniform(1.2, 3.5)
    return [
        (
            (n - 1.5) * step + chance.gauss(0, 0.025 * untidy),
            chance.gauss(0, 0.06 * untidy),
            chance.gauss(0, 0.08 * untidy),
        )
        for n in range(4)
    ]


def _fan(faces: list[Print], chance: Chance, count: int = 4) -> list[Place]:
    """Cards about a pivot, or spread in a line, with a little or a lot of each showing."""
    radius = chance.scale(0.25, 1.6) if chance.odds(0.8) else 30
    least = max(30, *(face.index_box[2] for face in faces)) / HEIGHT
    step = (least + chance.scale(0.03, 0.36)) / (radius + 0.33)
    uneven, ragged = chance.choice([0.05, 0.12]), chance.choice([0, 0.01, 0.03])
    places = []
    for n in range(count):
        turn = (n - (count - 1) / 2 + chance.gauss(0, uneven)) * step
        out = radius + chance.gauss(0, ragged)
        askew = chance.gauss(0, ragged)
        places.append((out * math.sin(turn), radius - out * math.cos(turn), turn + askew))
    return places


def _tucked(places: list[Place], face: Print, chance: Chance) -> tuple[int, Place]:
    """Under the row, with a strip or a corner showing. Gives its place in the pile too."""
    host = chance.randrange(len(places))
    x, y, turn = places[host]
    ways = [(0, -1), (0, 1), *{0: [(-1, 0)] * 2, len(places) - 1: [(1, 0)] * 2}.get(host, [])]
    slid = np.multiply(chance.choice(ways), chance.scale(5.5, 26) * _MM)
    across, along = slid + chance.array(2) * chance.choice([0.01, 0.02, 0.07]) * (slid == 0)
    cos, sin = math.cos(turn), math.sin(turn)
    turn += chance.gauss(0, chance.choice([0.01, 0.03, 0.12]))
    return 0, (x + across * cos - along * sin, y + across * sin + along * cos, turn)


def _slipped(places: list[Place], face: Print, chance: Chance) -> tuple[int, Place]:
    """Behind a card of a fan, with part of its index showing. The fan may close up round it."""
    left, _, right, _ = face.index_box if face.indices else (8, 0, 44, 0)
    strip = (left + (right - left) * chance.uniform(0.32, 0.8)) / HEIGHT
    at = chance.randrange(len(places))
    corners = [project(placed_at(place), np.array([(0, 0.15)]))[0] for place in places[:2]]
    step = np.subtract(places[at], places[at - 1]) if at else np.subtract(places[1], places[0])
    x, y, turn = places[at] - step * strip / math.dist(*corners)
    if chance.odds(0.5):
        closer = np.subtract((x, y, turn), places[at])
        places[:at] = [(a, b, c) for a, b, c in np.array(places)[:at] + closer]
    return at, (x, y, turn)


def _cut_off(view: RowView, at: Image, turn: float) -> None:
    """Black out what lies beyond an edge of the camera's picture, in this direction."""
    out = np.array([math.cos(turn), math.sin(turn)]) * 600
    along = out[::-1] * (1, -1)
    beyond = np.array([at + along, at + along + out, at - along + out, at - along], np.int32)
    cv2.fillConvexPoly(view.picture, beyond, (0, 0, 0), cv2.LINE_AA)
    cv2.fillConvexPoly(view.canvas.owners(), beyond, BEYOND)
