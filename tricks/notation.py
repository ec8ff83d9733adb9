"""Reading cards as people type them, and writing them in one spelling."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from cheney.tricks.cards import (
    BLACK_JOKER,
    DECK,
    DOWN,
    JOKER,
    RED_JOKER,
    AnyCard,
    Card,
    Down,
    Joker,
    Rank,
    Slot,
    Suit,
)
from cheney.tricks.errors import NotationError, RepeatedCardError, UnknownCardError

Typed = str | Iterable[object]
"""One string, or several words, cards or numbers."""

_RANKS = {name.lower(): rank for rank in Rank for name in (str(rank), rank.name)} | {
    "t": Rank.TEN,
    "deuce": Rank.TWO,
    "trey": Rank.THREE,
    "knave": Rank.JACK,
}
_SIGNS = dict(zip("♣♦♥♠♧♢♡♤", 2 * list(Suit), strict=True)) | {"❤": Suit.HEARTS}
_SUITS = _SIGNS | {
    name.lower(): suit for suit in Suit for name in (suit.value, suit.name, suit.name[:-1])
}
_WORDS: dict[str, AnyCard | Down] = {
    "jk": JOKER,
    "joker": JOKER,
    "🃏": JOKER,
    "bj": BLACK_JOKER,
    "black joker": BLACK_JOKER,
    "rj": RED_JOKER,
    "red joker": RED_JOKER,
    "down": DOWN,
    "face down": DOWN,
    "🂠": DOWN,
    **{unicodedata.lookup(f"playing card {card.words}"): card for card in DECK},
}


def _either(names: Iterable[str]) -> str:
    return "|".join(sorted(names, key=len, reverse=True))


_RANK = _either(_RANKS)
_SIGN = _either(_SIGNS)
_END = r"(?:(?<![a-z0-9])|(?![^\W_]))"
_SEPARATORS = r"""\s,;|/+&.'"“”‘’\[\]()_-"""
_GAP = re.compile(rf"(?:[{_SEPARATORS}]|\b(?:the|and)\b)*", re.IGNORECASE)
_JUNK = re.compile(rf"[^{_SEPARATORS}]+(?: of \w+)?", re.IGNORECASE)
_SLOT = re.compile(
    rf"""(?P<word>{_either(_WORDS).replace(" ", "[ _-]?")}){_END}
    | (?P<rank>{_RANK}) [ _-]? (?:of[ _-]?)? (?P<suit>{_either(_SUITS)})
      (?:{_END} | (?=(?:10|[2-9tjqka])[cdhs]))
    | (?P<first_suit>(?:{_SIGN})[ ]? | [cdhs]) (?P<last_rank>{_RANK}){_END}""",
    re.VERBOSE,
)
_NAMED = {word.replace(" ", ""): slot for word, slot in _WORDS.items()}


def _tidy(typed: Typed) -> str:
    """One string, without wide letters, emoji selectors, invisible marks or runs of space."""
    text = typed if isinstance(typed, str) else " ".join(map(str, typed))
    text = unicodedata.normalize("NFKC", text)
    kept = (c for c in text if c not in "\ufe0e\ufe0f" and unicodedata.category(c) != "Cf")
    return " ".join("".join(kept).split())


def _scan(text: str) -> Iterator[AnyCard | Down]:
    lower = "".join(c.lower() if c.isascii() else c for c in text)  # keeps every offset
    at = 0
    while (gap := _GAP.match(text, at)) and gap.end() < len(text):
        found = _SLOT.match(lower, gap.end())
        if found is None:
            junk = _JUNK.match(text, gap.end())
            raise UnknownCardError(
                f"{(junk[0] if junk else text)[:30]!r} is not a card. "
                "Type a rank and a suit, such as 3S, 10H or queen of clubs."
            )
        if found["word"]:
            yield _NAMED[re.sub("[ _-]", "", found["word"])]
        else:
            suit = found["suit"] or found["first_suit"].strip()
            yield Card(_RANKS[found["rank"] or found["last_rank"]], _SUITS[suit])
        at = found.end()


def refuse_repeats(slots: Sequence[Slot]) -> None:
    """Raise unless one deck could hold them all. A deck has two jokers."""
    if len(set(slots)) == len(slots) and JOKER not in slots:
        return
    for slot, times in Counter(slots).items():
        if times > 1 and slot not in (DOWN, JOKER):
            often = "twice" if times == 2 else f"{times} times"
            raise RepeatedCardError(f"{slot} is given {often}. Give each card once.")
    if sum(isinstance(slot, Joker) for slot in slots) > 2:
        raise RepeatedCardError("JK is given more than twice. A deck has two jokers.")


def parse_slots(typed: Typed) -> tuple[AnyCard | Down, ...]:
    """Read a row, in which `down` is a face-down card."""
    slots = tuple(_scan(_tidy(typed)))
    refuse_repeats(slots)
    return slots


def parse_cards(typed: Typed, repeats: bool = False) -> tuple[AnyCard, ...]:
    """Read any number of cards. A repeated one is an error unless `repeats` allows it."""
    slots = tuple(_scan(_tidy(typed)))
    cards = tuple(slot for slot in slots if not isinstance(slot, Down))
    if len(cards) < len(slots):
        raise UnknownCardError("'down' does not say which card it is. Name the card.")
    if not repeats:
        refuse_repeats(cards)
    return cards


def parse_card(text: str) -> AnyCard:
    """Read exactly one card."""
    cards = parse_cards(text)
    if len(cards) != 1:
        raise NotationError(f"Give one card, such as 9S, not {len(cards)}.")
    return cards[0]


def parse_numbers(typed: Typed) -> tuple[int, ...] | None:
    """Read cards that are typed as their numbers; None if anything else is there."""
    text = _tidy(typed)
    if not re.fullmatch(r"[0-9 ,;\[\]()]+", text) or re.search("[0-9]{10}", text):
        return None
    numbers = tuple(map(int, re.findall("[0-9]+", text)))
    refuse_repeats(numbers)
    return numbers


def spell(slots: Iterable[Slot]) -> str:
    """Write cards so that they read back the same."""
    return " ".join(map(str, slots))


def json_of(slot: Slot) -> str | int:
    """A card as JSON holds it."""
    return slot if isinstance(slot, int) else str(slot)
