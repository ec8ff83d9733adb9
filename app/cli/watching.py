"""The options that say where pictures come from, and how the cards in them are seen and shown.

Nothing here imports OpenCV until it is called, since typed rehearsal has these options too.
"""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from cheney.round import Handling
from cheney.storage.settings import saved_handling
from cheney.vision.table import Seat, View

if TYPE_CHECKING:
    from cheney.pipeline import Seating


def add_view_options(parser: argparse.ArgumentParser) -> None:
    """Add `--seat` and `--mirrored`. Each is None unless it is given."""
    parser.add_argument(
        "--seat",
        type=str.lower,
        choices=[seat.value for seat in Seat],
        help="the edge of the picture at which the row's reader sits (default: as the row was "
        "dealt or the camera calibrated; for a file, bottom)",
    )
    parser.add_argument(
        "--mirrored",
        action=argparse.BooleanOptionalAction,
        help="the picture is flipped left to right",
    )


def view_from(options: argparse.Namespace) -> View:
    """The view that the options give. By default: from the bottom edge, and not mirrored."""
    return View(Seat(options.seat or Seat.BOTTOM), bool(options.mirrored))


def file_seating(path: Path, options: argparse.Namespace) -> "Seating":
    """How to read a picture or a video: by the options, or else as its recording states."""
    from cheney.storage.recording import recorded_seating

    return recorded_seating(path, options.seat and Seat(options.seat), options.mirrored)


def add_handling_option(parser: argparse.ArgumentParser) -> None:
    """Add `--handling`. It is None unless it is given."""
    parser.add_argument(
        "--handling",
        type=str.lower,
        choices=[handling.value for handling in Handling],
        help="table: the cards lie together; in-turn: they are shown or piled one at a time "
        "(default: as last chosen on a page, else table)",
    )


def handling_from(options: argparse.Namespace) -> Handling:
    """The handling that was asked for, or the one that is remembered."""
    return Handling(options.handling) if options.handling else saved_handling()


def add_source_options(parser: argparse.ArgumentParser) -> None:
    """Add `--source`, `--once`, `--record`, `--handling` and the view's options."""
    parser.add_argument(
        "--source",
        default="0",
        metavar="N|NAME|URL|FILE|demo|browser",
        help="a camera (see: cheney cameras), a stream, a video, drawn cards, or a browser's "
        "camera, which with --lan can be a phone's (default: 0)",
    )
    add_view_options(parser)
    add_handling_option(parser)
    parser.add_argument("--once", action="store_true", help="end when a file or the demo ends")
    parser.add_argument(
        "--record",
        nargs="?",
        type=Path,
        const=Path("recordings"),
        metavar="FOLDER",
        help="save the raw picture and what was read, under FOLDER (default: recordings)",
    )
