"""The tracked cards, summed up at one reading."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

from cheney.tricks.cards import JOKER, AnyCard
from cheney.vision.table import Doubt, Sighting, Table
from cheney.vision.track.tracks import Track, apart

ALL_LOST_SECONDS = 0.45
"""Seconds for which cards are believed in when no card that lay with them can be seen."""
_ADJACENT_DISTANCE = 1.3  # diagonals


@dataclass(frozen=True, slots=True)
class Belief:
    """One reading, together with what the tracks add to it."""

    table: Table
    """This reading, with each card named by all its evidence."""
    time: float
    faces: tuple[Sighting, ...]
    """The face-up cards that are believed to be there, seen in this reading or not."""
    complete: bool
    """The reading shows just those cards."""
    covered: bool
    """One of them has not been read since something was over it."""
    hidden: bool
    """Something is over one of them now."""
    missing_card_doubt: Doubt | None
    """Why there may be a card beside those in the reading."""
    tentative: bool
    """A card has been named that is not yet believed in."""
    resting_since: float
    """When a card in the reading last came, or moved other than with the rest."""
    together_since: float
    """When a card last came into the reading or left the table."""
    arrivals: tuple[float, ...]
    """When each card in the reading was first seen, unless all have been moved since."""
    departed_at: float
    """When a card was last found to have gone, with none put in its place."""

    @property
    def cards(self) -> Counter[AnyCard]:
        return Counter(seen.card for seen in self.faces if seen.card)

    @property
    def summary(self) -> Table:
        """The believed cards as a table. Unless the reading is complete, it is in doubt."""
        if self.complete:
            return self.table
        left = list(self.faces)
        listed = [seen for seen in self.table.sightings if seen.face_down or seen in left]
        for seen in (seen for seen in left if seen not in listed):
            listed.insert(min(range(len(listed) + 1), key=_detour(listed, seen)), seen)
        doubt = Doubt.COVERED if self.hidden else next(iter(self.table.doubts), Doubt.UNSURE)
        return Table(tuple(listed), (doubt,))


def belief_in(
    table: Table, found: list[Track], lost: list[Track], time: float, departed_at: float
) -> Belief:
    """Sum up the tracks that this reading found, and those that it missed but that may remain."""
    seen, unseen = _believed(found, lost, time)
    faces = _faces(table, seen + unseen)
    in_view = [face for face in table.sightings if not face.face_down]
    missing_card_doubts = (
        Doubt.OFF_PICTURE if track.out_of_frame else Doubt.COVERED if track.hidden else Doubt.UNREAD
        for track in lost
        if any(apart(track.place, face) < _ADJACENT_DISTANCE for face in in_view)
    )
    first_seen = tuple(sorted(track.first_seen_at for track in found))
    rearranged = all(track.arrived_at > first_seen[-1] for track in found)
    return Belief(
        table,
        time,
        faces,
        complete=Counter(face.card for face in faces) == Counter(face.card for face in in_view),
        covered=any(track.covered for track in seen + unseen),
        hidden=any(track.hidden for track in unseen),
        missing_card_doubt=next(missing_card_doubts, None),
        tentative=any(t.name and not (t.believed or t.out_of_frame) for t in found + lost),
        resting_since=max((track.resting_since for track in found), default=-math.inf),
        together_since=max((*first_seen, departed_at)),
        arrivals=() if rearranged else first_seen,
        departed_at=departed_at,
    )


def _believed(
    found: list[Track], lost: list[Track], time: float
) -> tuple[list[Track], list[Track]]:
    """Those of the found tracks, and of the lost ones, that count as cards on the table."""
    unseen = [
        track
        for track in lost
        if track.believed
        and track.name
        and (
            not track.covered
            or track.has_still_neighbour(found)
            or time - track.found_at < ALL_LOST_SECONDS
        )
    ]
    # A card that is half covered can pass for another: a ten for an ace.
    hidden = [track for track in unseen if track.hidden]
    seen = [
        track
        for track in found
        if track.believed
        and not any(
            other.found_at < track.first_seen_at and track.has_replaced(other) for other in hidden
        )
    ]
    names = {track.name for track in seen} - {JOKER}
    return seen, [track for track in unseen if track.name not in names]


def _faces(table: Table, tracks: list[Track]) -> tuple[Sighting, ...]:
    """A face for each track. Of two with one name, the less sure is unread."""
    shown = {seen.outline: seen for seen in table.sightings}
    faces: list[Sighting] = []
    for seen in sorted((track.sighting for track in tracks), key=lambda seen: -seen.confidence):
        if seen.card != JOKER and any(seen.card == face.card for face in faces):
            seen = replace(seen, card=None)
        in_table = shown.get(seen.outline)
        faces.append(in_table if in_table and in_table.card == seen.card else seen)
    return tuple(faces)


def _detour(line: list[Sighting], extra: Sighting) -> Callable[[int], float]:
    """How much longer a walk along the cards becomes if one more is put in at a place."""

    def detour(at: int) -> float:
        before, after = line[:at][-1:], line[at:][:1]
        direct = apart(before[0], after[0]) if before and after else 0
        return sum(apart(extra, seen) for seen in before + after) - direct

    return detour
