"""The lock, the outs, the second try and the camera's return, from scripted tables."""

from dataclasses import replace

import numpy as np
import pytest

from cheney.round.events import Signalled
from cheney.tricks.errors import CheneyError
from cheney.tricks.notation import parse_card
from cheney.vision.table import Doubt
from tests.app.perform.playing import HAND, ROW, Playing
from tests.builders import row, scattered

LOST = "The picture is lost."
OTHER_ROW = "2C QD 7D 5D"


def outs(play):
    return {out.command: out.value for out in play.cue.outs}


def locked(intake="table"):
    play = Playing("magician", intake)
    play.see(ROW) if intake == "table" else play.hold_up(ROW)
    play.do("lock")
    return play


@pytest.mark.parametrize("table", ["", "3S KD", "AH 7C KD 3S", "9S 3S KD 7C AH", "3S KD 7C ?"])
def test_a_lock_outlasts_the_gathering_of_its_cards_and_the_camera(table):
    play = locked()
    play.see(table, covered=True)
    play.unsettle(LOST)
    assert play.audience["scene"] == "locked"
    assert play.signal() == ["9S"]


def test_a_row_that_is_laid_again_under_a_lock_is_pointed_out_and_read_once_unlocked():
    play = locked()
    assert "unlock" in play.see("3S 7C KD AH").warnings[0]
    with pytest.raises(CheneyError, match="locked"):
        play.do("enter", card="2C")
    assert play.do("back").card == "7S"


@pytest.mark.parametrize(
    "ending",
    [
        lambda play: play.do("next"),
        lambda play: play.do("restart"),
        lambda play: play.do("number", value=2),
        lambda play: play.do("act", value="check"),
        lambda play: play.see(OTHER_ROW),
        lambda play: play.see("2C QD"),
        lambda play: play.see(row(OTHER_ROW, [Doubt.UNSURE])),
    ],
)
def test_a_lock_does_not_outlive_its_round(ending):
    play = locked()
    play.see("")
    ending(play)
    assert play.signal() != ["9S"]


def test_a_new_card_that_is_held_up_ends_a_lock():
    play = locked("singly")
    play.hold_up("9S")
    assert play.round.locked
    play.hold_up("2C")
    assert play.signal() is None


@pytest.mark.parametrize("table", [row(ROW, [Doubt.UNSURE]), row("3S KD 9S AH"), row("3S KD")])
def test_only_a_certain_row_is_locked(table):
    play = Playing("magician")
    play.see(table)
    with pytest.raises(CheneyError, match="certainty"):
        play.do("lock")


def test_a_clicker_can_lock_first():
    play = Playing("magician")
    play.see(ROW)
    round = play.round.after(Signalled(lock_first=True))
    assert round.locked and not round.revealed
    assert round.after(Signalled(lock_first=True)).revealed


def test_outs_open_on_a_stall_and_none_is_taken_unasked():
    play = Playing("magician")
    play.see(row(ROW, [Doubt.UNSURE]))
    for name in ("anyway", "other-end", "name"):
        with pytest.raises(CheneyError, match="not open"):
            play.do(name, value="9S")
    assert play.signal() is None and play.signal() is None
    assert outs(play) == {"anyway": "9S", "other-end": "5H", "name": None}
    play.see(row("3S 7C KD AH", [Doubt.UNSURE]))
    with pytest.raises(CheneyError, match="not open"):
        play.do("anyway", value="9S")
    play.do("anyway", value="7S")
    assert play.audience["cards"] == ["7S"]


def test_the_best_reading_takes_the_likeliest_card_for_one_that_was_not_read():
    table, odds = row("3S ? 7C AH"), np.zeros(53)
    odds[parse_card("KD").number] = 0.6
    seen = tuple(one if one.card else replace(one, odds=odds) for one in table.sightings)
    play = Playing("magician")
    play.see(replace(table, sightings=seen, row=seen))
    play.signal()
    assert outs(play)["anyway"] == "9S"


def test_a_hand_that_was_seen_outweighs_a_wrong_row_which_is_then_not_explained():
    play = Playing("assistant")
    play.deal()
    play.signal()
    assert outs(play) == {"anyway": "9S", "name": None}
    play.see("3S 7C KD AH")
    assert outs(play) == {"anyway": "9S", "name": None}
    cue = play.do("anyway", value=None)
    assert [choice.command for choice in cue.choices] == ["again"]


def test_covered_and_spent_cards_give_no_reading_to_fall_back_on():
    play = Playing("magician")
    assert play.see(ROW, covered=True).dimmed
    assert play.signal() is None
    assert outs(play) == {"name": None}
    play.see(ROW)
    play.do("next")
    play.signal()
    assert outs(play) == {"name": None}


def test_a_row_that_has_gone_is_fallen_back_on_until_other_cards_come():
    play = Playing("magician")
    play.see(ROW)
    play.see("3S")
    play.signal()
    assert outs(play)["anyway"] == "9S"
    play.see("2C QD")
    assert outs(play) == {"name": None}


def test_a_second_try_never_names_the_wrong_card_again():
    play = Playing("magician")
    play.see("AH 7C KD 3S")
    assert play.signal() == ["5H"]
    play.do("again")
    assert play.audience["scene"] == "again"
    assert play.signal() is None
    play.see("")
    assert outs(play) == {"other-end": "9S", "name": None}
    play.see(ROW)
    assert (play.signal(), play.round.trick.round) == (["9S"], 1)


@pytest.mark.parametrize("ending", ["next", "restart"])
def test_cards_entered_for_a_lost_camera_go_back_to_it_at_the_next_round(ending):
    play = Playing("magician")
    play.unsettle(LOST)
    assert "camera" not in play.type("2H").why
    assert "The camera is back" in play.see("").why
    assert play.do(ending).why == "Back on the camera."
    assert play.see(ROW).card == "9S"


def test_the_next_deal_is_not_ignored_but_a_row_that_is_being_entered_is_left_alone():
    play = Playing("magician")
    play.unsettle(LOST)
    play.type("3S")
    play.see(ROW)
    assert play.seen == ["3S"]
    assert play.see(OTHER_ROW).card == "8C"
    assert play.round.trick.round == 1


def test_by_hand_stays_when_it_was_chosen():
    play = Playing("magician", "typed")
    play.type(ROW)
    play.do("next")
    assert play.see(OTHER_ROW).headline == "Enter the cards"


@pytest.mark.parametrize(
    ("laid", "headline"),
    [
        ("AH 3S KD 7C", "Move AH to the right end"),
        ("KD 7C AH 3S", "Move 3S to the left end"),
        ("3S 7C AH KD", "Move KD between 3S and 7C"),
        ("AH 7C KD 3S", "The row is backwards"),
        ("7C AH 3S KD", "Lay it like this"),
    ],
)
def test_a_wrong_row_is_cued_as_one_thing_to_do(laid, headline):
    play = Playing("check")
    play.see(row("9S AH KD 3S 7C"))
    cue = play.see(laid)
    assert (cue.headline, cue.why) == (headline, "")
    assert [place.card for place in cue.row] == ROW.split()


@pytest.mark.parametrize("intake", ["table", "typed"])
def test_five_cards_in_the_machines_routine_are_one_tap_from_a_cue(intake):
    play = Playing("magician", intake)
    (choice,) = (play.see(HAND) if intake == "table" else play.type(HAND)).choices
    assert play.do(choice.command, value=choice.value).headline == "Hide 9S"


def test_positions_are_given_for_a_hand_that_has_an_order():
    assert Playing("assistant").see("KD 9S AH 3S 7C").positions == (2, 4, 1, 5, 3)
    assert Playing("assistant", "typed").type(HAND).positions == (2, 1, 5, 4, 3)
    assert Playing("assistant").see(scattered(HAND)).positions == ()
    jokers = Playing("assistant", variant="jokers").see("JK 2C JK 5D 9H").positions
    assert sorted(jokers) == [1, 2, 3, 4, 5]
