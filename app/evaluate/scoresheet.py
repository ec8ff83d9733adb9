"""Judging what was read against its labels, and keeping the totals."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cheney.evaluate.advice import Remedies
from cheney.evaluate.clips import ClipTally, judge_clip
from cheney.evaluate.confusion import Pair, pairs
from cheney.evaluate.labels import Label
from cheney.evaluate.labels.clips import Clip
from cheney.evaluate.moments import GRACE, match_states
from cheney.evaluate.readings import Prediction, Readings
from cheney.evaluate.tally import Tally, judge
from cheney.tricks.results import Json
from cheney.vision.sources.inputs import FileError, Report, printable


@dataclass(frozen=True, slots=True)
class Scored:
    """One judgement. It holds a whole frame, so let go of it before the next is made."""

    label: Label
    seen: Prediction
    tally: Tally
    where: str
    """The file's name, and in a video the time."""
    of_clip: bool = False
    """It is a miss in a clip, and no part of the photos' figures."""


class Scoresheet:
    """Is given what was read, and keeps the totals in memory that does not grow with the run."""

    def __init__(
        self,
        readings: Readings,
        report: Report,
        on_scored: Callable[[Scored], None] = lambda scored: None,
        name_of: Callable[[Path], str] = printable,
    ) -> None:
        """`readings` has the trick to judge by, and the timing."""
        self.readings = readings
        self._report, self._on_scored, self._name_of = report, on_scored, name_of
        self.folders: dict[Path, Tally] = defaultdict(Tally)
        self.clip_folders: dict[Path, ClipTally] = defaultdict(ClipTally)
        self.confusion: Counter[Pair] = Counter()
        self.changes = Remedies()

    @property
    def total(self) -> Tally:
        """The figures of the photos. Its wrong answers include those of the clips."""
        return sum(self.folders.values(), Tally(wrong=self.clip_total.wrong))

    @property
    def clip_total(self) -> ClipTally:
        return sum(self.clip_folders.values(), ClipTally())

    def add_picture(self, folder: Path, label: Label, seen: Prediction) -> None:
        """Judge one picture."""
        self._add(folder, label, seen, judge(label, seen.table, seen.outcome, self.readings.trick))

    def add_video(
        self,
        folder: Path,
        labels: Sequence[Label],
        states: Iterable[Prediction],
        seconds_read: Callable[[], float],
    ) -> None:
        """Judge a video by its labelled moments, as its states go by."""
        path = labels[0].path
        if len(labels) > 1 and any(label.time is None for label in labels):
            self._report(FileError(path, "it has several labels. Give each of them a time."))
            return
        for label, seen, tally in match_states(list(labels), states, self.readings.trick):
            if tally.photos and label.time is not None and label.time > seconds_read() + GRACE:
                late = f"labelled at {label.time:g} s, but it ends at {seconds_read():.1f} s."
                self._report(FileError(path, f"{late} Check the time."))
            else:
                self._add(folder, label, seen, tally)

    def add_clip(self, folder: Path, clip: Clip, states: Iterable[Prediction]) -> None:
        """Judge a video by its labelled stretches, as its states go by."""
        trick = self.readings.trick

        def missed(label: Label, seen: Prediction, wrong: bool) -> None:
            read = judge(label, seen.table, seen.outcome, trick)
            tally = Tally(wrong=1) if wrong else replace(read, wrong=0)
            self._tell(label, seen, tally, of_clip=True)

        tally = judge_clip(clip, states, trick.hand_size, missed)
        self.clip_folders[folder] += tally

    def as_json(self) -> Json:
        """The totals, their intervals, what to change, the timing, and each folder's figures."""
        reading, loading = self.readings.reading, self.readings.loading
        timing = {
            "load_ms": loading.quantile(0.5),
            "picture_ms": reading.quantile(0.5),
            "picture_p95_ms": reading.quantile(0.95),
        }
        folders = [{"folder": str(path), **_json(tally)} for path, tally in self.folders.items()]
        changes = [change.as_json() for change in self.changes.ranked()]
        fields = {**_json(self.total), "changes": changes, "timing": timing, "folders": folders}
        if not self.clip_folders:
            return fields
        clips = [{"folder": str(path), **t.figures()} for path, t in self.clip_folders.items()]
        return {**self.clip_total.figures(), **fields, "clip_folders": clips}

    def _add(self, folder: Path, label: Label, seen: Prediction, tally: Tally) -> None:
        self.folders[folder] += tally
        if tally.photos:
            self.confusion.update(pairs(label.cards, seen.table.cards))
        self._tell(label, seen, tally, of_clip=False)

    def _tell(self, label: Label, seen: Prediction, tally: Tally, of_clip: bool) -> None:
        when = "" if seen.time is None else f" at {seen.time or label.time or 0:.1f} s"
        where = self._name_of(label.path) + when
        self.changes.add(label, seen, tally, where)
        self._on_scored(Scored(label, seen, tally, where, of_clip))


def _json(tally: Tally) -> Json:
    return {**tally.figures(), "intervals": tally.intervals()}
