"""Putting the rehearsal page, and the class behind it, on a server."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from starlette.responses import JSONResponse

from cheney.camera.live import Live
from cheney.rehearse.classroom import Classroom
from cheney.rehearse.desk import Desk
from cheney.rehearse.pupils import Pupils
from cheney.rehearse.routes import FOLDER, desk_channel, serve_desks
from cheney.rehearse.sitting import Sitting
from cheney.rehearse.state import Setup
from cheney.render.overlay import draw_overlay
from cheney.storage import learners
from cheney.storage.history import Role
from cheney.storage.learners import GUEST, Learner
from cheney.tricks.five_card.skills import Skill
from cheney.vision.sources.shots import Shot
from cheney.vision.table import Frame
from cheney.web.channel import Command
from cheney.web.server import Server

PAGE = "/rehearse"
_PICTURE_SIDE = 960


@contextmanager
def rehearsing(
    server: Server,
    live: Live | None,
    sitting: Sitting,
    role: Role = Role.ASSISTANT,
    skill: Skill | None = None,
    *,
    learner: Learner | None = None,
) -> Iterator[None]:
    """Serve the page, and follow the camera, if there is one, during the block.

    `learner` is the one whose history the sitting has: by default, the first.
    """
    if live and live.source.recorded:
        sitting.replay(live.source.name)
    setup = Setup(role, skill, real=live is not None)
    desk = Desk(sitting, setup, live, learner or learners.learner_named(None))
    classroom = Classroom(server, desk)
    _Host(server, desk, classroom.pupils)
    with ExitStack() as stack:
        stack.enter_context(classroom.watched())
        if live:
            stack.callback(live.subscribe(desk.hear))
            stack.enter_context(server.picture.following(live, partial(_draw, live)))
        yield


def _draw(live: Live, shot: Shot) -> Frame:
    """Outlines and names, so that a misread shows, but never the answer."""
    snapshot = live.snapshot
    return draw_overlay(shot.frame, snapshot.current, None, snapshot.view, longest=_PICTURE_SIDE)


class _Host:
    """The page of the computer's own user. Unlike a pupil's, it can choose and change learners."""

    def __init__(self, server: Server, desk: Desk, pupils: Pupils) -> None:
        self._desk, self._pupils = desk, pupils
        self._lock = threading.Lock()
        channel = desk_channel(desk, self._obey)
        server.static("/rehearsal", FOLDER / "static")
        serve_desks(server, PAGE, lambda _: desk)
        server.line(f"{PAGE}/line", channel.serve)
        server.get(f"{PAGE}/learners", lambda _: JSONResponse(_names()))
        desk.publish_to(channel.publish)

    def _obey(self, command: Command) -> None:
        desk = self._desk
        with self._lock:
            match command:
                case {"do": "learner", "name": str(name)}:
                    desk.hand_over(learners.learner_named(name))
                case {"do": "guest"}:
                    desk.hand_over(GUEST)
                case {"do": "add-learner", "name": str(name)}:
                    desk.hand_over(learners.add_learner(name))
                case {"do": "rename-learner", "name": str(name)}:
                    desk.hand_over(learners.rename_learner(desk.learner.name, name))
                case {"do": "remove-learner", "name": str(name)}:
                    self._remove(learners.learner_named(name))
                case _:
                    desk.obey(command)

    def _remove(self, leaving: Learner) -> None:
        if not leaving.is_first:  # who cannot be removed
            self._pupils.forget(leaving)
            self._desk.forget(leaving)
        if leaving.id == self._desk.learner.id:
            self._desk.hand_over(learners.learner_named(None))
        learners.remove_learner(leaving.name)


def _names() -> list[str]:
    first, *others = (learner.name for learner in learners.all_learners())
    return [first, *sorted(others, key=str.casefold)]
