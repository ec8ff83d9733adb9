"""Running cheney's commands inside the test process."""

import io
import json
import shlex
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from unittest.mock import patch

from cheney.cli.main import main


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    def refused(self, words):
        """Whether it ended as bad input should: status 2, and one line that holds these words."""
        return (self.status, self.out, self.err.count("\n")) == (2, "", 1) and words in self.err


def cheney(line, *more, typing=""):
    """Run a command line; `more` are further arguments, such as paths, that are not split."""
    out, err = io.StringIO(), io.StringIO()
    with (
        redirect_stdout(out),
        redirect_stderr(err),
        patch.object(sys, "stdin", io.StringIO(typing)),
    ):
        status = main([*shlex.split(line), *map(str, more)])
    return Ran(status, out.getvalue(), err.getvalue())
