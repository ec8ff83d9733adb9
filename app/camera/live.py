"""Driving a pipeline from a camera: one thread takes frames as they come, another reads them."""

import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise
from statistics import median_low
from typing import Self

from cheney.pipeline import Pipeline, Snapshot
from cheney.pipeline.commands import PipelineCommand
from cheney.vision.sources.shots import Shot, Source, SourceError, SourceState
from cheney.vision.track.settle import Reader

RETRY_SECONDS = 0.5
FRAME_TIMEOUT = 0.75
"""Seconds without a frame after which a camera has hung. A slow one is allowed three frames."""
_REREAD_AT = (0, 0.1, 0.2, 0.5, 1.0)
"""Seconds after its end at which a recording's last frame is read again, for a new seat."""
_BACKLOG = 4  # frames of a recording that may wait to be read
_JOIN_TIMEOUT = 12.0  # a camera that has hung holds its thread for up to ten seconds
_FAILED = "Reading the camera has stopped on an unexpected error. Start cheney again."

Listener = Callable[[Snapshot], None]


class Driver:
    """Lets any thread command a pipeline, and gives its snapshots to listeners in order."""

    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline = pipeline
        self.lock = threading.RLock()
        """Held while the pipeline steps and listeners run. They should use no lock but this."""
        self._listeners: list[Listener] = []
        self._undelivered: deque[Snapshot] = deque()

    @property
    def snapshot(self) -> Snapshot:
        """The latest snapshot."""
        return self.pipeline.snapshot

    def subscribe(self, listener: Listener) -> Callable[[], None]:
        """Call back with each reading, change and command, until the result is called."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    def send(self, command: PipelineCommand) -> Snapshot:
        """Carry out a command now, or raise the `CheneyError` that refuses it."""
        with self.lock:
            snapshot = self.pipeline.send(command)
            self._notify(snapshot)
            return snapshot

    def _notify(self, snapshot: Snapshot) -> None:
        """A snapshot that a listener's own command brings waits until all have had this one."""
        self._undelivered.append(snapshot)
        if len(self._undelivered) > 1:
            return
        try:
            while self._undelivered:
                for listener in tuple(self._listeners):
                    listener(self._undelivered[0])
                self._undelivered.popleft()
        finally:
            self._undelivered.clear()


class Live(Driver):
    """Feeds the pipeline from a source while it is entered.

    A camera's frames are dropped when reading falls behind. A recording is played in real time
    with none dropped, so it settles the same way every time.
    """

    def __init__(self, source: Source, pipeline: Pipeline) -> None:
        super().__init__(pipeline)
        self.source = source
        self.shot: Shot | None = None
        """The newest frame."""
        self._changed = threading.Condition()
        self._queue: deque[Shot | SourceError | None] = deque()
        """Frames, lost pictures, and None for the source's end."""
        self._arrivals: deque[float] = deque(maxlen=6)  # by the clock, of the newest frames
        self._stopping = threading.Event()
        self._failure: BaseException | None = None
        self._threads = [
            threading.Thread(
                target=self._run_guarded, args=(work,), name=work.__name__, daemon=True
            )
            for work in (self._capture, self._read)
        ]

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()
        for thread in self._threads:
            thread.join(_JOIN_TIMEOUT)
        if self._failure:
            raise self._failure

    @property
    def recogniser(self) -> Reader:
        """The pipeline's reader."""
        assert self.pipeline.reader
        return self.pipeline.reader

    @property
    def failed(self) -> bool:
        """Whether an error has stopped the threads. Leaving the `with` block raises it."""
        return self._failure is not None

    @property
    def ended(self) -> bool:
        """Whether a recording has run out, and listeners have been told of its end."""
        with self.lock:
            return self.snapshot.state is SourceState.ENDED

    def send(self, command: PipelineCommand) -> Snapshot:
        snapshot = super().send(command)
        with self._changed:
            unread = snapshot.shot and self.pipeline.reader and not snapshot.read_from
            if snapshot.state is SourceState.ENDED and unread:
                self._queue.append(None)  # the last frame is read again, from the new seat
                self._changed.notify_all()
        return snapshot

    def next_shot(self, after: Shot | None, timeout: float) -> Shot | None:
        """The newest frame, as soon as it is not `after`. None if none comes in time."""
        with self._changed:
            self._changed.wait_for(lambda: self.shot is not after, timeout)
            return None if self.shot is after else self.shot

    def _run_guarded(self, work: Callable[[], None]) -> None:
        try:
            work()
        except BaseException as error:
            self._stop()
            with self.lock:
                self._failure = self._failure or error
                lost = self.pipeline.lose(_FAILED)
                for listener in tuple(self._listeners):
                    with suppress(Exception):  # the first error is the one to raise
                        listener(lost)

    def _stop(self) -> None:
        with self._changed:
            self._stopping.set()
            self._changed.notify_all()

    def _capture(self) -> None:
        began = time.monotonic()
        while not self._stopping.is_set():
            try:
                for shot in self.source.shots():
                    early = began + shot.time - time.monotonic() if self.source.recorded else 0
                    if self._stopping.wait(max(0, early)):
                        return
                    self._enqueue(shot)
            except SourceError as error:
                self._enqueue(error)
                self._stopping.wait(RETRY_SECONDS)
            else:
                self._enqueue(None)
                return

    def _enqueue(self, item: Shot | SourceError | None) -> None:
        with self._changed:
            if self.source.recorded:
                self._changed.wait_for(
                    lambda: len(self._queue) < _BACKLOG or self._stopping.is_set()
                )
            elif self._queue and isinstance(self._queue[-1], Shot):
                self._queue.pop()
            self._queue.append(item)
            if isinstance(item, Shot):
                self.shot = item
                self._arrivals.append(time.monotonic())
            self._changed.notify_all()

    def _read(self) -> None:
        while True:
            item = self._next_item()
            if self._stopping.is_set():
                return
            if isinstance(item, Shot):
                self._see(item)
            elif item is None:
                self._end()
            elif str(item) != self.snapshot.trouble:
                with self.lock:
                    self._notify(self.pipeline.lose(str(item)))

    def _next_item(self) -> Shot | SourceError | None:
        with self._changed:
            self._changed.wait_for(
                lambda: self._queue or self._stopping.is_set(), self._frame_timeout()
            )
            self._changed.notify_all()
            if self._queue:
                return self._queue.popleft()
        return SourceError(
            f"The picture from {self.source.name} has stopped. Check the camera and its "
            "cable or network: it will reconnect by itself."
        )

    def _frame_timeout(self) -> float | None:
        """How much longer the next frame may take. None if no frame is due."""
        if self.source.recorded or self.snapshot.state is not SourceState.LIVE:
            return None
        gaps = [later - earlier for earlier, later in pairwise(self._arrivals)]
        allowed = max(FRAME_TIMEOUT, 3 * median_low(gaps or [0]))
        return self._arrivals[-1] + allowed - time.monotonic()

    def _see(self, shot: Shot) -> None:
        tracking = self.pipeline.track(shot)  # outside the lock, so that no tap waits for it
        with self.lock:
            if self._stopping.is_set():
                return
            before, snapshot = self.snapshot, self.pipeline.take(tracking)
            was_read = snapshot.read_from is shot or self.pipeline.reader is None
            if was_read or snapshot.line or snapshot.happened or snapshot.settled != before.settled:
                self._notify(snapshot)

    def _end(self) -> None:
        if self.shot and self.snapshot.read_from is None and self.pipeline.reader:
            for later in _REREAD_AT:
                self._see(Shot(self.shot.frame, self.shot.time + later))
        with self.lock:
            self._notify(self.pipeline.finish())
