from collections import Counter
from random import Random

import pytest
from fsrs import Rating

from cheney.storage.history.schedule import by_urgency, choose, rate, review
from cheney.tricks.five_card.skills import Skill

DAY = 86400.0
NOW = 20_000 * DAY


@pytest.mark.parametrize(
    ("known", "seconds", "hints", "rating"),
    [
        (False, 2, 0, Rating.Again),
        (True, 2, 3, Rating.Again),
        (True, 2, 1, Rating.Hard),
        (True, 11, 0, Rating.Hard),
        (True, 8, 0, Rating.Good),
        (True, None, 0, Rating.Good),
        (True, 2, 0, Rating.Easy),
    ],
)
def test_ratings_follow_time_and_hints(known, seconds, hints, rating):
    assert rate(known, seconds, hints) == rating


def test_intervals_grow_with_success_and_collapse_on_a_lapse():
    memory = review(None, Rating.Easy, NOW)
    later = review(memory, Rating.Good, memory.due)
    assert later.due - later.reviewed > memory.due - memory.reviewed > DAY
    lapse = review(later, Rating.Again, later.due)
    assert lapse.due - lapse.reviewed < DAY / 24


@pytest.mark.parametrize("rating", [Rating.Good, Rating.Easy])
def test_quick_right_answers_in_one_sitting_do_not_add_up(rating):
    memories = [review(None, rating, NOW)]
    for answer in range(1, 20):
        memories.append(review(memories[-1], rating, NOW + 30 * answer))
    assert memories[-1].due == memories[1].due < NOW + 10 * DAY
    assert review(memories[-1], Rating.Again, NOW + 600).due < NOW + DAY
    assert review(memories[-1], rating, NOW + 2 * DAY).due > memories[-1].due


def test_a_clock_set_back_does_not_send_the_schedule_back():
    memory = review(None, Rating.Good, NOW)
    assert review(memory, Rating.Good, NOW - 400 * DAY).due > NOW


def test_a_beginner_meets_the_skills_in_order():
    assert by_urgency({}, NOW) == list(Skill)


def test_what_just_failed_comes_first_then_what_is_due_then_what_is_new():
    memories = {
        Skill.PAIR: review(None, Rating.Easy, NOW),
        Skill.HML: review(None, Rating.Easy, NOW - 90 * DAY),
        Skill.TIES: review(None, Rating.Again, NOW),
    }
    order = by_urgency(memories, NOW)
    assert (order[:3], order[-1]) == ([Skill.TIES, Skill.HML, Skill.KING], Skill.PAIR)


def test_the_failed_skill_comes_most_often_but_not_always():
    memories = {skill: review(None, Rating.Easy, NOW) for skill in Skill}
    memories[Skill.HLM] = review(memories[Skill.HLM], Rating.Again, NOW)
    random = Random(1)
    chosen = Counter(choose(memories, NOW, random) for _ in range(400))
    assert 160 < chosen[Skill.HLM] < 240
    assert len(chosen) > 5
