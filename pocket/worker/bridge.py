"""Calling OpenCV and the networks, which are JavaScript's. bridge.js is the other half.

Arrays cross as addresses in Python's memory, and all else as JSON.
"""

import json
from typing import Any

import numpy as np
from javascript import collect, serve  # type: ignore[import-not-found]  # worker.js registers it
from numpy.typing import NDArray

_encode = json.JSONEncoder(default=lambda number: number.item(), check_circular=False).encode


def call(service: str, *arguments: object) -> tuple[Any, list[NDArray[Any]]]:
    """What a service returns, and the arrays that it made."""
    value, shapes = json.loads(serve(service, _encode(arguments)))
    arrays = [np.empty(shape, kind) for shape, kind in shapes]
    if arrays:
        collect(*map(address, arrays))
    return value, arrays


def address(array: NDArray[Any]) -> int:
    """Where a contiguous array's bytes begin."""
    return int(array.__array_interface__["data"][0])
