"""Doubled and hurried presses never skip a step or spoil a reveal."""

import pytest

from cheney.perform.timing import DOUBLE_PRESS_SECONDS, MIN_SHOWN_SECONDS
from cheney.round.patter import Pace
from cheney.round.staging import Staging
from tests.app.perform.backstage import backstage
from tests.app.perform.playing import ROW
from tests.builders import good_grid, grid

OTHER_ROW = "7S QH 8C 3D"
BUILD_UPS = [(Pace.STEADY, 2.6), (Pace.SLOW, 10.4)]


@pytest.mark.parametrize(("pace", "seconds"), BUILD_UPS)
def test_a_signal_during_the_build_up_does_nothing_and_the_page_says_why(pace, seconds):
    with backstage(staging=Staging(pace=pace)) as show:
        show.lay(ROW)
        show.tap("advance")
        show.wait(seconds - 0.1)
        show.tap("advance")
        show.click("advance")
        assert show.control("advance")[0] == 400
        assert (show.performer["round"], show.performer["standing"]) == (1, "building")
        show.wait(0.2)
        assert (show.audience["cards"], show.performer["standing"]) == (("9S",), "shown")
        show.tap("advance")
        assert show.performer["round"] == 2


@pytest.mark.parametrize("ending", ["next", "a new deal"])
def test_the_card_is_shown_even_if_the_next_round_begins_during_its_build_up(ending):
    with backstage(staging=Staging(pace=Pace.SLOW)) as show:
        show.lay(ROW)
        show.tap("advance")
        show.wait(1)
        show.tap("next") if ending == "next" else show.lay(OTHER_ROW)
        assert show.performer["round"] == 2
        show.wait(9.4)
        assert show.audience["cards"] == ("9S",)
        show.wait(MIN_SHOWN_SECONDS + 0.1)
        assert show.audience["scene"] == "waiting"


def test_a_build_up_can_be_taken_back_and_played_again_at_once():
    with backstage() as show:
        show.lay(ROW)
        show.tap("advance")
        show.tap("back")
        assert (show.audience["scene"], show.performer["standing"]) == ("waiting", "safe")
        show.tap("advance")
        assert show.performer["standing"] == "building"


@pytest.mark.parametrize("lock", ["lock", "advance"])
def test_a_signal_straight_after_a_lock_does_not_reveal(lock):
    with backstage(staging=Staging(lock_first=True)) as show:
        show.lay(ROW)
        assert show.control(lock)[0] == 200
        show.wait(DOUBLE_PRESS_SECONDS - 0.1)
        assert (show.control("advance")[0], show.audience["scene"]) == (400, "locked")
        show.wait(0.2)
        assert (show.control("advance")[0], show.audience["scene"]) == (200, "reveal")


def test_a_doubled_take_back_keeps_the_lock_on_cards_that_were_gathered():
    with backstage() as show:
        show.lay(ROW)
        show.tap("lock")
        show.lay("")
        for name in ("advance", "back", "back"):
            show.tap(name)
        assert show.performer["standing"] == "locked"


def test_typed_cards_can_be_undone_in_quick_succession():
    with backstage() as show:
        show.tap("intake", value="typed")
        for card in ("3S", "KD"):
            show.tap("enter", card=card)
        show.tap("back")
        assert show.tap("back").headline == "Enter the cards"


def test_a_control_that_changes_nothing_says_so():
    with backstage() as show:
        for name in ("back", "lock", "anyway", "other-end", "again", "explain"):
            assert show.control(name)[0] == 400
        assert (show.control("advance")[0], show.audience["scene"]) == (200, "stalling")
        show.lay("")
        status, reason = show.control("advance")
        assert status == 400 and "Show a row of 4" in reason
        show.lay(ROW)
        for name in ("lock", "next"):
            assert (show.control(name)[0], show.control(name)[0]) == (200, 400)


def test_a_doubled_signal_takes_one_step_of_the_folding_trick_and_never_shows_the_aces_early():
    with backstage("folding") as show:
        steps = []
        while show.audience["scene"] != "reveal":
            steps.append(show.cue.step)
            show.tap("advance")
            show.wait(0.2)
            show.tap("advance")
            show.wait(1)
        assert steps == ["shuffle", "deal", "pairs", "snake", "fold", "reveal"]


def test_a_doubled_tap_counts_one_fold():
    with backstage("folding") as show:
        show.lay(grid(good_grid(1)))
        fold = next(one["value"] for one in show.cue.choices if one["command"] == "fold")
        show.tap("fold", value=fold)
        assert show.tap("fold", value=fold).headline == "Fold 2"
