"""Write or check the lock files: the exact versions that the launchers and CI install.

.venv/bin/python .ci/lock.py             follow pyproject.toml, changing as little as possible
.venv/bin/python .ci/lock.py --upgrade   move to the newest versions that have wheels
.venv/bin/python .ci/lock.py --check     every computer can install its lock, from wheels alone

This needs the `lint` extra. A launcher's lock has one version of each library for all its
computers and Pythons, so CI, on Linux, runs the versions that every user gets. `.ci/oldest.txt`
and `.ci/newest.txt` are the two ends of what `pip install` allows; the second is always upgraded.
"""

import argparse
import os
import runpy
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
START = runpy.run_path(str(ROOT / "start.py"))
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
EXTRAS = PROJECT["project"]["optional-dependencies"]
LIBRARIES = PROJECT["project"]["dependencies"]
WITH_TESTS = [*LIBRARIES, *PROJECT["build-system"]["requires"], *EXTRAS["test"]]
LINUX = "x86_64-manylinux_2_28"
RECOMMENDED_PYTHON = 13


@dataclass(frozen=True)
class Lock:
    """A lock file, what it pins, and where that must have wheels."""

    path: str
    requirements: list[str]
    platforms: list[str]
    pythons: range
    macos: str = "14.0"

    def targets(self) -> list[tuple[str, int]]:
        """Each platform with each minor version of Python."""
        return [(platform, minor) for platform in self.platforms for minor in self.pythons]


STANDARD = Lock(
    "locks/standard.txt",
    [*WITH_TESTS, *EXTRAS["lint"], *EXTRAS["platforms"]],
    [LINUX, "aarch64-manylinux_2_28", "x86_64-pc-windows-msvc", "aarch64-apple-darwin"],
    range(START["OLDEST"], START["NEWEST"] + 1),
)
OLDER_MACS = Lock(
    "locks/older-macs.txt",
    WITH_TESTS,
    [LINUX, "x86_64-apple-darwin", "aarch64-apple-darwin"],
    range(START["OLDEST"], START["NEWEST_ON_OLDER_MACS"] + 1),
    macos=f"{START['OLDEST_MACOS']}.0",
)
OLDEST = Lock(".ci/oldest.txt", WITH_TESTS, [LINUX], range(START["OLDEST"], START["OLDEST"] + 1))
NEWEST = Lock(".ci/newest.txt", WITH_TESTS, [LINUX], range(RECOMMENDED_PYTHON, START["NEWEST"] + 1))


def resolve(
    lock: Lock,
    target: tuple[str | None, int],
    *options: str,
    requirements: list[str] | None = None,
    constraints: Iterable[str] = (),
    preferred: Iterable[str] = (),
) -> list[str]:
    """uv's pins for one platform and Python; with no platform, for all, with markers."""
    platform, minor = target
    inputs = {"in": requirements or lock.requirements, "constraints": constraints, "out": preferred}
    command = [sys.executable, "-m", "uv", "pip", "compile", "in", "-c", "constraints", "-o", "out"]
    command += ["-q", "--no-annotate", "--no-header", "--only-binary", ":all:", *options]
    command += ["--python", sys.executable, "--python-version", f"3.{minor}"]
    command += ["--python-platform", platform] if platform else ["--universal"]
    with tempfile.TemporaryDirectory() as folder:
        for name, lines in inputs.items():
            Path(folder, name).write_text("\n".join(lines), "utf-8")
        environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": lock.macos}
        if subprocess.call(command, cwd=folder, env=environment):
            sys.exit(f"{lock.path} does not resolve for {platform or 'all'} on Python 3.{minor}.")
        return Path(folder, "out").read_text("utf-8").splitlines()


def pins(lock: Lock) -> list[str]:
    """The lines of a lock file, less its comment."""
    lines = (ROOT / lock.path).read_text("utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


def write(lock: Lock, upgrade: bool, constraints: Iterable[str] = ()) -> None:
    """Pin the newest versions that suit all the targets. Each target lowers the ceilings."""
    preferred = [] if upgrade else pins(lock)
    ceilings = list(constraints)
    for target in lock.targets():
        found = resolve(lock, target, constraints=ceilings, preferred=preferred)
        ceilings += {pin.replace("==", "<=") for pin in found}.difference(ceilings)
    found = resolve(lock, (None, lock.pythons[0]), constraints=ceilings, preferred=preferred)
    lines = ["# Written by .ci/lock.py. Do not edit it by hand.", *found, ""]
    (ROOT / lock.path).write_text("\n".join(lines), "utf-8")


def check(lock: Lock) -> None:
    """Exit unless every target resolves to wheels that the lock pins."""
    locked = pins(lock)
    versions = {pin.partition(" ;")[0] for pin in locked}
    for target in lock.targets():
        if loose := set(resolve(lock, target, constraints=locked)) - versions:
            sys.exit(f"{lock.path} lacks {', '.join(sorted(loose))}. Run .ci/lock.py.")
    print(f"{lock.path}: every library has a wheel wherever it is used.")


def main() -> None:
    """Write the locks unless only asked to check them, then check them."""
    parser = argparse.ArgumentParser(usage=__doc__)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--upgrade", action="store_true")
    mode.add_argument("--check", action="store_true")
    options = parser.parse_args()
    if not options.check:
        write(STANDARD, options.upgrade)
        write(OLDER_MACS, options.upgrade)
        lowest = "--resolution=lowest-direct"
        floors = resolve(OLDEST, OLDEST.targets()[0], lowest, requirements=LIBRARIES)
        write(OLDEST, options.upgrade, floors)
        write(NEWEST, upgrade=True)
    for lock in (STANDARD, OLDER_MACS, OLDEST, NEWEST):
        check(lock)


if __name__ == "__main__":
    main()
