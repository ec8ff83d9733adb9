"""What the checker trains on: views of composed rows and of real cards, with what was read."""

import pickle
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from cheney.models.shapes import CHECKED_CARD, CHECKED_FAN, FACE
from cheney.vision.assemble.cards import Laid, marks_on
from cheney.vision.assemble.survey import Survey
from cheney.vision.detect.check import view_of
from cheney.vision.geometry import as_pairs, dot
from cheney.vision.plane import project
from datasets.art.lettering import Lettering
from datasets.art.material import Art
from datasets.art.prints import OTHER, blend
from datasets.chance import Chance, Image
from datasets.scenes.camera import compressed
from datasets.scenes.canvas import BEYOND, TABLE, UNKNOWN, Canvas
from datasets.scenes.rows import VIEW_SIZE, RowMaker, RowView, filmed

_UNIT = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)
_VIEWS_A_CARD, _MOST_CARDS = 5, 5


@dataclass(frozen=True)
class CheckedView:
    """One picture for the checker. Cards are numbered from 1."""

    jpeg: bytes
    owners: bytes
    """A PNG at half the size: each pixel's card, or `TABLE`, `ARM`, `BEYOND` or `UNKNOWN`."""
    outlines: Image
    kinds: Image
    indices: Image
    """A row an index: its top and its foot (x and y each), its card, and its visible share."""
    hidden: int
    """The card that is nearly out of sight, or 0."""
    real: bool = False
    """Its outlines are the recogniser's own, and its hands and objects are unknown."""

    @classmethod
    def of(cls, view: RowView) -> "CheckedView":
        """Pack a composed view."""
        laid = view.canvas.laid
        return cls(
            compressed(view.picture, 93),
            _packed(view.canvas.owners()),
            np.array([project(onto, _UNIT) for _, onto in laid]).reshape(-1, 4, 2),
            np.array([card.kind for card, _ in laid]),
            _index_rows(view.canvas),
            sum(n for n, (card, _) in enumerate(laid, 1) if card is view.hidden),
        )


def composed_views(art: Art, lettering: Lettering, seed: int, count: int) -> list[CheckedView]:
    """Views of composed rows and fans."""
    maker = RowMaker(art, lettering, Chance(f"rows {seed}"))
    return [CheckedView.of(maker.view()) for _ in range(count)]


def real_views(survey: Survey, chance: Chance) -> Iterator[CheckedView]:
    """Views of a photo whose faces were all read. Some get a copy of a face tucked under it."""
    cards = survey.cards
    faces = [card for card in cards if card.readings]
    for card in chance.sample(faces, min(len(faces), _MOST_CARDS)) * _VIEWS_A_CARD:
        up = card.shape.up * np.sign(dot(card.shape.up, card.readings[0].spot.up))
        up *= complex(1, chance.gauss(0, 0.12))
        overlapped = card.edges is None and chance.odds(0.7)
        tall = CHECKED_FAN if overlapped else CHECKED_CARD
        axes = as_pairs([up * 1j, -up]) * tall / card.shape.height
        focus = card.readings[0].spot.centre if overlapped else card.shape.middle
        shift = (
            np.divide(VIEW_SIZE, 2) + chance.array(2) * (65, 20) - axes @ (focus.real, focus.imag)
        )
        onto = np.vstack([np.column_stack([axes, shift]), (0, 0, 1)])
        picture, coarse = view_of(survey.picture, onto, VIEW_SIZE)
        beyond = cv2.resize(coarse * np.uint8(255), VIEW_SIZE) > 127
        outlines = project(onto, as_pairs([other.outline for other in cards]))
        owners = _owners(outlines)
        owners[beyond] = BEYOND
        kinds = [OTHER if other.face_down else FACE for other in cards]
        hidden = 0
        if card.edges is not None and chance.odds(0.35):
            hidden = len(cards) + 1
            copy = _tuck(picture, owners, outlines[cards.index(card)], hidden, chance)
            outlines, kinds = np.concatenate([outlines, copy[None]]), [*kinds, FACE]
        if chance.odds(0.4):
            picture = filmed(picture, np.array([1, chance.uniform(0.5, 1)]), chance)
            picture[beyond] = 0
        jpeg, indices = compressed(picture, 93), _marked_rows(cards, onto)
        yield CheckedView(jpeg, _packed(owners), outlines, np.array(kinds), indices, hidden, True)


def save_views(folder: Path, name: str, views: list[CheckedView]) -> None:
    """Write a shard. It appears whole, so training may be running."""
    folder.mkdir(parents=True, exist_ok=True)
    part = folder / f"{name}.part"
    part.write_bytes(pickle.dumps(views))
    part.replace(folder / f"{name}.views")


def _packed(owners: Image) -> bytes:
    return cv2.imencode(".png", owners[::2, ::2])[1].tobytes()


def _index_rows(canvas: Canvas) -> Image:
    rows = [
        (*i.centre + i.up / 2, *i.centre - i.up / 2, i.owner, i.visible) for i in canvas.indices()
    ]
    return np.array(rows, np.float32).reshape(-1, 6)


def _marked_rows(cards: list[Laid], onto: Image) -> Image:
    rows = [
        (*ends.ravel(), n, 1)
        for n, card in enumerate(cards, 1)
        for ends in marks_on([card]).through(onto).indices
    ]
    return np.array(rows, np.float32).reshape(-1, 6)


def _owners(outlines: Image) -> Image:
    """Where outlines overlap, a photo does not tell which card is on top."""
    owners = np.zeros(VIEW_SIZE[::-1], np.uint8)
    for n, outline in enumerate(outlines, 1):
        inside = _filled(outline) > 0
        owners[inside] = np.where(owners[inside] == TABLE, min(n, UNKNOWN), UNKNOWN)
    return owners


def _filled(outline: Image) -> Image:
    mask = np.zeros(VIEW_SIZE[::-1], np.uint8)
    return cv2.fillConvexPoly(mask, (outline * 16 - 8).astype(np.int32), 255, cv2.LINE_AA, 4)


def _tuck(picture: Image, owners: Image, outline: Image, number: int, chance: Chance) -> Image:
    """Paint a copy of a card, slid aside, wherever the table shows. Gives the copy's outline."""
    slid = np.multiply(chance.choice([(0, 1), (0, -1), (1, 0), (-1, 0)]), chance.scale(11, 40))
    move = cv2.getRotationMatrix2D(outline.mean(axis=0).tolist(), chance.gauss(0, 3), 1)
    move[:, 2] += slid + chance.array(2) * 3
    copy = outline @ move[:, :2].T + move[:, 2]
    over = (owners != TABLE).astype(np.uint8) * 255
    shows = cv2.subtract(cv2.warpAffine(_filled(outline), move, VIEW_SIZE), cv2.blur(over, (2, 2)))
    shade = 255 - cv2.blur(over, (4, 4)) // chance.randint(3, 12)
    paint = cv2.warpAffine(picture, move, VIEW_SIZE)
    blend(picture, cv2.multiply(paint, cv2.merge([shade] * 3), scale=1 / 255), shows)
    owners[shows > 127] = number
    return np.asarray(copy)
