"""Writing numbered frames, and another video's sound, to a file."""

import errno
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path

import av
from av.video.reformatter import Colorspace, VideoReformatter

from cheney.vision.sources.ffmpeg.decoding import DecodingError, open_file
from cheney.vision.table import Frame

_SAMPLE_RATE = 48_000
_BT601 = 6  # FFmpeg's number for the colour matrix that frames are converted with


class Encoder:
    """An `.avi` is Motion JPEG. Any other name is H.264 and AAC in MP4, which browsers play.

    A failure to write is an `OSError`, and lack of memory a `MemoryError`.
    """

    def __init__(
        self, path: Path, rate: float, size: tuple[int, int], sound: Path | None, crf: int
    ) -> None:
        self._rate = Fraction(rate).limit_denominator(1001)
        self._reformatter = VideoReformatter()
        name = f"file:{path}"  # or FFmpeg would take what stands before a colon for a protocol
        with _explained():
            if path.suffix == ".avi":
                self._container = av.open(name, "w", "avi", options={"flush_packets": "1"})
                quality = {"qmin": "2", "qmax": "4"}
                self._track = self._container.add_stream("mjpeg", self._rate, quality)
                self._track.codec_context.pix_fmt = "yuvj420p"
            else:
                self._container = av.open(name, "w", "mp4", options={"movflags": "+faststart"})
                # With no frames held back to look ahead, a large picture needs far less memory.
                quality = {"preset": "veryfast", "tune": "zerolatency", "crf": str(crf)}
                self._track = self._container.add_stream("h264", self._rate, quality)
                self._track.codec_context.pix_fmt = "yuv420p"
                self._track.codec_context.colorspace = _BT601
            self._track.codec_context.width, self._track.codec_context.height = size
            self._sound = _sound_of(sound)
            self._next_sound = next(self._sound, None)
            if self._next_sound:
                self._audio = self._container.add_stream("aac", _SAMPLE_RATE, layout="stereo")
        self._has_sound = self._next_sound is not None

    def write(self, pixels: Frame, number: int) -> None:
        """Show a frame from this count of frames on. Its sides must be even."""
        with _explained():
            frame = self._reformatter.reformat(
                av.VideoFrame.from_ndarray(pixels, "bgr24"),
                format=self._track.codec_context.pix_fmt,
                dst_colorspace=Colorspace.ITU601,
            )
            frame.pts, frame.time_base = number, 1 / self._rate
            self._container.mux(self._track.encode(frame))
            while self._next_sound and (self._next_sound.time or 0) < (number + 1) / self._rate:
                self._container.mux(self._audio.encode(self._next_sound))
                self._next_sound = next(self._sound, None)

    def close(self) -> None:
        """Write what the encoders still hold, and the index."""
        self._sound.close()
        with _explained(), self._container:
            self._container.mux(self._track.encode(None))
            if self._has_sound:
                self._container.mux(self._audio.encode(None))


def _sound_of(path: Path | None) -> Generator[av.AudioFrame, None, None]:
    """A video's sound as far as it can be decoded, timed from the video's first frame."""
    if path is None:
        return
    resampler = av.AudioResampler("fltp", "stereo", _SAMPLE_RATE)
    with (
        suppress(av.FFmpegError, DecodingError, ValueError),  # the last is a change of format
        path.open("rb") as file,
        open_file(file) as container,
    ):
        video = container.streams.video[0]
        start = round((video.start_time or 0) * (video.time_base or 0) * _SAMPLE_RATE)
        due = 0
        for track in [track for track in container.streams.audio if track.codec_context][:1]:
            for decoded in container.decode(track):
                for frame in resampler.resample(decoded):
                    stamp = due if frame.time is None else round(frame.time * _SAMPLE_RATE) - start
                    if stamp + frame.samples > due:
                        frame.pts, frame.time_base = max(stamp, due), Fraction(1, _SAMPLE_RATE)
                        due = frame.pts + frame.samples
                        yield frame


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except av.FFmpegError as error:
        # x264 reports a failed allocation as an error of an external library.
        if error.errno in (errno.ENOMEM, errno.EAGAIN) or isinstance(error, av.ExternalError):
            raise MemoryError from None
        raise OSError(error.errno, error.strerror) from None
