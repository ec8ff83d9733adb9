"""The three acts with cards on the table."""

import pytest

from cheney.round.doubts import ADVICE
from cheney.tricks.errors import CheneyError
from cheney.vision.table import Doubt
from tests.app.perform.playing import ROW, Playing, order
from tests.builders import row, scattered

ACTS = ["auto", "assistant", "magician", "check"]


@pytest.mark.parametrize("act", ["auto", "assistant"])
def test_the_cue_stays_while_the_row_is_laid_and_then_confirms_it(act):
    play = Playing(act)
    cue = play.deal()
    assert (cue.headline, order(cue)) == ("Hide 9S", ROW)
    assert play.see("").spoken == cue.spoken
    assert [place.state for place in play.see("3S KD").row] == ["done", "done", "", ""]
    assert play.see(ROW).headline == "Right: 9S"
    assert play.audience["scene"] == "waiting"
    assert play.signal() == ["9S"]


@pytest.mark.parametrize("act", ACTS)
def test_a_wrong_row_of_a_seen_hand_gets_the_smallest_fix_and_no_reveal(act):
    play = Playing(act)
    play.deal()
    cue = play.see("3S 7C KD AH")
    assert (cue.tone, cue.headline, order(cue)) == ("warn", "Swap 7C and KD", ROW)
    assert "signals 7S, not 9S" in cue.detail
    assert play.signal() is None
    assert play.audience["scene"] == "stalling"
    play.see(ROW)
    assert play.audience["scene"] == "stalling"
    assert play.signal() == ["9S"]


def test_any_valid_row_is_confirmed_not_only_the_cued_one():
    play = Playing("assistant")
    assert play.deal("3S 9S AH 2H KD").card == "2H"
    assert play.see("3S KD 2H AH").headline == "Right: 9S"


@pytest.mark.parametrize("act", ["magician", "check"])
def test_only_the_assistant_is_cued(act):
    cue = Playing(act).deal()
    assert (cue.headline, cue.card, cue.row) == ("Hand seen", None, ())


def test_the_magician_reveals_only_on_the_signal_and_it_can_be_taken_back():
    play = Playing("magician")
    assert play.see(ROW).headline == "It is 9S"
    assert play.audience["scene"] == "waiting"
    assert play.signal() == ["9S"]
    play.see("")
    assert play.audience["title"] == "The nine of spades"
    play.do("back")
    assert play.audience["scene"] == "waiting"


@pytest.mark.parametrize("act", ACTS)
def test_an_early_signal_does_not_fire_at_a_pause_after_the_fourth_card(act):
    play = Playing(act)
    play.signal()
    for dealt in ("3S", "3S 7C", "3S 7C KD", "3S 7C KD AH", "3S 7C KD AH 9S"):
        play.see(dealt)
        assert play.audience["scene"] == "stalling"


@pytest.mark.parametrize("act", ["assistant", "check"])
def test_acts_that_need_the_hand_do_not_take_four_cards_for_a_row(act):
    play = Playing(act)
    assert play.see(ROW).headline == "4 cards so far"
    assert play.signal() is None


@pytest.mark.parametrize("act", ACTS)
def test_four_left_lying_are_no_row(act):
    play = Playing(act)
    play.see("3S 7C KD AH 9S")
    assert play.see("3S 7C KD AH").tone == "cue"
    assert play.signal() is None


def test_four_left_lying_from_five_that_were_never_all_read_are_no_row():
    play = Playing("magician")
    five = row("3S 7C KD AH ?", [Doubt.UNREAD])
    play.see(five)
    four = type(five)(five.faces, row=five.faces)
    assert play.see(four).headline == "Not a row yet"
    assert play.signal() is None
    assert play.do("vouch").headline == "It is 7S"


@pytest.mark.parametrize(
    "table",
    [
        row(ROW, [Doubt.UNSURE]),
        row(ROW, [Doubt.MIRRORED]),
        row(ROW, row_doubts=[Doubt.GAP]),
        row("3S KD 7C AH ?"),
        row("3S KD 7C JK"),
        row("3S 4S 7C KD"),
        scattered(ROW),
    ],
)
def test_in_doubt_the_audience_is_stalled_and_the_performer_is_told_why(table):
    play = Playing("magician")
    cue = play.see(table)
    assert cue.tone == "warn"
    assert len(cue.detail) > 20
    assert play.signal() is None


def test_nothing_is_revealed_while_the_cards_move_or_after_they_have_gone():
    play = Playing("magician")
    play.see(ROW)
    play.unsettle()
    assert play.signal() is None
    play.see("")
    assert play.signal() is None


def test_an_old_cue_is_not_shown_over_other_cards():
    play = Playing("assistant")
    play.deal()
    assert play.see(scattered("2D 5H 6H JC ?", [Doubt.UNREAD])).card is None
    assert play.see("2D 5H").card is None


def test_a_row_with_a_card_from_outside_the_hand_is_not_read_as_a_new_deal():
    play = Playing("auto")
    play.deal()
    assert play.see("3C KD 7C AH").headline == "3C was not in the hand"
    assert play.signal() is None


def test_a_rotating_convention_follows_the_round_and_skips_the_row_left_from_the_last():
    play = Playing("magician", convention="rotating")
    play.see(ROW)
    assert play.signal() == ["5S"]
    play.signal()
    assert (play.round.trick.round, play.see(ROW).headline) == (2, "Clear the table")
    assert play.signal() is None
    play.see("QS 7D JC KH")
    assert play.signal() == ["10D"]


def test_a_new_deal_begins_the_next_round_but_a_pause_in_dealing_does_not():
    play = Playing(convention="rotating")
    play.see("3S 9S AH 7C")
    play.deal()
    play.deal("KD 7C AH 9S 3S")
    assert play.round.trick.round == 1
    assert order(play.deal("QS 7D JC KH 10D")) == "QS 7D JC KH"
    assert play.round.trick.round == 2
    assert order(play.do("number", value=1)).startswith("7D")


def test_the_same_row_can_be_played_again_once_the_table_was_cleared():
    play = Playing()
    play.see(ROW)
    play.signal()
    play.signal()
    play.see("")
    play.see(ROW)
    assert play.signal() == ["9S"]


class TestCorrections:
    def test_a_misread_card_stays_corrected_for_its_deal_and_no_longer(self):
        play = Playing()
        play.deal("3S 9S AH 7C KH")
        assert order(play.correct("KH", "KD")) == ROW
        play.see("")
        assert play.see("3S KH 7C AH").headline == "Right: 9S"
        play.see("KH 2C 3C 4C")
        assert play.seen == ["KH", "2C", "3C", "4C"]

    def test_a_correction_ends_with_its_deal_even_if_that_was_never_revealed(self):
        play = Playing("magician")
        play.see("3C KD 7C AH")
        assert play.correct("3C", "3S").card == "9S"
        assert play.see("3C 2D 5H 8S").card == "4C"

    def test_an_unread_card_can_be_named(self):
        play = Playing("magician")
        play.see(row("3S KD ? AH", [Doubt.UNREAD]))
        assert play.round.cards.least_sure == 2
        assert play.correct(None, "7C").card == "9S"
        assert play.see(row("2H KD ? AH", [Doubt.UNREAD])).tone != "ready"

    def test_one_of_two_alike_is_corrected_alone(self):
        play = Playing("magician")
        play.see(row("3S KD 3S AH", [Doubt.TWICE]))
        assert play.do("correct", index=2, was="3S", card="7C").card == "9S"

    def test_a_correction_that_makes_a_card_show_twice_gives_no_answer(self):
        play = Playing("magician")
        play.see(ROW)
        assert play.correct("7C", "KD").detail == ADVICE[Doubt.TWICE]

    def test_the_hidden_card_can_be_corrected_after_it_has_left_the_table(self):
        play = Playing("check")
        play.deal("3S 8S AH 7C KD")
        assert play.see(ROW).tone == "warn"
        assert play.correct("8S", "9S").headline == "Right: 9S"

    def test_a_correction_aimed_at_cards_that_have_changed_is_refused(self):
        play = Playing()
        play.see(ROW)
        with pytest.raises(CheneyError, match="have changed"):
            play.do("correct", index=0, was="2C", card="3C")

    def test_the_performers_word_settles_a_fear_for_that_table_only_and_never_a_mirror(self):
        play = Playing("magician")
        play.see(row(ROW, row_doubts=[Doubt.GAP]))
        assert play.do("vouch").card == "9S"
        assert play.see(row("3S 7C KD AH", row_doubts=[Doubt.GAP])).tone != "ready"
        (choice,) = play.see(row(ROW, [Doubt.MIRRORED])).choices
        assert choice.command == "calibrate"
        assert play.do("vouch").tone != "ready"


@pytest.mark.parametrize(
    "command",
    [
        {"do": "dance"},
        {"do": "act", "value": "juggler"},
        {"do": "number", "value": 0},
        {"do": "number", "value": None},
        {"do": "enter", "card": "11X"},
        {"do": "enter", "card": ""},
        {"do": "signal", "value": "heads"},
        {"do": "fold", "value": "top"},
        {"do": "correct", "index": -1, "was": "AH", "card": "2C"},
        {"do": "correct", "index": 0, "was": "3S", "card": "down"},
        {"do": "lay", "value": ROW},
    ],
)
def test_a_bad_command_is_refused_and_changes_nothing(command):
    play = Playing()
    before = play.see(ROW)
    with pytest.raises(CheneyError):
        play.do(command["do"], **{name: v for name, v in command.items() if name != "do"})
    assert play.cue == before
