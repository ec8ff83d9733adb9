"""Write one page on which a spectator taps four cards, and is told the fifth.

It needs no network and no laptop: copy it to any phone, and open it in a browser.
"""

import argparse
from pathlib import Path

from cheney.cli.trick_options import add_convention_option, convention_from
from cheney.mind_reader.page import mind_reader
from cheney.storage.conventions import default_name, is_chosen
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
    known = options.convention is not None or is_chosen()
    page = mind_reader(convention_from(options) if known else None)
    write_output(options.output, MIND_READER, page)
    rename = "" if options.output.suffix.lower() in (".html", ".htm") else " under a name in .html"
    print(f"Wrote {options.output}. Copy it to a phone{rename}, and open it in a browser.")
    if known:
        print(f"Convention: {options.convention or default_name()}.")
    else:
        print("It first asks which convention you use. Answer before a spectator sees it.")
    return 0
