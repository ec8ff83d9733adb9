"""Checking the 4×4 grid of the folding trick before it is folded."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from cheney.tricks.cards import DECK, DOWN, AnyCard, Down, Rank, plain
from cheney.tricks.errors import FoldingError, RepeatedCardError
from cheney.tricks.folding.slips import Slip, SlipKind, name_cells, say_which, slips_of_the_deal
from cheney.tricks.notation import Typed, parse_cards, parse_slots, refuse_repeats, spell
from cheney.tricks.results import Json

Cell = tuple[int, int]
"""Row and column, from (0, 0) at the top left."""
Faces = tuple[tuple[AnyCard | Down, ...], ...]
"""What one picture of the grid shows."""
Group = tuple[AnyCard, ...]
"""The cards that end up facing the other way."""

ACES: Group = tuple(card for card in DECK if card.rank is Rank.ACE)
CELLS = tuple((row, column) for row in range(4) for column in range(4))
SNAKE = tuple((r, 3 - c if r % 2 else c) for r, c in CELLS)
"""The cells in the order in which they are dealt."""
_DEAL_SLIPS = slips_of_the_deal(SNAKE)
_MIRRORED_SLIPS = slips_of_the_deal([(r, 3 - c) for r, c in SNAKE])
"""Turning the rows mirrors the snake, and so does dealing from the right."""
_ONE_REVERSED = "one card is reversed"


def parse_group(typed: Typed) -> Group:
    """Read the cards that stand for the aces."""
    group = tuple(plain(card) for card in parse_cards(typed))
    if not 1 <= len(group) <= 15:
        raise FoldingError(f"A group has 1 to 15 of the 16 cards, not {len(group)}.")
    return group


def parse_grid(typed: Typed) -> Faces:
    """Read 16 cells, row after row, with `down` for a back."""
    slots = [plain(slot) for slot in parse_slots(typed)]
    if len(slots) != 16:
        raise FoldingError(f"A grid has 16 cells, not {len(slots)}. Type `down` for each back.")
    return tuple(tuple(slots[at : at + 4]) for at in range(0, 16, 4))


def name_group(group: Group) -> str:
    """The group as it stands in a sentence."""
    return "the aces" if set(group) == set(ACES) else f"the chosen cards ({spell(group)})"


def mark_of(face_up: bool, cell: Cell) -> int:
    """The parity of a card's facing and its cell, which no flip of a pair and no fold changes."""
    return face_up ^ (sum(cell) % 2)


@dataclass(frozen=True, slots=True)
class Judgement:
    """What one or two pictures say about a grid. Cells are those of the latest picture."""

    grid: Faces
    consistent: bool
    suspects: tuple[Cell, ...] = ()
    """From one picture, cells of which one may be reversed. From two, the cells to turn."""
    mark: int | None = None
    """The mark that the group has, or will have after the repair, where that is known."""
    cards: tuple[tuple[AnyCard, ...], ...] | None = None
    """Every card, when two pictures were judged."""
    missing: Group = ()
    """Cards of the group that two pictures did not show."""
    slips: tuple[Slip, ...] = ()
    """Every single slip that would explain an inconsistent grid."""

    @property
    def to_turn(self) -> tuple[Cell, ...]:
        """The cards whose turning mends the grid, if every explanation agrees on them."""
        repairs = {self.suspects} if self.cards else {slip.cells for slip in self.slips}
        return repairs.pop() if len(repairs) == 1 else ()

    @property
    def advice(self) -> str:
        """The finding, and what to do about it. Rows and columns count from 1 here."""
        if self.consistent:
            return "Consistent: all 16 cards were seen." if self.cards else "Consistent."
        return f"Not consistent. {self.repair}"

    @property
    def repair(self) -> str:
        """What went wrong with an inconsistent grid, and how to mend it or find out more."""
        if self.missing:
            return f"The grid lacks {spell(self.missing)}. {self.slips[0].remedy}"
        places = name_cells(self.suspects or self.to_turn)
        second = "turn each row end over end and check both pictures"
        if (cards := self.cards) and len(self.suspects) <= 3:
            places = "; ".join(f"{name_cells([(r, c)])} ({cards[r][c]})" for r, c in self.suspects)
        if any(slip.kind is not SlipKind.REVERSED for slip in self.slips):
            if self.to_turn:
                return f"{say_which(self.slips)} Turn over where it lies: {places}."
            where = f" The card would be in {places.replace('; ', '; or ')}." if places else ""
            return f"{say_which(self.slips)}{where} To be sure, {second}."
        if self.cards:
            return f"Turn over where it lies: {places}."
        if len(self.suspects) == 1:
            return f"This card may be reversed: {places}."
        if self.suspects:
            return f"One of these may be reversed: {places}. To be sure, {second}."
        return f"No one slip explains it. To find the repair, {second}."

    @property
    def chart(self) -> str:
        """The grid in four lines. Known backs are in brackets, and suspects have a star."""

        def name(r: int, c: int) -> str:
            slot = self.grid[r][c]
            known = f"({self.cards[r][c]})" if self.cards and isinstance(slot, Down) else slot
            return f"{known}{'*' * ((r, c) in (self.suspects or self.to_turn))}"

        return "\n".join("".join(f"  {name(r, c):<6}" for c in range(4)).rstrip() for r in range(4))

    def __str__(self) -> str:
        return self.advice

    def as_json(self) -> Json:
        """The folding trick's answer, as it stands before the first fold."""
        fields: Json = {"act": "folding", "consistent": self.consistent}
        fields["grid"] = [[str(slot) for slot in row] for row in self.grid]
        if not self.consistent:
            fields["suspects"] = [list(cell) for cell in self.suspects]
            fields["slips"] = [slip.as_json() for slip in self.slips]
        if self.cards:
            fields["cards"] = [[str(card) for card in row] for row in self.cards]
            fields["repair"] = [list(cell) for cell in self.suspects]
        if self.missing:
            fields["missing"] = [str(card) for card in self.missing]
        return fields | {"folds": [], "turn_over": None}


def marks_of(grid: Faces) -> dict[Cell, int]:
    """Each cell's mark."""
    return {(r, c): mark_of(not isinstance(grid[r][c], Down), (r, c)) for r, c in CELLS}


def judge(grid: Faces, group: Group = ACES) -> Judgement:
    """Judge one picture, which names only the face-up cards."""
    marks = marks_of(grid)
    in_group = {(r, c): grid[r][c] in group for r, c in CELLS if not isinstance(grid[r][c], Down)}

    def group_marks(turned: Collection[Cell], size: int = len(group)) -> list[int]:
        now = {cell: mark ^ (cell in turned) for cell, mark in marks.items()}
        return [
            mark
            for mark in (0, 1)
            if list(now.values()).count(mark) == size
            and all((now[cell] == mark) == member for cell, member in in_group.items())
        ]

    if fitting := group_marks(()):
        return Judgement(grid, True, mark=fitting[0] if len(fitting) == 1 else None)
    suspects = tuple(cell for cell in CELLS if group_marks([cell]))
    slips = [Slip(SlipKind.REVERSED, _ONE_REVERSED, (cell,)) for cell in suspects]
    if group_marks((), len(group) - 1):
        slips.append(Slip(SlipKind.WRONG_COUNT, f"one of {name_group(group)} was left out"))
    slips += [slip for slip in _DEAL_SLIPS if group_marks(slip.cells)]
    slips = slips or [slip for slip in _MIRRORED_SLIPS if group_marks(slip.cells)]
    return Judgement(grid, False, suspects, slips=tuple(slips))


def judge_both(first: Faces, second: Faces, group: Group = ACES) -> Judgement:
    """Judge the pictures from before and after each row was turned end over end."""
    cards = tuple(_name_row(r, first[r][::-1], second[r]) for r in range(4))
    left = [card for row in cards for card in row]
    try:
        refuse_repeats(left)
    except RepeatedCardError:
        raise FoldingError(
            "A card shows in both pictures. Turn each row end over end, and move nothing else."
        ) from None
    return _judge_cards(second, cards, group)


def judge_again(earlier: Judgement, grid: Faces, group: Group = ACES) -> Judgement | None:
    """Judge a grid whose cards were all seen, after some were turned where they lie.

    None if the cards were not all seen, or if one has been moved since.
    """
    cards = earlier.cards
    if cards is None or any(grid[r][c] not in (DOWN, cards[r][c]) for r, c in CELLS):
        return None
    # The card that was lacking may have been put in face down.
    return None if earlier.missing else _judge_cards(grid, cards, group)


def _judge_cards(grid: Faces, cards: tuple[tuple[AnyCard, ...], ...], group: Group) -> Judgement:
    left, marks = [card for row in cards for card in row], marks_of(grid)
    missing = tuple(c for n, c in enumerate(group) if group[: n + 1].count(c) > left.count(c))
    wrong = tuple((r, c) for r, c in CELLS if marks[r, c] == (cards[r][c] in group))
    mark = int(len(wrong) > 8)
    wrong = tuple(cell for cell in CELLS if (cell in wrong) != mark)
    if missing:
        spare = [(r, c) for r, c in CELLS if cards[r][c] not in group]
        spare.sort(key=lambda cell: (cell not in wrong, grid[cell[0]][cell[1]] == DOWN))
        swaps = (
            f"Put {card} face {'up' if mark_of(True, cell) == mark else 'down'} "
            f"in place of {name_cells([cell])}."
            for card, cell in zip(missing, spare, strict=False)
        )
        words, cells = f"the grid lacks {spell(missing)}", tuple(spare[: len(missing)])
        slip = Slip(SlipKind.WRONG_COUNT, words, cells, " ".join(swaps))
        return Judgement(grid, False, cards=cards, missing=missing, slips=(slip,))
    alike = wrong, tuple(cell for cell in CELLS if cell not in wrong)
    slips = [Slip(SlipKind.REVERSED, _ONE_REVERSED, wrong)] if len(wrong) == 1 else []
    # The steps as they are taught give the group the mark 0, which tells some slips apart.
    as_taught = [slip for slip in _MIRRORED_SLIPS if slip.reverses_rest == mark]
    for laid in (as_taught, _MIRRORED_SLIPS, _DEAL_SLIPS):
        slips = slips or [replace(slip, cells=wrong) for slip in laid if slip.cells in alike]
    return Judgement(grid, not wrong, wrong, mark, cards, slips=tuple(slips))


def _name_row(
    row: int, before: Sequence[AnyCard | Down], after: Sequence[AnyCard | Down]
) -> tuple[AnyCard, ...]:
    faces = [
        [slot for slot in sides if not isinstance(slot, Down)]
        for sides in zip(before, after, strict=True)
    ]
    if any(len(seen) != 1 for seen in faces):
        raise FoldingError(
            f"Row {row + 1} of the second picture is not the first one's, turned end over end. "
            "Turn the whole row like a page, so that its ends change places."
        )
    return tuple(seen[0] for seen in faces)


def explain_judgement(judgement: Judgement, group: Group) -> list[str]:
    """The reasoning behind a judgement, in a learner's words."""
    ones = sum(marks_of(judgement.grid).values())
    seen = (
        "Two pictures show every card, so each one's side is known."
        if judgement.cards
        else "One picture names only the faces, so two swapped backs can go unnoticed."
    )
    return [
        "Colour the grid like a chessboard, with the top left cell light. A fold moves a card to "
        "the other colour just when it turns the card over.",
        "So backs on light cells and faces on dark cells end up facing one way, and all the "
        "rest the other way.",
        f"Here those two sides have {16 - ones} and {ones} cards. The trick works when one side "
        f"is just {name_group(group)}: {len(group)} of them.",
        seen,
    ]
