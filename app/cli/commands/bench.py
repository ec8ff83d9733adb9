"""Time each step of reading a picture on this machine. Decoding is left out, and no reading is
helped by an earlier one."""

import argparse
from itertools import islice
from pathlib import Path
from statistics import median

from cheney.cli.output import Faults, add_json_option, print_json, print_table
from cheney.cli.recognition import add_recognition_options, recogniser_from
from cheney.cli.watching import add_view_options, view_from
from cheney.evaluate.timing import step_times
from cheney.tricks.errors import CheneyError
from cheney.vision.recogniser import Recogniser
from cheney.vision.sources.inputs import Input, find_inputs
from cheney.vision.sources.pictures import load_picture
from cheney.vision.sources.videos import Video
from cheney.vision.table import View

_REPEATS, _VIDEO_FRAMES = 3, 30


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The pictures, and how they are read."""
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="pictures or videos")
    add_recognition_options(parser)
    add_view_options(parser)
    add_json_option(parser)


def run(options: argparse.Namespace) -> int:
    """Print the median of each step."""
    recogniser = recogniser_from(options)
    faults = Faults()
    pictures: list[dict[str, float]] = []
    for found in find_inputs(options.paths, faults.report):
        try:
            pictures += _timed(found, recogniser, view_from(options))
        except CheneyError as fault:
            faults.report(fault)
    if pictures:
        medians = _medians(pictures)
        if options.json:
            steps = {f"{step}_ms": round(time, 2) for step, time in medians.items()}
            print_json({"pictures": len(pictures), **steps})
        else:
            print(f"Median of {len(pictures)} pictures:")
            print_table(([step, f"{time:.1f} ms"] for step, time in medians.items()), "lr")
    return faults.status


def _timed(found: Input, recogniser: Recogniser, view: View) -> list[dict[str, float]]:
    if found.is_video:
        shots = islice(Video(found.path).shots(), _VIDEO_FRAMES)
        return [step_times(recogniser, shot.frame, view) for shot in shots]
    frame = load_picture(found.path)
    return [_medians([step_times(recogniser, frame, view) for _ in range(_REPEATS)])]


def _medians(times: list[dict[str, float]]) -> dict[str, float]:
    return {step: median(each[step] for each in times) for step in times[0]}
