"""Set cheney up in `.venv`, then run it or its tests. This needs only Python.

python3 start.py                               the home page, in your browser
python3 start.py live --source demo --once     any cheney command
python3 start.py pocket FOLDER                 a site that runs cheney on a phone alone
python3 start.py test                          the tests; further words go to pytest
"""

# An old Python must get as far as being told that it is too old.
from __future__ import annotations

import contextlib
import ctypes.util
import hashlib
import os
import platform
import shutil
import signal
import subprocess
import sys
import time
import venv
from pathlib import Path
from typing import IO, NoReturn

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
if os.pathsep in str(ROOT):
    # venv refuses such a path, and DLLs are not found under it. It is easily made: the Finder
    # stores the slash in a name such as "Show 12/30" as a colon.
    ENVIRONMENT = Path.home() / f".cheney-venv-{hashlib.sha256(os.fsencode(ROOT)).hexdigest()[:8]}"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
MADE_WITH = ENVIRONMENT / "cheney.python"
"""Holds what `environment_python` gave when the libraries were installed."""
OLDEST, NEWEST = 11, 14
"""The versions of Python 3 for which every library has wheels. `.ci/lock.py` checks them."""
NEWEST_ON_OLDER_MACS = 13
"""onnxruntime's last wheels for Intel Macs and for macOS 13 stop here."""
OLDEST_MACOS = 13
INTERRUPTED = 130
RUN_POCKET = (
    "import sys; sys.path.insert(0, sys.argv.pop(1)); "
    "from pocket.__main__ import main; sys.exit(main())"
)
IN_PARALLEL = ("--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile")
"""pytest's options for a file of tests on each core. `-n0` after them runs one at a time."""


def macos_version() -> int:
    """The major version. A Python built for old systems would call every one 10.16."""
    return int(subprocess.check_output(["sw_vers", "-productVersion"], text=True).split(".")[0])


def is_older_mac() -> bool:
    """Whether this is a Mac for which the newest libraries have no wheels."""
    return sys.platform == "darwin" and (platform.machine() == "x86_64" or macos_version() < 14)


def lock_file() -> str:
    """The file, under `ROOT`, with the exact versions to install on this computer."""
    return "locks/older-macs.txt" if is_older_mac() else "locks/standard.txt"


def suits(newest: int) -> bool:
    """Whether the running Python will do."""
    return (3, OLDEST) <= sys.version_info[:2] <= (3, newest) and sys.maxsize > 2**32


def other_python(newest: int) -> list[str] | None:
    """The command for another installed Python that will do."""
    check = "import sys; sys.exit(sys.maxsize <= 2**32)"
    for minor in range(newest, OLDEST - 1, -1):
        for command in ([f"python3.{minor}"], ["py", f"-3.{minor}"]):
            if shutil.which(command[0]) and succeeds(*command, "-c", check):
                return command
    return None


def output_of(*words: str) -> bytes | None:
    """What a command prints, or None if it cannot be run or fails."""
    try:
        ran = subprocess.run(words, capture_output=True, stdin=subprocess.DEVNULL)
    except OSError:
        return None
    return None if ran.returncode else ran.stdout


def succeeds(*words: str) -> bool:
    """Whether a command runs and ends well. Its output is dropped."""
    return output_of(*words) is not None


def system_packages(testing: bool) -> list[str]:
    """The Debian packages that this machine lacks."""
    if sys.platform != "linux":
        return []
    libraries = {"GL": "libgl1", "glib-2.0": "libglib2.0-0"}
    lacking = [package for name, package in libraries.items() if not ctypes.util.find_library(name)]
    programs = {
        "chromium": "chromium",
        "Xvfb": "xvfb",
        "xdotool": "xdotool",
        "fc-list": "fontconfig",
    }
    return lacking + [
        package for name, package in programs.items() if testing and not shutil.which(name)
    ]


def install_system_packages(packages: list[str]) -> None:
    """Install them with apt, or say what to install."""
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    if not all(map(shutil.which, [*sudo, "apt-get"])):
        print(f"Install your system's equivalents of: {' '.join(packages)}", file=sys.stderr)
        return
    print(f"Installing {' '.join(packages)}", file=sys.stderr)
    step(*sudo, "apt-get", "update", "-qq")
    step(*sudo, "apt-get", "install", "-qq", "-y", *packages)


def environment_python() -> bytes | None:
    """The version and processor of the environment's Python, or None if it does not run."""
    ask = "import platform, sys; print(sys.implementation.cache_tag, platform.machine())"
    return output_of(str(PYTHON), "-I", "-c", ask)


def recipe(python: bytes) -> bytes:
    """A digest of what the environment is made from, and of where it is."""
    files = [(ROOT / name).read_bytes() for name in ("pyproject.toml", "setup.py", lock_file())]
    return hashlib.sha256(b"".join([*files, os.fsencode(ROOT), python])).hexdigest().encode()


def stamp(extras: str) -> Path:
    """The file that holds the recipe, once an install with these extras has finished."""
    return ENVIRONMENT / f"cheney{extras}.installed"


def is_installed(extras: str) -> bool:
    """Whether the environment runs and is up to date."""
    python = environment_python()
    made = [path.read_bytes() for path in (stamp(extras), stamp("[test]")) if path.exists()]
    return python is not None and recipe(python) in made


def is_reusable() -> bool:
    """Whether the environment has a working pip, and the Python that its libraries are for."""
    changed = MADE_WITH.exists() and MADE_WITH.read_bytes() != environment_python()
    return not changed and succeeds(str(PYTHON), "-m", "pip", "--version")


def make_environment() -> None:
    """Replace the environment with an empty one of the running Python."""
    if sys.platform == "linux" and not succeeds(sys.executable, "-m", "ensurepip", "--version"):
        install_system_packages([f"python3.{sys.version_info[1]}-venv"])
    venv.create(ENVIRONMENT, clear=True, with_pip=True, symlinks=os.name != "nt")


def take_lock(file: IO[str]) -> bool:
    """Lock a file until it is closed. False if another process has it locked."""
    with contextlib.suppress(BlockingIOError, PermissionError):
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return True
    return False


def install_cheney(extras: str) -> None:
    """Install the locked libraries, then cheney. A second double click waits for the first."""
    print(f"Installing cheney into {ENVIRONMENT}. This takes a few minutes, once.", file=sys.stderr)
    with (ROOT / ".venv.lock").open("a") as file:
        while not take_lock(file):
            time.sleep(1)
        if is_installed(extras):
            return
        if not is_reusable():
            make_environment()
        python = environment_python() or b""
        MADE_WITH.write_bytes(python)
        # pip reads brackets, semicolons and spaces in a path as syntax, so these are relative.
        pip = [str(PYTHON), "-m", "pip", "install", "-q", "--disable-pip-version-check"]
        pip += ["--only-binary", ":all:", "--constraint", lock_file()]
        step(*pip, "setuptools")
        step(*pip, "--no-build-isolation", "--editable", f".{extras}")
        stamp(extras).write_bytes(recipe(python))


def step(*words: str) -> None:
    """Run one step of the set-up in cheney's folder, keeping standard output for cheney."""
    if subprocess.call(words, cwd=ROOT, stdout=sys.stderr):
        stop(
            "The set-up failed; the lines above say why. It needs the internet and 1 GB of free "
            "disk space. Start again to carry on."
        )


def stop(why: str) -> NoReturn:
    """End as cheney does on bad input."""
    print(why, file=sys.stderr)
    sys.exit(2)


def hand_over(command: list[str]) -> NoReturn:
    """Let another program take this one's place."""
    if os.name != "nt":
        os.execvp(command[0], command)
    # Windows cannot replace a process, and sends Ctrl-C to both. The other one deals with it.
    child = subprocess.Popen(command)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.exit(child.wait())


def require_suitable_python(words: list[str]) -> None:
    """Unless the running Python will do, start again under one that will, or say which to get."""
    newest = NEWEST_ON_OLDER_MACS if is_older_mac() else NEWEST
    if suits(newest):
        return
    other = other_python(newest)
    if other:
        hand_over([*other, str(ROOT / "start.py"), *words])
    stop(
        f"On this computer cheney needs a 64-bit Python from 3.{OLDEST} to 3.{newest}, and "
        f"this is {platform.python_version()}. Install Python 3.{newest} from "
        "python.org/downloads (it can stand beside this one), and start again."
    )


def main(words: list[str]) -> NoReturn:
    """Set up, then hand over."""
    if sys.platform == "darwin" and macos_version() < OLDEST_MACOS:
        stop(f"cheney needs macOS {OLDEST_MACOS} or newer. Update it in System Preferences.")
    testing = words[:1] == ["test"]
    extras = "[test]" if testing else ""
    try:
        if not is_installed(extras):
            require_suitable_python(words)
            install_cheney(extras)
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        stop(
            f"cheney cannot be set up in {ROOT} ({error}). Close any other window of cheney, or "
            "put the whole of cheney's folder in your home folder, and start again."
        )
    packages = system_packages(testing)
    if packages:
        install_system_packages(packages)
    if testing:
        os.chdir(ROOT)
        hand_over([str(PYTHON), "-m", "pytest", *IN_PARALLEL, *words[1:]])
    if words[:1] == ["pocket"]:  # its builder is not part of the installed package
        hand_over([str(PYTHON), "-c", RUN_POCKET, str(ROOT), *words[1:]])
    # With no command, or only options such as --lan, the home page is meant.
    if not words or (words[0].startswith("--") and words[0] not in ("--help", "--version")):
        words = ["start", *words]
    hand_over([str(PYTHON), "-m", "cheney", *words])


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
