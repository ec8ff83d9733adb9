"""Random training scenes: whole tables for the locator, close-ups for the reader."""

import math
from dataclasses import replace

import numpy as np

from cheney.models.shapes import BACK
from datasets.art.arms import arm, thumb
from datasets.art.belongings import belonging
from datasets.art.cloths import cloth
from datasets.art.faces import FaceMaker
from datasets.art.lettering import Lettering
from datasets.art.material import Art
from datasets.art.other_games import other_card
from datasets.art.prints import HEIGHT, WIDTH, Print
from datasets.art.props import PropMaker
from datasets.chance import Chance, Image
from datasets.scenes.camera import viewpoint
from datasets.scenes.canvas import Canvas, IndexLabel, placed_at, project
from datasets.scenes.layouts import Place, any_layout, deck_under, fan, grid, pairs, patience
from datasets.scenes.views import pinhole_view, room, slanted_table

SCENE_SIDE = 256
_SIZE = SCENE_SIDE, SCENE_SIDE
_FILLS_SCENE = 200
"""A back or an arm beside cards as tall as this could not be told from a table."""


class SceneMaker:
    """Composes scenes from a stock of prints that it keeps renewing."""

    def __init__(self, art: Art, lettering: Lettering, chance: Chance) -> None:
        self._art, self._chance = art, chance
        self._face_maker = FaceMaker(art, lettering, chance)
        self._props = PropMaker(art, lettering, chance)
        self._faces = [self._face_maker.face() for _ in range(120)]
        self._backs = [self._props.back() for _ in range(80)]
        self._others = [other_card(self._props) for _ in range(30)]
        self._belongings = [belonging(self._props) for _ in range(30)]

    def scene(self) -> Canvas:
        """A table, or now and then a fan in a hand."""
        return self._held_fan() if self._chance.odds(0.09) else self._table()

    def close_up(self) -> Canvas:
        """The surroundings of one index."""
        chance = self._chance
        index_height = chance.scale(16, 56)
        side = int(index_height * 2.4)
        canvas = Canvas(cloth(self._art, (side, side), chance))
        places = any_layout(chance, 2)[:4]
        cards = self._deal(len(places))
        chosen = chance.randrange(len(places))
        cards[chosen] = chance.choice([f for f in self._faces if f.indices and not f.vague])
        frame = chance.choice(cards[chosen].index_frames()[:1] * 2 + cards[chosen].index_frames())
        focus = project(placed_at(places[chosen]), frame).mean(axis=0)
        card_height = index_height / abs(frame[2, 1] - frame[0, 1])
        view = viewpoint(chance, card_height, middle := (side / 2, side / 2))
        self._lay(canvas, view, places, cards, focus)
        if chance.odds(0.2) and (indices := canvas.indices()):
            self._clip(canvas, min(indices, key=lambda index: math.dist(index.centre, middle)))
        if chance.odds(0.04):
            tip = side / 2 + chance.array(2) * side / 3
            canvas.cover(*arm(self._art, (side, side), tip, card_height, chance))
        return canvas

    def _clip(self, canvas: Canvas, index: IndexLabel) -> None:
        """Lay a face over an index's inner side or its foot, leaving half of it or more."""
        chance, (card, onto) = self._chance, canvas.laid[index.owner - 1]
        left, top, right, bottom = np.divide(card.index_box, (WIDTH, HEIGHT, WIDTH, HEIGHT))
        share = chance.uniform(0.42, 0.8)
        slid = chance.choice(
            [(left + (right - left) * share, 0)] * 2 + [(0, top + (bottom - top) * share)]
        )
        x, y = np.sign(0.5 - project(np.linalg.inv(onto), index.centre)[0]) * slid
        over = onto @ np.array([[1, 0, x], [0, 1, y], [0, 0, 1]])
        canvas.lay(chance.choice(self._faces), over, np.full(3, 0.9), chance.uniform(0.05, 0.5))

    def backs(self) -> Canvas:
        """A back in the middle, laid last: alone, on its deck or on a second, among other cards."""
        chance = self._chance
        card_height = chance.scale(34, 56)
        side = int(card_height * 2.3)
        canvas = Canvas(cloth(self._art, (side, side), chance))
        pitch = chance.uniform(0.72, 1)
        beside = [(-pitch, 0), (pitch, 0), (0, -pitch - 0.3), (0, pitch + 0.3)]
        places = [
            (x, y, chance.gauss(0, 0.05))
            for x, y in chance.sample(beside, chance.choice([0, 0, 0, 1, 2, 4]))
        ]
        back, paired = chance.choice(self._backs), chance.odds(0.4)
        cards = [chance.choice([back, chance.choice(self._faces)]) for _ in places]
        if paired:
            x, turn = chance.choice([(0.12, 0), (0.1, 0.1), (0, 0.18)])
            way = chance.choice([-1, 1])
            x, turn = x + abs(chance.gauss(0, 0.1)), turn + abs(chance.gauss(0, 0.22))
            places.append((way * x, chance.gauss(0, 0.07), turn * chance.choice([way, way, -way])))
        places.append((0, 0, 0))
        cards += [back] * (len(places) - len(cards))
        view = viewpoint(chance, card_height, (side / 2, side / 2), steepest=50)
        on_deck = len(places) - 1 if not paired and chance.odds(0.5) else None
        self._lay(canvas, view, places, cards, np.zeros(2), on_deck)
        return canvas

    def renew(self) -> None:
        """Replace a little of the stock, so that no print is seen often."""
        chance = self._chance
        self._faces[chance.randrange(len(self._faces))] = self._face_maker.face()
        if chance.odds(0.25):
            self._backs[chance.randrange(len(self._backs))] = self._props.back()
        if chance.odds(0.1):
            self._others[chance.randrange(len(self._others))] = other_card(self._props)
        if chance.odds(0.1):
            self._belongings[chance.randrange(len(self._belongings))] = belonging(self._props)

    def _table(self) -> Canvas:
        """Cards of any size from tiny to overflowing, seen from anywhere."""
        chance = self._chance
        slanted = chance.odds(0.33)
        card_height = chance.scale(55, 230) if chance.odds(0.8) else chance.scale(38, 400)
        card_height = chance.scale(30, 130) if slanted else card_height
        places, cards, card_height = self._spread(card_height)
        middle = chance.gauss(128, 30), chance.gauss(128, 30)
        view = (pinhole_view if slanted else viewpoint)(chance, card_height, middle)
        picture = cloth(self._art, _SIZE, chance)
        self._props.clutter(picture)
        if slanted:
            picture = slanted_table(self._art, picture, view, card_height, chance)
        canvas = Canvas(picture)
        focus = (np.mean(places, axis=0) + chance.choice(places))[:2] / 2 if places else np.zeros(2)
        if card_height < _FILLS_SCENE and chance.odds(0.25 if places else 0.6):
            self._lay_beside(canvas, view, places, focus, SCENE_SIDE / card_height)
        down = [n for n, card in enumerate(cards) if card.kind == BACK and _alone(n, places)]
        on_deck = chance.choice(down) if down and chance.odds(0.35) else None
        if not slanted and card_height < _FILLS_SCENE and chance.odds(0.14):
            self._lay_at_edge(canvas, view, [(x - focus[0], y - focus[1], t) for x, y, t in places])
        self._lay(canvas, view, places, cards, focus, on_deck)
        if card_height < _FILLS_SCENE and chance.odds(0.22):
            tip = np.array([chance.uniform(30, 226), chance.uniform(30, 226)])
            canvas.cover(*arm(self._art, _SIZE, tip, card_height, chance))
        if chance.odds(0.05):
            self._props.trinket(canvas.picture)
        return canvas

    def _spread(self, card_height: float) -> tuple[list[Place], list[Print], float]:
        """Places, the cards on them, and a card height that suits them."""
        chance = self._chance
        back, kind = chance.choice(self._backs), chance.random()
        if kind < 0.1:
            places = pairs(chance, 0)
            return places, [back] * len(places), chance.scale(50, 130)
        if kind < 0.2:
            places = grid(chance, 0)
            cards = [back if chance.odds(0.7) else chance.choice(self._faces) for _ in places]
            return places, cards, chance.scale(48, 115)
        if kind < 0.25:
            piles, face = patience(chance), chance.odds(0.7)
            cards = [
                chance.choice(self._faces) if face and place is pile[-1] else back
                for pile in piles
                for place in pile
            ]
            return [place for pile in piles for place in pile], cards, chance.scale(55, 150)
        places = [] if kind < 0.32 else any_layout(chance, SCENE_SIDE / card_height)
        return places, self._deal(len(places), backs=card_height < _FILLS_SCENE), card_height

    def _held_fan(self) -> Canvas:
        """A fan in front of a room, with the hand behind it and the thumb on it."""
        chance = self._chance
        card_height = chance.scale(70, 220)
        canvas = Canvas(room(self._art, SCENE_SIDE, chance))
        places = fan(chance, 0)
        x, y, turn = places[len(places) // 2]
        view = viewpoint(chance, card_height, (chance.gauss(128, 20), chance.gauss(135, 20)), 45)
        down = np.array([-math.sin(turn), math.cos(turn)])
        grip, wrist = project(view, np.array([down * chance.uniform(0.1, 0.4), down]))
        away = math.atan2(*(wrist - grip)[::-1]) + chance.gauss(0, 0.4)
        paint, mask = arm(self._art, _SIZE, 1.3 * grip - 0.3 * wrist, card_height, chance, away)
        canvas.cover(paint, mask)
        cards = self._deal(len(places), backs=chance.odds(0.3))
        self._lay(canvas, view, places, cards, np.array([x, y]))
        canvas.cover(*thumb(paint, grip, card_height, away + chance.gauss(0, 0.5)))
        return canvas

    def _deal(self, count: int, backs: bool = True) -> list[Print]:
        chance = self._chance
        if chance.odds(0.08):
            return chance.choices(self._others, k=count)
        back, down = chance.choice(self._backs), chance.choice([0, 0, 0, 0.2, 0.3, 0.5, 1])
        return [
            back if chance.odds(down * backs) else chance.choice(self._faces) for _ in range(count)
        ]

    def _lay_at_edge(self, canvas: Canvas, view: Image, places: list[Place]) -> None:
        """The rest of the deck, pushed aside so that the picture's edge cuts it."""
        chance = self._chance
        pixel = [chance.choice([0, SCENE_SIDE]), chance.uniform(0, SCENE_SIDE)]
        at = project(np.linalg.inv(view), np.array(chance.sample(pixel, 2)))[0]
        x, y = at + chance.array(2) * 0.12
        if all(math.dist((x, y), place[:2]) > 0.8 for place in places):
            place, on_deck = (x, y, chance.uniform(0, math.pi)), chance.choice([0, None])
            self._lay(canvas, view, [place], [chance.choice(self._backs)], np.zeros(2), on_deck)

    def _lay_beside(
        self, canvas: Canvas, view: Image, places: list[Place], focus: Image, reach: float
    ) -> None:
        """Belongings, mostly clear of the cards."""
        chance = self._chance
        for thing in chance.choices(self._belongings, k=chance.randint(2, 6)):
            at = chance.array(2) * reach * 0.35
            clear = 0.4 + 0.35 * max(thing.size)
            if all(math.dist(at + focus, place[:2]) > clear for place in places):
                onto = placed_at((at[0], at[1], chance.uniform(0, 2 * math.pi)), size=thing.size)
                canvas.lay(thing, view @ onto, np.full(3, chance.uniform(0.8, 1)), chance.random())

    def _lay(
        self,
        canvas: Canvas,
        view: Image,
        places: list[Place],
        cards: list[Print],
        focus: Image,
        on_deck: int | None = None,
    ) -> None:
        """Lay the cards. The one numbered `on_deck` has the rest of its deck under it."""
        chance = self._chance
        width, shadow = chance.uniform(0.63, 0.73), chance.uniform(0.05, 0.6)
        paper = np.array([chance.uniform(0.86, 1), chance.uniform(0.95, 1), 1])
        paper *= chance.uniform(0.82, 1)
        for n, ((x, y, turn), card) in enumerate(zip(places, cards, strict=True)):
            place = x - focus[0], y - focus[1], turn + math.pi * chance.odds(0.5)
            if n == on_deck:
                buried = replace(card, counted=False)
                for under in deck_under(chance, place):
                    tint = paper * chance.uniform(0.8, 1)
                    canvas.lay(buried, view @ placed_at(under, width), tint, shadow / 3)
            tint = paper * chance.uniform(0.95, 1.02)
            canvas.lay(card, view @ placed_at(place, width), tint, shadow)


def _alone(n: int, places: list[Place]) -> bool:
    return sum(math.dist(places[n][:2], place[:2]) < 0.7 for place in places) == 1
