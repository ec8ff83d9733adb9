"""Following one's own frames, and reading them with one's own deck or weights."""

import os
from functools import lru_cache

import numpy as np
import pytest

import cheney
from cheney.api import reading
from cheney.demo import scenes
from cheney.round import Handling
from cheney.storage.settings import save_handling
from tests.builders import row

SIZE = (960, 540)
FRAME = scenes.scene(scenes.row("3S KD 7C AH"), SIZE)
REVEALED = {"act": "magician", "hidden": "9S"}
TIMES = [n / 10 for n in range(8)]


def answers(results):
    return [result["answer"] for result in results if result and result["answer"]]


def test_pairs_of_seconds_and_frames_are_read_as_a_video():
    (result,) = cheney.watch((seconds, FRAME) for seconds in TIMES)
    assert (result["source"], result["answer"]) == ("frames", REVEALED)
    assert result["time"] in TIMES and np.array_equal(result.frame, FRAME)
    assert list(cheney.watch([])) == []


def test_pushed_frames_are_a_live_camera_whose_seat_must_be_known():
    for seat, expected in ((None, []), ("bottom", [REVEALED])):
        watcher = cheney.Watcher(seat=seat)
        assert watcher.current["answer"] is None
        assert answers(watcher.push(FRAME, seconds) for seconds in TIMES) == expected
        assert answers([watcher.current]) == expected
        assert seat or "3S or AH" in watcher.current["reason"]
    assert len(cheney.draw_overlay(FRAME, watcher.current)) > len(FRAME)


def test_a_pushed_frame_with_no_time_is_timed_by_the_clock(monkeypatch):
    watcher = cheney.Watcher()
    for now in (100, 100.5):
        monkeypatch.setattr("cheney.api.frames.time.monotonic", lambda now=now: now)
        watcher.push(FRAME[:64, :64])
    assert watcher.current["time"] == 0.5


@pytest.mark.parametrize(
    ("pairs", "message"),
    [
        ([FRAME], "source must be"),
        ([(FRAME, 0)], "seconds must be a finite number"),
        ([(float("nan"), FRAME)], "seconds must be a finite number"),
        ([(0, None)], "frame must be"),
        ([(1, FRAME[:64, :64]), (0, FRAME)], "seconds must not go back"),
    ],
)
def test_a_bad_pair_is_named(pairs, message):
    with pytest.raises(cheney.CheneyError, match=f"^{message}"):
        list(cheney.watch(pairs))


def test_the_handling_is_the_argument_or_else_the_remembered_one(home):
    def reason(**rules):
        return next(cheney.watch(((seconds, FRAME) for seconds in TIMES), **rules))["reason"]

    assert "one at a time" in reason(handling="in-turn")
    save_handling(Handling.IN_TURN)
    assert "one at a time" in reason() and reason(handling="table") is None
    with pytest.raises(cheney.CheneyError, match="Choose from table, in-turn"):
        cheney.Watcher(handling="pile")


def test_a_reader_is_loaded_once_for_each_choice_and_again_when_its_file_changes(
    monkeypatch, tmp_path
):
    loads = []

    class Reader:
        def __init__(self, weights, deck, dutch, networks):
            loads.append((weights, deck, dutch))

        def see(self, frame, view):
            return row("3S down ? AH")

    monkeypatch.setattr(reading, "Recogniser", Reader)
    monkeypatch.setattr(reading, "open_deck", lambda name, reader: f"{name}'s adapter")
    monkeypatch.setattr(reading, "_recogniser", lru_cache(reading._recogniser.__wrapped__))
    (weights := tmp_path / "mine.onnx").touch()
    for _ in range(2):
        result = cheney.read_frame(FRAME, weights=weights)
        list(cheney.watch([(0, FRAME)], deck="tarot", dutch=True))
    os.utime(weights, (1, 1))
    cheney.Watcher(weights=str(weights))
    mine = weights, None, False
    assert loads == [mine, (None, "tarot's adapter", True), mine]
    assert result["face_down_outlines"] == [[[490, 262], [630, 262], [630, 458], [490, 458]]]
    assert result["unread_outlines"] == [[[650, 262], [790, 262], [790, 458], [650, 458]]]


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"deck": "gone"}, "No deck 'gone'"),
        ({"weights": "gone.onnx"}, "gone.onnx"),
        ({"deck": "mine", "weights": "mine.onnx"}, "not both"),
    ],
)
def test_a_deck_or_weights_that_cannot_be_used_are_named(home, rules, message):
    with pytest.raises(cheney.CheneyError, match=message):
        cheney.read_frame(FRAME, **rules)
