"""The live loop, saving what it sees."""

import threading
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Self

from cheney.camera.live import Live
from cheney.pipeline import Pipeline, Snapshot
from cheney.storage.recording import RecordingFolder
from cheney.vision.sources.shots import Shot, Source


class RecordedLive(Live):
    """Records to a new folder. A full disk is reported, and ends the recording but not the show."""

    def __init__(
        self, source: Source, pipeline: Pipeline, parent: Path, report: Callable[[str], None]
    ) -> None:
        super().__init__(source, pipeline)
        self._recording = RecordingFolder(parent)
        self.folder = self._recording.folder
        self._report = report
        self._done = threading.Event()
        self._video_thread = threading.Thread(target=self._run_guarded, args=(self._film,))
        self.subscribe(self._note)

    def __enter__(self) -> Self:
        self._video_thread.start()
        return super().__enter__()

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._video_thread.join()
        super().__exit__()

    def _film(self) -> None:
        shot: Shot | None = None
        try:
            with closing(self._recording.video):
                while not self._done.is_set():
                    if newer := self.next_shot(shot, timeout=0.2):
                        self._recording.video.add(shot := newer)
        except OSError as error:
            self._give_up(f"{self.folder}: {error.strerror}.")

    def _note(self, snapshot: Snapshot) -> None:
        if snapshot.issued and snapshot.shot and not self._done.is_set():
            try:
                self._recording.add_state(snapshot.issued, snapshot.shot, snapshot.seating)
            except OSError as error:
                self._give_up(f"{self.folder}: {error.strerror}.")

    def _give_up(self, cause: str) -> None:
        self._done.set()
        self._report(f"Recording has stopped. {cause}")
