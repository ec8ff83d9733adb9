"""The six orders of three cards, and the 24 orders of three cards and a marker."""

from collections.abc import Sequence

STANDARD_TABLE = ("LMH", "LHM", "MLH", "MHL", "HLM", "HML")
PLACES = {pattern: tuple(map("LMH".index, pattern)) for pattern in STANDARD_TABLE}
"""For each pattern, where its cards stand among the three when they are sorted."""


def pattern_of(a: int, b: int, c: int) -> str:
    """Label three different numbers low, middle and high, and read the labels in order."""
    if a < b:
        return "LMH" if b < c else "LHM" if a < c else "MHL"
    return "MLH" if a < c else "HLM" if b < c else "HML"


def pattern_labels(pattern: str) -> list[str]:
    """Low, middle or high, for each card of a pattern."""
    return [("low", "middle", "high")[place] for place in PLACES[pattern]]


def pattern_words(pattern: str) -> str:
    """A pattern as it is spoken, such as `high, middle, low`."""
    return ", ".join(pattern_labels(pattern))


def lay_code(code: int, marker: int, others: Sequence[int]) -> list[int]:
    """The row whose slot code, from 0 to 23, is `code`."""
    ranked = sorted(others)
    row = [ranked[place] for place in PLACES[STANDARD_TABLE[code % 6]]]
    row.insert(code // 6, marker)
    return row


def read_code(row: Sequence[int], marker: int) -> int:
    """The slot code of a row: six for each slot before the marker, plus the others' pattern."""
    others = list(row)
    others.remove(marker)
    return 6 * row.index(marker) + STANDARD_TABLE.index(pattern_of(*others))


def explain_code(code: int, marker: str = "the lowest card") -> str:
    """How a row spells a slot code."""
    slot, place = divmod(code, 6)
    return (
        f"The marker is {marker}. It lies in slot {slot + 1}, which is worth {6 * slot}. "
        f"By number the other three lie {pattern_words(STANDARD_TABLE[place])}, which is worth "
        f"{place} (LMH is 0, HML is 5). Together they spell {code}."
    )
