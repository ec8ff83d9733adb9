"""What worker.js calls. Requests and answers are JSON."""

import json
import time
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cheney.models.networks import Networks
from cheney.tricks.errors import CheneyError
from cheney.vision.recogniser import Recogniser
from cheney.vision.sources.shots import Shot
from cheney.vision.table import Frame
from pocket.worker.bridge import address, call
from pocket.worker.phone import Phone


def _run_network(name: str, batch: NDArray[np.uint8]) -> list[NDArray[np.float32]]:
    batch = np.ascontiguousarray(batch)
    return call("network", name, address(batch), batch.shape)[1]


_networks = Networks(*(partial(_run_network, name) for name in ("locator", "reader", "checker")))
_phone = Phone(Recogniser(models=_networks))


def _picture() -> Frame:
    """The pixels that came with the request."""
    return call("picture")[1][0]


def _answer(request: dict[str, Any]) -> object:
    now = time.monotonic()
    match request:
        case {"do": "frame", "time": seconds}:
            return _phone.see(Shot(_picture(), seconds), now)
        case {"do": "still"}:
            return _phone.still(_picture())
    return _phone.obey(request, now)


def answer(request: str) -> str:
    """`{"value": …}`, or `{"refusal": sentence}`."""
    try:
        return json.dumps({"value": _answer(json.loads(request))})
    except CheneyError as error:
        return json.dumps({"refusal": str(error)})
