"""Show how rehearsal is going, and what to practise next."""

import argparse
import io
import sys
import time
from pathlib import Path

from cheney.cli.learner_options import learner_flag
from cheney.cli.output import add_json_option, print_json, print_table
from cheney.rehearse.progress import Progress, Totals, measure
from cheney.storage.history import HistoryError
from cheney.storage.learners import Learner, all_learners, learner_named
from cheney.storage.outputs import ROUNDS, check_output, write_output

_DAYS_SHOWN = 14
_FAULTS_SHOWN = 5
_BAR = 16


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_json_option(parser)
    parser.add_argument("--learner", metavar="NAME", help="whose history (default: the first's)")
    parser.add_argument(
        "--csv",
        nargs="?",
        const="-",
        metavar="FILE",
        help="export every round as CSV, to FILE or to standard output",
    )
    parser.add_argument(
        "--strike", type=int, metavar="ID", help="first strike out the round with this id"
    )
    parser.add_argument(
        "--restore", type=int, metavar="ID", help="first let this struck round count again"
    )


def run(options: argparse.Namespace) -> int:
    if options.json and options.csv == "-":
        raise HistoryError("--json and --csv cannot share standard output. Give --csv a file.")
    if options.csv not in (None, "-"):
        check_output(Path(options.csv), ROUNDS)  # before a round is struck out
    learner = learner_named(options.learner)
    history = learner.history()
    if options.strike is not None:
        history.strike(options.strike)
    if options.restore is not None:
        history.restore(options.restore)
    if options.csv == "-":
        history.export(sys.stdout)
        return 0
    if options.csv is not None:
        text = io.StringIO()
        history.export(text)
        write_output(Path(options.csv), ROUNDS, text.getvalue())
    progress = measure(history, time.time())
    if options.json:
        print_json(progress.as_json() | {"learner": learner.name})
    else:
        _report(progress, learner)
    return 0


def _report(progress: Progress, learner: Learner) -> None:
    rehearse = f"cheney rehearse{learner_flag(learner)}"
    if len(all_learners()) > 1:
        print(f"Learner: {learner.name}")
    if not progress.rounds:
        print(f"{progress.advice}\nRun: {rehearse}   (or here: cheney rehearse --lesson)")
        return
    print(
        f"Rounds: {progress.rounds}. Right: {progress.correct} "
        f"({_percent(progress.correct, progress.rounds)}). Hints: {progress.hints}. "
        f"Struck out: {progress.struck}.\n"
    )
    days = list(progress.days.items())[-_DAYS_SHOWN:]
    slowest = max(
        totals.seconds or 0 for totals in [*dict(days).values(), *progress.recent.values()]
    )
    print_table(
        [
            ["By day", "rounds", "right", "", "median time", ""],
            *(_row(day, totals, slowest) for day, totals in days),
            [""],
            ["Lately"],
            *(_row(role, totals, slowest) for role, totals in progress.recent.items()),
        ],
        "lrrlrl",
    )
    if faults := list(progress.faults.items())[:_FAULTS_SHOWN]:
        print("\nCommonest faults")
        print_table(([f"  {count}", fault] for fault, count in faults), "rl")
    print("\nSkills: right, of the latest rounds that called for each")
    print_table(([f"  {skill.label}", skill.record] for skill in progress.skills), "ll")
    print(f"\n{progress.advice}")
    if progress.due:
        print(f"The drill that is due: {rehearse} --drill {progress.practise}")


def _row(name: str, totals: Totals, slowest: float) -> list[str]:
    right = [_percent(totals.correct, totals.rounds), _bar(totals.correct / totals.rounds)]
    timed = [f"{totals.seconds:.1f} s", _bar(totals.seconds / slowest)] if totals.seconds else []
    return [f"  {name}", str(totals.rounds), *right, *timed]


def _percent(part: int, whole: int) -> str:
    """Rounded down, so that 100% means all."""
    return f"{100 * part // whole}%"


def _bar(share: float) -> str:
    return ("#" * round(share * _BAR)).ljust(_BAR, ".")
