"""The cameras that the home page offers. One that is missing is waited for."""

from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import islice

from cheney.home.choices import BROWSER, DEMO, DEVICE, NO_CAMERA, PHONE, Offer
from cheney.storage.seating import camera_key, camera_keys, camera_name
from cheney.vision.sources.addresses import public_name
from cheney.vision.sources.cameras import Camera, list_cameras
from cheney.vision.sources.shots import Shot, Source, SourceError
from cheney.vision.sources.streams import Stream
from cheney.vision.table import Frame

_LABELS = {
    "": "No camera chosen",
    NO_CAMERA: "No camera: cards by hand",
    DEMO: "Drawn cards",
    PHONE: "A phone",
    BROWSER: "This browser’s camera",
}
_FRAMES_TO_ADJUST = 10  # a camera sets its exposure over its first frames


def devices() -> list[Offer]:
    """This computer's cameras, as choices."""
    names = list_cameras()
    return [Offer(DEVICE + key, names.get(number, key)) for number, key in camera_keys().items()]


def or_first(choice: str) -> str:
    """The choice, or until there is one, this computer's first camera."""
    return choice or next((device.value for device in devices()), NO_CAMERA)


def label(choice: str) -> str:
    """What to call a choice. It holds no password."""
    if choice.startswith(DEVICE):
        return camera_name(choice.removeprefix(DEVICE))
    return _LABELS.get(choice) or public_name(choice)


def calibration_key(choice: str) -> str:
    """What the calibration of a choice is filed under."""
    if choice.startswith(DEVICE):
        number = _number(choice)
        return choice.removeprefix(DEVICE) if number is None else camera_key(str(number))
    return choice if choice in _LABELS else camera_key(choice)


def when_connected(choice: str) -> Source:
    """A camera on this computer, or a stream, which is opened whenever it turns up."""

    def open_device() -> Source:
        if (number := _number(choice)) is None:
            raise SourceError(f"{label(choice)} is not plugged in. Plug it in, or choose another.")
        return Camera(number)

    return _LazySource(
        label(choice), open_device if choice.startswith(DEVICE) else lambda: Stream(choice)
    )


def one_frame(source: Source) -> Frame:
    """One frame, for a preview. The camera is let go of again."""
    with closing(shot for shot in source.shots()) as shots:
        return list(islice(shots, _FRAMES_TO_ADJUST))[-1].frame


def _number(choice: str) -> int | None:
    """The camera in the chosen socket, or else the only one of that name."""
    wanted, keys = choice.removeprefix(DEVICE), camera_keys()
    exact = [number for number, key in keys.items() if key == wanted]
    alike = [number for number, key in keys.items() if camera_name(key) == camera_name(wanted)]
    return exact[0] if exact else alike[0] if len(alike) == 1 else None


class _LazySource:
    recorded = False

    def __init__(self, name: str, open: Callable[[], Source]) -> None:
        self.name = name
        self._open = open
        self._source: Source | None = None

    def shots(self) -> Iterator[Shot]:
        self._source = self._source or self._open()
        return self._source.shots()
