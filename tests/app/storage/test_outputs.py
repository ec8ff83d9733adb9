"""No output destroys another file."""

import os
import shutil
from pathlib import Path

import pytest

from cheney.storage.outputs import companion_path
from tests.commands import cheney

RELEASED = Path(__file__).resolve().parents[2] / "released"
WRITERS = {
    "mind-reader -o": ".html",
    "crib": ".html",
    "fold --page": ".html",
    "stats --csv": ".csv",
}
OTHERS = {
    "v.mp4": b"\0\0\0\x18ftypmp42",
    "index.html": b"<!doctype html><title>My act</title>",
    "labels.csv": b"image,cards\na.jpg,AS\n",
}


@pytest.mark.parametrize("command", WRITERS)
@pytest.mark.parametrize("name", OTHERS)
def test_a_file_that_cheney_did_not_write_is_kept(tmp_path, command, name):
    (path := tmp_path / name).write_bytes(OTHERS[name])
    assert cheney(command, path).refused(name)
    assert path.read_bytes() == OTHERS[name]


@pytest.mark.parametrize("command", WRITERS)
def test_an_output_replaces_its_own_kind_and_no_other(tmp_path, command):
    (path := tmp_path / f"out{WRITERS[command]}").touch()
    assert cheney(command, path).status == cheney(command, path).status == 0
    written = path.read_bytes()
    assert all(cheney(other, path).refused(path.name) for other in WRITERS if other != command)
    assert written and path.read_bytes() == written


def test_an_export_from_the_first_release_is_replaced(tmp_path):
    path = shutil.copy(RELEASED / "rounds.csv", tmp_path)
    assert cheney("stats --csv", path).status == 0
    assert len(Path(path).read_text().splitlines()) == 1


@pytest.mark.parametrize("command", ["mind-reader -o", "stats --csv"])
@pytest.mark.parametrize("name", ["history.sqlite3", "settings.json", "decks/new.npz"])
def test_the_names_of_stored_data_are_refused_before_they_exist(home, command, name):
    assert cheney(command, home / name).refused("its own data")
    assert not (home / name).exists()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such files")
@pytest.mark.parametrize("make", [Path.mkdir, os.mkfifo if os.name != "nt" else None])
def test_a_folder_or_a_pipe_is_not_replaced(tmp_path, make):
    make(path := tmp_path / "out.html")
    assert cheney("mind-reader -o", path).refused("cannot be replaced")
    assert path.exists() and not path.is_file()


def test_a_companion_replaces_only_that_of_the_earlier_page(tmp_path):
    page, video = tmp_path / "a&b.html", tmp_path / "take.mp4"
    video.touch()
    first = companion_path(page, ".mp4", video)
    assert first.name == "a&b.html.mp4"
    first.touch()
    assert companion_path(page, ".mp4", video).name == "a&b.html-2.mp4"
    page.write_text('<video data-beside="a&amp;b.html.mp4">')
    assert companion_path(page, ".mp4", video) == first
    assert companion_path(page, ".mp4", first).name == "a&b.html-2.mp4"
