"""Grade each round of a filmed rehearsal, and say what to practise next."""

import argparse
import shlex
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.responses import FileResponse

from cheney.camera.replay import Replay
from cheney.cli.commands.crib import convention_name
from cheney.cli.learner_options import add_learner_options, learner_flag, learner_from
from cheney.cli.output import add_json_option, complain, print_json
from cheney.cli.recognition import add_recognition_options, recogniser_from
from cheney.cli.trick_options import add_act_options, round_from
from cheney.cli.watching import add_view_options, view_from
from cheney.rehearse.page import PAGE, rehearsing
from cheney.rehearse.sitting import Sitting
from cheney.render.overlay.files import OverlayFolder
from cheney.review import telling
from cheney.review.findings import FilmedRound, clock
from cheney.review.keeping import enter
from cheney.review.page import POLICY, drafted
from cheney.review.practice import is_reversed, next_practice, summary, usual_seconds
from cheney.review.reviewer import Reviewer
from cheney.review.screening import cut_off, screen
from cheney.round import Act, Round
from cheney.storage.history import Stored
from cheney.storage.learners import GUEST, Learner
from cheney.tricks.errors import CheneyError
from cheney.tricks.five_card.trick import Trick
from cheney.tricks.notation import spell
from cheney.vision.sources.inputs import FileError, Input, is_input, is_video, printable
from cheney.vision.sources.videos import Video
from cheney.web.network import add_server_options, lan_addresses, open_in_browser
from cheney.web.server import Server

_FASTEST_OVERLAY = 60  # frames a second


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("video", type=Path, metavar="VIDEO", help="a recording of the assistant")
    parser.add_argument(
        "--report", type=Path, metavar="FILE", help="write a page that plays each moment"
    )
    parser.add_argument(
        "--open", action="store_true", help="show that page and its drills, until Ctrl-C"
    )
    parser.add_argument(
        "--overlay",
        type=Path,
        metavar="FOLDER",
        help="write the video again in FOLDER, with the overlay drawn on it",
    )
    add_json_option(parser)
    add_learner_options(parser)
    add_view_options(parser)
    add_act_options(parser)
    add_recognition_options(parser)
    add_server_options(parser)


def run(options: argparse.Namespace) -> int:
    first = round_from(options)
    _vet(options, first)
    video, learner = Video(options.video), learner_from(options)
    with TemporaryDirectory(prefix="cheney-") as folder:
        report = options.report or (Path(folder, "review.html") if options.open else None)
        reviewer, beside = _review(options, video, first, report)
        _conclude(options, reviewer, first.trick)
        _keep(options, reviewer.rounds, learner)
        if options.open and report:
            _serve(options, report, beside, first.trick, learner)
    return 0


def _vet(options: argparse.Namespace, first: Round) -> None:
    path = options.video
    if first.act is Act.FOLDING:
        raise CheneyError("review grades rows, not grids. Use: cheney read --act folding")
    if path.is_dir() or (path.is_file() and is_input(path) and not is_video(path)):
        raise FileError(path, "not a video. Name one recording; pictures go to: cheney read")


def _review(
    options: argparse.Namespace, video: Video, first: Round, report: Path | None
) -> tuple[Reviewer, Path | None]:
    """Print each round as it is found, and write the page and the overlay."""
    view, reviewer, told = view_from(options), Reviewer(first.trick), 0
    replay = Replay(recogniser_from(options), view, first)
    with ExitStack() as stack:
        page = stack.enter_context(drafted(report, video, view)) if report else None
        film = None
        if options.overlay:
            found = Input(options.video, Path(options.video.name), True)
            folder = OverlayFolder(options.overlay, [found])
            film = stack.enter_context(folder.film(found, min(video.rate, _FASTEST_OVERLAY)))
        for shot in screen(video.shots(), replay, reviewer):
            told += _tell(options, reviewer.rounds[told:])
            if page:
                page.add(shot)
            if film:
                replay.add_overlay(film, shot)
        _tell(options, reviewer.rounds[told:])
        notes = [*telling.seat_warning(reviewer.rounds), *cut_off(video)]
        for note in notes:
            complain(note)
        if page:
            page.write(reviewer, first.trick, notes, PAGE, _trick_flags(options))
    return reviewer, page.beside if page else None


def _tell(options: argparse.Namespace, rounds: list[FilmedRound]) -> int:
    for found in rounds:
        if options.json:
            print_json(found.as_json(options.explain))
            continue
        heading = f"Round {found.number} at {clock(found.start)}"
        heading += f": hand {spell(found.hand)}" if found.hand else ": no hand"
        steps = []
        if row := found.row:
            heading += f", row {spell(row.check.verdict.row)}, in {found.seconds:.1f} s"
            steps = row.check.trick.explain_row(row.check.verdict.row) if options.explain else []
        print(
            heading,
            telling.verdict_on(found),
            *telling.advice_on(found),
            *(f"{clock(moment.start)} {moment.words}" for moment in telling.story_of(found)),
            *(f"{number}. {step}" for number, step in enumerate(steps, 1)),
            sep="\n  ",
            flush=True,
        )
    return len(rounds)


def _conclude(options: argparse.Namespace, reviewer: Reviewer, trick: Trick) -> None:
    if not (rounds := reviewer.rounds):
        complain(f"{options.video}: no round was found. {reviewer.why_none}")
    if options.json or not rounds:
        return
    usual = usual_seconds(rounds)
    pace = "" if usual is None else f" From deal to row you usually took {usual:.1f} s."
    print(f"\n{summary(rounds)}.{pace}")
    for practice in next_practice(rounds, trick):
        print(f"Practise {practice.label}. {practice.why}")
        print(f"  cheney rehearse {practice.flags}{_trick_flags(options)}")
    if options.report:
        print(f"The page is {printable(options.report)}")
    elif not options.open:
        print("To watch each moment, add --open or --report FILE.")


def _keep(options: argparse.Namespace, rounds: list[FilmedRound], learner: Learner) -> None:
    if learner is GUEST or is_reversed(rounds) or not any(found.row for found in rounds):
        return
    ids = enter(learner.history(), options.video, rounds, convention_name(options))
    if not options.json and ids.keys() == {Stored.KNOWN}:
        print("The history has these already.")
    if not options.json and (added := ids.get(Stored.ADDED)):
        print(f"Rounds added to the history: {len(added)}.")
    if regraded := ids.get(Stored.REGRADED):
        complain(f"Rounds whose grade in the history was replaced by this one: {len(regraded)}.")
    if kept := ids.get(Stored.OTHER_RULES):
        complain(
            "The history keeps its grades of this recording, which are under another convention "
            f"or variant. To replace them, strike out each ({', '.join(map(str, kept))}) with "
            f"cheney stats{learner_flag(learner)} --strike ID, and review it again."
        )


def _trick_flags(options: argparse.Namespace) -> str:
    """The flags with which a drill plays the same trick, for the same learner."""
    chosen = {
        "convention": options.convention,
        "variant": options.variant != "classic" and options.variant,
        "deck-size": options.deck_size,
        "learner": options.learner,
    }
    return "".join(
        f" --{flag} {shlex.quote(printable(value))}" for flag, value in chosen.items() if value
    )


def _serve(
    options: argparse.Namespace, report: Path, beside: Path | None, trick: Trick, learner: Learner
) -> None:
    sitting = Sitting(learner.history(), trick, convention_name(options))
    with suppress(KeyboardInterrupt), Server(options.port, options.lan) as server:
        server.get(
            "/review", lambda _: FileResponse(report, media_type="text/html", headers=POLICY)
        )
        if beside:
            server.get("/{name}.mp4", lambda _: FileResponse(beside))
        with rehearsing(server, None, sitting, learner=learner):
            address = server.url("/review")
            if options.json:
                print_json({"review": address})
            else:
                print(f"The review is at {address}")
                for host in lan_addresses()[:1] if options.lan else ():
                    print(f"On a phone, open {server.url('/review', host)}")
                print("Ctrl-C ends it.", flush=True)
            if not options.no_browser:
                open_in_browser(address)
            while True:
                time.sleep(0.5)
