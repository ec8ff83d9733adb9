"""Frames in Python."""

import json
import pickle
import re
import threading
from contextlib import closing
from pathlib import Path
from urllib.error import URLError
from urllib.request import urlopen

import cv2
import numpy as np
import pytest

import cheney
from cheney.demo import scenes
from cheney.render.overlay.lines import line_caption, line_marks
from tests import commands
from tests.manual import DOCS

FRAME = scenes.scene(scenes.row("3S KD 7C AH"))
REVEALED = {"act": "magician", "hidden": "9S"}
VIDEO = Path(__file__).parents[2] / "released/recording/video.avi"


@pytest.fixture(scope="module")
def result():
    return cheney.read_frame(FRAME)


def test_a_frame_reads_as_its_picture_does(tmp_path, result):
    cv2.imwrite(str(path := tmp_path / "row.png"), FRAME)
    assert result["answer"] == REVEALED
    assert result | {"source": str(path)} == cheney.read_picture(path)
    assert commands.cheney("read --json", path).lines == [cheney.read_picture(path)]


def test_a_read_only_view_of_an_array_is_read_from_any_seat():
    flipped = FRAME[::-1]
    flipped.flags.writeable = False
    assert cheney.read_frame(flipped, seat="top", mirrored=True)["answer"] == REVEALED


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (901, 2)])
def test_a_sliver_has_no_cards_and_is_drawn(size):
    frame = np.zeros((*size, 3), np.uint8)
    result = cheney.read_frame(frame)
    assert result["cards"] == [] and result["reason"]
    assert cheney.draw_overlay(frame, result, strip=False).shape == frame.shape


def test_the_overlay_is_the_one_that_read_writes(tmp_path, result):
    cv2.imwrite(str(tmp_path / "row.png"), frame := FRAME.copy())
    commands.cheney("read", tmp_path / "row.png", "--overlay", tmp_path)
    written = cv2.imread(str(tmp_path / "row.overlay.jpg"))
    overlay = cheney.draw_overlay(frame, pickle.loads(pickle.dumps(result)))
    assert cv2.absdiff(overlay, written).mean() < 3
    assert np.array_equal(frame, FRAME)


def test_a_parsed_line_has_its_cards_marked(result):
    overlay = cheney.draw_overlay(FRAME, json.loads(json.dumps(result)), strip=False)
    changed = cv2.absdiff(overlay, FRAME).max(axis=2) > 60
    for (left, top), _, (right, bottom), _ in (p.outline() for p in scenes.row("3S KD 7C AH")):
        assert changed[int(top) : int(bottom), int(left) : int(right)].mean() > 0.02


def test_read_picture_gives_a_plain_dictionary_whose_answer_is_drawn(tmp_path):
    cv2.imwrite(
        str(path := tmp_path / "hand.png"), hand := scenes.scene(scenes.row("3S 9S AH 7C KD"))
    )
    result = cheney.read_picture(path)
    assert type(result) is dict
    assert [mark.word for mark in line_marks(result)] == ["1", "HIDE", "4", "3", "2"]
    assert line_caption(result).headline == "Hide 9S"
    assert len(cheney.draw_overlay(hand, result)) > len(hand)


def test_watching_a_video_gives_the_lines_of_read():
    results = list(cheney.watch(VIDEO, seat="top"))
    assert results == commands.cheney("read --json --seat top", VIDEO).lines
    assert results[-1]["answer"]["act"] == "check"
    assert results[-1].frame.shape == (288, 512, 3)


def test_watching_a_stream_ends_its_threads_when_closed(camera):
    camera.show(FRAME)
    with closing(cheney.watch(camera.url, seat="bottom")) as results:
        assert next(filter(None, (each["answer"] for each in results))) == REVEALED
        assert "_capture" in [thread.name for thread in threading.enumerate()]
    assert "_capture" not in [thread.name for thread in threading.enumerate()]


def test_watching_a_browser_serves_its_page_until_closed(monkeypatch):
    opened = []
    monkeypatch.setattr("cheney.web.network.open_in_browser", opened.append)
    with closing(cheney.watch("browser")) as results:
        waiting = next(results)
        assert (waiting["source"], waiting["answer"], waiting.frame) == ("browser", None, None)
        with urlopen(opened[0]) as page:
            assert b"<video" in page.read()
    with pytest.raises(URLError):
        urlopen(opened[0])


def test_a_bad_source_raises_at_the_call(tmp_path):
    with pytest.raises(cheney.CheneyError, match=r"gone\.mp4"):
        cheney.watch(tmp_path / "gone.mp4")


def test_the_loop_in_the_manual(tmp_path, monkeypatch, capsys):
    example = re.search(r"(?s)```python\n(.*?)```", (DOCS / "api.md").read_text("utf-8"))[1]
    for number in range(2):
        cv2.imwrite(str(tmp_path / f"{number}.png"), FRAME[::-1, ::-1])
    capture, shown = cv2.VideoCapture(str(tmp_path / "%d.png"), cv2.CAP_IMAGES), []
    monkeypatch.setattr(cv2, "VideoCapture", lambda number: capture)
    monkeypatch.setattr(cv2, "imshow", lambda title, picture: shown.append(picture))
    monkeypatch.setattr(cv2, "waitKey", lambda milliseconds: -1)
    exec(example, {})
    assert len(example.splitlines()) <= 10
    assert capsys.readouterr().out == f"{REVEALED}\n" * 2
    assert [len(picture) > len(FRAME) for picture in shown] == [True, True]
