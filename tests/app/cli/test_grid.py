import cv2
import pytest

import cheney as api
from cheney.demo import scenes
from tests.builders import good_grid, turned_grid
from tests.commands import cheney


@pytest.fixture
def photograph(tmp_path):
    def take(name, layout):
        cv2.imwrite(str(tmp_path / name), scenes.scene(layout, size=(1600, 1200)))
        return tmp_path / name

    return take


def test_two_pictures_give_every_card_and_the_repair(photograph, tmp_path):
    texts = [text(reversed_cells=[(1, 1)]) for text in (good_grid, turned_grid)]
    paths = [photograph(f"{n}.jpg", scenes.grid(text)) for n, text in enumerate(texts)]
    ran = cheney("grid --json --overlay", tmp_path / "marked", *paths)
    first, second = (line["answer"] for line in ran.lines)
    assert ran.status == 1
    assert [1, 1] in first["suspects"]
    assert second == api.check_grid(*texts).as_json()
    assert second["repair"] == [[1, 2]]
    assert len(list((tmp_path / "marked").iterdir())) == 2


def test_one_picture_twice_is_no_pair(photograph):
    path = photograph("grid.jpg", scenes.grid(good_grid()))
    assert cheney("grid", path).status == 0
    first, second = cheney("grid --json", path, path).lines
    assert (first["answer"]["consistent"], second["answer"]) == (True, None)
    assert "end over end" in second["reason"]


def test_the_api_reads_a_picture_as_the_command_does(photograph):
    path = photograph("row.jpg", scenes.row("3S 7C AH KD"))
    line = api.read_picture(path, convention="suit-first")
    assert line["answer"] == {"act": "magician", "hidden": "9S"}
    assert [line] == cheney("read --json --convention suit-first", path).lines
