"""Reading labelled folders, and entering what was read on a scoresheet."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from cheney.evaluate.labels import Labelled
from cheney.evaluate.progress import ProgressBar
from cheney.evaluate.readings import Prediction, states_of
from cheney.evaluate.scoresheet import Scoresheet
from cheney.pipeline import Seating
from cheney.tricks.errors import CheneyError
from cheney.vision.sources.inputs import Report, is_video
from cheney.vision.sources.shots import Shot
from cheney.vision.sources.videos import Video


@dataclass
class FolderScorer:
    """Scores a folder's pictures, then its videos. A bad file is reported and left out."""

    sheet: Scoresheet
    progress: ProgressBar
    report: Report
    remark: Callable[[str], None]
    seating_for: Callable[[Path], Seating]
    _seconds_read: float = 0.0

    def score(self, labelled: Labelled) -> None:
        sheet, folder, videos = self.sheet, labelled.folder, defaultdict(list)
        for label in labelled.labels:
            if is_video(label.path):
                videos[label.path].append(label)
                continue
            with self._reporting():
                seen = sheet.readings.of_picture(label.path, self.seating_for(label.path))
                sheet.add_picture(folder, label, seen)
        for path, labels in videos.items():
            with self._reporting():
                sheet.add_video(folder, labels, self._states(path), lambda: self._seconds_read)
        for clip in labelled.clips:
            with self._reporting():
                sheet.add_clip(folder, clip, self._states(clip.path))

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except CheneyError as error:
            self.report(error)
        self.progress.advance()

    def _states(self, path: Path) -> Iterator[Prediction]:
        pipeline = self.sheet.readings.pipeline(self.seating_for(path))
        return states_of(pipeline.play(self._shots(path)))

    def _shots(self, path: Path) -> Iterator[Shot]:
        video = Video(path)
        for shot in video.shots():
            self._seconds_read = shot.time
            self.progress.within_video(shot.time)
            yield shot
        if (end := video.cut_off_at) is not None:
            self.remark(f"{video.name}: cut off after {end:.1f} s, and scored that far.")
