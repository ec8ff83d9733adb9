import asyncio
import errno
import json
import socket
import threading
import urllib.request
from contextlib import ExitStack

import cv2
import ifaddr
import numpy as np
import pytest
import uvicorn
from starlette.responses import PlainTextResponse

from benchmarks.channel_client import ChannelClient, StreamClosedError
from cheney.web import network
from cheney.web.channel import CommandError
from cheney.web.server import Server
from tests.app.web.clients import dial, get, hear, request


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CHENEY_HOME", str(tmp_path_factory.mktemp("home")))
        server = Server(port=0)
    with server:
        server.get("/private", lambda _: PlainTextResponse("secret"))
        server.get("/", lambda _: PlainTextResponse("welcome"), public=True)
        server.channel("/private/line", print)
        yield server


def test_only_private_addresses_hold_the_token(server):
    assert server.url("/") == f"http://127.0.0.1:{server.port}/"
    assert server.url("/private").endswith(f"?token={server.token}")
    assert get(server, "/")[:2] == (200, "welcome")
    assert get(server, f"/private?token={server.token}")[:2] == (200, "secret")


@pytest.mark.parametrize("query", ["", "?token=", "?token=guess", "?token=%E2%99%A0", "/"])
def test_a_private_page_needs_the_token(server, query):
    status, body, _ = get(server, f"/private{query}")
    assert status == 403
    assert "secret" not in body


def test_the_public_folder_leads_nowhere_else(server):
    assert get(server, "/static/base.css")[0] == 200
    assert get(server, "/static/../server.py")[0] == 404
    assert get(server, "/static/../private")[0] == 404


@pytest.mark.parametrize(
    "host", ["other.test", "127.0.0.1.other.test", "192.168.1.9", "a@localhost", "localhost:x", ""]
)
def test_a_foreign_host_is_refused_even_with_the_token(server, host):
    assert get(server, f"/private?token={server.token}", Host=host)[0] in (400, 403)


def test_the_network_is_opt_in_and_still_refuses_names(server):
    with network.listen(0, lan=False) as listening:
        assert listening.getsockname()[0] == "127.0.0.1"
    with Server(port=0, lan=True) as shared:
        assert get(shared, "/static/base.css", Host=f"192.168.1.9:{shared.port}")[0] == 200
        assert get(shared, "/static/base.css", Host=f"other.test:{shared.port}")[0] == 403


@pytest.mark.parametrize("origin", ["http://other.test", "null", "http://127.0.0.1:1"])
def test_a_foreign_origin_is_refused_even_with_the_token(server, origin):
    assert get(server, f"/private?token={server.token}", Origin=origin)[0] == 403
    assert request(server.url("/private/line"), b'{"do": "x"}', Origin=origin)[0] == 403
    with pytest.raises(StreamClosedError, match="403"):
        ChannelClient(server.url("/private/line"), Origin=origin)


def test_the_picture_needs_the_token(server):
    assert get(server, "/private/picture")[0] == 403


def test_pages_cannot_pass_on_their_address_or_be_framed(server):
    headers = get(server, "/")[2]
    assert headers["Referrer-Policy"] == "no-referrer"
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]


def test_a_busy_port_is_an_error_only_when_it_was_asked_for(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        monkeypatch.setattr(network, "USUAL_PORT", port)
        with network.listen(None, lan=False) as other:
            assert other.getsockname()[1] != port
        with pytest.raises(network.PortError, match=f"Port {port} is in use"):
            network.listen(port, lan=False)
    with pytest.raises(network.PortError, match="no port 70000"):
        network.listen(70000, lan=False)


def test_a_channel_greets_with_the_newest_state_and_survives_bad_commands(server):
    def obey(command):
        if command["do"] == "refuse":
            raise CommandError("Not now.")
        channel.publish({"count": command["count"]})

    channel = server.channel("/line", obey)
    channel.publish({"count": 0})
    channel.publish({"count": 1})
    with dial(server, "/line") as line:
        assert hear(line) == {"device": "here", "state": {"count": 1}}
        for nonsense in ("{", "[]", '{"do": 1}', b"\xff"):
            line.send(nonsense)
            assert "not a command" in hear(line)["error"]
        line.send('{"do": "refuse"}')
        assert hear(line) == {"error": "Not now."}
        line.send('{"do": "set"}')
        assert "unexpected error (KeyError)" in hear(line)["error"]
        line.send(json.dumps({"do": "set", "count": "9" * 70_000}))
        assert "too long" in hear(line)["error"]
        line.send('{"do": "set", "count": 2}')
        assert hear(line)["state"] == {"count": 2}


def test_frames_that_no_page_sees_are_never_drawn(server):
    drawn, address = [], server.url("/private/picture")

    def frame(shade):
        drawn.append(shade)
        return np.full((1080, 1920, 3), shade, np.uint8)

    for shade in (10, 20, 200):
        server.picture.show(lambda shade=shade: frame(shade))
    for _ in range(2):
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address) as answer:
            picture = cv2.imdecode(np.frombuffer(answer.read(), np.uint8), cv2.IMREAD_COLOR)
        assert picture.shape == (720, 1280, 3)
        assert picture.mean() == pytest.approx(200, abs=2)
    assert drawn == [200]
    assert request(f"{address}&after={answer.headers['Frame']}")[0] == 204
    assert request(server.url("/stopped/picture"))[0] == 404


@pytest.mark.parametrize("theirs_on_lan", [False, True])
def test_a_port_is_not_shared_on_a_system_that_would_allow_it(monkeypatch, theirs_on_lan):
    """macOS and Windows refuse a second bind only to the very same address."""
    taken = ("" if theirs_on_lan else "127.0.0.1", 5999)

    class Lenient(socket.socket):
        def bind(self, address):
            if address == taken:
                raise OSError(errno.EADDRINUSE, "Address already in use")
            super().bind(("127.0.0.1", 0))

    monkeypatch.setattr(socket, "socket", Lenient)
    with pytest.raises(network.PortError, match="Port 5999 is in use"):
        network.listen(5999, lan=not theirs_on_lan)


def test_the_server_never_runs_on_the_loop_that_windows_prefers(monkeypatch):
    """One reset connection makes the Proactor loop close the listening socket."""

    def proactor():
        raise AssertionError("the platform's loop was used")

    monkeypatch.setattr(uvicorn.Config, "get_loop_factory", lambda _: proactor, raising=False)
    monkeypatch.setattr(asyncio.events, "new_event_loop", proactor)
    with Server(port=0) as server:
        assert get(server, "/static/base.css")[0] == 200


def test_the_network_can_be_opened_and_closed_while_serving():
    with Server(port=0) as server:
        phone = {"Host": f"192.168.1.9:{server.port}"}
        for lan, status in ((True, 200), (False, 403)):
            server.share(lan)
            assert get(server, "/static/base.css", **phone)[0] == status


def test_temporary_routes_hide_older_ones_and_take_their_lines_with_them(server):
    with ExitStack() as lines:
        with server.temporarily():
            server.get("/", lambda _: PlainTextResponse("newer"), public=True)
            server.channel("/brief", print).publish({"up": True})
            line = lines.enter_context(dial(server, "/brief"))
            assert hear(line)["state"] == {"up": True}
            assert get(server, "/")[1] == "newer"
            assert get(server, f"/brief?token={server.token}")[0] == 204
        with pytest.raises(StreamClosedError):
            hear(line)
    assert get(server, "/")[1] == "welcome"
    assert get(server, f"/brief?token={server.token}")[0] == 404


def test_a_refusal_from_a_route_reaches_the_page_in_words(server):
    def refuse(_):
        raise CommandError("Not now.")

    server.get("/refusing", refuse, public=True)
    assert get(server, "/refusing")[:2] == (400, "Not now.")


def test_a_route_that_fails_answers_with_a_sentence_that_names_no_card(server, caplog):
    server.get("/failing", lambda _: {}["9S"], public=True)
    status, words, _ = get(server, "/failing")
    assert (status, "unexpected error (KeyError)" in words, "9S" in words) == (500, True, False)
    assert "KeyError: '9S'" in caplog.text


def test_pages_that_come_and_go_are_counted(server):
    channel, changed = server.channel("/counted", print), threading.Semaphore(0)
    channel.on_visit = changed.release
    with dial(server, "/counted"):
        assert changed.acquire(timeout=60)
        assert channel.devices == ["here"]
    assert changed.acquire(timeout=60)
    assert channel.devices == []


@pytest.mark.parametrize(
    "wanted", [("en0", "172.20.10.2", 28), ("Intel(R) Wi-Fi 6", "10.0.0.7", 24)], ids=str
)
@pytest.mark.parametrize(
    "other",
    [
        ("VMware Virtual Ethernet Adapter for VMnet8", "192.168.56.7", 24),
        ("vmnet8", "192.168.56.7", 24),
        ("bridge100", "192.168.64.2", 24),
        ("Hyper-V Virtual Ethernet Adapter", "192.168.80.9", 20),
        ("TAP-Windows Adapter V9", "192.168.200.6", 24),
        ("utun4", "192.168.200.6", 24),
        ("Tailscale Tunnel", "100.101.102.103", 32),
        ("work", "192.168.200.6", 32),
        ("mesh", "100.101.102.103", 10),
        ("lab", "192.168.122.1", 24),
    ],
    ids=str,
)
def test_the_network_that_a_phone_is_on_comes_first(monkeypatch, wanted, other):
    adapters = [
        ifaddr.Adapter(name, name, [ifaddr.IP(address, prefix, name)])
        for name, address, prefix in (("lo", "127.0.0.1", 8), other, wanted)
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert network.lan_addresses() == [wanted[1], other[1]]
