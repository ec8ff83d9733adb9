"""Scoring dropped files against the labels that came with them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from cheney.evaluate import wording
from cheney.evaluate.advice import Remedy
from cheney.evaluate.labels import Label, NoLabelsError, find_labelled
from cheney.evaluate.labels.clips import Clip
from cheney.evaluate.readings import Prediction, Readings, states_of
from cheney.evaluate.report import ReportPage
from cheney.evaluate.scoresheet import Scored, Scoresheet
from cheney.evaluate.tally import Miss
from cheney.home.drop_folder import DropFolder
from cheney.pipeline import Pipeline, Snapshot
from cheney.round import Round
from cheney.tricks.errors import CheneyError

RIGHT = "right"
_WORST_FIRST = (*Miss, RIGHT)


class DropScores:
    """Is given the snapshots of each file. It judges them as the classic trick, on a table."""

    def __init__(self, folder: DropFolder, readings: Readings, page: ReportPage) -> None:
        self._folder, self._page = folder, page
        self.notes: list[str] = []
        self._sheet = Scoresheet(readings, self._note, self._take, self._name_of)
        self._marks: list[str] = []
        self._labels: dict[Path, list[tuple[Path, Label]]] = defaultdict(list)
        self._clips: dict[Path, list[tuple[Path, Clip]]] = defaultdict(list)
        for found in find_labelled([folder.inputs], self._note, self._note, count_unlabelled=False):
            for label in found.labels:
                self._labels[self._copy_of(label.path)].append((found.folder, label))
            for clip in found.clips:
                self._clips[self._copy_of(clip.path)].append((found.folder, clip))
        for absent in sorted({*self._labels, *self._clips}.difference(folder.files)):
            self._note(f"The labels name {absent.name}, which was not dropped.")

    def score_picture(self, path: Path, snapshot: Snapshot) -> str | None:
        """Judge a picture that has been read, and give its mark if it is labelled."""
        self._marks, seen = [], Prediction.of(snapshot)
        outcome = Round(self._sheet.readings.trick).seeing(seen.table).outcome
        for folder, label in self._labels.get(path, ()):
            self._sheet.add_picture(folder, label, replace(seen, outcome=outcome))
        return min(self._marks, key=_WORST_FIRST.index, default=None)

    def score_video(self, path: Path, snapshots: Iterable[Snapshot]) -> str | None:
        """Run through a video's snapshots, and give its mark if it is labelled."""
        labels, clips = self._labels.get(path, []), self._clips.get(path, [])
        self._marks = [RIGHT] * len(clips)
        follower = Pipeline(None, Round(self._sheet.readings.trick))
        states: Iterable[Prediction] = states_of(map(follower.follow, snapshots))
        if bool(labels) + len(clips) > 1:
            states = list(states)
        if labels:
            folder, moments = labels[0][0], [label for _, label in labels]
            self._sheet.add_video(folder, moments, states, lambda: follower.snapshot.time)
        for folder, clip in clips:
            self._sheet.add_clip(folder, clip, states)
        for _ in states:  # an unlabelled video is read all the same
            pass
        return min(self._marks, key=_WORST_FIRST.index, default=None)

    def finish(self, variant: str) -> bool:
        """Write the page of scores, and say whether there are any."""
        scored = bool(self._sheet.folders or self._sheet.clip_folders)
        if scored:
            caveat = f"These scores are for the classic trick, not for {variant}."
            self._page.write(self._sheet, [caveat] * (variant != "classic") + self.notes)
        return scored

    @property
    def verdict(self) -> str:
        """The scores in a sentence."""
        return wording.verdict(self._sheet.total, self._sheet.clip_total)

    @property
    def remedies(self) -> list[Remedy]:
        """What to change, the most harmful first."""
        return self._sheet.changes.ranked()

    def _copy_of(self, named: Path) -> Path:
        """The dropped file that a label means. It may give the path of the original."""
        path = named.resolve()
        alike = [file for file in self._folder.files if file.name == named.name]
        return alike[0] if path not in self._folder.files and len(alike) == 1 else path

    def _name_of(self, path: Path) -> str:
        return self._folder.name_of(self._copy_of(path))

    def _take(self, scored: Scored) -> None:
        self._marks.append(scored.tally.miss or RIGHT)
        self._page.add(scored)

    def _note(self, remark: CheneyError | str) -> None:
        if not isinstance(remark, NoLabelsError):
            self.notes.append(self._folder.without_location(remark))
