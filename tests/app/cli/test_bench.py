import json

import cv2

from cheney.demo.scenes import row, scene
from tests.commands import cheney


def test_each_step_is_timed_and_a_bad_file_does_not_stop_the_rest(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cv2.imwrite("row.jpg", scene(row("3S KD 7C AH")))
    (tmp_path / "empty.jpg").touch()
    ran = cheney("bench empty.jpg row.jpg --json")
    times = json.loads(ran.out)
    assert (ran.status, times.pop("pictures")) == (2, 1)
    assert "empty.jpg" in ran.err
    assert set(times) == {"locate_ms", "read_ms", "assemble_ms", "act_ms", "picture_ms"}
    assert max(times, key=times.get) == "picture_ms"
