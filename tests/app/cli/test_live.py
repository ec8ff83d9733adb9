"""`cheney live` as a process of its own, with the shipped weights."""

import argparse
import ctypes
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from types import SimpleNamespace

import cv2
import pytest

from cheney.cli.commands import cameras
from cheney.cli.commands.live import add_arguments
from cheney.cli.main import main
from cheney.cli.serving import live_from
from cheney.demo.scenes import row, scene
from cheney.round import Round
from cheney.vision.table import Seat, View
from tests.calibrating import remember
from tests.manual import README
from tests.waiting import wait_for

HAND = "9S 7C 3S AH KD"


@pytest.fixture
def live(tmp_path):
    """Starts the command. `lines()` gives the JSON that it has printed so far."""
    started = []

    def start(*words):
        out, errors = tmp_path / "out", tmp_path / "errors"
        command = [sys.executable, "-m", "cheney", "live", "--json", "--no-browser", *words]
        with out.open("w") as stdout, errors.open("w") as stderr:
            started.append(subprocess.Popen(command, stdout=stdout, stderr=stderr, cwd=tmp_path))

        def lines():
            return [json.loads(line) for line in out.read_text().split("\n")[:-1]]

        def answers():
            return [line["answer"] for line in lines() if line.get("answer")]

        return SimpleNamespace(
            process=started[-1], lines=lines, answers=answers, errors=errors.read_text
        )

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def display(monkeypatch):
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("the window is tested with Xvfb and xdotool, which are not installed")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        yield
        server.terminate()


def xdotool(*words):
    return subprocess.run(["xdotool", *words], capture_output=True, text=True).stdout.split()


def click_close_button(window):
    """Send what a window manager sends when its close button is clicked."""
    x11 = ctypes.CDLL("libX11.so.6")
    x11.XOpenDisplay.restype = ctypes.c_void_p
    screen = ctypes.c_void_p(x11.XOpenDisplay(os.environ["DISPLAY"].encode()))
    kind, request = (x11.XInternAtom(screen, a, 0) for a in (b"WM_PROTOCOLS", b"WM_DELETE_WINDOW"))
    client_message = (ctypes.c_long * 24)(33, 0, 0, 0, int(window), kind, 32, request)
    x11.XSendEvent(screen, ctypes.c_long(int(window)), 0, ctypes.c_long(0), client_message)
    x11.XCloseDisplay(screen)


def test_the_readmes_first_command_plays_both_acts_and_ends(live):
    words = re.search(r"python3 start\.py live ([^#\n]*)", README.read_text(encoding="utf-8"))
    run = live(*words[1].split())
    assert run.process.wait(300) == 0 and run.errors() == ""
    assert "?token=" in run.lines()[0]["performer"]
    assist, check, reveal = run.answers()
    assert assist == {"act": "assistant", "hide": "9S", "show": ["3S", "KD", "7C", "AH"]}
    assert (check["act"], check["correct"]) == ("check", True)
    assert reveal == {"act": "magician", "hidden": "KS"}


def test_a_real_hand_for_ten_seconds_gives_one_answer_the_right_one(live, camera, photos, capsys):
    folder = photos / "dev" / "filipciesielski"
    labels = map(json.loads, (folder / "labels.jsonl").read_text().splitlines())
    label = next(label for label in labels if len(label["cards"]) == 5)
    camera.show(cv2.imread(str(folder / label["image"])))
    run = live("--source", camera.url)
    wait_for(run.answers)
    ten_seconds_on = camera.frames_sent + 100
    wait_for(lambda: camera.frames_sent > ten_seconds_on)
    run.process.terminate()
    assert run.process.wait(60) == 0
    main(["hide", "--json", *label["cards"]])
    assert run.answers() == [json.loads(capsys.readouterr().out)] and len(run.lines()) == 2


def test_a_camera_with_no_known_seat_names_the_two_ends_and_no_card(live, camera):
    camera.show(scene(row("3S KD 7C AH")))
    run = live("--source", camera.url)
    wait_for(lambda: any("3S or AH" in (line.get("reason") or "") for line in run.lines()))
    assert run.answers() == [] and "phone" not in run.lines()[0]


@pytest.mark.parametrize(("flags", "key"), [([], "browser"), (["--lan"], "phone")])
def test_a_phones_camera_and_the_laptops_browser_are_calibrated_apart(home, flags, key):
    parser = argparse.ArgumentParser()
    add_arguments(parser)
    remember(key, View(Seat.LEFT))
    live = live_from(parser.parse_args(["--source", "browser", *flags]), None, Round())
    assert live.snapshot.seating.known and live.snapshot.view.seat is Seat.LEFT
    other = [] if flags else ["--lan"]
    live = live_from(parser.parse_args(["--source", "browser", *other]), None, Round())
    assert not live.snapshot.seating.known


def test_with_lan_the_first_line_has_the_phones_address(live):
    first = wait_for(live("--source", "browser", "--lan", "--port", "0").lines)[0]
    assert re.fullmatch(r"https://.+/performer\?token=.+", first["phone"])


def test_a_recording_that_was_killed_replays_to_the_same_answer(live, camera, tmp_path, capsys):
    camera.show(scene(row(HAND)))
    run = live("--source", camera.url, "--record")
    answers = wait_for(run.answers)
    [folder] = (tmp_path / "recordings").iterdir()
    wait_for(lambda: (folder / "video.avi").stat().st_size > 1_500_000)
    run.process.kill()
    run.process.wait()
    assert main(["read", "--json", str(folder / "video.avi")]) == 0
    assert [json.loads(line)["answer"] for line in capsys.readouterr().out.splitlines()] == answers
    assert main(["evaluate", str(folder)]) == 0


@pytest.mark.parametrize("ending", ["q", "close", "ctrl-c"])
def test_the_window_ends_cleanly(display, live, camera, ending):
    camera.show(scene(row(HAND)))
    run = live("--source", camera.url, "--window")
    wait_for(run.answers)
    window = wait_for(lambda: xdotool("search", "--onlyvisible", "--name", "^cheney$"))[0]
    if ending == "q":
        xdotool("mousemove", "--window", window, "50", "50", "windowfocus", "--sync", window)
        xdotool("key", "q")
    elif ending == "close":
        click_close_button(window)
    else:
        run.process.send_signal(signal.SIGINT)
    assert run.process.wait(60) == 0
    assert "Traceback" not in run.errors() and len(run.lines()) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize("name", ["", "no display at all"])
def test_no_display_gets_one_line(monkeypatch, capfd, name):
    monkeypatch.setenv("DISPLAY", name)
    assert main(["live", "--window", "--source", "demo"]) == 2
    [line] = capfd.readouterr().err.splitlines()
    assert "no display" in line


def test_no_camera_gets_one_line(capfd):
    assert main(["live", "--no-browser", "--json", "--source", "99"]) == 2
    out, errors = capfd.readouterr()
    assert out == "" and len(errors.splitlines()) == 1 and "no camera 99" in errors


def test_cameras_are_listed_by_name(monkeypatch, capsys):
    monkeypatch.setattr(cameras, "list_cameras", lambda: {2: "HD Pro Webcam"})
    assert main(["cameras", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"number": 2, "name": "HD Pro Webcam"}
