"""What a whole command costs, measured from outside. Linux and macOS only.

A child's peak memory starts from its parent's, so the parent must stay small: it makes its test
files with `apart`, and does not import OpenCV.
"""

import multiprocessing
import os
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    peak_megabytes: float
    output: str


def cost_of_python(*arguments: object) -> Cost:
    """Run Python with these arguments to its end."""
    words = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(words)} failed")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(usage.ru_utime + usage.ru_stime, peak_bytes / 1e6, output)


def apart(work: Callable[..., None], *arguments: object) -> None:
    """Call a function in a process of its own."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        pool.apply(work, arguments)
