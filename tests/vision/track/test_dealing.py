from dataclasses import replace

import cv2
import numpy as np
import pytest

from cheney.demo.performance import Beat, move, pause
from cheney.demo.scenes import Arm, row
from cheney.vision.table import Doubt, Order
from cheney.vision.track.motion import Thumbnail
from tests.vision.staging import Stage, table_of

HAND, ROW, BACKWARDS = "9S 7C 3S AH KD", "3S KD 7C AH", "AH 7C KD 3S"


def one_by_one(layout, slots, seconds=0.5, beside=()):
    laid = [layout[slot] for slot in slots]
    return [pause([*beside, *laid[:count]], seconds) for count in range(1, len(laid) + 1)]


def magician():
    stage = Stage(15)
    stage.settler.expects_hand = False
    return stage


def standing(stage):
    table = stage.settler.standing.table
    return " ".join(str(seen.card or "down") for seen in table.sightings), table.order


@pytest.mark.parametrize(("lying", "slots"), [(ROW, (0, 1, 2, 3)), (BACKWARDS, (3, 2, 1, 0))])
@pytest.mark.parametrize("seconds", [0.3, 4])
def test_a_row_that_grows_from_either_end_is_read_as_dealt(lying, slots, seconds):
    stage = magician().play(*one_by_one(row(lying), slots, seconds))
    assert standing(stage) == (ROW, Order.DEALT)


def test_a_row_with_backs_in_it_is_read_as_dealt():
    stage = magician().play(*one_by_one(row("AH down KD down"), (3, 2, 1, 0)))
    assert standing(stage) == ("down KD down AH", Order.DEALT)


@pytest.mark.parametrize("slots", [(2, 3, 1, 0), (3, 1, 2, 0), (3, 2, 0, 1), (1, 2, 0, 3)])
def test_a_row_that_does_not_grow_from_one_end_keeps_the_seats_order(slots):
    assert standing(magician().play(*one_by_one(row(ROW), slots))) == (ROW, Order.SEAT)


def test_a_row_that_is_uncovered_a_card_at_a_time_was_not_dealt():
    layout, stage = row(ROW), magician()
    for hidden in (3, 2, 1, 0):
        edge = round(layout[hidden].outline((384, 216))[0][0]) - 2 if hidden else 0
        stage.spoil = lambda frame, edge=edge: cv2.rectangle(
            frame.copy(), (0, 40), (edge, 180), (90, 90, 160), -1
        )
        stage.misread = lambda _, hidden=hidden: table_of(layout[hidden:])
        stage.play(pause(layout, 0.5))
    assert standing(stage) == (ROW, Order.SEAT)


def test_cards_that_are_only_read_one_after_another_were_not_dealt():
    layout, stage = row(ROW), magician()
    for unread in (3, 2, 1, 0):
        stage.misread = lambda _, unread=unread: table_of(layout[unread:])
        stage.play(pause(layout, 1.5))
    assert standing(stage) == (ROW, Order.SEAT)


def test_backs_that_are_turned_up_in_turn_were_not_dealt():
    turned = [" ".join(["down"] * n + ROW.split()[n:]) for n in (4, 3, 2, 1, 0)]
    stage = magician().play(*(pause(row(cards), 0.5) for cards in turned))
    assert standing(stage) == (ROW, Order.SEAT)


def test_a_row_that_the_camera_pans_over_was_not_dealt():
    stage = magician()
    shifts = iter([*np.linspace(-300, 0, 30), *[0] * 30])
    stage.camera = lambda: np.array([[1, 0, next(shifts)], [0, 1, 0]], float)
    stage.misread = lambda table: replace(
        table, sightings=(seen := tuple(s for s in table.sightings if s.anchor[0] > 0)), row=seen
    )
    assert standing(stage.play(pause(row(ROW), 4))) == (ROW, Order.SEAT)


def test_cards_taken_from_the_five_were_not_dealt():
    five = [replace(card, y=-0.32) for card in row(HAND)]
    four = [replace(card, y=0.1) for card in row(ROW)]
    stage = magician().play(pause(five, 0.5))
    for first in (3, 2, 1, 0):
        moved = {card.card for card in four[first:]}
        stage.play(pause([card for card in five if card.card not in moved] + four[first:], 0.5))
    assert standing(stage.play(pause(four, 2))) == (ROW, Order.SEAT)


def test_three_cards_that_are_lifted_and_put_back_were_not_dealt():
    stage = magician().play(pause(row("KD 3S 7C AH"), 0.5))
    assert standing(stage.play(*one_by_one(row(ROW), (3, 2, 1, 0)), pause(row(ROW), 2))) == (
        ROW,
        Order.SEAT,
    )


def test_a_row_dealt_after_the_five_were_picked_up_is_read_as_dealt():
    stage = magician().play(pause(row(HAND), 1), pause([], 0.3))
    assert standing(stage.play(*one_by_one(row(BACKWARDS), (3, 2, 1, 0)))) == (ROW, Order.DEALT)


def test_a_dealt_row_stays_dealt_when_it_is_pushed_but_not_when_two_cards_change_places():
    layout = row(BACKWARDS)
    pushed = [replace(card, y=0.25) for card in layout]
    stage = magician().play(*one_by_one(layout, (3, 2, 1, 0)), pause(pushed, 0.6))
    assert standing(stage) == (ROW, Order.DEALT)
    stage.play(move(pushed, row("AH KD 7C 3S"), 0.6), pause(row("AH KD 7C 3S"), 0.6))
    assert standing(stage) == ("AH KD 7C 3S", Order.SEAT)


def dealt_with_the_hand_lingering(stage):
    layout = row(ROW)
    rest = stage.play(*one_by_one(layout, (0, 1, 2), 1)).time
    stage.misread = lambda table: replace(table, row_doubts=(Doubt.COVERED,))
    stage.play(Beat(1, lambda part: (layout, Arm(0.7, 0.2 * part))))
    clear = [s for s in stage.issued if not (s.table.doubts or s.table.row_doubts)]
    return [state.time - rest for state in clear if len(state.table.cards) == 4]


def test_the_magician_answers_when_the_fourth_card_rests():
    (delay,) = dealt_with_the_hand_lingering(magician())
    assert delay <= 0.3


def test_the_assistant_waits_for_a_fifth_card():
    assert dealt_with_the_hand_lingering(Stage(15)) == []


def test_a_row_whose_left_end_flickers_settles():
    stage = Stage(15)
    stage.misread = lambda table: table.reversed() if stage.readings % 2 else table
    assert len(stage.play(pause(row(ROW), 1.5)).answered()) == 1


def test_in_turn_a_card_laid_on_another_takes_its_place():
    pile = [replace(card, x=0.004 * n, angle=3 * n) for n, card in enumerate(row(ROW))]
    stage = Stage(15)
    stage.settler.in_turn = True
    for count in range(1, 5):
        stage.misread = lambda _, count=count: table_of(pile[count - 1 : count])
        stage.play(Beat(0.4, lambda _, count=count: (pile[:count], Arm(0.1 * count, 0.42))))
    assert stage.answered() == ROW.split()


def test_a_plain_sheet_in_the_colours_of_a_patterned_cloth_is_not_bare_table():
    layout = row(ROW)
    cards = table_of(layout).sightings
    stripes = np.where(np.arange(384) // 6 % 2, 135, 165).astype(np.uint8)
    cloth = np.broadcast_to(stripes[None, :, None], (216, 384, 3))

    def picture(count, sheet=False):
        frame = cloth.copy()
        for seen in cards[:count]:
            cv2.fillConvexPoly(frame, np.int32(seen.outline), (250, 250, 250))
        if sheet:
            frame[:, round(max(x for x, _ in cards[count - 1].outline)) + 2 :] = 150
        return Thumbnail(frame)

    assert picture(4).was_bare(cards[3], picture(3), cards, 3, drifted=False)
    assert not picture(4).was_bare(cards[3], picture(3, sheet=True), cards, 3, drifted=False)
