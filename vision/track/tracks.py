"""One face-up card, followed from frame to frame."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cheney.tricks.cards import JOKER, AnyCard
from cheney.vision.geometry import Vector
from cheney.vision.table import NAMED, SURE_HAND, Sighting
from cheney.vision.track.evidence import Evidence, odds_of
from cheney.vision.track.motion import Thumbnail

_MIN_READINGS = 3  # readings
_KEEP_NAME_CONFIDENCE = 0.6
_SAME_PLACE, _ELSEWHERE, _OVERLAPPING = 0.05, 0.2, 0.45  # of a card's diagonal

# Shares of a card's place in which the picture has changed.
_SLIGHT_CHANGE, _SOME_CHANGE, _LARGE_CHANGE = 0.02, 0.08, 0.3

# Seconds for which a card that is not found is remembered.
_MEMORY_IF_UNREAD, _MEMORY_IF_NAMED, _MAX_MEMORY, _MEMORY_IF_COVERED = 0.3, 0.8, 3.0, 15.0
_NAME_MEMORY_IF_COVERED = 4.0
_STILL_SECONDS = 0.5


class Track:
    """A card's evidence and its place, and what has become of it if it is not found."""

    def __init__(self, seen: Sighting, thumbnail: Thumbnail, time: float) -> None:
        self.first_seen_at = self.found_at = self.resting_since = self._read_at = self._clear_at = (
            time
        )
        self.arrived_at = time
        """When it came to this part of the table. Unlike `resting_since`, a nudge leaves it be."""
        self.evidence = Evidence()
        self.name: AnyCard | None = None
        self.place = seen
        """Where it is now, or where it should be."""
        self.found = 0
        """How many readings have had a face in its place."""
        self.missed = 0
        """How many readings in a row have not."""
        self.covered = False
        """Something has been over it since it was last read as itself."""
        self.hidden = False
        """Something is over it now."""
        self.out_of_frame = False
        """It has drifted out of the picture."""
        self._last = self._rest = self._arrival = seen, thumbnail
        self._clear, self._motion_at, self._most_changed = thumbnail, time, 0.0
        self.find(seen, thumbnail, time, motion=True)

    @property
    def believed(self) -> bool:
        return self.found >= _MIN_READINGS and not self.out_of_frame

    @property
    def sighting(self) -> Sighting:
        """The card as all its frames have shown it."""
        return replace(self.place, card=self.name, confidence=self.evidence.likeliest[1])

    def carry(self, thumbnail: Thumbnail) -> None:
        """Move its place with the drift."""
        self.place = thumbnail.carry(*self._last)

    def distance(self, seen: Sighting) -> float:
        """How far a face is from where this card drifted to, or from where it was."""
        return min(apart(seen, self.place), apart(seen, self._last[0]))

    def has_replaced(self, lost: "Track") -> bool:
        """Whether this card has come to lie where another was, since that was last found."""
        return self.arrived_at > lost.found_at and apart(self.place, lost.place) < _OVERLAPPING

    def continues(self, lost: "Track") -> bool:
        """Whether this is the same card, which got a second track while it was being moved."""
        return (
            self.believed
            and not self.covered
            and self.name == lost.name not in (None, JOKER)
            and self.first_seen_at >= lost.found_at
            and self.evidence.likeliest[1] >= SURE_HAND
        )

    def has_still_neighbour(self, others: Sequence["Track"]) -> bool:
        """Whether another card has lain still since this one was lost, so its place is known."""
        return any(other.resting_since <= self.found_at for other in others)

    def could_be_swapped(self, thumbnail: Thumbnail) -> bool:
        """Whether enough has been over it, since it was last read, to have changed it unseen."""
        return max(self._changed(thumbnail), self._most_changed) > _LARGE_CHANGE

    def find(self, seen: Sighting, thumbnail: Thumbnail, time: float, *, motion: bool) -> None:
        """Take a reading of it. `motion` says whether anything has moved near the cards."""
        odds = odds_of(seen)
        is_itself = odds.max() > 0.5 and self.evidence.odds[int(odds.argmax())] > 0.5
        in_doubt = bool(self.name) and not is_itself
        if in_doubt and time - self._read_at > _NAME_MEMORY_IF_COVERED:
            self.evidence, self.name, in_doubt = Evidence(), None, False
        swapped = in_doubt and self.could_be_swapped(thumbnail)
        self.covered = swapped or (
            in_doubt and (self.covered or self._changed(thumbnail) > _SLIGHT_CHANGE)
        )
        self._most_changed = float(swapped)
        if not swapped:
            fresh = thumbnail.differs_from(self._last[1])
            self.evidence = self.evidence.adding(seen, fresh=fresh)
            name, confidence = self.evidence.likeliest
            enough = _KEEP_NAME_CONFIDENCE if name == self.name else NAMED
            self.name = name if confidence >= enough else None
            self._note_movement(seen, thumbnail, time)
            self.place, self._last = seen, (seen, thumbnail)
        if not self.covered:
            self._read_at = time
        # An arm on its way in must not become part of the picture that covers are judged against.
        if motion:
            self._motion_at = time
        elif time - self._motion_at >= _STILL_SECONDS and not self.covered:
            self._clear, self._clear_at = thumbnail, time
        self.found, self.missed, self.found_at = self.found + 1, 0, time
        self.hidden = self.out_of_frame = False

    def miss(
        self,
        thumbnail: Thumbnail,
        time: float,
        cards: Sequence[Sighting],
        seen: Sequence[Sighting],
        bare: Thumbnail | None,
    ) -> bool:
        """Take a reading without it, and say whether it may still be there.

        Where the picture is as it was, the reading is at fault, and the card is remembered for
        about as long as it has been known. Where it has changed, the card is covered or gone:
        gone for certain if its place looks as it did on the `bare` table.
        """
        self.missed += 1
        unseen = time - self.found_at
        was_carried = self.resting_since < self.found_at and thumbnail.has_drifted_from(
            self._last[1]
        )
        if was_carried and not thumbnail.holds(middle(self.place)):
            self.out_of_frame, self.hidden, self.missed = True, False, 0
            return self.found >= _MIN_READINGS and unseen < _MEMORY_IF_COVERED
        if self.out_of_frame:  # its place has come back into the picture without it
            return self.missed < _MIN_READINGS
        changed = self._changed(thumbnail)
        self._most_changed = max(self._most_changed, changed)
        self.covered |= changed > _SLIGHT_CHANGE
        if self.covered:
            is_bare = (
                bare
                and changed > _LARGE_CHANGE
                and thumbnail.changed_share(bare, self.place) < _SOME_CHANGE
            )
            self.hidden = not is_bare and thumbnail.hides(self.place, self._clear, cards, seen)
            if self.hidden and self.believed and self.name:
                return unseen < _MEMORY_IF_COVERED
            if not self.hidden and self._most_changed > _LARGE_CHANGE and changed > _SOME_CHANGE:
                return self.missed < 2 and self.believed
        memory = (
            (_MEMORY_IF_NAMED if self.name else _MEMORY_IF_UNREAD)
            + self.found_at
            - self.first_seen_at
        )
        return unseen < min(memory, _MAX_MEMORY) or (self.believed and self.missed < _MIN_READINGS)

    def _changed(self, thumbnail: Thumbnail) -> float:
        """How much of its place has changed since it was last found.

        A hand can cover most of a card while an index still shows. So a card that has lain still
        is also compared with the last picture in which nothing was near it.
        """
        changed = thumbnail.changed_share(self._last[1], self.place)
        if self.resting_since > self._clear_at:
            return changed
        return max(changed, thumbnail.changed_share(self._clear, self.place))

    def _note_movement(self, seen: Sighting, thumbnail: Thumbnail, time: float) -> None:
        """It has moved if it is found away from its place of rest, and the pixels bear that out."""
        motion = thumbnail.changed_share(self._last[1], seen) > _SLIGHT_CHANGE
        if motion or self.distance(seen) > _ELSEWHERE:
            if apart(seen, thumbnail.carry(*self._rest)) > _SAME_PLACE:
                self._rest, self.resting_since = (seen, thumbnail), time
            if apart(seen, thumbnail.carry(*self._arrival)) > _ELSEWHERE:
                self._arrival, self.arrived_at = (seen, thumbnail), time


def middle(seen: Sighting) -> Vector:
    return np.asarray(np.mean(seen.outline, axis=0))


def diagonal(seen: Sighting) -> float:
    return max(math.dist(seen.outline[0], seen.outline[2]), 1)


def apart(one: Sighting, other: Sighting) -> float:
    """The distance between two cards, in diagonals."""
    # Covering part of a card can shift either its anchor or its outline, but seldom both.
    across, down = (
        sum(a[axis] - b[axis] for a, b in zip(one.outline, other.outline, strict=True)) / 4
        for axis in (0, 1)
    )
    return min(math.hypot(across, down), math.dist(one.anchor, other.anchor)) / diagonal(other)
