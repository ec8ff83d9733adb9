"""The checker: maps of what lies among the cards that were read, and is none of them.

It is the locator's trunk with two more inputs, and starts from the locator's weights.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from cheney.models import shapes
from training.locator import LocatorNet, Trunk

_PLAIN_STRAY = 4
"""Cells of unmarked face from which a view as a whole must be seen to hold one."""


class CheckerNet(Trunk):
    """Marked pixels in; the maps that `shapes` lists out."""

    def __init__(self) -> None:
        super().__init__(shapes.CHECKER_INPUTS)
        self.maps = nn.Conv2d(48, shapes.CHECKER_MAPS, 1)
        self.maps.bias.data[:] = -4

    def forward(self, pixels: Tensor) -> tuple[Tensor]:
        return (self.maps(self.features(pixels)[0]),)

    def start_from(self, locator: LocatorNet) -> None:
        """Take the locator's trunk, blind to the marks, and its map of hands."""
        theirs, first = locator.state_dict(), "down8.0.layer.weight"
        theirs[first] = functional.pad(theirs[first], (0, 0, 0, 0, 0, shapes.CHECKER_INPUTS - 3))
        for name, ours in self.state_dict().items():
            if name.startswith("maps."):
                ours[shapes.THING] = theirs[name][shapes.COVER]
            else:
                ours.copy_(theirs[name])


def checker_loss(outputs: tuple[Tensor], batch: dict[str, Tensor]) -> dict[str, Tensor]:
    """Cross-entropy for each cell, and for a view's likeliest stray cell, on which a row rests."""
    (maps,), wanted, weights = outputs, batch["maps"], batch["weights"]
    misses = functional.binary_cross_entropy_with_logits(maps, wanted, weights, reduction="none")
    stray, odds = wanted[:, shapes.STRAY].flatten(1), maps[:, shapes.STRAY].flatten(1)
    holds_one, is_clean = stray.sum(1) > _PLAIN_STRAY, stray.sum(1) == 0
    likeliest = torch.where(holds_one[:, None] & (stray == 0), -30, odds).topk(2).values.mean(1)
    views = functional.binary_cross_entropy_with_logits(
        likeliest, holds_one.float(), (holds_one | is_clean).float()
    )
    return {
        "stray": 12 * misses[:, shapes.STRAY].mean(),
        "view": 1.5 * views,
        "thing": 5 * misses[:, shapes.THING].mean(),
        "clipped": misses[:, shapes.CLIPPED].sum() / weights[:, shapes.CLIPPED].sum().clamp(min=8),
    }
