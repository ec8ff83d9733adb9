"""A video's states are matched with its labels."""

from pathlib import Path

import pytest

from cheney.evaluate.labels.label import label_from
from cheney.evaluate.moments import match_states
from cheney.evaluate.readings import Prediction
from cheney.round import Round
from cheney.tricks.five_card.variants import CLASSIC
from cheney.vision.table import View
from tests.builders import row

ROW, HAND, OTHER = "3S KD 7C AH", "3S 9S AH 7C KD", "7S QH 8C 3D"


def matched(labels, states):
    """Each judgement as the time of its state and its miss."""
    labels = [
        label_from(Path("a.mp4"), {"cards": cards, "order": True, "time": time})
        for time, cards in labels.items()
    ]
    seen, round = [], Round()
    for time, cards in ({0: ""} | states).items():
        round = round.seeing(row(cards))
        seen.append(Prediction(None, View(), row(cards), round.outcome, time))
    return sorted(
        (state.time, tally.miss) for _, state, tally in match_states(labels, seen, CLASSIC)
    )


@pytest.mark.parametrize("moment", [4.6, 5, 8.9])
def test_any_moment_of_the_rest_will_do(moment):
    assert matched({moment: ROW}, {2: "3S KD", 5: ROW, 9: ""}) == [(5, None)]


def test_a_right_answer_at_another_time_does_not_count():
    assert matched({3: ROW}, {2: "3S KD", 6.5: ROW}) == [(2, "misread")]


def test_a_label_without_a_time_is_for_the_whole_video():
    assert matched({None: ROW}, {2: "3S KD", 5: ROW, 9: "3S", 10: ""}) == [(5, None)]


def test_a_video_in_which_nothing_settles_is_a_miss():
    assert matched({None: ROW}, {}) == [(0, "misread")]


def test_a_wrong_answer_between_the_labels_is_counted():
    judged = matched({6: HAND, 12: OTHER}, {3: ROW, 5: HAND, 11: OTHER})
    assert judged == [(3, "wrong answer"), (5, None), (11, None)]


def test_a_wrong_answer_at_a_label_is_counted_once():
    assert matched({6: ROW}, {5: "3S KD 7C 8H", 9: ""}) == [(5, "wrong answer")]


def test_a_wrong_answer_that_is_later_put_right_still_counts():
    assert matched({None: ROW}, {2: "3S KD 7C 8H", 5: ROW}) == [(2, "wrong answer"), (5, None)]


def test_the_check_of_a_row_is_judged_by_the_row_that_it_read():
    states = {2: HAND, 5: ROW}
    assert matched({3: HAND}, states) == [(2, None)]
    assert matched({6: ROW, 3: HAND}, states) == [(2, None), (5, None)]
    assert matched({3: HAND, 6: "3S 7C KD AH"}, states) == [(2, None), (5, "wrong answer")]
