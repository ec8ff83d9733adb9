"""What counts as a covered lens."""

import cv2
import numpy as np
import pytest

from cheney.demo.scenes import row, scene
from cheney.perform.lens import is_covered

SIZE = (640, 360)


def blur_of(colour, noise):
    """Light that falls off towards one corner, with a sensor's noise."""
    x, y = np.meshgrid(np.linspace(0, 1, SIZE[0]), np.linspace(0, 1, SIZE[1]))
    light = 1.1 - 0.4 * ((x - 0.6) ** 2 + (y - 0.3) ** 2)
    grain = np.random.default_rng(0).normal(0, noise, (*light.shape, 3))
    return np.clip(light[..., None] * colour + grain, 0, 255).astype(np.uint8)


@pytest.mark.parametrize("noise", [0, 6])
@pytest.mark.parametrize(
    "colour",
    [(6, 6, 6), (58, 58, 58), (70, 45, 35), (10, 20, 110), (40, 70, 220)],
    ids=["hat", "thin cloth", "blue cloth", "finger", "finger under a lamp"],
)
def test_a_hat_a_cloth_or_a_finger_covers_the_lens(colour, noise):
    assert is_covered(blur_of(colour, noise))


@pytest.mark.parametrize("felt", [(62, 98, 28), (150, 150, 150), (80, 120, 170)])
def test_a_bare_lit_table_does_not(felt):
    assert not is_covered(scene([], SIZE, felt=felt))


@pytest.mark.parametrize("felt", [(58, 58, 58), (20, 20, 140)])
@pytest.mark.parametrize("light", [1, 0.25])
def test_one_card_on_a_dark_or_red_cloth_does_not_even_in_dim_light(felt, light):
    assert not is_covered(cv2.convertScaleAbs(scene(row("3S"), SIZE, felt=felt), alpha=light))
