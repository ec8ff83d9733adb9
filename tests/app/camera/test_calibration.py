import cv2
import numpy as np
import pytest

from cheney.camera import conditions
from cheney.camera.calibration import Calibration, SeatFinding, calibrate
from cheney.demo.scenes import row, scene
from cheney.round import answer
from cheney.storage import seating
from cheney.storage.settings import SettingsError, update_settings
from cheney.vision.table import Seat, View
from tests.app.perform.playing import ROW
from tests.calibrating import remember
from tests.vision.staging import table_of

SIZE = (1280, 720)
QUARTER_TURNS = {Seat.BOTTOM: 0, Seat.RIGHT: 1, Seat.TOP: 2, Seat.LEFT: 3}


@pytest.mark.parametrize("seat", Seat)
@pytest.mark.parametrize("mirrored", [False, True])
def test_after_calibrating_a_row_decodes_from_any_seat(recogniser, seat, mirrored):
    def filmed(cards):
        frame = np.rot90(scene(row(cards)), QUARTER_TURNS[seat])
        return np.ascontiguousarray(frame[:, ::-1] if mirrored else frame)

    finding = calibrate(filmed("AH 2C 3D 4S"), recogniser.see)
    assert (finding.view, finding.warnings) == (View(seat, mirrored), ())
    assert answer(recogniser.see(filmed(ROW), finding.view)).as_json()["hidden"] == "9S"


@pytest.mark.parametrize(
    ("layout", "advice"),
    [
        (row("AH 2C 3D"), "exactly four"),
        (row("AH 3D 2C 4S"), "rising order"),
        (row("AH 2C 2D 4S"), "different ranks"),
        (row("AH 2C 3D 4S", angle=45), "corner to corner"),
    ],
)
def test_a_row_that_does_not_tell_the_seat_gets_advice(recogniser, layout, advice):
    finding = calibrate(scene(layout), recogniser.see)
    assert finding.view is None
    assert advice in finding.advice


def test_one_picture_is_not_enough():
    calibration = Calibration()
    for seat in (Seat.TOP, Seat.LEFT):
        calibration.note(SeatFinding(View(seat)))
        assert calibration.view is None
    calibration.note(SeatFinding(View(Seat.LEFT)))
    assert calibration.view == View(Seat.LEFT)


@pytest.mark.parametrize(
    ("spoil", "size", "expected"),
    [
        (lambda frame: frame, SIZE, ()),
        (lambda frame: frame // 5, SIZE, (conditions.Condition.DARK,)),
        (
            lambda frame: cv2.add(frame, np.full_like(frame, 215)),
            SIZE,
            (conditions.Condition.GLARE,),
        ),
        (lambda frame: cv2.GaussianBlur(frame, (0, 0), 4), SIZE, (conditions.Condition.BLURRED,)),
        (lambda frame: frame, (480, 270), (conditions.Condition.FAR,)),
    ],
)
def test_poor_conditions_are_named(spoil, size, expected):
    layout = row("AH 2C 3D 4S")
    assert conditions.warnings(spoil(scene(layout, size)), table_of(layout, size)) == expected


def test_each_camera_keeps_its_own_view_whatever_its_number(monkeypatch):
    monkeypatch.setattr(seating, "list_cameras", lambda: {0: "Built-in", 1: "Desk Cam"})
    remember(seating.camera_key("1"), View(Seat.TOP, mirrored=True))
    remember(seating.camera_key("0"), View(Seat.LEFT))
    monkeypatch.setattr(seating, "list_cameras", lambda: {0: "Desk Cam", 2: "Built-in"})
    for source in ("0", "desk", "/dev/video0"):
        assert seating.recall(seating.camera_key(source)) == View(Seat.TOP, mirrored=True)
    assert seating.recall(seating.camera_key("demo")) is None


def test_a_streams_password_is_not_stored(home):
    remember(seating.camera_key("rtsp://me:hunter2@phone.test/live?key=hunter2"), View())
    stored = (home / "settings.json").read_text()
    assert "rtsp://phone.test/live" in stored and "hunter2" not in stored


@pytest.mark.parametrize("views", [[], {"cam": "top"}, {"cam": {"seat": "up", "mirrored": False}}])
def test_a_damaged_calibration_is_named(views):
    update_settings(views=views)
    with pytest.raises(SettingsError, match="calibrate again"):
        seating.recall("cam")
