"""A deck has one back. So in a grid, each cell without a face is like the others or like the table.

That finds the backs that the locator missed, and the empty cells that it took for backs.
"""

from dataclasses import replace
from itertools import product

import cv2
import numpy as np

from cheney.vision.assemble.cards import Assembly, Laid
from cheney.vision.assemble.outlines import paper_of
from cheney.vision.detect.locate import Look
from cheney.vision.geometry import Shape, Vector, as_pairs, median_of, unit
from cheney.vision.plane import inverse, map_each, project
from cheney.vision.pyramid import Pyramid

Cell = tuple[int, ...]

_SIDE, _MIN_FACES, _MORE_THAN_A_HAND, _MIN_CARDS = 4, 4, 8, 10
_PITCHES, _SKEWS = np.linspace(0.95, 1.8, 22), np.linspace(-0.2, 0.2, 7)
"""From one cell to the next, in cards; and how far a line of cells may run off square."""
_CELL_TOLERANCE = 0.3
"""How far a card may lie from the middle of its cell, in cells."""
_PATCH, _ENDS = (28, 40), np.array([-0.3, 0.3])
_MAX_DISTANCE, _DISTANCE_RATIO = 2.5, 0.5
"""A back is this near to the others in looks, and this share of its distance from the table."""
_ILLEGIBLE, _SURE, _CARD_SURFACE = 0.3, 0.88, 0.15


def with_lookalikes(assembly: Assembly, picture: Pyramid, look: Look) -> Assembly:
    """The cards, with their backs set right if they lie as a grid."""
    blanks = [card for card in assembly.cards if card.unread and card.confidence < _ILLEGIBLE]
    faces = [card for card in assembly.cards if not card.face_down and card not in blanks]
    backs = [card for card in assembly.cards if card.face_down]
    if not _MIN_FACES <= len(faces) < _SIDE**2:
        return assembly
    shapes = [face.shape for face in faces]
    onto = _lattice(shapes, [back.shape for back in backs])
    if onto is None:
        return assembly
    back = inverse(onto)

    def cell_of(card: Laid) -> Cell:
        (place,) = map_each(back, card.shape.middle)
        return round(place.real), round(place.imag)

    taken = set(map(cell_of, faces))
    found = {cell_of(card): card for card in sorted(backs, key=lambda card: card.confidence)}
    low, high = np.min(list(taken), axis=0), np.max(list(taken), axis=0)
    if len(taken) < len(faces) or (high - low).max() >= _SIDE:
        return assembly
    places = {
        cell: _place(cell, onto, shapes)
        for cell in product(*map(range, high - _SIDE, low + _SIDE + 1))
        if cell not in taken
    }
    for cell, card in found.items():
        if cell in places and card.shape.overlap(places[cell]) > 0.55:
            places[cell] = card.shape
    looks = _looks(places, shapes, picture)
    grids: list[list[Cell]] = [
        [cell for cell in product(range(x, x + _SIDE), range(y, y + _SIDE)) if cell not in taken]
        for x, y in product(*map(range, high - _SIDE + 1, low + 1))
    ]
    grids = [grid for grid in grids if all(cell in looks for cell in grid)]
    if not grids:
        return assembly
    grid = min(grids, key=lambda grid: _apart(grid, grid, looks).mean())
    down = _backs_in(grid, looks, found)
    could_be_a_hand = len(faces) + sum(cell in found for cell in down) < _MORE_THAN_A_HAND
    if len(faces) + len(down) < _MIN_CARDS or (
        could_be_a_hand and _is_bare([places[cell] for cell in down], look)
    ):
        return assembly

    laid = [Laid(places[cell], None, 0.9, True, presence=0.9) for cell in down]
    laid = [
        found[cell] if cell in found and found[cell].shape is card.shape else card
        for cell, card in zip(down, laid, strict=True)
    ]
    beside = [card for card in backs if cell_of(card) not in [*grid, *taken]]
    if len(down) == len(grid):
        blanks = []
    blanks = [card for card in blanks if cell_of(card) not in down]
    return replace(assembly, cards=faces + laid + beside + blanks)


def _is_bare(places: list[Shape], look: Look) -> bool:
    """Whether the locator sees no card in these places. Cells of bare table are all alike too."""
    points = np.array([place.points() for place in places])
    return bool(places and look.shows(points)[..., 0].mean() < _CARD_SURFACE)


def _lattice(faces: list[Shape], backs: list[Shape]) -> Vector | None:
    """The homography from columns and rows to the table, if the faces lie in such cells."""
    square = sum(face.up**2 for face in faces) / len(faces)
    if abs(square) < 0.8:
        return None
    up = unit(square**0.5)
    sizes = median_of([(face.width, face.height) for face in faces])
    middles = as_pairs([card.middle for card in faces + backs])
    places = middles @ as_pairs([up * 1j, up]).T / sizes
    low, high = places[: len(faces)].min(axis=0), places[: len(faces)].max(axis=0)
    spare = np.clip(3.4 - (high - low), 0.5, 3.4)
    among = ((places > low - spare) & (places < high + spare)).all(axis=1)
    middles, places = middles[among], places[among]
    if np.ptp(places, axis=0).min() < 1.7 or (high - low).max() > 6:
        return None
    # Along each axis, the pitch is the period at which the cards' places agree best.
    trials = (places + _SKEWS[:, None, None] * places[:, ::-1]) / _PITCHES[:, None, None, None]
    waves = np.exp(2j * np.pi * trials).mean(axis=2)
    agreement = np.abs(waves) - 0.15 * _PITCHES[:, None, None] - 0.5 * np.abs(_SKEWS[:, None])
    best = agreement.reshape(-1, 2).argmax(axis=0)
    cells = trials.reshape(-1, len(places), 2)[best, :, (0, 1)].T
    cells -= np.angle(waves.reshape(-1, 2)[best, (0, 1)]) / (2 * np.pi)
    for _ in range(2):
        near = np.abs(cells - cells.round()).max(axis=1) < _CELL_TOLERANCE
        whole = np.column_stack([cells.round(), np.ones(len(cells))])[near]
        if np.linalg.matrix_rank(whole) < 3:
            return None
        onto = np.vstack([np.linalg.lstsq(whole, middles[near])[0].T, (0, 0, 1)])
        if near.sum() >= 9:
            bent, _ = cv2.findHomography(whole[:, :2], middles[near])
            onto = onto if bent is None else bent
        cells = project(inverse(onto), middles)
    return onto if np.abs(cells - cells.round())[: len(faces)].max() < _CELL_TOLERANCE else None


def _place(cell: Cell, onto: Vector, faces: list[Shape]) -> Shape:
    """Where a card would lie in a cell."""
    (middle,) = map_each(onto, complex(*cell))
    return replace(min(faces, key=lambda face: abs(face.middle - middle)), middle=middle)


def _looks(places: dict[Cell, Shape], faces: list[Shape], picture: Pyramid) -> dict[Cell, Vector]:
    """The colour and the grain of each place in view. Neither changes if it is a little off."""
    places = {
        cell: at
        for cell, at in places.items()
        if picture.holds(at.middle + at.up * at.height * _ENDS).all()
    }
    if not places:
        return {}
    papers = np.array([paper_of(picture, face) for face in faces])
    apart = np.array([at.middle for at in places.values()])[:, None] - [f.middle for f in faces]
    lit = papers[abs(apart).argmin(axis=1)]
    patches = [
        picture.upright(at.middle, at.up * at.height * 0.75, _PATCH) for at in places.values()
    ]
    logs = np.log((np.array(patches, np.float32) + 12) / lit[:, None, None].astype(np.float32))
    light = logs.mean(axis=3)
    tint = logs - light[..., None]
    coarse = light.reshape(len(light), 5, -1, 4, _PATCH[0] // 4).mean(axis=(2, 4))
    grains = [
        np.diff(light, axis=1),
        np.diff(light, axis=2),
        np.diff(coarse),
        tint - tint.mean(axis=(1, 2), keepdims=True),
    ]
    grain = np.log([np.abs(g).reshape(len(g), -1).mean(axis=1) + 0.03 for g in grains]).T
    looks = np.column_stack(
        [light.mean(axis=(1, 2)), 7 * tint.mean(axis=(1, 2)), grain * (1.5, 1.5, 1, 1.5)]
    )
    return dict(zip(places, looks, strict=True))


def _apart(some: list[Cell], others: list[Cell], looks: dict[Cell, Vector]) -> Vector:
    """How unlike each of some cells is to each of others, the nearest first."""
    apart = np.array([looks[cell] for cell in some])[:, None] - [looks[cell] for cell in others]
    return np.sort(np.linalg.norm(apart, axis=2), axis=1)


def _backs_in(grid: list[Cell], looks: dict[Cell, Vector], found: dict[Cell, Laid]) -> list[Cell]:
    """Which of a grid's cells without a face hold a back."""
    if len(grid) < 3:
        return [cell for cell in grid if cell in found]
    from_backs = _apart(grid, grid, looks)[:, 1 : 1 + min(len(grid) // 2, 2)].mean(axis=1)
    table = [cell for cell in looks if cell not in grid]
    # The nearest place round the grid may hold the rest of the deck.
    from_table = _apart(grid, table, looks)[:, 1] if len(table) > 2 else np.zeros(len(grid))
    down = []
    for cell, backs, bare in zip(grid, from_backs, from_table, strict=True):
        located = found[cell].confidence if cell in found else 0
        likelier = backs < bare * _DISTANCE_RATIO ** (0.5 if located else 1)
        if backs < _MAX_DISTANCE and (likelier or (located > _SURE and backs < _MAX_DISTANCE / 3)):
            down.append(cell)
    return down
