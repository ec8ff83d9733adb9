"""A real RTSP server, MediaMTX, which asks its viewers for a password."""

import socket
import subprocess
import threading
from contextlib import ExitStack, contextmanager, suppress

import pytest

from tests.platforms.cards import HAND, HIDDEN, LIVE, ROW, SIZE, answers
from tests.running import running
from tests.waiting import wait_for

PASSWORD = "swordfish"
RATE = 10
CONFIGURATION = """
rtspAddress: 127.0.0.1:{port}
rtspTransports: [tcp]
rtmp: false
hls: false
webrtc: false
srt: false
authInternalUsers:
  - {{user: any, permissions: [{{action: publish}}]}}
  - {{user: me, pass: {password}, permissions: [{{action: read}}]}}
paths: {{table: {{}}}}
"""


@pytest.fixture
def server(tmp_path):
    """The server's host and port."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = free.getsockname()

    def listens():
        with suppress(ConnectionRefusedError), socket.create_connection(address):
            return True

    configuration = tmp_path / "mediamtx.yml"
    configuration.write_text(CONFIGURATION.format(port=address[1], password=PASSWORD))
    with subprocess.Popen(["mediamtx", configuration]) as ran:
        try:
            wait_for(listens)
            yield f"127.0.0.1:{address[1]}"
        finally:
            ran.terminate()


@contextmanager
def publishing(server, picture):
    """Send the picture as H.264, as a network camera does."""
    import av

    stopping, sending = threading.Event(), threading.Event()

    def send():
        url, options = f"rtsp://{server}/table", {"rtsp_transport": "tcp"}
        with av.open(url, "w", "rtsp", container_options=options) as container:
            quick = {"preset": "ultrafast", "tune": "zerolatency", "g": str(RATE)}
            track = container.add_stream("libx264", RATE, quick, width=SIZE[0], height=SIZE[1])
            while not stopping.wait(1 / RATE):
                container.mux(track.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))
                sending.set()

    sender = threading.Thread(target=send)
    sender.start()
    try:
        assert sending.wait(60)
        yield
    finally:
        stopping.set()
        sender.join()


def test_a_round_goes_on_after_the_camera_drops_out(server):
    with ExitStack() as camera:
        camera.enter_context(publishing(server, HAND))
        with running(*LIVE, "--source", f"rtsp://me:{PASSWORD}@{server}/table") as live:
            assert wait_for(lambda: answers(live.lines))[0] == ("assistant", HIDDEN)
            camera.close()
            wait_for(lambda: live.lines[-1]["answer"] is None)
            camera.enter_context(publishing(server, ROW))
            wait_for(lambda: ("check", HIDDEN) in answers(live.lines))
    assert PASSWORD not in str(live.lines)
