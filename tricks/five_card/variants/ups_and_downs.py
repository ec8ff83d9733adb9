"""The five-card trick with some of the row face down, after Colm Mulcahy."""

from collections.abc import Iterator, Sequence

from cheney.tricks.cards import DOWN, Piece, Slot
from cheney.tricks.five_card.binary import explain_binary, faces_of, lay_binary, read_binary
from cheney.tricks.five_card.pairs import explain_count, explain_pair, pairs
from cheney.tricks.five_card.trick import Trick, ordinary
from cheney.tricks.results import Layout, Reading


class UpsAndDowns(Trick):
    """The first face is the base; faces and backs spell the distance."""

    name = "ups-and-downs"
    turns_cards = True
    uses_convention = True

    def _layouts(self, hand: Sequence[Piece]) -> Iterator[Layout]:
        cards = ordinary(hand)
        for distance, base, hidden in pairs(cards, self.convention):
            others = [card for card in cards if card is not base and card is not hidden]
            yield lay_binary(distance, base, hidden, self.convention.sorted(others))

    def _read(self, row: tuple[Slot, ...]) -> Reading:
        distance = read_binary(row)
        if row[3] != DOWN:
            raise self._impossible("slot 4 must be face down")
        if not 1 <= distance <= 6:
            raise self._impossible("one or two of the first three cards must be face up")
        base = ordinary(row)[0]
        hidden = self.convention.count_from(base, distance)
        return Reading(row, hidden, row.index(base) + 1, faces_of(row), distance)

    def explain_hiding(self, layout: Layout) -> list[str]:
        base = ordinary(layout.row)[0]
        return [
            *explain_pair(base, read_binary(layout.row), self.convention),
            explain_binary(layout.row),
            f"Make {base} the first face-up card, and lay slot 4 face down.",
        ]

    def explain(self, reading: Reading) -> list[str]:
        base = ordinary(reading.row)[0]
        return [
            f"The first face-up card, {base}, is the base.",
            explain_binary(reading.row),
            explain_count(base, read_binary(reading.row), self.convention),
        ]
