"""The shipped weights on the cards that the project draws."""

import random
import subprocess
import sys
from dataclasses import replace

import cv2
import numpy as np
import pytest

from cheney.demo.scenes import Arm, Placed, fan, grid, row, scatter, scene
from cheney.round import Assist, Declined, answer
from cheney.tricks.cards import DECK
from cheney.tricks.notation import parse_card, spell
from cheney.vision.assemble.cards import Assembly
from cheney.vision.assemble.lookalikes import with_lookalikes
from cheney.vision.pyramid import Pyramid
from cheney.vision.table import Doubt, Order, Seat, View
from tests.builders import good_grid

ROW, HAND = "3S KD 7C AH", "3S 9S AH 7C KD"


def hidden(table):
    return str(answer(table).reading.hidden)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("lay", [row, fan, scatter])
def test_every_card_of_the_deck_is_read_once_in_every_layout(recogniser, lay, seed):
    deck = random.Random(seed).sample(DECK, 52)
    for start in range(0, 52, 5):
        hand = deck[start : start + 5]
        table = recogniser.see(scene(lay(hand)))
        assert sorted(map(str, table.cards)) == sorted(map(str, hand))
        assert (table.doubts, table.face_down) == ((), 0)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("lay", [row, fan])
@pytest.mark.parametrize(
    ("seat", "angle"), [(Seat.BOTTOM, 0), (Seat.RIGHT, 90), (Seat.TOP, 180), (Seat.LEFT, 270)]
)
def test_a_row_decodes_from_every_seat(recogniser, seat, angle, lay, mirrored):
    picture = scene(lay(ROW, angle + 8))
    table = recogniser.see(cv2.flip(picture, 1) if mirrored else picture, View(seat, mirrored))
    assert spell(table.cards) == ROW
    assert hidden(table) == "9S"


@pytest.mark.parametrize("mirrored", [False, True])
def test_outlines_and_anchors_are_in_the_picture_as_given(recogniser, mirrored):
    layout = scatter(HAND, seed=2)
    picture = scene(layout)
    table = recogniser.see(cv2.flip(picture, 1) if mirrored else picture, View(mirrored=mirrored))
    for placed in layout:
        (seen,) = (seen for seen in table.faces if seen.card == placed.card)
        true = np.array([(1280 - x if mirrored else x, y) for x, y in placed.outline()], np.float32)
        shared, _ = cv2.intersectConvexConvex(true, np.array(seen.outline, np.float32))
        assert shared / cv2.contourArea(true) > 0.8
        assert cv2.pointPolygonTest(true, seen.anchor, False) > 0


def test_each_anchor_of_a_fan_is_on_its_own_card(recogniser):
    layout = fan(HAND)
    for seen in recogniser.see(scene(layout)).faces:
        under = [
            placed.card
            for placed in layout
            if cv2.pointPolygonTest(np.array(placed.outline(), np.float32), seen.anchor, False) > 0
        ]
        assert under[-1] == seen.card


@pytest.mark.parametrize(
    ("size", "height"), [((1920, 1080), 90), ((1280, 720), 90), ((640, 480), 110)]
)
def test_small_cards(recogniser, size, height):
    share = height / min(size[0] * 9 / 16, size[1])
    layout = [
        Placed(parse_card(c), (n - 2) * share, 0.1, 4, share) for n, c in enumerate(HAND.split())
    ]
    assert spell(recogniser.see(scene(layout, size)).cards) == HAND


@pytest.mark.parametrize("name", ["6H", "QC", "10S"])
def test_a_card_that_fills_the_frame(recogniser, name):
    table = recogniser.see(scene([Placed(parse_card(name), 0, 0, 3, 0.96)]))
    assert (spell(table.cards), table.unread, table.face_down) == (name, 0, 0)


def test_a_spread_of_all_52(recogniser):
    layout = [
        Placed(card, (n % 13 - 6) * 0.13, (n // 13 - 1.5) * 0.2, 0, 0.17)
        for n, card in enumerate(DECK)
    ]
    assert recogniser.see(scene(layout, (1920, 1080))).cards == DECK


@pytest.mark.parametrize("shape", [(720, 1280), (1, 1), (3, 4000), (4000, 3)])
@pytest.mark.parametrize("level", [0, 255])
def test_a_blank_picture_of_any_shape_holds_nothing(recogniser, shape, level):
    assert recogniser.see(np.full((*shape, 3), level, np.uint8)).sightings == ()


def test_backs_are_counted_and_do_not_disturb_the_row(recogniser):
    table = recogniser.see(scene([*row(f"{ROW} down"), Placed(None, 0.6, -0.33, 70, 0.28)]))
    assert (table.face_down, len(table.row), hidden(table)) == (2, 5, "9S")


def test_white_cards_on_a_white_table(recogniser):
    assert hidden(recogniser.see(scene(row(ROW), felt=(225, 228, 228)))) == "9S"


@pytest.mark.parametrize(("seat", "angle"), [(Seat.BOTTOM, 5), (Seat.LEFT, 270)])
def test_a_grid_is_read_from_the_seat(recogniser, seat, angle):
    cells = good_grid(1)
    table = recogniser.see(scene(grid(cells, angle), (1920, 1080)), View(seat))
    assert " ".join(str(cell.card or "down") for line in table.grid for cell in line) == cells


def test_a_grid_with_a_cell_missing_is_still_a_grid(recogniser):
    table = recogniser.see(scene(grid(good_grid(1))[1:], (1920, 1080)))
    assert [cell is None for line in table.grid for cell in line] == [True] + [False] * 15


def test_two_backs_on_each_other_are_two(recogniser):
    backs = [Placed(None, -0.4, 0, 5), Placed(None, 0.3, 0, 12), Placed(None, 0.35, 0, -8)]
    assert recogniser.see(scene(backs)).face_down == 3


def test_five_faces_in_what_is_left_of_a_grid_are_no_hand(recogniser):
    layout = grid("3S down 9S down down AH down 7C down down KD down down down down down")
    layout += [replace(placed, y=placed.y + 0.21) for placed in layout[12:]]
    smaller = [replace(p, x=p.x * 0.7, y=p.y * 0.7, height=p.height * 0.7) for p in layout]
    assert recogniser.see(scene(smaller, (1920, 1080))).doubts == (Doubt.BROKEN_GRID,)


@pytest.mark.parametrize("gone", [5, 6, 9, 10])
def test_a_hole_in_a_grid_is_no_back(recogniser, gone):
    layout = grid(good_grid(1))
    del layout[gone]
    assert isinstance(answer(recogniser.see(scene(layout, (1920, 1080)))), Declined)


def test_the_deck_may_lie_in_line_with_a_grid(recogniser):
    layout = grid(good_grid(1))
    deck = replace(layout[7], card=None, x=2 * layout[7].x - layout[6].x)
    table = recogniser.see(scene([*layout, deck], (1920, 1080)))
    assert answer(table).judgement.consistent


def test_backs_of_a_grid_that_the_locator_missed_are_found_by_likeness(recogniser):
    layout = grid(good_grid(1))
    gone = next(placed for placed in layout if placed.card is None)
    survey = recogniser.survey(scene([p for p in layout if p is not gone], (1920, 1080)))
    faces = Assembly([card for card in survey.cards if card.card], [])
    assert len(with_lookalikes(faces, survey.picture, survey.look).cards) == 15


def test_more_faces_than_a_hand_need_no_sign_of_their_backs_from_the_locator(recogniser):
    survey = recogniser.survey(scene(grid(good_grid(1)), (1920, 1080)))
    faces = Assembly([card for card in survey.cards if card.card], [])
    blind = replace(survey.look, surface=np.full_like(survey.look.surface, -9), wider=None)
    assert len(faces.cards) >= 8
    assert len(with_lookalikes(faces, survey.picture, blind).cards) == 16


def test_an_empty_cell_that_the_locator_took_for_a_back_is_empty(recogniser):
    layout = grid(good_grid(1))
    gone = next(placed for placed in layout if placed.card is None)
    whole = recogniser.survey(scene(layout, (1920, 1080)))
    holed = Pyramid(scene([placed for placed in layout if placed is not gone], (1920, 1080)))
    assert len(whole.cards) == 16
    flat = holed.through(whole.picture.plane)
    assert len(with_lookalikes(Assembly(whole.cards, []), flat, whole.look).cards) == 15


@pytest.mark.parametrize(("height", "band"), [(0.14, 450), (0.17, 330), (0.2, 330)])
def test_five_set_like_a_dies_on_black_are_no_grid_of_black_backs(recogniser, height, band):
    places = [(-1, -1), (1, -1), (0, 0), (-1, 1), (1, 1)]
    layout = [
        Placed(parse_card(name), 0.79 * height * x, 1.1 * height * y, 0, height)
        for name, (x, y) in zip(HAND.split(), places, strict=True)
    ]
    picture = scene(layout, felt=(0, 0, 0))
    picture[:, :band] = 114
    reach = int(720 * 1.6 * height)
    top = max(330 - reach - int(720 * height), 0)
    table = recogniser.see(np.ascontiguousarray(picture[top : 390 + reach, : 630 + reach]))
    assert table.face_down < 2 and isinstance(answer(table), Assist)


def test_a_sliver_of_the_spare_pile_does_not_stop_a_hand_but_stops_a_row(recogniser):
    spare = Placed(parse_card("QH"), 0.1, -0.6, 0, 0.3)
    hand, four = (recogniser.see(scene([*row(cards), spare])) for cards in (HAND, ROW))
    assert (hand.unread, four.unread) == (0, 1)


def test_a_joker_is_read_and_declined(recogniser):
    table = recogniser.see(scene(row("3S KD JK 7C AH")))
    assert spell(table.cards) == "3S KD JK 7C AH"
    assert isinstance(answer(table), Declined)


@pytest.mark.parametrize("cards", [ROW, HAND])
def test_a_mirror_is_noticed_either_way(recogniser, cards):
    picture = scene(row(cards))
    assert recogniser.see(cv2.flip(picture, 1)).doubts[0] is Doubt.MIRRORED
    assert recogniser.see(picture, View(mirrored=True)).doubts[0] is Doubt.NOT_MIRRORED


def test_one_card_twice_is_a_doubt(recogniser):
    table = recogniser.see(scene(row("3S 7C KD 7C AH")))
    assert Doubt.TWICE in table.doubts
    assert sorted(map(str, table.cards)) == ["3S", "7C", "AH", "KD"]


def test_four_scattered_cards_form_no_row(recogniser):
    assert all(recogniser.see(scene(scatter(ROW, seed))).row is None for seed in range(4))


def test_a_row_that_points_at_the_seat_has_no_left(recogniser):
    table = recogniser.see(scene(row(ROW, 90)))
    assert len(table.row) == 4 and table.row_doubts == (Doubt.ORDER_UNKNOWN,)


@pytest.mark.parametrize("angle", [0, 60, 90, 180, 225, 270])
@pytest.mark.parametrize("seat", [Seat.BOTTOM, Seat.TOP])
def test_a_fan_is_read_by_its_pivot_however_it_is_turned(recogniser, angle, seat):
    table = recogniser.see(scene(fan(ROW, angle)), View(seat))
    assert (spell(table.cards), table.order, table.row_doubts) == (ROW, Order.FAN, ())


@pytest.mark.parametrize(("angle", "doubts"), [(0, ()), (180, (Doubt.ORDER_UNKNOWN,))])
def test_a_tight_straight_spread_is_not_read_backwards_upside_down(recogniser, angle, doubts):
    spread = [replace(card, x=0.4 * card.x) for card in row(ROW, angle)]
    table = recogniser.see(scene(spread))
    assert (spell(table.cards), table.row_doubts) == (ROW, doubts)


@pytest.mark.parametrize("lay", [row, fan])
@pytest.mark.parametrize("absent", [1, 2, 3])
def test_a_gap_bars_the_row(recogniser, lay, absent):
    layout = lay(HAND)
    del layout[absent]
    assert Doubt.GAP in recogniser.see(scene(layout)).row_doubts


@pytest.mark.parametrize("slot", range(5))
@pytest.mark.parametrize("depth", [-0.2, 0.03])
def test_five_with_one_under_an_arm_are_never_four(recogniser, slot, depth):
    layout = row(HAND)
    outcome = answer(recogniser.see(scene(layout, arm=Arm(layout[slot].x, depth))))
    assert isinstance(outcome, Declined | Assist)


@pytest.mark.parametrize("slot", [0, 4])
@pytest.mark.parametrize("colour", [(20, 20, 20), (240, 240, 240), (60, 60, 190)])
def test_five_with_one_under_a_phone_or_a_note_are_never_four(recogniser, slot, colour):
    layout = row(HAND)
    picture = scene(layout)
    (left, top), _, (right, bottom), _ = np.int32(layout[slot].outline())
    picture[top - 40 : bottom + 40, left - 6 : right + 6] = colour
    assert isinstance(answer(recogniser.see(picture)), Declined)


@pytest.mark.parametrize("slot", range(5))
def test_five_with_blank_corners_on_one_are_never_four(recogniser, slot):
    layout = row(HAND)
    picture = scene(layout)
    (left, top), _, (right, bottom), _ = np.int32(layout[slot].outline())
    picture[top + 4 : top + 66, left + 3 : left + 30] = 245
    picture[bottom - 66 : bottom - 4, right - 30 : right - 3] = 245
    table = recogniser.see(picture)
    assert (len(table.cards), table.unread, table.doubts[0]) == (4, 1, Doubt.UNREAD)


@pytest.mark.parametrize("showing", [-0.55, 0.15, 0.5])
def test_a_row_that_runs_off_the_picture_is_not_decoded(recogniser, showing):
    layout = row(HAND)
    (left, _), (right, _), *_ = layout[-1].outline()
    picture = scene(layout)[:, : int(left + showing * (right - left))]
    assert isinstance(answer(recogniser.see(np.ascontiguousarray(picture))), Declined | Assist)


def test_a_card_that_only_touches_the_edge_is_fine(recogniser):
    layout = row(ROW)
    picture = scene(layout)[:, : int(layout[-1].outline()[1][0])]
    assert hidden(recogniser.see(np.ascontiguousarray(picture))) == "9S"


def test_reading_is_repeatable_and_leaves_the_picture_alone(recogniser):
    picture = scene(scatter(HAND))
    first = recogniser.see(picture)
    recogniser.see(scene(row(ROW)))
    assert recogniser.see(picture) == first
    assert (picture == scene(scatter(HAND))).all()


def test_networks_that_are_handed_in_need_no_runtime_and_no_decoder():
    program = """
import sys
import numpy as np
sys.modules.update(dict.fromkeys(["onnxruntime", "PIL", "av"]))
from cheney.models.networks import Networks
from cheney.vision.recogniser import Recogniser

def locator(batch):
    return [np.zeros((1, 7, 9)), np.full((1, 10, batch.shape[1] // 8, batch.shape[2] // 8), -9.0)]

table = Recogniser(models=Networks(locator, None, None)).see(np.zeros((90, 160, 3), np.uint8))
assert table.sightings == ()
"""
    subprocess.run([sys.executable, "-c", program], check=True)
