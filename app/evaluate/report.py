"""The report: one HTML page that needs no other file and runs no script."""

import base64
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Self

import cv2

from cheney.evaluate import charts, wording
from cheney.evaluate.advice import for_page
from cheney.evaluate.scoresheet import Scored, Scoresheet
from cheney.evaluate.tally import Miss
from cheney.render.overlay import draw_overlay
from cheney.storage.outputs import REPORT, check_output, write_output
from cheney.vision.sources.inputs import printable
from cheney.web.templates import template

_KINDS = {
    Miss.WRONG_ANSWER: ("Wrong answers", "cheney answered, and the answer does not fit the label."),
    Miss.MISREAD: (
        "Misread",
        "A card was missed, mistaken or imagined. No wrong answer came of it.",
    ),
    Miss.DECLINED: ("Declined", "Every card was read right, but the trick got no answer."),
    Miss.BACKS: ("Backs miscounted", "Only the number of face-down cards is off."),
}
_OVERLAY_PIXELS = 800
_HERE = Path(__file__).parent


class ReportPage:
    """Gathers the misses on disk, since their overlays would not fit in flat memory."""

    def __init__(self, path: Path, on_page: bool = False) -> None:
        """`on_page` words it for a user of the home page, who has no flags."""
        check_output(path, REPORT)
        self._path, self._on_page = path, on_page
        self._counts: Counter[Miss] = Counter()
        self._stack = ExitStack()
        self._spools: dict[Miss, IO[bytes]] = {
            kind: self._stack.enter_context(TemporaryFile())  # noqa: SIM115 (closed on exit)
            for kind in _KINDS
        }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def add(self, scored: Scored) -> None:
        """Keep a judgement, if it is a miss."""
        if kind := scored.tally.miss:
            self._spools[kind].write(_miss(scored, self._on_page).encode())
            self._counts[kind] += 1

    def write(self, sheet: Scoresheet, warnings: Iterable[str]) -> None:
        """Write the page. `warnings` are shown under the totals."""
        page = template(_HERE / "report.html").generate(
            on_page=self._on_page,
            sheet=sheet,
            wording=wording,
            charts=charts,
            now=datetime.now(),
            warnings=list(map(printable, warnings)),
            kinds=[
                (title, meaning, self._counts[kind], self._misses(kind))
                for kind, (title, meaning) in _KINDS.items()
                if self._counts[kind]
            ],
        )
        write_output(self._path, REPORT, map(str.encode, page))

    def _misses(self, kind: Miss) -> Iterator[str]:
        self._spools[kind].seek(0)
        return map(bytes.decode, self._spools[kind])


def _miss(scored: Scored, on_page: bool) -> str:
    seen = scored.seen
    outcome = for_page(seen.outcome) if on_page else seen.outcome
    overlay = draw_overlay(seen.frame, seen.table, outcome, seen.view, longest=_OVERLAY_PIXELS)
    jpeg = cv2.imencode(".jpg", overlay, [cv2.IMWRITE_JPEG_QUALITY, 70])[1].tobytes()
    return template(_HERE / "miss.html").render(
        scored=scored,
        said=wording.said(outcome),
        shape=overlay.shape,
        jpeg=base64.b64encode(jpeg).decode(),
    )
