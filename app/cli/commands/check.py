"""Grade a row against the card that was hidden. A wrong row exits with 1."""

import argparse

from cheney.cli.output import print_answer
from cheney.cli.trick_options import name_default_convention, trick_from
from cheney.cli.typed import add_typed_arguments
from cheney.tricks.notation import spell


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_typed_arguments(parser, "the row from left to right, with `down` for a face-down card")
    parser.add_argument("--hidden", required=True, metavar="CARD", help="the card that was hidden")
    parser.add_argument(
        "--hand", metavar="CARDS", help="all that was dealt, to mend a row with face-down cards"
    )


def run(options: argparse.Namespace) -> int:
    trick = trick_from(options)
    hand = None if options.hand is None else trick.parse(options.hand)
    verdict = trick.check(trick.parse(options.cards), trick.parse_one(options.hidden), hand)
    lines = [str(verdict), *verdict.explanation]
    if verdict.fix and verdict.swaps and not verdict.fix.signal:  # the remedy names only the moves
        lines[2] += f" The row is then {spell(verdict.fix.row)}."
    print_answer(options, verdict.as_json(), "\n".join(lines), trick.explain_row(verdict.row))
    name_default_convention(options)
    return 0 if verdict.correct else 1
