"""Running the examples in the manual."""

import doctest
import re
from pathlib import Path

from tests.commands import cheney

DOCS = Path(__file__).resolve().parents[1] / "docs"
README = DOCS.parent / "README.md"


def console_examples(page):
    """Each `$ cheney …` line in a page's console blocks, and the output under it."""
    text = page.read_text(encoding="utf-8")
    blocks = re.findall(r"^```console\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    examples = (part for block in blocks for part in re.split(r"(?m)^\$ cheney ", block)[1:])
    return [tuple(example.split("\n", 1)) for example in examples]


def assert_examples_hold(page):
    """Run a page's examples in order. `...` in the output stands for any text."""
    examples = console_examples(page)
    assert examples
    for line, shown in examples:
        ran = cheney(line)
        printed = ran.out + ran.err
        if not doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS):
            assert printed == shown, line
