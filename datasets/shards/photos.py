"""Real photos as training data. The networks find the indices; the photo's label names them."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from cheney.models.runtime import open_network
from cheney.models.shapes import BACK, FACE, GLYPHS, JOKER_GLYPH, SUITS
from cheney.vision.assemble.cards import Laid
from cheney.vision.assemble.survey import Survey
from cheney.vision.detect.locate import Spot
from cheney.vision.detect.read import CARDS, IndexReader, IndexReading
from cheney.vision.geometry import as_pairs
from cheney.vision.pyramid import Pyramid
from cheney.vision.recogniser import Recogniser
from cheney.vision.sources.pictures import load_picture
from datasets.chance import Image
from datasets.scenes.canvas import UNSURE, CardLabel, IndexLabel

KEPT_OUT_SOURCES = (
    *("cadyze-singles", "guillex7", "kalkaran-mads-4index", "martinabeleda"),
    *("mivan50", "mspkvp", "neg-sudoku"),
)
"""Never trained on, so that confidence can be fitted on them."""

_PRINTED = {
    "kalkaran-danish": {"J": "B", "Q": "D"},
    "solitaireml-swedish": {"A": "E", "J": "Kn", "Q": "D"},
}


@dataclass(frozen=True)
class Photo:
    """A photo with its model-labelled indices."""

    picture: Image
    indices: list[IndexLabel]
    unsure: list[IndexLabel]
    """Spots that may or may not be indices; training ignores them."""
    decoys: list[Spot]
    """Spots that lie where no card of the label has a corner."""
    cards: list[CardLabel] | None
    """None unless every face and back of the label was found."""


def labelled_photos(train: Path, models: Path) -> Iterator[Photo]:
    """Every photo of the sources that are not kept out, labelled with these weights."""
    return labelled_sources(_trained_on(train), models)


def labelled_sources(sources: list[Path], models: Path) -> Iterator[Photo]:
    """Every photo of these folders, labelled with these weights."""
    recogniser, reader = Recogniser(models=models), IndexReader(open_network("reader", models))
    for source, label in _labels(sources):
        yield _labelled(source, label, recogniser, reader)


def surveyed_photos(train: Path, models: Path) -> Iterator[Survey]:
    """The surveys of those training photos in which every face is read as its label has it."""
    recogniser = Recogniser(models=models)
    for source, label in _labels(_trained_on(train)):
        survey = recogniser.survey(load_picture(source / label["image"]))
        faces = [str(card.card) for card in survey.cards if not card.face_down]
        if sorted(faces) == sorted(label["cards"]):
            yield survey


def _trained_on(train: Path) -> list[Path]:
    return [source for source in sorted(train.glob("*")) if source.name not in KEPT_OUT_SOURCES]


def _labels(sources: list[Path]) -> Iterator[tuple[Path, dict[str, Any]]]:
    for source in sources:
        if (listing := source / "labels.jsonl").exists():
            for line in listing.read_text(encoding="utf-8").splitlines():
                yield source, json.loads(line)


def _labelled(
    source: Path, label: dict[str, Any], recogniser: Recogniser, reader: IndexReader
) -> Photo:
    picture = load_picture(source / label["image"])
    pyramid = Pyramid(picture)
    spread, look = recogniser.spread(pyramid)
    indices, found = [], set()
    for card in spread.cards:
        for reading in card.readings:
            spot, name = reading.spot, _name(card, reading.spot, label)
            if name and reading.presence > 0:
                found.add(name)
                glyph, suit = _classes(name, _PRINTED.get(source.name, {}))
                indices.append(
                    _index_label(replace(spot, middle=card.shape.middle), 1, glyph, suit)
                )
    complete = found == set(label["cards"])
    named = [card for card in spread.cards if str(card.card) in found]
    spots = look.spots + [reading.spot for card in spread.cards for reading in card.readings]
    others = [
        spot
        for spot in spots
        if all(abs(spot.centre - complex(*index.centre)) > 0.6 * spot.height for index in indices)
    ]
    decoys = [
        spot
        for spot, reading in zip(others, reader.read(pyramid, others), strict=True)
        if complete and not _near_a_corner(spot, named) and not _reads_as(reading, label["cards"])
    ]
    unsure = [_index_label(s, UNSURE, -1, -1) for s in others if s not in decoys]
    backs = [card for card in spread.cards if card.face_down] if label["backs"] else []
    cards = [
        CardLabel(as_pairs(c.shape.corners), FACE, 1, *_classes(str(c.card), {})) for c in named
    ]
    cards += [CardLabel(as_pairs(c.shape.corners), BACK, 1) for c in backs]
    whole = complete and len(named) == len(found) and len(backs) == label["backs"]
    return Photo(picture, indices, unsure, decoys, cards if whole else None)


def _index_label(spot: Spot, visible: float, glyph: int, suit: int) -> IndexLabel:
    centre, up, middle = as_pairs([spot.centre, spot.up, spot.middle])
    return IndexLabel(centre, up, middle, visible, glyph, suit)


def _reads_as(reading: IndexReading, names: list[str]) -> bool:
    return reading.genuine > 0.5 and str(CARDS[reading.best]) in names


def _near_a_corner(spot: Spot, cards: list[Laid]) -> bool:
    return any(
        abs(spot.centre - corner) < 0.27 * card.shape.height
        for card in cards
        for corner in card.shape.corners
    )


def _name(card: Laid, spot: Spot, label: dict[str, Any]) -> str | None:
    """What an index is, by the source's own box, or by a reading that the label bears out."""
    for box in label.get("boxes") or []:
        left, top, right, bottom = box["xyxy"]
        centre = complex(left + right, top + bottom) / 2
        if box["kind"] == "index" and abs(centre - spot.centre) < 0.22 * spot.height:
            return str(box["card"])
    return str(card.card) if str(card.card) in label["cards"] else None


def _classes(name: str, printed: dict[str, str]) -> tuple[int, int]:
    if name == "JK":
        return JOKER_GLYPH, -1
    return GLYPHS.index(printed.get(name[:-1], name[:-1])), SUITS.index(name[-1])
