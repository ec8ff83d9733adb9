"""Putting the show on a server."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from cheney.camera.live import Driver, Live
from cheney.perform.presentation import Presentation
from cheney.perform.stage import AUDIENCE, PERFORMER, Stage, usual_intake
from cheney.round import Act
from cheney.round.events import Recast
from cheney.storage.conventions import is_chosen
from cheney.storage.staging import load_staging
from cheney.web.server import Server

__all__ = ["AUDIENCE", "PERFORMER", "performing"]


@contextmanager
def performing(
    server: Server, driver: Driver, act: Act | None = None, *, convention: str, asks: bool = True
) -> Iterator[None]:
    """Serve both pages during the block. With a driver that has no camera, cards come by hand.

    With no `act`, it opens on the routine that was last chosen. `convention` is the name to show.
    If it `asks`, the page first asks for a routine or a convention that was never chosen.
    """
    staging = load_staging()
    presentation = Presentation(
        staging,
        convention,
        asks_routine=asks and not (act or staging.routine),
        asks_convention=asks and not is_chosen(),
    )
    if not isinstance(driver, Live):
        driver.pipeline.lose("There is no camera. Enter the cards by hand.")
    driver.send(Recast(act or staging.routine or Act.MAGICIAN, usual_intake(driver)))
    stage = Stage(server, driver, presentation)
    with ExitStack() as stack:
        stack.callback(driver.subscribe(stage.hear))
        if isinstance(driver, Live):
            stack.enter_context(server.picture.following(driver, stage.draw))
        yield
