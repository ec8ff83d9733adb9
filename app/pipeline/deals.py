"""Telling which deal the cards in view belong to, and when each part of it happened."""

from dataclasses import replace
from itertools import count

from cheney.pipeline.deal import Deal, Milestone, RestingRow
from cheney.pipeline.snapshot import Tracking
from cheney.round import Act, Check, Declined, Folding, Round, table_of
from cheney.round.deal import NEW_DEAL, Hand, InPlay, has_row, is_clear, laid, strangers
from cheney.round.deciding import row_of
from cheney.round.events import Event, Intake, PilesSeen, Renumbered, Restarted, from_camera
from cheney.round.folding import FoldingAct, is_put_away
from cheney.round.on_table import OnTable
from cheney.round.position import Phase, Position
from cheney.tricks.cards import AnyCard, Down
from cheney.tricks.folding.guide import Guide
from cheney.vision.table import ORDER_DOUBTS, Table
from cheney.vision.track.settle import Settled

UNREAD_ROUND_SECONDS = 1.0
"""Cards that cannot be read, and a row with no hand, count as a round after lying this long."""
MENDED_CELLS = 4
"""A grid that comes back with no more cells changed than this is the same grid."""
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
        self._ids = count(1)
        self._number = round.trick.round
        """The number of the oldest deal that is open."""
        self._open: list[Deal] = []
        """The deal that was last read, if any, and then the unread ones that came since."""
        self._shown: int | None = None
        """The id of the deal to which the last settled state belongs."""
        self._happened: list[tuple[Milestone, Deal]] = []
        self._tracking = Tracking()
        self._first_seen: dict[AnyCard, float] = {}
        self._occupied_at: float | None = None
        """When the first card or back came onto a table that was bare."""
        self._just_opened = True
        """No table has been seen since the start, or a lost picture, that a deal could grow on."""
        self._folding: FoldingAct | None = None
        self._folded_table = Table()
        self._grid_left_view = False
        self._as_cleared: Deal | None = None
        """The deal as it was when its row was cleared away, while its hand may be dealt again."""
        self._awaits_deal = True
        """The round holds no deal that has been begun here."""
        self._unread_since = 0.0
        self._last_round_ended = 0.0
        self._row_is_lying = self._was_part = self._finished = False
        self._unordered: tuple[frozenset[AnyCard], float] | None = None
        """A row whose order is in question, and when it came to rest."""

    @property
    def deal(self) -> Deal | None:
        """The deal whose cards were last in view."""
        shown = [deal for deal in self._open if deal.id == self._shown]
        return next(reversed(shown or self._open), None)

    @property
    def in_view(self) -> bool:
        return self._shown is not None and self._tracking.settled is not None

    @property
    def is_folding(self) -> bool:
        """Whether the last cards that were made out are a grid or its piles."""
        return self._folding is not None

    @property
    def in_play(self) -> InPlay:
        """The cards as they last settled, and the hand before them."""
        return InPlay(self._folded_table) if self._folding else self.round.cards.deal

    @property
    def position(self) -> Position:
        """What those cards amount to."""
        return (self._folding or self.round).position

    def configure(self, event: Event) -> None:
        """Take a change of settings. The deal in play goes on."""
        before, self.round = self.round.trick.round, self.round.after(event)
        self._awaits_deal |= not (self.round.ledger.played or self.round.cards.seen)
        if shift := self.round.trick.round - before:
            self._number += shift
            self._open = [replace(deal, number=deal.number + shift) for deal in self._open]

    def follow(
        self, tracking: Tracking, piles: PilesSeen | None
    ) -> tuple[tuple[Milestone, Deal], ...]:
        """Take the next step, and say what happened on it."""
        before, self._tracking, self._happened = self._tracking, tracking, []
        self._first_seen = {
            seen.card: self._first_seen.get(seen.card, since)
            for seen, since in tracking.resting
            if seen.card
        } | (self._first_seen if self._shown is None else {})
        if tracking.trouble:
            self._just_opened = self._grid_left_view = True
            self._shown = None
        settled = tracking.settled
        if state := tracking.issued or (settled if before.settled is None else None):
            self._settle(state)
        if piles and self._folding and self.deal:
            self._follow_folds(self._folding.following(piles), self.deal)
        if settled and (deal := self.deal) and self._shown is not None:
            self._keep_lying(deal, settled)
        return tuple(self._happened)

    def finish(self) -> tuple[tuple[Milestone, Deal], ...]:
        """End every deal that is open, as the source has ended."""
        if self._finished:
            return ()
        self._finished = True
        self._open = [replace(deal, cut_short=deal.id == self._shown) for deal in self._open]
        return tuple((Milestone.ENDED, deal) for deal in self._open)

    def _settle(self, state: Settled) -> None:
        table, trick = state.table, self.round.trick
        if not table.sightings or is_put_away(table):
            self._occupied_at = state.time if table.sightings else None
        elif self._occupied_at is None:
            self._occupied_at = state.time
        self._shown, self._row_is_lying = None, False
        folding = self._folding
        if table.grid or (folding and not folding.is_ended_by(table, trick)):
            self._settle_folding(state)
        else:
            self._folding = None
            self._settle_cards(state)
        is_part = is_clear(table) and len(table.sightings) < trick.row_size
        self._was_part = is_part and bool(table.sightings)
        shot = self._tracking.shot
        if is_part and not (shot and shot.frame[::16, ::16].max() < BLACK_LEVEL):
            self._just_opened = False

    def _settle_folding(self, state: Settled) -> None:
        """A grid is one deal, through its mending, turning and folding, until another comes."""
        table, trick, deal = state.table, self.round.trick, self.deal
        fresh = FoldingAct(Guide(self.round.group))
        folding = (self._folding or fresh).watching(table, trick, Act.FOLDING)
        found = folding.whole_grid
        is_another = self._grid_left_view and found and deal and _is_another(found, deal)
        if deal is None or self._folding is None or is_another:
            folding = fresh.watching(table, trick, Act.FOLDING)
            found = folding.whole_grid
            self.round = self.round.after(from_camera(None)).after(Restarted())
            self._awaits_deal, self._unread_since = True, state.time
            began = state.time if self._occupied_at is None else self._occupied_at
            deal = self._begin(began, state.time)
        self._folding, self._folded_table = folding, table
        if is_put_away(table):
            self._grid_left_view = True
            self._store(replace(deal, cleared=True))
            return
        self._shown = deal.id if table.grid or not deal.cleared else None
        if found:
            self._grid_left_view = False
            deal = replace(deal, cleared=False, cards=deal.cards.union(table.cards), folded=())
            if found != deal.grid:
                deal = replace(deal, grid=found, grid_at=state.time, counts=True)
                self._happened.append((Milestone.GRID_LAID, deal))
            self._store(deal)

    def _follow_folds(self, folding: FoldingAct, deal: Deal) -> None:
        self._folding, time = folding, self._tracking.time
        progress = folding.folded and folding.folded.progress
        if progress and progress not in [last for _, last in deal.folded[-1:]]:
            self._grid_left_view = True
            self._store(replace(deal, folded=(*deal.folded, (time, progress)), last_seen=time))

    def _settle_cards(self, state: Settled) -> None:
        before = self.round
        self.round = self._keeping_hand(before.after(from_camera(state)))
        in_turn, trick = self.round.intake is not Intake.TABLE, self.round.trick
        in_play = self.round.cards.deal
        table, hand = in_play.table, in_play.hand or ()
        is_hand = bool(hand) and is_clear(table) and table.cards == (() if in_turn else hand)
        self._awaits_deal |= trick.round != before.trick.round
        ledger = self.round.ledger
        is_whole = (hand or has_row(table, trick)) if in_turn else (ledger.played or ledger.row)
        last = self._open[0] if self._open and self._open[0].is_read else None
        if self._awaits_deal and is_whole:
            self._begin_read(state, hand or table.cards, is_hand)
        elif self._awaits_deal and in_turn:
            return
        elif last and is_hand and last.rows and self._is_dealt_again(last, hand):
            self._deal_again(last, state, hand)
        if not (is_hand or table.faces or has_row(table, trick)) and is_clear(table):
            self._clear()
        elif deal := self._owner(table_of(hand) if is_hand else table, state.time):
            self._shown = deal.id
            cleared = deal.cleared and bool(deal.rows) and not has_row(table, trick)
            deal = replace(deal, cards=deal.cards.union(table.cards, hand * is_hand))
            deal = replace(deal, cleared=cleared and not is_hand)
            self._store(self._with_hand(deal, state) if is_hand else self._with_row(deal, state))

    def _keeping_hand(self, round: Round) -> Round:
        """A card beside a finished row is its hidden one turned up, even if it is misread."""
        deal, cards = self._open[0] if self._open else None, round.cards
        if (
            not (deal and deal.hand and deal.rows and isinstance(cards, OnTable))
            or self._as_cleared
        ):
            return round
        shown = [card for card in deal.rows[-1].cards if not isinstance(card, Down)]
        if len(strangers(cards.hand or (), deal.hand)) == 1 and not strangers(
            shown, cards.table.cards
        ):
            return replace(round, cards=replace(cards, hand=deal.hand))
        return round

    def _is_dealt_again(self, deal: Deal, hand: Hand) -> bool:
        """Whether a hand begins another try, and is not the hidden card turned up by its row."""
        if self.round.intake is not Intake.TABLE:
            return bool(deal.hand)
        return self._as_cleared is not None or bool(strangers(hand, deal.hand or hand))

    def _deal_again(self, last: Deal, state: Settled, hand: Hand) -> None:
        """Begin another try. What passed for a row since the clearing was a pause in dealing."""
        self._store(self._as_cleared or last)
        self._begin_read(state, hand, is_hand=True, again=bool(last.hand))

    def _clear(self) -> None:
        self._open = [replace(deal, cleared=True) for deal in self._open]
        self._unordered = None
        if self.round.intake is Intake.TABLE:
            self._first_seen = {}
        if self._open and self._open[0].rows:
            self._as_cleared = self._open[0]

    def _begin_read(self, state: Settled, cards: Hand, is_hand: bool, again: bool = False) -> None:
        """Begin the deal of a hand or a row. The last unread cards may have been the same."""
        last = self._open[-1] if self._open else None
        same = last if last and not (last.is_read or _differs(last, cards, is_hand)) else None
        deal = self._begin(self._first_sight(cards, state.time), state.time, same)
        self._store(replace(deal, again=again))
        self._awaits_deal = False

    def _first_sight(self, cards: Hand, otherwise: float) -> float:
        return min([otherwise, *(self._first_seen.get(card, otherwise) for card in cards)])

    def _begin(self, began: float, time: float, unread: Deal | None = None) -> Deal:
        """End the open deals and begin another, or go on with one that could not be read so far."""
        for deal in self._open:
            if deal is not unread and not self._finished:
                self._happened.append((Milestone.ENDED, deal))
                self._number += deal.counts
                if deal.counts:
                    self._last_round_ended = deal.last_seen
        self._open, self._as_cleared = [], None
        self.round = self.round.after(Renumbered(self._number))
        if unread:
            self._open.append(replace(unread, number=self._number))
        else:
            self._add(began, time)
        self._just_opened = False
        return self._open[0]

    def _add(self, began: float, time: float) -> Deal:
        number = self._number + sum(deal.counts for deal in self._open)
        began = max(began, self._last_round_ended)
        deal = Deal(next(self._ids), number, began, time, inherited=self._just_opened)
        self._open.append(deal)
        self._happened.append((Milestone.BEGAN, deal))
        return deal

    def _owner(self, table: Table, time: float) -> Deal | None:
        """The deal to which these cards belong, if they could be part of a round."""
        trick, faces = self.round.trick, len(table.faces) + table.unread
        read = self._open[0] if self._open and not self._awaits_deal else None
        unread = self._open[1:] if read or (self._open and self._open[0].is_read) else self._open
        if len(table.faces) > trick.hand_size:
            return None
        if faces < trick.row_size and not has_row(table, trick):
            laying = read and not (read.rows or unread) and read.cards.issuperset(table.cards)
            return read if laying else None
        if read and self.round.position.phase not in _NOT_MADE_OUT:
            self._happened += [(Milestone.ENDED, replace(deal, counts=False)) for deal in unread]
            self._open = [read]
            return read
        if read and not unread and not _differs(read, table.cards, bool(read.rows)):
            return read
        if faces > trick.hand_size + 1:  # one unread face too many may be a phantom
            return None
        if not unread or _differs(unread[-1], table.cards, False):
            self._unread_since = time
            since = self._open[-1].last_seen if self._open else 0
            return self._add(max(since, self._first_sight(table.cards, time)), time)
        return unread[-1]

    def _with_hand(self, deal: Deal, state: Settled) -> Deal:
        hand = self.round.cards.hand or ()
        if not strangers(hand, deal.hand) or (deal.hand and deal.rows):
            return deal
        dealt = deal.dealt if deal.hand else self._at_rest(deal, state)
        deal = replace(deal, hand=hand, dealt=dealt, rows=(), counts=not deal.again)
        self._happened.append((Milestone.HAND_SEEN, deal))
        return deal

    def _with_row(self, deal: Deal, state: Settled) -> Deal:
        in_play, position, trick = self.round.cards.deal, self.round.position, self.round.trick
        table, outcome = in_play.table, position.outcome
        if not (has_row(table, trick) and is_clear(table)):
            return deal
        # The tracker times neither backs nor the taking away of a card.
        timed = not in_play.left_lying and len(table.faces) == trick.row_size
        time = self._at_rest(deal, state) if timed else state.time
        if self._unordered and self._unordered[0] == frozenset(table.cards):
            time = min(time, self._unordered[1])
        if isinstance(outcome, Declined) and outcome.code in ORDER_DOUBTS:
            self._unordered = frozenset(table.cards), time
            return deal
        alone = not (in_play.hand or in_play.left_lying or _is_refused(table, self.round))
        if not (alone or position.phase in (Phase.READY, Phase.WRONG_ROW)):
            return deal
        slots = outcome.slots if isinstance(outcome, Check) else row_of(table, trick)
        assert not isinstance(slots, Declined)
        cards = laid(replace(table, sightings=slots, row=slots), trick)
        self._row_is_lying, self._unordered = True, None
        if deal.rows and deal.rows[-1].cards == cards:
            was_cleared = self._as_cleared and self._as_cleared.rows[-1].cards == cards
            if was_cleared and not self._was_part:  # it was only out of sight
                self._as_cleared = None
            return deal
        growing = alone and (self._was_part or in_play.in_turn) and not table.face_down
        row = RestingRow(
            cards, outcome, time, state.time, in_play.left_lying, in_play.in_turn, growing
        )
        deal = replace(deal, rows=(*deal.rows, row), counts=deal.counts or not alone or row.held)
        self._happened.append((Milestone.ROW_LAID, deal))
        return deal

    def _keep_lying(self, deal: Deal, settled: Settled) -> None:
        time = self._tracking.time
        lasting = not deal.is_read and time - self._unread_since >= UNREAD_ROUND_SECONDS
        deal = replace(deal, last_seen=time, counts=deal.counts or lasting)
        if self._row_is_lying and not settled.covered:
            row = replace(deal.rows[-1], until=time)
            counts = deal.counts or row.seconds >= UNREAD_ROUND_SECONDS
            deal = replace(deal, rows=(*deal.rows[:-1], row), counts=counts)
            if row.held and self._as_cleared is not None:
                mended = isinstance(row.outcome, Check) and row.outcome.verdict.correct
                self._as_cleared = None if mended else deal
        self._store(deal)

    def _at_rest(self, deal: Deal, state: Settled) -> float:
        """When the last card in view stopped moving. A table settles some time after that."""
        since = {seen.card: time for seen, time in self._tracking.resting}
        times = [since.get(card, state.time) for card in state.table.cards]
        return max(deal.began, max(times, default=state.time))

    def _store(self, deal: Deal) -> None:
        self._open = [deal if each.id == deal.id else each for each in self._open]


def _is_refused(table: Table, round: Round) -> bool:
    return isinstance(row_of(table, round.trick), Declined)


def _differs(deal: Deal, cards: Hand, could_follow: bool) -> bool:
    """Whether cards belong to another deal. `could_follow` decides if too few were read to tell."""
    fewest = min(len(deal.cards), len(cards))
    if fewest < NEW_DEAL:
        return could_follow and deal.cleared
    return fewest - len(deal.cards.intersection(cards)) >= NEW_DEAL


def _is_another(found: Folding, deal: Deal) -> bool:
    """Whether a grid is neither the deal's, nor that one mended or with its rows turned."""
    last = deal.grid
    if any(progress.one_pile for _, progress in deal.folded):
        return True
    if last is None or (found.judgement.cards and found.judgement.cards == last.judgement.cards):
        return False
    lines = zip(found.judgement.grid, last.judgement.grid, strict=True)
    changed = sum(a != b for now, was in lines for a, b in zip(now, was, strict=True))
    return changed > MENDED_CELLS
