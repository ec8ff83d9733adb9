"""Perform with a camera: a private page for the performer and a page for the audience.

With --window, the overlay is shown in a plain window instead, and q ends it.
"""

import argparse
from contextlib import AbstractContextManager, ExitStack, suppress
from functools import partial
from pathlib import Path

from cheney.camera.live import Live
from cheney.camera.overlay import overlay_of
from cheney.camera.window import Window, require_display
from cheney.cli.lines import print_line
from cheney.cli.output import add_json_option, complain
from cheney.cli.recognition import add_recognition_options, recogniser_from
from cheney.cli.serving import announce, camera_page, live_from, running, until_stopped
from cheney.cli.trick_options import add_act_options, name_default_convention, round_from
from cheney.cli.watching import add_source_options
from cheney.perform.show import AUDIENCE, PERFORMER, performing
from cheney.pipeline import Snapshot
from cheney.round import Act
from cheney.storage.conventions import default_name
from cheney.web.network import add_server_options
from cheney.web.server import Server


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_options(parser)
    parser.add_argument(
        "--window",
        action="store_true",
        help="show the overlay in a window; pages are then served only with --port or --lan",
    )
    add_json_option(parser)
    add_act_options(parser)
    add_recognition_options(parser)
    add_server_options(parser)
    parser.set_defaults(act=None)  # the lines then play any act, and the page opens on a routine


def run(options: argparse.Namespace) -> int:
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        round = round_from(argparse.Namespace(**vars(options) | {"act": options.act or Act.AUTO}))
        if options.window:
            require_display()
        live = live_from(options, recogniser_from(options), round)
        pages = not options.window or options.port is not None or options.lan
        pages = pages or options.source == "browser"
        if pages:
            server = stack.enter_context(Server(options.port, options.lan))
            stack.enter_context(_show(options, server, live))
            camera = stack.enter_context(camera_page(server, live, options))
            _announce(server, camera, options)
        name_default_convention(options)
        # While there is an audience's page, this terminal may be on the projector too.
        printing = options.json or not pages
        live.subscribe(partial(_report, options, live.source.name, printing))
        stack.enter_context(live)
        if options.window:
            _run_window(live, options)
        else:
            until_stopped(live, options)
    return 0


def _show(options: argparse.Namespace, server: Server, live: Live) -> AbstractContextManager[None]:
    name, is_demo = Path(options.convention or default_name()).stem, options.source == "demo"
    # The demo deals all five in view, which is the secret partner's routine.
    act = Act(options.act) if options.act else Act.ASSISTANT if is_demo else None
    return performing(server, live, act, convention=name, asks=not (options.convention or is_demo))


def _report(options: argparse.Namespace, source: str, printing: bool, snapshot: Snapshot) -> None:
    if snapshot.line and snapshot.trouble:
        complain(snapshot.trouble)
    if snapshot.line and printing and (options.json or not snapshot.trouble):
        print_line(options, source, snapshot.line)


def _announce(server: Server, camera: dict[str, str], options: argparse.Namespace) -> None:
    addresses = {"performer": server.url(PERFORMER), "audience": server.url(AUDIENCE)}
    if options.lan:
        addresses["phone"] = server.phone_url(PERFORMER)
    lines = [f"{page.capitalize() + ':':10} {address}" for page, address in addresses.items()]
    announce(options, addresses | camera, [*lines, "Ctrl-C ends the show."], not options.window)


def _run_window(live: Live, options: argparse.Namespace) -> None:
    shot = drawn = None
    with Window() as window:
        while running(live, options) and not window.dismissed():
            shot, snapshot = live.next_shot(shot, timeout=0.05) or shot, live.snapshot
            if shot and drawn != (shot, snapshot):
                drawn = shot, snapshot
                window.show(overlay_of(snapshot, shot.frame, longest=1280))
