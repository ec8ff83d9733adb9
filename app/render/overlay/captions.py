"""What the overlay says about an outcome: a mark for each card, and a caption for the strip."""

from dataclasses import dataclass

from cheney.render.drawing.shapes import Colour
from cheney.render.overlay.style import BLUE, GOLD, ORANGE, PAPER
from cheney.round import Assist, Check, Declined, Folding, Outcome, Reveal
from cheney.round.refusals import Refusal
from cheney.tricks.cards import Card, Joker, Slot
from cheney.tricks.results import Layout, Reading
from cheney.vision.table import Sighting, Table


@dataclass(frozen=True, slots=True)
class Mark:
    """What is drawn on one card in the picture."""

    seen: Sighting
    colour: Colour = PAPER
    word: str = ""
    """A slot's number or an order, set above the card's name."""
    note: str = ""
    """A further order, set below it."""
    striped: bool = False


@dataclass(frozen=True, slots=True)
class StripCard:
    """A card in the strip."""

    slot: Slot
    role: str = ""
    turned: bool = False
    """To be laid face down, though it is named."""


@dataclass(frozen=True, slots=True)
class Caption:
    """What the strip shows."""

    colour: Colour
    headline: str
    detail: str
    row: tuple[StripCard, ...] = ()
    hidden: StripCard | None = None
    sign: str = ""
    """Set in a disc when there are no cards to show: `?`, `!` or `✓`."""


def marks_for(table: Table, outcome: Outcome | None) -> list[Mark]:
    """A mark for every card on the table, the most important last."""
    special = {mark.seen: mark for mark in _special_marks(outcome) if mark.seen in table.sightings}
    plain = [
        Mark(seen) if seen.card or seen.face_down else Mark(seen, ORANGE, "?")
        for seen in table.sightings
        if seen not in special
    ]
    return [*plain, *special.values()]


def caption_for(outcome: Outcome) -> Caption:
    """The answer and the reasoning, or the reason why there is none."""
    match outcome:
        case Declined(Refusal.WANTS_NEXT_CARD):
            row = tuple(StripCard(card) for card in outcome.cards[-4:])
            return Caption(ORANGE, "", outcome.reason, row, sign="?")
        case Declined():
            return Caption(ORANGE, "", outcome.reason, sign="?")
        case Assist(layout, reading):
            row, hidden = _tiles(reading, layout), StripCard(layout.hidden, "HIDE")
            return Caption(GOLD, f"Hide {layout.hidden}", _sentence(reading.summary), row, hidden)
        case Reveal(reading):
            card = reading.hidden
            name = card.words.capitalize() if isinstance(card, Card | Joker) else str(card)
            return Caption(GOLD, name, _sentence(reading.summary), _tiles(reading), StripCard(card))
        case Check(verdict, Reading() as reading) if verdict.correct:
            hidden = StripCard(verdict.hidden, "hidden")
            return Caption(
                BLUE, "The row is right", _sentence(reading.summary), _tiles(reading), hidden
            )
        case Check(verdict):
            if verdict.fix is None:
                return Caption(ORANGE, "The row is wrong", str(verdict), sign="!")
            row = _tiles(outcome.trick.read_layout(verdict.fix), verdict.fix)
            hidden = StripCard(verdict.fix.hidden, "HIDE")
            if verdict.swaps and not verdict.fix.signal:
                return Caption(ORANGE, verdict.remedy.rstrip("."), str(verdict), row, hidden)
            return Caption(ORANGE, "Lay it like this", outcome.headline, row, hidden)
        case Folding(judgement) if judgement.consistent:
            basis = "All 16 cards were seen." if judgement.cards else "Judged by the faces in view."
            return Caption(BLUE, "Consistent", basis, sign="✓")
        case Folding(judgement):
            return Caption(ORANGE, "Not consistent", judgement.repair, sign="!")


def _special_marks(outcome: Outcome | None) -> list[Mark]:
    match outcome:
        case Assist():
            slots = [
                Mark(seen, BLUE, str(slot), "TURN" if seen in outcome.turn else "")
                for slot, seen in enumerate(outcome.slots, 1)
            ]
            return [*slots, Mark(outcome.hidden, GOLD, "HIDE", striped=True)]
        case Check(verdict) if not verdict.correct:
            return _fix_marks(outcome)
        case Reveal() | Check():
            return [Mark(seen, BLUE, str(slot)) for slot, seen in enumerate(outcome.slots, 1)]
        case Folding(judgement):
            word = "TURN" if judgement.cards or not judgement.suspects else "?"
            return [Mark(seen, ORANGE, word, striped=True) for seen in outcome.suspects]
        case _:
            return []


def _fix_marks(check: Check) -> list[Mark]:
    """The cards that the fix moves or turns. The others are left plain."""
    fix, moves = check.verdict.fix, dict(check.moves)
    marks = []
    for slot, seen in enumerate(check.slots, 1):
        goal = moves.get(seen, slot)
        if goal is None:
            marks.append(Mark(seen, GOLD, "HIDE", striped=True))
        elif fix and ((turn := seen.face_down != (goal in fix.down)) or goal != slot):
            word = str(goal) if goal == slot else f"to {goal}"
            marks.append(Mark(seen, ORANGE, word, "TURN" if turn else ""))
    return marks


def _tiles(reading: Reading, layout: Layout | None = None) -> tuple[StripCard, ...]:
    """The row, with each card's part in the code beneath it."""
    pattern = reading.pattern or ""
    letters = iter(pattern if len(pattern) == len(reading.row) - 1 else "")
    key = "base" if reading.code is None else "marker"
    tiles = []
    for slot, card in enumerate(layout.cards if layout else reading.row, 1):
        turned = layout is not None and slot in layout.down
        role = key if slot == reading.base_slot else next(letters, "down" if turned else "")
        tiles.append(StripCard(card, role, turned))
    return tuple(tiles)


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
