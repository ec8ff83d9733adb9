"""The review as one HTML file, with a small copy of the recording inside it."""

import base64
import shutil
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from cheney.camera.replay import Replay
from cheney.render.overlay import draw_overlay
from cheney.review import telling
from cheney.review.findings import clock
from cheney.review.practice import next_practice, summary, usual_seconds
from cheney.review.reviewer import Reviewer
from cheney.review.screening import cut_off, screen
from cheney.round import Round
from cheney.storage.history.schedule import GOAL_SECONDS
from cheney.storage.home import drafting
from cheney.storage.outputs import REVIEW, companion_path, drafting_output
from cheney.tricks.five_card.trick import Trick
from cheney.vision.sources.film import Film
from cheney.vision.sources.inputs import printable
from cheney.vision.sources.shots import Shot
from cheney.vision.sources.videos import Video
from cheney.vision.table import Table, View
from cheney.vision.track.settle import Reader
from cheney.web.templates import render

MOST_EMBEDDED = 40 * 10**6
"""Bytes of video. A phone may fail to open more, so a larger copy is put beside the page."""
POLICY = {"Content-Security-Policy": "frame-ancestors 'none'"}
"""The header to serve the page with. The page holds the rest of its policy itself."""

_LONGEST_SIDE, _FASTEST, _CRF = 720, 15, 28
_SET_THE_VIEW = "On the home page, choose how the video was taken."


class ReviewPage:
    """Is given the frames, then the reviewer. See `drafted`."""

    def __init__(self, path: Path, draft: Path, copy: Path, video: Video, view: View) -> None:
        self._path, self._draft, self._copy = path, draft, copy
        self._video, self._view = video, view
        self._film = Film(copy, min(video.rate, _FASTEST), Path(video.name), crf=_CRF)
        self._seconds = 0.0
        self.beside: Path | None = None
        """Where the copy of the recording was written, if it is too large for the page."""

    def add(self, shot: Shot) -> None:
        """Copy a frame, small and not mirrored."""
        self._seconds = shot.time + 1 / self._video.rate
        if self._film.wants(shot.time):
            drawn = draw_overlay(shot.frame, Table(), None, self._view, longest=_LONGEST_SIDE)
            self._film.add(Shot(drawn, shot.time))

    def write(
        self,
        reviewer: Reviewer,
        trick: Trick,
        notes: Sequence[str],
        rehearsal: str,
        flags: str = "",
    ) -> None:
        """`rehearsal` is that page's path on the same server; `flags` repeat the trick for it."""
        self.close()
        beside = None
        if self._copy.stat().st_size > MOST_EMBEDDED:
            beside = self.beside = companion_path(self._path, ".mp4", Path(self._video.name))
            with drafting(beside) as draft:
                shutil.copyfile(self._copy, draft)
        rounds = reviewer.rounds
        html = render(
            Path(__file__).with_name("review.html"),
            name=printable(Path(self._video.name).name),
            seconds=self._seconds,
            trick=trick,
            rounds=rounds,
            why_none=reviewer.why_none,
            summary=summary(rounds),
            usual=usual_seconds(rounds),
            goal=GOAL_SECONDS,
            notes=notes,
            practice=next_practice(rounds, trick),
            rehearsal=rehearsal,
            flags=flags,
            beside=beside and beside.name,
            footage="" if beside else base64.b64encode(self._copy.read_bytes()).decode(),
            clock=clock,
            telling=telling,
        )
        self._draft.write_text(html, "utf-8", newline="\n")

    def close(self) -> None:
        """Finish the copy of the recording."""
        self._film.close()


@contextmanager
def drafted(path: Path, video: Video, view: View) -> Iterator[ReviewPage]:
    """A page that gets its name when the block ends well. A bad place for it fails at once."""
    with (
        drafting_output(path, REVIEW) as draft,
        TemporaryDirectory(prefix="cheney-") as folder,
        closing(ReviewPage(path, draft, Path(folder, "copy.mp4"), video, view)) as page,
    ):
        yield page


def write_review(
    path: Path, reader: Reader, trick: Trick, view: View, report: Path, rehearsal: str
) -> bool:
    """Review a video that was dropped on the home page, and say whether it has any round."""
    video, reviewer = Video(path), Reviewer(trick, _SET_THE_VIEW)
    replay = Replay(reader, view, Round(trick))
    with drafted(report, video, view) as page:
        for shot in screen(video.shots(), replay, reviewer):
            page.add(shot)
        notes = [*telling.seat_warning(reviewer.rounds, _SET_THE_VIEW), *cut_off(video)]
        page.write(reviewer, trick, notes, rehearsal)
    return bool(reviewer.rounds)
