"""The tops of the piles in one frame, by the recogniser's word and by the grid's own picture."""

import math
from dataclasses import dataclass, replace

from cheney.tricks.cards import DECK
from cheney.tricks.folding.views import CERTAIN, LIKELY, MISSED, SAME_PILE, PileView, Top
from cheney.vision.table import Frame, Sighting, Table
from cheney.vision.track.appearance import Mask, PatchMatch
from cheney.vision.track.lattice import Lattice, Overhead, at, is_in_view, middles, touches

SAME_PLACE, _MIN_APART = 0.2, 0.62  # cells
_EVIDENCE_PER_LIKENESS, _EVEN_LIKENESS = 15.0, 0.2
"""From a likeness to log-odds: the slope, and the likeness at which the odds are even."""
_FOUND, _FOUND_UNREAD = 6.0, 2.5
"""The evidence of the recogniser's word: for a back or a named face, and for an unread face."""


@dataclass(frozen=True, eq=False)
class PileReading:
    """What one frame shows on the lattice."""

    table: Table
    overhead: Overhead | None
    tops: tuple[Top, ...]
    arms: Mask
    has_hand: bool
    """Whether an arm is on a pile, or beside a place where one lay and that is not plain now."""

    @property
    def likely(self) -> list[Top]:
        """The tops that are hardly anything but cards."""
        return PileView(self.tops).likely

    def is_like(self, other: "PileReading") -> bool:
        """Whether the piles lie in the same places, with the same sides up."""
        ours, theirs = self.likely, other.likely
        return len(ours) == len(theirs) and all(
            any(_is_same(one, another) for another in theirs) for one in ours
        )

    def adds_to(self, other: "PileReading") -> bool:
        """Whether it shows anything new. The same view again must not count as more evidence."""
        ours, theirs = ({face for top in one.tops for face in top.faces} for one in (self, other))
        return not (self.is_like(other) and ours <= theirs)


def read_piles(lattice: Lattice, table: Table, frame: Frame | None) -> PileReading:
    """Each pile that the recogniser finds, or that looks like a card of the grid."""
    overhead = lattice.look(frame)
    sighted = [*zip(lattice.places(middles(table.sightings)), table.sightings, strict=True)]
    places = lattice.piles + lattice.search(overhead) if overhead else []
    places += [place for place, _ in sighted if is_in_view(place)]
    likenesses = lattice.compare(overhead, places) if overhead else [None] * len(places)
    found = [
        _top(place, likeness, [seen for near, seen in sighted if abs(near - place) < SAME_PILE])
        for place, likeness in zip(places, likenesses, strict=True)
        if all(abs(place - beside) > SAME_PILE for beside in lattice.bystanders)
    ]
    tops: list[Top] = []
    for top in sorted(found, key=lambda top: -top.presence):
        is_new = top.faces or not overhead or _may_be_pile(lattice, overhead, top.place)
        is_apart = all(abs(top.place - other.place) > _MIN_APART for other in tops)
        if is_new and is_apart and top.presence > -MISSED:
            tops.append(replace(top, presence=min(top.presence, CERTAIN)))
    plain = [top.place for top in tops if top.faces or min(top.presence, top.face_down) >= LIKELY]
    earlier = zip(lattice.piles, likenesses, strict=False)
    plain += [place for place, likeness in earlier if likeness and likeness.is_bare]
    arms = lattice.arms(table.hands, overhead, plain)
    vague = [was for was in lattice.piles if all(abs(was - now) > _MIN_APART for now in plain)]
    piles = lattice.piles + [top.place for top in PileView(tops).likely]
    has_hand = any(at(arms, place) for place in piles) or touches(arms, vague)
    return PileReading(table, overhead, tuple(tops), arms, has_hand)


def _is_same(one: Top, other: Top) -> bool:
    lower, higher = sorted((one.face_down, other.face_down))
    is_turned = lower < 0 < higher and higher - lower > LIKELY
    is_another = bool(one.faces and other.faces) and one.faces.keys().isdisjoint(other.faces)
    return abs(one.place - other.place) < SAME_PLACE and not (is_turned or is_another)


def _may_be_pile(lattice: Lattice, overhead: Overhead, place: complex) -> bool:
    """Whether a card lay here, or the table has changed here."""
    is_in_grid = max(abs(place.real - 1.5), abs(place.imag - 1.5)) < 2
    had_pile = any(abs(place - was) < _MIN_APART for was in lattice.piles)
    return is_in_grid or had_pile or bool(at(overhead.changed, place))


def _top(place: complex, likeness: PatchMatch | None, seen: list[Sighting]) -> Top:
    """Weigh the recogniser's cards at a place together with the picture of it."""
    faces = {
        one.card: min(math.log(len(DECK) / max(1 - one.confidence, 1e-9)), CERTAIN)
        for one in seen
        if one.card
    }
    has_back, has_face = (any(one.face_down is side for one in seen) for side in (True, False))
    for_back, for_face = _FOUND * has_back, _FOUND if faces else _FOUND_UNREAD * has_face
    found, face_down = max(for_back, for_face), for_back - for_face
    if likeness is None:
        return Top(place, CERTAIN * found / _FOUND, CERTAIN * face_down / _FOUND, faces)
    # Being unlike the table, or like a face that the recogniser did not find, does not make a card:
    # an arm is so too. But neither is it evidence of bare table.
    back, face = _evidence(likeness.back), _evidence(likeness.face)
    for_card = max(back, face - _FOUND * (not seen)) - _EVIDENCE_PER_LIKENESS * likeness.strange
    presence = found + max(for_card, min(max(back, face), 0))
    if faces:
        presence = CERTAIN + max(likeness.back, likeness.face, 0)
    # Glare makes a back look like a face, but nothing makes a face look like a back.
    face_down += max(_evidence(likeness.back - likeness.face), _FOUND - CERTAIN)
    return Top(place, presence, min(face_down, CERTAIN), faces)


def _evidence(likeness: float) -> float:
    return _EVIDENCE_PER_LIKENESS * (likeness - _EVEN_LIKENESS)
