"""From checkpoints to the ONNX files that the package ships."""

import warnings
from pathlib import Path

import torch
from torch import Tensor, nn

from datasets.chance import Chance
from training.jobs import NETWORKS
from training.layers import folded
from training.quantise import quantise

_FREE = {
    "locator": {"pictures": {1: "height", 2: "width"}, "boxes": {2: "n"}, "maps": {2: "y", 3: "x"}},
    "reader": {name: {0: "n"} for name in ("pictures", "outputs", "features")},
    "checker": {"pictures": {1: "height", 2: "width"}, "maps": {2: "y", 3: "x"}},
}
"""Each network's input and outputs, with the axes that may have any length."""


class _FromPixels(nn.Module):
    """Takes pictures as OpenCV holds them, so that running needs no conversion."""

    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, pictures: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.model(pictures.permute(0, 3, 1, 2).float()))


def export(name: str, checkpoint: Path, data: Path, folder: Path) -> int:
    """Write a network's averaged weights into a folder, in 8 bits. Gives the steps it has had."""
    network, _, source = NETWORKS[name]
    model, batches = network(), source(data)
    saved = torch.load(checkpoint)
    model.load_state_dict(saved["average"])
    batches.refresh()
    examples = [
        batches.batch(Chance(f"export {n}"))["pixels"].permute(0, 2, 3, 1).byte() for n in range(4)
    ]
    path = folder / f"{name}.onnx"
    _write(folded(model), examples[0][:1], _FREE[name], path)
    quantise(path, (picture[None].numpy() for batch in examples for picture in batch))
    return int(saved["step"])


def _write(model: nn.Module, example: Tensor, free: dict[str, dict[int, str]], path: Path) -> None:
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            _FromPixels(model).eval(),
            (example,),
            path,
            input_names=list(free)[:1],
            output_names=list(free)[1:],
            dynamic_axes=free,
            opset_version=17,
            dynamo=False,
        )
