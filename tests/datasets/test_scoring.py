"""The list of scoring material, and fetching it from local repositories."""

import json
import re
import subprocess

import cv2
import pytest

from cheney.demo.scenes import row, scene
from cheney.vision.sources.film import Film
from cheney.vision.sources.pictures import load_picture
from cheney.vision.sources.shots import Shot
from cheney.vision.sources.videos import Video
from datasets.scoring.__main__ import main
from datasets.scoring.fetching import fingerprint, read_list
from tests.commands import cheney
from tests.conftest import material

HAND = "3S KD 7C AH 9S"


def git(folder, *words):
    named = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    return subprocess.check_output([*named, *words], text=True).strip()


@pytest.fixture
def entries(tmp_path):
    """A photo and a clip, which the newest commit of their repository no longer has."""
    (folder := tmp_path / "host/owner/cards").mkdir(parents=True)
    hand, empty = scene(row(HAND)), scene([])
    cv2.imwrite(str(folder / "a hand.png"), hand)
    cv2.imwrite(str(folder / "turned.png"), hand[::-1, ::-1])
    film = Film(folder / "film.avi", 5)
    for n in range(20):
        film.add(Shot(hand if 5 <= n < 15 else empty, n / 5))
    film.close()
    for words in ("init -q", "config uploadpack.allowFilter true", "add .", "commit -qm add"):
        git(folder, *words.split())
    source = {"repository": "owner/cards", "commit": git(folder, "rev-parse", "HEAD")}
    source |= {"licence": "MIT", "credit": "owner", "size": [960, 540]}
    git(folder, "rm", "-q", "a hand.png", "film.avi")
    git(folder, "commit", "-qm", "remove")
    photo = {"file": "photos/dev/owner/images/1.jpg", "path": "a hand.png"}
    photo |= {"fingerprint": f"{fingerprint(hand):016x}", "label": {"cards": HAND}}
    clip = {"file": "video/owner/1.mp4", "path": "film.avi", "start": 1, "seconds": 2}
    clip |= {"label": {"states": [{"from": 0, "to": 2, "cards": HAND}]}}
    return [source | photo, source | clip]


def fetch(folder, entries):
    (folder / "list").write_text("".join(json.dumps(entry) + "\n" for entry in entries))
    places = {"into": folder / "cache", "list": folder / "list", "host": (folder / "host").as_uri()}
    return main([f"--{name}={place}" for name, place in places.items()])


def test_what_is_fetched_can_be_scored_and_is_not_fetched_twice(tmp_path, entries):
    assert fetch(tmp_path, entries) == 0
    (tmp_path / "host").rename(tmp_path / "gone")
    assert fetch(tmp_path, entries) == 0
    cache = tmp_path / "cache"
    assert load_picture(cache / entries[0]["file"]).shape == (540, 960, 3)
    assert len(list(Video(cache / entries[1]["file"]).shots())) == 10
    (figures,) = cheney("evaluate --json", cache / "photos", cache / "video").lines
    assert [figures[name] for name in ("photos", "right", "states", "found")] == [1, 1, 1, 1]


@pytest.mark.parametrize(
    ("kind", "change", "why"),
    [
        (0, {"path": "turned.png"}, "not the picture that was labelled"),
        (0, {"size": [540, 960]}, "its shape"),
        (0, {"path": "gone.png"}, "gone.png"),
        (0, {"commit": "1" * 40}, "fatal"),
        (0, {"repository": "owner/gone"}, "fatal"),
        (1, {"seconds": 9}, "it ends before"),
    ],
)
def test_a_missing_or_different_original_is_named_and_left_out(
    tmp_path, entries, capsys, kind, change, why
):
    bad = entries[kind] | change | {"file": entries[kind]["file"].replace("1.", "2.")}
    assert fetch(tmp_path, [bad, entries[0]]) == 1
    assert re.search(f"(?m)^{bad['file']}.*{why}", capsys.readouterr().err)
    assert not (tmp_path / "cache" / bad["file"]).exists()
    (labels,) = (tmp_path / "cache").rglob("*.jsonl")
    assert json.loads(labels.read_text())["image"] == "images/1.jpg"


def test_a_folder_of_other_files_is_not_written_to(tmp_path):
    (tmp_path / "cache/photos").mkdir(parents=True)
    with pytest.raises(SystemExit, match="2"):
        fetch(tmp_path, [])


def test_every_entry_has_its_source_and_its_credit_and_no_boxes():
    entries = read_list()
    assert len({entry["file"] for entry in entries}) == len(entries) > 500
    for entry in entries:
        assert re.fullmatch("[0-9a-f]{40}", entry["commit"])
        assert all(entry[key] for key in ("repository", "path", "licence", "credit"))
        assert "boxes" not in entry["label"]


def test_the_list_agrees_with_the_material(photos):
    listed = {entry["file"]: entry for entry in read_list()}
    files = [file for name in ("dev", "hard", "more") for file in photos.glob(f"{name}/*/*.jsonl")]
    assert files
    for file in (*files, *material("video").glob("*/clips.jsonl")):
        for label in map(json.loads, file.read_text("utf-8").splitlines()):
            path = file.parent / (label.get("image") or label["clip"])
            assert (
                listed[path.relative_to(photos.parent).as_posix()]["label"].items() <= label.items()
            )
