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


def photo_case(label: Label, picture: Frame) -> Case:
    """A real photo. A miscount of its faces or its backs is as bad as a refusal."""

    def verdict(table: Table) -> Verdict:
        tally = judge(label, table, answer(table))
        phantom = label.backs == 0 and table.face_down
        return "wrong" if tally.wrong else "declined" if tally.miss or phantom else "right"

    return Case(picture, verdict)
