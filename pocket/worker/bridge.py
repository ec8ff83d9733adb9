"""Calling OpenCV and the networks, which are JavaScript's. bridge.js is the other half.

Arrays cross as addresses in Python's memory, and all else as JSON.
"""

import json
from typing import Any

import javascript  # type: ignore[import-not-found]  # worker.js registers it
import numpy as np
from numpy.typing import NDArray


def call(service: str, *arguments: object) -> tuple[Any, list[NDArray[Any]]]:
    """What a service returns, and the arrays that it made."""
    value, shapes = json.loads(javascript.call(service, json.dumps(arguments, default=_plain)))
    arrays = [np.empty(shape, kind) for shape, kind in shapes]
    if arrays:
        javascript.collect(*map(address, arrays))
    return value, arrays


def address(array: NDArray[Any]) -> int:
    """Where a contiguous array's bytes begin."""
    return int(array.__array_interface__["data"][0])


def _plain(value: np.generic) -> object:
    return value.item()
