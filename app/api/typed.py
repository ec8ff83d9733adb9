"""The public functions for cards that are typed as on the command line, or are `Card`s."""

from collections.abc import Iterable
from pathlib import Path
from random import Random
from typing import Unpack

from cheney.api.arguments import Rules, checked
from cheney.tricks import notation
from cheney.tricks.cards import AnyCard
from cheney.tricks.finder.examples import parse_example
from cheney.tricks.finder.search import Finding, find
from cheney.tricks.five_card.convention import DEFAULT, Convention
from cheney.tricks.five_card.trick import Trick
from cheney.tricks.five_card.variants import make_trick
from cheney.tricks.folding.grid import ACES, Judgement, judge, judge_both, parse_grid, parse_group
from cheney.tricks.folding.pile import parse_flips, parse_folds
from cheney.tricks.folding.simulation import Simulation, parse_order, simulate
from cheney.tricks.notation import Typed
from cheney.tricks.results import Layout, Reading, Verdict


def trick_for(
    variant: str = "classic",
    convention: Convention | str | Path = DEFAULT,
    round: int = 1,
    signal: str | None = None,
    deck_size: int | None = None,
) -> Trick:
    """The trick that `Rules` describe."""
    if not isinstance(convention, Convention):
        from cheney.storage.conventions import load_convention  # a browser has no storage

        convention = load_convention(convention)
    return make_trick(variant, convention, round, signal, deck_size)


@checked
def hide(hand: Typed, *, hidden: object = None, **rules: Unpack[Rules]) -> Layout:
    """Choose the card to hide and the row. `hidden` asks for one card in particular."""
    trick = trick_for(**rules)
    return trick.hide(trick.parse(hand), None if hidden is None else trick.parse_one(hidden))


@checked
def reveal(row: Typed, **rules: Unpack[Rules]) -> Reading:
    """Name the card that a row signals, or raise `ImpossibleRowError`."""
    trick = trick_for(**rules)
    return trick.reveal(trick.parse(row))


@checked
def check(
    row: Typed, hidden: object, *, hand: Typed | None = None, **rules: Unpack[Rules]
) -> Verdict:
    """Grade a row. `hand` lets a row with face-down cards be mended too."""
    trick = trick_for(**rules)
    dealt = None if hand is None else trick.parse(hand)
    return trick.check(trick.parse(row), trick.parse_one(hidden), dealt)


@checked
def explain_hide(hand: Typed, *, hidden: object = None, **rules: Unpack[Rules]) -> list[str]:
    """The assistant's reasoning, step by step."""
    return trick_for(**rules).explain_hiding(hide(hand, hidden=hidden, **rules))


@checked
def explain_reveal(row: Typed, **rules: Unpack[Rules]) -> list[str]:
    """The magician's reasoning, step by step."""
    return trick_for(**rules).explain(reveal(row, **rules))


@checked
def find_convention(examples: Iterable[str]) -> Finding:
    """Work out a convention from examples such as `3S KD 7C AH = 9S`."""
    lines = examples.splitlines() if isinstance(examples, str) else examples
    return find([parse_example(line) for line in lines if line.strip()])


@checked
def fold(
    *,
    group: Typed = ACES,
    pile: Typed | None = None,
    pairs: str | None = None,
    folds: str | None = None,
    seed: int | None = None,
) -> Simulation:
    """Simulate the folding trick. Whatever is not given is drawn at random."""
    chosen = parse_group(group)
    return simulate(
        Random(seed),
        chosen,
        None if pile is None else parse_order(pile, chosen),
        None if pairs is None else parse_flips(pairs),
        None if folds is None else parse_folds(folds),
    )


@checked
def check_grid(first: Typed, second: Typed | None = None, *, group: Typed = ACES) -> Judgement:
    """Judge 16 cells; `second` is the grid after each row was turned end over end."""
    if second is None:
        return judge(parse_grid(first), parse_group(group))
    return judge_both(parse_grid(first), parse_grid(second), parse_group(group))


@checked
def parse_cards(typed: Typed, repeats: bool = False) -> tuple[AnyCard, ...]:
    """Read any number of cards. A repeated one is an error unless `repeats` allows it."""
    return notation.parse_cards(typed, repeats)
