"""Write a pocket crib of the trick, as a page to open in a browser and print."""

import argparse
from pathlib import Path

from cheney.cli.trick_options import add_convention_option, convention_from, convention_name
from cheney.rehearse.crib import crib
from cheney.storage.outputs import CRIB, write_output
from cheney.tricks.errors import CheneyError
from cheney.tricks.five_card.variants import VARIANTS, make_trick


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", type=Path, default=Path("crib.html"), help="default: crib.html"
    )
    add_convention_option(parser)
    parser.add_argument("--variant", default="classic", metavar="NAME", help=", ".join(VARIANTS))


def run(options: argparse.Namespace) -> int:
    if options.file.suffix.lower() not in (".html", ".htm"):
        raise CheneyError(f"The crib is a web page, so {options.file} should end in .html.")
    trick = make_trick(options.variant, convention_from(options))
    write_output(options.file, CRIB, crib(trick, convention_name(options)))
    print(f"Wrote {options.file}. Open it in a browser and print it at 100%.")
    return 0
