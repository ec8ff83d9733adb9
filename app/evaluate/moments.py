"""Matching a video's settled states with its labels, as the states go by."""

from bisect import bisect
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from math import inf

from cheney.evaluate.labels import Label
from cheney.evaluate.readings import Prediction
from cheney.evaluate.tally import Tally, judge
from cheney.round import Check
from cheney.tricks.five_card.trick import Trick

GRACE = 0.5
"""Seconds by which a labelled moment may be early."""
_LONGEST_WAIT = 3.0
"""Seconds within which cards at rest are answered: a row that was dealt waits for a next card."""


def match_states(
    labels: list[Label], states: Iterable[Prediction], trick: Trick
) -> Iterator[tuple[Label, Prediction, Tally]]:
    """A judgement for each label, and one for each wrong answer given between the labels.

    A label is judged on the state most like it among those that stood at its moment, or at any
    moment if it gives none. That leniency is safe because no answer goes unjudged.
    """
    labels = sorted(labels, key=_start)
    ahead = deque(labels)
    ends = {id(label): _end(label, labels) for label in labels}
    best: list[tuple[Label, Prediction]] = []  # for each label whose moment has come and not gone
    unjudged: list[Prediction] = []
    for state, following in pairwise(chain(states, [None])):
        assert state is not None
        until = inf if following is None else following.time or 0
        while ahead and _start(ahead[0]) < until:
            best.append((ahead.popleft(), state))
        best = [(label, _closer(label, seen, state, trick)) for label, seen in best]
        unjudged.append(state)
        for label, seen in best:
            if ends[id(label)] < until or following is None:
                tally = judge(label, seen.table, seen.outcome, trick)
                yield label, seen, tally
                unjudged = [other for other in unjudged if other is not seen]
        best = [pair for pair in best if ends[id(pair[0])] >= until and following is not None]
        wanted = [seen for _, seen in best]
        for seen in unjudged:
            if seen not in wanted and (against := _contradicting_label(labels, seen, trick)):
                yield against, seen, Tally(wrong=1)
        unjudged = [seen for seen in unjudged if seen in wanted]


def _start(label: Label) -> float:
    return label.time or 0


def _end(label: Label, labels: list[Label]) -> float:
    """The last moment at which a state may be issued for a label."""
    if label.time is None:
        return inf
    after = bisect(labels, label.time, key=_start)
    following = labels[after : after + 1]
    latest = min([label.time + _LONGEST_WAIT, *map(_start, following)])
    return max(latest, label.time + GRACE)


def _closer(label: Label, one: Prediction, other: Prediction, trick: Trick) -> Prediction:
    def likeness(seen: Prediction) -> tuple[int, int, int]:
        tally = judge(label, seen.table, seen.outcome, trick)
        return tally.right.part, 2 * tally.recall.part - tally.precision.whole, tally.backs.part

    return max(other, one, key=likeness)  # the later of two that are as close


def _contradicting_label(labels: list[Label], seen: Prediction, trick: Trick) -> Label | None:
    """The nearest label, if an answer fits neither the label before it nor the one after."""
    time = seen.time or 0
    after = bisect(labels, time, key=_start)
    near = labels[max(0, after - 1) : after + 1]
    for label in near:
        of_this_hand = set(seen.table.cards) < set(label.cards)
        if isinstance(seen.outcome, Check) and of_this_hand:
            return None  # a row from a labelled hand, in an order that no label gives
        if not judge(label, seen.table, seen.outcome, trick).wrong:
            return None
    return min(near, key=lambda label: abs(_start(label) - time))
