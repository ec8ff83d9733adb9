"""From readings and boxes to candidate cards: the indices of one card, with its face."""

import math
from dataclasses import dataclass, replace

from cheney.vision.assemble.corners import Corners, pair_corners
from cheney.vision.detect.locate import Box
from cheney.vision.detect.read import IndexReading
from cheney.vision.geometry import Shape, Vector, dot, share_bare
from cheney.vision.odds import likelihood

PLAINLY_THERE = 5.0
"""The log-odds from which an index is beyond doubt."""
SHARP = 0.997
"""Only a sharp index is read so surely."""
MIN_FACE_SCORE, MIN_FACE_SHOWING = 0.28, 0.25
"""A face with no index counts if the locator gives it this score, and this share of it shows."""
_MIN_PRESENCE, _MIN_ASPECT = -5.0, 0.42


@dataclass(frozen=True, eq=False)
class Candidate:
    """What may be a face-up card."""

    corners: Corners
    box: Box | None
    shape: Shape
    support: float
    """The log-odds that it is one."""
    odds: Vector
    """The probability of each of `CARDS`."""


@dataclass(frozen=True, eq=False)
class Proposal:
    """Everything that may be a card."""

    candidates: list[Candidate]
    boxes: list[Box]
    """All boxes, believed less where their size is not a card's."""
    has_plain_card: bool
    unsure: list[Candidate]
    """Those that their pips could settle."""
    blank: list[Shape]
    """Faces that show no plain index."""

    @property
    def to_read(self) -> list[Shape]:
        """The outlines that the reader should be shown whole."""
        return list(dict.fromkeys([each.shape for each in self.unsure] + self.blank))


def propose(readings: list[IndexReading], boxes: list[Box]) -> Proposal:
    """Pair the indices, and match them with the faces."""
    groups = pair_corners([r for r in _distinct(readings) if r.presence > _MIN_PRESENCE])
    heights = [group.shape.height for group in groups if group.presence > PLAINLY_THERE]
    boxes = [_of_size(box, heights) for box in boxes]
    faces = [box for box in boxes if not box.face_down]
    box_of = _match(groups, faces)
    candidates = [_candidate(group, box_of.get(group), heights) for group in groups]
    likely = [each for each in candidates if each.support > 0]
    plain = [each for each in likely if each.corners.presence > PLAINLY_THERE]
    taken, covered = [each.box for each in plain], [each.shape for each in plain]
    blank = [
        box.shape
        for box in faces
        if box.score > MIN_FACE_SCORE
        and box not in taken
        and share_showing(box.shape, covered) > MIN_FACE_SHOWING
    ]
    unsure = [each for each in likely if _needs_witness(each, likely)]
    return Proposal(candidates, boxes, bool(heights), unsure, blank)


def share_showing(shape: Shape, cards: list[Shape]) -> float:
    """The share of a shape that lies on none of the cards."""
    return share_bare(shape, cards, 0.04)


def _distinct(readings: list[IndexReading]) -> list[IndexReading]:
    """One reading for each index, where several were made of it."""
    kept: list[IndexReading] = []
    taken: list[tuple[complex, float]] = []
    for reading in sorted(readings, key=lambda r: -r.presence - 3 * r.sure):
        centre = reading.spot.centre
        if all(abs(centre - other) > reach for other, reach in taken):
            kept.append(reading)
            taken.append((centre, 0.33 * reading.spot.height))
    return kept


def _candidate(group: Corners, box: Box | None, heights: list[float]) -> Candidate:
    face = 4 * box.score - 1 if box else -1.5
    support = group.presence + face - 4 * (1 - _fit_of_size(group.shape, heights))
    return Candidate(group, box, _outline(group, box), support, group.odds)


def _needs_witness(candidate: Candidate, likely: list[Candidate]) -> bool:
    """Whether a card's pips could change what is made of it, and no other card lies over them."""
    if candidate.corners.agree(SHARP):
        return False
    others = [other.shape for other in likely if other is not candidate]
    return share_bare(candidate.shape, others) > 0.8


def _of_size(box: Box, heights: list[float]) -> Box:
    fit = _fit_of_size(box.shape, heights)
    return box if fit == 1 else replace(box, score=box.score * fit)


def _fit_of_size(shape: Shape, heights: list[float]) -> float:
    """1 for a shape like one of the cards, falling to 0 for a chip or a mat."""
    off = min((abs(math.log(shape.height / height)) for height in heights), default=0)
    off += max(math.log(_MIN_ASPECT * shape.height / shape.width), 0) * 2
    return min(max(1.5 - 2 * off, 0), 1)


def _match(groups: list[Corners], faces: list[Box]) -> dict[Corners, Box]:
    """Give each group of indices the face that it is printed on."""
    fits = [
        (overlap + 0.2 * box.score + 0.3 * likelihood(group.presence), g, b)
        for g, group in enumerate(groups)
        for b, box in enumerate(faces)
        if abs(group.shape.middle - box.shape.middle) < 0.45 * group.shape.height
        and (overlap := group.shape.overlap(box.shape)) > 0.45
    ]
    box_of: dict[Corners, Box] = {}
    for _, g, b in sorted(fits, reverse=True):
        if groups[g] not in box_of and faces[b] not in box_of.values():
            box_of[groups[g]] = faces[b]
    return box_of


def _outline(group: Corners, box: Box | None) -> Shape:
    """The box where it is clear and has the indices in it, else what the indices tell."""
    clear = box and box.score > 0.6 and abs(dot(box.shape.up, group.shape.up)) > 0.95
    if box and clear and all(box.shape.holds(r.spot.centre) for r in group.readings):
        return box.shape
    return group.shape
