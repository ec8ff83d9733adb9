"""`cheney review` on recordings, with the real recogniser."""

import random
import shutil
from pathlib import Path

import cv2
import pytest

from benchmarks.review import hands_and_rows
from cheney.demo.scenes import scene
from cheney.tricks.five_card.variants import make_trick
from cheney.tricks.notation import spell
from cheney.vision.sources.videos import Video
from tests.app.review.scripts import HAND, HAND_2, RIGHT, RIGHT_2, WRONG
from tests.commands import cheney
from tests.conftest import material


@pytest.fixture(scope="module")
def short(record):
    return record((HAND, 1), (WRONG, 2.5), (RIGHT, 1), (HAND_2, 1), (RIGHT_2, 1))


def counted(flags=""):
    (stats,) = cheney(f"stats --json {flags}").lines
    return stats["rounds"], stats["correct"]


def test_ten_rounds_with_hard_cuts_and_three_faults(record):
    rounds = hands_and_rows(random.Random(5))
    video = record(*((cards, 1.5) for hand, row, _ in rounds for cards in (hand, row)))
    ran = cheney("review --json --guest", video)
    assert (ran.status, ran.err, len(ran.lines)) == (0, "", 10)
    assert [line["correct"] for line in ran.lines].count(False) == 3
    for number, (line, (hand, row, correct)) in enumerate(zip(ran.lines, rounds, strict=True)):
        (hidden,) = set(hand) - set(row)
        assert (
            cheney(f"check --json --hidden {hidden} {spell(row)}").lines[0].items() <= line.items()
        )
        assert (line["round"], line["correct"]) == (number + 1, correct)
        assert (line["cards"], line["row"]) == (spell(hand).split(), spell(row).split())
        assert (line["time"], line["seconds"]) == pytest.approx((3 * number + 1.5, 1.5), abs=0.35)
    assert counted() == (0, 0)


def test_the_text_coaches_and_a_recording_counts_once(short, tmp_path):
    ran = cheney("review --learner 'Ann Lee' --overlay", tmp_path / "out", short)
    assert f"Round 1 at 0:00: hand {HAND}, row {RIGHT}, in 3.5 s\n  Mended" in ran.out
    assert "1 right and 1 mended." in ran.out
    assert "cheney rehearse --drill hml --learner 'Ann Lee'\n" in ran.out
    assert ran.out.count("cheney rehearse --drill") == 2
    assert len(list(Video(tmp_path / "out/rehearsal.overlay.mp4").shots())) == 65
    renamed = shutil.copy(short, tmp_path / "copy.mp4")
    assert "has these already" in cheney("review --learner 'Ann Lee'", renamed).out
    assert (counted("--learner 'Ann Lee'"), counted()) == ((2, 1), (0, 0))


def test_the_wrong_seat_is_named_and_kept_out_of_the_history(record):
    ran = cheney(
        "review --json --seat top", record(*((c, 1) for c in (HAND, RIGHT, HAND_2, RIGHT_2)))
    )
    assert ([line["correct"] for line in ran.lines], counted()) == ([False, False], (0, 0))
    assert "--seat" in ran.err


def test_a_video_with_no_round_says_why(record, tmp_path):
    ran = cheney("review --json --report", tmp_path / "page.html", record(("2C 9D", 1)))
    assert (ran.status, ran.out) == (0, "")
    assert "no round was found" in ran.err
    assert "2 lay face up" in ran.err
    assert "2 lay face up" in (tmp_path / "page.html").read_text("utf-8")


def test_bad_input_is_refused_and_nothing_is_lost(short, tmp_path):
    picture, broken, before = tmp_path / "a.jpg", tmp_path / "b.mp4", short.read_bytes()
    cv2.imwrite(str(picture), scene([]))
    broken.write_text("no video")
    assert cheney("review", picture).refused("not a video")
    assert cheney("review", tmp_path).refused("not a video")
    assert cheney("review", broken).refused("damaged")
    assert cheney("review", tmp_path / "missing.mp4").refused("Check the name")
    assert cheney("review --report", short, short).refused("review.html")
    assert cheney("review --report", tmp_path, short).refused("review.html")
    assert cheney("review --report", picture / "page.html", short).refused("Choose another folder")
    assert short.read_bytes() == before


def test_a_report_replaces_only_an_earlier_review(record, tmp_path):
    video, report = record(("2C", 0.3)), tmp_path / "review.html"
    for name, text in {"notes.html": "<title>My notes</title>", "labels.csv": "file,cards"}.items():
        (tmp_path / name).write_text(text)
        assert cheney("review --report", tmp_path / name, video).refused("cannot be replaced")
        assert (tmp_path / name).read_text() == text
    assert [cheney("review --report", report, video).status for _ in range(2)] == [0, 0]


def test_another_convention_leaves_the_stored_grade_and_says_so(record):
    video = record((HAND, 1), (RIGHT, 1))
    cheney("review", video)
    ran = cheney("review --convention suit-first", video)
    assert "Wrong" in ran.out
    assert "has these already" not in ran.out
    assert "another convention" in ran.err
    assert counted() == (1, 1)


def test_a_recording_is_reviewed_from_the_seat_that_it_stored():
    video = Path(__file__).parents[2] / "released/recording/video.avi"
    (line,) = cheney("review --json", video).lines
    assert (line["row"], line["correct"]) == (RIGHT.split(), True)


@pytest.mark.parametrize(
    ("name", "flags", "expected"),
    [
        ("same-hand-again.mp4", "", [("wrong", 6.3), ("right", 6.3)]),
        ("one-by-one.mp4", "--handling in-turn", [("right", 10.1)]),
    ],
)
def test_the_shared_clips(name, flags, expected):
    lines = cheney(f"review --json {flags}", material("cases") / name).lines
    assert [(line["ending"], line["seconds"]) for line in lines] == [
        (ending, pytest.approx(seconds, abs=0.5)) for ending, seconds in expected
    ]


@pytest.mark.parametrize("variant", ["ups-and-downs", "four-glory"])
def test_rows_with_backs_are_graded(record, variant):
    trick = make_trick(variant)
    hands = [trick.parse(hand)[: trick.hand_size] for hand in (HAND, HAND_2)]
    rows = [spell(trick.hide(hand).row) for hand in hands]
    assert any("down" in row for row in rows)
    video = record((hands[0], 1), (rows[0], 1.5), (hands[1], 1), (rows[1], 1.5))
    ran = cheney(f"review --json --variant {variant}", video)
    assert [(line["row"], line["correct"]) for line in ran.lines] == [
        (r.split(), True) for r in rows
    ]


def test_a_row_with_a_stranger_gets_no_grade_and_names_no_card(record):
    (line,) = cheney("review --json", record((HAND, 1), ("3C KD 7C AH", 1.5))).lines
    assert (line["correct"], line["signals"], line["ending"]) == (None, None, "unread")
    assert "3C was not in the hand" in line["reason"]
