"""What other devices can open, and what crosses the network to them."""

import json
import socket
import ssl
import threading
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import pytest
from starlette.responses import PlainTextResponse

from benchmarks.channel_client import ChannelClient, StreamClosedError
from cheney.storage import pairing
from cheney.vision.sources.browser import BrowserCamera
from cheney.web import guard
from cheney.web.camera import receiving
from cheney.web.certificate import kept_certificate
from cheney.web.keys import Key
from cheney.web.server import Server
from tests.app.web.clients import get, hear, request

SECRET = "It is 9S"


@contextmanager
def show(lan=True):
    with Server(0, lan) as server:
        for page in ("/performer", "/rehearse"):
            server.get(page, lambda _: PlainTextResponse(SECRET))
            server.channel(f"{page}/line", print).publish({"cue": SECRET})
        server.get("/", lambda _: PlainTextResponse("welcome"), public=True)
        yield server


def site(server, page="/performer"):
    return server.phone_url(page, "127.0.0.1").split(page)[0]


def phone(server, path, method=None, **headers):
    return request(site(server) + path, None, method, kept_certificate(), **headers)


def pair(server, page):
    status, _, headers = phone(server, f"{page}?token={server.pairing.code(page)}")
    assert status == 200
    return headers["Set-Cookie"].partition(";")[0]


@contextmanager
def wiretap(port):
    """A relay to `port` on loopback. Gives its own port, and every byte that has passed."""
    passed = bytearray()

    def copy(source, sink):
        with suppress(OSError), source:
            while data := source.recv(65536):
                passed.extend(data)
                sink.sendall(data)

    def relay():
        with suppress(OSError):
            while True:
                near, far = tap.accept()[0], socket.create_connection(("127.0.0.1", port))
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=copy, args=ends, daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as tap:
        threading.Thread(target=relay, daemon=True).start()
        yield tap.getsockname()[1], passed


@pytest.mark.parametrize("on_phone", [True, False])
def test_the_wire_to_a_phone_shows_no_cue_command_or_token(on_phone):
    """The laptop's own line shows all three, which proves that the tap can see them."""
    with show() as server:
        url = (server.phone_url if on_phone else server.url)("/performer/line")
        parts, trust = urlsplit(url), kept_certificate() if on_phone else None
        with (
            wiretap(parts.port) as (port, passed),
            ChannelClient(url.replace(parts.netloc, f"127.0.0.1:{port}"), trust) as line,
        ):
            assert hear(line)["state"] == {"cue": SECRET}
            line.send('{"do": "advance"}')
    for private in (SECRET, "advance", parts.query.removeprefix("token=")):
        assert (private.encode() in passed) != on_phone


def test_another_device_gets_only_public_pages_in_clear(monkeypatch):
    monkeypatch.setattr(guard, "is_loopback", lambda _: False)
    with show() as server:
        key = Key()
        server.get("/class", lambda _: PlainTextResponse(SECRET), key=key)
        assert get(server, "/")[:2] == (200, "welcome")
        for token in (server.token, server.pairing.code("/performer"), key.token):
            for path in ("/performer", "/performer/line", "/performer/picture", "/class", "/facts"):
                status, words, _ = get(server, f"{path}?token={token}")
                assert (status, "https only" in words) == (403, True)


def test_each_device_gets_a_pass_of_its_own_to_one_page(home):
    with show() as server:
        one, other = pair(server, "/performer"), pair(server, "/performer")
        assert one != other
        assert one.partition("=")[2] not in (home / "pairing/tokens.json").read_text()
        assert phone(server, "/performer", Cookie=one)[:2] == (200, SECRET)
        assert phone(server, "/facts", Cookie=one)[0] == 200
        renamed, code = one.replace("performer", "rehearse", 1), server.pairing.code("/performer")
        for path in ("/rehearse", "/rehearse/line", "/rehearse/picture", "/phones/performer"):
            assert phone(server, f"{path}?token={code}", Cookie=f"{one}; {renamed}")[0] == 403
        assert phone(server, "/unpair", "POST", Cookie=one)[0] == 403


def test_the_laptops_token_opens_nothing_for_another_device():
    with show() as server:
        for path in ("/performer", "/performer/line", "/facts", "/phones/performer"):
            assert phone(server, f"{path}?token={server.token}")[0] == 403


def test_a_code_ends_with_its_run_and_a_pass_some_hours_later(monkeypatch):
    with show() as server:
        code, cookie = server.pairing.code("/performer"), pair(server, "/performer")
    with show() as server:
        assert phone(server, f"/performer?token={code}")[0] == 403
        assert phone(server, "/performer/line", Cookie=cookie)[0] == 204
        later = time.time() + pairing.PASS_SECONDS + 1
        monkeypatch.setattr(time, "time", lambda: later)
        assert phone(server, "/performer/line", Cookie=cookie)[0] == 204  # not during a show
    with show() as server:
        assert phone(server, "/performer", Cookie=cookie)[0] == 403


def test_unpairing_cuts_off_the_phone_at_once_and_for_good_but_not_the_laptop():
    with show() as server:
        code, cookie = server.pairing.code("/performer"), pair(server, "/performer")
        with (
            ChannelClient(
                f"{site(server)}/performer/line", kept_certificate(), Cookie=cookie
            ) as on_phone,
            ChannelClient(server.url("/performer/line")) as on_laptop,
        ):
            assert hear(on_phone) == hear(on_laptop)
            assert request(server.url("/unpair"), b"")[0] == 204
            with pytest.raises(StreamClosedError):
                hear(on_phone)
            assert on_laptop.recv() == "{}\n"
        assert phone(server, f"/performer?token={code}")[0] == 403
    with show() as server:
        assert phone(server, "/performer", Cookie=cookie)[0] == 403


def test_a_phone_as_the_camera_lets_no_other_page_onto_the_network():
    with show() as server:
        cookie = pair(server, "/performer")
    with show(lan=False) as server, receiving(server, BrowserCamera(), phones=True):
        assert phone(server, "/performer", Cookie=cookie)[0] == 503
        assert server.phone_links("/performer") == []


def test_a_file_of_version_1_keeps_its_addresses_on_the_laptop_and_its_camera_paired(home):
    tokens = {name: f"{name}-0123456789abcdef" for name in ("pages", "camera", "control")}
    path = home / "pairing/tokens.json"
    path.parent.mkdir()
    path.write_text(json.dumps({"version": 1, "tokens": tokens}))
    with show() as server, receiving(server, BrowserCamera(), phones=True):
        assert (server.token, Key("control").token) == (tokens["pages"], tokens["control"])
        assert get(server, f"/camera?token={tokens['camera']}")[0] == 200
        assert phone(server, f"/camera?token={tokens['camera']}")[0] == 200
        for token in tokens.values():
            assert phone(server, f"/performer?token={token}")[0] == 403
    stored = json.loads(path.read_text())
    assert (stored["version"], stored["tokens"]) == (2, tokens)


def test_a_folder_that_cannot_be_written_pairs_for_one_run(home, visit):
    (home / "pairing").write_text("not a folder")
    with show() as server:
        assert visit(server.phone_url("/performer", "127.0.0.1")).inner_text("body") == SECRET


def test_a_sleeping_phone_leaves_no_error_in_the_terminal_at_the_end(caplog):
    with show() as server:
        context = ssl.create_default_context(cafile=kept_certificate())
        plain = socket.create_connection(("127.0.0.1", urlsplit(site(server)).port))
        asleep = context.wrap_socket(plain, server_hostname="127.0.0.1")
        asleep.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert asleep.recv(12) == b"HTTP/1.1 200"
    asleep.close()
    assert caplog.text == ""
