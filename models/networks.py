"""The three networks as plain callables, so that any runtime can supply them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

RunNetwork = Callable[[NDArray[np.uint8]], list[NDArray[np.float32]]]
"""Gives every output of a network for one batch of pictures. `shapes` describes both."""


@dataclass(frozen=True)
class Networks:
    """All that the recogniser runs."""

    locator: RunNetwork
    reader: RunNetwork
    checker: RunNetwork
