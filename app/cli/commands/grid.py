"""Check the folding trick's grid in one picture, or name every card and the repair from two.

Between the two pictures, turn each row end over end. A grid that is not consistent exits with 1.
"""

import argparse
from pathlib import Path

from cheney.cli.lines import print_line
from cheney.cli.output import add_json_option
from cheney.cli.recognition import add_recognition_options, recogniser_from
from cheney.cli.trick_options import add_explain_option, add_group_option, group_from
from cheney.cli.watching import add_view_options, view_from
from cheney.pipeline import Line
from cheney.render.overlay import draw_overlay
from cheney.render.overlay.files import OverlayFolder
from cheney.round import Act, Folding, Outcome, answer
from cheney.vision.sources.inputs import Input
from cheney.vision.sources.pictures import load_picture


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", type=Path, metavar="PICTURE", help="the grid as it was dealt")
    parser.add_argument(
        "second", nargs="?", type=Path, metavar="SECOND", help="the grid with its rows turned"
    )
    parser.add_argument(
        "--overlay", type=Path, metavar="FOLDER", help="write the marked pictures in FOLDER"
    )
    add_group_option(parser)
    add_explain_option(parser)
    add_json_option(parser)
    add_view_options(parser)
    add_recognition_options(parser)


def run(options: argparse.Namespace) -> int:
    group, view, recogniser = group_from(options), view_from(options), recogniser_from(options)
    paths = filter(None, (options.first, options.second))
    inputs = [Input(path=path, relative=Path(path.name), is_video=False) for path in paths]
    overlays = OverlayFolder(options.overlay, inputs) if options.overlay else None

    def look(found: Input, earlier: Folding | None) -> Outcome:
        frame = load_picture(found.path)
        table = recogniser.see(frame, view)
        outcome = answer(table, act=Act.FOLDING, group=group, earlier=earlier)
        print_line(options, str(found.path), Line(table, outcome))
        if overlays:
            overlays.save(found, draw_overlay(frame, table, outcome, view))
        if isinstance(outcome, Folding) and outcome.judgement.cards and not options.json:
            print(outcome.judgement.chart)
        return outcome

    earlier = None
    for found in inputs:
        outcome = look(found, earlier)
        if not isinstance(outcome, Folding):
            return 0  # an honest "I cannot tell"; a second picture is no use without the first
        earlier = outcome
    return 0 if earlier and earlier.judgement.consistent else 1
