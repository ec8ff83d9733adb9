"""Rehearsal with real cards: a listener that asks about the pipeline's deals, and grades each once.

Whatever the camera may have got wrong is never graded. It gets a note, and the round stays open.
"""

from dataclasses import replace

from cheney.pipeline import Deal, Milestone, RestingRow, SeatSource, Snapshot
from cheney.rehearse.assistant import hiding
from cheney.rehearse.attempt import Attempt, GradedRound
from cheney.rehearse.deal_record import DealRecord
from cheney.rehearse.dealer import toss
from cheney.rehearse.grids import after_folds, dealt_grid
from cheney.rehearse.magician import naming
from cheney.rehearse.question import AnswerError, Grade, Question
from cheney.rehearse.sitting import Sitting
from cheney.rehearse.state import Notice
from cheney.round import Check, Declined, Folding, Outcome, words
from cheney.round.deal import has_row, is_clear, laid, strangers
from cheney.round.holding import HOLD_SECONDS
from cheney.round.position import Phase
from cheney.storage.history import Medium, Role
from cheney.storage.learners import Learner
from cheney.tricks.errors import CheneyError
from cheney.tricks.five_card.trick import Trick
from cheney.tricks.notation import spell
from cheney.vision.sources.shots import SourceState
from cheney.vision.table import ORDER_DOUBTS

DEALING_PAUSE_SECONDS = 8.0
"""Cards dealt one by one, with no hand before them, are taken for a row once they lie this long."""
_ROW_PHASES = Phase.READY, Phase.WRONG_ROW
_NOTHING = Notice()


class RealCards:
    """`follow` takes each snapshot. `attempt`, `result` and `notice` are what the page shows."""

    def __init__(self, sitting: Sitting, learner: Learner, snapshot: Snapshot) -> None:
        self._sitting, self.learner = sitting, learner
        self.role: Role | None = None
        """What is being rehearsed with real cards, if anything."""
        self.attempt: Attempt | None = None
        self.notice = _NOTHING
        self._record = DealRecord(0)
        self._last_graded = self._record
        self._left_over = snapshot.deal.id if snapshot.deal else None
        """The deal that lay on the table before this listener began."""
        self._may_resume = not sitting.is_recording
        self._partner_shows_hand = True
        """False once a row came with no hand and was answered, until a hand is seen again."""
        self._seat_confirmed = False
        """A row has been right as it was read."""

    @property
    def result(self) -> GradedRound | None:
        """The last grade, if it is this learner's in this role, until the next question."""
        record = self._last_graded
        if self.attempt or record.history is not self._sitting.history:
            return None
        return record.result if record.result and record.result.role is self.role else None

    def follow(self, snapshot: Snapshot, claimed: bool = False) -> None:
        """Ask, grade or leave a notice. `claimed` says that the user calls the row finished."""
        if (deal := snapshot.deal) is None:
            self.notice = _explained(snapshot) if self.role else _NOTHING
            return
        self._take_up(deal)
        record = self._record
        if deal.rows and self.role is not Role.ASSISTANT:
            record.withdraw(Role.ASSISTANT)  # a row that was laid meanwhile may be the partner's
        try:
            if self.role and record.closed:
                self.attempt, self.notice = None, self._after_grade(snapshot, deal)
            elif self.role is Role.ASSISTANT:
                self.notice = self._as_assistant(snapshot, deal, claimed)
            elif self.role is Role.MAGICIAN:
                self.notice = self._as_magician(snapshot, deal, claimed)
            elif self.role is Role.FOLDING:
                self.notice = self._as_folding(snapshot, deal)
        except CheneyError as error:
            self.notice = Notice(f"Not graded. {error}")
        if record.dealer and record.history is not self._sitting.history:
            self.attempt = None
            if snapshot.in_view or not record.closed:
                whose = f"These cards were dealt by {record.dealer.name}."
                self.notice = Notice(f"{whose} Deal others for {self.learner.name}.")
        if deal.hand or (record.result and record.result.role is Role.MAGICIAN):
            self._partner_shows_hand = bool(deal.hand)
        if not self._sitting.is_recording:
            record.save(deal)

    def choose(self, role: Role | None) -> None:
        """Rehearse another role, or none. The deal keeps its clock, its hints and its grade."""
        self.role, self.attempt, self.notice = role, None, _NOTHING

    def answer(self, attempt: Attempt, text: str) -> None:
        """Take the magician's answer from the page."""
        if self.role is not Role.MAGICIAN:
            raise AnswerError("Answer with the cards on the table.")
        grade, seconds = self._sitting.mark(attempt, text)
        self._close(attempt, grade, seconds)

    def abandon(self, learner: Learner) -> None:
        """Give up the open deal if it is this learner's, who is being removed."""
        if self._record.dealer and self._record.dealer.id == learner.id:
            self._record = DealRecord(self._record.id, closed=True)

    def _take_up(self, deal: Deal) -> None:
        """Keep one record for each deal, across a restart too."""
        record = self._record
        if record.closed and not record.result and deal.cleared and not (deal.rows or deal.grid):
            record = DealRecord(deal.id)  # a spent hand was gathered up, and may be dealt again
        elif record.id != deal.id:
            record = DealRecord(deal.id)
        if record is not self._record:
            self._record, self.attempt = record, None
        if self._may_resume and deal.is_read:
            self._may_resume = False
            if deal.inherited or deal.id == self._left_over:
                record.resume(deal, self.learner, self._sitting.history)

    def _as_assistant(self, snapshot: Snapshot, deal: Deal, claimed: bool) -> Notice:
        """The clock runs from the hand at rest to the row at rest."""
        attempt = self._record.attempts.get(Role.ASSISTANT)
        position, in_play = snapshot.position, snapshot.in_play
        just_dealt = any(what is Milestone.HAND_SEEN for what, _ in snapshot.happened)
        if attempt and deal.hand and not set(deal.hand) <= set(attempt.question.cards):
            attempt = self._ask_for_row(deal, attempt.started)
        elif attempt is None and deal.hand and deal.rows:
            return Notice("Not graded: this row was laid before the question. Deal again.")
        elif attempt is None and just_dealt:
            attempt = self._ask_for_row(deal, deal.dealt)
        elif attempt is None and deal.hand and not strangers(deal.hand, in_play.table.cards):
            attempt = self._ask_for_row(deal, snapshot.time)
        if attempt is None:
            return _explained(snapshot)
        self._show(attempt)
        settled, check = snapshot.settled, position.outcome
        lying = settled and not settled.covered and snapshot.in_view
        finished = [row for row in deal.rows if row.held and isinstance(row.outcome, Check)]
        if lying and position.phase in _ROW_PHASES and deal.rows:
            if not (finished or claimed or snapshot.state is SourceState.ENDED):
                return Notice("Row seen, and the clock stopped. Leave it lying.")
            finished.append(deal.rows[-1])
        elif settled and lying and isinstance(check, Check) and in_play.left_lying:
            if not (finished or claimed):
                return Notice("The cards lie in the order in which they were dealt.", claim=True)
            cards = laid(in_play.table, check.trick)
            finished.append(RestingRow(cards, check, settled.time, snapshot.time))
        if not finished:
            return _explained(snapshot)
        self._grade_row(attempt, finished[0], snapshot.seating.source is SeatSource.ASSUMED)
        return _NOTHING

    def _ask_for_row(self, deal: Deal, started: float | None) -> Attempt:
        return self._ask(hiding(toss(self._trick(deal), self._sitting.random), deal.hand), started)

    def _grade_row(self, attempt: Attempt, row: RestingRow, seat_assumed: bool) -> None:
        mark = attempt.question.mark
        grade = mark(spell(row.cards))
        self._seat_confirmed |= grade.correct
        in_doubt = seat_assumed and not (self._seat_confirmed or row.in_turn)
        backwards = in_doubt and mark(spell(row.cards[::-1])).correct
        self._close(attempt, grade, max(row.time - attempt.started, 0.0), backwards)

    def _as_magician(self, snapshot: Snapshot, deal: Deal, claimed: bool) -> Notice:
        """A partner lays the row, and the user names the card on the page."""
        position, table = snapshot.position, snapshot.in_play.table
        trick, row = self._trick(deal), deal.rows[-1] if deal.rows else None
        reading, aside = position.reading, []
        if position.phase is Phase.WRONG_ROW and isinstance(position.outcome, Check):
            reading = position.outcome.reading
            aside = [f"Your partner's row is wrong: the hand was {spell(deal.hand)}."]
        elif position.phase is Phase.ASKING and row and trick.signal:
            reading = trick.reveal(row.cards)
        if reading is None or row is None:
            if is_clear(table) and not set(table.row_doubts) - ORDER_DOUBTS:
                self.attempt = None
            if position.phase is Phase.WRONG_ROW:  # the fix would give the hand away
                return Notice("Not graded. Your partner's row is impossible: it signals no card.")
            is_partial = position.phase is Phase.STRANGER and not has_row(table, trick)
            is_hand = len(table.faces) == trick.hand_size and is_clear(table)
            return _NOTHING if is_partial or is_hand else _explained(snapshot)
        attempt = self._record.attempts.get(Role.MAGICIAN)
        if attempt is None or attempt.question.cards != reading.row:
            self.attempt = None
            may_grow = not deal.hand and row.growing and self._partner_shows_hand
            waited = snapshot.time - row.time >= DEALING_PAUSE_SECONDS
            if may_grow and not (claimed or waited or snapshot.state is SourceState.ENDED):
                return Notice("Waiting in case your partner is still dealing.", claim=True)
            attempt = self._ask(naming(trick.with_signal(reading.signal), reading.row, aside))
        self._show(attempt)
        return _NOTHING

    def _as_folding(self, snapshot: Snapshot, deal: Deal) -> Notice:
        """The clock runs from the grid's first card, if that was seen."""
        table, outcome = snapshot.in_play.table, snapshot.position.outcome
        if not (isinstance(outcome, Folding) and deal.grid and deal.grid_at is not None):
            return _not_graded(outcome) if table.grid or not is_clear(table) else _NOTHING
        attempt = self._ask(dealt_grid(deal.grid.judgement, self._sitting.group))
        held = snapshot.time - deal.grid_at >= HOLD_SECONDS or snapshot.state is SourceState.ENDED
        if deal.folded or (held and snapshot.settled and not snapshot.settled.covered):
            timed = not deal.inherited and deal.began < deal.grid_at
            seconds = deal.grid_at - deal.began if timed else None
            self._close(attempt, attempt.question.mark(""), seconds)
        return _NOTHING

    def _after_grade(self, snapshot: Snapshot, deal: Deal) -> Notice:
        """Comment on cards that were graded, which may be mended or turned up."""
        result, position, table = self.result, snapshot.position, snapshot.in_play.table
        if result and result is self._record.result and deal.grid:
            return self._after_grid(result, deal, deal.grid)
        if not snapshot.in_view:
            return _NOTHING
        if result is None or result is not self._record.result:
            return Notice("These cards were played already. Clear the table, and deal again.")
        if self.role is Role.ASSISTANT and is_clear(table) and strangers(table.cards, deal.hand):
            return Notice(
                "One card differs from the deal. If it was misread, strike the round out."
            )
        if result.grade.correct or self.role is Role.MAGICIAN:
            return _NOTHING
        mended = position.phase is Phase.READY and len(deal.rows) > 1
        return Notice("Mended: that row is right.") if mended else _NOTHING

    def _after_grid(self, result: GradedRound, deal: Deal, grid: Folding) -> Notice:
        """Follow a graded grid through its second picture, its mending and its folds."""
        record, judgement = self._record, grid.judgement
        progress = deal.folded[-1][1] if deal.folded else None
        grade = after_folds(result.grade, (step for _, step in deal.folded))
        if judgement.cards and not (progress or judgement.consistent):
            grade = dealt_grid(judgement, grid.group).mark("")
        if grade != result.grade and record.history:
            record.result = self._sitting.regrade(record.history, result, grade)
        if progress:
            return _NOTHING if progress.advice in grade.lines else Notice(progress.advice)
        if judgement.consistent and not grade.correct:
            return Notice("Mended: the grid is consistent now.")
        return _NOTHING if judgement.advice in grade.lines else Notice(judgement.advice)

    def _trick(self, deal: Deal) -> Trick:
        """In rehearsal, a signal that was given holds for every round."""
        return self._sitting.trick.at_round(deal.number)

    def _ask(self, question: Question, started: float | None = None) -> Attempt:
        """Put a question about the deal, which from now on is the present learner's."""
        record, attempt = self._record, self._sitting.ask(question, Medium.CAMERA)
        if record.history is None:
            record.dealer, record.history = self.learner, attempt.history
        started = attempt.started if started is None else started
        attempt = replace(attempt, history=record.history, started=started)
        record.withdraw(question.role)
        record.attempts[question.role] = attempt
        return attempt

    def _show(self, attempt: Attempt) -> None:
        attempt.hints = self._record.hints
        self.attempt, self._last_graded = attempt, self._record

    def _close(
        self, attempt: Attempt, grade: Grade, seconds: float | None, backwards: bool = False
    ) -> None:
        record = self._record
        attempt.hints = record.hints
        seconds = None if record.resumed else seconds
        record.result = self._sitting.record(attempt, grade, seconds, backwards)
        record.closed, self._last_graded, self.attempt = True, record, None


def order_question(snapshot: Snapshot) -> Declined | None:
    """The refusal that names a row's two ends, while it is not known which comes first."""
    for why in (snapshot.position.hitch, snapshot.position.outcome) if snapshot.settled else ():
        if isinstance(why, Declined) and why.code in ORDER_DOUBTS and why.cards:
            return why
    return None


def _explained(snapshot: Snapshot) -> Notice:
    """Why the cards in view are not graded, unless they are merely unfinished."""
    position, table = snapshot.position, snapshot.in_play.table
    if snapshot.settled is None:
        return _NOTHING
    if question := order_question(snapshot):
        asked = "Not graded yet. Which end of the row comes first? Tap that card."
        return Notice(asked, ends=tuple(map(str, question.cards)))
    if position.phase is Phase.HAND and len(table.faces) >= snapshot.round.trick.row_size:
        # The whole hand is face up, or the rest lie in no clear row.
        why = position.outcome if has_row(table, snapshot.round.trick) else position.hitch
        return Notice(why.on_page(words.CHOOSE_VIEW)) if isinstance(why, Declined) else _NOTHING
    unfinished = position.phase in (Phase.WAITING, Phase.HAND, Phase.LEFT_LYING, Phase.FINISHED)
    return _NOTHING if unfinished else _not_graded(position.hitch)


def _not_graded(why: Outcome | None) -> Notice:
    if not isinstance(why, Declined):
        return _NOTHING
    return Notice(f"Not graded. {why.on_page(words.CHOOSE_VIEW)}")
