"""The class names that card detectors and their data sets use."""

import re

from cheney.tricks.cards import DOWN, AnyCard, Down
from cheney.tricks.errors import NotationError
from cheney.tricks.notation import parse_slots

_WORD = re.compile(r"[0-9]+|[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\s_.-]")
_FILLER = {"card", "of"}
_RANK_NUMBERS = {"1": "A", "11": "J", "12": "Q", "13": "K", "14": "A"}


def parse_class_name(name: str) -> AnyCard | Down | None:
    """The card, joker or back that a class stands for, or None if it is something else.

    The suit may come first or last, and the rank may be a number: `10C`, `clubs_7`,
    `HeartsAce` and `card_spades_13` are all cards.
    """
    words = [word.lstrip("0") for word in _WORD.findall(name) if word.lower() not in _FILLER]
    words = [_RANK_NUMBERS.get(word, word) for word in words]
    if re.fullmatch("(card)?backs?", "".join(words).lower()):
        return DOWN
    for form in (name, " ".join(words), " ".join(reversed(words))):
        try:
            (slot,) = parse_slots(form)
        except (NotationError, ValueError):
            continue
        return slot
    return None
