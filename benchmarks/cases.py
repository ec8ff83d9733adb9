"""A picture together with the way to judge a reading of it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from cheney.evaluate.labels import Label
from cheney.evaluate.tally import judge
from cheney.round import answer
from cheney.vision.table import Frame, Table

Verdict = Literal["right", "declined", "wrong"]


@dataclass(frozen=True)
class Case:
    """One picture of any benchmark."""

    picture: Frame
    verdict: Callable[[Table], Verdict]


def is_fanned_hand(label: Label) -> bool:
    """Whether the photo shows a fan of four or five."""
    return label.layout == "fan" and len(label.cards) in (4, 5)


def is_disordered(label: Label, table: Table) -> bool:
    """Whether the labelled cards were read as a row, in another order."""
    return bool(table.row) and set(table.cards) == set(label.cards) and table.cards != label.cards


def photo_case(label: Label, picture: Frame) -> Case:
    """A real photo. A miscount is as bad as a refusal, and a fan out of order is wrong."""

    def verdict(table: Table) -> Verdict:
        tally = judge(label, table, answer(table))
        phantom = label.backs == 0 and table.face_down
        if tally.wrong or (is_fanned_hand(label) and is_disordered(label, table)):
            return "wrong"
        return "declined" if tally.miss or phantom else "right"

    return Case(picture, verdict)
