"""What rehearsal has done with one deal: whose it is, its questions and hints, and its grade."""

from contextlib import suppress
from dataclasses import dataclass, field

from cheney.pipeline import Deal
from cheney.rehearse.attempt import Attempt, GradedRound
from cheney.round.deal import NEW_DEAL
from cheney.storage.history import History, Role
from cheney.storage.last_deal import LastDeal, load_last_deal, save_last_deal
from cheney.storage.learners import Learner
from cheney.tricks.cards import DOWN


@dataclass(slots=True)
class DealRecord:
    """It lasts as long as its deal, whichever role, mode or learner is chosen meanwhile."""

    id: int
    dealer: Learner | None = None
    """Who was rehearsing when the deal was first taken up."""
    history: History | None = None
    """The dealer's."""
    attempts: dict[Role, Attempt] = field(default_factory=dict)
    earlier_hints: int = 0
    """Hints taken before a restart, or on a question that was replaced."""
    result: GradedRound | None = None
    closed: bool = False
    """It is graded, or can no longer be."""
    resumed: bool = False
    """It began before a restart, so it cannot be timed."""
    _saved: LastDeal | None = None

    @property
    def hints(self) -> int:
        """How many hints were taken on these cards, in any role."""
        return max([self.earlier_hints, *(attempt.hints for attempt in self.attempts.values())])

    def withdraw(self, role: Role) -> None:
        """Drop a role's question. Its hints still count."""
        self.earlier_hints = self.hints
        self.attempts.pop(role, None)

    def resume(self, deal: Deal, learner: Learner, history: History) -> None:
        """Go on from before a restart, if these are the cards that were left lying."""
        saved, cards = load_last_deal(), set(_cards_of(deal))
        # As between deals, one other card is taken for a misreading.
        if saved and len(cards.difference(saved.cards)) < min(NEW_DEAL, len(cards) or 1):
            self.resumed, self.earlier_hints = True, saved.hints
            self.closed = saved.learner != learner.id
            if not self.closed:
                self.dealer, self.history = learner, history

    def save(self, deal: Deal) -> None:
        """Store what `resume` needs, if it has changed."""
        dealer = self.dealer
        if self.closed or (dealer and dealer.is_guest):
            now = LastDeal(_cards_of(deal), None, 0)
        elif dealer:
            now = LastDeal(_cards_of(deal), dealer.id, self.hints)
        else:
            return
        if now != self._saved:
            self._saved = now
            with suppress(OSError):  # the history reports a home that cannot be written
                save_last_deal(now)


def _cards_of(deal: Deal) -> list[str]:
    """A grid's faces as it now lies, or else every card of the deal."""
    if deal.grid:
        return sorted(str(s) for line in deal.grid.judgement.grid for s in line if s != DOWN)
    return sorted(map(str, deal.cards))
