"""Train both networks, one to a core, and export them: `python -m training`.

Stop it at any time; the same command goes on from the last checkpoint.
"""

import argparse
import multiprocessing
from importlib.util import find_spec
from pathlib import Path


def main() -> None:
    """Train what is short of its steps, then export."""
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("runs/data"))
    parser.add_argument("--runs", type=Path, default=Path("runs"), help="for checkpoints")
    parser.add_argument("--out", type=Path, default=Path("runs/models"), help="for the ONNX files")
    parser.add_argument("--locator-steps", type=int, default=30000)
    parser.add_argument("--reader-steps", type=int, default=19500)
    parser.add_argument("--threads", type=int, default=1, help="for each network")
    options = parser.parse_args()
    if not find_spec("ultralytics"):
        parser.exit(2, 'Ultralytics is missing: pip install -e ".[train]"\n')
    if not any(options.data.glob("composed-*.scenes")):
        parser.exit(2, f"{options.data} has no scenes: make them with python -m datasets\n")

    options.runs.mkdir(parents=True, exist_ok=True)
    jobs = [
        (name, options.data, options.runs / f"{name}.pt", steps, options.threads)
        for name, steps in (("locator", options.locator_steps), ("reader", options.reader_steps))
    ]
    from training.export import export
    from training.jobs import train_network

    with multiprocessing.get_context("spawn").Pool(len(jobs)) as pool:
        pool.starmap(train_network, jobs)
    export(options.runs, options.data, options.out)
    print(f"exported to {options.out}")


if __name__ == "__main__":
    main()
