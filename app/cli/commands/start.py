"""Open the home page, where the camera and the trick are chosen and every use is a click."""

import argparse
from contextlib import ExitStack, suppress
from dataclasses import replace

from cheney.cli.output import add_json_option
from cheney.cli.serving import announce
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
    choices = load_choices()
    choices = replace(choices, lan=choices.lan or options.lan)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        server = stack.enter_context(Server(options.port, choices.lan))
        page = HomePage(server, choices)
        address = server.url(HOME)
        stack.enter_context(serving_home(address))
        lines = [f"cheney is at {address}", "Leave this window open. Ctrl-C ends it."]
        announce(options, {"home": address}, lines)
        page.run()
    return 0
