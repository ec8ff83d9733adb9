"""How a round goes from one state to the next. It has no I/O, thread or clock."""

from dataclasses import dataclass, replace
from functools import reduce

from cheney.round import events as on
from cheney.round.deal import NEW_DEAL, Entry, Hand, InPlay, RoundError, is_clear, strangers
from cheney.round.deciding import Act
from cheney.round.events import Intake
from cheney.round.folding import FoldingAct
from cheney.round.in_turn import InTurn
from cheney.round.ledger import Ledger
from cheney.round.on_table import OnTable
from cheney.round.position import Phase, assess
from cheney.round.rescue import around_the_reveal, breaks_the_lock
from cheney.round.state import RoundState
from cheney.tricks.cards import Down
from cheney.tricks.folding.guide import Guide
from cheney.vision.table import Table


@dataclass(frozen=True)
class Round(RoundState):
    """A round's state, with `after` to give the state that follows an event."""

    def seeing(self, table: Table) -> "Round":
        """The state once this table has settled."""
        return self.after(on.TableSettled(table))

    def after(self, event: on.Event) -> "Round":
        """The state that follows an event. Raises a `CheneyError` if it cannot be taken now."""
        match event:
            case on.TableSettled() | on.TableUnsettled():
                return self if event == self.camera else replace(self, camera=event)._looking()
            case on.PilesSeen():
                return self._with_folding(self.folding.following(event)) if self.folding else self
            case on.Signalled(lock_first=True) if self.can_lock:
                return self.after(on.Locked())
            case on.Signalled() if not self.revealed:
                return self._signalled()
            case on.Signalled() if self.revealed and self.slide:
                return replace(self, slide=(self.slide + 1) % (len(self.revealed.slides) + 1))
            case on.Signalled() | on.NextRound():
                return self._next()._looking()
        # A lock stands only under the rules by which its row was read.
        state = around_the_reveal(self, event) or replace(self._obeying(event), locked=None)
        return state._looking()

    def _obeying(self, event: on.Event) -> "Round":
        cards, folding = self.cards, self.folding
        match event:
            case on.Undone() if folding:
                return replace(self, folding=folding.undoing())
            case on.Undone():
                return replace(self, cards=cards.undoing()) if isinstance(cards, InTurn) else self
            case on.Restarted(ignoring):
                return self._handing_back(self.ledger.turned(ignoring))
            case on.Vouched() if folding:
                return self._with_folding(folding.vouching())
            case on.Vouched() if self.position.phase is Phase.SPENT:
                return replace(self, ledger=replace(self.ledger, spent=None))
            case on.Vouched() if isinstance(cards, OnTable) and cards.can_vouch:
                return replace(self, cards=replace(cards, vouched=True))
            case on.Vouched():
                return self
            case on.Recast(act, intake):
                is_over = self.position.phase is Phase.FINISHED and intake is not self.intake
                state = self._next() if self.revealed or is_over else self
                return state._recast(act, state.intake if intake is self.intake else intake)
            case on.Renumbered(number):
                return replace(self, trick=self.trick.at_round(number))
            case on.TrickChosen(trick) if trick.name != self.trick.name:
                return replace(self, trick=trick)._afresh(Ledger())
            case on.TrickChosen(trick):
                cards = replace(cards, trick=trick) if isinstance(cards, InTurn) else cards
                return replace(self, trick=trick, cards=cards)
            case on.ExtraSignal(signal):
                return replace(self, trick=self.trick.with_signal(signal))
            case on.CardChosen(card) if self.trick.spectator_chooses:
                return replace(self, chosen=card, trick=self.trick.with_signal(None))
            case on.FoldChosen(choice) if folding:
                return replace(self, folding=folding.choosing(choice))
            case on.Corrected(place, entry) if not self.revealed and 0 <= place < len(cards.seen):
                ledger = self.ledger.allowing(_faces(entry))
                return replace(self, cards=cards.correcting(place, entry), ledger=ledger)
            case on.Entered() | on.RowEntered() if folding or self.revealed:
                raise RoundError("No card is wanted now. Begin the next round first.")
            case on.Entered(entry):
                return self._entering(entry)
            case on.RowEntered(row) if isinstance(cards, InTurn):
                return replace(self, cards=cards.laying(row))
        raise RoundError("That cannot be done now. Reload the page if it happens again.")

    def _entering(self, entry: Entry) -> "Round":
        """Take a card from the keypad, which stands in for the camera if that was in use."""
        if not isinstance(self.cards, InTurn):
            state = self._next() if self.position.phase is Phase.FINISHED else self
            return replace(state._recast(self.act, Intake.TYPED), standing_in=True)._entering(entry)
        cards = self.cards.entering(entry)
        row = cards.deal.table.cards
        if self.standing_in and cards.hand and len(strangers(row, cards.hand)) >= NEW_DEAL:
            return reduce(Round._entering, row, self._next())  # dealt while the camera was lost
        return replace(self, cards=cards)

    def _signalled(self) -> "Round":
        """Reveal, or stall. The signal is not kept, or a pause in the deal could fire it."""
        if self.folding and self.folding.has_next_step:
            return replace(self, folding=self.folding.stepping())
        if self.hitch:
            return replace(self, stalling=True)
        return replace(self, revealed=self.revelation, stalling=False)

    def _looking(self) -> "Round":
        """Take in the table that stands. Doing so twice changes nothing."""
        cards = self.cards
        if isinstance(self.camera, on.TableUnsettled):
            return self
        table = self.camera.table
        if breaks_the_lock(self, table):
            return replace(self, locked=None)._looking()
        if self.intake is Intake.TYPED:
            return self._taking_over(table) if self.standing_in else self
        if isinstance(cards, OnTable):
            return self._following(cards.watching(table))
        return self if self.locked and not self.revealed else self._taking_turns(cards, self.camera)

    def _taking_turns(self, cards: InTurn, camera: on.TableSettled) -> "Round":
        """Take a card that is shown, and begin the next round if it is of another deal."""
        shown = self.revealed.cards if self.revealed else ()
        cards = cards.watching(camera.table, camera.time, closed=bool(self.revealed))
        if not (arrivals := cards.next_deal(shown)):
            return replace(self, cards=cards)
        state = self._next(spending=bool(self.revealed))
        fresh = InTurn(state.trick, self.act.needs_hand)
        return replace(state, cards=fresh.replaying(arrivals, camera.table))

    def _taking_over(self, table: Table) -> "Round":
        """Go back to the camera once it sees another deal than the one that was entered."""
        entered = _faces(*(seen.card for seen in self.cards.seen))
        if self.cards.seen and not Ledger(entered).is_new_deal(InPlay(table), self.trick, False):
            return self
        if self.revealed or len(self.cards.seen) >= self.trick.row_size:
            return self._next(spending=bool(self.revealed))._looking()
        if any(card in table.cards for card in entered):
            return self
        return self._handing_back(self.ledger.turned())._looking()

    def _following(self, cards: OnTable) -> "Round":
        """Follow the table into the folding trick or out of it, or into the next deal."""
        table, folding = cards.table, self.folding
        if self.act is Act.AUTO and not folding and table.grid and is_clear(table):
            state = self._next() if self.revealed or self.locked or self.missed else self
            return replace(state, folding=FoldingAct(Guide(self.group)))._looking()
        if self.act is Act.AUTO and folding and folding.is_ended_by(table, self.trick):
            return replace(self, folding=None, revealed=None, stalling=False, slide=0)._following(
                cards
            )
        if folding:
            folding = folding.watching(table, self.trick, self.act)
            return replace(self, cards=cards)._with_folding(folding)
        state = replace(self, cards=cards, ledger=self.ledger.watching(table, self.trick))
        if state.ledger.is_spent(cards.deal, self.trick):
            return state
        if state.ledger.is_new_deal(cards.deal, self.trick, bool(self.revealed)):
            state, cards = self._next(spending=bool(self.revealed)), cards.for_new_deal()
            state = replace(state, ledger=state.ledger.watching(table, self.trick))
        cards = cards.noting(self.trick)
        phase = assess(cards.deal, state.trick, self.act, state.chosen).phase
        return replace(
            state, cards=cards, ledger=state.ledger.noting(cards.deal, self.trick, phase)
        )

    def _with_folding(self, folding: FoldingAct) -> "Round":
        """A stall in the folding trick ends when its fault is mended."""
        return replace(self, folding=folding, stalling=self.stalling and bool(folding.fault))

    def _next(self, spending: bool = True) -> "Round":
        """The next round. Under its rules, the last round's row could mean another card."""
        cards, shown = self.cards, self.revealed.cards if self.revealed else ()
        if isinstance(cards, InTurn):
            own = _faces(*cards.entries)
        else:
            own = _faces(*(was for was, _ in cards.renamed), *(cards.hand or ()))
        spent = (*self.ledger.played, *own, *shown) if spending else ()
        trick = self.trick.at_round(self.trick.round + 1).with_signal(None)
        return replace(self, trick=trick)._handing_back(self.ledger.turned(spent))

    def _handing_back(self, ledger: Ledger) -> "Round":
        """The same round with no cards, and with the camera if the hand only stood in for it."""
        intake = Intake.TABLE if self.standing_in else self.intake
        return replace(replace(self, intake=intake)._afresh(ledger), resumed=self.standing_in)

    def _afresh(self, ledger: Ledger, hand: Hand | None = None) -> "Round":
        """The same round with no cards but this hand."""
        cards: OnTable | InTurn = OnTable(hand)
        if self.intake is not Intake.TABLE:
            # Cards that were already taken or spent are not taken until they come into view again.
            old = self.cards.in_view.sightings if isinstance(self.cards, InTurn) else ()
            if isinstance(self.camera, on.TableSettled):
                old = self.camera.table.sightings
            known = (None, *(ledger.spent or ()), *(seen.card for seen in self.cards.seen))
            in_view = Table(tuple(seen for seen in old if seen.card in known))
            must_clear = bool(hand and in_view.faces)
            cards = InTurn(self.trick, self.act.needs_hand, hand or (), in_view, must_clear)
        return Round(
            self.trick, self.act, self.group, self.intake, self.camera, cards, None, ledger
        )

    def _recast(self, act: Act, intake: Intake) -> "Round":
        folding = act is Act.FOLDING or self.folding is not None
        intake = Intake.TABLE if act is Act.FOLDING else intake
        recast = replace(self, act=act, intake=intake)
        if folding or intake is not self.intake:
            hand = None if folding else self.cards.hand
            ledger = replace(self.ledger, played=self.ledger.played or hand or ())
            kept = replace(recast._afresh(ledger, hand), chosen=self.chosen)
            return kept if folding else replace(kept, missed=self.missed, stalling=self.stalling)
        if isinstance(self.cards, InTurn):
            return replace(recast, cards=replace(self.cards, needs_hand=act.needs_hand))
        return recast


def _faces(*entries: Entry | None) -> Hand:
    return tuple(entry for entry in entries if not (entry is None or isinstance(entry, Down)))
