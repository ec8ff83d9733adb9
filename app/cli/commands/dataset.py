"""Turn photos, recordings and videos into a YOLO set, for cheney train or Ultralytics.

Labels are those of cheney evaluate. Pictures without one are model-labelled.
"""

import argparse
from pathlib import Path

from cheney.cli.numbers import whole_number
from cheney.cli.output import add_json_option, complain, print_json
from cheney.cli.recognition import add_recognition_options, recogniser_from
from cheney.cli.watching import add_view_options, file_seating
from cheney.evaluate.progress import ProgressBar
from cheney.evaluate.readings import Readings
from cheney.storage.outputs import drafting_folder
from cheney.tricks.errors import CheneyError
from cheney.tricks.five_card.variants import CLASSIC
from cheney.tricks.notation import spell
from cheney.vision.sources.inputs import printable
from cheney.yolo.dataset import LISTING, DatasetBuilder, find_sources


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folders", nargs="+", type=Path, metavar="FOLDER", help="a folder, or one label file"
    )
    parser.add_argument("-o", "--output", type=Path, required=True, help="a new folder")
    parser.add_argument(
        "--scenes",
        type=whole_number(0, 100_000),
        default=0,
        metavar="N",
        help="add this many scenes composed from the cards in your pictures",
    )
    add_json_option(parser)
    add_view_options(parser)
    add_recognition_options(parser)


def run(options: argparse.Namespace) -> int:
    faults: list[CheneyError] = []
    sources = find_sources(options.folders, faults.append)
    if faults and not sources:
        raise faults[0]
    progress = ProgressBar(len(sources) + options.scenes)
    try:
        with drafting_folder(options.output) as folder:
            readings = Readings(recogniser_from(options), CLASSIC)
            builder = DatasetBuilder(folder, readings, lambda path: file_seating(path, options))
            for path, labels in sources.items():
                try:
                    builder.add(path, labels)
                except CheneyError as error:
                    faults.append(error)
                progress.advance()
            if not any(listed.cards for listed in builder.kept):
                doubts = (f" {x.source} is {x.doubt}." for x in builder.pictures if x.doubt)
                cause = next(doubts, " Name a folder of photos of cards.")
                raise CheneyError(f"No picture of a card could be used.{cause}")
            builder.finish(options.scenes, progress.advance)
    finally:
        progress.clear()
        for fault in faults:
            complain(fault)
    _print_summary(builder, options)
    return 2 if faults else 0


def _print_summary(builder: DatasetBuilder, options: argparse.Namespace) -> None:
    kept, data = builder.kept, options.output / "data.yaml"
    counts = {
        "pictures": len(kept),
        "held_back": sum(listed.split == "val" for listed in kept),
        "model_labelled": sum(not listed.labelled for listed in kept),
        "composed": builder.composed,
        "left_out": len(builder.pictures) - len(kept),
        "doubtful": sum(bool(listed.doubt) for listed in builder.pictures),
    }
    if options.json:
        print_json({"data": str(data), **counts, "missing": list(map(str, builder.missing))})
        return
    print(
        "Wrote {data}: {pictures} pictures ({held_back} held back, {model_labelled} "
        "model-labelled) and {composed} composed scenes.".format(data=printable(data), **counts)
    )
    if counts["doubtful"]:
        listing = printable(options.output / LISTING)
        print(
            f"Look at the {counts['doubtful']} doubts in {listing}: {counts['left_out']} left out."
        )
    if not counts["held_back"]:
        print(
            "No photo could be spared for scoring. Add photos of other hands to get a fair score."
        )
    if builder.missing:
        print(f"Before you train, add photos of {spell(builder.missing)}.")
