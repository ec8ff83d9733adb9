"""Round after round of cards shown one at a time, with nobody to tap between them."""

import pytest

import cheney
from cheney.pipeline import Handling
from cheney.round import Act, Check, Reveal, Round
from cheney.round.events import Signalled
from cheney.tricks.notation import spell
from tests.app.pipeline.playing import HAND, OTHER_HAND, OTHER_ROW, RIGHT, WRONG, Player

OTHERS_RIGHT = spell(cheney.hide(OTHER_HAND).row)


def in_turn(act=Act.AUTO):
    return Player(Round(act=act), handling=Handling.IN_TURN)


def named(player):
    return [str(at.outcome.reading.hidden) for at in player.lines if isinstance(at.outcome, Reveal)]


def test_the_lines_give_the_cue_the_cards_so_far_and_the_verdict():
    player = in_turn()
    player.lay(HAND, "")
    player.show(RIGHT)
    cue, *so_far, verdict = (line.as_json() for line in player.lines)
    assert cue["answer"]["hide"] == "9S" and verdict["answer"]["correct"]
    assert so_far[1]["reason"] == "So far: 3S KD. Show the next card."
    assert verdict["so_far"] == f"{HAND} {RIGHT}".split()


@pytest.mark.parametrize("act", [Act.AUTO, Act.MAGICIAN])
@pytest.mark.parametrize("between", ["", "9S", "9S AH"])
@pytest.mark.parametrize("row", [OTHER_ROW, "KD QH 8C 3D", "7S 3S 8C 2D", "9S QH 8C 3D"])
def test_each_row_is_named_whatever_is_shown_between_and_whatever_cards_come_again(
    act, between, row
):
    player = in_turn(act)
    player.show(RIGHT)
    player.lay("", seconds=2)
    if between:
        player.show(between)
    player.lay("", seconds=5)
    player.show(row)
    player.lay("", seconds=5)
    assert named(player) == ["9S", str(cheney.reveal(row).hidden)]


def test_a_slow_first_card_still_belongs_to_the_next_row():
    player = in_turn(Act.MAGICIAN)
    player.show(RIGHT)
    player.lay("", seconds=20)
    player.lay("7S", "", seconds=3)
    player.show("QH 8C 3D")
    assert named(player) == ["9S", str(cheney.reveal(OTHER_ROW).hidden)]


@pytest.mark.parametrize("together", [False, True])
@pytest.mark.parametrize("act", [Act.AUTO, Act.CHECK])
def test_each_hand_and_its_row_is_one_deal(act, together):
    player = in_turn(act)
    for hand, row in ((HAND, WRONG), (OTHER_HAND, OTHERS_RIGHT)):
        player.lay(hand, "") if together else player.show(hand)
        player.show(row)
        player.lay("")
    deals = [(spell(deal.hand), spell(deal.rows[-1].cards)) for deal in player.rounds()]
    assert deals == [(HAND, WRONG), (OTHER_HAND, OTHERS_RIGHT)]
    checks = [line.outcome for line in player.lines if isinstance(line.outcome, Check)]
    assert [check.verdict.correct for check in checks] == [False, True]
    assert named(player) == []


def test_the_same_hand_shown_again_is_another_try():
    player = in_turn()
    for row in (WRONG, RIGHT):
        player.lay(HAND, "")
        player.show(row)
    assert [spell(deal.rows[-1].cards) for deal in player.rounds()] == [WRONG, RIGHT]


def test_one_misread_card_in_a_row_begins_no_deal():
    player = in_turn(Act.MAGICIAN)
    player.lay(HAND, "")
    player.show("3S QD 7C AH")
    assert named(player) == [] and player.snapshot.round.trick.round == 1


def test_after_a_reveal_the_next_row_begins_the_next_round_with_no_tap():
    player = in_turn(Act.MAGICIAN)
    player.show(RIGHT)
    player.send(Signalled())
    assert player.show("9S").round.revealed
    player.lay("")
    round = player.show(OTHER_ROW).round
    assert (round.trick.round, round.revelation.cards) == (2, (cheney.reveal(OTHER_ROW).hidden,))


def test_a_lost_picture_withdraws_the_line_but_the_performer_keeps_the_cards():
    player = in_turn(Act.MAGICIAN)
    player.show(RIGHT)
    lost = player.lose()
    assert lost.line.as_json()["answer"] is None and lost.round.revelation
