"""Printing for programs and for people."""

import argparse
import json
import sys
from collections.abc import Iterable, Mapping, Sequence

from cheney.tricks.errors import CheneyError
from cheney.vision.sources.inputs import printable


def add_json_option(parser: argparse.ArgumentParser, default: object = False) -> None:
    """Add `--json`."""
    parser.add_argument(
        "--json", action="store_true", default=default, help="print one JSON object a line"
    )


def print_json(fields: Mapping[str, object]) -> None:
    """Print one object on one line, at once. It is ASCII, so any console can take it."""
    sys.stdout.write(json.dumps(fields) + "\n")
    sys.stdout.flush()


def print_answer(
    options: argparse.Namespace, fields: Mapping[str, object], text: str, why: Sequence[str]
) -> None:
    """Print an answer as `--json` and `--explain` ask."""
    if options.json:
        print_json({**fields, "explanation": list(why)} if options.explain else fields)
        return
    print(text)
    if options.explain:
        for number, step in enumerate(why, 1):
            print(f"  {number}. {step}")


def complain(problem: object) -> None:
    """Print one line on standard error, whatever characters the user's text brought into it."""
    print(f"cheney: {printable(problem)}", file=sys.stderr, flush=True)


class Faults:
    """Prints each error that leaves out one input, so that the command can go on to the next."""

    def __init__(self) -> None:
        self.status = 0
        """The exit status: 2 once there has been an error."""

    def report(self, error: CheneyError) -> None:
        complain(error)
        self.status = 2


def print_table(rows: Iterable[Sequence[str]], align: str) -> None:
    """Print plain columns, never wrapped or cut. `align` has an `l` or an `r` for each."""
    from rich.console import Console  # only now, so that typed commands start quickly
    from rich.table import Column, Table

    columns = (Column(justify="right" if side == "r" else "left") for side in align)
    table = Table.grid(*columns, padding=(0, 2))
    for row in rows:
        table.add_row(*row)
    for line in Console(width=10_000, markup=False, emoji=False).render_lines(table, pad=False):
        print("".join(part.text for part in line).rstrip())
