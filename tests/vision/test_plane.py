"""Finding the table's plane, and reading cards from wherever the camera stands."""

import re
from dataclasses import replace

import cv2
import numpy as np
import pytest

from cheney.camera import conditions
from cheney.camera.calibration import Calibration, calibrate
from cheney.demo.cards import draw_card
from cheney.round import Assist, answer
from cheney.tricks.notation import parse_card, spell
from cheney.vision.geometry import as_points
from cheney.vision.plane import LEVEL, distortion, project
from cheney.vision.plane_fitting import fit_plane
from cheney.vision.table import Doubt, Seat, View
from datasets.scenes.pinhole import FULL_HD, POSES, Pose
from tests.vision.filming import corners, filmed, side_by_side

ROW, HAND = "3S KD 7C AH", "3S 9S AH 7C KD"
LAPTOP = replace(POSES["laptop"], bearing=12)


def exact_marks(pose):
    upper = np.array([(-23.5, -38), (-23.5, -20), (0, 0), (0, -44)])
    cards = [(x, 0) + upper * end for x in range(-144, 145, 72) for end in (1, -1)]
    return as_points(project(pose.homography(), np.array(cards)))


@pytest.mark.parametrize("bearing", [-25, 0, 90])
@pytest.mark.parametrize("name", POSES)
def test_exact_indices_give_the_plane(name, bearing):
    pose = replace(POSES[name], bearing=bearing)
    plane = fit_plane(exact_marks(pose), np.ones(10), pose.size, LEVEL)
    for x in (-144.0, 0.0, 144.0):
        assert distortion(plane.to_flat @ pose.homography(), x) < 1.12


def test_one_stray_index_does_not_tilt_the_table():
    marks = exact_marks(POSES["overhead"])
    marks[0, 2] += 90 - 30j
    assert fit_plane(marks, np.ones(10), POSES["overhead"].size, LEVEL) is LEVEL


@pytest.mark.parametrize("bearing", [-20, 15])
@pytest.mark.parametrize("name", POSES)
def test_a_row_decodes_from_every_pose_and_is_outlined(recogniser, name, bearing):
    pose, layout = replace(POSES[name], bearing=bearing), side_by_side(ROW)
    table = recogniser.see(filmed(layout, pose))
    assert answer(table).as_json()["hidden"] == "9S"
    for placed, seen in zip(layout, table.row, strict=True):
        true, found = np.float32(corners(placed, pose)), np.float32(seen.outline)
        shared, _ = cv2.intersectConvexConvex(true, found)
        assert shared / (cv2.contourArea(true) + cv2.contourArea(found) - shared) > 0.8
    if pose.elevation < 60:
        assert table.vantage.elevation == pytest.approx(pose.elevation, abs=pose.elevation / 4)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize(("seat", "bearing"), [(Seat.TOP, 180), (Seat.LEFT, 90), (Seat.RIGHT, -90)])
def test_a_low_camera_calibrates_from_any_side(recogniser, seat, bearing, mirrored):
    picture = filmed(side_by_side("AH 2C 3D 4S"), Pose(240, 330, FULL_HD, bearing + 10))
    finding = calibrate(cv2.flip(picture, 1) if mirrored else picture, recogniser.see)
    assert finding.view == View(seat, mirrored)


def test_calibration_gives_the_angle_and_the_size_of_an_index(recogniser):
    calibration = Calibration()
    calibration.note(calibrate(filmed(side_by_side("AH 2C 3D 4S"), LAPTOP), recogniser.see))
    assert re.search("about 3[05]° above the table. An index is 2. pixels", calibration.cue().why)


@pytest.mark.parametrize(
    ("pose", "doubt", "warning"),
    [
        (Pose(60, 400), Doubt.TOO_LOW, conditions.Condition.LOW),
        (Pose(1800, 1440), Doubt.TOO_FAR, conditions.Condition.FAR),
        (Pose(2000, 1600), Doubt.TOO_FAR, conditions.Condition.FAR),
    ],
)
def test_a_camera_that_cannot_read_is_told_to_rise(recogniser, pose, doubt, warning):
    picture = filmed(side_by_side(HAND), pose)
    table = recogniser.see(picture)
    assert table.doubts[0] is doubt
    assert "Raise the camera" in answer(table).reason
    assert warning in conditions.warnings(picture, table)


def test_a_camera_without_colour_is_named(recogniser):
    green = cv2.GaussianBlur(filmed(side_by_side(HAND), POSES["overhead"])[..., 1], (0, 0), 4)
    picture = cv2.merge([green] * 3)
    table = recogniser.see(picture)
    assert table.doubts[0] is Doubt.GREY
    assert conditions.warnings(picture, table)[0] == conditions.Condition.GREY


def test_a_card_held_up_behind_the_row_is_read(recogniser):
    picture = filmed(side_by_side(ROW), POSES["propped"])
    card = draw_card(parse_card("9S"), 300)
    area = picture[60:360, 850 : 850 + card.shape[1]]
    area[card[..., 3] > 127] = card[card[..., 3] > 127, :3]
    table = recogniser.see(picture)
    assert isinstance(answer(table), Assist)
    (held,) = (seen for seen in table.faces if str(seen.card) == "9S")
    assert np.mean(held.outline, axis=0) == pytest.approx((957, 210), abs=15)


def test_the_plane_is_kept_until_the_camera_moves(recogniser):
    first = recogniser.survey(filmed(side_by_side(HAND), LAPTOP))
    second = recogniser.survey(filmed(side_by_side(ROW), LAPTOP), View(hint=first.hint))
    after = View(hint=second.hint)
    still = recogniser.survey(filmed(side_by_side(ROW), LAPTOP), after)
    assert still.picture.plane is second.picture.plane
    moved = recogniser.see(filmed(side_by_side(ROW), POSES["overhead"]), after)
    assert (spell(moved.cards), moved.doubts) == (ROW, ())
    assert moved.vantage.elevation > 60
