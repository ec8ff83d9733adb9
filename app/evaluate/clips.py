"""Scoring a clip's lines against the states that it is labelled with."""

import statistics
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from itertools import chain, pairwise
from math import inf

from cheney.evaluate.labels import Label
from cheney.evaluate.labels.clips import Clip, ClipState
from cheney.evaluate.readings import Prediction
from cheney.evaluate.tally import is_right
from cheney.tricks.cards import JOKER

SLACK = 0.4
"""Seconds by which a label's times may be off."""

OnMiss = Callable[[Label, Prediction, bool], None]
"""Told of a state that was not found with the last line that stood in it, or of a wrong answer."""


@dataclass(frozen=True, slots=True)
class ClipTally:
    """The counts for some clips. Tallies add up."""

    clips: int = 0
    states: int = 0
    found: int = 0
    """States during which the newest line had exactly their cards, in any order."""
    hands: int = 0
    answered: int = 0
    """States of a whole hand, and those that were found with an answer."""
    wrong: int = 0
    silent: int = 0
    """Missed states during which no line was printed."""
    delays: tuple[float, ...] = ()
    """For each state that was found, the seconds from its start."""

    def __add__(self, other: "ClipTally") -> "ClipTally":
        return ClipTally(*(getattr(self, f.name) + getattr(other, f.name) for f in fields(self)))

    def figures(self) -> dict[str, float | None]:
        """The counts, and the median delay."""
        counts = {f.name: getattr(self, f.name) for f in fields(self) if f.name != "delays"}
        return counts | {"delay": round(statistics.median(self.delays), 2) if self.delays else None}


def judge_clip(
    clip: Clip, lines: Iterable[Prediction], hand_size: int, on_miss: OnMiss
) -> ClipTally:
    """The tally of one clip. `lines` begins with what stands before anything is printed."""
    tally = ClipTally(clips=1)
    pending = [_StateScore(state) for state in clip.states]
    for number, (line, following) in enumerate(pairwise(chain(lines, [None]))):
        assert line is not None
        until = inf if following is None else following.time or 0
        if against := _contradicting_label(clip, line):
            tally += ClipTally(wrong=1)
            on_miss(against, line, True)
        for score in [score for score in pending if score.state.start < until]:
            score.add(line, printed=number > 0)
            if until > score.state.end + SLACK:
                pending.remove(score)
                tally += score.tally(hand_size)
                if score.found_at is None:
                    on_miss(score.state.label, line, False)
    return tally


class _StateScore:
    """Scores one labelled state by the lines that were current during it."""

    def __init__(self, state: ClipState) -> None:
        self.state = state
        self.found_at: float | None = None
        self._answered = self._spoke = False

    def add(self, line: Prediction, printed: bool) -> None:
        time = line.time or 0
        self._spoke |= printed and time >= self.state.start
        if printed and Counter(line.table.cards) == Counter(self.state.label.cards):
            self.found_at = time if self.found_at is None else self.found_at
            self._answered |= line.outcome.reason is None

    def tally(self, hand_size: int) -> ClipTally:
        cards, found_at = self.state.label.cards, self.found_at
        is_hand = len(cards) == hand_size and JOKER not in cards
        return ClipTally(
            states=1,
            found=int(found_at is not None),
            hands=int(is_hand),
            answered=int(is_hand and self._answered),
            silent=int(found_at is None and not self._spoke),
            delays=() if found_at is None else (max(0, found_at - self.state.start),),
        )


def _contradicting_label(clip: Clip, line: Prediction) -> Label | None:
    """The label that shows an answer to be wrong, if there is one."""
    if line.outcome.reason:
        return None
    for state in clip.states:
        label = state.label
        if state.start + SLACK <= (line.time or 0) <= state.end - SLACK and (
            Counter(line.table.cards) != Counter(label.cards)
            or (label.order and not is_right(label, line.table, line.outcome))
        ):
            return label
    if not clip.all_cards.issuperset(line.table.cards):
        return Label(clip.path, tuple(sorted(clip.all_cards, key=str)), time=line.time)
    return None
