"""What a picture really shows, and reading that from loosely typed fields."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from cheney.tricks.cards import DOWN, JOKER, AnyCard, Card, Down
from cheney.tricks.errors import CheneyError
from cheney.tricks.notation import parse_slots
from cheney.vision.sources.inputs import FileError

LARGEST_LIST = 50
"""Megabytes in a file that lists pictures: room for over 100,000 of them."""

_NO_CARDS = frozenset({"none", "no cards", "nothing", "empty"})
_UNKNOWN = frozenset({"", "-", "?", "none", "null", "na", "n/a", "#n/a", "nan"})
# A spreadsheet writes its truth values in the language of its menus.
_YES = frozenset({"true", "yes", "y", "x", "1", "wahr", "vrai", "verdadero", "vero", "waar"})
_NO = frozenset({"false", "no", "n", "0", "falsch", "faux", "falso", "onwaar"})


class LabelError(CheneyError):
    """One label cannot be understood."""


@dataclass(frozen=True, slots=True)
class Label:
    """The truth about one picture, or about one moment of a video."""

    path: Path
    cards: tuple[AnyCard, ...]
    """Every face-up card that a person can read."""
    order: bool = False
    """Whether `cards` runs from left to right along one row or fan."""
    backs: int | None = None
    """How many face-down cards are in view; None if nobody counted."""
    layout: str | None = None
    time: float | None = None
    """In a video: a moment, in seconds, at which these cards lie at rest."""


def label_from(path: Path, fields: Mapping[str, object]) -> Label:
    """A label from JSON values or a spreadsheet's cells, keyed by the names of its fields."""
    slots = _slots(fields.get("cards"))
    backs = _backs(_cell(fields.get("backs")))
    return Label(
        path,
        tuple(slot if isinstance(slot, Card) else JOKER for slot in slots if slot != DOWN),
        order=_order(_cell(fields.get("order"))),
        backs=(slots.count(DOWN) or None) if backs is None else backs,
        layout=_cell(fields.get("layout")),
        time=_time(_cell(fields.get("time"))),
    )


def at_line(path: Path, line: int, error: object) -> FileError:
    """An error placed at a line of a label file."""
    return FileError(path, f"line {line}: {error}")


def _slots(cards: object) -> tuple[AnyCard | Down, ...]:
    if isinstance(cards, str):
        return () if cards.strip().lower() in _NO_CARDS else parse_slots(cards)
    if isinstance(cards, list) and all(isinstance(card, str) for card in cards):
        return parse_slots(", ".join(cards))
    raise LabelError('"cards" must list the cards, such as ["3S", "KD"], or be [] for none.')


def _cell(value: object) -> str | None:
    """A value as lower-case text, without the decimals of a whole number. None if it is blank."""
    text = re.sub(r"(?<=[0-9])[.,]0+$", "", normalize("NFKC", str(value)).strip().lower())
    text = re.sub(r"(?<=[a-z])\.$", "", text)  # phones end a word with a full stop
    return None if text in _UNKNOWN else text


def _order(cell: str | None) -> bool:
    if cell is not None and cell not in _YES | _NO:
        raise LabelError(f"order is {cell[:30]!r}. Write true or false.")
    return cell in _YES


def _backs(cell: str | None) -> int | None:
    if cell is not None and not re.fullmatch("[0-9]{1,3}", cell):
        raise LabelError(f"backs is {cell[:30]!r}. Write how many cards lie face down.")
    return None if cell is None else int(cell)


def _time(cell: str | None) -> float | None:
    if cell is None:
        return None
    if not re.fullmatch(r"([0-9]{1,3}:){0,2}[0-9]{1,6}([.,][0-9]+)?(e[-+]0?[0-5])? ?s?", cell):
        raise LabelError(f"time is {cell[:30]!r}. Write seconds, such as 75.5, or 1:15.5.")
    parts = cell.rstrip(" s").replace(",", ".").split(":")
    return float(sum(float(part) * 60**place for place, part in enumerate(reversed(parts))))
