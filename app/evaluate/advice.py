"""What to change: the likely cause of each miss, and the causes in order of harm."""

from dataclasses import dataclass, field
from enum import StrEnum
from itertools import pairwise

from cheney.camera.conditions import Condition, warnings
from cheney.evaluate.labels import Label
from cheney.evaluate.readings import Prediction
from cheney.evaluate.tally import Miss, Tally
from cheney.round import Declined, Outcome
from cheney.round.refusals import Refusal
from cheney.tricks.results import Json
from cheney.vision.table import ORDER_DOUBTS, Doubt, Order, Seat

_SET_THE_VIEW = "Above the dropped files, choose how they were taken."
_EXAMPLES = 3
_LEFT_TO_RIGHT = {Seat.BOTTOM: 1, Seat.TOP: -1, Seat.LEFT: 1j, Seat.RIGHT: -1j}
"""The way that a row runs in the picture, as x + iy, for a reader at each edge."""


class Cause(StrEnum):
    """Why cards were missed. Of two that did the same harm, the earlier is listed first."""

    SEAT = "seat"
    MIRRORING = "mirroring"
    SMALL_CARDS = "small cards"
    LOW_CAMERA = "low camera"
    LIGHT = "light"
    FOCUS = "focus"
    DECK = "deck"
    LAYOUT = "layout"


_MEASURED = {
    Condition.LOW: Cause.LOW_CAMERA,
    Condition.FAR: Cause.SMALL_CARDS,
    Condition.DARK: Cause.LIGHT,
    Condition.GLARE: Cause.LIGHT,
    Condition.GREY: Cause.LIGHT,
    Condition.BLURRED: Cause.FOCUS,
}


@dataclass(frozen=True, slots=True)
class Advice:
    """What to do about a cause, in words for a terminal and for the home page."""

    cause: Cause
    for_terminal: str
    for_page: str
    seat: Seat | None = None
    """The seat to read from, if that is the advice."""
    mirrored: bool | None = None
    """Whether to take the picture as mirrored, if that is the advice."""
    condition: Condition | None = None
    """The warning about the picture that this advice repeats."""


@dataclass(slots=True)
class Remedy:
    """One thing to change, and the misses that it would probably cure."""

    advice: Advice
    misses: int = 0
    wrong: int = 0
    """How many of the misses were wrong answers."""
    examples: list[str] = field(default_factory=list)

    @property
    def harm(self) -> str:
        """The misses, counted in words."""
        counts = {"wrong answer": self.wrong, "other miss": self.misses - self.wrong}
        plurals = {"wrong answer": "wrong answers", "other miss": "other misses"}
        words = [f"{n} {kind if n == 1 else plurals[kind]}" for kind, n in counts.items() if n]
        return " and ".join(words) if self.wrong else words[0].replace("other ", "")

    def as_json(self) -> Json:
        counts = {"misses": self.misses, "wrong": self.wrong}
        advice = {"cause": self.advice.cause, "advice": self.advice.for_terminal}
        return {**advice, **counts, "examples": self.examples}


class Remedies:
    """Gathers the causes of a run's misses."""

    def __init__(self) -> None:
        self._changes: dict[Advice, Remedy] = {}

    def add(self, label: Label, seen: Prediction, tally: Tally, where: str) -> None:
        """Count a judgement against its causes, if it is a miss."""
        if tally.miss in {None, Miss.BACKS}:
            return
        for advice in causes(label, seen):
            change = self._changes.setdefault(advice, Remedy(advice))
            change.misses += 1
            change.wrong += tally.wrong
            change.examples = [*change.examples, where][:_EXAMPLES]

    def ranked(self) -> list[Remedy]:
        """The most harmful first. A wrong answer outweighs any number of other misses."""
        return sorted(
            self._changes.values(),
            key=lambda each: (-each.wrong, -each.misses, list(Cause).index(each.advice.cause)),
        )


def for_page(outcome: Outcome) -> Outcome:
    """The outcome to show or draw on the home page: a refusal there names no flag."""
    if not isinstance(outcome, Declined):
        return outcome
    return Declined(Refusal.AGAINST_THE_RULES, text=outcome.on_page(_SET_THE_VIEW))


def causes(label: Label, seen: Prediction) -> list[Advice]:
    """The likely causes of one miss, each with its remedy."""
    doubts, view = seen.table.doubts, seen.view
    flipped = Doubt.MIRRORED in doubts or Doubt.NOT_MIRRORED in doubts
    found = []
    if (seat := _seat(label, seen, view.mirrored != flipped)) not in {None, view.seat}:
        why = f"The labelled rows run left to right from the {seat} edge of the picture"
        why = f"{why}, not from the {view.seat}."
        found.append(Advice(Cause.SEAT, f"Use --seat {seat}. {why}", why, seat=seat))
    if flipped and view.mirrored:
        why = "The picture is not mirrored."
        found.append(Advice(Cause.MIRRORING, f"Use --no-mirrored. {why}", why, mirrored=False))
    elif flipped:
        flag = "Use --mirrored, or turn off mirroring in the camera."
        found.append(Advice(Cause.MIRRORING, flag, "The picture is mirrored.", mirrored=True))
    elif not found or set(label.cards) != set(seen.table.cards):
        found.append(_picture_advice(label, seen))
    return found


def _seat(label: Label, seen: Prediction, mirrored: bool) -> Seat | None:
    """The edge from which the labelled row runs left to right, if that can be told."""
    middles = {
        face.card: sum(complex(-x if mirrored else x, y) for x, y in face.outline) / 4
        for face in seen.table.faces
    }
    row = [card for card in label.cards if card in middles]
    as_read = [face.card for face in seen.table.row or () if face.card in row]
    in_order = row == as_read and ORDER_DOUBTS.isdisjoint(seen.table.row_doubts)
    if not label.order or len(row) < 3 or (in_order and mirrored == seen.view.mirrored):
        return None
    if seen.table.order is Order.FAN:  # which is read by its pivot, from any seat
        return None
    run = middles[row[-1]] - middles[row[0]]
    seat = max(Seat, key=lambda seat: (run / _LEFT_TO_RIGHT[seat]).real)
    steps = ((middles[after] - middles[card]) / run for card, after in pairwise(row))
    return seat if run and all(step.real > 0 for step in steps) else None


def _picture_advice(label: Label, seen: Prediction) -> Advice:
    """The first cause that applies, since low, small or dark cards also measure as blurred."""
    table = seen.table
    doubted = {Doubt.TOO_LOW: Condition.LOW, Doubt.TOO_FAR: Condition.FAR}
    measured = {*warnings(seen.frame, table), *map(doubted.get, table.doubts)}
    for warning, cause in _MEASURED.items():
        if warning in measured:
            return Advice(cause, warning, warning, condition=warning)
    if label.cards and not table.faces and not table.unread:
        closer = "No card was found. Move the camera closer, and check its focus."
        return _plain(Cause.SMALL_CARDS, closer)
    if table.unread or Doubt.UNSURE in table.doubts or set(table.cards) - set(label.cards):
        teach = (
            "The pictures are good, yet cards are misread. "
            "Check those labels, and teach cheney this deck"
        )
        return Advice(Cause.DECK, f"{teach} with: cheney learn NAME", f"{teach} on the home page.")
    if set(label.cards) == set(table.cards) and isinstance(seen.outcome, Declined):
        return Advice(Cause.LAYOUT, seen.outcome.reason, for_page(seen.outcome).headline)
    spread = "Spread the cards so that a corner of each shows, and check those labels."
    return _plain(Cause.LAYOUT, spread)


def _plain(cause: Cause, sentence: str) -> Advice:
    return Advice(cause, sentence, sentence)
