"""What version 0.1.0 stored opens whole.

That version's own commands wrote every file under `released/`, from drawn cards, and
`rounds.csv` is its export of the history there. Never write them again with a later version.
"""

import csv
import io
import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest

from cheney.demo import scenes
from cheney.storage.conventions import load_convention
from cheney.storage.seating import recall
from cheney.tricks.five_card.convention import Convention
from cheney.vision.table import Seat, View
from tests.calibrating import remember
from tests.commands import cheney

RELEASED = Path(__file__).parent / "released"
HAND, ROW = "3S 9S AH 7C KD", "3S KD 7C AH"


@pytest.fixture(autouse=True)
def released_home(home):
    shutil.copytree(RELEASED / "home", home, dirs_exist_ok=True)


def test_settings_keep_the_default_and_each_calibration_through_a_change():
    remember("camera 2", View(Seat.RIGHT))
    assert recall("FaceTime HD Camera") == View(Seat.TOP, mirrored=True)
    assert recall("camera 1") == View(Seat.LEFT, mirrored=False)
    assert cheney("convention default --json").lines == [{"default": "anna"}]


def test_a_convention_keeps_every_setting():
    table = ("HML", "HLM", "MHL", "MLH", "LHM", "LMH")
    assert load_convention() == Convention("suit-first", "DHCS", "high", table, (2, 4), "down")
    assert cheney("reveal --round 2 5S 9H KD 2C --json").lines[0]["hidden"] == "AC"


def test_the_history_keeps_every_round_and_the_schedule():
    then = list(csv.DictReader(io.StringIO((RELEASED / "rounds.csv").read_text())))
    now = csv.DictReader(io.StringIO(cheney("stats --csv").out))
    assert [{column: row[column] for column in then[0]} for row in now] == then
    (stats,) = cheney("stats --json").lines
    assert (stats["rounds"], stats["correct"], stats["struck"]) == (6, 4, 1)
    due = {skill["skill"]: skill["due_in_days"] for skill in stats["skills"]}
    scheduled = {skill for skill, days in due.items() if days is not None}
    assert scheduled == {"pair", "LMH", "LHM", "MLH", "MHL"}


def test_the_history_takes_more_rounds():
    cheney("rehearse --typed --role magician --rounds 1 --seed 2 --json", typing="AS\n")
    assert cheney("stats --json").lines[0]["rounds"] == 7


def test_a_learned_deck_reads_cards_and_keeps_its_samples(home, tmp_path):
    cv2.imwrite(str(tmp_path / "hand.png"), scenes.scene(scenes.row(HAND)))
    (line,) = cheney("read --json --deck drawn", tmp_path / "hand.png").lines
    assert [seen["card"] for seen in line["cards"]] == HAND.split()
    deck = "decks/drawn.npz"
    with np.load(RELEASED / "home" / deck) as then, np.load(home / deck) as now:
        assert all(np.array_equal(then[key], now[key]) for key in ("patches", "cards", "views"))


@pytest.mark.parametrize("flags", ["", "--replay"])
def test_a_recording_is_scored_from_the_seat_that_it_was_made_in(flags):
    ran = cheney(f"evaluate --json --convention rank-first {flags}", RELEASED / "recording")
    (figures,) = ran.lines
    assert (ran.status, figures["photos"], figures["right"], figures["wrong"]) == (0, 2, 1, 0)


def test_a_recordings_video_is_read():
    ran = cheney("read --json --seat top", RELEASED / "recording/video.avi")
    seen = [" ".join(card["card"] for card in line["cards"]) for line in ran.lines]
    assert (ran.status, seen[0], seen[-1]) == (0, HAND, ROW)
