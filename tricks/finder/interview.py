"""What a page needs to ask which convention is used: descriptions, and the finder's steps."""

from collections.abc import Callable
from random import Random

from cheney.tricks.errors import CheneyError
from cheney.tricks.finder.candidates import survivors
from cheney.tricks.finder.examples import Example
from cheney.tricks.finder.questions import next_question
from cheney.tricks.finder.search import find
from cheney.tricks.five_card.convention import Convention
from cheney.tricks.five_card.trick import ordinary
from cheney.tricks.notation import parse_cards, spell
from cheney.tricks.results import Json

# Each preset reads this row as another card, so it tests an answer.
_EXAMPLE_ROW = ordinary(parse_cards("3S 7H 7D AH"))


def described(convention: Convention) -> Json:
    """A convention in words, with a row and the card that it signals."""
    three = list(_EXAMPLE_ROW)
    base = three.pop(convention.base_slot(three) - 1)
    hidden = convention.count_from(base, convention.table.index(convention.pattern(three)) + 1)
    row = [str(card) for card in _EXAMPLE_ROW]
    return {"words": convention.in_words, "row": row, "hidden": str(hidden)}


def next_step(examples: list[Example], save: Callable[[Convention], str] | None) -> Json:
    """The next row to ask about, or the one convention that fits. `save` gives that a name."""
    if not survivors(examples):
        last = examples[-1]
        raise CheneyError(
            f"No system reads {spell(last.row)} as {last.hidden}, given the answers so far. "
            "Check this one, or go back."
        )
    if probe := next_question(examples, Random(len(examples))):
        return {"row": [str(card) for card in probe.row], "round": probe.round}
    convention = find(examples).convention
    assert convention is not None
    return {"found": described(convention), "name": save(convention) if save else None}
