"""The audience's view of the table: one photograph of the row, and of nothing around it."""

import base64
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from cheney.pipeline import Snapshot
from cheney.round import Declined
from cheney.round.deal import Entry, is_clear
from cheney.round.deciding import row_of
from cheney.round.events import Intake
from cheney.tricks.cards import DOWN
from cheney.vision.table import Frame, Row

_LONGEST_SIDE = 1100
_MARGIN = 0.09  # of a card's shorter side


@dataclass(frozen=True, eq=False)
class RowPhoto:
    """A frame, and where a row's cards lie in it."""

    frame: Frame
    slots: Row
    mirrored: bool = False

    @property
    def row(self) -> tuple[Entry, ...]:
        """What the row shows."""
        return tuple(seen.card or DOWN for seen in self.slots)

    @cached_property
    def picture(self) -> Frame:
        """The cards, turned to read from left to right. All else is transparent and black."""
        outlines = np.array([seen.outline for seen in self.slots], np.float32)
        edges = np.linalg.norm(outlines - np.roll(outlines, 1, axis=1), axis=2)
        margin = max(1, round(_MARGIN * float(np.median(edges.min(axis=1)))))
        mask = np.zeros(self.frame.shape[:2], np.uint8)
        for outline in outlines.round().astype(np.int32):
            cv2.fillConvexPoly(mask, outline, 255)
            cv2.polylines(mask, [outline], True, 255, margin)
        x, y, width, height = cv2.boundingRect(mask)
        top, left = max(0, y - margin), max(0, x - margin)
        crop = np.s_[top : y + height + margin, left : x + width + margin]
        alpha = np.asarray(cv2.blur(mask[crop], (margin // 2 + 1,) * 2), np.uint8)
        cut = np.dstack([np.where(alpha[..., None] > 0, self.frame[crop], 0), alpha])
        across, down = outlines[-1].mean(axis=0) - outlines[0].mean(axis=0)
        bearing = np.arctan2(down, -across if self.mirrored else across)
        cut = np.rot90(cut[:, ::-1] if self.mirrored else cut, round(bearing / (np.pi / 2)))
        scale = min(1.0, _LONGEST_SIDE / max(cut.shape))
        upright = np.ascontiguousarray(cut, np.uint8)
        return np.asarray(cv2.resize(upright, None, None, scale, scale, cv2.INTER_AREA), np.uint8)

    @cached_property
    def uri(self) -> str:
        """The picture as a data URI."""
        webp = cv2.imencode(".webp", self.picture, [cv2.IMWRITE_WEBP_QUALITY, 85])[1]
        return f"data:image/webp;base64,{base64.b64encode(webp.tobytes()).decode()}"


def photo_of(snapshot: Snapshot, earlier: RowPhoto | None) -> RowPhoto | None:
    """The newest frame that shows the certain row and no other face. None if no row is certain."""
    round, shot, table = snapshot.round, snapshot.read_from, snapshot.current
    if not (round.can_lock and round.intake is Intake.TABLE and shot):
        return None
    certain = round.cards.deal.table
    slots = row_of(certain, round.trick)
    if isinstance(slots, Declined) or not is_clear(table) or {*table.cards} != {*certain.cards}:
        return earlier
    return RowPhoto(shot.frame, slots, snapshot.view.mirrored)
