"""Photos and videos that are dropped on the home page: their overlays, and the report."""

import re
import shutil
import tempfile
import threading
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import cv2

from cheney.camera.conditions import warnings
from cheney.camera.replay import Replay
from cheney.home.uses import Reporter, Rig, Uses
from cheney.render.overlay import draw_overlay
from cheney.round import Declined, Round, words
from cheney.round.commentary import Remark
from cheney.tricks.errors import CheneyError
from cheney.tricks.results import Json
from cheney.vision.sources.film import Film
from cheney.vision.sources.inputs import is_input, is_video
from cheney.vision.sources.pictures import load_picture
from cheney.vision.sources.videos import Video
from cheney.vision.table import View

MOST_FILES = 200
LARGEST_FILE = 4 * 10**9
_LONGEST_SIDE = 1280
_FASTEST_OVERLAY = 30
_SET_THE_VIEW = "Choose how they were taken, above."
_LABEL_FILES = (".csv", ".tsv", ".jsonl")


@dataclass
class Dropped:
    """One file, and what has been made of it so far."""

    name: str
    video: bool
    lines: list[Json] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)
    overlay: str | None = None
    review: str | None = None
    fault: str | None = None
    seconds: int = 0
    done: bool = False


class Batch:
    """The files of one drop, in a temporary folder until `discard`. They are read in a thread."""

    def __init__(self) -> None:
        self._root = Path(tempfile.mkdtemp(prefix="cheney-"))
        self._inputs, self.outputs = self._root / "dropped", self._root / "read"
        self._inputs.mkdir()
        self.outputs.mkdir()
        self._paths: list[Path] = []
        self._files: list[Dropped] = []
        self._scores: str | None = None
        self._readings = 0
        self._stopping = threading.Event()
        self._thread: threading.Thread | None = None

    def place_for(self, name: str) -> Path:
        """Where to write an upload. Its name is kept where it can be, since it may be a label."""
        if len(self._paths) >= MOST_FILES:
            raise CheneyError(f"Drop at most {MOST_FILES} files at a time.")
        plain = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", name)[-60:].strip(". ") or "file"
        path = self._inputs / plain
        if path.exists():
            path = self._inputs / str(len(self._paths)) / plain
            path.parent.mkdir()
        self._paths.append(path)
        return path

    def read(self, rig: Rig, view: View, uses: Uses) -> None:
        """Read every file afresh."""
        self._stop()
        self._readings += 1
        paths = [
            path
            for path in self._paths
            if path.exists() and (is_input(path) or path.suffix.lower() not in _LABEL_FILES)
        ]
        self._files = [Dropped(path.name, is_video(path)) for path in paths]
        self._scores = None
        thread = threading.Thread(target=self._work, args=(paths, rig, view, uses), daemon=True)
        thread.start()
        self._thread = thread

    def state(self) -> Json | None:
        """The report, as far as it has got. None until reading has begun."""
        if (thread := self._thread) is None:
            return None
        # Asked first, so that a report that is said to be complete is.
        busy = thread.is_alive()
        advice = Counter(sentence for file in self._files for sentence in set(file.advice))
        return {
            "files": [vars(file) | {"lines": list(file.lines)} for file in self._files],
            "advice": sorted(advice.items(), key=lambda entry: (-entry[1], entry[0])),
            "scores": self._scores,
            "busy": busy,
        }

    def discard(self) -> None:
        """Stop reading, and delete the copies."""
        self._stop()
        shutil.rmtree(self._root, ignore_errors=True)

    def _stop(self) -> None:
        self._stopping.set()
        if self._thread:
            self._thread.join(timeout=5)
        self._thread = None
        self._stopping = threading.Event()

    def _work(self, paths: list[Path], rig: Rig, view: View, uses: Uses) -> None:
        stopping, stem = self._stopping, f"{self._root.name}-{self._readings}"

        def report(reporter: Reporter, about: Path, name: str) -> str | None:
            if stopping.is_set():
                return None
            return name if reporter(about, rig, view, self.outputs / name) else None

        for number, (path, file) in enumerate(zip(paths, self._files, strict=True)):
            if stopping.is_set():
                return
            overlay = self.outputs / f"{stem}-{number}.{'mp4' if file.video else 'jpg'}"
            try:
                if file.video:
                    _read_video(path, file, rig, view, overlay, stopping)
                    file.review = report(uses.review, path, f"{stem}-{number}.html")
                else:
                    _read_picture(path, file, rig, view, overlay)
            except (CheneyError, OSError) as error:
                file.fault = str(error).replace(str(path), file.name)
            file.done = True
        self._scores = report(uses.score, self._inputs, f"{stem}.html")


def _read_picture(path: Path, file: Dropped, rig: Rig, view: View, overlay: Path) -> None:
    frame = load_picture(path)
    table = rig.recogniser.see(frame, view)
    outcome = Round(rig.trick).seeing(table).outcome
    file.lines.append(_line(Remark(table, outcome)))
    file.advice += warnings(frame, table)
    drawn = draw_overlay(frame, table, outcome, view, longest=_LONGEST_SIDE)
    overlay.write_bytes(cv2.imencode(".jpg", drawn)[1].tobytes())
    file.overlay = overlay.name


def _read_video(
    path: Path, file: Dropped, rig: Rig, view: View, overlay: Path, stopping: threading.Event
) -> None:
    video, replay = Video(path), Replay(rig.recogniser, view, Round(rig.trick))
    film = Film(overlay, min(video.rate, _FASTEST_OVERLAY), sound=path)
    try:
        for shot, remark in replay.through(video.shots()):
            if stopping.is_set():
                return
            file.seconds = int(shot.time)
            if remark and remark.table.sightings:
                file.lines.append(_line(remark))
                file.advice += warnings(shot.frame, remark.table)
            replay.add_overlay(film, shot, _LONGEST_SIDE)
    finally:
        film.close()
    file.overlay = overlay.name


def _line(remark: Remark) -> Json:
    outcome = remark.outcome
    declined = isinstance(outcome, Declined) and words.on_page(outcome, _SET_THE_VIEW)
    return {
        "time": remark.time,
        "cards": [str(card) for card in remark.table.cards],
        "answered": not declined,
        "words": declined or outcome.headline,
    }
