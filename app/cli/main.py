"""The `cheney` command: picks a command, runs it, and turns its ending into an exit status."""

import argparse
import io
import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from importlib import import_module
from typing import NoReturn

from cheney.cli.libraries import load_failure
from cheney.cli.memory import memory_errors
from cheney.cli.output import complain
from cheney.tricks.errors import CheneyError, CheneyWarning

# Each is a module of `commands` with add_arguments(parser) and run(options) -> int.
# Only the one that runs is imported, so typed commands start without OpenCV.
COMMANDS = {
    "start": "open the home page: perform, rehearse and set up with no flags",
    "hide": "choose the card to hide and the row, for a typed hand",
    "reveal": "name the hidden card, for a typed row",
    "check": "grade a typed row, and give the smallest fix",
    "read": "read the cards in pictures and videos, and draw the overlay",
    "live": "perform with a camera",
    "rehearse": "learn and practise, with real cards, on a page or in the terminal",
    "review": "grade each round of a filmed rehearsal, and say what to practise",
    "stats": "show how rehearsal is going, and export its history",
    "learners": "list, add, rename and remove the people who rehearse",
    "crib": "write a pocket crib of the convention, to print",
    "mind-reader": "write a page that names the fifth card on any phone, offline",
    "evaluate": "score labelled pictures, videos and recordings",
    "learn": "learn an unusual deck from photos or a camera",
    "dataset": "turn photos, recordings and videos into a YOLO data set",
    "train": "train a detector of your own with Ultralytics, for --weights",
    "bench": "time each step of reading a picture on this machine",
    "cameras": "list the cameras by name",
    "convention": "list, show, save and choose conventions, or find a partner's",
    "fold": "simulate and explain the 16-card folding trick",
    "grid": "check the folding trick's grid in one picture or two",
}

_USES = """\
cheney is a camera assistant for card magicians.

  The home page      cheney start
  Perform            cheney live             (no camera at hand: --source demo)
  Rehearse           cheney rehearse
  Score recordings   cheney evaluate FOLDER
"""
_INTERRUPTED = 130


class UsageError(CheneyError):
    """A command line that cannot be understood."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}. See: {self.prog} --help")

    def parse(self, words: list[str]) -> argparse.Namespace:
        """Options may stand between the cards or paths, except under a subcommand or with `--`."""
        plain = self._subparsers or "--" in words
        return self.parse_args(words) if plain else self.parse_intermixed_args(words)


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line. 0: done; 1: a check failed; 2: bad input; 130: interrupted."""
    _configure_streams()
    try:
        with _terminating_like_ctrl_c(), warnings.catch_warnings(), memory_errors():
            warnings.simplefilter("default", CheneyWarning)
            warnings.showwarning = lambda message, *_, **__: complain(message)
            status = _dispatch(list(sys.argv[1:] if argv is None else argv))
            sys.stdout.flush()
            return status
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # The reader has what it wanted. Python flushes once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except CheneyError as error:
        complain(error)
    except ImportError as error:
        if (problem := load_failure(error)) is None:
            raise
        complain(problem)
    except MemoryError:
        complain("Out of memory. Close other programs, or use smaller pictures and videos.")
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}." if error.filename else error)
    return 2


def _configure_streams() -> None:
    """Never fail on a character. Windows would give a file or a pipe its legacy code page."""
    utf8 = sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            with suppress(io.UnsupportedOperation):  # a caller has already read from it
                stream.reconfigure(encoding="utf-8" if utf8 else None, errors="backslashreplace")


def _dispatch(words: list[str]) -> int:
    name, *rest = words or ["--help"]
    if name == "help" and rest:
        name, rest = rest[0], ["--help"]
    if name in ("help", "-h", "--help"):
        print(_help())
        return 0
    if name == "--version":
        print("cheney", import_module("importlib.metadata").version("cheney"))
        return 0
    if name not in COMMANDS:
        near = get_close_matches(name, COMMANDS, 1)
        hint = f"Did you mean {near[0]}?" if near else "The command comes first; see: cheney --help"
        raise UsageError(f"There is no command {name!r}. {hint}")
    command = import_module(f"cheney.cli.commands.{name.replace('-', '_')}")
    parser = _Parser(prog=f"cheney {name}", description=command.__doc__, allow_abbrev=False)
    command.add_arguments(parser)
    try:
        options = parser.parse(rest)
    except SystemExit:  # --help was printed
        return 0
    return int(command.run(options))


def _help() -> str:
    commands = "".join(f"  {name:<12}{summary}\n" for name, summary in COMMANDS.items())
    return (
        f"{_USES}\nusage: cheney COMMAND [options]\n\ncommands:\n{commands}\n"
        "cheney COMMAND --help lists a command's options; cheney --version gives the version."
    )


@contextmanager
def _terminating_like_ctrl_c() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    # A shell starts a background job with SIGINT ignored, so that one is set too.
    endings = [signal.SIGINT, signal.SIGTERM]
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        endings.append(signal.SIGHUP)  # the terminal's window was closed, and not under nohup
    before = [signal.signal(ending, signal.default_int_handler) for ending in endings]
    try:
        yield
    finally:
        for ending, handler in zip(endings, before, strict=True):
            signal.signal(ending, handler)
