"""The one way from frames to rounds, deals and lines. It has no thread, clock or I/O."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import fields, replace
from functools import partial
from typing import Any

from cheney.pipeline import commands
from cheney.pipeline.deals import DealFinder
from cheney.pipeline.grids import sure_of_group, with_hands_noted
from cheney.pipeline.lines import Line, LineWriter
from cheney.pipeline.order import RowOrder, Seating
from cheney.pipeline.piles import PileWatcher, is_whole_grid
from cheney.pipeline.snapshot import Snapshot, Tracking
from cheney.round import Act, Handling, Round
from cheney.round.events import Intake, Recast, TrickChosen, from_camera
from cheney.vision.sources.shots import Shot, SourceState
from cheney.vision.table import ORDER_DOUBTS, Frame, Table
from cheney.vision.track.settle import Reader, Settled, Settler

_AS_IT_COMES = Seating()


class Pipeline:
    """Each method takes one step and returns the snapshot that follows it.

    One thread at a time may use it, except that `track` may run beside any other method.
    """

    def __init__(
        self,
        reader: Reader | None,
        round: Round,
        seating: Seating = _AS_IT_COMES,
        handling: Handling = Handling.TABLE,
        lap: Callable[[], AbstractContextManager[None]] = nullcontext,
    ) -> None:
        """With no `reader`, frames pass through unread. `lap` is entered for each reading."""
        self.reader, self._lap = reader, lap
        self._first = self._round = round
        self._order = RowOrder(seating)
        self._lines, self._deals = LineWriter(round), DealFinder(round)
        self._tracker, self._piles = self._new_tracker(), PileWatcher()
        self._tracking = Tracking(view=seating.view)
        """The last step, before its rows were put in order."""
        self._handling = Handling.TABLE
        self._paused = False
        self._grid: Table | None = None
        """The last whole grid that was not in doubt."""
        self.snapshot = Snapshot()
        self.send(commands.SetHandling(handling))

    def see(self, shot: Shot) -> Snapshot:
        """Take the next frame."""
        return self.take(self.track(shot))

    def track(self, shot: Shot) -> Tracking:
        """The slow half of `see`, which runs the reader and touches nothing but the tracker."""
        tracker, view = self._tracker, self._order.seating.view
        seen = Tracking(SourceState.LIVE, shot=shot, time=shot.time, view=view)
        if tracker is None:
            return seen
        tracker.view = view
        tracker.expects_hand = self._round.act is not Act.MAGICIAN
        tracker.in_turn = self._handling is Handling.IN_TURN
        return replace(
            seen,
            issued=tracker.watch(shot),
            settled=tracker.standing,
            current=tracker.current,
            read_from=tracker.read_from,
            resting=tuple(tracker.resting),
        )

    def take(self, tracking: Tracking) -> Snapshot:
        """The quick half of `see`."""
        if self._tracking.state is SourceState.ENDED:
            tracking = replace(tracking, state=SourceState.ENDED)
        return self._step(tracking)

    def settle(self, table: Table | None, time: float, covered: bool = False) -> Snapshot:
        """Take a table that lies at rest at this time, with no frame. None says that cards move."""
        last = self._tracking.settled
        seen = Tracking(SourceState.LIVE, time=time, view=self._order.seating.view)
        if table is None:
            return self._step(seen)
        stands = last if last and last.table == table else None
        state = Settled(table, stands.time if stands else time, covered)
        issued = None if stands else state
        return self._step(replace(seen, current=table, settled=state, issued=issued))

    def lose(self, trouble: str) -> Snapshot:
        """There is no picture. Any card may be changed meanwhile, so all are forgotten."""
        self._tracker = self._new_tracker()
        self._order.lose()
        last = self._tracking
        state = last.state if last.state is SourceState.CONNECTING else SourceState.LOST
        return self._step(Tracking(state, trouble, time=last.time, view=self._order.seating.view))

    def finish(self) -> Snapshot:
        """The source has ended. Cards that never settled get a state that says why."""
        last = replace(self._tracking, state=SourceState.ENDED, issued=None)
        if self._tracker and (issued := self._tracker.finish()):
            last = replace(last, settled=issued, issued=issued)
        snapshot = self._step(last)
        happened = (*snapshot.happened, *self._deals.finish())
        self.snapshot = replace(snapshot, happened=happened, deal=self._deals.deal)
        return self.snapshot

    def play(self, shots: Iterable[Shot]) -> Iterator[Snapshot]:
        """Follow a recording as fast as it can be read: a snapshot for each frame, then the end."""
        yield from map(self.see, shots)
        yield self.finish()

    def follow(self, other: Snapshot) -> Snapshot:
        """Take what another pipeline saw, to play it by other rules without reading it twice."""
        self._order.seating, self._tracking = other.seating, other
        self.snapshot = self._publish(other)
        return self.finish() if other.state is SourceState.ENDED else self.snapshot

    def still(self, frame: Frame) -> Snapshot:
        """Read one picture by itself. It neither uses nor changes what the pipeline remembers."""
        assert self.reader
        seating, shot = self._order.seating, Shot(frame, 0.0)
        with self._lap():
            table = RowOrder(seating).ordered(self.reader.see(frame, seating.view))
        round, state = self._first.seeing(table), Settled(table, 0.0)
        seen = Tracking(SourceState.ENDED, None, shot, table, state, state, 0.0, seating.view, shot)
        line = Line(table, round.outcome)
        return Snapshot(
            **_fields(seen), seating=seating, round=round, line=line, outcome=line.outcome
        )

    def send(self, command: commands.PipelineCommand) -> Snapshot:
        """Carry out a command. Raises a `CheneyError`, and changes nothing, if it cannot be."""
        match command:
            case commands.SetSeating(seating):
                self._order.set_seating(seating)
            case commands.FirstCard(card):
                self._order.choose_first(card, self.snapshot.table)
            case commands.SetHandling(handling):
                self._set_handling(handling)
            case commands.SetTrick(trick):
                hand_size = self._first.trick.hand_size
                self._first = replace(self._first, trick=trick)
                self._round = self._round.after(TrickChosen(trick))
                self._lines.configure(TrickChosen(trick))
                self._deals.configure(TrickChosen(trick))
                if trick.hand_size != hand_size:
                    self._tracker = self._new_tracker()
            case commands.Paused(paused):
                self._paused = paused
            case _:
                self._round = self._round.after(command)
        return self._step(replace(self._tracking, issued=None))

    def _set_handling(self, handling: Handling) -> None:
        round, lines = self._round, self._lines.round
        stays_typed = round.intake is Intake.TYPED and self.reader is None
        if handling.intake is not round.intake and not stays_typed:
            self._round = round.after(Recast(round.act, handling.intake))
        if handling is not self._handling:
            self._lines.configure(Recast(lines.act, handling.intake))
            self._deals.configure(Recast(Act.MAGICIAN, handling.intake))
        self._handling = handling

    def _new_tracker(self) -> Settler | None:
        view, hand_size = self._order.seating.view, self._first.trick.hand_size
        return None if self.reader is None else Settler(self.reader, view, hand_size, self._lap)

    def _step(self, tracking: Tracking) -> Snapshot:
        """Put the rows of a step in order, and pass it on."""
        view = self._order.seating.view
        if tracking.view.mirrored != view.mirrored or (
            tracking.current.grid and tracking.view != view
        ):  # it was read in a view that no longer holds
            tracking = Tracking(
                tracking.state, tracking.trouble, tracking.shot, time=tracking.time, view=view
            )
        if state := tracking.settled:
            shot = None if state.covered else tracking.read_from
            self._order.note(state.table, shot.frame if shot else None, tracking.time)
        tracking = replace(tracking, view=self._order.seating.view)
        verdict, self._tracking = _verdict(self._tracking.settled, self.snapshot.settled), tracking
        settled, issued = (
            self._ordered(one, tracking) for one in (tracking.settled, tracking.issued)
        )
        if settled and not issued and verdict not in (None, _verdict(tracking.settled, settled)):
            issued = replace(settled, time=tracking.time)
        self.snapshot = self._publish(replace(tracking, settled=settled, issued=issued))
        return self.snapshot

    def _ordered(self, state: Settled | None, tracking: Tracking) -> Settled | None:
        if state is None:
            return None
        table = sure_of_group(state.table, self._first.group, self._grid)
        table = with_hands_noted(table, self._grid, partial(self._piles.is_false_back, tracking))
        if is_whole_grid(table) and not table.doubts:
            self._grid = table
        return replace(state, table=self._order.ordered(table))

    def _publish(self, tracking: Tracking) -> Snapshot:
        """Give a step to the performer's round, the lines and the deals."""
        settled, issued, trouble = tracking.settled, tracking.issued, tracking.trouble
        if issued and not self._paused:
            self._round = self._round.after(from_camera(issued))
        self._round = self._round.after(from_camera(None if self._paused else settled, trouble))
        piles = self._piles.watch(tracking, self._deals.is_folding)
        if piles and not self._paused:
            self._round = self._round.after(piles)
        # For a performer who is the magician, the tracker waits for no fifth card. The lines must.
        hasty = self._round.act is Act.MAGICIAN
        dealt_at = [since for _, since in tracking.resting] if hasty else []
        ended = tracking.state is SourceState.ENDED
        line = self._lines.write(
            settled, issued, tracking.time, trouble, None if ended else dealt_at, piles
        )
        happened = self._deals.follow(tracking, piles)
        return Snapshot(
            **_fields(tracking),
            seating=self._order.seating,
            handling=self._handling,
            round=self._round,
            line=line,
            outcome=self._lines.outcome,
            deal=self._deals.deal,
            in_view=self._deals.in_view,
            happened=happened,
            in_play=self._deals.in_play,
            position=self._deals.position,
        )


def _fields(tracking: Tracking) -> dict[str, Any]:
    return {field.name: getattr(tracking, field.name) for field in fields(Tracking)}


def _verdict(read: Settled | None, ordered: Settled | None) -> object:
    """What was decided about a state: whether its order was changed, and which doubts stand."""
    if read is None or ordered is None:
        return None
    doubts = ORDER_DOUBTS.intersection(ordered.table.row_doubts)
    return read.table.cards == ordered.table.cards, doubts, bool(ordered.table.doubts)
