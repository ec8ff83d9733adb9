"""Opening weights that a user brings."""

import contextlib
import io
import os
import shutil
import tempfile
from importlib.util import find_spec
from pathlib import Path

from cheney.models.runtime import Network, WeightsError

ULTRALYTICS_SETTINGS = {
    "YOLO_OFFLINE": "1",
    "YOLO_AUTOINSTALL": "false",
    "YOLO_VERBOSE": "false",
    "ULTRALYTICS_SAFE_LOAD": "1",
}
"""Read when Ultralytics is imported: no analytics, no installing, no code run from a file."""

_LARGEST_FILE = 1000  # megabytes: the largest YOLO detectors take about 600


def open_foreign(path: Path) -> Network:
    """An `.onnx` file, or a `.pt` file by way of Ultralytics' export."""
    kind = path.suffix.lower()
    if not path.is_file():
        raise WeightsError(f"{path} is not a file: give --weights an .onnx or .pt detector")
    if kind not in (".onnx", ".pt"):
        raise WeightsError(f"{path} is neither .onnx nor .pt: export the detector as ONNX")
    if path.stat().st_size > _LARGEST_FILE * 10**6:
        raise WeightsError(f"{path} is past the limit of {_LARGEST_FILE} MB: use a smaller model")
    if kind == ".pt" and not find_spec("ultralytics"):
        raise WeightsError(f"{path} needs Ultralytics: install the train extra, or use an .onnx")
    try:
        return Network(_exported_copy(path) if kind == ".pt" else path.read_bytes())
    except Exception as error:  # neither library has a narrower base for a bad file
        raise WeightsError(f"{path} cannot be opened as a model: export it again") from error


def exported(path: Path) -> bytes:
    """An Ultralytics checkpoint as ONNX. The export passes through a file beside it."""
    os.environ.update(ULTRALYTICS_SETTINGS)
    with contextlib.redirect_stdout(io.StringIO()):
        from ultralytics import YOLO

        file = Path(YOLO(path).export(format="onnx", simplify=False))
    model = file.read_bytes()
    file.unlink()
    return model


def _exported_copy(path: Path) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        return exported(Path(shutil.copy(path, Path(folder, "detector.pt"))))
