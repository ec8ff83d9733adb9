"""A covert cue must never outlive its hand."""

from tests.app.perform.backstage import backstage
from tests.app.perform.playing import HAND, ROW

NEXT_HAND = "2C 8C 5D 7D QD"


def assert_gives_no_cue(cue):
    assert not (cue.positions or cue.by_position or cue.row or cue.spoken or cue.card)
    assert cue.tone == "wait"


def test_a_finished_hand_gives_no_cue_and_the_next_deal_no_fault():
    with backstage("assistant") as show:
        assert show.lay(HAND).by_position["headline"] == "Hide the second"
        assert show.lay(ROW).tone == "ready"
        for table in ("", "2C", "2C 8C", "2C 8C 5D", "2C 8C 5D 7D"):
            assert_gives_no_cue(show.lay(table))
        assert show.lay(NEXT_HAND).headline == "Hide 7D"


def test_a_lost_camera_is_announced_and_no_positions_stay():
    with backstage("assistant") as show:
        show.lay(HAND)
        cue = show.lose()
        assert (cue.headline, cue.dimmed, cue.spoken) == ("No picture", True, "The camera is lost.")
        assert not (cue.positions or cue.by_position)
        assert [place["card"] for place in cue.row] == ROW.split()


def test_after_a_finished_hand_the_keypad_takes_five_cards_for_a_new_hand():
    with backstage("assistant") as show:
        show.lay(HAND, ROW, "")
        cue = show.lose()
        assert (cue.headline, cue.row, show.performer["desk"]["seen"]) == ("No picture", (), ())
        for card in NEXT_HAND.split():
            cue = show.tap("enter", card=card)
        assert cue.headline == "Hide 7D"
