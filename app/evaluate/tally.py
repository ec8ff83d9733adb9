"""Judging one reading against its label, and adding the judgements up into figures."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum

from cheney.evaluate.intervals import Proportion
from cheney.evaluate.labels import Label
from cheney.round import Assist, Check, Declined, Folding, Outcome
from cheney.tricks.cards import JOKER, AnyCard, Piece
from cheney.tricks.errors import TrickError
from cheney.tricks.five_card.trick import Trick
from cheney.tricks.five_card.variants import CLASSIC
from cheney.vision.table import Table

SHARES = ("recall", "precision", "exact", "right", "backs")
"""The figures that are a part of a whole."""
_NOTHING = Proportion()


class Miss(StrEnum):
    """What can go wrong with a reading, the worst first."""

    WRONG_ANSWER = "wrong answer"
    MISREAD = "misread"
    DECLINED = "declined"
    BACKS = "backs miscounted"


@dataclass(frozen=True, slots=True)
class Tally:
    """The counts behind the figures. Tallies add up, and `Tally()` is that of nothing."""

    recall: Proportion = _NOTHING
    """Cards read right, of the cards present."""
    precision: Proportion = _NOTHING
    """Cards read right, of the cards reported."""
    exact: Proportion = _NOTHING
    """Photos with every card right and none extra."""
    right: Proportion = _NOTHING
    """Tricks answered correctly, of the photos of five cards or of a possible row of four."""
    backs: Proportion = _NOTHING
    """Photos whose backs were counted right, of those that have any."""
    wrong: int = 0
    """Answers that are not the right one for the cards there."""

    def __add__(self, other: "Tally") -> "Tally":
        shares = {name: share + other.shares[name] for name, share in self.shares.items()}
        return Tally(**shares, wrong=self.wrong + other.wrong)

    @property
    def shares(self) -> dict[str, Proportion]:
        return {name: getattr(self, name) for name in SHARES}

    @property
    def photos(self) -> int:
        return self.exact.whole

    @property
    def miss(self) -> Miss | None:
        """The worst thing that happened. None if nothing went wrong."""
        if self.wrong:
            return Miss.WRONG_ANSWER
        shares = {Miss.MISREAD: self.exact, Miss.DECLINED: self.right, Miss.BACKS: self.backs}
        return next((kind for kind, share in shares.items() if share.part < share.whole), None)

    def figures(self) -> dict[str, float | None]:
        """The figures, to four places. A share of nothing is None."""
        shares = {
            name: None if share.value is None else round(share.value, 4)
            for name, share in self.shares.items()
        }
        counts = {"photos": self.photos, "tricks": self.right.whole, "wrong": self.wrong}
        order = "photos", "recall", "precision", "exact", "tricks", "right", "wrong", "backs"
        return {name: {**shares, **counts}[name] for name in order}

    def intervals(self) -> dict[str, tuple[float, float] | None]:
        """A 95% interval for each share, and for the wrong answers as a share of the photos."""
        wrong = Proportion.of_photos(min(self.wrong, self.photos), self.photos)
        shares = self.shares | {"wrong_share": wrong}
        return {name: share.interval() for name, share in shares.items()}


def judge(label: Label, table: Table, outcome: Outcome, trick: Trick = CLASSIC) -> Tally:
    """The tally of one photo. `trick` is the classic trick, in the convention that answered."""
    truth, read = label.cards, table.cards
    found = len(set(truth) & set(read))
    exact = _same(truth, read)
    is_row = label.order and _signalled(truth, trick) is not None
    is_trick = JOKER not in truth and (len(truth) == trick.hand_size or is_row)
    right = is_right(label, table, outcome)
    # Cards labelled as scattered may lie nearly in a row, in an order that no label gives.
    unjudged = exact and len(truth) == trick.row_size and not label.order and label.layout != "grid"
    return Tally(
        recall=Proportion.of_one_photo(found, len(truth)),
        precision=Proportion.of_one_photo(found, len(read)),
        exact=Proportion.of_one_photo(exact, 1),
        right=Proportion.of_one_photo(is_trick and right, is_trick),
        backs=Proportion.of_one_photo(table.face_down == label.backs, 1)
        if label.backs
        else _NOTHING,
        wrong=int(not (isinstance(outcome, Declined) or right or unjudged)),
    )


def is_right(label: Label, table: Table, outcome: Outcome) -> bool:
    """Whether an answer was given, and it is a right one for the cards that the label lists."""
    truth = label.cards
    if isinstance(outcome, Folding):
        return label.layout == "folding" and _same(truth, table.cards)
    if isinstance(outcome, Declined) or JOKER in truth:
        return False
    if isinstance(outcome, Assist):
        layout = outcome.layout
        whole = _same((*layout.cards, layout.hidden), truth)
        return whole and _signalled(layout.cards, outcome.trick) == layout.hidden
    if isinstance(outcome, Check):
        return outcome.verdict.row == truth
    return _signalled(truth, outcome.trick) == outcome.reading.hidden


def _same(one: tuple[Piece, ...], other: tuple[AnyCard, ...]) -> bool:
    return Counter(one) == Counter(other)


def _signalled(row: tuple[Piece, ...], trick: Trick) -> Piece | None:
    try:
        return trick.reveal(row).hidden
    except TrickError:
        return None
