"""`cheney read` with the shipped weights, on drawn cards."""

import json
from contextlib import closing
from pathlib import Path

import cv2
import pytest

from cheney.cli.main import main
from cheney.demo.performance import move, pause, play, reach_across
from cheney.demo.scenes import fan, grid, row, scatter, scene
from cheney.round import Handling
from cheney.storage.settings import save_handling
from cheney.vision.sources.film import Film
from cheney.vision.sources.videos import Video
from cheney.vision.track import settle
from tests.builders import good_grid

HAND, ROW = "9S 7C 3S AH KD", "3S KD 7C AH"
ASSIST = {"act": "assistant", "hide": "9S", "show": ROW.split()}
REVEAL = {"act": "magician", "hidden": "9S"}


@pytest.fixture
def read(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0):
        assert main(["read", "--json", *words]) == status
        out, run.errors = capsys.readouterr()
        return [json.loads(line) for line in out.splitlines()]

    return run


def test_a_row_gives_the_line_of_the_contract(read):
    cv2.imwrite("row.jpg", scene(row(ROW)))
    [line] = read("row.jpg")
    cards = line.pop("cards")
    assert line == {
        "source": "row.jpg",
        "face_down": 0,
        "unread": 0,
        "face_down_outlines": [],
        "unread_outlines": [],
        "answer": REVEAL,
        "reason": None,
    }
    assert [card["card"] for card in cards] == ROW.split()
    for card, placed in zip(cards, row(ROW), strict=True):
        assert 0.5 < card["confidence"] <= 1
        middle = sum(x for x, _ in placed.outline())
        assert sum(x for x, _ in card["outline"]) == pytest.approx(middle, abs=80)


@pytest.mark.parametrize("layout", [row, fan, scatter])
def test_five_cards_get_the_assistants_answer(read, layout):
    cv2.imwrite("hand.png", scene(layout(HAND)))
    assert read("hand.png")[0]["answer"] == ASSIST


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize(
    ("seat", "angle"), {"bottom": 0, "right": 90, "top": 180, "left": 270}.items()
)
def test_a_row_decodes_from_every_seat(read, seat, angle, mirrored):
    picture = scene(row(ROW, angle))
    cv2.imwrite("row.png", cv2.flip(picture, 1) if mirrored else picture)
    assert read("row.png", "--seat", seat, *["--mirrored"] * mirrored)[0]["answer"] == REVEAL


def test_a_grid_gets_the_folding_tricks_answer(read):
    cv2.imwrite("grid.png", scene(grid(good_grid()), (1920, 1080)))
    answer = read("grid.png")[0]["answer"]
    assert answer["consistent"] and " ".join(map(" ".join, answer["grid"])) == good_grid()


def test_a_picture_is_not_read_in_the_light_of_the_one_before(read):
    cv2.imwrite("1.png", scene(row(HAND)))
    cv2.imwrite("2.png", scene(row(ROW)))
    assert [line["answer"] for line in read(".")] == [ASSIST, REVEAL]


def test_bad_files_are_named_and_the_rest_are_read(read, tmp_path):
    cv2.imwrite("bare.png", scene([], (320, 180)))
    (tmp_path / "empty.mp4").touch()
    [line] = read("empty.mp4", "absent.jpg", "bare.png", status=2)
    assert line["answer"] is None and line["reason"]
    assert len(read.errors.splitlines()) == 2
    assert "empty.mp4" in read.errors and "absent.jpg" in read.errors


def test_overlays_replace_neither_an_input_nor_each_other(read, tmp_path):
    names = ["a/x.jpg", "a/x.png", "b/x.jpg", "a/x.overlay.jpg"]
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        cv2.imwrite(name, scene([], (160, 90)))
    before = [(tmp_path / name).read_bytes() for name in names]
    read(*names, "--overlay", "a")
    assert [(tmp_path / name).read_bytes() for name in names] == before
    assert len(list(tmp_path.rglob("*.*"))) == 8


def test_reading_a_folder_again_makes_no_overlays_of_overlays(read, tmp_path):
    cv2.imwrite("x.jpg", scene([], (160, 90)))
    for _ in range(2):
        assert len(read(".", "--overlay", ".")) == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["x.jpg", "x.overlay.jpg"]


def test_a_video_gives_a_line_for_each_state_and_an_overlay_of_its_length(read, tmp_path):
    hand, laid = row(HAND), row(ROW)
    beats = [pause(hand, 0.6), reach_across(hand, 1), move(hand, laid, 0.5), pause(laid, 0.6)]
    video(tmp_path / "trick.mp4", beats, (1280, 720))
    first, second = read("trick.mp4", "--overlay", "out")
    assert first["answer"] == ASSIST and first["time"] <= 0.35
    assert second["answer"]["act"] == "check" and second["answer"]["correct"]
    assert 2.1 < second["time"] <= 2.1 + 0.35
    [overlay] = (tmp_path / "out").iterdir()
    assert sum(1 for _ in Video(overlay).shots()) == 27


def test_without_json_the_answer_is_a_sentence(tmp_path, capsys):
    cv2.imwrite(str(tmp_path / "row.png"), scene(row(ROW)))
    assert main(["read", str(tmp_path / "row.png")]) == 0
    assert capsys.readouterr().out.endswith(f"row.png: {ROW}\n  The hidden card is 9S.\n")


def video(path, beats, size=(640, 360)):
    film = Film(path, 10)
    for shot in play(beats, 10, size):
        film.add(shot)
    film.close()


def test_a_video_that_never_settles_ends_with_the_reason(read, tmp_path):
    video(tmp_path / "brief.mp4", [pause(row(ROW), 0.1)])
    [line] = read("brief.mp4")
    assert line["answer"] is None and line["reason"]


@pytest.mark.parametrize("name", ["a.overlay.jpg", "a.overlay.mp4"])
def test_an_overlay_that_cannot_be_replaced_does_not_stop_the_others(read, tmp_path, name):
    video(tmp_path / "a.mp4", [pause([], 0.1)], (160, 90))
    for picture in ("a.jpg", "b.jpg"):
        cv2.imwrite(picture, scene([], (160, 90)))
    (tmp_path / "out" / name / "in the way").mkdir(parents=True)
    assert len(read("a.jpg", "a.mp4", "b.jpg", "--overlay", "out", status=2)) == 3
    assert name in read.errors and len(read.errors.splitlines()) == 1
    assert len([path for path in (tmp_path / "out").iterdir() if path.is_file()]) == 2


def test_lack_of_memory_for_one_video_is_one_line_and_the_rest_are_read(
    read, tmp_path, monkeypatch
):
    video(tmp_path / "a.mp4", [pause([], 0.1)], (160, 90))
    cv2.imwrite("b.jpg", scene([], (160, 90)))
    beyond_any_memory = 2**30, 2**30
    monkeypatch.setattr(settle, "Thumbnail", lambda frame: cv2.resize(frame, beyond_any_memory))
    assert len(read("a.mp4", "b.jpg", status=2)) == 1
    assert "a.mp4: not enough memory" in read.errors and len(read.errors.splitlines()) == 1


def test_cards_shown_in_turn_are_a_row_by_the_flag_or_by_the_remembered_choice(read, home):
    steps = [pause(cards, 0.6) for card in ROW.split() for cards in (row(card), [])]
    with closing(Film(Path("turns.mp4"), 10)) as film:
        for shot in play(steps, 10, (960, 540)):
            film.add(shot)
    lines = read("turns.mp4", "--handling", "in-turn")
    assert (lines[-1]["so_far"], lines[-1]["answer"]) == (ROW.split(), REVEAL)
    save_handling(Handling.IN_TURN)
    assert read("turns.mp4") == lines
    assert not any(line["answer"] for line in read("turns.mp4", "--handling", "table"))
