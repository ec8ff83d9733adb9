from itertools import islice

import numpy as np
import pytest

from cheney.vision.sources.opening import SourceError, open_source
from cheney.web.certificate import kept_certificate
from tests.loopback import LoopbackCamera
from tests.vision.sources.footage import grey


def first_shape(address):
    return next(open_source(address).shots()).frame.shape[:2]


@pytest.mark.parametrize(
    "form", ["http://{}/video", "HTTP://{}/video", " {}/video ", "{}", "http://{}/", "{}/shot.jpg"]
)
def test_an_address_works_as_a_phone_app_shows_it(camera, form):
    shots = list(islice(open_source(form.format(camera.host)).shots(), 3))
    assert [shot.frame.shape for shot in shots] == [(360, 640, 3)] * 3


@pytest.mark.parametrize("path", ["/video", "/shot.jpg"])
def test_a_camera_that_is_turned_upright_is_read_at_its_new_shape(camera, path):
    shots = open_source(camera.host + path).shots()
    next(shots)
    camera.show(np.rot90(grey(100)).copy())
    assert any(shot.frame.shape == (64, 48, 3) for shot in islice(shots, 600))


@pytest.mark.parametrize("path", ["/video", "/shot.jpg"])
def test_a_camera_that_goes_away_says_so_and_can_be_asked_again(camera, path):
    source = open_source(camera.host + path)
    camera.unplug()
    with pytest.raises(SourceError, match="reconnect by itself"):
        list(source.shots())
    camera.plug_in()
    assert next(source.shots()).time > 0


def test_a_wrong_path_names_an_address_to_try(camera):
    with pytest.raises(SourceError, match=f"such as {camera.url}"):
        open_source(f"{camera.host}/controls")


def test_a_password_is_asked_for_and_works(camera):
    camera.password = "secret"
    with pytest.raises(SourceError, match=f"http://NAME:PASSWORD@{camera.host}"):
        open_source(camera.host)
    assert first_shape(f"me:secret@{camera.host}") == (360, 640)


def test_a_proxy_does_not_capture_a_local_stream(camera, monkeypatch):
    with LoopbackCamera() as proxy:
        proxy.unplug()
        monkeypatch.setenv("http_proxy", f"http://{proxy.host}")
        monkeypatch.delenv("no_proxy", raising=False)
        assert first_shape(camera.url) == first_shape(f"{camera.host}/shot.jpg") == (360, 640)


def test_a_stream_that_refuses_is_named_without_its_password(camera, capfd):
    camera.unplug()
    with pytest.raises(SourceError, match="sends no video") as error:
        open_source(camera.url.replace("://", "://me:secret@") + "?key=secret")
    assert camera.url in str(error.value) and "secret" not in str(error.value)
    assert capfd.readouterr().err == ""


def test_a_password_may_hold_a_urls_own_delimiters(camera):
    camera.password = "a/b?c#d@e"
    assert first_shape(f"http://me:{camera.password}@{camera.host}/video") == (360, 640)


@pytest.mark.parametrize("path", ["/video", "/shot.jpg"])
@pytest.mark.parametrize("ending", [b"", b"\xff\xd9"])
@pytest.mark.parametrize("share", [0.2, 0.9])
def test_a_jpeg_that_is_cut_short_never_becomes_a_frame(camera, path, ending, share):
    noise = np.random.default_rng(0).integers(0, 100, (360, 640, 3), np.uint8)
    camera.show(noise)
    shots = open_source(camera.host + path).shots()
    next(shots)
    camera.damage = lambda jpeg: jpeg[: int(share * len(jpeg))] + ending
    camera.show(noise + 150)
    with pytest.raises(SourceError, match="reconnect by itself"):
        for shot in islice(shots, 600):
            assert np.abs(shot.frame.mean(axis=(1, 2)) - 50).max() < 10


@pytest.mark.parametrize("headless", [False, True])
@pytest.mark.parametrize(
    "head",
    [
        "--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {}\r\n\r\n",
        "--frame\r\nContent-Type: image/jpg\r\nContent-Length: {}\r\n\r\n",
        "--frame\r\nContent-Length: {}\r\n\r\n",
        "--frame\r\n\r\n",
    ],
)
def test_a_stream_that_bends_the_multipart_format_stays_connected(head, headless):
    with LoopbackCamera(fps=50) as camera:
        camera.part_head, camera.skips_first_head = head, headless
        shots = islice(open_source(camera.url).shots(), 8)
        assert [shot.frame.shape for shot in shots] == [(360, 640, 3)] * 8


def test_a_camera_may_sign_its_own_certificate():
    with LoopbackCamera(certificate=kept_certificate()) as camera:
        assert first_shape(camera.url) == (360, 640)


def test_opening_a_stream_warns_of_nothing(camera, recwarn):
    first_shape(camera.url)
    assert [str(one.message) for one in recwarn if one.category is not ResourceWarning] == []


def test_a_protocol_that_cannot_be_read_is_named():
    with pytest.raises(SourceError, match="cannot open srt://"):
        open_source("srt://127.0.0.1:9000")
