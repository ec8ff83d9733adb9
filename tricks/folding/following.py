"""Inferring the folds from the tops of the piles.

Every history that could explain the views so far is kept, with its cost: a negative log-likelihood.
Only what all the plausible ones agree on is reported.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress, groupby

from cheney.tricks.cards import DOWN, AnyCard, Down
from cheney.tricks.folding.grid import CELLS, Cell, Group, Judgement, mark_of, marks_of
from cheney.tricks.folding.history import FoldHistory, name_piles, place_of, turned
from cheney.tricks.folding.pile import Fold, open_folds, shape_of
from cheney.tricks.folding.slips import Slip, SlipKind, say_which
from cheney.tricks.folding.views import PileView, ViewFitter

MAX_UNSEEN_FOLDS = 3
"""How many folds may be made between two views."""
_PLAUSIBLE, _KEPT = 5.0, 9.0
"""How much more than the best a history may cost and still count, or be kept for later views."""
_ALARM = 2.5
"""A slip is named if every history without one costs so much more than the best."""
_KEPT_SLIDE = 4.0
"""A slide that would not show is always possible, so one is kept only on some evidence."""
_MAX_COST, _MAX_COST_PER_PILE = 14.0, 0.6
"""A view that costs more than this under every history is of something else."""
_MAX_HISTORIES = 24
_MAX_HIDDEN = 4
"""A view is of no use if more piles than this may be hidden in it."""

# What it costs to assume an event.
_ANOTHER_FOLD, _MENDED, _UNFOLDED, _SLID, _ALL_SLID = 2.0, 6.0, 6.0, 7.0, 8.0
_OVERHANG, _BEYOND_GRID = 1.0, 2.5
"""For each line of piles that is folded onto bare table, and for each beyond the grid."""
_MISLED = 2.5
"""What showed beside a hand was not the fold that it seemed."""


@dataclass(frozen=True, slots=True)
class FoldProgress:
    """What every history agrees on."""

    folds: tuple[Fold, ...] = ()
    """Where the order of two folds cannot be told, and does not matter, it is the likelier one."""
    one_pile: bool = False
    turn_over: bool | None = None
    """Whether the group lies face down in the last pile. None unless that is certain."""
    slips: tuple[Slip, ...] = ()
    rescue: str = ""
    unsure: bool = False
    """The piles have changed since the last of `folds`, and it cannot be told how."""

    @property
    def notation(self) -> str:
        """The folds as they are typed."""
        return " ".join(map(str, self.folds))

    @property
    def fault(self) -> str | None:
        """The fault under which a history files the slip, if there is one."""
        return self.slips[0].kind.fault if self.slips else None

    @property
    def advice(self) -> str:
        """What has happened, and what to do."""
        if self.slips:
            return f"{say_which(self.slips)} {self.rescue}"
        if self.turn_over is not None:
            hold = "Turn it over and spread it" if self.turn_over else "Spread it as it lies"
            return f"One pile. {hold}."
        if self.one_pile:
            return "One pile, but which way up cannot be told. Peek before you spread it."
        done = f"Fold {len(self.folds)}: the {self.folds[-1].words}." if self.folds else ""
        return f"{done} The latest fold is not clear.".strip() if self.unsure else done


@dataclass(frozen=True, eq=False)
class Follower:
    """The folding of one grid. Each view of the piles gives a new follower."""

    judgement: Judgement
    group: Group
    histories: tuple[FoldHistory, ...]
    """The plausible ones come first, led by the likeliest that goes on from the folds as told."""
    progress: FoldProgress = FoldProgress()
    hands_off: "Follower | None" = field(default=None, repr=False)
    """While a hand is at the piles: the follower of the last view without one."""
    several_piles: "Follower | None" = field(default=None, repr=False)
    """Once one good pile is left: the follower before that, in case another was only hidden."""

    @classmethod
    def of(cls, judgement: Judgement, group: Group, unsure: Collection[Cell] = ()) -> "Follower":
        """Before the first fold. The faces in the cells of `unsure` may be misnamed."""
        grid, known = judgement.grid, judgement.cards or judgement.grid
        piles = {(r, c): (((r, c), grid[r][c] != DOWN),) for r, c in CELLS}
        names = {(r, c): card for r, c in CELLS if not isinstance(card := known[r][c], Down)}
        names = {cell: card for cell, card in names.items() if cell not in unsure}
        return cls(judgement, group, (FoldHistory(piles, {c: place_of(c) for c in CELLS}, names),))

    def seeing(self, view: PileView) -> "Follower":
        """Take a view of piles at rest. One that a hand spoils, or nothing explains, is ignored."""
        if self.several_piles:  # the last pile will now be picked up, turned and spread
            if view.has_hand or len(view.likely) < 2:
                return self
            again = self.several_piles.seeing(view)
            return self if again is self.several_piles or again.progress.one_pile else again
        histories = self._explanations(view)
        if not histories:
            return self
        after = self._keeping(histories)
        found = after.progress
        unseen = len(after.histories[0].folds) - len(self.histories[0].folds)
        if found.one_pile and unseen >= MAX_UNSEEN_FOLDS and not view.likely[0].faces:
            return self  # only its place tells a back's way up, and so many folds shift that
        if found.slips and view.is_disturbed and not self.progress.slips:
            return self  # piles that an arm hides seem to have been slid
        if not view.has_hand:
            return self._settling(after)
        # What a hand leaves in doubt will be plain once it has gone, and it may hide a second pile.
        is_plain = not (found.unsure or found.slips or found.one_pile)
        if is_plain and len(found.folds) > len(self.progress.folds):
            known = {history.slide for history in self.histories}
            sound = tuple(one for one in after.histories if not one.slide or one.slide in known)
            return replace(after, histories=sound, hands_off=self.hands_off or self)
        return self

    def mended(self) -> "Follower":
        """On the performer's word that every card that lay the wrong way has been turned."""
        return self._settling(self._keeping([*map(self._mend, self.histories)]))

    def _settling(self, after: "Follower") -> "Follower":
        is_done = after.progress.one_pile and not after.progress.slips
        return replace(after, hands_off=None, several_piles=self if is_done else None)

    def _keeping(self, histories: list[FoldHistory]) -> "Follower":
        told = self.progress.folds
        histories.sort(key=lambda one: (one.cost >= _PLAUSIBLE, one.folds[: len(told)] != told))
        plausible = [history for history in histories if history.cost < _PLAUSIBLE]
        first, faults = plausible[0], [self._faults(history) for history in plausible]
        one_pile = all(len(history.piles) == 1 for history in plausible)
        ways = {self._turn_over(history) for history in plausible}
        turn_over = ways.pop() if one_pile and len(ways) == 1 and not any(faults) else None
        agreed = turn_over is not None or len({frozenset(h.piles) for h in plausible}) == 1
        progress = FoldProgress(
            first.folds if agreed else told, one_pile, turn_over, unsure=not agreed
        )
        faulty, runs = list(compress(plausible, faults)), list(filter(None, faults))
        if all(run or one.cost >= _ALARM for one, run in zip(plausible, faults, strict=True)):
            doubt = " If it was turned after all, go on." * (len(faulty) < len(plausible))
            slips = tuple(dict.fromkeys(map(self._slip, faulty, runs)))
            progress = replace(progress, slips=slips, rescue=_rescue(faulty[0], runs) + doubt)
        return replace(self, histories=tuple(histories), progress=progress)

    def _explanations(self, view: PileView) -> list[FoldHistory]:
        """The histories that are worth keeping after a view, the likeliest first."""
        places, likely = [*self.histories[0].places.values()], len(view.likely)
        hidden = sum(map(view.is_hidden, places))
        if not likely or min(hidden, len(places) - likely) > _MAX_HIDDEN:
            return []
        fitter = ViewFitter(view, places, self._allows)
        least = worst = _MAX_COST + _MAX_COST_PER_PILE * likely
        best: dict[object, FoldHistory] = {}
        # A fold may lay a pile on a cell that had been emptied.
        drift = places[0] - place_of(next(iter(self.histories[0].places)))
        hidden = max(hidden, sum(view.is_hidden(place_of(cell) + drift) for cell in CELLS))
        candidates = self._candidates(likely, len(view.tops) + hidden)
        for history in sorted(candidates, key=lambda history: abs(len(history.piles) - likely)):
            key = history.folds, frozenset(history.piles.items())
            if fitted := fitter.fit(history, best[key].cost if key in best else least + _KEPT):
                best[key], least = fitted, min(least, fitted.cost)
        if least == worst:
            return []
        ranked = sorted(best.values(), key=lambda history: history.cost)
        kept = [h for h in ranked if h.cost - least < (_KEPT_SLIDE if h.slide else _KEPT)]
        return [replace(history, cost=history.cost - least) for history in kept[:_MAX_HISTORIES]]

    def _candidates(self, fewest: int, most: int) -> Iterator[FoldHistory]:
        """Each history that could leave about so many piles, with the cost of assuming it."""

        def onward(history: FoldHistory, cost: float, made: int) -> Iterator[FoldHistory]:
            if len(history.piles) <= most + 1:
                yield replace(history, cost=cost)
            rows, columns = shape_of(history.piles)
            cost += _ANOTHER_FOLD * (made > 0)
            for fold in open_folds(history.piles) if made < MAX_UNSEEN_FOLDS else ():
                along, across = (columns, rows) if fold.axis else (rows, columns)
                piles = across * max(fold.lines, along - fold.lines)
                if piles < fewest - 1:
                    continue
                folded = history.folded(fold)
                new = folded.piles.keys() - history.piles.keys()
                rarity = (_OVERHANG * len(new) + _BEYOND_GRID * len(new - set(CELLS))) / across
                yield from onward(folded, cost + rarity, made + 1)
                is_near = fewest <= piles <= min(most, fewest + 1)
                if is_near and made < 2 and cost < _PLAUSIBLE:
                    moved = list(fold.moves(history.piles))
                    for cell in moved:
                        yield replace(history.folded(fold, [cell]), cost=cost + rarity + _SLID)
                    yield replace(history.folded(fold, moved), cost=cost + rarity + _ALL_SLID)

        earlier = self.hands_off.histories if self.hands_off else ()
        misled = [replace(history, cost=history.cost + _MISLED) for history in earlier]
        for history in (*self.histories, *misled):
            yield from onward(history, history.cost, 0)
            if self._faults(history):
                yield from onward(self._mend(history), history.cost + _MENDED, 1)
        latest = self.histories[0]
        if latest.before and max(fewest, len(latest.piles)) > 1:
            yield from onward(latest.before, _UNFOLDED, 2)

    @cached_property
    def _marks(self) -> dict[Cell, int]:
        return marks_of(self.judgement.grid)

    def _dealt_as_group(self, origin: Cell) -> bool | None:
        """Whether the card of this cell should be of the group. None in a faulty grid."""
        mark = self.judgement.mark if self.judgement.consistent else None
        return None if mark is None else self._marks[origin] == mark

    def _allows(self, origin: Cell, card: AnyCard) -> bool:
        return self._dealt_as_group(origin) != (card not in self.group)

    def _turn_over(self, history: FoldHistory) -> bool | None:
        cell = next(iter(history.piles))
        known = self._dealt_as_group(CELLS[0]) is not None
        return mark_of(True, cell) != self.judgement.mark if known else None

    def _faults(self, history: FoldHistory) -> list[tuple[Cell, int, int]]:
        """Each run of cards that face the wrong way: its pile, and its slice from the top."""

        def is_wrong(cell: Cell, origin: Cell, face_up: bool) -> bool:
            misplaced = origin in history.names and not self._allows(origin, history.names[origin])
            return (mark_of(face_up, cell) != self._marks[origin]) != misplaced

        faults = []
        for cell, pile in sorted(history.piles.items()):
            start = 0
            for wrong, run in groupby(is_wrong(cell, *layer) for layer in pile):
                end = start + len(list(run))
                faults += [(cell, start, end)] * wrong
                start = end
        return faults

    def _mend(self, history: FoldHistory) -> FoldHistory:
        piles = dict(history.piles)
        for cell, start, end in self._faults(history):
            pile = piles[cell]
            piles[cell] = pile[:start] + turned(pile[start:end]) + pile[end:]
        return replace(history, piles=piles, slide="")

    def _slip(self, history: FoldHistory, faults: list[tuple[Cell, int, int]]) -> Slip:
        cells = tuple(dict.fromkeys(cell for cell, _, _ in faults))
        if history.slide:
            return Slip(SlipKind.SLID, history.slide, cells)
        cell, start, _ = faults[0]
        card = history.names[history.piles[cell][start][0]]
        words = f"{card} was dealt the wrong way up, and so was a card that has not shown"
        return Slip(SlipKind.REVERSED, words, cells)


def _rescue(history: FoldHistory, faults: list[list[tuple[Cell, int, int]]]) -> str:
    """The moves that every history calls for."""
    moves = []
    for cell, start, end in (run for run in faults[0] if all(run in other for other in faults)):
        cards = f"cards {start + 1} to {end} from the top" if start else f"the top {end} cards"
        if end - start == 1:
            cards = f"card {end} from the top" if start else "the top card"
        moves.append(f"{cards} of {name_piles([cell], history.piles)}")
    if not moves:
        return "Take that fold back, and make it again."
    more = (
        " Do the same with any other that was slid." if any(f != faults[0] for f in faults) else ""
    )
    peek = "" if history.slide else " Peek before you spread."
    return f"Turn over {', and '.join(moves)}.{more}{peek}"
