"""What `cheney train` refuses before it needs Ultralytics."""

from pathlib import Path

import cv2
import numpy as np
import pytest
import yaml

from cheney.cli.commands import train
from cheney.tricks.cards import DECK
from cheney.yolo.examples import read_examples
from tests.commands import cheney

NAMES = [str(card) for card in reversed(DECK)]
TRAIN = "train data.yaml -o mine.onnx"


def describe(**changes):
    settings = {"train": "../train/images", "val": "../valid/images", "names": NAMES}
    Path("data.yaml").write_text(yaml.safe_dump(settings | changes))


@pytest.fixture(autouse=True)
def roboflow_set(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for split in ("train", "valid"):
        for kind in ("images", "labels"):
            Path(split, kind).mkdir(parents=True)
        cv2.imwrite(f"{split}/images/a.jpg", np.zeros((64, 64, 3), np.uint8))
        Path(split, "labels/a.txt").write_text("".join(f"{n} .5 .5 .1 .1\r\n" for n in range(52)))
    describe()


def test_classes_are_renumbered_by_what_they_name():
    (example,) = read_examples(Path("data.yaml"))["val"]
    assert example.lines[:2] == ["51 .5 .5 .1 .1", "50 .5 .5 .1 .1"]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"names": [*NAMES, "chip"]}, "'chip' is not a card"),
        ({"names": [*NAMES, "back"]}, "'back' is not a card"),
        ({"names": ["AC", *NAMES[1:]]}, "never shows KS"),
        ({"names": NAMES[:5]}, "a.txt: line 6"),
        ({"names": None}, "no list of classes"),
        ({"train": None}, "train part has no boxes"),
        ({"val": "train/images"}, "share pictures"),
        ({"val": "gone"}, "gone is not there"),
    ],
)
def test_a_bad_set_gets_one_line(changes, words):
    describe(**changes)
    assert cheney(TRAIN).refused(words)


def test_an_empty_set_gets_one_line():
    Path("train/labels/a.txt").write_text("")
    assert cheney(TRAIN).refused("train part has no boxes")


def test_the_output_replaces_no_other_file():
    Path("mine.onnx").write_bytes(b"someone else's")
    assert cheney(TRAIN).refused("cannot be replaced")
    assert cheney("train data.yaml -o data.yaml").refused("must end in .onnx")


def test_without_the_extra_one_line_says_what_to_install(monkeypatch):
    monkeypatch.setattr(train, "find_spec", lambda name: None)
    assert cheney(TRAIN).refused('pip install ".[train]"')
