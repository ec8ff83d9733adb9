"""Open the home page, where the camera and the trick are chosen and every use is a click."""

import argparse
import signal
from contextlib import ExitStack, suppress
from dataclasses import replace

from cheney.cli.output import add_json_option, print_json
from cheney.home.choices import load_choices
from cheney.home.page import HOME, HomePage
from cheney.storage.pairing import served_home, serving_home
from cheney.web.network import add_server_options, open_in_browser
from cheney.web.server import Server


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_json_option(parser)
    add_server_options(parser)


def run(options: argparse.Namespace) -> int:
    # A second double click shows the page that is running, which has the camera.
    plain = not (options.port is not None or options.lan or options.json or options.no_browser)
    if plain and (address := served_home()):
        print(f"cheney is running already, at {address}")
        open_in_browser(address).join(timeout=10)
        return 0
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is signal.SIG_DFL:
        signal.signal(signal.SIGHUP, signal.default_int_handler)  # the launcher's window was closed
    choices = load_choices()
    choices = replace(choices, lan=choices.lan or options.lan)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        server = stack.enter_context(Server(options.port, choices.lan))
        page = HomePage(server, choices)
        stack.enter_context(serving_home(server.url(HOME)))
        _announce(server.url(HOME), options)
        page.run()
    return 0


def _announce(address: str, options: argparse.Namespace) -> None:
    if options.json:
        print_json({"home": address})
    else:
        print(f"cheney is at {address}\nLeave this window open. Ctrl-C ends it.", flush=True)
    if not options.no_browser:
        open_in_browser(address)
