"""Corners, faces and the deck's one copy of each card, on scripted readings."""

from dataclasses import replace
from unittest import mock

import numpy as np
import pytest

from cheney.models import shapes
from cheney.vision.assemble import cards
from cheney.vision.assemble.candidates import propose
from cheney.vision.assemble.corners import Corners
from cheney.vision.assemble.guards import table_doubts
from cheney.vision.assemble.held import with_held
from cheney.vision.detect.bodies import Body
from cheney.vision.detect.dutch import as_dutch, dutch_probability
from cheney.vision.detect.locate import Box, Spot
from cheney.vision.detect.read import CARDS, IndexReader, IndexReading
from cheney.vision.geometry import Shape
from cheney.vision.plane import LEVEL
from cheney.vision.pyramid import Pyramid
from cheney.vision.table import Doubt

UP = -1j
NAMES = [str(card) for card in CARDS]


def corner(x, odds, end=1, score=0.8):
    """An index of a card 200 tall whose middle is at x; `end` is -1 for the lower one."""
    middle = complex(x, 300)
    spread = np.array([odds.get(name, 1e-7) for name in NAMES])
    return IndexReading(
        Spot(middle - end * (55 + 68j), UP * 44 * end, middle, score), spread, 0.999
    )


def face(x):
    return Box(Shape(complex(x, 300), UP, 140, 200), False, 0.9)


def assemble(readings, boxes, body=None):
    proposal = propose(readings, boxes)
    return cards.assemble(proposal, dict.fromkeys(proposal.to_read if body else [], body))


def named(spread):
    return sorted(str(card.card) for card in spread.cards)


def test_a_corner_that_says_nothing_takes_nothing_away():
    (card,) = assemble(
        [corner(200, {"7C": 1}), corner(200, dict.fromkeys(NAMES, 1 / 53), -1)], [face(200)]
    ).cards
    assert card.confidence > 0.99


def test_neighbours_in_a_fan_are_two_cards_though_their_middles_coincide():
    middle, readings = 200 + 300j, []
    for name, turn in (("9H", -0.14), ("9C", 0.14)):
        up = UP * np.exp(1j * turn)
        centre = middle + (68 - 55j) * up + 130 * turn
        readings.append(replace(corner(200, {name: 1}), spot=Spot(centre, up * 44, middle, 0.9)))
    assert named(assemble(readings, [face(200)])) == ["9C", "9H"]


def test_two_corners_settle_what_neither_is_sure_of():
    corners = [corner(200, {"7C": 0.6, "7S": 0.4}), corner(200, {"7C": 0.6, "2C": 0.4}, -1)]
    (card,) = assemble(corners, [face(200)]).cards
    assert str(card.card) == "7C"
    assert card.confidence > 0.9


def test_corners_that_contradict_each_other_leave_one_unread_card():
    spread = assemble([corner(200, {"7C": 1}), corner(200, {"7S": 1}, -1)], [face(200)])
    assert named(spread) == ["None"]
    assert Doubt.UNREAD in table_doubts(spread.cards, False)


def test_a_face_without_an_index_is_unread():
    assert named(assemble([corner(200, {"7C": 1})], [face(200), face(400)])) == ["7C", "None"]


def figure(joker):
    return Body(np.ones(len(CARDS)), joker, 1)


@pytest.mark.parametrize(
    ("located", "joker", "name"),
    [(0.9, 0.6, "JK"), (0.9, 0.3, "None"), (0.7, 0.95, "JK"), (0.7, 0.8, "None")],
)
def test_a_face_without_an_index_is_a_joker_by_its_figure(located, joker, name):
    assert named(assemble([], [replace(face(200), score=located)], figure(joker))) == [name]


def test_a_stroke_of_a_jokers_figure_is_no_index_but_a_plain_index_is():
    stroke = replace(corner(200, dict.fromkeys(NAMES, 1 / 53), score=0.5), genuine=0.5)
    assert named(assemble([stroke], [face(200)], figure(0.01))) == ["None"]
    assert named(assemble([stroke], [face(200)], figure(0.99))) == ["JK"]
    assert named(assemble([corner(200, {"JC": 1})], [face(200)], figure(0.99))) == ["JC"]


def test_overlapping_cards_stay_apart():
    corners = [corner(200, {"7C": 1}), corner(235, {"8C": 1}), corner(235, {"8C": 1}, -1)]
    assert named(assemble(corners, [face(235)])) == ["7C", "8C"]


def test_a_card_seen_elsewhere_is_ruled_out():
    corners = [corner(200, {"7C": 1}), corner(600, {"7C": 0.5, "7S": 0.5})]
    assert named(assemble(corners, [face(200), face(600)])) == ["7C", "7S"]


def test_five_fair_readings_make_an_unsure_hand():
    corners = [corner(200 * n, {f"{n}C": 0.9, f"{n}S": 0.1}) for n in range(2, 7)]
    spread = assemble(corners, [face(200 * n) for n in range(2, 7)])
    assert table_doubts(spread.cards, False) == (Doubt.UNSURE,)


def printed(letters):
    """The readings of hearts that print these letters."""
    outputs = np.zeros((len(letters.split()), shapes.READER_OUTPUTS), np.float32)
    for output, glyph in zip(outputs, letters.split(), strict=True):
        output[[shapes.GLYPHS.index(glyph), shapes.SUIT_ODDS.start + 2]] = 20
    reader = IndexReader(lambda crops: [outputs, np.zeros((len(crops), shapes.FEATURES))])
    return reader.read(Pyramid(np.zeros((8, 8, 3), np.uint8)), [corner(0, {}).spot] * len(outputs))


@pytest.mark.parametrize(
    ("letters", "before", "ranks"),
    [
        *[("B D K 1", 0, "JQKA"), ("E Kn", 0, "AJ"), ("V 7", 0, "J7"), ("V D R", 0, "JQK")],
        *[("V H", 0, "QK"), ("V B J", 0, "QJJ"), ("V 7", 1, "Q7"), ("V R", 1, "JK")],
        ("V H R", 0, "?KK"),
    ],
)
def test_foreign_letters_mean_english_ranks_and_the_other_courts_tell_what_a_v_is(
    letters, before, ranks
):
    readings = printed(letters)
    readings = as_dutch(readings, dutch_probability(readings, before))
    names = [NAMES[r.odds.argmax()] if r.odds.max() > 0.99 else "?H" for r in readings]
    assert names == [f"{rank}H" for rank in ranks]


def test_a_sharp_index_is_not_lost_by_pairing_with_its_neighbours_lower_corner():
    neighbour = [corner(200, {"10H": 1}), corner(200, {"10H": 1}, -1)]
    mispaired = [corner(170, {"KS": 1}, score=0.93), corner(170, {"10H": 0.9, "10D": 0.1}, -1)]
    groups = [Corners(tuple(neighbour)), Corners(tuple(mispaired))]
    with mock.patch("cheney.vision.assemble.candidates.pair_corners", return_value=groups):
        assert len(assemble([*neighbour, *mispaired], [face(200)]).cards) == 2


def test_a_half_covered_lower_corner_that_misreads_is_no_further_card():
    misread = corner(200, {"7H": 0.97, "9H": 0.03}, -1, score=0.9)
    readings = [corner(200, {"9H": 1}), misread, corner(330, {"8D": 1}), corner(330, {"8D": 1}, -1)]
    groups = [Corners((readings[0],)), Corners((misread,)), Corners(tuple(readings[2:]))]
    with mock.patch("cheney.vision.assemble.candidates.pair_corners", return_value=groups):
        assert named(assemble(readings, [face(200), face(330)])) == ["8D", "9H"]


def test_two_sharp_indices_of_a_left_handed_fan_are_not_taken_for_one_cards_top_corners():
    right = corner(200, {"8C": 1})
    right = replace(right, spot=replace(right.spot, centre=255 + 232j))
    left = corner(225, {"5C": 1})
    assert named(assemble([left, right], [])) == ["5C", "8C"]


def test_blurred_corners_and_blurred_pips_that_agree_make_no_sure_card():
    blurred = {"6S": 0.5, "6C": 0.3, "8S": 0.1, "5C": 0.1}
    pips = Body(np.array([1 if name == "6S" else 0.02 for name in NAMES]), 0, 1)
    corners = [corner(200, blurred), corner(200, blurred, -1)]
    assert table_doubts(assemble(corners, [face(200)], pips).cards, False) == (Doubt.UNSURE,)


def test_a_card_taken_for_held_up_does_not_wipe_out_the_fan_under_it():
    names = ["2C", "3C", "4C", "5C", "AC"]
    fan = assemble([corner(200 + 25 * n, {c: 1}, score=0.95) for n, c in enumerate(names)], [])
    (ace,) = (card for card in fan.cards if str(card.card) == "AC")
    assert named(with_held(fan, [ace], LEVEL)) == names
    misread = replace(ace, card=CARDS[NAMES.index("4H")])
    assert named(with_held(fan, [misread], LEVEL)) == names
