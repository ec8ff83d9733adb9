"""Repeating some work in a thread for as long as a page is served."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def repeating(work: Callable[[], None], name: str, interval: float = 0) -> Iterator[None]:
    """Call `work` again and again during the block, `interval` seconds apart."""
    stopped = threading.Event()

    def repeat() -> None:
        while not stopped.wait(interval):
            work()

    thread = threading.Thread(target=repeat, name=name, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()
