"""Where the five-card trick stands, given the cards in play. Every view words this one finding."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from cheney.round import words
from cheney.round.deal import NEW_DEAL, Hand, InPlay, has_row, is_clear, laid, strangers
from cheney.round.deciding import Act, answer, flaw_in
from cheney.round.outcomes import Check, Declined, Outcome, Reveal
from cheney.round.refusals import Refusal
from cheney.round.typed import table_of
from cheney.tricks.cards import DOWN, AnyCard
from cheney.tricks.five_card.trick import Trick
from cheney.tricks.results import Layout, Reading
from cheney.vision.table import Doubt, Table

_MAY_HIDE_A_CARD = Doubt.COVERED, Doubt.OFF_PICTURE


class Phase(Enum):
    """The kinds of position."""

    WAITING = auto()
    """There is no whole hand or row yet."""
    DOUBTED = auto()
    UNPLAYABLE = auto()
    STRANGER = auto()
    """A card on the table was not in the hand."""
    ASKING = auto()
    """The toss, the spectator's card or the extra signal is not known."""
    HAND = auto()
    """The hand is known, and its row is still to be laid."""
    LEFT_LYING = auto()
    SLIP = auto()
    """A card came out of turn."""
    WRONG_CARD = auto()
    """Another card than the spectator's is hidden."""
    WRONG_ROW = auto()
    READY = auto()
    FINISHED = auto()
    """The hand's row was laid rightly, and has been taken up or added to since."""
    REVEALED = auto()
    SPENT = auto()
    """The last round's cards are in view."""
    FOLDING = auto()


@dataclass(frozen=True, slots=True)
class Position:
    """What the cards amount to."""

    phase: Phase
    outcome: Outcome
    """What the table in view answers."""
    hitch: Declined | None = None
    """Why there is nothing to reveal, and the way on. None when there is something."""
    layout: Layout | None = None
    """The way to play the hand that is cued."""
    reading: Reading | None = None
    """What the row signals, once it is ready."""


def stopped(phase: Phase, hitch: Declined) -> Position:
    """A position in which the table has no answer."""
    return Position(phase, hitch, hitch)


def assess(deal: InPlay, trick: Trick, act: Act, chosen: AnyCard | None = None) -> Position:
    """The position. `chosen` is the card to hide, where a spectator picks it."""
    table, hand = deal.table, deal.hand
    if is_clear(table) and not table.grid:
        whole = table.cards if len(table.faces) == trick.hand_size else hand
        if whole and (flaw := flaw_in(whole, trick)):
            return stopped(Phase.UNPLAYABLE, flaw)
        others = strangers(table.cards, hand or ())
        if hand and not others:
            return _with_hand(deal, hand, trick, act, chosen)
        if hand and (len(others) < NEW_DEAL or has_row(table, trick)):
            return stopped(Phase.STRANGER, Declined(Refusal.NOT_IN_HAND, others))
    return _without_hand(deal, trick, act)


def _without_hand(deal: InPlay, trick: Trick, act: Act) -> Position:
    table = deal.table
    outcome = answer(table, trick, act)
    hitch = outcome if isinstance(outcome, Declined) else words.hand_seen(trick)
    if table.grid or not is_clear(table):
        return stopped(Phase.DOUBTED, hitch)
    if act.needs_hand or not has_row(table, trick):
        return stopped(Phase.WAITING, _so_far(table) if deal.in_turn else hitch)
    if deal.left_lying:
        return stopped(Phase.LEFT_LYING, words.LEFT_LYING)
    if isinstance(outcome, Reveal):
        return Position(Phase.READY, outcome, reading=outcome.reading)
    return stopped(Phase.ASKING if hitch == words.WHICH_SIGNAL else Phase.DOUBTED, hitch)


def _with_hand(
    deal: InPlay, hand: Hand, trick: Trick, act: Act, chosen: AnyCard | None
) -> Position:
    table, so_far = deal.table, laid(deal.table, trick)
    layouts = [] if trick.awaits_toss else trick.layouts(hand)
    if trick.spectator_chooses:
        layouts = [layout for layout in layouts if layout.hidden == chosen]
    following = [layout for layout in layouts if layout.row[: len(so_far)] == so_far]
    cued = next(iter(following if deal.in_turn and following else layouts), None)
    cued = cued if act.assists else None
    if has_row(table, trick):
        outcome = _check(deal, trick, hand)
        if isinstance(outcome, Check):
            return _checked(outcome, deal, hand, cued, chosen)
        assert isinstance(outcome, Declined)
        if following or not deal.left_lying:
            return stopped(Phase.DOUBTED, outcome)
    elif deal.in_turn and so_far:
        outcome = _so_far(table)
    else:
        table = table_of(hand) if deal.in_turn else table
        # Where the spectator chooses, the card to hide is given last.
        ordered = sorted(table.sightings, key=lambda seen: seen.card == chosen)
        outcome = answer(replace(table, sightings=tuple(ordered)), trick, act)
        if deal.in_turn and act is Act.MAGICIAN:
            outcome = words.hand_seen(trick)
    if deal.in_turn and layouts and not following:
        slip = Declined(Refusal.SLIP, layouts[0].row)
        return Position(Phase.SLIP, slip, slip, layouts[0])
    if act.assists and not layouts:
        asked = words.WHICH_TOSS if trick.awaits_toss else words.WHICH_CARD
        return Position(Phase.ASKING, outcome, asked)
    return Position(Phase.HAND, outcome, words.hand_seen(trick), cued)


def _so_far(table: Table) -> Declined:
    """The refusal while cards that come in turn are too few."""
    cards = tuple(seen.card or DOWN for seen in table.sightings)
    return Declined(Refusal.WANTS_NEXT_CARD if cards else Refusal.WANTS_FIRST_CARD, cards)


def _check(deal: InPlay, trick: Trick, hand: Hand) -> Outcome:
    table = deal.table
    if not (deal.left_lying or trick.turns_cards):
        # The four were laid anew and the fifth is known, so it matters not what else lies near.
        doubts = tuple(doubt for doubt in table.row_doubts if doubt not in _MAY_HIDE_A_CARD)
        table = replace(table, row_doubts=doubts)
    if table.row_doubts == (Doubt.GAP,) and not trick.turns_cards:
        # If the row names the card that is missing, a gap is only the place where that card lay.
        closed = answer(replace(table, row_doubts=()), trick, Act.CHECK, hand=hand)
        if isinstance(closed, Check) and closed.verdict.correct:
            return closed
    return answer(table, trick, Act.CHECK, hand=hand)


def _checked(
    check: Check, deal: InPlay, hand: Hand, cued: Layout | None, chosen: AnyCard | None
) -> Position:
    verdict, trick = check.verdict, check.trick
    if cued and DOWN in verdict.row and cued.hidden not in verdict.row:
        # Backs hide which card was taken, so hold the row to the card that was cued.
        verdict = trick.check(verdict.row, cued.hidden, hand)
        check = replace(check, verdict=verdict)
    if chosen and chosen in hand and verdict.hidden != chosen:
        hitch = Declined(Refusal.WRONG_CARD, (chosen,))
        phase = Phase.HAND if deal.left_lying and cued else Phase.WRONG_CARD
        return Position(phase, hitch, hitch, cued)
    if verdict.correct:
        if trick.spectator_chooses:
            trick = trick.with_signal(trick.hide(hand, verdict.hidden).signal)
        return Position(Phase.READY, check, reading=trick.reveal(verdict.row))
    if not deal.left_lying:
        return Position(Phase.WRONG_ROW, check, Declined(Refusal.WRONG_ROW, text=check.headline))
    as_cued = cued is not None and cued.hidden == verdict.hidden
    return Position(Phase.HAND if as_cued else Phase.LEFT_LYING, check, words.LEFT_LYING, cued)
