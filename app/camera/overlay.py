"""The overlay for a snapshot, as a picture or as the next frame of a film."""

from cheney.pipeline import Snapshot
from cheney.render.overlay import draw_overlay
from cheney.vision.sources.film import Film
from cheney.vision.sources.shots import Shot
from cheney.vision.table import Frame


def overlay_of(snapshot: Snapshot, frame: Frame, longest: int | None = None) -> Frame:
    """A frame with the snapshot's cards marked, and its answer in a strip below."""
    return draw_overlay(frame, snapshot.table, snapshot.outcome, snapshot.view, longest=longest)


def add_overlay(film: Film, snapshot: Snapshot, longest: int | None = None) -> None:
    """Add the snapshot's own frame to a film, overlaid, if the film has room for it."""
    if (shot := snapshot.shot) and film.wants(shot.time):
        film.add(Shot(overlay_of(snapshot, shot.frame, longest), shot.time))
