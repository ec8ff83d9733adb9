"""Each network with its loss and its batches."""

from pathlib import Path

import cv2
import torch

from training.locator import Locator, LocatorLoss
from training.locator_batches import LocatorBatches
from training.loop import train
from training.reader import Reader, reader_loss
from training.reader_batches import ReaderBatches


def train_network(name: str, data: Path, checkpoint: Path, steps: int, threads: int) -> None:
    """Train the `locator` or the `reader` in this process."""
    torch.manual_seed(0)
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    if name == "locator":
        locator = Locator()
        train(locator, LocatorLoss(locator), LocatorBatches(data), checkpoint, steps)
    else:
        train(Reader(), reader_loss, ReaderBatches(data), checkpoint, steps)
