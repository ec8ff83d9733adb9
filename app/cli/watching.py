"""The options and the waiting that the commands with a camera share.

OpenCV is imported only once a source is opened, since typed rehearsal has these options too.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from cheney.cli.output import complain
from cheney.round import Handling
from cheney.storage.settings import saved_handling
from cheney.vision.table import Seat, View

if TYPE_CHECKING:
    from cheney.camera.live import Live
    from cheney.pipeline import Seating
    from cheney.round import Round
    from cheney.vision.sources.shots import Source
    from cheney.vision.track.settle import Reader
    from cheney.web.server import Server

_AS_IT_COMES = View()
_PHONE = "phone"
"""The key of the calibration of a browser's camera on another device."""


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


def view_from(options: argparse.Namespace, default: View = _AS_IT_COMES) -> View:
    """The view that the options give, completed from a default."""
    mirrored = default.mirrored if options.mirrored is None else options.mirrored
    return View(Seat(options.seat or default.seat), mirrored)


def file_seating(path: Path, options: argparse.Namespace) -> Seating:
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


def live_from(options: argparse.Namespace, recogniser: Reader, round: Round) -> Live:
    """Open the source that the options name. It is read once the result is entered."""
    from cheney.camera.live import Live
    from cheney.camera.recorded import RecordedLive
    from cheney.demo.performance import Demo
    from cheney.pipeline import Pipeline
    from cheney.storage.seating import camera_key, keeping, seating_for, seating_of
    from cheney.vision.sources.browser import BrowserCamera
    from cheney.vision.sources.opening import open_source

    source: Source
    seat, handling = options.seat and Seat(options.seat), handling_from(options)
    key = camera_key(options.source)
    if options.source == BrowserCamera.name:
        source, key = BrowserCamera(), _PHONE if options.lan else key
        seating = seating_of(key).overridden(seat, options.mirrored)
    else:
        is_demo = options.source == Demo.name
        source = Demo(repeat=not options.once) if is_demo else open_source(options.source)
        handling = Handling.TABLE if is_demo and not options.handling else handling
        seating = seating_for(options.source, seat, options.mirrored)
    pipeline = Pipeline(recogniser, round, seating, handling)
    if options.record is None:
        live = Live(source, pipeline)
    else:
        live = recorded = RecordedLive(source, pipeline, options.record, complain)
        print(f"Recording to {recorded.folder}", file=sys.stderr, flush=True)
    live.subscribe(keeping(key, complain))
    return live


@contextmanager
def camera_page(
    server: Server, live: Live | None, options: argparse.Namespace
) -> Iterator[dict[str, str]]:
    """Serve the camera's page if the source is a browser, and give its part of the first line."""
    import segno

    from cheney.vision.sources.browser import BrowserCamera
    from cheney.web.camera import receiving
    from cheney.web.network import open_in_browser

    if live is None or not isinstance(live.source, BrowserCamera):
        yield {}
        return
    with receiving(server, live.source, phones=options.lan) as address:
        if not options.json:
            print(f"Camera:    {address}")
            if options.lan and sys.stdout.isatty():
                segno.make_qr(address).terminal(compact=True)
        if not (options.lan or options.no_browser):
            open_in_browser(address)
        yield {"camera": address}


def running(live: Live, options: argparse.Namespace) -> bool:
    """Whether the command should go on."""
    return not live.failed and not (options.once and live.ended)


def until_stopped(live: Live, options: argparse.Namespace) -> None:
    """Wait for Ctrl-C or SIGTERM, or with `--once` for the source's end."""
    from cheney.vision.sources.systems import idle

    with suppress(KeyboardInterrupt):
        while running(live, options):
            idle(0.1)
