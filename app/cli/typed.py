"""What the commands for typed cards share."""

import argparse

from cheney.cli.output import add_json_option
from cheney.cli.trick_options import add_explain_option, add_trick_options


def add_typed_arguments(parser: argparse.ArgumentParser, cards: str) -> None:
    """Add the cards, described as `cards`, and the options that go with them."""
    parser.add_argument("cards", nargs="+", metavar="CARD", help=cards)
    add_trick_options(parser)
    add_explain_option(parser)
    add_json_option(parser)
