"""The checker tells the faces that were not read from what only passed for faces."""

from dataclasses import replace

import numpy as np
import pytest

from cheney.demo.scenes import row, scene
from cheney.models import shapes
from cheney.models.runtime import open_network
from cheney.vision.assemble.cards import Laid
from cheney.vision.assemble.inspection import Inspector

HAND = "3S 9S AH 7C KD"


@pytest.fixture(scope="module")
def survey(recogniser):
    return recogniser.survey(scene(row(HAND)))


def inspector(survey, cards):
    return Inspector(open_network("checker"), survey.picture, cards)


def test_an_unread_face_stays_and_an_unread_patch_of_cloth_goes(survey):
    first, *others = survey.assembly.cards
    face = Laid(first.shape)
    cloth = Laid(
        replace(first.shape, middle=first.shape.middle + np.array([0, first.shape.height]))
    )
    assert inspector(survey, [face, cloth, *others]).vetted() == [face, *others]


@pytest.mark.parametrize("missed", range(5))
def test_the_likeliest_stray_is_on_the_card_that_was_not_marked(survey, missed):
    cards = list(survey.assembly.cards)
    laid = [replace(card.shape, up=cards[0].shape.up) for card in cards]
    assert inspector(survey, cards).round_row(laid, [], False).likeliest(shapes.STRAY)[0] < 0
    gone = cards.pop(missed)
    odds, place = inspector(survey, cards).round_row(laid, [], False).likeliest(shapes.STRAY)
    assert odds > 0 and gone.shape.holds(place[None], 0.05).all()


def test_a_row_is_checked_once_however_often_it_is_laid_out(survey):
    runs, checker = [], open_network("checker")
    four = survey.assembly.cards[:4]
    counting = Inspector(lambda pixels: runs.append(1) or checker(pixels), survey.picture, four)
    for _ in range(2):
        counting.round_row([card.shape for card in four], [], False)
    assert len(runs) == 1
