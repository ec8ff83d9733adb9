"""Rounds played by a drawn hand, through the tracker. The frames' reader is a stand-in."""

import random

import pytest

from benchmarks.dealing import Told, filmed
from benchmarks.review import Rehearsal, compose
from cheney.pipeline import Pipeline
from cheney.review.reviewer import Reviewer
from cheney.round import Round
from cheney.tricks.five_card.variants import CLASSIC
from tests.app.review.scripts import HAND, RIGHT, WRONG

HAND, RIGHT, WRONG = map(CLASSIC.parse, (HAND, RIGHT, WRONG))


def reviewed(scene):
    told, reviewer = Told(random.Random(0)), Reviewer(CLASSIC)
    for snapshot in Pipeline(told, Round()).play(filmed(scene, told, (384, 216))):
        reviewer.hear(snapshot)
    return reviewer.rounds


@pytest.fixture
def scene(monkeypatch):
    """A dealt hand. The stand-in still misses cards, but one taken for another would seem moved."""
    monkeypatch.setattr("benchmarks.dealing._MISREAD", 0)
    scene = Rehearsal(random.Random(2))
    scene.spread(HAND)
    return scene


def test_ten_rounds_with_three_faults_are_graded_and_timed():
    scene, planted = compose(seed=0)
    rounds = reviewed(scene)
    assert [truth.correct for truth in planted].count(False) == 3
    assert [(set(r.hand), r.row.check.verdict.row, r.row.correct) for r in rounds] == [
        (set(truth.hand), truth.row, truth.correct) for truth in planted
    ]
    for found, truth in zip(rounds, planted, strict=True):
        assert found.seconds == pytest.approx(truth.laid - truth.dealt, abs=0.7)
        assert (found.slips, [m for m in found.moments if m.kind != "first look"]) == ([], [])


def test_a_wandering_camera_moves_no_card(scene, monkeypatch):
    scene.lay(RIGHT)
    monkeypatch.setattr(scene.chance, "random", lambda: 0.3)  # which puts the camera in a hand
    (found,) = reviewed(scene)
    assert (found.ending, found.moments) == ("right", ())


def test_a_pause_is_placed_before_its_card(scene):
    laid = scene.lay(RIGHT, pause_before=2)
    (found,) = reviewed(scene)
    (pause,) = (moment for moment in found.moments if moment.kind != "first look")
    assert pause.words.endswith("before 7C moved.")
    assert (pause.start, pause.end) == pytest.approx((laid - 5.9, laid - 1.25), abs=0.7)


def test_a_mended_row_names_the_cards_that_were_moved_twice(scene):
    scene.lay(WRONG)
    one, other = (placed for placed in scene.layout if placed.card in WRONG[1:3])
    scene.take(one.card, scene.line([one.card], -0.23)[0])
    scene.take(other.card, one)
    scene.take(one.card, other)
    scene.rest(2)
    (found,) = reviewed(scene)
    assert (found.ending, found.slips[0].check.verdict.row) == ("mended", WRONG)
    twice = [moment.words for moment in found.moments if moment.kind == "moved twice"]
    assert twice == ["7C and KD were put down, then moved again."]


def test_four_cards_left_lying_are_not_a_row(scene):
    scene.take(HAND[0])
    scene.rest(4)
    scene.clear()
    (found,) = reviewed(scene)
    assert (found.ending, found.row) == ("abandoned", None)
