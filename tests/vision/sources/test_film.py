import errno
from pathlib import Path

import numpy as np
import pytest

from cheney.vision.sources.film import Film
from cheney.vision.sources.shots import Shot
from cheney.vision.sources.videos import Video
from tests.vision.sources.footage import encode, grey, levels, write

av = pytest.importorskip("av")  # after OpenCV


def test_a_film_keeps_the_timing_of_frames_that_come_unevenly(tmp_path):
    film = Film(tmp_path / "film.avi", 10)
    for time, level in [(0, 0), (0.02, 200), (0.3, 50), (0.4, 100)]:
        film.add(Shot(grey(level), time))
    film.add(Shot(np.full((96, 128, 3), 150, np.uint8), 0.5))
    film.close()
    assert levels(tmp_path / "film.avi") == [0, 0, 0, 50, 100, 150]


def test_a_film_cuts_a_long_gap_short_and_says_by_how_much(tmp_path):
    film = Film(tmp_path / "film.avi", 2)
    film.add(Shot(grey(0), 0))
    film.add(Shot(grey(100), 600))
    film.close()
    *_, last = Video(tmp_path / "film.avi").shots()
    assert last.time == 600 - film.skipped < 11


def test_an_mp4_is_h264_that_a_browser_can_start_at_once(tmp_path):
    odd = np.full((47, 63, 3), (40, 40, 200), np.uint8)
    path = write(tmp_path / "film.mp4", [odd] * 3)
    with av.open(path) as container:
        [track] = container.streams
        codec = track.codec_context
        assert (codec.name, codec.pix_fmt, codec.width, codec.height) == ("h264", "yuv420p", 64, 48)
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")
    assert next(Video(path).shots()).frame[20, 20] == pytest.approx((40, 40, 200), abs=4)


@pytest.mark.parametrize("name", ["phone.mp4", "screen.mkv", "camcorder.mts"])
def test_the_sound_is_kept_in_step_with_the_picture(tmp_path, name):
    source = encode(tmp_path / name, [grey(0)] * 20, sound=(1, 2))
    film = Film(tmp_path / "film.mp4", 10, sound=source)
    for shot in Video(source).shots():
        film.add(shot)
    film.close()
    with av.open(tmp_path / "film.mp4") as container:
        loud = [f.time for f in container.decode(audio=0) if abs(f.to_ndarray()).max() > 0.1]
    assert (loud[0], loud[-1]) == pytest.approx((1, 2), abs=0.08)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no full disk to write to")
@pytest.mark.parametrize("name", ["film.mp4", "film.avi"])
def test_a_full_disk_is_an_error(tmp_path, name):
    (tmp_path / name).symlink_to("/dev/full")
    with pytest.raises(OSError, match=name) as error:
        write(tmp_path / name, [grey(100)] * 3)
    assert error.value.errno == errno.ENOSPC
