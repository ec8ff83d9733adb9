"""Train a card detector on a YOLO set with Ultralytics, and score it beside the shipped weights.

The same command again resumes a run that was stopped.
"""

import argparse
from importlib.util import find_spec
from pathlib import Path

from cheney.cli.numbers import whole_number
from cheney.cli.output import add_json_option, complain, print_json, print_table
from cheney.evaluate import wording
from cheney.evaluate.progress import ProgressBar
from cheney.evaluate.readings import Readings
from cheney.evaluate.tally import Tally, judge
from cheney.pipeline import Seating
from cheney.storage.outputs import WEIGHTS, check_output, write_output
from cheney.tricks.errors import CheneyError
from cheney.tricks.five_card.variants import CLASSIC
from cheney.vision.recogniser import Recogniser
from cheney.vision.sources.inputs import FileError, printable
from cheney.yolo.examples import BoxedPicture, read_examples
from cheney.yolo.training import TrainingRun

_NO_EXTRA = 'Training needs Ultralytics. In cheney\'s folder, run: pip install ".[train]"'


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA_YAML", help="as cheney dataset writes")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.onnx")
    parser.add_argument(
        "--start",
        metavar="MODEL",
        help="a .pt or .yaml file, or a name such as yolo26n.pt, which is downloaded "
        "(default: a small network, untrained)",
    )
    parser.add_argument(
        "--epochs", type=whole_number(1, 10_000), default=60, help="passes over the set (60)"
    )
    parser.add_argument(
        "--size", type=whole_number(64, 1920), default=640, help="a picture's longer side (640)"
    )
    add_json_option(parser)


def run(options: argparse.Namespace) -> int:
    output = options.output
    if output.suffix.lower() != ".onnx":
        raise FileError(output, f"the name must end in .onnx, as {WEIGHTS.example} does.")
    check_output(output, WEIGHTS)
    splits = read_examples(options.data)
    if not all(map(find_spec, ("ultralytics", "torch", "torchvision", "onnx"))):
        raise CheneyError(_NO_EXTRA)
    training = TrainingRun(splits, options.start, options.size, options.epochs)
    checkpoint, progress = training.checkpoint_beside(output), ProgressBar(0)
    try:
        write_output(output, WEIGHTS, [training.train(checkpoint, complain, progress.reach)])
    finally:
        progress.clear()
    models = {"shipped": None, "trained": output}
    scores = {name: _score(weights, splits["val"]) for name, weights in models.items()}
    if options.json:
        files = {"weights": str(output), "checkpoint": str(checkpoint)}
        print_json(files | {name: tally.figures() for name, tally in scores.items()})
        return 0
    print(f"Wrote {printable(output)}. On the pictures that were held back:")
    rows = [[name, *wording.cells(tally)] for name, tally in scores.items()]
    print_table([["", *wording.COLUMNS], *rows], "l" + "r" * len(wording.COLUMNS))
    shipped, trained = scores.values()
    if trained.wrong or trained.exact.part <= shipped.exact.part:
        print("Do not perform with it yet. Add photos, --scenes or --epochs, or give --start.")
    return 0


def _score(weights: Path | None, examples: list[BoxedPicture]) -> Tally:
    readings, tally = Readings(Recogniser(weights), CLASSIC), Tally()
    for example in examples:
        seen = readings.of_picture(example.label.path, Seating())
        tally += judge(example.label, seen.table, seen.outcome)
    return tally
