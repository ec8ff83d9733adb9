"""Read the cards in pictures and videos, and answer the trick that they show."""

import argparse
from contextlib import nullcontext
from pathlib import Path

from cheney.camera.overlay import add_overlay, overlay_of
from cheney.cli.lines import print_line
from cheney.cli.memory import memory_errors
from cheney.cli.output import Faults, add_json_option, complain
from cheney.cli.recognition import add_recognition_options, recogniser_from
from cheney.cli.trick_options import add_act_options, name_default_convention, round_from
from cheney.cli.watching import add_handling_option, add_view_options, file_seating, handling_from
from cheney.pipeline import Pipeline, Snapshot
from cheney.render.overlay.files import OverlayFolder, is_overlay_in
from cheney.tricks.errors import CheneyError
from cheney.vision.sources.inputs import FileError, Input, find_inputs
from cheney.vision.sources.pictures import load_picture
from cheney.vision.sources.videos import NO_MEMORY, Video

_FASTEST_OVERLAY = 60  # frames a second


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="+", type=Path, metavar="PATH", help="a picture, a video or a folder of them"
    )
    parser.add_argument(
        "--overlay",
        type=Path,
        metavar="FOLDER",
        help="write each input again in FOLDER, with the overlay drawn on it",
    )
    add_json_option(parser)
    add_view_options(parser)
    add_handling_option(parser)
    add_act_options(parser)
    add_recognition_options(parser)


def run(options: argparse.Namespace) -> int:
    faults, reading = Faults(), _Reading(options)
    inputs = list(find_inputs(options.paths, faults.report, skip=options.overlay))
    if options.overlay:
        inputs = [
            found
            for found in inputs
            if found.path in options.paths or not is_overlay_in(options.overlay, found.path)
        ]
    overlays = OverlayFolder(options.overlay, inputs) if options.overlay else None
    for found in inputs:
        try:
            with memory_errors():
                (reading.video if found.is_video else reading.picture)(found, overlays)
        except CheneyError as error:
            faults.report(error)
        except MemoryError:
            faults.report(FileError(found.path, NO_MEMORY))
    return faults.status


class _Reading:
    """Reads each input on its own, with nothing remembered from those before it."""

    def __init__(self, options: argparse.Namespace) -> None:
        self._options = options
        self._round = round_from(options)
        self._handling = handling_from(options)
        self._recogniser = recogniser_from(options)
        self._has_printed = False

    def picture(self, found: Input, overlays: OverlayFolder | None) -> None:
        frame = load_picture(found.path)
        snapshot = self._pipeline(found).still(frame)
        self._print(str(found.path), snapshot)
        if overlays:
            overlays.save(found, overlay_of(snapshot, frame))

    def video(self, found: Input, overlays: OverlayFolder | None) -> None:
        video, pipeline = Video(found.path), self._pipeline(found)
        rate = min(video.rate, _FASTEST_OVERLAY)
        with overlays.film(found, rate) if overlays else nullcontext() as film:
            for snapshot in pipeline.play(video.shots()):
                self._print(video.name, snapshot)
                if film:
                    add_overlay(film, snapshot)
        if video.cut_off_at is not None:
            complain(f"{video.name}: cut off after {video.cut_off_at:.1f} s, and read that far.")

    def _pipeline(self, found: Input) -> Pipeline:
        seating = file_seating(found.path, self._options)
        return Pipeline(self._recogniser, self._round, seating, self._handling)

    def _print(self, source: str, snapshot: Snapshot) -> None:
        if snapshot.line:
            if not self._has_printed:
                name_default_convention(self._options)
            self._has_printed = True
            print_line(self._options, source, snapshot.line)
