"""The locator: an Ultralytics oriented-box model for cards, with maps added for indices.

An index is too small and too symmetrical for an oriented box, which knows no top from bottom.
The maps give each one a direction and the middle of its card.
"""

from pathlib import Path
from types import SimpleNamespace
from typing import Any

from torch import Tensor, nn
from torch.nn import functional
from ultralytics.nn.modules import Conv
from ultralytics.nn.tasks import OBBModel
from ultralytics.utils.loss import v8OBBLoss

from cheney.models import shapes

_UNDER_MAPS = 16


class Locator(nn.Module):
    """Pixels from 0 to 1 in; Ultralytics' box predictions and the maps out."""

    def __init__(self) -> None:
        super().__init__()
        self.cards = OBBModel(str(Path(__file__).with_name("locator.yaml")), verbose=False)
        self.cards.args = SimpleNamespace(box=7.5, cls=1.0, dfl=1.5, angle=1.0)
        head = self.cards.model[-1]
        head.cv2, head.cv3, head.cv4 = _branch(32, 3, 4), _branch(32, 1, 2), _branch(16, 3, 1)
        head.bias_init()
        self.maps = nn.Conv2d(48, shapes.MAP_CHANNELS, 1)
        self.maps.bias.data[shapes.HEAT] = -4
        self.maps.bias.data[shapes.LOG_HEIGHT] = 1

    def forward(self, pixels: Tensor) -> tuple[Any, Tensor]:
        outputs: list[Any] = []
        for layer in self.cards.model:
            previous = outputs or [pixels]
            many = isinstance(layer.f, list)
            outputs.append(layer([previous[n] for n in layer.f] if many else previous[layer.f]))
        return outputs[-1], self.maps(outputs[_UNDER_MAPS])


def _branch(width: int, kernel: int, outputs: int) -> nn.ModuleList:
    return nn.ModuleList(
        nn.Sequential(Conv(inputs, width, kernel, act=nn.ReLU(True)), nn.Conv2d(width, outputs, 1))
        for inputs in (64, 96)
    )


class LocatorLoss:
    """Ultralytics' loss for the boxes, plus focal and L1 losses for the maps."""

    def __init__(self, model: Locator) -> None:
        self._boxes = v8OBBLoss(model.cards, tal_topk=7)

    def __call__(self, outputs: tuple[Any, Tensor], batch: dict[str, Tensor]) -> dict[str, Tensor]:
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
            "cards": self._boxes.loss(boxes, batch)[0].sum() / len(maps) * 0.5,
            "heat": 1.5 * (missed + imagined).sum() / peak.sum().clamp(min=8),
            "masks": 3
            * functional.binary_cross_entropy_with_logits(
                maps[:certain, masks], wanted[:certain, masks]
            ),
            "offset": 0.7 * error[:, shapes.OFFSET].sum() / cells,
            "height": 2 * error[:, shapes.LOG_HEIGHT].sum() / cells,
            "up": 1.5 * error[:, shapes.UP].sum() / cells,
            "middle": 0.4 * error[:, shapes.TO_MIDDLE].sum() / cells,
        }
