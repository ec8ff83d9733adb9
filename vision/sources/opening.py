"""Where frames come from: a camera, a stream, a video or a picture."""

import re
from collections.abc import Iterator
from pathlib import Path

from cheney.vision.sources.addresses import is_address
from cheney.vision.sources.cameras import Camera
from cheney.vision.sources.inputs import is_video
from cheney.vision.sources.pictures import load_picture
from cheney.vision.sources.shots import Shot, Source, SourceError, SourceState
from cheney.vision.sources.streams import Stream
from cheney.vision.sources.videos import Video

__all__ = ["Shot", "Source", "SourceError", "SourceState", "open_source"]


def open_source(name: str) -> Source:
    """Open a camera by its number or name, a stream by its address, or a file."""
    if re.fullmatch(r"[0-9]{1,2}", name):
        return Camera(int(name))
    if device := re.fullmatch(r"/dev/video([0-9]{1,2})", name):
        return Camera(int(device[1]))
    path = Path(name)
    if is_address(name) and not _is_file(path):
        return Stream(name)
    if _is_file(path) or re.fullmatch(r"\.[A-Za-z]\w{1,4}", path.suffix):
        return Video(path) if is_video(path) else Still(path)
    return Camera(name)


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:
        return False


class Still:
    """A picture, played as two seconds of video."""

    recorded = True

    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self._frame = load_picture(path)

    def shots(self) -> Iterator[Shot]:
        return (Shot(self._frame, tenth / 10) for tenth in range(20))
