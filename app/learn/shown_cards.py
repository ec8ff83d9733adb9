"""Finding the cards of a deck that is shown in order. A card is named by its place."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cheney.storage.deck_samples import DeckError, Samples
from cheney.tricks.cards import DECK, Card
from cheney.vision.assemble.cards import Laid
from cheney.vision.assemble.layout import find_row, reading_order
from cheney.vision.detect.adapter import NO_CARD, Adapter
from cheney.vision.detect.patches import PATCH_SIZE
from cheney.vision.geometry import dot
from cheney.vision.pyramid import Pyramid
from cheney.vision.recogniser import Recogniser
from cheney.vision.table import Frame, Seat, View

SUIT_SIZE = 13
_SURE_CONFIDENCE = 0.97
_MIN_MATCHING_RANKS = 5
"""Ranks that must be read in their expected places to show which end a suit starts at."""


class MisplacedCardError(DeckError):
    """Cards have changed places, so they would be learned under each other's names."""


@dataclass(frozen=True, eq=False)
class ShownCard:
    """One card in one picture."""

    laid: Laid
    indices: list[tuple[Frame, bool]]
    """A patch of each, and whether it is at the card's lower end in the picture."""
    negatives: list[Frame]
    """Patches of the same card that are no index: one upside down, and its middle."""


class CardFinder:
    """Finds face-up cards, however badly they are read."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._recogniser = Recogniser(deck=Adapter.open_minded())

    def find(self, frame: Frame, expected: Sequence[Card]) -> tuple[list[ShownCard], bool]:
        """The cards in reading order, and whether their ranks bear that order out.

        They are read from the side at which most ranks match `expected`, or else from the seat.
        """
        pyramid = Pyramid(frame, flip=self._view.mirrored)
        faces = [card for card in self._recogniser.spread(pyramid)[0].cards if card.readings]
        seats = dict.fromkeys((self._view.seat, *Seat))
        orders = [_from_seat(faces, seat) for seat in seats]
        best = max(orders, key=lambda order: _matching_ranks(order, expected))
        confirmed = _matching_ranks(best, expected) >= _MIN_MATCHING_RANKS
        return [_cut_out(card, pyramid) for card in (best if confirmed else orders[0])], confirmed


def check_order(shown: Sequence[ShownCard], expected: Sequence[Card]) -> None:
    """Raise if cards have plainly changed places.

    An unusual deck makes the reader unsure, or makes it see one card twice. It does not make it
    sure of each of two cards in the other's place.
    """
    misplaced = {
        card: laid.card
        for card, laid in zip(expected, (each.laid for each in shown), strict=True)
        if laid.confidence > _SURE_CONFIDENCE and isinstance(laid.card, Card) and laid.card != card
    }
    for card, read in misplaced.items():
        if read in misplaced and card in misplaced.values():
            raise MisplacedCardError(
                f"{read} lies where {card} should. Show each suit in its turn, from ace to king."
            )


def samples_of(shown: Sequence[ShownCard], order: Sequence[Card], by_corner: bool) -> Samples:
    """The patches of one or more runs through the deck.

    Each run counts as one view of a card, or with `by_corner` each of its two corners does.
    """
    rows = []
    for run, start in enumerate(range(0, len(shown), len(DECK))):
        deck = shown[start : start + len(DECK)]
        check_order(deck, order)
        for place, (card, seen) in enumerate(zip(order, deck, strict=True)):
            for patch, lower in seen.indices:
                rows.append((patch, card.number, int(lower) if by_corner else run))
            rows.append((seen.negatives[place % 2], NO_CARD, run))
    patches, cards, views = zip(*rows, strict=True)
    return Samples(np.stack(patches), np.array(cards), np.array(views))


def _from_seat(faces: list[Laid], seat: Seat) -> list[Laid]:
    row = find_row(faces, seat)
    return row.cards if row else reading_order(faces, seat)


def _matching_ranks(cards: Sequence[Laid], expected: Sequence[Card]) -> int:
    pairs = zip((laid.card for laid in cards), expected, strict=False)
    return sum(isinstance(read, Card) and read.rank == card.rank for read, card in pairs)


def _cut_out(card: Laid, pyramid: Pyramid) -> ShownCard:
    first, *rest = card.readings
    spots = [first.spot, *(reading.spot for reading in rest if reading.presence > 0)]
    negatives = [(first.spot.centre, -first.spot.up), (card.shape.middle, first.spot.up)]
    return ShownCard(
        card,
        [
            (pyramid.upright(spot.centre, spot.up, PATCH_SIZE), dot(spot.up, 1 + 1j) > 0)
            for spot in spots
        ],
        [pyramid.upright(centre, up, PATCH_SIZE) for centre, up in negatives],
    )
