"""The manual's way from photos to `live --weights`, through Ultralytics at toy size."""

import errno
import os
import re
import socket
from importlib.util import find_spec
from pathlib import Path
from unittest.mock import patch

import cv2
import pytest

from cheney.demo.scenes import row, scene
from cheney.tricks.cards import DECK
from cheney.tricks.notation import spell
from cheney.vision.sources.film import Film
from cheney.vision.sources.shots import Shot
from cheney.yolo import training
from tests.commands import cheney
from tests.manual import DOCS

pytestmark = pytest.mark.skipif(not find_spec("ultralytics"), reason="it needs the train extra")

TOY = {
    "dataset": "--scenes 3",
    "evaluate": "",
    "train": "--size 96 --epochs 2 --json",
    "live": "--source hand.avi --once --port 0 --no-browser --json",
}
TRAIN = f"train cards/data.yaml {TOY['train']}"


@pytest.fixture(scope="module")
def manual(tmp_path_factory):
    """What each command of the manual's example gave."""
    folder = tmp_path_factory.mktemp("O'Brien é")
    with pytest.MonkeyPatch.context() as monkeypatch, patch.dict(os.environ):
        monkeypatch.chdir(folder)
        monkeypatch.setenv("CHENEY_HOME", str(folder / "home"))
        Path("photos").mkdir()
        for hand in (*(DECK[n::9] for n in range(9)), DECK[:5]):
            cv2.imwrite(f"photos/{spell(hand)}.jpg", scene(row(spell(hand))))
        film, frame = Film(Path("hand.avi"), 5), scene(row("3S KD 7C AH 9S"))
        for n in range(10):
            film.add(Shot(frame, n / 5))
        film.close()
        page = (DOCS / "your-own-model.md").read_text("utf-8")
        lines = re.findall(r"(?m)^cheney ((\w+).*)", page)
        yield {name: offline(f"{line} {TOY[name]}") for line, name in lines}


def offline(line):
    """Run a command, which must not so much as look up a host."""
    refuse = OSError("no network in this test")
    with (
        patch.object(socket, "getaddrinfo", side_effect=refuse) as looked_up,
        patch.object(socket.socket, "connect", side_effect=refuse) as connected,
    ):
        ran = cheney(line)
    assert looked_up.call_args_list == connected.call_args_list == []
    return ran


def test_the_manual_goes_from_photos_to_a_live_show(manual):
    assert {name: ran.status for name, ran in manual.items()} == dict.fromkeys(TOY, 0)
    (scores,) = manual["train"].lines
    assert scores["shipped"]["photos"] == scores["trained"]["photos"] == 1
    assert scores["shipped"]["exact"] == 1
    assert scores["trained"]["exact"] == 0  # four steps teach it nothing
    assert manual["live"].lines[-1]["reason"]
    assert not any(line.get("answer") for line in manual["live"].lines)


def test_a_finished_run_is_only_exported_again(manual):
    ran = offline(f"{TRAIN} -o mine.onnx")
    assert (ran.lines, "Training on" in ran.err) == (manual["train"].lines, False)


def test_a_full_disk_loses_no_checkpoint_and_the_run_resumes(manual, monkeypatch):
    write = Path.write_bytes

    def fills_up(path, data):
        if path.name == "last.pt" and path.exists():
            write(path, data[:1000])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, data)

    with patch.object(Path, "write_bytes", fills_up):
        ran = offline(f"{TRAIN} -o full.onnx")
    assert ran.status == 2
    assert re.search("No space left.*resumes", ran.err.splitlines()[-1])
    assert not Path("full.onnx").exists()
    epochs = []
    save = training.write_atomically
    monkeypatch.setattr(training, "write_atomically", lambda *both: epochs.append(save(*both)))
    ran = offline(f"{TRAIN} -o full.onnx")
    assert (ran.status, len(epochs), "from epoch 2 of 2" in ran.err) == (0, 1, True)


def test_a_named_model_is_fetched_after_saying_so(manual, monkeypatch):
    from ultralytics.utils import downloads

    trained, asked = Path(manual["train"].lines[0]["checkpoint"]).read_bytes(), []

    def download(url, file, **_):
        asked.append(url)
        Path(file).write_bytes(trained)

    monkeypatch.setattr(downloads, "safe_download", download)
    ran = offline(f"{TRAIN} -o named.onnx --epochs 1 --start yolo26n.pt")
    assert ran.status == 0
    assert ran.err.startswith("cheney: Downloading yolo26n.pt from github.com/ultralytics/assets")
    assert [url.rpartition("/")[2] for url in asked] == ["yolo26n.pt"]


def test_it_starts_from_an_ultralytics_architecture_or_a_checkpoint(manual):
    ran = offline(f"{TRAIN} -o first.onnx --epochs 1 --start yolo26n.yaml")
    Path("Bob's.pt").write_bytes(Path(ran.lines[0]["checkpoint"]).read_bytes())
    assert offline(f'{TRAIN} -o second.onnx --epochs 1 --start "Bob\'s.pt"').status == 0
    assert offline('read hand.avi --weights "Bob\'s.pt"').status == 0


def test_a_start_that_is_no_model_is_not_looked_for_online(manual):
    Path("junk.pt").write_text("junk")
    assert offline(f"{TRAIN} -o a.onnx --start gone.pt").refused("gone.pt is no model")
    for start in ("junk.pt", "yolo99.yaml"):
        ran = offline(f"{TRAIN} -o a.onnx --start {start}")
        assert (ran.status, "Training stopped" in ran.err.splitlines()[-1]) == (2, True)
