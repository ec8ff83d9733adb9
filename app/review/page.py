"""The review as one HTML file, with a small copy of the recording inside it."""

import base64
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from cheney.pipeline import Snapshot
from cheney.render.overlay import draw_overlay
from cheney.review import wording
from cheney.review.findings import clock
from cheney.review.practice import next_practice, summary, usual_seconds
from cheney.review.reviewer import Reviewer
from cheney.storage.history.schedule import GOAL_SECONDS
from cheney.storage.home import drafting
from cheney.storage.outputs import REVIEW, companion_path, drafting_output
from cheney.tricks.five_card.trick import Trick
from cheney.vision.sources.film import Film
from cheney.vision.sources.inputs import printable
from cheney.vision.sources.shots import Shot, SourceState
from cheney.vision.sources.videos import Video
from cheney.vision.table import Table
from cheney.web.templates import render

MOST_EMBEDDED = 40 * 10**6
"""Bytes of video. A phone may fail to open more, so a larger copy is put beside the page."""
POLICY = {"Content-Security-Policy": "frame-ancestors 'none'"}
"""The header to serve the page with. The page holds the rest of its policy itself."""

_LONGEST_SIDE, _MAX_RATE, _CRF = 720, 15, 28


class FilmingReviewer(Reviewer):
    """A reviewer that also copies each frame, small and not mirrored, for its page."""

    def __init__(self, trick: Trick, on_page: bool, film: Film) -> None:
        super().__init__(trick, on_page)
        self._film = film
        self.last_frame_time = 0.0
        self.beside: Path | None = None
        """Where the copy of the recording was written, if it is too large for the page."""

    def hear(self, snapshot: Snapshot) -> None:
        super().hear(snapshot)
        if (shot := snapshot.shot) and snapshot.state is not SourceState.ENDED:
            self.last_frame_time = shot.time
            if self._film.wants(shot.time):
                small = draw_overlay(
                    shot.frame, Table(), None, snapshot.view, longest=_LONGEST_SIDE
                )
                self._film.add(Shot(small, shot.time))


@contextmanager
def reviewing(
    video: Video, trick: Trick, report: Path, rehearsal: str, flags: str | None = None
) -> Iterator[FilmingReviewer]:
    """A listener whose page is written to `report` if the block ends without error.

    `rehearsal` is the path of the rehearsal page on the same server. A command gives the `flags`
    that open the same trick there; with none, the review is worded for the home page.
    """
    source = Path(video.name)
    # The home page empties its own folder even after a kill, so the copy is made there.
    scratch = report.parent if flags is None else None
    with (
        drafting_output(report, REVIEW) as draft,
        TemporaryDirectory("", "cheney-", scratch) as folder,
    ):
        copy = Path(folder, "copy.mp4")
        with closing(Film(copy, min(video.rate, _MAX_RATE), source, crf=_CRF)) as film:
            review = FilmingReviewer(trick, flags is None, film)
            yield review
        if copy.stat().st_size > MOST_EMBEDDED:
            review.beside = companion_path(report, ".mp4", source)
            with drafting(review.beside) as beside:
                shutil.copyfile(copy, beside)
        html = render(
            Path(__file__).with_name("review.html"),
            name=printable(source.name),
            seconds=review.last_frame_time + 1 / video.rate,
            trick=trick,
            rounds=review.rounds,
            why_none=review.why_none,
            summary=summary(review.rounds),
            usual=usual_seconds(review.rounds),
            goal=GOAL_SECONDS,
            notes=wording.warnings(review, video),
            practice=next_practice(review),
            rehearsal=rehearsal,
            flags=flags or "",
            beside=review.beside and review.beside.name,
            footage="" if review.beside else base64.b64encode(copy.read_bytes()).decode(),
            clock=clock,
            wording=wording,
        )
        draft.write_text(html, "utf-8", newline="\n")
