"""A class on the server: the page that the code opens, the pupils' pages, the teacher's board."""

import threading
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from cheney.rehearse.board import board
from cheney.rehearse.desk import Desk
from cheney.rehearse.pupils import Pupil, Pupils
from cheney.rehearse.routes import FOLDER, serve_desks
from cheney.rehearse.state import Setup
from cheney.storage.learners import Learner
from cheney.tricks.errors import CheneyError
from cheney.web.background import repeating
from cheney.web.channel import Command, CommandError
from cheney.web.keys import Key
from cheney.web.server import Server

CLASS_PAGE = "/class"
PUPIL_PAGE = "/pupil"
BOARD_LINE = "/rehearse/board"
_BOARD_SECONDS = 0.5


class Classroom:
    """The class's code opens only the page for joining, and a pass only its pupil's page."""

    def __init__(self, server: Server, host: Desk) -> None:
        self._server, self._host = server, host
        self._stamps: dict[Desk, tuple[str, int] | None] = {}
        self._code = Key()
        self._showing = threading.Lock()
        self.pupils = Pupils(lambda one: host.sitting.alike(one.history()), server.recheck)
        server.page(CLASS_PAGE, FOLDER / "join.html", key=self._code)
        server.post(f"{CLASS_PAGE}/join", self._join, key=self._code)
        server.post(f"{CLASS_PAGE}/wait", self._wait, key=self._code)
        server.post(f"{CLASS_PAGE}/withdraw", self._withdraw, key=self._code)
        serve_desks(server, PUPIL_PAGE, lambda request: self._pupil(request).desk, self.pupils)
        server.line(f"{PUPIL_PAGE}/line", self._serve_pupil, key=self.pupils)
        server.post(f"{PUPIL_PAGE}/leave", self._leave, key=self.pupils)
        self._board = server.channel(BOARD_LINE, self._obey)
        self._board.on_visit = self._show

    def watched(self) -> AbstractContextManager[None]:
        """A block in which the board, the names and every page's progress are kept up to date."""
        return repeating(self._refresh, "board", _BOARD_SECONDS)

    def _refresh(self) -> None:
        with suppress(CheneyError):  # a damaged file is reported to the page that uses it
            self.pupils.follow_names()
        self._follow_histories()
        if self._board.devices:
            self._show()

    def _follow_histories(self) -> None:
        """The teacher's page and a pupil's can have one history open, and either can change it."""
        desks = [self._host, *(pupil.desk for pupil in self.pupils.seated)]
        stamps = {desk: _history_stamp(desk.learner) for desk in desks}
        for desk, stamp in stamps.items():
            if stamp != self._stamps.get(desk):
                with suppress(CheneyError):
                    desk.reload()
        self._stamps = stamps

    def _show(self) -> None:
        with self._showing:
            state = board(self.pupils, self._server.lan, self._server.phone_links(CLASS_PAGE))
            self._board.publish(asdict(state))

    def _obey(self, command: Command) -> None:
        match command:
            case {"do": "answer", "id": str(request_id), "let_in": bool(let_in)}:
                self.pupils.answer(request_id, let_in)
            case {"do": "task", "pupils": list(chosen)}:
                setup = Setup.from_command(command)
                self._host.sitting.vet(setup.role, setup.skill)
                for pupil in self.pupils.seated:
                    if pupil.id in chosen:
                        pupil.desk.set_task(setup)
            case {"do": "helped", "id": str(helped)}:
                for pupil in self.pupils.seated:
                    if pupil.id == helped:
                        pupil.desk.obey({"do": "hand", "up": False})
            case {"do": "send-out", "id": str(pupil_id)}:
                self.pupils.send_out(pupil_id)
            case {"do": "new-code"}:
                self._server.renew(self._code)
            case {"do": "end"}:
                self._server.renew(self._code)
                self.pupils.end()
            case _:
                raise CommandError("That command is not known here. Reload the page.")
        self._show()

    def _join(self, request: Request) -> Response:
        asked = request.query_params
        name, held = asked.get("name", ""), asked.get("pass", "")
        return self._standing(self.pupils.join(name, "guest" in asked, held))

    def _wait(self, request: Request) -> Response:
        return self._standing(request.query_params.get("pass", ""))

    def _withdraw(self, request: Request) -> Response:
        self.pupils.withdraw(request.query_params.get("pass", ""))
        return Response(status_code=204)

    def _standing(self, token: str) -> Response:
        """Whether a pass is waiting, with its number, or is good, with its pupil's name."""
        found = self.pupils.poll(token)
        if isinstance(found, Pupil):
            return JSONResponse({"pass": token, "name": found.learner.name})
        return JSONResponse({"pass": token, "number": found.number})

    def _leave(self, request: Request) -> Response:
        self.pupils.leave(request.query_params.get("token", ""))
        return Response(status_code=204)

    def _pupil(self, request: Request) -> Pupil:
        return self.pupils.holder(request.query_params.get("token", ""))

    async def _serve_pupil(self, request: Request) -> Response:
        pupil = await run_in_threadpool(self._pupil, request)
        return await pupil.channel.serve(request)


def _history_stamp(learner: Learner) -> tuple[str, int] | None:
    """A value that changes when a learner's history is written. None if it has no file."""
    with suppress(OSError):
        return learner.id, learner.path.stat().st_mtime_ns
    return None
