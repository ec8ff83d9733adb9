"""What the show asks rather than assume: the routine, the convention and the row's first card."""

import json

import pytest

from cheney.round import Handling
from cheney.storage.conventions import default_name, is_chosen
from cheney.storage.settings import saved_handling
from cheney.storage.staging import load_staging
from cheney.tricks.errors import CheneyError
from tests.app.perform.backstage import backstage
from tests.app.perform.hosting import UNSEATED
from tests.app.perform.playing import HAND, ROW

BACKWARDS = "AH 7C KD 3S"


@pytest.mark.parametrize("command", ["advance", "lock", "anyway", "other-end"])
def test_no_page_names_a_card_until_the_convention_is_answered(command):
    with backstage(asks_convention=True) as show:
        show.lay(ROW)
        assert show.performer["question"] == "convention"
        assert "9S" not in json.dumps(show.performer)
        with pytest.raises(CheneyError, match="which system"):
            show.tap(command)
        show.click("advance")
        assert show.audience["scene"] == "waiting"

        assert show.tap("convention", value="suit-first").headline == "It is 5S"
        assert (show.performer["question"], show.performer["rules"]) == (None, "suit-first")
        assert default_name() == "suit-first"


def test_a_program_at_the_control_addresses_plays_the_default_and_chooses_nothing():
    with backstage(asks_convention=True, asks_routine=True) as show:
        show.lay(ROW)
        assert show.control("advance") == (200, '{"done":"advance"}')
        assert show.audience["cards"] == ("9S",)
        assert not is_chosen()


@pytest.mark.parametrize(("act", "variant"), [("folding", "classic"), ("magician", "sum")])
def test_a_trick_that_has_no_convention_is_not_asked_for_one(act, variant):
    with backstage(act, variant=variant, asks_convention=True) as show:
        assert show.performer["question"] is None


def test_only_a_known_name_is_taken_for_a_convention(tmp_path):
    (file := tmp_path / "own.toml").write_text('ace = "high"')
    with backstage(asks_convention=True) as show, pytest.raises(CheneyError, match="no such"):
        show.tap("convention", value=str(file))


def test_the_routine_is_asked_first_and_remembered_only_once_it_is_chosen():
    with backstage(asks_convention=True, asks_routine=True) as show:
        show.tap("stage", name="pace", value="slow")
        assert (show.performer["question"], load_staging().routine) == ("routine", None)
        show.tap("act", value="assistant")
        assert (show.performer["question"], load_staging().routine) == ("convention", "assistant")


def test_one_at_a_time_is_the_setting_that_every_use_shares():
    with backstage() as show:
        show.tap("intake", value="singly")
        assert saved_handling() is show.driver.snapshot.handling is Handling.IN_TURN
        show.tap("intake", value="typed")
        assert saved_handling() is Handling.IN_TURN
        show.tap("intake", value="singly")
        assert show.lay("3S", "", "KD", "", "7C", "", "AH").headline == "It is 9S"


@pytest.mark.parametrize("act", ["magician", "auto", "assistant", "check"])
def test_with_no_known_order_nothing_is_safe_until_the_first_card_is_tapped(act):
    with backstage(act, UNSEATED) as show:
        if act in ("assistant", "check"):
            show.lay(HAND, "")
        cue = show.lay(BACKWARDS)
        assert ({*cue.ends}, cue.card, show.performer["standing"]) == ({"AH", "3S"}, None, "unsafe")
        assert show.control("lock")[0] == 400
        cue = show.tap("advance")
        assert "5H" not in json.dumps(show.performer) and cue.ends
        show.tap("vouch")
        assert {told["scene"] for told in show.told} == {"waiting", "stalling"}
        assert not any(card in json.dumps(show.told) for card in HAND.split())

        show.tap("first", value="3S")
        assert show.lay(BACKWARDS).card == "9S"
        assert show.performer["standing"] == "safe"
        assert show.driver.snapshot.seating.known


def test_an_end_card_that_was_corrected_can_still_be_tapped():
    with backstage(seating=UNSEATED) as show:
        show.lay("3C KD 7C AH")
        assert "3S" in show.tap("correct", index=0, was="3C", card="3S").ends
        assert show.tap("first", value="3S").card == "9S"


def test_a_seat_that_named_a_wrong_card_is_asked_for_again():
    with backstage() as show:
        show.lay(BACKWARDS)
        for command in ("advance", "again", "other-end"):
            show.tap(command, value=None)
        assert show.audience["cards"] == ("9S",)
        show.wait(5)
        show.tap("advance")
        assert show.lay("", "3D 8C QH 7S").ends


def test_a_picture_that_turns_over_withdraws_the_card_and_asks_again():
    with backstage(seating=UNSEATED) as show:
        show.lay(ROW)
        assert show.tap("first", value="3S").card == "9S"
        cue = show.lay(BACKWARDS)
        assert (cue.card, {*cue.ends}, show.performer["standing"]) == (None, {"3S", "AH"}, "unsafe")
        assert show.tap("first", value="3S").card == "9S"


def test_a_wrong_tap_can_be_undone_from_the_set_up():
    with backstage(seating=UNSEATED) as show:
        show.lay(ROW)
        assert show.tap("first", value="AH").detail.endswith(BACKWARDS)
        assert show.tap("forget-seat").ends
        assert show.tap("first", value="3S").card == "9S"


def test_the_folding_trick_does_not_change_how_the_other_routines_take_their_cards():
    with backstage("folding") as show:
        show.tap("act", value="magician")
        assert show.performer["set_up"]["intake"] == "typed"
