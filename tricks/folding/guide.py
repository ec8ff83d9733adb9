"""Leading a performer through the folding trick, one choice at a time."""

from dataclasses import dataclass, replace

from cheney.tricks.errors import FoldingError
from cheney.tricks.folding.grid import ACES, CELLS, Cell, Group, Judgement, mark_of, name_group
from cheney.tricks.folding.pile import Fold, fold_cells, open_folds, parse_folds, shape_of

_BEFORE_FOLDS = ("shuffle", "deal", "pairs", "snake")


@dataclass(frozen=True, slots=True)
class Guide:
    """Where a performance stands. Every change gives a new guide."""

    group: Group = ACES
    done: int = 0
    """How many of the steps before the folds are done."""
    folds: tuple[Fold, ...] = ()
    mark: int = 0
    """The group's mark: 0 if the steps were followed, or what the camera saw."""
    untold: bool = False
    """The folding is finished, but not every fold was told."""

    @property
    def cells(self) -> set[Cell]:
        """The cells that hold a pile."""
        return fold_cells(CELLS, self.folds)

    @property
    def shape(self) -> tuple[int, int]:
        """How many rows and columns of piles are left."""
        return shape_of(self.cells)

    @property
    def step(self) -> str:
        """One of shuffle, deal, pairs, snake, fold and reveal."""
        if self.done < len(_BEFORE_FOLDS):
            return _BEFORE_FOLDS[self.done]
        return "reveal" if self.untold or len(self.cells) == 1 else "fold"

    @property
    def turn_over(self) -> bool | None:
        """Whether the last pile must be turned for the group to show; None if that is not known."""
        if self.step != "reveal" or self.untold:
            return None
        (cell,) = self.cells
        return mark_of(True, cell) != self.mark

    @property
    def title(self) -> str:
        """The step in a word or two."""
        if self.untold:
            return "Spread the pile"
        if self.step == "reveal":
            return "Turn the pile over" if self.turn_over else "Spread the pile as it lies"
        return f"Fold {len(self.folds) + 1}" if self.folds else self.step.capitalize()

    @property
    def instruction(self) -> str:
        """What to do now."""
        group, (rows, columns) = name_group(self.group), self.shape
        if self.untold:
            return f"Peek first. If {group} lie face down, turn the pile over."
        hold = "Turn the pile over and spread it" if self.turn_over else "Spread it as it lies"
        onward = "Go on until one is left."
        if rows * columns == 2:
            onward = "Leave the last pile where it lands, and take your hands away."
        return {
            "shuffle": f"Put {group} face up among {16 - len(self.group)} face-down cards. "
            "Shuffle, turning none.",
            "deal": "Deal the cards singly into a new pile, turning over every second one.",
            "pairs": "Take the top two cards together and ask: as is, or flip? "
            "Put them on a new pile. Do so eight times.",
            "snake": "Lay four rows of four from the top left, turning none: left to right, "
            "then right to left, and so on.",
            "fold": f"{rows} by {columns} piles are left. Let the audience choose an edge, and "
            f"turn each of its piles over onto its neighbour. {onward}",
            "reveal": f"{hold}: only {group} will be face up.",
        }[self.step]

    @property
    def choices(self) -> dict[str, str]:
        """What can be chosen now, with a label for each."""
        if self.untold:
            return {}
        if self.step in ("fold", "reveal"):
            return {str(fold): fold.words.capitalize() for fold in open_folds(self.cells)}
        return {"next": "Done"}

    def choose(self, choice: str) -> "Guide":
        """Take one of the `choices`."""
        if choice not in self.choices:
            possible = ", ".join(self.choices) or "nothing, as the trick is over"
            raise FoldingError(f"{choice[:20]!r} is not a choice now. Choose {possible}.")
        if self.step == "fold":
            return replace(self, folds=(*self.folds, *parse_folds(choice)))
        return replace(self, done=self.done + 1)

    def onward(self) -> "Guide":
        """Take the next step, or finish the folding without being told the folds."""
        return replace(self, untold=True) if self.step == "fold" else self.choose("next")

    def back(self) -> "Guide":
        """Undo the last choice."""
        if self.untold:
            return replace(self, untold=False)
        if self.folds:
            return replace(self, folds=self.folds[:-1])
        return Guide(self.group, max(self.done - 1, 0))

    def told(self, folds: tuple[Fold, ...], one_pile: bool) -> "Guide":
        """Take the camera's word for the folds. Where it missed the last, a tap for it stands."""
        is_short = one_pile and len(fold_cells(CELLS, folds)) > 1
        if is_short and self.folds[: len(folds)] == folds:
            return self
        return replace(self, done=len(_BEFORE_FOLDS), folds=folds, untold=False)

    def seen(self, judgement: Judgement) -> "Guide":
        """Go on to the folds once the camera finds the grid consistent."""
        if self.folds or self.untold or not judgement.consistent:
            return self
        mark = self.mark if judgement.mark is None else judgement.mark
        return replace(self, done=len(_BEFORE_FOLDS), mark=mark)
