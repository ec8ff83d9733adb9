"""Each network with its loss and its batches."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cv2
import torch
from torch import nn

from datasets.chance import Chance
from training.checker import CheckerNet, checker_loss
from training.checker_batches import CheckerBatches
from training.locator import LocatorNet, locator_loss
from training.locator_batches import LocatorBatches
from training.loop import Batches, Loss, train
from training.reader import ReaderNet, reader_loss
from training.reader_batches import ReaderBatches
from training.recover import recover

NETWORKS: dict[str, tuple[Callable[[], nn.Module], Loss, Callable[[Path], Batches]]] = {
    "reader": (ReaderNet, reader_loss, ReaderBatches),
    "locator": (LocatorNet, locator_loss, LocatorBatches),
    "checker": (CheckerNet, checker_loss, CheckerBatches),
}
_RATE_FROM_NOTHING = 4e-3
_RATES_GOING_ON = {"reader": 2e-3, "locator": 1.6e-3, "checker": 7e-4}
_RATE_FROM_THE_LOCATOR = 2.5e-3


@dataclass(frozen=True)
class TrainingJob:
    """The training of the `locator`, the `reader` or the `checker`."""

    name: str
    data: Path
    checkpoint: Path
    steps: int
    start: Path | None
    """Exported weights to go on from: the network's own, or for the checker, a locator's."""
    threads: int = 1

    def run(self) -> None:
        """Train in this process."""
        torch.manual_seed(0)
        torch.set_num_threads(self.threads)
        torch.set_flush_denormal(True)
        cv2.setNumThreads(1)
        network, loss, source = NETWORKS[self.name]
        model, batches = network(), source(self.data)
        batches.refresh()
        rate = _RATE_FROM_NOTHING
        if self.start:
            pixels = torch.cat([batches.batch(Chance(f"start {n}"))["pixels"] for n in range(6)])
            if isinstance(model, CheckerNet) and self.start.stem == "locator":
                recover(locator := LocatorNet(), self.start, pixels[:, :3])
                model.start_from(locator)
                rate = _RATE_FROM_THE_LOCATOR
            else:
                recover(model, self.start, pixels)
                rate = _RATES_GOING_ON[self.name]
        train(model, loss, batches, self.checkpoint, self.steps, rate)
