"""The cards that a performer may fall back on when cheney will not answer. None is certain."""

from cheney.round.deal import NEW_DEAL, Entry, InPlay, strangers
from cheney.round.events import Out
from cheney.round.revelation import Revelation
from cheney.tricks.cards import DECK, DOWN, JOKER, AnyCard, Down
from cheney.tricks.errors import CheneyError
from cheney.tricks.five_card.trick import Trick
from cheney.tricks.results import Layout
from cheney.vision.table import ORDER_DOUBTS, Sighting


def find_outs(
    deal: InPlay, trick: Trick, last_row: tuple[Entry, ...], cued: Layout | None
) -> dict[Out, Revelation]:
    """The best reading, and the row read from its other end, where each names a card.

    Doubts are set aside. With no row in view, `last_row` is read, or else the row that was `cued`.
    A hand that was seen outweighs the order of its row.
    """
    if ORDER_DOUBTS.intersection(deal.table.row_doubts) and not deal.hand:
        return {}  # neither reading is the better one until the first card is known
    dealt_again = len([card for card in deal.table.cards if card not in last_row]) >= NEW_DEAL
    row = _row_in_view(deal, trick) or (() if dealt_again else last_row)
    forwards, backwards = _read(row, trick), _read(row[::-1], trick)
    faces = [entry for entry in row if not isinstance(entry, Down)]
    unshown = strangers(deal.hand or (), faces)
    if deal.hand:
        forwards, backwards = (
            one if one and one.cards[0] in unshown else None for one in (forwards, backwards)
        )
    if not row and cued:
        unshown = tuple(card for card in unshown if card == cued.hidden)[:1]
    if not forwards and len(unshown) == 1:
        forwards = Revelation.of_card(unshown[0])
    outs = {Out.BEST: forwards, Out.OTHER_END: None if backwards == forwards else backwards}
    return {out: revelation for out, revelation in outs.items() if revelation}


def _row_in_view(deal: InPlay, trick: Trick) -> tuple[Entry, ...]:
    table = deal.table
    lying = (table.row or ()) if trick.turns_cards else table.sightings
    slots = [seen for seen in lying if trick.turns_cards or not seen.face_down]
    row = [DOWN if seen.face_down else _likeliest(seen) for seen in slots]
    whole = len(row) == trick.row_size and None not in row and not table.grid
    return tuple(entry for entry in row if entry) if whole else ()


def _likeliest(seen: Sighting) -> AnyCard | None:
    if seen.card or seen.odds is None:
        return seen.card
    best = int(seen.odds.argmax())
    return DECK[best] if best < len(DECK) else JOKER


def _read(row: tuple[Entry, ...], trick: Trick) -> Revelation | None:
    try:
        reading = trick.reveal(row)
    except CheneyError:
        return None
    return Revelation.of_reading(reading, trick) if reading.hidden in trick.deck else None
