"""Which looks are taken at a picture, and what is kept of them."""

from dataclasses import replace

import numpy as np
import pytest

from cheney.demo.scenes import Placed, scene
from cheney.models.runtime import open_network
from cheney.tricks.notation import parse_card, spell
from cheney.vision.detect import looking
from cheney.vision.plane import LEVEL
from cheney.vision.pyramid import Pyramid
from datasets.scenes.pinhole import POSES
from tests.vision.filming import at, filmed, side_by_side


@pytest.mark.parametrize("height", [0.3, 0.6, 0.85])
def test_a_lone_card_of_any_size_is_one_card(recogniser, height):
    face, back = (
        recogniser.see(scene([Placed(card, 0, 0, 10, height)])) for card in (parse_card("8D"), None)
    )
    assert (spell(face.cards), len(face.sightings)) == ("8D", 1)
    assert (back.face_down, len(back.sightings)) == (1, 1)


@pytest.mark.parametrize("sides", [(40, 30_000), (30_000, 40)])
def test_a_strip_longer_than_the_locator_takes_is_looked_at_from_further_off(recogniser, sides):
    assert recogniser.see(np.full((*sides, 3), 90, np.uint8)).sightings == ()


def test_a_back_that_the_closer_look_misses_is_kept_with_less_belief(monkeypatch):
    layout = [*side_by_side("3S KD 7C"), replace(at("AH", 144), card=None)]
    locate = looking.locate

    def blind_from_above(network, pyramid, region, zoom):
        look = locate(network, pyramid, region, zoom)
        faces = [box for box in look.boxes if not box.face_down]
        return look if pyramid.plane is LEVEL else replace(look, boxes=faces)

    monkeypatch.setattr(looking, "locate", blind_from_above)
    picture = Pyramid(filmed(layout, POSES["laptop"]))
    look, first = looking.look_from_above(open_network("locator"), picture, LEVEL)
    (kept,) = (box for box in look.boxes if box.face_down)
    seen = next(box for box in first.boxes if box.face_down)
    assert kept.score < seen.score
    assert seen.shape.holds(*look.plane.shown(np.array([kept.shape.middle])))


def test_a_second_opinion_does_not_echo_the_first_looks_backs(monkeypatch):
    layout = [*side_by_side("3S KD 7C"), replace(at("AH", 144), card=None)]
    network, picture = open_network("locator"), Pyramid(filmed(layout, POSES["overhead"]))
    look, _ = looking.look_from_above(network, picture, LEVEL)
    (back,) = (box for box in look.boxes if box.face_down)
    locate = looking.locate
    monkeypatch.setattr(looking, "locate", lambda *given: replace(locate(*given), boxes=[]))
    assert looking.look_again(network, picture, look, np.array(back.shape.corners)).boxes == []


def test_a_clear_look_is_kept_when_the_closer_one_finds_nothing(monkeypatch):
    locate, from_above = looking.locate, []

    def blind_from_above(network, pyramid, region, zoom):
        look = locate(network, pyramid, region, zoom)
        from_above.append(pyramid.plane is not LEVEL)
        return replace(look, spots=[], boxes=[]) if from_above[-1] else look

    monkeypatch.setattr(looking, "locate", blind_from_above)
    picture = Pyramid(filmed(side_by_side("3S KD 7C"), POSES["laptop"]))
    look, _ = looking.look_from_above(open_network("locator"), picture, LEVEL)
    assert any(from_above)
    assert sum(box.score > 0.5 for box in look.boxes) == 3
