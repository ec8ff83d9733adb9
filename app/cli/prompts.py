"""Asking the user something in the terminal."""

import sys
from collections.abc import Callable
from typing import TypeVar

from cheney.cli.output import complain
from cheney.tricks.errors import CheneyError

T = TypeVar("T")


def ask(prompt: str, parse: Callable[[str], T]) -> T | None:
    """Ask until `parse` takes the answer; None at the end of input.

    The prompt goes to standard error, which leaves standard output to the answers.
    """
    while True:
        print(prompt, end="", file=sys.stderr, flush=True)
        line = sys.stdin.readline()
        if not line:
            print(file=sys.stderr)
            return None
        try:
            return parse(line.strip())
        except CheneyError as error:
            complain(error)
