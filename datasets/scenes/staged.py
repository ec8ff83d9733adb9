"""Real-sized cards in a row or a fan, seen through a real camera, for the benchmarks."""

import math
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

import cv2
import numpy as np

from cheney.demo.cards import draw_card
from cheney.models.shapes import FACE
from cheney.tricks.cards import Card
from datasets.art.arms import arm
from datasets.art.faces import printed_face
from datasets.art.grips import band, grip
from datasets.art.material import Art, Deck
from datasets.art.prints import HEIGHT, Print
from datasets.chance import Chance, Image
from datasets.scenes.camera import compressed, decompressed
from datasets.scenes.canvas import Canvas, placed_at, project
from datasets.scenes.layouts import Place
from datasets.scenes.pinhole import CARD_MM, Pose

_MM = 1 / CARD_MM[1]
_WIDTH = CARD_MM[0] * _MM
_UNIT = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)


class Mishap(StrEnum):
    """Ways in which one card of five goes out of sight."""

    TUCKED = "tucked"
    """Slid under a card of the row, with 8 to 30 mm showing at an end or a side."""
    SLIPPED = "slipped"
    """Behind its neighbour in a fan, with half of its index showing."""
    COVERED = "covered"
    """Under an arm."""
    OFF_EDGE = "off the edge"
    """At the row's end, with 8 to 20 mm of it in the picture."""


@dataclass(frozen=True)
class StagedTable:
    """A picture, and the true corners of each card in it, in the order given."""

    picture: Image
    outlines: list[Image]
    drawn: int
    """How many of them are in the picture. What reaches too near the camera is left out."""


def face_of(deck: Deck | None, card: Card) -> Print:
    """A card of a deck, or of the project's own for None."""
    if deck:
        return printed_face(deck, str(card.rank), str(card.suit))
    return Print(draw_card(card, HEIGHT)[..., :3].copy(), FACE)


def in_a_row(count: int, chance: Chance) -> list[Place]:
    """Places 3 to 18 mm apart, tidy or careless."""
    gap, untidy = chance.uniform(3, 18) * _MM, chance.uniform(0.1, 1)
    return [
        (
            (n - (count - 1) / 2) * (_WIDTH + gap) + chance.gauss(0, 2 * _MM * untidy),
            chance.gauss(0, 5 * _MM * untidy),
            chance.gauss(0, 0.08 * untidy),
        )
        for n in range(count)
    ]


def in_a_fan(count: int, chance: Chance) -> list[Place]:
    """Places about a pivot near the cards' feet, with every index showing."""
    radius = chance.uniform(0.4, 1.2)
    step = chance.uniform(17, 26) * _MM / (radius + 0.28)
    turns = [(n - (count - 1) / 2 + chance.gauss(0, 0.06)) * step for n in range(count)]
    return [(radius * math.sin(t), radius * (1 - math.cos(t)), t) for t in turns]


def staged(
    art: Art,
    faces: list[Print],
    pose: Pose,
    chance: Chance,
    mishap: Mishap | None = None,
    fanned: bool = False,
    resting: bool = False,
) -> StagedTable:
    """The faces, left to right. A mishap befalls one; a `resting` hand lies near, hiding none.

    Something wider than a card may lie at an end, and reaches outwards.
    """
    fanned = mishap is Mishap.SLIPPED or (fanned and not mishap)
    places = (in_a_fan if fanned else in_a_row)(len(faces) - (mishap is Mishap.TUCKED), chance)
    if mishap is Mishap.TUCKED:
        places.insert(0, _tucked(places, chance))
    if mishap is Mishap.SLIPPED:
        places = _slipped(places, faces[0], chance)
    view = pose.view()
    if mishap is Mishap.OFF_EDGE:
        view = _panned(view, places, pose, chance)
    ontos = [
        view
        @ placed_at(
            (x + math.copysign(face.size[0] - 1, x) * _WIDTH / 2, y, turn), _WIDTH, face.size
        )
        for (x, y, turn), face in zip(places, faces, strict=True)
    ]
    outlines = [project(onto, _UNIT) for onto in ontos]
    picture = _table_top(art, view, pose.size, chance)
    drawn = _lay(picture, faces, ontos, chance)
    if mishap is Mishap.COVERED:
        _cover(picture, art, outlines[chance.choice([0, -1, chance.randrange(5)])], chance)
    elif resting:
        _rest(picture, art, view, outlines, chance)
    return StagedTable(_filmed(picture, chance), outlines, drawn)


def held_fan(
    art: Art, faces: list[Print], pose: Pose, chance: Chance, crossed: int | None = None
) -> StagedTable:
    """A fan held above the table, more or less towards the camera.

    A finger or an arm lies across the upper index of the card whose number is `crossed`.
    """
    picture = _table_top(art, pose.view(), pose.size, chance)
    reach = max(math.hypot(pose.height, pose.distance) * chance.uniform(0.6, 0.9), 270)
    tilt, bearing = math.radians(chance.uniform(0, 35)), chance.gauss(0, 14)
    towards = Pose(reach * math.cos(tilt), reach * math.sin(tilt), pose.size, bearing, pose.lens)
    aside = np.multiply(pose.size, (chance.uniform(-0.15, 0.15), chance.uniform(-0.12, 0.03)))
    view = np.array([[1, 0, aside[0]], [0, 1, aside[1]], [0, 0, 1]]) @ towards.view()
    ontos = [view @ placed_at(place, _WIDTH) for place in in_a_fan(len(faces), chance)]
    height, half = towards.focal * CARD_MM[1] / reach, (pose.size[0] // 2, pose.size[1] // 2)

    def cover(paint: Image, mask: Image) -> None:
        Canvas(picture).cover(cv2.resize(paint, pose.size), cv2.resize(mask, pose.size))

    tip = project(view, np.array([chance.gauss(0, 0.08), chance.uniform(0.15, 0.42)]))[0] / 2
    turn = chance.gauss(math.pi / 2, 0.4)
    hand = grip(art, half, tip, height / 2, turn, chance)
    cover(*hand.behind if chance.odds(0.6) else arm(art, half, tip, height / 2, chance, turn))
    drawn = _lay(picture, faces, ontos, chance)
    cover(*hand.thumb)
    if crossed is not None:
        width = chance.uniform(0.22, 0.6)
        out = (width / 2 - 0.11) / _WIDTH * (1 if crossed else -1)
        index, foot = project(ontos[crossed], np.array([(0.1 + out, 0.14), (0.1 + out, 1)])) / 2
        turn = (
            math.atan2(*(foot - index)[::-1]) + chance.gauss(0, 0.25) + math.pi * chance.odds(0.5)
        )
        cover(*band(art, half, index, width * height / 2, turn, chance))
    return StagedTable(_filmed(picture, chance), [project(onto, _UNIT) for onto in ontos], drawn)


def _tucked(places: list[Place], chance: Chance) -> Place:
    x, y, turn = places[host := chance.randrange(len(places))]
    outwards = {0: [(-1, 0)], len(places) - 1: [(1, 0)]}.get(host, [])
    across, along = np.multiply(chance.choice([(0, -1), (0, 1), *outwards]), chance.uniform(8, 30))
    cos, sin = math.cos(turn) * _MM, math.sin(turn) * _MM
    aside = chance.gauss(0, 2) * (along != 0)
    x, y = x + (across + aside) * cos - along * sin, y + (across + aside) * sin + along * cos
    return x, y, turn + chance.gauss(0, 0.03)


def _slipped(places: list[Place], face: Print, chance: Chance) -> list[Place]:
    """The fan closed up, so that one card shows only a strip to the middle of its index."""
    left, _, right, _ = face.index_box if face.indices else (8, 0, 44, 0)
    strip = (left + (right - left) * chance.uniform(0.4, 0.7)) / HEIGHT
    at = chance.randrange(len(places) - 1)
    even = np.array(places[1:])
    corners = [project(placed_at(place, _WIDTH), np.array([(0, 0.15)]))[0] for place in places[:2]]
    slipped = even[at] + (places[at] - even[at]) * strip / math.dist(*corners)
    return [(x, y, turn) for x, y, turn in np.insert(even, at, slipped, axis=0)]


def _panned(view: Image, places: list[Place], pose: Pose, chance: Chance) -> Image:
    """The view with the row slid sideways, until the picture's edge cuts an end card."""
    side = chance.choice([-1, 1])
    end = np.array(places[-1 if side > 0 else 0][:2])
    cut = end - (side * _WIDTH * chance.uniform(0.17, 0.37), 0)
    edge = np.array([(pose.size[0] * (side > 0), pose.size[1] / 2)])
    x, y = project(np.linalg.inv(view), edge)[0] - cut
    return np.asarray(view @ np.array([[1, 0, x], [0, 1, y], [0, 0, 1]]))


def _table_top(art: Art, view: Image, size: tuple[int, int], chance: Chance) -> Image:
    """A table 1.4 m by 0.9 m with any background on it, in a room that is out of focus."""
    half = np.diag([0.5, 0.5, 1]) @ view
    small = size[0] // 2, size[1] // 2
    cloth = chance.choice(art.backgrounds)
    span = chance.uniform(3, 12)
    onto = half @ placed_at((0, 0, chance.uniform(0, math.tau)), 1)
    spread = np.diag([span / cloth.shape[1], span / cloth.shape[1], 1])
    spread[:2, 2] = -span / 2
    flags = cv2.INTER_LINEAR
    top = cv2.warpPerspective(cloth, onto @ spread, small, None, flags, cv2.BORDER_REFLECT)
    room = cv2.resize(cv2.resize(chance.choice(art.backgrounds), (12, 8)), small)
    ground = np.full((90, 140), 255, np.uint8)
    laid = np.array([[10 * _MM, 0, -700 * _MM], [0, 10 * _MM, -450 * _MM], [0, 0, 1]])
    cv2.copyTo(top, cv2.warpPerspective(ground, half @ laid, small, flags=cv2.INTER_NEAREST), room)
    return cv2.resize(room, size)


def _lay(picture: Image, faces: list[Print], ontos: list[Image], chance: Chance) -> int:
    """Lay the cards at twice the size and shrink them, as a sensor would. Gives how many show."""
    corners = np.vstack([project(onto, _UNIT) for onto in ontos])
    left, top = np.maximum(corners.min(axis=0).astype(int) - 8, 0)
    right, bottom = corners.max(axis=0).astype(int) + 8
    area = picture[top:bottom, left:right]
    canvas = Canvas(cv2.resize(area, None, fx=2, fy=2))
    closer = np.array([[2, 0, -2 * left], [0, 2, -2 * top], [0, 0, 1]])
    paper, shadow = chance.uniform(0.88, 1), chance.uniform(0.1, 0.4)
    for face, onto in zip(faces, ontos, strict=True):
        canvas.lay(face, closer @ onto, np.full(3, paper), shadow)
    area[:] = cv2.resize(canvas.picture, area.shape[1::-1], interpolation=cv2.INTER_AREA)
    return len(canvas.laid)


def _cover(picture: Image, art: Art, outline: Image, chance: Chance) -> None:
    """An arm from any side, and its palm over the whole card."""
    height = math.sqrt(cv2.contourArea(outline.astype(np.float32)) / _WIDTH)
    size = picture.shape[1] // 2, picture.shape[0] // 2
    paint, mask = arm(art, size, outline.mean(axis=0) / 2, height / 2, chance)
    turns = np.linspace(0, math.tau, 24)
    onto = cv2.getPerspectiveTransform(_UNIT.astype(np.float32), outline.astype(np.float32) / 2)
    palm = project(onto, 0.5 + 0.68 * np.column_stack([np.cos(turns), np.sin(turns)]))
    cv2.fillConvexPoly(mask, palm.astype(np.int32), 255)
    whole = picture.shape[1::-1]
    Canvas(picture).cover(cv2.resize(paint, whole), cv2.resize(mask, whole))


def _rest(picture: Image, art: Art, view: Image, outlines: list[Image], chance: Chance) -> None:
    """A hand whose fingertips are 25 to 60 mm from the row's near or far side."""
    height = math.sqrt(cv2.contourArea(outlines[1].astype(np.float32)) / _WIDTH)
    size = picture.shape[1] // 2, picture.shape[0] // 2
    cards = np.zeros(size[::-1], np.uint8)
    strip = np.array([(-3.2, -0.7), (3.2, -0.7), (3.2, 0.7), (-3.2, 0.7)])
    cv2.fillConvexPoly(cards, (project(view, strip) / 2).astype(np.int32), 255)
    for _ in range(20):
        tip = (
            chance.uniform(-1.5, 1.5),
            chance.choice([-1, 1]) * (0.5 + chance.uniform(25, 60) * _MM),
        )
        paint, mask = arm(art, size, project(view, np.array([tip]))[0] / 2, height / 2, chance)
        if not (mask & cards).any():
            whole = picture.shape[1::-1]
            Canvas(picture).cover(cv2.resize(paint, whole), cv2.resize(mask, whole))
            return


def _filmed(picture: Image, chance: Chance) -> Image:
    """Uneven light, a colour cast, a slightly soft lens, noise and compression."""
    height, width = picture.shape[:2]
    light = np.exp(chance.array(3, 3, 1) * 0.08 + chance.array(3) * 0.03) * chance.uniform(150, 210)
    lamp = cv2.resize(np.clip(light, 0, 255).astype(np.uint8), (width, height))
    shot = cv2.multiply(picture, lamp, scale=1 / 200)
    shot = cv2.GaussianBlur(shot, (5, 5), chance.uniform(0.4, 0.9))
    top, left = chance.randrange(256), chance.randrange(256)
    grain = _grain(chance.randint(1, 4))[top : top + height, left : left + width]
    shot = cv2.add(shot, grain, dtype=cv2.CV_8U)
    return decompressed(compressed(shot, chance.randint(75, 92)))


@cache
def _grain(deviation: int) -> Image:
    noise = np.random.default_rng(0).standard_normal((1336, 2176, 1), np.float32) * deviation
    return np.repeat(noise.round().astype(np.int8), 3, axis=2)
