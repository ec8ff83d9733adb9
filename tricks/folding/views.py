"""What a camera sees of the piles, and how well a history explains that.

Evidence is a logarithm of odds, and a cost is a negative log-likelihood.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from cheney.tricks.cards import AnyCard
from cheney.tricks.folding.grid import Cell
from cheney.tricks.folding.history import FoldHistory, Layer

CERTAIN, LIKELY = 16.0, 6.0
"""The most evidence that one view gives for anything, and enough to act on."""
MISSED = 9.0
"""The cost of a pile where nothing like a card shows."""
_MISSED_ON_EMPTY = 3.0
"""How much more it costs where the pile was seen to leave."""
SURE_NAME = 8.0
"""Enough evidence for a face to be known by its name alone."""
_HIDDEN, _UNREAD, _SHOWS_FROM_BELOW, _MISPLACED, _BYSTANDER = 0.3, 3.5, 1.5, 7.0, 2.5
_LIFTED, _UNSEEN_PUSH = 6.0, 3.0
"""A last pile has left its place and come back; piles were pushed onto places never seen empty."""
_TURNED_BACK = 7.0
"""A pile that was seen to be turned has been turned back, and so lies as if it were slid."""

SAME_PILE = 0.45
"""Cards that are fewer cells apart than this are one untidy pile."""
_SPREAD_REACH = 2.5  # cells
_NUDGE_DEVIATION, _PUSH_DEVIATION, _MAX_NUDGE, _MAX_PUSH = 0.15, 0.18, 0.7, 2.5  # cells

Allows = Callable[[Cell, AnyCard], bool]
"""Whether a card can have been dealt in a cell, if the deal was right."""


@dataclass(frozen=True, slots=True)
class Top:
    """What shows at one place, which may be a pile."""

    place: complex
    presence: float = CERTAIN
    """The evidence that a card is there."""
    face_down: float = 0
    """The evidence that the top card shows its back."""
    faces: Mapping[AnyCard, float] = field(default_factory=dict)
    """Each face that was read, with the evidence for its name. An untidy pile may show several."""

    @property
    def is_named(self) -> bool:
        """Whether a face there is known by its name alone."""
        return any(evidence >= SURE_NAME for evidence in self.faces.values())


@dataclass(frozen=True, slots=True, eq=False)
class PileView:
    """The piles at rest."""

    tops: Sequence[Top]
    is_hidden: Callable[[complex], bool] = lambda _: False
    """Whether an arm or the picture's edge would hide a pile at this place."""
    has_hand: bool = False
    """Whether an arm is at the piles, so that a fold may be half made."""
    emptied: Collection[complex] = ()
    """The places of earlier piles that have been seen empty since the last view with no hand."""
    is_disturbed: bool = False
    """Whether something else, which may yet be an arm, reaches to a place where a pile lay."""
    is_handled: bool = False
    """Whether a pile may have been moved or turned over since it landed."""
    was_turned: bool = False
    """Whether the pile that was moved in the last fold was seen to turn up a new face."""

    def faces_near(self, place: complex) -> dict[AnyCard, float]:
        """The faces that are likely named in a pile at this place, or among cards slid off it."""
        near = (top for top in self.tops if abs(top.place - place) < _SPREAD_REACH)
        return {face: odds for top in near for face, odds in top.faces.items() if odds >= LIKELY}

    def was_emptied(self, place: complex) -> bool:
        """Whether a pile that lay at this place has been seen to leave it."""
        return any(abs(place - other) < SAME_PILE for other in self.emptied)

    @property
    def likely(self) -> list[Top]:
        """The tops that are hardly anything but cards."""
        return [top for top in self.tops if top.presence >= LIKELY]


class ViewFitter:
    """Scores histories against one view."""

    def __init__(self, view: PileView, earlier: Sequence[complex], allows: Allows) -> None:
        """`earlier` is where the piles lay before."""
        self._view, self._allows = view, allows
        likely = [top.place for top in view.likely]
        self._middle = sum(likely) / len(likely) if likely else None
        self._only = likely[0] if len(likely) == 1 else None
        self._held = [place for place in earlier if not view.was_emptied(place)]
        self._stray = [max(top.presence, 0) for top in view.tops]
        for number, top in enumerate(view.tops):
            if not top.faces and all(abs(top.place - was) > 1 + _MAX_NUDGE for was in earlier):
                self._stray[number] = min(self._stray[number], _BYSTANDER)

    def fit(self, history: FoldHistory, limit: float) -> FoldHistory | None:
        """The history with the view's cost, places and names added. None if it passes the limit."""
        pushes = [0j]
        if self._middle is not None:
            push = self._middle - sum(history.places.values()) / len(history.places)
            pushes += [push] * (abs(push) < _MAX_PUSH)
        best = None
        for push in pushes:
            best = self._fit_pushed(history, push, best.cost if best else limit) or best
        return best

    def _fit_pushed(self, history: FoldHistory, push: complex, limit: float) -> FoldHistory | None:
        cost = history.cost + _move_cost(abs(push), _PUSH_DEVIATION)
        cost += self._transit_cost(history, push)
        cost += _TURNED_BACK * (self._view.was_turned and history.ends_with_slide)
        free, places, names = dict(enumerate(self._view.tops)), {}, dict(history.names)
        for cell, place in history.places.items():
            places[cell] = place = place + push
            unseen = _HIDDEN if self._view.is_hidden(place) else MISSED
            unseen += _MISSED_ON_EMPTY * (unseen == MISSED and self._view.was_emptied(place))
            near = [
                (_move_cost(apart, _NUDGE_DEVIATION) - top.presence, number)
                for number, top in free.items()
                if (apart := abs(top.place - place)) < _MAX_NUDGE
            ]
            if near:
                misfit, number = min(near)
                top = free[number]
                seen, name = self._read(history.piles[cell], top, names)
                seen += misfit + max(top.presence, 0)
            if not near or seen > unseen + self._stray[number]:
                cost += unseen
            else:
                cost, places[cell] = cost + seen, free.pop(number).place
                names |= {history.piles[cell][0][0]: name} if name else {}
            if cost >= limit:
                return None
        cost += sum(self._stray[number] for number in free)
        return replace(history, places=places, names=names, cost=cost) if cost < limit else None

    def _transit_cost(self, history: FoldHistory, push: complex) -> float:
        """The cost of which places were seen empty, and which were not, since the last view."""
        places, is_far = history.places.values(), abs(push) >= _MAX_NUDGE
        if self._only is not None:  # a pile that was lifted may have been turned over
            stayed = [at for at in places if not is_far and abs(at - self._only) < _MAX_NUDGE]
            return _LIFTED * any(map(self._view.was_emptied, stayed))
        if not is_far:
            return 0
        left = [was for was in self._held if all(abs(was - at) > SAME_PILE for at in places)]
        return _UNSEEN_PUSH * any(abs(at + push - was) < SAME_PILE for at in places for was in left)

    def _read(
        self, pile: Sequence[Layer], top: Top, names: Mapping[Cell, AnyCard]
    ) -> tuple[float, AnyCard | None]:
        """The cost of what a pile shows, and its top card if that is plain."""

        def naming(layer: Layer, face: AnyCard) -> float:
            origin, face_up = layer
            if not face_up:
                return CERTAIN
            if origin in names or face in names.values():
                return CERTAIN * (names.get(origin) != face)
            return _MISPLACED * (not self._allows(origin, face))

        face_up = pile[0][1]
        cost = max(top.face_down if face_up else -top.face_down, 0)
        on_top, name = _UNREAD * face_up, None
        for face, evidence in top.faces.items():
            lower = [_SHOWS_FROM_BELOW + naming(layer, face) for layer in pile[1:]]
            otherwise = min([evidence, *lower])
            cost += otherwise
            if (saving := naming(pile[0], face) - otherwise) < on_top and face_up:
                on_top = saving
                name = (
                    face if evidence >= SURE_NAME and saving < 0 and len(top.faces) == 1 else None
                )
        return cost + on_top, name if top.face_down <= -LIKELY else None


def _move_cost(distance: float, deviation: float) -> float:
    """Piles are mostly nudged, and now and then moved far."""
    return min((distance / deviation) ** 2 / 2, 4 + 3 * distance)
