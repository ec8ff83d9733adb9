"""What the home page shows of dropped files."""

from bisect import insort
from dataclasses import dataclass

from cheney.evaluate.advice import for_page
from cheney.pipeline import Handling, Line, Milestone, Snapshot
from cheney.round import Check, Reveal
from cheney.vision.sources.shots import SourceState
from cheney.vision.table import Order, Seat


@dataclass(frozen=True, slots=True)
class ShownLine:
    """What was read at one moment, and cheney's answer or its reason for having none."""

    time: float | None
    cards: tuple[str, ...]
    as_dealt: bool
    """The order was seen in the dealing, so no seat gave it."""
    answered: bool
    words: str

    @classmethod
    def of(cls, line: Line) -> "ShownLine":
        outcome, read = for_page(line.outcome), line.so_far or line.table.cards
        cards = tuple(map(str, outcome.verdict.row if isinstance(outcome, Check) else read))
        as_dealt = line.table.order is Order.DEALT
        return cls(line.time, cards, as_dealt, outcome.reason is None, outcome.headline)


@dataclass(frozen=True, slots=True)
class FileResult:
    """One dropped file, and what has been made of it so far."""

    name: str
    video: bool = False
    done: bool = False
    seconds: int = 0
    """How far into a video the reading has got."""
    edge: str = ""
    """The edge from which its rows are read, and why."""
    lines: tuple[ShownLine, ...] = ()
    mark: str | None = None
    """For a labelled file: "right", or its worst kind of miss."""
    overlay: str | None = None
    review: str | None = None
    fault: str | None = None


@dataclass(frozen=True, slots=True)
class Tip:
    """One thing to change. If it has a seat or a mirroring, a button reads the drop that way."""

    words: str
    harm: str
    seat: Seat | None = None
    mirrored: bool | None = None


@dataclass(frozen=True, slots=True)
class ChosenView:
    """How the user says that the dropped files were taken. None leaves it to cheney."""

    seat: Seat | None = None
    mirrored: bool | None = None


@dataclass(frozen=True, slots=True)
class DropReport:
    """One drop, as far as it has been read."""

    convention: str
    variant: str
    handling: Handling
    chosen: ChosenView
    mirrored: bool
    busy: bool = True
    files: tuple[FileResult, ...] = ()
    verdict: str | None = None
    """The scores in a sentence, if any file is labelled."""
    scores: str | None = None
    """The name of the page with the scores."""
    tips: tuple[Tip, ...] = ()
    notes: tuple[str, ...] = ()
    """Mistakes in the labels, and what was left out."""


class VideoLines:
    """Picks the lines of a video that are worth showing: the answers, and why a deal got none.

    While cards are dealt or gathered, each pause gives a line. Those are left out.
    """

    def __init__(self) -> None:
        self.shown: list[ShownLine] = []
        self._rows: list[tuple[int, ShownLine]] = []
        """The answers for rows without a hand, and the ids of their deals."""
        self._refusals: dict[int | None, ShownLine] = {}
        """By deal: the refusal with the most cards since its last answer."""

    def hear(self, snapshot: Snapshot) -> None:
        """Take the next snapshot."""
        for milestone, deal in snapshot.happened:
            if milestone is Milestone.HAND_SEEN:  # what passed for its row was a pause in dealing
                paused = [line for owner, line in self._rows if owner == deal.id]
                self.shown = [line for line in self.shown if line not in paused]
        if snapshot.line and snapshot.line.table.sightings:
            deal_id = snapshot.deal.id if snapshot.deal and snapshot.in_view else None
            self._note(snapshot.line, deal_id)
        for milestone, deal in snapshot.happened:
            if milestone is Milestone.ENDED and deal.counts and not (deal.rows or deal.grid):
                self._show_refusal(deal.id)
        if snapshot.state is SourceState.ENDED and not self.shown and self._refusals:
            self.shown.append(max(self._refusals.values(), key=lambda line: len(line.cards)))

    def _note(self, line: Line, deal_id: int | None) -> None:
        shown, kept = ShownLine.of(line), self._refusals.get(deal_id)
        if shown.answered:
            self.shown.append(shown)
            self._refusals.pop(deal_id, None)
            if isinstance(line.outcome, Reveal) and deal_id is not None:
                self._rows.append((deal_id, shown))
        elif kept is None or len(shown.cards) >= len(kept.cards):
            self._refusals[deal_id] = shown

    def _show_refusal(self, deal_id: int) -> None:
        if refusal := self._refusals.pop(deal_id, None):
            insort(self.shown, refusal, key=lambda line: line.time or 0)
