"""Cases in which the page, the lines and rehearsal once disagreed, or named a wrong card."""

from dataclasses import replace

import pytest

from cheney.round import Act, Declined, words
from cheney.round.refusals import CALIBRATE
from cheney.storage.history import Role
from cheney.tricks.five_card.variants import make_trick
from cheney.vision.table import Doubt, Table
from tests.app.perform.playing import HAND, ROW, Playing, order
from tests.app.pipeline.test_lines import Lines
from tests.app.rehearse.scenes import BARE, RIGHT, WRONG, Scene
from tests.builders import good_grid, grid, row, scattered

SECOND_HAND, SECOND_ROW = "QS 7D JC KH 10D", "QS 7D JC KH"


def without(table, card):
    """The table once a card is taken away, with the gap that it leaves."""
    left = tuple(seen for seen in table.sightings if str(seen.card) != card)
    return Table(left, row=left, row_doubts=(Doubt.GAP,))


@pytest.mark.parametrize("act", ["auto", "magician", "check"])
def test_a_stranger_in_the_row_gets_a_reason_and_no_card(act):
    lines, play = Lines(act=Act(act)), Playing(act)
    for table in (HAND, "", "3C KD 7C AH"):
        line, cue = lines.line(table), play.see(table)
    assert line["answer"] is None and "3C was not in the hand" in line["reason"]
    assert (cue.headline, play.signal()) == ("3C was not in the hand", None)


def test_the_next_round_begun_over_the_old_row_does_not_cue_the_old_hand():
    play = Playing(convention="rotating")
    play.see(order(play.deal()))
    assert play.signal() == ["9S"]
    play.signal()
    assert play.see("").headline == "Waiting"
    assert order(play.deal(SECOND_HAND)) == SECOND_ROW
    play.see(SECOND_ROW)
    assert (play.round.trick.round, play.signal()) == (2, ["10D"])


@pytest.mark.parametrize("convention", ["rotating", "rank-first"])
def test_a_row_that_was_typed_and_revealed_is_not_read_when_the_camera_returns(convention):
    play = Playing("magician", convention=convention)
    play.unsettle("The picture is lost.")
    play.type(ROW)
    assert play.signal()
    play.see(ROW)
    assert play.do("intake", value="table").headline == "Clear the table"
    assert play.signal() is None


def test_under_a_rotating_convention_a_spent_row_needs_the_performers_word():
    play = Playing("magician", convention="rotating")
    play.see(ROW)
    play.signal()
    play.signal()
    play.see("")
    (again,) = play.see(ROW).choices
    assert play.signal() is None
    assert play.do(again.command).tone == "ready"


def test_the_lines_use_a_toss_for_one_round_only():
    lines = Lines(make_trick("coin", signal="tails"))
    assert lines.line(HAND)["answer"]["signal"] == "tails"
    assert lines.line(SECOND_HAND) == {"answer": None, "reason": words.WHICH_TOSS.reason}


def test_showing_the_hidden_card_keeps_the_magicians_grade():
    scene = Scene(Role.MAGICIAN)
    scene.lay(row(RIGHT))
    scene.name("9S")
    for table in (row(f"{RIGHT} 9S"), row(RIGHT)):
        state = scene.lay(table)
        assert (state["grade"]["correct"], state["question"], state["notice"]["text"]) == (
            True,
            None,
            None,
        )
    assert len(scene.grades) == 1
    scene.lay(BARE)
    assert scene.lay(row(SECOND_ROW))["question"]


def test_closing_the_gap_in_a_dealt_hand_is_not_asked_as_a_row():
    scene, five = Scene(Role.MAGICIAN), row("3S 7C 9S KD AH")
    for table in (five, without(five, "9S"), row(WRONG)):
        assert scene.lay(table)["question"] is None
    assert scene.lay(row(RIGHT))["question"]


@pytest.mark.parametrize("hand_seen", [True, False])
@pytest.mark.parametrize(("face", "hidden"), [("JD", "KD"), ("3S", "5S")])
def test_a_row_with_one_face_after_a_reveal_is_a_new_deal(hand_seen, face, hidden):
    play = Playing(variant="ups-and-downs")
    if hand_seen:
        play.deal()
    play.see("3S AH down down")
    assert play.signal() == ["9S"]
    play.see("")
    assert play.see(f"down {face} down down").headline == f"It is {hidden}"
    assert play.round.trick.round == 2


def test_the_lines_too_take_a_row_with_one_face_for_a_new_deal():
    tables = HAND, "3S AH down down", "", "down down JD down"
    assert Lines(make_trick("ups-and-downs")).answers(*tables)[-1]["hidden"] == "QD"


@pytest.mark.parametrize("table", [scattered(HAND), row("AS AH 3S 9S KD"), row(SECOND_ROW)])
def test_new_cards_end_the_folding_trick_in_auto(table):
    play = Playing()
    assert play.see(grid(good_grid())).headline == "Consistent. Now fold"
    assert play.see(table) == Playing().see(table)


@pytest.mark.parametrize("tops", ["AS 7C AH KD", "AC AD AH AS", "3S AS 7C AH KD down"])
def test_what_could_be_the_tops_of_the_piles_names_no_card(tops):
    lines = Lines()
    lines.line(grid(good_grid()))
    assert lines.line(tops)["reason"] == words.PILES.reason


def test_a_card_held_up_at_next_round_is_taken_and_the_last_rounds_is_named():
    play = Playing("magician", "singly")
    play.hold_up(ROW)
    play.signal()
    play.see("2C")
    play.signal()
    assert (play.seen, play.cue.headline) == (["2C"], "Card 1: 2C")
    assert "2C is not taken" in play.do("next").why


def test_an_unread_joker_stays_named_as_the_cards_move():
    def unread(text):
        return row(text, [Doubt.UNREAD], [Doubt.UNREAD])

    play = Playing("assistant", variant="jokers")
    play.see(unread("7C AD QH 3S ?"))
    assert order(play.correct(None, "JK")) == "JK QH 3S 7C"
    assert play.see(unread("AD ? 7C QH 3S")).headline == "Hide AD"
    play.see(row("2C 5D ?", [Doubt.UNSETTLED]))
    assert play.see(unread("? QH 3S 7C")).headline == "Right: AD"
    assert play.signal() == ["AD"]


def test_a_trace_of_an_unread_card_beside_the_row_can_be_ruled_out():
    play = Playing("magician")
    (go_on,) = play.see(row(ROW, row_doubts=[Doubt.UNREAD])).choices
    assert play.do(go_on.command).headline == "It is 9S"


def test_the_cued_card_taken_from_a_hand_that_lies_in_order_leaves_a_right_row():
    play, five = Playing("assistant"), row("10H 2H QC 5D 8S")
    assert play.see(five).headline == "Hide 2H"
    assert play.see(without(five, "2H")).headline == "Right: 2H"
    assert play.signal() == ["2H"]


def test_four_ticks_never_show_without_the_reason_for_a_stall():
    play, five = Playing("assistant"), row("10H 2H QC 5D 8S")
    play.see(five)
    cue = play.see(replace(without(five, "2H"), row_doubts=(Doubt.OFF_PICTURE,)))
    assert cue.detail == Declined(Doubt.OFF_PICTURE).reason
    play.see(five)
    assert play.signal() is None
    assert "face down or out of the picture" in play.cue.warnings[0]


@pytest.mark.parametrize("arrange", [row, scattered])
def test_rehearsal_says_why_a_row_with_the_hidden_card_face_up_is_not_graded(arrange):
    scene = Scene()
    scene.lay(scattered(HAND))
    assert "face down or out of the picture" in scene.lay(arrange(f"{RIGHT} 9S"))["notice"]["text"]
    assert scene.lay(row(RIGHT))["grade"]["correct"]


def test_a_covered_card_dims_the_cue_and_bars_the_reveal():
    play = Playing()
    play.deal()
    cue = play.see(ROW, covered=True)
    assert (cue.headline, cue.dimmed, play.signal()) == ("Right: 9S", True, None)
    assert not play.see(ROW).dimmed
    assert play.signal() == ["9S"]


def test_a_page_names_its_own_control_where_the_terminal_names_a_flag():
    for table, flag in ((row(ROW, [Doubt.MIRRORED]), "--mirrored"), (scattered(ROW), "--seat")):
        assert flag in Lines().line(table)["reason"]
        assert Playing().see(table).detail.endswith(CALIBRATE)
        assert Scene(Role.MAGICIAN).lay(table)["notice"]["text"].endswith(words.CHOOSE_VIEW)
