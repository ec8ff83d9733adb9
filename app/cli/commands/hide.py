"""Play the assistant: choose the card to hide, and the row that signals it."""

import argparse

from cheney.cli.output import print_answer
from cheney.cli.trick_options import name_default_convention, trick_from
from cheney.cli.typed import add_typed_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_typed_arguments(parser, "the hand, such as 3S 9S AH 7C KD")
    parser.add_argument(
        "--hidden", metavar="CARD", help="the card to hide, such as the spectator's choice"
    )


def run(options: argparse.Namespace) -> int:
    trick = trick_from(options)
    hidden = None if options.hidden is None else trick.parse_one(options.hidden)
    layout = trick.hide(trick.parse(options.cards), hidden)
    print_answer(options, layout.as_json(), str(layout), trick.explain_hiding(layout))
    name_default_convention(options)
    return 0
