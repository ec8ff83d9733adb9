"""The tops of the piles in one frame, by the recogniser's word and by the grid's own picture."""

import math
from dataclasses import dataclass, replace
from itertools import product

from cheney.tricks.cards import DECK
from cheney.tricks.folding.views import CERTAIN, LIKELY, MISSED, SAME_PILE, PileView, Top
from cheney.vision.table import Frame, Sighting, Table
from cheney.vision.track.appearance import Mask, PatchMatch
from cheney.vision.track.lattice import Lattice, Overhead, middles
from cheney.vision.track.masks import at, is_in_view, touches

SAME_PLACE, _HALF_STRIP, _MIN_APART, _NEXT_PILE = 0.2, 0.4, 0.62, 1.3  # cells
_EVIDENCE_PER_LIKENESS, _EVEN_LIKENESS = 15.0, 0.2
"""From a likeness to log-odds: the slope, and the likeness at which the odds are even."""
_FOUND, _FOUND_UNREAD = 6.0, 2.5
"""The evidence of the recogniser's word: for a back or a named face, and for an unread face."""
_MISSED_BACK = 2.5
"""The evidence against a back that the recogniser did not find. It hardly ever misses a face."""


@dataclass(frozen=True, eq=False)
class PileReading:
    """What one frame shows on the lattice."""

    table: Table
    overhead: Overhead | None
    tops: tuple[Top, ...]
    arms: Mask
    has_hand: bool
    """Whether an arm is on a pile, or beside a place where one lay and that is not plain now."""
    is_disturbed: bool
    """Whether something that was not taken for an arm reaches to such a place."""
    emptied: tuple[complex, ...]
    """The places of the earlier piles that show neither a card nor an arm."""

    @property
    def likely(self) -> list[Top]:
        """The tops that are hardly anything but cards."""
        return PileView(self.tops).likely

    @property
    def plain(self) -> list[Top]:
        """The tops that plainly show a face or a back."""
        return list(filter(_is_plain, self.tops))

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
    """The piles and the arms in a frame, of which `table` is the recogniser's reading."""
    overhead = lattice.look(frame)
    tops, bare = _find_tops(lattice, table, overhead)
    plain = bare + [top.place for top in tops if _is_plain(top)]
    arms = lattice.arms(table.hands, overhead, plain)

    def is_part_of_arm(top: Top) -> bool:
        return not (top.faces or _is_near(top.place, lattice.piles)) and touches(arms, [top.place])

    tops = [top for top in tops if not is_part_of_arm(top)]
    likely = [top.place for top in PileView(tops).likely]
    # The piles form a block, so if any are hidden, one of those is next to one that shows.
    earlier = [was for was in lattice.piles if len(likely) < 2 or _is_near(was, likely, _NEXT_PILE)]
    vague = [was for was in earlier if not _is_near(was, plain)]
    has_hand = any(at(arms, place) for place in earlier + likely) or touches(arms, vague)
    cards = [top.place for top in tops if top.presence > 0 or top.face_down >= LIKELY]
    left = [was for was in lattice.piles if not _is_near(was, cards)]
    emptied, is_disturbed = [was for was in left if not touches(arms, [was])], False
    if overhead:
        emptied = [was for was in emptied if cards or arms.any() or was in bare]
        emptied += [was for was in left if lattice.shows_table(overhead, arms, was)]
        unexplained = overhead.disturbed & ~arms  # perhaps an arm that was not found
        emptied = [] if lattice.is_reached(unexplained, lattice.piles, cards) else emptied
        is_disturbed = lattice.is_reached(unexplained, vague, cards)
    return PileReading(table, overhead, tuple(tops), arms, has_hand, is_disturbed, tuple(emptied))


def _find_tops(
    lattice: Lattice, table: Table, overhead: Overhead | None
) -> tuple[list[Top], list[complex]]:
    """Whatever may be a card, and those of the earlier piles' places that are plainly bare."""
    sighted = [*zip(lattice.places(middles(table.sightings)), table.sightings, strict=True)]
    places = lattice.piles + lattice.search(overhead) if overhead else []
    places += [place for place, _ in sighted if is_in_view(place)]
    matches = lattice.compare(overhead, places) if overhead else [None] * len(places)
    found = [
        _top(place, match, [seen for near, seen in sighted if abs(near - place) < SAME_PILE])
        for place, match in zip(places, matches, strict=True)
        if all(abs(place - beside) > SAME_PILE for beside in lattice.bystanders)
    ]
    tops: list[Top] = []
    for top in sorted(found, key=lambda top: -top.presence):
        is_new = top.faces or not overhead or _may_be_pile(lattice, overhead, top.place)
        is_apart = not _is_near(top.place, [other.place for other in tops])
        if is_new and is_apart and top.presence > -MISSED:
            tops.append(top)
    tops = _with_strips_split(lattice, overhead, tops) if overhead else tops
    tops = [replace(top, presence=min(top.presence, CERTAIN)) for top in tops]
    earlier = zip(lattice.piles, matches, strict=False)
    return tops, [place for place, match in earlier if match and match.is_bare]


def _with_strips_split(lattice: Lattice, overhead: Overhead, tops: list[Top]) -> list[Top]:
    """Two backs that touch look like a back all along, and may be found as one in their middle."""
    for back, step in product(filter(_is_back, tops), (_HALF_STRIP, _HALF_STRIP * 1j)):
        ends = [back.place - step, back.place + step]
        near = [top for top in tops if _is_near(top.place, ends)]
        if PileView(near).likely != [back] or not all(map(is_in_view, ends)):
            continue
        matches = zip(ends, lattice.compare(overhead, ends), strict=True)
        halves = [_top(end, match, []) for end, match in matches]
        if all(map(_is_back, halves)):
            tops = [top for top in tops if top not in near] + halves
    return tops


def _is_plain(top: Top) -> bool:
    return bool(top.faces) or _is_back(top)


def _is_back(top: Top) -> bool:
    return min(top.presence, top.face_down) >= LIKELY


def _is_near(place: complex, others: list[complex], reach: float = _MIN_APART) -> bool:
    """Whether a pile at this place would be one of the piles at the others."""
    return any(abs(place - other) < reach for other in others)


def _is_same(one: Top, other: Top) -> bool:
    lower, higher = sorted((one.face_down, other.face_down))
    is_turned = lower < 0 < higher and higher - lower > LIKELY
    is_another = bool(one.faces and other.faces) and one.faces.keys().isdisjoint(other.faces)
    return abs(one.place - other.place) < SAME_PLACE and not (is_turned or is_another)


def _may_be_pile(lattice: Lattice, overhead: Overhead, place: complex) -> bool:
    """Whether a card lay here, or the table has changed here."""
    is_in_grid = max(abs(place.real - 1.5), abs(place.imag - 1.5)) < 2
    return is_in_grid or _is_near(place, lattice.piles) or bool(at(overhead.changed, place))


def _top(place: complex, match: PatchMatch | None, seen: list[Sighting]) -> Top:
    """Weigh the recogniser's cards at a place together with the picture of it."""
    faces = {
        one.card: min(math.log(len(DECK) / max(1 - one.confidence, 1e-9)), CERTAIN)
        for one in seen
        if one.card
    }
    has_back, has_face = (any(one.face_down is side for one in seen) for side in (True, False))
    for_back, for_face = _FOUND * has_back, _FOUND if faces else _FOUND_UNREAD * has_face
    found, face_down = max(for_back, for_face), for_back - for_face
    if match is None:
        return Top(place, CERTAIN * found / _FOUND, CERTAIN * face_down / _FOUND, faces)
    # Being unlike the table, or like a face that the recogniser did not find, does not make a card:
    # an arm is so too, or a pale shape in the cloth. But neither is it evidence of bare table.
    back, face = _evidence(match.back), _evidence(match.face)
    for_card = max(back, face) if seen else back - _MISSED_BACK
    for_card -= _EVIDENCE_PER_LIKENESS * match.strange
    side = _evidence(match.back - match.face)
    if not seen:  # so it is a card only as far as it is plainly a back
        for_card = min(for_card, 2 * side)
    presence = found + max(for_card, min(max(back, face), 0))
    if faces:
        presence = CERTAIN + max(match.back, match.face, 0)
    if match.back > match.face:  # a face that was read may only peep from under this back
        face_down = max(face_down, for_back - _FOUND_UNREAD)
    # Glare makes a back look like a face, but nothing makes a face look like a back.
    face_down += max(side, _FOUND - CERTAIN)
    return Top(place, presence, min(face_down, CERTAIN), faces)


def _evidence(likeness: float) -> float:
    return _EVIDENCE_PER_LIKENESS * (likeness - _EVEN_LIKENESS)
