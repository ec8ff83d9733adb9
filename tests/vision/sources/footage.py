"""Small videos for tests."""

from fractions import Fraction

import cv2  # noqa: F401 (before PyAV, or a later test's window would hang)
import numpy as np

from cheney.vision.sources.film import Film
from cheney.vision.sources.shots import Shot
from cheney.vision.sources.videos import Video


def grey(level):
    return np.full((48, 64, 3), level, np.uint8)


def levels(path):
    return [round(shot.frame.mean() / 50) * 50 for shot in Video(path).shots()]


def write(path, frames, rate=10):
    """As cheney writes a video."""
    film = Film(path, rate)
    for number, frame in enumerate(frames):
        film.add(Shot(frame, number / rate))
    film.close()
    return path


def encode(
    path, frames, codec="libx264", pixels="yuv420p", times=None, sound=None, aspect=1, matrix=2
):
    """As another program would, at ten frames a second. `sound` is when a tone starts and ends."""
    import av

    with av.open(path, "w", "mpegts" if path.suffix == ".mts" else None) as container:
        track = container.add_stream(codec, 10, pix_fmt=pixels, time_base=Fraction(1, 100))
        track.codec_context.height, track.codec_context.width = frames[0].shape[:2]
        track.codec_context.sample_aspect_ratio = Fraction(aspect)
        track.codec_context.colorspace = matrix
        audio = sound and container.add_stream("aac", 44100, layout="mono")
        for number, picture in enumerate(frames):
            frame = av.VideoFrame.from_ndarray(picture, "bgr24")
            frame = frame.reformat(format=pixels)
            frame.time_base, frame.colorspace = Fraction(1, 100), matrix
            frame.pts = round(100 * times[number]) if times else 10 * number
            container.mux(track.encode(frame))
        container.mux(track.encode(None))
        if sound:
            clock = np.arange(44100 * sound[1]) / 44100
            tone = (0.5 * np.sin(3000 * clock) * (clock >= sound[0])).astype(np.float32)
            frame = av.AudioFrame.from_ndarray(tone[None], "fltp", "mono")
            frame.sample_rate, frame.pts = 44100, 0
            container.mux(audio.encode(frame) + audio.encode(None))
    return path
