import pytest

from cheney.round import Act, Assist, Check, Declined, answer, table_of
from cheney.tricks.five_card.variants import make_trick
from cheney.tricks.notation import parse_cards, parse_slots
from cheney.vision.table import Doubt
from tests.builders import good_grid, grid, row, scattered

HAND = "3S 9S AH 7C KD"
ROW = "3S KD 7C AH"
UPS = make_trick("ups-and-downs")


def names(sightings):
    return " ".join(str(seen.card) for seen in sightings)


def test_five_cards_get_the_assistant_however_they_lie():
    outcome = answer(scattered(f"{HAND} down"))
    assert outcome.as_json() == {"act": "assistant", "hide": "9S", "show": ROW.split()}
    assert (names([outcome.hidden]), names(outcome.slots), outcome.turn) == ("9S", ROW, ())
    assert outcome.reading.summary == "base 3S, pattern HML, distance 6"
    assert outcome == answer(row("KD 7C AH 9S 3S", row_doubts=[Doubt.OFF_PICTURE]))


def test_a_row_of_four_gets_the_magician_with_backs_beside_it():
    outcome = answer(row(f"down {ROW} down"))
    assert outcome.as_json() == {"act": "magician", "hidden": "9S"}
    assert names(outcome.slots) == ROW
    assert outcome == answer(table_of(parse_slots(ROW)))


@pytest.mark.parametrize("doubt", Doubt)
def test_any_doubt_bars_every_answer(doubt):
    for table in (row(HAND, [doubt]), row(ROW, [doubt]), grid(good_grid(), [doubt])):
        for act in Act:
            assert answer(table, act=act, hand=parse_cards(HAND)) == Declined(doubt)


@pytest.mark.parametrize(
    ("table", "act", "reason"),
    [
        (row(""), Act.AUTO, "No face-up card"),
        (row("3S KD 7C"), Act.AUTO, "3 face-up cards"),
        (row(f"{HAND} 2C"), Act.AUTO, "6 face-up cards"),
        (row(f"{ROW} ?"), Act.AUTO, "could not be read"),
        (scattered(ROW), Act.AUTO, "no row"),
        (row(ROW, row_doubts=[Doubt.GAP]), Act.AUTO, "gap"),
        (row("3S 4S 5S 6S"), Act.AUTO, "impossible"),
        (row(f"{ROW} JK"), Act.AUTO, "no joker"),
        (row("3S KD 7C JK"), Act.AUTO, "no joker"),
        (row("3S KD 7C 3S"), Act.AUTO, "twice"),
        (row(ROW), Act.ASSISTANT, "hand of 5"),
        (row(HAND), Act.MAGICIAN, "row of 4"),
        (row(ROW), Act.CHECK, "No hand was seen"),
        (row(HAND), Act.CHECK, "The hand is seen"),
        (row(HAND), Act.FOLDING, "No grid"),
        (grid(f"{HAND}{' down' * 11}"), Act.ASSISTANT, "in a grid"),
        (grid(f"{ROW} down -{' down' * 10}"), Act.AUTO, "no card in row 2, column 2"),
        (grid(f"{HAND} down ?{' down' * 9}"), Act.AUTO, "Row 2, column 3"),
    ],
)
def test_reasons(table, act, reason):
    outcome = answer(table, act=act)
    assert outcome.as_json() is None
    assert reason in outcome.reason


def test_a_grid_comes_before_the_count_of_faces():
    assert answer(grid(f"{HAND}{' down' * 11}")).as_json()["act"] == "folding"
    assert answer(grid(good_grid())).as_json()["consistent"] is True


def test_the_suspects_are_the_cards_in_their_cells():
    table = grid(good_grid(reversed_cells=[(2, 1)]))
    outcome = answer(table)
    assert [2, 1] in outcome.as_json()["suspects"]
    assert table.grid[2][1] in outcome.suspects


def test_a_row_from_the_hand_is_checked_not_revealed():
    hand = parse_cards(HAND)
    outcome = answer(row("3S 7C KD AH"), hand=hand)
    assert outcome.as_json().items() >= {"act": "check", "correct": False, "signals": "7S"}.items()
    assert [(str(seen.card), slot) for seen, slot in outcome.moves] == [("7C", 3), ("KD", 2)]
    outcome = answer(row("9S KD 7C AH"), hand=hand)
    assert [(str(seen.card), slot) for seen, slot in outcome.moves] == [("9S", None)]
    assert answer(row(ROW), hand=hand).as_json()["correct"] is True
    assert "2H was not in the hand" in answer(row("3S KD 7C 2H"), hand=hand).reason
    assert isinstance(answer(scattered(ROW), hand=hand), Declined)


def test_an_impossible_row_from_the_hand_is_checked_too():
    outcome = answer(row("3S 4S 5S 6S"), hand=parse_cards("3S 4S 5S 6S 7S"))
    assert isinstance(outcome, Check)
    assert (outcome.reading, outcome.verdict.signals) == (None, None)
    assert "4" in outcome.explanation[3]


def test_face_down_slots():
    assert names(answer(row(HAND), UPS).turn) == "7C KD"
    assert answer(row("3S AH down down"), UPS).as_json()["hidden"] == "9S"
    assert answer(row("down down down"), make_trick("four-glory")).as_json()["hidden"] == "AS"
    assert isinstance(answer(row(ROW), make_trick("four-glory")), Assist)
    hand = parse_cards(HAND)
    assert answer(row("3S KD down down"), UPS, hand=hand).verdict.correct
    wrong = answer(row("3S down KD down"), UPS, hand=hand).verdict
    assert (str(wrong.hidden), str(wrong.signals), wrong.fix.down) == ("9S", "8S", (3, 4))


@pytest.mark.parametrize(
    ("text", "reason"),
    [("down 3S AH down down", "unclear which 4"), ("3S AH down", "needs 4"), ("", "No face-up")],
)
def test_backs_that_make_the_row_ambiguous(text, reason):
    assert reason in answer(row(text), UPS).reason


def test_jokers_and_signals_on_camera():
    outcome = answer(row("JK 7C AD QH JK"), make_trick("jokers"))
    assert outcome.hidden not in outcome.slots
    assert names(outcome.slots) == "QH AD 7C JK"
    assert "which joker" in answer(row("JK 7C AD QH"), make_trick("coin")).reason
    assert "--signal" in answer(row(HAND), make_trick("coin")).reason
    assert answer(row("QH AD 3S 7C"), make_trick("coin")).as_json()["signal"] == "tails"
