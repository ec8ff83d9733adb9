"""The two things to practise next."""

from cheney.pipeline import Seating
from cheney.review.mismatch import is_reversed, other_convention
from cheney.review.practice import next_practice, summary
from cheney.tricks.five_card.convention import PRESETS
from cheney.tricks.five_card.skills import Skill
from cheney.tricks.five_card.variants import CLASSIC, make_trick
from cheney.tricks.notation import spell
from tests.app.review.scripts import HAND, HAND_2, RIGHT, RIGHT_2, WRONG, shown


def advised(*states, trick=CLASSIC):
    return next_practice(shown(*states, trick=trick))


def test_faults_come_first_whether_mended_or_not():
    first, second = advised((HAND, 2), WRONG, RIGHT, (HAND_2, 2), "QH 7S 8C 3D")
    assert {first.what, second.what} == {Skill.HML, Skill.PAIR}
    by_skill = {each.what: each for each in (first, second)}
    assert "round 1" in by_skill[Skill.HML].why
    assert "round 2" in by_skill[Skill.PAIR].why
    assert (by_skill[Skill.HML].flags, by_skill[Skill.HML].fragment) == (
        "--drill hml",
        "#drill/HML",
    )


def test_a_long_first_look_calls_for_the_pair_and_then_comes_what_was_not_tried():
    first, second = advised((HAND, 6), RIGHT)
    assert (first.what, first.why) == (Skill.PAIR, "You hesitated in round 1, where it was needed.")
    assert (second.what, second.why) == (Skill.KING, "It did not come up in this recording.")


def test_a_variant_without_drills_is_practised_whole():
    first, second = advised(HAND, RIGHT, trick=make_trick("sum"))
    assert (first.fragment, second.flags) == ("#assistant", "--role magician")
    assert "round 1" in first.why


def test_nothing_is_advised_from_no_grades_or_from_the_wrong_seat():
    assert advised(HAND) == []
    backwards = HAND, "AH 7C KD 3S", "QH 3D 8C 7S KS", "3D 8C QH 7S"
    assert is_reversed(shown(*backwards))
    assert advised(*backwards) == []
    assert not is_reversed(shown(*backwards[:2]))
    assert is_reversed(shown(*backwards[:2], seating=Seating()))


def test_rows_that_are_all_right_under_another_convention_are_not_trusted():
    theirs = make_trick(convention=PRESETS["suit-first"])
    states = []
    for hand in (HAND, "2H 5H 9C JD KS", "4C 6C 10D 2S 8H", "AD 4D KC 2S 9H", "5S 7S QD 3C 8H"):
        states += [hand, "", spell(theirs.hide(theirs.parse(hand)).row)]
    assert (other_convention(shown(*states)), advised(*states)) == ("suit-first", [])
    assert other_convention(shown(*states, trick=theirs)) is None


def test_the_summary_counts_every_round():
    rounds = shown(HAND, WRONG, RIGHT, HAND_2, RIGHT_2, RIGHT).rounds
    assert summary(rounds) == "1 right, 1 mended and 1 not graded"
