"""Putting the show on a server."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from cheney.camera.live import Live
from cheney.perform.stage import AUDIENCE, PERFORMER, Stage
from cheney.round import Act, Round
from cheney.round.events import Intake, Recast, TableUnsettled
from cheney.storage.staging import load_staging
from cheney.tricks.five_card.trick import Trick
from cheney.tricks.folding.grid import ACES, Group
from cheney.web.server import Server

__all__ = ["AUDIENCE", "PERFORMER", "performing"]


@contextmanager
def performing(
    server: Server,
    live: Live | None,
    trick: Trick,
    act: Act | None = None,
    group: Group = ACES,
    *,
    convention: str,
    camera: str = "",
    seated: bool = False,
) -> Iterator[None]:
    """Serve both pages, and follow the camera during the block. With none, cards come by hand.

    With no `act`, it opens on the routine that was last chosen. `convention` is the name to show.
    `camera` is the key under which a calibration is saved; `seated` says that the view is known.
    """
    staging = load_staging()
    act = act or staging.routine or Act.MAGICIAN
    round = Round(trick, act, group).after(Recast(act, Intake.TABLE if live else Intake.TYPED))
    if live is None:
        round = round.after(TableUnsettled("There is no camera. Enter the cards by hand."))
    rules = convention if trick.name == "classic" else f"{convention}, {trick.name}"
    stage = Stage(server, live, round, staging, rules, camera, seated)
    with ExitStack() as stack:
        if live:
            stack.callback(live.subscribe(stage.hear))
            stack.enter_context(server.picture.following(live, stage.draw))
        yield
