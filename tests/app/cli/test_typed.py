import re
from xml.etree import ElementTree

import pytest

from tests.builders import good_grid, turned_grid
from tests.commands import cheney


@pytest.mark.parametrize(
    "line",
    [
        "hide 3S 9S AH 7C KD --json",
        "hide --json '3♠️, 9s, ♥A, 7 of clubs, Kd'",
        "hide three of spades 9S --json AH, 7C KD",
    ],
)
def test_hide(line):
    ran = cheney(line)
    assert ran.status == 0
    assert ran.lines == [{"act": "assistant", "hide": "9S", "show": ["3S", "KD", "7C", "AH"]}]


def test_reveal():
    assert cheney("reveal 3S KD 7C AH --json").lines == [{"act": "magician", "hidden": "9S"}]
    ran = cheney("reveal 3S 4S 5S 6S --json")
    assert (ran.status, ran.lines[0]["hidden"]) == (1, None)
    assert "4S, which is shown" in ran.lines[0]["reason"]


def test_check():
    wrong = cheney("check --hidden 9S 3S 7C KD AH --json")
    expected = {"correct": False, "signals": "7S", "fix": ["3S", "KD", "7C", "AH"]}
    assert wrong.status == 1
    assert wrong.lines[0].items() >= expected.items()
    right = cheney("check --hidden 9S 3S KD 7C AH --json")
    assert (right.status, right.lines[0]["correct"]) == (0, True)


def test_numbers_stay_numbers_and_explanations_join_the_json():
    (line,) = cheney("hide --variant sum 23,27,59,87,93 --json --explain").lines
    assert (line["hide"], line["show"]) == (93, [59, 87, 27, 23])
    assert "is order 17" in line["explanation"][-1]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("hide 3S 9S AH 7C 3s", "3S is given twice"),
        ("hide 3S 9S AH 7C 1D", "'1D' is not a card"),
        ("reveal 3S KD 7C", "has 4 cards, not 3"),
        ("reveal 3S KD 7C down", "no face-down cards"),
        ("reveal 3S KD 7C JK", "no joker"),
        ("check --hidden 3S 3S KD 7C AH", "3S is given twice"),
        ("check --hidden down 3S KD 7C AH", "Name the card"),
        ("check --hidden 9S --hand '2C 3C 4C 5C 6C' 3S KD 7C AH", "must hold"),
        ("check --variant sum --hidden 9S 1 2 3 4", "mixed"),
        ("check --variant sum --hidden 200 1 2 3 4", "200 is outside"),
        ("fold --page notes.txt", ".html"),
    ],
)
def test_bad_input(line, words):
    assert cheney(line).refused(words)


def test_a_seed_repeats_a_fold_and_any_group_shows():
    (line,) = cheney("fold --json --group 'KC KD 2H'").lines
    assert sorted(line["showing"]) == ["2H", "KC", "KD"]
    assert cheney(f"fold --json --group 'KC KD 2H' --seed {line['seed']}").lines == [line]


def test_fold_asks_again_after_a_slip():
    typing = "flip\nwhat\n" + "as is\n" * 7 + "top2\nbottom\ntop\ntop left\n" + "left\n" * 3
    ran = cheney("fold --ask --json", typing=typing)
    assert ran.lines[0]["pairs"] == ["flip"] + ["as-is"] * 7
    assert ran.lines[0]["folds"] == ["top2", "bottom", "left", "left", "left"]
    assert ran.err.count("cheney:") == 3
    assert cheney("fold --ask", typing="flip\n").status == 2


def test_the_page_has_a_picture_for_each_step(tmp_path):
    assert cheney("fold --page", tmp_path / "why.html").status == 0
    page = (tmp_path / "why.html").read_text(encoding="utf-8")
    pictures = [ElementTree.fromstring(svg) for svg in re.findall("<svg.*?</svg>", page, re.S)]
    assert [len(picture.findall("{*}g")) for picture in pictures] == [16] * 7


def test_typed_grids():
    assert cheney(f"fold --check {good_grid()}").status == 0
    pictures = (text(reversed_cells=[(1, 1)]) for text in (good_grid, turned_grid))
    ran = cheney("fold --json --check", *pictures)
    assert (ran.status, ran.lines[0]["repair"]) == (1, [[1, 2]])
    assert cheney("fold --check 'AS down'").refused("16 cells, not 2")


@pytest.mark.parametrize(
    "line", ["hide 3S 9S AH 7C KD", "reveal 3S KD 7C AH", "check --hidden 9S 3S KD 7C AH"]
)
def test_text_names_the_default_convention_when_it_is_used(line):
    assert cheney(line).out.endswith("\nConvention: rank-first, the default.\n")
    cheney("convention default king-low")
    assert "king-low" in cheney(line).out
    assert "Convention" not in cheney(f"{line} --convention mit").out
    assert "Convention" not in cheney(f"{line} --variant sum").out
