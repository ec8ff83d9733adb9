"""`cheney rehearse` with its page: the camera if there is one, the server and the browser."""

import argparse
from contextlib import ExitStack, suppress

from cheney.camera.live import Live
from cheney.cli.output import complain, print_json
from cheney.cli.recognition import recogniser_from
from cheney.cli.rehearse_terminal import grade_text
from cheney.cli.serving import announce, camera_page, live_from, until_stopped
from cheney.pipeline import Snapshot
from cheney.rehearse.attempt import GradedRound
from cheney.rehearse.classroom import CLASS_PAGE
from cheney.rehearse.page import PAGE, rehearsing
from cheney.rehearse.real_cards import order_question
from cheney.rehearse.sitting import Sitting
from cheney.round import Act, Declined, Round
from cheney.storage.history import Role, Stored
from cheney.storage.learners import Learner
from cheney.tricks.five_card.skills import Skill
from cheney.tricks.notation import json_of, spell
from cheney.vision.sources.shots import SourceError, SourceState
from cheney.web.server import Server

_FIRST_CAMERA = "0"


def serve(
    sitting: Sitting, learner: Learner, role: Role, skill: Skill | None, options: argparse.Namespace
) -> None:
    """Serve the page until the user stops the command."""
    sitting.vet(role, skill)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        server = stack.enter_context(Server(options.port, options.lan))
        live = None if options.no_camera else _camera(options, sitting)
        stack.enter_context(rehearsing(server, live, sitting, role, skill, learner=learner))
        _announce(server, stack.enter_context(camera_page(server, live, options)), options)
        if live:
            if live.source.recorded:
                grades = _PrintedGrades(options.json)
                sitting.on_real_round = grades.show
                live.subscribe(grades.hear)
            live.subscribe(_OrderPrompt().hear)
            stack.enter_context(live)
        until_stopped(live, options)


class _OrderPrompt:
    """Asks once for each row whose first end is not known, as the page does."""

    def __init__(self) -> None:
        self._asked: Declined | None = None

    def hear(self, snapshot: Snapshot) -> None:
        if (question := order_question(snapshot)) and question != self._asked:
            self._asked = question
            complain(f"Not graded yet. {question.reason} Or tap its first card on the page.")


class _PrintedGrades:
    """Prints each round of a recording as it is graded, and their sum when it ends."""

    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._rounds = self._right = 0
        self._ended = False

    def show(self, result: GradedRound) -> None:
        self._rounds += 1
        self._right += result.grade.correct
        cards, answer = result.question.cards, result.grade.answer
        if self._as_json:
            played = {"round": self._rounds, "cards": [json_of(card) for card in cards]}
            repeated = result.stored is not Stored.ADDED
            print_json({**result.as_json(), **played, "repeated": repeated})
        else:
            said = f", answered with {answer}" if answer else ""
            print(f"\nRound {self._rounds}: {spell(cards)}{said}\n{grade_text(result)}", flush=True)

    def hear(self, snapshot: Snapshot) -> None:
        if snapshot.state is not SourceState.ENDED or self._ended:
            return
        self._ended = True
        if not self._rounds:
            complain("No round of the recording was graded. See what it shows with: cheney read")
        elif not self._as_json:
            print(f"\nThe recording has ended: {self._right} right of {self._rounds}.", flush=True)


def _camera(options: argparse.Namespace, sitting: Sitting) -> Live | None:
    asked_for = options.source is not None
    options.source = options.source if asked_for else _FIRST_CAMERA
    try:
        first = Round(sitting.trick, Act.CHECK, sitting.group)
        return live_from(options, recogniser_from(options), first)
    except SourceError as error:
        if asked_for:
            raise
        complain(f"Rehearsing on the screen only. {error}")
        return None


def _announce(server: Server, camera: dict[str, str], options: argparse.Namespace) -> None:
    url = server.url(PAGE) + (f"#drill/{options.drill}" if options.drill else "")
    addresses, lines = {"rehearsal": url, "performer": url, **camera}, [f"Rehearse at {url}"]
    if options.lan:
        addresses["class"] = server.phone_url(CLASS_PAGE)
        lines.append(f"Pupils join at {addresses['class']} (its code is under Class)")
    announce(options, addresses, [*lines, "Ctrl-C ends it."])
