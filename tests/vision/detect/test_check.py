"""What the checker is given."""

import numpy as np

from cheney.vision.detect.check import Marks, marked, view_of
from cheney.vision.pyramid import Pyramid


def test_black_within_the_picture_is_told_from_black_beyond_its_edge():
    black = Pyramid(np.zeros((200, 300, 3), np.uint8))
    onto = np.array([[1, 0, -260], [0, 1, 16], [0, 0, 1.0]])
    pixels, beyond = view_of(black, onto, (96, 64))
    given = marked(pixels, Marks(np.empty((0, 4, 2)), np.empty((0, 2, 2))), beyond)
    expected = np.ones((64, 96), bool)
    expected[16:, :40] = False
    assert not given[..., :4].any()
    assert ((given[..., 4] > 64) != expected).sum() <= 1  # the corner is rounded
