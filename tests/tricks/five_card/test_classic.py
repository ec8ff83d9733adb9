import json
from itertools import combinations, permutations
from random import Random

import pytest

import cheney
from cheney.tricks.cards import DECK
from cheney.tricks.errors import ImpossibleRowError, TrickError
from cheney.tricks.five_card.convention import PRESETS, Convention
from cheney.tricks.five_card.variants import CLASSIC, make_trick
from cheney.tricks.notation import parse_cards, spell
from cheney.tricks.results import Fault
from tests.conftest import material
from tests.tricks.conventions import random_convention


@pytest.mark.parametrize(
    ("name", "row", "hidden", "round"),
    [
        ("rank-first", "3S KD 7C AH", "9S", 1),
        ("suit-first", "3S 7C AH KD", "9S", 1),
        ("rotating", "QS 7D JC KH", "10D", 2),
        ("rotating", "QS 7D JC KH", "10D", 6),
        ("king-low", "8C 5S 3H 9D", "KC", 1),
        ("ace-high", "KH AD QS AH", "3H", 1),
        ("kleber", "7S QH 8C 3D", "KS", 1),
        ("MIT", "10H QS JD 9D", "3H", 1),
    ],
)
def test_presets(name, row, hidden, round):
    assert str(cheney.reveal(row, convention=name, round=round).hidden) == hidden


def test_published_examples():
    vectors = json.loads(material("vectors.json").read_text())
    assert vectors
    for vector in vectors:
        settings = vector["convention"]
        rules = {
            "variant": vector["variant"],
            "deck_size": settings.pop("deck", None),
            "convention": Convention(**settings),
            "round": vector.get("round", 1),
        }
        reading = cheney.reveal(vector["row"], **rules)
        assert (reading.as_json()["hidden"], reading.signal) == (
            vector["hidden"],
            vector.get("coin"),
        )
        trick = make_trick(signal=reading.signal, **rules)
        rows = [layout.as_json()["show"] for layout in trick.layouts(trick.parse(vector["hand"]))]
        assert vector["row"] in rows


def test_the_shortest_distance_wins_then_the_lowest_base():
    assert str(cheney.hide("2C 8C 5D 7D AH").hidden) == "7D"
    assert str(cheney.hide("9C 10C 3D 4D AH").hidden) == "4D"
    suit_first = Convention(sort="suit-first")
    assert str(cheney.hide("9C 10C 3D 4D AH", convention=suit_first).hidden) == "10C"


def test_counting_down_and_the_sum_base():
    assert str(cheney.reveal("3S KD 7C AH", convention=Convention(count="down")).hidden) == "10S"
    by_sum = Convention(base="sum")
    assert cheney.reveal("KD 7C AH 3S", convention=by_sum).base_slot == 4  # 24
    assert cheney.reveal("KD 7C 3H 3S", convention=by_sum).base_slot == 2  # 26


def test_the_valid_layouts_are_exactly_the_rows_that_decode_in_any_convention():
    random = Random(1)
    for _ in range(60):
        trick = make_trick("classic", random_convention(random), random.randint(1, 9))
        hand = random.sample(DECK, 5)
        decoding = set()
        for *row, hidden in permutations(hand):
            try:
                if trick.reveal(row).hidden == hidden:
                    decoding.add(tuple(row))
            except ImpossibleRowError:
                continue
        layouts = trick.layouts(hand)
        assert {layout.row for layout in layouts} == decoding
        assert len(layouts) == sum(a.suit is b.suit for a, b in combinations(hand, 2))
        assert trick.hide(hand[::-1]) == layouts[0]


@pytest.mark.parametrize(
    ("row", "hidden", "fault", "signals", "remedy"),
    [
        ("3S KD 7C 9S", "AH", Fault.NO_PARTNER, "8S", "Swap 9S and AH. That hides 9S."),
        ("KD 3S 7C AH", "9S", Fault.WRONG_BASE, "4D", "Swap KD and 3S."),
        ("9S KD 7C AH", "3S", Fault.WRONG_ONE_HIDDEN, "2S", "Swap 9S and 3S. That hides 9S."),
        ("3S KD AH 7C", "9S", Fault.OFF_BY_ONE, "8S", "Swap AH and 7C."),
        ("3S 7C KD AH", "9S", Fault.WRONG_PATTERN, "7S", "Swap 7C and KD."),
        ("3S 4S 5H 6H", "KC", Fault.NO_PARTNER, None, None),
    ],
)
def test_faults(row, hidden, fault, signals, remedy):
    verdict = cheney.check(row, hidden)
    assert (verdict.correct, verdict.fault) == (False, fault)
    assert verdict.as_json()["signals"] == signals
    assert remedy in (None, verdict.remedy)


def test_any_valid_row_is_right():
    for layout in CLASSIC.layouts(parse_cards("2C 8C 5D 7D QD")):
        verdict = CLASSIC.check(layout.row, layout.hidden)
        assert (verdict.correct, verdict.fix, verdict.signals) == (True, None, layout.hidden)


@pytest.mark.parametrize(
    ("laid_by", "hand", "hint"),
    [
        (Convention(sort="suit-first"), "3S 9S AH 7C KD", "wrong sort"),
        (Convention(suits="CHDS"), "3S 9S 7H 7C 7D", "wrong suit order"),
        (Convention(ace="high"), "3S 9S AH 7C KD", "is right if you rank the cards 2 ... K, A"),
        (Convention(base=3), "3S 9S AH 7C KD", "if you start from slot 3"),
        (Convention(count="down"), "3S 9S AH 7C KD", "the row is right if you count down"),
    ],
)
def test_a_changed_setting_is_offered_as_a_possibility(laid_by, hand, hint):
    layout = cheney.hide(hand, convention=laid_by)
    assert any(hint in line for line in cheney.check(layout.row, layout.hidden).possibilities)


def test_a_reversed_row_is_offered_and_nothing_that_does_not_decode():
    assert "reversed row" in cheney.check("AH 7C KD 3S", "9S").possibilities[0]
    assert cheney.check("3S KD 7C 9S", "AH").possibilities == ()


def test_the_fix_is_the_first_valid_layout_that_a_search_by_swaps_reaches():
    random = Random(2)
    for _ in range(100):
        lying = random.sample(DECK, 5)
        verdict = CLASSIC.check(lying[:4], lying[4])
        valid = [(*layout.cards, layout.hidden) for layout in CLASSIC.layouts(lying)]
        reached, depth = {tuple(lying)}, 0
        while not (found := [order for order in valid if order in reached]):
            reached = {swapped(o, a, b) for o in reached for a, b in combinations(lying, 2)}
            depth += 1
        assert len(verdict.swaps) == depth
        for a, b in verdict.swaps:
            lying = swapped(lying, a, b)
        assert tuple(lying) == found[0]
        assert verdict.correct or verdict.fix.cards == found[0][:4]


def swapped(order, a, b):
    return tuple({a: b, b: a}.get(card, card) for card in order)


@pytest.mark.parametrize(
    ("hand", "message"),
    [
        ("3S 9S AH 7C", "has 5 cards, not 4"),
        ("3S 9S AH 7C JK", "no joker"),
        ("3S down", "face-down"),
    ],
)
def test_a_hand_that_cannot_be_played(hand, message):
    with pytest.raises(TrickError, match=message):
        cheney.hide(hand)


def test_a_card_without_a_row_cannot_be_asked_for():
    with pytest.raises(TrickError, match=r"3S cannot be hidden .* Hide 9S"):
        cheney.hide("3S 9S AH 7C KD", hidden="3S")


def test_the_two_common_presets_lay_one_hand_differently():
    hand = parse_cards("3S 9S AH 7C KD")
    rows = [spell(make_trick(convention=PRESETS[n]).hide(hand).row) for n in list(PRESETS)[:2]]
    assert rows == ["3S KD 7C AH", "3S 7C AH KD"]
