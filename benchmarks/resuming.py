"""Running a long benchmark a seed at a time, so that it can be stopped and resumed."""

import argparse
import json
from collections.abc import Callable, Iterable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

T = TypeVar("T", bound="DataclassInstance")


def add_log_option(parser: argparse.ArgumentParser) -> None:
    """Add `--log`."""
    parser.add_argument("--log", type=Path, help="keep each result here, and skip those it has")


def results_for(
    seeds: Iterable[int], play: Callable[[int], T], kind: Callable[..., T], log: Path | None
) -> list[T]:
    """Each seed's result: from the log if it is there, or else played and added to the log.

    `kind` is the dataclass of the results, and has a field `seed`.
    """
    lines = log.read_text().splitlines() if log and log.exists() else []
    logged = {fields["seed"]: kind(**fields) for fields in map(json.loads, lines)}

    def played(seed: int) -> T:
        result = play(seed)
        if log:
            with log.open("a") as file:
                print(json.dumps(asdict(result)), file=file)
        return result

    return [logged[seed] if seed in logged else played(seed) for seed in seeds]
