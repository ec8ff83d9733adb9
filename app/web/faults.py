"""Turning an error that nothing expected into a sentence for the page."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_log = logging.getLogger(__name__)


def describe(error: BaseException) -> str:
    """A sentence for the user. It leaves out the error's own text, which could name a card."""
    return (
        f"cheney met an unexpected error ({type(error).__name__}). Try again, or restart cheney. "
        "Its terminal window has the details."
    )


def unexpected(error: BaseException) -> str:
    """Print an error's traceback in the terminal, and give the sentence for the page."""
    _log.error("An unexpected error:", exc_info=error)
    return describe(error)


@contextmanager
def reporting_threads(report: Callable[[str], None]) -> Iterator[None]:
    """During the block, hand `report` the sentence for each error that ends a thread."""
    former = threading.excepthook

    def hook(failure: threading.ExceptHookArgs) -> None:
        if isinstance(failure.exc_value, Exception):
            report(describe(failure.exc_value))
        former(failure)

    threading.excepthook = hook
    try:
        yield
    finally:
        threading.excepthook = former
