"""`cheney dataset`, with the shipped weights on drawn cards."""

import csv
import errno
import json
import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest

from cheney.demo.scenes import row, scene
from cheney.vision.detect.read import CARDS
from cheney.vision.sources.film import Film
from cheney.vision.sources.shots import Shot
from cheney.yolo import dataset
from tests.commands import cheney

HAND = "3S KD 7C AH 9S"
RECORDING = Path(__file__).resolve().parents[2] / "released" / "recording"


@pytest.fixture
def photos(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("photos").mkdir()
    cv2.imwrite(f"photos/{HAND}.jpg", scene(row(HAND)))
    return Path("photos")


def listing():
    with Path("set/pictures.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def boxes(name):
    return np.loadtxt(next(Path("set/labels").glob(f"*/{name}.txt")))


def test_pictures_are_boxed_marked_and_listed_and_evaluate_scores_the_set(photos):
    cv2.imwrite("photos/IMG_1.jpg", scene(row("2H 4D")))
    cv2.imwrite("photos/5H 6H 7H.jpg", scene(row("5H 6H")))
    (summary,) = cheney("dataset photos -o set --json").lines
    assert [summary[key] for key in ("pictures", "model_labelled", "left_out")] == [2, 1, 1]
    assert len(summary["missing"]) == 45
    listed = {Path(line["source"]).stem: line for line in listing()}
    assert listed["IMG_1"]["name"].startswith("model-labelled")
    assert "its label has 3" in listed["5H 6H 7H"]["doubt"]
    found = boxes(listed[HAND]["name"])
    assert len(found) == 10
    for number, x, y, *_ in found:
        outline = row(HAND)[HAND.split().index(str(CARDS[int(number)]))].outline()
        assert np.hypot(*(np.array(outline)[::2] - (1280 * x, 720 * y)).T).min() < 60
    scored = cheney("evaluate set --json")
    assert (scored.status, scored.lines[0]["photos"], scored.lines[0]["exact"]) == (0, 2, 1)


def test_a_mirrored_photo_is_flipped_back_with_its_boxes(photos):
    cheney("dataset photos -o set")
    plain = boxes("labelled-00001")
    shutil.rmtree("set")
    cv2.imwrite(f"photos/{HAND}.jpg", scene(row(HAND))[:, ::-1])
    assert cheney("dataset photos -o set --mirrored").status == 0
    assert np.allclose(np.sort(boxes("labelled-00001"), 0), np.sort(plain, 0), atol=0.01)
    assert cheney("evaluate set --json").lines[0]["exact"] == 1


def test_the_boxes_of_composed_scenes_lie_on_their_cards(photos, recogniser):
    assert cheney("dataset photos -o set --scenes 4 --json").lines[0]["composed"] == 4
    checked = 0
    for path in Path("set/images").glob("*/composed-*"):
        found = boxes(path.stem)
        for seen in recogniser.see(cv2.imread(str(path))).faces:
            outline = np.float32(seen.outline)
            for _, x, y, *_ in found[found[:, 0] == CARDS.index(seen.card)]:
                assert cv2.pointPolygonTest(outline, (960 * x, 720 * y), True) > -5
                checked += 1
    assert checked >= 15


@pytest.mark.parametrize(
    ("file", "line", "shown"),
    [
        ("labels.jsonl", {"image": "a.avi", "cards": "2H 4D", "time": 3}, ["2H 4D"]),
        ("labels.jsonl", {"image": "a.avi", "cards": HAND}, [HAND]),
        ("clips.jsonl", {"clip": "a.avi", "states": [{"from": 0, "to": 1, "cards": HAND}]}, [HAND]),
        ("notes.md", {}, [HAND, "2H 4D"]),
    ],
)
def test_a_video_gives_its_labelled_moments_or_else_its_settled_states(photos, file, line, shown):
    Path("films").mkdir()
    film = Film(Path("films/a.avi"), 5)
    for start, cards in ((0, HAND), (10, "2H 4D")):
        frame = scene(row(cards))
        for n in range(start, start + 10):
            film.add(Shot(frame, n / 5))
    film.close()
    Path("films", file).write_text(json.dumps(line))
    assert cheney("dataset films -o set").status == 0
    assert [line["shows"] for line in listing() if line["name"]] == shown
    assert {line["labels"] for line in listing()} == {"labelled" if line else "model-labelled"}


def test_the_uncorrected_labels_of_a_recording_are_marked_as_the_models(photos):
    assert cheney("dataset -o set", RECORDING).status == 0
    assert len(listing()) == len(list(RECORDING.glob("images/*")))
    assert {line["labels"] for line in listing()} == {"model-labelled"}


def test_bad_input_gets_one_line_and_leaves_nothing(photos):
    Path("empty").mkdir()
    Path("desk").mkdir()
    cv2.imwrite("desk/a.jpg", scene([]))
    assert cheney("dataset empty -o set").refused("empty")
    assert cheney("dataset nowhere -o set").refused("no such file")
    assert cheney("dataset desk -o set").refused("No picture of a card")
    assert cheney("dataset photos -o set --scenes -1").refused("whole number")
    assert cheney("dataset photos -o desk").refused("there already")
    assert cheney("dataset photos -o desk/a.jpg").refused("there already")
    assert sorted(path.name for path in Path().iterdir()) == ["desk", "empty", "photos"]


def test_a_bad_file_is_reported_and_the_others_are_used(photos):
    Path("photos/2H.jpg").write_bytes(b"\xff\xd8")
    Path("photos/2H 7X 3H.jpg").write_bytes(b"")
    cv2.imwrite("photos/IMG_1.jpg", scene(row("2H 4D")))
    ran = cheney("dataset photos -o set --json")
    assert (ran.status, ran.err.count("cheney: "), ran.lines[0]["pictures"]) == (2, 2, 2)


def test_a_full_disk_gets_one_line_and_leaves_no_half_of_a_set(photos, monkeypatch):
    def full(folder):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(dataset, "write_data_yaml", full)
    assert cheney("dataset photos -o set").refused("no space left")
    assert list(Path().iterdir()) == [photos]
