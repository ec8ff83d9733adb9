"""Matching each reading's faces to the cards that are being followed."""

import math
from dataclasses import replace

from cheney.tricks.cards import JOKER, AnyCard
from cheney.vision.table import CAMERA_DOUBTS, SURE_HAND, Doubt, Sighting, Table
from cheney.vision.track.belief import ALL_LOST_SECONDS, Belief, belief_in
from cheney.vision.track.motion import Thumbnail
from cheney.vision.track.states import map_cards
from cheney.vision.track.tracks import Track, apart

_SAME_NAME_AGREEMENT = 0.3
"""The agreement above which a face is taken for a card, wherever it lies."""
_IN_PLACE_DISTANCE, _NEAR_DISTANCE = 0.08, 0.3  # diagonals
_FORGET_SECONDS = 2.0  # seconds
_SCENE_CUT_SHARE = 0.5
"""When this much of the picture changes at once and cards are in view, it shows another table."""


class CardTracker:
    """Keeps a track for each face. A card counts after three readings, and survives misses."""

    def __init__(self) -> None:
        self._tracks: list[Track] = []
        self._last: Thumbnail | None = None
        self._bare: Thumbnail | None = None
        """The table as it last looked, at rest, with no card on it."""
        self._departed_at = -math.inf
        self._lifted: dict[AnyCard, tuple[float, float]] = {}  # when each came, and when it went

    @property
    def places(self) -> list[Sighting]:
        """Where every card that may be there was, at the last reading."""
        return [track.place for track in self._tracks if not track.out_of_frame]

    @property
    def resting(self) -> list[tuple[Sighting, float]]:
        """Each named card that is believed to be there, and since when it has lain in its place."""
        return [(t.sighting, t.resting_since) for t in self._tracks if t.believed and t.name]

    def take(
        self, table: Table, thumbnail: Thumbnail, time: float, *, motion: bool, in_turn: bool
    ) -> Belief:
        """Match the next reading. `motion` says whether anything has moved near the cards.

        When cards come `in_turn`, one that is out of sight is forgotten once a newer has come.
        """
        if not (table.sightings or self._tracks or (motion and self._bare)):
            self._bare = thumbnail
        faces = [seen for seen in table.sightings if not seen.face_down]
        for track in self._tracks:
            track.carry(thumbnail)
        pairs, cards = self._match(faces, thumbnail), self.places
        lost = [track for track in self._tracks if track not in pairs.values()]
        known = [seen for seen in table.sightings if seen.card or seen.face_down]
        blurred = table.unread > len(table.faces)  # such a frame cannot show that a card has gone
        last, self._last = self._last, thumbnail
        if (
            lost
            and last
            and not blurred
            and known
            and thumbnail.changed_beyond(last, cards) > _SCENE_CUT_SHARE
        ):
            lost = []
        lost = [
            track
            for track in lost
            if track.miss(thumbnail, time, cards, known, self._bare)
            or (blurred and track.believed and time - track.found_at < ALL_LOST_SECONDS)
        ]
        for number, seen in enumerate(faces):
            if number in pairs:
                pairs[number].find(seen, thumbnail, time, motion=motion)
            else:
                pairs[number] = Track(seen, thumbnail, time)
        found = [pairs[number] for number in range(len(faces))]
        lost = [track for track in lost if _is_remembered(track, found, time)]
        if in_turn:
            newest = max(
                (t.first_seen_at for t in found if t.believed and t.name), default=-math.inf
            )
            lost = [track for track in lost if track.name and track.first_seen_at >= newest]
        self._note_departures(found, lost, known, time)
        self._tracks = found + lost

        named = _named(faces, found)
        if table.doubts or any(
            seen.card != new.card or new.confidence < min(seen.confidence, 0.99)
            for seen, new in zip(faces, named, strict=True)
        ):
            table = _renamed(table, dict(zip(faces, named, strict=True)))
        return belief_in(table, found, lost, time, self._departed_at)

    def _note_departures(
        self, found: list[Track], lost: list[Track], seen: list[Sighting], time: float
    ) -> None:
        """Note the cards that have gone. One that is soon put back among the rest is not new."""
        for track in self._tracks:
            if track.believed and track.name and track not in found + lost:
                self._lifted[track.name] = track.first_seen_at, time
                if all(apart(other, track.place) > _NEAR_DISTANCE for other in seen):
                    self._departed_at = time
        for track in found:
            if track.name and track.name in self._lifted:
                first_seen_at, gone_at = self._lifted.pop(track.name)
                if time - gone_at < _FORGET_SECONDS and any(
                    t.first_seen_at < gone_at for t in found
                ):
                    track.first_seen_at = first_seen_at

    def _match(self, faces: list[Sighting], thumbnail: Thumbnail) -> dict[int, Track]:
        """Pair faces with tracks: by name wherever they lie, since a deck has no two alike.

        Those that are left pair by place, unless a card may have been swapped for another.
        """
        fits = []
        for order, track in enumerate(self._tracks):
            for number, seen in enumerate(faces):
                agreement, distance = track.evidence.agreement(seen), track.distance(seen)
                if track.hidden and distance > _NEAR_DISTANCE and self._is_taken(seen, thumbnail):
                    continue  # a card that lies untouched has been misread as the hidden one
                if agreement > _SAME_NAME_AGREEMENT:
                    fits.append((distance / (1 + distance) - 1 - agreement, number, order))
                elif seen.card is None or track.name is None:
                    if distance < _NEAR_DISTANCE:
                        fits.append((distance, number, order))
                elif distance < _IN_PLACE_DISTANCE and not track.could_be_swapped(thumbnail):
                    fits.append((distance, number, order))
        pairs: dict[int, Track] = {}
        for _, number, order in sorted(fits):
            if number not in pairs and self._tracks[order] not in pairs.values():
                pairs[number] = self._tracks[order]
        return pairs

    def _is_taken(self, seen: Sighting, thumbnail: Thumbnail) -> bool:
        return any(
            track.distance(seen) < _IN_PLACE_DISTANCE and not track.could_be_swapped(thumbnail)
            for track in self._tracks
        )


def _is_remembered(lost: Track, found: list[Track], time: float) -> bool:
    """Whether the cards in view leave room for one that was not found."""
    if any(track.continues(lost) for track in found):
        return False
    replaced = any(track.believed and track.has_replaced(lost) for track in found)
    if replaced and lost.missed > 1 and not lost.hidden:
        return False
    return lost.has_still_neighbour(found) or time - lost.found_at < _FORGET_SECONDS


def _named(faces: list[Sighting], tracks: list[Track]) -> list[Sighting]:
    """Each face under its track's name. A track never overrules a frame that is sure."""
    named = []
    for seen, track in zip(faces, tracks, strict=True):
        pooled = track.sighting
        rivals = (t for t in tracks if t is not track and t.name == track.name != JOKER)
        contradicted = seen.card not in (None, track.name) and seen.confidence >= pooled.confidence
        if track.covered or contradicted or (track.name and any(rivals)):
            named.append(seen)
        else:
            named.append(replace(seen, card=pooled.card, confidence=pooled.confidence))
    return named


def _renamed(table: Table, named: dict[Sighting, Sighting]) -> Table:
    """The table under the pooled names, with the doubts that follow from those names."""
    table = map_cards(table, lambda seen: named.get(seen, seen))
    holds = {
        Doubt.TWICE: Doubt.TWICE in table.doubts and table.unread > 0,
        Doubt.UNREAD: table.unread > 0,
        Doubt.UNSURE: math.prod(seen.confidence for seen in table.faces) < SURE_HAND,
    }
    if table.sightings and not any(holds.values()):
        holds |= dict.fromkeys(CAMERA_DOUBTS, False)
    kept = [doubt for doubt in table.doubts if holds.get(doubt, True)]
    new = [doubt for doubt, applies in holds.items() if applies and doubt not in kept]
    return replace(table, doubts=(*kept, *new))
