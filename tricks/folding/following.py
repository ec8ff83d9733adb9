"""Inferring the folds from the tops of the piles.

Every history that could explain what shows is kept, and only what they all agree on is reported.
A place is `column + row * 1j`, in cells of the grid. Costs are negative log-likelihoods.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby

from cheney.tricks.cards import DOWN, AnyCard, Down
from cheney.tricks.folding.grid import CELLS, Cell, Group, Judgement, mark_of, marks_of
from cheney.tricks.folding.pile import Fold, open_folds, shape_of
from cheney.tricks.folding.slips import Slip, SlipKind, name_cells, say_which

MAX_UNSEEN_FOLDS = 3
"""How many folds may be made between two views."""
_MARGIN = 4.0
"""A history that costs this much more than the best is dropped."""
_MAX_COST, _MAX_COST_PER_PILE = 9.0, 0.4
"""A view that costs more than this under every history is of something else."""
_MAX_HISTORIES = 24
_MAX_COVERED = 3
"""A view is of no use if more piles than this may be hidden in it."""

# What it costs to assume an event.
_ANOTHER_FOLD, _MENDED, _UNFOLDED, _SLID, _ALL_SLID, _MISPLACED = 1.0, 4.5, 5.0, 5.0, 6.0, 5.0
# What it costs to assume a fault of the reading.
_MISSED, _STRAY_BACK, _UNREAD_FACE, _UNREAD_BACK, _MISREAD = 7.0, 2.5, 0.3, 3.0, 12.0
_HIDDEN = 0.3
_DOUBTFUL, _DOUBTFUL_STRAY = 3.0, 0.2
"""The cost of setting aside a doubtful card: where a pile lay, and anywhere else."""

SAME_PILE = 0.45
"""Cards that are fewer cells apart than this are one untidy pile."""
_PLACE_DEVIATION, _MAX_NUDGE, _MAX_SHIFT = 0.17, 0.7, 2.5  # cells

_Layer = tuple[Cell, bool]
"""A card, known by the cell in which it was dealt, and whether it is face up."""


@dataclass(frozen=True, slots=True)
class Top:
    """A card that shows. An untidy pile may show several."""

    place: complex
    shows: AnyCard | Down | None
    """None for a face that was not read."""
    sure: bool = True
    """Whether a card is surely there."""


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


@dataclass(frozen=True)
class FoldHistory:
    """One way in which the piles could have come to be."""

    piles: Mapping[Cell, tuple[_Layer, ...]]
    places: Mapping[Cell, complex]
    """Where each pile was last seen, or should be."""
    names: Mapping[Cell, AnyCard]
    """The cards that have shown their faces."""
    folds: tuple[Fold, ...] = ()
    slide: str = ""
    """The last pile that was slid and not put right, as a clause."""
    before: "FoldHistory | None" = field(default=None, compare=False, repr=False)

    @property
    def crease(self) -> tuple[complex, ...]:
        """The two ends of the last fold's crease."""
        if self.before is None:
            return ()
        along = (1, 1j)[self.folds[-1].axis]
        moves = self.folds[-1].moves(self.before.piles)
        points = [self.places[to] + (_place(cell) - _place(to)) / 2 for cell, to in moves.items()]
        points.sort(key=lambda point: (point / along).real)
        return points[0] - 0.6 * along, points[-1] + 0.6 * along

    def folded(self, fold: Fold, slid: Sequence[Cell] = ()) -> "FoldHistory":
        """After a fold, in which the piles of `slid` were moved but not turned."""
        moves = fold.moves(self.piles)
        piles = {cell: pile for cell, pile in self.piles.items() if cell not in moves}
        places = {cell: self.places[cell] for cell in piles}
        for source, target in moves.items():
            lifted = self.piles[source]
            piles[target] = (lifted if source in slid else _turned(lifted)) + piles.get(target, ())
            places.setdefault(target, self.places[source] + _place(target) - _place(source))
        slide = self.slide
        if slid:
            onto = _name_piles([moves[slid[0]]], piles)
            what = f"the whole {fold.words}" if slid[1:] else f"the pile that came onto {onto}"
            slide = f"in fold {len(self.folds) + 1}, {what} was slid across and not turned"
        return FoldHistory(piles, places, self.names, (*self.folds, fold), slide, self)


@dataclass(frozen=True)
class Follower:
    """The folding of one grid. Each view of the piles gives a new follower."""

    judgement: Judgement
    group: Group
    histories: tuple[FoldHistory, ...]
    """The likeliest is first."""
    progress: FoldProgress = FoldProgress()
    several_piles: "Follower | None" = field(default=None, compare=False, repr=False)
    """Once one pile is left: the follower before that, in case another pile was only hidden."""

    @classmethod
    def of(cls, judgement: Judgement, group: Group) -> "Follower":
        """Before the first fold."""
        grid, known = judgement.grid, judgement.cards or judgement.grid
        piles = {(r, c): (((r, c), grid[r][c] != DOWN),) for r, c in CELLS}
        names = {(r, c): card for r, c in CELLS if not isinstance(card := known[r][c], Down)}
        return cls(judgement, group, (FoldHistory(piles, {c: _place(c) for c in CELLS}, names),))

    def seeing(
        self, tops: Sequence[Top], is_hidden: Callable[[complex], bool] = lambda _: False
    ) -> "Follower":
        """Take a view of piles at rest. One that a hand spoils, or nothing explains, is ignored."""
        spots, places = _spots(tops), self.histories[0].places.values()
        sure = [spot[0].place for spot in spots if spot[0].sure]
        if self.several_piles and len(sure) > 1:
            again = self.several_piles.seeing(tops, is_hidden)
            if again is not self.several_piles and not again.progress.one_pile:
                return again
        unseen = [place for place in places if all(abs(place - at) > SAME_PILE for at in sure)]
        covered = sum(map(is_hidden, unseen))
        if not spots or covered > _MAX_COVERED:
            return self
        best: dict[object, tuple[float, FoldHistory]] = {}
        for prior, history in self._candidates(len(sure), len(spots)):
            cost, fitted = self._fit(history, spots, [*places], is_hidden)
            key = history.folds, frozenset(history.piles.items())
            if key not in best or prior + cost < best[key][0]:
                best[key] = prior + cost, fitted
        ranked = sorted(best.values(), key=lambda scored: scored[0])[:_MAX_HISTORIES]
        if not ranked or ranked[0][0] > _MAX_COST + _MAX_COST_PER_PILE * len(sure):
            return self
        after = self._keeping([one for cost, one in ranked if cost < ranked[0][0] + _MARGIN])
        found = after.progress
        unseen_folds = len(after.histories[0].folds) - len(self.histories[0].folds)
        shows_face = any(top.shows not in (DOWN, None) for top in tops)
        if found.one_pile and unseen_folds >= MAX_UNSEEN_FOLDS and not shows_face:
            return self  # one back is as likely to be all that was found of several
        if found.one_pile:
            after = replace(after, several_piles=self.several_piles or self)
        # What a hand leaves in doubt will be plain once it has gone, and it may hide a second pile.
        return self if covered and (found.unsure or found.slips or found.one_pile) else after

    def mended(self) -> "Follower":
        """On the performer's word that every card that lay the wrong way has been turned."""
        return self._keeping([self._mend(history) for history in self.histories])

    def _keeping(self, histories: list[FoldHistory]) -> "Follower":
        told = self.progress.folds
        histories.sort(key=lambda history: history.folds[: len(told)] != told)
        first, faults = histories[0], [self._faults(history) for history in histories]
        one_pile = all(len(history.piles) == 1 for history in histories)
        ways = {self._turn_over(history) for history in histories}
        turn_over = ways.pop() if one_pile and len(ways) == 1 and not any(faults) else None
        agreed = turn_over is not None or len({frozenset(h.piles) for h in histories}) == 1
        progress = FoldProgress(
            first.folds if agreed else told, one_pile, turn_over, unsure=not agreed
        )
        if all(faults):
            slips = dict.fromkeys(map(self._slip, histories, faults))
            progress = replace(progress, slips=tuple(slips), rescue=_rescue(first, faults))
        return replace(self, histories=tuple(histories), progress=progress)

    def _candidates(self, fewest: int, most: int) -> Iterator[tuple[float, FoldHistory]]:
        """Each history that could leave about so many piles, and the cost of assuming it."""

        def onward(
            history: FoldHistory, cost: float, left: int
        ) -> Iterator[tuple[float, FoldHistory]]:
            if len(history.piles) <= most + 4:
                yield cost, history
            rows, columns = shape_of(history.piles)
            cost += _ANOTHER_FOLD * (left < MAX_UNSEEN_FOLDS)
            for fold in open_folds(history.piles) if left else ():
                along, across = (columns, rows) if fold.axis else (rows, columns)
                piles = across * max(fold.lines, along - fold.lines)
                if piles < fewest - 2:
                    continue
                yield from onward(history.folded(fold), cost, left - 1)
                if fewest <= piles <= most and cost <= _ANOTHER_FOLD:
                    moved = list(fold.moves(history.piles))
                    yield from ((cost + _SLID, history.folded(fold, [cell])) for cell in moved)
                    yield cost + _ALL_SLID, history.folded(fold, moved)

        for history in self.histories:
            yield from onward(history, 0, MAX_UNSEEN_FOLDS)
            if self._faults(history):
                yield from onward(self._mend(history), _MENDED, 1)
        if before := self.histories[0].before:
            yield from onward(before, _UNFOLDED, 1)

    def _fit(
        self,
        history: FoldHistory,
        spots: list[list[Top]],
        earlier: list[complex],
        is_hidden: Callable[[complex], bool],
    ) -> tuple[float, FoldHistory]:
        """The cost of the view under a history, and that history with what the view adds."""
        seen = [spot[0].place for spot in spots]
        sure = [spot[0].place for spot in spots if spot[0].sure] or seen
        shift = sum(sure) / len(sure) - sum(history.places.values()) / len(history.places)
        fits = []
        for moved in (0, shift) if _PLACE_DEVIATION < abs(shift) < _MAX_SHIFT else (0,):
            cost, free = _move_cost(abs(moved)), dict(enumerate(seen))
            places, names = {}, dict(history.names)
            for cell, place in history.places.items():
                places[cell] = place = place + moved
                near = min(free, key=lambda n: abs(free[n] - place), default=None)
                if near is None or abs(free[near] - place) > _MAX_NUDGE:
                    cost += _HIDDEN if is_hidden(place) else _MISSED
                    continue
                places[cell] = free.pop(near)
                cost += _move_cost(abs(places[cell] - place))
                cost += self._read(history.piles[cell], spots[near], names)
            for number, place in free.items():
                stayed = any(abs(place - was) < SAME_PILE for was in earlier)
                named = any(top.shows not in (DOWN, None) for top in spots[number])
                if spots[number][0].sure:
                    cost += _MISREAD if stayed or named else _STRAY_BACK
                else:
                    cost += _DOUBTFUL if stayed else _DOUBTFUL_STRAY
            fits.append((cost, places, names))
        cost, places, names = min(fits, key=lambda fit: fit[0])
        return cost, replace(history, places=places, names=names)

    def _read(self, pile: Sequence[_Layer], spot: list[Top], names: dict[Cell, AnyCard]) -> float:
        """The cost of what a pile shows. A top card that is new is added to `names`."""

        def cost(layer: _Layer, shows: AnyCard | Down | None) -> float:
            origin, face_up = layer
            if shows is None:
                return _UNREAD_FACE if face_up else _UNREAD_BACK
            if isinstance(shows, Down) or not face_up:
                return _MISREAD * (face_up == isinstance(shows, Down))
            if origin in names or shows in names.values():
                return _MISREAD * (names.get(origin) != shows)
            return _MISPLACED * (self._dealt_as_group(origin) == (shows not in self.group))

        # A doubtful card counts for less beside one that is sure.
        total, top = min(
            (
                (cost(pile[0], top.shows) + _UNREAD_BACK * (top.sure != spot[0].sure), top)
                for top in spot
            ),
            key=lambda scored: scored[0],
        )
        total = total if top.sure else min(total, _UNREAD_BACK)
        for lower in spot:
            if lower is not top and lower.shows not in (DOWN, None):
                total += min(_MISPLACED, *(cost(layer, lower.shows) for layer in pile))
        is_alone = sum(top.sure for top in spot) == 1 and total < _MISREAD
        if is_alone and not (top.shows is None or isinstance(top.shows, Down)):
            names[pile[0][0]] = top.shows
        return total

    @cached_property
    def _marks(self) -> dict[Cell, int]:
        return marks_of(self.judgement.grid)

    def _dealt_as_group(self, origin: Cell) -> bool | None:
        """Whether the card of this cell should be of the group. None in a faulty grid."""
        mark = self.judgement.mark if self.judgement.consistent else None
        return None if mark is None else self._marks[origin] == mark

    def _turn_over(self, history: FoldHistory) -> bool | None:
        cell = next(iter(history.piles))
        known = self._dealt_as_group(CELLS[0]) is not None
        return mark_of(True, cell) != self.judgement.mark if known else None

    def _faults(self, history: FoldHistory) -> list[tuple[Cell, int, int]]:
        """Each run of cards that face the wrong way: its pile, and its slice from the top."""

        def is_wrong(cell: Cell, origin: Cell, face_up: bool) -> bool:
            dealt, name = self._dealt_as_group(origin), history.names.get(origin)
            misplaced = dealt is not None and name is not None and dealt != (name in self.group)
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
            piles[cell] = pile[:start] + _turned(pile[start:end]) + pile[end:]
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
        moves.append(f"{cards} of {_name_piles([cell], history.piles)}")
    if not moves:
        return "Take that fold back, and make it again."
    more = (
        " Do the same with any other that was slid." if any(f != faults[0] for f in faults) else ""
    )
    peek = "" if history.slide else " Peek before you spread."
    return f"Turn over {', and '.join(moves)}.{more}{peek}"


def _name_piles(cells: list[Cell], piles: Mapping[Cell, object]) -> str:
    """Piles by their row and column among those that are left."""
    top, left = (min(line) for line in zip(*piles, strict=True))
    return name_cells((r - top, c - left) for r, c in cells) if len(piles) > 1 else "the last pile"


def _spots(tops: Sequence[Top]) -> list[list[Top]]:
    """The cards that show, pile by pile."""
    spots: list[list[Top]] = []
    for top in sorted(tops, key=lambda top: not top.sure):
        near = [spot for spot in spots if abs(spot[0].place - top.place) < SAME_PILE]
        if near:
            near[0].append(top)
        else:
            spots.append([top])
    return spots


def _move_cost(distance: float) -> float:
    """Piles are mostly nudged, and now and then moved far."""
    return min((distance / _PLACE_DEVIATION) ** 2 / 2, 3 + 3 * distance)


def _turned(pile: Sequence[_Layer]) -> tuple[_Layer, ...]:
    return tuple((origin, not face_up) for origin, face_up in reversed(pile))


def _place(cell: Cell) -> complex:
    return complex(cell[1], cell[0])
