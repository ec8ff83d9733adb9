"""Choosing the pictures to hold back from training."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random

from cheney.tricks.cards import AnyCard

_HELD_BACK_SHARE = 0.2


def held_back(pictures: Sequence[frozenset[AnyCard]], labelled: Sequence[bool]) -> set[int]:
    """The places of about a fifth of the pictures, each of which is given as its cards.

    Near-identical pictures stay together, and training keeps a picture of every card. Labelled
    pictures are taken first, since the others only say what the shipped weights read.
    """
    groups = _similar_groups(pictures)
    Random(0).shuffle(groups)
    groups.sort(key=lambda group: not all(labelled[n] for n in group))
    left = Counter(card for cards in pictures for card in cards)
    chosen: set[int] = set()
    for group in groups:
        taken = Counter(card for n in group for card in pictures[n])
        wanted = len(chosen) < _HELD_BACK_SHARE * len(pictures) and len(group) <= len(pictures) / 2
        if wanted and taken and all(left[card] > count for card, count in taken.items()):
            chosen.update(group)
            left -= taken
    return chosen


def _similar_groups(pictures: Sequence[frozenset[AnyCard]]) -> list[list[int]]:
    """Pictures that share half their cards are one group: a hand shot twice, or being dealt."""
    places = defaultdict(list)
    for n, cards in enumerate(pictures):
        places[cards].append(n)
    groups, free = [], list(places)
    while free:
        group = [free.pop()]
        for cards in group:  # it grows meanwhile
            near = {other for other in free if 2 * len(cards & other) >= len(cards | other)}
            group += near
            free = [other for other in free if other not in near]
        groups.append(sorted(n for cards in group for n in places[cards]))
    return groups
