import numpy as np
import pytest

from cheney.demo.cards import draw_card
from cheney.demo.scenes import grid, row, scene
from cheney.tricks.cards import DECK, JOKER


def test_every_card_has_a_picture_of_its_own():
    pictures = [draw_card(card, 70) for card in (*DECK, JOKER, None)]
    assert {picture.shape for picture in pictures} == {(70, 50, 4)}
    assert len({picture.tobytes() for picture in pictures}) == 54


@pytest.mark.parametrize("size", [(1280, 720), (640, 480), (480, 640)])
@pytest.mark.parametrize("angle", [0, 30, 90, 180, 250])
def test_layouts_stay_in_the_picture(size, angle):
    for layout in row(DECK[:5], angle), grid(DECK[:16], angle):
        corners = np.array([placed.outline(size) for placed in layout])
        assert (corners > 0).all() and (corners < size).all()


def test_a_card_is_painted_inside_its_outline():
    size = (320, 180)
    [placed] = row("AS", angle=90)
    ys, xs = np.nonzero(scene([placed], size).min(axis=2) > 150)
    corners = np.array(placed.outline(size))
    assert (xs.min(), ys.min()) == pytest.approx(corners.min(axis=0), abs=2)
    assert (xs.max(), ys.max()) == pytest.approx(corners.max(axis=0), abs=2)
