"""Every public function names an argument of the wrong kind."""

import inspect
from itertools import count
from pathlib import Path

import numpy as np
import pytest

import cheney
from cheney.api.arguments import CameraRules, Rules, WatchRules

HAND, ROW = "3S 9S AH 7C KD", "3S KD 7C AH"
GRID = "down down 4C down, down down AC 4H, 10H down down down, down 3D AH 8H"
FRAME = np.zeros((8, 8, 3), np.uint8)
PICTURE = Path(__file__).parents[2] / "vision/sources/samples/upright.heic"
CALLS = {
    "hide": ({"hand": HAND}, Rules),
    "explain_hide": ({"hand": HAND}, Rules),
    "reveal": ({"row": ROW}, Rules),
    "explain_reveal": ({"row": ROW}, Rules),
    "check": ({"row": ROW, "hidden": "9S"}, Rules),
    "find_convention": ({"examples": [f"{ROW} = 9S"]}, None),
    "fold": ({}, None),
    "check_grid": ({"first": GRID}, None),
    "parse_cards": ({"typed": ROW}, None),
    "read_picture": ({"path": PICTURE}, CameraRules),
    "read_frame": ({"frame": FRAME}, CameraRules),
    "watch": ({"source": PICTURE}, WatchRules),
    "draw_overlay": (
        {"frame": FRAME, "result": {"cards": [], "answer": None, "reason": "No cards."}},
        None,
    ),
}
NEVER = [object(), print, 2j, count()]
SOMETIMES = [
    *(None, True, -1, 10**30, 2.5, float("nan"), float("inf"), "", "x", "a\0.b", "\ud800.b", b"3S"),
    *([], [None], [[]], [1.5], {}, {"cards": [{}]}, set(), Path("x"), FRAME, FRAME[0], FRAME / 2),
]


def names_of(function):
    rules = CALLS[function][1]
    own = set(inspect.signature(getattr(cheney, function)).parameters) - {"rules"}
    return sorted(own | set(rules.__annotations__ if rules else ()))


def call(function, **changes):
    return getattr(cheney, function)(**CALLS[function][0] | changes)


def test_every_public_function_is_tried():
    assert set(CALLS) == {n for n in cheney.__all__ if inspect.isfunction(getattr(cheney, n))}


@pytest.mark.parametrize("function", CALLS)
def test_an_argument_of_the_wrong_kind_is_named(function):
    call(function)
    for name in names_of(function):
        for value in NEVER:
            with pytest.raises(TypeError, match=f"^{name} must be"):
                call(function, **{name: value})
    with pytest.raises(TypeError, match=rf"^{function}\(\) has no argument 'colour'"):
        call(function, colour="red")


@pytest.mark.parametrize("function", CALLS)
def test_an_odd_value_works_or_gets_one_clear_line(function, monkeypatch):
    def no_camera(name):
        raise cheney.CheneyError("There is no such source.")

    monkeypatch.setattr("cheney.api.reading.open_source", no_camera)
    for name in names_of(function):
        for value in SOMETIMES:
            try:
                call(function, **{name: value})
            except cheney.CheneyError as error:
                assert "\n" not in str(error), (name, value)


@pytest.mark.parametrize("kind", [set, frozenset])
@pytest.mark.parametrize(
    ("function", "name"),
    [
        *((function, "row") for function in ("reveal", "explain_reveal", "check")),
        ("check_grid", "first"),
        ("check_grid", "second"),
        ("fold", "pile"),
    ],
)
def test_a_set_is_refused_where_order_matters(function, name, kind):
    with pytest.raises(cheney.CheneyError, match=f"^{name} must be cards in order.*set"):
        call(function, **{name: kind(ROW.split())})


def test_loose_arguments_that_have_one_meaning_are_taken():
    assert str(cheney.hide(set(HAND.split()), hidden=["9S"], convention=None).hidden) == "9S"
    assert str(cheney.reveal(iter(ROW.split()), round=2.0).hidden) == "9S"
    assert str(cheney.reveal(dict.fromkeys(ROW.split()).keys(), round=np.int8(1)).hidden) == "9S"
    assert cheney.hide(np.array([23, 27, 59, 87, 93]), variant="sum").hidden == 93
    assert cheney.reveal(ROW, variant="spectator-chooses", signal=0).signal == "0"
    assert set(map(str, cheney.fold(seed="a", group={"KH", "QH"}).showing)) == {"KH", "QH"}


@pytest.mark.parametrize(
    ("make", "name"),
    [
        (lambda: cheney.Card("A", cheney.Suit.CLUBS), "rank"),
        (lambda: cheney.Card(14, cheney.Suit.CLUBS), "rank"),
        (lambda: cheney.Card(cheney.Rank.ACE, "C"), "suit"),
        (lambda: cheney.Convention(table={"LMH", "LHM", "MLH", "MHL", "HLM", "HML"}), "table"),
        (lambda: cheney.Convention(base={1, 2}), "base"),
        (lambda: cheney.Convention(suits=None), "suits"),
    ],
)
def test_a_card_or_a_convention_names_its_wrong_part(make, name):
    with pytest.raises(cheney.CheneyError, match=f"^{name} must be"):
        make()
