"""Reading pictures and videos through the pipeline, and timing it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter

from cheney.pipeline import Pipeline, Seating, Snapshot
from cheney.round import Outcome, Round, words
from cheney.tricks.five_card.trick import Trick
from cheney.vision.sources.pictures import load_picture
from cheney.vision.table import Frame, Table, View
from cheney.vision.track.settle import Reader


@dataclass(frozen=True, slots=True, eq=False)
class Prediction:
    """The cards read and the answer given, for a picture or a settled state of a video."""

    frame: Frame
    view: View
    table: Table
    outcome: Outcome
    time: float | None = None

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Prediction":
        """The line of a snapshot that has one."""
        shot, line = snapshot.shot, snapshot.line
        assert shot and line
        return cls(shot.frame, snapshot.view, line.table, line.outcome, line.time)


def states_of(snapshots: Iterable[Snapshot]) -> Iterator[Prediction]:
    """A video's lines, after an empty table that stands until anything settles."""
    for number, snapshot in enumerate(snapshots):
        if number == 0 and snapshot.shot:
            yield Prediction(snapshot.shot.frame, snapshot.view, Table(), words.MOVING, 0.0)
        if snapshot.line:
            yield Prediction.of(snapshot)


class Stopwatch:
    """Times one step. It keeps a count for each tenth of a millisecond, not every time."""

    def __init__(self) -> None:
        self.counts: Counter[float] = Counter()

    @contextmanager
    def lap(self) -> Iterator[None]:
        start = perf_counter()
        yield
        self.counts[round(1000 * (perf_counter() - start), 1)] += 1

    def quantile(self, share: float) -> float | None:
        """The milliseconds within which this share of the laps ended."""
        left = share * self.counts.total()
        for milliseconds in sorted(self.counts):
            if (left := left - self.counts[milliseconds]) <= 0:
                return milliseconds
        return None


class Readings:
    """Reads with one recogniser and one trick."""

    def __init__(self, recogniser: Reader, trick: Trick) -> None:
        self._recogniser, self.trick = recogniser, trick
        self.loading, self.reading = Stopwatch(), Stopwatch()

    def pipeline(self, seating: Seating) -> Pipeline:
        """A new pipeline whose readings are timed."""
        return Pipeline(self._recogniser, Round(self.trick), seating, lap=self.reading.lap)

    def load(self, path: Path) -> Frame:
        with self.loading.lap():
            return load_picture(path)

    def of_picture(self, path: Path, seating: Seating) -> Prediction:
        return Prediction.of(self.pipeline(seating).still(self.load(path)))
