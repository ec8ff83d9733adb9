"""The checker tells the faces that were not read from what only passed for faces."""

from dataclasses import replace

import pytest

from cheney.demo.scenes import row, scene
from cheney.models import shapes
from cheney.models.runtime import open_network
from cheney.vision.assemble.cards import Laid
from cheney.vision.assemble.inspection import vetted
from cheney.vision.assemble.missing import check_row

HAND = "3S 9S AH 7C KD"


@pytest.fixture(scope="module")
def survey(recogniser):
    return recogniser.survey(scene(row(HAND)))


def likeliest_stray(survey, marked, laid):
    maps = check_row(open_network("checker"), replace(survey, cards=marked), laid, [], False)
    return maps.likeliest(shapes.STRAY)


def test_an_unread_face_stays_and_an_unread_patch_of_cloth_goes(survey):
    first, *others = survey.cards
    face = Laid(first.shape)
    cloth = Laid(replace(first.shape, middle=first.shape.middle + first.shape.height * 1j))
    assert vetted(open_network("checker"), survey.picture, [face, cloth, *others]) == [
        face,
        *others,
    ]


@pytest.mark.parametrize("missed", range(5))
def test_the_likeliest_stray_is_on_the_card_that_was_not_marked(survey, missed):
    cards = list(survey.cards)
    laid = [replace(card.shape, up=cards[0].shape.up) for card in cards]
    assert likeliest_stray(survey, cards, laid)[0] < 0
    gone = cards.pop(missed)
    odds, place = likeliest_stray(survey, cards, laid)
    assert odds > 0 and gone.shape.holds(place, 0.05)


@pytest.mark.parametrize(("presence", "stays"), [(0.6, False), (0.99, True)])
def test_a_faint_finding_within_a_card_that_shows_whole_is_part_of_it(survey, presence, stays):
    shape = survey.cards[0].shape
    inner = Laid(
        replace(shape, width=0.8 * shape.width, height=0.8 * shape.height), presence=presence
    )
    assert (
        inner in vetted(open_network("checker"), survey.picture, [*survey.cards, inner])
    ) == stays
