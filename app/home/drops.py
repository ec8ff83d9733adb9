"""Reading dropped files. One pass over each gives its overlay, lines, scores and review."""

import secrets
import threading
from collections import Counter
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import cv2

from cheney.camera.conditions import Condition, warnings
from cheney.camera.overlay import add_overlay, overlay_of
from cheney.evaluate.advice import for_page
from cheney.evaluate.readings import Readings
from cheney.evaluate.report import ReportPage
from cheney.home.drop_folder import DropFolder
from cheney.home.drop_report import ChosenView, DropReport, FileResult, ShownLine, Tip, VideoLines
from cheney.home.drop_scores import DropScores
from cheney.pipeline import Handling, Pipeline, Seating, SeatSource, Snapshot
from cheney.rehearse.page import PAGE as REHEARSAL
from cheney.review.page import reviewing
from cheney.round import Round
from cheney.storage.recording import recorded_seating
from cheney.tricks.errors import CheneyError
from cheney.tricks.five_card.trick import Trick
from cheney.tricks.five_card.variants import make_trick
from cheney.vision.sources.film import Film
from cheney.vision.sources.formats import TEXT_SUFFIXES
from cheney.vision.sources.inputs import is_video
from cheney.vision.sources.videos import Video
from cheney.vision.table import View
from cheney.vision.track.settle import Reader
from cheney.web.faults import unexpected

_OVERLAY_SIDE = 1280
_MAX_OVERLAY_RATE = 30


@dataclass(frozen=True, slots=True)
class DropOptions:
    """How to read a drop."""

    reader: Reader
    trick: Trick
    convention: str
    handling: Handling
    calibration: View | None
    """That of the chosen camera."""
    chosen: ChosenView

    def seating_for(self, path: Path) -> tuple[Seating, str]:
        """How to read a file, and the words for that."""
        seat, mirrored, why = self.chosen.seat, self.chosen.mirrored, ""
        seating = recorded_seating(path, seat, mirrored)
        if seating.source is SeatSource.RECORDED:
            why = ", as recorded"
        elif seating.source is SeatSource.ASSUMED and self.calibration:
            # Not as STORED, which would be checked against the camera's background.
            seating = Seating(self.calibration, SeatSource.RECORDED).overridden(None, mirrored)
            why = ", as calibrated"
        elif self.calibration and mirrored is None:
            seating = seating.overridden(None, self.calibration.mirrored)
        return seating, f"{seating.view.seat} edge{why}"


class _StoppedError(Exception):
    """The reading is no longer wanted."""


class DropReader:
    """Reads the files of a drop in a thread, and keeps `report` up to date."""

    def __init__(self, folder: DropFolder, options: DropOptions, notes: list[str]) -> None:
        """`notes` say which files could not be copied."""
        self._folder, self._options = folder, options
        self._readings = Readings(options.reader, make_trick(convention=options.trick.convention))
        self._warnings: Counter[Condition] = Counter()
        """The number of files that earned each warning about the picture."""
        self._stopping = threading.Event()
        mirrored = (options.calibration or View()).mirrored
        self.report = DropReport(
            options.convention,
            options.trick.name,
            options.handling,
            options.chosen,
            mirrored if options.chosen.mirrored is None else options.chosen.mirrored,
            notes=tuple(notes),
        )
        self._thread = threading.Thread(target=self._run, name="drop", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """Stop at the next frame."""
        self._stopping.set()
        self._thread.join(timeout=5)

    def _run(self) -> None:
        try:
            self._read_all()
        except _StoppedError:
            pass
        except Exception as error:
            self.report = replace(self.report, notes=(self._explain(error), *self.report.notes))
        finally:
            files = tuple(replace(file, done=True) for file in self.report.files)
            self.report = replace(self.report, files=files, busy=False)

    def _read_all(self) -> None:
        paths = [path for path in self._folder.files if path.suffix.lower() not in TEXT_SUFFIXES]
        files = tuple(FileResult(self._folder.name_of(path)) for path in paths)
        self.report = replace(self.report, files=files)
        scores_page = self._new_output(".html")
        with ReportPage(scores_page, on_page=True) as page:
            scores = DropScores(self._folder, self._readings, page)
            for at, path in enumerate(paths):
                self._read_file(at, path, scores)
            self._check_wanted()
            if scores.finish(self._options.trick.name):
                self.report = replace(self.report, verdict=scores.verdict, scores=scores_page.name)
        remedies = scores.remedies
        tips = [
            Tip(each.advice.for_page, each.harm, each.advice.seat, each.advice.mirrored)
            for each in remedies
        ]
        tips += [
            Tip(warning, f"{files} file{'s' * (files > 1)}")
            for warning, files in self._warnings.most_common()
            if warning not in (each.advice.condition for each in remedies)
        ]
        notes = (*self.report.notes, *scores.notes)
        self.report = replace(self.report, tips=tuple(tips), notes=notes)

    def _read_file(self, at: int, path: Path, scores: DropScores) -> None:
        try:
            self._check_wanted()
            seating, edge = self._options.seating_for(path)
            options, video = self._options, is_video(path)
            self._update(at, video=video, edge=edge)
            handling, lap = (
                options.handling if video else Handling.TABLE,
                self._readings.reading.lap,
            )
            pipeline = Pipeline(options.reader, Round(options.trick), seating, handling, lap)
            if video:
                with closing(self._play(at, path, pipeline)) as snapshots:
                    mark = scores.score_video(path, snapshots)
            else:
                mark = scores.score_picture(path, self._read_picture(at, path, pipeline))
            self._update(at, mark=mark, done=True)
        except _StoppedError:
            raise
        except Exception as error:
            self._update(at, fault=self._explain(error), done=True)

    def _read_picture(self, at: int, path: Path, pipeline: Pipeline) -> Snapshot:
        frame, overlay = self._readings.load(path), self._new_output(".jpg")
        snapshot = pipeline.still(frame)
        assert snapshot.line
        self._warnings.update(warnings(frame, snapshot.table))
        drawn = overlay_of(_worded(snapshot), frame, _OVERLAY_SIDE)
        overlay.write_bytes(cv2.imencode(".jpg", drawn)[1].tobytes())
        self._update(at, lines=(ShownLine.of(snapshot.line),), overlay=overlay.name)
        return snapshot

    def _play(self, at: int, path: Path, pipeline: Pipeline) -> Generator[Snapshot]:
        """A video's snapshots, each once the overlay, the lines and the review have had it."""
        video, lines, warned = Video(path), VideoLines(), set[Condition]()
        overlay, review_page = self._new_output(".mp4"), self._new_output(".html")
        with (
            closing(Film(overlay, min(video.rate, _MAX_OVERLAY_RATE), sound=path)) as film,
            reviewing(video, self._options.trick, review_page, REHEARSAL) as review,
        ):
            for snapshot in pipeline.play(video.shots()):
                self._check_wanted()
                add_overlay(film, _worded(snapshot), _OVERLAY_SIDE)
                review.hear(snapshot)
                lines.hear(snapshot)
                if snapshot.line and snapshot.shot and snapshot.line.table.sightings:
                    warned.update(warnings(snapshot.shot.frame, snapshot.line.table))
                self._update(at, seconds=int(snapshot.time), lines=tuple(lines.shown))
                yield snapshot
        if video.cut_off_at is not None:
            self._update(
                at, fault=f"It is cut off after {video.cut_off_at:.1f} s, and read that far."
            )
        if self._options.handling is Handling.IN_TURN:
            warned.discard(Condition.NEAR)  # one card at a time may fill the picture
        self._warnings.update(warned)
        self._update(at, overlay=overlay.name, review=review_page.name if review.rounds else None)

    def _update(self, at: int, **changes: Any) -> None:  # noqa: ANN401 (any of its fields)
        files = self.report.files
        file = replace(files[at], **changes)
        self.report = replace(self.report, files=(*files[:at], file, *files[at + 1 :]))

    def _new_output(self, suffix: str) -> Path:
        return self._folder.outputs / f"{secrets.token_hex(8)}{suffix}"

    def _check_wanted(self) -> None:
        if self._stopping.is_set():
            raise _StoppedError

    def _explain(self, error: Exception) -> str:
        if isinstance(error, OSError):
            return f"Its result cannot be written: {error.strerror}. Free some disk space."
        expected = isinstance(error, CheneyError)
        return self._folder.without_location(error) if expected else unexpected(error)


def _worded(snapshot: Snapshot) -> Snapshot:
    return replace(snapshot, outcome=for_page(snapshot.outcome))
