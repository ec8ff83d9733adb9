"""The lines: a round that is given only the camera's events."""

import pytest

import cheney
from cheney.pipeline import Pipeline
from cheney.pipeline.lines import LineWriter, report
from cheney.pipeline.snapshot import Tracking
from cheney.round import Act, Round, words
from cheney.round.events import Intake, Recast
from cheney.tricks.five_card.convention import PRESETS
from cheney.tricks.five_card.variants import make_trick
from cheney.tricks.notation import spell
from cheney.vision.table import Doubt
from cheney.vision.track.settle import Settled
from tests.builders import good_grid, grid, row, turned_grid

HANDS = ["3S 9S AH 7C KD", "JC 7D 10D KH QS", "2C 4D 8S 10S KS"]
ROW, NINE = "3S KD 7C AH", {"act": "magician", "hidden": "9S"}
ROTATING = make_trick(convention=PRESETS["rotating"])


class Lines:
    def __init__(self, *rules, **named):
        self.writer = LineWriter(Round(*rules, **named))

    def line(self, table, covered=False, issued=True):
        """The `answer` and `reason` of the line for a state, or None if it gets no line."""
        settled = Settled(row(table) if isinstance(table, str) else table, 1, covered=covered)
        line = self.writer.write(settled, settled if issued else None, 2, None)
        return line and report(line.outcome)

    def answers(self, *tables):
        return [(line := self.line(table)) and line["answer"] for table in tables]


def laid(round):
    return cheney.hide(HANDS[round - 1], convention="rotating", round=round)


def test_the_hand_is_remembered_across_an_empty_table_until_another_deal():
    answers = Lines().answers(HANDS[0], "", ROW, "7S QH 8C 3D", ROW)
    acts = [answer and answer["act"] for answer in answers]
    assert acts == ["assistant", None, "check", "magician", "magician"]


def test_each_act_answers_only_in_its_own_part():
    hand, verdict = Lines(act=Act.CHECK).answers(HANDS[0], ROW)
    assert (hand, verdict["correct"]) == (None, True)
    assert Lines(act=Act.ASSISTANT).answers(HANDS[0], ROW)[1] is None
    assert Lines(act=Act.MAGICIAN).answers(HANDS[0], ROW) == [None, NINE]


def test_a_doubted_hand_is_not_remembered():
    assert Lines().answers(row(HANDS[0], [Doubt.UNSURE]), ROW) == [None, NINE]


def test_a_doubtful_table_is_no_new_deal():
    lines = Lines(ROTATING)
    cue, _, again = lines.answers(HANDS[0], row(HANDS[1], [Doubt.UNSETTLED]), HANDS[0])
    assert cue == again and cue["round"] == 1


def test_each_deal_is_one_round_however_often_it_settles():
    lines = Lines(ROTATING)
    for round, hand in enumerate(HANDS, 1):
        four_of_five = hand.rpartition(" ")[0]
        _, cue, verdict, again = lines.answers(four_of_five, hand, spell(laid(round).row), hand)
        assert cue == again == {**laid(round).as_json(), "round": round}
        assert verdict["correct"]


def test_the_magician_counts_rounds_from_rows_alone():
    lines = Lines(ROTATING, Act.MAGICIAN)
    for round in (1, 2, 3):
        text = spell(laid(round).row)
        first, _, again = lines.answers(text, "", text)
        assert first["hidden"] == again["hidden"] == str(laid(round).hidden)


def test_the_second_picture_is_matched_though_the_rows_were_turned_one_by_one():
    first, second = (text(reversed_cells=[(1, 1)]).split() for text in (good_grid, turned_grid))
    round, outcomes = Round(), []
    for n in range(0, 17, 4):
        round = round.seeing(grid(" ".join(second[:n] + first[n:])))
        outcomes.append(round.outcome)
    assert [outcome.judgement.cards is not None for outcome in outcomes] == [False] * 4 + [True]
    assert outcomes[-1].as_json()["repair"] == [[1, 2]]
    assert round.seeing(grid(turned_grid())).outcome.judgement.consistent
    assert round.seeing(grid(good_grid(seed=5))).outcome.judgement.cards is None


def test_explanations_are_added_on_request():
    answer = report(Round().seeing(row(ROW)).outcome, explain=True)["answer"]
    assert answer["explanation"][-1].endswith("That is the nine of spades.")


def test_laying_the_hidden_card_face_down_or_moving_the_five_about_repeats_nothing():
    assert Lines().answers(ROW, f"{ROW} down") == [NINE, None]
    for act in (Act.AUTO, Act.CHECK):
        lines = Lines(act=act)
        assert lines.line(HANDS[0]) and lines.line(f"{ROW} 9S") is None


def test_a_hand_that_was_issued_but_never_stood_is_remembered():
    lines = Lines()
    lines.writer.write(None, Settled(row(HANDS[0]), 1), 1, None)
    assert lines.answers("3S 7C KD AH")[0]["correct"] is False


@pytest.mark.parametrize(
    ("five", "four", "answer"),
    [
        ("3S 7C KD AH 9S", "3S 7C KD AH", None),
        ("3S 7C KD AH ?", "3S 7C KD AH", None),
        (HANDS[0], "3S 7C KD AH", None),
        ("3S KD 9S 7C AH", ROW, NINE),
    ],
)
def test_the_magician_names_only_the_card_that_is_missing(five, four, answer):
    assert Lines(act=Act.MAGICIAN).answers(five, four) == [None, answer]


def test_no_answer_is_drawn_from_a_table_that_has_not_settled():
    snapshot = Pipeline(None, Round()).take(Tracking(current=row(ROW)))
    assert (snapshot.table, snapshot.outcome) == (row(ROW), words.MOVING)


def test_a_lost_picture_withdraws_the_answer_once_and_it_comes_back_by_itself():
    lines = Lines()
    lines.line(ROW)
    lost, again = (lines.writer.write(None, None, 3, "It is lost.") for _ in range(2))
    assert (report(lost.outcome), again) == ({"answer": None, "reason": "It is lost."}, None)
    assert lines.line(ROW, issued=False)["answer"] == NINE
    assert lines.line(ROW, issued=False) is None


def test_a_covered_row_is_answered_only_once_it_is_uncovered_and_then_does_not_flip():
    lines = Lines()
    assert lines.line(ROW, covered=True) == report(words.COVERED)
    assert lines.line(ROW, issued=False)["answer"] == NINE
    assert lines.line(ROW, covered=True, issued=False) is None
    assert lines.line(ROW, issued=False) is None


def test_the_lines_wait_for_a_fifth_card_though_the_performer_is_the_magician():
    pipeline, table = Pipeline(None, Round()), row(ROW)
    pipeline.send(Recast(Act.MAGICIAN, Intake.TABLE))
    state, resting = Settled(table, 4.2), tuple(zip(table.sightings, (1, 2, 3, 4), strict=True))
    at_once = pipeline.take(Tracking(settled=state, issued=state, time=4.2, resting=resting))
    assert at_once.round.revelation and at_once.line.as_json()["answer"] is None
    overdue = pipeline.take(Tracking(settled=state, time=6.1, resting=resting))
    assert overdue.line.as_json()["answer"] == NINE
