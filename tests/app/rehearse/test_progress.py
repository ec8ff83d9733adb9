from datetime import datetime, timedelta, timezone

import pytest
from fsrs import Rating

from cheney.rehearse.progress import GOAL_ROUNDS, RECENT, Totals, measure
from cheney.storage.history import History, Medium, Role, rate_skills
from cheney.storage.history.database import Scratch
from cheney.tricks.five_card.skills import Skill
from tests.app.storage.rounds import NOON, a_round
from tests.commands import cheney

NOW = NOON.timestamp()
ALL_EASY = dict.fromkeys(Skill, Rating.Easy)


@pytest.fixture
def history(tmp_path):
    return History(tmp_path / "history.sqlite3")


def test_an_empty_history_sends_the_user_to_the_lesson(history):
    progress = measure(history, NOW)
    assert (progress.rounds, progress.correct, progress.days) == (0, 0, {})
    assert "lesson" in progress.advice


def test_counts_days_and_faults_leave_out_what_was_struck(history):
    for played in [
        a_round(days=1, seconds=5),
        a_round(seconds=10),
        a_round(seconds=30, role=Role.MAGICIAN),
        a_round(seconds=1, role=Role.DRILL),
        a_round(seconds=2, hints=3),
        a_round(seconds=None),
        a_round(seconds=3, correct=False, fault="no partner"),
        a_round(days=1, correct=False, fault="off by one"),
        a_round(days=1, correct=False, fault="off by one"),
    ]:
        history.add(played, {})
    history.strike(history.add(a_round(days=2, correct=False, fault="wrong base"), {}))
    progress = measure(history, NOW)
    assert (progress.rounds, progress.correct, progress.hints, progress.struck) == (9, 6, 3, 1)
    assert list(progress.days.items()) == [
        ("2026-03-01", Totals(6, 5, 20.0)),
        ("2026-03-02", Totals(3, 1, 5.0)),
    ]
    assert list(progress.faults.items()) == [("off by one", 2), ("no partner", 1)]
    assert progress.recent[Role.MAGICIAN] == Totals(1, 1, 30.0)
    assert Role.FOLDING not in progress.recent


def test_a_round_belongs_to_the_users_own_day(history):
    history.add(a_round(played=NOON.astimezone(timezone(timedelta(hours=13)))), {})
    assert list(measure(history, NOW).days) == ["2026-03-02"]


def test_the_advice_names_the_skill_that_failed(history):
    history.add(a_round(), ALL_EASY)
    history.add(a_round(correct=False), {Skill.KING: Rating.Again})
    progress = measure(history, NOW)
    assert progress.practise == Skill.KING
    assert progress.advice == "Practise counting round the king: 1 right of the last 2."


def test_only_real_cards_make_one_ready(history):
    for _ in range(RECENT):
        history.add(a_round(), ALL_EASY)
    assert "Practise with real cards" in measure(history, NOW).advice
    for _ in range(RECENT):
        history.add(a_round(medium=Medium.CAMERA), {})
    assert "ready" in measure(history, NOW).advice


REAL = {"medium": Medium.CAMERA}


@pytest.mark.parametrize(
    ("count", "other"),
    [
        (19, {"role": Role.FOLDING, "variant": "folding"}),
        (9, {"seconds": 45}),
        (1, {"seconds": 10}),
        (1, {"seconds": None}),
        (1, {"hints": 1}),
        (1, {"correct": False}),
        (10, {"role": Role.MAGICIAN}),
        (10, {"variant": "coin"}),
        (10, {"convention": "suit-first"}),
    ],
)
def test_every_one_of_the_twenty_must_meet_the_goal(count, other):
    history = History(Scratch())
    for changes in [other] * count + [{}] * (GOAL_ROUNDS - count):
        history.add(a_round(**REAL, **changes), ALL_EASY)
    progress = measure(history, NOW)
    assert "ready" not in progress.advice
    assert progress.streaks[Role.ASSISTANT] == GOAL_ROUNDS - count


def test_a_streak_outlasts_other_practice_and_names_its_role():
    history = History(Scratch())
    for _ in range(GOAL_ROUNDS):
        history.add(a_round(**REAL, role=Role.MAGICIAN), {})
        history.add(a_round(**REAL, role=Role.FOLDING, correct=False), {})
        history.add(a_round(role=Role.MAGICIAN, seconds=45), {})
    assert measure(history, NOW).advice.endswith("in under 10 s each, as magician.")


def test_a_right_answer_with_hints_is_right_and_says_so(history):
    for hints in (0, 0, 1, 4):
        history.add(a_round(hints=hints), rate_skills({Skill.PAIR: True}, 8, hints))
    progress = measure(history, NOW)
    assert progress.skills[0].record == "4 of 4, 2 with hints"
    assert progress.advice.endswith("4 right of the last 4, but 2 with hints.")


def test_a_step_that_hints_gave_away_is_neither_right_nor_wrong(history):
    shown = {Skill.PAIR: True, Skill.HML: False}
    history.add(a_round(hints=3, correct=False), rate_skills(shown, 8, 3))
    records = {skill.skill: skill.record for skill in measure(history, NOW).skills}
    assert (records[Skill.PAIR], records[Skill.HML]) == ("not tried", "0 of 1")


def test_a_variant_without_skills_is_not_sent_to_their_drills(history):
    history.add(a_round(variant="sum"), {})
    progress = measure(history, NOW)
    assert not progress.due
    assert "Practise with real cards" in progress.advice


def test_stats_names_a_drill_only_when_one_is_due():
    now = datetime.now().astimezone()
    History().add(a_round(played=now), ALL_EASY)
    said = cheney("stats").out
    assert "No skill is due" in said
    assert "drill" not in said
    History().add(a_round(played=now, correct=False), {Skill.KING: Rating.Again})
    assert cheney("stats").out.endswith("The drill that is due: cheney rehearse --drill king\n")


def test_one_fault_in_three_hundred_is_not_a_hundred_per_cent():
    history = History()
    with history.database.transaction(write=True) as connection:
        connection.executemany(
            "INSERT INTO rounds VALUES (?, '2026-03-01', 'drill', "
            "'', '', '', '', '', ?, NULL, 1, 0, 0)",
            [(number, number > 1) for number in range(1, 301)],
        )
    assert "Right: 299 (99%)" in cheney("stats").out
