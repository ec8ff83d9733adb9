"""Five cards with one nearly out of sight are never decoded as four."""

from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks.held import held
from benchmarks.lids import lidded
from benchmarks.poses import trial
from cheney.demo.scenes import FELT, Arm, fan, row, scene
from cheney.round import Reveal, answer
from cheney.tricks.notation import spell
from cheney.vision.assemble.outlines import cut_to_size
from cheney.vision.geometry import Shape
from cheney.vision.table import Doubt
from datasets.art.lettering import Lettering
from datasets.art.material import Art
from datasets.scenes.pinhole import POSES
from tests.vision.filming import at, corners, filmed, side_by_side

ROW, HAND = "3S KD 7C AH", "3S 9S AH 7C KD"


def is_decoded(table):
    return isinstance(answer(table), Reveal)


TUCKS = [(36, 0, -8), (-36, 0, 8), (36, 0, -11), (36, 0, 14), (36, 0, -17)]
TUCKS += [(108, across, 0) for across in (8, 9, 20)]


@pytest.mark.parametrize(("name", "felt"), [("overhead", (225, 228, 228)), ("laptop", FELT)])
@pytest.mark.parametrize(("x", "across", "along"), TUCKS)
def test_a_tucked_card(recogniser, name, felt, x, across, along):
    four = [at(card, 72 * n - 108) for n, card in enumerate(ROW.split())]
    tucked = at("QH", x + across, along)
    assert not is_decoded(recogniser.see(filmed([tucked, *four], POSES[name], felt)))


@pytest.mark.parametrize("slot", range(4))
def test_a_card_of_a_fan_with_half_its_index_showing(recogniser, slot):
    four = fan(ROW)
    turn = np.radians(four[slot].angle + 4.5)
    slipped = replace(
        fan("QH")[0], x=-0.4 * np.sin(turn), y=0.4 - 0.4 * np.cos(turn), angle=np.degrees(turn)
    )
    assert is_decoded(recogniser.see(scene(four)))
    assert not is_decoded(recogniser.see(scene([*four[:slot], slipped, *four[slot:]])))


@pytest.mark.parametrize("name", ["overhead", "laptop"])
def test_a_sliver_at_the_pictures_edge(recogniser, name):
    layout = side_by_side("3S KD 7C AH 2D")
    picture = filmed(layout, POSES[name])[
        :, : int(corners(layout[-1], POSES[name])[:, 0].min()) + 24
    ]
    assert not is_decoded(recogniser.see(np.ascontiguousarray(picture)))


@pytest.mark.parametrize("showing", [5, 5.5, 6, 6.5])
@pytest.mark.parametrize("half", ["8D", "8S", "QH", "9C"])
def test_half_an_index_is_never_named_as_another_card(recogniser, half, showing):
    layout = [at(card, x) for card, x in zip(ROW.split(), (-40, -20, showing, 25), strict=True)]
    layout.insert(2, at(half, 0))
    table = recogniser.see(filmed(layout, POSES["tripod"]))
    assert set(spell(table.cards).split()) <= {*ROW.split(), half}
    assert not isinstance(answer(table), Reveal)


@pytest.mark.parametrize("felt", [(120, 150, 205), (60, 90, 150)])
def test_a_table_of_the_colour_of_skin_is_no_hand(recogniser, felt):
    assert is_decoded(recogniser.see(filmed(side_by_side(ROW), POSES["laptop"], felt)))


@pytest.mark.parametrize("margin", [6, 15, 30])
def test_a_pale_table_at_the_pictures_edge_is_no_card(recogniser, margin):
    layout, pose = side_by_side(ROW), POSES["overhead"]
    edge = int(corners(layout[-1], pose)[:, 0].max()) + 2 * margin
    picture = filmed(layout, pose, (205, 210, 215))[:, :edge]
    assert is_decoded(recogniser.see(np.ascontiguousarray(picture)))


def test_a_hand_near_the_row_that_hides_nothing(recogniser):
    assert is_decoded(recogniser.see(scene(row(ROW), arm=Arm(0, 0.48))))


@pytest.mark.parametrize("x", [-0.15, 0, 0.15])
def test_an_arm_that_touches_the_row_may_lie_on_a_fifth_card(recogniser, x):
    table = recogniser.see(scene(row(ROW), arm=Arm(x, 0.3)))
    assert spell(table.cards) == ROW
    assert Doubt.COVERED in table.row_doubts


@pytest.mark.parametrize("down", [(0,), (2, 3), (1, 3), (0, 1), (0, 2, 3), (1, 2, 3)])
@pytest.mark.parametrize("size", [(960, 540), (1280, 720)])
def test_the_white_border_of_a_back_is_no_tucked_face(recogniser, down, size):
    layout = [replace(p, card=None) if n in down else p for n, p in enumerate(row(ROW))]
    table = recogniser.see(scene(layout, size))
    assert (len(table.row), table.face_down, table.row_doubts) == (4, len(down), ())


@pytest.mark.parametrize("along", [-14, 14])
def test_a_face_tucked_under_a_back(recogniser, along):
    layout = [at("QH", 36, along), *side_by_side(ROW)]
    layout[3] = replace(layout[3], card=None)
    table = recogniser.see(filmed(layout, POSES["overhead"]))
    assert table.doubts or table.row_doubts or not table.row


def test_a_belonging_on_the_fifth_card_is_told_from_a_back_beside_four(recogniser, art):
    kept_out, lettering = Art(art, kept_out=True), Lettering(Art(art))
    tables = (lidded(kept_out, lettering, seed) for seed in range(200_000, 200_060))
    counts = Counter((t.kind, t.verdict(recogniser.see(t.staged.picture))) for t in tables)
    assert counts["belonging", "declined"] >= 39
    assert counts["back", "right"] >= 18


def test_a_sheet_too_near_the_camera_to_be_drawn_is_not_counted_as_a_lid(recogniser, art):
    table = lidded(Art(art, kept_out=True), Lettering(Art(art)), 800_188)
    assert table.verdict(recogniser.see(table.staged.picture)) == "declined"


@pytest.mark.parametrize("name", ["overhead", "laptop"])
@pytest.mark.parametrize("shade", [0, 8, 20])
@pytest.mark.parametrize("side", [-1, 1])
def test_a_black_phone_on_the_fifth_card_is_not_the_pictures_edge(recogniser, name, shade, side):
    picture = filmed(side_by_side(ROW), POSES[name])
    assert is_decoded(recogniser.see(picture))
    halves = [corners(at("QH", side * x, y), POSES[name]) for x in (178, 190) for y in (-32, 32)]
    cv2.fillConvexPoly(picture, cv2.convexHull(np.vstack(halves).astype(np.int32)), (shade,) * 3)
    assert not is_decoded(recogniser.see(picture))


@pytest.mark.parametrize("seed", [700_239, 702_570, 703_053])
def test_a_hand_of_the_tables_own_colour_on_the_fifth_card(recogniser, art, seed):
    covered = trial(Art(art, kept_out=True), seed)
    assert Doubt.COVERED in recogniser.see(covered.staged.picture).row_doubts


def test_an_uneven_row_has_no_gap(recogniser):
    layout = [at(card, x) for card, x in zip(ROW.split(), (-100, -44, 12, 120), strict=True)]
    assert is_decoded(recogniser.see(filmed(layout, POSES["overhead"])))


@pytest.mark.parametrize("angle", [-25, 10])
def test_a_fan_opened_wide_about_its_feet_is_in_order(recogniser, angle):
    turns = np.radians(np.arange(2, -3, -1) * 22 + angle)
    layout = [
        replace(placed, x=-0.16 * np.sin(turn), y=0.1 - 0.16 * np.cos(turn), angle=np.degrees(turn))
        for placed, turn in zip(fan(HAND), turns, strict=True)
    ]
    assert spell(seen.card for seen in recogniser.see(scene(layout)).row) == HAND


@pytest.mark.parametrize("seed", [800_015, 800_098])
def test_a_note_that_is_plainly_not_the_table_may_lie_on_a_fifth_card(recogniser, art, seed):
    table = lidded(Art(art, kept_out=True), Lettering(Art(art)), seed)
    assert table.verdict(recogniser.see(table.staged.picture)) == "declined"


@pytest.mark.parametrize("seed", [900_914, 903_379])
def test_a_fair_reading_of_too_few_pixels_gives_no_wrong_answer(recogniser, art, seed):
    far = trial(Art(art, kept_out=True), seed)
    assert far.verdict(recogniser.see(far.staged.picture)) != "wrong"


@pytest.mark.parametrize("seed", [1034, 1070, 1424, 1_000_199, 1_000_238])
def test_a_finger_on_the_first_index_of_five_leaves_no_fan_of_four(recogniser, art, seed):
    crossed = held(Art(art, kept_out=True), seed)
    assert crossed.verdict(recogniser.see(crossed.staged.picture)) == "declined"


@pytest.mark.parametrize("seed", [801_309, 804_966, 902_646])
def test_a_tucked_card_inside_its_hosts_outline_is_noticed(recogniser, art, seed):
    tucked = trial(Art(art, kept_out=True), seed)
    assert Doubt.TUCKED in recogniser.see(tucked.staged.picture).row_doubts


@pytest.mark.parametrize("seed", [803_958, 903_078])
def test_a_sliver_between_the_cards_of_a_fan_is_noticed(recogniser, art, seed):
    slipped = trial(Art(art, kept_out=True), seed)
    assert Doubt.TUCKED in recogniser.see(slipped.staged.picture).row_doubts


def test_only_an_oversize_outline_is_cut_down_and_from_either_end():
    usual = [Shape(x + 0j, -1j, 60, 90).corners for x in (100, 200)]
    assert cut_to_size(Shape(0j, -1j, 62, 93).corners, usual) == []
    upper, lower = cut_to_size(Shape(0j, -1j, 60, 110).corners, usual)
    assert upper == pytest.approx(Shape(-10j, -1j, 60, 90).corners)
    assert lower == pytest.approx(Shape(10j, 1j, 60, 90).corners)


@pytest.mark.parametrize("seed", [800_038, 900_074, 900_550])
def test_a_belonging_that_shows_only_to_the_second_check_is_noticed(recogniser, art, seed):
    table = lidded(Art(art, kept_out=True), Lettering(Art(art)), seed)
    assert Doubt.COVERED in recogniser.see(table.staged.picture).row_doubts
