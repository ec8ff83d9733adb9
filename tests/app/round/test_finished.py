"""A deal whose row was laid rightly gives no more cues."""

from functools import reduce

import pytest

from cheney.round import Act, Check, Round
from cheney.round import events as on
from cheney.round.position import Phase
from cheney.tricks.notation import parse_cards
from cheney.vision.table import Doubt
from tests.app.pipeline.playing import HAND, OTHER_HAND, RIGHT, WRONG
from tests.builders import row

LOST = on.TableUnsettled("The picture is lost.")


def seen(*tables):
    tables = (row(table) if isinstance(table, str) else table for table in tables)
    return reduce(Round.seeing, tables, Round(act=Act.ASSISTANT))


@pytest.mark.parametrize("then", [[""], ["3S KD"], [f"{RIGHT} 9S"], ["", "JC"], ["", "JC 7D 10D"]])
def test_taking_the_row_up_or_dealing_the_next_cards_brings_no_cue_and_no_fault(then):
    position = seen(HAND, RIGHT, *then).position
    assert (position.phase, position.layout) == (Phase.FINISHED, None)


def test_the_row_is_still_checked_and_another_try_or_a_wrong_row_is_still_cued():
    assert seen(HAND, RIGHT, "", RIGHT).revelation
    assert seen(HAND, RIGHT, "", HAND).position.layout
    assert seen(HAND, WRONG, "").position.layout


@pytest.mark.parametrize("tables", [(HAND, RIGHT, ""), (HAND,)])
def test_a_hand_entered_while_the_camera_is_lost_is_not_the_old_hands_row(tables):
    hand = parse_cards(OTHER_HAND)
    round = reduce(Round.after, map(on.Entered, hand), seen(*tables).after(LOST))
    assert (round.cards.hand, round.trick.round, round.standing_in) == (hand, 2, True)


@pytest.mark.parametrize("doubt", [Doubt.COVERED, Doubt.OFF_PICTURE])
def test_a_row_laid_anew_from_a_known_hand_is_checked_whatever_lies_beside_it(doubt):
    assert isinstance(seen(HAND, row(WRONG, (), [doubt])).position.outcome, Check)
    untouched = row(HAND.rpartition(" ")[0], (), [doubt])
    assert seen(HAND, untouched).position.outcome.code is doubt
