"""Finding the labels of everything under a folder, whatever form each part keeps them in."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from cheney.evaluate.labels.clips import CLIPS_FILE, Clip, read_clips
from cheney.evaluate.labels.jsonl import read_jsonl
from cheney.evaluate.labels.label import Label
from cheney.evaluate.labels.names import label_in_name
from cheney.evaluate.labels.recordings import as_recorded
from cheney.evaluate.labels.sheets import has_headings, read_sheet
from cheney.evaluate.labels.yolo import read_yolo
from cheney.evaluate.labels.yolo_classes import is_class_file, lists_classes
from cheney.storage.recording import is_recording
from cheney.tricks.errors import CheneyError
from cheney.vision.sources.inputs import FileError, Report, expanded, is_input, walk

_SHEETS = (".csv", ".tsv")
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")
_LABEL_FILES = ("labels.jsonl", "labels.csv", "labels.tsv", "data.yaml", "data.yml", "dataset.yaml")
_NO_LABELS = (
    "no labels found. Name the files by their cards (3S KD 7C AH.jpg), "
    "or list them in labels.csv, which --draft starts for you."
)


@dataclass(frozen=True, slots=True)
class Labelled:
    """The labels of one folder, or of one split of a YOLO data set: a row of the figures."""

    folder: Path
    labels: list[Label]
    clips: Sequence[Clip] = ()


class NoLabelsError(FileError):
    """Nothing under a path is labelled, and no file there seems meant to hold labels."""


def find_labelled(
    paths: Iterable[Path],
    report: Report,
    remark: Callable[[str], None] = lambda text: None,
    replay: bool = False,
    *,
    count_unlabelled: bool = True,
) -> Iterator[Labelled]:
    """The labels under each path, which may also be a label file, or a file named by its cards.

    `report` is told of every fault, and `remark` of what is left out without being one.
    With `replay`, the labels of a recording are put on its video instead of its stills.
    """
    for path in expanded(paths):
        search = _LabelSearch(report, remark, replay)
        found = [each for each in search.under(path) if each.labels or each.clips]
        yield from found
        scored = {label.path.resolve() for each in found for label in each.labels}
        scored |= {clip.path.resolve() for each in found for clip in each.clips}
        left_out = [file for file in search.inputs if file.resolve() not in scored]
        if found and left_out and count_unlabelled:
            remark(f"{len(left_out)} not scored, for want of a label; the first is {left_out[0]}")
        elif not found and not search.faults:
            report(FileError(path, search.hint) if search.hint else NoLabelsError(path, _NO_LABELS))


def _class_files(files: list[Path]) -> list[Path]:
    """The files that name the classes of a YOLO data set. A YAML file, which says more, wins."""
    found = [file for file in files if is_class_file(file) and file.is_file()]
    found = list(filter(lists_classes, found))
    if not found or set(found).issuperset(found[0].parent.rglob("*.[tT][xX][tT]")):
        return []  # no boxes go with them
    return [file for file in found if file.suffix.lower() in {".yaml", ".yml"}] or found


class _LabelSearch:
    """Finds the labels under one path, and counts their faults."""

    def __init__(self, report: Report, remark: Callable[[str], None], replay: bool) -> None:
        self._pass_on, self._remark, self._replay = report, remark, replay
        self.inputs: list[Path] = []
        self.faults = 0
        self.hint: str | None = None
        """What to say if no labels are found, about a file that may be meant to hold them."""

    def under(self, path: Path) -> Iterator[Labelled]:
        try:
            path.stat()
        except OSError as error:
            self._report(FileError(path, error))
            return
        if path.is_dir():
            yield from self._walk(path)
        elif is_input(path):
            yield Labelled(path, self._named([path]))
        else:
            yield from self._read(path)

    def _walk(self, top: Path) -> Iterator[Labelled]:
        listed: set[Path] = set()  # below a label file, that file says what is scored
        for folder, names in walk(top, self._report):
            files = [folder / name for name in names]
            inputs = list(filter(is_input, files))
            if not is_recording(folder) and not is_recording(folder.parent):
                self.inputs += inputs  # a recording's video and stills repeat each other
            covered = not listed.isdisjoint(folder.parents)
            if clip_files := [file for file in files if file.name.lower() == CLIPS_FILE]:
                covered = True
                listed.add(folder)
                yield from self._read(clip_files[0])
            if label_files := self._label_files(files) or ([] if covered else _class_files(files)):
                listed.add(folder)
                if len(label_files) == 1:
                    yield from self._read(label_files[0])
                else:
                    both = " and ".join(file.name for file in label_files[:2])
                    self._report(FileError(folder, f"{both} both hold labels. Name one of them."))
            elif not covered:
                yield Labelled(folder, self._named(inputs))

    def _label_files(self, files: list[Path]) -> list[Path]:
        by_name = {file.name.lower(): file for file in files}
        for name in _LABEL_FILES:
            if name in by_name:
                return [by_name[name]]
        sheets = []
        for file in files:
            if file.suffix.lower() in _WORKBOOKS:
                self.hint = f"no labels found. Save {file.name} as CSV, in the same folder."
            try:
                if file.suffix.lower() in _SHEETS and file.is_file() and has_headings(file):
                    sheets.append(file)
            except CheneyError as error:  # it may well be about something else
                self.hint = f"no labels found. {error}"
        return sheets

    def _read(self, file: Path) -> Iterator[Labelled]:
        suffix = file.suffix.lower()
        try:
            if not file.is_file() or suffix in _WORKBOOKS:
                raise FileError(file, "not a label file that cheney reads. Save it as CSV.")
            if file.name.lower() == CLIPS_FILE:
                yield Labelled(file.parent, [], list(read_clips(file, self._report)))
            elif is_class_file(file):
                for split, labels in read_yolo(file, self._report, self._remark):
                    yield Labelled(split, labels)
            else:
                read = read_jsonl if suffix in {".jsonl", ".json"} else read_sheet
                faults = self.faults
                labels = list(read(file, self._report))
                if not labels and self.faults == faults:
                    raise FileError(file, "no labels in it. Add a line for each picture.")
                if is_recording(file.parent):
                    labels = as_recorded(file.parent, labels, self._remark, self._replay)
                yield Labelled(file.parent, labels)
        except CheneyError as error:
            self._report(error)
        except OSError as error:
            self._report(FileError(file, error))

    def _named(self, files: list[Path]) -> list[Label]:
        labels = []
        for file in files:
            try:
                labels.append(label_in_name(file))
            except CheneyError as error:
                self._report(error)
        return [label for label in labels if label]

    def _report(self, error: CheneyError) -> None:
        self.faults += 1
        self._pass_on(error)
