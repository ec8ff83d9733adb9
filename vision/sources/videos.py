"""Video files, read a frame at a time."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import chain
from pathlib import Path

from cheney.vision.sources.formats import PIXEL_LIMIT
from cheney.vision.sources.inputs import printable
from cheney.vision.sources.shots import Shot, SourceError

_USUAL_RATE = 30.0
_LONG_GAP = 0.3
_LONGEST_GAP = 10.0
_REPEAT_EVERY = 0.1
_DAMAGED = "empty, damaged or not a video. Copy or export it again."
NO_MEMORY = "not enough memory for it. Close other programs, or export a smaller copy."


class Video:
    """A video's frames, upright and with their own times, however the rate varies."""

    recorded = True

    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self.cut_off_at: float | None = None
        """Once it has been read: when it broke off, if its data stops short."""
        with self._explained(), ExitStack() as stack:
            from cheney.vision.sources.ffmpeg.decoding import Decoder, open_nameless

            file = stack.enter_context(open_nameless(path))
            self._decoder = stack.enter_context(closing(Decoder.of_file(file)))
            frames = self._decoder.frames()
            if (first := next(frames, None)) is None:
                raise self._error(_DAMAGED)
            self._frames, self._start = chain([first], frames), first[1] or 0
            self._opened = stack.pop_all()
        self.rate = self._decoder.rate if 0.1 <= self._decoder.rate <= 480 else _USUAL_RATE

    def shots(self) -> Iterator[Shot]:
        """Every frame, once through.

        Variable-rate recorders store nothing while nothing moves. A frame that stays on screen
        for long is therefore repeated, as a camera would have repeated it.
        """
        last: Shot | None = None
        for shot in self._stored_shots():
            if last and (gap := shot.time - last.time) > _LONG_GAP:
                for step in range(1, round(min(gap, _LONGEST_GAP) / _REPEAT_EVERY)):
                    yield Shot(last.frame, last.time + step * _REPEAT_EVERY)
            yield shot
            last = shot

    def _stored_shots(self) -> Iterator[Shot]:
        time, start = -1 / self.rate, self._start
        with self._explained(), self._opened:
            for frame, stamp in self._frames:
                if stamp is not None and stamp - start > time:
                    time = stamp - start
                else:
                    time += 1 / self.rate
                    if stamp is not None and stamp - start < time - 1:
                        start = stamp - time  # joined recordings start their clocks again
                yield Shot(frame, time)
        if self._decoder.cut_off:
            self.cut_off_at = max(time, 0)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            from cheney.vision.sources.ffmpeg.decoding import DecodingError, Failing
        except (ImportError, MemoryError) as error:
            cause = f"PyAV could not be loaded ({error}). Free memory, or install cheney again."
            raise self._error(cause) from None
        causes = {
            Failing.TOO_LARGE: f"its frames are past the limit of {PIXEL_LIMIT // 10**6} "
            "megapixels. Export it at a smaller size.",
            Failing.UNKNOWN_CODEC: "its codec is not one that cheney reads. Export it as H.264.",
        }
        try:
            yield
        except DecodingError as error:
            raise self._error(causes.get(error.failing, _DAMAGED)) from None
        except MemoryError:
            raise self._error(NO_MEMORY) from None
        except OSError as error:
            raise self._error(f"{error.strerror}. Check the name.") from None

    def _error(self, cause: str) -> SourceError:
        return SourceError(f"{printable(self.name)}: {cause}")
