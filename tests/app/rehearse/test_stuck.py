"""Who counts as stuck, and the clock that stands still, on a desk whose time the test keeps."""

import pytest

from cheney.rehearse.assistant import hiding
from cheney.rehearse.desk import Desk
from cheney.rehearse.magician import naming
from cheney.rehearse.sitting import Sitting
from cheney.rehearse.state import Setup
from cheney.rehearse.stuck import find_difficulty
from cheney.storage.history import Medium
from cheney.storage.learners import GUEST
from cheney.tricks.five_card.variants import CLASSIC
from cheney.tricks.notation import parse_cards, spell

PLAIN = hiding(CLASSIC, parse_cards("3S 9S AH 7C KD"))
ROUND_THE_KING = hiding(CLASSIC, parse_cards("JH 2H 5D 8S 9C"))
RIGHT, WRONG_ORDER, NO_PARTNER = (
    (PLAIN, "3S KD 7C AH"),
    (PLAIN, "3S 7C KD AH"),
    (PLAIN, "3S 9S 7C AH"),
)
MISCOUNTED = (ROUND_THE_KING, "JH 8S 5D 9C")
WRONG_SUIT = (naming(CLASSIC, parse_cards("3S KD 7C AH")), "9H")


class Pupil:
    def __init__(self):
        self.now, self.states = 0.0, []
        self.sitting = Sitting(GUEST.history(), CLASSIC, "rank-first", clock=lambda: self.now)
        self.desk = Desk(self.sitting, Setup())
        self.desk.publish_to(self.states.append)

    def play(self, *rounds, hints=0):
        for question, text in rounds:
            attempt = self.sitting.ask(question, Medium.PAGE)
            attempt.hints = hints
            self.sitting.answer(attempt, text)

    def do(self, name, wait=0, **fields):
        self.desk.obey({"do": name, **fields})
        self.now += wait

    def answer(self):
        question = self.states[-1]["question"]
        row = CLASSIC.hide(parse_cards(question["cards"])).row
        self.do("answer", question=question["id"], text=spell(row))
        return self.sitting.history.latest(1)[0]["seconds"]

    @property
    def stuck(self):
        found = find_difficulty(self.desk.activity())
        return found and found.step.name


@pytest.fixture
def pupil():
    return Pupil()


@pytest.mark.parametrize(
    ("rounds", "step"),
    [
        ([WRONG_ORDER], None),
        ([WRONG_ORDER, NO_PARTNER, RIGHT], None),
        ([WRONG_ORDER, MISCOUNTED], "the six patterns"),
        ([NO_PARTNER, RIGHT, NO_PARTNER], "finding the pair"),
        ([MISCOUNTED, RIGHT, MISCOUNTED, RIGHT], "counting round the king"),
        ([WRONG_SUIT, WRONG_SUIT], "finding the base"),
        ([WRONG_ORDER, WRONG_ORDER, RIGHT, RIGHT], None),
    ],
)
def test_the_step_that_is_missed_again_and_again_is_named(pupil, rounds, step):
    pupil.play(*rounds)
    assert pupil.stuck == step


def test_a_struck_round_is_no_miss_and_a_round_of_nothing_but_hints_is_one(pupil):
    pupil.play(WRONG_ORDER, WRONG_ORDER)
    pupil.do("strike", round=2)
    assert pupil.stuck is None
    pupil.play(RIGHT, RIGHT, hints=4)
    assert pupil.stuck == "laying the row"


def test_a_long_stay_or_a_raised_hand_names_what_is_on_the_screen(pupil):
    pupil.do("setup", role="drill", skill="king", deal=True, wait=89)
    assert pupil.stuck is None
    pupil.now += 2
    assert pupil.stuck == "counting round the king"
    pupil.do("show", page="a", what="lesson", step=2, wait=170)
    pupil.do("show", page="a", what="lesson", step=3, wait=170)
    assert pupil.stuck is None
    pupil.do("hand", up=True)
    assert pupil.stuck == "lesson step 3: Choose which to hide"


@pytest.mark.parametrize("what", ["lesson", "other"])
def test_the_clock_stands_still_while_the_question_is_off_the_screen(pupil, what):
    pupil.do("deal", wait=3)
    pupil.do("show", page="a", what=what, wait=600)
    pupil.do("show", page="a", what="question", wait=4)
    assert pupil.answer() == 7


def test_the_clock_runs_while_any_page_shows_the_question_and_stops_with_the_last(pupil):
    pupil.do("show", page="phone", what="question")
    pupil.do("show", page="laptop", what="lesson")
    pupil.do("deal", wait=5)
    pupil.desk.call_roll(any_open=False)
    pupil.now += 3600
    pupil.desk.call_roll(any_open=True)
    pupil.do("show", page="phone", what="question", wait=1)
    assert pupil.answer() == 6


@pytest.mark.parametrize(("what", "stored"), [("lesson", None), ("other", 60)])
def test_a_round_with_real_cards_has_no_time_if_the_lesson_was_open(pupil, what, stored):
    attempt = pupil.sitting.ask(PLAIN, Medium.CAMERA)
    pupil.do("show", page="a", what=what, wait=50)
    pupil.do("show", page="a", what="question", wait=10)
    assert pupil.sitting.answer(attempt, RIGHT[1]).seconds == stored
