"""Set cheney up in `.venv`, then run it or its tests. This needs only Python 3.11 or newer.

python3 start.py live --source demo --once     any cheney command
python3 start.py test                          the tests; further words go to pytest
"""

import ctypes.util
import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def system_packages(testing: bool) -> list[str]:
    """The Debian packages that this machine lacks."""
    if sys.platform != "linux":
        return []
    libraries = {"GL": "libgl1", "glib-2.0": "libglib2.0-0"}
    lacking = [package for name, package in libraries.items() if not ctypes.util.find_library(name)]
    if not PYTHON.exists() and subprocess.call(
        [sys.executable, "-m", "ensurepip", "--version"], stdout=subprocess.DEVNULL
    ):
        lacking.append("python3-venv")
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


def install_cheney(extras: str) -> None:
    """Make the environment, unless it already matches `pyproject.toml`."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = ENVIRONMENT / f"cheney{extras}.installed"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing cheney into {ENVIRONMENT}", file=sys.stderr)
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    step(str(PYTHON), "-m", "pip", "install", "-q", "-e", f"{ROOT}{extras}")
    stamp.write_text(wanted)


def step(*words: str) -> None:
    """Run one step of the set-up, keeping standard output for cheney."""
    if subprocess.call(words, stdout=sys.stderr):
        print(f"Set-up failed at: {' '.join(words)}. Mend that and start again.", file=sys.stderr)
        sys.exit(2)


def main(words: list[str]) -> None:
    """Set up, then hand over."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("cheney needs Python 3.11 or newer: start this with a newer python3.")
    testing = words[:1] == ["test"]
    if packages := system_packages(testing):
        install_system_packages(packages)
    install_cheney("[test]" if testing else "")
    if testing:
        os.chdir(ROOT)
    command = [str(PYTHON), "-m", *(["pytest", *words[1:]] if testing else ["cheney", *words])]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main(sys.argv[1:])
