"""Checking the arguments of public functions. A name means the same in each of them."""

import inspect
import math
import os
import reprlib
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from itertools import islice
from numbers import Integral, Real
from pathlib import Path
from typing import Any, ParamSpec, TypedDict, TypeVar, get_args

from cheney.tricks.cards import Card, Joker
from cheney.tricks.errors import ArgumentError
from cheney.tricks.five_card.convention import Convention
from cheney.tricks.notation import Typed

P = ParamSpec("P")
T = TypeVar("T")

_MOST_ITEMS = 100_000


class Rules(TypedDict, total=False):
    """Which trick is meant, named as the command line's options are."""

    variant: str
    convention: Convention | str | Path
    round: int
    signal: str | None
    deck_size: int | None


class CameraRules(Rules, total=False):
    """The same, with how the table is seen, how it is read and what to make of it."""

    act: str
    seat: str | None
    mirrored: bool | None
    group: Typed
    deck: str | None
    dutch: bool
    weights: str | Path | None


class WatchRules(CameraRules, total=False):
    """The same, with how the cards are shown."""

    handling: str | None


def checked(function: Callable[P, T]) -> Callable[P, T]:
    """Make a function raise an `ArgumentError` that names any argument of the wrong kind."""
    signature = inspect.signature(function)
    known = dict(signature.parameters)
    rules = get_args(known.pop("rules").annotation)[0].__annotations__ if "rules" in known else {}
    optional = {name for name, parameter in known.items() if parameter.default is None}
    optional |= {
        "convention",
        "deck_size",
        "mirrored",
        "repeats",
        "seat",
        "handling",
        "deck",
        "weights",
    }
    called = function.__qualname__.partition(".")[0]

    def converted(name: str, value: object) -> object:
        if name not in known and name not in rules:
            choices = ", ".join(other for other in [*known, *rules] if other != "self")
            raise ArgumentError(f"{called}() has no argument {name!r}. Use {choices}.")
        if name not in _KINDS or (value is None and name in optional):
            return value
        convert, wanted = _KINDS[name]
        try:
            return convert(value)
        except (TypeError, ValueError):
            raise wrong(name, wanted, value) from None

    @wraps(function)
    def checking(*args: Any, **keywords: Any) -> T:  # noqa: ANN401
        positional = [*map(converted, known, args), *args[len(known) :]]
        call: Callable[..., T] = function
        return call(
            *positional, **{name: converted(name, value) for name, value in keywords.items()}
        )

    return checking


def wrong(name: str, wanted: str, value: object) -> ArgumentError:
    """The error for one argument."""
    shown = " ".join(reprlib.repr(value).split())
    return ArgumentError(f"{name} must be {wanted}, not the {type(value).__name__} {shown}.")


def _require(holds: object, value: T) -> T:
    if not holds:
        raise TypeError
    return value


def _of(*kinds: type) -> Callable[[object], object]:
    return lambda value: _require(isinstance(value, kinds), value)


def _items(value: object) -> str | list[object]:
    if isinstance(value, str):
        return value
    if not isinstance(value, Iterable):
        raise TypeError
    items = list(islice(value, _MOST_ITEMS + 1))
    return _require(len(items) <= _MOST_ITEMS, items)


def _cards(value: object) -> object:
    items = _items(value)
    return _require(not isinstance(value, bytes) and all(item is not None for item in items), items)


def _in_order(value: object) -> object:
    return _require(not isinstance(value, set | frozenset), _cards(value))


def _lines(value: object) -> object:
    items = _items(value)
    return _require(all(isinstance(item, str) for item in items), items)


def _integer(value: object) -> int:
    if not isinstance(value, Real) or value % 1 != 0:
        raise TypeError
    return int(math.floor(value))  # noqa: RUF046 (it may be another library's integer)


def _boolean(value: object) -> bool:
    return bool(_require(not isinstance(value, Iterable) and value in (0, 1), value))


def _seed(value: object) -> object:
    if isinstance(value, str):
        return value.encode()  # as `Random` would, but here a failure is named
    return _require(isinstance(value, int | float | bytes | bytearray), value)


def _path(value: object) -> object:
    if not isinstance(value, str | os.PathLike):
        raise TypeError
    os.fsencode(value)  # raises for a name that no file can have
    return _require("\0" not in str(Path(value)), value if isinstance(value, str) else Path(value))


def _or_path(kind: type) -> Callable[[object], object]:
    return lambda value: value if isinstance(value, kind) else _path(value)


def _source(value: object) -> object:
    is_frames = isinstance(value, Iterable) and not isinstance(value, str | bytes)
    return value if is_frames or isinstance(value, Integral) else _path(value)


SOURCES = "a camera's number or name, a stream's address, a path, or pairs of seconds and a frame"
_CARDS = _cards, 'cards, such as "3S KD" or a list'
_ROW = _in_order, 'cards in order, such as "3S KD" or a list'
_TEXT = _of(str), "text"
_NUMBER = _integer, "a whole number"
_BOOLEAN = _boolean, "True or False"
_KINDS: dict[str, tuple[Callable[[object], object], str]] = {
    **dict.fromkeys(("hand", "group", "typed"), _CARDS),
    **dict.fromkeys(("row", "pile", "first", "second"), _ROW),
    **dict.fromkeys(("variant", "act", "seat", "handling", "deck", "pairs", "folds"), _TEXT),
    **dict.fromkeys(("round", "deck_size"), _NUMBER),
    **dict.fromkeys(("mirrored", "repeats", "strip", "dutch"), _BOOLEAN),
    "hidden": (_of(str, Card, Joker, Integral, list, tuple), 'one card, such as "9S"'),
    "signal": (_of(str, Integral, type(None)), '"heads", "tails", 0 or 1'),
    "convention": (_or_path(Convention), "a Convention, a name or a path"),
    "examples": (_lines, 'lines of text, such as "3S KD 7C AH = 9S"'),
    "seed": (_seed, "a whole number"),
    "path": (_path, "the path of a picture"),
    "weights": (_path, "the path of a detector"),
    "source": (_source, SOURCES),
    "result": (_of(Mapping), "what read_frame, read_picture or watch gave"),
}
