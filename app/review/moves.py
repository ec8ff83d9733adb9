"""When each card moved: the pauses of a round, and the cards that were moved twice."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from cheney.review.findings import Moment, listed
from cheney.round.deal import Hand
from cheney.tricks.cards import JOKER, AnyCard
from cheney.vision.table import Sighting
from cheney.vision.track.tracks import diagonal, middle

PAUSE_SECONDS = 3.0
"""This long with no card moved counts as a hesitation."""
FIRST_LOOK, PAUSE, MOVED_TWICE = "first look", "pause", "moved twice"

_MIN_STAY_SECONDS = 0.5  # seconds for which a card must lie in a place
_MIN_MOVE = 0.4  # of a card's diagonal; the next slot of a row is 0.6 or more away

Resting = Sequence[tuple[Sighting, float]]
"""The cards that the tracker believes in, each with the time since which it has lain still."""


@dataclass(frozen=True, slots=True)
class _Stay:
    """A card in one place, and how all the cards lay when it was last seen there."""

    since: float
    until: float
    among: dict[AnyCard, Sighting]


@dataclass(frozen=True, slots=True)
class _Touch:
    """A card came, went or moved at all."""

    time: float
    card: AnyCard


@dataclass(frozen=True, slots=True)
class _Carry:
    """A card was taken from one place and put down in another."""

    start: float
    end: float
    card: AnyCard


class Moves:
    """Keeps when each card was touched, and when each was put down in a new place."""

    def __init__(self) -> None:
        self._since: dict[AnyCard, float] = {}
        self._read_at: dict[AnyCard, float] = {}
        self._emptied: set[float] = set()
        """When the last card in view went."""
        self._recent: deque[tuple[float, dict[AnyCard, Sighting]]] = deque()
        self._stays: dict[AnyCard, _Stay] = {}
        self._touches: list[_Touch] = []
        self._carries: list[_Carry] = []

    def note(self, resting: Resting, read: Hand, time: float) -> None:
        """Take the cards as they lie on the next frame, and those of them that were last read."""
        # The tracker remembers a card for a while, so it went when it was last read.
        self._read_at |= dict.fromkeys(read, time)
        now = {seen.card: since for seen, since in resting if seen.card}
        for card in dict.fromkeys([*self._since, *now]):
            if now.get(card) != self._since.get(card):
                self._touches.append(_Touch(now.get(card, self._read_at.get(card, time)), card))
        if self._since and not now:
            self._emptied.add(max(self._read_at.get(card, time) for card in self._since))
        self._since = now
        # The tracker cannot tell two jokers apart.
        among = {seen.card: seen for seen, _ in resting if seen.card and seen.card != JOKER}
        # It also notices a move a reading late, so places are taken from a little earlier.
        self._recent.append((time, among))
        while len(self._recent) > 1 and self._recent[1][0] <= time - _MIN_STAY_SECONDS / 2:
            self._recent.popleft()
        earlier = self._recent[0][1]
        for card in among.keys() & earlier.keys():
            if time - now[card] >= _MIN_STAY_SECONDS:
                self._note_stay(card, _Stay(now[card], time, earlier))

    def forget(self, before: float) -> None:
        """Drop what is of no more use, so that a long recording takes no more memory."""
        self._touches = [touch for touch in self._touches if touch.time >= before]
        self._carries = [carry for carry in self._carries if carry.end >= before]
        self._emptied = {time for time in self._emptied if time >= before}

    def pauses(self, hand: Hand, dealt: float, laid: float) -> Iterator[Moment]:
        """The stretches between a deal and its row in which no card of the hand moved."""
        touches = [
            touch for touch in self._touches if touch.card in hand and dealt < touch.time <= laid
        ]
        first = _Touch(dealt, hand[0])
        for last, following in pairwise([first, *sorted(touches, key=lambda touch: touch.time)]):
            if (seconds := following.time - last.time) < PAUSE_SECONDS:
                continue
            if last is first:
                kind, words = FIRST_LOOK, f"The hand lay for {seconds:.1f} s before the first move."
            elif last.time in self._emptied:
                kind, words = PAUSE, f"The cards were out of view for {seconds:.1f} s."
            else:
                kind, words = PAUSE, f"A pause of {seconds:.1f} s before {following.card} moved."
            yield Moment(kind, last.time, following.time, words)

    def moved_twice(self, hand: Hand, dealt: float, laid: float) -> Iterator[Moment]:
        """The cards that were put down between a deal and its row, and then moved again."""
        carries = [each for each in self._carries if each.card in hand and dealt < each.end <= laid]
        again = [
            carry
            for number, carry in enumerate(carries)
            if any(earlier.card == carry.card for earlier in carries[:number])
        ]
        bursts: list[list[_Carry]] = []
        for carry in sorted(again, key=lambda carry: (carry.start, str(carry.card))):
            if not bursts or carry.start > bursts[-1][-1].end + PAUSE_SECONDS:
                bursts.append([])
            bursts[-1].append(carry)
        for burst in bursts:
            names = [*dict.fromkeys(str(carry.card) for carry in burst)]
            words = f"{listed(names)} {'were' if names[1:] else 'was'} put down, then moved again."
            yield Moment(MOVED_TWICE, burst[0].start, max(carry.end for carry in burst), words)

    def _note_stay(self, card: AnyCard, stay: _Stay) -> None:
        last, self._stays[card] = self._stays.get(card), stay
        if last is None or last.since == stay.since:
            return
        if _is_elsewhere(card, last.among, stay.among):
            self._carries.append(_Carry(min(last.until, stay.since), stay.since, card))
        elif (
            stay.since - last.until < _MIN_STAY_SECONDS
        ):  # a touch or a misreading, which ends no pause
            self._touches = [s for s in self._touches if s.card != card or s.time < last.until]


def _is_elsewhere(
    card: AnyCard, before: dict[AnyCard, Sighting], after: dict[AnyCard, Sighting]
) -> bool:
    """Whether a card has moved against every other, which a camera in a hand cannot cause."""
    steps = {each: middle(after[each]) - middle(before[each]) for each in after if each in before}
    own, least = steps.pop(card), _MIN_MOVE * diagonal(after[card])
    return all(math.dist(own, step) > least for step in steps.values() or [0 * own])
