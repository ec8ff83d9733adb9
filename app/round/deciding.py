"""Deciding which act a table calls for, and whether it is safe to answer."""

from collections.abc import Sequence
from enum import StrEnum

from cheney.round import words
from cheney.round.deal import strangers
from cheney.round.outcomes import Assist, Check, Declined, Folding, Outcome, Reveal
from cheney.round.refusals import Refusal
from cheney.tricks.cards import DOWN, JOKER, AnyCard, Down, Piece
from cheney.tricks.errors import CheneyError, TrickError
from cheney.tricks.five_card.trick import Trick
from cheney.tricks.five_card.variants import CLASSIC
from cheney.tricks.folding.grid import ACES, Group, judge, judge_both
from cheney.tricks.results import Reading
from cheney.vision.table import CAMERA_DOUBTS, ORDER_DOUBTS, Doubt, Row, Sighting, Table


class Act(StrEnum):
    """The part that cheney plays."""

    AUTO = "auto"
    ASSISTANT = "assistant"
    MAGICIAN = "magician"
    CHECK = "check"
    FOLDING = "folding"

    @property
    def assists(self) -> bool:
        """Whether a hand is answered with the card to hide."""
        return self in (Act.AUTO, Act.ASSISTANT)

    @property
    def needs_hand(self) -> bool:
        """Whether a row means nothing until its hand was seen."""
        return self in (Act.ASSISTANT, Act.CHECK)


_ABOUT_NAMES = {Doubt.UNSURE, *CAMERA_DOUBTS}
"""Doubts about which cards these are, but not about how many."""
_WANTED = {
    Act.ASSISTANT: Refusal.WANTS_HAND,
    Act.MAGICIAN: Refusal.WANTS_ROW,
    Act.CHECK: Refusal.WANTS_HAND_THEN_ROW,
}


def answer(
    table: Table,
    trick: Trick = CLASSIC,
    act: Act = Act.AUTO,
    group: Group = ACES,
    hand: Sequence[AnyCard] | None = None,
    earlier: Folding | None = None,
) -> Outcome:
    """Answer one table, with no memory, or say why not.

    `hand` is the hand just seen, against which a row of its cards is checked. `earlier` is the
    first picture of a two-picture check.
    """
    is_crowd = len(table.faces) > trick.hand_size and not table.grid and act is not Act.FOLDING
    if table.doubts and not (is_crowd and _ABOUT_NAMES.issuperset(table.doubts)):
        return Declined(table.doubts[0])
    try:
        if table.grid is not None or act is Act.FOLDING:
            return _judge_grid(table, act, group, earlier)
        return _play(table, trick, act, hand)
    except CheneyError as error:
        return words.against_the_rules(error)


def _judge_grid(table: Table, act: Act, group: Group, earlier: Folding | None) -> Outcome:
    if act not in (Act.AUTO, Act.FOLDING):
        return words.IN_A_GRID
    if table.grid is None:
        return words.NO_GRID
    for r, line in enumerate(table.grid, 1):
        for c, seen in enumerate(line, 1):
            if seen is None:
                return Declined(Refusal.EMPTY_CELL, cell=(r, c))
            if seen.card is None and not seen.face_down:
                return Declined(Refusal.UNREAD_CELL, cell=(r, c))
    cells = tuple(tuple(seen for seen in line if seen is not None) for line in table.grid)
    faces = tuple(_shown(line) for line in cells)
    if earlier is None:
        return Folding(judge(faces, group), group, cells)
    return Folding(judge_both(earlier.judgement.grid, faces, group), group, cells)


def _play(table: Table, trick: Trick, act: Act, hand: Sequence[AnyCard] | None) -> Outcome:
    count = len(table.faces)
    if table.unread:
        return Declined(Doubt.UNREAD)
    if JOKER in table.cards and trick.numbered:
        return words.WHICH_JOKER
    if count == trick.hand_size and act is not Act.MAGICIAN:
        if flaw := flaw_in(table.cards, trick):
            return flaw
        if not act.assists:
            return words.hand_seen(trick)
        return words.WHICH_TOSS if trick.awaits_toss else _assist(table, trick)
    could_be_row = count == trick.row_size or (trick.turns_cards and count < trick.row_size)
    if act is Act.ASSISTANT or not could_be_row or not table.sightings:
        return Declined(_WANTED.get(act, Refusal.WANTS_ANY), count=count, hand_size=trick.hand_size)
    slots = row_of(table, trick)
    if isinstance(slots, Declined):
        return slots
    if hand:
        others = strangers(table.cards, hand)
        return Declined(Refusal.NOT_IN_HAND, others) if others else _check(slots, trick, hand)
    if act is Act.CHECK:
        return Declined(Refusal.NO_HAND, hand_size=trick.hand_size)
    if trick.spectator_chooses and trick.signal is None:
        return words.WHICH_SIGNAL
    return Reveal(trick.reveal(_shown(slots)), trick, slots)


def flaw_in(hand: Sequence[AnyCard], trick: Trick) -> Declined | None:
    """Why a hand cannot be played, whatever the toss or the spectator's choice."""
    if JOKER in hand and trick.numbered:
        return words.WHICH_JOKER
    try:
        trick.with_signal(next(iter(trick.signals), None)).hide(hand)
    except CheneyError as error:
        return words.against_the_rules(error)
    return None


def _assist(table: Table, trick: Trick) -> Assist:
    layout = trick.hide(table.cards)
    left = list(table.faces)

    def take(card: Piece) -> Sighting:
        return left.pop(next(at for at, seen in enumerate(left) if seen.card == card))

    slots = tuple(take(card) for card in layout.cards)
    return Assist(layout, trick.read_layout(layout), trick, take(layout.hidden), slots)


def row_of(table: Table, trick: Trick) -> Row | Declined:
    """The cards to decode, or why their order or their number is in doubt."""
    if table.row is None:
        return Declined(Refusal.NO_ROW, hand_size=trick.hand_size)
    # Which end comes first is worth asking only once the row is otherwise fit to read.
    if doubts := [doubt for doubt in table.row_doubts if doubt not in ORDER_DOUBTS]:
        return Declined(doubts[0])
    slots = tuple(seen for seen in table.row if trick.turns_cards or not seen.face_down)
    if trick.turns_cards and len(slots) != trick.row_size:
        code = Refusal.LONG_ROW if len(slots) > trick.row_size else Refusal.SHORT_ROW
        return Declined(code, count=len(slots), hand_size=trick.hand_size)
    if table.row_doubts:
        faces = tuple(seen for seen in slots if seen.card)
        ends = faces if faces and slots[0].face_down and slots[-1].face_down else slots
        return Declined(table.row_doubts[0], _shown(ends[:1] + ends[-1:]))
    return slots


def _check(slots: Row, trick: Trick, hand: Sequence[AnyCard]) -> Check:
    row = _shown(slots)
    unseen = strangers(hand, (slot for slot in row if not isinstance(slot, Down)))
    reading: Reading | None
    try:
        reading = trick.reveal(row)
    except TrickError:
        reading = None
    # With backs in the row, any unseen card may be the hidden one: take the likeliest.
    likely = [reading.hidden] if reading else []
    if len(unseen) > 1:
        likely += [layout.hidden for layout in trick.layouts(hand)]
    hidden = next(card for card in (*likely, *unseen) if card in unseen)
    return Check(trick.check(row, hidden, hand), reading, trick, slots)


def _shown(slots: Row) -> tuple[AnyCard | Down, ...]:
    return tuple(DOWN if seen.card is None else seen.card for seen in slots)
