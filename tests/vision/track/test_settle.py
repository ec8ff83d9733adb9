import random
from dataclasses import replace
from itertools import count, cycle

import cv2
import numpy as np
import pytest

from benchmarks.dealing import judge
from benchmarks.filming import Wander
from benchmarks.handling import SCENES
from cheney.demo.performance import Beat, move, pause, reach_across
from cheney.demo.scenes import Arm, row
from cheney.tricks.cards import DECK
from cheney.vision.table import Doubt, Table, View
from tests.vision.staging import SIZE, Stage, table_of

HAND, ROW, OTHER = "9S 7C 3S AH KD", "3S KD 7C AH", "7S QH 8C 3D"


def webcam():
    """Sensor noise, a shake of a pixel or two and a wandering exposure."""
    chance = np.random.default_rng(1)
    noises = cycle(chance.normal(0, 6, (7, 216, 384, 3)).astype(np.float32))

    def spoil(frame):
        shaken = np.roll(frame, chance.integers(0, 2, 2), axis=(0, 1))
        return cv2.convertScaleAbs(shaken * np.float32(chance.uniform(0.95, 1.02)) + next(noises))

    return spoil


def can_reveal(standing):
    return standing and not (standing.covered or standing.table.doubts)


def arm_on(layout, slot, seconds):
    return Beat(seconds, lambda _: (layout, Arm(layout[slot].x, -0.05)))


@pytest.mark.parametrize("rate", [10, 15, 20, 24, 25, 30, 60])
def test_the_answer_comes_once_and_within_a_fifth_of_a_second_of_rest(rate):
    stage = Stage(rate).play(move([], row(ROW), 0.6))
    rest = stage.time
    stage.play(pause(row(ROW), 3))
    assert stage.said() == [ROW]
    assert 0 < stage.issued[0].time - rest <= 0.201


def test_a_noisy_shaking_picture_settles_as_fast_and_is_seldom_read_again():
    stage = Stage(spoil=webcam()).play(pause(row(ROW), 5))
    assert stage.said() == [ROW]
    assert stage.issued[0].time <= 0.35
    assert stage.readings < stage.frames / 5


@pytest.mark.parametrize("rate", [30, 60])
def test_cards_that_keep_sliding_are_read_about_ten_times_a_second(rate):
    stage = Stage(rate).play(pause(row(ROW), 0.5))
    before, backwards = stage.readings, " ".join(reversed(ROW.split()))
    stage.play(*[move(row(ROW), row(backwards), 1), move(row(backwards), row(ROW), 1)] * 2)
    assert 36 <= stage.readings - before <= 48


def test_a_still_table_is_read_once_a_second():
    stage = Stage().play(pause(row(HAND), 1))
    before = stage.readings
    assert stage.play(pause(row(HAND), 10)).readings - before in (9, 10)


@pytest.mark.parametrize("cards", [HAND, ROW])
@pytest.mark.parametrize("seconds", [0.5, 3])
def test_the_answer_is_locked_while_an_arm_crosses(cards, seconds):
    layout = row(cards)
    stage = Stage(15, webcam()).play(
        pause(layout, 1), reach_across(layout, seconds), pause(layout, 1)
    )
    assert stage.said() == [cards]
    assert {" ".join(map(str, now.table.cards)) for now in stage.standing[10:]} == {cards}


def test_five_with_an_arm_resting_on_one_are_never_offered_as_four():
    layout = row(HAND)
    stage = Stage(10).play(pause(layout, 1), arm_on(layout, 4, 3.5))
    assert stage.said() == [HAND]
    stage.play(arm_on(layout, 4, 4))
    assert [settled.table.doubts for settled in stage.issued] == [(), (Doubt.COVERED,)]
    assert stage.play(pause(layout, 1)).issued[-1].table.doubts == ()


def test_a_hand_resting_beside_the_row_does_not_unlock_it():
    layout = row(ROW)
    stage = Stage(10).play(pause(layout, 1))
    stage.misread = lambda table: replace(table, row_doubts=(Doubt.COVERED,))
    stage.play(Beat(3, lambda _: (layout, Arm(0.65, 0))))
    assert len(stage.issued) == 1 and all(stage.standing[5:])


def test_a_row_is_not_answered_while_a_hand_is_still_at_work_on_it():
    layout = row(ROW)
    hovering = Beat(1, lambda part: (layout, Arm(0.75 - 0.2 * part, 0.4 - 0.5 * part)))
    stage = Stage().play(hovering)
    assert [settled.table.doubts for settled in stage.issued] == [(Doubt.UNSETTLED,)]
    assert stage.play(pause(layout, 0.3)).answered() == [ROW]


def test_movement_that_never_stops_does_not_hold_the_answer_back_for_ever():
    layout = row(ROW)
    waving = Beat(2, lambda part: (layout, Arm(0.7, 0.3 * np.sin(part * 20))))
    assert Stage(15).play(waving).answered() == [ROW]


def test_the_old_answer_is_withdrawn_while_the_cards_are_changed():
    stage = Stage().play(pause(row(ROW), 1), move(row(ROW), row(OTHER), 2))
    assert can_reveal(stage.standing[29])
    assert not any(len(now.table.cards) == 4 for now in filter(can_reveal, stage.standing[42:85]))
    assert stage.play(pause(row(OTHER), 0.5)).answered()[-1] == OTHER


@pytest.mark.parametrize("second", ["3S KD 7C AD", "3S KD AH 7C", "3S KD down AH"])
def test_the_smallest_change_is_a_new_state(second):
    stage = Stage().play(pause(row(ROW), 1), pause(row(second), 0.6))
    assert stage.said() == [ROW, second.replace("down ", "")]


def test_shuffling_the_five_about_issues_their_new_order():
    mixed = row("KD 3S AH 9S 7C")
    stage = Stage().play(pause(row(HAND), 1), move(row(HAND), mixed, 1), pause(mixed, 1))
    assert stage.said() == [HAND, "KD 3S AH 9S 7C"] and all(stage.standing[5:])


def test_the_same_hand_dealt_again_is_answered_again():
    stage = Stage().play(pause(row(HAND), 1), pause([], 0.5), pause(row(HAND), 1))
    assert stage.said() == [HAND, "", HAND]


def test_a_covered_lens_clears_the_table():
    stage = Stage(10).play(pause(row(ROW), 1))
    stage.spoil = np.zeros_like
    assert stage.play(pause([], 1.5)).said() == [ROW, ""]


def test_a_reading_that_flickers_on_an_unchanged_picture_does_not_unlock():
    stage = Stage(spoil=webcam()).play(pause(row(HAND), 1))
    kept = cycle([4] * 8 + [5])
    stage.misread = lambda table: replace(table, sightings=table.sightings[: next(kept)])
    assert stage.play(pause(row(HAND), 3)).said() == [HAND]
    assert all(stage.standing[15:])


def test_a_card_that_every_other_reading_misses_is_still_there():
    stage = Stage()
    kept = cycle([4, 5])
    stage.misread = lambda table: replace(table, sightings=table.sightings[: next(kept)])
    assert stage.play(pause(row(HAND), 5)).answered() == stage.said() == [HAND]


def test_a_hand_that_was_only_glimpsed_is_issued_too():
    assert Stage().play(pause(row(HAND), 0.17), pause(row(ROW), 0.5)).said() == [HAND, ROW]


def test_a_restart_issues_the_state_again():
    stage = Stage().play(pause(row(ROW), 1))
    stage.settler.restart(View())
    assert stage.settler.standing is None
    assert stage.play(pause(row(ROW), 1)).said() == [ROW, ROW]


@pytest.mark.parametrize("taken", range(5))
def test_four_left_lying_are_a_row_once_no_more_are_picked_up(taken):
    left = row(HAND)
    del left[taken]
    stage = Stage().play(pause(row(HAND), 1), pause(left, 1))
    assert stage.answered() == [HAND]
    assert stage.play(pause(left, 0.5)).answered() == [
        HAND,
        " ".join(str(placed.card) for placed in left),
    ]


def test_a_card_taken_under_cover_of_the_arm_is_noticed_when_the_arm_goes():
    layout = row(HAND)
    stage = Stage().play(pause(layout, 1), arm_on(layout, 4, 1), pause(layout[:4], 1.5))
    assert stage.answered() == [HAND, "9S 7C 3S AH"]


def test_a_card_misread_under_an_arm_is_not_believed():
    layout = row(ROW)
    misread = table_of(row("3S KD 7C 4H"))
    stage = Stage(10).play(pause(layout, 1))
    stage.misread = lambda table: misread
    assert stage.play(arm_on(layout, 3, 3)).said() == [ROW] and all(stage.standing[5:])


def test_a_card_replaced_a_little_askew_is_believed_at_once():
    changed = row("3S KD 7C 4H")
    changed[3] = replace(changed[3], x=changed[3].x + 0.05, y=0.005, angle=8)
    stage = Stage().play(pause(row(ROW), 1), pause(changed, 0.4))
    assert stage.said() == [ROW, "3S KD 7C 4H"] and not stage.issued[1].table.doubts


def test_cuts_from_each_hand_to_its_row_and_on_are_all_answered():
    chance, shown = random.Random(1), []
    for _ in range(4):
        hand = [str(card) for card in chance.sample(DECK, 5)]
        shown += [" ".join(hand), " ".join(chance.sample(hand, 4))]
    stage = Stage(10).play(*(pause(row(cards), 0.6) for cards in shown))
    assert stage.answered() == shown


def wandering(seed=0):
    wander, frames = Wander(random.Random(seed), SIZE), count()
    return lambda: wander.matrix(next(frames) / 30)


@pytest.mark.parametrize("cards", [HAND, ROW])
def test_a_hand_held_camera_settles_at_once_and_is_seldom_read_again(cards):
    stage = Stage(spoil=webcam())
    stage.camera = wandering()
    stage.play(pause(row(cards), 3))
    assert stage.said() == [cards] and stage.issued[0].time <= 0.3
    assert all(map(can_reveal, stage.standing[10:])) and stage.readings < stage.frames / 4


@pytest.mark.parametrize("blurred", [1.5, 1.6, 1.7])
def test_a_held_hand_that_is_clear_for_only_a_moment_is_answered(blurred):
    def unsure(table):
        faces = tuple(replace(seen, confidence=0.9) for seen in table.sightings)
        return Table(faces, (Doubt.UNSURE,))

    stage = Stage(spoil=webcam())
    stage.camera, stage.misread = wandering(), unsure
    stage.play(pause(row(HAND), blurred))
    assert stage.issued and not stage.answered()
    stage.misread = lambda table: table
    assert stage.play(pause(row(HAND), 0.45)).answered() == [HAND]


def test_the_outlines_follow_a_hand_held_camera_between_readings():
    stage = Stage()
    stage.camera = wandering()
    stage.play(pause(row(ROW), 0.4))
    for _ in range(10):
        stage.play(pause(row(ROW), 1 / 30))
        shown, true = stage.settler.standing.table.faces, stage.truth.faces
        assert np.allclose([s.outline for s in shown], [s.outline for s in true], atol=1.5)
        stage.play(pause(row(ROW), 1 / 30))  # every other frame is looked at


def test_a_card_swapped_under_a_resting_hand_is_never_revealed_as_the_old_one():
    before, after = row(ROW), row("3S KD 7C 9H")
    stage = Stage(10).play(pause(before, 1), arm_on(before, 3, 1), arm_on(after, 3, 1))
    assert all(now.covered and now.table.cards[-1] == before[3].card for now in stage.standing[10:])
    stage.play(pause(after, 0.5))
    assert {now.table.cards[-1] for now in filter(can_reveal, stage.standing[10:])} == {
        after[3].card
    }


def test_the_reveal_is_allowed_again_as_soon_as_the_card_is_uncovered():
    layout = row(ROW)
    stage = Stage(10).play(pause(layout, 1), arm_on(layout, 1, 1), pause(layout, 0.1))
    assert stage.standing[-2].covered and can_reveal(stage.standing[-1])


@pytest.mark.parametrize("gone", [np.zeros_like, lambda frame: frame], ids=["dark", "bare"])
def test_an_answer_does_not_outlast_its_cards(gone):
    stage = Stage().play(pause(row(HAND), 3))
    stage.spoil = gone
    assert stage.play(pause([], 0.7)).said() == [HAND, ""]


def test_one_odd_frame_neither_restarts_the_clock_nor_flips_the_answer():
    stage, odd = Stage(spoil=webcam()), table_of(row("9S 7C 3S AH KH"))
    stage.misread = lambda table: odd if stage.readings % 4 == 3 else table
    assert stage.play(pause(row(HAND), 5)).said() == [HAND]
    assert stage.issued[0].time <= 0.3 and all(stage.standing[10:])


def test_a_back_that_comes_and_goes_does_not_unsettle_the_row():
    stage, box = Stage(spoil=webcam()), table_of(row(f"{ROW} down")).sightings[-1]

    def with_box(table):
        return replace(table, sightings=(*table.sightings, box), row=(*table.row, box))

    stage.misread = lambda table: with_box(table) if stage.readings % 2 else table
    assert stage.play(pause(row(ROW), 4)).said() == [ROW] and stage.issued[0].time < 0.2
    assert all(map(can_reveal, stage.standing[5:]))


def test_a_row_whose_guard_fires_in_every_other_frame_is_not_answered():
    stage = Stage(spoil=webcam())
    stage.misread = lambda table: replace(table, row_doubts=(Doubt.TUCKED,) * (stage.readings % 2))
    stage.play(pause(row(ROW), 3))
    assert {(s.table.doubts + s.table.row_doubts)[0] for s in stage.issued} == {Doubt.TUCKED}


def test_a_deal_with_the_hand_out_of_view_does_not_pass_for_a_row():
    layout = row(HAND)
    stage = Stage(10).play(*(pause(layout[:dealt], 1) for dealt in range(1, 6)))
    assert "9S 7C 3S AH" in stage.said() and "9S 7C 3S AH" not in stage.answered()
    assert stage.answered()[-1] == HAND


def test_cards_that_never_rest_are_reported_within_a_second():
    stage = Stage().play(*[move(row(ROW), row("AH 7C KD 3S"), 0.5)] * 4)
    assert stage.issued[0].time <= 1 and stage.issued[0].table.doubts == (Doubt.UNSETTLED,)
    assert not stage.answered()


def test_something_in_view_that_is_not_read_is_reported_and_so_is_its_going():
    stage = Stage()
    stage.misread = lambda table: Table()
    stage.play(pause([], 1), pause(row(ROW), 2.5), pause([], 0.5))
    assert [s.table.doubts for s in stage.issued] == [(), (Doubt.NO_CARD,), ()]
    assert stage.issued[1].time <= 2.05


def test_a_video_that_ends_unsettled_ends_with_the_reason():
    stage = Stage().play(pause(row(ROW), 0.1))
    assert stage.issued == [] and stage.settler.finish().table.doubts


def test_a_picture_that_changes_size_keeps_its_cards():
    stage = Stage().play(pause(row(ROW), 1))
    stage.spoil = lambda frame: cv2.copyMakeBorder(frame, 0, 400, 0, 0, cv2.BORDER_REPLICATE)
    assert stage.play(pause(row(ROW), 1)).said() == [ROW] and can_reveal(stage.standing[-1])


@pytest.mark.parametrize("seed", [*range(len(SCENES)), 82, 87, 171, 254, 1020])
def test_no_composed_handling_is_given_a_wrong_answer(seed):
    _, tally = judge(seed, None)
    assert not (tally["wrong"] or tally["silent"]) and tally["answered"] == tally["due"]


def test_a_cut_to_another_table_leaves_no_card_under_cover():
    stage = Stage(10).play(pause(row(HAND), 1))
    stage.spoil = lambda frame: np.where(frame.min(axis=2, keepdims=True) < 90, 150, frame)
    assert stage.play(pause(row(ROW), 0.4)).answered() == [HAND, ROW]


def test_a_hand_whose_cards_keep_slipping_a_little_is_answered():
    def slipping(part):
        shifts = [0.018 * np.sin(part * 50 + 2 * slot) for slot in range(5)]
        return [replace(p, x=p.x + by) for p, by in zip(row(HAND), shifts, strict=True)], None

    stage = Stage().play(Beat(1.5, slipping))
    assert stage.answered() == [HAND] and stage.issued[0].time <= 0.6
