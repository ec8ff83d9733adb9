"""Which deal the cards belong to."""

import pytest

from cheney.pipeline import FirstCard, Handling, Milestone, Seating, SeatSource
from cheney.round import Act, Round
from cheney.round.events import NextRound, Recast, Restarted
from cheney.tricks.notation import parse_card, spell
from cheney.vision.table import Doubt
from tests.app.pipeline.playing import HAND, OTHER_HAND, OTHER_ROW, RIGHT, WRONG, Player
from tests.builders import good_grid, grid, row, turned_grid


def rows(deal):
    return [spell(laid.cards) for laid in deal.rows]


def test_a_deal_tells_each_of_its_steps_once_with_their_times():
    player = Player()
    player.lay("", HAND, "", RIGHT, f"{RIGHT} down", "")
    (deal,) = player.rounds()
    assert [step.name for step, _ in player.happened] == ["BEGAN", "HAND_SEEN", "ROW_LAID", "ENDED"]
    assert (deal.dealt, deal.rows[0].time, deal.rows[0].until, deal.cleared) == (3, 9, 15, True)
    assert not (deal.inherited or deal.cut_short)


def test_two_tries_at_one_hand_are_two_deals():
    player = Player()
    player.lay("", HAND, WRONG, "")
    player.deal(HAND)
    player.lay(RIGHT)
    first, second = player.rounds()
    assert (rows(first), rows(second)) == ([WRONG], [RIGHT])
    assert (first.number, second.number, second.again, second.cut_short) == (1, 2, True, True)


@pytest.mark.parametrize(
    ("tables", "laid"),
    [
        ((WRONG, RIGHT), [WRONG, RIGHT]),
        ((WRONG, "", RIGHT, f"{RIGHT} 9S"), [WRONG, RIGHT]),
        ((RIGHT, f"{RIGHT} 9S", RIGHT), [RIGHT]),
        ((RIGHT, "", RIGHT, f"{RIGHT} 9S", RIGHT), [RIGHT]),
        ((RIGHT, "", HAND), [RIGHT]),
        ((RIGHT, row(OTHER_ROW, [Doubt.UNSURE]), RIGHT), [RIGHT]),
    ],
)
def test_mending_covering_and_turning_up_the_hidden_card_begin_no_round(tables, laid):
    player = Player()
    player.lay(HAND, *tables)
    assert [rows(deal) for deal in player.rounds()] == [laid]


def test_no_tap_and_no_lost_picture_changes_a_deal():
    player = Player()
    before = player.lay(HAND, RIGHT).deal
    for command in (NextRound(), Restarted(), Recast(Act.FOLDING, player.snapshot.round.intake)):
        player.send(command)
        player.lose()
        after = player.lay(RIGHT).deal
        assert (after.id, after.number, rows(after)) == (before.id, before.number, [RIGHT])


def test_four_cards_on_the_way_to_five_are_one_deal():
    player = Player()
    paused = player.deal(HAND.rpartition(" ")[0]).deal
    whole = player.lay(HAND).deal
    assert paused.rows[0].growing and (whole.id, whole.rows) == (paused.id, ())


def test_cards_that_could_not_be_read_count_and_keep_their_id_once_they_are():
    player = Player()
    player.lay(row(OTHER_ROW, [Doubt.UNSURE]), "")
    doubted = player.lay(row(HAND, [Doubt.UNSURE])).deal
    player.lay(HAND)
    unread, read = player.rounds()
    assert (unread.is_read, read.id, read.number) == (False, doubted.id, 2)


@pytest.mark.parametrize("table", [HAND, RIGHT, grid(good_grid())])
def test_cards_that_lay_there_before_the_camera_looked_are_inherited(table):
    assert Player().lay(table).deal.inherited
    assert not Player().lay("", table).deal.inherited
    player = Player()
    player.lay("", OTHER_HAND)
    player.lose()
    assert player.lay(table).deal.inherited


def test_a_grid_is_one_deal_until_another_is_laid():
    player, faulty = Player(), {"reversed_cells": [(1, 1)]}
    player.lay("", "AS", grid(good_grid(**faulty)), grid(good_grid()), grid(turned_grid()))
    player.lay("", grid(turned_grid()))
    player.lose()
    player.lay(grid(turned_grid()), "AS down 7C down", "", grid(good_grid(seed=5)), "", HAND)
    first, second, hand = player.rounds()
    assert (first.began, first.grid.judgement.consistent) == (3, True)
    assert second.grid and hand.hand


def test_a_row_of_unknown_order_is_entered_once_it_is_known_with_its_first_time():
    player = Player(seating=Seating(source=SeatSource.UNKNOWN))
    asked = player.lay(HAND, "", RIGHT)
    assert (asked.outcome.code, spell(asked.outcome.cards)) == (Doubt.ORDER_UNKNOWN, "3S AH")
    assert asked.deal.rows == () and "3S or AH" in asked.outcome.reason
    told = player.send(FirstCard(parse_card("3S")))
    assert told.line.outcome.verdict.correct and told.deal.rows[0].time == 6


def test_a_hand_and_its_row_shown_in_turn_are_one_deal():
    player = Player(Round(), handling=Handling.IN_TURN)
    player.lay("", HAND, "")
    player.show(RIGHT)
    (deal,) = player.rounds()
    assert (spell(deal.hand), deal.dealt, rows(deal)) == (HAND, 3, [RIGHT])
    assert deal.rows[0].held and Milestone.HAND_SEEN in dict(player.happened)
