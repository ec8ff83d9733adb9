import cv2
import numpy as np
import pytest

from cheney.demo.cards import draw_card
from cheney.models import shapes
from cheney.models.runtime import open_network
from cheney.tricks.notation import parse_card
from cheney.vision.detect.bodies import read_bodies
from cheney.vision.detect.read import IndexReader, run_reader
from cheney.vision.geometry import Shape
from cheney.vision.pyramid import Pyramid

OUTLINE = Shape(250 + 250j, -1j, 250, 350)


@pytest.fixture(scope="module")
def reader():
    return open_network("reader")


def on_felt(name, blur):
    picture = np.full((500, 500, 3), (40, 90, 30), np.uint8)
    picture[75:425, 125:375] = cv2.resize(draw_card(parse_card(name), 350)[..., :3], (250, 350))
    return Pyramid(cv2.GaussianBlur(picture, (0, 0), blur))


@pytest.mark.parametrize("name", ["3S", "5D", "8D", "6C", "9H"])
def test_pips_tell_the_rank_when_the_index_is_past_reading(reader, name):
    (body,) = read_bodies(reader, on_felt(name, 9), [OUTLINE])
    card = parse_card(name).number
    assert body.odds.argmax() % 13 == card % 13
    assert body.odds[card] > 0.3 and body.odds.min() > 0
    assert body.face > 0.9 and body.joker < 0.05


def test_bare_cloth_is_no_face(reader):
    cloth = Pyramid(np.full((500, 500, 3), (40, 90, 30), np.uint8))
    assert read_bodies(reader, cloth, [OUTLINE])[0].face < 0.5
    assert read_bodies(reader, cloth, []) == []


@pytest.mark.parametrize("name", ["3S", "5D", "5S", "6C", "8D", "9H"])
def test_an_index_is_never_surely_misread_at_any_blur(reader, name):
    centre, up = complex(125 + 26, 75 + 56), -82j
    crops = [on_felt(name, b).upright(centre, up, shapes.CROP_SIZE) for b in range(1, 16)]
    odds = np.array([IndexReader(reader).meaning(o)[0] for o in run_reader(reader, crops)[0]])
    card = parse_card(name).number
    assert odds[0, card] > 0.97
    assert np.delete(odds, card, axis=1).max() < 0.9
