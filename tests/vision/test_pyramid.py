import numpy as np

from cheney.vision.plane import Plane
from cheney.vision.pyramid import Pyramid
from datasets.scenes.pinhole import POSES


def test_a_crop_through_a_plane_shows_the_table_from_above():
    pose, picture = POSES["laptop"], np.zeros((720, 1280, 3), np.uint8)
    picture[:360] = 200  # the far half of the table
    flat = Pyramid(picture).through(Plane(pose.homography()))
    crop = flat.upright(100, -43j, (40, 56))
    assert (crop[:26] == 200).all()
    assert (crop[30:] == 0).all()


def test_a_crop_that_reaches_the_horizon_is_cut_at_once():
    onto = np.array([[-4e10, -2e10, 2e13], [-6e10, -2e9, 3e12], [-1e8, -1e8, 1e11]])
    flat = Pyramid(np.full((480, 640, 3), 90, np.uint8)).through(Plane(onto))
    assert (flat.upright(500 + 500j, -43j, (40, 56)) == 90).all()
