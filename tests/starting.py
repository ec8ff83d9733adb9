"""A clone for running the real start.py in, with no install."""

import runpy
import shlex
import shutil
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
THIS_PYTHON = f'exec {shlex.quote(sys.executable)} "$@"'


def copy_launchers(folder):
    """Copy start.py, the launchers and the files that they read."""
    shutil.copytree(ROOT / "locks", folder / "locks")
    for path in ("start.py", "pyproject.toml", "setup.py", *ROOT.glob("Start on *")):
        shutil.copy(ROOT / path, folder)


def clone(folder, installed=True, python=THIS_PYTHON):
    """The path of start.py in a new folder, whose environment's Python is this shell command."""
    copy_launchers(folder)
    (folder / ".venv/bin").mkdir(parents=True)
    stand_in = folder / ".venv/bin/python"
    stand_in.write_text(f"#!/bin/sh\n{python}\n")
    stand_in.chmod(0o755)
    if installed:
        start = runpy.run_path(str(folder / "start.py"))
        start["stamp"]("").write_bytes(start["recipe"](start["environment_python"]()))
    return folder / "start.py"
