"""`cheney evaluate` says what to change."""

import re

import cv2
import numpy as np
import pytest

from cheney.demo import scenes
from cheney.evaluate.advice import Remedies, causes
from cheney.evaluate.labels import Label
from cheney.evaluate.readings import Prediction
from cheney.evaluate.tally import judge
from cheney.round import answer
from cheney.tricks.notation import parse_cards
from cheney.vision.table import Doubt, Sighting, Table, View
from tests.commands import cheney

ROW = "3S KD 7C AH"
PLACED = scenes.row(ROW)
FRAME = scenes.scene(PLACED)


@pytest.mark.parametrize(("turns", "flip"), [(1, 1), (2, 1), (3, 1), (0, -1), (1, -1), (2, -1)])
def test_the_flags_that_are_advised_cure_a_turned_or_mirrored_picture(tmp_path, turns, flip):
    cv2.imwrite(str(tmp_path / f"{ROW}.png"), np.rot90(FRAME, turns)[:, ::flip])
    (before,) = cheney("evaluate --json", tmp_path).lines
    assert before["right"] == 0
    flags = [re.match(r"Use (--seat \w+|--mirrored)", c["advice"])[1] for c in before["changes"]]
    (after,) = cheney(f"evaluate --json {' '.join(flags)}", tmp_path).lines
    assert (after["right"], after["changes"]) == (1, [])


def test_the_terminal_and_the_report_lead_with_the_change(tmp_path):
    cv2.imwrite(str(tmp_path / f"{ROW}.png"), FRAME[::-1, ::-1])
    ran = cheney("evaluate", tmp_path, "--report", tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text("utf-8")
    assert ran.out.index("1. Use --seat top") < ran.out.index("recall")
    assert page.index("Use --seat top") < page.index("recall")


def seen(read=ROW, frame=FRAME, scale=1, doubts=()):
    """The drawn row, as if these cards had been read in it."""
    faces = []
    for card, placed in zip(parse_cards(read), PLACED, strict=False):
        outline = tuple((x * scale, y * scale) for x, y in placed.outline())
        faces.append(Sighting(card, 0.9, outline, outline[0]))
    table = Table(tuple(faces), doubts, tuple(faces) or None)
    return Prediction(cv2.resize(frame, None, fx=scale, fy=scale), View(), table, answer(table))


LABEL = Label("a.jpg", parse_cards(ROW), order=True)
MISREAD = "3S KD 7C 8H"


@pytest.mark.parametrize(
    ("picture", "cause", "words"),
    [
        ({"read": MISREAD, "scale": 0.2}, "small cards", "Move the camera closer"),
        ({"read": ""}, "small cards", "Move the camera closer"),
        ({"read": "", "doubts": (Doubt.TOO_FAR,)}, "small cards", "Move the camera closer"),
        ({"scale": 0.2, "doubts": (Doubt.TOO_LOW,)}, "low camera", "Raise it"),
        ({"read": MISREAD, "frame": FRAME // 8}, "light", "lamp"),
        ({"read": MISREAD, "frame": cv2.GaussianBlur(FRAME, (0, 0), 5)}, "focus", "focus"),
        ({"read": MISREAD}, "deck", "cheney learn"),
        ({"read": "3S KD 7C"}, "layout", "corner"),
    ],
)
def test_the_cause_of_a_miss(picture, cause, words):
    (advice,) = causes(LABEL, seen(**picture))
    assert advice.cause == cause and words in advice.for_terminal
    assert "cheney learn" not in advice.for_page


def test_one_wrong_answer_outweighs_many_misses():
    changes = Remedies()
    for each in [seen("")] * 5 + [seen("3S KD 7C")] * 6 + [seen(MISREAD), seen()]:
        changes.add(LABEL, each, judge(LABEL, each.table, each.outcome), "a.jpg")
    assert [
        (change.advice.cause, change.harm, len(change.examples)) for change in changes.ranked()
    ] == [
        ("deck", "1 wrong answer", 1),
        ("layout", "6 misses", 3),
        ("small cards", "5 misses", 3),
    ]
