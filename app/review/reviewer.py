"""A listener that turns the deals of a recording into graded rounds."""

from collections import defaultdict
from dataclasses import replace
from math import inf

from cheney.pipeline import Deal, Handling, Milestone, SeatSource, Snapshot
from cheney.review.findings import Ending, FilmedRound
from cheney.review.folds import grade_folding
from cheney.review.grading import Obstacle, grade
from cheney.review.moves import Moves
from cheney.round import Check, Declined
from cheney.round.deal import has_row, laid
from cheney.round.position import Phase
from cheney.tricks.cards import AnyCard
from cheney.tricks.five_card.trick import Trick
from cheney.tricks.notation import spell
from cheney.vision.table import Doubt, Table

SET_THE_VIEW = "On the home page, set the edge that the video is read from, and Mirrored."
_HANDS_AT_WORK = {Doubt.COVERED, Doubt.UNSETTLED}


class Reviewer:
    """Hears every snapshot, and adds each round to `rounds` when its deal ends.

    With `on_page`, its reasons name the home page's controls in place of flags.
    """

    def __init__(self, trick: Trick, on_page: bool = False) -> None:
        self.trick, self.on_page = trick, on_page
        self.rounds: list[FilmedRound] = []
        self.seat_assumed = True
        """Nothing but the picture's bottom edge says from which end the rows are read."""
        self._moves = Moves()
        self._obstacles: defaultdict[int, dict[object, Obstacle]] = defaultdict(dict)
        """For each open deal, what kept it from being graded, by the cause."""
        self._sights: defaultdict[Declined | str, float] = defaultdict(float)
        """For how many seconds each kind of table was in view."""
        self._seen_alone: defaultdict[int, set[AnyCard]] = defaultdict(set)
        """For each open deal, the cards that were in view by themselves."""
        self._grids: defaultdict[int, list[Deal]] = defaultdict(list)
        """For each open deal, how it stood whenever its grid changed."""
        self._time = 0.0

    @property
    def why_none(self) -> str:
        """Why no round was found."""
        trick, sights = self.trick, self._sights
        cause = max(sights, key=sights.__getitem__, default="No card was seen.")
        said = self._worded(cause) if isinstance(cause, Declined) else cause
        return f"{said} Film all {trick.hand_size} cards face up, then the row of {trick.row_size}."

    def hear(self, snapshot: Snapshot) -> None:
        """Take the next snapshot."""
        passed, self._time = snapshot.time - self._time, snapshot.time
        self.seat_assumed = snapshot.seating.source is SeatSource.ASSUMED
        self._moves.note(snapshot.resting, snapshot.current.cards, snapshot.time)
        if snapshot.settled and (sight := self._describe(snapshot.settled.table)):
            self._sights[sight] += passed
        if snapshot.deal and snapshot.in_view and (found := self._obstacle(snapshot)):
            cause, obstacle = found
            obstacles = self._obstacles[snapshot.deal.id]
            known = obstacles.get(cause, obstacle)
            obstacles[cause] = replace(known, seconds=known.seconds + passed)
        if snapshot.deal and snapshot.handling is Handling.TABLE and len(snapshot.table.cards) == 1:
            self._seen_alone[snapshot.deal.id].update(snapshot.table.cards)
        for milestone, deal in snapshot.happened:
            if milestone is Milestone.GRID_LAID:
                self._grids[deal.id].append(deal)
            elif milestone is Milestone.ENDED and deal.grid:
                laid_grids = self._grids.pop(deal.id)
                self.rounds.append(grade_folding(deal, len(self.rounds) + 1, laid_grids))
            elif milestone is Milestone.ENDED:
                self._close(deal)

    def _close(self, deal: Deal) -> None:
        obstacles = [*self._obstacles.pop(deal.id, {}).values()]
        if len(self._seen_alone.pop(deal.id, set()).intersection(deal.hand)) >= self.trick.row_size:
            how = (
                "Choose that under Cards on the home page."
                if self.on_page
                else "Add --handling in-turn."
            )
            reason = f"No row was laid: the cards seem to be shown one by one. {how}"
            obstacles.append(Obstacle(reason, Ending.ABANDONED, (), inf))
        if deal.counts and (deal.hand or obstacles):
            self.rounds.append(grade(deal, len(self.rounds) + 1, obstacles, self._moves))
            self._moves.forget(deal.last_seen)

    def _obstacle(self, snapshot: Snapshot) -> tuple[object, Obstacle] | None:
        """What keeps the cards in view from being a hand or a graded row, with its cause."""
        position, trick = snapshot.position, self.trick
        table, hand, check = snapshot.in_play.table, snapshot.in_play.hand, position.outcome
        too_few = not has_row(table, trick) and len(table.faces) + table.unread < trick.row_size
        handled = len(table.faces) > trick.row_size and _HANDS_AT_WORK.intersection(table.doubts)
        is_hand = table.cards == hand and position.phase is Phase.HAND
        if table.grid or too_few or is_hand or (hand and handled):
            return None
        cards = laid(table, trick) or table.cards
        if isinstance(check, Check):
            if position.phase in (Phase.READY, Phase.WRONG_ROW):
                return None
            reason = (
                f"{spell(cards)} lay as they did when {check.verdict.hidden} was taken away, and "
                f"no row followed. As a row they would signal {check.verdict.signals or 'no card'}."
            )
            return cards, Obstacle(reason, Ending.ABANDONED, cards)
        if position.reading:
            reason = (
                f"The row signals {position.reading.hidden}, but its hand was not seen first. "
                f"Show all {trick.hand_size} cards face up, then lay the row."
            )
            return cards, Obstacle(reason, Ending.UNREAD, cards)
        assert position.hitch
        return position.hitch, Obstacle(self._worded(position.hitch), Ending.UNREAD, cards)

    def _describe(self, table: Table) -> Declined | str | None:
        """What a recording with no round would be told about this table."""
        if table.grid and not table.doubts:
            return "The cards lie in a grid, but not all 16 were seen."
        if table.doubts:
            return Declined(table.doubts[0])
        if faces := len(table.faces):
            return f"For most of the time that cards were in view, {faces} lay face up."
        return "Only the backs of cards were seen." if table.face_down else None

    def _worded(self, declined: Declined) -> str:
        return declined.on_page(SET_THE_VIEW) if self.on_page else declined.reason
