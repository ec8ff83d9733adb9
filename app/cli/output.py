"""Printing for programs and for people."""

import argparse
import json
import sys
from collections.abc import Mapping, Sequence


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
    line = "".join(c if c.isprintable() else " " for c in str(problem))
    print(f"cheney: {line}", file=sys.stderr, flush=True)
