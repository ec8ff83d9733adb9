"""What two partners must agree on before the five-card trick."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache

from cheney.tricks.cards import DECK, Card, Suit
from cheney.tricks.errors import ConventionError
from cheney.tricks.five_card.patterns import PLACES, STANDARD_TABLE, pattern_of

SETTINGS = ("sort", "suits", "ace", "table", "base", "count")
SORTS = ("rank-first", "suit-first")
ACES_SORTED = {"low": "A, 2 ... K", "high": "2 ... K, A", "king-low": "K, A ... Q"}
COUNTS = ("up", "down")

Base = int | str | tuple[int, ...]


@cache
def ranking(sort: str, suits: str, ace: str) -> tuple[int, ...]:
    """Each card's place in a sort, listed by card number."""
    shift = {"low": 0, "high": -1, "king-low": 1}[ace]
    places = [((card.rank - 1 + shift) % 13, suits.index(card.suit.value)) for card in DECK]
    if sort == "rank-first":
        return tuple(4 * rank + suit for rank, suit in places)
    return tuple(13 * suit + rank for rank, suit in places)


def _is_slot(value: object) -> bool:
    return type(value) is int and 1 <= value <= 4


@dataclass(frozen=True, slots=True)
class Convention:
    """The settings of the five-card trick, named and valued as in a convention file."""

    sort: str = "rank-first"
    suits: str = "CDHS"
    ace: str = "low"
    table: tuple[str, ...] = STANDARD_TABLE
    base: Base = 1
    count: str = "up"
    ranking: tuple[int, ...] = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        for key in ("table", "base"):
            if isinstance(value := getattr(self, key), list):
                object.__setattr__(self, key, tuple(value))
        self._validate()
        object.__setattr__(self, "ranking", ranking(self.sort, self.suits, self.ace))

    def _validate(self) -> None:
        slots = self.base if isinstance(self.base, tuple) else (self.base,)
        rules = {
            "sort": (self.sort in SORTS, '"rank-first" or "suit-first"'),
            "suits": (
                isinstance(self.suits, str) and sorted(self.suits) == list("CDHS"),
                'C, D, H and S once each, from low to high, such as "CHSD"',
            ),
            "ace": (self.ace in tuple(ACES_SORTED), '"low", "high" or "king-low"'),
            "table": (
                isinstance(self.table, tuple)
                and sorted(map(str, self.table)) == sorted(STANDARD_TABLE),
                f"a list of {', '.join(STANDARD_TABLE)}, once each",
            ),
            "base": (
                self.base == "sum" or (bool(slots) and all(map(_is_slot, slots))),
                'a slot from 1 to 4, "sum", or a list of slots',
            ),
            "count": (self.count in COUNTS, '"up" or "down"'),
        }
        for key, (holds, allowed) in rules.items():
            if not holds:
                raise ConventionError(f"{key} must be {allowed}, not {self.settings()[key]!r:.80}.")

    def __str__(self) -> str:
        base = ",".join(map(str, self.base)) if isinstance(self.base, tuple) else self.base
        table = "" if self.table == STANDARD_TABLE else f", table {' '.join(self.table)}"
        return f"{self.sort}, {self.suits}, ace {self.ace}, base {base}, count {self.count}{table}"

    def settings(self) -> dict[str, object]:
        """The settings by key, as TOML and JSON hold them."""
        values = {key: getattr(self, key) for key in SETTINGS}
        return {key: list(v) if isinstance(v, tuple) else v for key, v in values.items()}

    @property
    def rotates(self) -> bool:
        """Whether the round number matters."""
        return isinstance(self.base, tuple) and len(set(self.base)) > 1

    def sorted(self, cards: Iterable[Card]) -> list[Card]:
        """The cards from low to high."""
        places = self.ranking
        return sorted(cards, key=lambda card: places[card.number])

    def pattern(self, three: Sequence[Card]) -> str:
        """The pattern that three cards lie in, such as `HML`."""
        a, b, c = three
        return pattern_of(self.ranking[a.number], self.ranking[b.number], self.ranking[c.number])

    def arrange(self, three: Iterable[Card], pattern: str) -> list[Card]:
        """Three cards, put in a pattern."""
        ranked = self.sorted(three)
        first, second, third = PLACES[pattern]
        return [ranked[first], ranked[second], ranked[third]]

    def distance(self, base: Card, target: Card) -> int:
        """How many steps, from 0 to 12, are counted from one rank to the other."""
        steps = target.rank - base.rank
        return (steps if self.count == "up" else -steps) % 13

    def count_from(self, base: Card, distance: int) -> Card:
        """The card that is reached by counting from the base."""
        return base.step(distance if self.count == "up" else -distance)

    def base_slot(self, shown: Iterable[Card], round: int = 1) -> int:
        """Where the base lies, from 1 to 4, when these four cards are shown."""
        if isinstance(self.base, int):
            return self.base
        if isinstance(self.base, tuple):
            return self.base[(round - 1) % len(self.base)]
        return sum(card.rank for card in shown) % 4 or 4

    @property
    def in_words(self) -> str:
        """The whole convention in a few sentences, for someone who has not seen its settings."""
        suits = ", ".join(Suit(letter).name.lower() for letter in self.suits)
        ranks = {"low": "ace low", "high": "ace high", "king-low": "king lowest, then ace"}[
            self.ace
        ]
        if self.sort == "rank-first":
            order = f"Rank comes first, {ranks}. Ties go by suit, from low to high: {suits}."
        else:
            order = f"Suit comes first, from low to high: {suits}. Then rank, {ranks}."
        places = ("first", "second", "third", "fourth")
        if isinstance(self.base, int):
            base = f"the {places[self.base - 1]} card"
        elif isinstance(self.base, tuple):
            base = f"the {', then the '.join(places[n - 1] for n in self.base)} card, a round each"
        else:
            base = "the card whose place is the sum of the four ranks, less fours"
        table = f" The orders for 1 to 6 are {', '.join(self.table)} (low, middle, high)."
        return f"{order} Count {self.count} from {base}.{table * (self.table != STANDARD_TABLE)}"

    def describe(self) -> dict[str, str]:
        """A sentence for each setting."""
        first, second = ("rank", "suit") if self.sort == "rank-first" else ("suit", "rank")
        suits = ", ".join(Suit(letter).name.lower() for letter in self.suits)
        table = ", ".join(f"{pattern} = {n}" for n, pattern in enumerate(self.table, 1))
        if isinstance(self.base, tuple):
            base = f"slots {', '.join(map(str, self.base))}, a round each in turn"
        elif self.base == "sum":
            base = "the slot given by the sum of the four ranks, less fours (0 is slot 4)"
        else:
            base = f"slot {self.base}"
        wrap = "after the king comes the ace" if self.count == "up" else "below the ace is the king"
        return {
            "sort": f"Sort by {first}; {second} breaks ties.",
            "suits": f"Suits from low to high: {suits}.",
            "ace": f"Ranks from low to high: {ACES_SORTED[self.ace]}.",
            "table": f"Patterns: {table}.",
            "base": f"The base lies in {base}.",
            "count": f"Count {self.count} from the base; {wrap}.",
        }


DEFAULT_NAME = "rank-first"
DEFAULT = Convention()
PRESETS = {
    DEFAULT_NAME: DEFAULT,
    "suit-first": Convention(sort="suit-first", suits="DHCS"),
    "rotating": Convention(table=("HLM", "HML", "MLH", "MHL", "LMH", "LHM"), base=(1, 2, 3, 4)),
    "king-low": Convention(sort="suit-first", suits="HDCS", ace="king-low"),
    "ace-high": Convention(suits="DCHS", ace="high"),
}
ALIASES = {"kleber": DEFAULT_NAME, "mit": DEFAULT_NAME}
