"""Photos, a video with its overlay, a stream and a dropped video, from outside the process.

`.ci/run` repeats this for each set of libraries. `CHENEY_TEST_PYTHON` is the command for the
Python that runs cheney, when that is not the one that runs the tests, as under Wine.
"""

import json
import os
import shlex
import signal
import subprocess
import sys
from functools import partial

import cv2
import pillow_heif
import pytest
from PIL import Image

from cheney.vision.sources.videos import Video
from tests.answered import answered
from tests.app.perform.real_cards import labelled
from tests.browser import expect
from tests.platforms.cards import HAND, HIDDEN, LIVE, REVEALED, ROW, SAFE_CUE, answers
from tests.running import running
from tests.vision.sources.footage import encode
from tests.waiting import wait_for

PYTHON = shlex.split(os.environ.get("CHENEY_TEST_PYTHON", "")) or [sys.executable]
started = partial(running, python=PYTHON, end=signal.SIGINT)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Relative paths mean the same to every system."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def video(folder):
    return encode(folder / "row.mp4", [ROW] * 20, sound=(0, 2))


def read(*words):
    command = [*PYTHON, "-m", "cheney", "read", "--json", *words]
    ran = subprocess.run(command, input="", capture_output=True, encoding="utf-8", timeout=300)
    assert (ran.returncode, ran.stderr) == (0, "")
    return [json.loads(line) for line in ran.stdout.splitlines()]


def test_photos_in_every_phones_format(folder):
    names = [f"mão ♠ {ending}.{ending}" for ending in ("jpg", "png", "webp", "avif", "heic")]
    pillow_heif.register_heif_opener()
    for name in names:
        Image.fromarray(ROW[..., ::-1]).save(name, quality=90)
    lines = read(*names, "--overlay", "out")
    assert [line["source"] for line in lines] == names
    assert answers(lines) == [("magician", HIDDEN)] * len(names)
    assert len(list(folder.glob("out/*.overlay.jpg"))) == len(names)


def test_a_real_photo(photos):
    picture, cards = labelled(photos / "dev" / "filipciesielski", 5)
    cv2.imwrite("hand.png", picture)
    (line,) = read("hand.png")
    assert sorted(card["card"] for card in line["cards"]) == sorted(cards)
    assert line["answer"]["hide"] in cards


def test_a_video_with_its_overlay(folder, video):
    assert answers(read(video.name, "--overlay", "out")) == [("magician", HIDDEN)]
    frames = [shot.frame for shot in Video(folder / "out" / "row.overlay.mp4").shots()]
    assert len(frames) == 20
    height, width = frames[-1].shape[:2]
    assert height / width > ROW.shape[0] / ROW.shape[1], "the strip is below the picture"


def test_a_round_on_a_stream(camera, visit):
    answered()
    camera.show(HAND)
    with started(*LIVE, "--act", "auto", "--source", camera.url) as live:
        performer, audience = visit(live.first["performer"]), visit(live.first["audience"])
        wait_for(lambda: answers(live.lines))
        camera.show(ROW)
        expect(performer.locator(SAFE_CUE).first).to_be_visible()
        performer.keyboard.press("Space")
        expect(audience.locator(REVEALED)).to_be_visible()
        wait_for(lambda: len(answers(live.lines)) > 1)
    assert answers(live.lines)[:2] == [("assistant", HIDDEN), ("check", HIDDEN)]


def test_a_dropped_video(video, visit):
    answered()
    with started("start") as home:
        page = visit(home.first["home"])
        page.locator("#drop input[type=file]").first.set_input_files(video)
        expect(page.locator("#results")).to_contain_text("The hidden card is 9")
        page.wait_for_selector("#results video")
        page.wait_for_function("() => document.querySelector('#results video').duration > 1")
