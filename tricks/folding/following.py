"""Inferring the folds from the tops of the piles.

Every history that could explain the views so far is kept, with its cost: a negative log-likelihood.
Only what all the plausible ones agree on is reported.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress

from cheney.tricks.cards import DOWN, AnyCard, Down
from cheney.tricks.folding.faults import DealtGrid, rescue
from cheney.tricks.folding.grid import CELLS, Cell, Group, Judgement
from cheney.tricks.folding.history import FoldHistory, place_of
from cheney.tricks.folding.pile import Fold, open_folds, shape_of
from cheney.tricks.folding.slips import Slip, say_which
from cheney.tricks.folding.views import PileView, ViewFitter

MAX_UNSEEN_FOLDS = 3
"""How many folds may be made between two views."""
SHOW_A_FACE = "Slide cards off the top until a face shows under them, and let go."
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
    wants_face: bool = False
    """One pile is left, and a face from inside it would tell its way up."""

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
        if self.wants_face:
            return f"One pile, but which way up cannot be told yet. {SHOW_A_FACE}"
        if self.one_pile:
            return "One pile, but which way up cannot be told. Peek before you spread it."
        done = f"Fold {len(self.folds)}: the {self.folds[-1].words}." if self.folds else ""
        return f"{done} The latest fold is not clear.".strip() if self.unsure else done


def graded_by(steps: Iterable[FoldProgress]) -> FoldProgress | None:
    """The step that decides a folding's grade: its first slip, even if mended, or its last pile."""
    ends = [step for step in steps if step.slips or step.one_pile]
    return next((step for step in ends if step.slips), ends[-1] if ends else None)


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
            return self if view.has_hand else self._after_last_fold(view, self.several_piles)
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
            if found.turn_over is not None and not self._shows_way_up(view, after.histories[0]):
                after = replace(after, progress=replace(found, turn_over=None, wants_face=True))
            return self._settling(after)
        # What a hand leaves in doubt will be plain once it has gone, and it may hide a second pile.
        is_plain = not (found.unsure or found.slips or found.one_pile)
        if is_plain and len(found.folds) > len(self.progress.folds):
            return replace(after, hands_off=self.hands_off or self)
        return self

    def mended(self) -> "Follower":
        """On the performer's word that every card that lay the wrong way has been turned."""
        return self._settling(self._keeping([*map(self._grid.mend, self.histories)]))

    def _shows_way_up(self, view: PileView, last: FoldHistory) -> bool:
        """Whether the last pile lies as it landed, or could not look so if it were turned."""
        if not view.is_handled or all(top.is_named for top in view.likely):
            return True
        others = (one for one in self._candidates(1, 1) if one.cost < _PLAUSIBLE)
        return all(
            self._grid.turn_over(one) == self._grid.turn_over(last)
            for one in (last.upside_down(), *others)
            if len(one.piles) == 1 and one.last_pile[0][1] == last.last_pile[0][1]
        )

    def _after_last_fold(self, view: PileView, earlier: "Follower") -> "Follower":
        """Take a view that may show a face from inside the last pile, or a pile that was hidden."""
        faces = view.faces_near(*self.histories[0].places.values())
        shown = self._with_faces(faces) if self.progress.wants_face else self
        is_new = shown is not self and earlier.histories[0].rules_out_on_top(faces)
        if is_new or len(view.likely) < 2:
            return shown
        again = earlier.seeing(view)
        return shown if again is earlier or again.progress.one_pile else again

    def _with_faces(self, faces: Mapping[AnyCard, float]) -> "Follower":
        """Keep the histories in which sliding cards off the last pile uncovers these faces."""
        plausible = [history for history in self.histories if history.cost < _PLAUSIBLE]
        either_way = plausible + [history.upside_down() for history in plausible]
        kept = [history for history in either_way if self._grid.can_uncover(history, faces)]
        if not kept:
            return self
        least = min(history.cost for history in kept)
        after = self._keeping([replace(history, cost=history.cost - least) for history in kept])
        if after.progress.slips:
            return replace(after, several_piles=None)
        return replace(after, progress=replace(after.progress, wants_face=False))

    def _settling(self, after: "Follower") -> "Follower":
        is_done = after.progress.one_pile and not after.progress.slips
        return replace(after, hands_off=None, several_piles=self if is_done else None)

    def _keeping(self, histories: list[FoldHistory]) -> "Follower":
        told = self.progress.folds
        histories.sort(key=lambda one: (one.cost >= _PLAUSIBLE, one.folds[: len(told)] != told))
        plausible = [history for history in histories if history.cost < _PLAUSIBLE]
        first, faults = plausible[0], [self._grid.faults(history) for history in plausible]
        one_pile = all(len(history.piles) == 1 for history in plausible)
        ways = {self._grid.turn_over(history) for history in plausible}
        turn_over = ways.pop() if one_pile and len(ways) == 1 and not any(faults) else None
        agreed = turn_over is not None or len({frozenset(h.piles) for h in plausible}) == 1
        progress = FoldProgress(
            first.folds if agreed else told, one_pile, turn_over, unsure=not agreed
        )
        faulty, runs = list(compress(plausible, faults)), list(filter(None, faults))
        if all(run or one.cost >= _ALARM for one, run in zip(plausible, faults, strict=True)):
            doubt = " If it was turned after all, go on." * (len(faulty) < len(plausible))
            slips = tuple(dict.fromkeys(map(self._grid.slip, faulty, runs)))
            progress = replace(progress, slips=slips, rescue=rescue(faulty[0], runs) + doubt)
        elif one_pile and turn_over is None and None not in ways:
            progress = replace(progress, wants_face=True)
        return replace(self, histories=tuple(histories), progress=progress)

    def _explanations(self, view: PileView) -> list[FoldHistory]:
        """The histories that are worth keeping after a view, the likeliest first."""
        places, likely = [*self.histories[0].places.values()], len(view.likely)
        hidden = sum(map(view.is_hidden, places))
        if not likely or min(hidden, len(places) - likely) > _MAX_HIDDEN:
            return []
        fitter = ViewFitter(view, places, self._grid.allows)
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
            if self._grid.faults(history):
                yield from onward(self._grid.mend(history), history.cost + _MENDED, 1)
        latest = self.histories[0]
        if latest.before and max(fewest, len(latest.piles)) > 1:
            yield from onward(latest.before, _UNFOLDED, 2)

    @cached_property
    def _grid(self) -> DealtGrid:
        return DealtGrid(self.judgement, self.group)
