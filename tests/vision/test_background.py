from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks.filming import noisy
from benchmarks.studio import Studio, Tableau
from cheney.demo.scenes import Arm, row, scene
from cheney.vision.background import Background, Likeness, is_upheaval
from datasets.scenes.pinhole import POSES
from tests.vision.staging import table_of

SIZE = (448, 252)


def felt(cards="3S KD 7C AH", spoil=lambda frame: frame, arm=None):
    layout = row(cards)
    return Background.of(spoil(scene(layout, SIZE, arm=arm)), table_of(layout, SIZE).sightings)


@pytest.mark.parametrize(
    "later",
    [
        {"cards": "7S QH 8C 3D"},
        {"spoil": lambda frame: cv2.convertScaleAbs(frame, alpha=0.6)},
        {"spoil": lambda frame: noisy(frame, 1)},
        {"arm": Arm(0.7, 0.3)},
    ],
    ids=["other cards", "dimmer", "noisy", "an arm"],
)
def test_felt_is_recognised_by_its_nap(later):
    assert felt().compare(felt(**later)) is Likeness.SAME


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_felt_is_not_recognised_once_the_picture_has_turned(quarters):
    turned = np.ascontiguousarray(np.rot90(scene([], SIZE), quarters))
    assert felt().compare(Background.of(turned, ())) is Likeness.MOVED


@pytest.mark.parametrize("name", POSES)
def test_a_camera_is_known_after_a_restart_but_not_from_another_side(name):
    studio, pose = Studio(1, None), replace(POSES[name], size=SIZE, bearing=20)

    def seen(number, **moved):
        frame = studio.film(Tableau([], None, replace(pose, **moved)))
        return Background.of(noisy(frame, number), ())

    assert seen(0).compare(seen(1)) is not Likeness.MOVED
    assert {seen(0).compare(seen(1, bearing=b)) for b in (110, 200, 290)} == {Likeness.MOVED}


def test_a_blank_picture_decides_nothing():
    blank = Background.of(np.full((90, 160, 3), 90, np.uint8), ())
    assert blank.compare(blank) is Likeness.UNDECIDED


@pytest.mark.parametrize("quarters", range(4))
def test_another_room_beyond_a_blank_table_is_an_upheaval_but_an_arm_is_not(quarters):
    bare, arm = scene([], SIZE), scene(row("3S KD 7C AH"), SIZE, arm=Arm(0.2, 0.1))
    carried = bare.copy()
    carried[:30] = (200, 90, 160)
    bare, arm, carried = (np.rot90(frame, quarters) for frame in (bare, arm, carried))
    assert is_upheaval(bare, carried) and not is_upheaval(bare, arm)
