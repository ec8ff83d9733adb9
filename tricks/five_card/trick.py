"""The interface that the five-card trick and all its variants share."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from cheney.tricks.cards import DECK, DOWN, JOKER, AnyCard, Card, Down, Joker, Piece, Slot, plain
from cheney.tricks.errors import ImpossibleRowError, NotationError, TrickError
from cheney.tricks.five_card.convention import DEFAULT, Convention
from cheney.tricks.five_card.swaps import fewest_swaps
from cheney.tricks.notation import Typed, parse_slots, refuse_repeats, spell
from cheney.tricks.results import Fault, Layout, Reading, Verdict


@dataclass(frozen=True)
class Trick(ABC):
    """A way to hide one card of a hand and signal it with the rest.

    A variant names itself and writes `_layouts`, `_read`, `explain_hiding` and `explain`.
    """

    convention: Convention = DEFAULT
    round: int = 1
    signal: str | None = None
    deck_size: int | None = None

    name: ClassVar[str]
    hand_size: ClassVar[int] = 5
    deck: ClassVar[tuple[AnyCard, ...]] = DECK
    """The real cards that a hand can be dealt from, as a camera sees them."""
    turns_cards: ClassVar[bool] = False
    """Whether a row has face-down cards."""
    signals: ClassVar[tuple[str, ...]] = ()
    """The values of the coin or extra signal, if there is one."""
    numbered: ClassVar[bool] = False
    """Whether cards may be typed as numbers."""
    tosses_coin: ClassVar[bool] = False
    """Whether the signal is a toss that the assistant is told and the row carries."""
    spectator_chooses: ClassVar[bool] = False
    """Whether a spectator picks the hidden card, and the signal travels beside the row."""
    classic_rule: ClassVar[bool] = False
    """Whether a row of ordinary cards is a base and a pattern of three, by the convention."""
    uses_convention: ClassVar[bool] = False
    """Whether the convention changes what a row means."""

    def __post_init__(self) -> None:
        if self.round < 1:
            raise TrickError(f"There is no round {self.round}. Rounds count from 1.")
        if self.signal is not None and self.signal not in self.signals:
            takes = f"the signal {' or '.join(self.signals)}" if self.signals else "no signal"
            raise TrickError(f"The {self.name} trick takes {takes}, not {self.signal!r}.")
        if self.deck_size is not None and not self.numbered:
            raise TrickError(f"The {self.name} trick has a fixed deck. Leave out the deck size.")

    @abstractmethod
    def _layouts(self, hand: Sequence[Piece]) -> Iterator[Layout]:
        """The valid layouts of a hand that was vetted, best first."""

    @abstractmethod
    def _read(self, row: tuple[Slot, ...]) -> Reading:
        """Decode a row that was vetted. The card may be one that is shown."""

    @abstractmethod
    def explain_hiding(self, layout: Layout) -> list[str]:
        """The assistant's reasoning, a sentence or two for each step."""

    @abstractmethod
    def explain(self, reading: Reading) -> list[str]:
        """The magician's reasoning, a sentence or two for each step."""

    @property
    def row_size(self) -> int:
        """How many cards are laid."""
        return self.hand_size - 1

    @property
    def awaits_toss(self) -> bool:
        """Whether no hand can be laid until the toss is known."""
        return self.tosses_coin and self.signal is None

    @property
    def follows_round(self) -> bool:
        """Whether one row can signal different cards in different rounds."""
        return self.classic_rule and self.convention.rotates

    def at_round(self, round: int) -> Self:
        """The same trick in another round."""
        return replace(self, round=round)

    def with_signal(self, signal: str | None) -> Self:
        """The same trick after another coin toss or signal."""
        return replace(self, signal=signal)

    def parse(self, typed: Typed) -> tuple[Slot, ...]:
        """Read typed cards as this trick takes them."""
        return tuple(plain(slot) for slot in parse_slots(typed))

    def parse_one(self, typed: object) -> Slot:
        """Read exactly one typed card."""
        slots = self.parse([typed])
        if len(slots) != 1:
            raise NotationError(f"Give one card, such as 9S, not {len(slots)}.")
        return slots[0]

    def layouts(self, hand: Sequence[Slot]) -> list[Layout]:
        """Every valid way to play a hand, best first."""
        return list(self._layouts(self._vet_hand(hand)))

    def hide(self, hand: Sequence[Slot], hidden: Slot | None = None) -> Layout:
        """The best way to play a hand; with `hidden`, the best way that hides that card."""
        if hidden is None:
            return next(self._layouts(self._vet_hand(hand)))
        layouts = self.layouts(hand)
        for layout in layouts:
            if layout.hidden == hidden:
                return layout
        choices = " or ".join(dict.fromkeys(str(layout.hidden) for layout in layouts))
        raise TrickError(f"{hidden} cannot be hidden from {spell(hand)}. Hide {choices}.")

    def reveal(self, row: Sequence[Slot]) -> Reading:
        """Name the hidden card, or raise `ImpossibleRowError`."""
        self._vet_row(row)
        reading = self._read(tuple(row))
        hidden = reading.hidden
        if hidden in row and hidden != JOKER:
            raise self._impossible(f"it signals {hidden}, which is shown")
        return reading

    def read_layout(self, layout: Layout) -> Reading:
        """What the magician makes of a layout."""
        return self.with_signal(layout.signal).reveal(layout.row)

    def explain_row(self, row: Sequence[Slot]) -> list[str]:
        """The magician's reasoning as far as it goes, for a row that may be impossible."""
        self._vet_row(row)
        try:
            return self.explain(self._read(tuple(row)))
        except TrickError as error:
            return [str(error)]

    def check(
        self, row: Sequence[Slot], hidden: Slot, hand: Sequence[Slot] | None = None
    ) -> Verdict:
        """Grade a row by decoding it. `hand` tells what its face-down cards are."""
        self._vet_row(row)
        faces = [slot for slot in row if not isinstance(slot, Down)]
        if isinstance(hidden, Down):
            raise TrickError("'down' does not say which card is hidden. Name the card.")
        self._vet_cards([*faces, hidden])
        if hand is None and len(faces) == len(row):
            hand = [*faces, hidden]
        if hand is not None and not {*faces, hidden} <= set(hand):
            raise TrickError(f"The hand {spell(hand)} must hold the row's cards and {hidden}.")
        return self._grade(tuple(row), hidden, hand)

    def _grade(self, row: tuple[Slot, ...], hidden: Piece, hand: Sequence[Slot] | None) -> Verdict:
        try:
            reading = self.reveal(row)
        except ImpossibleRowError:
            reading = None
        signals = reading.hidden if reading else None
        if reading and self._is_right(reading, hidden):
            return Verdict(row, hidden, hidden)
        layouts = [] if hand is None else self._fixes(hand, hidden)
        fault, detail = self._fault(row, hidden, reading, layouts)
        fix, swaps = _smallest_fix(row, hidden, layouts)
        possibilities = tuple(self._possibilities(row, hidden))
        return Verdict(row, hidden, signals, fault, fix, swaps, detail, possibilities)

    def _fixes(self, hand: Sequence[Slot], hidden: Piece) -> list[Layout]:
        """The layouts that a wrong row may be mended into."""
        return self.layouts(hand)

    def _is_right(self, reading: Reading, hidden: Piece) -> bool:
        return reading.hidden == hidden

    def _fault(
        self, row: tuple[Slot, ...], hidden: Piece, reading: Reading | None, layouts: list[Layout]
    ) -> tuple[Fault, str]:
        """Name what is wrong with a row, and say it in a sentence."""
        fitting = [layout for layout in layouts if layout.hidden == hidden]
        if layouts and not fitting:
            return Fault.WRONG_CARD_HIDDEN, f"No row of the other cards signals {hidden}."
        down = tuple(n for n, slot in enumerate(row, 1) if slot == DOWN)
        if self.turns_cards and all(layout.down != down for layout in fitting):
            return Fault.WRONG_CARDS_TURNED, f"These faces and backs do not lead to {hidden}."
        return Fault.WRONG_PATTERN, "The right card is hidden, but the others are out of order."

    def _possibilities(self, row: tuple[Slot, ...], hidden: Piece) -> Iterator[str]:
        if self._signals_card(row[::-1], hidden):
            yield "Perhaps a reversed row: it is right when read from the other end."

    def _signals_card(self, row: Sequence[Slot], hidden: Piece) -> bool:
        try:
            return self._is_right(self.reveal(row), hidden)
        except ImpossibleRowError:
            return False

    def _impossible(self, why: str) -> ImpossibleRowError:
        return ImpossibleRowError(
            f"The row is impossible: {why}. Check its order, its direction and the convention."
        )

    def _vet_hand(self, hand: Sequence[Slot]) -> list[Piece]:
        pieces = [slot for slot in hand if not isinstance(slot, Down)]
        if len(pieces) < len(hand):
            raise TrickError("A hand cannot have a face-down card. Name every card.")
        self._vet_size(len(pieces), "hand")
        self._vet_cards(pieces)
        return pieces

    def _vet_row(self, row: Sequence[Slot]) -> None:
        faces = [slot for slot in row if not isinstance(slot, Down)]
        if len(faces) < len(row) and not self.turns_cards:
            raise TrickError(f"The {self.name} trick has no face-down cards. Name every card.")
        self._vet_size(len(row), "row")
        self._vet_cards(faces)

    def _vet_size(self, count: int, what: str) -> None:
        size = self.hand_size if what == "hand" else self.row_size
        if count != size:
            raise TrickError(f"A {what} in the {self.name} trick has {size} cards, not {count}.")

    def _vet_cards(self, pieces: Sequence[Piece]) -> None:
        if len({piece.number for piece in pieces if isinstance(piece, Card)}) == len(pieces):
            return
        refuse_repeats(pieces)
        if not self.numbered and any(isinstance(piece, int) for piece in pieces):
            raise TrickError(f"The {self.name} trick takes cards, such as 3S, not numbers.")
        if JOKER not in self.deck and any(isinstance(piece, Joker) for piece in pieces):
            raise TrickError(
                f"The {self.name} trick has no joker. Replace it, or use the jokers variant."
            )


def ordinary(slots: Sequence[Slot]) -> list[Card]:
    """The ordinary face-up cards among these, in order."""
    return [slot for slot in slots if isinstance(slot, Card)]


def _smallest_fix(
    row: tuple[Slot, ...], hidden: Piece, layouts: list[Layout]
) -> tuple[Layout | None, tuple[tuple[Piece, Piece], ...]]:
    """The layout nearest to the row, with the hidden card as a last slot, and the swaps to it."""
    if not layouts:
        return None, ()
    lying = [slot for slot in (*row, hidden) if not isinstance(slot, Down)]
    if len(lying) <= len(row):  # nobody can say which back is which, so swaps cannot be counted
        return min(layouts, key=lambda layout: layout.hidden != hidden), ()
    routes = [(way, fewest_swaps(lying, (*way.cards, way.hidden))) for way in layouts]
    fix, swaps = min(routes, key=lambda route: len(route[1]))
    return fix, () if fix.down else swaps
