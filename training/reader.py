"""The reader: seven convolutions that name the index in an upright crop."""

from torch import Tensor, nn
from torch.nn import functional

from cheney.models import shapes

_HIDDEN = 192


class Reader(nn.Module):
    """Crops in; the outputs that `shapes` lists, and the last convolution's features, out."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            *_convolution(3, 32, 2, kernel=5),
            *_convolution(32, 32),
            *_convolution(32, 48, 2),
            _Residual(48),
            *_convolution(48, 96, 2),
            *_convolution(96, 64),
            nn.Flatten(),
            nn.Linear(shapes.FEATURES, _HIDDEN, bias=False),
            nn.BatchNorm1d(_HIDDEN),
            nn.ReLU(True),
        )
        self.head = nn.Linear(_HIDDEN, shapes.READER_OUTPUTS)

    def forward(self, crops: Tensor) -> tuple[Tensor, Tensor]:
        # Each crop sets its own exposure, so that a dim room reads like a bright one.
        crops = crops - crops.mean((1, 2, 3), keepdim=True)
        crops = crops / ((crops * crops).mean((1, 2, 3), keepdim=True).sqrt() + 2)
        features = self.body[:-3](crops)
        return self.head(self.body[-3:](features)), features


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.change = nn.Sequential(*_convolution(width, width), *_convolution(width, width))

    def forward(self, features: Tensor) -> Tensor:
        return features + self.change(features)


def _convolution(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> list[nn.Module]:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False)
    return [convolution, nn.BatchNorm2d(outputs), nn.ReLU(True)]


def reader_loss(both: tuple[Tensor, Tensor], batch: dict[str, Tensor]) -> dict[str, Tensor]:
    """Cross-entropy without label smoothing, so that the odds stay probabilities."""
    outputs, _ = both
    index, box = batch["suit"] >= 0, batch["backs"] >= 0
    miscounted = functional.cross_entropy(
        outputs[box, shapes.BACKS_ODDS], batch["backs"][box], reduction="sum"
    )
    return {
        "glyph": functional.cross_entropy(outputs[:, shapes.GLYPH_ODDS], batch["glyph"]),
        "suit": functional.cross_entropy(outputs[index, shapes.SUIT_ODDS], batch["suit"][index]),
        "backs": 0.6 * miscounted / box.sum().clamp(min=1),
        "mirror": 0.5
        * functional.binary_cross_entropy_with_logits(
            outputs[index, shapes.MIRROR_ODDS], batch["mirrored"][index]
        ),
        "correction": 3
        * functional.l1_loss(outputs[index, shapes.CORRECTION], batch["correction"][index]),
    }
