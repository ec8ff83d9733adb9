"""The layers that the networks are built from."""

import copy

from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_eval, fuse_linear_bn_eval


class Normed(nn.Module):
    """A convolution or a linear layer, then batch normalisation, then usually a ReLU."""

    def __init__(self, layer: nn.Module, norm: nn.Module, relu: bool = True) -> None:
        super().__init__()
        self.layer, self.norm = layer, norm
        self.activation = nn.ReLU(True) if relu else nn.Identity()

    def forward(self, features: Tensor) -> Tensor:
        return self.activation(self.norm(self.layer(features)))


class Residual(nn.Module):
    """Two convolutions whose result is added to their input."""

    def __init__(self, width: int, between: int) -> None:
        super().__init__()
        self.change = nn.Sequential(convolution(width, between), convolution(between, width))

    def forward(self, features: Tensor) -> Tensor:
        return features + self.change(features)


def convolution(
    inputs: int, outputs: int, kernel: int = 3, stride: int = 1, relu: bool = True
) -> Normed:
    """A normalised convolution that divides the picture's sides by `stride`."""
    padding = (kernel - stride + 1) // 2
    layer = nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=False)
    return Normed(layer, nn.BatchNorm2d(outputs, momentum=0.03), relu)


def folded(model: nn.Module) -> nn.Module:
    """A copy for running, with each normalisation folded into the layer before it."""
    model = copy.deepcopy(model).eval()
    for part in model.modules():
        if isinstance(part, Normed):
            fuse = fuse_conv_bn_eval if isinstance(part.layer, nn.Conv2d) else fuse_linear_bn_eval
            part.layer, part.norm = fuse(part.layer, part.norm), nn.Identity()
    return model
