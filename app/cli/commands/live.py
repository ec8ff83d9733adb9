"""Perform with a camera: a private page for the performer and a page for the audience.

With --window, the overlay is shown in a plain window instead, and q ends it.
"""

import argparse
from contextlib import AbstractContextManager, ExitStack, suppress
from pathlib import Path

from cheney.camera.live import Live, Status
from cheney.camera.window import Window, require_display
from cheney.cli.lines import print_line
from cheney.cli.output import add_json_option, complain, print_json
from cheney.cli.recognition import add_recognition_options, recogniser_from
from cheney.cli.seating import remembered_view
from cheney.cli.trick_options import add_act_options, round_from
from cheney.cli.watching import add_source_options, camera_page, live_from, running, until_stopped
from cheney.perform.show import AUDIENCE, PERFORMER, performing
from cheney.pipeline import SetTrick
from cheney.render.overlay import draw_overlay
from cheney.round import Act, Round
from cheney.round.commentary import Commentary
from cheney.storage.conventions import default_name
from cheney.vision.table import Table
from cheney.web.network import add_server_options, open_in_browser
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
        round = round_of_the_lines(options)
        if options.window:
            require_display()
        hand_size = round.trick.hand_size
        live = live_from(options, recogniser_from(options), remembered_view(options), hand_size)
        pages = not options.window or options.port is not None or options.lan
        pages = pages or options.source == "browser"
        if pages:
            server = stack.enter_context(Server(options.port, options.lan))
            stack.enter_context(show_from(options, server, live, round))
            camera = stack.enter_context(camera_page(server, live, options))
            _announce(server.url(PERFORMER), server.url(AUDIENCE), camera, options)
        # While there is an audience's page, this terminal may be on the projector too.
        reporter = _Reporter(live, Commentary(round), options, printing=options.json or not pages)
        stack.enter_context(live)
        if options.window:
            _run_window(live, reporter, options)
        else:
            until_stopped(live, options)
    return 0


def round_of_the_lines(options: argparse.Namespace) -> Round:
    """The round that the terminal and the window follow."""
    return round_from(argparse.Namespace(**vars(options) | {"act": options.act or Act.AUTO}))


def show_from(
    options: argparse.Namespace, server: Server, live: Live, round: Round
) -> AbstractContextManager[None]:
    """The show that the options describe."""
    name = Path(options.convention or default_name()).stem
    # The demo deals all five in view, which is the secret partner's routine.
    act = round.act if options.act else Act.ASSISTANT if options.source == "demo" else None
    asks = not (options.convention or options.source == "demo")
    live.send(SetTrick(round.trick))
    return performing(server, live, act, convention=name, asks=asks)


class _Reporter:
    """Prints each new state, and keeps what the window should show."""

    def __init__(
        self, live: Live, commentary: Commentary, options: argparse.Namespace, printing: bool
    ) -> None:
        self.to_draw = commentary.to_draw(Table())
        self._time = 0.0
        self._source, self._commentary = live.source.name, commentary
        self._options, self._printing = options, printing
        live.subscribe(self._hear)

    def _hear(self, status: Status) -> None:
        self._time = status.shot.time if status.shot else self._time
        remark = self._commentary.hear(status.settled, status.issued, self._time, status.trouble)
        if remark and status.trouble:
            complain(status.trouble)
        if remark and self._printing and (self._options.json or not status.trouble):
            print_line(self._options, self._source, remark)
        self.to_draw = self._commentary.to_draw(status.current)


def _announce(
    performer: str, audience: str, camera: dict[str, str], options: argparse.Namespace
) -> None:
    if options.json:
        print_json({"performer": performer, "audience": audience, **camera})
    else:
        print(f"Performer: {performer}\nAudience:  {audience}\nCtrl-C ends the show.", flush=True)
    if not (options.no_browser or options.window):
        open_in_browser(performer)


def _run_window(live: Live, reporter: _Reporter, options: argparse.Namespace) -> None:
    shot = drawn = None
    with Window() as window:
        while running(live, options) and not window.dismissed():
            shot = live.next_shot(shot, timeout=0.05) or shot
            if shot and drawn != (shot, reporter.to_draw):
                drawn = shot, reporter.to_draw
                window.show(draw_overlay(shot.frame, *drawn[1], live.view, longest=1280))
