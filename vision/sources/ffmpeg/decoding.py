"""The frames of a video file or a stream, upright and at their true shape."""

import errno
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import Enum, auto
from io import BufferedReader, FileIO
from pathlib import Path
from typing import Any, BinaryIO

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from cheney.vision.sources.formats import PIXEL_LIMIT
from cheney.vision.table import Frame

# FFmpeg would also play text, and follow a playlist to other files and hosts.
_CONTAINERS = "mov,matroska,avi,mpeg,mpegts,flv,asf,ogg,mxf,dv,nut,ivf,yuv4mpegpipe"
_BARE_STREAMS = "mjpeg,mpjpeg,jpeg_pipe,image2,h264,hevc,mpegvideo,m4v"
_PICTURE_BRANDS = ("avif", "heic", "heix", "mif1")
"""AVIF and HEIF pictures, which share their container with MP4."""
_TIMED_BY_COUNT = ("avi", "flv", "asf")
"""Formats whose stated length is a count or a guess, which recorders often overstate."""
_OPEN_SECONDS, _READ_SECONDS = 8.0, 2.0
_MOST_THREADS = 4
_MOST_DAMAGED_JPEGS = 3
"""A stream that sends more than this in a row is given up."""
_BT709, _BT2020 = 1, 9
_SIMILAR_MATRIX = {8: _BT709} | dict.fromkeys(range(10, 18), _BT2020)
"""The colour matrices that FFmpeg will not convert, by its numbers, and what to use instead."""
_LENIENT_TAGS: dict[str, Any] = (
    {"metadata_errors": "ignore"} if int(av.__version__.partition(".")[0]) < 19 else {}
)
"""Tags need not be UTF-8. av 19 allows that by itself, and has no such argument."""


class Failing(Enum):
    """Why there are no frames, or no more."""

    NO_VIDEO = auto()
    DAMAGED = auto()
    TOO_LARGE = auto()
    UNKNOWN_CODEC = auto()
    FORBIDDEN = auto()
    UNREACHABLE = auto()


class DecodingError(Exception):
    """Holds a `Failing`, for the source to put into words."""

    def __init__(self, failing: Failing) -> None:
        super().__init__(failing.name)
        self.failing = failing


class Decoder:
    """The main video track of a file or an address. Lack of memory is a `MemoryError`."""

    def __init__(self, container: InputContainer, threads: int, live: bool = False) -> None:
        self._container, self._live = container, live
        covers = av.stream.Disposition.attached_pic
        tracks = [track for track in container.streams.video if not track.disposition & covers]
        tracks.sort(key=_prominence, reverse=True)
        if container.metadata.get("major_brand") in _PICTURE_BRANDS:
            tracks = []
        if failing := _unfit(tracks):
            container.close()
            raise DecodingError(failing)
        self._track = tracks[0]
        self._codec = self._track.codec_context
        self._is_jpeg = self._codec.name == "mjpeg"
        # Unless it is told to fail, FFmpeg fills a JPEG that is cut short from an earlier frame.
        strict = {"err_detect": "explode"} if self._is_jpeg else {}
        self._codec.options = {"max_pixels": str(PIXEL_LIMIT), **strict}
        self._codec.thread_type, self._codec.thread_count = "AUTO", threads
        self.rate = float(self._track.average_rate or self._track.guessed_rate or 0)
        """The mean number of frames a second; 0 if it is not known."""
        self.cut_off = False
        """Once the frames have run out: whether the data broke off before its end."""
        self._reformatter = VideoReformatter()
        self._shape: tuple[int, int, int] | None = None
        self._matrix: NDArray[np.number] = np.eye(2)

    @classmethod
    def of_file(cls, file: BinaryIO, *, bare: bool = True) -> "Decoder":
        """Read an open file. `bare` allows a run of frames that has no container round it."""
        threads = min(cv2.getNumberOfCPUs(), _MOST_THREADS)
        return cls(open_file(file, bare=bare), threads)

    @classmethod
    def of_address(cls, url: str, *, proxied: bool) -> "Decoder":
        """Read a stream with the least delay. `proxied` lets `http_proxy` apply to it."""
        options = {"fpsprobesize": "0", "analyzeduration": "500000", "rtsp_flags": "prefer_tcp"}
        options["tls_verify"] = "0"  # cameras sign their own certificates
        if not proxied:
            options["http_proxy"] = "none"  # FFmpeg uses a proxy only if it begins with http://
        try:
            container = _open_stream(url, options)
        except DecodingError as error:
            if error.failing is not Failing.NO_VIDEO or not url.startswith("http"):
                raise
            # Some cameras break the multipart format. This finds the JPEGs whatever lies between.
            container = _open_stream(url, options, "mjpeg")
        return cls(container, threads=1, live=True)  # each further thread holds a frame back

    def frames(self) -> Iterator[tuple[Frame, float | None]]:
        """Each frame with its timestamp in seconds. Frames that cannot be decoded are left out."""
        damaged = 0
        with _explained():
            for packet in self._packets():
                try:
                    decoded = self._track.decode(packet)
                except av.FFmpegError as error:
                    _raise_if_out_of_memory(error)
                    damaged += 1
                    if self._live and self._is_jpeg and damaged > _MOST_DAMAGED_JPEGS:
                        raise DecodingError(Failing.DAMAGED) from None
                    continue
                damaged = 0
                for frame in decoded:
                    if self._live and frame.is_corrupt:  # patched up from earlier frames
                        continue
                    # av 15 gives the frames of the final flush no time base of their own.
                    pts, unit = frame.pts, self._track.time_base
                    yield (
                        self._upright(frame),
                        float(pts * unit) if pts is not None and unit else None,
                    )

    def close(self) -> None:
        with suppress(av.FFmpegError):
            self._container.close()

    def _packets(self) -> Iterator["av.Packet[Any] | None"]:
        """The track's packets, and then None, which makes the decoder give up what it holds."""
        reached = 0.0
        try:
            for packet in self._container.demux():
                if not packet.size:
                    continue
                self.cut_off = packet.is_corrupt
                if packet.pts is not None and packet.time_base:
                    end = float((packet.pts + (packet.duration or 0)) * packet.time_base)
                    reached = max(reached, end)
                if packet.stream.index == self._track.index:
                    yield packet
        except av.FFmpegError as error:
            _raise_if_out_of_memory(error)
            self.cut_off = True
        if self._container.format.name not in _TIMED_BY_COUNT:
            self.cut_off |= reached < 0.9 * (self._container.duration or 0) / av.time_base - 0.5
        yield None

    def _upright(self, frame: av.VideoFrame) -> Frame:
        # Side data is asked for seldom, since it keeps its frame alive until a garbage collection.
        if self._shape != (shape := (frame.width, frame.height, frame.rotation)):
            self._shape, tag = shape, frame.side_data.get("DISPLAYMATRIX")
            self._matrix = np.frombuffer(bytes(tag), np.int32).reshape(3, 3) if tag else np.eye(2)
        aspect = self._track.sample_aspect_ratio or 1
        width = round(frame.width * aspect) if 0.25 <= aspect <= 4 else frame.width
        frame.colorspace = _SIMILAR_MATRIX.get(frame.colorspace, frame.colorspace)
        converted = self._reformatter.reformat(frame, width, frame.height, "bgr24")
        pixels: cv2.typing.MatLike = converted.to_ndarray()
        (across, sideways), (upways, down) = self._matrix[:2, :2].astype(float)
        if abs(sideways) > abs(across):
            pixels, across, down = cv2.transpose(pixels), upways, sideways
        if across < 0 or down < 0:
            pixels = cv2.flip(pixels, -1 if across < 0 and down < 0 else int(across < 0))
        return np.ascontiguousarray(pixels, np.uint8)


def open_file(file: BinaryIO, *, bare: bool = True) -> InputContainer:
    """Open a video file in one of the formats that cameras and editors write."""
    formats = f"{_CONTAINERS},{_BARE_STREAMS}" if bare else _CONTAINERS
    options = {"format_whitelist": formats, "protocol_whitelist": "none"}
    return _open(file, options)


def open_nameless(path: Path) -> BufferedReader:
    """The open file. FFmpeg would guess a format from its name, and read `%d` as a pattern."""
    file = FileIO(path)
    file.name = ""
    return BufferedReader(file)


def _open(
    source: str | BinaryIO,
    options: dict[str, str],
    timeout: tuple[float, float] | None = None,
    format: str | None = None,
) -> InputContainer:
    # Which options apply depends on the format, which is not known yet. av 19 warns of the rest.
    warnings.filterwarnings("ignore", "The demuxer did not use these options")
    # With `options=`, av 15 crashes on formats that reveal their tracks only as they are read.
    with _explained():
        container: InputContainer = av.open(
            source, "r", format, container_options=options, timeout=timeout, **_LENIENT_TAGS
        )
    return container


def _open_stream(url: str, options: dict[str, str], format: str | None = None) -> InputContainer:
    container = _open(url, options, (_OPEN_SECONDS, _READ_SECONDS), format)
    # These formats claim a track whether or not FFmpeg found a picture in them.
    if container.format.name in ("mjpeg", "mpjpeg") and not _area(container.streams.video[0]):
        container.close()
        raise DecodingError(Failing.NO_VIDEO)
    return container


def _area(track: av.VideoStream) -> int:
    codec = track.codec_context
    return codec.width * codec.height if codec else 0


def _prominence(track: av.VideoStream) -> tuple[bool, int, bool]:
    """Sorts the main track above a still, and above a smaller preview."""
    return track.frames != 1, _area(track), bool(track.disposition & av.stream.Disposition.default)


def _unfit(tracks: list[av.VideoStream]) -> Failing | None:
    if not tracks:
        return Failing.NO_VIDEO
    if not tracks[0].codec_context:
        return Failing.UNKNOWN_CODEC
    return Failing.TOO_LARGE if _area(tracks[0]) > PIXEL_LIMIT else None


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (av.HTTPUnauthorizedError, av.HTTPForbiddenError):
        raise DecodingError(Failing.FORBIDDEN) from None
    except (av.FFmpegError, OSError) as error:
        _raise_if_out_of_memory(error)
        silent = isinstance(error, OSError | av.ExitError) and error.errno != errno.ECONNRESET
        raise DecodingError(Failing.UNREACHABLE if silent else Failing.NO_VIDEO) from None


def _raise_if_out_of_memory(error: av.FFmpegError | OSError) -> None:
    if error.errno in (errno.ENOMEM, errno.EAGAIN):  # the second is a thread that cannot start
        raise MemoryError from None
