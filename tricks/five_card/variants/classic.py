"""The five-card trick as Fitch Cheney devised it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cheney.tricks.cards import Card, Piece, Slot
from cheney.tricks.five_card.diagnosis import find_fault, neighbours
from cheney.tricks.five_card.pairs import explain_count, explain_pair, pairs
from cheney.tricks.five_card.patterns import pattern_words
from cheney.tricks.five_card.trick import Trick, ordinary
from cheney.tricks.notation import spell
from cheney.tricks.results import Fault, Layout, Reading


class Classic(Trick):
    """The base gives the suit, and the order of the other three the distance from it."""

    name = "classic"
    classic_rule = True
    uses_convention = True

    def _layouts(self, hand: Sequence[Piece]) -> Iterator[Layout]:
        convention, cards = self.convention, ordinary(hand)
        for distance, base, hidden in pairs(cards, convention):
            others = [card for card in cards if card is not base and card is not hidden]
            row = convention.arrange(others, convention.table[distance - 1])
            row.insert(convention.base_slot([base, *row], self.round) - 1, base)
            yield Layout(hidden, tuple(row))

    def _read(self, row: tuple[Slot, ...]) -> Reading:
        slot, base, _, pattern, distance = self._take_apart(row)
        return Reading(row, self.convention.count_from(base, distance), slot, pattern, distance)

    def _take_apart(self, row: Sequence[Slot]) -> tuple[int, Card, list[Card], str, int]:
        """The base's slot, the base, the other three, their pattern and its distance."""
        others = ordinary(row)
        slot = self.convention.base_slot(others, self.round)
        base = others.pop(slot - 1)
        pattern = self.convention.pattern(others)
        return slot, base, others, pattern, self.convention.table.index(pattern) + 1

    def explain_hiding(self, layout: Layout) -> list[str]:
        slot, base, others, pattern, distance = self._take_apart(layout.cards)
        return [
            *explain_pair(base, distance, self.convention),
            self._explain_sort(others),
            f"The pattern for {distance} is {pattern_words(pattern)}: {spell(others)}.",
            f"Put the base in slot {slot}{self._why_slot(layout.cards)}: {spell(layout.cards)}.",
        ]

    def explain(self, reading: Reading) -> list[str]:
        slot, base, others, pattern, distance = self._take_apart(reading.row)
        return [
            f"The base is in slot {slot}{self._why_slot(reading.row)}: {base}. "
            f"So the hidden card is one of the {base.suit.name.lower()}.",
            self._explain_sort(others),
            f"They lie {pattern_words(pattern)}, which means {distance}.",
            explain_count(base, distance, self.convention),
        ]

    def _explain_sort(self, three: list[Card]) -> str:
        low, middle, high = self.convention.sorted(three)
        by = "rank, then suit" if self.convention.sort == "rank-first" else "suit, then rank"
        return (
            f"Sort the other three by {by} ({self.convention.suits}, ace {self.convention.ace}): "
            f"{low} is low, {middle} middle and {high} high."
        )

    def _why_slot(self, row: Sequence[Slot]) -> str:
        if self.convention.base == "sum":
            total = sum(card.rank for card in ordinary(row))
            return f", as the four ranks add up to {total}, which leaves {total % 4} after fours"
        return f", as this is round {self.round}" if self.convention.rotates else ""

    def _fault(
        self, row: tuple[Slot, ...], hidden: Piece, reading: Reading | None, layouts: list[Layout]
    ) -> tuple[Fault, str]:
        if isinstance(hidden, Card) and len(cards := ordinary(row)) == len(row):
            return find_fault(cards, hidden, self.convention, self.round)
        return super()._fault(row, hidden, reading, layouts)

    def _possibilities(self, row: tuple[Slot, ...], hidden: Piece) -> Iterator[str]:
        yield from super()._possibilities(row, hidden)
        for setting, options in neighbours(self.convention):
            for habit, other in options:
                if replace(self, convention=other)._signals_card(row, hidden):
                    yield f"Perhaps the wrong {setting}: the row is right if you {habit}."
                    break
