"""A recording, followed as fast as it can be read, by the steps that a live camera takes."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext

from cheney.render.overlay import draw_overlay
from cheney.round import Outcome, Round
from cheney.round.commentary import Commentary, Remark
from cheney.vision.sources.film import Film
from cheney.vision.sources.shots import Shot
from cheney.vision.table import Table, View
from cheney.vision.track.settle import Reader, Settler


class Replay:
    """Plays frames to a tracker and a round. `lap` is entered for each reading, to time it."""

    def __init__(
        self,
        reader: Reader,
        view: View,
        round: Round,
        lap: Callable[[], AbstractContextManager[None]] = nullcontext,
    ) -> None:
        self.settler = Settler(reader, view, round.trick.hand_size, lap)
        self.commentary = Commentary(round)
        self._view = view

    def through(self, shots: Iterable[Shot]) -> Iterator[tuple[Shot, Remark | None]]:
        """Each frame, with its line if it has one. The last comes again if nothing has settled."""
        for shot, issued in self.settler.through(shots):
            yield shot, self.commentary.hear(self.settler.standing, issued, shot.time)

    def to_draw(self) -> tuple[Table, Outcome]:
        """What an overlay should show on the frame that was last given."""
        return self.commentary.to_draw(self.settler.current)

    def add_overlay(self, film: Film, shot: Shot, longest: int | None = None) -> None:
        """Add the frame that was last given to a film, overlaid, if the film has room for it."""
        if film.wants(shot.time):
            overlay = draw_overlay(shot.frame, *self.to_draw(), self._view, longest=longest)
            film.add(Shot(overlay, shot.time))
