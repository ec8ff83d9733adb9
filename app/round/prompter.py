"""Turning a round into the cue on the performer's page."""

from collections.abc import Sequence
from dataclasses import replace

from cheney.round.cue import ByPosition, Choice, Cue, Place, Tone, warning
from cheney.round.deal import Entry, laid, strangers
from cheney.round.deciding import Act
from cheney.round.engine import Round
from cheney.round.events import Intake
from cheney.round.folding_cue import folding_cue
from cheney.round.in_turn import InTurn
from cheney.round.outcomes import Check
from cheney.round.position import Phase
from cheney.round.refusals import Declined, Refusal
from cheney.round.rescue_cues import locked_cue, revealed_cue, with_outs, with_the_camera
from cheney.tricks.cards import DOWN, Slot
from cheney.tricks.five_card.mending import gentlest
from cheney.tricks.five_card.trick import Trick
from cheney.tricks.notation import spell
from cheney.tricks.results import Layout, Reading, Verdict
from cheney.vision.table import Doubt

_NO_PICTURE = Cue(
    Tone.WARN,
    "No picture",
    "Enter the cards by hand until the camera is back.",
    "The camera is lost.",
)
_WHICH_END = {
    Doubt.ORDER_UNKNOWN: "Tap the card that the row starts with. cheney remembers your side.",
    Doubt.ORDER_CONTRADICTED: "It was dealt from the other end than before. Tap its first card.",
}
_NEEDS_CALIBRATION = (Doubt.MIRRORED, Doubt.NOT_MIRRORED)
_ORDINALS = ("first", "second", "third", "fourth", "fifth")
_SAW_FIVE = Cue(
    Tone.WAIT,
    "Hand seen",
    "Hide one card and lay the row.",
    "Hand seen",
    choices=(Choice("Cue me, as the secret partner", "act", Act.ASSISTANT),),
    why="A camera that saw all five fools nobody. Cover the lens for the deal.",
)
_OPENINGS = {
    Act.AUTO: "Show a hand of {hand}, or a row of {row}.",
    Act.ASSISTANT: "Show me all {hand} cards.",
    Act.MAGICIAN: "Cover the lens for the deal. Then show the row of {row}.",
    Act.CHECK: "Show me all {hand} cards, then lay the row.",
}
_WARNINGS = {
    Phase.DOUBTED: "Not sure",
    Phase.UNPLAYABLE: "That will not work",
    Phase.WRONG_CARD: "Wrong card hidden",
}


def cue_for(round: Round) -> Cue:
    """What to tell the performer now. During a stall, it always says why."""
    if round.revealed:
        return revealed_cue(round, round.revealed)
    if round.locked and round.locked.reading:
        return locked_cue(round, _ready(round, round.locked.reading))
    code = round.hitch and round.hitch.code
    if round.folding:
        cue = folding_cue(round.folding)
    elif round.no_picture and round.intake is not Intake.TYPED:
        cue = _without_a_picture(round)
    elif round.hitch and code is Refusal.MISSED:
        cue = warning(f"Not {round.missed[-1]}", round.hitch.on_page())
    else:
        cue = _as_seen(round, _five_card(round))
    cue = with_outs(round, with_the_camera(round, cue))
    if code in _NEEDS_CALIBRATION:
        cue = cue.offering(Choice("Calibrate", "calibrate"))
    if not (round.stalling and round.hitch) or cue.tone is Tone.WARN or cue.ends:
        return cue
    why = round.hitch.on_page()
    return replace(cue, detail="", warnings=(why,), spoken=f"Not ready. {why}")


def _without_a_picture(round: Round) -> Cue:
    """A hand in play keeps its cue, but only by name: its positions would fit any later hand."""
    layout = round.position.layout
    if layout is None or round.position.phase is not Phase.HAND:
        return _NO_PICTURE
    last = f"The last hand seen: hide {layout.hidden}, then these."
    return replace(_NO_PICTURE, detail="", warnings=(last,), row=_places(layout), dimmed=True)


def _as_seen(round: Round, cue: Cue) -> Cue:
    """The cue, allowing for what the camera cannot see or did not take."""
    cards, unseen, trick = round.cards, round.unseen, round.trick
    if isinstance(cards, InTurn):
        if unseen:
            why = unseen.on_page()
            return replace(cue, warnings=(why,)) if cue.row else warning("Not taken", why)
        if round.intake is Intake.TYPED:
            blank = replace(cue, headline="Enter the cards", detail="A rank and a suit for each.")
            return cue if cards.entries else blank
        if cards.must_clear:
            return replace(cue, why="Take the hand out of the picture, then show the row.")
        if cards.passed_over and cue.tone is not Tone.READY:
            again = "To count it, take it out of the picture and show it again."
            return replace(cue, why=f"{spell(cards.passed_over)} is not taken. {again}")
        return cue
    if unseen and unseen.code is Refusal.COVERED:
        covered = replace(cue, tone=Tone.WAIT, detail=unseen.on_page())
        cue = covered if cue.tone is Tone.READY else cue
        return replace(cue, dimmed=True)
    if unseen and cue.tone in (Tone.READY, Tone.WARN):
        return Cue(Tone.WAIT, "One moment", "The cards are not at rest in the picture.")
    enough = len(cards.table.faces) >= trick.row_size or trick.turns_cards
    if round.position.phase in (Phase.DOUBTED, Phase.LEFT_LYING) and cards.can_vouch and enough:
        return cue.offering(Choice("They are read rightly: go on", "vouch"))
    return cue


def _five_card(round: Round) -> Cue:
    position, deal = round.position, round.cards.deal
    why = position.hitch.on_page() if position.hitch else ""
    so_far = laid(deal.table, round.trick)
    match position.phase, position.outcome:
        case _, Declined(code=Doubt() as code, cards=(one, other)) if code in _WHICH_END:
            ask, ends = "Which card is first?", (str(one), str(other))
            return Cue(Tone.CUE, ask, _WHICH_END[code], f"{ask} {one} or {other}?", ends=ends)
        case Phase.FINISHED, _:
            return Cue(Tone.WAIT, "Waiting", "That hand is done. Deal the next.")
        case Phase.SPENT, _:
            again = Choice("Play these cards again", "vouch")
            return Cue(Tone.WAIT, "Clear the table", why, choices=(again,))
        case Phase.STRANGER, _:
            others = spell(strangers(deal.table.cards, deal.hand or ()))
            what = "If it was misread, tap it or the card that it should be."
            return warning(f"{others} was not in the hand", what)
        case Phase.READY, _ if position.reading:
            cue = _ready(round, position.reading)
        case Phase.WRONG_ROW, Check(verdict):
            cue = _fix(verdict, round.trick)
        case Phase.LEFT_LYING, Check(verdict):
            cue = replace(
                _fix(verdict, round.trick), tone=Tone.CUE, headline="Not a row yet", spoken=""
            )
        case Phase.LEFT_LYING, _:
            cue = Cue(Tone.WAIT, "Not a row yet", why)
        case Phase.SLIP, _ if position.layout:
            cue = replace(warning(f"Not {so_far[-1]}", why), row=_places(position.layout))
        case Phase.HAND, _ if position.layout:
            cue = _assisting(round, position.layout, so_far)
        case Phase.HAND, _ if round.act is Act.MAGICIAN and not (deal.in_turn and so_far):
            cue = replace(_SAW_FIVE, why="") if round.intake is Intake.TYPED else _SAW_FIVE
        case Phase.HAND, _:
            last = f"Card {len(so_far)}: {so_far[-1]}" if deal.in_turn and so_far else "Hand seen"
            cue = Cue(Tone.WAIT, last, "Hide one card and lay the row.", last)
        case Phase.ASKING, _:
            ask = "Which card is hidden?" if deal.hand else "Which signal?"
            ask = "Heads or tails?" if round.trick.tosses_coin else ask
            cue = Cue(Tone.CUE, ask, why, ask)
        case Phase.WAITING, _:
            cue = _counting(round)
        case phase, _:
            cue = warning(_WARNINGS[phase], why)
    return cue.offering(*_signal_choices(round))


def _counting(round: Round) -> Cue:
    deal, trick = round.cards.deal, round.trick
    if deal.in_turn and deal.table.sightings:
        last = deal.table.sightings[-1].card or DOWN
        headline = f"Card {len(deal.table.sightings)}: {last}"
        return Cue(Tone.WAIT, headline, "Next card, please.", headline, str(last))
    count = len(deal.table.faces)
    headline = f"{count} {'card' if count == 1 else 'cards'} so far" if count else "Waiting"
    opening = _OPENINGS[round.act].format(hand=trick.hand_size, row=trick.row_size)
    return Cue(Tone.WAIT, "Too many cards" if count > trick.hand_size else headline, opening)


def _assisting(round: Round, layout: Layout, so_far: tuple[Entry, ...]) -> Cue:
    trick, in_turn = round.trick, round.cards.deal.in_turn
    signal = f" Give signal {layout.signal}." if trick.spectator_chooses else ""

    def spoken(hidden: object, row: Sequence[object]) -> str:
        order = [f"{c} face down" if n in layout.down else str(c) for n, c in enumerate(row, 1)]
        if in_turn and so_far:
            return f"Good. Next, {order[len(so_far)]}."
        return f"Hide {hidden}. Then {', '.join(order)}.{signal}"

    cue = Cue(
        Tone.CUE,
        f"Hide {layout.hidden}",
        f"Then {'show' if in_turn else 'lay'} these, in this order.{signal}",
        spoken(layout.hidden, layout.cards),
        str(layout.hidden),
        _places(layout, so_far),
        choices=(Choice("It is laid like this", "lay", spell(layout.row)),) if in_turn else (),
        positions=_positions(round, layout),
        working=trick.read_layout(layout).summary,
    )
    if not cue.positions:
        return cue
    hidden, order = f"the {_ORDINALS[cue.positions[0] - 1]}", cue.positions[1:]
    row = tuple(replace(place, position=n) for place, n in zip(cue.row, order, strict=True))
    detail = f"Count from {(round.cards.hand or ())[0]}.{signal}"
    return replace(
        cue, by_position=ByPosition(f"Hide {hidden}", detail, spoken(hidden, order), row)
    )


def _positions(round: Round, layout: Layout) -> tuple[int, ...]:
    cards = round.cards
    if not (isinstance(cards, InTurn) or cards.in_line):
        return ()
    hand: list[Slot | None] = list(cards.hand or ())
    positions = []
    for card in (layout.hidden, *layout.cards):
        positions.append(hand.index(card) + 1)
        hand[positions[-1] - 1] = None  # so that a second joker is found in its own place
    return tuple(positions)


def _ready(round: Round, reading: Reading) -> Cue:
    trick, deal = round.trick, round.cards.deal
    toss = f", and {reading.signal}" if trick.tosses_coin else ""
    headline, detail = f"{'Right:' if deal.hand else 'It is'} {reading.hidden}{toss}", ""
    if deal.hand and trick.spectator_chooses:
        detail = f"The signal is {reading.signal}."
    elif deal.hand and DOWN in reading.row:
        detail = "Provided that it is not one of the face-down cards."
    spoken = f"{reading.row[-1]}. {headline}" if deal.in_turn and not deal.hand else headline
    read_as = f"Read in this order: {spell(reading.row)}"
    hidden, working = str(reading.hidden), reading.summary
    return Cue(Tone.READY, headline, detail or read_as, spoken, hidden, working=working)


def _fix(verdict: Verdict, trick: Trick) -> Cue:
    """One thing to do, in words that can be read on stage, over a picture of the right row."""
    verdict = gentlest(verdict, trick)
    fix, swaps = verdict.fix, verdict.swaps
    signals = f"The row signals {verdict.signals or 'no card'}, not {verdict.hidden}."
    detail = verdict.detail if verdict.signals == verdict.hidden else signals
    if fix is None:
        return warning("Wrong row", detail)
    spoken, row = f"Stop. {fix}", _places(fix, verdict.row, "moved")
    if fix.signal or fix.down:
        headline, detail = "Wrong row", f"{detail} {fix}"
    elif move := verdict.move:
        headline, spoken = str(move), f"Stop. {move}."
        row = tuple(Place(str(card), "moved" if card == move.card else "") for card in fix.cards)
    elif len(swaps) == 1:
        headline, spoken = f"Swap {swaps[0][0]} and {swaps[0][1]}", f"Stop. {verdict.remedy}"
    else:
        headline = "The row is backwards" if fix.cards == verdict.row[::-1] else "Lay it like this"
    if fix.hidden != verdict.hidden and not (fix.signal or fix.down):
        detail += f" Hide {fix.hidden} instead."
    return Cue(Tone.WARN, headline, detail, spoken, row=row)


def _signal_choices(round: Round) -> list[Choice]:
    """Buttons for the spectator's card, and for the toss or the extra signal."""
    trick, hand = round.trick, round.cards.hand
    cards, asked, label = [], hand is not None, "{}"
    if trick.spectator_chooses:
        cards = [card for card in trick.deck if card in hand] if hand and round.act.assists else []
        asked, label = bool(trick.signal) or not (hand or round.act.needs_hand), "Signal {}"
    return [Choice(str(card), "choose", str(card), card == round.chosen) for card in cards] + [
        Choice(label.format(signal).capitalize(), "signal", signal, signal == trick.signal)
        for signal in trick.signals
        if asked
    ]


def _places(
    layout: Layout, so_far: tuple[Slot, ...] = (), misplaced: str = ""
) -> tuple[Place, ...]:
    """The row to lay, marked against what lies there so far."""

    def state(slot: int) -> str:
        if so_far[slot - 1 : slot] == layout.row[slot - 1 : slot]:
            return "done"
        return "turned" if slot in layout.down else misplaced

    return tuple(Place(str(card), state(slot)) for slot, card in enumerate(layout.cards, 1))
