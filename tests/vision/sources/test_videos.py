import shutil
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from cheney.vision.sources.inputs import is_video
from cheney.vision.sources.shots import SourceError
from cheney.vision.sources.videos import Video
from tests.vision.sources.footage import encode, grey, levels, write

NOISE = np.random.default_rng(0).integers(0, 255, (40, 48, 64, 3), np.uint8)


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_phones_rotation_tag_is_obeyed(tmp_path, turns):
    stored = grey(0)
    stored[:16, :16] = 255
    path = write(tmp_path / "phone.mp4", [stored] * 3)
    data = bytearray(path.read_bytes())
    cos, sin = [(0, 1), (-1, 0), (0, -1)][turns - 1]
    matrix = [value << 16 for value in (cos, sin, 0, -sin, cos)]
    struct.pack_into(">5i", data, data.index(b"tkhd") + 44, *matrix)
    path.write_bytes(data)
    assert np.array_equal(next(Video(path).shots()).frame > 128, np.rot90(stored, -turns) > 128)


@pytest.mark.parametrize("name", ["kartenstück 手品.MP4", "take%03d.mp4", "clip.jpg"])
def test_the_name_makes_no_difference(tmp_path, name):
    assert levels(write(tmp_path / "a.mp4", [grey(100)] * 2).rename(tmp_path / name)) == [100] * 2


@pytest.mark.parametrize("kept", [0, 10, 200])
def test_a_video_that_cannot_be_opened_gets_one_line_and_no_chatter(tmp_path, capfd, kept):
    path = write(tmp_path / "broken.mp4", [grey(100)] * 5)
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(SourceError, match=r"broken\.mp4: empty, damaged"):
        Video(path)
    assert capfd.readouterr().err == ""


def test_a_tag_that_mirrors_the_picture_is_obeyed(tmp_path):
    stored = grey(0)
    stored[:16, :16] = 255
    path = write(tmp_path / "selfie.mp4", [stored] * 3)
    data = bytearray(path.read_bytes())
    struct.pack_into(">i", data, data.index(b"tkhd") + 44, -1 << 16)
    path.write_bytes(data)
    assert np.array_equal(next(Video(path).shots()).frame > 128, stored[:, ::-1] > 128)


def test_a_variable_rate_keeps_its_times_and_long_frames_are_repeated(tmp_path):
    frames = [grey(level) for level in (0, 50, 100, 150)]
    path = encode(tmp_path / "phone.mp4", frames, times=[0, 0.05, 1.05, 1.15])
    times = [shot.time for shot in Video(path).shots()]
    assert times == pytest.approx([0, *(0.05 + step / 10 for step in range(12))])
    assert levels(path) == [0, *[50] * 10, 100, 150]


@pytest.mark.parametrize(
    ("name", "codec", "pixels"),
    [
        ("av1.mp4", "libsvtav1", "yuv420p"),
        ("vp9.webm", "libvpx-vp9", "yuv420p"),
        ("ten-bit.mov", "libx264", "yuv420p10le"),
        ("released-overlay.mp4", "mpeg4", "yuv420p"),
        ("camcorder.mts", "libx264", "yuv420p"),
        ("recorder.flv", "libx264", "yuv420p"),
        ("run.mjpeg", "mjpeg", "yuvj420p"),
    ],
)
def test_the_usual_codecs_are_read_from_time_zero(tmp_path, name, codec, pixels):
    frames = [np.full((64, 64, 3), level, np.uint8) for level in (0, 50, 100)]
    # Run as root, SVT-AV1 makes the calling thread real-time for good, which starves other tests.
    with ThreadPoolExecutor(1) as thread:
        path = thread.submit(encode, tmp_path / name, frames, codec, pixels).result()
    assert levels(path) == [0, 50, 100] and next(Video(path).shots()).time == 0


def test_a_program_stream_which_has_no_list_of_tracks_is_read(tmp_path):
    assert levels(encode(tmp_path / "dvd.mpg", [grey(100)] * 3, "libx264")) == [100] * 3


@pytest.mark.parametrize("matrix", [1, 2, *range(4, 15)])
def test_every_colour_matrix_is_read(tmp_path, matrix):
    path = encode(tmp_path / "a.mp4", [grey(100)] * 2, pixels="yuv444p", matrix=matrix)
    assert levels(path) == [100] * 2


def test_a_tag_that_is_not_utf8_does_no_harm(tmp_path):
    path = write(tmp_path / "a.mp4", [grey(100)] * 2)
    data = path.read_bytes()
    assert b"Lavf" in data and b"VideoHandler" in data
    path.write_bytes(data.replace(b"Lavf", b"Caf\xe9").replace(b"VideoH", b"Vid\xe9oH"))
    assert levels(path) == [100] * 2


@pytest.mark.parametrize(("side", "count"), [(16, 3), (128, 1)])
def test_a_preview_or_a_still_before_the_main_track_is_passed_over(tmp_path, side, count):
    import av

    tracks = [(np.zeros((side, side, 3), np.uint8), count), (grey(100), 3)]
    with av.open(tmp_path / "two.mp4", "w") as container:
        streams = [
            container.add_stream("mpeg4", 10, width=picture.shape[1], height=picture.shape[0])
            for picture, _ in tracks
        ]
        for stream, (picture, frames) in zip(streams, tracks, strict=True):
            for _ in range(frames):
                container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))
            container.mux(stream.encode(None))
    assert levels(tmp_path / "two.mp4") == [100] * 3


def test_pixels_that_are_not_square_are_made_so(tmp_path):
    path = encode(tmp_path / "camcorder.mp4", [grey(100)] * 2, aspect=1.5)
    assert next(Video(path).shots()).frame.shape == (48, 96, 3)


def test_a_video_that_changes_size_is_read_at_each_size(tmp_path):
    wide = encode(tmp_path / "wide.mts", [grey(50)] * 3)
    tall = encode(tmp_path / "tall.mts", [np.rot90(grey(100)).copy()] * 3)
    wide.write_bytes(wide.read_bytes() + tall.read_bytes())
    shots = list(Video(wide).shots())
    assert [shot.frame.shape[:2] for shot in shots] == [(48, 64)] * 3 + [(64, 48)] * 3
    assert all(np.diff([shot.time for shot in shots]) > 0)


@pytest.mark.parametrize("name", ["cut.avi", "cut.mp4", "cut.mkv"])
def test_a_video_that_was_cut_off_is_read_as_far_as_it_goes(tmp_path, name):
    path = (encode if name == "cut.mkv" else write)(tmp_path / name, NOISE)
    whole = Video(path)
    assert len(list(whole.shots())) == 40 and whole.cut_off_at is None
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    cut = Video(path)
    assert 10 < len(list(cut.shots())) < 25 and 1 < cut.cut_off_at < 2.5


def test_a_whole_video_whose_header_overstates_its_frames_is_not_cut_off(tmp_path):
    path = write(tmp_path / "boastful.avi", NOISE)
    data = bytearray(path.read_bytes())
    struct.pack_into("<I", data, data.index(b"avih") + 24, 400)
    struct.pack_into("<I", data, data.index(b"strh") + 40, 400)
    path.write_bytes(data)
    video = Video(path)
    assert len(list(video.shots())) == 40 and video.cut_off_at is None


def test_a_video_whose_sound_runs_on_is_not_cut_off(tmp_path):
    video = Video(encode(tmp_path / "long.mkv", [grey(0)] * 5, sound=(0, 4)))
    assert len(list(video.shots())) == 5 and video.cut_off_at is None


def test_a_playlist_is_not_followed_to_another_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "other.mp4", [grey(0)] * 2)
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile other.mp4\n")
    with pytest.raises(SourceError, match="not a video"):
        Video(tmp_path / "list.mp4")


def test_a_video_is_told_from_other_files_by_its_content(tmp_path):
    write(tmp_path / "a.mp4", [grey(0)] * 2).rename(tmp_path / "clip.dat")
    (tmp_path / "notes.txt").write_text("Hide the nine.\n" * 200)
    shutil.copy(Path(__file__).with_name("samples") / "upright.heic", tmp_path)
    (tmp_path / "empty").touch()
    (tmp_path / "folder").mkdir()
    assert [path.name for path in tmp_path.iterdir() if is_video(path)] == ["clip.dat"]


def test_pyav_is_loaded_only_when_it_is_needed_and_after_opencv():
    script = """if True:
        import sys, cheney.cli.commands.read, cheney.vision.sources.opening
        assert "av" not in sys.modules"""
    subprocess.run([sys.executable, "-c", script], check=True)
    script = """if True:
        import sys, cheney.vision.sources.ffmpeg
        assert "cv2" in sys.modules and "av" not in sys.modules"""
    subprocess.run([sys.executable, "-c", script], check=True)
