import itertools
import sys
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from cheney.storage import seating
from cheney.tricks.errors import CheneyError
from cheney.vision.sources import cameras, systems
from cheney.vision.sources.opening import SourceError, open_source
from cheney.vision.table import Seat, View
from tests.calibrating import remember


@pytest.fixture
def machine(monkeypatch):
    """Stands in for the system's cameras. Each gives two frames that hold its number."""
    machine = SimpleNamespace(cameras={0: "Integrated Camera", 2: "HD Pro Webcam C920"}, busy=())
    machine.places, machine.frames = {}, None

    class Capture:
        def __init__(self, number, back_end):
            self._number = number
            self._frames = machine.frames or [np.full((2, 2, 3), number, np.uint8)] * 2

        def isOpened(self):
            return self._number in machine.cameras

        def grab(self):
            return self._number not in machine.busy

        def read(self):
            return (True, self._frames.pop()) if self._frames else (False, None)

        def set(self, *_):
            pass

        release = set

    for module in (cameras, seating):
        monkeypatch.setattr(module, "list_cameras", lambda: machine.cameras)
        monkeypatch.setattr(module, "camera_places", lambda: machine.places)
    monkeypatch.setattr(systems, "SYSTEM", "linux")
    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    return machine


def number_of(source):
    return next(source.shots()).frame[0, 0, 0]


@pytest.mark.parametrize("name", ["2", "/dev/video2", "HD Pro Webcam C920", "c920"])
def test_a_camera_is_opened_by_number_or_by_name(machine, name):
    assert number_of(open_source(name)) == 2


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("5", r"no camera 5.*0 \(Integrated Camera\), 2 \(HD"),
        ("Brio", "No camera or file is called 'Brio'"),
        ("", "No camera or file"),
        ("cam", "more than one"),
        ("0", "busy"),
        ("absent.mp4", "absent.mp4"),
        ("ftp://127.0.0.1/video", "cannot open ftp://"),
        ("http://127.0.0.1/a\tb", "no camera's address"),
    ],
)
def test_a_source_that_cannot_be_opened_gets_one_line(machine, name, message):
    machine.busy = [0]
    with pytest.raises(CheneyError, match=message) as error:
        open_source(name)
    assert "\n" not in str(error.value)


def test_with_no_camera_the_demo_is_suggested(machine):
    machine.cameras = {}
    with pytest.raises(SourceError, match="--source demo"):
        open_source("0")


def test_a_camera_plugged_in_again_is_found_under_its_new_number(machine):
    source = open_source("2")
    with pytest.raises(SourceError, match="stopped"):
        list(source.shots())
    machine.cameras = {2: "Integrated Camera", 3: "HD Pro Webcam C920"}
    assert number_of(source) == 3


def test_of_two_alike_the_one_in_the_same_socket_is_found_again(machine):
    machine.cameras, machine.places = {1: "Twin", 2: "Twin"}, {1: "left", 2: "right"}
    source = open_source("2")
    assert number_of(source) == 2
    machine.cameras, machine.places = {2: "Twin"}, {2: "left"}
    with pytest.raises(SourceError, match="Check its cable"):
        number_of(source)
    machine.cameras, machine.places = {2: "Twin", 3: "Twin"}, {2: "left", 3: "right"}
    assert number_of(source) == 3


def seat_of(source):
    view = seating.recall(seating.camera_key(source))
    return view and view.seat


def test_two_cameras_of_one_name_keep_a_calibration_each(machine):
    machine.cameras, machine.places = {0: "Twin", 1: "Twin"}, {0: "left", 1: "right"}
    remember(seating.camera_key("0"), View(Seat.TOP))
    assert seat_of("1") is None
    remember(seating.camera_key("1"), View(Seat.LEFT))
    machine.places = {0: "right", 1: "left"}
    assert (seat_of("0"), seat_of("1")) == (Seat.LEFT, Seat.TOP)
    machine.cameras, machine.places = {0: "Twin"}, {0: "left"}
    assert seat_of("0") is Seat.TOP
    machine.places = {0: "elsewhere"}
    assert seat_of("0") is None


def test_a_calibration_filed_by_name_or_number_still_holds_and_follows_to_another_socket(machine):
    machine.cameras = {0: "Desk", 1: "Twin", 2: "Twin"}
    machine.places = {0: "a", 1: "b", 2: "c"}
    remember("Desk", View(Seat.TOP))
    remember("camera 2", View(Seat.LEFT))
    assert [seat_of(source) for source in "012"] == [Seat.TOP, None, Seat.LEFT]
    remember(seating.camera_key("0"), View(Seat.RIGHT))
    machine.places[0] = "d"
    assert seat_of("0") is Seat.RIGHT


def test_on_windows_a_camera_that_another_program_holds_is_not_taken_for_darkness(
    machine, monkeypatch
):
    """DirectShow then waits a second for each frame, and gives one of zeros."""
    black, lit = (np.full((2, 2, 3), shade, np.uint8) for shade in (0, 9))
    monkeypatch.setattr(systems, "SYSTEM", "win32")
    monkeypatch.setattr(cameras, "time", SimpleNamespace(monotonic=itertools.count().__next__))
    machine.frames = [black] * 9
    source = open_source("0")
    with pytest.raises(SourceError, match="Close any other program"):
        next(source.shots())
    machine.frames = [black] * 5 + [lit, black]  # last first: warming up, lit, then covered
    assert [shot.frame.max() for shot in itertools.islice(source.shots(), 6)] == [9, 0, 0, 0, 0, 0]


@pytest.fixture
def mac(machine, monkeypatch):
    """AVFoundation as Apple documents it: statuses 0 to 3, and a request that returns at once."""
    mac = SimpleNamespace(status=0, requests=0, plugged={})

    def request(*_):
        mac.requests += 1

    loop = SimpleNamespace(runUntilDate_=lambda _: machine.cameras.update(mac.plugged))
    framework = SimpleNamespace(
        AVMediaTypeVideo="vide",
        AVAuthorizationStatusNotDetermined=0,
        AVAuthorizationStatusAuthorized=3,
        AVCaptureDevice=SimpleNamespace(
            authorizationStatusForMediaType_=lambda _: mac.status,
            requestAccessForMediaType_completionHandler_=request,
        ),
        NSRunLoop=SimpleNamespace(currentRunLoop=lambda: loop),
        NSDate=SimpleNamespace(date=float),
    )
    monkeypatch.setitem(sys.modules, "AVFoundation", framework)
    monkeypatch.setattr(systems, "SYSTEM", "darwin")
    systems._ask_once.cache_clear()
    return mac


def test_while_macos_asks_cheney_waits_and_says_for_what(mac):
    source = open_source("2")
    for _ in range(2):
        with pytest.raises(SourceError, match="Click Allow"):
            number_of(source)
    mac.status = 3
    assert (number_of(source), mac.requests) == (2, 1)


def test_a_refusal_on_macos_names_the_setting(mac):
    mac.status = 2
    with pytest.raises(SourceError, match="Privacy & Security > Camera"):
        open_source("2")


def test_on_macos_waiting_runs_the_loop_that_announces_a_replugged_camera(mac, machine):
    mac.status = 3
    source = open_source("2")
    number_of(source)
    mac.plugged = {1: machine.cameras.pop(2)}
    with pytest.raises(SourceError, match="Check its cable"):
        number_of(source)
    systems.idle(0)
    assert number_of(source) == 1
