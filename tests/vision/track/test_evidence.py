from functools import reduce

import numpy as np
import pytest

from cheney.tricks.notation import parse_card
from cheney.vision.detect.read import CARDS
from cheney.vision.table import SURE_HAND, Sighting
from cheney.vision.track.evidence import Evidence

KING = parse_card("KD")


def frame(**chances):
    """A face that was left unread. What the named cards do not take is spread over the deck."""
    odds = np.full(len(CARDS), (1 - sum(chances.values())) / len(CARDS) + 1e-9)
    for name, chance in chances.items():
        odds[CARDS.index(parse_card(name))] += chance
    return Sighting(None, odds.max(), ((0, 0),) * 4, (0, 0), odds=odds)


def pooled(*frames, fresh=True):
    return reduce(lambda sofar, seen: sofar.adding(seen, fresh=fresh), frames, Evidence()).likeliest


def test_one_frame_says_what_it_said():
    assert pooled(frame(KD=0.7, KH=0.3)) == (KING, pytest.approx(0.7, abs=0.01))


def test_a_card_that_no_one_frame_can_name_is_named_by_several():
    card, confidence = pooled(frame(KD=0.7, KH=0.3), frame(KD=0.7, QD=0.3), frame(KD=0.6, JD=0.4))
    assert card == KING and confidence > SURE_HAND


def test_the_same_doubt_over_and_over_is_no_certainty():
    assert pooled(*[frame(KD=0.9, KH=0.1)] * 100)[1] < SURE_HAND


def test_the_same_picture_again_adds_nothing():
    assert pooled(*[frame(KD=0.9, KH=0.1)] * 9, fresh=False)[1] == pytest.approx(0.9, abs=0.01)


def test_a_blurred_frame_has_little_to_say():
    assert pooled(frame(KD=0.999), frame(), frame(QH=0.05))[1] > 0.99


def test_one_odd_frame_is_outweighed_but_several_are_not():
    sure, odd = [frame(KD=0.999)] * 20, frame(KH=0.999)
    assert pooled(*sure, odd)[0] == KING != pooled(*sure, odd, odd, odd)[0]
