"""Play the magician: name the card that a row signals. An impossible row exits with 1."""

import argparse

from cheney.cli.output import print_answer
from cheney.cli.trick_options import name_default_convention, trick_from
from cheney.cli.typed import add_typed_arguments
from cheney.tricks.errors import ImpossibleRowError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_typed_arguments(parser, "the row from left to right, with `down` for a face-down card")


def run(options: argparse.Namespace) -> int:
    trick = trick_from(options)
    row = trick.parse(options.cards)
    try:
        reading = trick.reveal(row)
    except ImpossibleRowError as error:
        fields = {"act": "magician", "hidden": None, "reason": str(error)}
        print_answer(options, fields, str(error), trick.explain_row(row))
        name_default_convention(options)
        return 1
    print_answer(options, reading.as_json(), str(reading), trick.explain(reading))
    name_default_convention(options)
    return 0
