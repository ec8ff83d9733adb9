"""The locator: turned boxes for cards, and maps for indices, card surface and hands.

An index is too small and too symmetrical for a turned box, which knows no top from bottom.
The maps give each one a direction and the middle of its card. Every layer is a plain convolution
in a multiple of 16 channels, which is what a CPU runs and trains fastest.
"""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from cheney.models import shapes
from training.boxes import box_losses
from training.layers import Residual, convolution


class Trunk(nn.Module):
    """The layers that the locator and the checker have alike."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.down8 = nn.Sequential(
            convolution(inputs, 32, 6, 4), convolution(32, 48, stride=2), Residual(48, 32)
        )
        self.down16 = nn.Sequential(
            convolution(48, 64, stride=2), Residual(64, 48), Residual(64, 48)
        )
        self.down32 = nn.Sequential(
            convolution(64, 96, stride=2), Residual(96, 80), Residual(96, 80), _Pooled(96)
        )
        self.up16 = nn.Sequential(convolution(160, 64, 1), convolution(64, 64))
        self.narrow = convolution(64, 32, 1)
        self.up8 = nn.Sequential(convolution(80, 48, 1), convolution(48, 48))

    def features(self, pixels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """At strides 8, 16 and 32."""
        fine = self.down8(pixels)
        middling = self.down16(fine)
        coarse = self.down32(middling)
        middling = self.up16(_joined(coarse, middling))
        return self.up8(_joined(self.narrow(middling), fine)), middling, coarse


class LocatorNet(Trunk):
    """Pixels in. Out come a box for each cell at strides 16 and 32, and the maps.

    A box is its middle, two sides, the chance of a face, that of a back, and its turn. In
    training the two chances are left as log-odds.
    """

    def __init__(self) -> None:
        super().__init__(3)
        self.boxes16, self.boxes32 = _Boxes(64, 16), _Boxes(96, 32)
        self.maps = nn.Conv2d(48, shapes.MAP_CHANNELS, 1)
        self.maps.bias.data[shapes.HEAT] = -4
        self.maps.bias.data[shapes.LOG_HEIGHT] = 1

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        fine, middling, coarse = self.features(pixels)
        return torch.cat([self.boxes16(middling), self.boxes32(coarse)], 2), self.maps(fine)


def _joined(coarse: Tensor, fine: Tensor) -> Tensor:
    return torch.cat([functional.interpolate(coarse, scale_factor=2.0), fine], 1)


class _Pooled(nn.Module):
    """Adds what lies up to four cells away."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.before = convolution(width, width // 2, 1, relu=False)
        self.after = convolution(width // 2 * 3, width, 1)

    def forward(self, features: Tensor) -> Tensor:
        pooled = [self.before(features)]
        for _ in range(2):
            pooled.append(functional.max_pool2d(pooled[-1], 5, 1, 2))
        return features + self.after(torch.cat(pooled, 1))


class _Boxes(nn.Module):
    """Each cell's box, from the cell's distances to its four edges."""

    def __init__(self, inputs: int, stride: int) -> None:
        super().__init__()
        self.stride = stride
        self.edges = nn.Sequential(convolution(inputs, 32), nn.Conv2d(32, 4, 1))
        self.kinds = nn.Sequential(convolution(inputs, 32, 1), nn.Conv2d(32, 2, 1))
        self.turn = nn.Sequential(convolution(inputs, 16), nn.Conv2d(16, 1, 1))
        self.edges[1].bias.data[:] = 2
        self.kinds[1].bias.data[:] = -5

    def forward(self, features: Tensor) -> Tensor:
        left, top, right, bottom = self.edges(features).float().split(1, 1)
        kinds = self.kinds(features).float()
        turn = (self.turn(features).float().sigmoid() - 0.25) * math.pi
        along, across, cos, sin = (right - left) / 2, (bottom - top) / 2, turn.cos(), turn.sin()
        x = along * cos - across * sin + (torch.arange(features.shape[3]) + 0.5)
        y = along * sin + across * cos + (torch.arange(features.shape[2]) + 0.5)[:, None]
        box = torch.cat([x, y, left + right, top + bottom], 1) * self.stride
        return torch.cat([box, kinds if self.training else kinds.sigmoid(), turn], 1).flatten(2)


def locator_loss(outputs: tuple[Tensor, Tensor], batch: dict[str, Tensor]) -> dict[str, Tensor]:
    """The boxes' losses, plus focal and L1 losses for the maps."""
    boxes, maps = outputs
    wanted, weight = batch["maps"], batch["weights"]
    certain = batch["certain"]

    odds, heat = maps[:, shapes.HEAT], wanted[:, shapes.HEAT]
    peak = (heat == 1).float()
    chance = odds.sigmoid()
    missed = -functional.logsigmoid(odds) * (1 - chance) ** 2 * peak
    imagined = -functional.logsigmoid(-odds) * chance**2 * (1 - heat) ** 4 * weight[:, 0]

    error = (maps - wanted).abs() * weight[:, 1:2]
    cells = weight[:, 1].sum().clamp(min=1)
    masks = slice(shapes.SURFACE, shapes.COVER + 1)
    return {
        **box_losses(boxes, batch["cards"], batch["pixels"].shape[-1]),
        "heat": 1.5 * (missed + imagined).sum() / peak.sum().clamp(min=8),
        "masks": 5
        * functional.binary_cross_entropy_with_logits(
            maps[:certain, masks], wanted[:certain, masks]
        ),
        "offset": 0.7 * error[:, shapes.OFFSET].sum() / cells,
        "height": 2 * error[:, shapes.LOG_HEIGHT].sum() / cells,
        "up": 1.5 * error[:, shapes.UP].sum() / cells,
        "middle": 0.4 * error[:, shapes.TO_MIDDLE].sum() / cells,
    }
