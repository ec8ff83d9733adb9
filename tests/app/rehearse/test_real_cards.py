"""Rounds with real cards, on scripted tables."""

import json

import pytest

from cheney.pipeline import Handling, SeatSource
from cheney.storage.history import Role
from cheney.storage.learners import GUEST, add_learner, learner_named, remove_learner
from cheney.storage.settings import saved_handling
from cheney.tricks.errors import CheneyError
from cheney.tricks.five_card.convention import Convention
from cheney.tricks.five_card.skills import Skill, skills_in
from cheney.tricks.five_card.variants import CLASSIC, VARIANTS, make_trick
from cheney.tricks.notation import parse_cards, spell
from cheney.vision.table import Doubt
from tests.app.rehearse.scenes import BARE, HAND, RIGHT, WRONG, Scene
from tests.builders import (
    dealt,
    folded,
    good_grid,
    grid,
    piles_table,
    row,
    scattered,
    slid,
    turned_grid,
)


def note(state):
    return state["notice"]["text"] or ""


def deal_out(scene, cards, each=1):
    """Lay cards in a row, one by one."""
    for count in range(1, len(cards.split()) + 1):
        state = scene.lay(row(" ".join(cards.split()[:count])), each)
    return state


def test_rounds_follow_each_other_with_no_key_and_are_timed_from_the_deal():
    scene = Scene()
    scene.lay(BARE)
    thinking = scene.lay(scattered(HAND), seconds=5)
    assert "Hide one card" in note(thinking)
    assert (thinking["hints"], thinking["grade"]) == ([], None)
    scene.lay(BARE, seconds=2)
    assert scene.lay(row(RIGHT))["grade"]["correct"]
    scene.lay(scattered("2H 5H 9C JD KS"), seconds=4)
    assert scene.lay(row("2H 9C JD KS"), seconds=9)["grade"] is None
    assert scene.lay(row("2H 9C KS JD"))["grade"]["headline"] == "Off by one"
    assert scene.grades == [(None, 7), ("off by one", 13)]


def test_a_row_still_being_arranged_is_not_graded_nor_betrayed():
    scene = Scene()
    scene.lay(scattered(HAND))
    assert scene.lay(row(WRONG), seconds=2) == scene.lay(row(RIGHT), seconds=2)
    assert scene.grades == []


def test_the_four_left_lying_are_a_row_only_if_the_user_says_so():
    scene = Scene()
    scene.lay(row(f"9S {WRONG}"))
    assert scene.lay(row(WRONG), seconds=30)["notice"]["claim"]
    assert scene.grades == []
    scene.do("claim")
    assert scene.grades == [("wrong pattern", 3)]


@pytest.mark.parametrize(
    "unsure",
    [
        row(WRONG, doubts=[Doubt.UNSURE]),
        row(WRONG, row_doubts=[Doubt.GAP]),
        row("3S 7C KD ?"),
        row("3S KH 7C AH"),
        scattered(WRONG),
        row("3S 7C KD AH JK"),
    ],
)
def test_what_the_camera_is_unsure_of_is_not_graded(unsure):
    scene = Scene()
    scene.lay(scattered(HAND))
    assert note(scene.lay(unsure, seconds=9)).startswith("Not graded")
    assert scene.grades == []
    assert scene.lay(row(RIGHT))["grade"]["correct"]


@pytest.mark.parametrize("laid", [RIGHT, WRONG])
def test_with_the_order_unknown_no_row_is_graded_until_its_first_card_is_tapped(laid):
    scene = Scene(seat=SeatSource.UNKNOWN)
    scene.lay(scattered(HAND))
    asked = scene.lay(row(laid), seconds=30)
    assert (asked["notice"]["ends"], asked["camera"]["seat"]) == (["3S", "AH"], None)
    assert scene.grades == []
    scene.do("mirror", mirrored=False)
    assert scene.lay(row(laid))["notice"]["ends"]
    scene.do("first", card="3S")
    assert scene.lay(row(laid))["camera"]["seat"] == "bottom"
    assert scene.grades == [(None if laid == RIGHT else "wrong pattern", 3)]


def test_mending_the_row_or_turning_up_the_hidden_card_is_no_new_round():
    scene = Scene()
    scene.lay(scattered(HAND))
    scene.lay(row(WRONG))
    assert scene.lay(row(f"{WRONG} 9S"))["grade"]
    assert "misread" in note(scene.lay(row(f"{WRONG} 9C")))
    assert note(scene.lay(row(RIGHT))) == "Mended: that row is right."
    assert len(scene.grades) == 1
    scene.lay(BARE)
    assert scene.lay(scattered(HAND))["question"]


def test_hints_come_singly_and_a_grade_can_be_struck_out():
    scene = Scene()
    scene.lay(scattered(HAND))
    assert [len(scene.do("hint")["hints"]) for _ in range(5)] == [1, 2, 3, 4, 4]
    grade = scene.lay(row(WRONG))["grade"]
    state = scene.do("strike", round=grade["number"])
    assert (grade["hints"], state["grade"]["struck"], state["tally"]["rounds"]) == (4, True, 0)
    assert scene.history.memories() == {}


def test_it_names_cards_to_take_out_for_a_skill():
    cards = Scene(named=True, skill=Skill.KING).lay(BARE)["take_out"]
    assert Skill.KING in skills_in(CLASSIC, CLASSIC.read_layout(CLASSIC.hide(parse_cards(cards))))


def test_backs_in_a_row_are_graded():
    scene = Scene(trick=make_trick("ups-and-downs"))
    scene.lay(scattered(HAND))
    assert scene.lay(row("3S KD down down"))["grade"]["correct"]


def test_a_history_that_cannot_be_written_shows_no_grade(home):
    scene = Scene()
    scene.lay(scattered(HAND))
    (home / "history.sqlite3").write_bytes(b"rubbish" * 99)
    state = scene.lay(row(RIGHT))
    assert (state["grade"], "damaged" in note(state)) == (None, True)


def test_the_magician_is_never_sent_the_partners_hand():
    scene = Scene(Role.MAGICIAN)
    assert scene.lay(row(HAND))["question"] is None
    assert scene.lay(row("AH 3S 7C KD"))["question"] is None
    assert scene.lay(row(RIGHT))["question"]["cards"] == RIGHT.split()
    assert scene.lay(row(RIGHT, doubts=[Doubt.COVERED]))["question"]
    assert "9S" not in json.dumps(scene.states)
    assert scene.name("9S")["grade"]["correct"]
    assert scene.lay(row(RIGHT))["question"] is None


def test_a_partners_mistake_is_not_the_magicians():
    scene = Scene(Role.MAGICIAN)
    assert "impossible" in note(scene.lay(row("3S 4S 7C KD")))
    scene.lay(scattered(HAND))
    scene.lay(row(WRONG))
    grade = scene.name("7S")["grade"]
    assert (grade["correct"], "partner's row is wrong" in grade["lines"][-1]) == (True, True)


def test_with_the_order_unknown_the_magician_is_asked_only_which_end_is_first():
    scene = Scene(Role.MAGICIAN, seat=SeatSource.UNKNOWN)
    state = scene.lay(row(RIGHT), seconds=20)
    assert (state["question"], state["notice"]["ends"]) == (None, ["3S", "AH"])
    scene.do("seat", seat="bottom")
    assert scene.lay(row(RIGHT))["question"]["cards"] == RIGHT.split()


@pytest.mark.parametrize("after_a_round", [False, True])
def test_a_pause_after_four_cards_of_five_brings_no_question(after_a_round):
    scene = Scene(Role.MAGICIAN)
    if after_a_round:
        scene.lay(scattered("2H 5H 9C JD KS"))
        scene.lay(row("2H JD 9C KS"))
        scene.name("5H")
        scene.lay(BARE)
        del scene.states[:-1]
    deal_out(scene, "9S AH 3S 7C")
    scene.lay(row("9S AH 3S 7C"), seconds=6)
    scene.lay(row(HAND))
    assert not any(state["question"] for state in scene.states)
    assert scene.lay(row(RIGHT), seconds=1)["question"]["cards"] == RIGHT.split()


@pytest.mark.parametrize("tapped", [True, False])
def test_a_partner_who_shows_no_hand_is_waited_for_only_once(tapped):
    scene = Scene(Role.MAGICIAN)
    assert deal_out(scene, RIGHT)["notice"]["claim"]
    assert (scene.do("claim") if tapped else scene.lay(row(RIGHT), seconds=9))["question"]
    scene.name("9S")
    scene.lay(BARE)
    assert deal_out(scene, "2H JD 9C KS")["question"]


def test_each_grid_is_graded_once():
    scene = Scene(Role.FOLDING)
    spoilt = grid(good_grid(reversed_cells=[(1, 2)]))
    assert "no card in row 4" in note(scene.lay(grid(good_grid().rsplit(" ", 1)[0] + " -")))
    assert 6 in scene.lay(spoilt)["grade"]["suspects"]
    assert "Mended" in note(scene.lay(grid(good_grid())))
    scene.lay(BARE, seconds=50)
    scene.lay(row("down 4C down"), seconds=20)
    scene.lay(grid(good_grid(seed=1)), seconds=9)
    assert scene.grades == [("grid not consistent", None), (None, 20)]


def test_the_second_picture_narrows_the_grade_to_the_card_that_is_reversed():
    scene, slip = Scene(Role.FOLDING), [(1, 1)]
    assert len(scene.lay(grid(good_grid(reversed_cells=slip)))["grade"]["suspects"]) > 1
    grade = scene.lay(grid(turned_grid(reversed_cells=slip)))["grade"]
    assert grade["suspects"] == [6] and "QD" in grade["lines"][0]
    assert scene.grades == [("grid not consistent", None)]


@pytest.mark.parametrize("slips", [False, True])
def test_a_grid_is_one_round_and_is_graded_through_to_its_last_pile(slips):
    scene = Scene(Role.FOLDING)
    scene.lay(grid(good_grid()))
    if slips:
        assert "slid" in scene.lay(piles_table(slid(dealt(), "top", (0, 2))))["grade"]["lines"][0]
    for piles in folded(dealt(), "top left top left top left"):
        state = scene.lay(piles_table(piles))
    assert "Turn it over" in note(state)
    assert state["tally"] == {"rounds": 1, "correct": int(not slips)}
    assert scene.grades == [("pile slid, not turned" if slips else None, None)]


def played(role, **options):
    """A scene with a graded round, and its cards as they are left lying."""
    scene = Scene(role, **options)
    scene.lay(BARE)
    if role is Role.FOLDING:
        scene.lay(table := grid(good_grid()))
    else:
        scene.lay(scattered(HAND))
        scene.lay(table := row(RIGHT))
    if role is Role.MAGICIAN:
        scene.name("9S")
    assert scene.state["grade"]["correct"]
    return scene, table


ROLES = [Role.ASSISTANT, Role.MAGICIAN, Role.FOLDING]


@pytest.mark.parametrize("role", ROLES)
def test_cards_left_lying_are_not_the_next_learners_round(role):
    (scene, table), anna = played(role), add_learner("Anna")
    scene.choose(anna)
    state = scene.lay(table, seconds=9)
    assert (state["question"], state["grade"], anna.history().latest(1)) == (None, None, [])
    assert scene.choose(learner_named(None))["tally"] == {"rounds": 1, "correct": 1}


def test_a_round_in_play_is_stored_for_its_dealer():
    scene, anna = Scene(), add_learner("Anna")
    scene.lay(scattered(HAND))
    assert "dealt by Me" in note(scene.choose(anna))
    assert scene.lay(row(RIGHT))["tally"]["rounds"] == 0
    assert (scene.grades, anna.history().latest(1)) == ([(None, 3)], [])


def test_a_removed_learners_round_in_play_is_nobodys():
    anna = add_learner("Anna")
    scene = Scene(learner=anna)
    scene.lay(scattered(HAND))
    scene.desk.forget(anna)
    scene.choose(learner_named(None))
    remove_learner("Anna")
    scene.lay(row(RIGHT))
    assert (anna.path.exists(), learner_named(None).history().latest(1)) == (False, [])


@pytest.mark.parametrize("role", ROLES)
def test_no_tap_and_no_lost_picture_stores_a_deal_again(role):
    scene, table = played(role)
    for other in [*ROLES, role]:
        for real in (True, False, True):
            scene.do("setup", role=other, real=real)
            scene.lose_camera()
            assert scene.lay(table)["question"] is None
    assert (len(scene.grades), scene.state["grade"]["correct"]) == (1, True)


@pytest.mark.parametrize("role", ROLES)
@pytest.mark.parametrize("hand_seen", [True, False])
def test_no_camera_setting_stores_a_deal_again(role, hand_seen):
    scene, table = played(role)
    if not hand_seen:
        scene = Scene(role)
    changes = [("handling", "in-turn"), ("handling", "table"), ("seat", "top"), ("seat", "bottom")]
    for name, value in changes:
        scene.lay(table)
        scene.do(name, **{name: value})
        assert scene.lay(table, seconds=10)["question"] is None
    assert len(scene.grades) == 1


@pytest.mark.parametrize("role", ROLES)
@pytest.mark.parametrize("dealer", ["Me", "Anna", "Guest"])
def test_a_restart_does_not_store_the_cards_left_lying(role, dealer):
    add_learner("Anna")
    _, table = played(role, learner=GUEST if dealer == "Guest" else learner_named(dealer))
    for _ in range(2):
        scene = Scene(role)
        assert "played already" in note(scene.lay(table, seconds=9))
        assert (scene.state["question"], len(scene.grades)) == (None, dealer == "Me")
    assert len(played(role)[0].grades) == 1 + (dealer == "Me")


def test_after_a_restart_a_row_with_its_card_turned_up_is_no_new_hand():
    played(Role.ASSISTANT)
    scene = Scene()
    assert scene.lay(row(f"{RIGHT} 9S"))["question"] is None
    scene.lay(row(RIGHT))
    scene.lay(BARE)
    scene.lay(scattered(HAND), seconds=5)
    scene.lay(row(WRONG))
    assert scene.grades == [(None, 3), ("wrong pattern", 5)]


def test_after_a_restart_a_spent_hand_is_asked_about_once_it_is_dealt_again():
    played(Role.ASSISTANT)
    scene = Scene()
    scene.lay(scattered(HAND))
    assert scene.lay(BARE, seconds=20)["question"] is None
    scene.lay(scattered(HAND), seconds=5)
    assert scene.lay(row(RIGHT))["grade"]["seconds"] == 5


def test_other_cards_that_lie_there_at_the_start_are_a_round():
    played(Role.FOLDING)
    assert Scene(Role.FOLDING).lay(grid(good_grid(seed=1)))["grade"]


@pytest.mark.parametrize("content", [b"", b"\xff[", b'{"version": 2}', b"[" * 9999])
def test_a_damaged_note_of_the_last_deal_stops_no_rehearsal(home, content):
    played(Role.ASSISTANT)
    (home / "last-deal.json").write_bytes(content)
    assert Scene().lay(scattered("2H 5H 9C JD KS"))["question"]


def test_hints_and_the_clock_outlast_every_tap():
    scene = Scene()
    scene.lay(scattered(HAND))
    scene.do("hint")
    for role, real in [("assistant", True), ("assistant", False), ("magician", True)]:
        scene.do("setup", role=role, real=real)
        scene.lay(scattered(HAND))
    assert len(scene.do("setup", role="assistant", real=True)["hints"]) == 1
    grade = scene.lay(row(RIGHT))["grade"]
    assert (grade["hints"], grade["seconds"]) == (1, 12)


def test_hints_outlast_a_restart_and_the_round_then_has_no_time():
    scene = Scene()
    scene.lay(scattered(HAND))
    scene.do("hint")
    scene = Scene()
    assert len(scene.lay(scattered(HAND))["hints"]) == 1
    grade = scene.lay(row(RIGHT))["grade"]
    assert (grade["hints"], grade["seconds"]) == (1, None)


def test_the_time_before_the_question_does_not_count():
    scene = Scene()
    scene.do("setup", role="assistant", real=False)
    scene.lay(scattered(HAND), seconds=60)
    scene.do("setup", role="assistant", real=True)
    scene.lay(scattered(HAND), seconds=4)
    assert scene.lay(row(RIGHT))["grade"]["seconds"] == 5


@pytest.mark.parametrize("singly", [False, True])
def test_cards_shown_in_turn_are_graded_and_timed_with_no_seat(singly):
    scene = Scene(seat=SeatSource.UNKNOWN)
    assert "one by one" in scene.do("handling", handling="in-turn")["guide"]
    assert saved_handling() is Handling.IN_TURN
    for hand, laid in [(HAND, WRONG), ("2H 5H 9C JD KS", "2H JD 9C KS")]:
        for cards in [*(hand.split() if singly else [hand]), *laid.split()]:
            scene.lay(row(cards), seconds=1)
            scene.lay(BARE, seconds=1)
    assert scene.grades == [("wrong pattern", 8), (None, 8)]


def test_the_magician_names_the_card_of_a_row_shown_in_turn():
    scene = Scene(Role.MAGICIAN, handling=Handling.IN_TURN)
    for card in f"{HAND} {RIGHT}".split():
        assert scene.state["question"] is None
        scene.lay(row(card), seconds=1)
        scene.lay(BARE, seconds=1)
    assert scene.name("9S")["grade"]["correct"]


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("role", ROLES[:2])
def test_every_variant_is_rehearsed_round_after_round(variant, role):
    trick = make_trick(variant)
    trick = trick.with_signal(trick.signals[0]) if trick.signals else trick
    scene = Scene(role, trick)
    for cards in (HAND, "2H 5H 9C JD KS", "4C 6C 10D 2S 8H"):
        hand = parse_cards(cards)[: trick.hand_size]
        ways = trick.with_signal(None).layouts(hand) if trick.spectator_chooses else None
        layout = next(w for w in ways if w.signal == trick.signal) if ways else trick.hide(hand)
        hand = [*(card for card in hand if card != layout.hidden), layout.hidden]
        scene.lay(scattered(spell(hand)))
        scene.lay(BARE)
        scene.lay(row(spell(layout.row)))
        if role is Role.MAGICIAN:
            scene.name(str(layout.hidden))
        scene.lay(BARE)
    assert [fault for fault, _ in scene.grades] == [None] * 3


def test_a_rotating_base_moves_on_with_each_deal():
    trick = make_trick(convention=Convention(base=(1, 2, 3, 4)))
    scene = Scene(trick=trick)
    for number in (1, 2, 3):
        assert scene.lay(scattered(HAND))["question"]["round"] == number
        scene.lay(BARE)
        scene.lay(row(spell(trick.at_round(number).hide(parse_cards(HAND)).row)))
        scene.lay(BARE)
    assert [fault for fault, _ in scene.grades] == [None] * 3


def test_a_recordings_row_that_is_right_only_backwards_is_not_stored(tmp_path):
    (tmp_path / "film.mp4").write_bytes(b"filmed from the other side")
    scene = Scene(seat=SeatSource.ASSUMED)
    scene.sitting.replay(str(tmp_path / "film.mp4"))
    scene.lay(scattered(HAND))
    assert "other end" in scene.lay(row("AH 7C KD 3S"))["grade"]["remark"]
    assert scene.grades == []


def test_a_second_tap_is_not_a_second_round():
    scene = Scene()
    scene.do("setup", role="drill", skill="LMH", real=True)
    question = scene.do("deal")["question"]
    assert scene.do("deal")["question"] == question
    text = "1" if question["form"] == "distance" else " ".join(question["cards"])
    for _ in range(2):
        scene.do("answer", question=question["id"], text=text)
    assert len(scene.grades) == 1


@pytest.mark.parametrize(
    "command", [{"do": "x"}, {"do": "setup", "role": "x"}, {"do": "strike", "round": "1"}]
)
def test_a_command_that_makes_no_sense_is_refused(command):
    with pytest.raises(CheneyError, match="Reload"):
        Scene().desk.obey(command)
