"""Telling which deal the cards in view belong to."""

from dataclasses import replace

from cheney.pipeline.deal import Deal, Milestone
from cheney.pipeline.grids import GridFollower
from cheney.pipeline.open_deals import Happened, OpenDeals
from cheney.pipeline.rows import UNREAD_ROUND_SECONDS, RowFollower, came_to_rest
from cheney.pipeline.snapshot import Tracking
from cheney.round import Act, Round, table_of
from cheney.round.deal import NEW_DEAL, Hand, InPlay, has_row, is_clear, strangers
from cheney.round.events import Event, Intake, PilesSeen, Renumbered, Restarted, from_camera
from cheney.round.folding import is_put_away
from cheney.round.on_table import OnTable
from cheney.round.position import Phase, Position
from cheney.tricks.cards import AnyCard, Down
from cheney.vision.table import Table
from cheney.vision.track.settle import Settled

BLACK_LEVEL = 40
"""No pixel of a covered or warming camera is brighter than this."""
_NOT_MADE_OUT = Phase.DOUBTED, Phase.WAITING, Phase.UNPLAYABLE


class DealFinder:
    """Follows the camera alone, so that no tap, act or learner can count a deal twice.

    Cards that cannot be read open a deal too. It keeps its id if they turn out to be a hand, a row
    or a grid, and is dropped if they turn out to be those of the deal before.
    """

    def __init__(self, round: Round) -> None:
        # As the magician, a round cues no card, checks the row of a hand, and reads a row alone.
        self.round = Round(round.trick, Act.MAGICIAN, round.group)
        self._deals = OpenDeals(round.trick.round)
        self._rows, self._grids = RowFollower(self._deals), GridFollower(self._deals)
        self._tracking = Tracking()
        self._first_seen: dict[AnyCard, float] = {}
        self._occupied_at: float | None = None
        """When the first card or back came onto a table that was bare."""
        self._awaits_deal = True
        """The round holds no deal that has been begun here."""
        self._unread_since = 0.0

    @property
    def deal(self) -> Deal | None:
        """The deal whose cards were last in view."""
        return self._deals.current

    @property
    def in_view(self) -> bool:
        return self._deals.shown is not None and self._tracking.settled is not None

    @property
    def is_folding(self) -> bool:
        """Whether the last cards that were made out are a grid or its piles."""
        return self._grids.folding is not None

    @property
    def in_play(self) -> InPlay:
        """The cards as they last settled, and the hand before them."""
        return InPlay(self._grids.table) if self.is_folding else self.round.cards.deal

    @property
    def position(self) -> Position:
        """What those cards amount to."""
        return (self._grids.folding or self.round).position

    def configure(self, event: Event) -> None:
        """Take a change of settings. The deal in play goes on."""
        before, self.round = self.round.trick.round, self.round.after(event)
        self._awaits_deal |= not (self.round.ledger.played or self.round.cards.seen)
        self._deals.renumber(self.round.trick.round - before)

    def follow(self, tracking: Tracking, piles: PilesSeen | None) -> Happened:
        """Take the next step, and say what happened on it."""
        before, self._tracking, deals = self._tracking, tracking, self._deals
        self._first_seen = {
            seen.card: self._first_seen.get(seen.card, since)
            for seen, since in tracking.resting
            if seen.card
        } | (self._first_seen if deals.shown is None else {})
        if tracking.trouble:
            deals.inheriting = self._grids.left_view = True
            deals.shown = None
        settled = tracking.settled
        if state := tracking.issued or (settled if before.settled is None else None):
            self._settle(state)
        if piles:
            self._grids.follow_folds(piles, tracking.time)
        if settled and (deal := deals.current) and deals.shown is not None:
            self._keep_lying(deal, settled)
        return deals.take_happened()

    def finish(self) -> Happened:
        """End every deal that is open, as the source has ended."""
        return self._deals.finish()

    def _settle(self, state: Settled) -> None:
        table, trick = state.table, self.round.trick
        if not table.sightings or is_put_away(table):
            self._occupied_at = state.time if table.sightings else None
        elif self._occupied_at is None:
            self._occupied_at = state.time
        self._deals.shown, self._rows.is_lying = None, False
        folding = self._grids.folding
        if table.grid or (folding and not folding.is_ended_by(table, trick)):
            self._settle_grid(state)
        else:
            self._grids.folding = None
            self._settle_cards(state)
        is_part = is_clear(table) and len(table.sightings) < trick.row_size
        self._rows.after_part = is_part and bool(table.sightings)
        shot = self._tracking.shot
        if is_part and not (shot and shot.frame[::16, ::16].max() < BLACK_LEVEL):
            self._deals.inheriting = False

    def _settle_grid(self, state: Settled) -> None:
        if self._grids.watch(state.table, self.round):
            self.round = self.round.after(from_camera(None)).after(Restarted())
            self._awaits_deal, self._unread_since = True, state.time
            self._begin(state.time if self._occupied_at is None else self._occupied_at, state.time)
        self._grids.record(state)

    def _settle_cards(self, state: Settled) -> None:
        before = self.round
        self.round = self._keeping_hand(before.after(from_camera(state)))
        in_turn, trick = self.round.intake is not Intake.TABLE, self.round.trick
        in_play = self.round.cards.deal
        table, hand = in_play.table, in_play.hand or ()
        is_hand = bool(hand) and is_clear(table) and table.cards == (() if in_turn else hand)
        self._awaits_deal |= trick.round != before.trick.round
        ledger, last = self.round.ledger, self._deals.first
        is_whole = (hand or has_row(table, trick)) if in_turn else (ledger.played or ledger.row)
        if self._awaits_deal and is_whole:
            self._begin_read(state, hand or table.cards, is_hand)
        elif self._awaits_deal and in_turn:
            return
        elif last and is_hand and last.rows and self._is_dealt_again(last, hand):
            # What passed for a row since the clearing was a pause in dealing.
            self._deals.store(self._rows.as_cleared or last)
            self._begin_read(state, hand, is_hand=True, again=bool(last.hand))
        if not (is_hand or table.faces or has_row(table, trick)) and is_clear(table):
            self._clear()
        elif deal := self._owner(table_of(hand) if is_hand else table, state.time):
            self._deals.shown = deal.id
            cleared = deal.cleared and bool(deal.rows) and not (is_hand or has_row(table, trick))
            cards = deal.cards.union(table.cards, hand * is_hand)
            deal = replace(deal, cards=cards, cleared=cleared)
            if is_hand:
                self._deals.store(self._with_hand(deal, state))
            else:
                self._deals.store(self._rows.with_row(deal, self.round, state, self._tracking))

    def _keeping_hand(self, round: Round) -> Round:
        """A card beside a finished row is its hidden one turned up, even if it is misread."""
        deal, cards = self._deals.first, round.cards
        if self._rows.as_cleared or not isinstance(cards, OnTable):
            return round
        if not (deal and deal.hand and deal.rows):
            return round
        shown = [card for card in deal.rows[-1].cards if not isinstance(card, Down)]
        row_is_lying = not strangers(shown, cards.table.cards)
        if row_is_lying and len(strangers(cards.hand or (), deal.hand)) == 1:
            return replace(round, cards=replace(cards, hand=deal.hand))
        return round

    def _is_dealt_again(self, deal: Deal, hand: Hand) -> bool:
        """Whether a hand begins another try, and is not the hidden card turned up by its row."""
        if self.round.intake is not Intake.TABLE:
            return bool(deal.hand)
        return self._rows.as_cleared is not None or bool(strangers(hand, deal.hand or hand))

    def _clear(self) -> None:
        self._deals.mark_cleared()
        self._rows.clear()
        if self.round.intake is Intake.TABLE:
            self._first_seen = {}

    def _begin_read(self, state: Settled, cards: Hand, is_hand: bool, again: bool = False) -> None:
        """Begin the deal of a hand or a row. The last unread cards may have been the same."""
        last = self._deals.all[-1] if self._deals.all else None
        same = last if last and not (last.is_read or _differs(last, cards, is_hand)) else None
        deal = self._begin(self._first_sight(cards, state.time), state.time, same)
        self._deals.store(replace(deal, again=again))
        self._awaits_deal = False

    def _begin(self, began: float, time: float, unread: Deal | None = None) -> Deal:
        deal = self._deals.begin(began, time, unread)
        self._rows.as_cleared = None
        self.round = self.round.after(Renumbered(deal.number))
        return deal

    def _first_sight(self, cards: Hand, otherwise: float) -> float:
        return min([otherwise, *(self._first_seen.get(card, otherwise) for card in cards)])

    def _owner(self, table: Table, time: float) -> Deal | None:
        """The deal to which these cards belong, if they could be part of a round."""
        trick, faces = self.round.trick, len(table.faces) + table.unread
        deals, first = self._deals.all, self._deals.first
        read = None if self._awaits_deal else first
        unread = deals[1:] if read or (first and first.is_read) else deals
        if len(table.faces) > trick.hand_size:
            return None
        if faces < trick.row_size and not has_row(table, trick):
            laying = read and not (read.rows or unread) and read.cards.issuperset(table.cards)
            return read if laying else None
        if read and self.round.position.phase not in _NOT_MADE_OUT:
            self._deals.drop_unread()
            return read
        if read and not unread and not _differs(read, table.cards, bool(read.rows)):
            return read
        if faces > trick.hand_size + 1:  # one unread face too many may be a phantom
            return None
        if not unread or _differs(unread[-1], table.cards, False):
            self._unread_since = time
            since = deals[-1].last_seen if deals else 0
            return self._deals.add(max(since, self._first_sight(table.cards, time)), time)
        return unread[-1]

    def _with_hand(self, deal: Deal, state: Settled) -> Deal:
        hand = self.round.cards.hand or ()
        if not strangers(hand, deal.hand) or (deal.hand and deal.rows):
            return deal
        dealt = deal.dealt if deal.hand else came_to_rest(deal, state, self._tracking)
        deal = replace(deal, hand=hand, dealt=dealt, rows=(), counts=not deal.again)
        self._deals.note(Milestone.HAND_SEEN, deal)
        return deal

    def _keep_lying(self, deal: Deal, settled: Settled) -> None:
        time = self._tracking.time
        lasting = not deal.is_read and time - self._unread_since >= UNREAD_ROUND_SECONDS
        deal = replace(deal, last_seen=time, counts=deal.counts or lasting)
        if self._rows.is_lying and not settled.covered:
            deal = self._rows.still_lying(deal, time)
        self._deals.store(deal)


def _differs(deal: Deal, cards: Hand, could_follow: bool) -> bool:
    """Whether cards belong to another deal. `could_follow` decides if too few were read to tell."""
    fewest = min(len(deal.cards), len(cards))
    if fewest < NEW_DEAL:
        return could_follow and deal.cleared
    return fewest - len(deal.cards.intersection(cards)) >= NEW_DEAL
