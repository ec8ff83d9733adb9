import pytest

from cheney.vision.sources.addresses import (
    has_secret,
    is_address,
    public_name,
    stream_key,
    to_url,
    without_secrets,
)


@pytest.mark.parametrize("text", ["10.0.0.2", "[::1]:81", "phone:4747/video", "phone.local"])
def test_an_address_needs_no_scheme(text):
    assert is_address(text) and public_name(text) == f"http://{text}"


@pytest.mark.parametrize("text", ["0", "c920", "046d:0825", "HD Cam: HD Cam", "a.mp4", r"C:\1.mp4"])
def test_a_cameras_name_or_a_file_is_no_address(text):
    assert not is_address(text)


@pytest.mark.parametrize(
    ("address", "name"),
    [
        ("rtsp://me:hunter2@127.0.0.1/s", "rtsp://127.0.0.1/s"),
        ("rtsp://me:hunter/2@127.0.0.1/s", "rtsp://127.0.0.1/s"),
        ("rtsp://me:12/hunter@127.0.0.1:554/s", "rtsp://127.0.0.1:554/s"),
        ("rtsp://me:a@b/hunter?#@cam.local/s", "rtsp://cam.local/s"),
        ("rtsp://me:hunter/2@cam/s", "rtsp://cam/s"),
        ("me:hunter/2@127.0.0.1:8080", "http://127.0.0.1:8080"),
        ("rtsp://127.0.0.1/user=me&password=hunter2", "rtsp://127.0.0.1/user=me&password="),
        (
            "rtsp://cam/user=me_password=hunter_2_channel=1",
            "rtsp://cam/user=me_password=_channel=1",
        ),
        ("http://cam/video?usr=me&PWD=hunter2&fps=5", "http://cam/video"),
        ("http://cam/video?access_token=hunter", "http://cam/video"),
        ("http://cam/video?x=hunter0123456789ab", "http://cam/video"),
    ],
)
def test_no_secret_is_shown_or_stored(address, name):
    assert is_address(address) and has_secret(address) and public_name(address) == name
    assert "hunter" not in without_secrets(address) + stream_key(address)


@pytest.mark.parametrize(
    "address",
    [
        "http://127.0.0.1:8080/?action=stream",
        "http://phone:4747/video?640x480",
        "rtsp://127.0.0.1/cam/realmonitor?channel=1&subtype=0",
        "http://127.0.0.1:8080/cam@desk/video",
        "http://phone:8080/cam@desk/video",
    ],
)
def test_an_address_with_no_secret_is_kept_whole(address):
    assert not has_secret(address) and without_secrets(address) == to_url(address) == address


def test_streams_have_their_own_keys_whatever_the_password():
    queries = ("", "?cam=1", "?cam=2", "?key=a", "?key=b")
    assert len({stream_key(f"http://cam/video{query}") for query in queries}) == len(queries)
    assert stream_key("me:old@127.0.0.1/video") == "http://127.0.0.1/video"
    assert stream_key("http://cam/?cam=1&pwd=old") == stream_key("http://cam/?cam=1&pwd=new")
