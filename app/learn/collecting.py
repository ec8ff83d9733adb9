"""Collecting the samples of a deck, from photos or from a camera."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from cheney.learn.shown_cards import (
    SUIT_SIZE,
    CardFinder,
    MisplacedCardError,
    ShownCard,
    check_order,
    samples_of,
)
from cheney.storage.deck_samples import DeckError, Samples
from cheney.tricks.cards import DECK, Card
from cheney.vision.sources.pictures import load_picture
from cheney.vision.sources.shots import Shot
from cheney.vision.table import View

_SECONDS_BETWEEN_READINGS = 0.3
_STILL_READINGS = 3


def samples_from_photos(paths: Iterable[Path], order: Sequence[Card], view: View) -> Samples:
    """Photos that run through the deck once or more, none ending a suit and starting one."""
    finder, shown = CardFinder(view), list[ShownCard]()
    for path in paths:
        cards, _ = finder.find(load_picture(path), order[len(shown) % len(DECK) :])
        left = SUIT_SIZE - len(shown) % SUIT_SIZE
        if not cards or (len(cards) > left and (left < SUIT_SIZE or len(cards) % SUIT_SIZE)):
            raise DeckError(
                f"{path}: found {len(cards)} cards with {left} of this suit to come. Check "
                "this photo and the last: one suit a photo, apart, every corner in view."
            )
        shown += cards
    if not shown or len(shown) % len(DECK):
        raise DeckError(
            f"Found {len(shown)} cards, not whole decks of 52. "
            "Photograph all four suits, with the cards apart and every corner in view."
        )
    return samples_of(shown, order, by_corner=len(shown) == len(DECK))


@dataclass(frozen=True, slots=True)
class SuitProgress:
    """How far the showing of one suit has got."""

    suit: str
    """Its name, such as "clubs"."""
    in_view: int = 0
    must_clear: bool = False
    """The suit before it still lies on the table."""
    misplaced: str | None = None
    """Which card is out of its place."""
    order_unknown: bool = False
    """All 13 are there, but neither their ranks nor a known seat shows which end is the ace."""


class SuitCollector:
    """Is given a camera's frames, and takes each suit in turn once its 13 cards lie still."""

    def __init__(self, order: Sequence[Card], view: View, seat_known: bool) -> None:
        self._order, self._finder, self._seat_known = order, CardFinder(view), seat_known
        self._suits: list[list[list[ShownCard]]] = []
        self._still: list[list[ShownCard]] = []
        self._due = float("-inf")
        self.progress: SuitProgress | None = SuitProgress(_suit_name(order))
        """None once all four suits have been taken."""

    def see(self, shot: Shot) -> None:
        """Take the next frame."""
        if self.progress is None or shot.time < self._due:
            return
        self._due = shot.time + _SECONDS_BETWEEN_READINGS
        self.progress = self._read(shot, self.progress)

    def samples(self) -> Samples:
        """The samples of all four suits."""
        runs = [card for n in range(_STILL_READINGS) for suit in self._suits for card in suit[n]]
        # Frames of a still table are near copies: only another corner is another view.
        return samples_of(runs, self._order, by_corner=True)

    def _read(self, shot: Shot, before: SuitProgress) -> SuitProgress | None:
        start = len(self._suits) * SUIT_SIZE
        expected = self._order[start : start + SUIT_SIZE]
        cards, confirmed = self._finder.find(shot.frame, expected)
        suit, count = before.suit, len(cards)
        must_clear = before.must_clear and count >= SUIT_SIZE // 2
        still, self._still = self._still, []
        if must_clear or count != SUIT_SIZE:
            return SuitProgress(suit, count, must_clear)
        if not (confirmed or self._seat_known):
            return SuitProgress(suit, count, order_unknown=True)
        try:
            check_order(cards, expected)
        except MisplacedCardError as error:
            return SuitProgress(suit, count, misplaced=str(error))
        still = [*still, cards] if still and _unmoved(still[0], cards) else [cards]
        if len(still) < _STILL_READINGS:
            self._still = still
            return SuitProgress(suit, count)
        self._suits.append(still)
        remaining = self._order[start + SUIT_SIZE :]
        return SuitProgress(_suit_name(remaining), count, must_clear=True) if remaining else None


def _suit_name(cards: Sequence[Card]) -> str:
    return cards[0].suit.name.lower()


def _unmoved(before: list[ShownCard], now: list[ShownCard]) -> bool:
    pairs = [(a.laid.shape, b.laid.shape) for a, b in zip(before, now, strict=True)]
    return all(abs(a.middle - b.middle) < 0.1 * a.height for a, b in pairs)
