"""Training a detector with Ultralytics, offline, and resuming it."""

import contextlib
import hashlib
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import yaml

from cheney.models.foreign import ULTRALYTICS_SETTINGS, exported
from cheney.storage.home import write_atomically
from cheney.storage.outputs import WEIGHTS
from cheney.tricks.errors import CheneyError
from cheney.vision.sources.pictures import load_picture
from cheney.yolo.examples import BoxedPicture
from cheney.yolo.writing import shrunk, write_data_yaml, write_example

_BATCH = 8

_SMALL_NETWORK = {
    "nc": 1,
    "reg_max": 1,
    "backbone": [
        [-1, 1, "Conv", [channels, 3, stride]]
        for channels, stride in ((16, 2), (32, 2), (64, 2), (64, 1), (96, 2), (96, 1))
    ],
    "head": [
        [-1, 1, "nn.Upsample", [None, 2, "nearest"]],
        [[-1, 3], 1, "Concat", [1]],
        [-1, 1, "Conv", [64, 1, 1]],
        [[-1], 1, "Detect", ["nc"]],
    ],
}
"""Indices are small, so one head at a stride of 8 is enough, and a processor can train it."""

_SETTINGS = {
    "data": "set/data.yaml",
    "save_dir": "run",
    "batch": _BATCH,
    "nbs": _BATCH,  # a step for every batch: a small set has few
    "optimizer": "AdamW",
    "lr0": 0.002,
    "warmup_epochs": 1,
    "warmup_bias_lr": 0,
    "fliplr": 0,  # a mirrored index is no card
    "mosaic": 0,
    "scale": 0.2,
    "amp": False,  # Ultralytics checks mixed precision with weights that it downloads
    "val": False,
    "plots": False,
}


@dataclass(frozen=True, slots=True)
class TrainingRun:
    """One set, trained on in one way. Running it again resumes from its checkpoint."""

    splits: dict[str, list[BoxedPicture]]
    start: str | None
    """A `.pt` or `.yaml` file, or the name of one of Ultralytics' own."""
    size: int
    epochs: int

    def checkpoint_beside(self, output: Path) -> Path:
        """Each run has a folder of its own, so none replaces another's checkpoint."""
        digest = hashlib.sha256(repr((self.start, self.size, self.epochs)).encode())
        for example in self.splits["train"]:
            digest.update(repr((example.label.path.stat().st_size, example.lines)).encode())
        if self.start and Path(self.start).is_file():
            digest.update(Path(self.start).read_bytes())
        folder = output.absolute().with_name(f"{output.name}.training")
        return folder / digest.hexdigest()[:12] / "checkpoint.pt"

    def train(
        self, checkpoint: Path, say: Callable[[str], None], at_batch: Callable[[int, int], None]
    ) -> bytes:
        """The detector as ONNX. `at_batch` is told the batches done, and their total."""
        folder = checkpoint.parent
        try:
            _keep_offline(folder / "settings")
            self._copy_set(folder / "set")
            model = checkpoint.name if checkpoint.exists() else self._fetch_start(folder, say)
            # Ultralytics drops an apostrophe from a path, and then looks for the file online.
            with contextlib.chdir(folder):
                self._fit(model, checkpoint, say, at_batch)
                return _signed(exported(Path(checkpoint.name)))
        except (CheneyError, ImportError, MemoryError):
            raise
        except Exception as error:  # neither torch nor Ultralytics has a narrower base
            cause = str(error).strip().split("\n")[0]
            then = "it resumes from its last epoch" if checkpoint.exists() else "it starts afresh"
            raise CheneyError(
                f"Training stopped ({cause[:200]}). Mend that and run it again: {then}."
            ) from error
        finally:
            for scratch in ("set", "run", "settings"):
                shutil.rmtree(folder / scratch, ignore_errors=True)
            with contextlib.suppress(OSError):  # unless they hold something
                folder.rmdir()
                folder.parent.rmdir()

    def _copy_set(self, folder: Path) -> None:
        """Ultralytics rewrites pictures that it finds fault with, and runs a YAML's `download`."""
        for split, examples in self.splits.items():
            for number, example in enumerate(examples):
                picture = shrunk(load_picture(example.label.path), self.size)
                write_example(folder, split, str(number), picture, example.lines)
        write_data_yaml(folder)

    def _fetch_start(self, folder: Path, say: Callable[[str], None]) -> str:
        """The name by which Ultralytics finds the first model, from within the folder."""
        from ultralytics.utils import downloads

        if self.start is None:
            (folder / "small.yaml").write_text(yaml.safe_dump(_SMALL_NETWORK), "utf-8")
            return "small.yaml"
        start, named = Path(self.start), self.start in downloads.GITHUB_ASSETS_NAMES
        if start.is_file() and start.suffix in {".pt", ".yaml"}:
            return Path(shutil.copy(start, folder / start.name.replace("'", ""))).name
        if start.suffix == ".yaml" and start.name == self.start and self.start.startswith("yolo"):
            return self.start
        if not named:
            raise CheneyError(f"{start} is no model. Give --start a .pt file, or yolo26n.pt.")
        say(f"Downloading {start} from github.com/{downloads.GITHUB_ASSETS_REPO}.")
        with contextlib.chdir(folder):
            downloads.attempt_download_asset(self.start)
        return self.start

    def _fit(
        self,
        model: str,
        checkpoint: Path,
        say: Callable[[str], None],
        at_batch: Callable[[int, int], None],
    ) -> None:
        import torch
        from ultralytics.models.yolo.detect import DetectionTrainer
        from ultralytics.nn.tasks import load_checkpoint

        resume = checkpoint.exists()
        epoch = load_checkpoint(model)[1]["epoch"] + 1 if resume else 0
        if epoch == self.epochs:
            return
        gpu = "0" if torch.cuda.is_available() else torch.backends.mps.is_available() and "mps"
        where = "the GPU" if gpu else "the processor"
        say(f"Training on {where}, from epoch {epoch + 1} of {self.epochs}. Ctrl+C pauses it.")
        chosen = {"model": model, "imgsz": self.size, "epochs": self.epochs}
        chosen |= {"device": gpu or "cpu", "resume": resume and model}
        trainer = DetectionTrainer(overrides=_SETTINGS | chosen)
        trainer.final_eval = lambda: None  # cheney scores the export instead
        batches = 0

        def count_batch(_: object) -> None:
            nonlocal batches
            batches += 1
            at_batch(batches, (self.epochs - epoch) * len(trainer.train_loader))

        def keep_checkpoint(_: object) -> None:
            """Ultralytics writes over its own in place, where a full disk would lose it."""
            write_atomically(checkpoint, trainer.last.read_bytes())

        trainer.add_callback("on_train_batch_end", count_batch)
        trainer.add_callback("on_model_save", keep_checkpoint)
        trainer.train()


def _keep_offline(settings: Path) -> None:
    """Import Ultralytics with settings of its own, and with no tracker or font to reach for."""
    settings.mkdir(parents=True, exist_ok=True)
    os.environ.update(ULTRALYTICS_SETTINGS, YOLO_CONFIG_DIR=str(settings))
    from ultralytics import utils
    from ultralytics.utils import callbacks

    callbacks.add_integration_callbacks = lambda instance: None
    # It downloads this font unless the file is there, even offline. Only plots would read it.
    utils.USER_CONFIG_DIR.mkdir(parents=True, exist_ok=True)
    (utils.USER_CONFIG_DIR / "Arial.ttf").touch()


def _signed(model: bytes) -> bytes:
    """The model with the mark by which a later run knows that it may replace the file."""
    import onnx

    parsed = onnx.load_from_string(model)
    parsed.producer_name = WEIGHTS.signature
    return bytes(parsed.SerializeToString())
