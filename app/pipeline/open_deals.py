"""The deals that have begun and not ended: their ids, their numbers and their milestones."""

from dataclasses import replace
from itertools import count

from cheney.pipeline.deal import Deal, Milestone

Happened = tuple[tuple[Milestone, Deal], ...]


class OpenDeals:
    """The deal that was last read, if any, and then the unread ones that came since."""

    def __init__(self, number: int) -> None:
        self.all: list[Deal] = []
        self.shown: int | None = None
        """The id of the deal to which the last settled state belongs."""
        self.inheriting = True
        """No bare or half-dealt table has been seen since the start, or since a lost picture."""
        self._number = number
        """The round number of the oldest of them."""
        self._ids = count(1)
        self._last_round_ended = 0.0
        self._finished = False
        self._happened: list[tuple[Milestone, Deal]] = []

    @property
    def current(self) -> Deal | None:
        """The deal whose cards were last in view."""
        shown = [deal for deal in self.all if deal.id == self.shown]
        return next(reversed(shown or self.all), None)

    @property
    def first(self) -> Deal | None:
        """The oldest, which is the only one that can have been read."""
        return self.all[0] if self.all else None

    def note(self, milestone: Milestone, deal: Deal) -> None:
        self._happened.append((milestone, deal))

    def take_happened(self) -> Happened:
        """The milestones since the last call, in order."""
        happened, self._happened = self._happened, []
        return tuple(happened)

    def store(self, deal: Deal) -> None:
        """Replace the open deal that has this one's id."""
        self.all = [deal if each.id == deal.id else each for each in self.all]

    def renumber(self, shift: int) -> None:
        self._number += shift
        self.all = [replace(deal, number=deal.number + shift) for deal in self.all]

    def mark_cleared(self) -> None:
        self.all = [replace(deal, cleared=True) for deal in self.all]

    def add(self, began: float, time: float) -> Deal:
        """Open another deal after these."""
        number = self._number + sum(deal.counts for deal in self.all)
        began = max(began, self._last_round_ended)
        deal = Deal(next(self._ids), number, began, time, inherited=self.inheriting)
        self.all.append(deal)
        self.note(Milestone.BEGAN, deal)
        return deal

    def begin(self, began: float, time: float, unread: Deal | None = None) -> Deal:
        """End these deals and begin another, or go on with one that could not be read so far."""
        for deal in self.all:
            if deal is not unread and not self._finished:
                self.note(Milestone.ENDED, deal)
                if deal.counts:
                    self._number += 1
                    self._last_round_ended = deal.last_seen
        self.all = [replace(unread, number=self._number)] if unread else []
        deal = self.first or self.add(began, time)
        self.inheriting = False
        return deal

    def drop_unread(self) -> None:
        """End all but the first, as no rounds: their cards were the first one's."""
        for deal in self.all[1:]:
            self.note(Milestone.ENDED, replace(deal, counts=False))
        del self.all[1:]

    def finish(self) -> Happened:
        """End them all, as the source has ended. A second call ends none."""
        if self._finished:
            return ()
        self._finished = True
        self.all = [replace(deal, cut_short=deal.id == self.shown) for deal in self.all]
        return tuple((Milestone.ENDED, deal) for deal in self.all)
