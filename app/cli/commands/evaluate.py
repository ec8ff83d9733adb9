"""Score labelled pictures, videos and recordings: will this deck, table and lamp work?

Labels come from labels.jsonl, clips.jsonl, a CSV file, a YOLO data.yaml, or file names such as
"3S KD 7C AH.jpg".
"""

import argparse
from contextlib import ExitStack
from pathlib import Path

from cheney.cli.output import add_json_option, complain, print_json, print_table
from cheney.cli.recognition import add_recognition_options, recogniser_from
from cheney.cli.trick_options import add_convention_option, convention_from
from cheney.cli.watching import add_view_options, file_seating
from cheney.evaluate import wording
from cheney.evaluate.draft import sheet_in, write_draft
from cheney.evaluate.labels import find_labelled
from cheney.evaluate.progress import ProgressBar
from cheney.evaluate.readings import Readings
from cheney.evaluate.report import ReportPage
from cheney.evaluate.scoresheet import Scored, Scoresheet
from cheney.evaluate.scoring import FolderScorer
from cheney.evaluate.thresholds import add_threshold_options, shortfalls
from cheney.pipeline import Seating
from cheney.pipeline.lines import describe
from cheney.tricks.errors import CheneyError
from cheney.tricks.five_card.variants import make_trick
from cheney.vision.sources.inputs import expanded, find_inputs, printable

_STOPPED = "Stopped early: the figures are for what had been read by then."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folders", nargs="+", type=Path, metavar="FOLDER", help="a folder, or one label file"
    )
    add_json_option(parser)
    output = parser.add_mutually_exclusive_group()
    output.add_argument(
        "--report",
        nargs="?",
        type=Path,
        const=Path("report.html"),
        metavar="FILE",
        help="write one HTML page with the figures and every miss (default: report.html)",
    )
    output.add_argument(
        "--draft",
        action="store_true",
        help="score nothing; write FOLDER/labels.csv from what cheney reads, for you to correct",
    )
    parser.add_argument("--misses", action="store_true", help="print each miss as it is found")
    parser.add_argument(
        "--replay", action="store_true", help="score a recording's video instead of its stills"
    )
    add_view_options(parser)
    add_convention_option(parser)
    add_recognition_options(parser)
    add_threshold_options(parser)


def run(options: argparse.Namespace) -> int:
    command = _Command(options)
    try:
        missed = command.draft() if options.draft else command.score()
    finally:
        command.progress.clear()  # or the terminal's cursor stays hidden
    return 2 if command.faults else 1 if missed else 0


def _print_summary(sheet: Scoresheet) -> None:
    if changes := sheet.changes.ranked():
        print("What to change, most harmful first:")
        for number, change in enumerate(changes, 1):
            print(f"{number}. {change.advice.for_terminal}")
            print(f"   {change.harm}, as in {change.examples[0]}")
        print()
    if sheet.folders:
        print_table(wording.folder_rows(sheet), "l" + "r" * len(wording.COLUMNS))
        print()
        print_table(wording.interval_rows(sheet.total), "lrll")
    if sheet.clip_folders:
        print(end="\n" * bool(sheet.folders))
        print_table(wording.clip_rows(sheet), "l" + "r" * len(sheet.clip_total.figures()))
    if median := sheet.readings.reading.quantile(0.5):
        print(f"\nReading took {median:.0f} ms a picture (median).", flush=True)


class _Command:
    """One run, and what it has had to tell the user."""

    def __init__(self, options: argparse.Namespace) -> None:
        self._options = options
        self._trick = make_trick(convention=convention_from(options))
        self.progress = ProgressBar(0)
        self._page: ReportPage | None = None
        self._warnings: list[str] = []
        self.faults = 0

    def score(self) -> bool:
        """Score the folders, and say whether a threshold was missed."""
        options = self._options
        with ExitStack() as stack:
            self._page = stack.enter_context(ReportPage(options.report)) if options.report else None
            folders = list(find_labelled(options.folders, self._fault, self._warn, options.replay))
            if not folders:
                return False
            readings = Readings(recogniser_from(options), self._trick)
            files = ({label.path for label in each.labels} for each in folders)
            due = sum(map(len, files)) + sum(len(each.clips) for each in folders)
            self.progress = ProgressBar(due)
            sheet = Scoresheet(readings, self._fault, self._scored)
            scorer = FolderScorer(sheet, self.progress, self._fault, self._warn, self._seating)
            try:
                for labelled in folders:
                    scorer.score(labelled)
            except KeyboardInterrupt:
                self._warn(_STOPPED)
                self._finish(sheet, [], complete=False)
                raise
            missed = shortfalls(sheet.total, options)
            self._finish(sheet, missed, complete=not self.faults)
            return bool(missed)

    def draft(self) -> bool:
        """Write each folder's draft. No threshold applies, so none is missed."""
        options = self._options
        sheets = [sheet_in(folder) for folder in expanded(options.folders)]
        readings = Readings(recogniser_from(options), self._trick)
        for sheet in sheets:
            inputs = list(find_inputs([sheet.parent], self._fault))
            self.progress = progress = ProgressBar(len(inputs))
            rows = write_draft(sheet, inputs, readings, self._seating, progress, self._fault)
            progress.clear()
            if options.json:
                print_json({"draft": str(sheet) if rows else None, "rows": rows})
            elif rows:
                print(f"Wrote {printable(sheet)}. Correct what cheney misread, then evaluate it.")
            else:
                print(f"Nothing to label in {printable(sheet.parent)}.")
        return False

    def _seating(self, path: Path) -> Seating:
        return file_seating(path, self._options)

    def _scored(self, scored: Scored) -> None:
        if self._page:
            self._page.add(scored)
        if self._options.misses and scored.tally.miss:
            self.progress.clear()
            self._print_miss(scored)

    def _print_miss(self, scored: Scored) -> None:
        if not self._options.json:
            print(wording.miss_lines(scored), flush=True)
            return
        label, seen = scored.label, scored.seen
        fields = {"miss": scored.tally.miss, "source": str(label.path), "time": seen.time}
        answer = {"answer": seen.outcome.as_json(), "reason": seen.outcome.reason}
        print_json(fields | {"label": list(map(str, label.cards))} | describe(seen.table) | answer)

    def _finish(self, sheet: Scoresheet, missed: list[str], complete: bool) -> None:
        self.progress.clear()
        if not (sheet.folders or sheet.clip_folders):
            return
        if self._options.json:
            print_json({**sheet.as_json(), "complete": complete, "failed": missed})
        else:
            _print_summary(sheet)
        for sentence in missed:
            self._warn(sentence)
        if self._page:
            self._page.write(sheet, self._warnings)
            if not self._options.json:
                print(f"The report is in {printable(self._options.report)}")

    def _fault(self, error: CheneyError) -> None:
        self.faults += 1
        self._warn(str(error))

    def _warn(self, sentence: str) -> None:
        self.progress.clear()
        self._warnings.append(sentence)
        complain(sentence)
