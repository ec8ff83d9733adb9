"""Train the three networks and export them: `python -m training`.

The locator and the reader come first, one to a core, because the checker starts from the locator.
Stop it at any time; the same command goes on from the last checkpoint.
"""

import argparse
import multiprocessing
import shutil
from importlib.util import find_spec
from pathlib import Path

from cheney.models.runtime import WeightsError, open_network
from training.manifest import steps_of, write_manifest

_STEPS = {"locator": 30000, "reader": 19500, "checker": 14000}
_STAGES = ("locator", "reader"), ("checker",)


def main() -> None:
    """Train what is short of its steps, then export."""
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("runs/data"))
    parser.add_argument("--runs", type=Path, default=Path("runs"), help="for checkpoints")
    parser.add_argument("--out", type=Path, default=Path("runs/models"), help="for the ONNX files")
    parser.add_argument(
        "--from", dest="start", type=Path, help="exported weights to go on from, such as models"
    )
    for name, usual in _STEPS.items():
        parser.add_argument(f"--{name}-steps", dest=name, type=int, default=usual, metavar="N")
    parser.add_argument("--threads", type=int, default=1, help="for each network")
    options = parser.parse_args()
    steps = {name: getattr(options, name) for name in _STEPS}
    if fault := _fault(options, steps):
        parser.exit(2, fault + "\n")

    from training.export import export
    from training.jobs import TrainingJob

    for folder in (options.runs, options.out):
        folder.mkdir(parents=True, exist_ok=True)
    totals = dict.fromkeys(steps, 0)
    starts: dict[str, Path | None] = {"checker": options.out / "locator.onnx"}
    if options.start:
        totals = steps_of(options.start)
        for name in steps:
            starts[name] = options.start / f"{name}.onnx"
            shutil.copy(options.start / f"{name}.onnx", options.out)
    for stage in _STAGES:
        jobs = [
            TrainingJob(
                name,
                options.data,
                options.runs / f"{name}.pt",
                steps[name],
                starts.get(name),
                options.threads,
            )
            for name in stage
            if steps[name]
        ]
        with multiprocessing.get_context("spawn").Pool(len(stage)) as pool:
            pool.map(TrainingJob.run, jobs)
        for job in jobs:
            totals[job.name] += export(job.name, job.checkpoint, options.data, options.out)
    write_manifest(options.out, totals)
    print(f"exported to {options.out}")


def _fault(options: argparse.Namespace, steps: dict[str, int]) -> str | None:
    if not find_spec("torch"):
        return 'torch is missing: pip install -e ".[train]"'
    wanted = ["composed-*.scenes", *["rows-[0-9]*.views"] * (steps["checker"] > 0)]
    if not all(any(options.data.glob(shards)) for shards in wanted):
        return f"{options.data} lacks scenes: make them with python -m datasets"
    if min(steps.values()) < (0 if options.start else 1) or not any(steps.values()):
        return "Give each network some steps. With --from, one that has 0 is left as it is."
    if options.start:
        if options.start.resolve() == options.out.resolve():
            return "--out would overwrite the weights of --from: name another folder"
        try:
            for name in steps:
                open_network(name, options.start)
        except WeightsError:
            return f"{options.start} has no whole exported weights: try --from models"
    return None


if __name__ == "__main__":
    main()
