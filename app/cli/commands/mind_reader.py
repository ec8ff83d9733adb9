"""Write one page on which a spectator taps four cards, and is told the fifth.

It needs no network and no laptop: copy it to any phone, and open it in a browser.
"""

import argparse
from pathlib import Path

from cheney.cli.trick_options import add_convention_option, convention_from
from cheney.mind_reader.page import mind_reader
from cheney.storage.outputs import MIND_READER, write_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("mind-reader.html"),
        metavar="FILE",
        help="default: mind-reader.html",
    )
    add_convention_option(parser)


def run(options: argparse.Namespace) -> int:
    write_output(options.output, MIND_READER, mind_reader(convention_from(options)))
    rename = "" if options.output.suffix.lower() in (".html", ".htm") else " under a name in .html"
    print(f"Wrote {options.output}. Copy it to a phone{rename}, and open it in a browser.")
    return 0
