"""The figures, their intervals, and their agreement with the reference scorer."""

import json
import runpy
from collections import Counter
from pathlib import Path
from random import Random

import pytest

from cheney.evaluate.confusion import pairs
from cheney.evaluate.intervals import Proportion
from cheney.evaluate.labels.label import label_from
from cheney.evaluate.tally import Tally, judge
from cheney.pipeline.lines import describe
from cheney.round import answer
from cheney.tricks.cards import DECK
from cheney.tricks.five_card.convention import PRESETS
from cheney.tricks.five_card.variants import make_trick
from cheney.tricks.notation import parse_cards
from cheney.vision.table import Doubt
from tests.builders import good_grid, grid, row, scattered

ROW, HAND = "3S KD 7C AH", "3S 9S AH 7C KD"


def tally(cards, table, **fields):
    return judge(label_from(Path("a.jpg"), {"cards": cards, **fields}), table, answer(table))


@pytest.mark.parametrize(
    ("cards", "fields", "table", "miss", "tricks"),
    [
        (ROW, {"order": True}, row(ROW), None, 1),
        (HAND, {}, scattered(HAND), None, 1),
        (HAND, {}, row(ROW), "wrong answer", 1),
        (ROW, {"order": True}, row("AH 7C KD 3S"), "wrong answer", 1),
        (ROW, {}, row("AH 7C KD 3S"), None, 0),
        (ROW, {"layout": "grid"}, row("AH 7C KD 3S"), "wrong answer", 0),
        (f"{ROW} JK", {}, row(ROW), "wrong answer", 0),
        (ROW, {"order": True}, row(ROW, doubts=[Doubt.UNSURE]), "declined", 1),
        (ROW, {"order": True}, row("3S KD 7C ?"), "misread", 1),
        ("", {}, row("AS"), "misread", 0),
        ("AS", {"backs": 2}, row("AS down"), "backs miscounted", 0),
        ("3S 4S 5H 6H", {"order": True}, row("3S 4S 5H 6H"), None, 0),
        (good_grid(), {"layout": "folding"}, grid(good_grid()), None, 0),
        (good_grid(1), {"layout": "folding"}, grid(good_grid()), "wrong answer", 0),
    ],
)
def test_what_counts_as_what(cards, fields, table, miss, tricks):
    judged = tally(cards, table, **fields)
    assert (judged.miss, judged.right.whole) == (miss, tricks)


def test_the_figures():
    total = tally(HAND, row("3S KD 7C 8H")) + tally(ROW, row(f"{ROW} down"), order=True, backs=1)
    assert total.figures() == {
        "photos": 2,
        "recall": 0.7778,
        "precision": 0.875,
        "exact": 0.5,
        "tricks": 2,
        "right": 0.5,
        "wrong": 1,
        "backs": 1,
    }
    assert Tally().figures()["recall"] is None


def test_an_answer_is_judged_in_its_own_convention():
    trick, table = make_trick(convention=PRESETS["suit-first"]), scattered(HAND)
    label = label_from(Path("a.jpg"), {"cards": HAND})
    assert judge(label, table, answer(table, trick), trick).right.value == 1


def test_whole_photos_get_wilsons_interval():
    assert Proportion.of_photos(81, 263).interval() == (0.2553, 0.3662)
    assert Proportion.of_photos(0, 20).interval() == (0, 0.1611)
    assert Proportion.of_photos(20, 20).interval() == (0.8389, 1)
    assert Proportion().interval() is None


def test_cards_that_are_lost_together_count_as_one_trial():
    photos = [Proportion.of_one_photo(5, 5)] * 18 + [Proportion.of_one_photo(0, 5)] * 2
    assert sum(photos, Proportion()).interval() == Proportion.of_photos(18, 20).interval()
    spread = [Proportion.of_one_photo(5, 5)] * 10 + [Proportion.of_one_photo(4, 5)] * 10
    assert sum(spread, Proportion()).interval() == Proportion.of_photos(90, 100).interval()


@pytest.mark.parametrize(
    ("there", "read", "expected"),
    [
        ("6H KC AS", "KS AS 9H", "AS>AS KC>KS 6H>9H"),
        ("AS", "4D", "AS>4D"),
        ("AS 2S", "4D", "AS>None 2S>None None>4D"),
    ],
)
def test_which_card_was_taken_for_which(there, read, expected):
    found = pairs(parse_cards(there), parse_cards(read))
    assert " ".join(f"{one}>{other}" for one, other in found) == expected


def misreading(chance, cards):
    """The cards as a poor recogniser might report them."""
    spare = [name for name in map(str, DECK) if name not in cards]
    chance.shuffle(spare)
    read = [spare.pop() if spare and chance.random() < 0.05 else card for card in cards]
    read = [card for card in read if chance.random() > 0.07] + spare[: chance.random() < 0.1]
    read = read[::-1] if chance.random() < 0.2 else read
    lay = chance.choice([row, row, row, scattered])
    return lay(" ".join(read + ["down"] * chance.choice([0, 0, 1, 2])))


def test_every_judgement_agrees_with_the_reference_scorer(photos):
    reference = runpy.run_path(str(photos.parent / "score.py"))
    chance, ours, theirs = Random(7), Tally(), Counter()
    for index in sorted(photos.rglob("labels.jsonl")):
        for fields in map(json.loads, index.read_text().splitlines()):
            table = misreading(chance, fields["cards"])
            outcome = answer(table)
            one = judge(label_from(Path(), fields), table, outcome)
            other = reference["judge"](fields, describe(table) | {"answer": outcome.as_json()})
            assert one.figures() == reference["figures"](other), fields
            ours += one
            theirs.update(other)
    assert ours.figures() == reference["figures"](theirs)
    assert ours.wrong > 20 and 0 < ours.right.value < 1 and 0 < ours.backs.value < 1
