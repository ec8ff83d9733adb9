"""Which rounds a run of tables holds, and how each ends."""

import random
from itertools import pairwise

import pytest

from cheney.pipeline import Handling
from cheney.review.mismatch import is_reliable
from cheney.review.storing import store
from cheney.storage.history import History, Stored
from cheney.tricks.cards import DECK
from cheney.tricks.five_card.convention import Convention
from cheney.tricks.five_card.variants import CLASSIC, VARIANTS, make_trick
from cheney.tricks.notation import spell
from cheney.vision.table import Doubt
from tests.app.review.scripts import (
    BARE,
    HAND,
    HAND_2,
    LEFT,
    RIGHT,
    RIGHT_2,
    WRONG,
    endings,
    lines,
    shown,
)
from tests.builders import dealt, folded, good_grid, grid, piles_table, row, scattered, slid
from tests.commands import cheney

ROTATING = make_trick(convention=Convention(base=(1, 2, 3, 4)))


def blurred(text):
    return row(text, [Doubt.UNREAD])


def played(trick, number, hand):
    return spell(trick.at_round(number).hide(trick.parse(hand)).row)


def test_a_line_holds_what_check_prints_and_the_times():
    (line,) = lines(BARE, (HAND, 2.5), WRONG)
    assert cheney(f"check --json --hidden 9S {WRONG}").lines[0].items() <= line.items()
    assert (line["round"], line["cards"], line["row"]) == (1, HAND.split(), WRONG.split())
    assert (line["dealt"], line["time"], line["seconds"]) == (1, 3.5, 2.5)


@pytest.mark.parametrize(
    ("states", "expected"),
    [
        ([HAND, RIGHT, HAND_2, RIGHT_2], "right right"),
        ([HAND, BARE, WRONG, BARE, HAND_2, BARE, RIGHT_2], "wrong right"),
        ([(HAND, 1), (WRONG, 1), (HAND_2, 1), (RIGHT_2, 1)], "wrong right"),
        ([HAND, WRONG, RIGHT], "mended"),
        ([HAND, WRONG, BARE, (RIGHT, 1)], "mended"),
        ([HAND, (WRONG, 1), RIGHT], "right"),  # a step on the way
        ([HAND, RIGHT, WRONG], "wrong"),
        ([HAND, RIGHT, (WRONG, 1), BARE], "right"),  # the cards are being gathered
        (
            [HAND, RIGHT, f"{RIGHT} 9S", "KD 7C AH 9S", BARE],
            "right",
        ),  # the reveal, then a card goes
        ([HAND, RIGHT, f"{RIGHT} 9C", BARE], "right"),
        ([HAND, WRONG, f"{WRONG} 9C", RIGHT], "mended"),  # the hidden card is misread
        ([HAND, RIGHT, BARE, HAND, BARE], "right"),
        ([HAND, WRONG, BARE, HAND, RIGHT], "wrong right"),  # the same hand again
        ([HAND, BARE, HAND, RIGHT], "right"),
        ([HAND, (LEFT, 9), RIGHT], "right"),
        ([HAND, LEFT, BARE, HAND_2, RIGHT_2], "abandoned right"),
        ([HAND, BARE, HAND_2, RIGHT_2], "abandoned right"),
        ([HAND, (WRONG, 0.4), BARE], "abandoned"),
        ([f"9S {RIGHT}", RIGHT], "right"),
        ([f"9S {RIGHT}", (RIGHT, 5), (WRONG, 1)], "wrong"),  # it was only right by chance
        (["9S 7C 3S AH", HAND, RIGHT], "right"),  # a pause in the deal
        ([HAND, RIGHT, "3D 8C QH 7S", HAND_2, RIGHT_2], "right right"),
        ([HAND, RIGHT, ("7C AH 3D 8C", 0.5), HAND_2, RIGHT_2], "right right"),
        ([HAND, RIGHT, BARE, RIGHT_2], "right unread"),
        ([HAND, blurred("3S ? 7C AH"), BARE, HAND_2, RIGHT_2], "unread right"),
        ([HAND, blurred("3S ? 7C AH"), RIGHT], "right"),
        ([HAND, blurred(f"{RIGHT} ? ? ?"), BARE], "unread"),
        ([HAND, RIGHT, BARE, blurred("2C 4D ? ? ? ? ? ?")], "right"),
        ([HAND, row(HAND, [Doubt.UNSURE]), BARE], "unread"),
        ([HAND, row(HAND, [Doubt.COVERED]), BARE], "abandoned"),
        ([HAND, BARE, blurred("? ? ? ?"), BARE, HAND_2, RIGHT_2], "unread right"),
        ([blurred("9S ? 3S AH KD"), HAND, RIGHT], "right"),
        ([blurred("? ? ? ? ?"), HAND, RIGHT], "right"),
        ([blurred("9S ? 3S AH KD"), RIGHT], "unread"),
        ([blurred("9S ? 3S AH KD"), blurred("3S KD ? AH"), HAND_2, RIGHT_2], "unread right"),
        ([HAND, RIGHT, BARE, blurred("? ? ? ? ?"), BARE, blurred("? ? ? ?")], "right unread"),
        ([HAND, RIGHT, blurred("? ? ? ?"), BARE], "right"),
        ([blurred("9S ? 3S AH KD"), blurred("3D 8C ? 7S KS")], "unread unread"),
        (
            [HAND, RIGHT, BARE, "2C 4D", grid(good_grid()), BARE, HAND_2, RIGHT_2],
            "right abandoned right",
        ),
        (["9S 7C 3S AH JK", BARE, HAND_2, RIGHT_2], "unread right"),
    ],
)
def test_how_rounds_end(states, expected):
    assert endings(*states) == expected.split()


def test_a_round_ends_before_the_next_deal_begins():
    first, second = shown(HAND, RIGHT, BARE, "3D", "3D 8C", blurred("3D 8C ? 7S KS"), BARE).rounds
    assert (first.start, first.end) == pytest.approx((0, 6), abs=0.15)
    assert (second.ending, second.start) == ("unread", pytest.approx(7))


def test_hesitations_are_told_apart():
    (line,) = lines((HAND, 4), ("", 5), ("3S", 3.5), RIGHT)
    assert [(moment["kind"], moment["text"]) for moment in line["moments"]] == [
        ("first look", "The hand lay for 3.9 s before the first move."),
        ("pause", "The cards were out of view for 5.1 s."),
        ("pause", "A pause of 3.5 s before 3S moved."),
    ]


def test_two_tries_at_one_hand_are_two_rounds_each_with_its_own_time():
    dealing = [("9S", 0.5), ("9S 7C", 0.5), ("9S 7C 3S", 0.5), ("9S 7C 3S AH", 0.5)]
    found = lines(*dealing, HAND, WRONG, BARE, *dealing, HAND, RIGHT)
    assert [(line["ending"], line["seconds"]) for line in found] == [("wrong", 3), ("right", 3)]


@pytest.mark.parametrize("singly", [False, True])
@pytest.mark.parametrize("between", [[BARE], []], ids=["held up", "piled"])
def test_cards_shown_in_turn_are_graded_in_that_order(singly, between):
    def in_turn(cards):
        return [state for card in cards for state in ((card, 1), *between)]

    states = []
    for hand, laid in [(HAND, WRONG), (HAND_2, RIGHT_2)]:
        states += [*in_turn(hand.split() if singly else [hand]), BARE, *in_turn(laid.split()), BARE]
    found = lines(*states, handling=Handling.IN_TURN)
    assert [(line["ending"], line["row"]) for line in found] == [
        ("wrong", WRONG.split()),
        ("right", RIGHT_2.split()),
    ]
    assert [line["seconds"] for line in found] == [5 + 4 * len(between)] * 2


def test_a_mended_row_keeps_its_slip():
    (line,) = lines(HAND, WRONG, RIGHT)
    assert (line["correct"], line["row"], line["seconds"]) == (True, RIGHT.split(), 6)
    (slip,) = line["slips"]
    assert (slip["row"], slip["signals"], slip["seconds"]) == (WRONG.split(), "7S", 3)


@pytest.mark.parametrize(
    ("states", "words"),
    [
        ([HAND, ("3C KD 7C AH", 0.9)], "3C was not in the hand"),
        ([HAND, LEFT], "lay as they did when 9S was taken away"),
        ([HAND], "ends before the row"),
        ([HAND, BARE], "no row was seen"),
        ([HAND, *RIGHT.split()], "--handling in-turn"),
        ([RIGHT], "its hand was not seen"),
        ([HAND, scattered(RIGHT)], "--seat"),
        ([HAND, row(WRONG, row_doubts=[Doubt.GAP])], "gap"),
        ([HAND, blurred("3S ? 7C AH")], "could not be read"),
    ],
)
def test_a_round_with_no_grade_says_why_and_guesses_nothing(states, words):
    (line,) = lines(*states)
    assert words in line["reason"]
    assert {line[key] for key in ("correct", "signals", "fault", "fix", "row", "seconds")} == {None}


def test_a_page_is_not_told_of_flags():
    (line,) = lines(HAND, scattered(RIGHT), on_page=True)
    assert line["reason"].endswith("is read from, and Mirrored.")


@pytest.mark.parametrize(
    ("states", "words"),
    [
        ([BARE], "No card was seen."),
        ([("2C", 1), "2C 3D"], "2 lay face up"),
        ([f"{HAND} 2C"], "6 lay face up"),
        (["down down"], "backs"),
        ([grid(good_grid().rsplit(" ", 1)[0] + " -")], "not all 16"),
        ([row("", [Doubt.TOO_FAR])], "too far away"),
    ],
)
def test_a_recording_with_no_round_says_why(states, words):
    reviewer = shown(*states)
    assert reviewer.rounds == []
    assert words in reviewer.why_none


@pytest.mark.parametrize("first", [1, 3])
@pytest.mark.parametrize(
    ("second", "ending"),
    [
        ([HAND_2], "abandoned"),
        ([blurred("3D 8C ? 7S KS")], "unread"),
        (["2C 4D 6H JS"], "unread"),
    ],
)
def test_a_base_rotates_through_rounds_with_no_grade(first, second, ending):
    rows = [played(ROTATING, first + later, HAND) for later in (0, 2)]
    states = HAND, rows[0], BARE, *second, BARE, HAND, rows[1]
    assert endings(*states, trick=ROTATING.at_round(first)) == ["right", ending, "right"]


def test_a_row_for_another_round_is_wrong():
    assert endings(HAND, RIGHT, HAND_2, RIGHT_2, trick=ROTATING) == ["right", "wrong"]


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_way_to_play_a_hand_of_a_variant_is_right(variant):
    trick, chance = make_trick(variant), random.Random(1)
    deck, states = chance.sample(DECK, 52), []
    for number in range(8):
        hand = deck[number * 5 :][: trick.hand_size]
        signal = chance.choice(trick.signals) if trick.tosses_coin else None
        layout = chance.choice(trick.with_signal(signal).layouts(hand))
        states += [spell(hand), BARE, spell(layout.row), BARE]
    assert endings(*states, trick=trick) == ["right"] * 8


def test_a_variant_is_graded_by_its_own_rule():
    summed = played(make_trick("sum"), 1, HAND)
    assert endings(HAND, summed, trick=make_trick("sum")) == ["right"]
    assert endings(HAND, summed, trick=CLASSIC) == ["wrong"]


@pytest.mark.parametrize(
    "trick", [*map(make_trick, VARIANTS), ROTATING], ids=[*VARIANTS, "rotating"]
)
def test_in_any_run_of_tables_a_grade_is_of_a_hand_and_a_row_that_were_shown(trick):
    chance, graded = random.Random(0), 0
    for _ in range(40):
        states, hands, rows, hand = [], [], [], chance.sample(DECK[:14], trick.hand_size)
        for _ in range(14):
            if chance.random() < 0.25:
                hand = chance.sample(DECK[:14], trick.hand_size)
            words = [*map(str, chance.sample(hand, chance.choice([0, 2, *[len(hand) - 1] * 3])))]
            words = [*map(str, hand)] if chance.random() < 0.3 else words
            if words and chance.random() < 0.3:
                words[chance.randrange(len(words))] = chance.choice(["?", "down", "KS", "JK"])
            doubted = "?" in words or chance.random() < 0.1
            table = row(" ".join(words), [Doubt.UNSURE] if doubted else [])
            states.append((table, chance.choice([0.4, 1.4, 2.4])))
            if not doubted:
                hands.append(sorted(map(str, table.cards)))
                rows += [words, [word for word in words if word != "down"]]
        rounds = shown(*states, trick=trick).rounds
        assert [found.number for found in rounds] == list(range(1, len(rounds) + 1))
        assert all(one.end <= other.start for one, other in pairwise(rounds))
        for found in rounds:
            line = found.as_json()
            assert (line["correct"] is None) == bool(line["reason"])
            if found.row:
                graded += 1
                assert sorted(line["cards"]) in hands
                assert line["row"] in rows
                assert found.start <= found.dealt <= line["time"] <= found.end
                hidden, numbered = found.row.check.verdict.hidden, trick.at_round(found.number)
                verdict = numbered.check(trick.parse(line["row"]), hidden, found.hand)
                assert verdict.correct == line["correct"]
    assert graded > 10


def test_a_filmed_folding_trick_is_graded_to_its_last_pile():
    good, spoilt = grid(good_grid()), grid(good_grid(reversed_cells=[(1, 2)]))
    piles = [*map(piles_table, folded(dealt(), "top left2 top2 left bottom"))]
    slide = piles_table(slid(dealt(), "top", (0, 2)))
    assert endings(good, *piles, BARE, spoilt, good, *piles) == ["right", "mended"]
    assert endings(good, slide, *piles) == ["mended"]
    assert endings(good, slide) == endings(spoilt, *piles) == ["wrong"]
    (line,) = [found.as_json() for found in shown(good, *piles).rounds]
    assert (line["act"], line["correct"]) == ("folding", True)
    assert line["folding"]["folds"] == ["top", "left2", "top2", "left", "bottom"]
    assert [moment["kind"] for moment in line["moments"]] == ["grid", *5 * ["fold"]]


def test_filmed_folding_tricks_are_stored_once_with_their_first_slip(tmp_path):
    good, spoilt = grid(good_grid()), grid(good_grid(reversed_cells=[(1, 2)]))
    piles = [*map(piles_table, folded(dealt(), "top left2 top2 left bottom"))]
    slide = piles_table(slid(dealt(), "top", (0, 2)))
    tricks = [good, *piles], [spoilt, good, *piles], [good, slide, *piles], [good, piles[0]]
    review = shown(*(table for trick in tricks for table in (*trick, BARE)))
    history, video = History(tmp_path / "history.sqlite"), tmp_path / "film.mp4"
    video.write_bytes(b"film")
    assert is_reliable(review)
    for stored in (Stored.ADDED, Stored.KNOWN):
        assert store(history, video, review.rounds, "classic") == {stored: [1, 2, 3]}
    assert [(row["role"], row["answer"], row["fault"]) for row in history.latest(9)[::-1]] == [
        ("folding", "top left2 top2 left bottom", None),
        ("folding", "", "grid not consistent"),
        ("folding", "top", "pile slid, not turned"),
    ]
