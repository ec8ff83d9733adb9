"""Nothing that is saved is lost, and nothing half written stays behind."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

import pytest

from cheney.storage.home import write_atomically
from cheney.storage.seating import recall
from cheney.vision.table import Seat, View
from tests.calibrating import remember

CALIBRATE = """
import sys
from tests.calibrating import remember
from cheney.vision.table import Seat, View
print(flush=True), input()
for number in range(15):
    remember(f"{sys.argv[1]} {number}", View(Seat.TOP))
"""
FILL = """
import sys
from pathlib import Path
from cheney.storage.outputs import drafting_folder
with drafting_folder(Path(sys.argv[1])) as folder:
    (folder / "photo.jpg").touch()
    print(flush=True)
    input()
"""
WRITE = """
import pathlib, sys
from cheney.cli.commands import crib
from cheney.cli.main import main
crib.crib = lambda *_: (print(flush=True) or input().encode() for _ in range(1))
main(["crib", sys.argv[1]])
"""


def started(script, argument):
    """A process that has printed a line, and waits for one."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    process = subprocess.Popen([sys.executable, "-c", script, argument], **pipes)
    process.stdout.readline()
    return process


def age(folder):
    for path in folder.iterdir():
        os.utime(path, (0, 0))


def test_calibrations_saved_at_once_by_threads_and_processes_are_all_kept():
    processes = [started(CALIBRATE, name) for name in "ab"]
    with ThreadPoolExecutor(6) as pool:
        for process in processes:
            pool.submit(process.communicate, b"\n")
        list(pool.map(lambda number: remember(f"c {number}", View(Seat.TOP)), range(15)))
    assert {recall(f"{name} {number}") for name in "abc" for number in range(15)} == {
        View(Seat.TOP)
    }


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_an_interrupted_write_leaves_the_old_file_and_no_other(tmp_path, ending):
    if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN and ending == "SIGHUP":
        pytest.skip("running under nohup")
    (tmp_path / "a.html").write_text("<title>Pocket crib")
    with started(WRITE, tmp_path / "a.html") as process:
        process.send_signal(signal.Signals[ending])
        process.wait(60)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["<title>Pocket crib"]


@pytest.mark.parametrize(("refusals", "content"), [(3, "new"), (99, "old")])
def test_a_save_on_windows_waits_for_a_scanner_to_let_go(tmp_path, refusals, content):
    path, rename, left = tmp_path / "settings.json", Path.replace, iter(range(refusals))
    path.write_text("old")

    def held(draft, target):
        if next(left, None) is not None:
            raise PermissionError(13, "Access is denied")
        rename(draft, target)

    with (
        patch.object(Path, "replace", held),
        patch.object(sys, "platform", "win32"),
        patch("time.sleep"),
        nullcontext() if content == "new" else pytest.raises(PermissionError),
    ):
        write_atomically(path, "new")
    assert [file.read_text() for file in tmp_path.iterdir()] == [content]


def test_the_next_write_removes_a_dead_draft_folder_but_not_a_live_one(tmp_path):
    with started(FILL, tmp_path / "a") as dead, started(FILL, tmp_path / "b") as live:
        dead.kill()
        dead.wait()
        age(tmp_path)
        write_atomically(tmp_path / "c.html", "new")
        live.communicate(b"\n")
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["b", "c.html", "photo.jpg"]


def test_the_next_write_removes_a_dead_draft_but_not_a_live_one(tmp_path):
    with started(WRITE, tmp_path / "a.html") as dead, started(WRITE, tmp_path / "b.html") as live:
        dead.kill()
        dead.wait()
        (tmp_path / ".0123456789abcdef.part").touch()
        (tmp_path / "film.part").touch()
        age(tmp_path)
        write_atomically(tmp_path / "c.html", "new")
        live.communicate(b"page\n")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["b.html", "c.html", "film.part"]
