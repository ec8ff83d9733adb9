"""Grade each round of a filmed rehearsal, and say what to practise next."""

import argparse
import shlex
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.responses import FileResponse

from cheney.camera.overlay import add_overlay
from cheney.cli.learner_options import add_learner_options, learner_flag, learner_from
from cheney.cli.output import add_json_option, complain, print_json
from cheney.cli.recognition import add_recognition_options, recogniser_from
from cheney.cli.serving import announce, until_stopped
from cheney.cli.trick_options import add_act_options, convention_name, round_from
from cheney.cli.watching import add_handling_option, add_view_options, file_seating, handling_from
from cheney.pipeline import Pipeline
from cheney.rehearse.page import PAGE, rehearsing
from cheney.rehearse.sitting import Sitting
from cheney.render.overlay.files import OverlayFolder
from cheney.review import wording
from cheney.review.findings import FilmedRound, clock
from cheney.review.mismatch import is_reliable
from cheney.review.page import POLICY, FilmingReviewer, reviewing
from cheney.review.practice import next_practice, summary, usual_seconds
from cheney.review.reviewer import Reviewer
from cheney.review.storing import store
from cheney.round import Round
from cheney.storage.history import Stored
from cheney.storage.learners import Learner
from cheney.tricks.notation import spell
from cheney.vision.sources.inputs import FileError, Input, is_input, is_video, printable
from cheney.vision.sources.videos import Video
from cheney.web.network import add_server_options
from cheney.web.server import Server

_MAX_OVERLAY_RATE = 60  # frames a second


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
    add_handling_option(parser)
    add_act_options(parser)
    add_recognition_options(parser)
    add_server_options(parser)


def run(options: argparse.Namespace) -> int:
    first, path = round_from(options), options.video
    if path.is_dir() or (path.is_file() and is_input(path) and not is_video(path)):
        raise FileError(path, "not a video. Name one recording; pictures go to: cheney read")
    video, learner = Video(path), learner_from(options)
    with TemporaryDirectory(prefix="cheney-") as folder:
        report = options.report or (Path(folder, "review.html") if options.open else None)
        review = _review(options, video, first, report)
        _conclude(options, review, video)
        _store(options, review, learner)
        if options.open and report and isinstance(review, FilmingReviewer):
            _serve(options, report, review, learner)
    return 0


def _review(
    options: argparse.Namespace, video: Video, first: Round, report: Path | None
) -> Reviewer:
    """Print each round as it is found, and write the page and the overlay."""
    seating = file_seating(options.video, options)
    pipeline = Pipeline(recogniser_from(options), first, seating, handling_from(options))
    review, film, told = Reviewer(first.trick), None, 0
    with ExitStack() as stack:
        if report:
            flags = _trick_flags(options)
            review = stack.enter_context(reviewing(video, first.trick, report, PAGE, flags))
        if options.overlay:
            found = Input(options.video, Path(options.video.name), True)
            folder = OverlayFolder(options.overlay, [found])
            film = stack.enter_context(folder.film(found, min(video.rate, _MAX_OVERLAY_RATE)))
        for snapshot in pipeline.play(video.shots()):
            review.hear(snapshot)
            told += _tell(options, review.rounds[told:])
            if film:
                add_overlay(film, snapshot)
    return review


def _tell(options: argparse.Namespace, rounds: list[FilmedRound]) -> int:
    for found in rounds:
        if options.json:
            print_json(found.as_json(options.explain))
            continue
        heading = f"Round {found.number} at {clock(found.start)}"
        hand = f"hand {spell(found.hand)}" if found.hand else "no hand"
        heading += f": {'the folding trick' if found.folding else hand}"
        steps = []
        if row := found.row:
            heading += f", row {spell(row.check.verdict.row)}, in {found.seconds:.1f} s"
            steps = row.check.trick.explain_row(row.check.verdict.row) if options.explain else []
        print(
            heading,
            wording.verdict_on(found),
            *wording.advice_on(found),
            *(f"{clock(moment.start)} {moment.words}" for moment in wording.story_of(found)),
            *(f"{number}. {step}" for number, step in enumerate(steps, 1)),
            sep="\n  ",
            flush=True,
        )
    return len(rounds)


def _conclude(options: argparse.Namespace, review: Reviewer, video: Video) -> None:
    for warning in wording.warnings(review, video):
        complain(warning)
    if not (rounds := review.rounds):
        complain(f"{options.video}: no round was found. {review.why_none}")
    if options.json or not rounds:
        return
    usual = usual_seconds(rounds)
    pace = "" if usual is None else f" From deal to row you usually took {usual:.1f} s."
    print(f"\n{summary(rounds)}.{pace}")
    for practice in next_practice(review):
        print(f"Practise {practice.label}. {practice.why}")
        print(f"  cheney rehearse {practice.flags}{_trick_flags(options)}")
    if options.report:
        print(f"The page is {printable(options.report)}")
    elif not options.open:
        print("To watch each moment, add --open or --report FILE.")


def _store(options: argparse.Namespace, review: Reviewer, learner: Learner) -> None:
    if learner.is_guest or not is_reliable(review):
        return
    ids = store(learner.history(), options.video, review.rounds, convention_name(options))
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
    options: argparse.Namespace, report: Path, review: FilmingReviewer, learner: Learner
) -> None:
    sitting = Sitting(learner.history(), review.trick, convention_name(options))
    with suppress(KeyboardInterrupt), Server(options.port, options.lan) as server:
        server.get(
            "/review", lambda _: FileResponse(report, media_type="text/html", headers=POLICY)
        )
        if beside := review.beside:
            server.get("/{name}.mp4", lambda _: FileResponse(beside), page="/review")
        with rehearsing(server, None, sitting, learner=learner):
            address = server.url("/review")
            phone = [f"On a phone, open {server.phone_url('/review')}"] if options.lan else []
            lines = [f"The review is at {address}", *phone, "Ctrl-C ends it."]
            announce(options, {"review": address}, lines)
            until_stopped(None, options)
