"""What the commands that run a camera or serve pages share: opening, announcing and waiting."""

import argparse
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

import segno

from cheney.camera.live import Live
from cheney.camera.recorded import RecordedLive
from cheney.cli.output import complain, print_json
from cheney.cli.watching import handling_from
from cheney.demo.performance import Demo
from cheney.pipeline import Pipeline
from cheney.round import Handling, Round
from cheney.storage.seating import camera_key, keeping, seating_for, seating_of
from cheney.vision.sources.browser import BrowserCamera
from cheney.vision.sources.opening import open_source
from cheney.vision.sources.shots import Source
from cheney.vision.sources.systems import idle
from cheney.vision.table import Seat
from cheney.vision.track.settle import Reader
from cheney.web.camera import receiving
from cheney.web.network import open_in_browser
from cheney.web.server import Server

_PHONE = "phone"
"""The key of the calibration of a browser's camera on another device."""


def live_from(options: argparse.Namespace, recogniser: Reader, round: Round) -> Live:
    """Open the source that the options name. It is read once the result is entered."""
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


def announce(
    options: argparse.Namespace,
    addresses: Mapping[str, str],
    lines: Sequence[str],
    browse: bool = True,
) -> None:
    """Print the pages' addresses as JSON, or else `lines`, and open the first in a browser."""
    if options.json:
        print_json(addresses)
    else:
        print(*lines, sep="\n", flush=True)
    if browse and not options.no_browser:
        open_in_browser(next(iter(addresses.values())))


def running(live: Live, options: argparse.Namespace) -> bool:
    """Whether the command should go on."""
    return not live.failed and not (options.once and live.ended)


def until_stopped(live: Live | None, options: argparse.Namespace) -> None:
    """Wait for Ctrl-C or SIGTERM, or with `--once` for the source's end."""
    with suppress(KeyboardInterrupt):
        while live is None or running(live, options):
            idle(0.1)
