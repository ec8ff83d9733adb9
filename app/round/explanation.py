"""A revealed hand, explained to the audience in slides: the pair, the clock, the order of three."""

from cheney.tricks.cards import Card
from cheney.tricks.five_card.convention import Convention
from cheney.tricks.five_card.pairs import steps
from cheney.tricks.five_card.patterns import pattern_labels, pattern_words
from cheney.tricks.five_card.trick import Trick, ordinary
from cheney.tricks.five_card.variants.classic import Classic
from cheney.tricks.results import Json, Reading

_PLACES = ("first", "second", "third", "last")


def slides(reading: Reading, trick: Trick) -> list[Json]:
    """Each has a `kind`, a `title` and `lines` of text, and what its drawing needs."""
    row: Json = {"row": list(map(str, reading.row)), "hidden": str(reading.hidden)}
    base, hidden = reading.base, reading.hidden
    plain = isinstance(trick, Classic) and not trick.turns_cards and reading.distance
    if not (plain and isinstance(base, Card) and isinstance(hidden, Card)):
        lines = trick.explain(reading)
        return [row | {"kind": "row", "title": "How the row speaks", "lines": lines}]
    convention, slot = trick.convention, reading.row.index(base)
    three = [card for card in ordinary(reading.row) if card != base]
    pair = [
        "Five cards, but only four suits: two must share one.",
        f"One is hidden. Its twin lies {_PLACES[slot]}, and gives the suit.",
    ]
    return [
        row | {"kind": "row", "title": "The pair", "lines": pair, "base": slot},
        _clock(base, hidden, convention),
        _order(three, base, hidden, convention),
    ]


def _clock(base: Card, hidden: Card, convention: Convention) -> Json:
    distance = convention.distance(base, hidden)
    way = "clockwise" if convention.count == "up" else "anticlockwise"
    return {
        "kind": "clock",
        "title": "The clock",
        "lines": [
            "Put the 13 ranks on a clock. No two are more than six steps apart.",
            f"From {base}, {hidden} is {steps(distance)} {way}.",
        ],
        "path": [str(convention.count_from(base, n)) for n in range(distance + 1)],
    }


def _order(three: list[Card], base: Card, hidden: Card, convention: Convention) -> Json:
    pattern, distance = convention.pattern(three), convention.distance(base, hidden)
    by = "rank" if convention.sort == "rank-first" else "suit"
    return {
        "kind": "order",
        "title": "The order of three",
        "lines": [
            f"Sorted by {by}, the other three can lie in six orders: one for each step.",
            f"{pattern_words(pattern).capitalize()} means {distance}. "
            f"Count {distance} from {base}, and reach {hidden}.",
        ],
        "three": list(map(str, three)),
        "labels": pattern_labels(pattern),
        "table": list(convention.table),
        "distance": distance,
    }
