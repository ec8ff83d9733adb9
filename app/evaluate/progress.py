"""Showing on standard error how far a long run has got."""

from collections.abc import Callable
from time import monotonic

from rich import progress
from rich.console import Console

_EVERY_IN_A_LOG = 10.0


class ProgressBar:
    """A bar on a terminal; in a log, a new line now and then."""

    def __init__(self, total: int, clock: Callable[[], float] = monotonic) -> None:
        self._bar = progress.Progress(
            progress.MofNCompleteColumn(),
            progress.BarColumn(),
            progress.TimeRemainingColumn(),
            "{task.description}",
            console=Console(stderr=True),
            get_time=clock,
            transient=True,
            redirect_stdout=False,  # or the figures would go to standard error
            redirect_stderr=False,
        )
        self._task = self._bar.add_task("left", total=total)
        self._logged_at = clock()

    def advance(self) -> None:
        self._show("left", 1)

    def reach(self, done: int, total: int) -> None:
        """For work that keeps its own count."""
        self._bar.update(self._task, completed=done, total=total)
        self._show("left", 0)

    def within_video(self, seconds: float) -> None:
        self._show(f"left; at {seconds:.0f} s of a video", 0)

    def clear(self) -> None:
        """Wipe the bar, before anything else is printed."""
        self._bar.live.stop()

    def _show(self, detail: str, done: int) -> None:
        bar = self._bar
        bar.update(self._task, description=detail, advance=done)
        if bar.console.is_interactive:
            bar.start()
        elif bar.get_time() - self._logged_at >= _EVERY_IN_A_LOG:
            self._logged_at = bar.get_time()
            bar.console.print(bar)
