"""Simulate the 16-card folding trick, from the shuffle to the last pile.

The audience's choices are given, asked for, or drawn at random.
"""

import argparse
from collections.abc import Callable
from pathlib import Path
from random import Random, randrange
from typing import TypeVar

from cheney.api.typed import check_grid
from cheney.cli.output import add_json_option, print_answer, print_json
from cheney.cli.prompts import ask
from cheney.cli.trick_options import add_explain_option, add_group_option, group_from
from cheney.render import folding_pictures
from cheney.storage.outputs import FOLDING_PAGE, write_output
from cheney.tricks.errors import FoldingError
from cheney.tricks.folding.figures import figures
from cheney.tricks.folding.grid import CELLS, Group, explain_judgement
from cheney.tricks.folding.pile import Fold, fold_cells, open_folds, parse_flips, parse_folds
from cheney.tricks.folding.simulation import Simulation, parse_order, simulate
from cheney.tricks.notation import spell

T = TypeVar("T")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_group_option(parser)
    parser.add_argument("--pile", metavar="CARDS", help="the 16 cards after the shuffle, top first")
    parser.add_argument(
        "--pairs", metavar="CHOICES", help="eight of flip and as-is, or their initials: FAAFFAFA"
    )
    parser.add_argument(
        "--folds", metavar="EDGES", help="top, bottom, left and right, or their initials: TLTLTL"
    )
    parser.add_argument("--ask", action="store_true", help="ask for the choices that are not given")
    parser.add_argument("--seed", type=int, help="repeat the same shuffle and choices")
    add_explain_option(parser)
    parser.add_argument(
        "--page", type=Path, metavar="FILE", help="write the explanation as an HTML page"
    )
    parser.add_argument(
        "--check",
        nargs="+",
        metavar="GRID",
        help="instead, check 16 typed cells in quotes; a second grid has the rows turned",
    )
    add_json_option(parser)


def run(options: argparse.Namespace) -> int:
    group = group_from(options)
    if options.check:
        return _check(options, group)
    if options.page and options.page.suffix.lower() not in (".html", ".htm"):
        raise FoldingError(f"{options.page} is no name for a page. End it in .html.")
    order = None if options.pile is None else parse_order(options.pile, group)
    flips = None if options.pairs is None else parse_flips(options.pairs)
    folds = None if options.folds is None else parse_folds(options.folds)
    if options.ask and flips is None:
        flips = [_ask_one(f"Pair {n} of 8, as-is or flip? ", parse_flips) for n in range(1, 9)]
    if options.ask:
        folds = _ask_folds(folds or [])
    seed = randrange(1_000_000) if options.seed is None else options.seed
    simulation = simulate(Random(seed), group, order, flips, folds)
    steps = figures(simulation)
    if options.page:
        from cheney.rehearse.folding_page import folding_page  # the rest does without Jinja

        write_output(options.page, FOLDING_PAGE, folding_page(steps))
    if options.json:
        why = {"explanation": [step.text for step in steps]} if options.explain else {}
        print_json({**simulation.as_json(), "seed": seed, **why})
        return 0
    if options.explain:
        print(folding_pictures.TEXT_KEY, *map(folding_pictures.as_text, steps), sep="\n\n")
    print(_summary(simulation, seed))
    return 0


def _check(options: argparse.Namespace, group: Group) -> int:
    grids = options.check if len(options.check) <= 2 else [options.check]  # or left unquoted
    judgement = check_grid(*grids, group=group)
    why = explain_judgement(judgement, group)
    print_answer(options, judgement.as_json(), f"{judgement.chart}\n{judgement}", why)
    return 0 if judgement.consistent else 1


def _ask_one(prompt: str, parse: Callable[[str], list[T]]) -> T:
    def one(text: str) -> list[T]:
        if len(choices := parse(text)) != 1:
            raise FoldingError("Give one choice at a time.")
        return choices

    if (answer := ask(prompt, one)) is None:
        raise FoldingError("The input ended before the trick did. Give --pairs and --folds.")
    return answer[0]


def _ask_folds(folds: list[Fold]) -> list[Fold]:
    def possible(text: str) -> list[Fold]:
        fold_cells(CELLS, [*folds, *parse_folds(text)])
        return parse_folds(text)

    while options := open_folds(fold_cells(CELLS, folds)):
        edges = ", ".join(str(fold) for fold in options if fold.lines == 1)
        folds.append(_ask_one(f"Fold which edge ({edges})? ", possible))
    return folds


def _summary(run: Simulation, seed: int) -> str:
    rows = ("".join(f"{run.grid[r, c][0]!s:<7}" for c in range(4)).rstrip() for r in range(4))
    hold = "Turn the pile over and spread it" if run.turn_over else "Spread the pile as it lies"
    lines = {
        "Seed": f"{seed}. Piles are listed top first, and (9S) is face down.",
        "Shuffled": " ".join(map(str, run.shuffled)),
        "Dealt": " ".join(map(str, run.dealt)),
        "Pairs": " ".join("flip" if flip else "as-is" for flip in run.flips),
        "Grid": f"\n{'':<11}".join(rows),
        "Folds": " ".join(map(str, run.folds)),
        "Last pile": " ".join(map(str, run.pile)),
    }
    table = "".join(f"{name:<11}{text}\n" for name, text in lines.items())
    return f"{table}{hold}. Face up: {spell(run.showing)}."
