"""Opening ONNX weights, the shipped ones checked against their manifest."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cheney.models.networks import Networks
from cheney.tricks.errors import CheneyError

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # only heeded before the import

import onnxruntime

onnxruntime.disable_telemetry_events()  # Windows builds ignore the variable

SHIPPED = Path(__file__).parent
MANIFEST_VERSION = 1
_MOST_THREADS = 4


class WeightsError(CheneyError):
    """Weights that cannot be run."""


class Network:
    """An ONNX model with one input, on the CPU."""

    def __init__(self, weights: bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        options.intra_op_num_threads = min(cores or 1, _MOST_THREADS)
        # Spinning threads would burn a core between frames, and starve capture and the pages.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.enable_mem_pattern = False  # it keeps a block for every input shape ever seen
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        self.input = self._session.get_inputs()[0]
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map
        self.digest = hashlib.sha256(weights).hexdigest()

    def __call__(self, batch: NDArray[Any]) -> list[NDArray[np.float32]]:
        """Every output for one input."""
        return list(self._session.run(None, {self.input.name: batch}))


def open_network(name: str, folder: Path = SHIPPED) -> Network:
    """`locator`, `reader` or `checker`, from a folder that has a manifest."""
    path = folder / f"{name}.onnx"
    try:
        expected = json.loads((folder / "manifest.json").read_bytes())["sha256"][path.name]
        weights = path.read_bytes()
    except (OSError, ValueError, KeyError) as error:
        raise WeightsError(f"{path} or its manifest is missing: install cheney again") from error
    if hashlib.sha256(weights).hexdigest() != expected:
        raise WeightsError(f"{path} does not match its manifest: install cheney again")
    return Network(weights)


def open_networks(folder: Path | None = None) -> Networks:
    """All three, by default the shipped ones."""
    names = "locator", "reader", "checker"
    return Networks(*(open_network(name, folder or SHIPPED) for name in names))
