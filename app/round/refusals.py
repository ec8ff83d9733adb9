"""Why there is no answer, as codes, and each code's sentence for a terminal and for a page.

Logic compares codes. A sentence is chosen only where it is shown.
"""

from dataclasses import dataclass
from enum import Enum, auto

from cheney.round.doubts import ADVICE
from cheney.tricks.cards import Slot
from cheney.tricks.notation import spell
from cheney.vision.table import ORDER_DOUBTS, Doubt

CALIBRATE = "Calibrate the camera to put that right."
"""How the show's page sets the seat and the mirroring."""


class Refusal(Enum):
    """The reasons that the round finds. Those that the camera finds are `Doubt`s."""

    MOVING = auto()
    NO_PICTURE = auto()
    COVERED = auto()
    LEFT_LYING = auto()
    ROW_LAID = auto()
    FINISHED = auto()
    SPENT = auto()
    REVEALED = auto()
    MISSED = auto()
    WANTS_HAND = auto()
    WANTS_ROW = auto()
    WANTS_HAND_THEN_ROW = auto()
    WANTS_ANY = auto()
    HAND_SEEN = auto()
    NO_HAND = auto()
    NOT_IN_HAND = auto()
    NO_ROW = auto()
    LONG_ROW = auto()
    SHORT_ROW = auto()
    WRONG_ROW = auto()
    WRONG_CARD = auto()
    WANTS_FIRST_CARD = auto()
    WANTS_NEXT_CARD = auto()
    MAY_BE_A_HAND = auto()
    SEVERAL = auto()
    SLIP = auto()
    WHICH_JOKER = auto()
    WHICH_CARD = auto()
    WHICH_TOSS = auto()
    WHICH_SIGNAL = auto()
    AGAINST_THE_RULES = auto()
    IN_A_GRID = auto()
    NO_GRID = auto()
    EMPTY_CELL = auto()
    UNREAD_CELL = auto()
    PILES = auto()
    NOT_FOLDED = auto()


_LAY_ROW = "The cards form no row. Lay {row} side by side, in a line"
_ENDS = "{first} or {last}"
_FOR_A_TERMINAL: dict[Refusal | Doubt, str] = {
    Refusal.MOVING: "Waiting for the cards to come to rest.",
    Refusal.NO_PICTURE: "{text}",
    Refusal.COVERED: "A card is covered, and could have been changed. Uncover the whole row.",
    Refusal.LEFT_LYING: "These cards lie as they did when one was taken away. Lay the row.",
    Refusal.ROW_LAID: (
        "The row is laid. Show a new hand, or choose the check act to have it checked."
    ),
    Refusal.FINISHED: "This hand's row was laid. Show that row again, or deal anew.",
    Refusal.SPENT: "The last round's cards are still in view. Clear them away, and deal again.",
    Refusal.REVEALED: "The card is revealed. Begin the next round, or deal again.",
    Refusal.MISSED: "The cards still signal the card that was wrong. Mend the row, or take an out.",
    Refusal.WANTS_HAND: "{faces} in view. Show a hand of {hand}.",
    Refusal.WANTS_ROW: "{faces} in view. Show a row of {row}.",
    Refusal.WANTS_HAND_THEN_ROW: "{faces} in view. Show a hand of {hand}, then a row of {row}.",
    Refusal.WANTS_ANY: "{faces} in view. Show a hand of {hand}, a row of {row}, or a grid of 16.",
    Refusal.HAND_SEEN: (
        "The hand is seen. Hide one card, face down or out of the picture, and lay the other "
        "{row} in a row."
    ),
    Refusal.NO_HAND: "No hand was seen. Show all {hand} cards first, then lay the row.",
    Refusal.NOT_IN_HAND: (
        "{cards} was not in the hand, so a card was misread or swapped. "
        "Put the right card back, or show the whole hand again."
    ),
    Refusal.NO_ROW: f"{_LAY_ROW}; if they are, set --seat to the edge that they are read from.",
    Refusal.LONG_ROW: (
        "{count} cards lie in line, so it is unclear which {row} are the row. "
        "Move the hidden card and the deck well away from it."
    ),
    Refusal.SHORT_ROW: (
        "The row needs {row} cards, backs included, and has {count}. "
        "Lay them side by side, in a line."
    ),
    Refusal.WRONG_ROW: "{text}",
    Refusal.WRONG_CARD: "The spectator chose {cards}. Hide that card.",
    Refusal.WANTS_FIRST_CARD: "No card has been shown. Show the cards one at a time.",
    Refusal.WANTS_NEXT_CARD: "So far: {cards}. Show the next card.",
    Refusal.MAY_BE_A_HAND: "So far: {cards}. Waiting to see whether another card follows.",
    Refusal.SEVERAL: "Several new cards came at once. Show them one at a time, in order.",
    Refusal.SLIP: "Undo it. The row can go {cards}.",
    Refusal.WHICH_JOKER: "A camera cannot tell which joker that is. Replace it, or type the cards.",
    Refusal.WHICH_CARD: "Say which card the spectator hides.",
    Refusal.WHICH_TOSS: (
        "The coin trick needs this round's toss. Add --signal heads or --signal tails, "
        "which holds for the first round only."
    ),
    Refusal.WHICH_SIGNAL: (
        "The row fits two cards until this round's extra signal is known. "
        "Add --signal 0 or --signal 1, which holds for the first round only."
    ),
    Refusal.AGAINST_THE_RULES: "{text}",
    Refusal.IN_A_GRID: "The cards lie in a grid. Clear it away, or choose the folding act.",
    Refusal.NO_GRID: "No grid is in view. Lay 16 cards in four rows of four, a little apart.",
    Refusal.EMPTY_CELL: (
        "The grid has no card in row {cell[0]}, column {cell[1]}. Fill or uncover it."
    ),
    Refusal.UNREAD_CELL: "Row {cell[0]}, column {cell[1]} of the grid: " + ADVICE[Doubt.UNREAD],
    Refusal.PILES: "These could be the piles of the folding trick. Clear the table, then deal.",
    Refusal.NOT_FOLDED: "The folds are not finished. Signal when one pile is left.",
}
_WITH_THE_ENDS = {
    Doubt.ORDER_UNKNOWN: f"It is not known which end of the row comes first: {_ENDS}.",
    Doubt.ORDER_CONTRADICTED: f"The row was dealt against the seat, so {_ENDS} may come first.",
}
_FOR_A_PAGE: dict[Refusal | Doubt, str] = {
    Doubt.MIRRORED: "The picture is mirrored. {view}",
    Doubt.NOT_MIRRORED: "The picture is not mirrored. {view}",
    Refusal.NO_ROW: f"{_LAY_ROW}. If they are, the seat is wrong. {{view}}",
    Refusal.WHICH_TOSS: "Say how the coin fell.",
    Refusal.WHICH_SIGNAL: "The row fits two cards until the extra signal is known.",
}
_SET_THE_ORDER = {
    Doubt.ORDER_UNKNOWN: "Deal it a card at a time, or set --seat to the edge it is read from.",
    Doubt.ORDER_CONTRADICTED: "Deal it from its first card, or set --seat.",
}


@dataclass(frozen=True, slots=True)
class Declined:
    """No answer: a code, and the facts that its sentence needs."""

    code: Refusal | Doubt
    cards: tuple[Slot, ...] = ()
    """The cards that it is about. For a doubt about the order, the row's two ends."""
    count: int = 0
    hand_size: int = 0
    cell: tuple[int, int] = (0, 0)
    """A grid's row and column, from 1."""
    text: str = ""
    """A message from a source of pictures, or from the trick's rules."""

    @property
    def reason(self) -> str:
        """The sentence for a terminal, which may name a flag."""
        if not isinstance(self.code, Doubt):
            return self._filled(_FOR_A_TERMINAL[self.code])
        if self.code in ORDER_DOUBTS and self.cards:
            return self._filled(f"{_WITH_THE_ENDS[self.code]} {_SET_THE_ORDER[self.code]}")
        return ADVICE[self.code]

    def on_page(self, view: str = CALIBRATE) -> str:
        """The sentence for a page. `view` says how that page sets the seat and the mirroring."""
        if isinstance(self.code, Doubt) and self.code in ORDER_DOUBTS and self.cards:
            return self._filled(_WITH_THE_ENDS[self.code] + " {view}", view)
        wording = _FOR_A_PAGE.get(self.code)
        return self._filled(wording, view) if wording else self.reason

    @property
    def headline(self) -> str:
        return self.reason

    @property
    def explanation(self) -> list[str]:
        return []

    def as_json(self) -> None:
        return None

    def _filled(self, wording: str, view: str = "") -> str:
        names = [spell([card]).replace("down", "a face-down card") for card in self.cards] or [""]
        faces = {0: "No face-up card is", 1: "1 face-up card is"}
        return wording.format(
            cards=spell(self.cards),
            first=names[0],
            last=names[-1],
            count=self.count,
            faces=faces.get(self.count, f"{self.count} face-up cards are"),
            hand=self.hand_size,
            row=self.hand_size - 1,
            cell=self.cell,
            text=self.text,
            view=view,
        )
